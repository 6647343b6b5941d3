"""Loads plugins, subagents, skills, output styles, MCP servers and hooks, and applies them to the built-in prompt."""

from ctxlint.agents.claude_code.loader import output_styles, plugins, subagents
from ctxlint.agents.claude_code.loader.hooks import sources as hooks
from ctxlint.agents.claude_code.loader.mcp import servers
from ctxlint.agents.claude_code.loader.mcp.sources import load_mcp_sources
from ctxlint.agents.claude_code.loader.prompt import subagent_request
from ctxlint.agents.claude_code.loader.prompt.builder import PromptBuilder
from ctxlint.agents.claude_code.loader.prompt.switches import PromptSwitch
from ctxlint.agents.claude_code.loader.skills.registry import SkillRegistry
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.model.sources import Source, SourceKind


class LoadedExtensions:
    """Everything that a session loads except memory files. `sources` is in prompt order."""

    def __init__(self, state: LoadState) -> None:
        self._state = state
        enabled_plugins = plugins.find_enabled_plugins(state)
        merged_plugin = plugins.merge_plugins(enabled_plugins)
        self._agents = subagents.collect_subagents(state, merged_plugin.agents)
        main_agent = subagents.find_main_agent(
            self._agents, plugins.resolve_main_agent_name(state, enabled_plugins, self._agents)
        )
        if main_agent:
            state.apply_main_agent_model(main_agent.document.fields.get_text("model"))
        self._prompt_builder = prompt_builder = PromptBuilder(state, main_agent)
        self.builtin_parts = prompt_builder.builtin_parts
        if not state.is_bare_mode:
            prompt_builder.apply_main_thread_settings()
        self.skills = SkillRegistry(state, merged_plugin.skills, prompt_builder.prompt)
        self.sources: list[Source] = []
        if state.is_bare_mode:
            return
        prompt_builder.remove_replaced_builtin_agents(self._agents)
        prompt_builder.apply_skill_listing(self.skills.listing, {skill.name for skill in self.skills.listed_skills})
        prompt_builder.report_costly_setting()
        sources = self._load_output_styles(merged_plugin.styles) + self._build_subagent_sources()
        sources += load_mcp_sources(state, prompt_builder, servers.resolve_servers(state, merged_plugin.servers))
        sources += self.skills.build_sources() + hooks.load_session_hook_sources(state, enabled_plugins)
        if main_agent:
            sources += subagents.build_main_agent_sources(state, main_agent)
        self.sources = plugins.attribute_sources_to_plugins(sources + prompt_builder.sources, enabled_plugins)

    def _load_output_styles(self, plugin_styles: list[output_styles.OutputStyle]) -> list[Source]:
        sources, switch_name = output_styles.load_output_styles(self._state, plugin_styles)
        if switch_name:
            self._prompt_builder.apply_setting_switch(
                PromptSwitch(switch_name, "outputStyle", self._state.settings.locate_key("outputStyle"))
            )
        return sources

    def _build_subagent_sources(self) -> list[Source]:
        denied_names, sources = subagents.get_denied_subagent_names(self._state), []
        for agent in self._agents:
            is_listed = self._prompt_builder.is_tool_allowed("Agent") and agent.name not in denied_names
            sources += subagents.build_subagent_sources(self._state, agent, "" if is_listed else "denied in settings")
        return sources

    def add_subagent_request_tokens(self, sources: list[Source]) -> list[Source]:
        """Return `sources`, with the token count of each subagent's body raised to that of its whole first request."""
        session = subagent_request.ParentSession(self._state, self._prompt_builder, self.skills, sources)
        agents_by_name = {agent.name: agent for agent in self._agents if not agent.skip_reason}

        def add_request_tokens(source: Source) -> Source:
            if source.kind is SourceKind.SUBAGENT and source.trigger == "on-invoke":
                return subagent_request.add_first_request_tokens(session, agents_by_name[source.name], source)
            return source

        return [add_request_tokens(source) for source in sources]
