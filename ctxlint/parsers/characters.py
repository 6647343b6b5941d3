"""Measures, trims and truncates text as JavaScript or a terminal does, and provides CJK ranges for regexes."""

import re
import unicodedata
from functools import cache

# JavaScript's \s, which differs from Python's in U+FEFF, U+0085 and U+001C to U+001F.
JS_WHITESPACE = (
    " \t\n\r\v\f\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)
CHINESE_JAPANESE_RANGE = "\u2e80-\u9fff"
_CJK_IN_UTF8 = rb"[\xe2-\xed](?:(?<!\xe2)|[\xba-\xbf])"  # the leading bytes of U+2E80 to U+DFFF


def trim_whitespace(text: str) -> str:
    """Strip whitespace from both ends of `text`, as JavaScript's `trim` does."""
    return text.strip(JS_WHITESPACE)


def get_utf16_length(text: str) -> int:
    """Return the length of `text` in UTF-16 code units, as JavaScript's `length` does."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def truncate_utf16(text: str, max_length: int) -> str:
    """Return the first `max_length` UTF-16 code units of `text`."""
    return text[:max_length].encode("utf-16-le", "surrogatepass")[: max_length * 2].decode("utf-16-le", "ignore")


def get_display_width(text: str) -> int:
    """Return the width of `text` in terminal columns (case `budget-counts-display-width`)."""
    if text.isascii():
        return len(text) - text.count("\n")
    return sum(map(_measure_grapheme, map(str, unicodedata.iter_graphemes(text))))


def truncate_to_width(text: str, max_width: int) -> str:
    """Return the longest prefix of `text` that takes at most `max_width` columns, and splits no grapheme."""
    if text.isascii():
        return text[:max_width]
    end = 0
    for grapheme in map(str, unicodedata.iter_graphemes(text)):
        max_width -= _measure_grapheme(grapheme)
        if max_width < 0:
            break
        end += len(grapheme)
    return text[:end]


@cache
def _measure_grapheme(grapheme: str) -> int:
    is_emoji_sequence = len(grapheme) > 1 and (unicodedata.extended_pictographic(grapheme[0]) or "\ufe0f" in grapheme)
    if is_emoji_sequence:
        return 2
    visible = [character for character in grapheme if unicodedata.category(character) not in ("Mn", "Me", "Cf", "Cc")]
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in visible)


def count_lines(text: str) -> int:
    """Count the lines of `text` as an editor does: only a line feed ends a line."""
    return text.removesuffix("\n").count("\n") + 1 if text else 0


def select_cjk_ranges(ranges: str, text: str) -> str:
    """Return the CJK character `ranges` for a regex that searches `text`, or one character if `text` has no CJK.

    Python takes milliseconds to compile such ranges, which is wasted on a text that cannot match them.
    """
    has_cjk = not text.isascii() and re.search(_CJK_IN_UTF8, text.encode("utf-8", "surrogatepass"))
    return ranges if has_cjk else ranges[0]
