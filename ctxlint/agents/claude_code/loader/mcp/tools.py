"""Converts a server's tools to what Claude Code sends: renamed, truncated, normalized or dropped."""

import re
from typing import Any, NamedTuple

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.data.model_ids import sanitize_mcp_name
from ctxlint.agents.claude_code.loader.mcp.schemas import BRANCH_KEYS, VALID_PROPERTY_NAME, normalize_schema
from ctxlint.agents.claude_code.loader.mcp.servers import McpServer
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.diagnostics import McpServerCode, McpServerDiagnostic
from ctxlint.parsers.characters import get_utf16_length, truncate_utf16
from ctxlint.parsers.json_text import format_compact_json, get_nested, get_object


class McpTool(NamedTuple):
    name: str
    definition: str  # compact JSON
    character_count: int  # as Claude Code counts them for `ENABLE_TOOL_SEARCH=auto`
    always_loads: bool
    truncated_suffix: str  # the part of its description that is removed if it loads upfront


class McpToolSet(NamedTuple):
    """The tools of one server that Claude Code accepts, and the rejections that it reports to the model."""

    tools: list[McpTool]
    rejection_texts: list[str]  # the variable text of each line in Claude Code's notice of rejected tools


class _ToolRejection(NamedTuple):
    reason: str
    invalid_property: str | None = None  # the model is told only of tools that are dropped for this


def get_tool_prefix(server: McpServer) -> str:
    return f"mcp__{sanitize_mcp_name(server.name)}"


def get_max_text_length(state: LoadState) -> int:
    override = re.fullmatch(r"[1-9]\d{0,8}", state.get_env("CLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH"))
    return int(override[0]) if override else data.get_limit("mcp_text_characters")


def truncate_text(text: str, max_characters: int) -> tuple[str, str]:
    """Return the text that is sent, and the suffix removed beyond `max_characters` (case `mcp-truncation`)."""
    if get_utf16_length(text) <= max_characters:
        return text, ""
    retained_text = truncate_utf16(text, max_characters)
    return f"{retained_text}… [truncated]", text[len(retained_text) :]


def build_tool_set(state: LoadState, server: McpServer, raw_tools: list[dict[str, Any]]) -> McpToolSet:
    tools: dict[str, McpTool] = {}
    rejection_texts, max_characters, server_prefix = [], get_max_text_length(state), get_tool_prefix(server)
    for tool in raw_tools:
        name = f"{server_prefix}__{sanitize_mcp_name(tool['name'])}"
        if get_nested(tool, "_meta", "ui", "visibility") == ["app"] or state.settings.find_tool_deny_rule(
            name, server_prefix
        ):
            continue
        rejection = _ToolRejection("another tool has the same name") if name in tools else _validate_tool(name, tool)
        if not rejection:
            tools[name] = _build_tool(server, name, tool, max_characters)
            continue
        subject = f"{server.name}/{tool['name']}"
        state.diagnostics.add(
            McpServerDiagnostic(McpServerCode.TOOL_DROPPED, server.span, subject, error_message=rejection.reason)
        )
        if rejection.invalid_property is not None:
            rejection_texts.append(f"{tool['name']} {server.name} {rejection.invalid_property}")
    return McpToolSet(sorted(tools.values()), rejection_texts)


def _validate_tool(name: str, tool: dict[str, Any]) -> _ToolRejection | None:
    """Return why Claude Code drops `tool`, or None if it is valid (case `mcp-tools-dropped`)."""
    schema, max_length = get_object(tool, "inputSchema"), data.get_limit("mcp_name_characters")
    if len(name) > max_length:
        return _ToolRejection(f"its full name is over {max_length} characters")
    if schema.get("type") != "object":
        return _ToolRejection('its schema lacks `"type": "object"`')
    for key in BRANCH_KEYS:
        if not isinstance(schema.get(key, []), list):
            return _ToolRejection(f"its schema's `{key}` is not a list")
    for key in get_object(normalize_schema(schema).schema, "properties"):
        if not VALID_PROPERTY_NAME.fullmatch(key):
            return _ToolRejection(
                f"its property `{key}` is not 1 to 64 letters, digits, `_`, `.` and `-`", invalid_property=key
            )
    return None


def _build_tool(server: McpServer, name: str, raw_tool: dict[str, Any], max_characters: int) -> McpTool:
    """Return the definition that is sent for `raw_tool` (cases `mcp-upfront-fields` and `mcp-always-load`)."""
    description, truncated_suffix = truncate_text(str(raw_tool.get("description") or ""), max_characters)
    schema, constraint = normalize_schema(get_object(raw_tool, "inputSchema"))
    description = "\n\n".join(filter(None, (constraint, description)))
    return McpTool(
        name=name,
        definition=format_compact_json({"name": name, "description": description, "input_schema": schema}),
        character_count=get_utf16_length(name + description + format_compact_json(schema)),
        always_loads=server.config.get("alwaysLoad", get_nested(raw_tool, "_meta", "anthropic/alwaysLoad") is True),
        truncated_suffix=truncated_suffix,
    )
