"""`ctxlint show`: prints the text that the project adds to a request."""

import click

from ctxlint.cli import options
from ctxlint.cli.output import print_data, print_stderr, print_text
from ctxlint.cli.targets import find_target
from ctxlint.model.context import load_context
from ctxlint.model.request import SessionMode
from ctxlint.model.sources import SourceKind
from ctxlint.reporters import show_text, terminal
from ctxlint.reporters.json_report import format_masked_json, serialize_source, serialize_unmeasured


@click.command("show")
@options.path
@options.build_format_option()
@options.model
@options.tokenizer
@options.mode
@options.user
@options.read
def command(
    path: str,
    output_format: str,
    model: str | None,
    tokenizer: str | None,
    mode: SessionMode,
    user: bool,
    read_paths: tuple[str, ...],
) -> None:
    """Print the text that the project adds to a request, with secrets masked."""
    target = find_target(path)
    request = target.build_request(model, tokenizer, mode, read_paths)._replace(is_launch_only=True)
    context = load_context(target.get_environment(user), request)
    sources = [source for source in context.get_launch_sources() + context.read_sources if source.text]
    if output_format == "json":
        texts = show_text.mask_source_texts(sources)
        entries = [serialize_source(source) | {"text": text} for source, text in zip(sources, texts, strict=True)]
        unmeasured = [serialize_unmeasured(item) for item in context.unmeasured]
        print_data(format_masked_json({"sources": entries, "unmeasured": unmeasured}))
        return
    print_text(show_text.render_sources(sources, terminal.detect_terminal()))
    for item in context.unmeasured:
        print_stderr(f"not shown: {item.kind} {item.name} ({item.reason})")
    for source in context.get_launch_sources():
        if source.kind is SourceKind.HOOK and source.token_count:
            print_stderr(f"not shown: hook {source.name} (a snapshot keeps only its size)")
