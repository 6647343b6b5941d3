"""Formats dollar amounts for reports."""

MIN_DISPLAYED_USD = 0.0005  # a smaller amount would round to $0.000
_MIN_TWO_DECIMAL_USD = 0.095  # the smallest amount that rounds to ten cents


def format_usd(amount: float | None) -> str:
    """Format `amount` in USD with two decimals, or with three below ten cents. None gives "unpriced"."""
    if amount is None:
        return "unpriced"
    magnitude = abs(amount)
    if 0 < magnitude < MIN_DISPLAYED_USD:
        return "<$0.001"
    sign = "-" if amount < 0 else ""
    decimal_count = 3 if 0 < magnitude < _MIN_TWO_DECIMAL_USD else 2
    return f"{sign}${magnitude:,.{decimal_count}f}"
