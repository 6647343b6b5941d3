"""Finds, repairs and parses front matter as Claude Code does."""

import re

from ctxlint.agents.claude_code import data
from ctxlint.parsers import yaml12
from ctxlint.parsers.characters import JS_WHITESPACE, get_utf16_length
from ctxlint.parsers.front_matter import NO_FIELDS, FrontMatterBlock, FrontMatterFields, quote_yaml_string

_FENCE = "---"
# Only a BOM may precede the opening fence (cases `front-matter-bom-and-crlf` and `front-matter-not-recognised`).
_OPENING_FENCE_PATTERN = re.compile(r"\ufeff?---\s*\n")
_FIELD_PATTERN = r"([A-Za-z_-]+):\s+(.+)"
_SPECIAL_CHARACTER_PATTERN = r"[{}\[\]*&#!|>%@`]|: "
# Matches a value that may be intentional YAML syntax rather than plain text.
_YAML_SYNTAX_PATTERN = r"""(?x)
      ^ [!&>|\#'"]       # a tag, an anchor, a block, a comment or a quote
    | ^ \* \w            # *alias
    | ^ \{ .* \} $       # {a: b}
    | ^ \[ .* [^\]] $    # [WIP] text
    | [ ] \#             # text # comment
"""


def find_front_matter(text: str) -> FrontMatterBlock | None:
    """Return the front matter block of `text`, or None if it has none.

    The block ends at the next `---`, even in the middle of a line (case `front-matter-ends-at-any-dashes`).
    """
    opening = _OPENING_FENCE_PATTERN.match(text)
    end = text.find(_FENCE, opening.end()) if opening else -1
    if not opening or end < 0:
        return None
    body_offset = end + len(_FENCE)
    while body_offset < len(text) and text[body_offset] in JS_WHITESPACE:
        body_offset += 1
    return FrontMatterBlock(
        text[opening.end() : end], first_line_number=opening[0].count("\n") + 1, body_offset=body_offset
    )


def parse_fields(block: FrontMatterBlock, has_crlf: bool = False) -> FrontMatterFields:
    """Parse the fields of `block`. After a YAML error, repair the text and retry once (case `yaml-repaired`)."""
    size = get_utf16_length(block.text) + (block.text.count("\n") if has_crlf else 0)
    if size > (max_length := data.get_limit("front_matter_characters")):  # case `front-matter-size-limit`
        message = f"it has {size:,} characters, and Claude Code parses at most {max_length:,}"
        return NO_FIELDS._replace(error=(block.first_line_number, message), is_oversized=True)
    line_offset = block.first_line_number - 1
    try:
        parsed = yaml12.parse_document(block.text)
    except yaml12.YamlError as original_error:
        try:
            parsed = yaml12.parse_document(_repair_yaml(block.text, has_crlf))
        except yaml12.YamlError:
            # All fields are discarded (case `yaml-beyond-repair`). The error's line may be past the last field.
            last_field_line = max(block.last_line_number - 1, block.first_line_number)
            return NO_FIELDS._replace(
                error=(min(original_error.line_number + line_offset, last_field_line), str(original_error))
            )
    return FrontMatterFields(
        values=parsed.value if isinstance(parsed.value, dict) else {},
        line_numbers={path: line_number + line_offset for path, line_number in parsed.line_numbers.items()},
        comments={key: (line_number + line_offset, comment) for key, (line_number, comment) in parsed.comments.items()},
    )


def _repair_yaml(text: str, has_crlf: bool) -> str:
    """Return `text` with leading tabs replaced by spaces, and values with YAML special characters quoted.

    The block scalar indicator `>` is quoted too (case `yaml-repair-breaks-block-scalar`).
    """
    lines = [re.sub(r"^\t+", lambda tabs: "  " * len(tabs[0]), line) for line in text.split("\n")]
    fields_to_quote = {
        index: field
        for index, line in enumerate(lines)
        if (field := re.fullmatch(_FIELD_PATTERN, line)) and _needs_quoting(field[2])
    }
    # With CRLF line endings, Claude Code quotes nothing if any of these values may be intentional YAML syntax
    # (case `yaml-repair-with-crlf`).
    if not has_crlf or not any(re.search(_YAML_SYNTAX_PATTERN, field[2]) for field in fields_to_quote.values()):
        for index, field in fields_to_quote.items():
            lines[index] = f"{field[1]}: {quote_yaml_string(field[2])}"
    return "\n".join(lines)


def _needs_quoting(value: str) -> bool:
    is_quoted = value[0] in "\"'" and value[-1] == value[0]
    return bool(re.search(_SPECIAL_CHARACTER_PATTERN, value)) and not is_quoted and not _is_flow_sequence(value)


def _is_flow_sequence(value: str) -> bool:
    try:
        return value[0] == "[" and value[-1] == "]" and isinstance(yaml12.parse_document(value).value, list)
    except yaml12.YamlError:
        return False
