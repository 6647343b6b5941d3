"""Finds the files that do not load, but that loaded text refers the model to.

A document is included wherever its path appears. Any other file is included if it is attached, if its path appears in
a line with a `read-verb` term, or if it belongs to the skill that refers to it.
"""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.config.options import Config
from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree
from ctxlint.model.context import Context
from ctxlint.model.document import Document
from ctxlint.model.sources import MEMORY_KINDS, Source, SourceKind
from ctxlint.secrets.env_file import is_env_file
from ctxlint.words import load_builtin_terms

MAX_REFERENCE_DEPTH = 3  # the length of a chain of references from loaded text
MAX_FILE_BYTES = 4 * 1024 * 1024  # the number of bytes read from one file
_DOCUMENT_SUFFIXES = (".md", ".mdx", ".mdc", ".markdown", ".txt", ".rst", ".adoc")
# Each pattern starts with a literal, which is fast to search for. The rest of the path is found from there.
_DOCUMENT_SUFFIX = rf"\.(?:{'|'.join(suffix[1:] for suffix in _DOCUMENT_SUFFIXES)})(?![A-Za-z0-9_])"
_ANY_SUFFIX = r"\.[A-Za-z][A-Za-z0-9]{0,7}(?![A-Za-z0-9_/-]|\.[A-Za-z])|/(?![\w-]|\.\w)"  # of a file, or of a directory
_REVERSED_PATH = r"[\w./%~+*-]*"
_OPENING_DELIMITERS = {"`": "`", ">": "<", '"': '"'}
_MAX_PATH_LENGTH = 300


class ReferencedFile(NamedTuple):
    document: Document
    referrer: str  # the loaded file at the start of the chain of references


class _Referrer(NamedTuple):
    """A text whose references are yet to be followed."""

    text: str
    source: Source  # the loaded source at the start of the chain of references
    base_directories: tuple[str, ...]  # the directories against which a relative path is resolved
    depth: int


def find_referenced_files(context: Context, sources: list[Source], config: Config) -> Iterator[ReferencedFile]:
    """Yield each file that `sources` refer to, directly or transitively, once. Files of `sources` are excluded."""
    tree = context.environment.tree
    visited = {source.document.real_path for source in sources if source.document}
    queue = deque(_create_referrer(context, source) for source in sources if source.document)
    while queue:
        referrer = queue.popleft()
        for real_path in _resolve_references(tree, referrer, config):
            if real_path in visited:
                continue
            visited.add(real_path)
            if document := _read_document(context, real_path):
                yield ReferencedFile(document, referrer.source.path)
                if referrer.depth + 1 < MAX_REFERENCE_DEPTH and real_path.endswith(_DOCUMENT_SUFFIXES):
                    directories = tuple(dict.fromkeys([paths.get_parent(real_path), *referrer.base_directories]))
                    queue.append(_Referrer(document.text, referrer.source, directories, referrer.depth + 1))
    for source in context.sources:
        real_path = tree.from_display_path(source.path) if source.kind is SourceKind.ATTACHMENT else ""
        if real_path and real_path not in visited and (document := _read_document(context, real_path)):
            visited.add(real_path)
            yield ReferencedFile(document, source.root_file)


def _create_referrer(context: Context, source: Source) -> _Referrer:
    assert source.document
    tree, directory = context.environment.tree, paths.get_parent(source.document.real_path)
    ancestors = (
        paths.list_directories_down_to(directory, tree.root) if paths.is_inside(directory, tree.root) else [tree.root]
    )
    directories = [directory, *ancestors, context.environment.working_directory]
    if source.kind not in MEMORY_KINDS:
        return _Referrer(source.document.text, source, tuple(dict.fromkeys(directories)), depth=0)
    symlink_directory = paths.get_parent(tree.from_display_path(source.name))
    return _Referrer(source.text, source, tuple(dict.fromkeys([*directories, symlink_directory])), depth=0)


def _resolve_references(tree: FileTree, referrer: _Referrer, config: Config) -> Iterator[str]:
    """Yield the real path of each file that `referrer` refers to."""
    text, kind, directory = referrer.text, referrer.source.kind, referrer.base_directories[0]
    raw_paths = _find_paths(text, _DOCUMENT_SUFFIX)
    if kind in MEMORY_KINDS and referrer.depth <= 1:
        raw_paths += _find_paths("\n".join(_select_read_verb_lines(text, config)), _ANY_SUFFIX)
    for raw_path in dict.fromkeys(raw_paths):
        yield from _resolve_path(tree, raw_path, referrer.base_directories)
    if kind is SourceKind.SKILL and referrer.depth == 0 and len(tree.list_directory(directory)) > 1:
        for raw_path in dict.fromkeys(_find_paths(text, _ANY_SUFFIX)):
            real_paths = _resolve_path(tree, raw_path, (directory, tree.root))
            yield from (real_path for real_path in real_paths if paths.is_inside(real_path, directory))


def _select_read_verb_lines(text: str, config: Config) -> list[str]:
    """Return the lines of `text` that contain a `read-verb` term and may contain a path."""
    lowercase_text = text.lower()
    terms = (*load_builtin_terms("read-verb"), *config.extra_words.get("read-verb", ()))
    stems = [stem for term in terms if (stem := term.strip(" *").lower()) and stem in lowercase_text]
    lines = (line for line in text.split("\n") if "." in line or "/" in line)
    return [
        line
        for line in lines
        if any(map(line.lower().__contains__, stems)) and config.get_word_matcher("read-verb").find_longest_term(line)
    ]


def _find_paths(text: str, suffix_pattern: str) -> list[str]:
    """Return each part of `text` that ends in `suffix_pattern` and may be a path."""
    raw_paths = []
    for suffix in re.finditer(suffix_pattern, text):
        preceding_text = text[max(suffix.start() - _MAX_PATH_LENGTH, 0) : suffix.start()].rpartition("\n")[2]
        reversed_match = re.match(_REVERSED_PATH, preceding_text[::-1])
        assert reversed_match
        stems = [reversed_match[0][::-1].lstrip("*")]
        if not stems[0].isascii():  # Chinese has no space before a path
            stems.append(re.sub(r"^[^\x00-\x7f]+", "", stems[0]))
        if opening := _OPENING_DELIMITERS.get(text[suffix.end() : suffix.end() + 1]):  # such a path may have spaces
            stems.append(preceding_text.rpartition(opening)[2])
        raw_paths += [stem + suffix[0] for stem in stems if stem]
    return raw_paths


def _resolve_path(tree: FileTree, raw_path: str, base_directories: tuple[str, ...]) -> list[str]:
    """Return the real paths that `raw_path` may resolve to. A directory, or `*` in it, expands to its documents.

    A `.env` file is excluded: secrets belong in it, and instructions refer to it for that reason.
    """
    path = paths.decode_percent_escapes(raw_path).partition("/*")[0]
    if not path.isprintable() or not path.strip("./"):
        return []
    candidates = [paths.join(directory, path.lstrip("/")) for directory in base_directories]
    if tree.home and path.startswith(("~/", "/")):
        candidates.append(tree.from_display_path(path))
    for candidate in [candidate for candidate in candidates if tree.is_directory(candidate)]:
        candidates += [
            f"{candidate}/{name}" for name in tree.list_directory(candidate) if name.endswith(_DOCUMENT_SUFFIXES)
        ]
    return [
        resolved.real_path
        for resolved in map(tree.resolve_path, candidates)
        if resolved.kind == "file" and not is_env_file(resolved.real_path)
    ]


def _read_document(context: Context, real_path: str) -> Document | None:
    """Return the document at `real_path`, or None if the file is empty, unreadable or binary."""
    tree = context.environment.tree
    try:
        content = tree.file_system.read_bytes(real_path, MAX_FILE_BYTES) if tree.is_file(real_path) else b""
    except OSError:
        return None
    is_text = content and b"\0" not in content
    return (
        Document(context.environment.dialect, tree.to_display_path(real_path), real_path, content) if is_text else None
    )
