"""The `ordered-read` rule: files that are not loaded at launch, but that the model is told to read in every session."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ctxlint.checks.read_instructions import ReadInstructionFinder
from ctxlint.config.options import Config, RuleOptions
from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree
from ctxlint.model.context import Context
from ctxlint.model.document import Document
from ctxlint.model.findings import Finding, Span
from ctxlint.model.sources import MEMORY_KINDS
from ctxlint.parsers.characters import trim_whitespace

MAX_COUNTED_BYTES = 262_144  # the rest of a larger file is not counted


class OrderedRead(NamedTuple):
    """A file that the model is instructed to read in every session."""

    path: str
    token_count: int
    span: Span  # of the instruction


def check_ordered_read(context: Context, options: RuleOptions) -> Iterator[Finding]:
    for read in find_ordered_reads(context, options.config):
        limit = options.get_limit(read.span.path)
        if read.token_count > limit:
            message = (
                f"Every session is told to read {read.path}, which adds {read.token_count:,} tokens that no launch "
                "budget counts. Say when it is needed, or trim it."
            )
            yield Finding(
                *read.span,
                message,
                key=read.path,
                token_count=read.token_count,
                size=read.token_count,
                related_paths=(read.path,),
            )


def find_ordered_reads(context: Context, config: Config) -> list[OrderedRead]:
    """Return the files that every session is told to read and that are not loaded at launch, largest first."""
    tree = context.environment.tree
    documents = [
        source.document for source in context.get_launch_sources() if source.kind in MEMORY_KINDS and source.document
    ]
    instruction_spans: dict[str, Span] = {}
    for document in documents:
        finder = ReadInstructionFinder(document.markdown, config, partial(_resolve_file, context, document))
        for real_path, line_number in finder.iter_instructions():
            instruction_spans.setdefault(real_path, Span(document.path, line_number))
    loaded_paths = {document.real_path for document in documents}
    reads = [
        OrderedRead(tree.to_display_path(real_path), context.count_tokens(trim_whitespace(text)), span)
        for real_path, span in instruction_spans.items()
        if real_path not in loaded_paths and (text := _read_text(tree, real_path))
    ]
    return sorted(reads, key=lambda read: (-read.token_count, read.path))


def _resolve_file(context: Context, document: Document, raw_path: str) -> str | None:
    """Return the real path of the file `raw_path`: in the working directory, beside `document` or in the root."""
    tree, raw_path = context.environment.tree, paths.decode_percent_escapes(raw_path.strip())
    if not raw_path.isprintable():
        return None
    directories = (context.environment.working_directory, paths.get_parent(document.real_path), tree.root)
    candidates = [paths.join(directory, raw_path.lstrip("/")) for directory in directories]
    if raw_path.startswith("~/"):
        candidates = [tree.from_display_path(raw_path)]
    return next((tree.resolve_path(path).real_path for path in candidates if tree.is_file(path)), None)


def _read_text(tree: FileTree, real_path: str) -> str:
    """Return the text of `real_path`, or an empty string if the file is binary or unreadable."""
    try:
        content = tree.file_system.read_bytes(real_path, MAX_COUNTED_BYTES)
    except OSError:
        return ""
    return "" if b"\0" in content else content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
