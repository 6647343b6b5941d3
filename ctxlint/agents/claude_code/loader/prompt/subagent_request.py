"""Counts the tokens of invoking a subagent: its whole first request, excluding the task.

Claude Code sends the subagent its tools, a built-in prompt, the memory files, the skill listing, and the bodies of its
`skills:`. Auto mode's text is not counted: Claude Code starts no subagent in that mode without its safety check.
"""

from functools import cache, cached_property

from ctxlint.agents.claude_code.data.models import ResolvedModel
from ctxlint.agents.claude_code.data.prompt import BuiltinPrompt
from ctxlint.agents.claude_code.loader.prompt import model_selection, switches
from ctxlint.agents.claude_code.loader.prompt.builder import PromptBuilder
from ctxlint.agents.claude_code.loader.skills.registry import SkillRegistry
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.loader.subagents import Subagent, load_agent_memory
from ctxlint.agents.claude_code.model.skill import Skill
from ctxlint.model.sources import LISTED_KINDS, MEMORY_KINDS, Source, SourceKind
from ctxlint.tokenizers import TokenCounter

_SKILL_LISTING_KINDS = {*LISTED_KINDS, SourceKind.WORKFLOW} - {SourceKind.SUBAGENT}


class _InheritedTokens:
    """Token totals, in one tokenizer, of the launch sources that subagents inherit. Computed once for all subagents."""

    def __init__(self, sources: list[Source], count_tokens: TokenCounter) -> None:
        self._sources = [source._replace(count_tokens=count_tokens) for source in sources if source.trigger == "launch"]

    @cached_property
    def memory_tokens(self) -> int:
        return sum(
            source.token_count
            for source in self._sources
            if source.kind in MEMORY_KINDS or source.wrapped_kind is SourceKind.MEMORY
        )

    @cached_property
    def skill_listing_tokens(self) -> int:
        return sum(source.token_count for source in self._sources if source.kind in _SKILL_LISTING_KINDS)

    @cached_property
    def server_tokens(self) -> int:
        return sum(
            source.token_count
            for source in self._sources
            if source.kind in (SourceKind.MCP, SourceKind.MCP_INSTRUCTIONS)
        )

    @cached_property
    def mcp_tool_sources(self) -> list[Source]:
        return [source for source in self._sources if source.kind is SourceKind.MCP_TOOL]


class ParentSession:
    """The launch state of the main thread, from which a subagent's first request is derived."""

    def __init__(
        self, state: LoadState, prompt_builder: PromptBuilder, skills: SkillRegistry, sources: list[Source]
    ) -> None:
        self.state, self.prompt_builder, self.skills = state, prompt_builder, skills
        self.get_inherited_tokens = cache(
            lambda tokenizer: _InheritedTokens(sources, state.get_token_counter(tokenizer))
        )

    @cached_property
    def listed_names(self) -> set[str]:
        return {skill.name for skill in self.skills.listed_skills}

    @cached_property
    def skills_by_name(self) -> dict[str, Skill]:
        return {skill.name: skill for skill in reversed(self.skills.skills)}


def add_first_request_tokens(session: ParentSession, agent: Subagent, body: Source) -> Source:
    """Return `body`, the source of `agent`, with `extra_tokens` set to the rest of the subagent's first request."""
    model = _select_subagent_model(session.state, agent)
    count_tokens = session.state.get_token_counter(model.tokenizer)
    prompt = _build_subagent_prompt(session, agent, model)
    inherited_tokens = session.get_inherited_tokens(model.tokenizer)
    tokens_by_part = {
        "Claude Code's prompt and tools": prompt.token_count,
        "memory files": 0 if agent.document.fields.is_enabled("omitClaudeMd") else inherited_tokens.memory_tokens,
        "listings and MCP tools": _count_listing_and_mcp_tokens(inherited_tokens, agent, prompt),
        "its `memory`": sum(source.token_count for source in load_agent_memory(session.state, agent, model.tokenizer)),
        "its `skills`": _count_preloaded_skill_tokens(session, agent, model),
    }
    breakdown = ", ".join(f"{name} ({tokens:,})" for name, tokens in tokens_by_part.items() if tokens)
    reason = f"its first request: its body, {breakdown}"
    return body._replace(count_tokens=count_tokens, extra_tokens=sum(tokens_by_part.values()), reason=reason)


def _select_subagent_model(state: LoadState, agent: Subagent) -> ResolvedModel:
    settings = state.settings
    front_matter_model = (
        None if settings.is_env_true("CLAUDE_CODE_SUBAGENT_MODEL_FORCE") else agent.document.fields.get_text("model")
    )
    model_name = front_matter_model or settings.get_env("CLAUDE_CODE_SUBAGENT_MODEL")
    # An alias of the session's own family means the session's model.
    if not model_name or model_name == "inherit" or f"-{model_name}-" in state.model.data_key:
        return state.model
    allowed_name = model_selection.find_allowed_model(settings, model_name)
    return (
        model_selection.resolve_configured_model(settings, allowed_name, state.model.mode)
        if allowed_name
        else state.model
    )


def _build_subagent_prompt(session: ParentSession, agent: Subagent, model: ResolvedModel) -> BuiltinPrompt:
    prompt = BuiltinPrompt(model, switches.get_configured_prompt_length(session.state.settings))
    if prompt.has_switch("no-auto-mode"):
        prompt.apply_switch("no-auto-mode")
    prompt.apply_switch("subagent")
    prompt_builder = PromptBuilder(session.state, agent, prompt)
    prompt_builder.apply_subagent_settings()
    prompt_builder.apply_skill_listing(session.skills.listing, session.listed_names)
    main_prompt = session.prompt_builder.prompt
    if main_prompt.sends_schemas or not prompt.has_tool_search or not agent.can_use_tool("ToolSearch"):
        prompt_builder.load_tool_schemas_upfront(
            "", None, keep_names=main_prompt.sends_names and agent.can_use_tool("ToolSearch")
        )
    return prompt


def _count_listing_and_mcp_tokens(inherited_tokens: _InheritedTokens, agent: Subagent, prompt: BuiltinPrompt) -> int:
    """Return the tokens of the main thread's skill listing, MCP tools and server text that `agent` receives."""
    tokens = sum(tool.token_count for tool in inherited_tokens.mcp_tool_sources if agent.can_use_tool(tool.name))
    if prompt.has_piece("text:skills heading"):
        tokens += inherited_tokens.skill_listing_tokens
    if agent.tools is None:
        tokens += inherited_tokens.server_tokens
    return tokens


def _count_preloaded_skill_tokens(session: ParentSession, agent: Subagent, model: ResolvedModel) -> int:
    state, count_tokens = session.state, session.state.get_token_counter(model.tokenizer)
    skills_by_name = session.skills_by_name
    plugin = agent.name.partition(":")[0]
    tokens = 0
    for name in agent.preloaded_skills:
        skill = skills_by_name.get(name) or skills_by_name.get(f"{plugin}:{name}")
        if skill and not skill.document.fields.is_enabled("disable-model-invocation"):
            directory = state.environment.to_prompt_path(skill.document.real_path).rpartition("/")[0]
            tokens += (
                state.get_wrapper_tokens("preloaded_skill", model.tokenizer)
                + 2 * count_tokens(skill.name)
                + count_tokens(directory)
            )
            tokens += count_tokens(skill.document.body.text)
    return tokens
