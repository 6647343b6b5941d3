"""The price of a model's tokens."""

from typing import NamedTuple


class Price(NamedTuple):
    """US dollars per million tokens: uncached input, 5-minute and 1-hour cache writes, cache reads, and output."""

    input: float
    write_5m: float
    write_1h: float
    read: float
    output: float

    def get_cache_write_price(self, uses_1h_cache: bool) -> float:
        return self.write_1h if uses_1h_cache else self.write_5m
