"""Builds the tables that every format of `budget` shares: what loads after launch, and what can be disabled."""

from typing import NamedTuple

from ctxlint.engine.breakdown import BudgetBreakdown
from ctxlint.engine.sections import SizedItem
from ctxlint.engine.subtotals import ExtensionSubtotal
from ctxlint.model.reads import DirectoryReadCost
from ctxlint.model.sources import Source
from ctxlint.prose import format_name_list


class BudgetTableRow(NamedTuple):
    token_count: int | None  # None if it is not measured
    name: str
    detail: str
    source_sizes: list[SizedItem]  # of the sources that `token_count` includes


class BudgetTable(NamedTuple):
    title: str
    name_heading: str
    detail_heading: str
    rows: list[BudgetTableRow]


def get_source_sizes(sources: list[Source]) -> list[SizedItem]:
    """Return the token count, name and load reason of each of `sources`."""
    return [SizedItem(source.token_count, source.name, source.reason) for source in sources]


def build_after_launch_tables(breakdown: BudgetBreakdown) -> list[BudgetTable]:
    """Return the non-empty tables of required reads, of directory reads, and of skills that attach files."""
    read_rows = [
        BudgetTableRow(read.token_count, read.path, f"{read.span.path}:{read.span.line}", [])
        for read in breakdown.ordered_reads
    ]
    directory_rows = [_build_directory_row(read) for read in breakdown.directory_reads]
    invocation_rows = [
        BudgetTableRow(
            call.token_count, call.name, _format_source_names(call.attachments), get_source_sizes(call.attachments)
        )
        for call in breakdown.invocations
    ]
    tables = [
        BudgetTable("Required reading in every session, in addition to the total", "File", "Required by", read_rows),
        BudgetTable("Directories: the most tokens that reading one file adds", "Directory", "Loads", directory_rows),
        BudgetTable("Invocations that attach files: total tokens", "Skill or command", "Attaches", invocation_rows),
    ]
    return [table for table in tables if table.rows]


def build_disable_tables(breakdown: BudgetBreakdown) -> list[BudgetTable]:
    """Return the non-empty tables of plugins and of MCP servers, with the setting that disables each."""
    plugin_rows, server_rows = _build_disable_rows(breakdown.plugins), _build_disable_rows(breakdown.servers)
    tables = [
        BudgetTable("Plugins, with their servers and hooks", "Plugin", "To disable it", plugin_rows),
        BudgetTable("MCP servers", "Server", "To disable it", server_rows),
    ]
    return [table for table in tables if table.rows]


def _format_source_names(sources: list[Source]) -> str:
    return format_name_list([source.name for source in sources if source.path])


def _build_directory_row(read: DirectoryReadCost) -> BudgetTableRow:
    name = f"{read.directory} and {len(read.other_directories):,} more" if read.other_directories else read.directory
    return BudgetTableRow(read.token_count, name, _format_source_names(read.sources), get_source_sizes(read.sources))


def _build_disable_rows(subtotals: list[ExtensionSubtotal]) -> list[BudgetTableRow]:
    rows = []
    for subtotal in subtotals:
        name = subtotal.name
        if subtotal.per_prompt_tokens:
            name += f" (and {subtotal.per_prompt_tokens:,} with every prompt)"
        detail = f"`{subtotal.disabling_setting.json_fragment}` in {subtotal.disabling_setting.file}"
        rows.append(BudgetTableRow(subtotal.launch_tokens, name, detail, []))
    return rows
