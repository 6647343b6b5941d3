"""Builds the sources of MCP servers from their snapshots: names for deferred tools, schemas for upfront ones."""

import re
from functools import cache
from typing import NamedTuple

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.loader import snapshots
from ctxlint.agents.claude_code.loader.mcp import snapshot_file, tools
from ctxlint.agents.claude_code.loader.mcp.servers import McpServer
from ctxlint.agents.claude_code.loader.mcp.snapshot_file import McpSnapshotEntry
from ctxlint.agents.claude_code.loader.prompt.builder import PromptBuilder
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.diagnostics import (
    CostlySetting,
    CostlySettingCode,
    DenyRuleCode,
    DenyRuleDiagnostic,
    McpServerCode,
    McpServerDiagnostic,
    TruncatedText,
    TruncationCode,
)
from ctxlint.model.findings import Span
from ctxlint.model.sources import Source, SourceKind
from ctxlint.tokenizers import LINE_BREAK_TOKENS


class MeasuredServer(NamedTuple):
    server: McpServer
    snapshot: McpSnapshotEntry
    tool_set: tools.McpToolSet


class ToolSearchMode(NamedTuple):
    """Whether tool search defers schemas, and the setting that determines it."""

    defers_schemas: bool
    sends_names: bool = True
    setting: str = ""
    span: Span | None = None


def load_measured_servers(state: LoadState, servers: list[McpServer]) -> list[MeasuredServer]:
    """Return the enabled `servers` that have a snapshot, and record the other enabled ones as unmeasured."""
    load_cached_entries = cache(lambda path: snapshots.load_entries(state, path, snapshot_file.parse_snapshot_file))
    measured_servers = []
    for server in servers:
        if server.disabled_reason:
            continue
        command = (
            "ctxlint mcp snapshot" if snapshot_file.is_shared_server(state, server) else "ctxlint mcp snapshot --user"
        )
        snapshot = load_cached_entries(snapshot_file.get_read_path(state, server)).get(
            snapshot_file.get_entry_name(state, server)
        )
        if snapshot is None:
            state.diagnostics.add_unmeasured("mcp", server.name, f"it has no snapshot; run `{command}`")
            continue
        if snapshot.config_fingerprint != snapshot_file.fingerprint_config(server):
            state.diagnostics.add(
                McpServerDiagnostic(McpServerCode.STALE_SNAPSHOT, server.span, server.name, suggested_fix=command)
            )
        snapshot = snapshot_file.expand_env_references(state, server, snapshot)
        measured_servers.append(MeasuredServer(server, snapshot, tools.build_tool_set(state, server, snapshot.tools)))
    return measured_servers


def _create_disabled_search_mode(setting: str, span: Span | None) -> ToolSearchMode:
    return ToolSearchMode(defers_schemas=False, sends_names=False, setting=setting, span=span)


def _resolve_tool_search_mode(
    state: LoadState, prompt_builder: PromptBuilder, measured_servers: list[MeasuredServer]
) -> ToolSearchMode:
    settings, betas_variable = state.settings, "CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS"
    if not prompt_builder.prompt.has_tool_search:
        return _create_disabled_search_mode("", None)
    if not prompt_builder.is_tool_allowed("ToolSearch"):  # case `mcp-search-tool-denied`
        return _create_disabled_search_mode(
            "denying ToolSearch", settings.locate_deny_rule(settings.find_tool_deny_rule("ToolSearch"))
        )
    if settings.is_env_true(betas_variable):
        return _create_disabled_search_mode(betas_variable, settings.locate_key("env", betas_variable))
    value = state.get_env("ENABLE_TOOL_SEARCH").strip().lower()
    setting, span = f"ENABLE_TOOL_SEARCH={value}", settings.locate_key("env", "ENABLE_TOOL_SEARCH")
    auto_match = re.fullmatch(r"auto(?::(\d{1,3}))?", value)
    percent = int(auto_match[1] or data.get_limit("auto_search_percent")) if auto_match else 0
    if value in ("false", "0", "off", "no") or percent >= 100:  # case `mcp-search-off-in-settings`
        return _create_disabled_search_mode(setting, span)
    return ToolSearchMode(
        defers_schemas=_reaches_deferral_threshold(state, prompt_builder, measured_servers, percent),
        setting=setting,
        span=span,
    )


def _reaches_deferral_threshold(
    state: LoadState, prompt_builder: PromptBuilder, measured_servers: list[MeasuredServer], percent: int
) -> bool:
    """Return whether deferrable tools fill `percent` of the context window (case `mcp-auto-over-threshold`)."""
    character_count = prompt_builder.prompt.deferrable_characters
    character_count += sum(
        tool.character_count
        for measured_server in measured_servers
        for tool in measured_server.tool_set.tools
        if not tool.always_loads
    )
    return bool(
        character_count
        >= state.model.context_window * percent / 100 * data.load_data_file()["auto_search_characters_per_token"]
    )


def load_mcp_sources(state: LoadState, prompt_builder: PromptBuilder, servers: list[McpServer]) -> list[Source]:
    """Return the sources of `servers`, and apply their effects and those of tool search to `prompt_builder`."""
    measured_servers = load_measured_servers(state, servers)
    search_mode = _resolve_tool_search_mode(state, prompt_builder, measured_servers)
    sources = [_build_disabled_source(state, server) for server in servers if server.disabled_reason]
    for measured_server in measured_servers:
        sources += build_server_sources(
            state,
            measured_server,
            search_mode,
            [tool for tool in measured_server.tool_set.tools if prompt_builder.is_tool_allowed(tool.name)],
        )
    _add_wrapper_text(state, prompt_builder, measured_servers)
    if not search_mode.defers_schemas and search_mode.setting:
        _load_schemas_upfront(state, prompt_builder, search_mode)
    return sources


def _add_wrapper_text(state: LoadState, prompt_builder: PromptBuilder, measured_servers: list[MeasuredServer]) -> None:
    """Add the text that Claude Code sends once if any server has resources, instructions or rejected tools."""
    if any(measured_server.snapshot.has_resources for measured_server in measured_servers):
        prompt_builder.add_wrapper_text("mcp-resources", "tools for MCP resources", SourceKind.MCP)
    if any(measured_server.snapshot.instructions for measured_server in measured_servers):
        prompt_builder.add_wrapper_text("mcp-instructions", "heading of MCP instructions", SourceKind.MCP)
    if rejection_texts := [
        text for measured_server in measured_servers for text in measured_server.tool_set.rejection_texts
    ]:
        # The measured size of the notice already includes one line.
        extra_line_tokens = state.get_wrapper_tokens("rejected_tool_line") * (len(rejection_texts) - 1)
        token_count = sum(map(state.count_tokens, rejection_texts)) + extra_line_tokens
        prompt_builder.add_wrapper_text(
            "mcp-rejected-tool", "notice of rejected MCP tools", SourceKind.MCP, extra_tokens=token_count
        )


def _load_schemas_upfront(state: LoadState, prompt_builder: PromptBuilder, search_mode: ToolSearchMode) -> None:
    cost = prompt_builder.load_tool_schemas_upfront(search_mode.setting, search_mode.span, search_mode.sends_names)
    if search_mode.span:
        state.diagnostics.add(
            CostlySetting(CostlySettingCode.TOOL_SEARCH_OFF, search_mode.span, search_mode.setting, cost)
        )


def _build_source(state: LoadState, server: McpServer, kind: SourceKind, reason: str, text: str) -> Source:
    return Source(
        kind=kind,
        name=server.name,
        path=server.span.path,
        trigger="launch",
        reason=reason,
        count_tokens=state.count_tokens,
        text=text,
        extra_tokens=LINE_BREAK_TOKENS,
        server=server.name,
        origin=server.span,
    )


def _build_disabled_source(state: LoadState, server: McpServer) -> Source:
    return _build_source(state, server, SourceKind.MCP, server.disabled_reason, "")._replace(
        trigger="never", extra_tokens=0, server=""
    )


def build_server_sources(
    state: LoadState, measured_server: MeasuredServer, search_mode: ToolSearchMode, allowed_tools: list[tools.McpTool]
) -> list[Source]:
    """Return one server's sources: its instructions, and the names and schemas of `allowed_tools`.

    See case `mcp-deferred`.
    """
    sources = []
    if search_mode.sends_names and (names := [tool.name for tool in allowed_tools if not tool.always_loads]):
        reason = f"the names of {len(names)} deferred tools"
        sources.append(_build_source(state, measured_server.server, SourceKind.MCP, reason, "\n".join(names)))
    sources += [_build_tool_source(state, measured_server.server, tool, search_mode) for tool in allowed_tools]
    if measured_server.snapshot.instructions:
        sources.append(_build_instructions_source(state, measured_server.server, measured_server.snapshot.instructions))
    return sources


def _build_tool_source(state: LoadState, server: McpServer, tool: tools.McpTool, search_mode: ToolSearchMode) -> Source:
    source = _build_source(state, server, SourceKind.MCP_TOOL, "", tool.definition)._replace(
        name=tool.name, extra_tokens=0
    )
    if search_mode.defers_schemas and not tool.always_loads:
        return source._replace(trigger="deferred", reason="its schema: fetched by tool search")
    _report_truncation(state, server, tool.name, "description", tool.truncated_suffix)
    return source._replace(reason=f"its schema: {'alwaysLoad' if tool.always_loads else 'tool search is off'}")


def _build_instructions_source(state: LoadState, server: McpServer, instructions: str) -> Source:
    """Return the source for `instructions`, which load even if the tools are denied (case `mcp-deny-rules`)."""
    text, truncated_suffix = tools.truncate_text(instructions, tools.get_max_text_length(state))
    _report_truncation(state, server, server.name, "instructions", truncated_suffix)
    rule = state.settings.find_tool_deny_rule(tools.get_tool_prefix(server), f"{tools.get_tool_prefix(server)}__")
    if rule and (span := state.settings.locate_deny_rule(rule)):
        state.diagnostics.add(DenyRuleDiagnostic(DenyRuleCode.SERVER, span, rule, server.name, sent_text=text))
    reason = "a server's instructions always load"
    return _build_source(state, server, SourceKind.MCP_INSTRUCTIONS, reason, f"## {server.name}\n{text}")


def _report_truncation(state: LoadState, server: McpServer, subject: str, part: str, truncated_suffix: str) -> None:
    if truncated_suffix:
        state.diagnostics.add(
            TruncatedText(
                TruncationCode.MCP,
                server.span,
                truncated_suffix,
                tools.get_max_text_length(state),
                subject=subject,
                field_name=part,
            )
        )
