"""The Check step: resolves the commit and base, runs ctxlint, writes the job summary, and exits with its status."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

from base_commit import find_base_commit, find_push_change
from clone import CannotCheckError, JobClone
from event import WorkflowEvent, get_env_variable, read_event
from pull_request import CommitComparison, find_pull_request_change
from temporary_repository import create_full_checkout

from ctxlint.filesystem.git import find_repository_root
from ctxlint.reporters.terminal import sanitize_line

ERROR_EXIT_STATUS = 2
MAX_ERROR_CHARACTERS = 4_000
SHORT_SHA_LENGTH = 12
REPORT_PATH = Path(os.environ["RUNNER_TEMP"], "ctxlint.md")


def run_ctxlint(path: str, since: str) -> int:
    arguments = ["--format=github", f"--output=markdown={REPORT_PATH}"]
    if since:
        arguments.append(f"--since={since}")
    if get_env_variable("INPUT_STRICT") == "true":
        arguments.append("--strict")
    if model := get_env_variable("INPUT_MODEL"):
        arguments.append(f"--model={model}")
    if sarif := get_env_variable("INPUT_SARIF"):
        Path(sarif).parent.mkdir(parents=True, exist_ok=True)
        arguments.append(f"--output=sarif={sarif}")
    command = [sys.executable, "-I", "-X", "utf8", "-m", "ctxlint", "check", *arguments, "--", path]
    result = subprocess.run(command, stderr=subprocess.PIPE, text=True, errors="replace")
    if result.returncode not in (0, 1) or not REPORT_PATH.exists():
        raise CannotCheckError(result.stderr.strip() or f"ctxlint exited with status {result.returncode}.")
    sys.stderr.write(result.stderr)
    return result.returncode


def check_change(path: str, base: str, event: WorkflowEvent) -> int:
    root = find_repository_root(os.path.abspath(path)) or find_repository_root(os.path.realpath(path))
    if not root:
        return _check_outside_git(path, base, event)
    clone = JobClone(Path(root))
    change = _select_change(clone, base, event)
    since = _fetch_base(clone, change)
    if change.commit == clone.head and not clone.is_sparse():
        # Show the base's name in the report, if ctxlint resolves that name to the same commit.
        can_use_name = since and clone.find_merge_bases(clone.head, change.base)[:1] == [clone.resolve_commit(since)]
        status = run_ctxlint(path, change.base if can_use_name else since)
    else:
        status = _check_in_temporary_checkout(clone, change.commit, path, since)
    if change.notice:
        _print_annotation("notice", change.notice)
        _append_text(REPORT_PATH, f"\n{change.notice}\n")
    return status


def _check_outside_git(path: str, base: str, event: WorkflowEvent) -> int:
    needs_base = base or event.has_pull_request or event.push_before.strip("0")
    if event.runs_on_base or (needs_base and base != "none"):
        raise CannotCheckError(
            f"'{path}' is not in a git repository. Run actions/checkout first. "
            "If that has a `path`, this action's `path` must name the same directory or one below it."
        )
    return run_ctxlint(path, "")


def _select_change(clone: JobClone, base: str, event: WorkflowEvent) -> CommitComparison:
    if event.has_pull_request and not (base and _is_another_repository(clone)):
        change = find_pull_request_change(clone, event)
    elif event.push_before and not base:
        change = find_push_change(clone, event)
    else:
        change = CommitComparison(clone.head, "")
    if base == "none":
        return change._replace(base="")
    return change._replace(base=base or change.base)


def _is_another_repository(clone: JobClone) -> bool:
    """Return whether actions/checkout cloned a `repository` other than the event's."""
    server = f"{get_env_variable('GITHUB_SERVER_URL')}/".lower()
    origin = clone.try_git("config", "remote.origin.url").lower().removesuffix(".git")
    return (
        "://" in server
        and origin.startswith(server)
        and origin != server + get_env_variable("GITHUB_REPOSITORY").lower()
    )


def _fetch_base(clone: JobClone, change: CommitComparison) -> str:
    """Fetch the base commit of `change` and its files, which ctxlint never does itself. Return its short SHA."""
    if not change.base:
        return ""
    base = find_base_commit(clone, change.base, change.commit)
    # Only a warning: ctxlint reports an error itself if it needs a missing file.
    if not clone.fetch_files(base):
        _print_annotation("warning", _format_missing_files_error(clone))
    return clone.run_git("rev-parse", f"--short={SHORT_SHA_LENGTH}", base)


def _check_in_temporary_checkout(clone: JobClone, commit: str, path: str, since: str) -> int:
    if not clone.fetch_files(commit):
        raise CannotCheckError(_format_missing_files_error(clone))
    absolute_path = Path(os.path.abspath(path))
    relative_path = (
        absolute_path if absolute_path.is_relative_to(clone.root) else absolute_path.resolve()
    ).relative_to(clone.root)
    with create_full_checkout(clone, commit) as checkout_directory:
        # A pull request can replace the directory with a symlink to any path on the runner.
        working_directory = Path(os.path.realpath(checkout_directory / relative_path))
        if not (working_directory.is_relative_to(checkout_directory) and working_directory.exists()):
            raise CannotCheckError(f"'{path}' is missing from commit {commit}, or resolves outside the repository.")
        return run_ctxlint(str(checkout_directory / relative_path), since)


def _format_missing_files_error(clone: JobClone) -> str:
    return clone.format_fetch_error("some files' contents", "remove its `filter` and `sparse-checkout`")


def _print_annotation(level: str, message: str) -> None:
    escaped_message = sanitize_line(message).replace("%", "%25").replace("##[", "## [")
    print(f"::{level} title=ctxlint::{escaped_message}", flush=True)


def _append_text(file: Path, text: str) -> None:
    with file.open("a", errors="backslashreplace") as stream:
        stream.write(text)


def main() -> int:
    REPORT_PATH.unlink(missing_ok=True)
    try:
        status = check_change(get_env_variable("INPUT_PATH") or ".", get_env_variable("INPUT_BASE"), read_event())
    except (CannotCheckError, OSError) as error:
        status = ERROR_EXIT_STATUS
        message = " ".join(str(error).split())[:MAX_ERROR_CHARACTERS]
        _print_annotation("error", message)
        # An indented code block keeps user-controlled text from creating markup or mentions.
        block = textwrap.indent(textwrap.fill(message, 100, break_on_hyphens=False), "    ")
        REPORT_PATH.unlink(missing_ok=True)
        _append_text(REPORT_PATH, f"### ctxlint could not check this change\n\n{block}\n")
    if summary_path := get_env_variable("GITHUB_STEP_SUMMARY"):
        _append_text(Path(summary_path), REPORT_PATH.read_text())
    return status


if __name__ == "__main__":
    sys.exit(main())
