"""Computes the status line's data: the context size, the cache's remaining time, and whether a restart saves money."""

import os
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from math import ceil
from typing import Any, NamedTuple

from ctxlint.agents.claude_code.data.model_ids import normalize_model_id
from ctxlint.agents.claude_code.data.prices import TOKENS_PER_PRICE_UNIT, get_model_price
from ctxlint.model.prices import Price
from ctxlint.parsers.json_text import get_nested
from ctxlint.sessions.records import (
    MALFORMED_RECORD_ERRORS,
    is_sidechain,
    parse_record,
    parse_response_usage,
    parse_timestamp,
)
from ctxlint.sessions.usage import RequestUsage, get_cache_ttl, parse_count, parse_usage

MAX_SCAN_BYTES = 2 * 1024 * 1024  # read from each end of the transcript
# A session is assumed to continue for as many requests as it has already made, and for at least this many.
MIN_REMAINING_REQUESTS = 20
# The baseline that is assumed without a transcript. It equals the default baseline budget.
DEFAULT_BASELINE_TOKENS = 50_000


class RecommendedAction(Enum):
    CONTINUE = auto()
    COMPACT = auto()
    RESTART = auto()


class SessionStatus(NamedTuple):
    context_tokens: int
    cache_seconds_left: float | None  # 0 if the cache is cold, None if unknown
    cache_miss_usd: float | None = None  # None for an unpriced model
    action: RecommendedAction = RecommendedAction.CONTINUE
    break_even_requests: int | None = None  # only while the cache is warm
    restart_saving_usd: float = 0  # only when the cache is cold


class _RecordedResponse(NamedTuple):
    usage: RequestUsage
    time: float


def compute_session_status(
    payload: Any, now: float, configured_prices: Mapping[str, Price], brief_tokens: int = 0
) -> SessionStatus:
    """Return the status of the session described by `payload`, the JSON that Claude Code sends to a status line.

    `brief_tokens` is the size of the instructions and files that a restarted session would need again.
    """
    first_response, last_response = _read_first_and_last_response(get_nested(payload, "transcript_path"))
    cache_state = get_nested(payload, "prompt_cache")
    model = str(get_nested(payload, "model", "id") or (last_response.usage.model if last_response else ""))
    context_tokens = _get_context_tokens(get_nested(payload, "context_window"), model, last_response)
    seconds_left = _compute_cache_seconds_left(cache_state, model, last_response, now)
    price = get_model_price(
        model, configured_prices, context_tokens, is_fast_mode=get_nested(payload, "fast_mode") is True
    )
    if not price:
        return SessionStatus(context_tokens, seconds_left)

    write_rate, read_rate = (
        price.get_cache_write_price(_uses_1h_cache(cache_state, last_response)) / TOKENS_PER_PRICE_UNIT,
        price.read / TOKENS_PER_PRICE_UNIT,
    )
    recache_tokens = parse_count(get_nested(cache_state, "recache_tokens_if_cold")) or context_tokens
    status = SessionStatus(context_tokens, seconds_left, cache_miss_usd=recache_tokens * (write_rate - read_rate))
    baseline_tokens = first_response.usage.context_tokens if first_response else DEFAULT_BASELINE_TOKENS
    cached_baseline_tokens = first_response.usage.cache_read_tokens if first_response else 0
    removed_tokens = context_tokens - baseline_tokens - brief_tokens
    if removed_tokens <= 0 or not read_rate:
        return status
    if seconds_left == 0:
        return status._replace(action=RecommendedAction.RESTART, restart_saving_usd=removed_tokens * write_rate)
    restart_usd = (baseline_tokens - cached_baseline_tokens + brief_tokens) * (write_rate - read_rate)
    request_count = parse_count(get_nested(cache_state, "requests"))
    return _apply_break_even(status, restart_usd / (removed_tokens * read_rate), request_count)


def _apply_break_even(status: SessionStatus, break_even: float, request_count: int) -> SessionStatus:
    """Return `status` with `break_even` in whole requests, and `COMPACT` if the session is likely to last that long."""
    break_even_requests = ceil(round(break_even, 6))  # unrounded, a floating-point error would turn 13 into 14
    is_reachable = break_even_requests <= max(request_count, MIN_REMAINING_REQUESTS)
    action = RecommendedAction.COMPACT if is_reachable else RecommendedAction.CONTINUE
    return status._replace(action=action, break_even_requests=break_even_requests)


def _read_first_and_last_response(path: Any) -> tuple[_RecordedResponse | None, _RecordedResponse | None]:
    if not isinstance(path, str) or not os.path.isfile(path):
        return None, None
    with open(path, "rb") as file:
        first_response = _find_first_response(file.readlines(MAX_SCAN_BYTES))
        file.seek(max(os.fstat(file.fileno()).st_size - MAX_SCAN_BYTES, 0))
        return first_response, _find_first_response(reversed(file.readlines()))


def _find_first_response(lines: Iterable[bytes]) -> _RecordedResponse | None:
    for line in lines:
        try:
            record = parse_record(line)
            is_main_response = record.get("type") == "assistant" and not is_sidechain(record)
            if is_main_response and (usage := parse_response_usage(record)):
                return _RecordedResponse(usage, parse_timestamp(record["timestamp"]))
        except MALFORMED_RECORD_ERRORS:
            continue
    return None


def _get_context_tokens(context_window: Any, model: str, last_response: _RecordedResponse | None) -> int:
    if not context_window:
        return last_response.usage.context_tokens if last_response else 0
    current_usage = get_nested(context_window, "current_usage")
    if isinstance(current_usage, dict):
        return parse_usage(model, current_usage).context_tokens
    return parse_count(get_nested(context_window, "total_input_tokens"))


def _compute_cache_seconds_left(
    cache_state: Any, model: str, last_response: _RecordedResponse | None, now: float
) -> float | None:
    # After /model, Claude Code still reports `warm` until the next request.
    has_model_changed = last_response is not None and normalize_model_id(
        last_response.usage.model
    ) != normalize_model_id(model)
    if has_model_changed or get_nested(cache_state, "warm") is False:
        return 0
    if get_nested(cache_state, "warm") is True:
        expiry_time = cache_state.get("expires_at")
        return max(expiry_time - now, 0) if isinstance(expiry_time, int | float) else None
    if not last_response:
        return None
    return max(last_response.time + get_cache_ttl(last_response.usage.cache_write_1h_tokens > 0) - now, 0)


def _uses_1h_cache(cache_state: Any, last_response: _RecordedResponse | None) -> bool:
    if reported_ttl := get_nested(cache_state, "ttl"):
        return bool(reported_ttl == "1h")
    return last_response is not None and last_response.usage.cache_write_1h_tokens > 0
