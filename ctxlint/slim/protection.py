"""Finds the lines that must not move.

These are sections marked `keep`, the index, blocks that another tool manages, and parts of an HTML element.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from ctxlint.model.document import Document
from ctxlint.parsers.directives import MARKER_VERBS, Directive
from ctxlint.parsers.markdown import Markdown, strip_html_comments

_BEGINS = r"(?i)(?<![a-z])(?:begin|start)s?(?![a-z])|开始"
_ENDS = r"(?i)(?<![a-z])(?:end|stop)s?(?![a-z])|结束|^<!--\s*/"
# In a longer comment, such a word marks a block only near the start: <!-- BEGIN of what a tool writes here ... -->
_MARKER_WORDS = 8
_LATEST_END, _LATEST_BEGIN = 8, 40
_TAG = r"<(/?)([A-Za-z][\w-]*)[^<>]*(?<!/)>"
_VOID_TAGS = ("br", "hr", "img", "input", "source", "meta", "link")
_GENERATOR_TAG = r"[-_](?:guidelines|context|instructions|rules|system|skills|managed|generated)$"


class Protection:
    def __init__(self, document: Document) -> None:
        markdown = self._markdown = document.markdown
        self._heading_starts = [block.start for block in markdown.headings]
        self._elements = list(_iter_elements(markdown))
        self.index_line_index: int | None = None  # the heading of the index that `slim` wrote
        self._kept: set[int] = set()
        for directive in document.directives:
            if directive.verb == "index":
                self.index_line_index = self._find_heading_above(directive.line_number - markdown.first_line_number)
            if directive.verb in MARKER_VERBS:
                self._kept.update(self._get_kept_lines(directive))
        self.managed_lines = _find_marked_lines(markdown) | self._find_generator_tag_lines()
        self._mixed_comment_lines = _find_mixed_comment_lines(markdown)

    def _find_heading_above(self, line_index: int) -> int | None:
        position = bisect_right(self._heading_starts, line_index)
        return self._heading_starts[position - 1] if position else None

    def _get_kept_lines(self, directive: Directive) -> range:
        """It keeps the section that it stands in, unless it stands just above the next heading."""
        markdown = self._markdown
        line_index, following = (
            directive.line_number - markdown.first_line_number,
            directive.next_block_lines.start - markdown.first_line_number,
        )
        above = self._find_heading_above(line_index)
        opens_section = above is not None and not "".join(markdown.lines[above + 1 : line_index]).strip(" =-")
        heading = following if following in self._heading_starts and not opens_section else above
        if heading is None:
            return range(len(markdown.lines))
        level = {block.start: block.markup for block in markdown.headings}
        ends = (start for start in self._heading_starts if start > heading and level[start] <= level[heading])
        return range(heading, next(ends, len(markdown.lines)))

    def _find_generator_tag_lines(self) -> set[int]:
        """Such as <laravel-boost-guidelines>. Any tag around whole sections sets them apart, but for <details>."""
        line_indexes: set[int] = set()
        for name, span in self._elements:
            holds_heading = self._find_heading_above(span[-1]) != self._find_heading_above(span[0])
            if re.search(_GENERATOR_TAG, name) or (holds_heading and name != "details"):
                line_indexes.update(span)
        return line_indexes

    def allows(self, start: int, end: int) -> bool:
        return not self.find_blocker(start, end)

    def find_blocker(self, start: int, end: int) -> str:
        """Return why the lines from `start` to `end` cannot move together, or ""."""
        line_indexes = range(start, end)
        split = {span[0] for _, span in self._elements if (span[0] in line_indexes) != (span[-1] in line_indexes)}
        blockers = [
            ({line_index for line_index in line_indexes if line_index == self.index_line_index}, "is the index"),
            (self._kept.intersection(line_indexes), "is marked `ctxlint: keep`"),
            (self.managed_lines.intersection(line_indexes), "is in another tool's block"),
            (
                self._mixed_comment_lines.intersection(line_indexes),
                "holds a hidden comment and text; put the comment on its own line",
            ),
            (split, "opens an HTML element that this would split"),
        ]
        for blocking_lines, reason in blockers:
            if blocking_lines:
                return f"line {self._markdown.first_line_number + min(blocking_lines)} {reason}"
        return ""


def _find_marked_lines(markdown: Markdown) -> set[int]:
    """Return the lines from each begin comment to its end comment."""
    comments = [(line_index, text[:200]) for block in markdown.blocks for line_index, text in block.find_comments()]
    line_indexes: set[int] = set()
    opened: list[int] = []
    previous = 0
    for line_index, text in comments:
        marker = _classify_marker(text)
        if marker == "begin":
            opened.append(line_index)
        elif marker == "end":
            # A block may open with a bare name: <!-- tool --> ... <!-- /tool -->
            line_indexes.update(range(opened.pop() if opened else previous or line_index, line_index + 1))
        previous = line_index
    return line_indexes | set(range(opened[0], len(markdown.lines))) if opened else line_indexes


def _classify_marker(comment: str) -> str | None:
    is_short = len(comment.split()) <= _MARKER_WORDS
    ends, begins = re.search(_ENDS, comment), re.search(_BEGINS, comment)
    if ends and not (begins and begins.start() < ends.start()) and (is_short or ends.start() < _LATEST_END):
        return "end"
    return "begin" if begins and (is_short or begins.start() < _LATEST_BEGIN) else None


def _iter_tags(markdown: Markdown) -> Iterator[tuple[int, str, bool]]:
    """Yield the line index and name of each tag that stands as a block or alone on a line, and whether it closes."""
    for block in markdown.blocks:
        if block.kind in ("html", "paragraph") and "<" in block.content:
            pattern = _TAG if block.kind == "html" else rf"(?m)^{_TAG}\s*$"
            for tag in re.finditer(pattern, block.content):
                if tag[2].lower() not in _VOID_TAGS:
                    yield block.get_line_index(tag.start()), tag[2].lower(), bool(tag[1])


def _iter_elements(markdown: Markdown) -> Iterator[tuple[str, range]]:
    opened: dict[str, list[int]] = {}
    for line_index, name, closes in _iter_tags(markdown):
        if not closes:
            opened.setdefault(name, []).append(line_index)
        elif opened.get(name):
            yield name, range(opened[name].pop(), line_index + 1)


def _find_mixed_comment_lines(markdown: Markdown) -> set[int]:
    """Return the lines where a hidden comment shares its block with text, so that neither can go without the other."""
    return {block.start for block in markdown.comment_blocks if strip_html_comments(block.content).strip()}
