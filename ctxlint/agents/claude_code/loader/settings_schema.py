"""Finds the values that make Claude Code ignore a whole settings file (case `settings-bad-value-voids-file`)."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.loader import hook_validation
from ctxlint.agents.claude_code.loader.hook_validation import KeyPath, ValidationError
from ctxlint.parsers.json_text import get_nested, get_object

_EXPECTED_BOOLEAN = "true or false, without quotes"
_EXPECTED_OBJECT = "an object, {...}"
_EXPECTED_STRING_LIST = "a list of strings"
# Settings whose values are objects with user-defined keys.
_USER_DEFINED_MAPS = (
    *("env", "enabledPlugins", "extraKnownMarketplaces", "pluginConfigs"),
    *("skillOverrides", "mcpServers", "lspServers"),
)


class _SettingConstraint(NamedTuple):
    keys: KeyPath
    is_valid: Callable[[Any], bool]
    expected: str  # describes a valid value, for the error message


def find_settings_error(values: dict[str, Any]) -> ValidationError | None:
    """Return the first validation error in the settings file `values`, or None."""
    for keys, is_valid, expected in (
        *_iter_type_constraints(),
        *_iter_value_constraints(),
        *_iter_map_entry_constraints(values),
    ):
        parent = get_object(values, *keys[:-1])
        if keys[-1] in parent and not is_valid(parent[keys[-1]]):
            return ValidationError(keys, f"`{'.'.join(keys)}` must be {expected}")
    return next(hook_validation.iter_hook_errors(values, _USER_DEFINED_MAPS), None)


def _build_type_predicate(*types: type) -> Callable[[Any], bool]:
    return lambda value: type(value) in types


_is_number = _build_type_predicate(int, float)


def is_string_list(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _build_choice_constraint(keys: KeyPath, choices: tuple[str, ...]) -> _SettingConstraint:
    return _SettingConstraint(keys, lambda value: value in choices, f"one of {', '.join(choices)}")


def _is_positive_integer(value: Any) -> bool:
    return _is_number(value) and value > 0 and value % 1 == 0


def _is_fraction(value: Any) -> bool:
    return _is_number(value) and 0 < value <= 1


def _is_command_object(value: Any) -> bool:
    return get_nested(value, "type") == "command" and isinstance(value.get("command"), str)


def _is_spinner_verbs_object(value: Any) -> bool:
    return get_nested(value, "mode") in ("append", "replace") and is_string_list(value.get("verbs"))


def _iter_type_constraints() -> Iterator[_SettingConstraint]:
    for list_name, is_valid, expected in (
        ("boolean_settings", _build_type_predicate(bool), _EXPECTED_BOOLEAN),
        ("string_settings", _build_type_predicate(str), "a string"),
        ("object_settings", _build_type_predicate(dict), _EXPECTED_OBJECT),
        ("list_settings", is_string_list, _EXPECTED_STRING_LIST),
    ):
        yield from (
            _SettingConstraint(tuple(key.split(".")), is_valid, expected) for key in data.get_name_list(list_name)
        )


def _iter_value_constraints() -> Iterator[_SettingConstraint]:
    for key in ("cleanupPeriodDays", "skillListingMaxDescChars"):
        yield _SettingConstraint((key,), _is_positive_integer, "a whole number above 0")
    yield _SettingConstraint(("skillListingBudgetFraction",), _is_fraction, "a number above 0, at most 1")
    yield _SettingConstraint(
        ("disabledMcpjsonServers",),
        lambda value: not isinstance(value, list) or is_string_list(value),
        _EXPECTED_STRING_LIST,
    )
    yield _SettingConstraint(("attribution",), _build_type_predicate(dict, bool), _EXPECTED_OBJECT)
    for key in ("statusLine", "fileSuggestion"):
        yield _SettingConstraint((key,), _is_command_object, '{"type": "command", "command": "..."}')
    yield _SettingConstraint(("statusLine", "padding"), _is_number, "a number")
    yield _SettingConstraint(
        ("spinnerVerbs",), _is_spinner_verbs_object, '{"mode": "append" or "replace", "verbs": [...]}'
    )
    yield _SettingConstraint(
        ("feedbackSurveyRate",), lambda value: _is_number(value) and 0 <= value <= 1, "a number from 0 to 1"
    )
    yield _SettingConstraint(
        ("enabledMcpjsonServers",), lambda value: isinstance(value, str) or is_string_list(value), _EXPECTED_STRING_LIST
    )
    for key in ("allow", "deny", "ask"):
        yield _SettingConstraint(("permissions", key), _build_type_predicate(list), "a list")
    yield _build_choice_constraint(("permissions", "defaultMode"), data.get_name_list("permission_modes"))
    yield _build_choice_constraint(("defaultShell",), ("bash", "powershell"))
    yield _build_choice_constraint(("worktree", "baseRef"), ("fresh", "head"))
    yield _SettingConstraint(("disableAutoMode",), lambda value: value in ("disable", None), '"disable"')
    for key in ("disableBypassPermissionsMode", "disableAutoMode"):
        yield _SettingConstraint(("permissions", key), lambda value: value == "disable", '"disable"')


def _iter_map_entry_constraints(values: dict[str, Any]) -> Iterator[_SettingConstraint]:
    """Yield a constraint for each entry of `skillOverrides`, `pluginConfigs` and `enabledPlugins` in `values`."""
    for name in get_object(values, "skillOverrides"):
        yield _build_choice_constraint(("skillOverrides", name), data.get_name_list("skill_override_states"))
    for name in get_object(values, "pluginConfigs"):
        yield _SettingConstraint(("pluginConfigs", name), _build_type_predicate(dict), _EXPECTED_OBJECT)
    for name in get_object(values, "enabledPlugins"):
        yield _SettingConstraint(("enabledPlugins", name), _build_type_predicate(bool, list), _EXPECTED_BOOLEAN)
