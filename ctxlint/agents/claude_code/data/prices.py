"""Looks up the list prices of the Claude API, in US dollars."""

from collections.abc import Mapping

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.data.model_ids import normalize_model_id
from ctxlint.model.prices import Price

TOKENS_PER_PRICE_UNIT = 1e6  # prices are quoted per million tokens


def get_price_date() -> str:
    """Return the date on which the list prices were recorded."""
    return str(data.load_data_file()["prices"]["date"])


def get_web_search_price() -> float:
    return float(data.load_data_file()["prices"]["web_search"])


def get_model_price(
    model: str,
    user_prices: Mapping[str, Price],
    context_tokens: int = 0,
    is_fast_mode: bool = False,
    is_us_inference: bool = False,
) -> Price | None:
    """Return the token prices of one request to `model`, or None if it has no price.

    `user_prices` overrides the list prices. Fast mode, US-only inference and a long context each apply a factor.
    """
    prices, model_id = data.load_data_file()["prices"], normalize_model_id(model)
    base_price = user_prices.get(model_id) or prices["per_million"].get(model_id)
    if base_price is None:
        return None
    factor = prices["fast_factor"].get(model_id, 1) if is_fast_mode else 1
    if is_us_inference:
        factor *= prices["us_factor"]
    if (long_context_tier := prices["long_context"].get(model_id)) and context_tokens > long_context_tier["above"]:
        factor *= long_context_tier["factor"]
    return Price(*(dollars * factor for dollars in base_price))
