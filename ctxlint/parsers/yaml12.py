"""Parses YAML 1.2 as the agent does, on top of PyYAML's YAML 1.1 parser.

Values are built from parser events, so nothing recurses and an alias is shared, never copied. Callers iterate over
the values, so the size to which aliases expand is limited too.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

lazy import yaml

MAX_DEPTH = 100
MAX_ALIAS_SIZE = 1_000_000  # characters that all aliases together may expand to
_KEYWORD_VALUES = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(
    r"""
    [-+]?
    (?: \.[0-9]+ | [0-9]{1,30} (?:\.[0-9]*)? )   # .5, 12 or 1.5; more digits than that stay text
    (?: [eE][-+]?[0-9]+ )?
    """,
    re.VERBOSE,
)
_SIMPLE_LINE = re.compile(
    r"""
    (?P<key> [A-Za-z][\w-]* ) :[ ]+
    (?: (?P<plain> \w.* ) | (?P<quoted> "[^"\\]*" | '[^']*' ) )    # quoted, but with no escape
    """,
    re.VERBOSE,
)
# YAML 1.1 rejects these code points or treats them as line breaks. The agent keeps them as text.
_UNSUPPORTED_CODE_POINTS = [*range(1, 9), *range(11, 32), *range(127, 160), 0x2028, 0x2029, 0xFEFF, 0xFFFE, 0xFFFF]
# Private-use characters replace them while PyYAML parses.
_PLACEHOLDERS = {code: placeholder for placeholder, code in enumerate(_UNSUPPORTED_CODE_POINTS, 0x10F000)}


class YamlError(ValueError):
    def __init__(self, message: str, line_number: int) -> None:
        super().__init__(message)
        self.line_number = line_number


class YamlDocument(NamedTuple):
    """A parsed YAML document. Line numbers start at 1."""

    value: Any
    line_numbers: dict[tuple[Any, ...], int]  # the line number of each key or item, by key path
    # By top-level key, the line number and text of a comment that ends its plain value (case `yaml-comment`).
    comments: dict[str, tuple[int, str]]


def parse_document(text: str) -> YamlDocument:
    """Parse `text` as one YAML document, or raise `YamlError`."""
    return _parse_simple_mapping(text) or parse_events(text)


def is_simple_mapping(text: str) -> bool:
    """Whether `parse_document` can parse `text` without importing PyYAML."""
    return _parse_simple_mapping(text) is not None


def _parse_plain_scalar(text: str) -> Any:
    """Convert the unquoted scalar `text` to None, a bool, a number or a string."""
    if text in _KEYWORD_VALUES:
        return _KEYWORD_VALUES[text]
    if _NUMBER.fullmatch(text):
        numeric_value = float(text)
        return int(numeric_value) if numeric_value.is_integer() else numeric_value
    return text


@lru_cache(maxsize=1)  # `parse_document` often follows `is_simple_mapping`
def _parse_simple_mapping(text: str) -> YamlDocument | None:
    """Parse `text` without PyYAML if each line is `key: value` or `key: "value"`, or else return None.

    Most front matter has this form.
    """
    parsed = YamlDocument({}, {}, {})
    for line_number, source_line in enumerate(text.split("\n"), 1):
        if not source_line:
            continue
        match = _SIMPLE_LINE.fullmatch(source_line.rstrip(" "))
        if not match or not source_line.isprintable():
            return None
        plain = match["plain"]
        if plain and (": " in f"{plain} " or " #" in plain):
            return None
        parsed.value[match["key"]] = _parse_plain_scalar(plain) if plain else match["quoted"][1:-1]
        parsed.line_numbers[match["key"],] = line_number
    return parsed if parsed.value else None


def parse_events(text: str, read_scalar: Callable[[Any], Any] | None = None) -> YamlDocument:
    """Parse `text` with PyYAML. `read_scalar` overrides the conversion of each scalar event to a value."""
    placeholders = {} if text.replace("\n", "").isprintable() else _PLACEHOLDERS
    restore_table = {placeholder: code for code, placeholder in placeholders.items()}
    builder = _YamlBuilder(text.translate(placeholders), restore_table, read_scalar)
    try:
        for event in yaml.parse(builder.text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            builder.handle_event(type(event).__name__, event)
    except yaml.YAMLError as error:
        raise _convert_error(error, builder.source_lines) from None
    return YamlDocument(builder.roots[0] if builder.roots else None, builder.line_numbers, builder.comments)


def _convert_error(error: Exception, source_lines: list[str]) -> YamlError:
    """Convert PyYAML's `error` to a `YamlError` with the line number and the likely cause."""
    mark = getattr(error, "problem_mark", None)
    # PyYAML detects a key without a colon only on a later line, and only the message identifies this error.
    if "simple key" in str(getattr(error, "context", "")):
        mark = getattr(error, "context_mark", mark)
    line_number = mark.line + 1 if mark else 1
    return YamlError(
        _guess_error_cause(source_lines[line_number - 1]) or getattr(error, "problem", None) or "unreadable text",
        line_number,
    )


def _guess_error_cause(source_line: str) -> str | None:
    if re.match(r"\s*(?:-|[\w-]+:) +\*", source_line):
        return "a value that starts with * needs quotes"
    if source_line.startswith("\t"):
        return "it is indented with a tab"
    if re.search(r"(?:^ *-?|:)[\xa0\u3000]", source_line):
        return "it has a no-break or full-width space instead of an ASCII space"
    return None


class _OpenYamlCollection:
    """A mapping or sequence whose end event has not been read yet."""

    def __init__(self, value: Any, path: tuple[Any, ...], start_size: int) -> None:
        self.value = value
        self.path = path
        self.start_size = start_size  # `_YamlBuilder.expanded_size` before its first item
        self.pending_key: str | None = None  # a key whose value is not read yet


class _YamlBuilder:
    """Builds values from parser events."""

    def __init__(self, text: str, restore_table: dict[int, int], read_scalar: Callable[[Any], Any] | None) -> None:
        self.text, self.restore_table = text, restore_table
        self.read_scalar = read_scalar or self._parse_scalar
        self.source_lines = [*text.split("\n"), ""]
        self.roots: list[Any] = []
        self.line_numbers: dict[tuple[Any, ...], int] = {}
        self.comments: dict[str, tuple[int, str]] = {}
        self.anchors: dict[str, Any] = {}
        self.open_collections: list[_OpenYamlCollection] = []
        self.expanded_size = 0  # one for each event so far, plus the length of each scalar
        self.alias_size = 0  # the part of `expanded_size` that comes from aliases
        self.collection_sizes: dict[int, int] = {}  # by the `id` of each complete collection

    def handle_event(self, kind: str, event: Any) -> None:
        line_number = event.start_mark.line + 1
        if (getattr(event, "tag", None) or "").startswith("!*"):  # case `paths-unquoted-negation`
            raise YamlError("a value that starts with ! needs quotes", line_number)
        self.expanded_size += 1
        if kind == "ScalarEvent":
            self.expanded_size += len(event.value)
            self._add_value(self.read_scalar(event), event, line_number)
        elif kind == "AliasEvent":
            if event.anchor not in self.anchors:  # case `paths-yaml-broken`
                raise YamlError("a value that starts with * needs quotes", line_number)
            self._count_alias(self.anchors[event.anchor], line_number)
            self._add_value(self.anchors[event.anchor], event, line_number)
        elif kind == "MappingStartEvent":
            self._open_collection({}, event, line_number)
        elif kind == "SequenceStartEvent":
            self._open_collection([], event, line_number)
        elif kind in ("MappingEndEvent", "SequenceEndEvent"):
            collection = self.open_collections.pop()
            self.collection_sizes[id(collection.value)] = self.expanded_size - collection.start_size

    def _count_alias(self, value: Any, line_number: int) -> None:
        """Add the expanded size of `value`, and raise `YamlError` above `MAX_ALIAS_SIZE`."""
        size = len(value) if isinstance(value, str) else self.collection_sizes.get(id(value), 0)
        self.expanded_size += size
        self.alias_size += size
        if self.alias_size > MAX_ALIAS_SIZE:
            raise YamlError(f"aliases expand to over {MAX_ALIAS_SIZE:,} characters", line_number)

    def _open_collection(self, empty_collection: Any, event: Any, line_number: int) -> None:
        path = self._add_value(empty_collection, event, line_number)
        if len(self.open_collections) >= MAX_DEPTH:
            raise YamlError(f"nested more than {MAX_DEPTH} deep", line_number)
        self.open_collections.append(_OpenYamlCollection(empty_collection, path, self.expanded_size))

    def _parse_scalar(self, event: Any) -> Any:
        text: str = event.value.translate(self.restore_table) if self.restore_table else event.value
        if event.style in ('"', "'") and self.open_collections:
            self._require_indent(event)
        if event.style or event.tag == "tag:yaml.org,2002:str":
            return text
        if text and len(self.open_collections) == 1:
            self._record_comment(self.open_collections[0].pending_key, event.end_mark)
        return _parse_plain_scalar(text)

    def _require_indent(self, scalar_event: Any) -> None:
        """Raise `YamlError` if a quoted scalar continues on an unindented line.

        PyYAML accepts that, but the agent does not.
        """
        for index in range(scalar_event.start_mark.line + 1, scalar_event.end_mark.line + 1):
            if self.source_lines[index][:1] not in ("", " "):
                raise YamlError("a quoted value continues on a line that is not indented", index + 1)

    def _record_comment(self, key: str | None, value_end: Any) -> None:
        trailing_text = self.source_lines[value_end.line][value_end.column :].strip()
        if key is not None and trailing_text.startswith("#"):
            self.comments[key] = value_end.line + 1, trailing_text

    def _add_value(self, value: Any, event: Any, line_number: int) -> tuple[Any, ...]:
        """Add `value` as the root, a list item, a mapping value or the next mapping key, and return its key path."""
        if event.anchor:
            self.anchors[event.anchor] = value
        if not self.open_collections:
            if self.roots:
                raise YamlError("more than one document", line_number)
            self.roots.append(value)
            return ()
        parent = self.open_collections[-1]
        if parent.pending_key is not None:
            key, parent.pending_key = parent.pending_key, None
            parent.value[key] = value  # the last duplicate key wins (case `yaml-types`)
            return (*parent.path, key)
        if isinstance(parent.value, list):
            path = (*parent.path, len(parent.value))
            parent.value.append(value)
        else:
            parent.pending_key = getattr(event, "value", "?")
            path = (*parent.path, parent.pending_key)
        self.line_numbers[path] = line_number
        return path
