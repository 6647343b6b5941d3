"""Renders the report of `ctxlint sessions` as text: the cost breakdown, the top savings and, optionally, details."""

from ctxlint.agents.claude_code.data import prices
from ctxlint.prose import format_count
from ctxlint.reporters.money import MIN_DISPLAYED_USD, format_usd
from ctxlint.reporters.sessions import SessionsReport, format_local_time
from ctxlint.reporters.sessions.messages import (
    CATEGORY_MESSAGES,
    COMPONENT_LABELS,
    format_advice,
    format_recommendation,
)
from ctxlint.reporters.terminal import Terminal, join_paragraphs
from ctxlint.sessions.cost_categories import ResponsibleParty
from ctxlint.sessions.summary import MIN_SESSION_COUNT, CategoryTotal, UsageSummary
from ctxlint.sessions.threads import RetainedTextKind

MAX_LISTED_ITEMS = 3  # in each list of memory files, hooks, servers or skills
_SHORT_SESSION_ID_LENGTH = 8
_BAR_WIDTH = 20
_CACHE_MISS_TITLES = {
    ResponsibleParty.USER: "Cache misses that you can avoid (measured)",
    ResponsibleParty.CLAUDE_CODE: "Cache misses that Claude Code caused (measured)",
    ResponsibleParty.NOBODY: "Other cache misses (measured)",
}


def _format_cost(summary: UsageSummary, amount: float) -> str:
    """Format `amount` in USD, or as "unpriced" if no model in `summary` has a price."""
    return format_usd(amount if summary.is_priced else None)


def render_sessions_report(report: SessionsReport, terminal: Terminal, all_categories: bool) -> str:
    summary = report.summary
    period = f"in the last {format_count(report.days, 'day')}" if report.days else "over all time"
    if not summary.request_count:
        malformed_count = summary.malformed_line_count
        skipped_lines = f", and {format_count(malformed_count, 'malformed line')}" if malformed_count else ""
        return f"No requests {period}{skipped_lines}. `--all` reads every project, and `--days 0` every date.\n"
    spend = f"{_format_cost(summary, summary.total_usd)} for {format_count(summary.request_count, 'request')}"
    title = terminal.wrap_text(f"{spend} in {format_count(summary.session_count, 'session')}, {period}", style="bold")
    sections = [title + _render_cost_components(summary, terminal), _render_top_savings(report, terminal)]
    if all_categories:
        sections += _render_detail_sections(report, terminal)
    return join_paragraphs([*sections, _render_footer(summary, terminal, all_categories)])


def _render_cost_components(summary: UsageSummary, terminal: Terminal) -> list[str]:
    costs = [(component, usd) for component, usd in summary.usd_by_component.items() if usd >= MIN_DISPLAYED_USD]
    lines = []
    for component, usd in sorted(costs, key=lambda pair: -pair[1]):
        bar = terminal.draw_bar(usd, summary.total_usd, _BAR_WIDTH, show_track=False)
        fraction = usd / summary.total_usd
        lines.append(f"  {format_usd(usd):>9} {fraction:>4.0%}  {COMPONENT_LABELS[component]:<31} {bar}".rstrip())
    return lines


def _render_top_savings(report: SessionsReport, terminal: Terminal) -> list[str]:
    if not report.top_savings:
        return terminal.wrap_text("No significant savings found.") if report.summary.is_priced else []
    lines = terminal.wrap_text("Do this first (estimates, which overlap)", style="bold")
    for rank, saving in enumerate(report.top_savings, start=1):
        first_line, *continuation_lines = terminal.wrap_text(format_recommendation(saving), 5)
        lines += [f"  {rank}. {first_line.lstrip()}", *continuation_lines]
    return lines


def _render_footer(summary: UsageSummary, terminal: Terminal, all_categories: bool) -> list[str]:
    sentences = [f"Costs are API list prices as of {prices.get_price_date()}, not subscription charges"]
    sentences.append(f"The cache hit rate is {summary.cache_hit_rate or 0:.0%}")
    if summary.median_baseline_tokens:
        sentences.append(f"A session starts at {summary.median_baseline_tokens:,} tokens")
    for model, token_count in summary.unpriced_tokens_by_model.items():
        sentences.append(f"{model} is unpriced ({token_count:,} tokens)")
    if summary.unitemized_usd >= MIN_DISPLAYED_USD:
        sentences.append(f"{format_usd(summary.unitemized_usd)} more is not itemised")
    if summary.missing_output_usd >= MIN_DISPLAYED_USD:
        sentences.append(
            f"{format_count(summary.partial_request_count, 'request')} may have logged only part of the output: "
            f"about {format_usd(summary.missing_output_usd)} is missing"
        )
    if summary.malformed_line_count:
        sentences.append(f"{format_count(summary.malformed_line_count, 'malformed line')} skipped")
    if not all_categories:
        sentences.append("--all-habits lists every cost category")
    return terminal.wrap_text(". ".join(sentences) + ".", style="dim")


def _render_detail_sections(report: SessionsReport, terminal: Terminal) -> list[list[str]]:
    """Return the lines of each section that `--all-habits` adds."""
    totals = report.summary.compute_category_totals()
    misses = [total for total in totals if total.category.is_cache_miss]
    estimates = [total for total in totals if not total.category.is_cache_miss]
    miss_sections = [
        _render_category_totals(
            title, [total for total in misses if total.category.responsible_party is party], terminal
        )
        for party, title in _CACHE_MISS_TITLES.items()
    ]
    return [
        *miss_sections,
        _render_category_totals("Estimates (these overlap)", estimates, terminal),
        _render_injected_text_costs(report.summary, terminal),
        _render_retained_text_costs(report, terminal),
    ]


def _render_category_totals(title: str, totals: list[CategoryTotal], terminal: Terminal) -> list[str]:
    lines = terminal.wrap_text(title, style="bold") if totals else []
    for total in totals:
        counts = f"{format_count(total.occurrence_count, 'time')}, {total.token_count:,} tokens"
        saving = f", and saved {format_usd(total.saved_usd)} later" if total.saved_usd >= MIN_DISPLAYED_USD else ""
        lines += terminal.wrap_text(
            f"{format_usd(total.usd)}  {CATEGORY_MESSAGES[total.category].title}: {counts}{saving}", 2
        )
        item = total.costliest_item
        advice = format_advice(total.category, item.detail)
        location = f"{item.session_id[:_SHORT_SESSION_ID_LENGTH]}, {format_local_time(item.time)}"
        detail = f", {item.detail}" if item.detail not in advice else ""
        lines += terminal.wrap_text(f"{advice} Worst: {format_usd(item.usd)} in {location}{detail}.", 4, "dim")
    return lines


def _render_injected_text_costs(summary: UsageSummary, terminal: Terminal) -> list[str]:
    lines = []
    for kind, label in ((RetainedTextKind.HOOK_OUTPUT, "hook"), (RetainedTextKind.SKILL_BODY, "skill")):
        costs = summary.compute_injected_text_costs(kind)
        for cost in costs[:MAX_LISTED_ITEMS]:
            counts = f"{format_count(cost.occurrence_count, 'time')}, {cost.token_count:,} tokens"
            lines += terminal.wrap_text(f"{_format_cost(summary, cost.usd)}  {label} {cost.name}: {counts}", 2)
        lines += _render_omitted_count(len(costs), label, terminal)
    return [*terminal.wrap_text("Text added by hooks and skills (estimates)", style="bold"), *lines] if lines else []


def _render_retained_text_costs(report: SessionsReport, terminal: Terminal) -> list[str]:
    summary, lines = report.summary, []
    for file in summary.get_retained_text_costs(RetainedTextKind.MEMORY_FILE)[:MAX_LISTED_ITEMS]:
        saved_usd = report.slim_savings.get(file.name)
        saving = f"; `ctxlint slim` would have saved {format_usd(saved_usd)}" if saved_usd else ""
        lines += terminal.wrap_text(
            f"{_format_cost(summary, file.usd)}  {file.name}, {file.token_count:,} tokens{saving}", 2
        )
    for kind, label in ((RetainedTextKind.MCP_SERVER, "server"), (RetainedTextKind.SKILL_LISTING_ENTRY, "skill")):
        costs = summary.get_retained_text_costs(kind)
        for cost in costs[:MAX_LISTED_ITEMS]:
            status = "unused" if cost.session_count >= MIN_SESSION_COUNT else "not called"
            description = f"{label} {cost.name}, {status} in {format_count(cost.session_count, 'session')}"
            advice = report.removal_advisor.advise_removal(kind, cost.name).description
            lines += terminal.wrap_text(f"{_format_cost(summary, cost.usd)}  {description}; to remove it: {advice}", 2)
        lines += _render_omitted_count(len(costs), label, terminal)
    return [*terminal.wrap_text("Sent with every request (estimates)", style="bold"), *lines] if lines else []


def _render_omitted_count(item_count: int, label: str, terminal: Terminal) -> list[str]:
    """Return the "and N more" line for a list of `item_count` items, or no lines if all of them are listed."""
    if item_count <= MAX_LISTED_ITEMS:
        return []
    omitted_items = format_count(item_count - MAX_LISTED_ITEMS, f"more {label}")
    return terminal.wrap_text(f"and {omitted_items} (--format json lists them)", 2, "dim")
