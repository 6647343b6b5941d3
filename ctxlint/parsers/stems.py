"""Reduces a text to word stems, and to character bigrams in scripts without spaces."""

import re
from itertools import pairwise

from ctxlint.parsers.characters import select_cjk_ranges

STEM_LENGTH = 6
UNSPACED_SCRIPTS = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Japanese, Chinese and Korean


def extract_stems(text: str) -> set[str]:
    """Return the stems and bigrams of `text`: `Releasing 发布流程` gives `releas`, `发布`, `布流` and `流程`."""
    unspaced = select_cjk_ranges(UNSPACED_SCRIPTS, text)
    words = set(re.findall(rf"([{unspaced}]+)|([^\W\d_{unspaced}]{{2,}})", text.lower()))
    bigrams = {first + second for run, _ in words if run for first, second in pairwise(run)}
    return bigrams | {word.removesuffix("s")[:STEM_LENGTH] for _, word in words if word}
