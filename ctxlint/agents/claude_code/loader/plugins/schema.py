"""Finds the invalid values that make Claude Code reject a whole plugin or marketplace.

See the cases `plugin-bad-manifests` and `marketplace-bad-entries`.
"""

import re
from collections.abc import Iterator
from typing import Any

from ctxlint.agents.claude_code.loader import hook_validation
from ctxlint.agents.claude_code.loader.hook_validation import ValidationError
from ctxlint.agents.claude_code.loader.mcp.servers import validate_server_config
from ctxlint.agents.claude_code.loader.settings_schema import is_string_list
from ctxlint.parsers.json_text import get_list, get_nested, get_object
lazy from ctxlint.agents.claude_code.loader.plugins.strict_objects import iter_strict_object_errors

# Do not reword the `problem` strings in this module: fingerprints of `invalid-plugin` findings rest on them.

# The allowed suffixes of the paths in each field.
_PATH_SUFFIXES = {
    "skills": ("",),
    "commands": ("",),
    "agents": (".md",),
    "outputStyles": ("",),
    "workflows": ("",),
    "themes": ("",),
    "hooks": (".json",),
    "lspServers": (".json",),
    "mcpServers": (".json", ".mcpb", ".dxt"),
}
_INLINE_FIELDS = ("hooks", "lspServers", "mcpServers")  # these accept an inline object instead of a path
_TYPE_NAMES = {str: "a string", bool: "true or false, without quotes", list: "a list", dict: "an object, {...}"}
_FIELD_TYPES = {
    "version": str,
    "defaultEnabled": bool,
    "dependencies": list,
    "settings": dict,
    "userConfig": dict,
    "types": str,
}
# Claude Code checks the types of these fields in a marketplace entry, but not in a manifest.
_ENTRY_FIELD_TYPES = {
    "description": str,
    "displayName": str,
    "homepage": str,
    "license": str,
    "repository": str,
    "strict": bool,
}
_MARKETPLACE_STRING_FIELDS = {"owner": ("email", "url"), "metadata": ("version", "description", "pluginRoot")}
_USER_DEFINED_MAPS = (*_INLINE_FIELDS, "userConfig", "metadata")  # not searched for misplaced hooks
_FIELDS_WITH_STRICT_OBJECTS = {"userConfig", "lspServers", "channels", "monitors", "experimental"}
_REQUIRED_OPTION_KEYS = {"type", "title", "description"}
_ALLOWED_OPTION_KEYS = _REQUIRED_OPTION_KEYS | {"required", "default", "options", "multiple", "sensitive", "min", "max"}


def ensure_list(value: Any) -> list[Any]:
    """Return `value` if it is a list, or else `[value]`. Most manifest fields accept either form."""
    return value if isinstance(value, list) else [value]


def find_manifest_error(manifest: dict[str, Any]) -> ValidationError | None:
    return next(_iter_common_field_errors(manifest), None) or next(
        hook_validation.iter_hook_errors(manifest, _USER_DEFINED_MAPS), None
    )


def find_entry_error(entry: dict[str, Any]) -> ValidationError | None:
    return next(_iter_common_field_errors(entry), None) or next(_iter_entry_only_errors(entry), None)


def iter_marketplace_errors(marketplace: dict[str, Any]) -> Iterator[ValidationError]:
    """Yield the errors for which Claude Code rejects the whole `marketplace` (case `marketplace-without-owner`)."""
    name, owner = marketplace.get("name"), get_nested(marketplace, "owner", "name")
    if not isinstance(name, str) or not name or not name.isascii() or re.search(r"[ /\\]|\.\.", name):
        yield ValidationError(("name",), "it needs a `name` in ASCII, without spaces, slashes or `..`")
    if not isinstance(owner, str) or not owner:
        yield ValidationError(("owner",), 'it needs `"owner": {"name": "..."}`')
    if not isinstance(marketplace.get("plugins"), list):
        yield ValidationError(("plugins",), "it needs a list of `plugins`")
    yield from _iter_type_errors(marketplace, {"version": str, "description": str, "metadata": dict})
    for parent_key, keys in _MARKETPLACE_STRING_FIELDS.items():
        for error in _iter_type_errors(get_object(marketplace, parent_key), dict.fromkeys(keys, str)):
            yield ValidationError((parent_key, *error.keys), f"in `{parent_key}`, {error.problem}")


def _iter_common_field_errors(fields: dict[str, Any]) -> Iterator[ValidationError]:
    name = fields.get("name")
    if not isinstance(name, str) or not name or " " in name:
        yield ValidationError(("name",), "it needs a `name`, without spaces")
    yield from _iter_type_errors(fields, _FIELD_TYPES)
    for key in _PATH_SUFFIXES:
        if key in fields:
            yield from _iter_component_errors(key, fields[key])
    for dependency in get_list(fields, "dependencies"):
        if not isinstance(dependency, str) and not isinstance(get_nested(dependency, "name"), str):
            yield ValidationError(
                ("dependencies",), "each of `dependencies` must be a name, or an object with a `name`"
            )
    yield from _iter_user_config_errors(get_object(fields, "userConfig"))
    if fields.keys() & _FIELDS_WITH_STRICT_OBJECTS:
        yield from iter_strict_object_errors(fields)
    if "themes" in (experimental := get_object(fields, "experimental")):
        yield from _iter_component_errors("themes", experimental["themes"])
    for inline_hooks in ensure_list(fields.get("hooks")):
        yield from hook_validation.iter_hook_errors({"hooks": inline_hooks})


def _iter_entry_only_errors(entry: dict[str, Any]) -> Iterator[ValidationError]:
    yield from _iter_type_errors(entry, _ENTRY_FIELD_TYPES)
    if "author" in entry and not get_nested(entry, "author", "name"):
        yield ValidationError(("author",), '`author` must be {"name": "..."}')
    if any(isinstance(item, dict) for item in get_list(entry, "hooks")):
        yield ValidationError(("hooks",), "`hooks` must be one object, not a list of them")
    if not is_string_list(entry.get("keywords", [])):
        yield ValidationError(("keywords",), "`keywords` must be a list of strings")
    if isinstance(entry.get("homepage"), str) and not re.match(r"\s*[A-Za-z][\w+.-]*:", entry["homepage"]):
        yield ValidationError(("homepage",), "`homepage` must be a URL")


def _iter_type_errors(fields: dict[str, Any], types: dict[str, type]) -> Iterator[ValidationError]:
    for key, expected_type in types.items():
        if key in fields and not isinstance(fields[key], expected_type):
            yield ValidationError((key,), f"`{key}` must be {_TYPE_NAMES[expected_type]}")


def _iter_user_config_errors(options: dict[str, Any]) -> Iterator[ValidationError]:
    for name in options:
        keys = set(get_object(options, name))
        if missing_keys := sorted(_REQUIRED_OPTION_KEYS - keys):
            yield ValidationError(("userConfig", name), f"the option `{name}` needs a `{missing_keys[0]}`")
        if unknown_keys := sorted(keys - _ALLOWED_OPTION_KEYS):
            yield ValidationError(("userConfig", name), f"the option `{name}` may not have the key `{unknown_keys[0]}`")


def _iter_component_errors(key: str, value: Any) -> Iterator[ValidationError]:
    if key == "commands" and isinstance(value, dict):
        yield from _iter_command_errors(value)
        return
    for item in ensure_list(value):
        if isinstance(item, str):
            yield from _iter_path_errors(key, item)
        elif not isinstance(item, dict) or key not in _INLINE_FIELDS:
            yield ValidationError((key,), f"`{key}` must be a path, or a list of paths")
        elif key == "mcpServers":
            yield from _iter_mcp_server_errors(item)


def _iter_path_errors(key: str, path: str) -> Iterator[ValidationError]:
    is_download = key == "mcpServers" and path.startswith("https://")
    if not path.startswith("./") and not is_download and (key, path) != ("skills", "."):
        yield ValidationError((key, path), f'the path "{path}" under `{key}` must start with `./`')
    suffixes = _PATH_SUFFIXES[key]
    if not path.endswith(suffixes):
        yield ValidationError((key, path), f'`{key}` must list `{suffixes[0]}` files, and "{path}" is not one')


def _iter_command_errors(commands: dict[str, Any]) -> Iterator[ValidationError]:
    for name, command in commands.items():
        present_keys = [key for key in ("source", "content") if isinstance(get_nested(command, key), str)]
        if len(present_keys) != 1:
            yield ValidationError(("commands", name), f"the command `{name}` needs either a `source` or a `content`")
        elif present_keys == ["source"]:
            yield from _iter_path_errors("commands", command["source"])


def _iter_mcp_server_errors(servers: dict[str, Any]) -> Iterator[ValidationError]:
    for name, config in servers.items():
        if problem := validate_server_config(config):
            yield ValidationError(("mcpServers", name), f"the server `{name}` is invalid, as {problem}")
