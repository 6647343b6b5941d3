"""Reads a plugin's components from the paths in its manifest (case `plugin-manifest-paths`)."""

import re
from collections.abc import Iterator
from typing import Any

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.loader.mcp.servers import McpServer, read_servers
from ctxlint.agents.claude_code.loader.output_styles import OutputStyle, read_output_styles
from ctxlint.agents.claude_code.loader.plugins.manifest import PluginManifest, read_manifest
from ctxlint.agents.claude_code.loader.plugins.marketplace import MarketplaceEntry
from ctxlint.agents.claude_code.loader.plugins.plugin import Plugin
from ctxlint.agents.claude_code.loader.plugins.schema import ensure_list
from ctxlint.agents.claude_code.loader.search_paths import PLUGIN_MANIFEST_PATH
from ctxlint.agents.claude_code.loader.skills import entries
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.loader.subagents import Subagent, read_subagent
from ctxlint.agents.claude_code.model.diagnostics import IgnoredJsonFileCode
from ctxlint.agents.claude_code.model.skill import Skill
from ctxlint.filesystem import paths
from ctxlint.model.document import Document
from ctxlint.model.sources import SourceKind
from ctxlint.parsers.json_text import get_object


def read_plugin(
    state: LoadState, root: str, name: str, entry: MarketplaceEntry | None = None, symlink_boundary: str | None = None
) -> Plugin | None:
    """Read the plugin at `root`, or return None if Claude Code rejects it.

    `symlink_boundary` is for a plugin that Claude Code reads in place: it is the directory that the plugin's symlinks
    must not leave. If it is None, every symlink is followed, as installing a plugin does.
    """
    manifest = read_manifest(state, root, name, entry)
    if manifest is None:
        return None
    manifest_file = f"{root}/{PLUGIN_MANIFEST_PATH}"
    if entry and not state.tree.is_file(manifest_file):
        manifest_file = entry.marketplace_file
    component_reader = _PluginComponentReader(state, root, manifest, manifest_file, symlink_boundary)
    return Plugin(
        name=manifest["name"],
        root=root,
        skills=[
            *component_reader.filter_components(component_reader.iter_workflows()),
            *component_reader.filter_components(component_reader.iter_commands()),
            *component_reader.filter_components(component_reader.iter_skills()),
        ],
        agents=component_reader.filter_components(component_reader.iter_subagents()),
        styles=component_reader.filter_components(component_reader.iter_output_styles()),
        servers=component_reader.read_mcp_servers(),
        manifest=manifest,
        entry_hook_events=tuple(get_object(entry, "hooks")),
    )


class _PluginComponentReader:
    def __init__(
        self, state: LoadState, root: str, manifest: PluginManifest, manifest_file: str, symlink_boundary: str | None
    ) -> None:
        self._state, self._root, self._manifest = state, root, manifest
        self._plugin_name: str = manifest["name"]
        self._manifest_file = manifest_file  # plugin.json, or marketplace.json if the plugin has no manifest
        self._symlink_boundary = symlink_boundary

    def filter_components[Part: (Skill, Subagent, OutputStyle)](self, components: Iterator[Part]) -> list[Part]:
        """Deduplicate `components` by real path, and drop those outside the symlink boundary (case `plugin-links`)."""
        boundary = self._state.tree.resolve_path(self._symlink_boundary or "/").real_path
        components_by_path: dict[str, Part] = {}
        for component in components:
            if paths.is_inside(component.document.real_path, boundary):
                components_by_path.setdefault(component.document.real_path, component)
        return list(components_by_path.values())

    def _resolve_paths(self, raw_paths: list[str]) -> list[str]:
        """Resolve `raw_paths` against the plugin's root, omitting those that leave it."""
        component_paths = (paths.join(self._root, path) for path in raw_paths)
        return [component_path for component_path in component_paths if paths.is_inside(component_path, self._root)]

    def _list_markdown_files(self, component_path: str) -> list[str]:
        """Return the Markdown files of a commands or subagents path.

        In a plugin that it reads in place, Claude Code follows no symlink below that path (case `plugin-links`).
        """
        tree, files = self._state.tree, self._state.reader.list_markdown_files(component_path)
        if not self._symlink_boundary:
            return files
        real_path = tree.resolve_path(component_path).real_path
        return [
            path for path in files if tree.resolve_path(path).real_path == real_path + path.removeprefix(component_path)
        ]

    def iter_workflows(self) -> Iterator[Skill]:
        """Yield the workflows at the manifest's `workflows` paths (case `plugin-workflow-paths`)."""
        for component_path in self._resolve_paths(self._manifest["workflows"]):
            yield from entries.read_workflows(self._state, component_path, self._plugin_name)

    def iter_commands(self) -> Iterator[Skill]:
        """Yield the plugin's commands, with those defined inline in the manifest last (case `plugin-command-map`)."""
        inline_commands = []
        for item in self._manifest["commands"]:
            if isinstance(item, str):
                yield from self._iter_commands_at_path(item)
                continue
            for name, command in item.items():
                description = command.get("description") if isinstance(command.get("description"), str) else ""
                if isinstance(command.get("source"), str):
                    yield from self._iter_commands_at_path(command["source"], name, description)
                else:
                    inline_commands.append(self._build_inline_command(name, command["content"], description))
        yield from inline_commands

    def _iter_commands_at_path(self, raw_path: str, name: str = "", description: str = "") -> Iterator[Skill]:
        state = self._state
        for component_path in self._resolve_paths([raw_path]):
            if state.tree.is_directory(component_path) or not component_path.endswith(".md"):
                yield from entries.read_command_files(
                    state, component_path, self._list_markdown_files(component_path), self._plugin_name
                )
            elif document := state.reader.read_document(component_path, data.get_limit("command_bytes")):
                name = name or paths.get_name(component_path).removesuffix(".md")
                yield entries.build_skill(state, document, name, SourceKind.COMMAND, self._plugin_name, description)

    def _build_inline_command(self, name: str, content: str, description: str) -> Skill:
        tree = self._state.tree
        virtual_path = f"{tree.resolve_path(self._manifest_file).real_path}#{name}"
        document = Document(
            self._state.environment.dialect,
            tree.to_display_path(self._manifest_file),
            virtual_path,
            content.encode(errors="replace"),
        )
        command = entries.build_skill(self._state, document, name, SourceKind.COMMAND, self._plugin_name, description)
        return command._replace(is_inline=True)

    def iter_skills(self) -> Iterator[Skill]:
        """Yield the skills at the manifest's `skills` paths.

        A directory with its own SKILL.md is a single skill, named by its front matter (case `plugin-part-names`).
        """
        state = self._state
        for directory in self._resolve_paths(self._manifest["skills"]):
            if not state.tree.is_file(f"{directory}/SKILL.md"):
                yield from entries.read_skills_directory(state, directory, self._plugin_name)
            elif document := state.reader.read_document(f"{directory}/SKILL.md", data.get_limit("skill_bytes")):
                raw_name = (document.fields.get_text("name") or "").removeprefix(f"{self._plugin_name}:")
                name = re.sub("[^A-Za-z0-9_-]", "-", raw_name) or state.get_directory_name(directory)
                yield entries.build_skill(state, document, name, SourceKind.SKILL, self._plugin_name)._replace(alias="")

    def iter_subagents(self) -> Iterator[Subagent]:
        for component_path in self._resolve_paths(self._manifest["agents"]):
            for path in self._list_markdown_files(component_path):
                subdirectories = paths.make_relative(path, component_path).split("/")[:-1]
                if agent := read_subagent(self._state, path, ":".join([self._plugin_name, *subdirectories])):
                    yield agent

    def iter_output_styles(self) -> Iterator[OutputStyle]:
        for component_path in self._resolve_paths(self._manifest["outputStyles"]):
            yield from read_output_styles(self._state, component_path, self._plugin_name)

    def read_mcp_servers(self) -> list[McpServer]:
        """Return the plugin's MCP servers.

        Of two with the same name, the later is used (case `plugin-server-places`).
        """
        servers_by_name = {
            server.name: server
            for file, configs in self._iter_server_configs()
            for server in read_servers(self._state, configs, file, self._root)
        }
        return [server._replace(name=f"plugin:{self._plugin_name}:{name}") for name, server in servers_by_name.items()]

    def _iter_server_configs(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Yield `(file, server configs by name)`. A plugin's file may omit the `mcpServers` key (case `plugin-mcp`)."""
        for item in ["./.mcp.json", *ensure_list(self._manifest.get("mcpServers", []))]:
            if isinstance(item, dict):
                yield self._manifest_file, item
            elif not item.endswith(".json"):
                reason = "it is in an MCP bundle, which ctxlint does not unpack"
                self._state.diagnostics.add_unmeasured(
                    "mcp", f"plugin:{self._plugin_name}:{paths.get_name(item)}", reason
                )
            else:
                for file in self._resolve_paths([item]):
                    values = self._state.reader.read_json(file, IgnoredJsonFileCode.MCP) or {}
                    yield file, get_object(values, "mcpServers") if "mcpServers" in values else values
