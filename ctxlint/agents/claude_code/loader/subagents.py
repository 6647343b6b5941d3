"""Reads subagent definitions, and builds their sources: the line in the agent listing and the body."""

import re
from typing import Any, NamedTuple

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.loader import hook_validation
from ctxlint.agents.claude_code.loader.hook_validation import ValidationError
from ctxlint.agents.claude_code.loader.memory.auto_memory import has_auto_memory, load_subagent_memory
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.diagnostics import UnlistedEntry, UnlistedEntryCode
from ctxlint.filesystem import paths
from ctxlint.model.document import Document
from ctxlint.model.findings import Span
from ctxlint.model.sources import Source, SourceKind, count_launch_tokens
from ctxlint.parsers.characters import trim_whitespace
from ctxlint.tokenizers import LINE_BREAK_TOKENS

# Commas and spaces separate names, except in parentheses: `Read, Bash(git add, git commit)` is two names.
_TOOL_NAME = re.compile(r"(?:\([^)]*\)?|[^,\s(])+")


class Subagent(NamedTuple):
    name: str
    document: Document
    description: str
    tools: list[str] | None  # None allows all tools
    disallowed_tools: list[str]
    skip_reason: str = ""  # why Claude Code does not list it; "" if it does

    @property
    def listing_line(self) -> str:
        """The subagent's line in the agent listing, which ends with its tools (case `agent-tools-suffix`)."""
        if self.tools is not None:
            tools = ", ".join(tool for tool in self.tools if tool not in self.disallowed_tools) or "None"
        else:
            tools = f"All tools except {', '.join(self.disallowed_tools)}" if self.disallowed_tools else "All tools"
        return f"- {self.name}: {self.description} (Tools: {tools})"

    def can_use_tool(self, tool: str) -> bool:
        return (self.tools is None or _includes_tool(self.tools, tool)) and not _includes_tool(
            self.disallowed_tools, tool
        )

    @property
    def preloaded_skills(self) -> list[str]:
        return _parse_name_list(self.document, "skills")


def _includes_tool(rules: list[str], tool: str) -> bool:
    """Return whether `rules` names `tool`: as `Bash`, as `Bash(git:*)`, by its former name, or by its MCP server."""
    names = {rule.partition("(")[0].removesuffix("__*") for rule in rules}
    server = "__".join(tool.split("__")[:2])
    return tool in names or server in names or (tool == "Agent" and "Task" in names)


def read_subagent(state: LoadState, path: str, plugin_prefix: str = "") -> Subagent | None:
    document = state.reader.read_document(path, data.get_limit("command_bytes"))
    if not document:
        return None
    name, description = (_get_string_or_empty(document.fields.values.get(key)) for key in ("name", "description"))
    stem = paths.get_name(path).removesuffix(".md")
    # A plugin's subagent needs no front matter (case `plugin-components`).
    if plugin_prefix and not document.fields.is_oversized:
        name = f"{plugin_prefix}:{name or stem}"
        description = description or f"Agent from {plugin_prefix.partition(':')[0]} plugin"
    elif error := _find_subagent_error(document, name, description):
        keys, problem = error
        span = Span(document.path, document.fields.line_numbers.get(keys, 1))
        state.diagnostics.add(UnlistedEntry(UnlistedEntryCode.SUBAGENT_SKIPPED, span, error_message=problem))
        return Subagent(
            stem, document, description="", tools=None, disallowed_tools=[], skip_reason=f"skipped: {problem}"
        )
    else:
        description = description.replace("\\n", "\n")  # case `agent-examples-in-description`
    disallowed_tools = _parse_name_list(document, "disallowedTools")
    return Subagent(
        name, document, description, tools=_get_allowed_tools(state, document), disallowed_tools=disallowed_tools
    )


def _get_string_or_empty(value: Any) -> str:
    return value if isinstance(value, str) else ""


def _get_name_span(document: Document) -> Span:
    return Span(document.path, document.fields.get_line_number("name"))


def _find_subagent_error(document: Document, name: str, description: str) -> ValidationError | None:
    """Return the validation error for which Claude Code skips the subagent in `document`, or None."""
    if problem := _validate_required_fields(name, description):
        return ValidationError(("name",), problem)
    return hook_validation.find_strict_hook_error(document.fields.values, user_defined_maps=("mcpServers", "metadata"))


def _validate_required_fields(name: str, description: str) -> str | None:
    """Return an error message if `name` or `description` is missing or invalid (case `agent-invalid`)."""
    if not name:
        return "its front matter needs a string `name`"
    if ":" in name or name.startswith("-"):
        return "its `name` must not contain `:` or start with `-`"
    return None if description else "its front matter needs a string `description`"


def _parse_name_list(document: Document, key: str) -> list[str]:
    return [name for text in document.fields.get_strings(key) for name in _TOOL_NAME.findall(text)]


def _get_allowed_tools(state: LoadState, document: Document) -> list[str] | None:
    """Return the tools that a subagent may use, or None for all. One with `memory` also gets Write, Edit and Read."""
    values, tools = document.fields.values, _parse_name_list(document, "tools")
    has_tool_list = bool(tools) or isinstance(values.get("tools"), list)
    if has_tool_list and _get_memory_scope(state, document):
        tools += [tool for tool in ("Write", "Edit", "Read") if tool not in tools]
    return None if not tools or "*" in tools else tools


def _read_project_and_user_subagents(state: LoadState) -> list[Subagent]:
    """Return the project and user subagents, each before those that it shadows (case `agent-clash`)."""
    directories = state.search_paths.list_claude_directories("agents")
    files = [path for directory in directories for path in reversed(state.reader.list_markdown_files(directory))]
    if state.is_safe_mode:
        return []
    return [agent for path in files if (agent := read_subagent(state, path))]


def collect_subagents(state: LoadState, plugin_agents: list[Subagent]) -> list[Subagent]:
    """Return every subagent sorted by name, with `skip_reason` set on those that are shadowed.

    Of two with the same name, the nearer directory takes precedence, and within a directory the later file.
    """
    agents_by_name: dict[str, Subagent] = {}
    resolved_agents: dict[tuple[str, str], Subagent] = {}
    for agent in _read_project_and_user_subagents(state) + plugin_agents:
        if (agent.document.real_path, agent.name) in resolved_agents:
            continue
        if not agent.skip_reason and (first_agent := agents_by_name.setdefault(agent.name, agent)) is not agent:
            shadowing_path, span = first_agent.document.path, _get_name_span(agent.document)
            state.diagnostics.add(
                UnlistedEntry(UnlistedEntryCode.SUBAGENT_SHADOWED, span, agent.name, shadowing_path=shadowing_path)
            )
            agent = agent._replace(skip_reason=f"shadowed by {shadowing_path}")
        resolved_agents[agent.document.real_path, agent.name] = agent
    return sorted(resolved_agents.values(), key=lambda agent: agent.name.lower())


def find_main_agent(agents: list[Subagent], name: str) -> Subagent | None:
    """Return the listed subagent called `name`, which the `agent` setting makes the main thread, or None."""
    return next((agent for agent in agents if agent.name == name and not agent.skip_reason), None)


def build_main_agent_sources(state: LoadState, agent: Subagent) -> list[Source]:
    """Return what `agent` adds at launch when it runs the main thread."""
    body = Source(
        kind=SourceKind.SUBAGENT,
        name=agent.name,
        path=agent.document.path,
        trigger="launch",
        reason="its body replaces the system prompt",
        count_tokens=state.count_tokens,
        text=trim_whitespace(agent.document.body.text),
    )
    sources = [body, *load_agent_memory(state, agent, state.tokenizer)]
    # Case `agent-initial-prompt`. A plugin's agent, whose name has a colon, cannot set it.
    prompt = _get_string_or_empty(agent.document.fields.values.get("initialPrompt"))
    if trim_whitespace(prompt) and ":" not in agent.name:
        reason = "its `initialPrompt` starts every session"
        sources.append(body._replace(reason=reason, text=prompt, extra_tokens=LINE_BREAK_TOKENS))
        if re.search(r"^\s*/|(?<!\S)@\S", prompt):
            name = f"initialPrompt at {agent.document.path}:{agent.document.fields.get_line_number('initialPrompt')}"
            reason = "the command that it runs, or the files that it attaches, are not counted"
            state.diagnostics.add_unmeasured("setting", name, reason, subject=agent.name)
    return sources


def _get_memory_scope(state: LoadState, document: Document) -> str | None:
    """Return a subagent's `memory`, if it is valid and auto memory is on (case `agent-memory-off`)."""
    scope = document.fields.values.get("memory")
    return scope if scope in ("user", "project", "local") and has_auto_memory(state) else None


def load_agent_memory(state: LoadState, agent: Subagent, tokenizer: str) -> list[Source]:
    """Return the instructions and the MEMORY.md that `memory` adds to an agent's prompt, counted in `tokenizer`."""
    scope = _get_memory_scope(state, agent.document)
    return load_subagent_memory(state, agent.name, agent.document.path, scope, tokenizer) if scope else []


def get_denied_subagent_names(state: LoadState) -> set[str]:
    return {name for tool in ("Agent", "Task") for _, name in state.settings.iter_deny_rule_arguments(tool)}


def build_subagent_sources(state: LoadState, agent: Subagent, unlisted_reason: str = "") -> list[Source]:
    """Return the listing line of `agent`, and its body, which is sent only to the subagent itself."""
    body = Source(
        kind=SourceKind.SUBAGENT,
        name=agent.name,
        path=agent.document.path,
        trigger="on-invoke",
        reason="its body, in its own context",
        count_tokens=state.count_tokens,
        text=agent.document.body.text,
        extra_tokens=count_launch_tokens(load_agent_memory(state, agent, state.tokenizer)),
        document=agent.document,
    )
    if reason := agent.skip_reason or unlisted_reason:
        return [body._replace(trigger="never", reason=reason)]
    line = body._replace(trigger="launch", reason="its line in the agent listing", text=agent.listing_line)
    return [line._replace(extra_tokens=LINE_BREAK_TOKENS), body]
