"""The formats of `check` that CI systems read: GitHub annotations, SARIF, and GitLab Code Quality."""

from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from urllib.parse import quote

from ctxlint import __version__, rulebook
from ctxlint.engine.findings import AuditResult, RevisionComparison
from ctxlint.model.findings import Finding
from ctxlint.reporters import gauge
from ctxlint.reporters.check_text import format_summary
from ctxlint.reporters.json_report import JsonObject, format_masked_json
from ctxlint.reporters.terminal import sanitize_line

MAX_ANNOTATIONS = 10  # of each level, which is all that GitHub shows for a step
MAX_ANNOTATED_CHANGES = 3
MAX_SARIF_RESULTS = 25_000
MAX_SARIF_DESCRIPTION = 1024
FINGERPRINT_LENGTH = 32

_GITHUB_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}
_GITLAB_LEVELS = {"error": "major", "warning": "minor", "info": "info"}


def render_github(audit: AuditResult) -> str:
    lines = []
    counts: Counter[str] = Counter()
    if audit.comparison:
        for level, text in _iter_comparison_annotations(audit.comparison):
            counts[level] += 1
            lines.append(f"::{level} title=ctxlint::{_escape_annotation_message(text)}")
    omitted_count = 0
    for finding in audit.findings:
        level = _GITHUB_LEVELS[finding.severity]
        counts[level] += 1
        if counts[level] <= MAX_ANNOTATIONS:
            lines.append(_format_annotation(level, finding))
        else:
            omitted_count += 1
    suffix = f" {omitted_count:,} more are not annotated." if omitted_count else ""
    lines.append(f"ctxlint: {format_summary(audit)}{suffix}")
    return "\n".join(lines) + "\n"


def _iter_comparison_annotations(comparison: RevisionComparison) -> Iterator[tuple[str, str]]:
    """Yield the level and the text of each annotation that summarizes `comparison` and has no file."""
    if comparison.token_deltas:
        largest_changes = [
            f"{delta.growth:+,} from {delta.label}" for delta in comparison.token_deltas[:MAX_ANNOTATED_CHANGES]
        ]
        yield "notice", "; ".join([gauge.format_comparison_title(comparison), *largest_changes])
    if comparison.loosened_settings:
        yield "warning", f"This change loosens ctxlint's checks: {'; '.join(comparison.loosened_settings)}"
    if comparison.not_compared:
        descriptions = [f"{item.name} ({item.reason})" for item in comparison.not_compared]
        yield "warning", f"Not compared: {'; '.join(descriptions)}"


def _format_annotation(level: str, finding: Finding) -> str:
    location = f"file={_escape_annotation_property(finding.path)},line={finding.line},endLine={finding.end_line}"
    title = _escape_annotation_property(f"ctxlint {finding.rule_id}")
    return f"::{level} {location},title={title}::{_escape_annotation_message(finding.message)}"


def _escape_annotation_message(text: str) -> str:
    return sanitize_line(text).replace("%", "%25").replace("##[", "## [")


def _escape_annotation_property(text: str) -> str:
    return _escape_annotation_message(text).replace("\\n", "%0A").replace(":", "%3A").replace(",", "%2C")


def _iter_fingerprints(findings: list[Finding]) -> Iterator[tuple[Finding, str]]:
    """Yield each of `findings` with a hash of its rule, path, key and occurrence number, but not its line or size."""
    occurrence_counts: Counter[tuple[str, str, str]] = Counter()
    for finding in findings:
        path = "" if finding.is_project_wide else finding.path
        identity = (finding.rule_id, path, finding.key)
        occurrence_counts[identity] += 1
        yield finding, sha256(ascii((identity, occurrence_counts[identity])).encode()).hexdigest()[:FINGERPRINT_LENGTH]


def render_sarif(audit: AuditResult) -> str:
    rule_ids = rulebook.list_rule_ids()
    # Code scanning closes each alert that an upload lacks, so pre-existing findings are listed too.
    all_findings = audit.comparison.all_findings if audit.comparison else audit.findings
    rules = [_serialize_sarif_rule(rulebook.get_rule(rule_id)) for rule_id in rule_ids]
    results = [
        _serialize_sarif_result(finding, rule_ids.index(finding.rule_id), fingerprint)
        for finding, fingerprint in _iter_fingerprints(all_findings[:MAX_SARIF_RESULTS])
    ]
    run = {
        "tool": {"driver": {"name": "ctxlint", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return format_masked_json(
        {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    )


def _get_sarif_level(severity: str) -> str:
    return "note" if severity == "info" else severity


def _serialize_sarif_rule(rule: rulebook.RuleMetadata) -> JsonObject:
    _title, first_paragraph, *_rest = rule.page.split("\n\n")
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": " ".join(first_paragraph.split())[:MAX_SARIF_DESCRIPTION]},
        "help": {"text": rule.page, "markdown": rule.page},
        "defaultConfiguration": {"level": _get_sarif_level(rule.severity)},
    }


def _serialize_sarif_result(finding: Finding, rule_index: int, fingerprint: str) -> JsonObject:
    location = {
        "artifactLocation": {"uri": quote(finding.path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": finding.line, "endLine": finding.end_line},
    }
    return {
        "ruleId": finding.rule_id,
        "ruleIndex": rule_index,
        "level": _get_sarif_level(finding.severity),
        # In a SARIF message, brackets make a link.
        "message": {"text": sanitize_line(finding.message).replace("[", "\\[").replace("]", "\\]")},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"ctxlint/v1": fingerprint},
    }


def render_gitlab(audit: AuditResult) -> str:
    issues = [
        {
            "description": sanitize_line(finding.message),
            "check_name": finding.rule_id,
            "fingerprint": fingerprint,
            "severity": _GITLAB_LEVELS[finding.severity],
            "location": {"path": finding.path, "lines": {"begin": finding.line, "end": finding.end_line}},
        }
        for finding, fingerprint in _iter_fingerprints(audit.findings)
    ]
    return format_masked_json(issues)
