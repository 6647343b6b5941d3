"""Determines whether the edit or deletion of a sentence fails verification."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Literal, NamedTuple

from ctxlint.config.options import Config
from ctxlint.parsers.markdown import blank_code_and_comments
from ctxlint.slim.instructions import contains_prohibition, is_instruction
from ctxlint.slim.verify.blocks import CODE_KINDS, IMPORT_PATTERN, is_label, is_negative_statement
from ctxlint.slim.verify.pairing import Sentence, extract_terms
from ctxlint.words import normalize_text

type LossKind = Literal["prohibition", "command", "name", "number", "sentence", "sample", "import"]
type LossReason = tuple[LossKind, str]  # the kind and its detail
_CONDITION_LISTS = ("exception", "qualifier", "condition")
_MAX_LABEL_TERMS = 2  # as in "Example output:"
_MAX_CLAUSE_LENGTH = 200  # characters
_MAX_CONDITION_TERMS = 4
_CLAUSE_END = r"[,;:.!?](?:\s|$)|[()|—–，。；：（）]| - "
_MIN_CLAUSE_TERMS = 2
_ORDERING_WORD = r"\b(before|after|then|over|than|instead of|not)\b"
_COMMAND = r"[a-z./][\w./-]* \S.*"
# A flag, an environment variable or a file name outside a code span.
_NAME = r"(?a)(?<![\w./-])(?:--[a-z][\w-]*|[A-Z][A-Z\d]*_[A-Z\d_]+|[\w./-]*\w\w\.[a-z]{2,4}\b)"
_UNIT = r"%|(?:[kmgt]b|ms|s|secs?|seconds?|m|mins?|minutes?|h|hours?|days?)\b"
_NUMBER = rf"(?a)(?<![\w.])v?(\d+(?:\.\d+)*)(?:[ -]?({_UNIT}))?"
_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


class _Clause(NamedTuple):
    marker: str  # the term of a word list, such as "unless"
    terms: list[str]  # the stems that the marker governs
    following_text: str


class _Passage:
    """An old sentence, or the new sentences that replace one, with the features that an edit must preserve."""

    def __init__(self, sentences: tuple[Sentence, ...], config: Config) -> None:
        self.sentences, self._config = sentences, config
        self.terms = {term for sentence in sentences for term in sentence.terms}
        self.prose = " ".join(sentence.prose for sentence in sentences)
        self.code_spans = {span for sentence in sentences for span in sentence.code_spans}
        text = " ".join([self.prose, *self.code_spans])
        self.names = {*re.findall(_NAME, text), *self.code_spans, *(url for part in sentences for url in part.urls)}
        self.numbers = _extract_numbers(text)
        self.is_under_negating_label = any(sentence.block.is_negated for sentence in sentences)
        self.clauses = {name: list(self._iter_clauses(name)) for name in ("negation", *_CONDITION_LISTS)}
        self.markers = {name: {clause.marker for clause in clauses} for name, clauses in self.clauses.items()}
        self.negation_count = sum(clause.marker[0].isalpha() for clause in self.clauses["negation"])  # without emoji
        self.negated_terms = {term for clause in self.clauses["negation"] for term in clause.terms}
        # A negation can govern a list, as in "never a, b or c".
        self.possibly_negated_terms = self.negated_terms.union(
            *(extract_terms(clause.following_text) for clause in self.clauses["negation"])
        )

    @cached_property
    def is_negative(self) -> bool:
        return self.is_under_negating_label or any(
            is_negative_statement(sentence.prose, self._config) for sentence in self.sentences
        )

    @cached_property
    def weakening_terms(self) -> dict[str, str]:
        """A term from each word list that can weaken an instruction, by the name of the list."""
        text = re.sub(r"(?i)\b(?:can['’]t|may (?:not|never)|only)\b|不可以", " ", self.prose)
        list_names = ("hedge", "exception", "condition")
        return {
            name: term for name in list_names if (term := self._config.get_word_matcher(name).find_longest_term(text))
        }

    def _iter_clauses(self, list_name: str) -> Iterator[_Clause]:
        for sentence in self.sentences:
            raw_text = sentence.prose if sentence.block.kind in CODE_KINDS else _remove_code_keywords(sentence.text)
            text = normalize_text(raw_text)
            for start, end in self._config.get_word_matcher(list_name).find_term_spans(raw_text):
                following_text = text[end : end + _MAX_CLAUSE_LENGTH]
                terms = extract_terms(re.split(_CLAUSE_END, following_text, maxsplit=1)[0])
                if not terms:  # the marker ends its clause, as in "on staging only"
                    preceding_text = text[max(start - _MAX_CLAUSE_LENGTH, 0) : start]
                    terms = extract_terms(re.split(_CLAUSE_END, preceding_text)[-1])[::-1]
                yield _Clause(text[start:end], terms, following_text)


class LossDetector:
    """Compares old sentences with their successors in `pairs`."""

    def __init__(self, pairs: dict[Sentence, list[Sentence]], config: Config) -> None:
        self._pairs, self._config = pairs, config
        self._get_passage = cache(lambda *sentences: _Passage(sentences, config))
        # A merged sentence may take its hedge or condition from any of the old sentences that it replaces.
        self._inherited_lists: defaultdict[Sentence, set[str]] = defaultdict(set)
        for old, successors in pairs.items():
            for new in successors:
                self._inherited_lists[new].update(self._get_passage(old).weakening_terms)

    def find_loss(self, sentence: Sentence) -> LossReason | None:
        """Return why the change to the old `sentence` fails, or None if it is only listed."""
        successors, block = self._pairs[sentence], sentence.block
        if self._is_exempt(sentence):
            return None
        is_prohibition = block.is_negated or contains_prohibition(sentence.prose, self._config)
        is_short = len(sentence.terms) <= _MAX_LABEL_TERMS
        is_title = block.kind in ("heading", "table-header") or (is_short and is_label(sentence.text))
        if not successors and not is_title:
            kind = _get_code_kind(sentence) if block.kind in CODE_KINDS else "sentence"
            return "prohibition" if is_prohibition else kind, "deleted"
        old, new = self._get_passage(sentence), self._get_passage(*successors)
        # The items of a list carry the negation of their label, and are checked for it.
        if not (is_title and is_short and block.has_items and old.is_negative) and _is_reversed(old, new):
            return "prohibition", "the negation is dropped or added"
        if reason := _find_missing_literal(sentence, new):
            return reason
        detail = _find_changed_condition(old, new) or self._find_weakening(sentence)
        detail = detail or (None if is_title else _find_restructuring(sentence, new))
        return ("prohibition" if is_prohibition else "sentence", detail) if detail else None

    def _is_exempt(self, sentence: Sentence) -> bool:
        """Whether the old `sentence` is an import, a tree line with no instruction, or unchanged."""
        block = sentence.block
        if block.kind == "tree" and not self._config.get_word_matcher("obligation").find_longest_term(sentence.text):
            return True
        successors = [(new.text, new.block.is_negated) for new in self._pairs[sentence]]
        return block.kind == "import" or successors == [(sentence.text, block.is_negated)]

    def _find_weakening(self, old: Sentence) -> str | None:
        """Describe a hedge or exception that is added to the instruction `old`, or a condition to a prohibition."""
        is_negative = self._get_passage(old).is_negative
        if not (is_negative or is_instruction(old.prose, self._config)):
            return None
        if re.search(IMPORT_PATTERN, old.text):  # the pointer that replaces an import has a condition
            return None
        for new in self._pairs[old]:
            for list_name, term in self._get_passage(new).weakening_terms.items():
                if list_name not in self._inherited_lists[new] and (is_negative or list_name != "condition"):
                    return f'weakened by "{term}"'
        return None


def _is_reversed(old: _Passage, new: _Passage) -> bool:
    """Return whether words that `old` negates are not negated in `new`, or the reverse."""
    if old.is_under_negating_label:
        return not new.is_negative
    if new.is_under_negating_label or (old.clauses["negation"] and not new.clauses["negation"]):
        return new.is_under_negating_label != bool(old.clauses["negation"])
    if not old.clauses["negation"]:
        shared_terms = {term for term in old.terms & new.terms if not term.startswith("`")}
        return len(shared_terms & new.negated_terms) > len(shared_terms) / 2
    # "Never a and never b" may become "never a or b", but not "never a and b".
    if old.terms == new.terms and new.negation_count < old.negation_count and not re.search(r"\bn?or\b|或", new.prose):
        return True
    return any(
        not new.terms.isdisjoint(clause.terms) and new.possibly_negated_terms.isdisjoint(clause.terms)
        for clause in old.clauses["negation"]
    )


def _find_changed_condition(old: _Passage, new: _Passage) -> str | None:
    """Describe the first condition, exception or qualifier of `old` whose marker or opening words `new` lacks."""
    for list_name in _CONDITION_LISTS:
        new_markers = new.markers[list_name]
        for marker, terms, following_text in old.clauses[list_name]:
            if marker == "after" and re.match(r" \d", following_text):  # a duration, which is checked as a number
                continue
            has_marker = {"exception": bool(new_markers), "qualifier": marker in new_markers}.get(list_name, True)
            if not has_marker or not new.terms.issuperset(terms[:_MAX_CONDITION_TERMS]):
                return f'the condition with "{marker}" is changed or dropped'
    return None


def _find_restructuring(old: Sentence, new: _Passage) -> str | None:
    if old.block.kind in CODE_KINDS:
        return None
    return _find_swapped_operands(old, new.sentences[0]) or _find_deleted_clause(old, new)


def _find_swapped_operands(old: Sentence, new: Sentence) -> str | None:
    """Describe an edit that exchanges the two sides of a word such as "before" or "instead of"."""
    old_parts, new_parts = (re.split(_ORDERING_WORD, each.text.lower(), maxsplit=1) for each in (old, new))
    if len(old_parts) == 1 or old_parts[1:2] != new_parts[1:2]:
        return None
    old_left, old_right, new_left, new_right = (
        {*extract_terms(text), *re.findall("`[^`]+`", text)} for text in (*old_parts[::2], *new_parts[::2])
    )
    moved_left = (old_right - old_left) & (new_left - new_right)
    moved_right = (old_left - old_right) & (new_right - new_left)
    return f'the two sides of "{old_parts[1]}" are exchanged' if moved_left and moved_right else None


def _find_deleted_clause(old: Sentence, new: _Passage) -> str | None:
    """Describe a clause or list element of `old` of which nothing remains, if `new` has no words in its place."""
    if not new.terms <= old.terms:
        return None
    for clause in re.split(rf"{_CLAUSE_END}|、| (?:and|or|but|because|so) ", old.text):
        terms = set(extract_terms(clause))
        if len(terms) >= _MIN_CLAUSE_TERMS and terms.isdisjoint(new.terms):
            return "a clause is deleted"
    return None


def _remove_code_keywords(text: str) -> str:
    """Return `text` without the code spans' keywords, so that `--no-verify` or `if x` is no negation or condition."""
    if "`" not in text:
        return text
    prose = blank_code_and_comments(text)
    keyword = r"(?i)\b(?:no|not|none|never|if|when|while|only|except|unless|before|after|until|without)\b"
    return re.sub(keyword, lambda match: match[0] if prose[match.start()] != " " else " ", text)


def _get_code_kind(sentence: Sentence) -> LossKind:
    is_command = sentence.block.kind == "command" and re.match(r"[\w./$]", sentence.text)
    return "command" if is_command else "sample"


def _find_missing_literal(old: Sentence, new: _Passage) -> LossReason | None:
    """Return the first code span, URL, name or number of `old` that `new` does not have verbatim."""
    for span in old.code_spans:
        if span in new.code_spans:
            continue
        if span not in new.prose or not re.search(rf"(?<![\w./-]){re.escape(span)}(?![\w/-]|[.:]\w| -)", new.prose):
            if old.block.kind in CODE_KINDS:
                return _get_code_kind(old), ""
            return "command" if re.fullmatch(_COMMAND, span) else "name", span
    for name in (*old.urls, *re.findall(_NAME, old.prose)):
        if name not in new.names:
            return "name", name
    old_prose = old.prose
    if old.block.kind == "heading":
        old_prose = re.sub(r"(?i)^\W*(?:(?:step|phase|part) )?\d[\d.]*", "", old_prose) if new.sentences else ""
    missing_numbers = _extract_numbers(old_prose) - new.numbers
    return ("number", min(missing_numbers)) if missing_numbers else None


def _extract_numbers(text: str) -> set[str]:
    """Return each number of `text`, alone and with its abbreviated unit: "30 seconds" gives `30` and `30 s`."""
    text = re.sub(r"(?<=\d),(?=\d{3})", "", text.lower())
    text = re.sub(rf"\b(?:{'|'.join(_NUMBER_WORDS)})\b", lambda word: str(_NUMBER_WORDS.index(word[0]) + 2), text)
    return {
        value
        for number, unit in re.findall(_NUMBER, text)
        for value in (number, f"{number} {unit if len(unit) == 2 else unit[:1]}".strip())
    }
