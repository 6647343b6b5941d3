"""Finds the hooks, in the settings and in plugins, that can add text to the context."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.loader import snapshots
from ctxlint.agents.claude_code.loader.hooks.scripts import find_referenced_files
from ctxlint.agents.claude_code.loader.plugins import MARKETPLACE_PATH, PLUGIN_MANIFEST_PATH, Plugin
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.diagnostics import IgnoredJsonFileCode
from ctxlint.agents.claude_code.model.hooks import SESSION_START, TEXT_EVENTS, Hook, read_hooks, read_settings_hooks
from ctxlint.filesystem import paths
from ctxlint.model.findings import Span
from ctxlint.parsers.json_text import get_object

_PLUGIN_DIRECTORY_VARIABLE = r"\$\{CLAUDE_PLUGIN_(?:ROOT|DATA)\}"
_NAME_SUFFIX_LENGTH = 6  # digits of the command's fingerprint, appended to an ambiguous hook name


class TextHook(NamedTuple):
    """A hook whose output can reach the model."""

    hook: Hook
    name: str  # stable across revisions; excludes the command, which may hold a secret
    plugin: Plugin | None
    is_shared: bool
    referenced_paths: list[str]  # the scripts and text files that its command uses

    @property
    def unmeasurable_reason(self) -> str:
        """Why a snapshot cannot measure this hook, or an empty string if it can."""
        hook = self.hook
        if hook.type != "command":
            return f"its type is `{hook.type}`, and a snapshot runs only commands"
        if not _matches_session_source(hook, "startup"):
            later_sources = [
                session_source
                for session_source in data.get_name_list("session_sources")
                if _matches_session_source(hook, session_source)
            ]
            return f"it does not run at launch, only on {' or '.join(later_sources)}"
        if hook.config.get("async") or hook.config.get("asyncRewake"):
            return "it runs in the background, so any text that it adds comes later"
        return "it needs the plugin's options, which each user sets" if "${user_config." in hook.command else ""


def fingerprint_command(hook: Hook) -> str:
    """Return a digest of the hook's type, command line and shell."""
    return snapshots.compute_digest([hook.type, hook.argv, "args" in hook.config, hook.config.get("shell", "bash")])


def find_session_hooks(state: LoadState, plugins: list[Plugin]) -> list[TextHook]:
    """Return the text hooks of the settings and of the enabled `plugins`. A hook that is in both runs twice."""
    if state.is_safe_mode or state.settings.get("disableAllHooks"):
        return []
    # Outside a plugin, Claude Code rejects a command that uses a plugin directory variable.
    configured_hooks = [
        hook for hook in read_settings_hooks(state.settings) if not re.search(_PLUGIN_DIRECTORY_VARIABLE, hook.command)
    ]
    return _build_text_hooks(state, configured_hooks, None) + [
        hook for plugin in plugins for hook in find_plugin_hooks(state, plugin)
    ]


def find_plugin_hooks(state: LoadState, plugin: Plugin) -> list[TextHook]:
    hooks: list[Hook] = []
    for events, get_span in _iter_plugin_hook_objects(state, plugin):
        hooks += read_hooks(events, get_span)
    return _build_text_hooks(state, hooks, plugin)


def _iter_plugin_hook_objects(state: LoadState, plugin: Plugin) -> Iterator[tuple[dict[str, Any], Callable[..., Span]]]:
    """Yield each `hooks` object of `plugin`, with a function that returns the span of a key path in it.

    An event in the marketplace entry overrides that event in the plugin's own files.
    """
    manifest, items = f"{plugin.root}/{PLUGIN_MANIFEST_PATH}", list(plugin.manifest["hooks"])
    if plugin.entry_hook_events:
        marketplace_events = items.pop()
        yield (
            marketplace_events,
            partial(state.reader.locate_key, _find_marketplace_file(state, plugin), "plugins", plugin.name, "hooks"),
        )
    for item in items:
        file = paths.join(plugin.root, item) if isinstance(item, str) else manifest
        events = _read_hooks_file(state, plugin, file) if isinstance(item, str) else item
        if isinstance(events, dict):
            remaining_events = {
                event: hooks for event, hooks in events.items() if event not in plugin.entry_hook_events
            }
            yield remaining_events, partial(state.reader.locate_key, file, events)


def _read_hooks_file(state: LoadState, plugin: Plugin, file: str) -> dict[str, Any]:
    """Return the `hooks` object of a plugin's hooks file, and record its `modules` (a mod) as unmeasured."""
    values = state.reader.read_json(file, IgnoredJsonFileCode.PLUGIN) or {}
    if values.get("modules"):
        span = state.reader.locate_key(file, "modules")
        reason = "a mod runs inside Claude Code, and can add text to every prompt"
        state.diagnostics.add_unmeasured(
            "plugin", f"{plugin.name} at {span.path}:{span.line}", reason, subject=span.path
        )
    return get_object(values, "hooks")


def _find_marketplace_file(state: LoadState, plugin: Plugin) -> str:
    """Return the nearest marketplace file above `plugin`, or the plugin's root if there is none, as when installed."""
    files = (
        paths.join(directory, MARKETPLACE_PATH) for directory in reversed(paths.list_directories_down_to(plugin.root))
    )
    return next((file for file in files if state.tree.is_file(file)), plugin.root)


def _build_text_hooks(state: LoadState, hooks: list[Hook], plugin: Plugin | None) -> list[TextHook]:
    text_hooks = [_build_text_hook(state, hook, plugin) for hook in _deduplicate_hooks(state, hooks)]
    name_counts = Counter(text_hook.name for text_hook in text_hooks)
    return [
        text_hook
        if text_hook.referenced_paths and name_counts[text_hook.name] == 1
        else _append_fingerprint_to_name(text_hook)
        for text_hook in text_hooks
    ]


def _deduplicate_hooks(state: LoadState, hooks: list[Hook]) -> list[Hook]:
    """Return the `hooks` that can add text, keeping the last of each command, as Claude Code does.

    A user-scope copy of a shared hook does not replace it, so that the shared snapshot applies.
    """
    hooks_by_key: dict[tuple[str, str, bool], Hook] = {}
    for hook in filter(_can_add_text, hooks):
        key = (hook.event, fingerprint_command(hook), _matches_session_source(hook, "startup"))
        previous_hook = hooks_by_key.get(key)
        is_copy_of_shared = (
            previous_hook and previous_hook.config == hook.config and _is_shared_hook(state, previous_hook)
        )
        if not is_copy_of_shared:
            hooks_by_key[key] = hook
    return list(hooks_by_key.values())


def _is_shared_hook(state: LoadState, hook: Hook) -> bool:
    return snapshots.is_shared_file(state, state.tree.from_display_path(hook.span.path))


def _build_text_hook(state: LoadState, hook: Hook, plugin: Plugin | None) -> TextHook:
    is_shared = _is_shared_hook(state, hook)
    referenced_paths = find_referenced_files(
        state, hook.command, plugin.root if plugin else None, shared_only=is_shared
    )
    event = f"{plugin.name}:{hook.event}" if plugin else hook.event
    name = f"{event} {paths.get_name(referenced_paths[0])}" if referenced_paths else event
    return TextHook(hook, name=name, plugin=plugin, is_shared=is_shared, referenced_paths=referenced_paths)


def _append_fingerprint_to_name(text_hook: TextHook) -> TextHook:
    return text_hook._replace(name=f"{text_hook.name} ({fingerprint_command(text_hook.hook)[:_NAME_SUFFIX_LENGTH]})")


def _can_add_text(hook: Hook) -> bool:
    """Return whether `hook` can run on a text event. One with `if` cannot, since `if` tests a tool call."""
    if hook.event not in TEXT_EVENTS or hook.config.get("if"):
        return False
    return any(
        _matches_session_source(hook, session_source) for session_source in data.get_name_list("session_sources")
    )


def _matches_session_source(hook: Hook, session_source: str) -> bool:
    """Return whether `hook` runs for `session_source`, such as `startup`.

    A matcher is a list of exact names, or else a regular expression. Only a SessionStart hook's matcher applies.
    """
    if hook.event != SESSION_START or hook.matcher in ("", "*"):
        return True
    if re.fullmatch(r"[\w|, -]+", hook.matcher):
        return session_source in [name.strip() for name in re.split("[|,]", hook.matcher)]
    try:
        return bool(re.search(hook.matcher, session_source))
    except re.error, RecursionError, OverflowError:
        return False
