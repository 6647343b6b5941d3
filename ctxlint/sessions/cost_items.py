"""Finds each occurrence of a cost category in a thread, and computes its cost."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.agents.claude_code.data.prices import TOKENS_PER_PRICE_UNIT
from ctxlint.model.prices import Price
from ctxlint.prose import format_count
from ctxlint.sessions.cost_categories import CostCategory
from ctxlint.sessions.threads import CompactionBoundary, RetainedTextKind, ThreadKind
from ctxlint.sessions.timeline import ThreadTimeline, TimelineEntry
from ctxlint.sessions.token_counter import LARGE_TEXT_TOKENS
from ctxlint.sessions.usage import get_cache_ttl

LARGE_TEXT_CATEGORIES = {
    RetainedTextKind.LARGE_PASTE: CostCategory.LARGE_PASTE,
    RetainedTextKind.LARGE_TOOL_RESULT: CostCategory.LARGE_TOOL_RESULT,
}
INJECTED_TEXT_CATEGORIES = {
    RetainedTextKind.HOOK_OUTPUT: CostCategory.HOOK_TEXT,
    RetainedTextKind.SKILL_BODY: CostCategory.SKILL_BODY,
}
# A compaction that reads less than this fraction of its context from the cache counts as cold.
MIN_WARM_CACHE_FRACTION = 0.5


class CostItem(NamedTuple):
    """One occurrence of a cost category."""

    category: CostCategory
    session_id: str
    time: float
    token_count: int
    usd: float | None  # None for an unpriced model
    saved_usd: float  # the resulting saving in later requests
    detail: str


def create_cost_item(
    category: CostCategory,
    entry: TimelineEntry,
    *,
    token_count: int,
    usd: float,
    saved_usd: float = 0,
    detail: str = "",
) -> CostItem:
    """Return a `CostItem` with the session and time of `entry`. Its `usd` is None if `entry` has no price."""
    return CostItem(
        category=category,
        session_id=entry.request.owner_thread.session_id,
        time=entry.request.start_time,
        token_count=token_count,
        usd=usd if entry.price else None,
        saved_usd=saved_usd,
        detail=detail,
    )


def iter_thread_costs(timeline: ThreadTimeline) -> Iterator[CostItem]:
    """Yield the cost items that can be computed from one thread alone. `timeline` must have a billed request."""
    if len(timeline.billed_entries) > 1 and not any(entry.request.usage.uses_cache for entry in timeline.entries):
        yield _compute_disabled_cache_cost(timeline.billed_entries)
    yield from _iter_cache_miss_costs(timeline)
    yield from _iter_retained_text_costs(timeline)
    yield from _iter_rewind_costs(timeline)
    if timeline.thread.kind is ThreadKind.SUBAGENT:
        yield _compute_subagent_cost(timeline.billed_entries)


def _compute_disabled_cache_cost(entries: list[TimelineEntry]) -> CostItem:
    token_count, extra_costs = 0, []
    for entry in entries:
        resent_tokens = min(entry.request.usage.input_tokens, entry.request.previous_context_tokens)
        token_count += resent_tokens
        if entry.price:
            extra_costs.append(resent_tokens * (entry.price.input / TOKENS_PER_PRICE_UNIT - entry.read_rate))
    return create_cost_item(CostCategory.CACHING_OFF, entries[0], token_count=token_count, usd=sum(extra_costs))


def _compute_subagent_cost(entries: list[TimelineEntry]) -> CostItem:
    first_entry, last_entry = entries[0], entries[-1]
    startup_usd = first_entry.request.usage.cache_write_tokens * first_entry.write_rate
    return create_cost_item(
        CostCategory.SUBAGENT,
        first_entry,
        token_count=last_entry.request.usage.context_tokens - first_entry.request.usage.context_tokens,
        usd=sum(entry.usd for entry in entries),
        detail=f"{format_count(len(entries), 'request')}, including ${startup_usd:.3f} for startup",
    )


def _iter_cache_miss_costs(timeline: ThreadTimeline) -> Iterator[CostItem]:
    for index, entry in enumerate(timeline.entries):
        if (miss := entry.cache_miss) and entry.is_billed:
            saved_usd = _compute_model_switch_saving(timeline, index) if miss.cause.is_model_switch else 0
            detail = f"after {entry.idle_seconds / 60:.0f} minutes" if miss.cause is CostCategory.IDLE else ""
            yield create_cost_item(
                miss.cause, entry, token_count=miss.token_count, usd=miss.usd, saved_usd=saved_usd, detail=detail
            )


def _compute_model_switch_saving(timeline: ThreadTimeline, switch_index: int) -> float:
    """Return how much more the new model's requests after `switch_index` would have cost on the previous model."""
    previous_price = timeline.entries[switch_index - 1].price
    new_model = timeline.entries[switch_index].request.usage.model
    saved_usd = 0.0
    for index in range(switch_index + 1, len(timeline.entries)):
        entry = timeline.entries[index]
        if entry.request.usage.model != new_model or not previous_price or not entry.price:
            break
        saved_usd += entry.request.usage.compute_cost(previous_price) - entry.usd
    return saved_usd


def _iter_retained_text_costs(timeline: ThreadTimeline) -> Iterator[CostItem]:
    """Yield the cost of retaining each large paste, large tool result, hook output and skill body.

    Claude Code may truncate a text before sending it, so token counts are capped at the growth of the context.
    """
    attributed_tokens_by_index: Counter[int] = Counter()
    for text in timeline.thread.retained_texts:
        index = text.request_index
        category = LARGE_TEXT_CATEGORIES.get(text.kind) or INJECTED_TEXT_CATEGORIES.get(text.kind)
        if not category or index >= len(timeline.entries):
            continue
        entry = timeline.entries[index]
        context_growth = entry.request.usage.context_tokens - entry.request.previous_context_tokens
        token_count = min(text.token_count, context_growth - attributed_tokens_by_index[index])
        if entry.is_billed and token_count > (LARGE_TEXT_TOKENS if text.kind in LARGE_TEXT_CATEGORIES else 0):
            attributed_tokens_by_index[index] += token_count
            usd = token_count * timeline.get_retention_rate(index)
            yield create_cost_item(category, entry, token_count=token_count, usd=usd, detail=text.name)


def _iter_rewind_costs(timeline: ThreadTimeline) -> Iterator[CostItem]:
    counted_indexes: set[int] = set()  # the range of a later rewind can include that of an earlier one
    for rewound_range in timeline.thread.rewound_ranges:
        abandoned_entries = [timeline.entries[index] for index in rewound_range if index not in counted_indexes]
        counted_indexes.update(rewound_range)
        if abandoned_entries and abandoned_entries[0].is_billed:
            first_entry, last_entry = abandoned_entries[0], abandoned_entries[-1]
            context_growth = max(
                last_entry.request.usage.context_tokens - first_entry.request.previous_context_tokens, 0
            )
            yield create_cost_item(
                CostCategory.REWIND,
                first_entry,
                token_count=context_growth,
                usd=sum(entry.usd for entry in abandoned_entries),
                saved_usd=context_growth * timeline.get_retention_rate(rewound_range.stop, include_first_write=False),
            )


class _SummaryRequestCost(NamedTuple):
    """The cost of the request in which a compaction summarizes the context."""

    usd: float
    is_cache_cold: bool
    cold_cache_usd: float  # the part of `usd` that a warm cache would have saved
    detail: str = ""


def _compute_summary_request_cost(summary_entry: TimelineEntry) -> _SummaryRequestCost:
    usage = summary_entry.request.usage
    output_rate = summary_entry.price.output / TOKENS_PER_PRICE_UNIT if summary_entry.price else 0
    input_usd = summary_entry.usd - usage.output_tokens * output_rate
    return _SummaryRequestCost(
        usd=summary_entry.usd,
        is_cache_cold=usage.cache_read_tokens < usage.context_tokens * MIN_WARM_CACHE_FRACTION,
        cold_cache_usd=input_usd - usage.context_tokens * summary_entry.read_rate,
    )


def _estimate_summary_request_cost(boundary: CompactionBoundary, previous_entry: TimelineEntry) -> _SummaryRequestCost:
    is_cache_cold = boundary.time - previous_entry.request.start_time > get_cache_ttl(previous_entry.uses_1h_cache)
    cold_cache_usd = boundary.tokens_before * previous_entry.write_premium if is_cache_cold else 0
    usd = boundary.tokens_before * previous_entry.read_rate + cold_cache_usd
    return _SummaryRequestCost(usd, is_cache_cold, cold_cache_usd, detail="summary request cost is estimated")


def iter_compaction_costs(
    timeline: ThreadTimeline, boundary: CompactionBoundary, summary_entry: TimelineEntry | None
) -> Iterator[CostItem]:
    """Yield the cost of the compaction at `boundary`, and a second item if the cache was cold.

    `boundary` must follow a request. `summary_entry` is the compaction's request, if Claude Code recorded it.
    """
    previous_entry = timeline.entries[boundary.request_index - 1]
    if summary_entry:
        summary_cost = _compute_summary_request_cost(summary_entry)
    else:
        summary_cost = _estimate_summary_request_cost(boundary, previous_entry)
    usd, saved_usd = summary_cost.usd, 0.0
    if boundary.request_index < len(timeline.entries):
        next_entry = timeline.entries[boundary.request_index]
        usd += next_entry.request.usage.cache_write_tokens * next_entry.write_premium
        removed_tokens = boundary.tokens_before - next_entry.request.usage.context_tokens
        retention_rate = timeline.get_retention_rate(boundary.request_index, include_first_write=False)
        saved_usd = removed_tokens * (next_entry.read_rate + retention_rate)
    category = CostCategory.AUTO_COMPACTION if boundary.is_automatic else CostCategory.COMPACTION
    token_count, detail = boundary.tokens_before, summary_cost.detail
    item = create_cost_item(
        category, previous_entry, token_count=token_count, usd=usd, saved_usd=saved_usd, detail=detail
    )
    yield item._replace(time=boundary.time)
    if summary_cost.is_cache_cold:
        item = create_cost_item(
            CostCategory.COLD_COMPACTION,
            previous_entry,
            token_count=token_count,
            usd=summary_cost.cold_cache_usd,
            detail=detail,
        )
        yield item._replace(time=boundary.time)


def iter_clear_command_costs(timeline: ThreadTimeline, previous_entry: TimelineEntry) -> Iterator[CostItem]:
    """Yield the net cost of the `/clear` that started the thread, if it discarded a warm cache and saved nothing.

    `previous_entry` is the project's last request before the `/clear`.
    """
    first_entry = timeline.entries[0]
    usage = first_entry.request.usage
    removed_tokens = previous_entry.request.usage.context_tokens - usage.context_tokens
    saved_usd = len(timeline.entries) * removed_tokens * first_entry.read_rate
    net_usd = usage.cache_write_tokens * first_entry.write_premium - saved_usd
    idle_seconds = first_entry.request.start_time - previous_entry.request.start_time
    was_cache_warm = idle_seconds <= get_cache_ttl(previous_entry.uses_1h_cache)
    if first_entry.is_billed and was_cache_warm and net_usd > 0:
        yield create_cost_item(CostCategory.CLEAR_CHURN, first_entry, token_count=usage.cache_write_tokens, usd=net_usd)


def iter_cache_ttl_costs(timeline: ThreadTimeline) -> Iterator[CostItem]:
    """Yield the net amount, possibly negative, that the thread would have saved with the cache TTL it did not use."""
    cached_entries: list[TimelineEntry] = []
    token_count, net_usd = 0, 0.0
    for entry in timeline.billed_entries:
        if entry.price and entry.request.usage.uses_cache:
            affected_tokens, saved_usd = _estimate_ttl_switch_saving(entry, entry.price)
            cached_entries.append(entry)
            token_count += affected_tokens
            net_usd += saved_usd
    if cached_entries:
        category = (
            CostCategory.LIFETIME_TOO_LONG if cached_entries[-1].uses_1h_cache else CostCategory.LIFETIME_TOO_SHORT
        )
        yield create_cost_item(category, cached_entries[0], token_count=token_count, usd=net_usd)


def _estimate_ttl_switch_saving(entry: TimelineEntry, price: Price) -> tuple[int, float]:
    """Return how many tokens of `entry` the other cache TTL would affect, and the USD that it would save."""
    usage, miss = entry.request.usage, entry.cache_miss
    write_tokens = usage.cache_write_tokens
    one_hour_premium = (price.write_1h - price.write_5m) / TOKENS_PER_PRICE_UNIT
    rewrite_price = price.write_5m - price.read
    needs_1h_cache = get_cache_ttl(uses_1h_cache=False) < entry.idle_seconds <= get_cache_ttl(uses_1h_cache=True)
    if entry.uses_1h_cache:
        expiring_tokens = usage.cache_read_tokens if needs_1h_cache else 0
        return write_tokens, write_tokens * one_hour_premium - expiring_tokens * rewrite_price / TOKENS_PER_PRICE_UNIT
    expired_tokens = miss.token_count if miss and miss.cause is CostCategory.IDLE else 0
    preserved_tokens = expired_tokens if needs_1h_cache else 0
    saved_usd = (
        preserved_tokens * rewrite_price / TOKENS_PER_PRICE_UNIT - (write_tokens - preserved_tokens) * one_hour_premium
    )
    return preserved_tokens, saved_usd
