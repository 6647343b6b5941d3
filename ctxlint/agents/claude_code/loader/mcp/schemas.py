"""Normalizes a tool's schema as Claude Code does. The API rejects `anyOf`, `oneOf` and `allOf` at the root."""

import re
from typing import Any, NamedTuple

from ctxlint.parsers.json_text import format_compact_json, get_list, get_nested, get_object

type Schema = dict[str, Any]
VALID_PROPERTY_NAME = re.compile(r"[a-zA-Z0-9_.-]{1,64}")
_UNION_KEYS = ("anyOf", "oneOf")
BRANCH_KEYS = (*_UNION_KEYS, "allOf")
_LEADING_KEYS = ("type", "properties", "required")
_PRESERVED_KEYS = ("$defs", "definitions", "$schema", "additionalProperties", "description", "title")


class NormalizedSchema(NamedTuple):
    schema: Schema
    constraint: str = ""  # Claude Code's description of the merged branches, which is sent with the tool


def normalize_schema(schema: Schema) -> NormalizedSchema:
    """Put `_LEADING_KEYS` first, and merge the root's branches into one object (case `mcp-root-branches`)."""
    branches = {
        key: [_resolve_ref(branch, schema) for branch in schema[key]]
        for key in BRANCH_KEYS
        if isinstance(schema.get(key), list)
    }
    if not branches:
        return NormalizedSchema(_select_keys(schema, _LEADING_KEYS) | schema)
    properties = _merge_properties(schema, branches)
    required = [name for name in _merge_required_names(schema, branches) if name in properties]
    preserved_fields = _select_keys({"additionalProperties": True} | schema, _PRESERVED_KEYS)
    merged = {"type": "object", "properties": properties, "required": required, **preserved_fields}
    return NormalizedSchema(merged, f"Input constraint: {_describe_constraint(branches)}.")


def _select_keys(schema: Schema, keys: tuple[str, ...]) -> Schema:
    return {key: schema[key] for key in keys if key in schema}


def _resolve_ref(branch: Any, root: Schema) -> Any:
    reference = re.fullmatch(r"#/(\$defs|definitions)/([^/]+)", str(get_nested(branch, "$ref")))
    return get_object(root, *reference.groups()) if reference else branch


def _merge_properties(root: Schema, branches: dict[str, list[Any]]) -> Schema:
    """Return the merged properties. The root's definition wins; differing union definitions become an `anyOf`."""
    variants: dict[str, dict[str, Any]] = {}
    for key in _UNION_KEYS:
        for branch in branches.get(key, []):
            for name, value in get_object(branch, "properties").items():
                variants.setdefault(name, {})[format_compact_json(value)] = value
    properties = dict(get_object(root, "properties"))
    for name, variants_by_json in variants.items():
        values = list(variants_by_json.values())
        properties.setdefault(name, values[0] if len(values) == 1 else {"anyOf": values})
    for branch in branches.get("allOf", []):
        for name, value in get_object(branch, "properties").items():
            properties.setdefault(name, value)
    return {name: value for name, value in properties.items() if VALID_PROPERTY_NAME.fullmatch(name)}


def _get_required_names(schema: Any) -> list[str]:
    return [name for name in get_list(schema, "required") if isinstance(name, str)]


def _merge_required_names(root: Schema, branches: dict[str, list[Any]]) -> list[str]:
    """Return the names required by `root`, by any `allOf` branch, or by every branch of a union."""
    names = [name for schema in (root, *branches.get("allOf", [])) for name in _get_required_names(schema)]
    for key in _UNION_KEYS:
        if options := [_get_required_names(branch) for branch in branches.get(key, [])]:
            names += [name for name in options[0] if all(name in option for option in options)]
    return list(dict.fromkeys(names))


def _describe_constraint(branches: dict[str, list[Any]]) -> str:
    if "oneOf" in branches:
        key, quantifier = "oneOf", "exactly one"
    elif "anyOf" in branches:
        key, quantifier = "anyOf", "at least one"
    else:
        return "all listed parameters apply together (flattened from a JSON Schema allOf)"
    groups = [_get_required_names(branch) or list(get_object(branch, "properties")) for branch in branches[key]]
    if group_labels := dict.fromkeys(f"({', '.join(group)})" for group in groups if group):
        return f"Provide parameters for {quantifier} of: {' or '.join(group_labels)}"
    return (
        f"Provide parameters for {quantifier} of the documented parameter groups (flattened from a JSON Schema {key})"
    )
