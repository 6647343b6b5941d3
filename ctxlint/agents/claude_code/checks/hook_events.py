"""Reports hooks that are registered under an unknown event name, in settings, plugins and front matter."""

import re
from collections.abc import Iterator
from typing import Any
lazy from difflib import get_close_matches

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.loader.plugins import MARKETPLACE_PATH
from ctxlint.agents.claude_code.loader.plugins.schema import ensure_list
from ctxlint.agents.claude_code.model.diagnostics import IgnoredJsonFile
from ctxlint.agents.claude_code.model.session import get_session
from ctxlint.config.options import RuleOptions
from ctxlint.model.context import Context
from ctxlint.model.findings import Finding, Span
from ctxlint.model.sources import LISTED_KINDS
from ctxlint.parsers import json_locations, json_text
from ctxlint.prose import format_name_list

type HooksByEvent = dict[str, Any]

_MIN_NAME_SIMILARITY = 0.85  # with a lower value, `PreCommit` matches `PreCompact`
_TOOL_WORDS = "tool|edit|write|read|file|save|bash|shell|command|commit|push"
# Patterns for event names that users invent, in lower case, and the real event with that meaning.
_EVENT_BY_NAME_PATTERN = {
    rf"(?:pre|before).*(?:{_TOOL_WORDS})": "PreToolUse",
    rf"(?:post|after).*(?:{_TOOL_WORDS})": "PostToolUse",
    r".*prompt": "UserPromptSubmit",
    r"(?:on)?(?:session)?(?:start|init)|presession": "SessionStart",
    r"(?:on)?(?:session)?(?:end|exit)|postsession": "SessionEnd",
}


def check_unknown_hook_event(context: Context, options: RuleOptions) -> Iterator[Finding]:
    yield from _report_unknown_events_in_json(context)
    for source, document in context.iter_documents(*LISTED_KINDS):
        if unknown_events := _select_unknown_events(json_text.get_object(document.fields.values, "hooks")):
            first_event = next(iter(unknown_events))
            span = Span(
                source.path,
                document.fields.line_numbers.get(("hooks", first_event), document.fields.get_line_number("hooks")),
            )
            yield _build_finding(span, unknown_events, is_for_claude_code=_has_hook_lists(unknown_events))


def _report_unknown_events_in_json(context: Context) -> Iterator[Finding]:
    """Yield findings for the JSON files that the loader read: settings, manifests, marketplaces and hook files."""
    ignored_paths = {
        diagnostic.span.path for diagnostic in context.get_diagnostics(IgnoredJsonFile) if not diagnostic.subject
    }
    settings_paths = {file.path for file in get_session(context).settings.files}
    for path, text in context.config_texts.items():
        if path in ignored_paths or '"hooks"' not in text:
            continue
        for key_path, unknown_events in _iter_unknown_events(path, text):
            span = Span(path, json_locations.find_json_line_number(text, *key_path, next(iter(unknown_events))))
            is_for_claude_code = _has_hooks(unknown_events) if path in settings_paths else _has_typo(unknown_events)
            yield _build_finding(span, unknown_events, is_for_claude_code)._replace(key=":".join(key_path))


def _has_hooks(events: HooksByEvent) -> bool:
    """Return whether any of `events` may hold hooks, unlike `"_comment": "..."` or `"enabled": true`."""
    return any(isinstance(hooks, list | dict | str) and name[:1].isalpha() for name, hooks in events.items())


def _has_typo(events: HooksByEvent) -> bool:
    """Return whether `events` has a nested `hooks` key or a misspelling of a real event.

    Other unknown names in a plugin may be valid: several agents can share its hooks, each with its own events.
    """
    return "hooks" in events or any(map(_find_event_by_spelling, events))


def _iter_unknown_events(path: str, text: str) -> Iterator[tuple[tuple[str, ...], HooksByEvent]]:
    """Yield the key path of each `hooks` object in the JSON `text` that has unknown events, with those events."""
    try:
        values = json_text.parse_object(text)
    except json_text.JsonError:
        return
    parents_by_key_path: dict[tuple[str, ...], Any] = {("hooks",): values}
    if path.endswith(MARKETPLACE_PATH):
        entries = json_text.get_list(values, "plugins")
        parents_by_key_path = {
            ("plugins", str(json_text.get_nested(entry, "name")), "hooks"): entry for entry in entries
        }
    for key_path, parent in parents_by_key_path.items():
        mappings = [item for item in ensure_list(json_text.get_nested(parent, "hooks")) if isinstance(item, dict)]
        events = {name: hooks for mapping in mappings for name, hooks in mapping.items()}
        if unknown_events := _select_unknown_events(events):
            yield key_path, unknown_events


def _select_unknown_events(events: dict[Any, Any]) -> HooksByEvent:
    return {str(name): hooks for name, hooks in events.items() if name not in data.get_name_list("hook_events")}


def _has_hook_lists(events: HooksByEvent) -> bool:
    """Return whether any of `events` holds a list of objects, which is Claude Code's format for hooks.

    Other tools put plain scripts under `hooks` in front matter, such as `pre: echo hi`.
    """
    return any(isinstance(group, dict) for name in events for group in json_text.get_list(events, name))


def _build_finding(span: Span, unknown_events: HooksByEvent, is_for_claude_code: bool) -> Finding:
    names = format_name_list([f"`{name}`" for name in unknown_events])
    problem = f"Claude Code {data.get_version()} has no hook event {names}, so those hooks never run."
    message = f"{problem} {_choose_event_advice(unknown_events)}"
    return Finding(*span, message, size=len(unknown_events), is_demoted=not is_for_claude_code)


def _choose_event_advice(unknown_events: HooksByEvent) -> str:
    if "hooks" in unknown_events:
        return "Put the events directly under the outer `hooks`."
    suggestions = {
        name: event
        for name in unknown_events
        if (event := _find_event_by_spelling(name) or _find_event_by_meaning(name))
    }
    if not suggestions:
        return "Use an event that `/hooks` lists, or remove them."
    replacements = format_name_list([f"`{event}` for `{name}`" for name, event in suggestions.items()])
    advice = f"The closest event is {replacements}"
    if not all(json_text.get_nested(ensure_list(unknown_events[name] or None)[0], "hooks") for name in suggestions):
        # Renaming alone is harmful: a malformed `PreToolUse` hook makes Claude Code ignore the whole settings file.
        return f'{advice}, which takes [{{"matcher": "...", "hooks": [{{"type": "command", "command": "..."}}]}}].'
    return f"{advice}."


def _normalize_event_name(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())


def _find_event_by_spelling(name: str) -> str | None:
    """Return the hook event whose spelling is closest to `name`, if one is similar enough."""
    events = {event.lower(): event for event in data.get_name_list("hook_events")}
    matches = get_close_matches(_normalize_event_name(name), events, n=1, cutoff=_MIN_NAME_SIMILARITY)
    return events[matches[0]] if matches else None


def _find_event_by_meaning(name: str) -> str | None:
    """Return the hook event that an invented `name` describes, such as `PostToolUse` for `afterEdit`."""
    normalized_name = _normalize_event_name(name)
    return next(
        (event for pattern, event in _EVENT_BY_NAME_PATTERN.items() if re.match(pattern, normalized_name)), None
    )
