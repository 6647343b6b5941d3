"""Moves or copies link definitions and footnotes to the output files that use them."""

import re
from typing import NamedTuple

from ctxlint.parsers.links import find_link_definitions
from ctxlint.parsers.markdown import Markdown, blank_code_and_comments
from ctxlint.slim.rewrite.layout import Line, OutputFile, SourceLine, get_text
from ctxlint.slim.source_files import SourceFile

_FOOTNOTE = r" {0,3}\[(\^[^\]\s]+)\]:"
_USE = r"\[([^\[\]\n]+)\](?![:(])"


class _Definition(NamedTuple):
    label: str
    line_indexes: range


def _normalize_label(label: str) -> str:
    return " ".join(label.lower().split())


def _find_definitions(markdown: Markdown) -> list[_Definition]:
    definitions: dict[str, range] = {}
    for line_index, line in enumerate(markdown.lines):
        block = markdown.get_block_at(line_index) if "]:" in line else None
        if (footnote := re.match(_FOOTNOTE, line)) and not (block and block.is_code):
            definitions.setdefault(
                _normalize_label(footnote[1]), range(line_index, _find_footnote_end(markdown.lines, line_index))
            )
    for link in find_link_definitions(markdown):
        definitions.setdefault(_normalize_label(link.label), link.line_indexes)
    return [_Definition(label, line_indexes) for label, line_indexes in definitions.items()]


def list_defined_labels(markdown: Markdown) -> list[str]:
    return [definition.label for definition in _find_definitions(markdown)]


def _find_footnote_end(lines: list[str], start: int) -> int:
    """A footnote goes on to the next blank line, and past it if the text is indented."""
    end = start + 1
    while end < len(lines) and not re.match(rf"{_FOOTNOTE}|#| {{0,3}}\[.*\]:", lines[end]):
        following = lines[end + 1] if end + 1 < len(lines) else ""
        if not lines[end].strip() and not following.startswith(("    ", "\t")):
            break
        end += 1
    return end


def _find_used_labels(output: OutputFile, file: SourceFile) -> set[str]:
    markdown = file.document.markdown
    line_indexes = [
        line.line_index
        for line in output.lines
        if isinstance(line, SourceLine) and line.file is file and "]" in line.text
    ]
    texts = [
        markdown.lines[line_index]
        for line_index in line_indexes
        if not ((block := markdown.get_block_at(line_index)) and block.is_code)
    ]
    return {_normalize_label(label) for text in texts for label in re.findall(_USE, blank_code_and_comments(text))}


def relocate_definitions(outputs: list[OutputFile], file: SourceFile) -> None:
    """Put each definition of a file in every output that uses it, and in no other. An unused one is not moved."""
    # Footnotes come first, since they may hold links.
    definitions = sorted(
        _find_definitions(file.document.markdown), key=lambda definition: not definition.label.startswith("^")
    )
    for label, line_indexes in definitions:
        users = [output for output in outputs if label in _find_used_labels(output, file)]
        own = [SourceLine(file, line_index) for line_index in line_indexes]
        for output in outputs if users else []:
            if output in users and own[0] not in output.lines:
                _append_lines(output, own)
            elif output not in users and file.protection.allows(line_indexes.start, line_indexes.stop):
                output.lines[:] = [line for line in output.lines if line not in own]


def _append_lines(output: OutputFile, new_lines: list[SourceLine]) -> None:
    lines: list[Line] = output.lines
    while lines and not get_text(lines[-1]).strip():
        lines.pop()
    if not lines or not re.match(r" {0,3}\[[^\]^]+\]:", get_text(lines[-1])):
        lines.append("")
    lines += new_lines
    if output.original:
        lines.append("")
