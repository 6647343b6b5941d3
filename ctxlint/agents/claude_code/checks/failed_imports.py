"""Finds each `@` mention that is meant to import a file but does not."""

import re
from collections.abc import Iterator
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from ctxlint.agents.claude_code.loader.memory.import_prefilter import may_contain_import
from ctxlint.agents.claude_code.markdown.imports import format_import_path, parse_import_path
from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree
from ctxlint.model.document import Document
from ctxlint.model.findings import Span
from ctxlint.parsers.markdown import MarkdownBlock, blank_code_and_comments

MAX_MENTIONS = 2000  # per file
_MAX_PATH_PREFIXES = 12  # how many prefixes of one word are tried as a path
# An `@` that is neither part of an email address nor escaped, and the text after it.
_MENTION = re.compile(r"@(?<![A-Za-z0-9\\]@)(?=([^\n@]{1,200}))")
# Where a path may end within a word: before punctuation, before adjacent non-ASCII text such as Chinese, or at the end.
_PATH_END = r"[^\w/-]|(?<=[A-Za-z])[^\x00-\x7f]|$"
_PATH_WITH_SPACES = r"""(?x)
      (?:import|include)?\ +["'(]?(\S+\.md)\b             # @import a.md, or @ a.md
    | ["']?([\w./-]+(?:\ [\w./-]+){1,4}?\.md)\b           # @my notes.md
"""
_DIRECTORY_OR_GLOB = r"([\w.][\w./-]*)/(?:\*[\w*./]*)?(?:[.,;:)]|$)"  # @docs/ or @docs/*.md
_NOT_A_REPOSITORY_FILE = r"^~|[*<>{}$\[]|path/to|\.local\."  # a user's own file, a glob or a placeholder


class ImportFailureReason(StrEnum):
    """Why an `@` mention imports nothing. The values are part of finding fingerprints, so they must not change."""

    MISSING = "import-missing"
    NO_SPACE_BEFORE = "import-glued-before"
    NO_SPACE_AFTER = "import-glued-after"
    INVALID_FIRST_CHARACTER = "import-first-character"
    IN_HTML = "import-in-html"
    IN_CODE = "import-in-code"
    RELATIVE_TO_ROOT = "import-from-root"
    ABSOLUTE_PATH = "import-absolute"
    MALFORMED_PATH = "import-spelling"
    DIRECTORY = "import-folder"


class FailedImport(NamedTuple):
    """An `@` mention that is meant as an import but loads nothing."""

    reason: ImportFailureReason
    span: Span
    raw_path: str
    target: str = ""  # the display path of the intended file
    corrected_path: str = ""  # what to write after the `@`


class _ImportMention(NamedTuple):
    block: MarkdownBlock
    span: Span
    preceding_text: str  # the block's text before the `@`
    word: str  # from the `@` to the next space
    rest_of_line: str  # from the `@` to the end of the line


def find_failed_imports(tree: FileTree, document: Document) -> list[FailedImport]:
    if paths.get_extension(document.real_path) not in ("md", "txt", "") or not may_contain_import(tree, document):
        return []
    analyzer = _ImportMentionAnalyzer(tree, document)
    failures = (analyzer.diagnose_mention(mention) for mention in _iter_mentions(document))
    return list({(failure.reason, failure.span, failure.raw_path): failure for failure in failures if failure}.values())


def _iter_mentions(document: Document) -> Iterator[_ImportMention]:
    blocks = (block for block in document.body.blocks if block.kind != "fence" and "@" in block.content)
    matches = (
        (block, match) for block in blocks for match in _MENTION.finditer(blank_code_and_comments(block.content))
    )
    for block, match in islice(matches, MAX_MENTIONS):
        word = re.split(r"(?<!\\)\s", match[1], maxsplit=1)[0]
        # In indented code, a mention looks like an import only if it is alone on its line.
        if block.kind != "code" or re.search(rf"(?m)^[\s*-]*@{re.escape(word)}\s*$", block.content):
            span = Span(document.path, document.body.first_line_number + block.get_line_index(match.start()))
            yield _ImportMention(
                block, span, preceding_text=match.string[: match.start()], word=word, rest_of_line=match[1]
            )


class _ImportMentionAnalyzer:
    """Resolves the `@` mentions of one document against the file tree."""

    def __init__(self, tree: FileTree, document: Document) -> None:
        self._tree, self._directory = tree, paths.get_parent(document.real_path)
        self._import_paths = {parsed_import.path for parsed_import in document.imports}
        self._loaded_real_paths = {
            document.real_path,
            *(tree.resolve_path(paths.join(self._directory, path)).real_path for path in self._import_paths),
        }

    def diagnose_mention(self, mention: _ImportMention) -> FailedImport | None:
        """Return why `mention` imports nothing, or None if it works, is no import, or its file loads anyway."""
        tree, raw_path = self._tree, parse_import_path(mention.word) or ""
        if raw_path in self._import_paths and tree.is_file(paths.join(self._directory, raw_path)):
            return None
        for reason, path in self._iter_candidate_targets(mention):
            real_path, kind = tree.resolve_path(path)
            expected_kind = "directory" if reason is ImportFailureReason.DIRECTORY else "file"
            if kind == expected_kind and paths.is_inside(real_path, tree.root):
                corrected_path = format_import_path(paths.make_relative(path, self._directory))
                failure = FailedImport(
                    reason, mention.span, mention.word, tree.to_display_path(real_path), corrected_path
                )
                return None if kind == "file" and real_path in self._loaded_real_paths else failure
        is_missing = raw_path in self._import_paths and self._is_missing_repository_file(raw_path)
        return FailedImport(ImportFailureReason.MISSING, mention.span, raw_path) if is_missing else None

    def _iter_candidate_targets(self, mention: _ImportMention) -> Iterator[tuple[ImportFailureReason, str]]:
        """Yield (failure reason, path) for each path that `mention` may be meant to import, the most likely first."""
        raw_paths = _list_path_prefixes(mention.word)
        for raw_path in raw_paths:
            yield _classify_syntax_error(mention), paths.join(self._directory, raw_path)
        for raw_path in raw_paths:
            if paths.get_extension(raw_path) and not raw_path.startswith("~"):
                yield from self._iter_alternative_resolutions(raw_path)
        if match := re.match(_PATH_WITH_SPACES, mention.rest_of_line):
            yield ImportFailureReason.MALFORMED_PATH, paths.join(self._directory, match[1] or match[2])
        if match := re.match(_DIRECTORY_OR_GLOB, mention.word):
            yield ImportFailureReason.DIRECTORY, paths.join(self._directory, match[1])

    def _iter_alternative_resolutions(self, raw_path: str) -> Iterator[tuple[ImportFailureReason, str]]:
        """Yield `raw_path` resolved from the repository root, then with backslashes, `%20` and quotes normalized."""
        if not raw_path.startswith("/"):
            yield ImportFailureReason.RELATIVE_TO_ROOT, paths.join(self._tree.root, raw_path)
        elif raw_path.endswith(".md"):
            yield ImportFailureReason.ABSOLUTE_PATH, paths.join(self._tree.root, raw_path.lstrip("/"))
        normalized_path = raw_path.replace("\\", "/").replace("%20", " ").strip("\"'")
        yield ImportFailureReason.MALFORMED_PATH, paths.join(self._directory, normalized_path)

    def _is_missing_repository_file(self, raw_path: str) -> bool:
        """Return whether `raw_path` names a file that the repository should have and does not.

        True for `@docs/deleted.md`. False for `@alice`, `@acme/ui`, a placeholder, or a file that each user creates.
        """
        tree, path = self._tree, paths.join(self._directory, raw_path)
        if re.search(_NOT_A_REPOSITORY_FILE, raw_path) or tree.is_ignored(path):
            return False
        if tree.resolve_path(path).kind != "missing" or not paths.is_inside(path, tree.root):
            return False
        first_directory = paths.join(self._directory, raw_path.partition("/")[0])
        return raw_path.endswith(".md") or bool(paths.get_extension(raw_path) and tree.is_directory(first_directory))


def _list_path_prefixes(word: str) -> list[str]:
    """Return the prefixes of `word` that could be a file path, the longest first."""
    prefixes = [word[: match.start()] for match in re.finditer(_PATH_END, word) if match.start()]
    longest_prefixes = list(reversed(prefixes))[:_MAX_PATH_PREFIXES]
    return [prefix for prefix in longest_prefixes if not prefix.endswith((".", "/")) and re.search(r"[./A-Z]", prefix)]


def _classify_syntax_error(mention: _ImportMention) -> ImportFailureReason:
    """Return why `mention` imports nothing, assuming that its path is correct."""
    if mention.block.kind in ("html", "code"):
        return ImportFailureReason.IN_HTML if mention.block.kind == "html" else ImportFailureReason.IN_CODE
    if mention.preceding_text[-1:].strip() and mention.preceding_text[-1] not in "*_":
        return ImportFailureReason.NO_SPACE_BEFORE
    if re.match(r"[A-Za-z0-9./_-]", mention.word):
        return ImportFailureReason.NO_SPACE_AFTER
    return ImportFailureReason.INVALID_FIRST_CHARACTER
