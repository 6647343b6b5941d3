"""Finds the hooks that add fewer tokens than in the base because the agent discards or truncates their output."""

from ctxlint.model.context import Context
from ctxlint.model.sources import Source, SourceKind


def follow_hook_renames(before: Context, after: Context) -> Context:
    """Return `before` with its removed hooks, largest first, under the names of the new hooks that lose output.

    A hook's name derives from its command, so the edit that breaks its output may also rename it.
    """
    old_hooks, new_hooks = _index_launch_hooks(before), _index_launch_hooks(after)
    unmeasured_before = {gap.subject for gap in before.unmeasured}
    added_names = [name for name in _list_lossy_hooks(after) if name not in {*old_hooks, *unmeasured_before}]
    removed_names = sorted(old_hooks.keys() - new_hooks.keys(), key=lambda name: (-old_hooks[name].token_count, name))
    new_names = dict(zip(removed_names, added_names, strict=False))
    if not new_names:
        return before
    sources = [
        source._replace(name=new_names.get(source.name, source.name)) if source.kind is SourceKind.HOOK else source
        for source in before.sources
    ]
    return before._replace(sources=sources)


def find_reduced_hooks(before: Context, after: Context) -> list[Source]:
    """Return the source in `before` of each hook that loses output in `after` and adds fewer tokens there."""
    old_hooks, new_hooks = _index_launch_hooks(before), _index_launch_hooks(after)
    common_names = (name for name in _list_lossy_hooks(after) if name in old_hooks)
    return [old_hooks[name] for name in common_names if old_hooks[name].token_count > new_hooks[name].token_count]


def _index_launch_hooks(context: Context) -> dict[str, Source]:
    return {source.name: source for source in context.get_launch_sources() if source.kind is SourceKind.HOOK}


def _list_lossy_hooks(context: Context) -> list[str]:
    """Return the names of the launch hooks whose output the agent discards or truncates."""
    return [name for name in _index_launch_hooks(context) if name in context.lossy_hook_names]
