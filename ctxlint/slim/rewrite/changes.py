"""Converts a plan into a list of file changes."""

import copy
from collections import defaultdict

from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree
from ctxlint.fix.change import FileChange
from ctxlint.model.document import Document
from ctxlint.slim.candidates import MoveCandidates
from ctxlint.slim.plan import Destination, Move, Plan, list_moves
from ctxlint.slim.pointers import find_pointers, format_pointer, format_pointer_path
from ctxlint.slim.rewrite.content import render_content, update_links
from ctxlint.slim.rewrite.definitions import relocate_definitions
from ctxlint.slim.rewrite.destination_files import iter_destination_files
from ctxlint.slim.rewrite.layout import OutputFile, build_remaining_file, insert_paragraph, list_extracted_lines
from ctxlint.slim.rewrite.relink import Relinker
from ctxlint.slim.rewrite.whole_file import add_scope, replace_import
from ctxlint.slim.source_files import SourceFile
from ctxlint.slim.titles import get_parent_title

type _PendingPointer = tuple[SourceFile, int, str]  # a file, the line index of its inline import, and the pointer


def build_changes(candidates: MoveCandidates, plan: Plan, searches_repository: bool) -> list[FileChange]:
    """Return the changes that carry out `plan`, with each destination before the file that its text leaves.

    Links to a moved heading are updated in the files that load at launch, since that changes their token count. With
    `searches_repository`, they are also updated in every other Markdown file.
    """
    environment = candidates.context.environment
    tree, outputs = environment.tree, _build_output_files(candidates, plan)
    relinker = Relinker(tree, outputs)
    rules = [(each.moves[0].file.document, each.scope) for each in plan if each.edit == "scope"]
    contents = {document.real_path: add_scope(document, scope).content for document, scope in rules}
    if source_paths := {move.file.document.real_path for move in list_moves(plan, "move")}:
        launch_paths = [file.document.real_path for file in candidates.all_files if file.is_markdown]
        for real_path in dict.fromkeys(_list_markdown_files(tree) if searches_repository else launch_paths):
            if content := contents.get(real_path) or tree.read_bytes(real_path):
                document = Document(environment.dialect, tree.to_display_path(real_path), real_path, content)
                contents[real_path] = update_links(document, source_paths, relinker, environment.agent.layout)
    rendered = {
        output.real_path: render_content(output, relinker, contents.get(output.real_path)) for output in outputs
    }
    changes = (
        FileChange(tree.to_display_path(real_path), tree.read_bytes(real_path), content)
        for real_path, content in (rendered | contents | rendered).items()
    )
    return [change for change in changes if change.old_content != change.new_content]


def _list_markdown_files(tree: FileTree) -> list[str]:
    """Return the real path of each Markdown file in the repository, once for each of its names."""
    names = (path for path in tree.files if path.endswith((".md", ".mdx", ".mdc")))
    resolved = (tree.resolve_path(tree.from_display_path(path)) for path in names)
    return [real_path for real_path, kind in resolved if kind == "file" and paths.is_inside(real_path, tree.root)]


def _replace_imports(candidates: MoveCandidates, plan: Plan) -> tuple[dict[str, SourceFile], list[_PendingPointer]]:
    """Return, by path, a copy of each file in which `plan` replaces an import, and the pointers still to insert."""
    files: dict[str, SourceFile] = {}
    pending_pointers = []
    for destination in (each for each in plan if each.edit == "pointer"):
        move = destination.moves[0]
        pointer = format_pointer(candidates.context.environment, destination, move, candidates.config)
        import_lines = candidates.imports.get_import_lines(move.file)
        for importer, reference in import_lines:
            file = files.setdefault(importer, copy.copy(candidates.files_by_path[importer][-1]))
            file.document = replace_import(file.document, reference, pointer)
        if import_lines and not any(pointer in files[line.importer].document.text for line in import_lines):
            importer, reference = import_lines[0]
            pending_pointers.append((files[importer], reference.line_index, pointer))
    return files, pending_pointers


def _build_output_files(candidates: MoveCandidates, plan: Plan) -> list[OutputFile]:
    context, config, environment = candidates.context, candidates.config, candidates.context.environment
    files, pending_pointers = _replace_imports(candidates, plan)
    edits: dict[str, list[tuple[Move, Destination, str]]] = defaultdict(list)
    bodies: list[tuple[Destination, OutputFile]] = []
    for destination in (each for each in plan if each.edit == "move"):
        moves = [move._replace(file=files.setdefault(move.file.path, move.file)) for move in destination.moves]
        destination, path = destination._replace(moves=moves), format_pointer_path(environment, destination)
        for move in moves:
            own_lines = range(move.section.start, move.section.intro_end)
            has_pointer = any(index in own_lines and each == path for index, each in find_pointers(move.file).items())
            pointer = "" if has_pointer else format_pointer(environment, destination, move, config)
            edits[move.file.path].append((move, destination, pointer))
        parent_title, real_path = get_parent_title(moves[0], config), environment.tree.resolve_path(destination.path)[0]
        lines = list_extracted_lines(destination, f"{parent_title}: " if parent_title else "")
        bodies.append((destination, OutputFile(real_path, lines, paths.get_parent(real_path))))
    remaining_files = [build_remaining_file(file, edits[path]) for path, file in files.items()]
    outputs = [body for _, body in bodies] + remaining_files
    for pending_pointer in pending_pointers:
        insert_paragraph(outputs, *pending_pointer)
    for file in files.values():
        relocate_definitions(outputs, file)
    # This comes last, because a relocated definition or footnote may contain an `@path` too.
    return [file for each in bodies for file in iter_destination_files(context, *each)] + remaining_files
