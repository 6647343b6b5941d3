"""The interface through which ctxlint reads a project's files."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from ctxlint.filesystem import paths
from ctxlint.filesystem.backends import FileSystem, OverlayFileSystem
from ctxlint.filesystem.file_list import is_ignored_by
from ctxlint.parsers.globs import IgnoreMatcher, list_path_prefixes

MAX_SYMLINK_DEPTH = 40
MAX_READ_MEBIBYTES = 64  # the most that is read from one file
MAX_READ_BYTES = MAX_READ_MEBIBYTES * 1024 * 1024
_PATH_SEPARATOR = "\0/"

type ResolvedKind = Literal[
    "file",
    "directory",
    "other",  # a pipe, a socket or a device
    "submodule",  # a submodule, or anything in one
    "unfetched",  # left out of a sparse checkout, and missing from a partial clone
    "missing",
    "dangling",  # a link to something that is missing
    "loop",  # a chain of more than MAX_SYMLINK_DEPTH links
    "outside",  # beyond the root of a clone
]


class ResolvedPath(NamedTuple):
    """The target of a path after every symlink is followed."""

    real_path: str
    kind: ResolvedKind


class FileTree:
    """Reads files from a `FileSystem`. It resolves symlinks itself, so that no read leaves a clone."""

    def __init__(self, file_system: FileSystem, root: str, home: str | None = None) -> None:
        self.file_system = file_system
        self.root = root
        self.home = home  # None except in user scope
        self.text_links: set[str] = set()  # followed symlinks that are checked out as text
        self._resolved_paths = {"/": ResolvedPath("/", "directory")}
        self._ignore_matchers: dict[str, IgnoreMatcher] = {}
        self._files_by_directory: dict[str, list[str]] = {}
        self._names_by_directory: dict[str, list[str]] = {}
        # Entry names, by directory and then by lower-case name.
        self._case_variants: dict[str, dict[str, list[str]]] = {}
        self._allowed_shares = {paths.get_network_share(root), paths.get_network_share(home or root)}

    def allow_network_share(self, path: str) -> None:
        """Permit access to the network share of `path`, if it has one. `path` must come from the user.

        Windows authenticates to a share on first access, so text in a repository must not cause an access.
        """
        self._allowed_shares.add(paths.get_network_share(path))

    def with_edits(self, contents: Mapping[str, bytes | None]) -> FileTree:
        """Return a copy of this tree with `contents`, keyed by real path, applied. A value of None removes the file."""
        return FileTree(OverlayFileSystem(self.file_system, self.root, contents), self.root, self.home)

    def resolve_path(self, path: str, link_depth: int = 0) -> ResolvedPath:
        """Follow the symlinks in the normalized absolute `path`. `link_depth` counts those already followed."""
        if resolved := self._resolved_paths.get(path):
            return resolved
        if (share := paths.get_network_share(path)) and share not in self._allowed_shares:
            return ResolvedPath(path, "missing" if self.home else "outside")
        unresolved_paths = [path]
        while (ancestor := paths.get_parent(unresolved_paths[-1])) not in self._resolved_paths:
            unresolved_paths.append(ancestor)
        resolved = self._resolved_paths[ancestor]
        for path_prefix in reversed(unresolved_paths):
            resolved = self._resolve_child(resolved, paths.get_name(path_prefix), link_depth)
            if resolved.kind != "loop":
                self._resolved_paths[path_prefix] = resolved
        return resolved

    def _resolve_child(self, directory: ResolvedPath, name: str, link_depth: int) -> ResolvedPath:
        """Resolve the entry `name` in the resolved `directory`."""
        path = f"{directory.real_path.rstrip('/')}/{name}"
        if directory.kind != "directory":
            return ResolvedPath(path, "missing" if directory.kind in ("file", "other") else directory.kind)
        kind = self.file_system.get_kind(path)
        if kind is None:
            return ResolvedPath(path, "missing" if self.home or paths.is_inside(path, self.root) else "outside")
        if kind == "file" and self.home:
            return ResolvedPath(self._restore_disk_case(path), kind)
        if kind == "text-link":
            self.text_links.add(path)
        elif kind != "link":
            return ResolvedPath(path, kind)
        return self._follow_link(path, link_depth)

    def _follow_link(self, link: str, link_depth: int) -> ResolvedPath:
        if link_depth >= MAX_SYMLINK_DEPTH:
            return ResolvedPath(link, "loop")
        target_path = paths.join(paths.get_parent(link), self.file_system.read_link(link))
        if not paths.is_inside(link, self.root):
            self.allow_network_share(target_path)
        target = self.resolve_path(target_path, link_depth + 1)
        return ResolvedPath(target.real_path, "dangling") if target.kind == "missing" else target

    def _restore_disk_case(self, path: str) -> str:
        """Return `path` with its base name in the letter case that the disk stores.

        On a case-insensitive disk, `CLAUDE.md` may open a file that is named `claude.md`.
        """
        directory, name = paths.get_parent(path), paths.get_name(path)
        if not self.file_system.get_kind(paths.join(directory, name.swapcase())):
            return path
        if directory not in self._case_variants:
            self._case_variants[directory] = {}
            for entry_name in self.file_system.list_directory(directory):
                self._case_variants[directory].setdefault(entry_name.lower(), []).append(entry_name)
        case_variants = self._case_variants[directory].get(name.lower(), [])
        return paths.join(directory, case_variants[0]) if len(case_variants) == 1 else path

    def is_file(self, path: str) -> bool:
        return self.resolve_path(path).kind == "file"

    def is_directory(self, path: str) -> bool:
        return self.resolve_path(path).kind == "directory"

    def list_directory(self, directory: str) -> list[str]:
        resolved = self.resolve_path(directory)
        if resolved.kind != "directory":
            return []
        if resolved.real_path not in self._names_by_directory:
            self._names_by_directory[resolved.real_path] = self.file_system.list_directory(resolved.real_path)
        return self._names_by_directory[resolved.real_path].copy()

    def walk_files(self, directory: str) -> Iterator[str]:
        """Yield every non-directory entry below `directory`, following symlinks and visiting each directory once."""
        visited, pending = set(), [directory]
        while pending:
            path = pending.pop()
            resolved = self.resolve_path(path)
            if resolved.kind != "directory":
                if resolved.kind != "missing":
                    yield path
            elif resolved.real_path not in visited:
                visited.add(resolved.real_path)
                pending += [f"{path}/{name}" for name in reversed(self.file_system.list_directory(resolved.real_path))]

    def read_text(self, path: str) -> str | None:
        """Return the text of the file at `path`, or None if it is missing or unreadable."""
        try:
            content = self.read_bytes(path)
        except OSError:
            return None
        return None if content is None else content.decode("utf-8-sig", "replace")

    def read_bytes(self, path: str) -> bytes | None:
        """Return the bytes of the file at `path`, or None if it is missing."""
        resolved = self.resolve_path(path)
        return self.file_system.read_bytes(resolved.real_path, MAX_READ_BYTES) if resolved.kind == "file" else None

    @cached_property
    def files(self) -> list[str]:
        """The repository's files, sorted and relative to its root."""
        return self.file_system.list_files()

    def list_files_below(self, directory: str) -> list[str]:
        """Return the repository's files at any depth below `directory`, relative to it."""
        if directory not in self._files_by_directory:
            prefix = "" if directory == self.root else f"{paths.make_relative(directory, self.root)}/"
            self._files_by_directory[directory] = [
                path[len(prefix) :] for path in self.files if path.startswith(prefix)
            ]
        return self._files_by_directory[directory]

    @cached_property
    def _joined_paths(self) -> str:
        """All paths in one string, for fast substring search: `<NUL>/README.md<NUL>/src/a.py<NUL>`."""
        return _PATH_SEPARATOR + _PATH_SEPARATOR.join(self.files) + "\0"

    def find_by_suffix(self, suffix: str, ignore_case: bool = False) -> Iterator[str]:
        """Yield the repository's files and directories whose last path components are `suffix`."""
        joined_paths = self._lowercase_joined_paths if ignore_case else self._joined_paths
        search_text = f"/{_lowercase_ascii(suffix) if ignore_case else suffix}"
        position = joined_paths.find(search_text)
        previous_path = ""
        while position >= 0:
            end = position + len(search_text)
            if joined_paths[end] in "/\0":
                start = joined_paths.rfind("\0", 0, position) + len(_PATH_SEPARATOR)
                matched_path = self._joined_paths[start:end]
                if matched_path != previous_path and self.resolve_path(f"{self.root}/{matched_path}").kind != "missing":
                    yield matched_path
                previous_path = matched_path
            position = joined_paths.find(search_text, end)

    @cached_property
    def _lowercase_joined_paths(self) -> str:
        return _lowercase_ascii(self._joined_paths)

    def is_ignored(self, path: str, is_directory: bool = False) -> bool:
        """Whether the repository's `.gitignore` files exclude `path`, which need not exist."""
        if not paths.is_inside(path, self.root) or path == self.root:
            return False
        relative_path, directory = paths.make_relative(path, self.root), ""
        ignores = []
        for path_prefix in list_path_prefixes(relative_path):
            if directory not in self._ignore_matchers:
                text = self.read_text(f"{self.root}/{directory}.gitignore") or ""
                self._ignore_matchers[directory] = IgnoreMatcher(text.split("\n"), use_git_semantics=True)
            ignores.append((directory, self._ignore_matchers[directory]))
            if is_ignored_by(ignores, path_prefix, is_directory or path_prefix != relative_path):
                return True
            directory = f"{path_prefix}/"
        return False

    def to_display_path(self, path: str) -> str:
        """Format `path` for reports: relative to the repository root, or to the home directory with `~/`."""
        if self.home and not paths.is_inside(path, self.root) and paths.is_inside(path, self.home):
            return f"~/{paths.make_relative(path, self.home)}"
        return paths.make_relative(path, self.root)

    def from_display_path(self, display_path: str) -> str:
        """Return the absolute path for `display_path`, a result of `to_display_path`."""
        if self.home and display_path.startswith("~/"):
            return paths.join(self.home, display_path.removeprefix("~/"))
        return paths.join(self.root, display_path)


def _lowercase_ascii(text: str) -> str:
    """Convert only the ASCII letters of `text` to lower case, so that every offset stays valid."""
    return text.encode("utf-8", "surrogatepass").lower().decode("utf-8", "surrogatepass")
