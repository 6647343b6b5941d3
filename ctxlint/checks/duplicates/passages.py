"""Finds the passages of a file that duplicate earlier text of that file, or of a file that is loaded with it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from ctxlint.model.document import Document
from ctxlint.model.sources import Source
from ctxlint.parsers.duplicates import FirstCopies, has_passage_length, iter_duplicate_runs, match_verbatim_copies
from ctxlint.parsers.statements import Statement, iter_statements

# Text that occurs under this many different headings is a template, which each section fills in.
MIN_TEMPLATE_HEADINGS = 3
_MAX_LABEL_DISTANCE = 4  # in lines
_EXAMPLE_LABEL = r"""(?imx)
      ^[\s#>*_-]* [❌✅✗✓✔✘👍👎]
    | ^\W* (?: bad | good | wrong | right | (?:in)?correct | before | after | do | don.t | avoid | prefer(?:red)?
             | instead | input | output | example(?:\ \d+)? | 错误 | 正确 | 反例 | 正例 | 示例 )
      \ ? (?: example | 示例 | 写法 )? [*_ ]* (?: [:：(（—–] | -\s | $ )              # **Bad example:**
    | ^\s* < (?:good|bad)? [-_]? example
"""


class LoadedFile:
    """A loaded file and the statements of it that the model receives."""

    def __init__(self, source: Source, document: Document) -> None:
        self.source, self.document = source, document
        self.statements = _extract_sent_statements(source, document)

    def get_line_number(self, line_index: int) -> int:
        return self.document.markdown.first_line_number + line_index

    def find_heading_above(self, statement: Statement) -> str:
        headings = self.document.markdown.headings
        index = bisect_right(headings, statement.block.start, key=lambda heading: heading.start)
        return headings[index - 1].content if index else ""

    @cached_property
    def headings_by_key(self) -> dict[str, set[str]]:
        """For each `verbatim_key`, the headings under which such a statement occurs."""
        headings: dict[str, set[str]] = {}
        for statement in self.statements:
            headings.setdefault(statement.verbatim_key, set()).add(self.find_heading_above(statement))
        return headings

    def has_example_label(self, statement: Statement) -> bool:
        """Return whether a label such as `Bad:` is in the heading of `statement`, or in the lines just above it."""
        line_index = statement.line_indexes.start
        lines_above = self.document.markdown.lines[max(line_index - _MAX_LABEL_DISTANCE, 0) : line_index + 1]
        return bool(re.search(_EXAMPLE_LABEL, "\n".join([self.find_heading_above(statement), *lines_above])))


def _extract_sent_statements(source: Source, document: Document) -> list[Statement]:
    """Return the statements of `document`, except those in stripped comments or past the point of truncation."""
    markdown = document.markdown
    comment_starts = {block.start for block in markdown.comment_blocks}
    last_line_index = document.to_file_line_number(source.text.count("\n") + 1) - markdown.first_line_number
    blocks = (
        block for block in markdown.get_blocks_between(0, last_line_index + 1) if block.start not in comment_starts
    )
    return [statement for statement in iter_statements(source.path, markdown, blocks) if statement.verbatim_key]


class DuplicatePassage(NamedTuple):
    """Consecutive statements of one file that all have an earlier copy."""

    file: LoadedFile
    statements: list[Statement]
    # The file that contains `first_copy`. For a duplicate within one file, it is `file`.
    other_file: LoadedFile
    first_copy: Statement  # the earlier copy of the longest statement

    @property
    def line_indexes(self) -> range:
        return range(self.statements[0].line_indexes.start, self.statements[-1].line_indexes.stop)

    @property
    def raw_text(self) -> str:
        groups = (list(group) for _, group in groupby(self.statements, key=lambda statement: statement.block.start))
        return "\n".join(group[0].block.content[group[0].start : group[-1].end] for group in groups)


def iter_duplicate_passages(files: list[LoadedFile]) -> Iterator[DuplicatePassage]:
    """Yield the duplicate passages of `files`.

    Every file is compared with the files that load at launch. A file that loads later is also compared with the other
    imports of its root file.
    """
    launch_index: FirstCopies = {}
    indexes_by_root: dict[str, FirstCopies] = {}
    file_by_statement = {statement: file for file in files for statement in file.statements}
    for file in sorted(files, key=lambda file: file.source.trigger != "launch"):
        index = launch_index
        if file.source.trigger != "launch":
            index = indexes_by_root.setdefault(file.source.root_file, {})
            keys = (statement.verbatim_key for statement in file.statements)
            index.update({key: launch_index[key] for key in keys if key in launch_index})
        first_copies = match_verbatim_copies(file.statements, index)
        for run in iter_duplicate_runs(file.statements, first_copies):
            first_copy = first_copies[max(run, key=lambda statement: len(statement.verbatim_key))]
            passage = DuplicatePassage(file, run, file_by_statement[first_copy], first_copy)
            if passage.other_file is not file or _is_redundant_within_file(passage):
                yield passage


def _is_redundant_within_file(passage: DuplicatePassage) -> bool:
    """Return whether `passage`, which duplicates text of its own file, should be reported.

    A file may repeat code, table rows, an example that it shows as bad and then as good, and a template.
    """
    file, first_copy = passage.file, passage.first_copy
    prose_statements = [
        statement
        for statement in passage.statements
        if not statement.block.is_code and not statement.raw_text.startswith("|")
    ]
    if not has_passage_length(prose_statements):
        return False
    if len(file.headings_by_key[first_copy.verbatim_key]) >= MIN_TEMPLATE_HEADINGS:
        return False
    opening = passage.statements[0]
    is_same_section = opening.block.kind == "heading" and opening.block.content == file.find_heading_above(first_copy)
    return is_same_section or not (file.has_example_label(opening) or file.has_example_label(first_copy))
