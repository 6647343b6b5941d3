"""The hook snapshot file: its path, its format, and matching its entries to hooks.

Format 1 is `{"version": 1, "hooks": [{"owner", "event", "command", "files", "form", "characters", "tokens"}]}`. It
holds fingerprints and counts, and no text of a command or of its output. An entry also has `discarded` if Claude Code
discards the hook's output.
"""

from enum import StrEnum
from typing import Any, NamedTuple

from ctxlint.agents.claude_code.loader import snapshots
from ctxlint.agents.claude_code.loader.hooks import discovery
from ctxlint.agents.claude_code.loader.hooks.discovery import TextHook
from ctxlint.agents.claude_code.loader.snapshots import SnapshotError
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.filesystem import paths
from ctxlint.parsers import json_text
from ctxlint.tokenizers import CLAUDE_TOKENIZERS

FILE_NAME = ".ctxlint-hooks.json"
FORMAT_VERSION = 1
SETTINGS_OWNER = "settings"
MAX_COUNT = 10**12


class HookOutputForm(StrEnum):
    """Which part of a hook's output is its text. Snapshots store the values."""

    PLAIN = "plain"  # all of standard output
    JSON = "json"  # the `additionalContext` of its JSON


class HookSnapshotEntry(NamedTuple):
    owner: str  # "settings", or "plugin:NAME"
    event: str
    command_fingerprint: str
    files_fingerprint: str  # of the files that the command references
    form: HookOutputForm
    character_count: int  # of the text, before truncation
    token_counts: dict[str, int]  # by tokenizer, after truncation
    discard_reason: str = ""  # a `DiscardReason`, if Claude Code discards any of the output


def get_owner(text_hook: TextHook) -> str:
    return f"plugin:{text_hook.plugin.name}" if text_hook.plugin else SETTINGS_OWNER


def get_snapshot_path(state: LoadState, text_hook: TextHook) -> str:
    """Return the hook's snapshot file: in the working or plugin directory if shared, else in the state directory."""
    if not text_hook.is_shared:
        return get_user_scope_path(state)
    return paths.join(text_hook.plugin.root if text_hook.plugin else state.environment.working_directory, FILE_NAME)


def get_user_scope_path(state: LoadState) -> str:
    """Return the snapshot file for user-scope hooks. It is per project, since output often depends on that."""
    return snapshots.get_user_snapshot_path(state, "hooks", state.environment.working_directory)


def group_by_snapshot_path(state: LoadState, text_hooks: list[TextHook]) -> dict[str, list[TextHook]]:
    """Return the measurable `text_hooks`, grouped by the path of their snapshot file."""
    hooks_by_path: dict[str, list[TextHook]] = {}
    for text_hook in text_hooks:
        if not text_hook.unmeasurable_reason:
            hooks_by_path.setdefault(get_snapshot_path(state, text_hook), []).append(text_hook)
    return hooks_by_path


def match_entries(text_hooks: list[TextHook], entries: list[HookSnapshotEntry]) -> list[HookSnapshotEntry | None]:
    """Return the entry for each of `text_hooks`, or None.

    Hooks have no names, so one whose command has changed gets the first unmatched entry of its owner and event.
    """
    unmatched_entries = list(entries)

    def pop_entry(text_hook: TextHook, command_fingerprint: str | None) -> HookSnapshotEntry | None:
        for entry in unmatched_entries:
            is_same_event = (entry.owner, entry.event) == (get_owner(text_hook), text_hook.hook.event)
            if is_same_event and command_fingerprint in (None, entry.command_fingerprint):
                unmatched_entries.remove(entry)
                return entry
        return None

    exact_matches = [pop_entry(text_hook, discovery.fingerprint_command(text_hook.hook)) for text_hook in text_hooks]
    return [entry or pop_entry(text_hook, None) for text_hook, entry in zip(text_hooks, exact_matches, strict=True)]


def parse_snapshot_file(text: str | None) -> list[HookSnapshotEntry]:
    """Return the entries in `text`, or raise `SnapshotError`. None stands for a missing file."""
    if text is None:
        return []
    entries = snapshots.parse_versioned_json(text, FORMAT_VERSION).get("hooks")
    if not isinstance(entries, list):
        raise SnapshotError("`hooks` is not a list")
    return [_parse_entry(entry_number, entry) for entry_number, entry in enumerate(entries, 1)]


def _parse_entry(entry_number: int, entry: Any) -> HookSnapshotEntry:
    string_fields = {key: json_text.get_nested(entry, key) for key in ("owner", "event", "command", "files", "form")}
    if not all(isinstance(text, str) for text in string_fields.values()) or string_fields["form"] not in HookOutputForm:
        raise SnapshotError(f"hook {entry_number} lacks its `owner`, `event`, `command`, `files` or `form`")
    token_counts = {name: json_text.get_nested(entry, "tokens", name) for name in CLAUDE_TOKENIZERS}
    if not all(map(_is_valid_count, [entry.get("characters"), *token_counts.values()])):
        raise SnapshotError(f"hook {entry_number} lacks a count of its `characters` or `tokens`")
    return HookSnapshotEntry(
        owner=entry["owner"],
        event=entry["event"],
        command_fingerprint=entry["command"],
        files_fingerprint=entry["files"],
        form=HookOutputForm(entry["form"]),
        character_count=entry["characters"],
        token_counts=token_counts,
        discard_reason=str(entry.get("discarded") or ""),
    )


def _is_valid_count(value: Any) -> bool:
    return type(value) is int and 0 <= value <= MAX_COUNT


def sort_entries(entries: list[HookSnapshotEntry]) -> list[HookSnapshotEntry]:
    """Sort `entries` by owner and event. The sort is stable, since `match_entries` relies on configuration order."""
    return sorted(entries, key=lambda entry: (entry.owner, entry.event))


def _serialize_entry(entry: HookSnapshotEntry) -> dict[str, Any]:
    fields = {
        "owner": entry.owner,
        "event": entry.event,
        "command": entry.command_fingerprint,
        "files": entry.files_fingerprint,
        "form": entry.form.value,
        "characters": entry.character_count,
        "tokens": entry.token_counts,
    }
    return fields | {"discarded": entry.discard_reason} if entry.discard_reason else fields


def serialize_snapshot_file(entries: list[HookSnapshotEntry]) -> str:
    return json_text.format_indented_json(
        {"version": FORMAT_VERSION, "hooks": [_serialize_entry(entry) for entry in entries]}
    )
