"""Compares a project with a git revision, and keeps only the findings that are new or worse."""

from enum import Enum, auto

from ctxlint import rulebook
from ctxlint.config.options import Config
from ctxlint.engine.deduplication import deduplicate_findings
from ctxlint.engine.findings import AuditResult, RevisionComparison, audit_context, run_checks
from ctxlint.engine.since.attribution import GrowthAttributor
from ctxlint.engine.since.loosening import describe_loosened_settings
from ctxlint.engine.since.read_matching import rekey_read_findings
from ctxlint.engine.since.renames import RenameDetector
from ctxlint.engine.since.unmeasured import make_contexts_comparable
from ctxlint.errors import CtxlintError
from ctxlint.filesystem import git
from ctxlint.filesystem.revision import RevisionFileSystem
from ctxlint.model.context import Context, UnmeasuredItem, load_context
from ctxlint.model.deltas import compute_read_deltas, compute_token_deltas
from ctxlint.model.environment import Project
from ctxlint.model.findings import SEVERITIES, Finding
from ctxlint.model.request import LoadRequest


class _FindingStatus(Enum):
    NEW_OR_WORSE = auto()
    TOLERATED = auto()
    PREEXISTING = auto()


def audit_since(project: Project, context: Context, config: Config, request: LoadRequest, ref: str) -> AuditResult:
    """Audit `context`, and report only the findings that are new or worse since the merge base with `ref`."""
    if not project.in_git:
        raise CtxlintError(f"--since needs a git repository, and {project.working_directory} is not in one")
    revision = RevisionFileSystem(project.file_list, project.agent.layout, git.find_merge_base(project.root, ref))
    # Both revisions use the same tokenizer, so that a change of model cannot hide growth.
    base = load_context(project.create_environment_from(revision), request._replace(tokenizer=context.tokenizer))
    before, after, not_compared = make_contexts_comparable(base, context)
    result = audit_context(after._replace(base=before), config, request.requested_paths)
    renames = RenameDetector(base, context)
    # A finding in an unchanged file may still be new, so the whole base revision is checked.
    base_findings = _BaseFindings(base, result.findings, renames, config, request.requested_paths)
    statuses = [base_findings.classify_finding(finding) for finding in result.findings]
    attributor = GrowthAttributor(before, after, renames)
    regressions, all_findings = [], []
    for finding, status in zip(result.findings, statuses, strict=True):
        if status is _FindingStatus.NEW_OR_WORSE:
            regressions.append(attributor.move_to_added_lines(finding))
        # In `all_findings`, a finding about a file keeps its location. A project-wide one moves to the added lines.
        all_findings.append(
            regressions[-1] if status is _FindingStatus.NEW_OR_WORSE and finding.is_project_wide else finding
        )

    def count_findings(expected_status: _FindingStatus) -> int:
        classified = zip(result.findings, statuses, strict=True)
        return len(
            deduplicate_findings([finding for finding, status in classified if status is expected_status], config)
        )

    comparison = RevisionComparison(
        ref=ref,
        project_growth=after.totals.project - before.totals.project,
        token_deltas=compute_token_deltas(before, after),
        read_deltas=compute_read_deltas(before, after),
        preexisting_count=count_findings(_FindingStatus.PREEXISTING),
        tolerated_count=count_findings(_FindingStatus.TOLERATED),
        loosened_settings=describe_loosened_settings(base, context, config, renames),
        not_compared=not_compared
        + [UnmeasuredItem("file", path, reason, path) for path, reason in revision.uncertainty_reasons.items()],
        all_findings=deduplicate_findings(all_findings, config),
    )
    return AuditResult(context, config, deduplicate_findings(regressions, config), result.suppressed_count, comparison)


def find_regressions(before: Context, after: Context, config: Config) -> list[Finding]:
    """Return the findings of `after` that are new, or worse than in `before`."""
    findings = audit_context(after._replace(base=before), config).findings
    base_findings = _BaseFindings(before, findings, RenameDetector(before, after), config)
    return deduplicate_findings(
        [finding for finding in findings if base_findings.classify_finding(finding) is _FindingStatus.NEW_OR_WORSE],
        config,
    )


class _BaseFindings:
    """The findings of the base revision. Each can match only one current finding."""

    def __init__(
        self,
        base: Context,
        current_findings: list[Finding],
        renames: RenameDetector,
        config: Config,
        requested_paths: tuple[str, ...] = (),
    ) -> None:
        self._renames, self._config = renames, config
        self._unmatched: dict[tuple[str, str, str], list[Finding]] = {}
        findings = run_checks(base, config, {finding.rule_id for finding in current_findings}, requested_paths)
        for finding in rekey_read_findings(findings, current_findings, renames):
            path = "" if finding.is_project_wide else renames.get_new_path(finding.path)
            self._unmatched.setdefault((finding.rule_id, path, renames.get_new_path(finding.key)), []).append(finding)

    def classify_finding(self, finding: Finding) -> _FindingStatus:
        """Compare `finding` with its match in the base revision, and remove that match from the candidates."""
        candidates = self._unmatched.get(
            (finding.rule_id, "" if finding.is_project_wide else finding.path, finding.key)
        )
        if not candidates:
            return _FindingStatus.NEW_OR_WORSE
        base_finding = candidates.pop(0)
        if SEVERITIES.index(finding.severity) < SEVERITIES.index(base_finding.severity):
            return _FindingStatus.NEW_OR_WORSE
        unit = rulebook.get_rule(finding.rule_id).unit
        rename_tokens = self._renames.count_rename_tokens(
            None if finding.is_project_wide else {finding.path, *finding.related_paths}
        )
        growth = finding.size - base_finding.size - (rename_tokens if unit == "tokens" else 0)
        if growth <= 0:
            return _FindingStatus.PREEXISTING
        if unit and self._is_tolerated(finding, growth, finding.token_count - base_finding.token_count - rename_tokens):
            return _FindingStatus.TOLERATED
        return _FindingStatus.NEW_OR_WORSE

    def _is_tolerated(self, finding: Finding, growth: int, token_growth: int) -> bool:
        """Return whether the growth is within the rule's `tolerance` or, if it has none, the global one.

        The rule's is compared with `growth`, in the rule's unit. The global one is compared with `token_growth`.
        """
        rule_tolerance = self._config.get_configured_value(
            finding.rule_id, "tolerance", None if finding.is_project_wide else finding.path
        )
        if rule_tolerance is not None:
            return growth <= int(rule_tolerance)
        return self._config.tolerance > 0 and token_growth <= self._config.tolerance
