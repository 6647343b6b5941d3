"""Writes the generated JSON files, and describes how new content differs from the stored content."""

import json
from collections import Counter

_MISSING = sentinel("_MISSING")
# The nesting depth at which a file has one line for each value, so that git shows a change clearly.
_LINE_DEPTHS = {"builtin.json": 3, "measured.json": 3}


def read_data_file(path):
    return json.loads(path.read_text()) if path.exists() else {}


def _format_json(value, depth, indent=""):
    if depth == 0 or not isinstance(value, dict):
        return json.dumps(value)
    lines = (
        f"{indent} {json.dumps(key)}: {_format_json(item, depth - 1, indent + ' ')}" for key, item in value.items()
    )
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def write_data_file(path, content):
    path.write_text(_format_json(content, _LINE_DEPTHS.get(path.name, 1)) + "\n")


def _describe_list_change(old, new):
    removed, added = Counter(old) - Counter(new), Counter(new) - Counter(old)
    changes = [*(f"-{item}" for item in removed.elements()), *(f"+{item}" for item in added.elements())]
    return " ".join(changes) or "the order changed"


def find_differences(old, new, keys=()):
    """Yield one line for each value that differs between `old` and `new`, named by its `keys`."""
    if old == new:
        return
    location = " > ".join(keys)
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from find_differences(old.get(key, _MISSING), new.get(key, _MISSING), (*keys, key))
    elif old is _MISSING:
        yield f"{location}: added {json.dumps(new)}"
    elif new is _MISSING:
        yield f"{location}: removed"
    elif isinstance(old, list) and isinstance(new, list):
        yield f"{location}: {_describe_list_change(old, new)}"
    else:
        yield f"{location}: {json.dumps(old)} -> {json.dumps(new)}"
