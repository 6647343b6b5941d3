"""Parses transcript records (one JSON object per line) for both `ctxlint sessions` and the status line."""

import json
from datetime import datetime
from sys import intern
from typing import Any

import msgspec

from ctxlint.sessions.usage import RequestUsage, parse_usage

type TranscriptRecord = dict[str, Any]

# The exceptions that reading a record raises if its line is truncated or it has an unexpected structure.
MALFORMED_RECORD_ERRORS = (ValueError, IndexError, TypeError, KeyError, AttributeError, RecursionError, OverflowError)
# The model of a message that Claude Code generated without a request, such as an error message.
_SYNTHETIC_MODEL = "<synthetic>"
_DECODER = msgspec.json.Decoder()


def parse_record(line: bytes) -> Any:
    try:
        return _DECODER.decode(line)
    except msgspec.DecodeError:
        # Claude Code can truncate a string inside a surrogate pair, and only `json` accepts a lone surrogate.
        return json.loads(line)


def parse_name(value: Any) -> str:
    """Return `value` as an interned string that a report can print. Raise for a non-string or a lone surrogate."""
    return intern(value.encode().decode())


def parse_timestamp(timestamp: str) -> float:
    """Convert an ISO 8601 timestamp to seconds since the epoch."""
    return datetime.fromisoformat(timestamp).timestamp()


def parse_response_usage(record: TranscriptRecord) -> RequestUsage | None:
    """Return the token usage in an `assistant` record, or None if no API request produced the record."""
    message = record["message"]
    model = message.get("model") or "unknown"
    if model == _SYNTHETIC_MODEL or not message.get("usage"):
        return None
    return parse_usage(parse_name(model), message["usage"], record.get("promptCacheRequested"))


def is_sidechain(record: TranscriptRecord) -> bool:
    """Return whether `record` is outside the main conversation. Such a record can still be in the main file."""
    return bool(record.get("isSidechain"))


def extract_text(content: Any) -> str:
    """Return the text of a message's or tool result's `content`, which is a string or a list of blocks."""
    if isinstance(content, list):
        return "\n".join([block.get("text") or "" for block in content])
    return content if isinstance(content, str) else ""
