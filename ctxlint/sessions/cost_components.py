"""Splits the cost of each request into components that sum to the total."""

from collections.abc import Iterator
from enum import StrEnum

from ctxlint.agents.claude_code.data.prices import TOKENS_PER_PRICE_UNIT
from ctxlint.model.prices import Price
from ctxlint.sessions.threads import ThreadKind
from ctxlint.sessions.timeline import ThreadTimeline, TimelineEntry


class CostComponent(StrEnum):
    """A share of the total cost. The values are the `kind` of `parts` in the JSON report."""

    BASELINE = "prefix"  # a session's first request, and rereading that many tokens in each later request
    CONVERSATION = "conversation"  # rereading the rest of the context
    NEW_INPUT = "new-input"
    OUTPUT = "output"
    CACHE_MISSES = "cache-misses"  # the cost of the lost tokens in excess of a cache read
    SUBAGENTS = "subagents"
    COMPACTIONS = "compactions"  # their requests, if recorded, and writing the summary to the cache
    OTHER = "other"  # advisors, web searches, and Claude Code's other internal requests


def split_thread_cost(timeline: ThreadTimeline) -> Iterator[tuple[CostComponent, float]]:
    """Yield (component, USD) pairs that sum to the cost of the thread's billed requests, excluding advisors."""
    compaction_indexes = set(timeline.thread.compaction_indexes)
    baseline_tokens = timeline.baseline_tokens
    for index, entry in enumerate(timeline.entries):
        if not entry.is_billed or not entry.price:
            continue
        if entry.request.is_compaction:
            yield CostComponent.COMPACTIONS, entry.usd
        elif timeline.thread.kind is ThreadKind.INTERNAL:
            yield CostComponent.OTHER, entry.usd
        elif not entry.request.claim.is_main_conversation:
            yield CostComponent.SUBAGENTS, entry.usd
        else:
            component = CostComponent.COMPACTIONS if index in compaction_indexes else CostComponent.NEW_INPUT
            yield from _split_request_cost(
                entry, entry.price, baseline_tokens, component if index else CostComponent.BASELINE
            )


def _split_request_cost(
    entry: TimelineEntry, price: Price, baseline_tokens: int, new_input_component: CostComponent
) -> Iterator[tuple[CostComponent, float]]:
    """Split the cost of a main-conversation request. Input sent for the first time goes to `new_input_component`."""
    usage, cache_miss = entry.request.usage, entry.cache_miss
    output_usd = usage.output_tokens * price.output / TOKENS_PER_PRICE_UNIT
    web_search_usd = usage.web_search_usd
    if usage.uses_cache:
        retained_tokens = usage.cache_read_tokens + (cache_miss.token_count if cache_miss else 0)
        rate = entry.read_rate
    else:
        retained_tokens = min(usage.input_tokens, entry.request.previous_context_tokens)
        rate = price.input / TOKENS_PER_PRICE_UNIT
    retained_baseline_tokens = min(retained_tokens, baseline_tokens)
    remaining_usd = entry.usd - output_usd - web_search_usd - retained_tokens * rate
    cache_miss_usd = max(min(cache_miss.usd, remaining_usd), 0) if cache_miss else 0
    yield CostComponent.OUTPUT, output_usd
    yield CostComponent.OTHER, web_search_usd
    yield CostComponent.BASELINE, retained_baseline_tokens * rate
    yield CostComponent.CONVERSATION, (retained_tokens - retained_baseline_tokens) * rate
    yield CostComponent.CACHE_MISSES, cache_miss_usd
    yield new_input_component, remaining_usd - cache_miss_usd
