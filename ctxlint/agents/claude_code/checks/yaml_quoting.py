"""Builds the edits that make invalid front matter valid YAML by quoting its values."""

import re
from collections.abc import Iterator

from ctxlint.model.findings import TextEdit
from ctxlint.parsers import yaml12
from ctxlint.parsers.front_matter import FrontMatterBlock, quote_yaml_string

MAX_SCANNED_LINES = 500
_ONE_LINE_VALUE = r"(?:(?P<key>[\w-]+):|\s*-) +(?P<value>\S.*?) *"  # `key: value`, or `- value`
_BLOCK_SCALAR_HEADER = r"[\w-]+: +[|>].{0,2}? *"  # `key: |`, or `key: >-`


def build_quoting_edits(block: FrontMatterBlock) -> tuple[TextEdit, ...]:
    """Return edits that quote each invalid one-line value in `block`, or `()` if the block would still be invalid."""
    lines, edits = block.text.split("\n"), []
    for line_index, match in _iter_one_line_values(lines):
        key, value, line = match["key"], match["value"], lines[line_index]
        may_have_comment = not key and " #" in value
        if not _is_valid_yaml(line.strip()) and not may_have_comment and (quoted_value := _quote_value(key, value)):
            lines[line_index] = line[: match.start("value")] + quoted_value
            edits.append(TextEdit(block.first_line_number + line_index, line.strip(), lines[line_index].strip()))
    return tuple(edits) if _is_valid_yaml("\n".join(lines)) else ()


def _iter_one_line_values(lines: list[str]) -> Iterator[tuple[int, re.Match[str]]]:
    """Yield the line index and match of each one-line `key: value` or `- value` outside block scalars."""
    is_in_block_scalar = False
    for line_index, line in enumerate(lines[:-1][:MAX_SCANNED_LINES]):
        if line and not line.startswith(" "):
            is_in_block_scalar = bool(re.fullmatch(_BLOCK_SCALAR_HEADER, line))
        if not is_in_block_scalar and (match := re.fullmatch(_ONE_LINE_VALUE, line)):
            has_continuation_line = match["key"] and lines[line_index + 1].startswith((" ", "\t"))
            if not has_continuation_line:
                yield line_index, match


def _is_valid_yaml(text: str) -> bool:
    try:
        yaml12.parse_document(text)
    except yaml12.YamlError:
        return False
    return True


def _quote_value(key: str | None, value: str) -> str | None:
    """Return `value` quoted, or as a list if `key` is `paths`. Return None if quoting might change its meaning."""
    if key == "paths" and _is_valid_yaml(f"[{value}]"):
        return f"[{value}]"
    if value[0] not in "\"'":
        return quote_yaml_string(value)
    if len(value) > 1 and value[-1] == value[0]:
        unquoted_value = value[1:-1]
        has_escapes = re.search(r"\\[n\"]|''", unquoted_value)
        return None if has_escapes else quote_yaml_string(unquoted_value)
    is_unclosed = value.count(value[0]) % 2
    return None if is_unclosed else quote_yaml_string(value)
