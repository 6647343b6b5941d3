"""Builds the sources of memory files: the text that is sent, truncated as Claude Code does, and its wrapper tokens."""

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.loader.memory.auto_memory import load_auto_memory
from ctxlint.agents.claude_code.loader.memory.import_expansion import MemoryFile
from ctxlint.agents.claude_code.loader.memory.resolver import NESTED_MEMORY_NAMES, AttachedMemoryFiles, MemoryResolver
from ctxlint.agents.claude_code.loader.memory.truncation import build_truncation_diagnostic, truncate_to_whole_lines
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.diagnostics import TruncationCode
from ctxlint.model.sources import Source, SourceKind
from ctxlint.parsers.characters import get_utf16_length

_MAX_DISPLAYED_PATTERNS = 3


def build_launch_sources(resolver: MemoryResolver) -> list[Source]:
    state = resolver.state
    user_files = {entry.document.real_path for entry in resolver.launch_files if entry.is_user_scope}
    sources = [_build_launch_source(state, entry, user_files) for entry in resolver.launch_files]
    if sources:
        preamble = Source(
            kind=SourceKind.WRAPPER,
            name="preamble",
            path="",
            trigger="launch",
            reason="Claude Code's preamble to the memory files",
            count_tokens=state.count_tokens,
            extra_tokens=state.get_wrapper_tokens("launch_block"),
            wrapped_kind=SourceKind.MEMORY,
        )
        sources.append(preamble)
    if resolver.is_disabled:
        return sources
    loaded_paths = {source.path for source in sources}  # case `auto-memory-imported`
    return sources + [source for source in load_auto_memory(state) if source.path not in loaded_paths]


def _build_launch_source(state: LoadState, entry: MemoryFile, user_files: set[str]) -> Source:
    """Return the source of `entry`. A project file also in `user_files` becomes a notice (case `agents-two-paths`)."""
    source = _build_memory_source(state, entry, "user_file" if entry.is_user_scope else "project_file")
    if entry.is_user_scope or entry.document.real_path not in user_files:
        return source
    tokens = source.extra_tokens + state.get_wrapper_tokens("repeated_file_note")
    return source._replace(
        text="", extra_tokens=tokens, document=None, reason="only a notice: it already loaded as a user file"
    )


def build_on_demand_sources(resolver: MemoryResolver) -> list[Source]:
    """Return a source for every memory file that a read could load, each as if that read were the session's first."""
    if not resolver.are_attachments_enabled:
        return []
    state = resolver.state
    sources = [_build_attached_claude_source(state, entry) for entry in resolver.get_unloaded_scoped_rules()]
    for directory in state.search_paths.find_nested_directories(*NESTED_MEMORY_NAMES):
        sources += build_attached_sources(state, resolver.load_nested_directory(directory))
    return sources


def build_sources_for_read(resolver: MemoryResolver, path: str) -> list[Source]:
    reason = f"loads on reading {resolver.state.tree.to_display_path(path)}"
    sources = build_attached_sources(resolver.state, resolver.record_read(path))
    return [source._replace(reason=reason, directory=None, scope_base=None) for source in sources]


def _count_path_tokens(state: LoadState, entry: MemoryFile) -> int:
    return state.count_tokens(state.environment.to_prompt_path(entry.path))


def _describe_load_reason(entry: MemoryFile, directory: str | None) -> str:
    if entry.path_patterns:
        ellipsis = ", …" if len(entry.path_patterns) > _MAX_DISPLAYED_PATTERNS else ""
        return f"loads on reading {', '.join(entry.path_patterns[:_MAX_DISPLAYED_PATTERNS])}{ellipsis}"
    if entry.origin:
        return f"imported by {entry.origin.path} line {entry.origin.line}"
    if directory is not None:
        return f"loads on reading a file in {directory}/"
    return "a rule without `paths`" if entry.kind is SourceKind.RULE else "a memory file"


def _build_memory_source(state: LoadState, entry: MemoryFile, wrapper_name: str) -> Source:
    """Return the source of `entry` as a launch source, with the tokens of the wrapper text `wrapper_name`."""
    base_display_path = state.tree.to_display_path(entry.base_directory) if entry.base_directory else None
    return Source(
        kind=entry.kind,
        name=state.tree.to_display_path(entry.path),
        path=entry.document.path,
        trigger="launch",
        reason=_describe_load_reason(entry, base_display_path),
        count_tokens=state.count_tokens,
        text=entry.document.sent_text,
        extra_tokens=state.get_wrapper_tokens(wrapper_name) + _count_path_tokens(state, entry),
        document=entry.document,
        root_file=entry.root_file,
        origin=entry.origin,
        directory=None if entry.path_patterns else base_display_path,
        scope_base=base_display_path if entry.path_patterns else None,
    )


def build_attached_sources(state: LoadState, attachments: AttachedMemoryFiles) -> list[Source]:
    return [
        *(_build_attached_claude_source(state, entry) for entry in attachments.claude_files),
        *(_build_attached_agents_md_source(state, entry) for entry in attachments.agents_files),
    ]


def _build_attached_claude_source(state: LoadState, entry: MemoryFile) -> Source:
    """Return the on-read source of a nested CLAUDE.md or rule, truncated to a fraction of the context window.

    See the cases `size-on-demand-cut` and `size-on-demand-cut-default-model`.
    """
    window_limit = state.model.get_window_characters(data.get_limit("read_file_window_percent"))
    limit = max(window_limit, data.get_limit("read_file_least_characters"))
    text = truncate_to_whole_lines(entry.document.body.sent_text, limit)
    return _convert_to_on_read_source(state, entry, _build_memory_source(state, entry, "read_file"), text, limit)


def _build_attached_agents_md_source(state: LoadState, entry: MemoryFile) -> Source:
    """Return the on-read source of a nested AGENTS.md: only a preview if it is too long (`size-nested-agents`)."""
    text, limit = entry.document.body.sent_text, data.get_limit("nested_agents_characters")
    if get_utf16_length(text) + len(state.environment.to_prompt_path(entry.path)) > limit:
        text = truncate_to_whole_lines(text, data.get_limit("preview_characters"))
    return _convert_to_on_read_source(
        state, entry, _build_memory_source(state, entry, "nested_agents_file"), text, limit
    )


def _convert_to_on_read_source(state: LoadState, entry: MemoryFile, source: Source, text: str, limit: int) -> Source:
    """Return `source` as loaded on a read, with the untrimmed `text`.

    If `text` is truncated, this adds a diagnostic and the tokens of a notice that repeats the file's path.
    """
    full_text, extra_tokens = entry.document.body.sent_text, source.extra_tokens
    if len(text) < len(full_text):
        state.diagnostics.add(
            build_truncation_diagnostic(TruncationCode.MEMORY, entry.document, full_text, text, limit)
        )
        extra_tokens += state.get_wrapper_tokens("cut_notice") + _count_path_tokens(state, entry)
    return source._replace(trigger="on-read", text=text, extra_tokens=extra_tokens)
