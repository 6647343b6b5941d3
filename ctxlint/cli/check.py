"""`ctxlint check`: audits a project and reports the findings.

The engine and the reporters are lazy imports. A run that replays a cached report needs neither, and any other run
imports them while git lists the files.
"""

import os
import sys
from functools import cached_property
from typing import Any, NamedTuple

import click

from ctxlint.cli import options, report_cache
from ctxlint.cli.output import encode_report, print_data, print_stderr, print_text
from ctxlint.cli.targets import CommandTarget, find_targets
from ctxlint.errors import CtxlintError, format_suggestion
from ctxlint.model.request import LoadRequest, SessionMode
from ctxlint.prose import format_count
from ctxlint.reporters import terminal
from ctxlint.reporters.terminal import Terminal
lazy from ctxlint.engine.deduplication import merge_audits
lazy from ctxlint.engine.findings import AuditResult
lazy from ctxlint.engine.pipeline import run_audit
lazy from ctxlint.fix.autofix import plan_fixes
lazy from ctxlint.fix.change import FileChange, overlay_changes
lazy from ctxlint.fix.write import write_changes
lazy from ctxlint.model.findings import MoveSuggestion
lazy from ctxlint.reporters import check_ci, check_markdown, check_text, diff, json_report
lazy from ctxlint.slim.candidates import MoveCandidates
lazy from ctxlint.slim.result import SlimResult, compute_default_result

CI_FORMATS = ("markdown", "github", "sarif", "gitlab")
FORMATS = (*options.COMMON_FORMATS, *CI_FORMATS)
# These environment variables indicate that a tool runs the command, even if stdout is a terminal.
_AUTOMATION_VARIABLES = ("CI", "PRE_COMMIT")


class CheckOptions(NamedTuple):
    """The parsed command line of `check`."""

    # With only these options, a run reads nothing but the work tree and writes nothing but its report.
    paths: tuple[str, ...]
    output_format: str
    model: str | None
    mode: SessionMode
    strict: bool
    show_all: bool
    quiet: bool
    # Any of these options disables the report cache.
    raw_outputs: tuple[str, ...] = ()
    tokenizer: str | None = None
    user: bool = False
    since: str | None = None
    fix: bool = False
    diff: bool = False

    @property
    def is_cacheable(self) -> bool:
        """Whether every option that disables the report cache has its default value."""
        return self == CheckOptions(
            self.paths, self.output_format, self.model, self.mode, self.strict, self.show_all, self.quiet
        )


@click.command("check")
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@options.build_format_option(*CI_FORMATS)
@click.option(
    "--output", "raw_outputs", metavar="FORMAT=FILE", multiple=True, help="Also write this format to FILE. Repeatable."
)
@options.model
@options.tokenizer
@options.mode
@options.user
@options.since
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@options.show_all
@click.option("--quiet", "-q", is_flag=True, help="When the run passes, print only its warnings.")
@click.option("--fix", is_flag=True, help="Apply safe fixes.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, without writing any file.")
def command(paths: tuple[str, ...], **option_values: Any) -> int:
    """Audit what loads, and report findings, suggested moves and token totals.

    PATH is Claude Code's working directory, or a file in the project.
    """
    check_options = CheckOptions(paths=paths or (".",), **option_values)
    outputs = [_parse_output_option(raw_value) for raw_value in check_options.raw_outputs]
    targets = find_targets(check_options.paths)
    is_cacheable = check_options.is_cacheable and len(targets) == 1 and not targets[0].selected_paths
    report = report_cache.load_report(repr(check_options), targets[0].project) if is_cacheable else None
    if report is None:
        report = _run_check(check_options, targets, outputs)
        if is_cacheable:
            report_cache.save_report(repr(check_options), targets[0].project, report)
    if check_options.output_format == "text":
        print_text(report.text + _format_user_scope_hint(check_options))
    else:
        print_data(report.text)
    return report.exit_status


def _format_user_scope_hint(check_options: CheckOptions) -> str:
    """Return a line that suggests `--user`, or "" unless this is an interactive run with the default output.

    The line is not part of the report, so it is never cached.
    """
    is_default_output = not any((check_options.user, check_options.quiet, check_options.since, check_options.diff))
    if not is_default_output or not sys.stdout.isatty() or any(map(os.environ.get, _AUTOMATION_VARIABLES)):
        return ""
    lines = terminal.detect_terminal().wrap_text(
        "--user adds your own memory, plugins, hooks and MCP servers.", style="dim"
    )
    return terminal.join_paragraphs([lines])


def _run_check(
    check_options: CheckOptions, targets: list[CommandTarget], outputs: list[tuple[str, str]]
) -> report_cache.RenderedReport:
    """Audit `targets`, write the file of each (format, path) pair in `outputs`, and return the report for stdout."""
    if outputs or check_options.output_format != "text":
        _require_one_repository(targets)

    directories = [
        _AuditedDirectory(target.project.working_directory, _audit_target(target, check_options)) for target in targets
    ]
    for output_format, output_path in outputs:
        with open(output_path, "wb") as file:
            file.write(
                encode_report(
                    _render_report(directories, output_format, terminal.PLAIN_TERMINAL, check_options.show_all)
                )
            )
    return _build_stdout_report(directories, check_options)


def _require_one_repository(targets: list[CommandTarget]) -> None:
    if len({target.project.root for target in targets}) > 1:
        raise CtxlintError("paths in this format are relative to one repository; check one repository at a time")


def _parse_output_option(raw_value: str) -> tuple[str, str]:
    """Return the format and the file path in `raw_value`, the FORMAT=FILE argument of `--output`."""
    output_format, _, output_path = raw_value.partition("=")
    if output_format not in FORMATS or not output_path:
        hint = format_suggestion(output_format, list(FORMATS)) if output_path else ""
        raise CtxlintError(f"--output takes FORMAT=FILE, not '{raw_value}'{hint}")
    return output_format, output_path


def _audit_target(target: CommandTarget, check_options: CheckOptions) -> AuditResult:
    """Audit the working directory of `target`. With `--fix`, apply the fixes and return an audit of the fixed files."""
    request = target.build_request(check_options.model, check_options.tokenizer, check_options.mode)
    audit = run_audit(target.project, target.get_environment(check_options.user), request, check_options.since)
    if check_options.diff:
        _print_fix_diff(audit, request)
    elif check_options.fix and (changes := _apply_fixes(target, audit, request)):
        # The list of files from git predates any file that a fix moved, so the changes are overlaid on it.
        fixed_environment = overlay_changes(target.get_environment(check_options.user), changes)
        audit = run_audit(target.project, fixed_environment, request, check_options.since)
    return audit


def _print_fix_diff(audit: AuditResult, request: LoadRequest) -> None:
    changes, finding_count = plan_fixes(audit, request)
    print_text(
        "".join(f"{line}\n" for line in diff.render_diff(changes, terminal.detect_terminal(), audit.context.sources))
    )
    print_stderr(f"Would fix {format_count(finding_count, 'finding')} in {format_count(len(changes), 'file')}.")


def _apply_fixes(target: CommandTarget, audit: AuditResult, request: LoadRequest) -> list[FileChange]:
    changes, finding_count = plan_fixes(audit, request)
    write_changes(target.project.root, changes)
    print_stderr(f"Fixed {format_count(finding_count, 'finding')} in {format_count(len(changes), 'file')}.")
    return changes


class _AuditedDirectory:
    """A working directory and its audit. Planning moves is slow, so it is deferred until a report needs them."""

    def __init__(self, working_directory: str, audit: AuditResult) -> None:
        self.working_directory = working_directory
        self.audit = audit

    @cached_property
    def slim_result(self) -> SlimResult:
        return compute_default_result(MoveCandidates(self.audit.context, self.audit.config))

    @property
    def suggested_moves(self) -> list[MoveSuggestion]:
        return self.slim_result.suggestions


def _build_stdout_report(
    directories: list[_AuditedDirectory], check_options: CheckOptions
) -> report_cache.RenderedReport:
    has_failed = any(directory.audit.has_failures(check_options.strict) for directory in directories)
    stdout_terminal, show_all = terminal.detect_terminal(), check_options.show_all
    if check_options.diff:
        text = ""  # the diff, which is already printed, replaces the report
    elif check_options.quiet and check_options.output_format == "text" and not has_failed:
        text = "".join(
            check_text.render_quiet_report(directory.audit, stdout_terminal, show_all) for directory in directories
        )
    else:
        text = _render_report(directories, check_options.output_format, stdout_terminal, show_all)
    return report_cache.RenderedReport(text, exit_status=1 if has_failed else 0)


def _render_report(
    directories: list[_AuditedDirectory], output_format: str, output_terminal: Terminal, show_all: bool
) -> str:
    if output_format == "text":
        return _render_text_report(directories, output_terminal, show_all)
    return _render_merged_report(directories, output_format)


def _render_text_report(directories: list[_AuditedDirectory], output_terminal: Terminal, show_all: bool) -> str:
    reports = []
    for directory in directories:
        title = check_text.render_title(directory.working_directory, output_terminal) if len(directories) > 1 else ""
        slim_result = directory.slim_result if directory.audit.is_over_budget else None
        reports.append(title + check_text.render_report(directory.audit, slim_result, output_terminal, show_all))
    return "\n".join(reports)


def _render_merged_report(directories: list[_AuditedDirectory], output_format: str) -> str:
    """Render JSON or one of `CI_FORMATS`, with the findings of all `directories` merged into one list."""
    first, *others = directories
    merged_audit = merge_audits([directory.audit for directory in directories])
    if output_format == "json":
        report = json_report.serialize_audit(merged_audit.with_subagent_requests(), first.suggested_moves)
        if others:
            report["others"] = [
                json_report.serialize_audit(directory.audit.with_subagent_requests(), directory.suggested_moves)
                for directory in others
            ]
        return json_report.format_masked_json(report)
    if output_format == "markdown":
        return check_markdown.render_report(merged_audit, first.suggested_moves if merged_audit.is_over_budget else [])
    renderers = {"github": check_ci.render_github, "sarif": check_ci.render_sarif, "gitlab": check_ci.render_gitlab}
    return renderers[output_format](merged_audit)
