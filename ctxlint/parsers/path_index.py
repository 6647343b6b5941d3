"""An index for matching many lists of `.gitignore` patterns against many paths, without testing every pair."""

import re
from collections.abc import Iterable, Sequence

from ctxlint.parsers.globs import IgnoreMatcher

_WILDCARD = re.compile(r"[*?\[\]\\]")


def _get_extension_glob(name: str) -> str:
    """Return the extension of `name` as a glob: `*.ts` for `a.test.ts`."""
    return f"*.{name.rpartition('.')[2]}"


def _split_pattern(pattern: str) -> list[str]:
    return [name for name in pattern.rstrip(" \r").removeprefix("!").split("/") if name]


def _get_index_keys(pattern: str) -> list[str]:
    """Return the names and extensions that every match of `pattern` has: `src` and `*.ts` for `src/**/*.ts`."""
    keys = []
    for name in _split_pattern(pattern.lower()):
        if not _WILDCARD.search(name):
            keys.append(name)
        elif "." in name and not _WILDCARD.search(name.rpartition(".")[2]):
            keys.append(_get_extension_glob(name))
    return keys


class PathIndex:
    """Indexes `paths` by the name and the extension of each of their components."""

    def __init__(self, paths: list[str]) -> None:
        self._paths = paths
        self._paths_by_key: dict[str, list[str]] = {}
        for path in paths:
            names = path.lower().split("/")
            for key in {*names, *(_get_extension_glob(name) for name in names if "." in name)}:
                self._paths_by_key.setdefault(key, []).append(path)

    def find_matches(self, patterns: Sequence[str], base_directory: str = "") -> list[str]:
        """Return the paths that match `patterns`, which are relative to `base_directory` (empty, or ending in `/`)."""
        candidates: set[str] = set()
        for pattern in patterns:
            if not pattern.startswith("!"):
                keys = _get_index_keys(pattern) + _split_pattern(base_directory.lower())
                smallest_bucket = min([self._paths, *(self._paths_by_key.get(key, []) for key in keys)], key=len)
                candidates.update(smallest_bucket)
        relative_paths = [path.removeprefix(base_directory) for path in candidates if path.startswith(base_directory)]
        return (
            [base_directory + path for path in IgnoreMatcher(patterns).filter_files(relative_paths)]
            if relative_paths
            else []
        )


def select_representative_paths(paths: list[str], patterns: Iterable[str]) -> list[str]:
    """Return the first of each group of `paths` that share a directory and whose names match the same `patterns`."""
    names = PathIndex(list({path.rpartition("/")[2] for path in paths}))
    patterns_by_name: dict[str, str] = {}
    for last_component in {component for pattern in patterns for component in _split_pattern(pattern)[-1:]}:
        for name in names.find_matches([f"/{last_component}"]):
            patterns_by_name[name] = f"{patterns_by_name.get(name, '')}/{last_component}"
    representatives: dict[tuple[str, str], str] = {}
    for path in paths:
        directory, _, name = path.rpartition("/")
        representatives.setdefault((directory, patterns_by_name.get(name, "")), path)
    return list(representatives.values())
