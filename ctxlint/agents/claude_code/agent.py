"""The `Agent` record of Claude Code. Importing this module imports neither the loader nor the rules."""

from ctxlint.filesystem.layout import FileLayout
from ctxlint.model.agent import Agent, ModelCatalog, SkillFormat
lazy from ctxlint.agents.claude_code import data
lazy from ctxlint.agents.claude_code.checks.registry import CHECKS
lazy from ctxlint.agents.claude_code.data.model_ids import normalize_model_id
lazy from ctxlint.agents.claude_code.data.models import resolve_model
lazy from ctxlint.agents.claude_code.data.prices import get_model_price, get_price_date
lazy from ctxlint.agents.claude_code.loader.attachments import find_mentions
lazy from ctxlint.agents.claude_code.loader.context_loader import load_context
lazy from ctxlint.agents.claude_code.loader.disabling_settings import (
    find_plugin_disabling_setting,
    find_server_disabling_setting,
)
lazy from ctxlint.agents.claude_code.loader.listing_settings import measure_listing_settings
lazy from ctxlint.agents.claude_code.loader.search_paths import SearchPaths
lazy from ctxlint.agents.claude_code.loader.skills.authoring import get_reserved_names, has_template_syntax
lazy from ctxlint.agents.claude_code.markdown import DIALECT

LAYOUT = FileLayout(
    config_directory=".claude",
    rules_directory=".claude/rules",
    skills_directory=".claude/skills",
    plugin_directory=".claude-plugin",
    marketplace_file=".claude-plugin/marketplace.json",
    mcp_file=".mcp.json",
    memory_file="CLAUDE.md",
    local_memory_file="CLAUDE.local.md",
    user_scope_files=("CLAUDE.local.md", "settings.local.json"),
)

# Each lambda defers the lazy import of the function that it calls until the first call.
CLAUDE_CODE = Agent(
    name="claude",
    display_name="Claude Code",
    layout=LAYOUT,
    models=ModelCatalog(
        resolve_model=lambda model: resolve_model(model),
        normalize_id=lambda model: normalize_model_id(model),
        get_price=lambda model, user_prices, token_count: get_model_price(model, user_prices, token_count),
        get_price_date=lambda: get_price_date(),
    ),
    skills=SkillFormat(
        get_reserved_names=lambda context: get_reserved_names(context),
        format_listing_line=lambda name, description: f"- {name}: {description}",
        has_template_syntax=lambda body: has_template_syntax(body),
        find_attachments=lambda body: find_mentions(body),
    ),
    get_version=lambda: data.get_version(),
    get_dialect=lambda: DIALECT,
    get_checks=lambda: CHECKS,
    load_context=lambda environment, request: load_context(environment, request),
    get_user_directory=lambda environment: SearchPaths(environment).user_directory,
    find_plugin_disabling_setting=lambda context, key: find_plugin_disabling_setting(context, key),
    find_server_disabling_setting=lambda context, name: find_server_disabling_setting(context, name),
    measure_listing_settings=lambda context, excess, get_total: measure_listing_settings(context, excess, get_total),
)
