"""Detects the language of a file, for the phrases that `slim` adds to it."""

import re
from functools import lru_cache
from typing import Any

from ctxlint.parsers.characters import select_cjk_ranges
from ctxlint.parsers.markdown import blank_code_and_comments
from ctxlint.slim.source_files import SourceFile
from ctxlint.words import load_phrases

_SAMPLE_LENGTH = 6000
_MIN_HINT_SHARE = 0.02  # of the words; fewer hints are loanwords, or belong to a related language
_MIN_LEAD = 2  # the factor by which a language must outscore any other that is detected by its hints


@lru_cache(maxsize=64)
def get_phrases(file: SourceFile) -> dict[str, Any]:
    """Return the phrases in the language of `file`, or the English ones if that language is uncertain."""
    blocks = file.document.markdown.blocks if file.is_markdown else []
    prose = "\n".join(block.content for block in blocks if not block.is_code)[:_SAMPLE_LENGTH]
    return load_phrases()["en"] | load_phrases()[_detect_language(blank_code_and_comments(prose).lower())]


def _detect_language(text: str) -> str:
    languages = {name: phrases for name, phrases in load_phrases().items() if "variant_of" not in phrases}
    scores = {name: _score_language(phrases, text) for name, phrases in languages.items()}
    best = max(scores, key=scores.__getitem__)
    if "hints" in languages[best]:
        runner_up = max(scores[name] for name in scores if "hints" in languages[name] and name not in (best, "en"))
        return best if scores[best] >= max(runner_up * _MIN_LEAD, len(text.split()) * _MIN_HINT_SHARE) else "en"
    variants = [name for name, phrases in load_phrases().items() if phrases.get("variant_of") == best]
    return max([best, *variants], key=lambda name: sum(map(text.count, load_phrases()[name].get("characters", ""))))


def _score_language(phrases: dict[str, Any], text: str) -> float:
    pattern = phrases.get("hints") or f"[{select_cjk_ranges(phrases['script'], text)}]"
    return len(re.findall(pattern, text)) * float(phrases.get("weight", 1))
