"""`ctxlint count`: counts the tokens and lines of arbitrary files."""

import sys
from typing import Any, NamedTuple

import click

from ctxlint import tokenizers
from ctxlint.agents import DEFAULT_AGENT
from ctxlint.cli import options
from ctxlint.cli.output import print_data, print_stderr, print_text
from ctxlint.errors import CtxlintError
from ctxlint.filesystem.tree import MAX_READ_BYTES, MAX_READ_MEBIBYTES
from ctxlint.parsers.characters import count_lines
from ctxlint.parsers.json_text import format_indented_json
from ctxlint.reporters.terminal import sanitize_line


class _FileCounts(NamedTuple):
    path: str
    token_count: int
    line_count: int


@click.command("count")
@click.argument("files", metavar="[FILE]...", nargs=-1)
@options.build_format_option()
@options.model
@options.tokenizer
def command(files: tuple[str, ...], output_format: str, model: str | None, tokenizer: str | None) -> None:
    """Count the tokens and lines of any files, or of standard input."""
    model_info = DEFAULT_AGENT.models.resolve_model(model)
    if model_info.assumption and not tokenizer:
        print_stderr(model_info.assumption)
    tokenizer_name = tokenizer or model_info.tokenizer
    count_tokens = tokenizers.get_token_counter(tokenizer_name)
    rows = []
    for path in files or ("-",):
        text = _read_text(path)
        # In a message to Claude, trailing line breaks are not billed.
        billed_text = text.rstrip("\r\n") if tokenizer_name in tokenizers.CLAUDE_TOKENIZERS else text
        rows.append(_FileCounts(path, count_tokens(billed_text), count_lines(text)))
    if output_format == "json":
        print_data(format_indented_json(_serialize_counts(rows, tokenizer_name)))
    else:
        print_text(_render_table(rows, tokenizer_name))


def _serialize_counts(rows: list[_FileCounts], tokenizer_name: str) -> dict[str, Any]:
    files = [{"path": row.path, "tokens": row.token_count, "lines": row.line_count} for row in rows]
    return {"tokenizer": tokenizer_name, "files": files}


def _render_table(rows: list[_FileCounts], tokenizer_name: str) -> str:
    if len(rows) > 1:
        total = _FileCounts("total", sum(row.token_count for row in rows), sum(row.line_count for row in rows))
        rows = [*rows, total]
    heading = f"{'tokens':>9} {'lines':>7}  ({tokenizer_name})\n"
    return heading + "".join(f"{row.token_count:>9,} {row.line_count:>7,}  {sanitize_line(row.path)}\n" for row in rows)


def _read_text(path: str) -> str:
    """Read the file at `path`, or stdin if it is `-`, as UTF-8. Warn on stderr if the content is not UTF-8 text."""
    if path == "-":
        content = sys.stdin.buffer.read(MAX_READ_BYTES + 1)
    else:
        with open(path, "rb") as file:
            content = file.read(MAX_READ_BYTES + 1)
    if len(content) > MAX_READ_BYTES:
        raise CtxlintError(f"{path} is over {MAX_READ_MEBIBYTES} MiB; count it in parts")
    text = content.decode("utf-8-sig", "replace")
    has_replaced_bytes = text.count("\ufffd") != content.count("\ufffd".encode())
    if has_replaced_bytes or "\0" in text:
        print_stderr(
            f"{path} is not UTF-8 text. It is counted as UTF-8, which is how {DEFAULT_AGENT.display_name} reads it."
        )
    return text
