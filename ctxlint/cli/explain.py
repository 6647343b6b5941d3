"""`ctxlint explain`: prints the documentation of the rules."""

from typing import Any

import click

from ctxlint import rulebook
from ctxlint.cli import options
from ctxlint.cli.output import print_data, print_text
from ctxlint.errors import CtxlintError, format_suggestion
from ctxlint.parsers.json_text import format_indented_json
from ctxlint.reporters import rule_pages, terminal


@click.command("explain")
@click.argument("rule_id", metavar="[RULE]", required=False)
@options.build_format_option("markdown")
def command(rule_id: str | None, output_format: str) -> None:
    """Print a rule's documentation, or the list of rules."""
    if rule_id:
        _print_rule_page(rule_id, output_format)
    else:
        _print_rule_list(output_format)


def _print_rule_page(rule_id: str, output_format: str) -> None:
    if rule_id not in rulebook.list_rule_ids():
        raise CtxlintError(f"unknown rule '{rule_id}'{format_suggestion(rule_id, rulebook.list_rule_ids())}")
    rule = rulebook.get_rule(rule_id)
    if output_format == "json":
        print_data(format_indented_json(_serialize_rule(rule)))
    else:
        print_text(rule_pages.render_rule_page(rule))


def _print_rule_list(output_format: str) -> None:
    rules = [rulebook.get_rule(rule_id) for rule_id in rulebook.list_rule_ids()]
    if output_format == "json":
        print_data(format_indented_json({"rules": [_serialize_rule(rule) for rule in rules]}))
    elif output_format == "markdown":
        print_data(rule_pages.render_markdown_index(rules))
    else:
        print_text(rule_pages.render_rule_list(rules, terminal.detect_terminal()))


def _serialize_rule(rule: rulebook.RuleMetadata) -> dict[str, Any]:
    return {
        "id": rule.id,
        "summary": rule.summary,
        "severity": rule.severity,
        "fixable": rule.is_fixable,
        "options": rule.default_options,
        "page": rule.page,
        "unit": rule.unit,
        "is_total": rule.is_project_wide,
        "is_budget": rule.is_budget,
    }
