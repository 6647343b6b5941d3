"""Finds and reads the plugins that the user has enabled."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from ctxlint.agents.claude_code.loader.plugin_registry import InstalledPluginRegistry
from ctxlint.agents.claude_code.loader.plugins.components import read_plugin
from ctxlint.agents.claude_code.loader.plugins.dependencies import filter_by_dependencies
from ctxlint.agents.claude_code.loader.plugins.marketplace import MARKETPLACE_PATH, Marketplace
from ctxlint.agents.claude_code.loader.plugins.plugin import Plugin, resolve_subagent_name
from ctxlint.agents.claude_code.loader.search_paths import PLUGIN_MANIFEST_PATH, SKILLS_MARKETPLACE_NAME
from ctxlint.agents.claude_code.loader.skills.entries import read_skill
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.diagnostics import IgnoredJsonFileCode
from ctxlint.filesystem import paths
from ctxlint.model.sources import SourceKind
from ctxlint.parsers.json_text import get_nested, get_object

_FILESYSTEM_ROOT = "/"  # as a plugin's symlink boundary, it allows any target


def find_enabled_plugins(state: LoadState) -> list[Plugin]:
    """Return the plugins that Claude Code loads. A fresh clone has none installed, so it reports them as unmeasured."""
    enabled_by_key = state.settings.get_merged_object("enabledPlugins")
    # Cases `plugin-enablement` and `marketplace-renames`.
    keys = [key for key in state.settings.get_enabled_plugin_keys() if "@" in key and enabled_by_key[key] is True]
    if not state.environment.is_user_scope:
        for key in keys:
            state.diagnostics.add_unmeasured("plugin", key, "each user installs it; --user counts it")
        return []
    if state.is_safe_mode:
        return []
    finder = _EnabledPluginFinder(state, enabled_by_key)
    candidates = [*filter(None, map(finder.find_marketplace_plugin, keys)), *finder.find_skills_directory_plugins()]
    plugins = filter_by_dependencies(state, candidates)
    agents = [agent for plugin in plugins for agent in plugin.agents]
    return [plugin._replace(main_agent=resolve_subagent_name(plugin.agent_setting, agents)) for plugin in plugins]


class _RegisteredMarketplace(NamedTuple):
    marketplace: Marketplace
    is_local: bool  # its plugins are read from their source directories, whether or not they are installed


class _EnabledPluginFinder:
    def __init__(self, state: LoadState, enabled_by_key: dict[str, Any]) -> None:
        self._state, self._enabled_by_key = state, enabled_by_key
        self._is_trusted = state.search_paths.project_state.get("hasTrustDialogAccepted") is True
        self._marketplace_cache: dict[str, _RegisteredMarketplace | None] = {}
        self._registry = InstalledPluginRegistry(f"{state.search_paths.user_directory}", self._read_json)

    @cached_property
    def _known_marketplaces(self) -> dict[str, Any] | None:
        return self._read_json(f"{self._state.search_paths.user_directory}/plugins/known_marketplaces.json")

    def _read_json(self, path: str) -> dict[str, Any] | None:
        return self._state.reader.read_json(path, IgnoredJsonFileCode.PLUGIN)

    def _get_marketplace(self, name: str) -> _RegisteredMarketplace | None:
        if name not in self._marketplace_cache:
            self._marketplace_cache[name] = self._read_marketplace(name)
        return self._marketplace_cache[name]

    def _read_marketplace(self, name: str) -> _RegisteredMarketplace | None:
        """Read the marketplace that `known_marketplaces.json` or `extraKnownMarketplaces` registers as `name`.

        See cases `plugin-marketplace-in-settings` and `marketplace-as-file`.
        """
        state, registration = self._state, get_object(self._known_marketplaces, name)
        settings_source = state.settings.get(
            "extraKnownMarketplaces", name, "source", user_scope_only=not self._is_trusted
        )
        source = registration.get("source") or settings_source
        location = registration.get("installLocation") or get_nested(source, "path")
        if not isinstance(location, str) or not paths.is_absolute(location):
            return None
        path = paths.join("/", location)
        state.tree.allow_network_share(path)
        manifest_path = path if state.tree.is_file(path) else paths.join(path, MARKETPLACE_PATH)
        is_local = get_nested(source, "source") in ("directory", "file")
        return _RegisteredMarketplace(Marketplace(state, manifest_path), is_local)

    def find_marketplace_plugin(self, key: str) -> Plugin | None:
        """Return the plugin for the `NAME@MARKETPLACE` `key`, following renames, or None if it does not load."""
        configured_name, _, marketplace_name = key.partition("@")
        registered = self._get_marketplace(marketplace_name)
        if not registered:
            return None
        name = registered.marketplace.resolve_renamed_plugin(configured_name)
        current_key = f"{name}@{marketplace_name}"
        entry = registered.marketplace.get_valid_entry(name)
        if not entry or (current_key != key and current_key in self._enabled_by_key):
            return None
        if registered.is_local and entry.plugin_directory:
            plugin = read_plugin(
                self._state, entry.plugin_directory, name, entry, symlink_boundary=registered.marketplace.directory
            )
        elif root := self._find_install_path(current_key) or self._find_install_path(key):
            self._state.tree.allow_network_share(root)
            plugin = read_plugin(self._state, root, name, entry, symlink_boundary=_FILESYSTEM_ROOT)
        else:
            return None
        return plugin._replace(key=key) if plugin else None

    def _find_install_path(self, key: str) -> str | None:
        return self._registry.find_install_path(
            key, (self._state.environment.working_directory, self._state.search_paths.main_checkout)
        )

    def find_skills_directory_plugins(self) -> list[Plugin]:
        """Return the enabled plugins that are subdirectories of a `skills` directory.

        See cases `plugin-in-skills-folder` and `skills-folder-plugin-switches`.
        """
        plugins_by_name: dict[str, Plugin] = {}
        for root in self._iter_skills_directory_plugin_roots():
            plugin = read_plugin(self._state, root, paths.get_name(root), symlink_boundary=_FILESYSTEM_ROOT)
            if plugin and not self._is_marketplace_plugin_name(plugin.name):
                plugins_by_name.setdefault(plugin.name, plugin._replace(key=f"{plugin.name}@{SKILLS_MARKETPLACE_NAME}"))
        return [self._add_root_skill(plugin) for plugin in plugins_by_name.values() if self._is_enabled(plugin)]

    def _add_root_skill(self, plugin: Plugin) -> Plugin:
        """Return `plugin` with the SKILL.md in its root as an ordinary skill, without the plugin name as a prefix."""
        root_skill = read_skill(self._state, f"{plugin.root}/SKILL.md", paths.get_name(plugin.root), SourceKind.SKILL)
        if not root_skill:
            return plugin
        other_skills = [skill for skill in plugin.skills if skill.document.real_path != root_skill.document.real_path]
        return plugin._replace(skills=[root_skill, *other_skills])

    def _is_enabled(self, plugin: Plugin) -> bool:
        return self._enabled_by_key.get(plugin.key, plugin.manifest.get("defaultEnabled", True)) is True

    def _iter_skills_directory_plugin_roots(self) -> Iterator[str]:
        """Yield each subdirectory with a plugin manifest in the user's and a trusted project's `skills` directory.

        In a project, only the working directory is searched (case `skills-folder-plugin-from-subfolder`).
        """
        state = self._state
        directories = [f"{state.search_paths.user_directory}/skills"]
        if self._is_trusted:
            directories.append(paths.join(state.environment.working_directory, ".claude/skills"))
        for directory in directories:
            for name in state.tree.list_directory(directory):
                if not name.startswith(".") and state.tree.is_file(f"{directory}/{name}/{PLUGIN_MANIFEST_PATH}"):
                    yield f"{directory}/{name}"

    def _is_marketplace_plugin_name(self, name: str) -> bool:
        """Return whether a marketplace plugin in `enabledPlugins` has `name`. It reserves the name even if disabled."""
        prefix = f"{name}@"
        marketplace_names = (key.removeprefix(prefix) for key in self._enabled_by_key if key.startswith(prefix))
        marketplaces = map(self._get_marketplace, marketplace_names)
        return any(name in registered.marketplace.get_plugin_names() for registered in marketplaces if registered)
