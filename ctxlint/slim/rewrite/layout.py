"""Assigns lines to output files. Each line is either a line of a source file or generated text."""

import re
from bisect import bisect_right
from itertools import takewhile
from typing import NamedTuple

from ctxlint.filesystem import paths
from ctxlint.model.document import Document
from ctxlint.slim.blocks import LIST_ITEM
from ctxlint.slim.plan import Destination, Move
from ctxlint.slim.source_files import SourceFile


class SourceLine(NamedTuple):
    file: SourceFile
    line_index: int
    is_copy: bool = False  # the line is also in another file, and links to it lead there
    title_prefix: str | None = None  # if set, this heading line becomes the title of the output file

    @property
    def text(self) -> str:
        return self.file.document.markdown.lines[self.line_index]


type Line = SourceLine | str


class OutputFile(NamedTuple):
    real_path: str
    lines: list[Line]
    import_base: str  # the directory to which its `@` paths are relative
    original: SourceFile | None = None  # the file whose body `lines` replace
    appended_to: Document | None = None  # the file whose content `lines` follow


def get_text(line: Line) -> str:
    return line.text if isinstance(line, SourceLine) else line


def find_comment_lines(move: Move, destination: Destination) -> list[int]:
    """Return the lines of the comments that stay. Only a rule would strip them too, and `disable` covers a file."""
    file, section = move.file, move.section
    verbs = {directive.line_number - file.get_line_number(0): directive.verb for directive in file.document.directives}
    return [
        line_index
        for block in file.document.markdown.comment_blocks
        if section.start <= block.start < section.end and verbs.get(block.start) != "disable-next"
        if destination.kind != "rule" or verbs.get(block.start) == "disable"
        for line_index in range(block.start, block.end)
    ]


def _find_staying_lines(move: Move, destination: Destination) -> set[int]:
    return {*find_comment_lines(move, destination), *move.kept_imports, *move.kept_lines}


def list_extracted_lines(destination: Destination, title_prefix: str) -> list[Line]:
    """Return the text that `destination` receives. The heading of a single section becomes the file's title."""
    first = destination.moves[0]
    if len(destination.moves) == 1 and not destination.exists:
        heading = [
            SourceLine(first.file, index, is_copy=bool(first.kept_lines), title_prefix=title_prefix)
            for index in range(first.section.start, first.section.body_start)
        ]
        return [*heading, "", *_list_moved_body(first, destination)]
    has_title = destination.exists or (*first.node.parents, first.section)[0].level == 1
    lines: list[Line] = [] if has_title else [f"# {destination.name.replace('-', ' ').capitalize()}", ""]
    copied_headings: set[str] = set()
    for move in destination.moves:
        # A parent's heading may say what the section is about.
        for section in (*move.node.parents, move.section):
            if (section_id := move.file.get_section_id(section)) not in copied_headings:
                copied_headings.add(section_id)
                indexes = range(section.start, section.body_start)
                is_copy = section is not move.section or bool(move.kept_lines)
                lines += [*(SourceLine(move.file, index, is_copy) for index in indexes), ""]
        lines += [*_list_moved_body(move, destination), ""]
    return lines[:-1]


def _list_moved_body(move: Move, destination: Destination) -> list[SourceLine]:
    staying = _find_staying_lines(move, destination)
    lines: list[SourceLine] = []
    for index in range(move.section.body_start, move.section.end):
        line = SourceLine(move.file, index, is_copy=index in move.shared_lines)
        is_extra_blank = not line.text.strip() and (
            not lines or (lines[-1].line_index < index - 1 and not lines[-1].text.strip())
        )
        if index not in staying and not is_extra_blank:
            lines.append(line)
    while lines and not lines[-1].text.strip():
        lines.pop()
    return lines


def build_remaining_file(file: SourceFile, moves: list[tuple[Move, Destination, str]]) -> OutputFile:
    """Return `file` with the body of each move replaced by its pointer, if any, and the lines that stay."""
    source_lines = [SourceLine(file, index) for index in range(len(file.document.markdown.lines))]
    lines: list[Line] = []
    position = 0
    for move, destination, pointer in sorted(moves, key=lambda item: item[0].section.start):
        lines += source_lines[position : move.section.start]
        heading = source_lines[move.section.start : move.section.body_start]
        lines += [line._replace(is_copy=not move.kept_lines) for line in heading]
        lines += ["", pointer] if pointer else []
        previous: SourceLine | None = None
        for index in sorted(_find_staying_lines(move, destination) | move.shared_lines):
            line = source_lines[index]
            is_adjacent = previous is not None and previous.line_index == index - 1
            continues_list = previous is not None and all(re.match(LIST_ITEM, each.text) for each in (previous, line))
            if not (is_adjacent or continues_list) and get_text(lines[-1]).strip():
                lines.append("")
            lines.append(previous := line)
        position = move.section.end
        if position < len(source_lines) and source_lines[position].text.strip() and get_text(lines[-1]).strip():
            lines.append("")
    real_path = file.document.real_path
    return OutputFile(real_path, lines + source_lines[position:], paths.get_parent(real_path), original=file)


def insert_paragraph(outputs: list[OutputFile], file: SourceFile, line_index: int, text: str) -> None:
    """Insert `text` after the paragraph or list that has the line `line_index` of `file`, in whichever output it is."""
    markdown = file.document.markdown
    first, *later = markdown.blocks[bisect_right(markdown.blocks, line_index, key=lambda block: block.start) - 1 :]
    end = [first, *takewhile(lambda block: first.is_nested and block.is_nested, later)][-1].end
    for output in reversed(outputs):
        if SourceLine(file, line_index) in output.lines:
            position = 1 + max(
                position
                for position, line in enumerate(output.lines)
                if isinstance(line, SourceLine) and line.file is file and line_index <= line.line_index < end
            )
            needs_blank_line = position < len(output.lines) and get_text(output.lines[position]).strip()
            output.lines[position:position] = ["", text, ""] if needs_blank_line else ["", text]
            return
