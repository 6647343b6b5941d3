"""Reads plugins: their manifests, marketplace entries and components, and which of them are enabled."""

from ctxlint.agents.claude_code.loader.plugins.components import read_plugin
from ctxlint.agents.claude_code.loader.plugins.installed import find_enabled_plugins
from ctxlint.agents.claude_code.loader.plugins.marketplace import MARKETPLACE_PATH, iter_marketplace_entries
from ctxlint.agents.claude_code.loader.plugins.plugin import (
    Plugin,
    attribute_sources_to_plugins,
    merge_plugins,
    resolve_main_agent_name,
)
from ctxlint.agents.claude_code.loader.search_paths import PLUGIN_MANIFEST_PATH

__all__ = [
    "MARKETPLACE_PATH",
    "PLUGIN_MANIFEST_PATH",
    "Plugin",
    "attribute_sources_to_plugins",
    "find_enabled_plugins",
    "iter_marketplace_entries",
    "merge_plugins",
    "read_plugin",
    "resolve_main_agent_name",
]
