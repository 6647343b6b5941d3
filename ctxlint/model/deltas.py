"""Computes how the tokens that load at launch, or on a read, differ between two contexts."""

from collections import Counter
from typing import NamedTuple

from ctxlint.model.context import Context
from ctxlint.model.reads import find_largest_reads_by_directory, sort_by_depth
from ctxlint.model.sources import MCP_KINDS, Source, SourceKind


class TokenDelta(NamedTuple):
    """The launch token count of one source, before and after a change."""

    path: str
    name: str
    before: int
    after: int
    label: str  # describes the source and why it loads

    @property
    def growth(self) -> int:
        return self.after - self.before


def _get_source_key(source: Source) -> tuple[str, str]:
    """Return the key that matches `source` across contexts. All sources of one MCP server share a key."""
    return source.path, source.server or source.name


def _format_source_label(source: Source) -> str:
    if source.kind in MCP_KINDS:
        return f"mcp {source.server}"
    if source.kind is SourceKind.IMPORT:
        return f"{source.name}, {source.reason}"
    return (
        source.name
        if source.kind in (SourceKind.MEMORY, SourceKind.RULE, SourceKind.WRAPPER)
        else f"{source.kind} {source.name}"
    )


def _count_launch_tokens_by_source(context: Context) -> Counter[tuple[str, str]]:
    token_counts: Counter[tuple[str, str]] = Counter()
    for source in context.get_launch_sources():
        token_counts[_get_source_key(source)] += source.token_count
    return token_counts


def compute_token_deltas(before: Context, after: Context) -> list[TokenDelta]:
    """Return a delta for each launch source whose token count differs, by descending growth."""
    old_counts, new_counts = _count_launch_tokens_by_source(before), _count_launch_tokens_by_source(after)
    labels = {
        _get_source_key(source): _format_source_label(source)
        for source in before.get_launch_sources() + after.get_launch_sources()
    }
    deltas = [
        TokenDelta(path, name, before=old_counts[path, name], after=new_counts[path, name], label=label)
        for (path, name), label in labels.items()
        if old_counts[path, name] != new_counts[path, name]
    ]
    return sorted(deltas, key=lambda delta: (-delta.growth, delta.path, delta.name))


class ReadDelta(NamedTuple):
    """The token count of the largest read in a directory, before and after a change."""

    directory: str
    before: int
    after: int
    other_directories: list[str]  # the other directories with the same token counts

    @property
    def growth(self) -> int:
        return self.after - self.before


def _list_on_read_contents(context: Context) -> list[tuple[str, str, bytes]]:
    sources = (source for source in context.sources if source.trigger == "on-read")
    return [(source.name, source.text, source.document.content if source.document else b"") for source in sources]


def _count_read_tokens_by_directory(context: Context) -> dict[str, int]:
    """Return the token count of the largest read in each directory."""
    return {
        directory: read.token_count
        for read in find_largest_reads_by_directory(context.find_reads(0))
        for directory in (read.directory, *read.other_directories)
    }


def _is_read_moved(directory: str, token_count: int, other_context: Context, other_sizes: set[int]) -> bool:
    """Return whether `other_context` lacks `directory`, but has a read of `token_count` tokens elsewhere."""
    tree = other_context.environment.tree
    return token_count in other_sizes and not tree.is_directory(tree.from_display_path(directory))


def compute_read_deltas(before: Context, after: Context) -> list[ReadDelta]:
    """Return a delta for each directory whose largest read changed in size, by descending growth."""
    if _list_on_read_contents(before) == _list_on_read_contents(after):
        return []
    old_counts, new_counts = _count_read_tokens_by_directory(before), _count_read_tokens_by_directory(after)
    old_sizes, new_sizes = set(old_counts.values()), set(new_counts.values())
    directories_by_change: dict[tuple[int, int], list[str]] = {}
    for directory in sort_by_depth(old_counts.keys() | new_counts.keys()):
        old_count, new_count = old_counts.get(directory, 0), new_counts.get(directory, 0)
        is_moved = _is_read_moved(directory, new_count, before, old_sizes) or _is_read_moved(
            directory, old_count, after, new_sizes
        )
        if old_count != new_count and not is_moved:
            directories_by_change.setdefault((old_count, new_count), []).append(directory)
    deltas = [
        ReadDelta(first, old_count, new_count, other_directories)
        for (old_count, new_count), (first, *other_directories) in directories_by_change.items()
    ]
    return sorted(deltas, key=lambda delta: (-delta.growth, delta.directory))
