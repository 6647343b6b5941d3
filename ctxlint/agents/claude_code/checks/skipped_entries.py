"""Filters out findings about the content of a skill, command or subagent that Claude Code skips or overrides.

Such a file gets only the finding that explains why it does not load.
"""

from collections.abc import Iterator

from ctxlint.agents.claude_code.model.diagnostics import UnlistedEntry, UnlistedEntryCode
from ctxlint.config.options import RuleOptions
from ctxlint.model.agent import Check
from ctxlint.model.context import Context
from ctxlint.model.findings import Finding

_SKIPPED_ENTRY_CODES = (
    UnlistedEntryCode.SUBAGENT_SKIPPED,
    UnlistedEntryCode.SUBAGENT_SHADOWED,
    UnlistedEntryCode.SKILL_SHADOWED,
)


def exclude_skipped_entries(check: Check) -> Check:
    """Wrap `check` so that it reports nothing in a file that Claude Code skips or overrides."""

    def run_filtered_check(context: Context, options: RuleOptions) -> Iterator[Finding]:
        skipped_paths = {
            diagnostic.span.path
            for diagnostic in context.get_diagnostics(UnlistedEntry)
            if diagnostic.code in _SKIPPED_ENTRY_CODES
        }
        if skipped_paths:  # a skipped file still loads if it is also imported
            skipped_paths -= {source.path for source, _ in context.iter_memory_documents()}
            skipped_paths -= {
                source.path for source in context.get_all_sources() if source.trigger in ("launch", "on-read")
            }
        return (finding for finding in check(context, options) if finding.path not in skipped_paths)

    return run_filtered_check
