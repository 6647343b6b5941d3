"""Maps the id of each agent-neutral rule to its check function."""

from ctxlint.checks import budgets, derivable, duplicates, markup, ordered_reads, reads, secrets, suppressions
from ctxlint.checks.references import stale
from ctxlint.model.agent import Agent, Check

_NEUTRAL_CHECKS: dict[str, Check] = {
    "max-lines": budgets.check_max_lines,
    "file-tokens": budgets.check_file_tokens,
    "project-tokens": budgets.check_project_tokens,
    "baseline-tokens": budgets.check_baseline_tokens,
    "growth-tokens": budgets.check_growth_tokens,
    "read-tokens": reads.check_read_tokens,
    "secret-in-context": secrets.check_secret_in_context,
    "ordered-read": ordered_reads.check_ordered_read,
    "duplicate-text": duplicates.check_duplicate_text,
    "derivable-text": derivable.check_derivable_text,
    "unclosed-block": markup.check_unclosed_block,
    "visible-comment": markup.check_visible_comment,
    "stale-reference": stale.check_stale_reference,
    "bad-waiver": suppressions.check_bad_waiver,
}


def get_checks(agent: Agent) -> dict[str, Check]:
    """Return the check of each rule that applies to `agent`, by rule id."""
    return _NEUTRAL_CHECKS | dict(agent.get_checks())
