"""Resolves the paths on a command line to projects and files."""

import os
from typing import NamedTuple
lazy from difflib import get_close_matches

import click

from ctxlint.agents import DEFAULT_AGENT
from ctxlint.cli import COMMANDS
from ctxlint.errors import CtxlintError
from ctxlint.filesystem.paths import make_native_relative
from ctxlint.model.environment import Project, ProjectEnvironment, find_working_directory
from ctxlint.model.request import LoadRequest, SessionMode


class CommandTarget(NamedTuple):
    """A project, and the files in it that the command line names. No files means the whole project."""

    project: Project
    selected_paths: tuple[str, ...]

    def get_environment(self, is_user_scope: bool) -> ProjectEnvironment:
        return self.project.create_user_environment() if is_user_scope else self.project.create_clone_environment()

    def build_request(
        self, model: str | None, tokenizer: str | None, mode: SessionMode, read_paths: tuple[str, ...] = ()
    ) -> LoadRequest:
        """Return the request for the loader, with `read_paths` made relative to the working directory."""
        directory = self.project.working_directory
        relative_paths = tuple(make_native_relative(os.path.join(directory, path), directory) for path in read_paths)
        return LoadRequest(
            model=model, tokenizer=tokenizer, mode=mode, read_paths=relative_paths, requested_paths=self.selected_paths
        )


def open_project(working_directory: str) -> Project:
    """Return the project for `working_directory`, in the workspace of the running command."""
    return Project(click.get_current_context().obj, working_directory, DEFAULT_AGENT)


def find_targets(raw_paths: tuple[str, ...]) -> list[CommandTarget]:
    """Group `raw_paths` by the agent's working directory for each, and return one target for each group."""
    groups: dict[str, list[str]] = {}
    for raw_path in raw_paths:
        if not os.path.lexists(raw_path):
            raise CtxlintError(f"{raw_path}: no such file or directory{_suggest_command(raw_path)}")
        groups.setdefault(find_working_directory(raw_path, DEFAULT_AGENT.layout), []).append(raw_path)
    return [_build_target(working_directory, group) for working_directory, group in groups.items()]


def _suggest_command(argument: str) -> str:
    """Return a "did you mean" suffix if `argument` resembles a command. A mistyped command is parsed as a path."""
    matches = get_close_matches(argument, COMMANDS, n=1)
    return f"; did you mean the command '{matches[0]}'?" if matches else ""


def _build_target(working_directory: str, raw_paths: list[str]) -> CommandTarget:
    project = open_project(working_directory)
    if any(map(os.path.isdir, raw_paths)):
        return CommandTarget(project, selected_paths=())
    # A symlink is selected under two paths: its own, and that of its target.
    link_paths = [
        os.path.join(os.path.realpath(os.path.dirname(path) or "."), os.path.basename(path)) for path in raw_paths
    ]
    real_paths = [os.path.realpath(path) for path in raw_paths]
    return CommandTarget(
        project, selected_paths=tuple(dict.fromkeys(project.to_relative_path(path) for path in link_paths + real_paths))
    )


def find_target(raw_path: str) -> CommandTarget:
    return find_targets((raw_path,))[0]
