"""`ctxlint feedback`: a PostToolUse hook. It suppresses every error, since Claude Code would show it to the model."""

import json
import os
import sys
from collections.abc import Iterator
from typing import Any

import click

from ctxlint.agents.claude_code.agent import LAYOUT
from ctxlint.cli.output import print_data
from ctxlint.cli.targets import open_project
from ctxlint.filesystem import git, paths
from ctxlint.model.environment import Project, ProjectEnvironment, find_working_directory
from ctxlint.parsers.json_text import get_nested
lazy from ctxlint.agents.claude_code.loader.memory.lookup import is_loaded_as_memory
lazy from ctxlint.reporters.feedback_text import render_feedback
lazy from ctxlint.slim.feedback import compute_feedback

# Documentation and data. Source code can be imported too, but an edit to it must not wait for the loader.
_CHECKED_EXTENSIONS = ("", "md", "txt", "text", "rst", "adoc", "asciidoc", "org", "json", "yaml", "yml", "toml")
_CONTEXT_FILE_NAMES = ("CLAUDE.md", "AGENTS.md", "SKILL.md", ".mcp.json")


@click.command("feedback", context_settings={"ignore_unknown_options": True, "allow_extra_args": True})
def command() -> None:
    """Read a PostToolUse event, and tell Claude how its edit changed the context."""
    try:
        message = _build_feedback_message(json.loads(sys.stdin.buffer.read()))
    except Exception:
        if os.environ.get("CTXLINT_DEBUG"):
            raise
        return
    if message:
        output = {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": message}}
        print_data(json.dumps(output) + "\n")


def _build_feedback_message(event: Any) -> str:
    """Return the message for the model about the edit in the PostToolUse `event`, or "" if there is none."""
    current_directory, response = str(get_nested(event, "cwd") or "."), get_nested(event, "tool_response")
    file_path = os.path.join(current_directory, get_nested(event, "tool_input", "file_path"))
    # Without the text from before the edit, new findings cannot be distinguished from existing ones.
    if paths.get_extension(paths.from_native(file_path)) not in _CHECKED_EXTENSIONS or "originalFile" not in response:
        return ""
    project = _open_project_for_file(file_path, current_directory)
    candidates = _iter_candidate_environments(project, file_path)
    memory_match = next((candidate for candidate in candidates if is_loaded_as_memory(*candidate)), None)
    if not (memory_match or file_path.endswith((".md", ".json"))):
        return ""
    environment, real_path = memory_match or _select_environment(project, file_path)
    # A symlink and its target can have different names, and either may be the one that Claude Code looks for.
    display_paths = (project.to_relative_path(os.path.abspath(file_path)), environment.tree.to_display_path(real_path))
    is_context_file = bool(memory_match) or any(map(_is_context_path, display_paths))
    original_text = response["originalFile"]
    original_bytes = None if original_text is None else original_text.encode("utf-8", "replace")
    result = compute_feedback(environment, real_path, original_bytes, is_context_file=is_context_file)
    return render_feedback(result) if result else ""


def _is_context_path(path: str) -> bool:
    return ".claude/" in path or paths.get_name(path) in _CONTEXT_FILE_NAMES


def _iter_candidate_environments(project: Project, file_path: str) -> Iterator[tuple[ProjectEnvironment, str]]:
    """Yield each environment in which `file_path` may load, with its real path there. The session's is first."""
    yield _select_environment(project, file_path)
    if project.working_directory != project.root:
        yield _select_environment(open_project(project.root), file_path)
    if os.path.lexists(os.path.join(project.working_directory, "CLAUDE.local.md")):
        yield project.create_user_environment(), paths.from_native(os.path.realpath(file_path))


def _open_project_for_file(file_path: str, current_directory: str) -> Project:
    """Return the session's project, or the project of `file_path` if that is in another worktree or repository."""
    # The event's `cwd` follows each `cd`, so it need not be the directory in which the session started.
    session_project = open_project(
        os.environ.get("CLAUDE_PROJECT_DIR")
        or git.find_repository_root(paths.resolve_real_path(current_directory))
        or current_directory
    )
    file_project = open_project(find_working_directory(file_path, LAYOUT))
    is_other_repository = file_project.in_git and file_project.root != session_project.root
    return file_project if is_other_repository and not _is_in_user_directory(file_path) else session_project


def _is_in_user_directory(file_path: str) -> bool:
    user_directory = os.path.abspath(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))
    return paths.is_inside(paths.from_native(os.path.abspath(file_path)), paths.from_native(user_directory))


def _select_environment(project: Project, file_path: str) -> tuple[ProjectEnvironment, str]:
    """Return the environment (user scope or clone) in which `file_path` loads, and its real path there."""
    real_path = os.path.realpath(file_path)
    if _is_in_user_directory(file_path) or file_path.endswith(LAYOUT.user_scope_files):
        return project.create_user_environment(), paths.from_native(real_path)
    environment = project.create_clone_environment()
    return environment, paths.join(environment.tree.root, project.to_relative_path(real_path))
