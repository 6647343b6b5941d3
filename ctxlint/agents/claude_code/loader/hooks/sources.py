"""Builds the sources of hooks from their snapshots."""

from collections.abc import Iterator

from ctxlint.agents.claude_code.loader import snapshots
from ctxlint.agents.claude_code.loader.hooks import discovery, scripts, snapshot_file, wrapper_text
from ctxlint.agents.claude_code.loader.hooks.discovery import TextHook
from ctxlint.agents.claude_code.loader.hooks.snapshot_file import HookSnapshotEntry
from ctxlint.agents.claude_code.loader.plugins import Plugin
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.hooks import SESSION_START, HookCode, HookDiagnostic
from ctxlint.model.sources import Source, SourceKind


def load_session_hook_sources(state: LoadState, plugins: list[Plugin]) -> list[Source]:
    """Return the sources for the hooks of the settings and of the enabled `plugins`."""
    return _build_sources(state, discovery.find_session_hooks(state, plugins))


def load_plugin_hook_sources(state: LoadState, plugin: Plugin) -> list[Source]:
    """Return the sources that the hooks of `plugin` add for a user who installs it."""
    return _build_sources(state, discovery.find_plugin_hooks(state, plugin))


def _build_sources(state: LoadState, text_hooks: list[TextHook]) -> list[Source]:
    sources = []
    has_combined_message = False
    for text_hook, entry in _iter_measured_hooks(state, text_hooks):
        is_combined = wrapper_text.uses_combined_message(entry)
        token_count = wrapper_text.count_hook_tokens(
            state, entry, starts_message=not (is_combined and has_combined_message)
        )
        has_combined_message = has_combined_message or is_combined
        sources.append(_build_source(state, text_hook, entry, token_count))
    return sources


def _iter_measured_hooks(state: LoadState, text_hooks: list[TextHook]) -> Iterator[tuple[TextHook, HookSnapshotEntry]]:
    """Yield each hook that has a snapshot entry, with that entry. Record the others as unmeasured."""
    for text_hook in text_hooks:
        if text_hook.unmeasurable_reason:
            _record_unmeasured_hook(state, text_hook, text_hook.unmeasurable_reason)
    for path, measurable_hooks in snapshot_file.group_by_snapshot_path(state, text_hooks).items():
        entries = snapshots.load_entries(state, path, snapshot_file.parse_snapshot_file)
        for text_hook, entry in zip(
            measurable_hooks, snapshot_file.match_entries(measurable_hooks, entries), strict=True
        ):
            if entry:
                _add_hook_diagnostics(state, text_hook, entry)
                yield text_hook, entry
            else:
                _record_unmeasured_hook(
                    state, text_hook, f"it has no snapshot; run `{_get_snapshot_command(text_hook)}`"
                )


def _get_snapshot_command(text_hook: TextHook) -> str:
    return "ctxlint hooks snapshot" if text_hook.is_shared else "ctxlint hooks snapshot --user"


def _record_unmeasured_hook(state: LoadState, text_hook: TextHook, reason: str) -> None:
    hook = text_hook.hook
    state.diagnostics.add_unmeasured(
        "hook", f"{hook.event} at {hook.span.path}:{hook.span.line}", reason, subject=text_hook.name
    )


def _add_hook_diagnostics(state: LoadState, text_hook: TextHook, entry: HookSnapshotEntry) -> None:
    span = text_hook.hook.span
    if (entry.command_fingerprint, entry.files_fingerprint) != (
        discovery.fingerprint_command(text_hook.hook),
        scripts.fingerprint_files(state, text_hook.referenced_paths),
    ):
        state.diagnostics.add(
            HookDiagnostic(
                HookCode.STALE_SNAPSHOT, span, text_hook.name, snapshot_command=_get_snapshot_command(text_hook)
            )
        )
    if wrapper_text.is_truncated(entry):
        state.diagnostics.add(
            HookDiagnostic(HookCode.TRUNCATED, span, text_hook.name, character_count=entry.character_count)
        )
    if entry.discard_reason:
        state.diagnostics.add(
            HookDiagnostic(HookCode.DISCARDED, span, text_hook.name, discard_reason=entry.discard_reason)
        )


def _build_source(state: LoadState, text_hook: TextHook, entry: HookSnapshotEntry, token_count: int) -> Source:
    hook = text_hook.hook
    if entry.discard_reason and not entry.character_count:
        reason = "Claude Code discards what it printed for its snapshot"
    elif not entry.character_count:
        reason = "it added nothing when its snapshot was taken"
    elif wrapper_text.is_truncated(entry):
        reason = f"the start of the {entry.character_count:,} characters that it printed for its snapshot"
    else:
        reason = "what it printed for its snapshot"
    return Source(
        kind=SourceKind.HOOK,
        name=text_hook.name,
        path=hook.span.path,
        trigger="launch" if hook.event == SESSION_START else "on-prompt",
        reason=reason,
        count_tokens=state.count_tokens,
        extra_tokens=token_count,
        plugin=text_hook.plugin.key if text_hook.plugin else "",
        origin=hook.span,
    )
