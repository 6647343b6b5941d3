"""The token usage of one API request, and its cost."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.data import prices
from ctxlint.agents.claude_code.data.prices import TOKENS_PER_PRICE_UNIT
from ctxlint.model.prices import Price

# A count or an amount of this size or more marks its record as malformed.
MAX_RECORDED_VALUE = 10**12


class RequestUsage(NamedTuple):
    model: str
    input_tokens: int  # neither read from the cache nor written to it
    cache_write_5m_tokens: int
    cache_write_1h_tokens: int
    cache_read_tokens: int
    output_tokens: int
    web_search_count: int = 0
    is_fast_mode: bool = False
    is_us_inference: bool = False
    advisor_usages: tuple[RequestUsage, ...] = ()  # billed in addition, each at its own model's price

    @property
    def cache_write_tokens(self) -> int:
        return self.cache_write_5m_tokens + self.cache_write_1h_tokens

    @property
    def uses_cache(self) -> bool:
        return bool(self.cache_write_tokens or self.cache_read_tokens)

    @property
    def context_tokens(self) -> int:
        return self.input_tokens + self.cache_write_5m_tokens + self.cache_write_1h_tokens + self.cache_read_tokens

    @property
    def web_search_usd(self) -> float:
        return self.web_search_count * prices.get_web_search_price() if self.web_search_count else 0

    def get_price(self, configured_prices: Mapping[str, Price]) -> Price | None:
        """Return the price that applies to this request, or None if its model has no configured or list price."""
        return prices.get_model_price(
            self.model,
            configured_prices,
            self.context_tokens,
            is_fast_mode=self.is_fast_mode,
            is_us_inference=self.is_us_inference,
        )

    def compute_cost(self, price: Price) -> float:
        """Return the cost in USD of this request's tokens at `price`, plus its web searches. Advisors are excluded."""
        microdollars = (
            self.input_tokens * price.input
            + self.cache_write_5m_tokens * price.write_5m
            + self.cache_write_1h_tokens * price.write_1h
            + self.cache_read_tokens * price.read
            + self.output_tokens * price.output
        )
        return microdollars / TOKENS_PER_PRICE_UNIT + self.web_search_usd


def parse_count(value: Any) -> int:
    """Convert a count field of a record to an integer, with None as 0. Raise if `value` is not a valid count."""
    if value is None:
        return 0
    if not 0 <= (count := int(value)) < MAX_RECORDED_VALUE:
        raise ValueError(f"count {count} is out of range")
    return count


def parse_usage(model: str, raw_usage: dict[str, Any], requested_ttl: Any = None) -> RequestUsage:
    """Parse the API's `usage` object. Cache writes that it does not split by TTL are assigned to `requested_ttl`."""
    writes_by_ttl, server_tool_use = raw_usage.get("cache_creation") or {}, raw_usage.get("server_tool_use") or {}
    write_5m_tokens = parse_count(writes_by_ttl.get("ephemeral_5m_input_tokens"))
    write_1h_tokens = parse_count(writes_by_ttl.get("ephemeral_1h_input_tokens"))
    total_write_tokens = parse_count(raw_usage.get("cache_creation_input_tokens"))
    unassigned_tokens = max(total_write_tokens - write_5m_tokens - write_1h_tokens, 0)
    if requested_ttl == "1h":
        write_1h_tokens += unassigned_tokens
    else:
        write_5m_tokens += unassigned_tokens
    advisor_usages = [
        parse_usage(str(iteration.get("model")).encode().decode(), {**iteration, "iterations": None}, requested_ttl)
        for iteration in raw_usage.get("iterations") or ()
        if iteration.get("type") == "advisor_message"
    ]
    return RequestUsage(
        model=model,
        input_tokens=parse_count(raw_usage.get("input_tokens")),
        cache_write_5m_tokens=write_5m_tokens,
        cache_write_1h_tokens=write_1h_tokens,
        cache_read_tokens=parse_count(raw_usage.get("cache_read_input_tokens")),
        output_tokens=parse_count(raw_usage.get("output_tokens")),
        web_search_count=parse_count(server_tool_use.get("web_search_requests")),
        is_fast_mode=raw_usage.get("speed") == "fast",
        is_us_inference=raw_usage.get("inference_geo") == "us",
        advisor_usages=tuple(advisor_usages),
    )


def get_cache_ttl(uses_1h_cache: bool) -> int:
    """Return how many seconds the prompt cache lasts after a request."""
    return data.get_limit("long_cache_seconds" if uses_1h_cache else "short_cache_seconds")
