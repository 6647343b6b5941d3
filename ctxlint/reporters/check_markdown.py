"""`check --format markdown`, for a job summary or a comment: a short summary, with the details in collapsed blocks."""

from ctxlint.engine.findings import AuditResult
from ctxlint.model.findings import Finding, MoveSuggestion
from ctxlint.reporters.check_text import format_summary
from ctxlint.reporters.markdown import (
    MAX_EXPANDED_ROWS,
    NumericColumn,
    escape_message,
    escape_text,
    render_caveats,
    render_collapsed,
    render_header,
    render_table,
)
from ctxlint.reporters.terminal import join_paragraphs


def render_report(audit: AuditResult, moves: list[MoveSuggestion]) -> str:
    expanded_findings = [finding for finding in audit.findings[:MAX_EXPANDED_ROWS] if finding.severity != "info"]
    collapsed_findings = audit.findings[len(expanded_findings) :]
    return join_paragraphs(
        [
            *render_header(audit),
            [format_summary(audit)],
            _render_finding_table(expanded_findings),
            render_collapsed(f"{len(collapsed_findings)} more findings", _render_finding_table(collapsed_findings)),
            render_collapsed("What <code>ctxlint slim</code> would move", _render_move_table(moves)),
            *render_caveats(audit.context),
        ]
    )


def _render_finding_table(findings: list[Finding]) -> list[str]:
    rows = [
        [
            finding.severity,
            finding.rule_id,
            f"{escape_text(finding.path)}:{finding.line}",
            escape_message(finding.message),
        ]
        for finding in findings
    ]
    return render_table(["Severity", "Rule", "Where", "What"], rows)


def _render_move_table(moves: list[MoveSuggestion]) -> list[str]:
    rows = []
    for move in moves:
        location = f"{escape_text(move.path)}:{move.start_line}-{move.end_line}"
        rows.append([f"{move.tokens_saved:,}", escape_text(move.heading), location, move.destination_kind])
    return render_table([NumericColumn("Saves"), "Section", "Where", "To"], rows)
