"""Reads which plugins the user has installed, for both the loader and `ctxlint sessions`.

This module is outside `plugins/` because importing that package imports most of the loader.
"""

import os
from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any

from ctxlint.filesystem import paths
from ctxlint.parsers.json_text import get_list, get_nested, get_object, parse_object


class InstalledPluginRegistry:
    """The contents of `plugins/installed_plugins.json` in `user_directory`, read with `read_json` on first use."""

    def __init__(self, user_directory: str, read_json: Callable[[str], dict[str, Any] | None]) -> None:
        self._path = f"{user_directory}/plugins/installed_plugins.json"
        self._read_json = read_json

    @cached_property
    def installations_by_key(self) -> dict[str, Any]:
        """The unvalidated list of installations for each `NAME@MARKETPLACE` key."""
        return get_object(self._read_json(self._path), "plugins")

    def find_install_path(self, key: str, project_directories: Collection[str]) -> str | None:
        """Return the directory of the first installation of `key` in user scope or for one of `project_directories`.

        See case `plugin-installed-in-cache`.
        """
        comparable_directories = [paths.normalize_for_comparison(directory) for directory in project_directories]
        for installation in get_list(self.installations_by_key, key):
            install_path = get_nested(installation, "installPath")
            is_for_project = (
                paths.normalize_for_comparison(str(get_nested(installation, "projectPath"))) in comparable_directories
            )
            if isinstance(install_path, str) and (installation.get("scope") == "user" or is_for_project):
                return paths.join("/", install_path)
        return None


def read_user_plugin_keys(user_directory: str) -> dict[str, str]:
    """Return the `NAME@MARKETPLACE` key of each plugin that is installed or in the user's `enabledPlugins`, by name."""
    registry = InstalledPluginRegistry(user_directory, _try_read_json)
    settings = _try_read_json(os.path.join(user_directory, "settings.json"))
    keys = [*registry.installations_by_key, *get_object(settings, "enabledPlugins")]
    return {key.partition("@")[0]: key for key in keys if "@" in key}


def _try_read_json(path: str) -> dict[str, Any] | None:
    """Return the JSON object in the file at `path`, or None if the file is unreadable or invalid."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            return parse_object(file.read())
    except OSError, ValueError:
        return None
