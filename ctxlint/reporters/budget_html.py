"""`budget --format html`: one self-contained page. This module embeds JSON data in page.html, which draws it."""

import os

from ctxlint.engine.breakdown import BudgetBreakdown, SourceGroup
from ctxlint.engine.findings import AuditResult
from ctxlint.engine.sections import SizedSection, build_section_tree
from ctxlint.model.findings import MoveSuggestion
from ctxlint.model.sources import Source
from ctxlint.reporters.budget_tables import BudgetTable, build_after_launch_tables, build_disable_tables
from ctxlint.reporters.gauge import get_rule_limit
from ctxlint.reporters.json_report import JsonObject, format_masked_json, serialize_suggestion

type MovesByLocation = dict[str, MoveSuggestion]  # by `path:line`

# Only this many of the largest files in a group are split into sections. Parsing thousands of skills takes seconds.
MAX_SPLIT_FILES = 200


def render_page(audit: AuditResult, breakdown: BudgetBreakdown, moves: list[MoveSuggestion]) -> str:
    context, config, totals = audit.context, audit.config, audit.context.totals
    tables = build_disable_tables(breakdown) + build_after_launch_tables(breakdown)
    unmeasured = [f"Not measured: {item.kind} {item.name} ({item.reason})" for item in context.unmeasured]
    data = {
        "model": context.model_and_version,
        "gauges": [
            {"name": "Project", "tokens": totals.project, "limit": get_rule_limit(config, "project-tokens")},
            {"name": "Baseline", "tokens": totals.baseline, "limit": get_rule_limit(config, "baseline-tokens")},
        ],
        "views": [_build_launch_tree(audit, breakdown, moves), _build_on_demand_tree(breakdown)],
        "tables": [_serialize_table(table) for table in tables],
        "moves": [serialize_suggestion(move) for move in moves],
        "notes": context.assumptions + unmeasured,
    }
    with open(os.path.join(os.path.dirname(__file__), "page.html"), encoding="utf-8") as file:
        # The data is inside a script element, which `</script>` in a user's text would close.
        return file.read().replace("@DATA@", format_masked_json(data).replace("<", "\\u003c"))


def _serialize_table(table: BudgetTable) -> JsonObject:
    rows = [{"tokens": row.token_count, "name": row.name, "detail": row.detail} for row in table.rows]
    return {"title": table.title, "headings": ["Tokens", table.name_heading, table.detail_heading], "rows": rows}


def _build_launch_tree(audit: AuditResult, breakdown: BudgetBreakdown, moves: list[MoveSuggestion]) -> JsonObject:
    context = audit.context
    moves_by_location = {f"{move.path}:{move.start_line}": move for move in moves}
    scope = "project and user" if context.environment.is_user_scope else "project"
    group_nodes = [_build_group_node(group, moves_by_location) for group in breakdown.launch_groups]
    builtin_nodes = [_build_node(name, token_count, []) for name, token_count in context.builtin_parts.items()]
    builtin_node = _build_total_node("built in", builtin_nodes) | {"quiet": True}  # drawn gray and collapsed
    return _build_total_node("At launch", [_build_total_node(scope, group_nodes), builtin_node])


def _build_on_demand_tree(breakdown: BudgetBreakdown) -> JsonObject:
    trigger_nodes = [
        _build_total_node(trigger, [_build_group_node(group, {}) for group in groups])
        for trigger, groups in breakdown.on_demand_groups.items()
    ]
    return _build_total_node("On demand", trigger_nodes)


def _build_group_node(group: SourceGroup, moves: MovesByLocation) -> JsonObject:
    nodes = [
        _build_source_node(source, moves, include_sections=index < MAX_SPLIT_FILES)
        for index, source in enumerate(group.sources)
    ]
    return _build_total_node(group.name, nodes)


def _build_source_node(source: Source, moves: MovesByLocation, include_sections: bool) -> JsonObject:
    sections = (
        [_build_section_node(section, moves) for section in build_section_tree(source)] if include_sections else []
    )
    return _build_node(source.name, source.token_count, sections, detail=source.reason)


def _build_section_node(section: SizedSection, moves: MovesByLocation) -> JsonObject:
    size = section.item
    move = moves.get(size.location)
    detail = f"{size.location}; move it to a {move.destination_kind}: {move.reason}" if move else size.location
    children = [_build_section_node(child, moves) for child in section.children]
    return _build_node(size.name, size.token_count, children, detail) | {"move": move is not None}


def _build_total_node(name: str, children: list[JsonObject]) -> JsonObject:
    """Return a tree node whose token count is the sum of those of `children`."""
    return _build_node(name, sum(child["tokens"] for child in children), children)


def _build_node(name: str, token_count: int, children: list[JsonObject], detail: str = "") -> JsonObject:
    return {"name": name, "tokens": token_count, "note": detail, "children": children}
