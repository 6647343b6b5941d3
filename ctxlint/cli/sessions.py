"""The `ctxlint sessions` command."""

import os
import sys
import time

import click

from ctxlint.cli import options
from ctxlint.cli.output import print_data, print_text
from ctxlint.cli.targets import open_project
from ctxlint.errors import CtxlintError
lazy from ctxlint.agents.claude_code.loader.plugin_registry import read_user_plugin_keys
lazy from ctxlint.config.options import DEFAULT_CONFIG
lazy from ctxlint.config.reader import read_config
lazy from ctxlint.filesystem import git
lazy from ctxlint.model.environment import Project
lazy from ctxlint.reporters import terminal
lazy from ctxlint.reporters.json_report import format_masked_json
lazy from ctxlint.reporters.sessions import SessionsReport
lazy from ctxlint.reporters.sessions.chart import render_context_chart
lazy from ctxlint.reporters.sessions.json_report import serialize_sessions_report
lazy from ctxlint.reporters.sessions.text_report import render_sessions_report
lazy from ctxlint.sessions.removal_advice import RemovalAdvisor
lazy from ctxlint.sessions.savings import find_top_savings
lazy from ctxlint.sessions.slim_savings import estimate_slim_savings
lazy from ctxlint.sessions.summary import UsageSummary
lazy from ctxlint.sessions.threads import TranscriptThread
lazy from ctxlint.sessions.timeline import ThreadTimeline
lazy from ctxlint.sessions.transcript_files import (
    TranscriptFile,
    find_session_transcripts,
    find_transcripts,
    get_transcripts_directory,
    get_user_config_directory,
    read_threads,
)

_PROJECT_MARKER_FILES = (".git", "CLAUDE.md", "AGENTS.md", ".ctxlint.yaml", "pyproject.toml")
_MAX_DAYS = 100_000
_SECONDS_PER_DAY = 24 * 60 * 60
_MIN_PROGRESS_BAR_BYTES = 20_000_000


@click.command("sessions")
@options.path
@click.option("--all", "all_projects", is_flag=True, help="Read the transcripts of every project.")
@click.option(
    "--days",
    type=click.IntRange(0, _MAX_DAYS),
    default=30,
    show_default=True,
    help="Number of past days to include; 0 for no limit.",
)
@click.option(
    "--session",
    "session_id_prefix",
    metavar="ID",
    help="Chart one session's context size over time. ID may be a prefix.",
)
@click.option(
    "--all-habits", "all_categories", is_flag=True, help="List every cost category, not only the top savings."
)
@options.build_format_option()
def command(
    path: str, all_projects: bool, days: int, session_id_prefix: str | None, all_categories: bool, output_format: str
) -> None:
    """Report what past sessions cost, and the largest possible savings."""
    directory = os.path.realpath(path)
    project_root = git.find_repository_root(directory) or directory
    project = _try_open_project(directory, project_root)
    config = read_config(project.create_clone_environment()) if project else DEFAULT_CONFIG
    if session_id_prefix:
        days, since = 0, 0.0
        files = find_session_transcripts(get_transcripts_directory(), session_id_prefix)
    else:
        since = time.time() - days * _SECONDS_PER_DAY if days else 0
        files = find_transcripts(get_transcripts_directory(), None if all_projects else project_root, since)
    _validate_path(path, has_transcripts=bool(files) and not all_projects)
    threads = _read_threads_with_progress(files)
    summary = UsageSummary(threads, config.prices, since)
    slim_savings = estimate_slim_savings(project, config, summary) if project else {}
    timeline = ThreadTimeline(threads[0], config.prices, since) if session_id_prefix else None
    _print_report(output_format, _build_report(summary, days, slim_savings), timeline, all_categories)


def _try_open_project(directory: str, project_root: str) -> Project | None:
    """Open the project at `directory`, or return None if `project_root` has none of `_PROJECT_MARKER_FILES`.

    With `--all`, the working directory may be a home directory, which is slow to walk.
    """
    is_project = os.path.isdir(directory) and any(
        os.path.exists(f"{project_root}/{name}") for name in _PROJECT_MARKER_FILES
    )
    return open_project(directory) if is_project else None


def _validate_path(path: str, has_transcripts: bool) -> None:
    """Raise `CtxlintError` if `path` does not exist. A deleted directory that still has transcripts is accepted."""
    if not has_transcripts and not os.path.exists(os.path.realpath(path)):
        raise CtxlintError(f"{path}: no such file or directory")


def _read_threads_with_progress(files: list[TranscriptFile]) -> list[TranscriptThread]:
    total_bytes = sum(file.size_bytes for file in files)
    is_visible = total_bytes >= _MIN_PROGRESS_BAR_BYTES and sys.stderr.isatty()
    with click.progressbar(length=total_bytes, label="Reading", file=sys.stderr, hidden=not is_visible) as progress_bar:
        return read_threads(files, progress_bar.update)


def _build_report(summary: UsageSummary, days: int, slim_savings: dict[str, float]) -> SessionsReport:
    plugin_keys = read_user_plugin_keys(get_user_config_directory())
    removal_advisor = RemovalAdvisor(summary.server_names, plugin_keys, summary.called_extensions)
    top_savings = find_top_savings(summary, removal_advisor, slim_savings)
    return SessionsReport(summary, days, top_savings, removal_advisor, slim_savings)


def _print_report(
    output_format: str, report: SessionsReport, timeline: ThreadTimeline | None, all_categories: bool
) -> None:
    if output_format == "json":
        print_data(format_masked_json(serialize_sessions_report(report, timeline)))
    else:
        chart = render_context_chart(timeline, terminal.detect_terminal()) + "\n" if timeline else ""
        print_text(chart + render_sessions_report(report, terminal.detect_terminal(), all_categories))
