"""Aggregates threads into total spend, costs by category, and the cost of each retained text."""

import statistics
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from ctxlint.agents.claude_code.data import models
from ctxlint.agents.claude_code.data.prices import TOKENS_PER_PRICE_UNIT
from ctxlint.model.prices import Price
from ctxlint.sessions.cost_categories import CostCategory
from ctxlint.sessions.cost_components import CostComponent, split_thread_cost
from ctxlint.sessions.cost_items import (
    INJECTED_TEXT_CATEGORIES,
    LARGE_TEXT_CATEGORIES,
    CostItem,
    iter_cache_ttl_costs,
    iter_clear_command_costs,
    iter_compaction_costs,
    iter_thread_costs,
)
from ctxlint.sessions.long_context import iter_long_context_costs
from ctxlint.sessions.threads import RetainedTextKind, ThreadKind, TranscriptThread
from ctxlint.sessions.timeline import ThreadTimeline, TimelineEntry
from ctxlint.sessions.token_counter import LARGE_TEXT_TOKENS
from ctxlint.sessions.usage import RequestUsage

# The number of sessions required to report a skill or server as unused, or the cache TTL as too long.
MIN_SESSION_COUNT = 10
UNUSED_CATEGORIES = {
    RetainedTextKind.SKILL_LISTING_ENTRY: CostCategory.UNUSED_SKILL,
    RetainedTextKind.MCP_SERVER: CostCategory.UNUSED_SERVER,
}


class CategoryTotal(NamedTuple):
    """The sum of the cost items in one category."""

    category: CostCategory
    occurrence_count: int
    token_count: int
    usd: float | None
    saved_usd: float
    costliest_item: CostItem


class UnusedExtensionTotal(NamedTuple):
    """The total cost of the skills, or of the MCP servers, that were never called. It has no individual cost items."""

    category: CostCategory
    extension_count: int
    token_count: int
    usd: float


class RetainedTextCost(NamedTuple):
    """The cost, over the reporting period, of a memory file, a skill's listing entry or an MCP server's tools."""

    name: str
    token_count: int
    usd: float
    session_count: int  # the sessions that loaded the text


class InjectedTextCost(NamedTuple):
    """The cost, over the reporting period, of one hook's output or one called skill's body."""

    name: str
    occurrence_count: int
    token_count: int
    usd: float


class UsageTokenTotals:
    """Token counts summed over requests, by billing type."""

    def __init__(self) -> None:
        self.input_tokens = 0
        self.cache_write_5m_tokens = 0
        self.cache_write_1h_tokens = 0
        self.cache_read_tokens = 0
        self.output_tokens = 0
        self.context_tokens = 0  # all of the above except output

    def add_usage(self, usage: RequestUsage) -> None:
        self.input_tokens += usage.input_tokens
        self.cache_write_5m_tokens += usage.cache_write_5m_tokens
        self.cache_write_1h_tokens += usage.cache_write_1h_tokens
        self.cache_read_tokens += usage.cache_read_tokens
        self.output_tokens += usage.output_tokens
        self.context_tokens += usage.context_tokens


class UsageSummary:
    """The aggregated usage and cost of the requests in `threads` that started at or after the time `since`."""

    def __init__(self, threads: list[TranscriptThread], configured_prices: Mapping[str, Price], since: float) -> None:
        self.session_count = 0
        self.request_count = 0
        self.partial_request_count = 0  # requests without a stop reason
        self.missing_output_usd = 0.0  # the estimated cost of the output that those requests did not record
        self.usd_by_component = dict.fromkeys(CostComponent, 0.0)
        self.server_names = {
            normalized_name: name for thread in threads for normalized_name, name in thread.server_names.items()
        }
        self.malformed_line_count = sum(thread.malformed_line_count for thread in threads)
        self.total_usd = 0.0
        self.unitemized_usd = 0.0  # the amount by which Claude Code's reported totals exceed the recorded requests
        self.token_totals = UsageTokenTotals()
        self.usd_by_model: dict[str, float] = {}
        self.unpriced_tokens_by_model: Counter[str] = Counter()
        self.called_extensions = {extension for thread in threads for extension in thread.called_extensions}
        self._configured_prices = configured_prices
        self._since = since
        self._retained_text_costs: dict[tuple[RetainedTextKind, str], RetainedTextCost] = {}
        self._last_session_id_by_text: dict[tuple[RetainedTextKind, str], str] = {}
        self._cost_items: list[CostItem] = []
        self._baseline_token_counts: list[int] = []
        self._seen_compaction_uuids: set[str] = set()
        self._final_entries_by_project: dict[str, list[TimelineEntry]] = {}  # the last request of each session
        self._cleared_threads: list[TranscriptThread] = []  # the threads that start with /clear
        for session_threads in _group_by_session(threads):
            self._add_session(session_threads)
        self._add_clear_command_costs()

    def _add_session(self, threads: list[TranscriptThread]) -> None:
        timelines = [ThreadTimeline(thread, self._configured_prices, self._since) for thread in threads]
        billed_timelines = [timeline for timeline in timelines if timeline.billed_entries]
        if not billed_timelines:
            return
        if any(thread.kind is ThreadKind.MAIN for thread in threads):
            self.session_count += 1
        session_usd = sum(
            self._add_request(entry) for timeline in billed_timelines for entry in timeline.billed_entries
        )
        compaction_entries = _find_compaction_entries(timelines)
        for timeline in billed_timelines:
            for component, usd in split_thread_cost(timeline):
                self.usd_by_component[component] += usd
            if timeline.thread.kind is not ThreadKind.INTERNAL:
                self._cost_items += iter_thread_costs(timeline)
                self._add_compaction_costs(timeline, compaction_entries)
                self._add_retained_text_costs(timeline)
            if timeline.thread.kind is ThreadKind.MAIN:
                self._add_main_thread(timeline, session_usd)

    def _add_request(self, entry: TimelineEntry) -> float:
        """Add one request and its advisors to the totals, and return their cost in USD."""
        self.request_count += 1
        if not entry.request.has_stop_reason:
            self.partial_request_count += 1
            self.missing_output_usd += _estimate_missing_output_cost(entry)
        request_usd = self._add_usage(entry.request.usage, entry.price)
        for advisor_usage in entry.request.usage.advisor_usages:
            advisor_usd = self._add_usage(advisor_usage, advisor_usage.get_price(self._configured_prices))
            self.usd_by_component[CostComponent.OTHER] += advisor_usd
            request_usd += advisor_usd
        self.total_usd += request_usd
        return request_usd

    def _add_usage(self, usage: RequestUsage, price: Price | None) -> float:
        """Add `usage` to the token and per-model totals, and return its cost in USD, or 0 if `price` is None."""
        self.token_totals.add_usage(usage)
        if not price:
            self.unpriced_tokens_by_model[usage.model] += usage.context_tokens + usage.output_tokens
            return 0.0
        usd = usage.compute_cost(price)
        self.usd_by_model[usage.model] = self.usd_by_model.get(usage.model, 0) + usd
        return usd

    def _add_main_thread(self, timeline: ThreadTimeline, session_usd: float) -> None:
        thread = timeline.thread
        self._cost_items += iter_cache_ttl_costs(timeline)
        self._cost_items += iter_long_context_costs(timeline)
        self._final_entries_by_project.setdefault(thread.project_name, []).append(timeline.billed_entries[-1])
        if thread.starts_with_clear:
            self._cleared_threads.append(thread)
        if timeline.entries[0].is_billed:
            self._baseline_token_counts.append(timeline.baseline_tokens)
        # A fork inherits its parent's reported total, so the total is comparable only if every request is billed here.
        if thread.reported_total_usd and all(entry.is_billed and entry.price for entry in timeline.entries):
            self.unitemized_usd += max(thread.reported_total_usd - session_usd, 0)

    def _add_compaction_costs(self, timeline: ThreadTimeline, compaction_entries: list[TimelineEntry]) -> None:
        for boundary in timeline.thread.compactions:
            if (
                boundary.uuid in self._seen_compaction_uuids
                or boundary.time < self._since
                or not boundary.request_index
            ):
                continue
            self._seen_compaction_uuids.add(boundary.uuid)
            earliest_time = timeline.entries[boundary.request_index - 1].request.start_time
            candidates = (
                entry
                for entry in reversed(compaction_entries)
                if earliest_time <= entry.request.start_time <= boundary.time
            )
            self._cost_items += iter_compaction_costs(timeline, boundary, next(candidates, None))

    def _add_retained_text_costs(self, timeline: ThreadTimeline) -> None:
        """Add the cost of the thread's memory files, skill listing entries and MCP servers."""
        compaction_indexes, session_id = timeline.thread.compaction_indexes, timeline.thread.session_id
        # The token counts seen for each kind and name, in each interval between compactions.
        counts_by_interval: dict[tuple[RetainedTextKind, str, int], set[int]] = {}
        for kind, name, token_count, request_index in timeline.thread.retained_texts:
            interval_index = bisect_right(compaction_indexes, request_index)
            seen_counts = counts_by_interval.setdefault((kind, name, interval_index), set())
            # When a session resumes, Claude Code may log a text that is already in the context.
            if kind in LARGE_TEXT_CATEGORIES or kind in INJECTED_TEXT_CATEGORIES or token_count in seen_counts:
                continue
            seen_counts.add(token_count)
            # A server's instructions and tools are summed. For a file or a skill, a second text is a new version.
            current_tokens = sum(seen_counts) if kind is RetainedTextKind.MCP_SERVER else token_count
            previous_cost = self._retained_text_costs.get((kind, name)) or RetainedTextCost(
                name, token_count=0, usd=0, session_count=0
            )
            is_new_session = self._last_session_id_by_text.get((kind, name)) != session_id
            self._last_session_id_by_text[kind, name] = session_id
            self._retained_text_costs[kind, name] = RetainedTextCost(
                name=name,
                token_count=max(previous_cost.token_count, current_tokens),
                usd=previous_cost.usd + token_count * timeline.get_retention_rate(request_index),
                session_count=previous_cost.session_count + (1 if is_new_session else 0),
            )

    def _add_clear_command_costs(self) -> None:
        for final_entries in self._final_entries_by_project.values():
            final_entries.sort(key=lambda entry: entry.request.start_time)
        for thread in self._cleared_threads:
            final_entries = self._final_entries_by_project[thread.project_name]
            start_time = thread.requests[0].start_time
            if index := bisect_left(final_entries, start_time, key=lambda entry: entry.request.start_time):
                timeline = ThreadTimeline(thread, self._configured_prices, self._since)
                self._cost_items += iter_clear_command_costs(timeline, final_entries[index - 1])

    @property
    def is_priced(self) -> bool:
        """False if there are requests but none of their models has a price, so that a total of $0 would mislead."""
        return bool(self.usd_by_model) or not self.unpriced_tokens_by_model

    @property
    def cache_hit_rate(self) -> float | None:
        totals = self.token_totals
        return totals.cache_read_tokens / totals.context_tokens if totals.context_tokens else None

    @property
    def median_baseline_tokens(self) -> int | None:
        """The median context size of the sessions' first requests."""
        return round(statistics.median(self._baseline_token_counts)) if self._baseline_token_counts else None

    def compute_category_totals(self) -> list[CategoryTotal]:
        """Return the total of each reportable cost category, most expensive first."""
        items_by_category: dict[CostCategory, list[CostItem]] = {}
        for item in self._cost_items:
            items_by_category.setdefault(item.category, []).append(item)
        totals = [_sum_cost_items(category, items) for category, items in items_by_category.items()]
        return sorted(filter(self._is_reportable, totals), key=lambda total: (-(total.usd or 0), total.category))

    def _is_reportable(self, total: CategoryTotal) -> bool:
        """Return whether `total` belongs in the report.

        A cache TTL or a compaction threshold applies to all sessions, so it is reported only if it has a net cost.
        """
        has_net_cost = (total.usd or 0) > 0
        if total.category in INJECTED_TEXT_CATEGORIES.values():
            return total.token_count > LARGE_TEXT_TOKENS
        if total.category in (CostCategory.LIFETIME_TOO_SHORT, CostCategory.LONG_CONTEXT):
            return has_net_cost
        if total.category is CostCategory.LIFETIME_TOO_LONG:
            return has_net_cost and self.session_count >= MIN_SESSION_COUNT
        return True

    def get_retained_text_costs(self, kind: RetainedTextKind) -> list[RetainedTextCost]:
        """Return the costs of the texts of `kind`, most expensive first. Called skills and servers are omitted."""
        uncalled_keys = self._retained_text_costs.keys() - self.called_extensions
        costs = [self._retained_text_costs[text_kind, name] for text_kind, name in uncalled_keys if text_kind is kind]
        return sorted(costs, key=lambda cost: (-cost.usd, cost.name))

    def compute_injected_text_costs(self, kind: RetainedTextKind) -> list[InjectedTextCost]:
        """Return the cost of each hook output or skill body (selected by `kind`), most expensive first."""
        category = INJECTED_TEXT_CATEGORIES[kind]
        items_by_name: dict[str, list[CostItem]] = {}
        for item in self._cost_items:
            if item.category is category:
                items_by_name.setdefault(item.detail, []).append(item)
        totals = ((name, _sum_cost_items(category, items)) for name, items in items_by_name.items())
        costs = [
            InjectedTextCost(name, total.occurrence_count, total.token_count, total.usd or 0) for name, total in totals
        ]
        return sorted(costs, key=lambda cost: (-cost.usd, cost.name))

    def compute_unused_extension_totals(self) -> list[UnusedExtensionTotal]:
        """Return totals for the skills and the MCP servers that `MIN_SESSION_COUNT` sessions loaded and none called."""
        totals = []
        for kind, category in UNUSED_CATEGORIES.items():
            if costs := [
                cost for cost in self.get_retained_text_costs(kind) if cost.session_count >= MIN_SESSION_COUNT
            ]:
                token_count, usd = sum(cost.token_count for cost in costs), sum(cost.usd for cost in costs)
                totals.append(UnusedExtensionTotal(category, len(costs), token_count, usd))
        return totals


@cache
def _get_characters_per_token(model: str) -> int:
    return models.resolve_model(model).characters_per_token


def _estimate_missing_output_cost(entry: TimelineEntry) -> float:
    """Estimate the USD of unrecorded output tokens from the response's length. Unlogged thinking is not included."""
    if not entry.price:
        return 0
    request = entry.request
    estimated_tokens = request.response_character_count / _get_characters_per_token(request.usage.model)
    return max(estimated_tokens - request.usage.output_tokens, 0) * entry.price.output / TOKENS_PER_PRICE_UNIT


def _group_by_session(threads: list[TranscriptThread]) -> list[list[TranscriptThread]]:
    threads_by_session: dict[str, list[TranscriptThread]] = {}
    for thread in threads:
        threads_by_session.setdefault(thread.session_id, []).append(thread)
    # A fork repeats its parent's compactions, so the sessions that recorded the compaction requests come first.
    return sorted(
        threads_by_session.values(), key=lambda group: not any(thread.kind is ThreadKind.INTERNAL for thread in group)
    )


def _find_compaction_entries(timelines: list[ThreadTimeline]) -> list[TimelineEntry]:
    internal_timelines = [timeline for timeline in timelines if timeline.thread.kind is ThreadKind.INTERNAL]
    return [entry for timeline in internal_timelines for entry in timeline.entries if entry.request.is_compaction]


def _sum_cost_items(category: CostCategory, items: list[CostItem]) -> CategoryTotal:
    priced_amounts = [item.usd for item in items if item.usd is not None]
    return CategoryTotal(
        category=category,
        occurrence_count=len(items),
        token_count=sum(item.token_count for item in items),
        usd=sum(priced_amounts) if priced_amounts else None,
        saved_usd=sum(item.saved_usd for item in items),
        costliest_item=max(items, key=lambda item: (item.usd or 0, item.token_count)),
    )
