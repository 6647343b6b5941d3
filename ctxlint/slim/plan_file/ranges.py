"""Parses a plan file's `only` and `keep` keys, which select blocks of a section by line number."""

import re
from typing import Any

from ctxlint.errors import CtxlintError
from ctxlint.parsers.front_matter import format_scalar
from ctxlint.parsers.outline import MarkdownSection
from ctxlint.slim.blocks import list_blocks
from ctxlint.slim.source_files import SectionNode, SourceFile


def apply_line_ranges(file: SourceFile, node: SectionNode, only: Any, keep: Any) -> tuple[SectionNode, frozenset[int]]:
    """Return the section that moves, and the line indexes that stay. With `only`, it has no subsections."""
    section, kept = node.section, set()
    if only is not None:
        section = section._replace(end=section.intro_end, children=[])
        moving = _parse_line_ranges(file, section, only, "only")
        kept = {
            line_index
            for block in list_blocks(file.document.markdown, section)
            if block[0] not in moving
            for line_index in block
        }
    if keep is not None:
        kept |= _parse_line_ranges(file, section, keep, "keep")
    return node._replace(section=section), frozenset(kept)


def _parse_line_ranges(file: SourceFile, section: MarkdownSection, raw_text: Any, key: str) -> set[int]:
    """A single line selects the block that contains it, and a range must not split a block."""
    blocks, line_indexes = list_blocks(file.document.markdown, section), set[int]()
    for item in raw_text if isinstance(raw_text, list) else [raw_text]:
        span = re.fullmatch(r"(\d{1,7})(?:\s*-\s*(\d{1,7}))?", (format_scalar(item) or "").strip())
        if not span:
            raise CtxlintError(f"`{key}` must be line numbers in the source file, such as 40, 40-55 or [40, 48-55]")
        first, last = (int(line) - file.get_line_number(0) for line in (span[1], span[2] or span[1]))
        selected = [block for block in blocks if block.start <= last and first < block.stop]
        if not selected or first < section.start or last > section.end:
            inside = f"{file.get_line_number(section.body_start)}-{file.get_line_number(section.end - 1)}"
            raise CtxlintError(f"`{key}: {span[0]}` is not in this section's text, which is on lines {inside}")
        if span[2] and (selected[0].start < first or selected[-1].stop - 1 > last):
            whole = f"{file.get_line_number(selected[0].start)}-{file.get_line_number(selected[-1].stop - 1)}"
            raise CtxlintError(f"`{key}: {span[0]}` would split a Markdown block. Use {whole}")
        line_indexes.update(line_index for block in selected for line_index in block)
    return line_indexes
