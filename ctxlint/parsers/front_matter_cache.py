"""Caches parsed front matter between runs as offsets into its block, so that most runs do not import PyYAML."""

from typing import Any

from ctxlint.parsers import excerpts, yaml12
from ctxlint.parsers.dialect import MarkdownDialect
from ctxlint.parsers.excerpts import CacheLookup
from ctxlint.parsers.front_matter import FrontMatterBlock, FrontMatterFields

_SCALAR_TYPES = {"str": str, "int": int, "float": float}
# A longer block is not cached, because encoding each value searches the whole block.
MAX_CACHED_LENGTH = 10_000


class _UncacheableError(Exception):
    """A value does not appear literally in the block, for example because of an escape, or an alias shares it."""


def parse_cached_fields(
    dialect: MarkdownDialect, block: FrontMatterBlock, has_crlf: bool, get_or_compute: CacheLookup
) -> FrontMatterFields:
    """Return the result of `dialect.parse_fields` for `block`, from the cache if possible."""
    if len(block.text) > MAX_CACHED_LENGTH or yaml12.is_simple_mapping(block.text):
        return dialect.parse_fields(block, has_crlf)
    # Append a single-line copy of the block, in which a value that YAML folds over several lines can be found.
    text = f"{block.text}\n{' '.join(block.text.split())}"
    operation = f"{dialect.name} front matter at line {block.first_line_number}, CRLF {has_crlf}"
    encoded = get_or_compute(
        operation, block.text, lambda _: _encode_fields(dialect.parse_fields(block, has_crlf), text)
    )
    if encoded is None:
        return dialect.parse_fields(block, has_crlf)
    values, lines = encoded
    line_numbers = {tuple(_decode_value(key, text) for key in path): line_number for path, line_number in lines}
    return FrontMatterFields(values=_decode_value(values, text), line_numbers=line_numbers, comments={})


def _encode_fields(fields: FrontMatterFields, text: str) -> list[Any] | None:
    """Encode `fields` as offsets into `text`, or return None if they cannot be cached."""
    if fields.error or fields.comments:
        return None
    try:
        values = _encode_value(fields.values, text, seen=set())
        lines = [
            [[_encode_key(key, text) for key in path], line_number] for path, line_number in fields.line_numbers.items()
        ]
    except _UncacheableError:
        return None
    return [values, lines]


def _encode_key(key: str | int, text: str) -> Any:
    return key if isinstance(key, int) else _encode_scalar(key, text)


def _encode_value(value: Any, text: str, seen: set[int]) -> Any:
    """Encode `value` as JSON in which offsets into `text` replace each string and number. Either may be a secret."""
    if value is None or isinstance(value, bool):
        return value
    if not isinstance(value, list | dict):
        return _encode_scalar(value, text)
    if id(value) in seen:
        raise _UncacheableError
    seen.add(id(value))
    if isinstance(value, list):
        return ["list", [_encode_value(item, text, seen) for item in value]]
    return ["dict", [[_encode_scalar(key, text), _encode_value(item, text, seen)] for key, item in value.items()]]


def _encode_scalar(scalar: str | int | float, text: str) -> list[Any]:
    offsets = excerpts.encode_excerpt(str(scalar), text, 0, len(text))
    if offsets is None:
        raise _UncacheableError
    return [type(scalar).__name__, offsets]


def _decode_value(encoded: Any, text: str) -> Any:
    if not isinstance(encoded, list):
        return encoded
    kind, parts = encoded
    if kind == "list":
        return [_decode_value(item, text) for item in parts]
    if kind == "dict":
        return {_decode_value(key, text): _decode_value(item, text) for key, item in parts}
    return _SCALAR_TYPES[kind](excerpts.decode_excerpt(parts, text))
