"""`init`: generates a short configuration that the project passes, unless it contains a secret."""

import math
import re

from ctxlint import rulebook
from ctxlint.config.reader import CONFIG_VERSION, YAML_FILE_NAMES, read_config
from ctxlint.engine.findings import AuditResult, audit_context
from ctxlint.errors import CtxlintError
from ctxlint.filesystem import paths
from ctxlint.fix.change import FileChange, overlay_changes
from ctxlint.model.context import load_context
from ctxlint.model.findings import Finding
from ctxlint.model.request import LoadRequest
from ctxlint.parsers.front_matter import quote_yaml_string
from ctxlint.rulebook import Measurement

HEADROOM_PERCENT = 5
# A lower severity would also let the next secret pass, so `init` writes no setting for this rule.
SECRET_RULE_ID = "secret-in-context"
_TOTAL_MEASUREMENTS = (Measurement.PROJECT, Measurement.BASELINE)
# Python decodes a non-UTF-8 byte of a file name as a surrogate, which YAML cannot represent. This character class spans
# from just below the surrogates to just above them.
_SURROGATE_CLASS = "[\ud7ff-\ue000]"


def compute_limit_with_headroom(rule_id: str, size: int) -> int:
    """Return `size` plus `HEADROOM_PERCENT`, rounded up to a multiple of the rule's `limit_step`."""
    step = rulebook.get_rule(rule_id).limit_step
    padded_size = size + size * HEADROOM_PERCENT // 100
    return math.ceil(padded_size / step) * step


def plan_initial_config(result: AuditResult, request: LoadRequest) -> FileChange:
    """Return the change that creates a configuration file in the working directory.

    Raise `CtxlintError` if the project would still have an error with it, other than a secret.
    """
    environment = result.context.environment
    path = environment.tree.to_display_path(paths.join(environment.working_directory, YAML_FILE_NAMES[0]))
    change = FileChange(
        path, None, _format_initial_config(result.expanded_findings, path.removesuffix(YAML_FILE_NAMES[0])).encode()
    )
    new_environment = overlay_changes(environment, [change])
    for finding in audit_context(load_context(new_environment, request), read_config(new_environment)).findings:
        if finding.severity == "error" and finding.rule_id != SECRET_RULE_ID:
            raise CtxlintError(
                f"init cannot make {finding.rule_id} pass for {finding.path}, so it wrote nothing. {finding.message}"
            )
    return change


def _format_initial_config(findings: list[Finding], directory: str) -> str:
    """Return the YAML of a configuration in `directory` that raises exceeded limits and makes other errors warnings."""
    top_level_findings: list[Finding] = []
    by_pattern: dict[str, list[Finding]] = {}
    for finding in filter(_needs_setting, findings):
        # One finding represents many reads, which an override for its file would not match.
        is_read = rulebook.get_rule(finding.rule_id).measures is Measurement.READ
        is_top_level = finding.is_project_wide or is_read or finding.path == "."
        if is_top_level or not finding.path.startswith(directory):
            top_level_findings.append(finding)
        else:
            by_pattern.setdefault(_build_exact_pattern(finding.path.removeprefix(directory)), []).append(finding)
    lines = [
        "# ctxlint's configuration. `ctxlint explain` lists the rules, and `ctxlint explain RULE` their options.",
        "# After you shorten files, `ctxlint init --tighten` lowers the limits to the current sizes.",
        f"version: {CONFIG_VERSION}",
        "rules:",
        *(f"  {setting}" for setting in _format_top_level_settings(top_level_findings)),
    ]
    if by_pattern:
        lines += ["", "# Per-file settings. `ctxlint slim` shortens long files.", "overrides:"]
    for pattern, file_findings in by_pattern.items():
        lines += [f"  - paths: [{_quote_yaml_string(pattern)}]", "    rules:"]
        lines += [f"      {setting}" for setting in _format_override_settings(file_findings)]
    lines += ["", "# Findings in these files are not reported. Their tokens still count.", "# exclude: [vendor/]"]
    return "\n".join(lines) + "\n"


def _needs_setting(finding: Finding) -> bool:
    if finding.rule_id == SECRET_RULE_ID:
        return False
    return finding.severity == "error" or rulebook.get_rule(finding.rule_id).measures in (
        Measurement.FILE,
        Measurement.READ,
    )


def _get_max_size_by_rule(findings: list[Finding]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for finding in findings:
        sizes[finding.rule_id] = max(finding.size, sizes.get(finding.rule_id, 0))
    return sizes


def _format_top_level_settings(findings: list[Finding]) -> list[str]:
    sizes = _get_max_size_by_rule(findings)
    settings = []
    limit_rule_ids = [
        metadata.id
        for metadata in sorted(map(rulebook.get_rule, rulebook.list_rule_ids()), key=lambda metadata: metadata.priority)
        if metadata.measures in _TOTAL_MEASUREMENTS or (metadata.measures is Measurement.READ and metadata.id in sizes)
    ]
    for rule_id in limit_rule_ids:
        default = rulebook.get_rule(rule_id).default_options["limit"]
        limit = compute_limit_with_headroom(rule_id, sizes[rule_id]) if rule_id in sizes else default
        settings.append(f"{rule_id}: {{limit: {limit}}}  # the default is {default:,}")
    return settings + [f"{rule_id}: warning" for rule_id in sizes if rule_id not in limit_rule_ids]


def _format_override_settings(findings: list[Finding]) -> list[str]:
    return [
        f"{rule_id}: {{limit: {compute_limit_with_headroom(rule_id, size)}}}"
        if rulebook.get_rule(rule_id).measures is Measurement.FILE
        else f"{rule_id}: warning  # fix the finding, then remove this line"
        for rule_id, size in _get_max_size_by_rule(findings).items()
    ]


def _build_exact_pattern(path: str) -> str:
    """Return a `.gitignore` pattern that matches only `path`. The leading `/` also makes a `!` or `#` literal."""
    pattern = re.sub(r"[\[\]*?\\]", r"\\\g<0>", path)
    pattern = re.sub(r"[ \r]\Z", r"[\g<0>]", pattern)  # trailing whitespace would be trimmed
    return "/" + re.sub("[\ud800-\udfff]", _SURROGATE_CLASS, pattern)


def _quote_yaml_string(text: str) -> str:
    """Return `text` as a quoted YAML string. YAML's escapes for non-printable characters are the same as Python's."""
    return "".join(
        char if char.isprintable() else char.encode("unicode_escape").decode() for char in quote_yaml_string(text)
    )
