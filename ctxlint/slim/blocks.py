"""Splits a section into the blocks that can stay at launch on their own, and keeps each with its lead-in."""

import re
from collections.abc import Iterator, Set
from itertools import pairwise
from typing import NamedTuple

from ctxlint.config.options import DEFAULT_CONFIG
from ctxlint.parsers.markdown import Markdown
from ctxlint.parsers.outline import MarkdownSection
from ctxlint.slim.instructions import contains_prohibition
from ctxlint.slim.plan import Move

LIST_ITEM = r"(?:[-*+]|\d+[.)])[ \t]"
_LABEL = r"(?s).*[:：][*_\s]*|\W{0,4}\*\*[^*]+\*\*\s*"  # ends in a colon, or is entirely bold


class _BlockGroup(NamedTuple):
    """The items of one list, or one other block, with the paragraph that introduces them."""

    lead_in: range
    members: list[range]


def list_blocks(markdown: Markdown, section: MarkdownSection) -> list[range]:
    """Return the lines of each paragraph, table, code block, and list item with its indented content."""
    return [block for each in section.iter_sections() for block in _iter_own_blocks(markdown, each)]


def _iter_own_blocks(markdown: Markdown, section: MarkdownSection) -> Iterator[range]:
    leaves = markdown.get_blocks_between(section.body_start, section.intro_end)
    starts = [leaf.start for leaf in leaves if leaf is leaves[0] or markdown.lines[leaf.start][:1] not in " \t"]
    for start, next_start in pairwise([*starts, section.intro_end]):
        yield range(start, max(leaf.end for leaf in markdown.get_blocks_between(start, next_start)))


def _list_groups(markdown: Markdown, section: MarkdownSection) -> list[_BlockGroup]:
    def is_item(block: range) -> bool:
        return bool(re.match(rf"\s*{LIST_ITEM}", markdown.lines[block.start]))

    groups: list[_BlockGroup] = []
    has_list = False
    for block in _iter_own_blocks(markdown, section):
        previous = groups[-1].members[-1] if groups else None
        if previous and is_item(block) and is_item(previous):
            groups[-1].members.append(block)
        elif previous and not is_item(previous) and not groups[-1].lead_in and _is_paragraph(markdown, previous):
            text = "\n".join(markdown.lines[previous.start : previous.stop])
            # Without its paragraph, a second list would continue the first, under the first one's label.
            introduces_list = is_item(block) and (has_list or contains_prohibition(text, DEFAULT_CONFIG))
            if introduces_list or re.fullmatch(_LABEL, text):
                groups[-1] = _BlockGroup(previous, [block])
            else:
                groups.append(_BlockGroup(range(0), [block]))
        else:
            groups.append(_BlockGroup(range(0), [block]))
        has_list = has_list or is_item(block)
    return groups


def _is_paragraph(markdown: Markdown, block: range) -> bool:
    leaf = markdown.get_block_at(block.start)
    return leaf is not None and leaf.kind == "paragraph" and not leaf.content.startswith("|")


def keep_lines(move: Move, line_indexes: Set[int], keeps_whole_procedures: bool = False) -> Move:
    """Return `move` with the blocks that contain `line_indexes` kept at launch, under their headings and lead-ins.

    A lead-in whose list is split is written to both files. With `keeps_whole_procedures`, a numbered list is not split.
    """
    if not line_indexes:
        return move
    markdown = move.file.document.markdown
    kept: set[int] = set(move.kept_lines)
    shared: set[int] = set()
    requested = {*line_indexes, *kept}
    sections = list(move.section.iter_sections())
    for lead_in, members in (group for section in sections for group in _list_groups(markdown, section)):
        staying = [member for member in members if not requested.isdisjoint(member)]
        is_procedure = keeps_whole_procedures and markdown.lines[members[0].start].lstrip()[:1].isdigit()
        if (staying and is_procedure) or (not staying and not requested.isdisjoint(lead_in)):
            staying = members
        if staying:
            kept.update(*staying)
            (kept if staying == members else shared).update(lead_in)
    for section in reversed(sections[1:]):
        body = [index for index in range(section.body_start, section.end) if markdown.lines[index].strip()]
        if not kept.isdisjoint(body):
            (kept if kept.issuperset(body) else shared).update(range(section.start, section.body_start))
    return move._replace(kept_lines=frozenset(kept - shared), shared_lines=frozenset(shared))


def has_text_to_move(move: Move) -> bool:
    blocks = list_blocks(move.file.document.markdown, move.section)
    return any(block.start not in move.kept_lines for block in blocks)
