"""Selects the sections that `slim` moves by default, and ranks those that it can offer to the user."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.slim.blocks import keep_lines
from ctxlint.slim.candidates import MoveCandidates
from ctxlint.slim.excess import Excess, counts_toward
from ctxlint.slim.plan import Move
from ctxlint.slim.pointers import find_pointers
from ctxlint.slim.source_files import SectionNode, SourceFile, is_title
from ctxlint.slim.titles import STEP_PREFIX
from ctxlint.slim.topics import PROCEDURES, find_topic
from ctxlint.slim.whole_file_edits import select_whole_file_edits

# The sizes from which a section is worth a file, and a subsection is worth separating from its parent.
MIN_SECTION_TOKENS, _MIN_SUBSECTION_TOKENS = 200, 400
_MIN_OFFER_TOKENS = 120
_MIN_PARALLEL_SIBLINGS = 3
_OUTSIZED_FACTOR = 2
_NUMBERED = r"\W*\d+[.)、]\s"


class Offer(NamedTuple):
    """A move for the user to accept or decline."""

    move: Move
    retention_reason: str = ""  # why the default does not make it
    kept_instruction_count: int = 0


def select_default_moves(candidates: MoveCandidates) -> list[Move]:
    """Return the whole-file edits, and then the sections that are safe to move, in file order."""
    moves = select_whole_file_edits(candidates)
    for file in _list_remaining_files(candidates, moves):
        for node in _list_top_nodes(file):
            moves += _select_sections(candidates, file, node, MIN_SECTION_TOKENS)
    return moves


def _list_remaining_files(candidates: MoveCandidates, moves: list[Move]) -> list[SourceFile]:
    """Return the editable files that still load at launch after the whole-file edits among `moves`."""
    edited = {move.file.path for move in moves if move.edit != "move"}
    return [
        file
        for file in candidates.files
        if file.is_editable and edited.isdisjoint([file.path, *candidates.imports.iter_importers(file.path)])
    ]


def _list_top_nodes(file: SourceFile) -> list[SectionNode]:
    return [
        node
        for node in file.sections
        if not node.parents and not (file.is_main and is_title(node.section, file.outline))
    ]


def list_child_nodes(file: SourceFile, node: SectionNode) -> list[SectionNode]:
    starts = {child.start for child in node.section.children}
    return [other for other in file.sections if other.section.start in starts] if starts else []


def _select_sections(
    candidates: MoveCandidates, file: SourceFile, node: SectionNode, min_tokens: int
) -> Iterator[Move]:
    """Yield `node` if it can move whole, and otherwise each of its subsections that is worth a file of its own."""
    if candidates.count_section_tokens(file, node) < min_tokens:
        return
    # The confidence is cached, so it is tested first.
    if candidates.has_high_confidence(file, node) and not candidates.find_retention_reason(file, node):
        yield candidates.build_move(file, node)
    elif _can_separate_children(candidates, file, node):
        for child in _list_outsized_children(file, node):
            yield from _select_sections(candidates, file, child, _MIN_SUBSECTION_TOKENS)


def _list_outsized_children(file: SourceFile, node: SectionNode) -> list[SectionNode]:
    """Return the subsections that are much longer than their typical sibling. Those of similar length are peers."""
    children = list_child_nodes(file, node)
    lengths = [len(file.get_sent_text(child.section.start, child.section.end)) for child in children]
    min_length = _OUTSIZED_FACTOR * sorted(lengths)[(len(lengths) - 1) // 2] if len(lengths) > 1 else 0
    return [child for child, length in zip(children, lengths, strict=True) if length >= min_length]


def _can_separate_children(candidates: MoveCandidates, file: SourceFile, node: SectionNode) -> bool:
    """Whether the subsections of `node` are independent: not the steps of one procedure, nor parallel entries."""
    children = node.section.children
    # After one subsection is extracted, its siblings look longer than they did.
    has_pointer = any(node.section.start <= index < node.section.end for index in find_pointers(file))
    if not children or has_pointer or find_topic(node, candidates.config) in PROCEDURES:
        return False
    steps = [each for each in children if re.match(STEP_PREFIX, each.title) or re.match(_NUMBERED, each.heading_text)]
    if len(steps) > 1:
        return False
    titles = [child.title.lower().split() for child in children]
    first_and_last_words = Counter(word for words in titles if len(words) > 1 for word in {words[0], words[-1]})
    parallel_count = max(first_and_last_words.values(), default=0)
    return parallel_count < max(_MIN_PARALLEL_SIBLINGS, len(children) / 2)


def build_offer(candidates: MoveCandidates, file: SourceFile, node: SectionNode) -> Offer | None:
    """Return the offer to move `node` without its standing instructions, or None if that is not worth a file."""
    if candidates.count_section_tokens(file, node) < _MIN_OFFER_TOKENS or candidates.find_exclusion(file, node):
        return None
    instructions = candidates.get_retention_policy(file).list_standing_instructions(node)
    # If the section's own heading is the instruction, the user is asked about just that.
    instructions = [each for each in instructions if each.line_indexes.start != node.section.start]
    line_indexes = {index for instruction in instructions for index in instruction.line_indexes}
    move = keep_lines(candidates.build_move(file, node), line_indexes, keeps_whole_procedures=True)
    if candidates.context.count_tokens(move.text) < _MIN_OFFER_TOKENS:
        return None
    reason = candidates.find_retention_reason(file, node)
    return Offer(move._replace(reason="you chose it") if reason else move, reason, len(instructions))


def list_section_offers(candidates: MoveCandidates, file: SourceFile, nodes: list[SectionNode]) -> list[Offer]:
    """Return an offer for each of `nodes`. One that cannot move whole is replaced by its subsections."""
    offers = []
    for node in nodes:
        offer = build_offer(candidates, file, node)
        offers += [offer] if offer else list_section_offers(candidates, file, list_child_nodes(file, node))
    return offers


def rank_offers(candidates: MoveCandidates) -> list[Offer]:
    """Return the default moves and every other top-level section that is worth moving, by expected saving."""
    default_moves = select_default_moves(candidates)
    offers = {move.id: Offer(move) for move in default_moves}
    for file in _list_remaining_files(candidates, default_moves):
        for offer in list_section_offers(candidates, file, _list_top_nodes(file)):
            offers.setdefault(offer.move.id, offer)
    return sort_offers(candidates, list(offers.values()))


def has_further_offers(candidates: MoveCandidates, moves: list[Move], excesses: list[Excess]) -> bool:
    """Whether `rank_offers` has a section outside `moves` that counts toward one of `excesses`."""
    return any(
        list_section_offers(candidates, file, [node])
        for file in _list_remaining_files(candidates, moves)
        if counts_toward(file.path, excesses)
        for node in _list_top_nodes(file)
        if not any(move.contains(file, node.section.start) for move in moves)
    )


def sort_offers(candidates: MoveCandidates, offers: list[Offer]) -> list[Offer]:
    return sorted(offers, key=lambda offer: -candidates.context.count_tokens(offer.move.text) * offer.move.confidence)
