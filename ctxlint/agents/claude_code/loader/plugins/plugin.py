"""The `Plugin` record, and functions over the list of enabled plugins."""

from typing import Any, NamedTuple

from ctxlint.agents.claude_code.loader.mcp.servers import McpServer
from ctxlint.agents.claude_code.loader.output_styles import OutputStyle
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.loader.subagents import Subagent
from ctxlint.agents.claude_code.model.skill import Skill
from ctxlint.model.sources import MCP_KINDS, Source, SourceKind
from ctxlint.parsers.json_text import get_nested

_LISTING_ORDER = (SourceKind.WORKFLOW, SourceKind.COMMAND, SourceKind.SKILL)  # case `plugin-workflow-paths`


class Plugin(NamedTuple):
    name: str
    root: str
    skills: list[Skill]
    agents: list[Subagent]
    styles: list[OutputStyle]
    servers: list[McpServer]
    manifest: dict[str, Any]  # merged with its marketplace entry and its settings.json
    key: str = ""  # its key in `enabledPlugins`; "" unless it is enabled
    main_agent: str = ""  # the listed name of the subagent that it makes the main thread, if it is enabled
    # The events for which the marketplace entry's hooks, last in `manifest["hooks"]`, replace those of its files.
    entry_hook_events: tuple[str, ...] = ()

    @property
    def agent_setting(self) -> str:
        """The plugin's raw `agent` setting, which may omit the `PLUGIN:` prefix."""
        name = get_nested(self.manifest, "settings", "agent")
        return name if isinstance(name, str) else ""


def merge_plugins(plugins: list[Plugin]) -> Plugin:
    """Return one unnamed `Plugin` that has the components of all `plugins`."""
    entries = [entry for plugin in plugins for entry in plugin.skills]
    return Plugin(
        name="",
        root="",
        skills=sorted(_deduplicate_skills(entries), key=lambda entry: _LISTING_ORDER.index(entry.kind)),
        agents=[agent for plugin in plugins for agent in plugin.agents],
        styles=[style for plugin in plugins for style in plugin.styles],
        servers=[server for plugin in plugins for server in plugin.servers],
        manifest={},
    )


def _deduplicate_skills(entries: list[Skill]) -> list[Skill]:
    """Deduplicate the skills in `entries` by real path. Shared commands stay repeated (case `plugins-share-folder`)."""
    skills_by_path: dict[str, Skill] = {}
    for entry in entries:
        if entry.kind is SourceKind.SKILL:
            skills_by_path.setdefault(entry.document.real_path, entry)
    return [*skills_by_path.values(), *(entry for entry in entries if entry.kind is not SourceKind.SKILL)]


def resolve_subagent_name(raw_name: str, agents: list[Subagent]) -> str:
    """Return `raw_name` if one of `agents` has that name, or else the first `PLUGIN:raw_name`; "" if there is none."""
    names = sorted((agent.name for agent in agents if not agent.skip_reason), key=str.lower)
    if raw_name in names:
        return raw_name
    return next((name for name in names if name.endswith(f":{raw_name}")), "")


def resolve_main_agent_name(state: LoadState, plugins: list[Plugin], agents: list[Subagent]) -> str:
    """Return the name of the subagent that runs the main thread, or "".

    The `agent` setting overrides plugins (case `plugin-agent-gives-way`), and a later plugin overrides an earlier one
    (case `plugin-agent-last-wins`).
    """
    if configured_name := state.settings.get("agent"):
        return resolve_subagent_name(configured_name, agents)
    for plugin in reversed(plugins):
        raw_name: str = plugin.agent_setting
        if raw_name:
            # The project's own subagent of that name comes before the plugin's (case `plugin-agent-is-projects`).
            return raw_name if resolve_subagent_name(raw_name, agents) == raw_name else plugin.main_agent
    return ""


def attribute_sources_to_plugins(sources: list[Source], plugins: list[Plugin]) -> list[Source]:
    """Return `sources`, with `plugin` set to the key of the enabled plugin that provides each, if any."""
    # Keyed by name and path, since a project source may have the same name or the same path.
    plugin_keys: dict[tuple[str, str], str] = {}
    for plugin in reversed(plugins):
        components: list[Skill | Subagent | OutputStyle] = [*plugin.skills, *plugin.agents, *plugin.styles]
        plugin_keys |= {(component.name, component.document.path): plugin.key for component in components}
        plugin_keys |= {(server.name, server.span.path): plugin.key for server in plugin.servers}
    return [
        source._replace(plugin=source.plugin or plugin_keys.get(_get_component_key(source), "")) for source in sources
    ]


def _get_component_key(source: Source) -> tuple[str, str]:
    is_from_server = source.kind in MCP_KINDS and source.server
    return source.server if is_from_server else source.name, source.path
