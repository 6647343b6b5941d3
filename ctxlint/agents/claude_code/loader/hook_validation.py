"""Finds invalid hooks for the events that guard tool calls, such as `PreToolUse`.

Claude Code ignores the whole settings file, subagent or plugin that has such a hook, whether it is malformed (cases
`settings-bad-hooks`, `agent-bad-hooks` and `plugin-bad-hooks`) or under the wrong key (case
`settings-misplaced-hooks`). An invalid hook for any other event is only skipped.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.model.hooks import is_valid_hook
from ctxlint.parsers.json_text import get_nested

type KeyPath = tuple[Any, ...]

# Do not reword the `problem` strings in this module: fingerprints of `invalid-plugin` findings rest on them.
_EXPECTED_HOOK_LIST = 'a list of {"matcher": "...", "hooks": [{"type": "command", "command": "..."}]}'
_EMPTY_HOOKS_VALUES = (None, False, "")
# The nesting depth to which Claude Code searches for misplaced hooks, under `hooks` and under any other key.
_MAX_DEPTH_IN_HOOKS, _MAX_DEPTH_OUTSIDE_HOOKS = 5, 4


class ValidationError(NamedTuple):
    """An invalid value in a configuration: the key path that leads to it, and a message."""

    keys: KeyPath
    problem: str


def iter_hook_errors(values: dict[str, Any], user_defined_maps: tuple[str, ...] = ()) -> Iterator[ValidationError]:
    """Yield an error for each malformed or misplaced guarding hook in `values`.

    The top-level keys in `user_defined_maps` are not searched, because the keys below them are not event names.
    """
    for event in data.get_name_list("guarding_hook_events"):
        groups = get_nested(values, "hooks", event)
        if groups is not None and not _is_valid_hook_list(groups):
            yield ValidationError(("hooks", event), f"`hooks.{event}` must be {_EXPECTED_HOOK_LIST}")
    searched_values = {key: value for key, value in values.items() if key not in user_defined_maps}
    for keys, json_object in _iter_nested_objects(searched_values, keys=(), seen_ids=set()):
        yield from _iter_misplaced_hook_errors(keys, json_object)


def find_strict_hook_error(values: dict[str, Any], user_defined_maps: tuple[str, ...] = ()) -> ValidationError | None:
    """Return the first hook error of a subagent or hooks file, where a `hooks` that is not an object is invalid too."""
    if values.get("hooks") not in _EMPTY_HOOKS_VALUES and not isinstance(values["hooks"], dict):
        return ValidationError(("hooks",), "`hooks` must be an object whose keys are events, such as `PreToolUse`")
    return next(iter_hook_errors(values, user_defined_maps), None)


def _is_valid_hook_list(groups: Any) -> bool:
    return isinstance(groups, list) and all(
        isinstance(get_nested(group, "hooks"), list)
        and isinstance(group.get("matcher", ""), str)
        and all(map(is_valid_hook, group["hooks"]))
        for group in groups
    )


def _iter_nested_objects(value: Any, keys: KeyPath, seen_ids: set[int]) -> Iterator[tuple[KeyPath, dict[str, Any]]]:
    """Yield each object nested in `value` with its key path. An object that YAML aliases repeat is yielded once."""
    max_depth = _MAX_DEPTH_IN_HOOKS if keys[:1] == ("hooks",) else _MAX_DEPTH_OUTSIDE_HOOKS
    if not isinstance(value, dict | list) or len(keys) > max_depth or id(value) in seen_ids:
        return
    seen_ids.add(id(value))
    if isinstance(value, dict):
        yield keys, value
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield from _iter_nested_objects(child, (*keys, key), seen_ids)


def _iter_misplaced_hook_errors(keys: KeyPath, json_object: dict[str, Any]) -> Iterator[ValidationError]:
    if keys != ("hooks",):
        for event in data.get_name_list("guarding_hook_events"):
            if json_object.get(event) not in (None, []):
                yield ValidationError((*keys, event), f"`{event}` must stand directly inside the `hooks` at the top")
    if keys and _is_matcher_group(json_object) and not _is_under_event(keys):
        yield ValidationError(
            (*keys, "hooks"), "these `hooks` must stand in an event's list, such as `hooks.PreToolUse`"
        )


def _is_matcher_group(json_object: dict[str, Any]) -> bool:
    hooks = json_object.get("hooks")
    return bool(hooks) if isinstance(hooks, list) else get_nested(hooks, "type") is not None


def _is_under_event(keys: KeyPath) -> bool:
    """Return whether the key path `keys` is below an event. Any list directly in `hooks` counts as an event's."""
    is_in_list = keys[0] == "hooks" and len(keys) > 2 and isinstance(keys[2], int)
    return is_in_list or any(key in data.get_name_list("hook_events") for key in keys)
