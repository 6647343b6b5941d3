"""Queries whether git ignores or filters a source or destination file, and which repository contains it.

A user-scope file may be in any repository, such as a dotfiles repository.
"""

from typing import NamedTuple

from ctxlint.errors import CtxlintError
from ctxlint.filesystem import git, paths
from ctxlint.model.environment import ProjectEnvironment


class GitState(NamedTuple):
    repository: str | None  # the root of the nearest work tree that contains the file
    is_ignored: bool = False
    has_filter: bool = False

    @property
    def tracking_repository(self) -> str | None:
        """The root of the repository that tracks the file or would add it."""
        return None if self.is_ignored else self.repository

    def can_receive_text(self, source_repository: str | None) -> bool:
        """Whether text from a file whose `tracking_repository` is `source_repository` is neither leaked nor lost."""
        if self.is_ignored:
            return self.repository != source_repository
        return not self.has_filter and self.repository in (None, source_repository)


def get_git_state(view: ProjectEnvironment, real_path: str) -> GitState:
    """Return the state of `real_path` in the user scope. The file need not exist."""
    return view.workspace.memoize(_query_git_state)(real_path)


def has_git_filter(view: ProjectEnvironment, real_path: str) -> bool:
    return (
        get_git_state(view, real_path).has_filter if view.is_user_scope else view.tree.file_system.has_filter(real_path)
    )


def _query_git_state(real_path: str) -> GitState:
    root = git.find_repository_root(paths.to_native(paths.get_parent(real_path)))
    if root is None:
        return GitState(repository=None)
    relative_path = paths.make_relative(real_path, paths.from_native(root))
    try:
        has_filter = bool(git.get_attributes(root, [relative_path], "filter"))
        return GitState(root, git.is_ignored(root, relative_path), has_filter)
    except CtxlintError:  # git is missing or rejects the repository, so assume the most restrictive state
        return GitState(root, has_filter=True)
