"""Finds renames and deletions of missing files in git's history.

A shallow clone has no history, so the result may change the message of a finding but not whether it is reported.
"""

import re

from ctxlint.filesystem import git

_MAX_PATHS = 100  # per git command, because a command line has a maximum length
_EMPTY_BLOB_PREFIXES = ("e69de29bb2d1d6434b8b", "473a0f4c3be8a93681a2")  # SHA-1 and SHA-256 prefixes
# One entry of `git log --raw -z`.
_REMOVAL_PATTERN = r"""(?x)
    :\d{6}\ \d{6}\ (?P<blob>\w+)\ \w+\                  # :100644 100644 5716ca5 5716ca5
    (?: D\0 (?P<deleted>[^\0]+)\0                       # D a.py
      | R\d+\0 (?P<old>[^\0]+)\0 (?P<new>[^\0]+)\0 )    # R100 a.py b.py
"""


class GitHistory:
    def __init__(self, root: str) -> None:
        self._root = root
        self._renames: dict[str, str | None] | None = None

    @property
    def was_read(self) -> bool:
        return self._renames is not None

    def find_renames(self, missing_paths: list[str]) -> dict[str, str | None]:
        """Map the old path of each file that matches `missing_paths` to its new path, or to None if it was deleted.

        An old path matches if it contains one of `missing_paths`. git runs once, so later calls return the first
        result.
        """
        if self._renames is None:
            patterns = ["*" + re.sub(r"[^\w./-]", "?", path) + "*" for path in missing_paths[:_MAX_PATHS]]
            self._renames = {}
            for removal in re.finditer(_REMOVAL_PATTERN, git.read_removal_log(self._root, patterns)):
                self._renames.setdefault(removal["deleted"] or removal["old"], _get_renamed_path(removal))
        return self._renames


def _get_renamed_path(removal: re.Match[str]) -> str | None:
    """Return the new path in the log entry `removal`, or None for a deletion.

    git reports any two empty files as a rename, so an empty file counts as renamed only if its base name is unchanged.
    """
    old_path, new_path = removal["old"], removal["new"]
    if (
        new_path
        and removal["blob"].startswith(_EMPTY_BLOB_PREFIXES)
        and old_path.rpartition("/")[2] != new_path.rpartition("/")[2]
    ):
        return None
    return new_path
