"""Locates a project, and builds the environments in which the agent's context is loaded."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from ctxlint.filesystem import git, paths
from ctxlint.filesystem.backends import CLONE_ROOT, CloneFileSystem, DiskFileSystem, FileSystem
from ctxlint.filesystem.layout import FileLayout
from ctxlint.filesystem.recording import RecordedCalls, RecordingFileSystem
from ctxlint.filesystem.tree import FileTree
from ctxlint.filesystem.workspace import Workspace
from ctxlint.model.agent import Agent
lazy from ctxlint.parsers.dialect import MarkdownDialect

# Replaces a clone's root when the tokens of a path are counted, so that the count is the same on every machine.
PLACEHOLDER_ROOT = "/home/dev/app"


class HostPaths(NamedTuple):
    """The real paths of the repository and the home directory. They do not affect what a clone loads."""

    root: str
    home: str


class ProjectEnvironment(NamedTuple):
    """All the inputs that determine what the agent loads."""

    tree: FileTree
    working_directory: str  # the directory in which the agent starts
    in_git: bool
    env: Mapping[str, str]  # environment variables; empty except in user scope
    host_paths: HostPaths
    workspace: Workspace
    agent: Agent

    @property
    def dialect(self) -> MarkdownDialect:
        return self.agent.get_dialect()

    @property
    def is_user_scope(self) -> bool:
        return self.tree.home is not None

    def to_host_path(self, path: str) -> str:
        """Return the location on this machine of `path`, a path in this environment."""
        return self._replace_clone_root(self.host_paths.root, path)

    def to_prompt_path(self, path: str) -> str:
        """Return `path` as it would appear in the prompt, for counting its tokens."""
        return self._replace_clone_root(PLACEHOLDER_ROOT, path)

    def _replace_clone_root(self, new_root: str, path: str) -> str:
        """Return `path` with its `CLONE_ROOT` prefix replaced by `new_root`. User-scope paths are unchanged."""
        if self.is_user_scope or not paths.is_inside(path, CLONE_ROOT):
            return path
        return new_root + path.removeprefix(CLONE_ROOT)

    def with_edits(self, contents: Mapping[str, bytes | None]) -> ProjectEnvironment:
        return self._replace(tree=self.tree.with_edits(contents))


class Project:
    """A working directory and its repository root, as real native paths. Outside git, the two are the same."""

    def __init__(self, workspace: Workspace, working_directory: str, agent: Agent) -> None:
        self.agent = agent
        self._workspace = workspace
        self.working_directory = paths.resolve_real_path(working_directory)
        root = git.find_repository_root(self.working_directory)
        self.in_git = root is not None
        self.root = root or self.working_directory
        self.file_list = workspace.get_file_list(self.root, self.in_git)
        self.recorded_calls: RecordedCalls = {}
        home = paths.resolve_real_path(os.path.expanduser("~"))
        self._host_paths = HostPaths(paths.from_native(self.root), paths.from_native(home))

    def to_relative_path(self, path: str) -> str:
        """Return the native `path` relative to the repository root."""
        return paths.make_native_relative(path, self.root)

    def to_native_path(self, relative_path: str) -> str:
        return os.path.join(self.root, *relative_path.split("/"))

    def create_clone_environment(self) -> ProjectEnvironment:
        """Return the environment of a fresh clone of the work tree. Its calls are recorded in `recorded_calls`."""
        return self.create_environment_from(
            RecordingFileSystem(CloneFileSystem(self.file_list, self.agent.layout), self.recorded_calls)
        )

    def create_environment_from(self, file_system: FileSystem) -> ProjectEnvironment:
        """Return the environment of a fresh clone whose files come from `file_system`."""
        return self._create_environment(
            FileTree(file_system, CLONE_ROOT),
            paths.join(CLONE_ROOT, self.to_relative_path(self.working_directory)),
            env={},
        )

    def create_user_environment(self) -> ProjectEnvironment:
        """Return the user-scope environment: this machine's files, home directory and environment variables."""
        tree = FileTree(DiskFileSystem(self.file_list), self._host_paths.root, self._host_paths.home)
        return self._create_environment(tree, paths.from_native(self.working_directory), env=dict(os.environ))

    def _create_environment(self, tree: FileTree, working_directory: str, env: Mapping[str, str]) -> ProjectEnvironment:
        return ProjectEnvironment(
            tree, working_directory, self.in_git, env, self._host_paths, self._workspace, self.agent
        )


def find_working_directory(path: str, layout: FileLayout) -> str:
    """Return the agent's working directory for `path`, which is a directory or a file in a project."""
    if os.path.isdir(path):
        return paths.resolve_real_path(path)
    directory = paths.resolve_real_path(os.path.dirname(os.path.abspath(path)))
    current_directory = os.getcwd()
    if root := git.find_repository_root(directory):
        return root
    # Outside git, use the parent of the file's configuration directory, or else the current directory.
    project_directory, separator, _ = f"{directory}{os.sep}".partition(f"{os.sep}{layout.config_directory}{os.sep}")
    if separator:
        return project_directory or os.sep
    markers = (*layout.shared_memory_files, layout.config_directory)
    is_project = any(os.path.lexists(os.path.join(current_directory, name)) for name in markers)
    return current_directory if is_project and directory.startswith(current_directory + os.sep) else directory
