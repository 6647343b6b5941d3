"""Lists the launch budgets that a context exceeds."""

from typing import NamedTuple

from ctxlint import rulebook
from ctxlint.config.options import Config
from ctxlint.engine.findings import audit_context
from ctxlint.model.context import Context


class Excess(NamedTuple):
    rule: str
    size: int
    limit: int
    unit: str
    files: tuple[str, ...]  # a file and its imports; empty for a total

    @property
    def over(self) -> int:
        return self.size - self.limit


def find_excesses(context: Context, config: Config) -> list[Excess]:
    excesses = []
    for finding in audit_context(context, config, rule_ids=rulebook.list_budget_rule_ids()).findings:
        if not finding.is_on_demand and finding.severity != "info":
            rule_id = finding.rule_id
            files = () if finding.is_project_wide else (finding.path, *finding.related_paths)
            limit = config.get_effective_value(rule_id, "limit", files[0] if files else None)
            excesses.append(Excess(rule_id, finding.size, limit, rulebook.get_rule(rule_id).unit, files))
    return excesses


def counts_toward(path: str, excesses: list[Excess]) -> bool:
    return any(not excess.files or path in excess.files for excess in excesses)
