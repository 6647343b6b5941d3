"""Reads one transcript file into a thread. The format is internal to Claude Code, so unknown records are skipped."""

import re
from collections.abc import Callable, Iterable
from sys import intern
from typing import Any, NamedTuple

from ctxlint.parsers.json_text import get_nested
from ctxlint.sessions.events import SessionEventTracker
from ctxlint.sessions.injected_text import MCP_TOOL_PREFIX, InjectedTextCollector, extract_server_name
from ctxlint.sessions.records import (
    MALFORMED_RECORD_ERRORS,
    TranscriptRecord,
    extract_text,
    is_sidechain,
    parse_name,
    parse_record,
    parse_response_usage,
    parse_timestamp,
)
from ctxlint.sessions.request_keys import RequestKeyResolver, RequestRegistry
from ctxlint.sessions.threads import (
    ApiRequest,
    CompactionBoundary,
    OwnershipClaim,
    RetainedTextKind,
    ThreadKind,
    TranscriptThread,
)
from ctxlint.sessions.token_counter import TranscriptTokenCounter
from ctxlint.sessions.usage import MAX_RECORDED_VALUE, RequestUsage, parse_count, parse_usage

# Large records without cost data. They are recognized by prefix and never parsed.
_SKIPPED_RECORD_PREFIXES = (
    b'{"type":"api-request-blob"',
    b'{"type":"file-history-snapshot"',
    b'{"type":"queue-operation"',
)
_TOOL_DEFINITIONS_PREFIX = b'{"type":"api-request-shape"'
_COMPLETE_RECORD_SUFFIXES = (b"}\n", b"}\r\n", b"}")
# The prefixes of user messages that Claude Code generates.
_GENERATED_PROMPT_PREFIXES = ("<local-command-", "<task-notification>", "[Request interrupted")
_COMMAND_NAME = re.compile(r"<command-name>/?([^<\s]+)</command-name>")
_MAX_COMMAND_SEARCH_LENGTH = 2000  # characters from the start of a prompt


class _RequestMetadata(NamedTuple):
    start_time: float
    prompt_hash: str


class _PendingInternalRequest(NamedTuple):
    """A request that Claude Code made for itself, whose response record has not been read yet."""

    model: str = ""
    start_time: float = 0.0
    is_compaction: bool = False


class TranscriptReader:
    def __init__(
        self, thread: TranscriptThread, registry: RequestRegistry, token_counter: TranscriptTokenCounter
    ) -> None:
        self._thread = thread
        self._requests_by_key = registry.requests_by_key
        self._key_resolver = RequestKeyResolver(registry)
        self._injected_texts = InjectedTextCollector(thread, token_counter)
        self._event_tracker = SessionEventTracker()
        self._token_counter = token_counter
        self._seen_request_keys: set[str] = set()
        # For each record, the request of that record or of its nearest ancestor that has one.
        self._nearest_request_by_uuid: dict[str | None, ApiRequest | None] = {}
        # For each record, the request index at the last prompt that had the record as its parent.
        self._prompt_index_by_parent: dict[str | None, int] = {}
        self._metadata_by_request_id: dict[str | None, _RequestMetadata] = {}
        self._internal_request = _PendingInternalRequest()
        self._last_user_timestamp = ""
        self._handlers: dict[Any, Callable[[TranscriptRecord], None]] = {
            "assistant": self._handle_assistant_record,
            "user": self._handle_user_record,
            "attachment": self._handle_attachment_record,
            "system": self._handle_system_record,
            "api-request": self._handle_request_record,
            "api-request-shape": self._injected_texts.add_tool_definitions,
            "cost-state": self._handle_cost_record,
        }

    def read_lines(self, lines: Iterable[bytes]) -> None:
        """Add the records in `lines` to the thread. Malformed lines are counted and skipped."""
        nearest_request_by_uuid, handlers = self._nearest_request_by_uuid, self._handlers
        for line in lines:
            if line.startswith(_SKIPPED_RECORD_PREFIXES) or (
                line.startswith(_TOOL_DEFINITIONS_PREFIX) and b'"mcp__' not in line
            ):
                if not line.endswith(_COMPLETE_RECORD_SUFFIXES):
                    self._thread.malformed_line_count += 1
                continue
            try:
                record = parse_record(line)
                if uuid := record.get("uuid"):
                    nearest_request_by_uuid[uuid] = nearest_request_by_uuid.get(record.get("parentUuid"))
                if handler := handlers.get(record.get("type")):
                    handler(record)
            except MALFORMED_RECORD_ERRORS:
                if line.strip():
                    self._thread.malformed_line_count += 1

    # Requests and responses

    def _handle_request_record(self, record: TranscriptRecord) -> None:
        self._metadata_by_request_id[record["id"]] = _RequestMetadata(
            parse_timestamp(record["timestamp"]), intern(str(record.get("shapeHash") or "?"))
        )

    def _handle_assistant_record(self, record: TranscriptRecord) -> None:
        message = record["message"]
        blocks = [block for block in message.get("content") or () if isinstance(block, dict)]
        if usage := parse_response_usage(record):
            request = self._add_response(record, usage)
            if message.get("stop_reason"):
                request.has_stop_reason = True
            elif request.owner_thread is self._thread:
                request.response_character_count += sum(map(_count_block_characters, blocks))
        self._handle_content_blocks(blocks)

    def _add_response(self, record: TranscriptRecord, usage: RequestUsage) -> ApiRequest:
        """Create or update the request that an `assistant` record responds to, and return it."""
        metadata, claim = self._get_metadata_and_claim(record)
        key = self._key_resolver.resolve_key(
            record, usage.context_tokens, metadata.start_time, claim.is_main_conversation
        )
        request, became_owner = self._register_request(key, usage, metadata.start_time, claim)
        if became_owner:
            request.previous_request = self._nearest_request_by_uuid.get(record.get("parentUuid"))
            request.prompt_hash = metadata.prompt_hash
            request.effort = intern(str(record.get("effort") or ""))
            request.claude_code_version = intern(str(record.get("version") or ""))
            request.preceding_events = self._event_tracker.pop_events()
            request.response_character_count = 0
            request.is_compaction = self._thread.is_compaction
        if diagnostics := record["message"].get("diagnostics"):
            reason = get_nested(diagnostics, "cache_miss_reason", "type") or request.cache_miss_reason
            request.cache_miss_reason = intern(str(reason))
        self._nearest_request_by_uuid[record.get("uuid") or ""] = request
        return request

    def _get_metadata_and_claim(self, record: TranscriptRecord) -> tuple[_RequestMetadata, OwnershipClaim]:
        """Return the metadata of the request behind an `assistant` record, and this thread's claim to the request.

        Without an `api-request` record, the start time is that of the last `user` record.
        """
        recorded_metadata = self._metadata_by_request_id.get(record.get("requestRef"))
        claim = OwnershipClaim(
            is_main_conversation=self._thread.kind is ThreadKind.MAIN and not is_sidechain(record),
            has_matching_session_id=record.get("requestSessionId") == self._thread.session_id,
            has_request_record=recorded_metadata is not None,
        )
        if recorded_metadata:
            return recorded_metadata, claim
        return _RequestMetadata(parse_timestamp(self._last_user_timestamp or record["timestamp"]), ""), claim

    def _register_request(
        self, key: str, usage: RequestUsage, start_time: float, claim: OwnershipClaim
    ) -> tuple[ApiRequest, bool]:
        """Create or update the request with `key`. Return it, and whether `claim` just made this thread its owner."""
        is_new_in_thread = key not in self._seen_request_keys
        request = self._requests_by_key.get(key)
        if request is None:
            request = self._requests_by_key[key] = ApiRequest(usage, start_time, self._thread, claim)
            became_owner = True
        else:
            if _should_replace_usage(request, usage, claim):
                request.usage = usage
            became_owner = claim > request.claim and (is_new_in_thread or request.owner_thread is not self._thread)
            if became_owner:
                request.owner_thread, request.claim, request.start_time = self._thread, claim, start_time
        if is_new_in_thread:
            self._seen_request_keys.add(key)
            self._thread.requests.append(request)
        return request, became_owner

    def _handle_internal_request(self, record: TranscriptRecord, attachment: TranscriptRecord) -> None:
        """Handle either of an internal request's two `model_call` attachments: `sent`, or the response in `came`."""
        if "sent" in attachment:
            self._internal_request = _PendingInternalRequest(
                model=parse_name(attachment["sent"]["model"]),
                start_time=parse_timestamp(record["timestamp"]),
                is_compaction=attachment.get("source") == "compact",
            )
            return
        response, pending_request = attachment.get("came") or {}, self._internal_request
        if response.get("usage"):
            usage = parse_usage(pending_request.model or "unknown", response["usage"])
            key = str(response.get("requestId") or record["uuid"])
            start_time = pending_request.start_time or parse_timestamp(record["timestamp"])
            request, _ = self._register_request(key, usage, start_time, OwnershipClaim())
            request.has_stop_reason = True
            request.is_compaction = pending_request.is_compaction

    def _handle_content_blocks(self, blocks: list[TranscriptRecord]) -> None:
        for block in blocks:
            block_type = block.get("type")
            if block_type == "thinking":
                self._event_tracker.record_thinking()
            elif block_type == "tool_use":
                self._handle_tool_use(block["name"], block)

    def _handle_tool_use(self, tool_name: str, block: TranscriptRecord) -> None:
        self._event_tracker.record_tool_use(tool_name)
        if tool_name == "Skill" and isinstance(block.get("input"), dict):
            skill_name = str(block["input"].get("skill")).lstrip("/")
            self._thread.called_extensions.add((RetainedTextKind.SKILL_LISTING_ENTRY, skill_name))
            self._injected_texts.record_skill_call(str(block.get("id")), skill_name)
        elif tool_name.startswith(MCP_TOOL_PREFIX):
            self._thread.called_extensions.add((RetainedTextKind.MCP_SERVER, extract_server_name(tool_name)))

    # Prompts and tool results

    def _handle_user_record(self, record: TranscriptRecord) -> None:
        self._last_user_timestamp = record.get("timestamp") or ""
        self._key_resolver.turn_count += 1
        content = record["message"]["content"]
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        tool_results = [block for block in blocks if block.get("type") == "tool_result"]
        for tool_result in tool_results:
            text = extract_text(tool_result.get("content"))
            if token_count := self._token_counter.count_tokens_if_large(text, exact=False):
                self._thread.add_retained_text(RetainedTextKind.LARGE_TOOL_RESULT, "", token_count)
        if tool_results:
            return
        if record.get("isMeta"):
            if self._injected_texts.try_add_skill_body(record, extract_text(blocks)):
                self._event_tracker.record_skill_call()
        elif self._thread.kind is ThreadKind.MAIN and not record.get("isCompactSummary"):
            self._handle_prompt(record, extract_text(blocks))

    def _handle_prompt(self, record: TranscriptRecord, text: str) -> None:
        self._event_tracker.record_prompt()
        command_match = _COMMAND_NAME.search(text[:_MAX_COMMAND_SEARCH_LENGTH])
        self._injected_texts.set_pending_command(command_match[1] if command_match else "")
        if text.startswith(_GENERATED_PROMPT_PREFIXES):
            return
        if command_match:
            self._handle_slash_command(command_match[1])
        elif token_count := self._token_counter.count_tokens_if_large(text, exact=True):
            self._thread.add_retained_text(RetainedTextKind.LARGE_PASTE, "", token_count)
        self._detect_rewind(record)

    def _handle_slash_command(self, command_name: str) -> None:
        self._event_tracker.record_command(command_name)
        self._thread.called_extensions.add((RetainedTextKind.SKILL_LISTING_ENTRY, command_name))
        if command_name == "clear" and not self._thread.requests:
            self._thread.starts_with_clear = True

    def _detect_rewind(self, prompt: TranscriptRecord) -> None:
        """Record a rewind if an earlier prompt has the same parent. The requests since that prompt are abandoned."""
        request_index, parent_uuid = len(self._thread.requests), prompt.get("parentUuid")
        abandoned_range = range(self._prompt_index_by_parent.get(parent_uuid, request_index), request_index)
        if abandoned_range and "parentUuid" in prompt:
            self._thread.rewound_ranges.append(abandoned_range)
        self._prompt_index_by_parent[parent_uuid] = request_index

    # Records that Claude Code generates

    def _handle_attachment_record(self, record: TranscriptRecord) -> None:
        attachment = record["attachment"]
        if attachment.get("type") == "model_call":
            self._handle_internal_request(record, attachment)
        else:
            self._event_tracker.record_attachment(attachment.get("type"))
            self._injected_texts.add_attachment(attachment)

    def _handle_system_record(self, record: TranscriptRecord) -> None:
        if record.get("subtype") != "compact_boundary":
            return
        metadata = record.get("compactMetadata") or {}
        boundary = CompactionBoundary(
            uuid=str(record["uuid"]),
            time=parse_timestamp(record["timestamp"]),
            is_automatic=metadata.get("trigger") == "auto",
            tokens_before=parse_count(metadata.get("preTokens")),
            request_index=len(self._thread.requests),
        )
        self._thread.compactions.append(boundary)

    def _handle_cost_record(self, record: TranscriptRecord) -> None:
        total_usd = None if record.get("hasUnknownModelCost") else float(record["totalCostUSD"])
        if total_usd is not None and not 0 <= total_usd < MAX_RECORDED_VALUE:  # also rejects NaN
            raise ValueError(f"totalCostUSD {total_usd} is out of range")
        self._thread.reported_total_usd = total_usd


def _should_replace_usage(request: ApiRequest, usage: RequestUsage, claim: OwnershipClaim) -> bool:
    """Return whether `usage` supersedes `request.usage`.

    The main conversation takes precedence over a replay. Otherwise the larger total does: output grows as it streams.
    """
    if claim.is_main_conversation != request.claim.is_main_conversation:
        return claim.is_main_conversation
    return usage.context_tokens + usage.output_tokens > request.usage.context_tokens + request.usage.output_tokens


def _count_block_characters(block: TranscriptRecord) -> int:
    return len(block.get("text") or block.get("thinking") or "") + (len(str(block["input"])) if "input" in block else 0)
