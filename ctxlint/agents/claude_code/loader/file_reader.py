"""Reads files for the loader, and records a diagnostic for each file that cannot be read."""

from typing import Any

from ctxlint.agents.claude_code.loader.diagnostic_collector import DiagnosticCollector
from ctxlint.agents.claude_code.model.diagnostics import (
    IgnoredJsonFile,
    IgnoredJsonFileCode,
    UnreadableFile,
    UnreadableFileCode,
)
from ctxlint.filesystem import paths
from ctxlint.model.document import Document, get_cached_document
from ctxlint.model.environment import ProjectEnvironment
from ctxlint.model.findings import Span
from ctxlint.parsers import json_text, lfs
from ctxlint.parsers.json_locations import JsonSelector, find_json_line_number

_CODES_BY_PATH_KIND = {
    "dangling": UnreadableFileCode.DANGLING_SYMLINK,
    "loop": UnreadableFileCode.SYMLINK_LOOP,
    "outside": UnreadableFileCode.OUTSIDE_REPOSITORY,
    "other": UnreadableFileCode.SPECIAL_FILE,
}


class FileReader:
    def __init__(self, environment: ProjectEnvironment, diagnostics: DiagnosticCollector) -> None:
        self._tree, self._diagnostics = environment.tree, diagnostics
        self._environment = environment
        self._documents: dict[str, Document] = {}
        self.config_texts: dict[str, str] = {}  # the text of each JSON file read, by display path

    def get_span(self, path: str, line_number: int = 1) -> Span:
        return Span(self._tree.to_display_path(path), line_number)

    def locate_key(self, path: str, *selectors: JsonSelector) -> Span:
        """Return the span of the key at `selectors` in the JSON file `path`, which `read_json` must have read."""
        display_path = self._tree.to_display_path(path)
        return Span(display_path, find_json_line_number(self.config_texts.get(display_path, ""), *selectors))

    def check_exists(self, path: str) -> bool:
        """Return whether `path` is a file or directory. Record why not, as for a broken symlink or a submodule."""
        tree = self._tree
        kind = tree.resolve_path(path).kind
        if kind in ("file", "directory"):
            return True
        if kind != "missing" and (tree.home or paths.is_inside(path, tree.root)):
            # Every path below a broken symlink or a submodule has the same kind, so report the topmost one.
            while tree.resolve_path(paths.get_parent(path)).kind == kind:
                path = paths.get_parent(path)
            self._report_inaccessible_path(path)
        return False

    def _report_inaccessible_path(self, path: str) -> None:
        real_path, kind = self._tree.resolve_path(path)
        span = self.get_span(path)
        if kind == "submodule":
            self._diagnostics.add_unmeasured("file", span.path, "it is in a submodule")
        elif kind == "unfetched":
            reason = "a sparse checkout left it out, and this clone has not fetched it"
            self._diagnostics.add_unmeasured("unfetched", span.path, reason)
        elif kind == "outside":
            self._diagnostics.add_unmeasured(
                "file", span.path, "it is a link that leaves the repository; --user follows it"
            )
        # A symlink to a git-ignored path dangles in a fresh clone by design: its target is created later.
        is_deliberate = kind == "dangling" and self._tree.is_ignored(real_path, is_directory=True)
        if kind in _CODES_BY_PATH_KIND and not is_deliberate:
            self._diagnostics.add(UnreadableFile(_CODES_BY_PATH_KIND[kind], span))

    def _report_read_error(self, path: str, error: OSError) -> None:
        self._diagnostics.add(
            UnreadableFile(UnreadableFileCode.UNREADABLE, self.get_span(path), error=str(error.strerror))
        )
        self._diagnostics.add_unmeasured(
            "file", self._tree.to_display_path(path), f"it cannot be read: {error.strerror}"
        )

    def read_document(self, path: str, max_bytes: int) -> Document | None:
        """Return the document at `path`, or None if it is missing, unreadable or larger than `max_bytes`.

        Claude Code skips a file over its size limit (case `size-4-mib`).
        """
        if not self.check_exists(path):
            return None
        real_path, kind = self._tree.resolve_path(path)
        if kind == "directory":
            self._diagnostics.add(UnreadableFile(UnreadableFileCode.DIRECTORY, self.get_span(path)))
            return None
        if real_path not in self._documents:
            try:
                content = self._tree.file_system.read_bytes(real_path, max_bytes + 1)
            except OSError as error:
                self._report_read_error(real_path, error)
                return None
            display_path = self._tree.to_display_path(real_path)
            if lfs.parse_pointer_digest(content):
                self._diagnostics.add_unmeasured("file", display_path, "it is a Git LFS pointer; run `git lfs pull`")
            if len(content) > max_bytes:
                self._diagnostics.add(
                    UnreadableFile(UnreadableFileCode.TOO_LARGE, Span(display_path), max_bytes=max_bytes)
                )
                return None
            self._documents[real_path] = get_cached_document(self._environment, display_path, real_path, content)
        return self._documents[real_path]

    def read_json(self, path: str, code: IgnoredJsonFileCode) -> dict[str, Any] | None:
        """Return the JSON object in `path`, or None. If the content is invalid, record a diagnostic with `code`."""
        try:
            content = self._tree.read_bytes(path) if self.check_exists(path) else None
        except OSError as error:
            self._report_read_error(path, error)
            return None
        text = (content or b"").decode("utf-8-sig", "replace")
        if not text.strip():
            return None
        self.config_texts[self._tree.to_display_path(path)] = text
        try:
            return json_text.parse_object(text)
        except json_text.JsonError as error:
            self._diagnostics.add(IgnoredJsonFile(code, self.get_span(path, error.line_number), str(error)))
            return None

    def list_markdown_files(self, directory: str) -> list[str]:
        """Return the path of every `*.md` file below `directory`."""
        self.check_exists(directory)
        return [path for path in self._tree.walk_files(directory) if self.check_exists(path) and path.endswith(".md")]

    def report_text_links(self) -> None:
        """Record a diagnostic for each symlink that git checked out as a text file."""
        for link in sorted(self._tree.text_links):
            self._diagnostics.add(
                UnreadableFile(
                    UnreadableFileCode.TEXT_LINK, self.get_span(link), self._tree.file_system.read_link(link)
                )
            )
