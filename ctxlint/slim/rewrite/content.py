"""Encodes the lines of an output file as bytes, preserving the BOM, front matter and line endings."""

import re

from ctxlint.filesystem import paths
from ctxlint.filesystem.layout import FileLayout
from ctxlint.model.document import Document
from ctxlint.slim.rewrite.layout import Line, OutputFile, SourceLine
from ctxlint.slim.rewrite.relink import Relinker


def render_content(output: OutputFile, relinker: Relinker, relinked_content: bytes | None) -> bytes:
    """Return the bytes of `output`. `relinked_content` is that of the file that it extends, with updated links."""
    texts = [_render_line(line, output, relinker) for line in output.lines]
    if output.original:
        line_indexes = [
            line.line_index if isinstance(line, SourceLine) and line.file is output.original else None
            for line in output.lines
        ]
        return _replace_body(output.original.document, texts, line_indexes)
    source = next((line.file.document for line in output.lines if isinstance(line, SourceLine)), None)
    model = output.appended_to or source
    line_end = _detect_line_end(model) if model else "\n"
    content = "".join(text + line_end for text in texts).encode()
    if not output.appended_to:
        return content
    old_content = relinked_content or output.appended_to.content
    return old_content + line_end.encode() * (1 if old_content.endswith(b"\n") else 2) + content


def _render_line(line: Line, output: OutputFile, relinker: Relinker) -> str:
    if isinstance(line, str):
        return line
    document = line.file.document
    text = relinker.rewrite_links(document, line.line_index, output.real_path)
    text = relinker.rewrite_imports(text, document, line.line_index, output.import_base)
    if line.title_prefix is None:
        return text
    if re.fullmatch(r" *-+\s*", text):  # the underline of a setext heading
        return text.replace("-", "=")
    return re.sub(r"^ *#+[ \t]+", lambda _: f"# {line.title_prefix}", text)


def _detect_line_end(document: Document) -> str:
    return "\r\n" if document.content.count(b"\r\n") > document.content.count(b"\n") / 2 else "\n"


def _replace_body(document: Document, texts: list[str], line_indexes: list[int | None]) -> bytes:
    """Return `texts` below the BOM and front matter of `document`. Each old line keeps its own line end."""
    markdown, raw = document.markdown, document.content.decode().split("\n")
    head, body = raw[: markdown.first_line_number - 1], raw[markdown.first_line_number - 1 :]
    # A BOM, or the end of the front matter, may share the body's first line.
    lead = body[0].removesuffix("\r").removesuffix(markdown.lines[0])
    old_ends = {line_index: "\r\n" if line.endswith("\r") else "\n" for line_index, line in enumerate(body[:-1])}
    line_end = _detect_line_end(document)
    ended = [
        text + (line_end if line_index is None else old_ends.get(line_index, line_end))
        for text, line_index in zip(texts[:-1], line_indexes, strict=False)
    ]
    return ("".join(f"{line}\n" for line in head) + lead + "".join(ended + texts[-1:])).encode()


def update_links(document: Document, moved_from: set[str], relinker: Relinker, layout: FileLayout) -> bytes:
    """Return the content of `document` with its links to moved headings updated."""
    names = {*layout.shared_memory_files, *map(paths.get_name, moved_from)}
    if not re.search("|".join(f"{re.escape(name)}#" for name in names), document.text) or document.first_invalid_line:
        return document.content
    line_indexes = range(len(document.markdown.lines))
    return _replace_body(
        document,
        [relinker.rewrite_links(document, line_index, document.real_path) for line_index in line_indexes],
        list(line_indexes),
    )
