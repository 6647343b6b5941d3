"""Finds the files that a session can reach from the launch context, by loading them or following a path."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree
from ctxlint.model.context import Context
from ctxlint.model.document import Document, read_document
from ctxlint.model.sources import LISTED_KINDS, MEMORY_KINDS, Source
from ctxlint.parsers.globs import IgnoreMatcher, parse_scope_patterns
from ctxlint.parsers.markdown import strip_html_comments

MAX_REFERENCE_DEPTH = 3
MAX_REACHABLE_FILES = 2000
TEXT_EXTENSIONS = (".md", ".mdx", ".mdc", ".txt", ".rst")
_MAX_PATH_LENGTH = 300
_PATH_PATTERNS = (
    r"[\w./%-]+",
    r"(?a)[\w./%-]+",  # Chinese and Japanese put no space before a path
    r"(?<=`)[^`\n]+(?=`)",
    r"(?<=\]\()[^()#\n]+",
    r"(?<=<)[^<>#\n]+",
)


def get_launch_documents(context: Context) -> dict[str, Document]:
    """Return the memory files that load at launch, by display path."""
    sources = (source for source in context.get_launch_sources() if source.kind in MEMORY_KINDS)
    return {source.path: source.document for source in sources if source.document}


def find_reachable_documents(context: Context, old_launch_paths: Iterable[str]) -> dict[str, Document]:
    """Return the memory files that can load, the listed skills and subagents, and the files that those reference.

    A referenced file must have one of `TEXT_EXTENSIONS`, or the name of one of `old_launch_paths`.
    """
    suffixes = (*TEXT_EXTENSIONS, *{paths.get_name(path) for path in old_launch_paths if not is_text_path(path)})
    documents = get_launch_documents(context)
    for source in context.sources:
        is_listed = source.kind in LISTED_KINDS and source.trigger == "launch"
        if source.document and (
            is_listed or (source.kind in MEMORY_KINDS and _can_load(context.environment.tree, source))
        ):
            documents.setdefault(source.path, source.document)
    frontier = list(documents.values())
    for _ in range(MAX_REFERENCE_DEPTH):
        referenced = dict.fromkeys(path for source in frontier for path in _iter_references(context, source, suffixes))
        new_paths = [path for path in referenced if context.environment.tree.to_display_path(path) not in documents]
        del new_paths[max(MAX_REACHABLE_FILES - len(documents), 0) :]
        frontier = [document for path in new_paths if (document := read_document(context.environment, path))]
        documents |= {document.path: document for document in frontier}
    return documents


def is_text_path(path: str) -> bool:
    return path.endswith(TEXT_EXTENSIONS)


def _can_load(tree: FileTree, source: Source) -> bool:
    """Return whether `source` has a trigger. A rule whose `paths` match no file has none."""
    if source.trigger == "never" or not source.scope_base or not source.document:
        return source.trigger != "never"
    patterns = parse_scope_patterns(source.document.fields.get_strings("paths"))
    return not patterns or any(IgnoreMatcher(patterns).filter_files(tree.list_files_below(source.scope_base)))


def _iter_references(context: Context, document: Document, suffixes: tuple[str, ...]) -> Iterator[str]:
    """Yield the real path of each existing file that `document` names, and that ends with one of `suffixes`."""
    tree, text = context.environment.tree, strip_html_comments(document.text)
    directories = dict.fromkeys(
        [paths.get_parent(document.real_path), context.environment.working_directory, tree.root]
    )
    for raw_path in dict.fromkeys(word.rstrip(".") for pattern in _PATH_PATTERNS for word in re.findall(pattern, text)):
        if raw_path.endswith(suffixes) and len(raw_path) <= _MAX_PATH_LENGTH:
            for directory in directories:
                real_path, kind = tree.resolve_path(paths.join(directory, unquote(raw_path).lstrip("/")))
                if kind == "file":
                    yield real_path
