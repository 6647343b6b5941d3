"""The text report of `ctxlint budget`. A `max_rows` of None, which `--all` selects, means no limit."""

from ctxlint.engine.breakdown import CACHED_REQUEST_COUNT, BudgetBreakdown, LaunchCosts, SourceGroup
from ctxlint.engine.findings import AuditResult
from ctxlint.engine.sections import SizedItem, SizedSection, build_section_tree
from ctxlint.model.context import Context
from ctxlint.model.sources import Source, SourceKind
from ctxlint.reporters import gauge
from ctxlint.reporters.budget_tables import (
    BudgetTable,
    build_after_launch_tables,
    build_disable_tables,
    get_source_sizes,
)
from ctxlint.reporters.money import format_usd
from ctxlint.reporters.terminal import Terminal, join_paragraphs

MAX_TABLE_ROWS = 5  # without --all
MAX_UNMEASURED_NAMES = 10  # for each reason
# Widths, in terminal columns.
_MIN_COLUMNS_FOR_WIDE_BAR, _WIDE_BAR_WIDTH = 70, 16
_MIN_COLUMNS_FOR_NARROW_BAR, _NARROW_BAR_WIDTH = 45, 6
_TOKEN_COUNT_WIDTH = 8
_MIN_WIDTH_FOR_NAME_AND_DETAIL = 55


def render_report(audit: AuditResult, breakdown: BudgetBreakdown, terminal: Terminal, show_all: bool) -> str:
    context = audit.context
    max_rows = None if show_all else MAX_TABLE_ROWS
    read_sizes = get_source_sizes(context.read_sources)
    blocks = [
        gauge.render_gauge(context, audit.config, terminal, context.model_and_version)
        + gauge.render_caveats(context, terminal, MAX_UNMEASURED_NAMES),
        gauge.render_comparison(audit.comparison, terminal, max_rows) if audit.comparison else [],
        _render_table("Built in", breakdown.builtin_parts, terminal),
        _render_launch_groups(breakdown.launch_groups, terminal, max_rows),
        *(_render_disable_table(table, terminal) for table in build_disable_tables(breakdown)),
        _render_table("Largest sections", breakdown.sections, terminal, max_rows),
        _render_table(f"Added by --read: {breakdown.read_token_count:,}", read_sizes, terminal),
        _render_on_demand_groups(breakdown, terminal, show_all),
        *(_render_after_launch_table(table, terminal, max_rows) for table in build_after_launch_tables(breakdown)),
        _render_never_loaded_sources(context, terminal, max_rows),
        _render_table("Published: the tokens that each adds when installed", breakdown.packages, terminal, max_rows),
        _render_costs(breakdown.costs, context.model.id, terminal),
    ]
    return join_paragraphs(blocks)


def _get_bar_width(terminal: Terminal) -> int:
    if terminal.columns >= _MIN_COLUMNS_FOR_WIDE_BAR:
        return _WIDE_BAR_WIDTH
    return _NARROW_BAR_WIDTH if terminal.columns >= _MIN_COLUMNS_FOR_NARROW_BAR else 0


def _format_row(row: SizedItem, max_tokens: int, terminal: Terminal, indent: int = 2) -> str:
    """Format the name of `row`, its token count, a bar scaled to `max_tokens` and, if it fits, its detail text."""
    bar_width = _get_bar_width(terminal)
    text_width = terminal.columns - _TOKEN_COUNT_WIDTH - len(" ") - bar_width
    name_width, detail = text_width, ""
    if text_width >= _MIN_WIDTH_FOR_NAME_AND_DETAIL:
        name_width = text_width // 2
        detail = terminal.fit_to_width(row.location, text_width - name_width - len(" ")).rstrip()
    is_path = "/" in row.name and " " not in row.name
    name = terminal.fit_to_width(row.name, max(name_width - indent, 1), keep_end=is_path)
    bar = terminal.draw_bar(row.token_count, max_tokens, bar_width, show_track=False)
    detail = terminal.apply_style(detail, "dim")
    return f"{' ' * indent}{name}{row.token_count:>{_TOKEN_COUNT_WIDTH},} {bar} {detail}".rstrip()


def _render_table(title: str, rows: list[SizedItem], terminal: Terminal, max_rows: int | None = None) -> list[str]:
    if not rows:
        return []
    max_tokens = max(row.token_count for row in rows)
    lines = [_format_row(row, max_tokens, terminal) for row in _collapse_extra_rows(rows, max_rows)]
    return terminal.wrap_text(title, style="bold") + lines


def _collapse_extra_rows(rows: list[SizedItem], max_rows: int | None) -> list[SizedItem]:
    """Replace the rows after the first `max_rows` with one row for their sum, if there are at least two."""
    if max_rows is None or len(rows) <= max_rows + 1:
        return rows
    extra_rows = rows[max_rows:]
    sum_row = SizedItem(sum(row.token_count for row in extra_rows), f"{len(extra_rows)} more", "--all lists them")
    return [*rows[:max_rows], sum_row]


def _render_launch_groups(groups: list[SourceGroup], terminal: Terminal, max_rows: int | None) -> list[str]:
    if not groups:
        return terminal.wrap_text("The project adds nothing at launch.")
    max_tokens = groups[0].token_count
    lines = [terminal.apply_style("At launch", "bold")]
    for group in groups:
        lines.append(_format_row(SizedItem(group.token_count, group.name), max_tokens, terminal))
        is_single_wrapper = len(group.sources) == 1 and group.sources[0].kind is SourceKind.WRAPPER
        if not is_single_wrapper:
            lines += _render_sources(group.sources, max_tokens, terminal, max_rows)
    return lines


def _render_sources(sources: list[Source], max_tokens: int, terminal: Terminal, max_rows: int | None) -> list[str]:
    """Return a row for each of `sources`. If `max_rows` is None, each is followed by the rows of its sections."""
    rows = get_source_sizes(sources)
    if max_rows is not None:
        return [_format_row(row, max_tokens, terminal, indent=4) for row in _collapse_extra_rows(rows, max_rows)]
    lines = []
    for source, row in zip(sources, rows, strict=True):
        lines += _render_section_tree(SizedSection(row, build_section_tree(source)), max_tokens, terminal, indent=4)
    return lines


def _render_section_tree(section: SizedSection, max_tokens: int, terminal: Terminal, indent: int) -> list[str]:
    lines = [_format_row(section.item, max_tokens, terminal, indent)]
    for child in section.children:
        lines += _render_section_tree(child, max_tokens, terminal, indent + 2)
    return lines


def _render_on_demand_groups(breakdown: BudgetBreakdown, terminal: Terminal, show_all: bool) -> list[str]:
    entries = [(trigger, group) for trigger, groups in breakdown.on_demand_groups.items() for group in groups]
    if not entries:
        return []
    max_tokens = max(group.token_count for _, group in entries)
    lines = [terminal.apply_style("On demand", "bold")]
    for trigger, group in entries:
        row = SizedItem(group.token_count, f"{group.name} ({len(group.sources)})", trigger)
        lines.append(_format_row(row, max_tokens, terminal))
        if show_all:
            lines += _render_sources(group.sources, max_tokens, terminal, max_rows=None)
    return lines


def _render_after_launch_table(table: BudgetTable, terminal: Terminal, max_rows: int | None) -> list[str]:
    """Render the first `max_rows` rows of `table`. If `max_rows` is None, each row is followed by its sources.

    Rows can share sources, so the omitted rows are counted but not summed.
    """
    max_tokens = table.rows[0].token_count or 0
    lines = terminal.wrap_text(table.title, style="bold")
    for row in table.rows[:max_rows]:
        lines.append(_format_row(SizedItem(row.token_count or 0, row.name, row.detail), max_tokens, terminal))
        if max_rows is None:
            lines += [_format_row(size, max_tokens, terminal, indent=4) for size in row.source_sizes]
    if max_rows and len(table.rows) > max_rows:
        lines += terminal.wrap_text(
            f"and {len(table.rows) - max_rows:,} more (--all lists them)", indent=2, style="dim"
        )
    return lines


def _render_disable_table(table: BudgetTable, terminal: Terminal) -> list[str]:
    """Render each row of `table` with its setting on a separate line, untruncated so that it can be copied."""
    max_tokens = table.rows[0].token_count or 0
    lines = terminal.wrap_text(table.title, style="bold")
    for row in table.rows:
        if row.token_count is None:
            lines += terminal.wrap_text(f"{row.name}: not measured", indent=2)
        else:
            lines.append(_format_row(SizedItem(row.token_count, row.name), max_tokens, terminal))
        lines += terminal.wrap_text(f"disable with {row.detail}", indent=4, style="dim")
    return lines


def _render_never_loaded_sources(context: Context, terminal: Terminal, max_rows: int | None) -> list[str]:
    sources = [source for source in context.sources if source.trigger == "never"]
    if not sources:
        return []
    lines = [terminal.apply_style("Never loads", "bold")]
    for source in sources[:max_rows]:
        lines += terminal.wrap_text(f"{source.name}: {source.reason}", indent=2)
    if max_rows and len(sources) > max_rows:
        lines += terminal.wrap_text(f"and {len(sources) - max_rows} more", indent=2, style="dim")
    return lines


def _render_costs(costs: LaunchCosts | None, model_id: str, terminal: Terminal) -> list[str]:
    if not costs:
        return terminal.wrap_text(f"{model_id} is unpriced; `prices` in the configuration can give it a price.")

    def render_cost(label: str, total_usd: float, project_usd: float) -> list[str]:
        text = f"{label}: {format_usd(total_usd)}, of which the project {format_usd(project_usd)}"
        return terminal.wrap_text(text, indent=2)

    return [
        *terminal.wrap_text(f"Cost at API list prices of {costs.price_date}", style="bold"),
        *render_cost("cold start", costs.baseline.cold_start_usd, costs.project.cold_start_usd),
        *render_cost(
            f"{CACHED_REQUEST_COUNT} cached requests",
            costs.baseline.cached_requests_usd,
            costs.project.cached_requests_usd,
        ),
    ]
