"""The `read-tokens` rule: limits the tokens of the instructions that load when the model reads one file."""

from collections.abc import Iterator

from ctxlint.config.options import Config, RuleOptions
from ctxlint.model.context import Context
from ctxlint.model.findings import Finding
from ctxlint.model.reads import DirectoryReadCost, build_directory_read_cost
from ctxlint.model.sources import SourceKind
from ctxlint.prose import format_name_list

# Two reads exceed the limit for the same cause if the files that both load use this fraction of it.
_MIN_SHARED_CAUSE_SHARE = 0.75
_MAX_LISTED_SOURCES = 6


class _ReadGroup:
    """A read that exceeds the limit, and the directories whose smaller reads exceed it for the same cause."""

    def __init__(self, largest_read: DirectoryReadCost, limit: int) -> None:
        self.largest_read, self.limit = largest_read, limit
        self.source_names = {source.name for source in largest_read.sources}
        self.directories = {largest_read.directory, *largest_read.other_directories}

    def has_same_cause(self, read: DirectoryReadCost) -> bool:
        shared_token_count = sum(source.token_count for source in read.sources if source.name in self.source_names)
        return shared_token_count >= self.limit * _MIN_SHARED_CAUSE_SHARE


def check_read_tokens(context: Context, options: RuleOptions) -> Iterator[Finding]:
    config = options.config
    groups: list[_ReadGroup] = []
    groups_by_source: dict[tuple[str, tuple[bool, ...]], list[_ReadGroup]] = {}
    for read in _find_large_reads(context, options):
        path = _get_finding_path(read)
        limit = options.get_limit(path)
        if read.token_count <= limit:
            continue
        keys = [(name, _get_config_signature(config, path)) for name in _list_large_source_names(read, limit)]
        matching_group = next(
            (group for key in keys for group in groups_by_source.get(key, ()) if group.has_same_cause(read)), None
        )
        # A limit of 0 is how `init --tighten` asks for the size of every read.
        if matching_group and limit > 0:
            matching_group.directories.update([read.directory, *read.other_directories])
            continue
        groups.append(_ReadGroup(read, limit))
        for key in keys:
            groups_by_source.setdefault(key, []).append(groups[-1])
    yield from map(_build_finding, groups)


def _find_large_reads(context: Context, options: RuleOptions) -> list[DirectoryReadCost]:
    """Return the reads that may exceed the lowest configured limit, largest first."""
    overrides = (override.rules.get(options.rule_id, {}) for override in options.config.overrides)
    min_limit = min([options.get_limit(), *(setting["limit"] for setting in overrides if "limit" in setting)])
    reads = [build_directory_read_cost(read, read.file_by_directory) for read in context.find_reads(min_limit)]
    # A read that loads a fixture's instructions happens only inside that fixture.
    reads = [read for read in reads if not any(options.config.is_fixture(source.path) for source in read.sources)]
    return sorted(reads, key=lambda read: (-read.token_count, read.directory))


def _get_finding_path(read: DirectoryReadCost) -> str:
    """Return the path of the largest file that `read` loads, where its finding is reported."""
    return next(source.path for source in read.sources if source.path)


def _get_config_signature(config: Config, path: str) -> tuple[bool, ...]:
    """Return whether `path` is excluded, and whether each override covers it.

    Only reads with equal results are grouped, because one finding cannot represent paths with different settings.
    """
    return config.is_excluded(path), *(
        config.matches_patterns(override.patterns, path) for override in config.overrides
    )


def _list_large_source_names(read: DirectoryReadCost, limit: int) -> list[str]:
    """Return the source names of `read`, without the smallest ones, which together are too small to be a shared cause.

    Groups are indexed by these names, which avoids comparing every pair of reads.
    """
    names, remaining_token_count = [], read.token_count
    for source in read.sources:
        if remaining_token_count >= limit * _MIN_SHARED_CAUSE_SHARE:
            names.append(source.name)
        remaining_token_count -= source.token_count
    return names


def _build_finding(group: _ReadGroup) -> Finding:
    read, limit, path = group.largest_read, group.limit, _get_finding_path(group.largest_read)
    files = [source for source in read.sources if source.path]
    source_labels = [
        f"skill {source.name} {source.token_count:,}"
        if source.kind is SourceKind.SKILL
        else f"{source.name} {source.token_count:,}"
        for source in files
    ]
    other_count = len(group.directories) - 1
    directories = "directory" if other_count == 1 else "directories"
    others_sentence = (
        f" Reads in {other_count:,} more {directories} exceed it for the same cause." if other_count else ""
    )
    message = (
        f"Reading {read.file or f'a file in {read.directory}'} adds {read.token_count:,} tokens, "
        f"{read.token_count - limit:,} over the limit of {limit:,}: "
        f"{format_name_list(source_labels, _MAX_LISTED_SOURCES)}.{others_sentence} Narrow `paths`, or move procedures "
        "to skills."
    )
    return Finding(
        path=path,
        line=1,
        message=message,
        key=read.directory,
        token_count=read.token_count,
        size=read.token_count,
        is_on_demand=True,
        related_paths=tuple(source.path for source in files if source.path != path),
    )
