"""Normalizes text and inserts the word-boundary and capitalization markers of Claude's tokenizers.

Each character has a class, one letter in the table `CHARACTER_CLASSES`:

    w  letter             m  combining mark that belongs to a word
    p  punctuation        q  apostrophe             P  other symbol
    d  ASCII digit        D  Arabic digit           n, o  other digit, other number
    s  whitespace         v  variation selector     h  ideograph

Characters past U+FFFF are not in the table and behave as `h`. The rules are the ones that ctok measured.
"""

import re
import unicodedata

from ctxlint.tokenizers.vocabulary import read_data_sections

# Control characters are removed from every text, so they are available as markers.
START_MARKER, END_MARKER, TITLE_CASE_MARKER, UPPER_CASE_MARKER = "\x02", "\x03", "\x04", "\x05"
CHARACTER_CLASSES = read_data_sections("classes")[0]
CONTRACTIONS = frozenset({"s", "t", "d", "m", "ll", "re", "ve"})
_MIN_UPPER_CASE_LENGTH = 4  # a shorter word, such as API, keeps its capitals

# Two case pairs from Unicode 16, and capitals that the tokenizers treat as caseless.
_LOWER_CASE_OVERRIDES = {"\u1c89": "\u1c8a", "\ua7cb": "\u0264", "\u03f4": "\u03f4", "İ": "İ"}


def has_start_marker(classes: str) -> bool:
    """Whether non-word text with the character `classes` gets a start marker after a space."""
    first = classes[0]
    if first in "no":
        rest = classes.lstrip(first)
        return rest[:1] not in ("n", "o", "v")
    return first in "pqPvD" and classes[:2] not in ("qw", "qm")


def has_end_marker(classes: str) -> bool:
    """Whether non-word text with the character `classes` gets an end marker before a space."""
    last = classes[-1]
    if last in "no":
        before = classes.rstrip(last)
        return not before.rstrip("v").endswith(("n", "o"))
    return last in "pqPvD"


def is_contraction(word: str, classes_before: str) -> bool:
    """Whether `word` follows a single apostrophe that replaces its start marker, as the `s` of `it's` does."""
    if word not in CONTRACTIONS or not classes_before.endswith("q"):
        return False
    return len(classes_before) == 1 or not has_end_marker(classes_before[:-1])


def add_word_markers(word: str, uses_upper_case_marker: bool) -> str:
    """Return `word` between its boundary markers, in lower case if a marker encodes its capitalization."""
    if word.isascii():
        lowered, is_title, is_upper = word.lower(), word.istitle(), word.isupper()
    else:
        lowered = "".join(_LOWER_CASE_OVERRIDES.get(char) or char.lower() for char in word)
        is_title, is_upper = _classify_unicode_case(word, lowered)
    if is_title:
        return f"{TITLE_CASE_MARKER}{START_MARKER}{lowered}{END_MARKER}"
    if uses_upper_case_marker and is_upper and len(word) >= _MIN_UPPER_CASE_LENGTH:
        return f"{UPPER_CASE_MARKER}{START_MARKER}{lowered}{END_MARKER}"
    return f"{START_MARKER}{word}{END_MARKER}"


def _classify_unicode_case(word: str, lowered: str) -> tuple[bool, bool]:
    """Return whether the non-ASCII `word` is in title case, and whether it is in upper case."""
    if lowered == word or "ẞ" in word:
        return False, False
    capitals = [
        char != lower_char and (char.isupper() or char in _LOWER_CASE_OVERRIDES)
        for char, lower_char in zip(word, lowered, strict=True)
    ]
    is_title = capitals[0] and not any(capitals[1:])
    is_upper = all(capital or _is_capital_symbol(char) for char, capital in zip(word, capitals, strict=True))
    return is_title, is_upper


def _is_capital_symbol(char: str) -> bool:
    """Whether `char` is a Roman numeral or a symbol, such as a circled letter, that is not lower case."""
    return unicodedata.category(char) in ("Nl", "So") and not char.islower()


_ASCII_CONTROLS = bytes([*range(1, 9), *range(11, 32), 127])
# These patterns are slow to compile, so they are compiled only for a text that needs them.
_REMOVED_CHARACTERS = "[\x7f-\x9f\ue000-\uf8ff]"  # control and private-use characters
_SPACES = "[\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f]"
_SURROGATES = "[\ud800-\udfff]"


def normalize_text(text: str, straightens_quotes: bool) -> str:
    """Normalize `text` as the tokenizer does. `straightens_quotes` replaces curly quotes with ASCII ones."""
    # No control, surrogate or non-ASCII space.
    is_plain = text.replace("\n", "").replace("\t", "").isprintable()
    text = unicodedata.normalize("NFC", text if is_plain else re.sub(_SURROGATES, "\ufffd", text))
    if not is_plain:
        text = text.encode().translate(None, _ASCII_CONTROLS).decode().replace("\0", " ")
    text = text.replace("\u0e4d\u0e32", "\u0e33")  # the Thai vowel AM, which NFC leaves in two parts
    if not is_plain:
        text = re.sub(_SPACES, " ", re.sub(_REMOVED_CHARACTERS, "", text))
    if straightens_quotes:
        text = text.replace("‘", "'").replace("’", "'").replace("“", '"').replace("”", '"')
    return text
