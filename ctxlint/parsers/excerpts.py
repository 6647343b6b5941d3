"""Encodes a substring as offsets into its text, so that a parse result can be cached without any of the text."""

from collections.abc import Callable
from typing import Any

# Takes an operation's name, a text and a function, and returns the function's result for the text, possibly cached.
type CacheLookup = Callable[[str, str, Callable[[str], Any]], Any]


def encode_excerpt(excerpt: str, text: str, start: int, end: int) -> list[int] | None:
    """Return the offsets from which `decode_excerpt` rebuilds `excerpt`, or None if it is not in `text[start:end]`.

    Each segment is three integers: the number of leading spaces, and the start and end of a slice. There is one segment
    for each line if the excerpt is not contiguous, as when a parser has removed `> ` or expanded a tab.
    """
    if (excerpt_start := text.find(excerpt, start, end)) >= 0:
        return [0, excerpt_start, excerpt_start + len(excerpt)]
    offsets: list[int] = []
    for line in excerpt.split("\n"):
        unindented = line.lstrip(" ")
        line_start = text.find(unindented, start, end)
        if line_start < 0:
            return None
        start = line_start + len(unindented)
        offsets += [len(line) - len(unindented), line_start, start]
    return offsets


def decode_excerpt(offsets: list[int], text: str) -> str:
    """Rebuild an excerpt of `text` from the `offsets` that `encode_excerpt` returned."""
    segments = zip(offsets[0::3], offsets[1::3], offsets[2::3], strict=True)
    return "\n".join([" " * space_count + text[start:end] for space_count, start, end in segments])
