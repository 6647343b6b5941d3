"""Extracts a section's terms for the classifier: word stems, and character bigrams in scripts without spaces."""

import re

from ctxlint.parsers.characters import select_cjk_ranges
from ctxlint.parsers.markdown import Markdown
from ctxlint.parsers.outline import MarkdownSection
from ctxlint.parsers.stems import UNSPACED_SCRIPTS, extract_stems

MAX_CHARACTERS = 20_000  # of one section
_LINK_TARGET = re.compile(r"\]\([^)\s]*\)")  # a move rewrites these, and must not change a score


def _find_line_openings(text: str) -> list[str]:
    return re.findall(rf"(?m)^[\W\d_]*([{select_cjk_ranges(UNSPACED_SCRIPTS, text)}]{{2}}|[^\W\d_]{{2,}})", text)


def extract_terms(markdown: Markdown, section: MarkdownSection, parents: list[MarkdownSection]) -> dict[str, set[str]]:
    """Return the stems of each part of a section. The same word weighs differently in each part."""
    blocks = [
        block for block in markdown.get_blocks_between(section.body_start, section.intro_end) if block.kind != "html"
    ]
    prose = _LINK_TARGET.sub("]", "\n".join(block.content for block in blocks if not block.is_code)[:MAX_CHARACTERS])
    code = "\n".join(block.content for block in blocks if block.is_code)[:MAX_CHARACTERS]
    return {
        "heading": extract_stems(section.title),
        "parents": extract_stems(" ".join(parent.title for parent in parents)),
        "prose": extract_stems(prose),
        "openings": extract_stems(" ".join(_find_line_openings(prose))),
        "code": extract_stems(code),
    }
