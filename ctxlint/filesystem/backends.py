"""The file systems that can back a `FileTree`: the disk, a fresh clone, or either with pending edits."""

import os
import stat
import sys
from bisect import bisect_left
from collections.abc import Mapping
from typing import Literal, Protocol

from ctxlint.filesystem import paths
from ctxlint.filesystem.file_list import FileList
from ctxlint.filesystem.git_index import LINK_MODE, SUBMODULE_MODE
from ctxlint.filesystem.layout import FileLayout

type EntryKind = Literal[
    "file",
    "directory",
    "link",
    "text-link",  # a symlink that git checked out as a file that contains its target
    "other",  # a pipe, a socket or a device
    "submodule",  # a submodule
    "unfetched",  # left out of a sparse checkout, and missing from a partial clone
]
# The virtual root of a clone, whose real location differs for each user. No import or symlink can re-enter it from
# outside.
CLONE_ROOT = "/<clone>"
MAX_LINK_BYTES = 4096
_SORTS_AFTER_SLASH = chr(ord("/") + 1)


class FileSystem(Protocol):
    """File queries on absolute paths whose ancestor directories are not symlinks."""

    def get_kind(self, path: str) -> EntryKind | None: ...
    def read_link(self, path: str) -> str: ...
    def list_directory(self, directory: str) -> list[str]: ...
    def read_bytes(self, path: str, max_bytes: int) -> bytes: ...
    def list_files(self) -> list[str]:
        """Return the repository's files, sorted and relative to its root."""

    def is_creation_blocked(self, path: str) -> bool:
        """Whether something exists at `path` on this machine, or git would ignore a new file there."""

    def has_filter(self, path: str) -> bool:
        """Whether the repository passes the file at `path`, which need not exist, through a git filter."""


class DiskFileSystem:
    """All the files on this machine's disk."""

    def __init__(self, file_list: FileList) -> None:
        self._file_list = file_list

    def to_native_path(self, path: str) -> str:
        return paths.to_native(path)

    def get_kind(self, path: str) -> EntryKind | None:
        try:
            status = os.lstat(self.to_native_path(path))
        except OSError, ValueError:
            return None
        if sys.platform == "win32" and status.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT:
            return "link"  # a junction, which `lstat` reports as a directory
        mode = status.st_mode
        if stat.S_ISREG(mode):
            return "file"
        if stat.S_ISDIR(mode):
            return "directory"
        return "link" if stat.S_ISLNK(mode) else "other"

    def read_link(self, path: str) -> str:
        return os.readlink(self.to_native_path(path)).replace(os.sep, "/")

    def list_directory(self, directory: str) -> list[str]:
        try:
            return sorted(os.listdir(self.to_native_path(directory)))
        except OSError:
            return []

    def read_bytes(self, path: str, max_bytes: int) -> bytes:
        with open(self.to_native_path(path), "rb") as file:
            return file.read(min(os.fstat(file.fileno()).st_size, max_bytes))

    def list_files(self) -> list[str]:
        return self._file_list.files

    def is_creation_blocked(self, path: str) -> bool:
        native_path, root = os.path.normpath(self.to_native_path(path)), self._file_list.root
        if os.path.lexists(native_path) or os.path.realpath(native_path) != native_path:
            return True
        if not native_path.startswith(os.path.join(root, "")):
            return False
        return self._file_list.would_ignore(paths.make_native_relative(native_path, root))

    def has_filter(self, path: str) -> bool:
        relative_path = paths.make_native_relative(self.to_native_path(path), self._file_list.root)
        return not relative_path.startswith("../") and self._file_list.has_filter(relative_path)


def strip_clone_root(path: str) -> str:
    """Return `path` relative to `CLONE_ROOT`."""
    return path[len(CLONE_ROOT) + 1 :]


def get_listed_kind(files: list[str], path: str) -> EntryKind | None:
    """Return whether the clone's `path` is a file or a directory according to the sorted `files`, or None."""
    if not path.startswith(CLONE_ROOT + "/"):
        return "directory" if path == CLONE_ROOT else None
    relative_path = strip_clone_root(path)
    position = bisect_left(files, relative_path)
    if position < len(files) and files[position] == relative_path:
        return "file"
    position = bisect_left(files, relative_path + "/", position)
    return "directory" if position < len(files) and files[position].startswith(relative_path + "/") else None


def get_listed_names(files: list[str], directory: str) -> list[str]:
    """Return the names of the entries of the clone's `directory`, according to the sorted `files`."""
    if not paths.is_inside(directory, CLONE_ROOT):
        return []
    prefix = strip_clone_root(f"{directory}/")
    names, position = set(), bisect_left(files, prefix)
    while position < len(files) and files[position].startswith(prefix):
        name, slash, _ = files[position][len(prefix) :].partition("/")
        names.add(name)
        if slash:  # a subdirectory: skip all the files in it
            position = bisect_left(files, prefix + name + _SORTS_AFTER_SLASH, position)
        else:
            position += 1
    return sorted(names)


class CloneFileSystem(DiskFileSystem):
    """The work tree as a fresh clone would have it: only the files that git lists.

    git supplies what this checkout lacks: files outside a sparse checkout, and symlinks checked out as text files.
    """

    def __init__(self, file_list: FileList, layout: FileLayout) -> None:
        super().__init__(file_list)
        self._layout = layout
        # Files that were read completely to detect their kind, cached for the next read.
        self._small_files: dict[str, bytes] = {}

    def to_native_path(self, path: str) -> str:
        return self._file_list.root + path[len(CLONE_ROOT) :]

    def get_kind(self, path: str) -> EntryKind | None:
        kind_in_list = get_listed_kind(self.list_files(), path)
        if not path.startswith(CLONE_ROOT + "/"):
            return kind_in_list
        if not kind_in_list:
            # git lists no pipes or empty directories, but one with the name of a memory file must be reported.
            unlisted_kind = super().get_kind(path) if paths.get_name(path) in self._layout.shared_memory_files else None
            return unlisted_kind if unlisted_kind in ("other", "directory") else None
        disk_kind = super().get_kind(path)
        if kind_in_list == "directory":
            return disk_kind or "directory"
        return self._get_listed_file_kind(path, disk_kind)

    def _get_listed_file_kind(self, path: str, disk_kind: EntryKind | None) -> EntryKind | None:
        relative_path = strip_clone_root(path)
        if disk_kind is None:
            return (
                self._get_staged_kind(relative_path) if relative_path in self._file_list.sparse_excluded_files else None
            )
        layout = self._layout
        # A local memory file inside the configuration directory stays visible, so that a rule can report it.
        is_misplaced = path.endswith(f"/{layout.config_directory}/{layout.local_memory_file}")
        is_user_scope = paths.get_name(path) in layout.user_scope_files and not is_misplaced
        if is_user_scope and not self._file_list.is_tracked(relative_path):
            return None
        if disk_kind == "directory":
            return "directory" if get_listed_names(self.list_files(), path) else "submodule"
        return "text-link" if disk_kind == "file" and self._is_text_link(path) else disk_kind

    def _get_staged_kind(self, relative_path: str) -> EntryKind:
        index_entry = self._file_list.index.entries[relative_path]
        if index_entry.mode == SUBMODULE_MODE:
            return "submodule"
        if self._file_list.index.blob_reader.read_blob(index_entry.object_id, max_bytes=0) is None:
            return "unfetched"
        return "link" if index_entry.mode == LINK_MODE else "file"

    def _is_text_link(self, path: str) -> bool:
        """Whether `path` is a symlink that git checked out as a text file.

        Querying git starts a process, so it is done only for a file whose content could be a link target.
        """
        try:
            if not 0 < os.path.getsize(self.to_native_path(path)) < MAX_LINK_BYTES:
                return False
            content = self._small_files[path] = super().read_bytes(path, MAX_LINK_BYTES)
        except OSError:
            return False
        index, relative_path = self._file_list.index, strip_clone_root(path)
        if b"\n" in content or not self._file_list.is_tracked(relative_path) or not index.links_are_text:
            return False
        return relative_path in index.entries and index.entries[relative_path].mode == LINK_MODE

    def read_link(self, path: str) -> str:
        if super().get_kind(path) == "link":
            return super().read_link(path)
        return os.fsdecode(self.read_bytes(path, MAX_LINK_BYTES))

    def list_directory(self, directory: str) -> list[str]:
        return get_listed_names(self.list_files(), directory)

    def read_bytes(self, path: str, max_bytes: int) -> bytes:
        if path in self._small_files:
            return self._small_files.pop(path)[:max_bytes]
        relative_path, index = strip_clone_root(path), self._file_list.index
        if relative_path in self._file_list.sparse_excluded_files and super().get_kind(path) is None:
            return index.blob_reader.read_blob(index.entries[relative_path].object_id, max_bytes) or b""
        return super().read_bytes(path, max_bytes)


class OverlayFileSystem:
    """Overlays `contents` on `file_system`. Each entry writes a file, or removes it if its content is None."""

    def __init__(self, file_system: FileSystem, root: str, contents: Mapping[str, bytes | None]) -> None:
        self._file_system, self._root = file_system, root
        self._contents = {path: content for path, content in contents.items() if content is not None}
        self._removed_paths = contents.keys() - self._contents.keys()
        self._directories = {
            directory for path in self._contents for directory in paths.list_directories_down_to(paths.get_parent(path))
        }

    def get_kind(self, path: str) -> EntryKind | None:
        if path in self._removed_paths:
            return None
        if path in self._contents:
            return "file"
        return "directory" if path in self._directories else self._file_system.get_kind(path)

    def read_link(self, path: str) -> str:
        return self._file_system.read_link(path)

    def list_directory(self, directory: str) -> list[str]:
        added_names = (
            paths.get_name(path)
            for path in (*self._contents, *self._directories)
            if paths.get_parent(path) == directory
        )
        existing_names = (
            name
            for name in self._file_system.list_directory(directory)
            if f"{directory}/{name}" not in self._removed_paths
        )
        return sorted({*existing_names, *added_names} - {""})

    def read_bytes(self, path: str, max_bytes: int) -> bytes:
        return (
            self._contents[path][:max_bytes]
            if path in self._contents
            else self._file_system.read_bytes(path, max_bytes)
        )

    def list_files(self) -> list[str]:
        added_paths = [
            path
            for path in self._contents
            if paths.is_inside(path, self._root) and not self._file_system.get_kind(path)
        ]
        files = sorted(self._file_system.list_files() + [paths.make_relative(path, self._root) for path in added_paths])
        return (
            [path for path in files if f"{self._root}/{path}" not in self._removed_paths]
            if self._removed_paths
            else files
        )

    def is_creation_blocked(self, path: str) -> bool:
        return self._file_system.is_creation_blocked(path)

    def has_filter(self, path: str) -> bool:
        return self._file_system.has_filter(path)
