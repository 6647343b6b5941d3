"""Finds the files of one package that other packages load too, through a symlink or an import."""

from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree
from ctxlint.model.agent import Agent
from ctxlint.model.document import Document
from ctxlint.slim.import_targets import resolve_import


def find_external_loaders(tree: FileTree, agent: Agent, package_directory: str) -> dict[str, str]:
    """Map each real path that a memory file or rule outside `package_directory` loads to one such file."""
    if package_directory == tree.root:
        return {}
    layout = agent.layout
    memory_files = (*layout.memory_files, *(f"{layout.config_directory}/{name}" for name in layout.shared_memory_files))
    matches = (path for name in (*layout.memory_files, layout.config_directory) for path in tree.find_by_suffix(name))
    directories = {
        paths.get_parent(tree.from_display_path(path)).removesuffix(f"/{layout.config_directory}") for path in matches
    }
    pending = [
        (path, path)
        for directory in sorted(directories)
        if not paths.is_inside(directory, package_directory)
        for path in (
            *(f"{directory}/{name}" for name in memory_files),
            *tree.walk_files(f"{directory}/{layout.rules_directory}"),
        )
    ]
    loaders: dict[str, str] = {}
    for path, loader in pending:  # the loop appends the targets of imports
        real_path, kind = tree.resolve_path(path)
        if kind == "file" and real_path not in loaders:
            loaders[real_path] = tree.to_display_path(loader)
            document = Document(
                agent.get_dialect(),
                tree.to_display_path(real_path),
                real_path,
                (tree.read_text(real_path) or "").encode(),
            )
            pending += [(resolve_import(tree, document, reference), loader) for reference in document.imports]
    return loaders
