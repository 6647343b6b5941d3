"""Recognizes the front matter with which other tools scope a rule or mark it as always on."""

import re

from ctxlint.parsers.front_matter import FrontMatterFields
from ctxlint.parsers.globs import split_at_commas

_SCOPE_KEYS = ("globs", "glob", "path", "paths", "applyto", "appliesto", "filematchpattern", "patterns")
# Normalized values of Windsurf's `trigger`, Kiro's `inclusion`, Augment's `type` and JetBrains' `apply`.
_ALWAYS_ON_VALUES = ("always", "alwayson", "alwaysapply")
_MATCH_ALL_GLOBS = ("*", "**", "**/*")


def normalize_name(name: str) -> str:
    """Return a front matter key or value in lower case, without whitespace, `_` or `-`."""
    return re.sub(r"[\s_-]", "", name).lower()


def is_scope_key(key: str) -> bool:
    """Return whether any tool reads file patterns from the front matter key `key`."""
    return normalize_name(key) in _SCOPE_KEYS


def is_always_on(fields: FrontMatterFields) -> bool:
    """Return whether `fields` mark a rule as always on, at the top level or in a tool's mapping such as `cursor:`."""
    mappings = [fields.values, *(value for value in fields.values.values() if isinstance(value, dict))]
    return any(_is_always_on_marker(fields._replace(values=mapping), key) for mapping in mappings for key in mapping)


def _is_always_on_marker(fields: FrontMatterFields, key: str) -> bool:
    if normalize_name(key).startswith("always"):  # `alwaysApply` of Cursor and Continue
        return fields.is_enabled(key)
    if key != "paths" and is_scope_key(key):  # Copilot's `applyTo: "**"`
        return any(
            glob.strip() in _MATCH_ALL_GLOBS for text in fields.get_strings(key) for glob in split_at_commas(text)
        )
    return normalize_name(fields.get_text(key) or "") in _ALWAYS_ON_VALUES
