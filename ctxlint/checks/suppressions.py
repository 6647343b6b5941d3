"""The `bad-waiver` rule: `ctxlint:` directives that are invalid or have no effect."""

from collections.abc import Iterator

from ctxlint import rulebook
from ctxlint.config.options import RuleOptions
from ctxlint.errors import format_suggestion
from ctxlint.model.context import Context
from ctxlint.model.findings import Finding
from ctxlint.model.sources import LISTED_KINDS, MEMORY_KINDS
from ctxlint.parsers.directives import DIRECTIVE_VERBS, MARKER_VERBS


def check_bad_waiver(context: Context, options: RuleOptions) -> Iterator[Finding]:
    for source, document in context.iter_documents(*MEMORY_KINDS, *LISTED_KINDS):
        for directive in document.directives:
            unknown_rules = [rule for rule in directive.rules if rule not in rulebook.list_rule_ids()]
            if directive.verb not in DIRECTIVE_VERBS:
                message = (
                    "ctxlint has no directive "
                    f"'{directive.verb}'{format_suggestion(directive.verb, list(DIRECTIVE_VERBS))}"
                )
            elif not directive.is_block:
                message = (
                    "This directive does nothing, and is sent to the model. Put it on a line of its own, unindented."
                )
            elif unknown_rules:
                message = (
                    "Cannot suppress unknown rule "
                    f"'{unknown_rules[0]}'{format_suggestion(unknown_rules[0], rulebook.list_rule_ids())}"
                )
            elif directive.verb not in MARKER_VERBS and not directive.rules:
                message = f"Name the rule to suppress, as in `<!-- ctxlint: {directive.verb} max-lines -->`."
            else:
                continue
            yield Finding(source.path, directive.line_number, message, key=" ".join([directive.verb, *directive.rules]))
