"""Finds the `@path` imports of a Markdown text, as Claude Code does."""

import re
from collections.abc import Iterator

from ctxlint.agents.claude_code import data
from ctxlint.filesystem import paths
from ctxlint.parsers.characters import JS_WHITESPACE
from ctxlint.parsers.dialect import ImportReference
from ctxlint.parsers.markdown import MAX_INLINE_LENGTH, Markdown, MarkdownBlock, strip_html_comments

MAX_IMPORT_PATH_LENGTH = 4096  # characters; a longer path is not imported
_IMPORT_PATTERN = re.compile(
    rf"""
    @ (?<! [^{JS_WHITESPACE}] @ )             # at the start, or after a space (case `import-glued-before`)
    ( (?: [^{JS_WHITESPACE}\\] | \\[ ] )+ )   # up to a space without a backslash: @my\ notes.md (case `import-spaces`)
    """,
    re.VERBOSE,
)
_PATH_START_PATTERN = re.compile(r"\./|~/|/.|[A-Za-z0-9._-]")  # the valid prefixes (case `import-first-character`)
_OPENING_BRACKETS = {")": "(", "]": "[", "}": "{"}


def parse_import_path(raw_path: str) -> str | None:
    """Return the path that `raw_path`, the text after an `@`, imports, or None if it is not a valid import."""
    path = raw_path.partition("#")[0].replace("\\ ", " ")  # case `import-fragment`
    if not _PATH_START_PATTERN.match(path) or len(path) > MAX_IMPORT_PATH_LENGTH:
        return None
    # Trailing punctuation is stripped after `.md`, and invalidates any other path
    # (cases `import-punctuation-after-md` and `import-punctuation-after-other`).
    stripped_path = path
    while stripped_path and stripped_path[-1] in ".,;:!?)]}":
        last_character = stripped_path[-1]
        if last_character in _OPENING_BRACKETS and stripped_path.count(
            _OPENING_BRACKETS[last_character]
        ) >= stripped_path.count(last_character):
            break
        stripped_path = stripped_path[:-1]
    return stripped_path if stripped_path == path or stripped_path.lower().endswith(".md") else None


def is_importable(path: str) -> bool:
    """Return whether Claude Code imports files with the extension of `path`.

    See cases `import-extensions-loaded` and `import-extensions-skipped`.
    """
    return paths.get_extension(path) in ("", *data.get_name_list("import_extensions"))


def format_import_path(path: str) -> str:
    """Return the text after `@` that imports the relative `path`."""
    return ("" if _PATH_START_PATTERN.match(path) else "./") + path.replace(" ", "\\ ")


def find_imports(markdown: Markdown) -> list[ImportReference]:
    """Return the imports of `markdown` in the order in which Claude Code follows them, including duplicates."""
    blocks = markdown.blocks if "@" in markdown.text else []
    return [reference for block in blocks if "@" in block.content for reference in _iter_block_imports(block, markdown)]


def _iter_block_imports(block: MarkdownBlock, markdown: Markdown) -> Iterator[ImportReference]:
    visible_mentions = dict.fromkeys(_find_visible_mentions(block, markdown))
    # Claude Code also scans a list item's raw text, including code spans (case `import-code-span-in-list`).
    list_item_mentions = (
        _IMPORT_PATTERN.findall(block.content) if block.is_in_list_item and block.kind == "paragraph" else []
    )
    line_indexes = _index_mention_lines(block)
    for raw_path in dict.fromkeys([*list_item_mentions, *visible_mentions]):
        if path := parse_import_path(raw_path):
            for line_index in line_indexes.get(raw_path) or [
                block.get_line_index(max(block.content.find(f"@{raw_path}"), 0))
            ]:
                yield ImportReference(path, raw_path, line_index, is_hidden=raw_path not in visible_mentions)


def _find_visible_mentions(block: MarkdownBlock, markdown: Markdown) -> list[str]:
    """Return the raw `@` paths of `block` outside code and HTML (cases `import-code` and `import-html-block`)."""
    if block.kind in ("paragraph", "heading"):
        return [
            raw_path for run in _iter_text_runs(block.content, markdown) for raw_path in _IMPORT_PATTERN.findall(run)
        ]
    # The text after an HTML comment is scanned (cases `import-html-comment` and `import-after-comment-in-list`).
    if block.kind == "html" and block.content.lstrip().startswith("<!--") and "-->" in block.content:
        return _IMPORT_PATTERN.findall(strip_html_comments(block.content))
    return []


def _index_mention_lines(block: MarkdownBlock) -> dict[str, list[int]]:
    line_indexes: dict[str, list[int]] = {}
    for line_index, line in enumerate(block.content.split("\n"), block.start):
        for raw_path in _IMPORT_PATTERN.findall(line):
            line_indexes.setdefault(raw_path, []).append(line_index)
    return line_indexes


def _iter_text_runs(content: str, markdown: Markdown) -> Iterator[str]:
    """Yield the literal text between inline constructs (cases `import-links` and `import-emphasis-inside-path`)."""
    for chunk in [content] if len(content) <= MAX_INLINE_LENGTH else content.split("\n"):
        if "@" not in chunk:
            continue
        if len(chunk) > MAX_INLINE_LENGTH or not re.search(r"[\\`*_\[<]", chunk):
            yield chunk
            continue
        parser, run = markdown.dialect.get_parser(), ""
        for token in parser.inline.parse(chunk, parser, markdown.parser_env, []):
            # A backslash before anything but punctuation is plain text.
            if token.type == "text" or (token.type == "text_special" and token.content == token.markup):
                run += token.content
            else:
                yield run
                run = ""
        yield run
