"""Finds the setting or action that makes Claude Code stop loading an unused skill or MCP server."""

from collections.abc import Mapping
from typing import NamedTuple

from ctxlint.agents.claude_code.loader.disabling_settings import (
    LOCAL_SETTINGS_PATH,
    build_plugin_disabling_setting,
    build_server_disabling_setting,
)
from ctxlint.model.settings import DisablingSetting
from ctxlint.sessions.threads import RetainedTextKind

_CONNECTOR_PREFIX = "claude_ai_"  # of a claude.ai connector's server name in tool names


class RemovalAdvice(NamedTuple):
    instruction: str  # a setting in JSON syntax if `settings_file` is set, and otherwise an action in prose
    settings_file: str = ""
    is_actionable: bool = True

    @property
    def description(self) -> str:
        return f"{self.instruction} in {self.settings_file}" if self.settings_file else self.instruction


def _advise_setting(switch: DisablingSetting) -> RemovalAdvice:
    return RemovalAdvice(switch.json_fragment, switch.file)


class RemovalAdvisor(NamedTuple):
    server_names: Mapping[str, str]  # from the normalized name in tool names to the configured name
    plugin_keys: Mapping[str, str]  # from a plugin's name to its key in `enabledPlugins`
    called_extensions: set[tuple[RetainedTextKind, str]]

    def advise_removal(self, kind: RetainedTextKind, name: str) -> RemovalAdvice:
        """Return how to remove the MCP server or skill called `name`."""
        if kind is RetainedTextKind.MCP_SERVER:
            return self._advise_server_removal(name)
        return self._advise_skill_removal(name)

    def _advise_server_removal(self, normalized_name: str) -> RemovalAdvice:
        if normalized_name.startswith(_CONNECTOR_PREFIX):
            return RemovalAdvice("turn it off in /mcp")
        # In a tool name, `_` can replace a dot, a colon or a space, so only a deny rule is guaranteed to match.
        if "_" in normalized_name and normalized_name not in self.server_names:
            return _advise_setting(
                DisablingSetting({"permissions": {"deny": [f"mcp__{normalized_name}"]}}, LOCAL_SETTINGS_PATH)
            )
        return _advise_setting(build_server_disabling_setting(self.server_names.get(normalized_name, normalized_name)))

    def _advise_skill_removal(self, name: str) -> RemovalAdvice:
        """Advise `skillOverrides`, or disabling the plugin for a plugin's skill, which that setting does not affect.

        A `:` in `name` marks either a plugin's skill or a command in a subdirectory.
        """
        override_advice = _advise_setting(DisablingSetting({"skillOverrides": {name: "off"}}, LOCAL_SETTINGS_PATH))
        plugin_name, separator, _ = name.partition(":")
        if not separator:
            return override_advice
        if plugin_name not in self.plugin_keys:
            return RemovalAdvice(
                f"turn the plugin {plugin_name} off in /plugin; "
                f"if it is a command of yours, {override_advice.description}"
            )
        plugin_prefixes = (f"{plugin_name}:", f"plugin_{plugin_name}_")
        if any(called_name.startswith(plugin_prefixes) for _, called_name in self.called_extensions):
            return RemovalAdvice(f"only with the whole plugin {plugin_name}, which you use", is_actionable=False)
        return _advise_setting(build_plugin_disabling_setting(self.plugin_keys[plugin_name]))
