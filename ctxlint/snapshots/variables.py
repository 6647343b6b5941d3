"""The environment variables that Claude Code sets for a server or a hook, such as `CLAUDE_PROJECT_DIR`."""

import os
import re

from ctxlint.agents.claude_code.loader.plugins import Plugin
from ctxlint.agents.claude_code.loader.snapshots import compute_digest
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.filesystem import paths


def get_directory_variables(state: LoadState, plugin: Plugin | None, temporary_directory: str) -> dict[str, str]:
    """Return the variables that hold the native paths of the project and, if there is one, of `plugin`."""
    variables = {
        "CLAUDE_PROJECT_DIR": paths.to_native(state.environment.to_host_path(state.environment.working_directory))
    }
    if plugin:
        variables["CLAUDE_PLUGIN_ROOT"] = paths.to_native(state.environment.to_host_path(plugin.root))
        variables["CLAUDE_PLUGIN_DATA"] = _get_plugin_data_directory(state, plugin, temporary_directory)
    return variables


def _get_plugin_data_directory(state: LoadState, plugin: Plugin, temporary_directory: str) -> str:
    """Return `CLAUDE_PLUGIN_DATA`. A plugin that is not installed gets an empty directory, as in its first session."""
    if not plugin.key:
        return os.path.join(temporary_directory, compute_digest([plugin.root, plugin.name]))
    name = re.sub(r"[^A-Za-z0-9_-]", "-", plugin.key)
    return paths.to_native(f"{state.search_paths.user_directory}/plugins/data/{name}")


def get_path_variants(value: str) -> list[str]:
    r"""Return the equivalent forms of `value`. On Windows, C:/app is also C:\app, and in Git Bash /c/app."""
    if not paths.IS_WINDOWS or not os.path.splitdrive(value)[0] or not os.path.isabs(value):
        return [value]
    path = paths.from_native(value)
    return [value, paths.to_native(path), os.path.normpath(value), paths.to_permission_path(path)]


def create_plugin_data_directory(variables: dict[str, str]) -> None:
    """Create the `CLAUDE_PLUGIN_DATA` directory, if any, as Claude Code does before it starts a plugin's process."""
    if data_directory := variables.get("CLAUDE_PLUGIN_DATA"):
        os.makedirs(data_directory, exist_ok=True)


def build_process_env(variables: dict[str, str]) -> dict[str, str]:
    return {**os.environ, "CLAUDECODE": "1", **variables}


def substitute_variables(text: str, variables: dict[str, str]) -> str:
    """Replace each `${NAME}` in `text` whose name is in `variables`. Other forms, such as `$NAME`, are unchanged."""
    return re.sub(r"\$\{(\w+)\}", lambda match: variables.get(match[1], match[0]), text)
