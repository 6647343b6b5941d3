"""Builds the setting that disables a plugin or an MCP server, and selects the settings file for it."""

from ctxlint.filesystem import paths
from ctxlint.model.settings import DisablingSetting
lazy from ctxlint.agents.claude_code.model.session import get_session
lazy from ctxlint.model.context import Context

# Relative to the working directory. This file overrides the other settings files, and is not shared with the team.
LOCAL_SETTINGS_PATH = ".claude/settings.local.json"


def build_plugin_disabling_setting(key: str, settings_path: str | None = None) -> DisablingSetting:
    """Return the setting that disables the plugin `key` (`NAME@MARKETPLACE`), by default in the local settings.

    Pass the user's file as `settings_path` only if no project enables the plugin, since project settings override it.
    """
    return DisablingSetting({"enabledPlugins": {key: False}}, settings_path or LOCAL_SETTINGS_PATH)


def build_server_disabling_setting(name: str, settings_path: str | None = None) -> DisablingSetting:
    """Return the setting that disables the MCP server `name`, by default in the local settings.

    `name` is the configured name, or `plugin:PLUGIN:NAME`. With the user's file as `settings_path`, the server is
    disabled in every project. `deniedMcpServers` applies to a server of any scope, whereas `disabledMcpjsonServers`
    applies only to those in `.mcp.json`.
    """
    return DisablingSetting({"deniedMcpServers": [{"serverName": name}]}, settings_path or LOCAL_SETTINGS_PATH)


def find_plugin_disabling_setting(context: Context, key: str) -> DisablingSetting:
    """Return the setting that disables the plugin `key`, in the user's file if that is what enables it."""
    settings = get_session(context).settings
    span = settings.locate_key("enabledPlugins", key)
    user_file = next(
        (file.path for file in settings.files if file.is_user_scope and span and file.path == span.path), None
    )
    return build_plugin_disabling_setting(key, user_file or _get_local_settings_path(context))


def find_server_disabling_setting(context: Context, name: str) -> DisablingSetting:
    return build_server_disabling_setting(name, _get_local_settings_path(context))


def _get_local_settings_path(context: Context) -> str:
    """Return `LOCAL_SETTINGS_PATH` relative to the repository's root, which need not be the working directory."""
    return context.environment.tree.to_display_path(
        paths.join(context.environment.working_directory, LOCAL_SETTINGS_PATH)
    )
