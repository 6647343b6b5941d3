"""`ctxlint mcp snapshot`."""

import click

from ctxlint.cli import options, snapshots
from ctxlint.cli.output import print_data
from ctxlint.cli.targets import find_target
from ctxlint.parsers.json_text import format_indented_json
from ctxlint.prose import format_count
from ctxlint.snapshots.mcp.snapshot import McpSnapshotReport, McpSnapshotter


@click.group("mcp")
def command() -> None:
    """Snapshot the tools of MCP servers, for audits to count."""


@command.command("snapshot")
@options.path
@snapshots.yes_option
@click.option("--server", "server_names", metavar="NAME", multiple=True, help="Snapshot only this server. Repeatable.")
@click.option("--from", "reply_path", metavar="FILE", help="Read a saved tools/list reply, and start nothing.")
@snapshots.check_option
@snapshots.create_timeout_option("server")
@options.user
@options.build_format_option()
def snapshot_servers(
    path: str,
    yes: bool,
    server_names: tuple[str, ...],
    reply_path: str | None,
    check: bool,
    timeout: float,
    user: bool,
    output_format: str,
) -> int:
    """Query MCP servers for their tools, and save them in a snapshot file."""
    target = find_target(path)
    snapshotter = McpSnapshotter(
        target.project, target.get_environment(user), server_names, snapshots.create_temporary_directory()
    )
    for config_error in snapshotter.config_errors:
        snapshots.print_skipped_config(config_error.span, config_error.error_message)
    if reply_path is None:
        snapshots.confirm_launch(snapshotter.format_consent_lines(), yes)
        responses = snapshotter.query_servers(timeout)
    else:
        with click.open_file(reply_path, "rb") as file:
            responses = snapshotter.parse_saved_reply(
                file.read(), "standard input" if reply_path == "-" else reply_path
            )
    reports, updates = snapshots.save_snapshots(lambda: snapshotter.plan_updates(responses), check)
    if output_format == "json":
        print_data(format_indented_json({"servers": [_serialize_report(report) for report in reports]}))
    else:
        snapshots.print_report_lines(
            [_format_report(report, check) for report in reports], "No MCP servers are configured", user
        )
    return snapshots.get_exit_status([report.status for report in reports], is_out_of_date=check and bool(updates))


def _serialize_report(report: McpSnapshotReport) -> dict[str, object]:
    return {
        "name": report.name,
        "status": report.status,
        "tools": report.tool_count,
        "file": report.display_path,
        "problem": report.message,
    }


def _format_report(report: McpSnapshotReport, check_only: bool) -> str:
    if report.status == "failed":
        return snapshots.format_failure(report.name, report.message, has_snapshot=report.tool_count > 0)
    status = snapshots.format_status(report.status, report.display_path, check_only)
    warning = f". Its {report.message}." if report.message else ""
    return f"{report.name}: {format_count(report.tool_count, 'tool')}, {status}{warning}"
