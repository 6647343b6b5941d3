"""Records the text that Claude Code injects into a thread: memory files, listings, hook output and skill bodies."""

import re

from ctxlint.agents.claude_code.data.model_ids import sanitize_mcp_name
from ctxlint.agents.claude_code.model.hooks import TEXT_EVENTS
from ctxlint.parsers.json_text import format_compact_json
from ctxlint.sessions.records import TranscriptRecord, extract_text, parse_name
from ctxlint.sessions.threads import RetainedTextKind, TranscriptThread
from ctxlint.sessions.token_counter import TranscriptTokenCounter

MCP_TOOL_PREFIX = "mcp__"  # as in mcp__SERVER__TOOL
_SKILL_BODY_PREFIX = "Base directory for this skill:"
_SCRIPT_NAME = re.compile(r"[\w.-]+\.(?:sh|py|[cm]?js|ts|ps1|cmd)\b")
_MAX_SCRIPT_SEARCH_LENGTH = 500  # characters of a hook command that are searched for a script name


def extract_server_name(mcp_tool_name: str) -> str:
    return mcp_tool_name.split("__")[1]


class InjectedTextCollector:
    """Adds each injected text in a transcript to `thread.retained_texts`."""

    def __init__(self, thread: TranscriptThread, token_counter: TranscriptTokenCounter) -> None:
        self._thread, self._token_counter = thread, token_counter
        self._seen_tool_names: set[str] = set()
        self._skill_by_tool_use_id: dict[str, str] = {}
        self._pending_command = ""  # the slash command whose body has not been read yet
        # For each hook event, the last command that returned `additionalContext`.
        self._hook_command_by_event: dict[str, str] = {}

    def add_attachment(self, attachment: TranscriptRecord) -> None:
        match attachment.get("type"):
            case "instructions":
                self._add_memory_files(attachment)
            case "skill_listing":
                self._add_skill_listing(attachment)
            case "deferred_tools_delta":
                self._add_mcp_tools({name: name + "\n" for name in attachment["addedNames"]})
            case "mcp_instructions_delta":
                self._add_server_instructions(attachment)
            case "hook_success":
                self._add_hook_result(attachment)
            case "hook_additional_context":
                event, content = parse_name(attachment["hookEvent"]), attachment["content"]
                text = content if isinstance(content, str) else "\n".join(content)
                command = self._hook_command_by_event.pop(event, "") if len(content) == 1 else ""
                self._add_hook_output(event, command, text)

    def _add_memory_files(self, attachment: TranscriptRecord) -> None:
        for file in attachment["files"]:
            path, token_count = parse_name(file["path"]), self._token_counter.count_tokens(file["content"])
            self._thread.add_retained_text(RetainedTextKind.MEMORY_FILE, path, token_count)

    def _add_skill_listing(self, attachment: TranscriptRecord) -> None:
        listing, skill_names = attachment["content"], tuple(attachment.get("names") or ())
        for name, token_count in self._token_counter.count_listing_tokens(listing, skill_names):
            self._thread.add_retained_text(RetainedTextKind.SKILL_LISTING_ENTRY, parse_name(name), token_count)

    def _add_server_instructions(self, attachment: TranscriptRecord) -> None:
        for name, text in zip(attachment["addedNames"], attachment["addedBlocks"], strict=False):
            normalized_name = sanitize_mcp_name(parse_name(name))
            self._thread.server_names[normalized_name] = name
            token_count = self._token_counter.count_tokens(text)
            self._thread.add_retained_text(RetainedTextKind.MCP_SERVER, normalized_name, token_count)

    def _add_mcp_tools(self, text_by_tool: dict[str, str]) -> None:
        texts_by_server: dict[str, list[str]] = {}
        for tool_name, text in text_by_tool.items():
            if tool_name.startswith(MCP_TOOL_PREFIX):
                texts_by_server.setdefault(parse_name(extract_server_name(tool_name)), []).append(text)
        for server_name, texts in texts_by_server.items():
            token_count = self._token_counter.count_tokens("".join(texts))
            self._thread.add_retained_text(RetainedTextKind.MCP_SERVER, server_name, token_count)

    def add_tool_definitions(self, record: TranscriptRecord) -> None:
        """Add the MCP tools of an `api-request-shape` record that are neither deferred nor already added."""
        upfront_tools = [tool for tool in record["shape"]["tools"] if not tool.get("defer_loading")]
        new_definitions = {
            tool["name"]: format_compact_json(tool)
            for tool in upfront_tools
            if tool["name"] not in self._seen_tool_names and tool["name"].startswith(MCP_TOOL_PREFIX)
        }
        self._seen_tool_names.update(new_definitions)
        self._add_mcp_tools(new_definitions)

    def _add_hook_result(self, result: TranscriptRecord) -> None:
        event, command = result.get("hookEvent"), str(result.get("command") or "")
        if event in TEXT_EVENTS and result.get("content"):  # for other events, plain output does not reach the model
            self._add_hook_output(event, command, extract_text(result["content"]))
        elif "additionalContext" in (result.get("stdout") or ""):
            self._hook_command_by_event[parse_name(event)] = command

    def _add_hook_output(self, event: str, command: str, text: str) -> None:
        """Add `text` under the hook's event and script name. `command` is never stored, since it may hold a secret."""
        script_names = _SCRIPT_NAME.findall(command[:_MAX_SCRIPT_SEARCH_LENGTH])
        name = f"{event} ({parse_name(script_names[-1])})" if script_names else event
        self._thread.add_retained_text(RetainedTextKind.HOOK_OUTPUT, name, self._token_counter.estimate_tokens(text))

    def record_skill_call(self, tool_use_id: str, skill_name: str) -> None:
        self._skill_by_tool_use_id[tool_use_id] = skill_name

    def set_pending_command(self, command_name: str) -> None:
        self._pending_command = command_name

    def try_add_skill_body(self, record: TranscriptRecord, text: str) -> bool:
        """Add the `text` of an `isMeta` user record if it is a skill's or command's body. Return whether it is."""
        name = self._skill_by_tool_use_id.pop(str(record.get("sourceToolUseID")), "") or self._pending_command
        self._pending_command = ""
        if text.startswith(_SKILL_BODY_PREFIX):
            name = name or re.split(r"[/\\]", text.partition("\n")[0])[-1].strip()
            name = "unnamed" if name.startswith(_SKILL_BODY_PREFIX) else name
        elif not name or text.startswith("<"):  # a system reminder or a notification
            return False
        self._thread.add_retained_text(
            RetainedTextKind.SKILL_BODY, parse_name(name), self._token_counter.estimate_tokens(text)
        )
        return True
