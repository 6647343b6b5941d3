"""The MCP snapshot file: its path, format, parsing and serialization.

Format 1 is `{"version": 1, "servers": {NAME: {"config", "instructions", "resources", "tools"}}}`. Where a server
repeated a configured variable, the file holds a reference such as `{{env:NAME}}`; where a secret, `[masked]`.
A reference may also name a secret, which is never restored.
"""

import contextlib
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ctxlint.agents.claude_code.loader import snapshots
from ctxlint.agents.claude_code.loader.mcp.servers import McpServer
from ctxlint.agents.claude_code.loader.snapshots import SnapshotError
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.filesystem import paths
from ctxlint.parsers import json_text
from ctxlint.parsers.json_text import get_object

FILE_NAME = ".ctxlint-mcp.json"
FORMAT_VERSION = 1
_ENV_REFERENCE = r"\{\{env:([^{}]+)\}\}"
SECRET_NAME = re.compile("(?i)key|token|secret|pass|auth|credential|cookie|dsn|_pat$")


class McpSnapshotEntry(NamedTuple):
    config_fingerprint: str  # of the server's configuration when the snapshot was taken
    instructions: str
    has_resources: bool
    tools: list[dict[str, Any]]


def fingerprint_config(server: McpServer) -> str:
    """Return a digest of the transport, the command or URL, and the names (not values) of variables and headers."""
    names = [sorted(get_object(server.config, key)) for key in ("env", "headers")]
    return snapshots.compute_digest([server.transport, server.target, *names])


def is_shared_server(state: LoadState, server: McpServer) -> bool:
    return bool(server.config_path) and snapshots.is_shared_file(state, server.config_path)


def is_user_level(state: LoadState, server: McpServer) -> bool:
    """Return whether `server` is the same in every project: user-scope, or from an installed plugin."""
    if server.plugin_root:
        return state.environment.is_user_scope and not paths.is_inside(server.plugin_root, state.tree.root)
    is_local = get_object(state.search_paths.project_state, "mcpServers", server.name) == server.config
    return not server.config_path and not is_local


def get_entry_name(state: LoadState, server: McpServer) -> str:
    return server.key if is_shared_server(state, server) else server.name


def get_write_path(state: LoadState, server: McpServer) -> str:
    """Return the snapshot file to write: beside a shared server's `.mcp.json`, else in the user's state directory."""
    if is_shared_server(state, server) or not state.tree.home:
        return paths.join(paths.get_parent(server.config_path), FILE_NAME)
    if is_user_level(state, server):
        return snapshots.get_user_snapshot_path(state, "mcp-user", str(state.search_paths.user_directory))
    return _get_local_scope_path(state)


def _get_local_scope_path(state: LoadState) -> str:
    """Return this project's snapshot file in the user's state directory."""
    return snapshots.get_user_snapshot_path(state, "mcp", state.search_paths.main_checkout)


def get_read_path(state: LoadState, server: McpServer) -> str:
    """Return the snapshot file to read. A user-level server missing from the user's file falls back to local scope."""
    path = get_write_path(state, server)
    if is_user_level(state, server):
        with contextlib.suppress(SnapshotError):  # `load_entries` reports an invalid file
            if server.name not in parse_snapshot_file(state.tree.read_text(path)):
                return _get_local_scope_path(state)
    return path


def parse_snapshot_file(text: str | None) -> dict[str, McpSnapshotEntry]:
    """Return the entries in `text` by server name, or raise `SnapshotError`. None stands for a missing file."""
    if text is None:
        return {}
    document = snapshots.parse_versioned_json(text, FORMAT_VERSION)
    if not isinstance(document.get("servers"), dict) or json_text.is_too_deep(document):
        raise SnapshotError("`servers` is not an object, or is nested too deeply")
    return {name: _parse_entry(name, entry) for name, entry in get_object(document, "servers").items()}


def _parse_entry(name: str, entry: Any) -> McpSnapshotEntry:
    tools = json_text.get_nested(entry, "tools")
    if not isinstance(tools, list) or not all(isinstance(json_text.get_nested(tool, "name"), str) for tool in tools):
        raise SnapshotError(f"the tools of '{name}' are not a list of named objects")
    return McpSnapshotEntry(
        config_fingerprint=str(entry.get("config")),
        instructions=str(entry.get("instructions") or ""),
        has_resources=bool(entry.get("resources")),
        tools=tools,
    )


def _serialize_entry(snapshot: McpSnapshotEntry) -> dict[str, Any]:
    return {
        "config": snapshot.config_fingerprint,
        "instructions": snapshot.instructions,
        "resources": snapshot.has_resources,
        "tools": snapshot.tools,
    }


def serialize_snapshot_file(entries: dict[str, McpSnapshotEntry]) -> str:
    servers = {name: _serialize_entry(entries[name]) for name in sorted(entries)}
    return json_text.format_indented_json({"version": FORMAT_VERSION, "servers": servers})


def map_strings(snapshot: McpSnapshotEntry, transform: Callable[[str], str]) -> McpSnapshotEntry:
    """Return `snapshot` with `transform` applied to every string that came from the server."""

    def transform_value(value: Any) -> Any:
        if isinstance(value, dict):
            return {transform(key): transform_value(item) for key, item in value.items()}
        if isinstance(value, list):
            return [transform_value(item) for item in value]
        return transform(value) if isinstance(value, str) else value

    # A tool's top-level keys are defined by the protocol, so they are not transformed.
    tools = [{key: transform_value(value) for key, value in tool.items()} for tool in snapshot.tools]
    return snapshot._replace(instructions=transform(snapshot.instructions), tools=tools)


def expand_env_references(state: LoadState, server: McpServer, snapshot: McpSnapshotEntry) -> McpSnapshotEntry:
    """Return `snapshot` with each `{{env:NAME}}` replaced by its configured value, unless that is a secret."""

    def get_variable(name: str) -> str:
        if name == "CLAUDE_PROJECT_DIR":
            return paths.to_native(state.environment.to_prompt_path(state.environment.working_directory))
        return state.get_env(name)

    def resolve_reference(reference: re.Match[str]) -> str:
        name = reference[1]
        raw_value = get_object(server.config, "env").get(name, f"${{{name}}}")
        # A password that is a plain word, such as `postgres`, more likely occurs in the text as that word.
        is_secret = SECRET_NAME.search(f"{name} {raw_value}") and not re.fullmatch("[a-z]{1,12}", str(raw_value))
        return reference[0] if is_secret else server.expand_variables(str(raw_value), get_variable)

    return map_strings(
        snapshot, lambda text: re.sub(_ENV_REFERENCE, resolve_reference, text) if "{{env:" in text else text
    )
