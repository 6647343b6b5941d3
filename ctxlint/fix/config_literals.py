"""Locates the integer literals in a configuration's text, so that one can be replaced without reformatting."""

import re
import tomllib
from typing import Any, NamedTuple

from ctxlint.parsers import yaml12

_BOM = "\ufeff"
_LINE_END = re.compile(r"\r\n?|\n")
_TOML_INTEGER = re.compile(
    r"""
    = [ \t]* ( \+? [0-9] \w* )  # as in `limit = 6_000`
    (?! [\w.:+-] )              # but not the start of a float, a date or a time
    """,
    re.VERBOSE,
)


class LiteralRange(NamedTuple):
    """The character offsets of an integer literal. `end` is exclusive."""

    start: int
    end: int


def locate_yaml_integers(text: str) -> Any:
    """Parse the valid YAML `text`, with a `LiteralRange` instead of each number."""
    body = text.removeprefix(_BOM)
    line_starts = [len(text) - len(body), *(match.end() for match in _LINE_END.finditer(text))]

    def get_range(scalar: Any) -> LiteralRange:
        # Computed from the end mark, because the start mark includes an anchor or a tag.
        end = line_starts[scalar.end_mark.line] + scalar.end_mark.column if scalar.value else 0
        return LiteralRange(end - len(scalar.value), end)

    return yaml12.parse_events(_LINE_END.sub("\n", body), get_range).value


def locate_toml_integers(text: str) -> Any:
    """Return `[tool.ctxlint]` of a valid `pyproject.toml`, with a `LiteralRange` instead of each integer.

    tomllib reports no positions, so each integer is replaced with its own offset before the text is parsed.
    """
    ranges_by_offset = {match.start(1): LiteralRange(*match.span(1)) for match in _TOML_INTEGER.finditer(text)}
    offset_text = replace_literals(
        text, {literal_range: str(offset) for offset, literal_range in ranges_by_offset.items()}
    )

    def resolve_offsets(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: resolve_offsets(item) for key, item in value.items()}
        if isinstance(value, list):
            return [resolve_offsets(item) for item in value]
        return ranges_by_offset.get(value) if type(value) is int else value

    return resolve_offsets(tomllib.loads(_LINE_END.sub("\n", offset_text.removeprefix(_BOM)))["tool"]["ctxlint"])


def replace_literals(text: str, replacements: dict[LiteralRange, str]) -> str:
    for literal_range in sorted(replacements, reverse=True):
        text = text[: literal_range.start] + replacements[literal_range] + text[literal_range.end :]
    return text
