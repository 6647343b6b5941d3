"""The only code that writes users' files. The order of its steps loses no text if it is interrupted.

1. Under a lock, each file is compared with the content that the plan was made from.
2. Each new content is written to a temporary file next to its target. A full disk fails here, with nothing changed.
3. The new files are moved to their paths, and then the existing files are replaced or deleted.
"""

import contextlib
import os
import secrets
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from hashlib import sha256
from pathlib import Path

from ctxlint.errors import CtxlintError
from ctxlint.fix.change import FileChange
from ctxlint.fix.lock import lock_project

_MAX_RETRIES = 60
_RETRY_INTERVAL_SECONDS = 0.05


class OutdatedPlanError(CtxlintError):
    """Another process changed a file after the plan was made. A new plan may succeed."""


def write_changes(root: str, changes: list[FileChange]) -> None:
    """Write all `changes` below `root`, a directory with symlinks resolved, or raise `CtxlintError`."""
    if not changes:
        return
    files = [_FileWriter(root, change) for change in changes]
    for file in files:
        file.ensure_writable()
    with lock_project(root, _find_hard_linked_paths(files)):
        for file in files:
            file.ensure_unchanged()
        _write_files(sorted(files, key=lambda file: (not file.is_new, file.change.new_content is None)))


def _find_hard_linked_paths(files: list[_FileWriter]) -> list[str]:
    """Return one path for each of `files` that has several hard links, in the same lock order for every process."""
    files_by_inode: dict[tuple[int, int], _FileWriter] = {}
    for file in files:
        if file.is_new or (status := file.path.stat()).st_nlink == 1:
            continue
        first = files_by_inode.setdefault((status.st_dev, status.st_ino), file)
        if first.change.new_content != file.change.new_content:
            raise CtxlintError(
                f"{first.change.path} and {file.change.path} are hard links to one file, but need different "
                "content. Nothing was changed"
            )
    return [str(files_by_inode[inode].path) for inode in sorted(files_by_inode)]


def _write_files(files: list[_FileWriter]) -> None:
    try:
        for file in files:
            file.stage_content()
        for file in files:
            file.commit_change()
    except OSError as error:
        problem = f"cannot write {file.change.path}: {error.strerror}"
        if file.is_damaged:
            raise CtxlintError(f"{problem}. It may be incomplete; its old text is in {file.backup_path}") from None
        # After an existing file is rewritten, the new files hold the only copy of the text that moved out of it.
        if any(other.is_committed and not other.is_new for other in files):
            changed_paths = ", ".join(other.change.path for other in files if other.is_committed)
            raise CtxlintError(f"{problem}. Already changed: {changed_paths}; no text is lost") from None
        for other in files:
            other.roll_back_creation()
        raise CtxlintError(f"{problem}. Nothing was changed") from None
    finally:
        for file in reversed(files):
            file.remove_temporary_files()


class _FileWriter:
    """Writes one `FileChange` in two phases: `stage_content`, then `commit_change`."""

    def __init__(self, root: str, change: FileChange) -> None:
        self.change = change
        self.path = Path(root, change.path)
        self.is_new = change.old_content is None
        self.is_committed = False
        self.is_damaged = False
        self._root = root
        self._created_directories: list[Path] = []
        self._is_in_place = False
        # The temporary file's name is the same in every run, so the next run deletes one that a killed run left. The
        # backup's name is random, because it may hold the only copy of the old text.
        self._temporary_path = self.path.parent / f".ctxlint-{sha256(os.fsencode(self.path.name)).hexdigest()[:12]}.new"
        self.backup_path = self.path.parent / f".ctxlint-{secrets.token_hex(6)}.old"

    def ensure_writable(self) -> None:
        if Path(os.path.realpath(self.path)) != self.path or not self.path.is_relative_to(self._root):
            raise CtxlintError(f"{self.change.path} is behind a symlink or outside the repository. Nothing was changed")
        if not self.is_new and not os.access(self.path, os.R_OK | os.W_OK):
            raise CtxlintError(f"{self.change.path} is read-only or missing. Nothing was changed")

    def ensure_unchanged(self) -> None:
        name = self.change.path
        if self.is_new:
            if os.path.lexists(self.path):
                raise OutdatedPlanError(f"{name} already exists. Nothing was changed")
        elif self.path.read_bytes() != self.change.old_content:
            raise OutdatedPlanError(f"{name} has changed since the plan was made. Nothing was changed; run again")

    def stage_content(self) -> None:
        if self.change.new_content is None:
            return
        for directory in reversed(self.path.parents):
            if not directory.is_dir():
                directory.mkdir()
                self._created_directories.append(directory)
        self._temporary_path.unlink(missing_ok=True)
        if self.change.old_content is None:
            with _create_file(self._temporary_path, 0o666) as descriptor:
                if self.change.moved_from:
                    shutil.copymode(Path(self._root, self.change.moved_from), self._temporary_path)
                _write_content(descriptor, self.change.new_content)
            return
        with _create_file(self._temporary_path, 0o600) as descriptor:
            # Renaming the temporary file over the target would break its hard links or change its owner.
            self._is_in_place = self.path.stat().st_nlink > 1 or not _copy_owner(self.path, self._temporary_path)
            if not self._is_in_place:
                shutil.copystat(self.path, self._temporary_path)
                _write_content(descriptor, self.change.new_content)
        if self._is_in_place:
            with _create_file(self.backup_path, 0o600) as descriptor:
                _write_content(descriptor, self.change.old_content)
            _sync_directory(self.path.parent)

    def commit_change(self) -> None:
        if self.change.new_content is None:
            _retry_while_open(self.path.unlink)
        elif self.is_new:
            _rename_without_replacing(self._temporary_path, self.path)
        elif self._is_in_place:
            self._overwrite_in_place()
        else:
            _retry_while_open(lambda: os.replace(self._temporary_path, self.path))
        self.is_committed = True
        for entry in (self.path, *self._created_directories):
            _sync_directory(entry.parent)

    def _overwrite_in_place(self) -> None:
        assert self.change.old_content is not None and self.change.new_content is not None
        with open(self.path, "r+b") as file:
            self.is_damaged = True
            try:
                _write_content(file.fileno(), self.change.new_content)
            except BaseException:
                _write_content(file.fileno(), self.change.old_content)
                self.is_damaged = False
                raise
            self.is_damaged = False

    def roll_back_creation(self) -> None:
        if self.is_new and self.is_committed:
            self.path.unlink()

    def remove_temporary_files(self) -> None:
        with contextlib.suppress(OSError):
            self._temporary_path.unlink(missing_ok=True)
            if not self.is_damaged:
                self.backup_path.unlink(missing_ok=True)
            for directory in reversed(self._created_directories):
                directory.rmdir()  # fails if the directory is not empty


def _retry_while_open(operation: Callable[[], None]) -> None:
    """Call `operation`, and on Windows retry it while it raises `PermissionError`.

    Windows cannot replace or delete an open file, and another run or a virus scanner may have it open briefly.
    """
    if sys.platform == "win32":
        for _ in range(_MAX_RETRIES):
            with contextlib.suppress(PermissionError):
                return operation()
            time.sleep(_RETRY_INTERVAL_SECONDS)
    return operation()


@contextlib.contextmanager
def _create_file(path: Path, mode: int) -> Iterator[int]:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        yield file.fileno()


def _write_content(descriptor: int, content: bytes) -> None:
    """Replace the file's content with `content`, and sync it.

    Truncation comes last, so that the old content's blocks are still allocated if a write fails.
    """
    os.lseek(descriptor, 0, os.SEEK_SET)
    remaining = content
    while remaining:
        remaining = remaining[os.write(descriptor, remaining) :]
    os.ftruncate(descriptor, len(content))
    os.fsync(descriptor)


def _copy_owner(source: Path, target: Path) -> bool:
    """Give `target` the owner and group of `source`, and return whether that was permitted."""
    source_status, target_status = source.stat(), target.stat()
    if sys.platform != "win32" and (source_status.st_uid, source_status.st_gid) != (
        target_status.st_uid,
        target_status.st_gid,
    ):
        try:
            os.chown(target, source_status.st_uid, source_status.st_gid)
        except OSError:
            return False
    return True


def _rename_without_replacing(temporary_path: Path, path: Path) -> None:
    try:
        os.link(temporary_path, path)
    except OSError:
        if os.path.lexists(path):
            raise
        # The file system has no hard links, as on a FAT drive.
        os.rename(temporary_path, path)
    else:
        temporary_path.unlink()


def _sync_directory(directory: Path) -> None:
    """Flush the entries of `directory` to disk, so that they survive a power failure.

    Errors are ignored, since Windows and some network drives do not support this.
    """
    with contextlib.suppress(OSError):
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
