"""Renders the output of `ctxlint explain`: the page of a rule, and the list of rules."""

from ctxlint.reporters.terminal import Terminal
from ctxlint.rulebook import RuleMetadata

_ID_WIDTH = 21
_SEVERITY_WIDTH = 8


def _format_defaults(rule: RuleMetadata) -> str:
    defaults: list[str] = [rule.severity]
    defaults += [f"{name} {value:,}" for name, value in rule.default_options.items()]
    if rule.is_fixable:
        defaults.append("some fixable with --fix")
    return ", ".join(defaults)


def render_rule_page(rule: RuleMetadata) -> str:
    title, _, body = rule.page.partition("\n")
    return f"{title}\n\n{rule.summary}. Default: {_format_defaults(rule)}.\n{body}"


def render_rule_list(rules: list[RuleMetadata], terminal: Terminal) -> str:
    lines = []
    for rule in rules:
        label = rule.id.ljust(_ID_WIDTH) + terminal.apply_style(rule.severity.ljust(_SEVERITY_WIDTH), rule.severity)
        if terminal.wraps_lines and _ID_WIDTH + _SEVERITY_WIDTH + len(f" {rule.summary}") > terminal.columns:
            lines += [label.rstrip(), *terminal.wrap_text(rule.summary, indent=2)]
        else:
            lines.append(f"{label} {rule.summary}")
    return "\n".join(lines) + "\n"


def render_markdown_index(rules: list[RuleMetadata]) -> str:
    """Return the text of docs/rules.md."""
    lines = [
        "# Rules",
        "",
        (
            "`ctxlint explain RULE` prints a rule's page, and [Configuration](configuration.md) shows how to change "
            "or suppress it."
        ),
        "This list is written by `ctxlint explain --format markdown`.",
        "",
        "| Rule | Reports | Default |",
        "|---|---|---|",
        *(f"| [{rule.id}](../rules/{rule.id}.md) | {rule.summary} | {_format_defaults(rule)} |" for rule in rules),
    ]
    return "\n".join(lines) + "\n"
