"""Finds the line number of a key in a TOML text.

tomllib reports no positions. Each occurrence of the key's name is therefore replaced with a marker in turn, until the
marker appears in the expected table.
"""

import re
import tomllib
from typing import Any

type TomlKeyPath = tuple[str | int, ...]
_MARKER_KEY = "ctxlint-looks-for-this-key"


def find_toml_line_number(text: str, keys: TomlKeyPath) -> int:
    """Return the line number of the key path `keys` in the valid TOML `text`, or else that of its parent."""
    if not keys:
        return 1
    last_key = keys[-1]
    if isinstance(last_key, str):
        line_number = _find_key_in_table(text, keys[:-1], last_key)
    else:
        table = _get_table(tomllib.loads(text), keys)  # a list item is located by its first key
        line_number = _find_key_in_table(text, keys, next(iter(table))) if table else None
    return line_number or find_toml_line_number(text, keys[:-1])


def _find_key_in_table(text: str, table_keys: TomlKeyPath, key: str) -> int | None:
    for occurrence in re.finditer(rf"(?<![\w-]){re.escape(key)}(?![\w-])", text):
        try:
            renamed = tomllib.loads(text[: occurrence.start()] + _MARKER_KEY + text[occurrence.end() :])
        except tomllib.TOMLDecodeError:
            continue
        if _MARKER_KEY in _get_table(renamed, table_keys):
            return text.count("\n", 0, occurrence.start()) + 1
    return None


def _get_table(value: Any, keys: TomlKeyPath) -> dict[str, Any]:
    try:
        for key in keys:
            value = value[key]
    except LookupError, TypeError:
        return {}
    return value if isinstance(value, dict) else {}
