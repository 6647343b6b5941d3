"""Makes two revisions comparable when one of them has something that cannot be measured."""

from typing import NamedTuple

from ctxlint.engine.since.hook_output import find_reduced_hooks, follow_hook_renames
from ctxlint.errors import CtxlintError
from ctxlint.filesystem import paths
from ctxlint.model.context import Context, UnmeasuredItem, UnmeasuredKind
from ctxlint.model.sources import Source, SourceKind, count_launch_tokens

_SNAPSHOT_KINDS: dict[UnmeasuredKind, SourceKind] = {"mcp": SourceKind.MCP, "hook": SourceKind.HOOK}


class ComparableContexts(NamedTuple):
    before: Context
    after: Context
    not_compared: list[UnmeasuredItem]


def make_contexts_comparable(before: Context, after: Context) -> ComparableContexts:
    """Adjust `before` and `after` so that a change in what can be measured is neither growth nor a saving.

    What can no longer be measured keeps its old size, as does a hook whose output the agent now discards or
    truncates. The first snapshot of a server or hook is added to `before` too.
    """
    before = follow_hook_renames(before, after)
    newly_unmeasured, no_longer_unmeasured = (
        _find_unmeasured_only_in(after, before),
        _find_unmeasured_only_in(before, after),
    )
    for item in newly_unmeasured:
        if item.kind == "unfetched":
            raise CtxlintError(
                f"{item.name} has changed, but the sparse checkout omits it and this clone has not fetched it. "
                "Check it out with `git sparse-checkout add`"
            )
    not_compared, first_snapshot_sources, lost_sources = (
        list(newly_unmeasured),
        [],
        _collect_unmeasured_file_sources(before, newly_unmeasured),
    )
    for kind in _SNAPSHOT_KINDS:
        first_measured = [
            item
            for item in no_longer_unmeasured
            if item.kind == kind and item.subject in _get_measured_subjects(after, kind)
        ]
        not_compared += [item._replace(reason="the base revision has no snapshot of it") for item in first_measured]
        first_snapshot_sources += _collect_subject_sources(
            after, before, kind, {item.subject for item in first_measured}
        )
        lost_sources += _collect_subject_sources(
            before, after, kind, _find_subjects_without_snapshot(before, after, kind, newly_unmeasured)
        )
    reduced_hooks = find_reduced_hooks(before, after)
    reason = f"{after.agent.display_name} discards output of this hook, which does not count as a saving"
    not_compared += [UnmeasuredItem("hook", source.name, reason, source.name) for source in reduced_hooks]
    return ComparableContexts(
        _carry_over_sources(before, first_snapshot_sources),
        _carry_over_sources(after, lost_sources + reduced_hooks),
        not_compared,
    )


def _index_unmeasured(context: Context) -> dict[tuple[str, str], UnmeasuredItem]:
    """Return the unmeasured items and oversized files of `context`, by kind and subject."""
    oversized = [
        UnmeasuredItem("file", path, f"it is so large that {context.agent.display_name} skips it", path)
        for path in context.oversized_paths
    ]
    return {(item.kind, item.subject): item for item in context.unmeasured + oversized}


def _find_unmeasured_only_in(context: Context, other: Context) -> list[UnmeasuredItem]:
    other_items = _index_unmeasured(other)
    return [item for key, item in _index_unmeasured(context).items() if key not in other_items]


def _get_snapshot_subject(source: Source, kind: UnmeasuredKind) -> str:
    """Return the name of the server or hook that `source` comes from, or "" if it is not of `kind`."""
    if kind == "hook":
        return source.name if source.kind is SourceKind.HOOK else ""
    return source.server


def _get_measured_subjects(context: Context, kind: UnmeasuredKind) -> set[str]:
    return {_get_snapshot_subject(source, kind) for source in context.sources} - {""}


def _find_subjects_without_snapshot(
    before: Context, after: Context, kind: UnmeasuredKind, newly_unmeasured: list[UnmeasuredItem]
) -> set[str]:
    """Return the servers or hooks that were measured in `before`, and may still run unmeasured in `after`.

    If `after` has an unmeasured one with a new name, any that is missing may have been renamed to it.
    """
    unmeasured = {item.subject for item in newly_unmeasured if item.kind == kind}
    missing = _get_measured_subjects(before, kind) - _get_measured_subjects(after, kind)
    return missing if unmeasured - missing else missing & unmeasured


def _collect_subject_sources(
    context: Context, other: Context, kind: UnmeasuredKind, subjects: set[str]
) -> list[Source]:
    """Return the launch sources of the servers or hooks `subjects`, and their wrapper text if `other` lacks it."""
    if not subjects:
        return []
    shared_wrapper_names = {source.name for source in other.get_launch_sources() if source.kind is SourceKind.WRAPPER}
    return [
        source
        for source in context.get_launch_sources()
        if _get_snapshot_subject(source, kind) in subjects
        or (source.wrapped_kind is _SNAPSHOT_KINDS[kind] and source.name not in shared_wrapper_names)
    ]


def _collect_unmeasured_file_sources(before: Context, newly_unmeasured: list[UnmeasuredItem]) -> list[Source]:
    """Return the launch sources of `before` that came from the files in `newly_unmeasured`."""
    file_paths = [item.subject for item in newly_unmeasured if item.kind in ("file", "import", "imports")]
    # A source has its real path, and in the base revision a subject may have been a symlink to that path.
    tree = before.environment.tree
    file_paths += [
        tree.to_display_path(tree.resolve_path(tree.from_display_path(path)).real_path) for path in file_paths
    ]
    lost_sources = _select_sources_with_imports(before.get_launch_sources(), file_paths)
    if any(source.kind in (SourceKind.MEMORY, SourceKind.RULE) for source in lost_sources):
        lost_sources += [source for source in before.get_launch_sources() if source.wrapped_kind is SourceKind.MEMORY]
    return lost_sources


def _select_sources_with_imports(sources: list[Source], file_paths: list[str]) -> list[Source]:
    """Return the `sources` in or below `file_paths`, and all that they import. Each import must follow its importer."""
    selected: list[Source] = []
    importers: set[str] = set()
    for source in sources:
        is_in_paths = any(paths.is_inside(source.path, path) for path in file_paths)
        if is_in_paths or (source.origin and source.origin.path in importers):
            selected.append(source)
            importers.add(source.path)
    return selected


def _carry_over_sources(context: Context, carried_sources: list[Source]) -> Context:
    """Return `context` with `carried_sources` of the other revision added, or replacing its own smaller ones."""
    if not carried_sources:
        return context
    sources = list(context.sources)
    indexes = {
        (existing.kind, existing.name): index for index, existing in enumerate(sources) if existing.trigger == "launch"
    }
    for source in carried_sources:
        # Without a document, the source counts toward the budgets but causes no other finding.
        placeholder = source._replace(document=None)
        index = indexes.get((source.kind, source.name))
        if index is None:
            sources.append(placeholder)
        elif sources[index].token_count < source.token_count:
            sources[index] = placeholder
    return context._replace(sources=sources, totals=context.totals._replace(project=count_launch_tokens(sources)))
