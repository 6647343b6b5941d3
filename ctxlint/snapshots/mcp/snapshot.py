"""Takes MCP snapshots: selects the servers, queries them, and computes the updates to the snapshot files."""

import copy
from collections.abc import Iterator
from typing import Any, NamedTuple

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.loader import plugins, published
from ctxlint.agents.claude_code.loader.mcp import servers, snapshot_file
from ctxlint.agents.claude_code.loader.mcp.servers import McpServer
from ctxlint.agents.claude_code.loader.mcp.snapshot_file import McpSnapshotEntry
from ctxlint.agents.claude_code.loader.plugins import Plugin
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.diagnostics import (
    IgnoredJsonFile,
    IgnoredJsonFileCode,
    McpServerCode,
    McpServerDiagnostic,
)
from ctxlint.errors import CtxlintError, format_suggestion
from ctxlint.filesystem import paths
from ctxlint.model.environment import PLACEHOLDER_ROOT, Project, ProjectEnvironment
from ctxlint.parsers import json_text
from ctxlint.parsers.json_text import get_nested, get_object
from ctxlint.snapshots import consent, storage, variables
from ctxlint.snapshots.mcp.launch import McpServerLauncher, McpServerResponse
from ctxlint.snapshots.mcp.schema_secrets import collapse_masks, mask_schema
from ctxlint.snapshots.storage import SnapshotStatus, SnapshotUpdate, StoredSnapshotFile


class McpSnapshotReport(NamedTuple):
    """What `ctxlint mcp snapshot` reports for one server."""

    name: str
    status: SnapshotStatus
    tool_count: int
    display_path: str
    message: str = ""  # why it failed, or why tools are left out


def _serialize_entries(entries: dict[str, McpSnapshotEntry]) -> str:
    return snapshot_file.serialize_snapshot_file(
        {name: _normalize_numbers(snapshot) for name, snapshot in entries.items()}
    )


def _normalize_numbers(snapshot: McpSnapshotEntry) -> McpSnapshotEntry:
    """Return `snapshot` with the numbers in its tools as JavaScript serializes them."""
    return snapshot._replace(tools=json_text.normalize_js_numbers(snapshot.tools))


def _resolve_plugin_root(environment: ProjectEnvironment, server: McpServer) -> McpServer:
    """Return `server` with the placeholder in its `plugin_root` replaced by the real root, so that it can start."""
    if environment.is_user_scope:
        return server
    return server._replace(plugin_root=environment.host_paths.root + server.plugin_root.removeprefix(PLACEHOLDER_ROOT))


def _collect_servers(
    state: LoadState, enabled_plugins: list[Plugin], published_plugins: list[Plugin]
) -> list[McpServer]:
    """Return the servers that the project configures, and then those of the plugins that it publishes."""
    plugin_servers = [server for plugin in enabled_plugins for server in plugin.servers]
    all_servers = servers.resolve_servers(state, plugin_servers)
    known_keys = {(server.config_path, server.key) for server in all_servers}
    for plugin in published_plugins:
        all_servers += [
            _resolve_plugin_root(state.environment, server)
            for server in plugin.servers
            if (server.config_path, server.key) not in known_keys
        ]
    return all_servers


def _find_owning_plugin(server: McpServer, candidate_plugins: list[Plugin]) -> Plugin | None:
    owners = (
        plugin
        for plugin in candidate_plugins
        for plugin_server in plugin.servers
        if (plugin_server.config_path, plugin_server.name) == (server.config_path, server.name)
    )
    return next(owners, None)


def _select_servers(all_servers: list[McpServer], server_names: tuple[str, ...]) -> list[McpServer]:
    """Return the servers in `server_names`, or all enabled servers if it is empty."""
    if not server_names:
        return [server for server in all_servers if not server.disabled_reason]
    names = [server.name for server in all_servers]
    for name in server_names:
        if name not in names:
            raise CtxlintError(f"no MCP server is named '{name}'{format_suggestion(name, names)}")
    return [server for server in all_servers if server.name in server_names]


def _is_too_deep_to_store(snapshot: McpSnapshotEntry) -> bool:
    """Return whether the tools, at their depth in the snapshot file, exceed the JSON parser's nesting limit."""
    return json_text.is_too_deep({"servers": {"name": {"tools": snapshot.tools}}})


def _sanitize_snapshot(launcher: McpServerLauncher, snapshot: McpSnapshotEntry) -> McpSnapshotEntry:
    """Return `snapshot` with its tools sorted by name, their unused fields removed, and its secrets masked."""
    tools = [
        copy.deepcopy(_select_used_fields(tool)) for tool in snapshot.tools if isinstance(get_nested(tool, "name"), str)
    ]
    names = [name for tool in tools for name in (tool["name"], *_iter_nested_keys(tool))]
    schema_secrets = [secret for tool in tools for secret in mask_schema(tool.get("inputSchema"))]
    scrub = launcher.create_scrubber(schema_secrets).create_scrub_function([launcher.server.name, *names])
    return snapshot_file.map_strings(snapshot._replace(tools=sorted(tools, key=lambda tool: tool["name"])), scrub)


def _select_used_fields(tool: dict[str, Any]) -> dict[str, Any]:
    used_fields = {key: tool[key] for key in ("name", "description", "inputSchema") if tool.get(key) is not None}
    meta = {key: value for key, value in get_object(tool, "_meta").items() if key == "anthropic/alwaysLoad"}
    if visibility := get_nested(tool, "_meta", "ui", "visibility"):
        meta["ui"] = {"visibility": visibility}
    return used_fields | ({"_meta": meta} if meta else {})


def _iter_nested_keys(value: Any) -> Iterator[str]:
    """Yield the keys of every object in a schema."""
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _iter_nested_keys(item)


class McpSnapshotter:
    """Queries the MCP servers of one project, and compares the responses with their stored snapshots."""

    def __init__(
        self, project: Project, environment: ProjectEnvironment, server_names: tuple[str, ...], temporary_directory: str
    ) -> None:
        self._project = project
        self._state = state = LoadState(environment, None, None)
        enabled_plugins, published_plugins = (
            plugins.find_enabled_plugins(state),
            published.read_published_plugins(state),
        )
        self._all_servers = _collect_servers(state, enabled_plugins, published_plugins)
        self._has_server_filter = bool(server_names)
        self._launchers = [
            McpServerLauncher(
                state,
                server,
                variables.get_directory_variables(
                    state, _find_owning_plugin(server, enabled_plugins + published_plugins), temporary_directory
                ),
            )
            for server in _select_servers(self._all_servers, server_names)
        ]
        self.config_errors = [
            diagnostic
            for diagnostic in self._state.diagnostics.get_all()
            if isinstance(diagnostic, IgnoredJsonFile | McpServerDiagnostic)
            and diagnostic.code in (IgnoredJsonFileCode.MCP, McpServerCode.INVALID)
        ]

    def format_consent_lines(self) -> list[str]:
        masker = consent.create_masker(self._state.environment)
        return [f"{launcher.server.name}: {launcher.format_for_consent(masker)}" for launcher in self._launchers]

    def query_servers(self, timeout_seconds: float) -> list[McpServerResponse | str]:
        """Return each server's response or error message."""
        if not self._launchers:
            return []
        try:
            from ctxlint.snapshots.mcp.connection import query_servers
        except ImportError:
            raise CtxlintError("this needs the MCP SDK. In ctxlint's checkout, run: pip install '.[mcp]'") from None
        return query_servers(self._launchers, timeout_seconds)

    def parse_saved_reply(self, content: bytes, display_name: str) -> list[McpServerResponse | str]:
        """Return the selected server's response, parsed from the saved `tools/list` reply in `content`."""
        if len(self._launchers) != 1:
            raise CtxlintError("--from requires exactly one server; select it with --server NAME")
        text = storage.decode_utf8(content, display_name)
        try:
            reply = json_text.parse_object(f'{{"tools": {text}}}' if text.lstrip().startswith("[") else text)
        except json_text.JsonError as error:
            raise CtxlintError(f"the saved reply in {display_name}, line {error.line_number}: {error}") from None
        result = get_object(reply, "result") or reply
        if not isinstance(result.get("tools"), list):
            raise CtxlintError("the saved reply has no `tools` list")
        if result.get("nextCursor"):
            raise CtxlintError(
                "the saved reply is one page of several. Concatenate the `tools` of all pages, up to the "
                f"{data.get_limit('mcp_tool_pages')} that Claude Code reads, and remove `nextCursor`"
            )
        has_resources = get_nested(result, "capabilities", "resources") is not None
        instructions = str(result.get("instructions") or "")
        snapshot = McpSnapshotEntry(
            config_fingerprint="", instructions=instructions, has_resources=has_resources, tools=result["tools"]
        )
        return [McpServerResponse(snapshot)]

    def plan_updates(
        self, responses: list[McpServerResponse | str]
    ) -> tuple[list[McpSnapshotReport], list[SnapshotUpdate]]:
        """Compare `responses` with the current snapshot files. Return a report per server, and the files to write."""
        state = self._state
        snapshot_paths = [snapshot_file.get_write_path(state, launcher.server) for launcher in self._launchers]
        project_snapshot_path = (
            f"{state.environment.working_directory}/{snapshot_file.FILE_NAME}"  # it may hold entries of removed servers
        )
        files = {
            path: StoredSnapshotFile(self._project, state.tree, path, snapshot_file.parse_snapshot_file)
            for path in sorted({*snapshot_paths, project_snapshot_path})
        }
        new_entries = {path: dict(file.entries) for path, file in files.items()}
        reports = []
        for launcher, response, path in zip(self._launchers, responses, snapshot_paths, strict=True):
            reports.append(self._update_entry(launcher, response, new_entries[path], files[path].display_path))
        if not self._has_server_filter and not self.config_errors:
            reports += self._remove_obsolete_entries(new_entries)
        updates = [
            file.create_update(_serialize_entries(new_entries[path]))
            for path, file in files.items()
            if new_entries[path] != file.entries
        ]
        return reports, updates

    def _update_entry(
        self,
        launcher: McpServerLauncher,
        response: McpServerResponse | str,
        entries: dict[str, McpSnapshotEntry],
        display_path: str,
    ) -> McpSnapshotReport:
        """Store one server's `response` in `entries`, and return its report. A failed server keeps its entry."""
        server = launcher.server
        name = snapshot_file.get_entry_name(self._state, server)
        old_entry = entries.get(name)

        def build_failure_report(message: str) -> McpSnapshotReport:
            return McpSnapshotReport(
                server.name,
                "failed",
                tool_count=len(old_entry.tools) if old_entry else 0,
                display_path=display_path,
                message=message,
            )

        if isinstance(response, str):
            return build_failure_report(launcher.create_scrubber().scrub_error(response, [server.name]))
        if _is_too_deep_to_store(response.snapshot):
            return build_failure_report("its schemas are nested too deeply")
        new_entry = _sanitize_snapshot(launcher, _normalize_numbers(response.snapshot))._replace(
            config_fingerprint=snapshot_file.fingerprint_config(server)
        )
        if old_entry and snapshot_file.map_strings(old_entry, collapse_masks) == snapshot_file.map_strings(
            new_entry, collapse_masks
        ):
            new_entry = old_entry  # only the mask lengths differ, which depend on each user's credentials
        entries[name] = new_entry
        return McpSnapshotReport(
            server.name,
            storage.get_snapshot_status(old_entry, new_entry),
            tool_count=len(new_entry.tools),
            display_path=display_path,
            message=response.warning,
        )

    def _remove_obsolete_entries(
        self, entries_by_path: dict[str, dict[str, McpSnapshotEntry]]
    ) -> list[McpSnapshotReport]:
        """Remove from each shared snapshot file the servers that the `.mcp.json` beside it no longer defines."""
        removal_reports = []
        for path, entries in entries_by_path.items():
            if paths.get_name(path) != snapshot_file.FILE_NAME:
                continue
            display_path = self._state.tree.to_display_path(path)
            for name in sorted(entries.keys() - self._get_configured_names(paths.get_parent(path))):
                old_entry = entries.pop(name)
                removal_reports.append(
                    McpSnapshotReport(name, "removed", tool_count=len(old_entry.tools), display_path=display_path)
                )
        return removal_reports

    def _get_configured_names(self, directory: str) -> set[str]:
        """Return the names of the servers defined in `directory`, by its `.mcp.json` or by another file."""
        server_configs = get_object(
            self._state.reader.read_json(f"{directory}/.mcp.json", IgnoredJsonFileCode.MCP), "mcpServers"
        )
        return set(server_configs) | {
            server.key for server in self._all_servers if paths.get_parent(server.config_path) == directory
        }
