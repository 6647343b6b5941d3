"""Removes the plugins whose dependencies are not enabled, as Claude Code does (case `plugin-dependencies`)."""

from typing import Any

from ctxlint.agents.claude_code.loader.plugins.plugin import Plugin
from ctxlint.agents.claude_code.loader.search_paths import SKILLS_MARKETPLACE_NAME
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.diagnostics import IgnoredJsonFile, IgnoredJsonFileCode
from ctxlint.parsers.json_text import get_list
from ctxlint.parsers.version_ranges import satisfies_range


def filter_by_dependencies(state: LoadState, plugins: list[Plugin]) -> list[Plugin]:
    """Return the `plugins` whose dependencies are satisfied, directly and transitively."""
    while True:
        satisfied_plugins = [plugin for plugin in plugins if _validate_dependencies(state, plugin, plugins)]
        if len(satisfied_plugins) == len(plugins):
            return satisfied_plugins
        plugins = satisfied_plugins


def _validate_dependencies(state: LoadState, plugin: Plugin, enabled_plugins: list[Plugin]) -> bool:
    """Return whether `enabled_plugins` satisfy every dependency of `plugin`, and report the first that they do not."""
    for raw_dependency in get_list(plugin.manifest, "dependencies"):
        dependency = _normalize_dependency(raw_dependency)
        if not any(_satisfies_dependency(candidate, dependency, plugin) for candidate in enabled_plugins):
            requirement = " ".join(str(dependency[key]) for key in ("name", "version") if key in dependency)
            span = state.settings.locate_key("enabledPlugins", plugin.key) or state.reader.get_span(plugin.root)
            # Do not reword this `problem` string: fingerprints of `invalid-plugin` findings rest on it.
            state.diagnostics.add(
                IgnoredJsonFile(
                    IgnoredJsonFileCode.PLUGIN, span, f"it needs {requirement}, which is not on", subject=plugin.key
                )
            )
            return False
    return True


def _normalize_dependency(dependency: str | dict[str, Any]) -> dict[str, Any]:
    """Return `dependency` in object form. In the string `name@marketplace@^2`, Claude Code ignores the version."""
    if isinstance(dependency, dict):
        return dependency
    return dict(zip(("name", "marketplace"), dependency.split("@"), strict=False))


def _satisfies_dependency(candidate: Plugin, dependency: dict[str, Any], dependent: Plugin) -> bool:
    name, _, marketplace = candidate.key.partition("@")
    # A bare name is looked up in the marketplace of `dependent`, if it has one.
    expected_marketplace = dependency.get("marketplace") or dependent.key.partition("@")[2]
    if name != dependency["name"] or expected_marketplace not in (marketplace, SKILLS_MARKETPLACE_NAME):
        return False
    return "version" not in dependency or satisfies_range(
        candidate.manifest.get("version", ""), str(dependency["version"])
    )
