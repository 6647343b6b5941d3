"""Indexes memory files by their `paths` scope, so that a read matches each distinct scope once."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ctxlint.agents.claude_code.loader.memory.import_expansion import MemoryFile
from ctxlint.agents.claude_code.loader.search_paths import SearchPaths
from ctxlint.filesystem import paths
from ctxlint.parsers.globs import IgnoreMatcher


class PathScope(NamedTuple):
    base_directory: str  # `patterns` are relative to it
    patterns: tuple[str, ...]

    def matches_path(self, path: str) -> bool:
        return paths.is_inside(path, self.base_directory) and IgnoreMatcher(self.patterns).matches_file(
            paths.make_relative(path, self.base_directory)
        )


def build_rule_scope(search_paths: SearchPaths, base_directory: str, patterns: Sequence[str]) -> PathScope:
    """Return the scope of a rule with `patterns` relative to `base_directory`.

    Below `.claude/worktrees/NAME`, rules match as in the enclosing checkout (case `read-in-worktree-rules`).
    """
    return PathScope(paths.join("/", search_paths.strip_worktree_directory(f"{base_directory}/")), tuple(patterns))


class MemoryFileIndex:
    """The memory files that a read may load, in load order, indexed by scope."""

    def __init__(self, search_paths: SearchPaths, entries: list[MemoryFile]) -> None:
        self.entries = entries
        self._unscoped_indexes: list[int] = []
        self._indexes_by_scope: dict[PathScope, list[int]] = {}
        for index, entry in enumerate(entries):
            if entry.path_patterns:
                self._indexes_by_scope.setdefault(
                    build_rule_scope(search_paths, entry.base_directory, entry.path_patterns), []
                ).append(index)
            else:
                self._unscoped_indexes.append(index)

    def find_matching_scopes(self, path: str) -> set[PathScope]:
        return {scope for scope in self._indexes_by_scope if scope.matches_path(path)}

    def select_by_scopes(self, scopes: Iterable[PathScope]) -> list[MemoryFile]:
        """Return, in load order, the entries that are unscoped or have one of `scopes`."""
        scoped_indexes = [index for scope in scopes for index in self._indexes_by_scope.get(scope, ())]
        return [self.entries[index] for index in sorted(self._unscoped_indexes + scoped_indexes)]
