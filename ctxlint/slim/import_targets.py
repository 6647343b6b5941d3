"""Resolves imports, and finds unmeasured imports: those that load for some users but cannot be measured here."""

from collections.abc import Iterator

from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree
from ctxlint.model.context import Context
from ctxlint.model.document import Document
from ctxlint.parsers.dialect import ImportReference

_MAX_QUERIED_PATH_LENGTH = 255  # git warns about a longer file name


def resolve_import(tree: FileTree, importer: Document, reference: ImportReference) -> str:
    """Return the real path that `found` refers to, whether or not it exists."""
    path = (
        reference.path
        if reference.path.startswith("~/")
        else paths.join(paths.get_parent(importer.real_path), reference.path)
    )
    return tree.resolve_path(tree.from_display_path(path)).real_path


def find_unmeasured_imports(context: Context, importer: Document, work_tree: FileTree) -> Iterator[ImportReference]:
    """Yield the unmeasured imports of `importer`. `work_tree` supplies the exclude files, which a revision lacks."""
    for reference in dict.fromkeys(importer.imports):
        if importer.dialect.is_importable(reference.path) and _is_unmeasured(context, importer, reference, work_tree):
            yield reference


def _is_unmeasured(context: Context, importer: Document, reference: ImportReference, work_tree: FileTree) -> bool:
    environment, tree = context.environment, context.environment.tree
    if not environment.is_user_scope and importer.is_outside_repository(reference.path):
        # `@/components/ui` is a bundler's alias far more often than an absolute path.
        return not reference.path.startswith("/") or paths.get_extension(reference.path) in ("md", "txt")
    target, kind = tree.resolve_path(resolve_import(tree, importer, reference))
    if kind == "file":  # an LFS pointer, an unreadable file, or an external import, which each user approves
        display_path = tree.to_display_path(target)
        if any(gap.subject == display_path for gap in context.unmeasured):
            return True
        return not paths.is_inside(target, environment.working_directory) and all(
            source.path != display_path for source in context.get_launch_sources()
        )
    if kind == "missing":
        if paths.get_name(target) in environment.agent.layout.user_scope_files or tree.is_ignored(target):
            return True
        return len(reference.path.encode()) <= _MAX_QUERIED_PATH_LENGTH and work_tree.file_system.is_creation_blocked(
            target
        )
    return kind in ("submodule", "unfetched", "outside")
