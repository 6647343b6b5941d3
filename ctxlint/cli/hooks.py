"""`ctxlint hooks snapshot`."""

import click

from ctxlint.agents.claude_code.model.hooks import SESSION_START
from ctxlint.cli import options, snapshots
from ctxlint.cli.output import print_data, print_stderr
from ctxlint.cli.targets import find_target
from ctxlint.parsers.json_text import format_indented_json
from ctxlint.prose import format_count
from ctxlint.snapshots.hooks.snapshot import HookSnapshotReport, HookSnapshotter


@click.group("hooks")
def command() -> None:
    """Snapshot how much text hooks add, for audits to count."""


@command.command("snapshot")
@options.path
@snapshots.yes_option
@snapshots.check_option
@snapshots.create_timeout_option("hook")
@options.user
@options.build_format_option()
def snapshot_hooks(path: str, yes: bool, check: bool, timeout: float, user: bool, output_format: str) -> int:
    """Run the hooks that add text, and save how many tokens each added."""
    target = find_target(path)
    snapshotter = HookSnapshotter(target.project, target.get_environment(user), snapshots.create_temporary_directory())
    for config_error in snapshotter.config_errors:
        snapshots.print_skipped_config(config_error.span, config_error.error_message)
    for text_hook in snapshotter.skipped_hooks:
        span = text_hook.hook.span
        print_stderr(f"{span.path}:{span.line}: not run: {text_hook.unmeasurable_reason}")
    snapshots.confirm_launch(snapshotter.format_consent_lines(), yes)
    results = snapshotter.run_hooks(timeout)
    reports, updates = snapshots.save_snapshots(lambda: snapshotter.plan_updates(results), check)
    if output_format == "json":
        print_data(format_indented_json({"hooks": [_serialize_report(report) for report in reports]}))
    else:
        snapshots.print_report_lines(
            [_format_report(report, check) for report in reports], "There are no hooks to run", user
        )
    return snapshots.get_exit_status([report.status for report in reports], is_out_of_date=check and bool(updates))


def _serialize_report(report: HookSnapshotReport) -> dict[str, object]:
    return {
        "name": report.name,
        "event": report.event,
        "status": report.status,
        "tokens": report.token_count,
        "file": report.display_path,
        "problem": report.message,
    }


def _format_report(report: HookSnapshotReport, check_only: bool) -> str:
    if report.status == "failed":
        return snapshots.format_failure(report.name, report.message, has_snapshot=report.token_count is not None)
    if report.token_count:
        timing = "at launch" if report.event == SESSION_START else "with every prompt"
        size = f"{format_count(report.token_count, 'token')} {timing}"
    else:
        size = "adds nothing"
    message_suffix = f" ({report.message})" if report.message else ""
    status = snapshots.format_status(report.status, report.display_path, check_only)
    return f"{report.name}: {size}{message_suffix}, {status}"
