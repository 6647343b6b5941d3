"""Masks the credentials in the literal values of a tool's JSON Schema, which a server may populate from its own files.

A credential is identified by its parameter's name or declaration, or by its form. Its mask is repeated to about the
same token count, so that the tool's size stays accurate.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import Any

from ctxlint import tokenizers
from ctxlint.parsers.json_text import get_nested
from ctxlint.secrets.credentials import (
    MASK,
    MIN_UNLABELLED_LENGTH,
    TextRange,
    find_url_tokens,
    is_password_name,
    is_placeholder,
    is_secret_name,
    is_token_like,
    mask_ranges,
)
from ctxlint.secrets.detection import find_secret_ranges
from ctxlint.snapshots import input_secrets

type Schema = dict[str, Any]

_LITERAL_KEYWORD = r"(?:x-)?(?:default|examples?|const|enum)"
_SCHEMA_MAP_KEYWORDS = ("properties", "patternProperties", "dependentSchemas", "$defs", "definitions")
_VARIANT_KEYWORDS = ("anyOf", "oneOf", "allOf", "then", "else", "items", "prefixItems", "additionalProperties")
# `key` and `auth` alone also name sort keys and authentication methods.
_CREDENTIAL_SUFFIX = r"(?i)(?:token|secret|(?:api|access|private|secret)[\W_]?key|authorization|credential|密钥)$"
_IDENTIFIER = r"[ _./,-]*(?:(?:[^\W\d_]++|\d++)(?:[ _./,+-]+|$))+"  # created_at, PROJ-123, reports/2024.csv
_PUBLIC_ID = (
    r"[0-9a-f]{40}|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|0x[0-9a-fA-F]{40}"  # commit, UUID, address
)
_MIN_RANDOM_LENGTH = 20


class ParameterSensitivity(IntEnum):
    """What a parameter's name or declaration says about its values."""

    NONE = 0
    POSSIBLE = 1  # `key`, `auth`, or a member of `credentials`
    TOKEN = 2
    PASSWORD = 3  # by its name, `format: password` or `writeOnly`


def mask_schema(schema: Any) -> set[str]:
    """Mask the credentials of `schema` in place, and return them."""
    masker = _SchemaMasker(schema)
    masker.mask_literals()
    return masker.secrets


def collapse_masks(text: str) -> str:
    """Replace each run of masks with one, so that credentials of different sizes compare equal."""
    return re.sub(f"(?:{re.escape(MASK)})+", MASK, text)


class _SchemaMasker:
    def __init__(self, root: Any) -> None:
        self.secrets: set[str] = set()
        self._root = root
        self._subschemas: dict[int, tuple[Schema, ParameterSensitivity]] = {}  # by `id`
        self._password_names: set[str] = set()  # of the properties that are declared as passwords

    def mask_literals(self) -> None:
        self._classify_subschemas(self._root, ParameterSensitivity.NONE)
        for schema, sensitivity in self._subschemas.values():
            for keyword in [key for key in schema if re.fullmatch(_LITERAL_KEYWORD, key)]:
                schema[keyword] = self._mask_value(schema[keyword], sensitivity)

    def _classify_subschemas(self, node: Any, sensitivity: ParameterSensitivity, name: str = "") -> None:
        if isinstance(node, list):
            for item in node:
                self._classify_subschemas(item, sensitivity)
        if not isinstance(node, dict):
            return
        variants = self._collect_variants(node)
        sensitivity = max(sensitivity, _classify_name(name))
        if any(variant.get("format") == "password" or variant.get("writeOnly") is True for variant in variants):
            sensitivity = ParameterSensitivity.PASSWORD
            self._password_names.add(name)
        for variant in variants:
            _, previous = self._subschemas.get(id(variant), (variant, sensitivity))
            self._subschemas[id(variant)] = variant, max(previous, sensitivity)
        for child_name, child in _iter_child_schemas(node):
            self._classify_subschemas(child, min(sensitivity, ParameterSensitivity.POSSIBLE), child_name)

    def _collect_variants(self, schema: Schema) -> list[Schema]:
        """Return `schema` and the subschemas that describe the same value or its items, following `$ref`."""
        variants: dict[int, Schema] = {}
        pending: list[Any] = [schema]
        while pending:
            node = pending.pop()
            if isinstance(node, list):
                pending += node
            elif isinstance(node, dict) and id(node) not in variants:
                variants[id(node)] = node
                pending += [node.get(keyword) for keyword in _VARIANT_KEYWORDS]
                if str(node.get("$ref")).startswith("#/"):
                    pending.append(get_nested(self._root, *node["$ref"].split("/")[1:]))
        return list(variants.values())

    def _mask_value(self, value: Any, sensitivity: ParameterSensitivity, name: str = "") -> Any:
        is_declared = name and name in self._password_names
        sensitivity = ParameterSensitivity.PASSWORD if is_declared else max(sensitivity, _classify_name(name))
        if isinstance(value, dict):
            names = {"value": str(value.get("name") or value.get("key") or "")}  # {"name": HEADER, "value": TEXT}
            return {key: self._mask_value(item, sensitivity, names.get(key) or key) for key, item in value.items()}
        if isinstance(value, list):
            options = [item if isinstance(item, str) and item.startswith("--") else "" for item in ["", *value]]
            return [self._mask_value(item, sensitivity, option) for option, item in zip(options, value, strict=False)]
        if value is None or isinstance(value, bool):
            return value
        text = str(value)
        ranges = _find_credentials(text, sensitivity)
        self.secrets.update(secret.extract_text(text) for secret in ranges)
        return _pad_mask(mask_ranges(text, ranges), original=text) if ranges else value


def _iter_child_schemas(schema: Schema) -> Iterator[tuple[str, Any]]:
    """Yield each value of `schema` that may hold subschemas, after its property name if it has one."""
    for keyword, child in schema.items():
        if keyword in _SCHEMA_MAP_KEYWORDS and isinstance(child, dict):
            yield from child.items()
        elif not re.fullmatch(_LITERAL_KEYWORD, keyword):
            yield "", child


def _classify_name(name: str) -> ParameterSensitivity:
    if not is_secret_name(name):
        return ParameterSensitivity.POSSIBLE if is_secret_name(name.removesuffix("s")) else ParameterSensitivity.NONE
    last_word = re.split(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])", name.rstrip("0123456789_"))[-1]
    if is_password_name(last_word.lower()):
        return ParameterSensitivity.PASSWORD
    return ParameterSensitivity.TOKEN if re.search(_CREDENTIAL_SUFFIX, name) else ParameterSensitivity.POSSIBLE


def _find_credentials(text: str, sensitivity: ParameterSensitivity) -> list[TextRange]:
    if is_placeholder(text):
        return []
    if _is_credential(text, sensitivity):
        return [TextRange(0, len(text))]
    random_url_parts = [part for part in find_url_tokens(text) if _is_random(part.extract_text(text))]
    return [*find_secret_ranges(text), *input_secrets.find_connection_passwords(text), *random_url_parts]


def _is_credential(text: str, sensitivity: ParameterSensitivity) -> bool:
    match sensitivity:
        case ParameterSensitivity.PASSWORD:
            return True
        case ParameterSensitivity.TOKEN:
            return len(text) >= MIN_UNLABELLED_LENGTH
        case ParameterSensitivity.POSSIBLE:
            return is_token_like(text) or not (len(text) <= MIN_UNLABELLED_LENGTH or re.fullmatch(_IDENTIFIER, text))
        case ParameterSensitivity.NONE:
            return _is_random(text.removeprefix("Bearer ").removeprefix("Basic "))


def _is_random(text: str) -> bool:
    return (
        len(text) >= _MIN_RANDOM_LENGTH and input_secrets.is_single_token(text) and not re.fullmatch(_PUBLIC_ID, text)
    )


def _pad_mask(masked_text: str, *, original: str) -> str:
    """Repeat the first mask of `masked_text` until its token count is nearest to that of `original`."""
    count_tokens = tokenizers.get_token_counter(tokenizers.CLAUDE_TOKENIZERS[0])
    missing_tokens = count_tokens(f'"{original}"') - count_tokens(f'"{masked_text}"')
    repeat_count = round(missing_tokens / (count_tokens(MASK * 2) - count_tokens(MASK)))
    return masked_text.replace(MASK, MASK * (1 + max(repeat_count, 0)), 1)
