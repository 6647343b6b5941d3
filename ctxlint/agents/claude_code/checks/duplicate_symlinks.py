"""Reports a file that loads at launch and again through a symlink (case `nested-linked-folder-once`)."""

from collections.abc import Iterator

from ctxlint.config.options import RuleOptions
from ctxlint.filesystem import paths
from ctxlint.model.context import Context
from ctxlint.model.findings import Finding, Span
from ctxlint.model.sources import MEMORY_KINDS, Source
from ctxlint.prose import format_name_list


def report_symlinked_duplicates(context: Context, options: RuleOptions) -> Iterator[Finding]:
    """Yield one finding for each file that loads under several names, covering all of its symlinks."""
    loaded_sources = [source for source in context.sources if source.kind in MEMORY_KINDS and source.trigger != "never"]
    first_by_path: dict[str, Source] = {}
    duplicates_by_path: dict[str, list[Source]] = {}
    for source in sorted(loaded_sources, key=lambda source: source.trigger != "launch"):
        if source.path not in first_by_path:
            if source.trigger == "launch":
                first_by_path[source.path] = source
        elif source.name != first_by_path[source.path].name and not options.config.is_excluded(
            _get_load_span(source).path
        ):
            duplicates_by_path.setdefault(source.path, []).append(source)
    for path, duplicates in duplicates_by_path.items():
        yield _build_finding(first_by_path[path], duplicates)


def _get_load_span(source: Source) -> Span:
    """Return the location of the import that loads `source`, or else the path at which Claude Code finds it."""
    return source.origin or Span(source.name)


def _build_finding(first_source: Source, duplicates: list[Source]) -> Finding:
    duplicate = duplicates[0]
    other_paths = [_get_load_span(source).path for source in duplicates[1:]]
    load_time = "at launch" if duplicate.trigger == "launch" else "on demand"
    # Other tools look for AGENTS.md, and the symlink may be their only access to this text.
    is_used_by_other_tools = "AGENTS.md" not in (first_source.name, first_source.path) and any(
        paths.get_name(source.name) == "AGENTS.md" and not source.origin for source in duplicates
    )
    advice = _choose_removal_advice(first_source, duplicate, is_used_by_other_tools)
    message = (
        f"{first_source.name} loads at launch, and {duplicate.name} is the same file under another name, "
        f"so its {duplicate.token_count:,} tokens are sent again {load_time}. {advice}"
    )
    if other_paths:
        message += f" The same applies to {format_name_list(other_paths)}."
    return Finding(
        *_get_load_span(duplicate),
        message,
        key=f"link:{first_source.path}",
        token_count=duplicate.token_count,
        size=duplicate.token_count,
        is_demoted=is_used_by_other_tools,
        related_paths=(first_source.path, *other_paths),
    )


def _choose_removal_advice(first_source: Source, duplicate: Source, is_used_by_other_tools: bool) -> str:
    if duplicate.origin:
        return "Remove this import."
    if duplicate.name == duplicate.path:
        return f"This is the real file: remove the symlink {first_source.name}, or move the file there."
    if is_used_by_other_tools:
        return "Keep this symlink only if another tool needs it."
    if first_source.origin:
        return f"Remove this symlink, or the import on line {first_source.origin.line} of {first_source.origin.path}."
    return "Remove this symlink."
