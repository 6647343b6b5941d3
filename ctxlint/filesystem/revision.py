"""A file system that presents a commit as it would be checked out in this work tree, without running git filters."""

import contextlib
import os
from functools import cache

from ctxlint.errors import CtxlintError
from ctxlint.filesystem import git
from ctxlint.filesystem.backends import (
    MAX_LINK_BYTES,
    CloneFileSystem,
    EntryKind,
    get_listed_kind,
    get_listed_names,
    strip_clone_root,
)
from ctxlint.filesystem.file_list import FileList
from ctxlint.filesystem.git_index import LINK_MODE, SUBMODULE_MODE
from ctxlint.filesystem.layout import FileLayout
from ctxlint.parsers import lfs

# The placeholder for unknown content. It is not empty, because an empty CLAUDE.md would make AGENTS.md load.
UNKNOWN_CONTENT = b"?"
_MTIME_RESOLUTION_NS = 100  # the resolution of mtime on Windows; git may have recorded a finer one


class RevisionFileSystem:
    """The files of `commit`. If `commit` is None, the repository is empty."""

    def __init__(self, file_list: FileList, layout: FileLayout, commit: str | None) -> None:
        self._file_list, self._index, self._work_tree = file_list, file_list.index, CloneFileSystem(file_list, layout)
        self._entries = git.list_commit_entries(file_list.root, commit) if commit else {}
        self._files = sorted(self._entries)
        self.uncertainty_reasons: dict[str, str] = {}  # by relative path
        self._get_cached_conversions = cache(self._query_conversions)

    def _get_mode_and_object_id(self, path: str) -> tuple[str, str]:
        mode, _, object_id = self._entries[strip_clone_root(path)].split()
        return mode, object_id

    def get_kind(self, path: str) -> EntryKind | None:
        kind_in_list = get_listed_kind(self._files, path)
        if kind_in_list != "file":
            return kind_in_list
        mode, object_id = self._get_mode_and_object_id(path)
        if mode == SUBMODULE_MODE:
            return "submodule"
        if strip_clone_root(path) in self._file_list.sparse_excluded_files and self._is_staged(path, object_id):
            return self._work_tree.get_kind(path)
        if mode == LINK_MODE:
            return "text-link" if self._index.links_are_text else "link"
        return "file"

    def read_link(self, path: str) -> str:
        return os.fsdecode(self._read_blob(path, MAX_LINK_BYTES))

    def list_directory(self, directory: str) -> list[str]:
        return get_listed_names(self._files, directory)

    def list_files(self) -> list[str]:
        return self._files

    def is_creation_blocked(self, path: str) -> bool:
        """Return True, because no file can be created in a commit."""
        return True

    def has_filter(self, path: str) -> bool:
        return self._work_tree.has_filter(path)

    def read_bytes(self, path: str, max_bytes: int) -> bytes:
        blob, work_tree_content = self._read_blob(path, max_bytes), self._read_work_tree_file(path, max_bytes)
        if blob == work_tree_content:
            return blob
        if digest := lfs.parse_pointer_digest(blob):
            return self._read_lfs_object(path, digest, work_tree_content, max_bytes)
        if work_tree_content is not None and work_tree_content.replace(b"\r\n", b"\n") == blob:
            return work_tree_content if self._is_unmodified(path) else blob
        return self._apply_conversions(path, blob, work_tree_content)

    def _apply_conversions(self, path: str, blob: bytes, work_tree_content: bytes | None) -> bytes:
        """Return the content that git would check out for `blob`, under the attributes of `path`."""
        conversions = self._get_cached_conversions(os.path.splitext(path)[1]).get(strip_clone_root(path))
        if not conversions:
            return blob
        if work_tree_content is not None and self._is_unmodified(path):
            return work_tree_content
        if self._index.has_smudge_filter(conversions):
            return self._record_unknown_content(path, "its old text requires a git filter, so all of it counts as new")
        return blob

    def _query_conversions(self, extension: str) -> dict[str, dict[str, str]]:
        """Return the conversion attributes of every file with `extension`, by path.

        One git process handles them all: a change may rename thousands of files, and a process for each is slow.
        """
        return self._index.get_conversion_attributes([path for path in self._files if path.endswith(extension)])

    def _read_blob(self, path: str, max_bytes: int) -> bytes:
        content = self._index.blob_reader.read_blob(self._get_mode_and_object_id(path)[1], max_bytes)
        if content is None:
            raise CtxlintError(
                f"this clone lacks {strip_clone_root(path)} of the base revision; fetch it without --filter"
            )
        return content

    def _read_work_tree_file(self, path: str, max_bytes: int) -> bytes | None:
        """Return the work tree's content at `path`, or None if it is not a readable file.

        A path through a symlink also returns None, because the symlink may leave the repository.
        """
        native_path = self._work_tree.to_native_path(path)
        if self._work_tree.get_kind(path) != "file" or os.path.realpath(native_path) != os.path.normpath(native_path):
            return None
        with contextlib.suppress(OSError):
            return self._work_tree.read_bytes(path, max_bytes)
        return None

    def _is_staged(self, path: str, object_id: str) -> bool:
        """Whether the index entry for `path` has the blob `object_id`."""
        index_entry = self._index.entries.get(strip_clone_root(path))
        return index_entry is not None and index_entry.object_id == object_id

    def _is_unmodified(self, path: str) -> bool:
        """Whether the work tree's file at `path` is an unmodified checkout of this commit's blob."""
        if (
            not self._is_staged(path, self._get_mode_and_object_id(path)[1])
            or strip_clone_root(path) in self._file_list.sparse_excluded_files
        ):
            return False
        index_entry, file_status = (
            self._index.entries[strip_clone_root(path)],
            os.stat(self._work_tree.to_native_path(path)),
        )
        if (
            index_entry.size == file_status.st_size
            and abs(index_entry.modified_ns - file_status.st_mtime_ns) >= _MTIME_RESOLUTION_NS
        ):
            self.uncertainty_reasons[strip_clone_root(path)] = (
                "git converts it, and its size is the same, so it is assumed unchanged"
            )
        return index_entry.size == file_status.st_size

    def _read_lfs_object(self, path: str, digest: str, work_tree_content: bytes | None, max_bytes: int) -> bytes:
        """Return the Git LFS object with `digest`, from `work_tree_content` or the local LFS store."""
        if work_tree_content is not None and lfs.compute_sha256(work_tree_content) == digest:
            return work_tree_content
        with contextlib.suppress(OSError), open(self._index.get_lfs_object_path(digest), "rb") as file:
            return file.read(max_bytes)
        return self._record_unknown_content(path, "Git LFS has not fetched its old text, so all of it counts as new")

    def _record_unknown_content(self, path: str, reason: str) -> bytes:
        """Record the `reason` why the content of `path` is unknown, and return the placeholder content."""
        self.uncertainty_reasons[strip_clone_root(path)] = reason
        return UNKNOWN_CONTENT
