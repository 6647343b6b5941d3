"""Recognizes the pointers that `slim` leaves under a heading, by the templates in rules/phrases.json."""

import re
from collections.abc import Iterator

from ctxlint.parsers.markdown import Markdown, MarkdownBlock
from ctxlint.words import load_phrases

_MAX_POINTER_LENGTH = 2000
_PATH_AND_DETAILS = r"([^`]+\.md)`(?: ?[(（].*[)）])?"


def iter_heading_pointers(markdown: Markdown) -> Iterator[tuple[int, str]]:
    """Yield the line index and path of each pointer that follows a heading, or another such pointer."""
    follows_heading = False
    for block in markdown.blocks if ".md`" in markdown.text else []:
        if follows_heading and (path := match_pointer(block)):
            yield block.start, path
        else:
            follows_heading = block.kind == "heading"


def match_pointer(block: MarkdownBlock) -> str | None:
    """Return the path in `block` if it is a pointer in any language."""
    text = block.content
    if block.kind != "paragraph" or ".md`" not in text or len(text) > _MAX_POINTER_LENGTH:
        return None
    for phrases in load_phrases().values():
        infix, _, suffix = phrases["line"].removeprefix("{when}").partition("{path}`{details}")
        rest = text.removesuffix(suffix).rpartition(infix)[2] if infix in text and text.endswith(suffix) else ""
        if rest and (match := re.fullmatch(_PATH_AND_DETAILS, rest)):
            return match[1]
    return None
