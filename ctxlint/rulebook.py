"""Reads the rule pages in `rules/`, whose front matter holds each rule's metadata."""

import os
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from ctxlint.model.findings import Severity
from ctxlint.parsers import yaml12

_PACKAGE_DIRECTORY = os.path.dirname(__file__)
# The wheel installs the directory as ctxlint/_rules. In a checkout it is next to the package.
RULES_DIRECTORY = next(
    path for path in (f"{_PACKAGE_DIRECTORY}/_rules", f"{_PACKAGE_DIRECTORY}/../rules") if os.path.isdir(path)
)
_DEFAULT_LIMIT_STEP = 100


class Measurement(StrEnum):
    """The values of the `measures` key: what the `size` of a rule's findings measures."""

    FILE = "file"  # one memory file or rule, with its imports
    SOURCE = "source"  # one description, skill body, import or MCP server
    READ = "read"  # everything that reading one file loads
    PROJECT = "project"  # everything that the project adds at launch
    BASELINE = "baseline"  # the project's tokens, the user's, and the agent's built-in prompt
    LISTING = "listing"  # the skill listing
    GROWTH = "growth"  # the tokens that one change adds at launch


class RuleMetadata(NamedTuple):
    """The front matter and the body of one rule's page."""

    id: str
    summary: str
    severity: Severity
    priority: int  # findings of one severity are sorted by ascending priority
    is_fixable: bool
    default_options: dict[str, int]
    page: str
    unit: str  # the unit of a finding's `size`: tokens, lines or characters
    is_project_wide: bool  # it is about the whole project, so no exclude, override or suppression applies
    is_budget: bool  # one of the budgets that `slim` and `init` work toward
    measures: Measurement | None
    limit_step: int  # `init` rounds a limit up to a multiple of this
    checks_fixtures: bool  # its findings are also reported in fixtures and templates
    quotes_text: bool  # its messages quote file text, so the file's secrets must be masked in them
    truncation_key: str  # the `key` prefix of its findings that report a file that is truncated on a read
    exemption_lists: tuple[str, ...]  # the word lists whose terms suppress its findings


def read_rules_file(name: str) -> str:
    """Return the text of the file `name`, which is relative to `RULES_DIRECTORY`."""
    with open(f"{RULES_DIRECTORY}/{name}", encoding="utf-8") as file:  # PYTHONUTF8=0 disables UTF-8 mode
        return file.read()


@cache
def list_rule_ids() -> list[str]:
    return sorted(name.removesuffix(".md") for name in os.listdir(RULES_DIRECTORY) if name.endswith(".md"))


@cache
def get_rule(rule_id: str) -> RuleMetadata:
    front_matter, _, page = read_rules_file(f"{rule_id}.md").removeprefix("---\n").partition("---\n")
    fields = dict(yaml12.parse_document(front_matter).value)
    return RuleMetadata(
        id=rule_id,
        summary=fields.pop("summary"),
        severity=fields.pop("severity"),
        priority=fields.pop("priority"),
        is_fixable=fields.pop("fixable", False),
        unit=fields.pop("unit", ""),
        is_project_wide=fields.pop("total", False),
        is_budget=fields.pop("budget", False),
        measures=Measurement(fields.pop("measures")) if "measures" in fields else None,
        limit_step=fields.pop("limit_step", _DEFAULT_LIMIT_STEP),
        checks_fixtures=fields.pop("checks_fixtures", False),
        quotes_text=fields.pop("quotes_text", False),
        truncation_key=fields.pop("truncation_key", ""),
        # Separated by spaces, because parsing a YAML list would import PyYAML in every run.
        exemption_lists=tuple(fields.pop("exemption_lists", "").split()),
        default_options=fields,  # every remaining key is a configurable option
        page=page,
    )


def list_budget_rule_ids() -> list[str]:
    return [rule_id for rule_id in list_rule_ids() if get_rule(rule_id).is_budget]
