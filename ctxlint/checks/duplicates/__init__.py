"""The rule `duplicate-text`: text that the agent sends twice."""

from collections.abc import Iterator

from ctxlint.checks.duplicates.text import report_duplicate_passages
from ctxlint.config.options import RuleOptions
from ctxlint.model.agent import Check
from ctxlint.model.context import Context
from ctxlint.model.findings import Finding


def check_duplicate_text(
    context: Context, options: RuleOptions, extra_checks: tuple[Check, ...] = ()
) -> Iterator[Finding]:
    """Yield the duplicate passages and the findings of `extra_checks` that have at least `limit` tokens."""
    for check in (report_duplicate_passages, *extra_checks):
        for finding in check(context, options):
            if finding.token_count >= options.get_limit(finding.path):
                yield finding
