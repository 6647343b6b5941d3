"""Runs the checks, sets the severity of each finding, and drops the excluded and suppressed ones."""

from collections.abc import Iterable
from typing import NamedTuple

from ctxlint import rulebook
from ctxlint.checks.registry import get_checks
from ctxlint.config.options import Config, RuleOptions
from ctxlint.engine.fixtures import FixtureDetector
from ctxlint.errors import CtxlintError
from ctxlint.model.context import Context, UnmeasuredItem
from ctxlint.model.deltas import ReadDelta, TokenDelta
from ctxlint.model.findings import SEVERITIES, Finding, Severity
from ctxlint.model.masking import SecretMasker
from ctxlint.model.sources import LISTED_KINDS, MEMORY_KINDS
from ctxlint.secrets.detection import mask_secrets, mask_values

_DEMOTED_SEVERITIES: dict[Severity, Severity] = {"error": "warning", "warning": "info", "info": "info"}


class RevisionComparison(NamedTuple):
    """How a project differs from the revision of `--since`."""

    ref: str
    project_growth: int  # the change in the project's launch tokens
    token_deltas: list[TokenDelta]
    read_deltas: list[ReadDelta]
    preexisting_count: int  # the findings that the base revision has too, and that are no worse
    tolerated_count: int  # the findings that grew by no more than the tolerance
    loosened_settings: list[str]
    not_compared: list[UnmeasuredItem]
    all_findings: list[Finding]  # both new and preexisting


class AuditResult(NamedTuple):
    """The findings of one run, with the context and configuration that produced them."""

    context: Context
    config: Config
    findings: list[Finding]
    suppressed_count: int  # the findings dropped by an exclude or a suppression
    comparison: RevisionComparison | None = None

    def has_failures(self, strict: bool) -> bool:
        """Return whether any finding is an error or, with `strict`, a warning."""
        failing_severities = ("error", "warning") if strict else ("error",)
        return any(finding.severity in failing_severities for finding in self.findings)

    def with_subagent_requests(self) -> AuditResult:
        return self._replace(context=self.context.with_subagent_requests())

    @property
    def expanded_findings(self) -> list[Finding]:
        """The findings before deduplication."""
        return [expanded for finding in self.findings for expanded in finding.expand_duplicates()]

    @property
    def is_over_budget(self) -> bool:
        return any(
            rulebook.get_rule(finding.rule_id).is_budget and not finding.is_on_demand
            for finding in self.expanded_findings
        )


def _resolve_severity(config: Config, finding: Finding) -> Severity | None:
    """Return the severity to report `finding` with, or None if its rule is off for its file."""
    path = None if finding.is_project_wide else finding.path
    if finding.is_promoted and config.get_configured_value(finding.rule_id, "severity", path) is None:
        return "error"
    if (setting := config.get_effective_value(finding.rule_id, "severity", path)) == "off":
        return None
    severity: Severity = setting
    # If the configuration has already lowered the rule's severity, a demoted finding is not lowered again.
    is_lowered = SEVERITIES.index(severity) > SEVERITIES.index(rulebook.get_rule(finding.rule_id).severity)
    return _DEMOTED_SEVERITIES[severity] if finding.is_demoted and not is_lowered else severity


def _run_check(context: Context, config: Config, rule_id: str) -> list[Finding]:
    try:
        findings = list(get_checks(context.agent)[rule_id](context, RuleOptions(config, rule_id)))
    except CtxlintError:
        raise
    except Exception as error:
        raise CtxlintError(
            f"the rule {rule_id} crashed ({error!r}). Please report it; `{rule_id}: off` disables the rule"
        ) from error
    return [
        finding._replace(
            rule_id=rule_id,
            is_project_wide=rulebook.get_rule(rule_id).is_project_wide,
            end_line=max(finding.end_line, finding.line),
            message=mask_secrets(
                _mask_quoted_secrets(context, finding) if rulebook.get_rule(rule_id).quotes_text else finding.message
            ),
        )
        for finding in findings
    ]


def _mask_quoted_secrets(context: Context, finding: Finding) -> str:
    """Return the message of `finding`, with each value that is a secret in its file masked."""
    tree = context.environment.tree
    text = tree.read_text(tree.from_display_path(finding.path)) or ""
    return mask_values(finding.message, SecretMasker([(text, "")]).secret_values)


def _is_ignored_as_fixture(finding: Finding, fixtures: FixtureDetector) -> bool:
    if finding.is_project_wide or rulebook.get_rule(finding.rule_id).checks_fixtures:
        return False
    return fixtures.is_fixture(finding.path)


def _get_sort_key(finding: Finding) -> tuple[int, int, str, int, str]:
    priority = rulebook.get_rule(finding.rule_id).priority
    return SEVERITIES.index(finding.severity), priority, finding.path, finding.line, finding.key


def run_checks(
    context: Context, config: Config, rule_ids: Iterable[str] | None = None, requested_paths: tuple[str, ...] = ()
) -> list[Finding]:
    """Return the findings of the enabled `rule_ids` (by default all rules), sorted by severity and priority.

    Findings in fixtures and templates are dropped, unless the file is one of `requested_paths`.
    """
    fixtures = FixtureDetector(context, requested_paths)
    config = config._replace(is_fixture=fixtures.is_fixture)
    findings = []
    for rule_id in get_checks(context.agent) if rule_ids is None else rule_ids:
        is_off_everywhere = config.get_configured_value(rule_id, "severity") == "off" and not config.overrides
        for finding in [] if is_off_everywhere else _run_check(context, config, rule_id):
            severity = _resolve_severity(config, finding)
            if severity and not _is_ignored_as_fixture(finding, fixtures):
                findings.append(finding._replace(severity=severity))
    return sorted(findings, key=_get_sort_key)


def audit_context(
    context: Context, config: Config, requested_paths: tuple[str, ...] = (), rule_ids: Iterable[str] | None = None
) -> AuditResult:
    """Run the checks on `context`, and drop the excluded and suppressed findings.

    With `requested_paths`, keep only the findings about those files or about a total that they add to.
    """
    documents = {source.path: document for source, document in context.iter_documents(*MEMORY_KINDS, *LISTED_KINDS)}

    def is_suppressed(finding: Finding) -> bool:
        if finding.is_project_wide:
            return False
        directives = documents[finding.path].directives if finding.path in documents else []
        return config.is_excluded(finding.path) or any(
            directive.suppresses_finding(finding.rule_id, finding.line) for directive in directives
        )

    def is_requested(finding: Finding) -> bool:
        if finding.is_project_wide and not finding.related_paths:
            return any(source.path in requested_paths for source in context.get_launch_sources())
        return not {finding.path, *finding.related_paths}.isdisjoint(requested_paths)

    findings = [
        finding
        for finding in run_checks(context, config, rule_ids, requested_paths)
        if not requested_paths or is_requested(finding)
    ]
    reported_findings = [finding for finding in findings if not is_suppressed(finding)]
    return AuditResult(context, config, reported_findings, suppressed_count=len(findings) - len(reported_findings))
