"""Reads git's index, and the settings that convert blobs to work tree files. Each query runs on first use."""

import os
import re
from functools import cached_property
from typing import NamedTuple

from ctxlint.filesystem import git
from ctxlint.filesystem.git_history import GitHistory

LINK_MODE = "120000"
SUBMODULE_MODE = "160000"
# One entry of `git ls-files --stage --debug -z`.
_ENTRY_PATTERN = r"""(?x)
    (?P<mode>\d{6})\ (?P<object>\w+)\ \d\t(?P<path>[^\0]*)\0    # 100644 5716ca5 0<tab>CLAUDE.md
    .*\n                                                         #   ctime: 1700000000:0
    \ +mtime:\ (?P<seconds>\d+):(?P<nanoseconds>\d+)\n           #   mtime: 1700000000:0
    .*\n.*\n                                                     #   dev and ino, uid and gid
    \ +size:\ (?P<size>\d+)                                      #   size: 12
"""


class GitIndexEntry(NamedTuple):
    """A file in the index. `size` and `modified_ns` are those of the work tree's file when git last examined it."""

    mode: str
    object_id: str
    size: int
    modified_ns: int


class GitIndex:
    def __init__(self, root: str) -> None:
        self._root = root
        self.blob_reader = git.GitBlobReader(root)
        self.history = GitHistory(root)

    @cached_property
    def entries(self) -> dict[str, GitIndexEntry]:
        return {
            match["path"]: GitIndexEntry(
                mode=match["mode"],
                object_id=match["object"],
                size=int(match["size"]),
                modified_ns=int(match["seconds"]) * 10**9 + int(match["nanoseconds"]),
            )
            for match in re.finditer(_ENTRY_PATTERN, git.read_index(self._root))
        }

    @cached_property
    def links_are_text(self) -> bool:
        """Whether git checks out each symlink as a file that contains its target, the default on Windows."""
        return git.get_boolean_config(self._root, "core.symlinks") is False

    @cached_property
    def _smudge_filters(self) -> set[str]:
        keys = git.list_config_keys(self._root, r"^filter\..*\.(smudge|process)$")
        return {key.removeprefix("filter.").rpartition(".")[0] for key in keys}

    def get_conversion_attributes(self, paths: list[str]) -> dict[str, dict[str, str]]:
        """Return the attributes that make each of `paths` differ from its blob, other than in line endings."""
        return git.get_attributes(self._root, paths, "filter", "ident", "working-tree-encoding")

    def has_smudge_filter(self, conversions: dict[str, str]) -> bool:
        """Whether the attributes in `conversions` name a filter that runs a program on checkout."""
        return conversions.get("filter") in self._smudge_filters

    def get_lfs_object_path(self, digest: str) -> str:
        """Return the path at which Git LFS stores the object whose SHA-256 is `digest`."""
        return os.path.join(git.get_common_directory(self._root), "lfs", "objects", digest[:2], digest[2:4], digest)
