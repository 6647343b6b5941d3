"""Matches old blocks to identical new ones, and pairs the sentences of the rest with their nearest new sentences."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from functools import cached_property, lru_cache
from itertools import pairwise

from ctxlint.parsers.sentences import split_sentences
from ctxlint.parsers.stems import UNSPACED_SCRIPTS
from ctxlint.slim.verify.blocks import CODE_KINDS, IMPORT_PATTERN, Block

_MIN_SHARED_FRACTION = 1 / 3  # of an old sentence's terms; with fewer in any new sentence, it is deleted
_MAX_CANDIDATES = 48  # for each old sentence, which keeps pairing linear
_MAX_SPLIT_COUNT = 30  # new sentences on each side of the nearest one
_STEM_LENGTH = 5
_CODE_SPAN = r"(?<!`)(`{1,8})(?!`)(.{1,2000}?)(?<!`)\1(?!`)"
_URL = r"""\bhttps?://[!#-&*-;=?-_a-z~]*[\w/]|(?<=\]\()[^\s()]+(?=[ )])"""
_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an the and or of to in on for with is are be been being was it its this that these those as at by from so
        if when whenever you your we our they them their there use using do does don t s never not no must should always
        can will all any each every has have need needs make making please also then just""",
    )
)
_MATCH_KEYS: tuple[Callable[[Block], Hashable], ...] = (
    lambda block: (block.headings[-1:], block.label, block.path),
    lambda block: (block.headings[-1:], block.label),
    lambda block: (),
)


class Sentence:
    """A sentence of a prose block, or a whole heading or code line."""

    def __init__(self, block: Block, text: str) -> None:
        self.block, self.text = block, text
        if block.kind in CODE_KINDS:
            code, *comment = re.split(r"(?:^|\s)(?:#+|//)(?:\s|$)", text.removeprefix("$ "), maxsplit=1)
            self.code_spans, self.prose = [code.strip()] if code.strip() else [], "".join(comment)
        else:
            self.code_spans = [match[2].strip() for match in re.finditer(_CODE_SPAN, text)]
            self.prose = re.sub(IMPORT_PATTERN, " ", re.sub(_CODE_SPAN, " ", text))
        self.urls: list[str] = re.findall(_URL, self.prose)
        self.prose = re.sub(_URL, " ", self.prose)

    @cached_property
    def terms(self) -> set[str]:
        """The stems of its words, and its code spans."""
        return {*extract_terms(self.text), *(f"`{span}`" for span in self.code_spans)}


def extract_terms(text: str) -> list[str]:
    """Return the stems of `text` in order, without stop words. Scripts without spaces give character bigrams."""
    terms: list[str] = []
    for run, word in re.findall(rf"([{UNSPACED_SCRIPTS}]+)|(\d+|[^\W\d_{UNSPACED_SCRIPTS}]+)", text.lower()):
        if run:
            terms += map("".join, pairwise(run))
        elif word not in _STOP_WORDS:
            terms.append(word if word.isdigit() else _get_stem(word))
    return terms


@lru_cache(maxsize=8192)
def _get_stem(word: str) -> str:
    """Return a prefix that the inflections of `word` share: "run", "runs" and "running" give `run`."""
    return re.sub(r"(.)\1$", r"\1", re.sub(r"(?<=...)(?:ing|ed|es|e|(?<!s)s)$", "", word))[:_STEM_LENGTH]


def split_block(block: Block) -> list[Sentence]:
    if block.kind != "paragraph":
        return [Sentence(block, " ".join(block.key.split()))]
    # Punctuation in a code span ends no sentence.
    protected = re.sub(_CODE_SPAN, lambda span: span[0].replace(" ", "\0"), block.key)
    parts = (part for sentence in split_sentences(protected) for part in re.split(r"; |；", sentence))
    return [Sentence(block, part.replace("\0", " ")) for part in parts if part]


def get_identity(block: Block) -> Hashable:
    """Return a value that is equal for two blocks only if one is an unchanged copy of the other."""
    return block.key, block.kind in CODE_KINDS, block.kind == "heading", block.is_negated


def match_identical_blocks(old_blocks: list[Block], new_blocks: list[Block]) -> dict[Block, Block]:
    """Map `old_blocks` one to one to identical `new_blocks`. Of several copies, one in the same location is first."""
    matches: dict[Block, Block] = {}
    for get_key in _MATCH_KEYS:
        matched = set(matches.values())
        copies: defaultdict[Hashable, deque[Block]] = defaultdict(deque)
        for block in new_blocks:
            if block not in matched:
                copies[get_identity(block), get_key(block)].append(block)
        for block in old_blocks:
            if block not in matches and (queue := copies.get((get_identity(block), get_key(block)))):
                matches[block] = queue.popleft()
    return matches


def _has_same_code(old: Sentence, new: Sentence) -> bool:
    return bool(old.code_spans) and all(f"`{span}`" in new.terms for span in old.code_spans)


def pair_sentences(old_sentences: list[Sentence], new_sentences: list[Sentence]) -> dict[Sentence, list[Sentence]]:
    """Map each old sentence to the new ones that replace it, the nearest first. A deleted sentence has none.

    Several old sentences may merge into one. One may split into adjacent new sentences that replace no other.
    """
    old_texts = {(old.text, old.block.is_negated) for old in old_sentences}
    indexes_by_term: defaultdict[str, list[int]] = defaultdict(list)
    indexes_by_text: dict[tuple[str, bool], int] = {}
    for index, sentence in enumerate(new_sentences):
        indexes_by_text.setdefault((sentence.text, sentence.block.is_negated), index)
        if (sentence.text, sentence.block.is_negated) not in old_texts:  # an unchanged sentence replaces no other
            for term in sentence.terms:
                indexes_by_term[term].append(index)

    def find_nearest(old: Sentence) -> int | None:
        if (old.text, old.block.is_negated) in indexes_by_text:
            return indexes_by_text[old.text, old.block.is_negated]
        candidates: set[int] = set()
        for term in sorted(old.terms, key=lambda term: (len(indexes_by_term[term]), term)):
            candidates.update(indexes_by_term[term][: _MAX_CANDIDATES - len(candidates)])

        def get_rank(index: int) -> tuple[bool, int, int, int]:
            new = new_sentences[index]
            has_same_code = old.block.kind in CODE_KINDS and _has_same_code(old, new)
            return has_same_code, len(old.terms & new.terms), -len(new.terms), -index

        return max(candidates, key=get_rank, default=None)

    nearest_indexes = {old: find_nearest(old) for old in old_sentences}
    paired_indexes = set(nearest_indexes.values())
    pairs: dict[Sentence, list[Sentence]] = {}
    for old, nearest_index in nearest_indexes.items():
        pairs[old] = []
        if nearest_index is None:
            continue
        successors = [new_sentences[nearest_index]]
        missing_terms = old.terms - successors[0].terms
        for step in (1, -1):
            for index in range(nearest_index + step, nearest_index + step * _MAX_SPLIT_COUNT, step):
                if index in paired_indexes or not 0 <= index < len(new_sentences):
                    break
                neighbor = new_sentences[index]
                if neighbor.block.path != successors[0].block.path or missing_terms.isdisjoint(neighbor.terms):
                    break
                successors.append(neighbor)
                missing_terms = missing_terms - neighbor.terms
        shared_count = len(old.terms) - len(missing_terms)
        if _has_same_code(old, successors[0]) or shared_count >= len(old.terms) * _MIN_SHARED_FRACTION:
            pairs[old] = successors
    return pairs
