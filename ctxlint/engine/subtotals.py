"""Sums the tokens of each plugin and each MCP server, which are the units that a user can disable."""

from typing import NamedTuple

from ctxlint.model.context import Context
from ctxlint.model.settings import DisablingSetting
from ctxlint.model.sources import Source, count_launch_tokens


class ExtensionSubtotal(NamedTuple):
    name: str
    launch_tokens: int | None  # at launch; None for a server that has no snapshot
    per_prompt_tokens: int
    disabling_setting: DisablingSetting


def compute_plugin_subtotals(context: Context) -> list[ExtensionSubtotal]:
    """Return the subtotal of each plugin, including its MCP servers and hooks, by descending launch tokens."""
    sources_by_name: dict[str, list[Source]] = {}
    for source in context.sources:
        if source.plugin:
            sources_by_name.setdefault(source.plugin, []).append(source)
    subtotals = [
        _build_subtotal(key, sources, context.agent.find_plugin_disabling_setting(context, key))
        for key, sources in sources_by_name.items()
    ]
    return _sort_by_launch_tokens(subtotals)


def compute_server_subtotals(context: Context) -> list[ExtensionSubtotal]:
    sources_by_name: dict[str, list[Source]] = {}
    for source in context.sources:
        if source.server:
            sources_by_name.setdefault(source.server, []).append(source)
    subtotals = [
        _build_subtotal(name, sources, context.agent.find_server_disabling_setting(context, name))
        for name, sources in sources_by_name.items()
    ]
    unmeasured = [
        ExtensionSubtotal(
            item.name,
            launch_tokens=None,
            per_prompt_tokens=0,
            disabling_setting=context.agent.find_server_disabling_setting(context, item.name),
        )
        for item in context.unmeasured
        if item.kind == "mcp" and item.name not in sources_by_name
    ]
    return _sort_by_launch_tokens(subtotals) + unmeasured


def _build_subtotal(name: str, sources: list[Source], disabling_setting: DisablingSetting) -> ExtensionSubtotal:
    per_prompt_tokens = sum(source.token_count for source in sources if source.trigger == "on-prompt")
    return ExtensionSubtotal(name, count_launch_tokens(sources), per_prompt_tokens, disabling_setting)


def _sort_by_launch_tokens(subtotals: list[ExtensionSubtotal]) -> list[ExtensionSubtotal]:
    return sorted(subtotals, key=lambda subtotal: (-(subtotal.launch_tokens or 0), subtotal.name))
