"""Reads snapshot files from disk, and describes the updates to them."""

import os
from collections.abc import Callable
from typing import Literal, NamedTuple

from ctxlint.agents.claude_code.loader.snapshots import SnapshotError
from ctxlint.errors import CtxlintError
from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree
from ctxlint.model.environment import Project

type SnapshotStatus = Literal["new", "changed", "unchanged", "removed", "failed"]


class SnapshotUpdate(NamedTuple):
    """The pending write of a snapshot file that is out of date."""

    native_path: str
    old_content: bytes | None  # None if there is no file yet
    new_content: bytes


def get_snapshot_status(old_entry: object, new_entry: object) -> SnapshotStatus:
    if old_entry is None:
        return "new"
    return "unchanged" if new_entry == old_entry else "changed"


def decode_utf8(content: bytes, display_name: str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise CtxlintError(f"{display_name}: it is not UTF-8; save it as UTF-8") from None


def _resolve_writable_path(project: Project, tree: FileTree, path: str) -> str:
    """Return the native path for `path`. Raise `CtxlintError` if it leads through a symlink in the repository."""
    if not paths.is_inside(path, tree.root):
        return os.path.realpath(paths.to_native(path))
    native_path = project.to_native_path(paths.make_relative(path, tree.root))
    if os.path.realpath(native_path) != native_path:
        raise CtxlintError(f"{tree.to_display_path(path)} is a symlink, and ctxlint does not write through it")
    return native_path


class StoredSnapshotFile[Entries]:
    """A snapshot file's current content. One that cannot be parsed, such as a newer format, raises `CtxlintError`."""

    def __init__(self, project: Project, tree: FileTree, path: str, parse: Callable[[str | None], Entries]) -> None:
        self.display_path = tree.to_display_path(path)
        self._native_path = _resolve_writable_path(project, tree, path)
        self._content = None
        if os.path.isfile(self._native_path):
            with open(self._native_path, "rb") as file:
                self._content = file.read()
        try:
            self.entries = parse(None if self._content is None else decode_utf8(self._content, self.display_path))
        except SnapshotError as error:
            raise CtxlintError(f"{self.display_path}: {error}. Fix or delete the file") from None

    def create_update(self, text: str) -> SnapshotUpdate:
        # UTF-8 cannot encode a lone surrogate. `backslashreplace` writes it as a valid JSON escape.
        return SnapshotUpdate(
            self._native_path, old_content=self._content, new_content=text.encode("utf-8", "backslashreplace")
        )
