"""The imports between the files that load at launch, and which of them must keep loading."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from ctxlint.config.options import Config
from ctxlint.model.context import Context
from ctxlint.model.sources import MEMORY_KINDS, SourceKind
from ctxlint.parsers.dialect import ImportReference
from ctxlint.parsers.directives import MARKER_VERBS
from ctxlint.parsers.outline import MarkdownSection
from ctxlint.slim.import_targets import find_unmeasured_imports, resolve_import
from ctxlint.slim.instructions import iter_instructions
from ctxlint.slim.source_files import SourceFile


class ImportLine(NamedTuple):
    importer: str
    reference: ImportReference


def find_import_lines(context: Context) -> dict[str, list[ImportLine]]:
    """Return every import in the files that load at launch, by the real path of its target."""
    tree = context.environment.tree
    lines: dict[str, list[ImportLine]] = defaultdict(list)
    for source in context.get_launch_sources():
        document = source.document
        if document and source.kind in MEMORY_KINDS and "@" in document.text:
            for reference in document.imports:
                lines[resolve_import(tree, document, reference)].append(ImportLine(document.path, reference))
    return lines


def has_general_instruction(file: SourceFile, config: Config) -> bool:
    instructions = iter_instructions(file.document.markdown, 0, file.whole_file_node.section.end, config)
    return any(instruction.is_general for instruction in instructions)


class ImportGraph:
    def __init__(self, context: Context, config: Config, files: list[SourceFile]) -> None:
        self._context, self._config = context, config
        imported = (source for source in context.get_launch_sources() if source.kind is SourceKind.IMPORT)
        self._origins = {source.path: source.origin for source in imported if source.origin}
        self._origin_lines: dict[str, list[int]] = defaultdict(list)
        for origin in self._origins.values():
            self._origin_lines[origin.path].append(origin.line)
        self._descendants: dict[str, list[SourceFile]] = defaultdict(list)
        for file in files:
            for importer in self.iter_importers(file.path):
                self._descendants[importer].append(file)
        self._list_required_imports = cache(self._find_required_imports)

    def iter_importers(self, path: str) -> Iterator[str]:
        """Yield the files that import `path`, directly or indirectly."""
        seen: set[str] = set()
        while (origin := self._origins.get(path)) and origin.path not in seen:
            path = origin.path
            seen.add(path)
            yield path

    def get_descendants(self, file: SourceFile) -> list[SourceFile]:
        """Return the files that `file` imports, directly or indirectly."""
        return self._descendants[file.path]

    def get_import_lines(self, file: SourceFile) -> list[ImportLine]:
        """Return the imports whose target is `file`."""
        return self._import_lines.get(file.document.real_path, [])

    def has_loaded_import(self, file: SourceFile, section: MarkdownSection) -> bool:
        offset = file.get_line_number(0)
        return any(section.start <= line - offset < section.end for line in self._origin_lines[file.path])

    def must_load(self, file: SourceFile) -> bool:
        is_kept = any(directive.verb in MARKER_VERBS for directive in file.document.directives)
        return is_kept or has_general_instruction(file, self._config)

    def loads_unmeasured_text(self, file: SourceFile) -> bool:
        return any(file.path in (path, *self.iter_importers(path)) for path in self._unmeasured_imports)

    def get_required_imports(self, file: SourceFile, section: MarkdownSection) -> list[int]:
        """Return the line indexes in `section` that import a general instruction, kept text or unmeasured text."""
        if not any(section.start <= reference.line_index < section.end for reference in file.document.imports):
            return []
        return [index for index in self._list_required_imports(file) if section.start <= index < section.end]

    def _find_required_imports(self, file: SourceFile) -> list[int]:
        required = [other.path for other in self.get_descendants(file) if self.must_load(other)]
        required += [path for path in self._unmeasured_imports if file.path in self.iter_importers(path)]
        chain = {step for path in required for step in (path, *self.iter_importers(path))}
        tree = self._context.environment.tree
        lines = (line for path in chain for line in self._import_lines.get(tree.from_display_path(path), []))
        indexes = {line.reference.line_index for line in lines if line.importer == file.path}
        return sorted(indexes.union(self._unmeasured_imports.get(file.path, ())))

    @cached_property
    def _import_lines(self) -> dict[str, list[ImportLine]]:
        return find_import_lines(self._context)

    @cached_property
    def _unmeasured_imports(self) -> dict[str, list[int]]:
        """The line indexes of the unmeasured imports of each file that loads at launch and has any."""
        context, indexes = self._context, defaultdict(list)
        for source, document in context.iter_memory_documents():
            if source.trigger == "launch":
                for reference in find_unmeasured_imports(context, document, context.environment.tree):
                    indexes[source.path].append(reference.line_index)
        return dict(indexes)
