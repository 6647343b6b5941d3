"""`ctxlint budget`: reports the token count and the cost of everything that the agent loads."""

import click

from ctxlint.cli import options
from ctxlint.cli.output import print_data, print_text
from ctxlint.cli.targets import find_target
from ctxlint.engine.breakdown import build_breakdown
from ctxlint.engine.pipeline import run_audit
from ctxlint.model.request import SessionMode
from ctxlint.reporters import budget_html, budget_markdown, budget_text, terminal
from ctxlint.reporters.json_report import format_masked_json, serialize_budget
from ctxlint.slim.result import list_suggestions


@click.command("budget")
@options.path
@options.build_format_option("markdown", "html")
@options.model
@options.tokenizer
@options.mode
@options.user
@options.read
@options.since
@options.show_all
def command(
    path: str,
    output_format: str,
    model: str | None,
    tokenizer: str | None,
    mode: SessionMode,
    user: bool,
    read_paths: tuple[str, ...],
    since: str | None,
    show_all: bool,
) -> None:
    """Show the tokens of each source, when it loads, and the cost."""
    target = find_target(path)
    request = target.build_request(model, tokenizer, mode, read_paths)
    audit = run_audit(
        target.project, target.get_environment(user), request, since, with_findings=output_format == "json"
    )
    audit = audit.with_subagent_requests()
    breakdown = build_breakdown(audit.context, audit.config)
    if output_format == "text":
        print_text(budget_text.render_report(audit, breakdown, terminal.detect_terminal(), show_all))
    elif output_format == "markdown":
        print_data(budget_markdown.render_report(audit, breakdown, show_all))
    elif output_format == "json":
        print_data(
            format_masked_json(serialize_budget(audit, breakdown, list_suggestions(audit.context, audit.config)))
        )
    else:
        print_data(budget_html.render_page(audit, breakdown, list_suggestions(audit.context, audit.config)))
