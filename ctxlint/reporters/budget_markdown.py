"""`budget --format markdown`: a short summary, with the details in collapsed blocks."""

from ctxlint.engine.breakdown import CACHED_REQUEST_COUNT, ON_DEMAND_LABELS, BudgetBreakdown, LaunchCosts
from ctxlint.engine.findings import AuditResult
from ctxlint.engine.sections import SizedItem, SizedSection, build_section_tree
from ctxlint.model.sources import Source
from ctxlint.reporters.budget_tables import BudgetTable, build_after_launch_tables, build_disable_tables
from ctxlint.reporters.markdown import (
    NumericColumn,
    escape_message,
    escape_text,
    render_caveats,
    render_collapsed,
    render_header,
    render_table,
)
from ctxlint.reporters.money import format_usd
from ctxlint.reporters.terminal import join_paragraphs

MAX_SECTIONS = 20
_TOKENS_COLUMN = NumericColumn("Tokens")


def render_report(audit: AuditResult, breakdown: BudgetBreakdown, show_all: bool) -> str:
    context = audit.context
    group_rows = [[group.name, f"{group.token_count:,}"] for group in breakdown.launch_groups]
    on_demand = [source for source in context.sources if source.trigger in ON_DEMAND_LABELS]
    package_rows = [[f"{package.token_count:,}", escape_text(package.name)] for package in context.packages]
    tables = build_disable_tables(breakdown) + build_after_launch_tables(breakdown)
    all_sections = _render_all_sections(context.get_launch_sources() + on_demand) if show_all else []
    return join_paragraphs(
        [
            *render_header(audit),
            render_table(["At launch", _TOKENS_COLUMN], [["built in", f"{context.totals.builtin:,}"], *group_rows]),
            [escape_text(_format_costs(breakdown.costs))],
            *(_render_budget_table(table) for table in tables),
            render_collapsed("Every source at launch", _render_source_table(context.get_launch_sources())),
            render_collapsed("Largest sections", _render_largest_sections(breakdown.sections)),
            render_collapsed("Every section", all_sections),
            render_collapsed("Added by --read", _render_source_table(context.read_sources)),
            render_collapsed("On demand", _render_source_table(on_demand)),
            render_collapsed(
                "Published: the tokens that each adds when installed",
                render_table([_TOKENS_COLUMN, "Name"], package_rows),
            ),
            *render_caveats(context),
        ]
    )


def _format_costs(costs: LaunchCosts | None) -> str:
    if not costs:
        return "This model is unpriced."
    return (
        f"A cold start costs {format_usd(costs.baseline.cold_start_usd)}, and {CACHED_REQUEST_COUNT} cached requests "
        f"{format_usd(costs.baseline.cached_requests_usd)}, at API list prices of {costs.price_date}."
    )


def _render_budget_table(table: BudgetTable) -> list[str]:
    rows = [
        [
            "not measured" if row.token_count is None else f"{row.token_count:,}",
            escape_text(row.name),
            escape_message(row.detail),
        ]
        for row in table.rows
    ]
    return render_collapsed(table.title, render_table([_TOKENS_COLUMN, table.name_heading, table.detail_heading], rows))


def _render_all_sections(sources: list[Source]) -> list[str]:
    rows = [
        row for source in sources for section in build_section_tree(source) for row in _build_section_rows(section, "")
    ]
    return render_table([_TOKENS_COLUMN, "Section", "Where"], rows)


def _build_section_rows(section: SizedSection, heading_prefix: str) -> list[list[str]]:
    """Return table rows for `section` and its descendants. `heading_prefix` holds the headings of its ancestors."""
    size = section.item
    heading_path = heading_prefix + escape_text(size.name)
    child_rows = [row for child in section.children for row in _build_section_rows(child, f"{heading_path} / ")]
    return [[f"{size.token_count:,}", heading_path, escape_text(size.location)], *child_rows]


def _render_source_table(sources: list[Source]) -> list[str]:
    rows = [
        [f"{source.token_count:,}", source.kind, escape_text(source.name), escape_message(source.reason)]
        for source in sorted(sources, key=lambda source: -source.token_count)
    ]
    return render_table([_TOKENS_COLUMN, "Kind", "Source", "Why"], rows)


def _render_largest_sections(sections: list[SizedItem]) -> list[str]:
    rows = [
        [f"{section.token_count:,}", escape_text(section.name), escape_text(section.location)]
        for section in sections[:MAX_SECTIONS]
    ]
    return render_table([_TOKENS_COLUMN, "Section", "Where"], rows)
