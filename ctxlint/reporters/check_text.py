"""The text report of `ctxlint check`, sized for one screen: the findings, the suggested moves, and the gauge."""

from collections import Counter

from ctxlint.engine.findings import AuditResult
from ctxlint.model.context import PublishedPackage
from ctxlint.model.findings import Finding
from ctxlint.parsers.characters import get_display_width
from ctxlint.prose import format_count
from ctxlint.reporters import gauge, over_budget_text
from ctxlint.reporters.terminal import Terminal, join_paragraphs, sanitize_line

# The planner is slow to import, and a project within its budgets does not need it.
lazy from ctxlint.slim.result import SlimResult

# These limits apply without --all.
MAX_FINDINGS = 6  # but every rule shows at least one
MAX_MOVES = 3
MAX_LARGEST_ITEMS = 3


def render_title(working_directory: str, terminal: Terminal) -> str:
    """Return the title that precedes the report of `working_directory` when several directories are checked."""
    return join_paragraphs([terminal.wrap_text(f"== {working_directory}", style="bold")])


def render_report(audit: AuditResult, slim_result: SlimResult | None, terminal: Terminal, show_all: bool) -> str:
    context = audit.context
    totals = [
        *gauge.render_gauge(context, audit.config, terminal, context.model.id),
        *gauge.render_caveats(context, terminal),
        *_render_largest_package(context.packages, terminal),
    ]
    summary_style = "error" if audit.has_failures(strict=False) else "bold"
    blocks = [
        gauge.render_comparison(audit.comparison, terminal) if audit.comparison else [],
        _render_findings(audit.findings, terminal, show_all),
        _render_moves(slim_result, terminal, show_all) if slim_result else [],
        totals,
        terminal.wrap_text(format_summary(audit, is_info_hidden=not show_all), style=summary_style),
    ]
    return join_paragraphs(blocks)


def render_quiet_report(audit: AuditResult, terminal: Terminal, show_all: bool) -> str:
    """Return only the warnings of a run that passes under `--quiet`, or "" if there are none."""
    lines = _render_findings(audit.findings, terminal, show_all)
    if audit.comparison:
        lines += gauge.render_comparison_warnings(audit.comparison, terminal)
    return join_paragraphs([lines]) if lines else ""


def format_summary(audit: AuditResult, is_info_hidden: bool = False) -> str:
    """Return one line that counts the findings, such as "1 error, 2 warnings (1 fixable with --fix)."."""
    counts = Counter(finding.severity for finding in audit.findings)
    problems = [format_count(counts[severity], severity) for severity in ("error", "warning") if counts[severity]]
    no_problems = "No new problems" if audit.comparison else "No problems"
    status = ", ".join(problems) or no_problems
    details = _format_summary_details(audit, is_info_hidden)
    return f"{status} ({'; '.join(details)})." if details else f"{status}."


def _format_summary_details(audit: AuditResult, is_info_hidden: bool) -> list[str]:
    fixable_findings = [finding for finding in audit.findings if finding.fix]
    info_findings = [finding for finding in audit.findings if finding.severity == "info"]
    counts = [
        (len(fixable_findings), "fixable with --fix"),
        (len(info_findings), "info, shown by --all" if is_info_hidden else "info"),
        (audit.suppressed_count, "suppressed or excluded"),
    ]
    if audit.comparison:
        counts.append((audit.comparison.preexisting_count, "pre-existing and no worse"))
        counts.append((audit.comparison.tolerated_count, "grew within the tolerance"))
    return [f"{count:,} {label}" for count, label in counts if count]


def _render_largest_package(packages: list[PublishedPackage], terminal: Terminal) -> list[str]:
    if not packages:
        return []
    largest = max(packages, key=lambda package: package.token_count)
    qualifier = "" if len(packages) == 1 else f", the largest of {len(packages)},"
    text = f"published: installing {largest.name}{qualifier} adds {largest.token_count:,}"
    return terminal.wrap_text(text, indent=2, style="dim")


def _render_findings(findings: list[Finding], terminal: Terminal, show_all: bool) -> list[str]:
    if not show_all:
        findings = [finding for finding in findings if finding.severity != "info"]
    findings_by_rule: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        findings_by_rule.setdefault((finding.severity, finding.rule_id), []).append(finding)
    max_per_rule = len(findings)
    if not show_all and len(findings) > MAX_FINDINGS:
        max_per_rule = max(MAX_FINDINGS // len(findings_by_rule), 1)
    lines = []
    for rule_findings in findings_by_rule.values():
        lines += _render_rule_findings(rule_findings, max_per_rule, terminal)
    return lines


def _render_rule_findings(findings: list[Finding], max_count: int, terminal: Terminal) -> list[str]:
    """Render the first `max_count` of the `findings` of one rule, followed by the number omitted."""
    lines = []
    for finding in findings[:max_count]:
        lines += _render_finding_heading(finding, terminal) + terminal.wrap_text(finding.message, indent=2)
    if omitted := findings[max_count:]:
        files = format_count(len({finding.path for finding in omitted}), "file")
        text = f"and {len(omitted)} more like this in {files} (--all lists them)"
        lines += terminal.wrap_text(text, indent=2, style="dim")
    return lines


def _render_finding_heading(finding: Finding, terminal: Terminal) -> list[str]:
    location = f"{sanitize_line(finding.path)}:{finding.line}"
    label = f"{terminal.apply_style(finding.severity, finding.severity)} {terminal.apply_style(finding.rule_id, 'dim')}"
    if (
        terminal.wraps_lines
        and get_display_width(f"{location}  {finding.severity} {finding.rule_id}") > terminal.columns
    ):
        return [*terminal.wrap_text(location, style="bold"), f"  {label}"]
    return [f"{terminal.apply_style(location, 'bold')}  {label}"]


def _render_moves(slim_result: SlimResult, terminal: Terminal, show_all: bool) -> list[str]:
    moves, lines = slim_result.suggestions, []
    command = over_budget_text.get_slim_command(slim_result.before)
    if moves:
        tokens_saved = sum(move.tokens_saved for move in moves)
        title = f"Suggested moves (`{command}` makes {len(moves)}, and saves {tokens_saved:,} tokens)"
        lines += terminal.wrap_text(title, style="bold")
    for move in moves[: None if show_all else MAX_MOVES]:
        location = f"{move.path}:{move.start_line}-{move.end_line}"
        lines += terminal.wrap_text(
            f"{-move.tokens_saved:+,} {location} {move.heading[:60]}, to a {move.destination_kind}", 2
        )
    max_items = None if show_all else MAX_LARGEST_ITEMS
    return lines + over_budget_text.render_remaining_excess(slim_result, terminal, max_items)
