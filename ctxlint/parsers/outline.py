"""Builds a document's section tree. Positions are line indexes into its body, from 0, and each end is exclusive."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ctxlint.parsers.markdown import Markdown, strip_html_comments
from ctxlint.secrets.detection import mask_secrets

THEMATIC_BREAK = re.compile(r" {0,3}(?:-{3,}|\*{3,}|_{3,})\s*")


class MarkdownSection(NamedTuple):
    heading: str  # the raw text, without `#` or underline
    level: int
    start: int
    body_start: int  # the first line after the heading
    intro_end: int  # the end of the text before the first subsection
    end: int
    children: list[MarkdownSection]

    @property
    def heading_text(self) -> str:
        """The heading on one line, truncated and with secrets masked."""
        return _format_heading(self.heading)

    @property
    def title(self) -> str:
        """The heading as plain text."""
        return _to_plain_title(self.heading)

    def iter_sections(self) -> Iterator[MarkdownSection]:
        """Yield this section and all its subsections, in document order."""
        yield self
        for child in self.children:
            yield from child.iter_sections()


def build_outline(markdown: Markdown) -> list[MarkdownSection]:
    """Return the top-level sections of `markdown`.

    A section excludes its trailing blank lines, thematic breaks and comments, which may belong to the next section.
    """
    stripped_blocks = [block for block in markdown.comment_blocks if not strip_html_comments(block.content).strip()]
    comment_line_indexes = {line_index for block in stripped_blocks for line_index in range(block.start, block.end)}

    def trim_end(end: int, min_end: int) -> int:
        while end > min_end and (
            not (line := markdown.lines[end - 1]).strip()
            or end - 1 in comment_line_indexes
            or (THEMATIC_BREAK.fullmatch(line) and not markdown.get_block_at(end - 1))
        ):
            end -= 1
        return end

    # Iterate in reverse, so that each heading takes the deeper sections that follow it as its children.
    later_sections: list[MarkdownSection] = []
    for heading in reversed(markdown.headings):
        level = int(heading.markup[1])
        intro_end = trim_end(later_sections[-1].start if later_sections else len(markdown.lines), heading.end)
        children = []
        while later_sections and later_sections[-1].level > level:
            children.append(later_sections.pop())
        end = children[-1].end if children else intro_end
        later_sections.append(
            MarkdownSection(heading.content, level, heading.start, heading.end, intro_end, end, children)
        )
    return later_sections[::-1]


def _format_heading(heading: str) -> str:
    return " ".join(mask_secrets(heading).split())[:300]


@lru_cache(maxsize=4096)
def _to_plain_title(heading: str) -> str:
    """Return `heading` without inline markup, leading numbering, emoji or a trailing colon."""
    text = re.sub(r"<!--.*?-->|!?\[|\]\([^)]*\)|\]|[*`]", "", _format_heading(heading))
    text = re.sub(r"^[^\w./<]*(?:\d+(?:\.\d+)*[.、)](?!\d)\s*|\d+(?:\.\d+)+\s+|[一二三四五六七八九十]+、)?", "", text)
    return " ".join(re.sub("[\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]", "", text).split()).rstrip(":：")
