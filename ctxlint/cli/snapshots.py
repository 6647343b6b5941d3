"""The options, consent prompt, saving and output that `mcp snapshot` and `hooks snapshot` share."""

import os
import tempfile
from collections.abc import Callable, Sequence

import click

from ctxlint.cli.options import Decorator
from ctxlint.cli.output import print_stderr, print_text
from ctxlint.errors import CtxlintError
from ctxlint.fix.change import FileChange
from ctxlint.fix.write import OutdatedPlanError, write_changes
from ctxlint.model.findings import Span
from ctxlint.reporters.terminal import sanitize_line
from ctxlint.snapshots.storage import SnapshotStatus, SnapshotUpdate

DEFAULT_TIMEOUT_SECONDS = 30
MAX_SAVE_ATTEMPTS = 20


yes_option = click.option("--yes", "-y", is_flag=True, help="Skip the confirmation prompt.")
check_option = click.option(
    "--check", is_flag=True, help="Write nothing, and exit with 1 if a snapshot is out of date."
)


def create_timeout_option(subject: str) -> Decorator:
    positive_float = click.FloatRange(0, min_open=True)
    return click.option(
        "--timeout",
        type=positive_float,
        default=DEFAULT_TIMEOUT_SECONDS,
        show_default=True,
        help=f"Timeout in seconds for each {subject}.",
    )


def create_temporary_directory() -> str:
    """Return the path of a new directory that is deleted when the command ends."""
    return click.get_current_context().with_resource(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))


def print_skipped_config(span: Span, message: str) -> None:
    print_stderr(f"{span.path}:{span.line}: skipped, because Claude Code ignores it: {message}")


def confirm_launch(consent_lines: list[str], is_confirmed: bool) -> None:
    """Print `consent_lines` and prompt unless `is_confirmed`. Raise `CtxlintError` if the user declines."""
    if not consent_lines:
        return
    print_stderr("These will be run or called with your environment:")
    for line in consent_lines:
        print_stderr(f"  {line}")
    try:
        is_confirmed = is_confirmed or click.confirm("Continue?", err=True)
    except click.Abort:
        is_confirmed = False
    if not is_confirmed:
        raise CtxlintError("nothing was started; pass --yes to skip the confirmation prompt")


def save_snapshots[Reports](
    plan_updates: Callable[[], tuple[Reports, list[SnapshotUpdate]]], check_only: bool
) -> tuple[Reports, list[SnapshotUpdate]]:
    """Call `plan_updates`, and write its updates unless `check_only`. Retry if another run changed a file meanwhile."""
    if check_only:
        return plan_updates()
    for _ in range(MAX_SAVE_ATTEMPTS):
        reports, updates = plan_updates()
        try:
            for update in updates:
                _write_update(update)
        except OutdatedPlanError as error:
            message = str(error)
        else:
            return reports, updates
    raise CtxlintError(message)


def _write_update(update: SnapshotUpdate) -> None:
    directory, name = os.path.split(update.native_path)
    os.makedirs(directory, exist_ok=True)  # the state directory may not exist yet
    write_changes(directory, [FileChange(name, update.old_content, update.new_content)])


def format_failure(name: str, message: str, has_snapshot: bool) -> str:
    suffix = " Its old snapshot is kept." if has_snapshot else ""
    return f"{name}: failed: {message}.{suffix}"


def format_status(status: SnapshotStatus, display_path: str, check_only: bool) -> str:
    if status == "unchanged":
        return status
    return f"{status}; {display_path} is out of date" if check_only else f"{status}; {display_path} was written"


def print_report_lines(lines: list[str], empty_message: str, includes_user_scope: bool) -> None:
    if not lines:
        lines = [f"{empty_message}." if includes_user_scope else f"{empty_message}; --user includes user-scope ones."]
    print_text("".join(f"{sanitize_line(line)}\n" for line in lines))


def get_exit_status(statuses: Sequence[SnapshotStatus], is_out_of_date: bool) -> int:
    if "failed" in statuses:
        return 2
    return 1 if is_out_of_date else 0
