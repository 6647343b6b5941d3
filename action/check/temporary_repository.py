"""A temporary repository that shares the clone's objects, for files that are not in the job's work tree.

It has none of the job's or the runner's git configuration. Hooks, filters and merge drivers are all defined there, so
nothing that a pull request's files name can run.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from clone import GitError, JobClone, run_git

_IDENTITY_OPTIONS = ("-c", "user.name=ctxlint", "-c", "user.email=ctxlint@invalid")
# Files are written as git stores them, which is also how ctxlint reads the base.
_ATTRIBUTES = b"* -text -ident -filter -working-tree-encoding\n"


def _run_isolated_git(
    directory: Path, *arguments: str, stdin_text: str = "", objects_directory: Path | None = None
) -> str:
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    if objects_directory:
        env["GIT_OBJECT_DIRECTORY"] = str(objects_directory)
    return run_git(directory, *arguments, env=env, stdin_text=stdin_text)


@contextmanager
def _create_repository(clone: JobClone) -> Iterator[Path]:
    with TemporaryDirectory(dir=os.environ["RUNNER_TEMP"], ignore_cleanup_errors=True) as name:
        directory = Path(name).resolve()
        _run_isolated_git(directory, "init", "--quiet", "--template=")
        (directory / ".git/objects/info/alternates").write_bytes(os.fsencode(clone.get_git_path("objects")))
        (directory / ".git/info").mkdir()
        (directory / ".git/info/attributes").write_bytes(_ATTRIBUTES)
        if clone.is_shallow():
            shutil.copy(clone.get_git_path("shallow"), directory / ".git/shallow")
        yield directory


def create_merge_commit(clone: JobClone, base: str, head: str) -> str | None:
    """Add a merge commit to the clone's objects. Return None on a conflict, or if git is older than 2.38."""
    objects_directory = clone.get_git_path("objects")
    with _create_repository(clone) as directory:
        try:
            tree = _run_isolated_git(
                directory, "merge-tree", "--write-tree", base, head, objects_directory=objects_directory
            )
        except GitError:
            return None
        return _run_isolated_git(
            directory,
            *_IDENTITY_OPTIONS,
            "commit-tree",
            "-p",
            base,
            "-p",
            head,
            "-m",
            "Merge",
            tree,
            objects_directory=objects_directory,
        )


@contextmanager
def create_full_checkout(clone: JobClone, commit: str) -> Iterator[Path]:
    """Yield a temporary directory with all files of `commit`."""
    with _create_repository(clone) as directory:
        _run_isolated_git(directory, "update-ref", "--no-deref", "HEAD", commit)
        _run_isolated_git(directory, "read-tree", "HEAD")
        if commit == clone.head:
            _stage_work_tree(clone, directory)
        _run_isolated_git(directory, "checkout-index", "--all")
        # What was untracked in the job's work tree is untracked here too.
        _run_isolated_git(directory, "read-tree", "HEAD")
        yield directory


def _stage_work_tree(clone: JobClone, directory: Path) -> None:
    """Stage in `directory` what earlier steps changed in the sparse checkout, as a full checkout would have it."""
    entries = clone.run_git("ls-files", "-z", "-t", "--cached", "--others", "--exclude-per-directory=.gitignore").split(
        "\0"
    )
    checked_out_paths = "".join(f"{entry[2:]}\0" for entry in entries if entry and not entry.startswith("S "))
    location_options = (f"--git-dir={directory / '.git'}", f"--work-tree={clone.root}")
    _run_isolated_git(
        clone.root,
        *location_options,
        "update-index",
        "--add",
        "--remove",
        "--replace",
        "-z",
        "--stdin",
        stdin_text=checked_out_paths,
    )
