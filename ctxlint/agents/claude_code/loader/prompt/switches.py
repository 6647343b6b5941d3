"""Finds the prompt switches, the recorded changes to the built-in prompt, that the settings enable.

data/switches.json defines the switches that depend on a single setting value.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.data.prompt import PromptLength
from ctxlint.agents.claude_code.loader.memory.auto_memory import has_auto_memory
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.settings import Settings
from ctxlint.model.findings import Span

PROMPT_LENGTH_VARIABLE = "CLAUDE_CODE_SIMPLE_SYSTEM_PROMPT"
UNLISTED_SKILL_OVERRIDES = ("off", "user-invocable-only")  # of `skillOverrides` (case `skill-overrides`)
WORKFLOW_SKILL = "workflow-authoring"  # without this bundled skill, its text moves into the Workflow tool
_LANGUAGE_NAME_OCCURRENCES = 3
_MEASURED_DIRECTORY = "/usr"  # the switch `more-directories` was measured with this one
_SANDBOX_LISTS = ("allowWrite", "denyWrite", "denyRead", "allowRead")


class PromptSwitch(NamedTuple):
    """One change to Claude Code's built-in prompt, and the setting that causes it."""

    name: str
    setting: str
    span: Span | None
    piece: str = "text:other"  # the prompt piece into which the setting's text is inserted
    extra_tokens: int = 0  # the tokens of that text


def get_configured_prompt_length(settings: Settings) -> PromptLength | None:
    if settings.is_env_false(PROMPT_LENGTH_VARIABLE):
        return "long"
    return "short" if settings.is_env_true(PROMPT_LENGTH_VARIABLE) else None


def get_switch_definition(switch: PromptSwitch) -> dict[str, Any]:
    """Return the entry of `switch` in switches.json, or {} if it has none."""
    definition: dict[str, Any] = data.load_data_file("switches").get(switch.name, {})
    return definition


def applies_to_subagents(switch: PromptSwitch) -> bool:
    return not get_switch_definition(switch).get("main_thread_only") and not get_switch_definition(switch).get(
        "replaces_system_prompt"
    )


def _build_setting_switch(settings: Settings, name: str, *keys: str) -> PromptSwitch:
    return PromptSwitch(name, keys[-1], settings.locate_key(*keys))


@cache
def _get_switch_conditions() -> list[tuple[str, tuple[str, ...], Any]]:
    """Return `(switch name, setting key path, enabling value)` for each condition in switches.json."""
    definitions = data.load_data_file("switches").items()
    return [
        (name, tuple(key.split(".")), value)
        for name, definition in definitions
        for key, value in definition["when"].items()
    ]


def _is_condition_met(settings: Settings, name: str, keys: tuple[str, ...], expected: Any) -> bool:
    if keys[0] != "env":
        return bool(
            settings.get(*keys, user_scope_only="users_only" in data.load_data_file("switches")[name]) == expected
        )
    if expected in ("0", "1"):
        return settings.is_env_true(keys[1]) if expected == "1" else settings.is_env_false(keys[1])
    return settings.get_env(keys[1]) in (expected if isinstance(expected, list) else [expected])


def match_defined_switches(settings: Settings) -> dict[str, PromptSwitch]:
    """Return, by name, the switches of switches.json whose conditions `settings` meets."""
    switches_by_name: dict[str, PromptSwitch] = {}
    for name, keys, expected in _get_switch_conditions():
        required_switch = data.load_data_file("switches")[name].get("only_with")
        if (
            name not in switches_by_name
            and (not required_switch or required_switch in switches_by_name)
            and _is_condition_met(settings, name, keys, expected)
        ):
            switches_by_name[name] = _build_setting_switch(settings, name, *keys)
    return switches_by_name


def get_enabled_switches(state: LoadState) -> list[PromptSwitch]:
    """Return the switches that the settings enable, except those for auto mode, the output style and denied tools."""
    settings, switches_by_name = state.settings, match_defined_switches(state.settings)
    if settings.get_env("OS") == "Windows_NT" and not settings.is_env_false("CLAUDE_CODE_USE_POWERSHELL_TOOL"):
        switches_by_name.setdefault("powershell", PromptSwitch("powershell", "the PowerShell tool, on Windows", None))
    if sandbox := switches_by_name.get("sandbox"):
        switches_by_name["sandbox"] = sandbox._replace(
            setting="sandbox", extra_tokens=_count_sandbox_path_tokens(state)
        )
    switches = [*switches_by_name.values(), *_iter_attribution_switches(state), *_iter_text_setting_switches(state)]
    if not has_auto_memory(state):
        switches.append(_build_setting_switch(settings, "no-auto-memory", "autoMemoryEnabled"))
    if cause := switches_by_name.get("no-bundled-skills") or _find_workflow_skill_override(settings):
        switches.insert(0, cause._replace(name="no-workflow-skill"))
    return switches


def _find_workflow_skill_override(settings: Settings) -> PromptSwitch | None:
    keys = ("skillOverrides", WORKFLOW_SKILL)
    is_unlisted = settings.get(*keys) in UNLISTED_SKILL_OVERRIDES
    return PromptSwitch("no-workflow-skill", ".".join(keys), settings.locate_key(*keys)) if is_unlisted else None


def _count_sandbox_path_tokens(state: LoadState) -> int:
    """Return the tokens of the sandbox's allowed and denied paths, which Claude Code lists in the prompt as JSON."""
    settings = state.settings
    sandbox_paths = [path for key in _SANDBOX_LISTS for path in settings.get_merged_list("sandbox", "filesystem", key)]
    sandbox_paths += [path for tool in ("Read", "Edit") for _, path in settings.iter_deny_rule_arguments(tool)]
    return sum(state.count_tokens(f'"{path}",') for path in sandbox_paths)


def _iter_text_setting_switches(state: LoadState) -> Iterator[PromptSwitch]:
    """Yield the switches of `language` and `additionalDirectories`, whose values are inserted into the prompt."""
    settings = state.settings
    if language := settings.get("language"):
        tokens = _LANGUAGE_NAME_OCCURRENCES * state.count_tokens(language)
        yield _build_setting_switch(settings, "language", "language")._replace(
            piece="text:system prompt", extra_tokens=tokens
        )
    keys = ("permissions", "additionalDirectories")
    if directories := [
        directory for directory in settings.get_merged_list(*keys) if _is_existing_directory(state, directory)
    ]:
        tokens = sum(state.count_tokens(f"  - {directory}\n") for directory in directories)
        tokens -= state.count_tokens(f"  - {_MEASURED_DIRECTORY}\n")
        yield _build_setting_switch(settings, "more-directories", *keys)._replace(extra_tokens=tokens)


def _is_existing_directory(state: LoadState, raw_path: Any) -> bool:
    """Return whether `raw_path` is an existing directory; Claude Code lists only those in the prompt.

    Without `--user` this is false, since a fresh clone has no directory outside itself.
    """
    return (
        isinstance(raw_path, str)
        and state.environment.is_user_scope
        and state.tree.is_directory(state.tree.from_display_path(raw_path))
    )


def _iter_attribution_switches(state: LoadState) -> Iterator[PromptSwitch]:
    settings = state.settings
    texts = {key: text for key in ("commit", "pr") if (text := settings.get("attribution", key)) is not None}
    if settings.get("attribution") is False or texts == {"commit": "", "pr": ""}:
        yield _build_setting_switch(settings, "no-attribution", "attribution")
    elif not texts and settings.get("includeCoAuthoredBy") is False:
        yield _build_setting_switch(settings, "no-attribution", "includeCoAuthoredBy")
    else:
        for key, text in texts.items():
            name = f"{key}-attribution" if text else f"no-{key}-attribution"
            span = settings.locate_key("attribution", key)
            yield PromptSwitch(
                name, f"attribution.{key}", span, piece="text:attribution", extra_tokens=state.count_tokens(text)
            )
