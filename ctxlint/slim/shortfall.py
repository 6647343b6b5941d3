"""Computes how far a project exceeds its budgets after a plan, and which of its sources can remove that excess."""

from collections import Counter
from enum import Enum, auto
from typing import NamedTuple

from ctxlint.model.agent import ListingSetting
from ctxlint.model.context import Context
from ctxlint.model.sources import MCP_KINDS, MEMORY_KINDS, Source, SourceKind
from ctxlint.slim.candidates import MoveCandidates
from ctxlint.slim.excess import Excess, counts_toward, find_excesses
from ctxlint.slim.plan import Plan, list_moves
from ctxlint.slim.selection import has_further_offers
from ctxlint.slim.source_files import SourceFile

_MAX_LARGEST_ITEMS = 5
_MIN_ITEM_TOKENS = 20
_PROJECT_BUDGET = "project-tokens"
_LISTING_LABELS = {
    SourceKind.SKILL: "skill descriptions",
    SourceKind.COMMAND: "command descriptions",
    SourceKind.WORKFLOW: "workflow descriptions",
    SourceKind.SUBAGENT: "subagent descriptions",
}
_MCP_LABELS = {
    SourceKind.MCP: "MCP tools",
    SourceKind.MCP_TOOL: "MCP tools",
    SourceKind.MCP_INSTRUCTIONS: "MCP instructions",
}


class SourceCategory(Enum):
    """Sources that the same kind of edit reduces."""

    MEMORY = auto()  # memory files, rules and their imports
    LISTING = auto()
    MCP = auto()
    OTHER = auto()


class LargeItem(NamedTuple):
    token_count: int
    name: str
    category: SourceCategory
    location: str = ""  # of a section, as it is before the moves
    is_generated: bool = False


class TotalExcess(NamedTuple):
    """The excess over a budget for all sources, and the categories of source that must shrink to remove it."""

    excess: Excess
    remaining_tokens: int  # the part of `excess` that remains once every file is within its own budgets
    sources: list[Source]  # those that count toward the budget
    category_tokens: dict[SourceCategory, int]  # the fewest categories that cover `remaining_tokens`, largest first

    @property
    def is_removable(self) -> bool:
        return sum(self.category_tokens.values()) >= self.remaining_tokens

    def count_tokens(self, *kinds: SourceKind) -> int:
        return sum(source.token_count for source in self.sources if source.kind in kinds)

    def measure_listing_settings(self, context: Context) -> list[ListingSetting]:
        """Return the settings that shrink the listings. This reloads `context` several times."""
        measure_settings = context.agent.measure_listing_settings
        return measure_settings(context, self.remaining_tokens, self._get_total) if measure_settings else []

    def _get_total(self, context: Context) -> int:
        return context.totals.project if self.excess.rule == _PROJECT_BUDGET else context.totals.baseline


class Shortfall(NamedTuple):
    excesses: list[Excess]
    largest_items: list[LargeItem]  # only of sources that count toward an exceeded budget
    has_further_moves: bool
    total_excess: TotalExcess | None  # None if the totals hold once every file is within its own budgets


def compute_shortfall(candidates: MoveCandidates, plan: Plan, after: Context) -> Shortfall | None:
    excesses = find_excesses(after, candidates.config)
    if not excesses:
        return None
    sources = [
        source
        for source in after.get_launch_sources()
        if source.kind is not SourceKind.WRAPPER and any(_is_in_budget(source, excess) for excess in excesses)
    ]
    items = _list_items(sources, {file.path: file for file in candidates.all_files}, plan)
    items.sort(key=lambda item: -item.token_count)
    return Shortfall(
        excesses=excesses,
        largest_items=[item for item in items[:_MAX_LARGEST_ITEMS] if item.token_count >= _MIN_ITEM_TOKENS],
        has_further_moves=has_further_offers(candidates, list_moves(plan), excesses),
        total_excess=_attribute_total_excess(sources, excesses),
    )


def _is_in_budget(source: Source, excess: Excess) -> bool:
    if excess.rule == _PROJECT_BUDGET:
        return not source.plugin and not source.path.startswith(("~/", "../"))
    return counts_toward(source.path, [excess])


def _get_category(source: Source) -> SourceCategory:
    if source.kind in MEMORY_KINDS:
        return SourceCategory.MEMORY
    if source.kind in MCP_KINDS:
        return SourceCategory.MCP
    # The body of a subagent that runs the main thread loads at launch too, but has no `document`.
    is_main_agent = source.kind is SourceKind.SUBAGENT and not source.document
    return SourceCategory.LISTING if source.kind in _LISTING_LABELS and not is_main_agent else SourceCategory.OTHER


def _attribute_total_excess(sources: list[Source], excesses: list[Excess]) -> TotalExcess | None:
    """Attribute the largest excess over a total to categories, after subtracting the excesses of single files."""
    total = max((excess for excess in excesses if not excess.files), key=lambda excess: excess.over, default=None)
    if not total:
        return None
    sources = [source for source in sources if _is_in_budget(source, total)]
    counted_paths = {source.path for source in sources}
    file_excess_tokens = sum(
        excess.over for excess in excesses if excess.unit == total.unit and counted_paths.intersection(excess.files)
    )
    remaining_tokens = total.over - file_excess_tokens
    if remaining_tokens <= 0:
        return None
    token_counts = Counter({SourceCategory.MEMORY: -file_excess_tokens})
    for source in sources:
        token_counts[_get_category(source)] += source.token_count
    category_tokens: dict[SourceCategory, int] = {}
    for category, token_count in token_counts.most_common():
        if token_count > 0 and sum(category_tokens.values()) < remaining_tokens:
            category_tokens[category] = token_count
    return TotalExcess(total, remaining_tokens, sources, category_tokens)


def _list_items(sources: list[Source], files: dict[str, SourceFile], plan: Plan) -> list[LargeItem]:
    """Return one item for each section of `files`, for each kind of listing or MCP source, and for any other source."""
    group_tokens: Counter[tuple[str, SourceCategory]] = Counter()
    items = []
    for source in sources:
        category = _get_category(source)
        if category in (SourceCategory.LISTING, SourceCategory.MCP):
            group_tokens[(_LISTING_LABELS | _MCP_LABELS)[source.kind], category] += source.token_count
        else:
            sections = _list_section_items(files[source.path], plan) if source.path in files else []
            items += sections or [LargeItem(source.token_count, source.name, category)]
    return items + [LargeItem(token_count, *group) for group, token_count in group_tokens.items()]


def _list_section_items(file: SourceFile, plan: Plan) -> list[LargeItem]:
    """Count the tokens that stay at launch under each heading of `file`, at any depth, without its subsections."""
    moves = [move for move in list_moves(plan) if move.file.path == file.path]
    items = []
    for node in file.sections:
        section = node.section
        if move := next((move for move in moves if move.contains(file, section.start)), None):
            line_indexes = sorted(move.kept_lines.intersection(range(section.start, section.intro_end)))
            text = "\n".join(file.get_sent_text(line_index, line_index + 1) for line_index in line_indexes)
        else:
            text = file.get_sent_text(section.start, section.intro_end)
        if text:
            items.append(
                LargeItem(
                    token_count=file.source.count_tokens(text),
                    name=file.mask_secrets(section.heading_text),
                    category=SourceCategory.MEMORY,
                    location=file.get_section_id(section),
                    is_generated=file.is_generated or section.start in file.protection.managed_lines,
                )
            )
    return items
