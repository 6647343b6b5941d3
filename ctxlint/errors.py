"""The exception for user-facing errors, and spelling suggestions for their messages."""

lazy from difflib import get_close_matches


class CtxlintError(Exception):
    """An error that stops the command. Each argument is printed as one message, and the exit status is 2."""


def format_suggestion(word: str, valid_words: list[str]) -> str:
    """Return the message suffix `; did you mean 'X'?`, where X is the element of `valid_words` closest to `word`."""
    return f"; did you mean '{get_close_matches(word, valid_words, n=1, cutoff=0)[0]}'?" if valid_words else ""
