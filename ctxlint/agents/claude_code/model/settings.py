"""Claude Code's merged settings files, and the environment variables that they set."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from ctxlint.agents.claude_code import data
from ctxlint.model.findings import Span
from ctxlint.parsers.front_matter import format_scalar
from ctxlint.parsers.globs import matches_name
from ctxlint.parsers.json_locations import JsonSelector, find_json_line_number
from ctxlint.parsers.json_text import get_list, get_nested, get_object


class SettingsFile(NamedTuple):
    path: str
    text: str
    values: dict[str, Any]
    is_user_scope: bool

    def locate_key(self, *key_path: JsonSelector) -> Span:
        return Span(self.path, find_json_line_number(self.text, *key_path))


class Settings:
    """The effective settings: local overrides project, and project overrides user.

    Lists are concatenated, and objects are merged key by key (case `settings-merge`).
    """

    def __init__(self, files: list[SettingsFile], environment_variables: Mapping[str, str]) -> None:
        self.files = files  # lowest precedence first
        self._environment_variables = environment_variables

    def get(self, *keys: str, user_scope_only: bool = False) -> Any:
        """Return the value at the key path `keys` in the file of highest precedence that sets it, or None."""
        values = (
            get_nested(file.values, *keys) for file in reversed(self.files) if file.is_user_scope or not user_scope_only
        )
        return next((value for value in values if value is not None), None)

    def get_merged_object(self, *keys: str) -> dict[str, Any]:
        return {key: value for file in self.files for key, value in get_object(file.values, *keys).items()}

    def get_merged_list(self, *keys: str) -> list[Any]:
        return [item for file in self.files for item in get_list(file.values, *keys)]

    def locate_key(self, *keys: str) -> Span | None:
        """Return the line that sets the effective value at the key path `keys`, or None."""
        return next(
            (file.locate_key(*keys) for file in reversed(self.files) if get_nested(file.values, *keys) is not None),
            None,
        )

    def locate_list_item(self, item: str, *keys: str) -> Span | None:
        """Return the line that adds `item` to the list at the key path `keys`, or None."""
        files = (file for file in reversed(self.files) if item in get_list(file.values, *keys))
        return next((file.locate_key(*keys, item) for file in files), None)

    def locate_deny_rule(self, rule: str | None) -> Span | None:
        return self.locate_list_item(rule, "permissions", "deny") if rule else None

    def get_env(self, name: str) -> str:
        """Return the environment variable `name` from the `env` setting, or else from the process; "" if unset.

        Project settings cannot set some variables (case `env-ignored-in-project-settings`).
        """
        value = self.get("env", name, user_scope_only=name in data.get_name_list("variables_ignored_in_projects"))
        if value is None:
            return self._environment_variables.get(name, "")
        return format_scalar(value) or ""

    def is_env_true(self, variable: str) -> bool:
        return self.get_env(variable).strip().lower() in ("1", "true", "yes", "on")

    def is_env_false(self, variable: str) -> bool:
        return self.get_env(variable).strip().lower() in ("0", "false", "no", "off")

    @cached_property
    def deny_rules(self) -> list[str]:
        return [rule for rule in self.get_merged_list("permissions", "deny") if isinstance(rule, str)]

    @cached_property
    def _whole_tool_deny_rules(self) -> list[str]:
        return [rule for rule in self.deny_rules if "(" not in rule.removesuffix("(*)")]

    def find_tool_deny_rule(self, *tool_names: str) -> str | None:
        """Return the first deny rule that removes a whole tool under any of its `tool_names`, or None."""
        for rule in self._whole_tool_deny_rules:
            if any(matches_name(rule.removesuffix("(*)"), name) for name in tool_names):
                return rule
        return None

    def iter_deny_rule_arguments(self, tool: str) -> Iterator[tuple[str, str]]:
        """Yield `(rule, argument)` for each deny rule of the form `tool(argument)`."""
        for rule in self.deny_rules:
            if rule.startswith(f"{tool}(") and rule.endswith(")"):
                yield rule, rule.removeprefix(f"{tool}(").removesuffix(")")

    def get_enabled_plugin_keys(self) -> list[str]:
        """Return the `NAME@MARKETPLACE` keys of the enabled plugins, except those built into Claude Code."""
        return [
            key
            for key, is_enabled in self.get_merged_object("enabledPlugins").items()
            if is_enabled and not key.endswith("@builtin")
        ]
