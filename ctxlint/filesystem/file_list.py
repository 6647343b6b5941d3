"""Lists a repository's files with git, or without git by a directory walk that applies `.gitignore` files."""

import os
from functools import cached_property

from ctxlint.errors import CtxlintError
from ctxlint.filesystem import git
from ctxlint.filesystem.git_index import GitIndex
from ctxlint.parsers.globs import IgnoreMatcher

MAX_WALKED_FILES = 300_000
_TAG_LENGTH = len("? ")

# The `.gitignore` of each ancestor directory of a path, from the root down. A directory is `""` or `a/b/`.
type IgnoreStack = list[tuple[str, IgnoreMatcher]]


class FileList:
    """The files of the repository at `root`. git starts immediately, and runs while ctxlint's modules are imported."""

    def __init__(self, root: str, in_git: bool) -> None:
        self.root = root
        self.index = GitIndex(root)
        self.is_git_missing = False
        self._path_rules = git.GitPathRules(root)
        self._process = None
        try:
            self._process = git.start_file_listing(root) if in_git else None
        except git.GitMissingError:
            self.is_git_missing = True

    @cached_property
    def tagged_paths(self) -> str:
        """The NUL-terminated paths, each after a status letter and a space: `?` is untracked, `S` not checked out."""
        if self._process:
            return git.wait_for_output(self._process) or ""
        return "".join(f"? {path}\0" for path in _walk_files(self.root))

    @cached_property
    def files(self) -> list[str]:
        # git lists a nested repository as `directory/`, and a conflicted file once for each side.
        records = self.tagged_paths.replace("/\0", "\0").split("\0")[:-1]
        return sorted(dict.fromkeys([record[_TAG_LENGTH:] for record in records]))

    @cached_property
    def sparse_excluded_files(self) -> frozenset[str]:
        """The files that a sparse checkout leaves out."""
        if not self._has_record("S "):
            return frozenset()
        return frozenset(record[_TAG_LENGTH:] for record in self.tagged_paths.split("\0") if record.startswith("S"))

    def is_tracked(self, path: str) -> bool:
        return not self._has_record(f"? {path}\0")

    def _has_record(self, prefix: str) -> bool:
        """Whether a record of `tagged_paths` starts with `prefix`."""
        return self.tagged_paths.startswith(prefix) or f"\0{prefix}" in self.tagged_paths

    def would_ignore(self, path: str) -> bool:
        """Whether git would ignore a new file at `path`, by any of this machine's exclude files."""
        return self._process is not None and self._path_rules.would_ignore(path)

    def has_filter(self, path: str) -> bool:
        """Whether `path` has the `filter` attribute, as under git-crypt. The filter is not run."""
        return self._process is not None and self._path_rules.has_filter(path)

    def list_ignored_paths(self) -> list[str]:
        """Return the result of `git.list_ignored_paths`, or an empty list without git."""
        return git.list_ignored_paths(self.root) if self._process else []

    def close(self) -> None:
        if self._process and self._process.returncode is None:
            self._process.kill()
            self._process.communicate()
        self.index.blob_reader.close()
        self._path_rules.close()


def is_ignored_by(ignores: IgnoreStack, path: str, is_directory: bool) -> bool:
    """Whether the `.gitignore` files in `ignores` exclude `path`. The nearest file that matches decides."""
    results = (
        matcher.match_exact_path(path[len(directory) :], is_directory) for directory, matcher in reversed(ignores)
    )
    return next((result for result in results if result is not None), False)


def _read_gitignore(directory: str, entries: dict[str, os.DirEntry[str]]) -> IgnoreStack:
    """Parse the `.gitignore` among the `entries` of `directory`. Return an empty list if there is none."""
    entry = entries.get(".gitignore")
    if entry is None or not entry.is_file(follow_symlinks=False):
        return []
    with open(entry, encoding="utf-8-sig", errors="replace") as file:
        return [(directory, IgnoreMatcher(file.read().split("\n"), use_git_semantics=True))]


def _walk_files(root: str) -> list[str]:
    """Return the relative paths of the files below `root` that no `.gitignore` excludes."""
    files: list[str] = []
    pending: list[tuple[str, IgnoreStack]] = [("", [])]
    while pending:
        directory, ignores = pending.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(os.path.join(root, directory))}
            ignores = ignores + _read_gitignore(directory, entries)
        except OSError:
            continue
        is_repository = entries.pop(".git", None) is not None
        if is_repository and directory:  # like git, list a nested repository without entering it
            files.append(directory)
            continue
        for name, entry in entries.items():
            is_directory = entry.is_dir(follow_symlinks=False)
            if is_ignored_by(ignores, directory + name, is_directory):
                continue
            if is_directory:
                pending.append((f"{directory}{name}/", ignores))
            else:
                files.append(directory + name)
        if len(files) + len(pending) > MAX_WALKED_FILES:
            raise CtxlintError(
                f"{root} contains over {MAX_WALKED_FILES:,} files and git cannot list them; pass a project directory"
            )
    return files
