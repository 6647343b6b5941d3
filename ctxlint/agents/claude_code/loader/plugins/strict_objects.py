"""Validates the manifest objects in which Claude Code accepts no unknown key (case `plugin-strict-objects`).

Few manifests have such objects, so this module and msgspec are imported lazily.
"""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from ctxlint.agents.claude_code.loader.hook_validation import ValidationError
from ctxlint.parsers.json_text import get_nested

# Do not reword the `problem` strings in this module: fingerprints of `invalid-plugin` findings rest on them.

type _NonEmptyString = Annotated[str, Meta(min_length=1)]
type _Timeout = Annotated[int, Meta(gt=0)]
type _JsonPath = Annotated[str, Meta(pattern=r"^\./.*\.json$")]
type _UserConfigOptions = dict[Annotated[str, Meta(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")], _UserConfigOption]


class _StrictObject(msgspec.Struct, forbid_unknown_fields=True, rename="camel"):
    """Base of the schemas that reject unknown keys. Defaults only mark fields as optional; their values are unused."""


class _UserConfigOption(_StrictObject):
    type: Literal["string", "number", "boolean", "directory", "file"]
    title: str
    description: str
    required: bool = False
    sensitive: bool = False
    multiple: bool = False
    default: str | float | bool | list[str] | msgspec.UnsetType = msgspec.UNSET
    options: Annotated[tuple[str, ...], Meta(min_length=1)] = ()
    min: float = 0
    max: float = 0

    def __post_init__(self) -> None:
        has_valid_default = self.required if self.default is msgspec.UNSET else self.default in self.options
        if self.options and not has_valid_default:
            raise ValueError("An option with `options` needs one of them as its `default`, or `required`")


class _LanguageServer(_StrictObject):
    command: Annotated[str, Meta(pattern="^(/.*|[^ ]+)$")]
    extension_to_language: Annotated[dict[Annotated[str, Meta(pattern=r"^\..")], _NonEmptyString], Meta(min_length=1)]
    args: tuple[_NonEmptyString, ...] = ()
    transport: Literal["stdio", "socket"] = "stdio"
    env: dict[str, str] = msgspec.field(default_factory=dict)
    initialization_options: Any = None
    settings: Any = None
    workspace_folder: str = ""
    startup_timeout: _Timeout = 1
    shutdown_timeout: _Timeout = 1
    request_timeout: _Timeout = 1
    restart_on_crash: bool = True
    max_restarts: Annotated[int, Meta(ge=0)] = 0
    diagnostics: bool = True


class _PluginChannel(_StrictObject):
    server: _NonEmptyString
    display_name: str = ""
    user_config: _UserConfigOptions = msgspec.field(default_factory=dict)


class _PluginMonitor(_StrictObject):
    name: _NonEmptyString
    command: _NonEmptyString
    description: _NonEmptyString
    when: Annotated[str, Meta(pattern="^(always$|on-skill-invoke:.)")] = "always"


type _LanguageServers = dict[str, _LanguageServer]
_SCHEMAS: dict[tuple[str, ...], Any] = {
    ("userConfig",): _UserConfigOptions,
    ("lspServers",): str | _LanguageServers | list[str | _LanguageServers],
    ("channels",): list[_PluginChannel],
    ("monitors",): _JsonPath | list[_PluginMonitor],
    ("experimental", "monitors"): _JsonPath | list[_PluginMonitor],
}


def iter_strict_object_errors(manifest: dict[str, Any]) -> Iterator[ValidationError]:
    """Yield an error for each field of `manifest` in `_SCHEMAS` that does not match its schema."""
    for keys, schema in _SCHEMAS.items():
        parent, field = get_nested(manifest, *keys[:-1]), ".".join(keys)
        if not isinstance(parent, dict) or keys[-1] not in parent:
            continue
        try:
            value = msgspec.convert(parent[keys[-1]], schema)
        except msgspec.ValidationError as error:
            problem, _, location = str(error).partition(" - at ")
            location = location.replace("$", field).replace("[...]", ".*") or f"`{field}`"
            yield ValidationError(keys, f"{location} is invalid ({problem[0].lower()}{problem[1:]})")
            continue
        if keys[-1] == "monitors" and isinstance(value, list) and len({item.name for item in value}) < len(value):
            yield ValidationError(keys, f"two of `{field}` have the same `name`")
