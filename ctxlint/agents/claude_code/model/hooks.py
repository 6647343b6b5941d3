"""A configured hook, and the diagnostics about hooks."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import partial
from typing import Any, NamedTuple

from ctxlint.agents.claude_code.model.settings import Settings
from ctxlint.model.findings import Span
from ctxlint.parsers.json_text import get_list, get_nested, get_object

SESSION_START = "SessionStart"
PROMPT_SUBMIT = "UserPromptSubmit"
TEXT_EVENTS = (SESSION_START, PROMPT_SUBMIT)
# For each hook type, the field that holds its command, prompt, URL or tool.
_TARGET_FIELDS = {"command": "command", "prompt": "prompt", "agent": "prompt", "http": "url", "mcp_tool": "tool"}


class Hook(NamedTuple):
    event: str
    matcher: str
    config: dict[str, Any]
    span: Span

    @property
    def type(self) -> str:
        return str(self.config["type"])

    @property
    def argv(self) -> list[str]:
        """The unexpanded target: a shell script, a program and its `args`, a URL, a prompt or a tool name."""
        return [self.config[_TARGET_FIELDS[self.type]], *self.config.get("args", [])]

    @property
    def command(self) -> str:
        """`argv` as one line, or an empty string if the hook's type is not `command`."""
        if self.type != "command":
            return ""
        if "args" not in self.config:
            return self.argv[0]
        return " ".join(f'"{argument}"' if " " in argument else argument for argument in self.argv)


def read_hooks(events: dict[str, Any], get_span: Callable[..., Span]) -> Iterator[Hook]:
    """Yield the valid hooks of the `hooks` object `events`. `get_span` takes keys and indexes relative to `events`."""
    for event in events:
        for group_index, group in enumerate(get_list(events, event)):
            for index, config in enumerate(get_list(group, "hooks")):
                matcher = group.get("matcher", "")
                if isinstance(matcher, str) and is_valid_hook(config):
                    span = get_span(event, group_index, "hooks", index, _TARGET_FIELDS[config["type"]])
                    yield Hook(event, matcher, config, span)


def is_valid_hook(config: Any) -> bool:
    field = _TARGET_FIELDS.get(str(get_nested(config, "type")))
    if field is None:
        return False
    arguments, timeout_seconds = config.get("args", []), config.get("timeout", 1)
    if not isinstance(arguments, list) or type(timeout_seconds) not in (int, float):
        return False
    return timeout_seconds > 0 and all(isinstance(argument, str) for argument in (config.get(field), *arguments))


def read_settings_hooks(settings: Settings) -> list[Hook]:
    """Return the hooks of every event in `settings`, from the lowest-precedence file to the highest."""
    if settings.get("disableAllHooks"):
        return []
    hooks: list[Hook] = []
    for file in settings.files:
        hooks += read_hooks(get_object(file.values, "hooks"), partial(file.locate_key, "hooks"))
    return hooks


class HookCode(StrEnum):
    STALE_SNAPSHOT = "hook-snapshot-stale"
    TRUNCATED = "hook-output-cut"
    DISCARDED = "hook-output-discarded"


class DiscardReason(StrEnum):
    """Why Claude Code discards what a hook prints. Snapshots store the values."""

    EXIT_STATUS = "exit-status"
    INVALID_JSON = "invalid-json"
    INVALID_FIELD = "invalid-field"
    EVENT_NAME = "event-name"
    TOP_LEVEL_CONTEXT = "top-level-context"
    UNKNOWN_FIELDS = "unknown-fields"
    ASYNC = "async"


_DISCARD_DESCRIPTIONS: dict[str, str] = {
    DiscardReason.EXIT_STATUS: "it prints plain text and exits with a status other than 0",
    DiscardReason.INVALID_JSON: "its output is enclosed in braces but is not one valid JSON object",
    DiscardReason.INVALID_FIELD: "a field of its JSON has an invalid type or value",
    DiscardReason.EVENT_NAME: "`hookSpecificOutput.hookEventName` is missing or is not the hook's event",
    DiscardReason.TOP_LEVEL_CONTEXT: "`additionalContext` is at the top level of its JSON",
    DiscardReason.UNKNOWN_FIELDS: "its JSON has content only in fields that Claude Code does not read",
    DiscardReason.ASYNC: "after `async`, only the `additionalContext` of a later line of JSON is read",
}


def describe_discard_reason(reason: str) -> str:
    """Return the description of `reason`, or a fallback if a later release stored a value that is unknown here."""
    return _DISCARD_DESCRIPTIONS.get(reason, "`ctxlint hooks snapshot` prints the reason")


class HookDiagnostic(NamedTuple):
    """A diagnostic from a hook's snapshot: it is stale, or the output is truncated or discarded."""

    code: HookCode
    span: Span
    subject: str  # the hook's name
    character_count: int = 0  # the length of its output
    snapshot_command: str = ""  # the command that updates the snapshot
    discard_reason: str = ""  # a `DiscardReason`
