"""Detects duplicate statements: runs of verbatim copies, and single statements with nearly the same words."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import chain, groupby, islice
lazy from heapq import nsmallest

from ctxlint.parsers.characters import CHINESE_JAPANESE_RANGE, select_cjk_ranges
from ctxlint.parsers.statements import Statement

MIN_PASSAGE_WORDS = 20
MIN_DISTINCT_PASSAGE_WORDS = 8
# Two code blocks that share a smaller fraction of their characters have only boilerplate in common.
MIN_DUPLICATE_CODE_SHARE = 0.7
# The fraction of a statement's words that a near duplicate must contain.
MIN_NEAR_DUPLICATE_SHARE = 0.85
_MAX_SIMILAR_STATEMENTS = 20


class StatementIndex:
    """A collection of statements, searchable by key and by shared words."""

    def __init__(self, members: Iterable[Statement]) -> None:
        self.members = list(members)
        self._get_closest = cache(self._find_closest)
        self.by_key: dict[str, list[Statement]] = {}
        for member in self.members:
            self.by_key.setdefault(member.key, []).append(member)

    @cached_property
    def _members_by_word(self) -> dict[str, list[Statement]]:
        index: dict[str, list[Statement]] = {}
        for member in self.members:
            for word in member.stems:
                index.setdefault(word, []).append(member)
        return index

    def find_similar(self, statement: Statement, min_share: float) -> list[tuple[float, Statement]]:
        """Return `(share, member)` for the members with at least `min_share` of `statement`'s words, best first."""
        return [match for match in self._get_closest(statement) if match[0] >= min_share]

    def find_near_duplicates(
        self, statement: Statement, min_share: float = MIN_NEAR_DUPLICATE_SHARE
    ) -> list[Statement]:
        """Return the members that restate `statement` with at least `min_share` of its words, best first."""
        return [member for _, member in self.find_similar(statement, min_share) if _is_restated_by(statement, member)]

    def _find_closest(self, statement: Statement) -> list[tuple[float, Statement]]:
        shared_counts = Counter(
            chain.from_iterable(self._members_by_word.get(word, ()) for word in sorted(statement.stems))
        )
        # Ties go to the members with the same numbers, and then to the shorter ones.
        closest = nsmallest(
            _MAX_SIMILAR_STATEMENTS,
            shared_counts,
            key=lambda member: (-shared_counts[member], member.number_key != statement.number_key, len(member.stems)),
        )
        return [(shared_counts[member] / len(statement.stems), member) for member in closest]


def _is_restated_by(statement: Statement, other: Statement) -> bool:
    """Return whether `other` has the numbers, code spans and polarity of `statement`, and at most twice its words.

    The length limit is needed because many long statements contain the words of a short one by chance.
    """
    has_details = statement.numbers <= other.numbers and set(statement.code_spans) <= set(other.code_spans)
    has_same_polarity = bool(statement.negation_count) == bool(other.negation_count)
    return has_details and has_same_polarity and len(other.stems) <= 2 * len(statement.stems)


type FirstCopies = dict[str, Statement]  # the first statement with each `verbatim_key`


def match_verbatim_copies(statements: list[Statement], index: FirstCopies) -> dict[Statement, Statement]:
    """Map each of `statements` that has a verbatim copy in `index` to that copy, and add the others to `index`.

    A statement with an import never matches, because the same import names another file in another directory.
    """
    first_copies = {}
    for statement in statements:
        if not statement.has_import:
            first_copy = index.setdefault(statement.verbatim_key, statement)
            if first_copy is not statement:
                first_copies[statement] = first_copy
    return first_copies


def iter_duplicate_runs(
    statements: list[Statement], first_copies: dict[Statement, Statement]
) -> Iterator[list[Statement]]:
    """Yield each run of consecutive `statements` that are keys of `first_copies` and have the length of a passage."""
    distinct_blocks = _find_distinct_code_blocks(statements, first_copies)
    for is_duplicate, group in groupby(
        statements, key=lambda statement: statement in first_copies and statement.block.start not in distinct_blocks
    ):
        if is_duplicate and has_passage_length(run := _strip_trailing_lead_in(list(group))):
            yield run


def _find_distinct_code_blocks(statements: list[Statement], first_copies: dict[Statement, Statement]) -> set[int]:
    """Return the first line index of each code block with less than `MIN_DUPLICATE_CODE_SHARE` of duplicate text."""
    duplicate_lengths, total_lengths = Counter[int](), Counter[int]()
    for statement in statements:
        if statement.block.is_code:
            total_lengths[statement.block.start] += len(statement.verbatim_key)
            if statement in first_copies:
                duplicate_lengths[statement.block.start] += len(statement.verbatim_key)
    return {
        start for start, length in total_lengths.items() if duplicate_lengths[start] < MIN_DUPLICATE_CODE_SHARE * length
    }


def _strip_trailing_lead_in(run: list[Statement]) -> list[Statement]:
    """Remove headings and blocks that end in a colon from the end of `run`: they belong to the text that follows."""
    while run and (run[-1].block.kind == "heading" or run[-1].block.content.rstrip("*").endswith((":", "："))):
        run.pop()
    return run


def has_passage_length(statements: list[Statement]) -> bool:
    """Return whether the distinct `statements` have enough words, and enough distinct words, to be a passage."""
    distinct_statements = {statement.verbatim_key: statement for statement in statements}.values()
    words = [word for statement in distinct_statements for word in _iter_words(statement.raw_text)]
    return len(words) >= MIN_PASSAGE_WORDS and len(set(words)) >= MIN_DISTINCT_PASSAGE_WORDS


def can_contain_duplicate_passage(text: str) -> bool:
    """Return whether `text` has enough words for a passage and its copy. This needs no Markdown parse."""
    min_count = 2 * MIN_PASSAGE_WORDS
    return len(list(islice(_iter_words(text), min_count))) == min_count


def _iter_words(text: str) -> Iterator[str]:
    """Yield the words of `text`. Each Chinese or Japanese character is one word."""
    return (word[0] for word in re.finditer(rf"[^\W{select_cjk_ranges(CHINESE_JAPANESE_RANGE, text)}]+|\w", text))
