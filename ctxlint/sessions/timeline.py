"""Prices a thread's requests, detects its cache misses, and computes the cost of retaining a token in the context."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ctxlint.agents.claude_code.data.prices import TOKENS_PER_PRICE_UNIT
from ctxlint.model.prices import Price
from ctxlint.sessions.cache_miss_causes import classify_cache_miss
from ctxlint.sessions.cost_categories import CostCategory
from ctxlint.sessions.threads import ApiRequest, TranscriptThread
from ctxlint.sessions.usage import get_cache_ttl

# A request counts as a cache miss if it loses at least this many tokens and this fraction of the cached tokens.
MIN_MISS_TOKENS = 2000
MIN_MISS_FRACTION = 0.05


class CacheMiss(NamedTuple):
    """Tokens that had been cached and were billed again as input or as a cache write."""

    cause: CostCategory
    token_count: int
    usd: float


class TimelineEntry(NamedTuple):
    """A request with its prices in one thread. Rates are in USD per token, and are 0 for an unpriced model."""

    request: ApiRequest
    is_billed: bool  # this thread owns the request, and the request is in the reporting period
    price: Price | None
    write_rate: float
    read_rate: float
    uses_1h_cache: bool
    idle_seconds: float  # since the thread's previous request
    cache_miss: CacheMiss | None = None

    @property
    def usd(self) -> float:
        return self.request.usage.compute_cost(self.price) if self.price else 0

    @property
    def write_premium(self) -> float:
        """The cost of writing a token to the cache, minus the cost of reading it."""
        return self.write_rate - self.read_rate


class ThreadTimeline:
    """The priced requests of `thread`, in order. Requests before the time `since` are included but not billed."""

    def __init__(self, thread: TranscriptThread, configured_prices: Mapping[str, Price], since: float) -> None:
        self.thread = thread
        self.entries = list(_iter_entries(thread, configured_prices, since))
        self.billed_entries = [entry for entry in self.entries if entry.is_billed]
        self._resend_rates = self._compute_resend_rates()

    @property
    def baseline_tokens(self) -> int:
        """The context size of the thread's first request."""
        return self.entries[0].request.usage.context_tokens

    def _compute_resend_rates(self) -> list[float]:
        """Return, for each request, the total cost of one token in all later requests up to the next compaction."""
        compaction_indexes = set(self.thread.compaction_indexes)
        rates = [0.0] * len(self.entries)
        for index in reversed(range(1, len(self.entries))):
            if index in compaction_indexes:
                continue
            entry = self.entries[index]
            rates[index - 1] = rates[index]
            if entry.is_billed:
                rates[index - 1] += entry.write_rate if entry.cache_miss else entry.read_rate
        return rates

    def get_retention_rate(self, request_index: int, include_first_write: bool = True) -> float:
        """Return the cost in USD of keeping one token in the context from `request_index` to the next compaction."""
        if request_index >= len(self.entries):
            return 0
        entry = self.entries[request_index]
        first_write_rate = entry.write_rate if include_first_write and entry.is_billed else 0
        return self._resend_rates[request_index] + first_write_rate


def _iter_entries(
    thread: TranscriptThread, configured_prices: Mapping[str, Price], since: float
) -> Iterator[TimelineEntry]:
    uses_1h_cache, latest_start_time = False, 0.0
    for request in thread.requests:
        idle_seconds = request.start_time - latest_start_time if latest_start_time else 0
        has_cache_expired = idle_seconds > get_cache_ttl(uses_1h_cache)
        # A request without a cache write does not reveal its TTL, so the last known TTL applies.
        if request.usage.cache_write_tokens:
            uses_1h_cache = request.usage.cache_write_1h_tokens > 0
        price = request.usage.get_price(configured_prices)
        entry = TimelineEntry(
            request=request,
            is_billed=request.owner_thread is thread and request.start_time >= since,
            price=price,
            write_rate=price.get_cache_write_price(uses_1h_cache) / TOKENS_PER_PRICE_UNIT if price else 0,
            read_rate=price.read / TOKENS_PER_PRICE_UNIT if price else 0,
            uses_1h_cache=uses_1h_cache,
            idle_seconds=idle_seconds,
        )
        cache_miss = _detect_cache_miss(entry, has_cache_expired, configured_prices)
        yield entry._replace(cache_miss=cache_miss) if cache_miss else entry
        latest_start_time = max(latest_start_time, request.start_time)


def _detect_cache_miss(
    entry: TimelineEntry, has_cache_expired: bool, configured_prices: Mapping[str, Price]
) -> CacheMiss | None:
    usage, previous = entry.request.usage, entry.request.previous_request
    if previous is None:
        return None
    cached_tokens = previous.usage.cache_read_tokens + previous.usage.cache_write_tokens
    lost_tokens = min(cached_tokens - usage.cache_read_tokens, usage.cache_write_tokens + usage.input_tokens)
    if lost_tokens < max(MIN_MISS_TOKENS, cached_tokens * MIN_MISS_FRACTION):
        return None
    cause = CostCategory.IDLE if has_cache_expired else classify_cache_miss(entry.request, previous)
    # Without the model switch, the lost tokens would have been read at the previous model's price.
    previous_price = previous.usage.get_price(configured_prices) if cause.is_model_switch and entry.price else None
    read_rate = previous_price.read / TOKENS_PER_PRICE_UNIT if previous_price else entry.read_rate
    return CacheMiss(cause, lost_tokens, usd=lost_tokens * (entry.write_rate - read_rate))
