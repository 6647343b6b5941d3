"""Reads and writes the entries of ctxlint's cache directory.

An entry is read only if its checksum matches: it is complete, and the same build of ctxlint wrote it.
"""

import contextlib
import os
import sys
from collections.abc import Iterable
from functools import cache

from ctxlint.filesystem.recording import compute_digest

MAX_ENTRIES = 200  # above this count, the oldest entries are evicted
EVICTION_COUNT = 100
ENTRY_NAME_LENGTH = 32


def get_entry_path(key: list[str], suffix: str) -> str | None:
    """Return the path of the cache entry for `key`, or None if caching is disabled."""
    if os.environ.get("CTXLINT_NO_CACHE") or not os.path.isabs(_get_cache_directory()):
        return None
    return os.path.join(_get_cache_directory(), compute_digest(key)[:ENTRY_NAME_LENGTH] + suffix)


def is_in_repository(path: str, roots: Iterable[str]) -> bool:
    """Whether `path` is inside one of the repositories at `roots`.

    A run must not write to a repository, even one that contains the user's cache directory.
    """
    return os.path.realpath(path).startswith(tuple(os.path.join(root, "") for root in roots))


def read_entry(path: str) -> bytes | None:
    """Return the content of the entry at `path`, or None if it is unreadable or its checksum does not match."""
    try:
        with open(path, "rb") as file:
            checksum, _, content = file.read().partition(b"\n")
        return content if checksum == _compute_checksum(content) else None
    except OSError:
        return None


def write_entry(path: str, content: bytes) -> None:
    """Write `content` to the entry at `path`, and evict old entries. File system errors are ignored."""
    with contextlib.suppress(OSError):
        os.makedirs(_get_cache_directory(), mode=0o700, exist_ok=True)
        # Parallel runs may overwrite each other. The checksum then fails, and the next run rewrites the entry.
        with open(path, "wb") as file:
            file.write(_compute_checksum(content) + b"\n" + content)
        entries = list(os.scandir(_get_cache_directory()))
        if len(entries) > MAX_ENTRIES:
            for old_entry in sorted(entries, key=lambda entry: entry.stat().st_mtime)[:EVICTION_COUNT]:
                os.unlink(old_entry.path)


def _get_cache_directory() -> str:
    platform_caches = {"win32": os.environ.get("LOCALAPPDATA", ""), "darwin": os.path.expanduser("~/Library/Caches")}
    cache_home = os.environ.get("XDG_CACHE_HOME") or platform_caches.get(sys.platform) or os.path.expanduser("~/.cache")
    return os.path.join(cache_home, "ctxlint")


def _compute_checksum(content: bytes) -> bytes:
    return compute_digest(_compute_build_digest().encode() + content).encode()


@cache
def _compute_build_digest() -> str:
    """Return a digest that identifies this build of ctxlint and its libraries.

    The version number is not enough, because it stays the same from commit to commit.
    """
    package_directory = os.path.dirname(os.path.dirname(__file__))
    library_directories = sys.path[1:]  # installing a package changes its directory's mtime
    build_inputs = [sys.version]
    for path in (
        *_list_files_below(package_directory),
        *_list_files_below(os.path.join(package_directory, "..", "rules")),
        *library_directories,
    ):
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            stat = os.stat(path)
            build_inputs.append(f"{path} {stat.st_mtime_ns} {stat.st_size}")
    return compute_digest(build_inputs)


def _list_files_below(root: str) -> list[str]:
    files = []
    for directory, subdirectories, names in os.walk(root):
        subdirectories[:] = [name for name in subdirectories if name != "__pycache__"]
        files += [f"{directory}/{name}" for name in names]
    return files
