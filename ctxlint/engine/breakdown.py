"""The data of the `budget` report for every format: tokens by kind, file, section and directory, and their cost."""

from collections.abc import Iterable
from typing import NamedTuple

from ctxlint.checks.ordered_reads import OrderedRead, find_ordered_reads
from ctxlint.config.options import Config
from ctxlint.engine.sections import SizedItem, list_launch_sections
from ctxlint.engine.subtotals import ExtensionSubtotal, compute_plugin_subtotals, compute_server_subtotals
from ctxlint.model.context import Context
from ctxlint.model.reads import DirectoryReadCost, find_largest_reads_by_directory
from ctxlint.model.sources import LoadTrigger, Source, SourceKind

GROUP_NAMES = {
    SourceKind.MEMORY: "memory files",
    SourceKind.IMPORT: "imports",
    SourceKind.RULE: "rules",
    SourceKind.AUTO_MEMORY: "auto memory",
    SourceKind.SKILL: "skills",
    SourceKind.COMMAND: "commands",
    SourceKind.WORKFLOW: "workflows",
    SourceKind.SUBAGENT: "subagents",
    SourceKind.OUTPUT_STYLE: "output style",
    SourceKind.MCP: "MCP servers",
    SourceKind.MCP_TOOL: "MCP servers",
    SourceKind.MCP_INSTRUCTIONS: "MCP servers",
    SourceKind.HOOK: "hooks",
    SourceKind.ATTACHMENT: "attached files",
    SourceKind.SETTING: "settings",
    SourceKind.WRAPPER: "wrapper text",
}
ON_DEMAND_LABELS: dict[LoadTrigger, str] = {
    "on-prompt": "with every prompt",
    "on-read": "when a file is read",
    "on-invoke": "when called",
    "deferred": "when tool search fetches it",
}
CACHED_REQUEST_COUNT = 100
_TOKENS_PER_PRICE_UNIT = 1e6


class SourceGroup(NamedTuple):
    """The sources of one kind, by descending token count."""

    name: str
    token_count: int
    sources: list[Source]


class Invocation(NamedTuple):
    """The invocation of a skill or command that attaches files."""

    name: str
    path: str
    token_count: int  # of its body and its attachments
    attachments: list[Source]


class PromptCost(NamedTuple):
    """The cost of a number of tokens, in US dollars."""

    cold_start_usd: float  # one write to the 5-minute prompt cache
    cached_requests_usd: float  # `CACHED_REQUEST_COUNT` reads from the prompt cache


class LaunchCosts(NamedTuple):
    baseline: PromptCost
    project: PromptCost
    price_date: str


class BudgetBreakdown(NamedTuple):
    """The tables of the `budget` report. Each list is sorted by descending token count."""

    builtin_parts: list[SizedItem]
    launch_groups: list[SourceGroup]
    on_demand_groups: dict[str, list[SourceGroup]]  # keyed by a value of `ON_DEMAND_LABELS`
    sections: list[SizedItem]
    ordered_reads: list[OrderedRead]
    directory_reads: list[DirectoryReadCost]
    invocations: list[Invocation]
    plugins: list[ExtensionSubtotal]  # this and `servers` are empty without `--user`
    servers: list[ExtensionSubtotal]
    read_token_count: int  # the tokens that the files of `--read` load
    packages: list[SizedItem]
    costs: LaunchCosts | None  # None if the model has no price


def build_breakdown(context: Context, config: Config) -> BudgetBreakdown:
    builtin = (SizedItem(token_count, name) for name, token_count in context.builtin_parts.items())
    packages = (SizedItem(package.token_count, package.name, package.path) for package in context.packages)
    return BudgetBreakdown(
        builtin_parts=sorted(builtin, reverse=True),
        launch_groups=_group_by_kind(context.get_launch_sources()),
        on_demand_groups=_group_on_demand_sources(context),
        sections=list_launch_sections(context),
        ordered_reads=find_ordered_reads(context, config),
        directory_reads=find_largest_reads_by_directory(context.find_reads(0)),
        invocations=_list_invocations(context),
        plugins=compute_plugin_subtotals(context) if context.environment.is_user_scope else [],
        servers=compute_server_subtotals(context) if context.environment.is_user_scope else [],
        read_token_count=_sum_tokens(context.read_sources),
        packages=sorted(packages, reverse=True),
        costs=_compute_launch_costs(context, config),
    )


def _sum_tokens(sources: list[Source]) -> int:
    return sum(source.token_count for source in sources)


def _group_by_kind(sources: Iterable[Source]) -> list[SourceGroup]:
    by_name: dict[str, list[Source]] = {}
    for source in sorted(sources, key=lambda source: -source.token_count):
        by_name.setdefault(GROUP_NAMES[source.kind], []).append(source)
    groups = [SourceGroup(name, _sum_tokens(members), members) for name, members in by_name.items()]
    return sorted(groups, key=lambda group: -group.token_count)


def _group_on_demand_sources(context: Context) -> dict[str, list[SourceGroup]]:
    groups_by_label = {}
    for trigger, label in ON_DEMAND_LABELS.items():
        if groups := _group_by_kind(source for source in context.sources if source.trigger == trigger):
            groups_by_label[label] = groups
    return groups_by_label


def _list_invocations(context: Context) -> list[Invocation]:
    """Return an `Invocation` for each skill or command that attaches files, by descending token count."""
    attachments_by_path: dict[str, list[Source]] = {}
    for source in context.sources:
        if source.kind is SourceKind.ATTACHMENT:
            attachments_by_path.setdefault(source.root_file, []).append(source)
    invocations = [
        Invocation(
            body.name, body.path, _sum_tokens([body, *attachments_by_path[body.path]]), attachments_by_path[body.path]
        )
        for body in context.sources
        if body.kind in (SourceKind.SKILL, SourceKind.COMMAND)
        and body.trigger == "on-invoke"
        and body.path in attachments_by_path
    ]
    return sorted(invocations, key=lambda invocation: -invocation.token_count)


def _compute_launch_costs(context: Context, config: Config) -> LaunchCosts | None:
    totals = context.totals
    price = context.agent.models.get_price(context.model.id, config.prices, totals.baseline)
    if not price:
        return None

    def compute_cost(token_count: int) -> PromptCost:
        return PromptCost(
            cold_start_usd=token_count * price.write_5m / _TOKENS_PER_PRICE_UNIT,
            cached_requests_usd=token_count * price.read * CACHED_REQUEST_COUNT / _TOKENS_PER_PRICE_UNIT,
        )

    return LaunchCosts(
        baseline=compute_cost(totals.baseline),
        project=compute_cost(totals.project),
        price_date=context.agent.models.get_price_date(),
    )
