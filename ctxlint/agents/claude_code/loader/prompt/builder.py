"""Applies settings to Claude Code's built-in prompt, and records a source for the tokens that each adds or removes."""

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.data.models import ResolvedModel
from ctxlint.agents.claude_code.data.prompt import BuiltinPrompt, PromptLength
from ctxlint.agents.claude_code.loader.prompt import auto_mode, switches
from ctxlint.agents.claude_code.loader.prompt.switches import PromptSwitch
from ctxlint.agents.claude_code.loader.skills.listing import SkillListing
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.loader.subagents import Subagent, get_denied_subagent_names
from ctxlint.agents.claude_code.model.diagnostics import CostlySetting, CostlySettingCode
from ctxlint.model.findings import Span
from ctxlint.model.sources import Source, SourceKind


def _build_empty_project_prompt(
    state: LoadState, model: ResolvedModel, length: PromptLength | None = None
) -> BuiltinPrompt:
    prompt = BuiltinPrompt(model, length)
    if state.is_bare_mode:
        prompt.apply_switch("bare")
    else:
        auto_mode.set_permission_mode(state, prompt)
    return prompt


class PromptBuilder:
    """Builds the prompt of the main thread or a subagent. `agent` is the definition that the thread runs, if any."""

    def __init__(self, state: LoadState, agent: Subagent | None, initial_prompt: BuiltinPrompt | None = None) -> None:
        self._state, self._settings, self._agent = state, state.settings, agent
        self.prompt = initial_prompt or _build_empty_project_prompt(state, state.model)
        self.builtin_parts = self.prompt.count_tokens_by_part()  # the initial prompt, which is not the project's cost
        self._recorded_tokens = sum(self.builtin_parts.values())
        self._sources_by_name: dict[str, Source] = {}
        self._enabled_names: set[str] = set()
        self._setting_switches: dict[str, PromptSwitch] = {}

    @property
    def sources(self) -> list[Source]:
        return [source for source in self._sources_by_name.values() if source.extra_tokens]

    def _find_deny_rule(self, tool: str) -> str | None:
        """Return the deny rule that removes `tool`. `Task` also names Agent (case `deny-skill-and-agent-tools`)."""
        names = (tool, "Task") if tool == "Agent" else (tool,)
        return self._settings.find_tool_deny_rule(*names)

    def is_tool_allowed(self, tool: str) -> bool:
        return not self._find_deny_rule(tool) and (not self._agent or self._agent.can_use_tool(tool))

    def _record_token_change(self, name: str, span: Span | None, wrapped_kind: SourceKind | None = None) -> int:
        """Add the prompt's token change since the last call to the source `name`, and return that source's total."""
        token_delta = self.prompt.token_count - self._recorded_tokens
        self._recorded_tokens += token_delta
        source = self._sources_by_name.get(name) or Source(
            kind=SourceKind.WRAPPER if wrapped_kind else SourceKind.SETTING,
            name=name,
            path=span.path if span else "",
            trigger="launch",
            reason="added by Claude Code" if wrapped_kind else "changes Claude Code's built-in prompt",
            count_tokens=self._state.count_tokens,
            wrapped_kind=wrapped_kind,
            origin=span,
        )
        self._sources_by_name[name] = source._replace(extra_tokens=source.extra_tokens + token_delta)
        return self._sources_by_name[name].extra_tokens

    def _enable_switch(self, name: str) -> None:
        """Apply the switch `name`, or its recorded variant `NAME with OTHER` if the switch OTHER is enabled too."""
        variants = [f"{name} with {other}" for other in sorted(self._enabled_names)]
        self.prompt.apply_switch(next(filter(self.prompt.has_switch, variants), name))
        self._enabled_names.add(name)

    def apply_setting_switch(self, switch: PromptSwitch) -> None:
        """Apply `switch` to the prompt, and attribute the token change to its setting."""
        self._enable_switch(switch.name)
        self.prompt.resize_piece(switch.piece, switch.extra_tokens)
        self._record_token_change(switch.setting, switch.span)

    def add_wrapper_text(
        self, switch_name: str, source_name: str, wrapped_kind: SourceKind, extra_tokens: int = 0
    ) -> None:
        """Apply `switch_name`, which Claude Code enables when the project has sources of `wrapped_kind`."""
        self._enable_switch(switch_name)
        self.prompt.resize_piece("text:other", extra_tokens)
        for tool in self.prompt.tool_names:
            if tool != "ToolSearch" and not self.is_tool_allowed(tool):
                self.prompt.remove_tool(tool)
        self._record_token_change(source_name, None, wrapped_kind)

    def load_tool_schemas_upfront(self, setting: str, span: Span | None, keep_names: bool) -> int:
        """Send the schemas of the deferrable tools at launch, and return the tokens attributed to `setting`.

        With `keep_names`, as in tool search mode `auto`, the list of their names is sent too (case
        `mcp-auto-under-threshold`).
        """
        self.prompt.sends_schemas = True
        self.prompt.remove_tool("ToolSearch")
        if not keep_names:
            self.prompt.sends_names = False
            self._enable_switch("no-tool-search")
        return self._record_token_change(setting, span)

    def apply_main_thread_settings(self) -> None:
        if length := switches.get_configured_prompt_length(self._settings):
            self.prompt = _build_empty_project_prompt(self._state, self._state.model, length)
            self._record_token_change(
                switches.PROMPT_LENGTH_VARIABLE, self._settings.locate_key("env", switches.PROMPT_LENGTH_VARIABLE)
            )
        enabled_switches = self._get_enabled_switches()
        if self._agent:  # case `agent-as-main-thread`; it shadows a built-in agent of its name
            enabled_switches = [
                switch
                for switch in enabled_switches
                if not switches.get_switch_definition(switch).get("replaces_system_prompt")
            ]
            enabled_switches.insert(0, PromptSwitch("main-agent", "agent", self._settings.locate_key("agent")))
        self._apply_switches(enabled_switches)

    def apply_subagent_settings(self) -> None:
        self._apply_switches(
            [switch for switch in self._get_enabled_switches() if switches.applies_to_subagents(switch)]
        )

    def _get_enabled_switches(self) -> list[PromptSwitch]:
        enabled_switches = switches.get_enabled_switches(self._state)
        if not self.is_tool_allowed("Skill") and not any(
            switch.name == "no-workflow-skill" for switch in enabled_switches
        ):
            enabled_switches.insert(0, self._build_tool_removal_switch("Skill")._replace(name="no-workflow-skill"))
        return enabled_switches

    def _apply_switches(self, enabled_switches: list[PromptSwitch]) -> None:
        """Apply `enabled_switches`, and then remove the tools that this thread may not use."""
        self._setting_switches = {switch.name: switch for switch in enabled_switches}
        self._enabled_names.update(self._setting_switches)
        self._enabled_names.update(f"no-{tool}" for tool in self.prompt.tool_names if not self.is_tool_allowed(tool))
        for switch in enabled_switches:
            required_tool = switches.get_switch_definition(switch).get("needs")
            if not required_tool or (required_tool in self.prompt.tool_names and self.is_tool_allowed(required_tool)):
                self.apply_setting_switch(switch)
        # Without Bash, Claude Code adds Glob and Grep, which may also be denied.
        for tool in [*self.prompt.tool_names, "Glob", "Grep"]:
            if tool != "ToolSearch" and not self.is_tool_allowed(tool):
                self._remove_tool(tool)
        if self._agent and not self._find_deny_rule("Bash"):  # an agent then gets Glob and Grep only if it lists them
            for tool in {"Glob", "Grep"}.difference(self._agent.tools or ()):
                self._remove_tool(tool)
        if not self.is_tool_allowed("Edit") and not self.is_tool_allowed("Write"):
            self.prompt.remove_pieces("text:auto mode on editing")
            self._record_token_change(
                self._build_tool_removal_switch("Write").setting, self._build_tool_removal_switch("Write").span
            )

    def _build_tool_removal_switch(self, tool: str) -> PromptSwitch:
        rule = self._find_deny_rule(tool)
        span = self._settings.locate_deny_rule(rule) if rule else self._settings.locate_key("agent")
        return PromptSwitch(f"no-{tool}", f"no {tool} tool", span)

    def _remove_tool(self, tool: str) -> None:
        removal = self._build_tool_removal_switch(tool)
        if self.prompt.has_switch(removal.name):
            self._enable_switch(removal.name)
        self.prompt.remove_tool(tool)
        self._record_token_change(removal.setting, removal.span)

    def report_costly_setting(self) -> None:
        """Add a diagnostic if a setting that removes the workflow skill has enlarged the Workflow tool."""
        if not (switch := self._setting_switches.get("no-workflow-skill")):
            return
        added_tokens = self._sources_by_name[switch.setting].token_count
        if switch.span and added_tokens > 0 and self.prompt.has_piece("tool:Workflow") and not self._agent:
            rule = (
                self._find_deny_rule("Skill")
                if switch.setting == self._build_tool_removal_switch("Skill").setting
                else None
            )
            self._state.diagnostics.add(
                CostlySetting(CostlySettingCode.WORKFLOW_TOOL_GROWS, switch.span, rule or switch.setting, added_tokens)
            )

    def remove_replaced_builtin_agents(self, agents: list[Subagent]) -> None:
        """Remove the built-in agents that are denied or that `agents` shadow (cases `agent-clash`, `agent-denied`)."""
        removed_names = get_denied_subagent_names(self._state) | {
            agent.name for agent in agents if not agent.skip_reason
        }
        self.prompt.remove_pieces(*(f"agent:{name}" for name in removed_names))
        self._record_token_change("built-in agents replaced or denied", None, SourceKind.WRAPPER)

    def apply_skill_listing(self, listing: SkillListing, listed_names: set[str]) -> None:
        """Adjust the prompt for bundled skills that are shadowed, disabled or truncated in `listing`.

        `listed_names` are the names of the listed skills that are not bundled.
        """
        for name, tokens in self.prompt.get_piece_sizes("skill").items():
            self.prompt.resize_piece(f"skill:{name}", round(tokens * listing.bundled_fractions.get(name, 0)) - tokens)
        self._record_token_change("bundled skills replaced, off or cut", None, SourceKind.WRAPPER)
        if self.prompt.has_piece("text:skills heading"):
            self.prompt.resize_piece("text:other", listing.count_notice_tokens(self._state))
            self._record_token_change("notice of truncated skill descriptions", None, SourceKind.WRAPPER)
            if not listed_names and (cause := self._setting_switches.get("no-bundled-skills")):  # case `listing-empty`
                self.apply_setting_switch(cause._replace(name="empty-skill-listing"))
        if listed_names.intersection(data.get_name_list("skills_run_before_commit")):
            self.add_wrapper_text("skill-before-commit", "a skill to run before each commit", SourceKind.SKILL)
