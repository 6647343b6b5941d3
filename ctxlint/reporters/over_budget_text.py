"""The part of the `check` and `slim` reports for a project that is still over budget after the planned moves."""

from collections.abc import Iterator

from ctxlint.model.context import Context
from ctxlint.model.sources import SourceKind
from ctxlint.reporters.terminal import Terminal
lazy from ctxlint.slim.excess import Excess
lazy from ctxlint.slim.result import SlimResult
lazy from ctxlint.slim.shortfall import Shortfall, SourceCategory, TotalExcess

_MAX_FILES_PER_BUDGET = 3
_MAX_NAME_LENGTH = 60


def get_slim_command(context: Context) -> str:
    return "ctxlint slim --user" if context.environment.is_user_scope else "ctxlint slim"


def render_remaining_excess(slim_result: SlimResult, terminal: Terminal, max_items: int | None = None) -> list[str]:
    """Render the budgets that are still exceeded, the `max_items` largest sections or sources, and the next steps."""
    shortfall = slim_result.shortfall
    if not shortfall:
        return []
    title = (
        "Still over budget after that:" if slim_result.plan else "Over budget, with no safe move that is worth a diff:"
    )
    lines = terminal.wrap_text(title, style="bold")
    for rule in dict.fromkeys(excess.rule for excess in shortfall.excesses):
        excesses = [excess for excess in shortfall.excesses if excess.rule == rule]
        lines += terminal.wrap_text(f"{rule}: {_format_excesses(excesses)}", 2)
    if shortfall.largest_items:
        lines += terminal.wrap_text("Largest, in tokens:", style="bold")
    for item in shortfall.largest_items[:max_items]:
        fields = [f"{item.token_count:,}", item.location, item.name[:_MAX_NAME_LENGTH]]
        lines += terminal.wrap_text(" ".join(filter(None, fields)), 2)
    for index, (step, *details) in enumerate(_iter_next_steps(shortfall, slim_result.after)):
        lines += terminal.wrap_text(f"{'Also' if index else 'Next'}: {step}")
        lines += [line for detail in details for line in terminal.wrap_text(detail, 2)]
    return lines


def _format_excesses(excesses: list[Excess]) -> str:
    """Format the size, limit and excess of the largest of `excesses`, which are all of one budget."""
    descriptions = [
        f"{f'{excess.files[0]} loads ' if excess.files else ''}{excess.size:,} {excess.unit}, "
        f"{excess.over:,} over the limit of {excess.limit:,}"
        for excess in sorted(excesses, key=lambda excess: -excess.over)[:_MAX_FILES_PER_BUDGET]
    ]
    omitted_count = len(excesses) - len(descriptions)
    return "; ".join(descriptions) + (f"; and {omitted_count} more" if omitted_count else "")


def _iter_next_steps(shortfall: Shortfall, context: Context) -> Iterator[list[str]]:
    """Yield one step, followed by its details, for each category of source that must shrink."""
    total = shortfall.total_excess
    categories = total.category_tokens if total and total.is_removable else {}
    if any(excess.files for excess in shortfall.excesses) or SourceCategory.MEMORY in categories:
        yield [_suggest_memory_step(shortfall, get_slim_command(context))]
    if not total:
        return
    if not total.is_removable:
        yield [f"raise the limit of {total.excess.rule}: what you can remove totals less than the excess."]
    if SourceCategory.LISTING in categories:
        yield list(_describe_listing_step(total, context))
    if SourceCategory.MCP in categories:
        yield ["`ctxlint budget` shows what each MCP server costs. Remove those that few sessions use."]
    if token_count := categories.get(SourceCategory.OTHER):
        yield [
            f"{token_count:,} tokens come from sources that `slim` cannot move, such as hook output or an output "
            "style. Shorten those that `ctxlint budget` ranks highest."
        ]


def _suggest_memory_step(shortfall: Shortfall, command: str) -> str:
    largest_item = next((item for item in shortfall.largest_items if item.category is SourceCategory.MEMORY), None)
    if largest_item and largest_item.is_generated:
        return "a tool generates that text, so shorten it in the tool's sources or settings."
    if not shortfall.has_further_moves:
        return f"the rest is needed at launch, so shorten it by hand. `{command} --section HEADING` forces a move."
    return f"`{command} --interactive` offers more moves, and `--plan FILE` lists them for editing."


def _describe_listing_step(total: TotalExcess, context: Context) -> Iterator[str]:
    """Yield the size of the listings, each setting that shrinks them, and whether shorter descriptions would help."""
    listing_tokens = total.category_tokens[SourceCategory.LISTING]
    yield f"shrink the listings of skills, commands and subagents ({listing_tokens:,} tokens), which no move reduces."
    unsaved_tokens = total.remaining_tokens
    for setting in total.measure_listing_settings(context):
        unsaved_tokens -= setting.tokens_saved
        outcome = "which is enough" if unsaved_tokens <= 0 else f"which leaves {unsaved_tokens:,} to save"
        if total.remaining_tokens < total.excess.over:
            outcome += " once each file is within its own budget"
        yield f"In {setting.edit.file}, this {setting.effect}, and saves {setting.tokens_saved:,} tokens, {outcome}:"
        yield setting.edit.json_fragment
    skill_tokens = total.count_tokens(SourceKind.SKILL, SourceKind.COMMAND, SourceKind.WORKFLOW)
    is_capped = skill_tokens > 0 and context.remaining_listing_budget < 0
    if is_capped:
        yield (
            f"The skill listing is capped, so shortening its descriptions saves nothing until "
            f"{-context.remaining_listing_budget:,} characters are removed."
        )
    if listing_tokens - (skill_tokens if is_capped else 0) > total.excess.over:
        subject = "subagent descriptions" if is_capped else "descriptions"
        yield f"You can also shorten the {subject} that `ctxlint budget` ranks highest, or remove those not in use."
    elif unsaved_tokens > 0:
        yield "Remove the entries that are not in use; `ctxlint budget` lists them all."
