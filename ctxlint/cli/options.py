"""Options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

type Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

COMMON_FORMATS = ("text", "json")

path = click.argument("path", default=".")
model = click.option(
    "--model", metavar="ID", help="A model id or alias. Default: the project's setting, else Claude Code's."
)
tokenizer = click.option(
    "--tokenizer", metavar="NAME", help="claude-4.7, claude-3, or a tiktoken encoding such as o200k_base."
)
mode = click.option(
    "--mode",
    type=click.Choice(["interactive", "print"]),
    default="interactive",
    show_default=True,
    help="How Claude Code runs: in a terminal, or as `claude -p`.",
)
user = click.option("--user", is_flag=True, help="Include your user-scope memory, settings and plugins.")
read = click.option(
    "--read", "read_paths", metavar="FILE", multiple=True, help="Include what loads when the model reads FILE."
)
since = click.option("--since", metavar="REF", help="Compare with a git revision; only what is new or worse fails.")
show_all = click.option("--all", "show_all", is_flag=True, help="Do not truncate or filter the text output.")


def build_format_option(*extra_formats: str) -> Decorator:
    """Return a `--format` option that accepts `COMMON_FORMATS` and `extra_formats`."""
    return click.option(
        "--format",
        "output_format",
        type=click.Choice([*COMMON_FORMATS, *extra_formats]),
        default="text",
        show_default=True,
    )
