"""The one interface through which shared code reaches an agent's package."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, Protocol

from ctxlint.filesystem.layout import FileLayout
lazy from ctxlint.model.context import Context
lazy from ctxlint.model.environment import ProjectEnvironment
lazy from ctxlint.model.findings import Finding
lazy from ctxlint.model.prices import Price
lazy from ctxlint.model.request import LoadRequest, SessionMode
lazy from ctxlint.model.settings import DisablingSetting
lazy from ctxlint.parsers.dialect import MarkdownDialect

# An alias is evaluated lazily, so a command that replays a cached report imports none of these types.
type Check = Callable[[Context, Any], Iterator[Finding]]  # the second argument is the rule's options
type _Loader = Callable[[ProjectEnvironment, LoadRequest], Context]
type _CheckTable = Callable[[], Mapping[str, Check]]
type _DialectFactory = Callable[[], MarkdownDialect]
type _PriceLookup = Callable[[str, Mapping[str, Price], int], Price | None]
type _SettingLookup = Callable[[Context, str], DisablingSetting]
type _ListingMeasurement = Callable[[Context, int, Callable[[Context], int]], list[ListingSetting]]
type _UserDirectoryLookup = Callable[[ProjectEnvironment], str | None]
type _ReservedNameLookup = Callable[[Context], set[str]]


class ModelInfo(Protocol):
    """The model on which a session runs."""

    @property
    def id(self) -> str: ...

    @property
    def tokenizer(self) -> str: ...

    @property
    def mode(self) -> SessionMode: ...

    @property
    def assumption(self) -> str | None:
        """What ctxlint assumes about a model that the agent does not know."""


class ModelCatalog(NamedTuple):
    """The models that an agent knows, and their prices."""

    resolve_model: Callable[[str | None], ModelInfo]  # takes an id or alias, or None for the default
    normalize_id: Callable[[str], str]
    get_price: _PriceLookup  # takes a model, the user's own prices and the tokens of the request
    get_price_date: Callable[[], str]


class SkillFormat(NamedTuple):
    """What `slim` must know to move text into one of an agent's skills."""

    get_reserved_names: _ReservedNameLookup  # those that a new skill cannot have
    format_listing_line: Callable[[str, str], str]  # takes a name and a description
    has_template_syntax: Callable[[str], bool]  # whether the agent would replace or run part of this body
    find_attachments: Callable[[str], list[str]]  # returns the paths that this body would attach


class ListingSetting(NamedTuple):
    """A setting that shrinks a listing of skills, commands or subagents, with its measured saving."""

    edit: DisablingSetting
    effect: str  # a verb phrase that says what the setting does
    tokens_saved: int


class Agent(NamedTuple):
    """Each callable imports its implementation on first use, so that a command pays only for what it runs."""

    name: str
    display_name: str
    layout: FileLayout
    models: ModelCatalog
    skills: SkillFormat
    get_version: Callable[[], str]  # the release whose behaviour is modelled
    get_dialect: _DialectFactory
    get_checks: _CheckTable  # by rule id; an entry replaces the agent-neutral check of that rule
    load_context: _Loader
    get_user_directory: _UserDirectoryLookup  # None for a fresh clone
    find_plugin_disabling_setting: _SettingLookup  # the setting that disables the plugin with this key
    find_server_disabling_setting: _SettingLookup  # the setting that disables the MCP server with this name
    # Takes a context, the tokens to save, and a function that returns the total to reduce. It reloads the context.
    measure_listing_settings: _ListingMeasurement | None = None
