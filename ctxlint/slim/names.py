"""Derives the name of an extracted file from its heading."""

import re
import unicodedata
from itertools import dropwhile

from ctxlint.config.options import Config
from ctxlint.slim.plan import DestinationKind, Move
from ctxlint.slim.titles import get_full_title, get_parent_title, get_short_title
from ctxlint.slim.topics import Topic, find_topic, is_generic_title
from ctxlint.words import load_phrases

_NOT_LATIN = r"[^\W\x00-\u024f]"
_MAX_WORDS, _MAX_LENGTH = 5, 40
_MAX_QUALIFIED_WORDS = 3
# A skill's name may not contain the first two.
_STOP_WORDS = ("claude", "anthropic", "a", "an", "the", "new", "this", "our", "your", "md")
_CONNECTIVES = ("and", "or", "of", "for", "to", "in", "on", "with", "when", "from", "by", "via", "vs", "is", "as", "at")
_TOPIC_NAMES = {Topic.EXTENDING: "extending", Topic.STRUCTURE: "project-structure", Topic.HISTORY: "history"}


def _slugify(title: str) -> str:
    """`Adding a new carrier or depot` gives `adding-carrier-or-depot`. A long title ends before a connective."""
    ascii_text = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", title.replace("&", " and "))).lower()
    ascii_text = ascii_text.replace("claude code", "agent")
    words = [word for word in dict.fromkeys(re.findall("[a-z0-9]+", ascii_text)) if word not in _STOP_WORDS]
    name = "-".join(_truncate_words(list(dropwhile(lambda word: word.isdigit() or word in _CONNECTIVES, words))))
    return name if len(name) > 1 else ""


def _truncate_words(words: list[str]) -> list[str]:
    while len(words) > _MAX_WORDS or len("-".join(words)) > _MAX_LENGTH or (words and words[-1] in _CONNECTIVES):
        breaks = [position for position, word in enumerate(words) if word in _CONNECTIVES and position > 1]
        words = words[: max(breaks, default=len(words) - 1)]
    return words


def _slugify_any_script(title: str, kind: DestinationKind) -> str:
    """Name a heading by its Latin words and those that the glossaries know. Failing that, a doc keeps its script."""
    if title.isascii():
        return _slugify(title)
    glossary = {term: name for words in load_phrases().values() for term, name in words.get("names", {}).items()}
    translated = title
    for term in sorted(glossary, key=len, reverse=True):
        translated = translated.replace(term, f" {glossary[term]} ")
    untranslated_count, non_latin_count = (len(re.findall(_NOT_LATIN, text)) for text in (translated, title))
    if kind == "doc" and untranslated_count > non_latin_count / 2:
        return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", title).lower()))[:_MAX_LENGTH].strip("-")
    return _slugify(translated)


def derive_name(move: Move, kind: DestinationKind, config: Config) -> str:
    """Return the preferred name of the file for `move`."""
    title, parent_title = get_short_title(move.file, move.section, config), get_parent_title(move, config)
    if " " not in title and len(get_full_title(move).split()) <= _MAX_QUALIFIED_WORDS:  # "Testing (service layer)"
        title = get_full_title(move)
    qualified_title = f"{parent_title} {title}".strip()
    is_qualified = is_generic_title(title, config) or len(qualified_title.split()) <= _MAX_WORDS
    if name := _slugify_any_script(qualified_title if is_qualified else title, kind):
        return name
    if topic := find_topic(move.node, config):
        return _TOPIC_NAMES.get(topic, topic.value)
    return "procedure" if kind == "skill" else "notes"
