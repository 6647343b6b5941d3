"""Loads the word lists and phrases of `rules/`, and matches the terms of a word list in a text."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from typing import Any

from ctxlint.rulebook import RULES_DIRECTORY, read_rules_file

_WORD = re.compile("[a-z0-9]+")
_FIRST_CJK = "\u2e80"  # the scripts from this code point on put no spaces between words


@cache
def load_phrases() -> dict[str, dict[str, Any]]:
    """Return the phrases for descriptions and index lines, by language. `hints` or `script` identifies a language."""
    phrases_by_language: dict[str, dict[str, Any]] = json.loads(read_rules_file("phrases.json"))
    return phrases_by_language


def get_word_list_names() -> list[str]:
    return sorted(name.removesuffix(".txt") for name in os.listdir(f"{RULES_DIRECTORY}/words"))


def load_builtin_terms(list_name: str) -> list[str]:
    lines = (line for line in read_rules_file(f"words/{list_name}.txt").split("\n") if not line.startswith("#"))
    return ",".join(lines).split(",")


def normalize_text(text: str) -> str:
    """Return `text` as terms are matched in it: in lower case, with `_`, `-` and runs of whitespace as one space."""
    return " ".join(text.lower().replace("_", " ").replace("-", " ").replace("’", "'").split())


class TermMatcher:
    """Matches a list of terms in texts. A term in a script with spaces matches whole words, and `*` ends a prefix."""

    def __init__(self, raw_terms: Iterable[str]) -> None:
        terms = set(map(normalize_text, raw_terms)) - {"", "*"}
        # Terms are indexed, because compiling a pattern of hundreds of alternatives costs more than all the matching.
        self._terms_by_first_word: dict[str, list[str]] = {}
        self._prefixes: list[str] = []  # the terms that are one ASCII word and a `*`, without the `*`
        # All other terms, each under its highest code point, which is likely to be rare.
        self._terms_by_character: dict[str, list[str]] = {}
        for term in terms:
            word = _WORD.match(term)
            if word and term == f"{word[0]}*":
                self._prefixes.append(word[0])
            elif word and term.isascii():
                self._terms_by_first_word.setdefault(word[0], []).append(term)
            else:
                self._terms_by_character.setdefault(max(term.rstrip("*") or term), []).append(term)
        self.find_longest_term = cache(self._search_longest_term)

    def _search_longest_term(self, raw_text: str) -> str | None:
        """Return the normalized text that the longest matching term matches in `raw_text`, or None."""
        text, terms = self._select_candidate_terms(raw_text)
        return next((text[start:end] for term in terms for start, end in _iter_term_spans(term, text)), None)

    def find_term_spans(self, raw_text: str) -> list[tuple[int, int]]:
        """Return the non-overlapping matches as offsets in `normalize_text(raw_text)`: leftmost, then longest."""
        text, terms = self._select_candidate_terms(raw_text)
        all_spans = (span for term in terms for span in _iter_term_spans(term, text))
        spans: list[tuple[int, int]] = []
        for start, end in sorted(all_spans, key=lambda span: (span[0], -span[1])):
            if not spans or start >= spans[-1][1]:
                spans.append((start, end))
        return spans

    def replace_terms(self, raw_text: str, get_replacement: Callable[[str], str]) -> str:
        """Return `normalize_text(raw_text)` with each match replaced by `get_replacement(match)`."""
        text = normalize_text(raw_text)
        for start, end in reversed(self.find_term_spans(raw_text)):
            text = text[:start] + get_replacement(text[start:end]) + text[end:]
        return text

    def _select_candidate_terms(self, raw_text: str) -> tuple[str, list[str]]:
        """Return the normalized text, and the terms that are substrings of it, longest first."""
        text, words, characters = _tokenize_text(raw_text)
        terms = [term for word in self._terms_by_first_word.keys() & words for term in self._terms_by_first_word[word]]
        terms += [f"{prefix}*" for prefix in self._prefixes if prefix in text]
        for character in self._terms_by_character.keys() & characters:
            terms += self._terms_by_character[character]
        return text, sorted((term for term in terms if term.rstrip("*") in text), key=lambda term: (-len(term), term))


@lru_cache(maxsize=1024)
def _tokenize_text(raw_text: str) -> tuple[str, set[str], set[str]]:
    """Return the normalized text, its words and its characters. Cached, as one text is matched against many lists."""
    text = normalize_text(raw_text)
    return text, set(_WORD.findall(text)), set(text)


def _iter_term_spans(term: str, text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each occurrence of `term` in `text` that neither starts nor ends inside a word."""
    prefix = term.removesuffix("*")
    start = text.find(prefix)
    while start >= 0:
        if not (_is_word_character(prefix[0]) and _is_word_character(text[start - 1 : start])):
            end = start + len(prefix)
            while term != prefix and _is_word_character(text[end : end + 1]):
                end += 1
            if not (_is_word_character(prefix[-1]) and _is_word_character(text[end : end + 1])):
                yield start, end
        start = text.find(prefix, start + 1)


def _is_word_character(character: str) -> bool:
    """Return whether `character` is a letter or digit of a script that separates words with spaces."""
    return character.isalnum() and character < _FIRST_CJK
