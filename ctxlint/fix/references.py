"""Finds the files and symlinks that refer to a file, before that is deleted or moved."""

from collections.abc import Iterable, Iterator
from itertools import islice
from urllib.parse import quote

from ctxlint.filesystem import paths
from ctxlint.filesystem.backends import DiskFileSystem
from ctxlint.filesystem.tree import MAX_READ_BYTES, FileTree
from ctxlint.model.environment import ProjectEnvironment

# An ignored directory with more files is a cache or a virtual environment, and only this many are searched.
_MAX_FILES_PER_IGNORED_DIRECTORY = 1000


def find_referrers(tree: FileTree, targets: Iterable[str], candidates: Iterable[str]) -> dict[str, list[str]]:
    """Map each real path of `targets` that has referrers to those `candidates` that link to it or contain its name."""
    encoded_names = {target: _encode_name(paths.get_name(target)) for target in targets}
    referrers: dict[str, list[str]] = {}
    for path in candidates:
        real_path, kind = tree.resolve_path(path)
        content = _read_content(tree, path) if (real_path, kind) == (path, "file") else b""
        for target, names in encoded_names.items():
            if path != target and (real_path == target or any(name in content for name in names)):
                referrers.setdefault(target, []).append(path)
    return referrers


def _encode_name(name: str) -> set[bytes]:
    """Return `name` encoded as UTF-8, as UTF-16 and for a URL."""
    encoded_name = name.encode("utf-8", "surrogateescape")
    return {encoded_name, name.encode("utf-16-le", "replace"), quote(encoded_name).encode()}


def find_ignored_referrers(environment: ProjectEnvironment, targets: Iterable[str]) -> dict[str, list[str]]:
    """Map each of `targets` to the git-ignored and user-scope files that refer to it, as paths on the local disk."""
    root = environment.host_paths.root
    listing = environment.workspace.get_file_list(paths.to_native(root), environment.in_git)
    disk_tree = FileTree(DiskFileSystem(listing), root)
    candidates = [
        disk_tree.from_display_path(path) for path in listing.files if environment.agent.layout.is_user_scope_file(path)
    ]
    for entry in listing.list_ignored_paths():
        path = disk_tree.from_display_path(entry)
        if not entry.endswith("/"):
            candidates.append(path)
        elif "/." in f"/{entry}":  # agents keep their configuration in hidden directories
            candidates += islice(_iter_files(disk_tree, path), _MAX_FILES_PER_IGNORED_DIRECTORY)
    targets_on_disk = {environment.to_host_path(target): target for target in targets}
    return {
        targets_on_disk[path]: referrers
        for path, referrers in find_referrers(disk_tree, targets_on_disk, candidates).items()
    }


def _iter_files(tree: FileTree, directory: str) -> Iterator[str]:
    """Yield the files and symlinks below `directory`, breadth first. No symlink is followed."""
    pending = [directory]
    for path in pending:  # the loop appends the entries of each directory
        if tree.file_system.get_kind(path) == "directory":
            pending += [f"{path}/{name}" for name in tree.file_system.list_directory(path)]
        else:
            yield path


def _read_content(tree: FileTree, path: str) -> bytes:
    try:
        return tree.file_system.read_bytes(path, MAX_READ_BYTES)
    except OSError:
        return b""
