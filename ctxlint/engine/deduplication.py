"""Reports one finding for each cause, by merging into a finding the others that its fix would resolve.

This is the last step before a report. Suppressions and `--since` have already been applied to each finding separately,
so every limit is enforced independently. A finding is never merged into one that is less severe.
"""

from collections import defaultdict
from collections.abc import Callable

from ctxlint import rulebook
from ctxlint.config.options import Config
from ctxlint.engine.findings import AuditResult
from ctxlint.model.findings import SEVERITIES, Finding
from ctxlint.prose import format_name_list
from ctxlint.rulebook import Measurement

type _GroupKey = tuple[str, ...]

_MAX_LISTED_LOCATIONS = 4
# The share of a read's tokens that one file must have to count as the only cause of the read's excess.
_MIN_SOLE_CAUSE_SHARE = 0.75


def deduplicate_findings(findings: list[Finding], config: Config) -> list[Finding]:
    """Merge the `findings` that share a cause. They must be sorted by descending severity, and keep their order."""
    merger = _FindingMerger(findings, config)
    merger.merge_groups(_get_file_size_key, lambda _, duplicates: merger.describe_exceeded_limits(duplicates))
    merger.merge_reads_into_file_sizes()
    merger.merge_file_sizes_into_truncations()
    merger.merge_baseline_into_project()
    merger.merge_groups(_get_cause_key, _describe_duplicate_locations)
    return list(merger.findings_by_index.values())


def merge_audits(results: list[AuditResult]) -> AuditResult:
    """Return the first of `results`, one for each working directory, with the distinct findings of all of them."""
    merged = results[0]._replace(findings=_concatenate_unique([result.findings for result in results]))
    if merged.comparison is None:
        return merged
    all_findings = _concatenate_unique([result.comparison.all_findings for result in results if result.comparison])
    return merged._replace(comparison=merged.comparison._replace(all_findings=all_findings))


def _concatenate_unique(finding_lists: list[list[Finding]]) -> list[Finding]:
    return list(dict.fromkeys(finding for findings in finding_lists for finding in findings))


def _is_file_size_finding(finding: Finding) -> bool:
    return rulebook.get_rule(finding.rule_id).measures is Measurement.FILE


def _get_file_size_key(finding: Finding) -> _GroupKey | None:
    return (finding.path, finding.key) if _is_file_size_finding(finding) else None


def _get_cause_key(finding: Finding) -> _GroupKey | None:
    """Return the rule id and `cause` of `finding`. None for a fixable one, which `--fix` must count and fix itself."""
    return (finding.rule_id, finding.cause) if finding.cause and not finding.fix else None


def _describe_duplicate_locations(primary: Finding, duplicates: list[Finding]) -> str:
    locations = [f"line {finding.line}" if finding.path == primary.path else finding.path for finding in duplicates]
    if set(locations) == {f"line {primary.line}"}:
        return f"This line has {len(duplicates)} more."
    return f"The same applies to {format_name_list(list(dict.fromkeys(locations)), _MAX_LISTED_LOCATIONS)}."


def _is_at_least_as_severe(finding: Finding, other: Finding) -> bool:
    return SEVERITIES.index(finding.severity) <= SEVERITIES.index(other.severity)


class _FindingMerger:
    def __init__(self, findings: list[Finding], config: Config) -> None:
        self.findings_by_index = dict(enumerate(findings))  # a finding is removed when it is merged into another
        self._config = config

    def _select_findings(self, measurement: Measurement) -> list[tuple[int, Finding]]:
        """Return the remaining findings of the rules that measure `measurement`, each with its index."""
        return [
            (index, finding)
            for index, finding in self.findings_by_index.items()
            if rulebook.get_rule(finding.rule_id).measures is measurement
        ]

    def _merge_findings(self, primary_index: int, duplicate_indexes: list[int], message_suffix: str = "") -> None:
        primary = self.findings_by_index[primary_index]
        duplicates = [self.findings_by_index.pop(index) for index in duplicate_indexes]
        flattened = [finding for duplicate in duplicates for finding in duplicate.expand_duplicates()]
        message = f"{primary.message} {message_suffix}".rstrip()
        self.findings_by_index[primary_index] = primary._replace(
            message=message, duplicates=(*primary.duplicates, *flattened)
        )

    def _get_limit(self, finding: Finding) -> int:
        return int(
            self._config.get_effective_value(
                finding.rule_id, "limit", None if finding.is_project_wide else finding.path
            )
        )

    def _get_excess(self, finding: Finding) -> int:
        return finding.size - self._get_limit(finding)

    def _describe_limit(self, finding: Finding) -> str:
        return f"over the {finding.rule_id} limit of {self._get_limit(finding):,}"

    def describe_exceeded_limits(self, findings: list[Finding]) -> str:
        clauses = (
            f"{finding.size:,} {rulebook.get_rule(finding.rule_id).unit}, {self._describe_limit(finding)}"
            for finding in findings
        )
        return f"It is also {', and '.join(clauses)}."

    def merge_groups(
        self,
        get_key: Callable[[Finding], _GroupKey | None],
        describe_duplicates: Callable[[Finding, list[Finding]], str],
    ) -> None:
        """Merge the findings for which `get_key` returns the same key into the first of them."""
        groups: dict[_GroupKey, list[int]] = {}
        for index, finding in self.findings_by_index.items():
            if key := get_key(finding):
                groups.setdefault(key, []).append(index)
        for primary_index, *duplicate_indexes in groups.values():
            if duplicate_indexes:
                duplicates = [self.findings_by_index[index] for index in duplicate_indexes]
                message_suffix = describe_duplicates(self.findings_by_index[primary_index], duplicates)
                self._merge_findings(primary_index, duplicate_indexes, message_suffix)

    def merge_reads_into_file_sizes(self) -> None:
        """Merge a read's finding into that of one oversized file, if fixing the file puts the read within its limit."""
        indexes_by_path: dict[str, list[int]] = defaultdict(list)
        for file_index, file_finding in self._select_findings(Measurement.FILE):
            if file_finding.is_on_demand:
                indexes_by_path[file_finding.path].append(file_index)
        for read_index, read_finding in self._select_findings(Measurement.READ):
            read_paths = {read_finding.path, *read_finding.related_paths}
            for file_index in sorted(index for path in read_paths for index in indexes_by_path[path]):
                if self._is_read_fixed_with_file(read_finding, self.findings_by_index[file_index]):
                    self._merge_findings(file_index, [read_index])
                    break

    def _is_read_fixed_with_file(self, read_finding: Finding, file_finding: Finding) -> bool:
        return (
            file_finding.token_count >= read_finding.token_count * _MIN_SOLE_CAUSE_SHARE
            and self._estimate_excess_tokens(file_finding) >= self._get_excess(read_finding)
            and _is_at_least_as_severe(file_finding, read_finding)
        )

    def _estimate_excess_tokens(self, file_finding: Finding) -> int:
        """Return the number of tokens that the file must lose to be within all of its size limits."""
        size_findings = filter(_is_file_size_finding, file_finding.expand_duplicates())
        return max(finding.token_count * self._get_excess(finding) // finding.size for finding in size_findings)

    def merge_file_sizes_into_truncations(self) -> None:
        """Merge a file's size finding into the finding that the agent truncates the file, which has the same fix."""
        truncation_indexes = {
            finding.path: index
            for index, finding in self.findings_by_index.items()
            if (key_prefix := rulebook.get_rule(finding.rule_id).truncation_key) and finding.key.startswith(key_prefix)
        }
        for file_index, file_finding in self._select_findings(Measurement.FILE):
            if not file_finding.is_on_demand or file_finding.path not in truncation_indexes:
                continue
            truncation_index = truncation_indexes[file_finding.path]
            if _is_at_least_as_severe(self.findings_by_index[truncation_index], file_finding):
                size_findings = list(filter(_is_file_size_finding, file_finding.expand_duplicates()))
                self._merge_findings(truncation_index, [file_index], self.describe_exceeded_limits(size_findings))

    def merge_baseline_into_project(self) -> None:
        """Merge the baseline's finding into the project total's, if fixing that puts the baseline within its limit."""
        for baseline_index, baseline in self._select_findings(Measurement.BASELINE):
            for project_index, project in self._select_findings(Measurement.PROJECT):
                is_fixed_too = self._get_excess(project) >= self._get_excess(baseline)
                if is_fixed_too and _is_at_least_as_severe(project, baseline):
                    suffix = f"With the built-in prompt that is {baseline.size:,}, {self._describe_limit(baseline)}."
                    self._merge_findings(project_index, [baseline_index], suffix)
