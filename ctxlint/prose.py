"""Formats lists and counts for messages."""


def format_name_list(names: list[str], max_count: int = 3) -> str:
    """Join the first `max_count` of `names` with commas, and append the number omitted."""
    joined_names = ", ".join(names[:max_count])
    return f"{joined_names} and {len(names) - max_count} more" if len(names) > max_count else joined_names


def format_count(count: int, noun: str) -> str:
    """Return `count` followed by `noun`, with a plural `s` unless `count` is 1."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
