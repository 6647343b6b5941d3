"""Caches the results computed from each text between runs, so that an edit recomputes only the edited file.

The key of a result is a digest of the operation's name and the whole text, so a result cannot be stale. Results are
counts, offsets and classifications. A result must not contain any of the text, which may include a secret.

A repository has one entry in the cache directory, with one line for each result: its key, a space, and its JSON.
"""

import json
from collections.abc import Callable
from typing import cast

from ctxlint.filesystem import disk_cache
from ctxlint.filesystem.recording import compute_digest

MAX_ENTRY_BYTES = 1_000_000  # per entry; above this, the least recently used results are evicted
KEY_LENGTH = 32


class ResultCache:
    """The cached results for the repositories at `roots`. If `roots` is empty, nothing is read or saved."""

    def __init__(self, roots: list[str]) -> None:
        path = disk_cache.get_entry_path(roots, ".work") if roots else None
        self._path = path if path and not disk_cache.is_in_repository(path, roots) else None
        content = disk_cache.read_entry(self._path) if self._path else None
        lines = content.decode().splitlines() if content else []
        self._stored_results = {line[:KEY_LENGTH]: line[KEY_LENGTH + 1 :] for line in lines}
        self._used_results: dict[str, str] = {}

    def get_or_compute[Result](self, operation: str, text: str, compute: Callable[[str], Result]) -> Result:
        """Return `compute(text)`, from the cache if possible.

        The result must depend only on `operation` and `text`, and must be equal after a JSON round trip.
        """
        if not self._path:
            return compute(text)
        key = compute_digest([operation, text])[:KEY_LENGTH]
        if cached_json := self._used_results.get(key) or self._stored_results.get(key):
            self._used_results[key] = cached_json
            return cast(Result, json.loads(cached_json))
        result = compute(text)
        self._used_results[key] = json.dumps(result, separators=(",", ":"))
        return result

    def save(self, roots: list[str]) -> None:
        """Write the cache entry if it has new results and is outside `roots`, the repositories that the run opened."""
        new_keys = self._used_results.keys() - self._stored_results.keys()
        if not self._path or not new_keys or disk_cache.is_in_repository(self._path, roots):
            return
        unused_results = {key: result for key, result in self._stored_results.items() if key not in self._used_results}
        lines, remaining_bytes = [], MAX_ENTRY_BYTES
        for key, result in (self._used_results | unused_results).items():
            line = f"{key} {result}\n"
            if len(line) <= remaining_bytes:
                lines.append(line)
                remaining_bytes -= len(line)
        disk_cache.write_entry(self._path, "".join(lines).encode())
