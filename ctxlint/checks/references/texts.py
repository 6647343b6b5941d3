"""Selects the files whose references are checked, and the base directories for their relative paths."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from ctxlint.checks.pointers import iter_heading_pointers
from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree
from ctxlint.model.context import Context
from ctxlint.model.document import Document, get_cached_document
from ctxlint.model.sources import SourceKind

_INDEXED_PATH = r"`([^`]+\.md)`|\]\(([^()\s]+\.md)\)"
_HISTORY = r"(?i)(?:changelog|changes|history)\.md"  # it names what was there at the time


class Role(Enum):
    MEMORY = auto()  # it describes this repository
    MOVED = auto()  # so does this: `slim` took it out of a memory file
    COMMAND = auto()  # it is the project's own, but often names what it is to make
    SKILL = auto()  # it may speak of any project, so only its own files are looked for


class Text(NamedTuple):
    document: Document
    role: Role
    bases: list[str]  # the folders that its paths may start from, its own first


def checked_texts(context: Context) -> list[Text]:
    texts: dict[str, Text] = {}
    for text in _candidates(context):
        document = text.document
        is_ours = paths.get_extension(document.path) == "md" and paths.is_inside(
            document.real_path, context.environment.tree.root
        )
        is_history = re.match(_HISTORY, paths.get_name(document.path))
        if is_ours and not is_history and not document.markdown.is_too_large:
            texts.setdefault(document.real_path, text)
    return list(texts.values())


def _candidates(context: Context) -> Iterator[Text]:
    tree = context.environment.tree
    memory = [
        # The last base is the folder of the link through which the file loads.
        Text(document, Role.MEMORY, [*_upwards(tree, document), paths.get_parent(tree.from_display_path(source.name))])
        for source, document in context.iter_memory_documents()
    ]
    yield from memory
    for text in memory:
        yield from _indexed(context, text)
    for source in context.sources:
        if source.kind is SourceKind.COMMAND and source.document and not source.plugin:
            yield Text(
                source.document, Role.COMMAND, [*_upwards(tree, source.document), context.environment.working_directory]
            )
    for _, document in context.iter_documents(SourceKind.SKILL):
        yield Text(document, Role.SKILL, _upwards(tree, document))


def _upwards(tree: FileTree, document: Document) -> list[str]:
    return paths.list_directories_down_to(paths.get_parent(document.real_path), tree.root)[::-1]


def _indexed(context: Context, text: Text) -> Iterator[Text]:
    """Yield the files that `slim` extracted from `text`. Their paths still start where they did before the move."""
    tree = context.environment.tree
    pointer_paths = [path for _, path in iter_heading_pointers(text.document.markdown)]
    for written in [*pointer_paths, *_index_entries(text.document)]:
        places = (tree.resolve_path(paths.join(base, written)) for base in text.bases)
        real = next((place.real_path for place in places if place.kind == "file"), "")
        if paths.is_inside(real, tree.root) and (content := tree.read_text(real)):
            document = get_cached_document(context.environment, tree.to_display_path(real), real, content.encode())
            yield Text(document, Role.MOVED, [*_upwards(tree, document), *text.bases])


def _index_entries(document: Document) -> Iterator[str]:
    for directive in document.directives:
        if directive.verb == "index":
            for line in takewhile(lambda line: not line.startswith("#"), document.lines[directive.line_number :]):
                yield from (in_code or linked for in_code, linked in re.findall(_INDEXED_PATH, line))
