"""Finds the current name of a missing path, from git's rename history or a difference in letter case.

Name similarity is not used, because it is wrong too often.
"""

from ctxlint.filesystem import paths
from ctxlint.filesystem.revision import RevisionFileSystem
from ctxlint.filesystem.tree import FileTree
from ctxlint.model.environment import ProjectEnvironment

_MAX_RENAMES = 10  # of one file, one after the other


def new_name(tree: FileTree, gone: str) -> str | None:
    """Return the path that differs only in letter case, if there is one. Both are relative to the root."""
    return next((path for path in tree.find_by_suffix(gone, ignore_case=True) if not path.endswith(gone)), None)


class Renames:
    """The new names of the paths that one run reports."""

    def __init__(self, view: ProjectEnvironment, gone: list[str]) -> None:
        self._tree = view.tree
        self._fates: dict[str, str | None] = {}
        # Nobody reads the messages about the revision that `--since` compares with.
        if gone and view.in_git and not isinstance(view.tree.file_system, RevisionFileSystem):
            listing = view.workspace.get_file_list(paths.to_native(view.host_paths.root), view.in_git)
            if not listing.is_git_missing:
                self._fates = listing.index.history.find_renames(gone)

    def of(self, gone: str) -> str | None:
        return new_name(self._tree, gone) or self._of_file(gone) or self._of_folder(gone)

    def _of_file(self, gone: str) -> str | None:
        path = self._fates.get(gone)
        for _ in range(_MAX_RENAMES):
            if not path or self._tree.is_file(self._tree.from_display_path(path)):
                return path
            path = self._fates.get(path)
        return None

    def _of_folder(self, gone: str) -> str | None:
        """A folder was renamed if most of its files went, under their old names, to one other."""
        files = [old for old in self._fates if old.startswith(f"{gone}/")]
        folders = []
        for old in files:
            new, inner = self._of_file(old), old.removeprefix(gone)
            if new and new.endswith(inner):
                folders.append(new.removesuffix(inner))
        is_one_move = len(set(folders)) == 1 and len(folders) > len(files) / 2
        return f"{folders[0]}/" if is_one_move else None
