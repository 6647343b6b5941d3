"""The directories that Claude Code searches for memory files, settings and extensions."""

import re
from functools import cached_property
from typing import Any

from ctxlint.agents.claude_code.agent import LAYOUT
from ctxlint.filesystem import paths
from ctxlint.model.environment import ProjectEnvironment
from ctxlint.parsers import json_text

PLUGIN_MANIFEST_PATH = ".claude-plugin/plugin.json"
CLONE_USER_DIRECTORY = "/home/dev/.claude"  # a placeholder for the prompt of a fresh clone, which has no user
# The marketplace name in the key of a plugin that is located in a skills directory.
SKILLS_MARKETPLACE_NAME = "skills-dir"
_INHERITED_BY_WORKTREES = ("skills", "commands", "agents", "output-styles")
# Claude Code creates its worktrees in this directory.
_WORKTREE_DIRECTORY_PATTERN = re.compile(r"/\.claude/worktrees/[^/]+(?=/)")


class SearchPaths:
    def __init__(self, environment: ProjectEnvironment) -> None:
        self._tree, self._working_directory = environment.tree, environment.working_directory
        self.user_directory: str | None = None  # the user's `.claude`, which a fresh clone does not have
        self._state_file: str | None = None
        if home := environment.tree.home:
            configured_directory = environment.env.get("CLAUDE_CONFIG_DIR")
            self.user_directory = paths.join(environment.working_directory, configured_directory or f"{home}/.claude")
            environment.tree.allow_network_share(self.user_directory)
            self._state_file = f"{self.user_directory if configured_directory else home}/.claude.json"
        search_root = (
            paths.get_volume_root(environment.working_directory) if environment.is_user_scope else environment.tree.root
        )
        # The search for memory files continues above the git root (case `launch-ancestors`). The search for skills
        # stops there (case `skill-ancestors`).
        self.launch_directories = paths.list_directories_down_to(environment.working_directory, search_root)
        ancestors = reversed(
            paths.list_directories_down_to(
                environment.working_directory, environment.tree.root if environment.in_git else search_root
            )
        )
        self.project_directories = [
            directory for directory in ancestors if f"{directory}/.claude" != self.user_directory
        ]

    def list_claude_directories(self, name: str) -> list[str]:
        """Return `.claude/<name>` of each project directory, nearest first, and then the user-scope one."""
        directories = [paths.join(directory, f".claude/{name}") for directory in self.project_directories]
        if inherited := self._find_inherited_directory(name):
            directories.append(inherited)
        return [*directories, f"{self.user_directory}/{name}"] if self.user_directory else directories

    def _find_inherited_directory(self, name: str) -> str | None:
        """Return the main checkout's `.claude/<name>` if this worktree inherits it, or else None.

        A worktree inherits the directory only if it has none itself (cases `worktree-inherits` and `worktree-own`).
        """
        if name not in _INHERITED_BY_WORKTREES or self.main_checkout == self._tree.root:
            return None
        directory = paths.join(self.main_checkout, f".claude/{name}")
        exists_in_worktree = self._tree.is_directory(f"{self._tree.root}/.claude/{name}")
        return None if exists_in_worktree or self.is_user_scope(directory) else directory

    def strip_worktree_directory(self, path: str) -> str:
        """Return `path` without its first `.claude/worktrees/NAME`: the equivalent in the enclosing checkout."""
        if not paths.is_inside(path, self._working_directory):
            return path
        return self._working_directory + _WORKTREE_DIRECTORY_PATTERN.sub(
            "", path.removeprefix(self._working_directory), count=1
        )

    def is_worktree_prefix(self, directory: str, path: str) -> bool:
        """Return whether `directory`, an ancestor of `path`, ends within the `.claude/worktrees/NAME` of `path`."""
        match = _WORKTREE_DIRECTORY_PATTERN.search(path, len(self._working_directory))
        return bool(match and match.start() < len(directory) <= match.end())

    def is_user_scope(self, path: str) -> bool:
        return self.user_directory is not None and paths.is_inside(path, self.user_directory)

    def is_in_fresh_clone(self, path: str) -> bool:
        """Return whether a fresh clone of the repository contains `path`."""
        is_project_scope = (
            paths.is_inside(path, self._tree.root) and paths.get_name(path) not in LAYOUT.user_scope_files
        )
        return is_project_scope and paths.make_relative(path, self._tree.root) in self._tree.files

    def list_nested_ancestors(self, path: str) -> list[str]:
        """Return the ancestors of `path` that are strictly below the working directory, outermost first."""
        return (
            paths.list_directories_down_to(paths.get_parent(path), self._working_directory)[1:]
            if paths.is_inside(path, self._working_directory)
            else []
        )

    def find_nested_directories(self, *names: str) -> list[str]:
        """Return the directories strictly below the working directory that contain one of `names`."""
        # The user's file system may be case-insensitive. If it is not, the loader finds nothing in the extra matches.
        matching_paths = (
            path for name in names for path in self._tree.find_by_suffix(name, ignore_case=self._tree.home is not None)
        )
        parent_directories = {paths.get_parent(f"{self._tree.root}/{path}") for path in matching_paths}
        directories = {directory.removesuffix("/.claude") for directory in parent_directories}
        return sorted(directory for directory in directories if directory.startswith(f"{self._working_directory}/"))

    @cached_property
    def main_checkout(self) -> str:
        """The root of the main checkout if the repository is a linked worktree, or else the repository's root."""
        git_file_text = self._tree.read_text(f"{self._tree.root}/.git") or ""
        git_directory = paths.join(self._tree.root, git_file_text.removeprefix("gitdir:").strip())
        main_root, is_worktree, _ = git_directory.rpartition("/.git/worktrees/")
        return main_root if is_worktree else self._tree.root

    @cached_property
    def global_state(self) -> dict[str, Any]:
        """The content of Claude Code's state file `~/.claude.json`; empty if it is missing or invalid."""
        text = self._tree.read_text(self._state_file) if self._state_file else None
        try:
            return json_text.parse_object(text or "{}")
        except json_text.JsonError:
            return {}

    @cached_property
    def project_state(self) -> dict[str, Any]:
        """This project's entry under `projects` in `~/.claude.json`.

        On Windows its key may use either path separator and either letter case. The native form takes precedence.
        """
        projects = json_text.get_object(self.global_state, "projects")
        normalized_root = paths.normalize_for_comparison(self.main_checkout)
        keys = [
            paths.to_native(self.main_checkout),
            *(key for key in projects if paths.normalize_for_comparison(key) == normalized_root),
        ]
        return next((json_text.get_object(projects, key) for key in keys if key in projects), {})
