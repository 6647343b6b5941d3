"""Owns the git processes and caches of one run. Only the result cache persists after the run."""

import os
from collections.abc import Callable
from functools import cache
from typing import Any, Self, cast

from ctxlint.filesystem.file_list import FileList
from ctxlint.filesystem.result_cache import ResultCache


class Workspace:
    """A context manager for the resources of one run. A new workspace lists and reads the files again."""

    def __init__(self, persists_results: bool = False) -> None:
        self._persists_results = persists_results
        self._result_cache: ResultCache | None = None
        self._file_lists: dict[str, FileList] = {}
        self._memoized_functions: dict[Callable[..., Any], Callable[..., Any]] = {}

    def get_file_list(self, root: str, in_git: bool) -> FileList:
        """Return the file list of the repository at `root`. git runs once for each repository."""
        root = os.path.normpath(root)  # on Windows, C:/app and C:\app are one repository
        if root not in self._file_lists:
            self._file_lists[root] = FileList(root, in_git)
        return self._file_lists[root]

    def memoize[Function: Callable[..., Any]](self, function: Function) -> Function:
        """Return a memoized `function`, whose cache is shared by every environment of this run."""
        if function not in self._memoized_functions:
            self._memoized_functions[function] = cache(function)
        return cast(Function, self._memoized_functions[function])

    def get_or_compute[Result](self, operation: str, text: str, compute: Callable[[str], Result]) -> Result:
        """Return `compute(text)`, cached between runs. `ResultCache.get_or_compute` states the requirements."""
        if self._result_cache is None:
            self._result_cache = ResultCache(list(self._file_lists) if self._persists_results else [])
        return self._result_cache.get_or_compute(operation, text, compute)

    def close(self) -> None:
        if self._result_cache:
            self._result_cache.save(list(self._file_lists))
            self._result_cache = None
        for file_list in self._file_lists.values():
            file_list.close()
        self._file_lists.clear()
        self._memoized_functions.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
