"""Token counters: two offline ones for Claude, and tiktoken's for other models."""

from collections.abc import Callable
from functools import cache

lazy from ctxlint.tokenizers.claude import ClaudeTokenizer
lazy from ctxlint.tokenizers.openai import load_tiktoken_counter

type TokenCounter = Callable[[str], int]
LINE_BREAK_TOKENS = 1  # between two lines that are counted separately
CLAUDE_TOKENIZERS = ("claude-4.7", "claude-3")
# Of the two Claude vocabularies, this one contains whole words, including programming terms.
_DICTIONARY_TOKENIZER = "claude-3"


@cache
def get_token_counter(tokenizer: str) -> TokenCounter:
    """Return the function that counts the tokens of a text with the tokenizer named `tokenizer`."""
    if tokenizer in CLAUDE_TOKENIZERS:
        return ClaudeTokenizer(tokenizer).count_tokens
    return load_tiktoken_counter(tokenizer, CLAUDE_TOKENIZERS)


def is_common_word(text: str) -> bool:
    """Whether `text` is a single-token word: true for `postgres` and `Production`, false for `correcthorse`."""
    return text.isalpha() and get_token_counter(_DICTIONARY_TOKENIZER)(text.lower()) == 1
