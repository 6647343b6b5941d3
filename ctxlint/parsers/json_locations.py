"""Finds the line number of a value in a JSON text. Only the containers on the path to the value are indexed."""

import re
from bisect import bisect_left
from collections import deque
from functools import lru_cache
from typing import Any, NamedTuple

from ctxlint.parsers.json_text import DECODER

# Selects a descendant of a value:
# - a string selects a key, or the list item that equals it or has it as its `name`;
# - an integer selects a list index;
# - a dict selects the shallowest descendant that equals it, for a value that a file may nest in several ways.
type JsonSelector = str | int | dict[str, Any]

_SEPARATORS = re.compile(r"[\ufeff \t\r\n,:]*")
_CACHE_SIZE = 256


class _JsonMember(NamedTuple):
    key: str | int
    value: Any
    start: int  # the offset of an object member's key, or of a list item
    value_start: int


def find_json_line_number(text: str, *selectors: JsonSelector) -> int:
    """Return the line number of the value that `selectors` select. If one matches nothing, use the last match."""
    start = 0
    try:
        member = _parse_root(text)
        for selector in selectors:
            child = (
                _find_equal_member(text, member, selector)
                if isinstance(selector, dict)
                else _find_child(text, member, selector)
            )
            if child is None:
                break
            member, start = child, child.start
    except ValueError, RecursionError:
        pass  # Invalid JSON has its own finding, with the parser's line number.
    return bisect_left(_find_line_breaks(text), start) + 1


def _find_child(text: str, parent: _JsonMember, selector: str | int) -> _JsonMember | None:
    if isinstance(parent.value, list) and isinstance(selector, str):
        return next(
            (item for item in _parse_members(text, parent.value_start) if _get_item_name(item.value) == selector), None
        )
    return _index_members(text, parent.value_start).get(selector)


@lru_cache(_CACHE_SIZE)
def _index_members(text: str, container_offset: int) -> dict[str | int, _JsonMember]:
    """Return the members of the container at `container_offset`, by key. Of duplicate keys, the last wins."""
    return {member.key: member for member in _parse_members(text, container_offset)}


@lru_cache(_CACHE_SIZE)
def _find_line_breaks(text: str) -> list[int]:
    return [match.start() for match in re.finditer("\n", text)]


def _get_item_name(item: Any) -> Any:
    return item.get("name") if isinstance(item, dict) else item


def _find_equal_member(text: str, root: _JsonMember, expected: dict[str, Any]) -> _JsonMember | None:
    """Return the shallowest member at or below `root` whose value equals `expected`, or None."""
    pending = deque([root])
    while pending:
        member = pending.popleft()
        if member.value == expected:
            return member
        pending += _parse_members(text, member.value_start)
    return None


@lru_cache(_CACHE_SIZE)
def _parse_root(text: str) -> _JsonMember:
    start = _skip_separators(text, 0)
    value, _ = _decode_value(text, start)
    return _JsonMember(key="", value=value, start=start, value_start=start)


@lru_cache(_CACHE_SIZE)
def _parse_members(text: str, container_offset: int) -> list[_JsonMember]:
    """Return the members of the object or list at `container_offset`. Any other value has no members."""
    if text[container_offset] not in "{[":
        return []
    members: list[_JsonMember] = []
    start = _skip_separators(text, container_offset + 1)
    while text[start] not in "}]":
        key, value_start = _decode_value(text, start) if text[container_offset] == "{" else (len(members), start)
        value, next_offset = _decode_value(text, value_start)
        members.append(_JsonMember(key=key, value=value, start=start, value_start=value_start))
        start = next_offset
    return members


def _decode_value(text: str, start: int) -> tuple[Any, int]:
    """Return the value at offset `start`, and the offset of the next token."""
    value, end = DECODER.raw_decode(text, start)
    return value, _skip_separators(text, end)


def _skip_separators(text: str, position: int) -> int:
    separators = _SEPARATORS.match(text, position)
    assert separators
    return separators.end()
