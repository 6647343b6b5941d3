"""Reads and validates MCP server configuration, and determines which servers Claude Code starts."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.data.model_ids import sanitize_mcp_name
from ctxlint.agents.claude_code.loader.mcp import policy
from ctxlint.agents.claude_code.loader.settings_schema import is_string_list
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.diagnostics import (
    IgnoredJsonFile,
    IgnoredJsonFileCode,
    McpServerCode,
    McpServerDiagnostic,
)
from ctxlint.filesystem import paths
from ctxlint.model.findings import Span
from ctxlint.parsers.json_text import get_list, get_object

VARIABLE_REFERENCE = re.compile(r"\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}")  # ${NAME} or ${NAME:-default}
_UNSUPPORTED_REFERENCE = r"\$\{env:(\w+)\}|(?<![\w$])\$([A-Z_][A-Z0-9_]+)\b"  # ${env:NAME} or $NAME
_SHELL_NAME = r"(?:ba|z|da)?sh|cmd|pwsh|powershell"
_REMOTE_TYPES = ("http", "streamable-http", "sse", "ws")


class McpServer(NamedTuple):
    name: str
    config: dict[str, Any]
    config_path: str  # the configuration file; empty for Claude Code's own state file
    span: Span
    plugin_root: str = ""  # as it appears in the prompt
    disabled_reason: str = ""  # empty if the server starts

    @property
    def key(self) -> str:
        """The server's name in its configuration file and in a shared snapshot: `db` for `plugin:shop:db`."""
        return self.name.split(":", 2)[-1] if self.plugin_root else self.name

    @property
    def transport(self) -> str:
        return str(self.config.get("type", "stdio"))

    @property
    def target(self) -> list[str]:
        """The command and its arguments, or the URL, unexpanded."""
        if self.transport == "stdio":
            return [self.config["command"], *self.config.get("args", [])]
        return [self.config["url"]]

    def expand_variables(self, text: str, get_variable: Callable[[str], str]) -> str:
        """Expand `${NAME}` in `text`. An unset variable without a default is unchanged (case `mcp-env-expansion`)."""
        if not self.plugin_root:
            return _expand_variables(text, get_variable)
        root = paths.to_native(self.plugin_root)
        return _expand_variables(text, lambda name: root if name == "CLAUDE_PLUGIN_ROOT" else get_variable(name))


def _expand_variables(text: str, get_variable: Callable[[str], str]) -> str:
    def resolve_reference(match: re.Match[str]) -> str:
        name, default = match.groups()
        return get_variable(name) or (match[0] if default is None else default)

    return VARIABLE_REFERENCE.sub(resolve_reference, text)


def validate_server_config(config: Any) -> str | None:
    """Return why Claude Code drops the server entry `config`, or None if it is valid (case `mcp-invalid-entry`)."""
    if not isinstance(config, dict):
        return "its entry must be an object"
    transport = config.get("type", "stdio")
    if transport not in ("stdio", *_REMOTE_TYPES):
        return '`type` must be "stdio", "http" or "sse"'
    return _validate_target(config, transport == "stdio") or _validate_options(config, transport == "stdio")


def _validate_target(config: dict[str, Any], is_local: bool) -> str | None:
    required_key = "command" if is_local else "url"
    if isinstance(config.get(required_key), str) and config[required_key]:
        return None
    if is_local and config.get("url"):
        return 'a server with a `url` needs `"type": "http"` or `"sse"`'
    return f"it needs a `{required_key}`"


def _validate_options(config: dict[str, Any], is_local: bool) -> str | None:
    if not isinstance(config.get("alwaysLoad", True), bool):
        return "`alwaysLoad` must be true or false, without quotes"
    if is_local and not is_string_list(config.get("args", [])):
        return "`args` must be a list of strings"
    key = "env" if is_local else "headers"
    values = config.get(key, {})
    if not isinstance(values, dict) or not is_string_list(list(values.values())):
        return f"`{key}` must be an object whose values are strings"
    return None


def read_servers(state: LoadState, entries: dict[str, Any], file: str, plugin_root: str = "") -> Iterator[McpServer]:
    """Yield the valid servers of one `mcpServers` object."""
    for name, config in entries.items():
        span = state.reader.locate_key(file, entries, name) if file else Span("~/.claude.json")
        error = (
            "that name is reserved"
            if name in data.get_name_list("reserved_servers")
            else validate_server_config(config)
        )
        if error:
            state.diagnostics.add(McpServerDiagnostic(McpServerCode.INVALID, span, name, error_message=error))
            continue
        server = McpServer(
            name, config, file, span, plugin_root=plugin_root and state.environment.to_prompt_path(plugin_root)
        )
        if config.get("disabled") is True or config.get("enabled") is False:  # case `mcp-disabled`
            state.diagnostics.add(McpServerDiagnostic(McpServerCode.DISABLED_KEY, span, name))
        _report_unsupported_references(state, server, entries)
        yield server


def _report_unsupported_references(state: LoadState, server: McpServer, entries: dict[str, Any]) -> None:
    """Add a diagnostic for each `$NAME` or `${env:NAME}` of `server`, which Claude Code does not expand."""
    for key_path, text in _iter_expandable_values(server):
        for match in re.finditer(_UNSUPPORTED_REFERENCE, str(text)):
            span = (
                state.reader.locate_key(server.config_path, entries, server.name, *key_path)
                if server.config_path
                else server.span
            )
            state.diagnostics.add(
                McpServerDiagnostic(McpServerCode.VARIABLE, span, match[0], suggested_fix=match[1] or match[2])
            )


def _iter_expandable_values(server: McpServer) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Yield the key path and value of each string in which Claude Code expands `${VAR}`."""
    for key in ("env", "headers"):
        yield from (((key, name), text) for name, text in get_object(server.config, key).items())
    # A shell, or a wrapper around one, expands `$VAR` in its own arguments.
    if not any(re.fullmatch(_SHELL_NAME, paths.get_name(argument)) for argument in server.target):
        first, *arguments = server.target
        yield ("command" if server.config.get("command") == first else "url",), first
        yield from ((("args", argument), argument) for argument in arguments)


def _read_mcp_json_files(state: LoadState) -> Iterator[McpServer]:
    """Yield the servers of `.mcp.json` in the working directory and its ancestors (case `mcp-ancestors`)."""
    for directory in reversed(state.search_paths.launch_directories):
        file = paths.join(directory, ".mcp.json")
        values = state.reader.read_json(file, IgnoredJsonFileCode.MCP)
        if not values:
            continue
        if isinstance(values.get("mcpServers"), dict):
            yield from read_servers(state, values["mcpServers"], file)
        elif "mcpServers" in values:
            span = state.reader.locate_key(file, "mcpServers")
            state.diagnostics.add(IgnoredJsonFile(IgnoredJsonFileCode.MCP, span, "`mcpServers` must be an object"))
        elif not state.tree.is_directory(paths.join(directory, ".claude-plugin")):  # a plugin may omit the key
            span = state.reader.locate_key(file, "servers")
            state.diagnostics.add(
                IgnoredJsonFile(IgnoredJsonFileCode.MCP, span, "the servers must be under `mcpServers`")
            )


def _expand_target(state: LoadState, server: McpServer) -> list[str]:
    return [server.expand_variables(argument, state.get_env) for argument in server.target]


def _is_rejected(state: LoadState, server: McpServer) -> bool:
    """Return whether `server` is from a `.mcp.json` and in `disabledMcpjsonServers` (case `mcp-rejected-servers`)."""
    key = "disabledMcpjsonServers"
    names = state.settings.get_merged_list(key) + get_list(state.search_paths.project_state, key)
    is_from_mcp_json = bool(server.config_path) and not server.plugin_root
    return is_from_mcp_json and sanitize_mcp_name(server.name) in (sanitize_mcp_name(str(name)) for name in names)


def _get_disabled_reason(state: LoadState, server: McpServer) -> str:
    """Return why `server` does not start, or an empty string if it does (case `mcp-disabled`).

    A project's variables are not expanded in the allow and deny lists (case `mcp-deny-list-forms`).
    """

    def get_shell_variable(name: str) -> str:
        return state.environment.env.get(name, "")

    def get_shell_or_user_variable(name: str) -> str:
        return get_shell_variable(name) or str(state.settings.get("env", name, user_scope_only=True) or "")

    identity = policy.McpServerIdentity(server.name, server.transport == "stdio", _expand_target(state, server))
    if _is_rejected(state, server):
        return "turned off by disabledMcpjsonServers"
    if server.name in get_list(state.search_paths.project_state, "disabledMcpServers"):
        return "turned off in settings"
    if policy.is_server_denied(
        state.settings, identity, lambda text: _expand_variables(text, get_shell_or_user_variable)
    ):
        return "turned off by deniedMcpServers"
    if not policy.is_server_allowed(state.settings, identity, lambda text: _expand_variables(text, get_shell_variable)):
        return "not among allowedMcpServers"
    return ""


def resolve_servers(state: LoadState, plugin_servers: list[McpServer]) -> list[McpServer]:
    """Return one server for each name, sorted by name.

    The precedence is local scope, `.mcp.json` (nearest first), user scope (case `mcp-scopes`), then `plugin_servers`.
    """
    if state.is_safe_mode:
        return []
    configured_servers = [
        *read_servers(state, get_object(state.search_paths.project_state, "mcpServers"), ""),
        *_read_mcp_json_files(state),
        *read_servers(state, get_object(state.search_paths.global_state, "mcpServers"), ""),
    ]
    by_name: dict[str, McpServer] = {}
    # A rejected server does not override a user-scope one of the same name (case `mcp-rejected-servers`).
    for server in sorted(configured_servers, key=lambda server: _is_rejected(state, server)):
        by_name.setdefault(server.name, server._replace(disabled_reason=_get_disabled_reason(state, server)))
    # A plugin's server is skipped if an enabled one has the same command or URL (case `plugin-server-places`).
    for server in plugin_servers:
        enabled_targets = [_expand_target(state, other) for other in by_name.values() if not other.disabled_reason]
        if _expand_target(state, server) not in enabled_targets:
            by_name.setdefault(server.name, server._replace(disabled_reason=_get_disabled_reason(state, server)))
    return sorted(by_name.values(), key=lambda server: server.name)
