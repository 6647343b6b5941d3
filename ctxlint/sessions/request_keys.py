"""Gives the records of one request a common key. The key is the message id, unless a proxy reuses that id."""

from typing import NamedTuple

from ctxlint.sessions.records import TranscriptRecord
from ctxlint.sessions.threads import ApiRequest


class RequestRegistry:
    """The requests of all transcript files, so that each request is counted once."""

    def __init__(self) -> None:
        self.requests_by_key: dict[str, ApiRequest] = {}
        self.reused_message_ids: set[str] = set()


class _KeyedResponse(NamedTuple):
    key: str
    message_id: str
    context_tokens: int
    turn_count: int


class RequestKeyResolver:
    """Resolves each `assistant` record of one file to its request's key in the `RequestRegistry`."""

    def __init__(self, registry: RequestRegistry) -> None:
        self._registry = registry
        self._last_response = _KeyedResponse(key="", message_id="", context_tokens=0, turn_count=0)
        self.turn_count = 0  # the number of prompts and tool results read so far

    def resolve_key(
        self, record: TranscriptRecord, context_tokens: int, start_time: float, is_main_conversation: bool
    ) -> str:
        """Return the message id of `record`, plus its UUID if different requests have been seen to share that id."""
        message_id = str(record["message"].get("id") or record.get("requestId") or record["uuid"])
        last_response = self._last_response
        if message_id == last_response.message_id and (
            context_tokens == last_response.context_tokens or self.turn_count == last_response.turn_count
        ):
            return last_response.key
        # A side question replays records with different usage, so only the main conversation proves an id is reused.
        existing = self._registry.requests_by_key.get(message_id)
        if (
            is_main_conversation
            and existing
            and existing.claim.is_main_conversation
            and context_tokens
            and existing.usage.context_tokens not in (0, context_tokens)
        ):
            self._registry.reused_message_ids.add(message_id)
        # A fork preserves the timestamps and UUIDs of the records it copies. The first response's key is the bare id.
        is_first_response = (
            existing is not None
            and existing.start_time == start_time
            and existing.usage.context_tokens == context_tokens
        )
        needs_uuid = message_id in self._registry.reused_message_ids and not is_first_response
        key = f"{message_id} {record.get('uuid')}" if needs_uuid else message_id
        self._last_response = _KeyedResponse(key, message_id, context_tokens, self.turn_count)
        return key
