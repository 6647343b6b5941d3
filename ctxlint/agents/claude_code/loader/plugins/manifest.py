"""Merges a plugin's manifest with its marketplace entry and its settings.json."""

from typing import Any

from ctxlint.agents.claude_code.loader import hook_validation
from ctxlint.agents.claude_code.loader.plugins.marketplace import MarketplaceEntry
from ctxlint.agents.claude_code.loader.plugins.schema import ensure_list, find_manifest_error
from ctxlint.agents.claude_code.loader.search_paths import PLUGIN_MANIFEST_PATH
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.diagnostics import IgnoredJsonFile, IgnoredJsonFileCode
from ctxlint.filesystem import paths
from ctxlint.parsers.json_text import get_object

# Do not reword the `problem` strings reported here: fingerprints of `invalid-plugin` findings rest on them.

type PluginManifest = dict[str, Any]

# A manifest's paths replace these directories; an entry's paths are appended (case `marketplace-entry-parts`).
_DEFAULT_DIRECTORIES = {"commands": "./commands", "agents": "./agents", "outputStyles": "./output-styles"}
# These fields of an entry are either ignored or merged separately by `read_manifest`.
_FIELDS_NOT_COPIED_FROM_ENTRY = ("workflows", "settings", "hooks", "skills", *_DEFAULT_DIRECTORIES)
_PLUGIN_SETTING_KEYS = {"agent", "subagentStatusLine"}  # the only settings that a plugin can set


def read_manifest(state: LoadState, root: str, name: str, entry: MarketplaceEntry | None) -> PluginManifest | None:
    """Return the merged manifest, with a list of paths for each component type; None if the plugin is rejected."""
    base_manifest = _read_base_manifest(state, root, name, entry)
    if base_manifest is None:
        return None
    entry_fields: PluginManifest = entry or {}
    merged_manifest = base_manifest | {"workflows": ensure_list(base_manifest.get("workflows", "./workflows"))}
    for key, default_directory in _DEFAULT_DIRECTORIES.items():
        merged_manifest[key] = ensure_list(base_manifest.get(key, default_directory)) + _get_entry_components(
            entry_fields.get(key, [])
        )
    merged_manifest["skills"] = _get_skill_directories(state, root, base_manifest, entry)
    merged_manifest["hooks"] = _get_hook_declarations(state, root, base_manifest, entry)
    if _report_invalid_hooks_file(state, root, name, merged_manifest["hooks"]):
        return None
    # Case `plugin-settings-agent`.
    settings = state.reader.read_json(f"{root}/settings.json", IgnoredJsonFileCode.SETTINGS) or {}
    if _PLUGIN_SETTING_KEYS & settings.keys():
        merged_manifest["settings"] = settings
    return merged_manifest


def _read_base_manifest(
    state: LoadState, root: str, name: str, entry: MarketplaceEntry | None
) -> PluginManifest | None:
    """Return the validated plugin.json, or None if it is invalid. If the file is missing, `entry` replaces it."""
    file = f"{root}/{PLUGIN_MANIFEST_PATH}"
    if not state.tree.is_file(file):
        fields = entry or {"name": name}
        return {key: value for key, value in fields.items() if key not in _FIELDS_NOT_COPIED_FROM_ENTRY}
    manifest = state.reader.read_json(file, IgnoredJsonFileCode.PLUGIN)
    if manifest is None:
        return None
    if error := find_manifest_error(manifest):
        state.diagnostics.add(
            IgnoredJsonFile(IgnoredJsonFileCode.PLUGIN, state.reader.locate_key(file, *error.keys), error.problem)
        )
        return None
    if entry and (error := entry.find_manifest_conflict()):
        entry.report_error(state, error)
        return None
    return manifest


def _get_entry_components(value: Any) -> list[Any]:
    """Return an entry's component field `value` as a list, without inline commands (case `plugin-command-map`)."""
    if isinstance(value, dict):
        return [{name: command for name, command in value.items() if isinstance(command.get("source"), str)}]
    return ensure_list(value)


def _get_skill_directories(
    state: LoadState, root: str, base_manifest: PluginManifest, entry: MarketplaceEntry | None
) -> list[str]:
    entry_paths = ensure_list(entry.get("skills", [])) if entry else []
    # Entries whose source is the marketplace root get only the skills that they list (`plugin-entry-lists-skills`).
    if (
        entry
        and entry.is_marketplace_root
        and any(state.tree.is_directory(paths.join(root, path)) for path in entry_paths)
    ):
        return entry_paths
    declared_paths = ensure_list(base_manifest.get("skills", [])) + entry_paths
    if not declared_paths and not state.tree.is_directory(f"{root}/skills") and state.tree.is_file(f"{root}/SKILL.md"):
        return ["./"]
    return ["./skills", *declared_paths]


def _report_invalid_hooks_file(state: LoadState, root: str, name: str, hook_declarations: list[Any]) -> bool:
    """Report the first invalid file in `hook_declarations`; return whether one exists (case `plugin-bad-hooks`)."""
    for file in (paths.join(root, declaration) for declaration in hook_declarations if isinstance(declaration, str)):
        values = state.reader.read_json(file, IgnoredJsonFileCode.PLUGIN) or {}
        if error := hook_validation.find_strict_hook_error(values):
            state.diagnostics.add(
                IgnoredJsonFile(
                    IgnoredJsonFileCode.PLUGIN, state.reader.locate_key(file, *error.keys), error.problem, name
                )
            )
            return True
    return False


def _get_hook_declarations(
    state: LoadState, root: str, base_manifest: PluginManifest, entry: MarketplaceEntry | None
) -> list[Any]:
    """Return the plugin's hooks as a list of file paths and inline objects.

    The hooks of `entry` come last and cannot be a path. If the plugin has no manifest, they replace all others.
    """
    hook_declarations = ["./hooks/hooks.json", *ensure_list(base_manifest.get("hooks", []))]
    entry_hooks = get_object(entry, "hooks")
    if not entry_hooks:
        return hook_declarations
    return [*hook_declarations, entry_hooks] if state.tree.is_file(f"{root}/{PLUGIN_MANIFEST_PATH}") else [entry_hooks]
