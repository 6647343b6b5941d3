"""Maps rule ids to check functions: Claude Code's own rules, and the agent-neutral rules that it extends."""

from collections.abc import Iterator

from ctxlint.agents.claude_code.checks import (
    agents_md,
    argument_placeholders,
    descriptions,
    files,
    front_matter,
    hook_events,
    imports,
    lost_text,
    mcp,
    path_patterns,
    scopes,
    settings,
    skills,
)
from ctxlint.agents.claude_code.checks.diagnostic_findings import build_diagnostic_finding
from ctxlint.agents.claude_code.checks.duplicate_skills import report_duplicate_skills
from ctxlint.agents.claude_code.checks.duplicate_symlinks import report_symlinked_duplicates
from ctxlint.agents.claude_code.checks.hook_scripts import find_missing_hook_scripts
from ctxlint.agents.claude_code.checks.skipped_entries import exclude_skipped_entries
from ctxlint.agents.claude_code.model.diagnostics import UnexpectedImport, UnexpectedImportCode
from ctxlint.checks import duplicates, markup, secrets
from ctxlint.checks.references import stale
from ctxlint.config.options import RuleOptions
from ctxlint.model.agent import Check
from ctxlint.model.context import Context
from ctxlint.model.findings import Finding


def _check_secret_in_context(context: Context, options: RuleOptions) -> Iterator[Finding]:
    """Report an import of a `.env` file, and then the secrets that the agent-neutral check finds."""
    for diagnostic in context.get_diagnostics(UnexpectedImport):
        if diagnostic.code is UnexpectedImportCode.ENV_FILE:
            message = (
                f"`@{diagnostic.subject}` sends that file's secrets to the model in every session, on each machine "
                "that has it. Put the path in backticks, with no space before the `@`."
            )
            yield build_diagnostic_finding(diagnostic, message)
    yield from secrets.check_secret_in_context(context, options)


def _check_duplicate_text(context: Context, options: RuleOptions) -> Iterator[Finding]:
    return duplicates.check_duplicate_text(
        context, options, extra_checks=(report_symlinked_duplicates, report_duplicate_skills)
    )


def _check_stale_reference(context: Context, options: RuleOptions) -> Iterator[Finding]:
    return stale.check_stale_reference(context, options, extra_references=find_missing_hook_scripts(context))


CHECKS: dict[str, Check] = {
    "secret-in-context": _check_secret_in_context,
    "duplicate-text": _check_duplicate_text,
    "stale-reference": exclude_skipped_entries(_check_stale_reference),
    "unclosed-block": exclude_skipped_entries(markup.check_unclosed_block),
    "invalid-settings": settings.check_invalid_settings,
    "invalid-front-matter": front_matter.check_invalid_front_matter,
    "invalid-plugin": skills.check_invalid_plugin,
    "unreadable-file": files.check_unreadable_file,
    "ignored-file": files.check_ignored_file,
    "ignored-agents-md": agents_md.check_ignored_agents_md,
    "ignored-scope": exclude_skipped_entries(scopes.check_ignored_scope),
    "path-pattern": exclude_skipped_entries(path_patterns.check_path_pattern),
    "ignored-field": exclude_skipped_entries(front_matter.check_ignored_field),
    "ignored-setting": settings.check_ignored_setting,
    "unknown-hook-event": exclude_skipped_entries(hook_events.check_unknown_hook_event),
    "costly-setting": settings.check_costly_setting,
    "broken-import": imports.check_broken_import,
    "accidental-load": imports.check_accidental_load,
    "heavy-import": imports.check_heavy_import,
    "lost-text": exclude_skipped_entries(lost_text.check_lost_text),
    "name-clash": skills.check_name_clash,
    "missing-description": exclude_skipped_entries(descriptions.check_missing_description),
    "replaced-argument": exclude_skipped_entries(argument_placeholders.check_replaced_argument),
    "listing-budget": skills.check_listing_budget,
    "long-description": descriptions.check_long_description,
    "long-skill": exclude_skipped_entries(skills.check_long_skill),
    "mcp-config": mcp.check_mcp_config,
    "heavy-mcp": mcp.check_heavy_mcp,
    "stale-snapshot": mcp.check_stale_snapshot,
}
