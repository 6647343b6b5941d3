"""Estimates what a session would have saved by compacting whenever its context reached the break-even size."""

from collections.abc import Iterator
from math import ceil

from ctxlint.agents.claude_code.data.prices import TOKENS_PER_PRICE_UNIT
from ctxlint.sessions.cost_categories import CostCategory
from ctxlint.sessions.cost_items import CostItem, create_cost_item
from ctxlint.sessions.timeline import ThreadTimeline, TimelineEntry

MAX_PAYBACK_REQUESTS = 20  # a compaction must recover its cost within this many requests
SUMMARY_TOKENS = 5_000  # the assumed output of a compaction
POST_COMPACTION_TOKENS = 30_000  # the summary, plus the files that are read again after a compaction
_BREAK_EVEN_ROUNDING_TOKENS = 50_000  # keeps the advised size easy to remember


def _estimate_compaction_cost(entry: TimelineEntry, context_tokens: float) -> float:
    """Return the USD to read `context_tokens` once, generate a summary, and cache `POST_COMPACTION_TOKENS`."""
    output_rate = entry.price.output / TOKENS_PER_PRICE_UNIT if entry.price else 0
    return context_tokens * entry.read_rate + SUMMARY_TOKENS * output_rate + POST_COMPACTION_TOKENS * entry.write_rate


def _compute_break_even_tokens(entry: TimelineEntry, baseline_tokens: int) -> int:
    """Return the context size, rounded up, at which a compaction recovers its cost within `MAX_PAYBACK_REQUESTS`."""
    compacted_tokens = baseline_tokens + POST_COMPACTION_TOKENS
    # One request is subtracted because the compaction itself also reads the removed tokens.
    removed_tokens = _estimate_compaction_cost(entry, compacted_tokens) / ((MAX_PAYBACK_REQUESTS - 1) * entry.read_rate)
    return ceil((compacted_tokens + removed_tokens) / _BREAK_EVEN_ROUNDING_TOKENS) * _BREAK_EVEN_ROUNDING_TOKENS


def iter_long_context_costs(timeline: ThreadTimeline) -> Iterator[CostItem]:
    """Simulate a main thread with a compaction at each break-even, and yield the net saving unless it is zero.

    A simulated compaction shortly before the end of the session does not recover its cost, and reduces the saving.
    """
    priced_entries = [
        entry for entry in timeline.billed_entries if entry.read_rate and entry.request.claim.is_main_conversation
    ]
    if not priced_entries:
        return
    peak_entry = max(priced_entries, key=lambda entry: entry.request.usage.context_tokens)
    baseline_tokens = timeline.baseline_tokens
    break_even_tokens = _compute_break_even_tokens(peak_entry, baseline_tokens)
    removed_tokens, saved_usd, previous_context_tokens = 0, 0.0, 0
    for entry in priced_entries:
        context_tokens = entry.request.usage.context_tokens
        if context_tokens < previous_context_tokens - POST_COMPACTION_TOKENS:  # a real compaction, /clear or rewind
            removed_tokens = 0
        previous_context_tokens = context_tokens
        if context_tokens - removed_tokens > break_even_tokens:
            saved_usd -= _estimate_compaction_cost(entry, context_tokens - removed_tokens)
            removed_tokens = context_tokens - baseline_tokens - POST_COMPACTION_TOKENS
        saved_usd += removed_tokens * entry.read_rate
        if entry.cache_miss:
            saved_usd += min(removed_tokens, entry.cache_miss.token_count) * entry.write_premium
    if saved_usd:
        yield create_cost_item(
            CostCategory.LONG_CONTEXT,
            peak_entry,
            token_count=peak_entry.request.usage.context_tokens,
            usd=saved_usd,
            detail=f"{break_even_tokens:,} tokens",
        )
