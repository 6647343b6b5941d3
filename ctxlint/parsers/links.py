"""Finds and rewrites the targets of Markdown links, link definitions and HTML tags."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from ctxlint.parsers.markdown import MAX_INLINE_LENGTH, Markdown, MarkdownBlock, blank_code_and_comments

_INLINE_LINK = re.compile(
    r"""
    (?P<subscript>[A-Za-z0-9_\])]\[[^\[\]]*)?      # as in handlers[name](event)
    \]\(\s*(?: <(?P<in_brackets>[^<>\n]*)> | (?P<bare>(?:[^\s()<>]|\([^\s()]*\))+) )
    """,
    re.VERBOSE,
)
_DEFINITION_LABEL = re.compile(r" {0,3}\[(?P<label>[^\]^][^\]]*)\]:")
_DEFINITION_TARGET = re.compile(r"\s*(?:<(?P<in_brackets>[^<>]*)>|(?P<bare>\S+))")
_HTML_LINK = re.compile(r"""<(?:a|img|source)\s[^<>]*?\b(?:href|src)=["'](?P<bare>[^"'\n]*)""")


class LinkTarget(NamedTuple):
    """The position of a link's target. `start` and `end` are offsets in the line."""

    line_index: int
    start: int
    end: int
    # It may be code or an example, so it is a link only if it names an existing file.
    is_ambiguous: bool


class LinkDefinition(NamedTuple):
    """A definition such as `[label]: target`. Its target and its title may each be on a line of their own."""

    label: str
    line_indexes: range
    target: LinkTarget


def find_link_definitions(markdown: Markdown) -> Iterator[LinkDefinition]:
    """Yield the link definitions of `markdown`, which are the text for which the parser creates no block."""
    lines = markdown.lines
    for start, line in enumerate(lines if "]:" in markdown.text else []):
        if "]:" not in line or markdown.get_block_at(start) or not (label := _DEFINITION_LABEL.match(line)):
            continue
        end = start + 1
        while end < len(lines) and not markdown.get_block_at(end) and _continues_definition(lines[end - 1], lines[end]):
            end += 1
        target_index, offset = (start, label.end()) if line[label.end() :].strip() else (min(start + 1, end - 1), 0)
        if target := _DEFINITION_TARGET.match(lines[target_index], offset):
            link_target = LinkTarget(target_index, *_get_target_span(target), is_ambiguous=False)
            yield LinkDefinition(label["label"], range(start, end), link_target)


def _continues_definition(previous_line: str, line: str) -> bool:
    """Whether `line` has the target or the title of the definition on `previous_line`."""
    return previous_line.rstrip().endswith("]:") or line.lstrip().startswith(('"', "'", "("))


def find_link_targets(markdown: Markdown) -> dict[int, list[LinkTarget]]:
    """Return the link targets outside code, by line index. An inline link counts only if the parser accepts it."""
    targets = [
        target for block in markdown.blocks if not block.is_code for target in _iter_block_targets(markdown, block)
    ]
    targets += [definition.target for definition in find_link_definitions(markdown)]
    targets_by_line: dict[int, list[LinkTarget]] = {}
    for target in targets:
        targets_by_line.setdefault(target.line_index, []).append(target)
    return targets_by_line


def replace_link_targets(line: str, targets: Iterable[LinkTarget], rewrite: Callable[[str, LinkTarget], str]) -> str:
    """Return `line` with the text of each of `targets` replaced by `rewrite(text, target)`."""
    for target in sorted(targets, reverse=True):
        line = line[: target.start] + rewrite(line[target.start : target.end], target) + line[target.end :]
    return line


def rebase_link_path(path: str, old_directory: str, new_directory: str) -> str:
    """Convert the link path `path` from relative to `old_directory` to relative to `new_directory`."""
    prefix = quote(posixpath.relpath(old_directory, new_directory))
    return posixpath.normpath(f"{prefix}/{path}") + ("/" if path.endswith("/") else "")


def _get_target_span(match: re.Match[str]) -> tuple[int, int]:
    return match.span("bare" if match["bare"] is not None else "in_brackets")


def _iter_block_targets(markdown: Markdown, block: MarkdownBlock) -> Iterator[LinkTarget]:
    if "](" not in block.content and "=" not in block.content:
        return
    # Blanking code spans also blanks a fence inside an HTML block, which the parser does not see.
    text = blank_code_and_comments("\n".join(markdown.lines[block.start : block.end]))
    matches = [(match, True) for match in _HTML_LINK.finditer(text)]
    if block.kind != "html" and "](" in text:
        destinations = _parse_link_destinations(markdown, block)
        for match in _INLINE_LINK.finditer(text):
            if unquote(match["bare"] or match["in_brackets"] or "") in destinations:
                matches.append((match, bool(match["subscript"])))
    for match, is_ambiguous in matches:
        start, end = _get_target_span(match)
        line_start = text.rfind("\n", 0, start) + 1
        yield LinkTarget(block.start + text.count("\n", 0, start), start - line_start, end - line_start, is_ambiguous)


def _parse_link_destinations(markdown: Markdown, block: MarkdownBlock) -> set[str]:
    """Return the percent-decoded destination of each link and image that the inline parser finds in `block`."""
    chunks = [block.content] if len(block.content) <= MAX_INLINE_LENGTH else block.content.split("\n")
    md = markdown.dialect.get_parser()
    tokens = [
        token for chunk in chunks for token in md.inline.parse(chunk[:MAX_INLINE_LENGTH], md, markdown.parser_env, [])
    ]
    return {unquote(str(token.attrs.get("href") or token.attrs.get("src"))) for token in tokens if token.attrs}
