"""The budget rules: size limits for one file with its imports, for the project, and for a change."""

from collections.abc import Callable, Iterator

from ctxlint import rulebook
from ctxlint.config.options import RuleOptions
from ctxlint.filesystem.layout import FileLayout
from ctxlint.model.context import Context
from ctxlint.model.deltas import compute_token_deltas
from ctxlint.model.findings import Finding
from ctxlint.model.sources import MEMORY_KINDS, Source, SourceKind
from ctxlint.parsers.characters import count_lines, trim_whitespace
from ctxlint.prose import format_name_list

type _SizeFunction = Callable[[Source], int]
_GROUP_LABELS = {
    SourceKind.SKILL: "skills",
    SourceKind.COMMAND: "commands",
    SourceKind.SUBAGENT: "subagents",
    SourceKind.MCP_TOOL: "MCP tools",
}
_MAX_LISTED_GROUPS = 3


def iter_import_groups(context: Context) -> Iterator[list[Source]]:
    """Yield one list for each memory file or rule: its source, and those of the imports that load with it."""
    groups: dict[tuple[str, str], dict[str, Source]] = {}
    for source in context.sources:
        if source.kind in MEMORY_KINDS and source.trigger != "never":
            groups.setdefault((source.root_file, source.trigger), {}).setdefault(source.path, source)
    for (root_file, trigger), sources in groups.items():
        # A nested symlink to a file that loads at launch would duplicate that file's group.
        is_duplicate = (
            trigger != "launch" and root_file in sources and root_file in groups.get((root_file, "launch"), {})
        )
        if not is_duplicate:
            yield list(sources.values())


def count_sent_lines(source: Source) -> int:
    return count_lines(trim_whitespace(source.text))


def _find_excess_line_number(group: list[Source], limit: int, get_size: _SizeFunction) -> int:
    """Return the line number at which the root file of `group` exceeds `limit`, or else that of its largest import."""
    first_source = group[0]
    if first_source.path != first_source.root_file:  # a scoped rule whose import loads without it
        return (
            first_source.origin.line
            if first_source.origin and first_source.origin.path == first_source.root_file
            else 1
        )
    if get_size(first_source) > limit and first_source.document:
        return first_source.document.to_file_line_number(
            limit * count_sent_lines(first_source) // get_size(first_source) + 1
        )
    imports_by_line = {
        source.origin.line: source
        for source in reversed(group)
        if source.origin and source.origin.path == first_source.path
    }
    return max(sorted(imports_by_line), key=lambda line_number: get_size(imports_by_line[line_number]), default=1)


def _get_slim_command(layout: FileLayout, path: str) -> str:
    return "ctxlint slim --user" if path.startswith("~/") or layout.is_user_scope_file(path) else "ctxlint slim"


def _check_group_size(
    layout: FileLayout, group: list[Source], limit: int, get_size: _SizeFunction, unit: str
) -> Finding | None:
    total, first_source = sum(map(get_size, group)), group[0]
    if total <= limit:
        return None
    imports = sorted((source for source in group if source.path != first_source.root_file), key=get_size, reverse=True)
    import_summary = format_name_list([f"{source.path} {get_size(source):,}" for source in imports])
    if first_source.trigger == "launch":
        command = _get_slim_command(layout, first_source.root_file)
        trigger_text, advice = "in every session", f"Move situational sections out with `{command}`"
    else:
        trigger_text, advice = "on demand", "Trim it, or move procedures to skills"
    load_description = f"{trigger_text} (imports: {import_summary})" if imports else trigger_text
    return Finding(
        path=first_source.root_file,
        line=_find_excess_line_number(group, limit, get_size),
        message=f"{total:,} {unit} load {load_description}, {total - limit:,} over the limit of {limit:,}. {advice}.",
        key=first_source.trigger,
        token_count=sum(source.token_count for source in group),
        size=total,
        is_on_demand=first_source.trigger != "launch",
        related_paths=tuple(source.path for source in imports),
    )


def check_max_lines(context: Context, options: RuleOptions) -> Iterator[Finding]:
    for group in iter_import_groups(context):
        if finding := _check_group_size(
            context.agent.layout, group, options.get_limit(group[0].root_file), count_sent_lines, "lines"
        ):
            yield finding._replace(is_demoted=finding.is_on_demand)


def check_file_tokens(context: Context, options: RuleOptions) -> Iterator[Finding]:
    def count_text_tokens(source: Source) -> int:
        return context.count_tokens(trim_whitespace(source.text))

    for group in iter_import_groups(context):
        limit = options.get_limit(group[0].root_file)
        may_exceed_limit = any(source.may_exceed_tokens(limit // len(group)) for source in group)
        if may_exceed_limit and (
            finding := _check_group_size(context.agent.layout, group, limit, count_text_tokens, "tokens")
        ):
            yield finding


def _summarize_largest_sources(sources: list[Source]) -> tuple[str, str]:
    """Return the path at which to report the total of `sources`, and a summary of their largest groups."""
    groups: dict[str, list[Source]] = {}
    for source in sources:
        if source.kind is not SourceKind.WRAPPER:
            groups.setdefault(_GROUP_LABELS.get(source.kind, source.name), []).append(source)
    group_sizes = sorted(
        ((sum(source.token_count for source in group), name) for name, group in groups.items()), reverse=True
    )
    ranked_sources = (
        source for _, name in group_sizes for source in sorted(groups[name], key=lambda source: -source.token_count)
    )
    path = next(filter(None, (source.path for source in ranked_sources)), ".")
    return path, ", ".join(f"{name} {token_count:,}" for token_count, name in group_sizes[:_MAX_LISTED_GROUPS])


def _is_user_scope_source(source: Source) -> bool:
    """Return whether `source` is from a plugin or outside the repository, and so not in the project's total."""
    return bool(source.plugin) or source.path.startswith(("~/", "../"))


def check_project_tokens(context: Context, options: RuleOptions) -> Iterator[Finding]:
    total, limit = context.totals.project, options.get_limit()
    if total > limit:
        path, summary = _summarize_largest_sources(
            [source for source in context.get_launch_sources() if not _is_user_scope_source(source)]
        )
        message = (
            f"The project adds {total:,} tokens to every request, {total - limit:,} over the budget of {limit:,}. "
            f"Start with the largest: {summary}. `ctxlint budget` lists the rest."
        )
        yield Finding(path, 1, message, token_count=total, size=total)


def check_baseline_tokens(context: Context, options: RuleOptions) -> Iterator[Finding]:
    total, limit = context.totals.baseline, options.get_limit()
    if total > limit:
        path, summary = _summarize_largest_sources(context.get_launch_sources())
        advice = f"trim the largest other sources: {summary}" if summary else "raise the limit"
        message = (
            f"Every request starts at {total:,} tokens, {total - limit:,} over the budget of {limit:,}. "
            f"{context.agent.display_name}'s built-in prompt is {context.totals.builtin:,}; {advice}."
        )
        yield Finding(path, 1, message, token_count=total, size=total)


def check_growth_tokens(context: Context, options: RuleOptions) -> Iterator[Finding]:
    if not context.base:
        return
    growth, limit = context.totals.project - context.base.totals.project, options.get_limit()
    if growth > limit:
        increases = [delta for delta in compute_token_deltas(context.base, context) if delta.growth > 0]
        largest_increase = next((delta for delta in increases if delta.path), increases[0])
        message = (
            f"+{growth:,} tokens on every request, {growth - limit:,} over the limit of {limit:,} for one change. "
            f"The largest increase, +{largest_increase.growth:,}, is from {largest_increase.label}. "
            "Load it on demand, as a skill or a rule with `paths`."
        )
        # Compare with the default budget, not the configured one, so that a raised limit does not hide growth.
        exceeds_default_budget = context.totals.project > rulebook.get_rule("project-tokens").default_options["limit"]
        yield Finding(
            largest_increase.path or ".",
            1,
            message,
            token_count=growth,
            size=growth,
            is_promoted=exceeds_default_budget,
        )
