"""Counts the tokens of transcript texts, with caching and sampling so that gigabytes of input stay fast."""

import re
from functools import lru_cache

from ctxlint import tokenizers
from ctxlint.agents.claude_code.data import models
from ctxlint.agents.claude_code.data.prompt import list_bundled_skills
from ctxlint.tokenizers import LINE_BREAK_TOKENS

# A paste or a tool result with more tokens than this is reported.
LARGE_TEXT_TOKENS = 2000
# Tool results are most of a transcript. This many bytes are tokenized, and the rest is extrapolated from them.
SAMPLE_BYTES = 1_000_000
# Every session repeats the same memory files and listings, so their token counts are cached.
_TEXT_CACHE_SIZE = 2048
_LISTING_CACHE_SIZE = 64
_SKILL_NAME_END = re.compile(r": | \(|\n")  # as in `- ship: Ships it` and `- ship (alias)`


class TranscriptTokenCounter:
    def __init__(self) -> None:
        self._model = models.resolve_model(None)
        self._bundled_skills = list_bundled_skills(self._model)
        self._sampled_bytes = 0
        self._sampled_tokens = 0
        self.count_tokens = lru_cache(_TEXT_CACHE_SIZE)(self._count_tokens)
        self.count_listing_tokens = lru_cache(_LISTING_CACHE_SIZE)(self._count_listing_tokens)

    def _count_tokens(self, text: str) -> int:
        return tokenizers.get_token_counter(self._model.tokenizer)(text)

    def _count_listing_tokens(self, listing: str, skill_names: tuple[str, ...]) -> list[tuple[str, int]]:
        """Return the name and token count of each entry in a skill listing, except Claude Code's bundled skills."""
        entries = {_SKILL_NAME_END.split(entry, maxsplit=1)[0]: entry for entry in f"\n{listing}".split("\n- ")[1:]}
        return [
            (name, self.count_tokens(f"- {entries.get(name, name)}") + LINE_BREAK_TOKENS)
            for name in skill_names or entries
            if name not in self._bundled_skills
        ]

    def count_tokens_if_large(self, text: str, exact: bool) -> int:
        """Return the token count of `text` if it exceeds `LARGE_TEXT_TOKENS`, else 0. Estimate it unless `exact`."""
        if _count_utf8_bytes(text) <= LARGE_TEXT_TOKENS:  # a token is at least one byte
            return 0
        token_count = self._count_tokens(text) if exact else self.estimate_tokens(text)
        return token_count if token_count > LARGE_TEXT_TOKENS else 0

    def estimate_tokens(self, text: str) -> int:
        """Return the token count of `text`: exact until `SAMPLE_BYTES` have been counted, and then extrapolated."""
        byte_count = _count_utf8_bytes(text)
        if self._sampled_bytes >= SAMPLE_BYTES:
            return byte_count * self._sampled_tokens // self._sampled_bytes
        token_count = self._count_tokens(text)
        self._sampled_bytes += byte_count
        self._sampled_tokens += token_count
        return token_count


def _count_utf8_bytes(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="surrogatepass"))
