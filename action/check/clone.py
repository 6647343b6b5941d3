"""Queries the job's clone, and fetches missing objects. Its work tree, index and refs are never changed."""

import os
import subprocess
from pathlib import Path

_DISABLE_HOOKS_OPTIONS = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false")
_OBJECTS_ONLY_OPTIONS = ("--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc")
# Without these variables, a partial clone fetches every missing object that a query names.
_OFFLINE_ENV = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}


class CannotCheckError(Exception):
    """The check cannot run. The message gives the cause and the fix."""


class GitError(CannotCheckError):
    pass


def run_git(directory: Path, *arguments: str, env: dict[str, str], stdin_text: str = "") -> str:
    command = ["git", *_DISABLE_HOOKS_OPTIONS, *arguments]
    result = subprocess.run(command, cwd=directory, env=env, input=os.fsencode(stdin_text), capture_output=True)
    if result.returncode:
        raise GitError(f"git failed: {' '.join(os.fsdecode(result.stderr).split())}")
    return os.fsdecode(result.stdout).removesuffix("\n")


class JobClone:
    """The job's git clone. It fetches only object ids, so that user input cannot become an option or a refspec."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.head = self.run_git("rev-parse", "--verify", "HEAD")
        self._was_one_commit_deep = self.is_shallow() and not self.resolve_commit("HEAD^")
        self._last_remote_error = ""

    def run_git(self, *arguments: str) -> str:
        return run_git(self.root, *arguments, env=os.environ | _OFFLINE_ENV)

    def try_git(self, *arguments: str) -> str:
        """Return the output of git with `arguments`, or an empty string if it fails."""
        try:
            return self.run_git(*arguments)
        except GitError:
            return ""

    def resolve_commit(self, revision: str) -> str:
        """Return the SHA of `revision`, or an empty string if the clone does not have it."""
        return self.try_git("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def read_parents(self, commit: str) -> list[str]:
        """Return the parent SHAs in the `commit` object, since git hides the parents that a shallow clone lacks."""
        header = self.run_git("cat-file", "commit", commit).partition("\n\n")[0]
        return [line.removeprefix("parent ") for line in header.split("\n") if line.startswith("parent ")]

    def find_merge_bases(self, first_commit: str, second_commit: str) -> list[str]:
        return self.try_git("merge-base", "--all", "--end-of-options", first_commit, second_commit).split()

    def is_shallow(self) -> bool:
        return self.run_git("rev-parse", "--is-shallow-repository") == "true"

    def is_sparse(self) -> bool:
        return self.try_git("config", "--type=bool", "core.sparseCheckout") == "true"

    def get_git_path(self, name: str) -> Path:
        return self.root / self.run_git("rev-parse", "--git-path", name)

    def list_remote_refs(self, *names: str) -> dict[str, str]:
        """Return the SHA of each of origin's refs that matches one of `names`."""
        ref_pairs = (
            line.split("\t") for line in self._try_remote_git("ls-remote", "--", "origin", *names).split("\n") if line
        )
        return {name: sha for sha, name in ref_pairs}

    def fetch_commit(self, commit: str) -> bool:
        """Fetch `commit` if it is missing, and return whether the clone has it afterwards."""
        if not self.resolve_commit(commit):
            self.fetch_with_parents(commit)
        return bool(self.resolve_commit(commit))

    def fetch_with_parents(self, commit: str) -> None:
        # In a deeper clone, --depth would truncate history that later steps rely on.
        if self._was_one_commit_deep and self.is_shallow():
            self._fetch_objects([commit], "--depth=2")
        else:
            self._fetch_objects([commit])

    def fetch_history(self, *commits: str) -> None:
        if self.is_shallow():
            self._fetch_objects([self.head, *commits], "--unshallow")

    def fetch_merge_bases(self, commit: str, base: str) -> list[str]:
        """Return the merge bases of `commit` and `base`, fetching as much history as that requires."""
        if self._was_one_commit_deep and self.find_merge_bases(commit, base) != [base]:
            self.fetch_with_parents(commit)
        # In a shallow clone, any result other than `base` may be older than the true merge base.
        if self.find_merge_bases(commit, base) != [base]:
            self.fetch_history(base)
        return self.find_merge_bases(commit, base)

    def fetch_files(self, *commits: str) -> bool:
        """Fetch the trees and blobs of `commits` that a partial clone lacks. Return whether none is still missing."""
        # The blobs of a missing tree are unknown until it is fetched, so they need a second pass.
        for _ in ("trees", "blobs"):
            if not (missing := self._list_missing_objects(commits)):
                return True
            self._fetch_objects(missing, "--filter=blob:none", negotiation="noop")
        return not self._list_missing_objects(commits)

    def format_fetch_error(self, missing_description: str, alternative_fix: str) -> str:
        """Return the message for a failed fetch of `missing_description`, with git's error and the fixes."""
        error_detail = f" ({self._last_remote_error})" if self._last_remote_error else ""
        return (
            f"The clone lacks {missing_description}, and fetching from origin did not help{error_detail}. "
            f"Keep `persist-credentials` on in actions/checkout, or {alternative_fix}."
        )

    def _list_missing_objects(self, commits: tuple[str, ...]) -> list[str]:
        output = self.run_git("rev-list", "--objects", "--no-object-names", "--no-walk", "--missing=print", *commits)
        return [line.removeprefix("?") for line in output.split() if line.startswith("?")]

    def _fetch_objects(self, objects: list[str], *options: str, negotiation: str = "default") -> None:
        setting = f"fetch.negotiationAlgorithm={negotiation}"
        stdin_text = "".join(f"{name}\n" for name in objects)
        self._try_remote_git(
            "-c",
            setting,
            "fetch",
            "--quiet",
            *_OBJECTS_ONLY_OPTIONS,
            *options,
            "--stdin",
            "origin",
            stdin_text=stdin_text,
        )

    def _try_remote_git(self, *arguments: str, stdin_text: str = "") -> str:
        """Run git with network access. On failure, record the error and return an empty string.

        The caller decides whether that is fatal, by checking which objects the clone has afterwards.
        """
        try:
            return run_git(self.root, *arguments, env=os.environ | {"GIT_TERMINAL_PROMPT": "0"}, stdin_text=stdin_text)
        except GitError as error:
            self._last_remote_error = str(error)
            return ""
