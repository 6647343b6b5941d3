"""Reads a memory file or a rules directory, and expands its `@path` imports recursively."""

from typing import NamedTuple

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.loader.memory.exclusions import Exclusion, ExclusionFilter
from ctxlint.agents.claude_code.loader.memory.external_imports import report_location_dependent_import
from ctxlint.agents.claude_code.loader.memory.import_prefilter import may_contain_import
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.markdown.imports import is_importable
from ctxlint.agents.claude_code.model.diagnostics import (
    DenyRuleCode,
    DenyRuleDiagnostic,
    SkippedImport,
    SkippedImportCode,
    SkippedRule,
    SkippedRuleCode,
    UnexpectedImport,
    UnexpectedImportCode,
    UnreadableFile,
    UnreadableFileCode,
)
from ctxlint.filesystem import paths
from ctxlint.model.document import Document
from ctxlint.model.findings import Span
from ctxlint.model.sources import Source, SourceKind
from ctxlint.parsers.dialect import ImportReference
from ctxlint.parsers.globs import parse_scope_patterns

_SKIPPED_IMPORT_REASONS = {
    SkippedImportCode.EXTENSION: "Claude Code does not import this file type",
    SkippedImportCode.EXTERNAL: "imported from outside the working directory, which needs approval",
    SkippedImportCode.DEPTH: f"imported more than {data.get_limit('import_hops')} hops deep",
}


class MemoryFile(NamedTuple):
    """A memory file, rule or imported file that can load."""

    kind: SourceKind
    path: str  # as it appears in the prompt
    document: Document
    root_file: str
    origin: Span | None
    is_user_scope: bool
    path_patterns: list[str]  # from the `paths` front matter; empty if the file is not scoped
    # For a file that loads on a read: the directory that it is nested in, or that its patterns are relative to.
    base_directory: str = ""


class _ImportRoot(NamedTuple):
    """The memory file or rule whose imports are being expanded."""

    kind: SourceKind
    display_path: str
    is_user_scope: bool
    visited_paths: set[str]  # no file loads twice (case `import-cycle-and-diamond`)


class ImportExpander:
    def __init__(self, state: LoadState) -> None:
        self._state, self._tree, self._reader, self._diagnostics = state, state.tree, state.reader, state.diagnostics
        self._are_external_imports_approved = (
            state.search_paths.project_state.get("hasClaudeMdExternalIncludesApproved") is True
        )
        self.exclusion_filter = ExclusionFilter(state)
        self.skipped_sources: dict[str, Source] = {}  # by display path, the files that exist but do not load

    def expand_file(
        self, path: str, visited_paths: set[str], is_user_scope: bool = False, kind: SourceKind = SourceKind.MEMORY
    ) -> list[MemoryFile]:
        """Return the file at `path` followed by its imports, depth first (case `import-order`)."""
        root = _ImportRoot(
            kind, self._tree.to_display_path(self._tree.resolve_path(path).real_path), is_user_scope, visited_paths
        )
        return self._expand_recursively(path, root, origin=None, depth=0)

    def expand_rules_directory(
        self, directory: str, visited_paths: set[str], is_user_scope: bool = False
    ) -> list[MemoryFile]:
        """Return every rule below `directory`, scoped or not, each followed by its imports."""
        entries = []
        for path in self._reader.list_markdown_files(directory):
            real_path = self._tree.resolve_path(path).real_path
            # Case `rules-symlinks-outside`.
            if real_path != path and not is_user_scope and self._is_external(real_path):
                self._diagnostics.add(SkippedRule(SkippedRuleCode.EXTERNAL, self._reader.get_span(path)))
            elif is_importable(real_path):
                entries += self.expand_file(path, visited_paths, is_user_scope, SourceKind.RULE)
            else:  # case `rules-symlinks`
                self._diagnostics.add(
                    SkippedRule(SkippedRuleCode.LINK_EXTENSION, self._reader.get_span(path), paths.get_name(real_path))
                )
        return entries

    def record_skipped_file(self, kind: SourceKind, path: str, reason: str, document: Document | None = None) -> None:
        display_path = document.path if document else self._tree.to_display_path(path)
        source = Source(
            kind=kind,
            name=display_path,
            path=display_path,
            trigger="never",
            reason=reason,
            count_tokens=self._state.count_tokens,
            text=document.body.text if document else "",
            document=document,
        )
        self.skipped_sources.setdefault(display_path, source)

    def _is_external(self, real_path: str) -> bool:
        return not self._are_external_imports_approved and not paths.is_inside(
            real_path, self._state.environment.working_directory
        )

    def _expand_recursively(self, path: str, root: _ImportRoot, origin: Span | None, depth: int) -> list[MemoryFile]:
        kind = SourceKind.IMPORT if origin else root.kind
        document = self._visit_file(path, kind, root)
        if not document or not document.sent_text:  # case `text-empty-files`
            return []
        entry = MemoryFile(
            kind=kind,
            path=document.real_path if kind is SourceKind.RULE else path,  # case `rules-symlinks`
            document=document,
            root_file=root.display_path,
            origin=origin,
            is_user_scope=root.is_user_scope,
            # A rule and each of its imports is scoped by its own `paths` (case `rules-import-with-own-paths`). In any
            # other file, `paths` has no effect.
            path_patterns=parse_scope_patterns(document.fields.get_strings("paths"))
            if root.kind is SourceKind.RULE
            else [],
        )
        return [entry, *self._expand_imports(entry, root, depth)]

    def _visit_file(self, path: str, kind: SourceKind, root: _ImportRoot) -> Document | None:
        """Read `path` and mark it as visited. Return None if it is already visited, missing or excluded."""
        real_path = self._tree.resolve_path(path).real_path
        if path in root.visited_paths or real_path in root.visited_paths or not self._reader.check_exists(path):
            return None
        if exclusion := self.exclusion_filter.find_exclusion(
            path, is_rule=kind is SourceKind.RULE, is_user_scope=root.is_user_scope
        ):
            self._report_exclusion(exclusion, path, kind)
            return None
        root.visited_paths.update((path, real_path))
        return self._reader.read_document(path, data.get_limit("memory_file_bytes"))

    def _report_exclusion(self, exclusion: Exclusion, path: str, kind: SourceKind) -> None:
        self.record_skipped_file(kind, path, exclusion.reason)
        if exclusion.is_deny_rule and kind is not SourceKind.IMPORT:
            span = self._state.settings.locate_deny_rule(exclusion.pattern) or self._reader.get_span(path)
            self._diagnostics.add(
                DenyRuleDiagnostic(DenyRuleCode.MEMORY, span, exclusion.pattern, self._tree.to_display_path(path))
            )

    def _expand_imports(self, importer: MemoryFile, root: _ImportRoot, depth: int) -> list[MemoryFile]:
        document, entries = importer.document, []
        for file_import in self._parse_imports(document):
            span = Span(document.path, document.body.first_line_number + file_import.line_index)
            target = self._resolve_import(document, file_import, span, root, depth)
            if target and (imported_files := self._expand_recursively(target, root, span, depth + 1)):
                self._report_unexpected_import(file_import, span, importer, imported_files[0])
                entries += imported_files
        return entries

    def _parse_imports(self, document: Document) -> list[ImportReference]:
        if document.body.is_too_large and ("@" in document.text or "<!--" in document.text):
            self._diagnostics.add(UnreadableFile(UnreadableFileCode.UNPARSED, Span(document.path)))
            self._diagnostics.add_unmeasured("imports", document.path, "the file is too large to parse")
            return []
        return document.imports if may_contain_import(self._tree, document) else []

    def _resolve_import(
        self, importer: Document, file_import: ImportReference, span: Span, root: _ImportRoot, depth: int
    ) -> str | None:
        """Return the path that `file_import` loads, or None. An existing file that is skipped gets a diagnostic."""
        tree = self._tree
        if not tree.home and importer.is_outside_repository(file_import.path):
            report_location_dependent_import(self._state, importer, file_import.path, root.visited_paths)
            return None
        # A relative path is resolved against the importer's real directory (case `import-from-symlinked-file`).
        is_in_home = file_import.path.startswith("~/")
        path = (
            tree.from_display_path(file_import.path)
            if is_in_home
            else paths.join(paths.get_parent(importer.real_path), file_import.path)
        )
        self._report_env_file_import(path, file_import, span, root)
        real_path, kind = tree.resolve_path(path)
        if not self._reader.check_exists(path) or kind != "file" or real_path in root.visited_paths:
            return None
        code = self._get_skip_code(path, root, depth)
        if code is None:
            return path
        self.record_skipped_file(SourceKind.IMPORT, real_path, _SKIPPED_IMPORT_REASONS[code])
        if paths.is_inside(real_path, tree.root):
            self._diagnostics.add(SkippedImport(code, span, file_import.path, target=tree.to_display_path(real_path)))
        return None

    def _get_skip_code(self, path: str, root: _ImportRoot, depth: int) -> SkippedImportCode | None:
        if not is_importable(path):
            return SkippedImportCode.EXTENSION
        # Case `import-outside-start-folder`.
        if not root.is_user_scope and self._is_external(self._tree.resolve_path(path).real_path):
            return SkippedImportCode.EXTERNAL
        return SkippedImportCode.DEPTH if depth >= data.get_limit("import_hops") else None  # case `import-depth`

    def _report_env_file_import(self, path: str, file_import: ImportReference, span: Span, root: _ImportRoot) -> None:
        """Add a diagnostic if `path` is a `.env` file, even a missing one: it exists on developers' machines."""
        could_load = path.endswith(".env") and self._tree.resolve_path(path).kind in ("file", "missing")
        if could_load and not self.exclusion_filter.find_exclusion(
            path, is_rule=False, is_user_scope=root.is_user_scope
        ):
            self._diagnostics.add(UnexpectedImport(UnexpectedImportCode.ENV_FILE, span, file_import.path))

    def _report_unexpected_import(
        self, file_import: ImportReference, span: Span, importer: MemoryFile, imported: MemoryFile
    ) -> None:
        text = imported.document.sent_text
        if file_import.is_hidden:  # case `import-code-span-in-list`
            self._diagnostics.add(UnexpectedImport(UnexpectedImportCode.IN_LIST_CODE, span, file_import.path, text))
        elif importer.path_patterns and not imported.path_patterns:  # case `rules-scoped-import-loads-at-launch`
            self._diagnostics.add(UnexpectedImport(UnexpectedImportCode.IN_SCOPED_RULE, span, file_import.path, text))
        elif "#" in file_import.raw_path:  # case `import-fragment`
            self._diagnostics.add(UnexpectedImport(UnexpectedImportCode.FRAGMENT, span, file_import.raw_path, text))
