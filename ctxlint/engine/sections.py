"""Counts the tokens of each section of a file."""

from typing import NamedTuple

from ctxlint.model.context import Context
from ctxlint.model.sources import MEMORY_KINDS, Source
from ctxlint.parsers.outline import MarkdownSection, build_outline


class SizedItem(NamedTuple):
    """The token count of a section, a package or a part of the built-in prompt. Instances sort by `token_count`."""

    token_count: int
    name: str
    location: str = ""


class SizedSection(NamedTuple):
    item: SizedItem
    children: list[SizedSection]


def _get_top_level_sections(source: Source) -> list[MarkdownSection]:
    """Return the top-level sections below the title of a memory file, or of a skill's or subagent's body."""
    is_whole_body = source.kind in MEMORY_KINDS or source.trigger == "on-invoke"
    if not is_whole_body or not source.document or not source.path.lower().endswith(".md"):
        return []
    sections = build_outline(source.document.markdown)
    if not sections:
        return []
    first, *rest = sections
    is_title = first.children and (first.level == 1 or not rest)
    return first.children + rest if is_title else sections


def _measure_section(source: Source, section: MarkdownSection) -> SizedItem:
    assert source.document
    markdown = source.document.markdown
    token_count = source.count_tokens("\n".join(markdown.get_sent_lines(section.start, section.end)))
    return SizedItem(token_count, section.heading_text, f"{source.path}:{markdown.first_line_number + section.start}")


def list_launch_sections(context: Context) -> list[SizedItem]:
    """Return the size of each top-level section that loads at launch, by descending token count."""
    items = [
        _measure_section(source, section)
        for source in context.get_launch_sources()
        for section in _get_top_level_sections(source)
    ]
    return sorted(items, reverse=True)


def build_section_tree(source: Source) -> list[SizedSection]:
    """Return the sections of `source` at every depth, each with its token count."""

    def build_node(section: MarkdownSection) -> SizedSection:
        return SizedSection(_measure_section(source, section), [build_node(child) for child in section.children])

    return [build_node(section) for section in _get_top_level_sections(source)]
