"""Hashing, parsing and paths shared by the snapshot files of MCP servers and of hooks."""

import json
from collections.abc import Callable
from typing import Any
lazy from hashlib import sha256

from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.diagnostics import IgnoredJsonFile, IgnoredJsonFileCode
from ctxlint.filesystem import paths
from ctxlint.parsers import json_text

DIGEST_LENGTH = 16


class SnapshotError(ValueError):
    """A snapshot file is malformed, or has an unsupported version."""


def compute_digest(value: Any) -> str:
    """Return a truncated SHA-256 of `value` as JSON. Snapshots store it, so the encoding must not change."""
    return sha256(json.dumps(value).encode()).hexdigest()[:DIGEST_LENGTH]


def parse_versioned_json(text: str, version: int) -> dict[str, Any]:
    """Return the JSON object in `text`. Raise `SnapshotError` if it is invalid or its version is not `version`."""
    try:
        document = json_text.parse_object(text)
    except json_text.JsonError as error:
        raise SnapshotError(f"line {error.line_number}: {error}") from None
    if document.get("version") != version:
        raise SnapshotError(f"its format is not version {version}; a newer ctxlint may have written it")
    return document


def load_entries[Entries](state: LoadState, path: str, parse_file: Callable[[str | None], Entries]) -> Entries:
    """Return the entries of the snapshot file at `path`. An invalid file has none, and adds a diagnostic."""
    text = state.tree.read_text(path)
    if text is not None:
        state.snapshot_files.append(state.tree.to_display_path(path))
    try:
        return parse_file(text)
    except SnapshotError as error:
        state.diagnostics.add(IgnoredJsonFile(IgnoredJsonFileCode.SNAPSHOT, state.reader.get_span(path), str(error)))
        return parse_file(None)


def is_shared_file(state: LoadState, path: str) -> bool:
    """Return whether a fresh clone has `path`. If so, the snapshot of what it configures belongs in the repository."""
    return not state.environment.is_user_scope or state.search_paths.is_in_fresh_clone(path)


def get_user_snapshot_path(state: LoadState, kind: str, scope_path: str) -> str:
    """Return the path, in the user's state directory, of the `kind` snapshots for `scope_path`, such as a project."""
    assert state.tree.home
    state_directory = state.environment.env.get("XDG_STATE_HOME") or f"{state.tree.home}/.local/state"
    return paths.join(state.tree.home, f"{state_directory}/ctxlint/{kind}-{compute_digest(scope_path)}.json")
