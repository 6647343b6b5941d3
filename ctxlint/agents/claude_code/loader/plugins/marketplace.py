"""Reads and validates the plugin entries of a marketplace.json."""

import re
from collections.abc import Iterator
from typing import Any

from ctxlint.agents.claude_code.loader.hook_validation import ValidationError
from ctxlint.agents.claude_code.loader.plugins.schema import find_entry_error, iter_marketplace_errors
from ctxlint.agents.claude_code.loader.search_paths import PLUGIN_MANIFEST_PATH
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.diagnostics import IgnoredJsonFile, IgnoredJsonFileCode
from ctxlint.filesystem import paths
from ctxlint.parsers.json_text import get_list, get_nested, get_object

# Do not reword the `problem` strings in this module: fingerprints of `invalid-plugin` findings rest on them.

MARKETPLACE_PATH = ".claude-plugin/marketplace.json"
# The fields with which an entry adds components to a plugin's manifest.
_COMPONENT_FIELDS = ("commands", "agents", "skills", "hooks", "outputStyles", "themes")


class MarketplaceEntry(dict[str, Any]):
    """The fields of one plugin's entry in a marketplace.json."""

    def __init__(self, fields: dict[str, Any], marketplace_file: str, plugin_directory: str | None) -> None:
        super().__init__(fields)
        self.marketplace_file = marketplace_file
        self.plugin_directory = plugin_directory  # None unless it is inside the marketplace's directory

    @property
    def is_marketplace_root(self) -> bool:
        return self["source"] in (".", "./")

    def find_manifest_conflict(self) -> ValidationError | None:
        """Return the error that this entry causes if the plugin also has a manifest (case `marketplace-strict`)."""
        component_fields = [key for key in _COMPONENT_FIELDS if key in self]
        if self.get("strict") is not False or not component_fields:
            return None
        problem = (
            f'with `"strict": false`, an entry may not list `{component_fields[0]}` for a plugin that has '
            f"a {PLUGIN_MANIFEST_PATH}"
        )
        return ValidationError(("strict",), problem)

    def report_error(self, state: LoadState, error: ValidationError) -> None:
        name = self["name"]
        span = state.reader.locate_key(self.marketplace_file, "plugins", name, *error.keys)
        state.diagnostics.add(IgnoredJsonFile(IgnoredJsonFileCode.PLUGIN, span, error.problem, subject=name))


class Marketplace:
    def __init__(self, state: LoadState, file: str) -> None:
        self._state, self._file = state, file
        self.directory = paths.get_parent(file).removesuffix("/.claude-plugin")
        self._values = state.reader.read_json(file, IgnoredJsonFileCode.PLUGIN)
        if self._values is not None and (errors := list(iter_marketplace_errors(self._values))):
            problems = "; ".join(error.problem for error in errors)
            state.diagnostics.add(
                IgnoredJsonFile(IgnoredJsonFileCode.PLUGIN, state.reader.locate_key(file, *errors[0].keys), problems)
            )
            self._values = None
        self._fields_by_name: dict[str, dict[str, Any]] = {}
        for fields in get_list(self._values, "plugins"):
            if isinstance(get_nested(fields, "name"), str):
                self._fields_by_name.setdefault(fields["name"], fields)

    def get_plugin_names(self) -> list[str]:
        return list(self._fields_by_name)

    def resolve_renamed_plugin(self, name: str) -> str:
        """Follow `renames` from `name` to the plugin's current name (case `marketplace-renames`)."""
        renames = dict(get_object(self._values, "renames"))
        while name not in self._fields_by_name and isinstance(renames.get(name), str):
            name = renames.pop(name)
        return name

    def get_valid_entry(self, name: str) -> MarketplaceEntry | None:
        """Return the entry of the plugin `name`, or None. An invalid entry is reported, and affects no other plugin."""
        if name not in self._fields_by_name:
            return None
        fields = self._fields_by_name[name]
        source = fields.get("source")
        entry = MarketplaceEntry(
            fields, self._file, self._resolve_source_directory(source) if isinstance(source, str) else None
        )
        error = find_entry_error(fields)
        if not entry.plugin_directory and not isinstance(source, dict):
            error = ValidationError(
                ("source",), "`source` must be a path that starts with `./` and holds no `..`, or an object"
            )
        if error:
            entry.report_error(self._state, error)
            return None
        return entry

    def _resolve_source_directory(self, source: str) -> str | None:
        """Return the directory that an entry's `source` names, or None if it is invalid (case `marketplace-sources`).

        A bare name is relative to `metadata.pluginRoot` (case `marketplace-plugin-root`).
        """
        plugin_root = get_nested(self._values, "metadata", "pluginRoot")
        if source != "." and re.fullmatch(r"[^/\\]+", source) and isinstance(plugin_root, str):
            source = f"./{plugin_root}/{source}"
        segments = source.split("/")
        return paths.join(self.directory, source) if segments[0] == "." and ".." not in segments else None


def iter_marketplace_entries(state: LoadState, directory: str) -> Iterator[tuple[MarketplaceEntry, str | None]]:
    """Yield each valid entry of the marketplace in `directory`, with its plugin's directory (None if remote)."""
    marketplace = Marketplace(state, f"{directory}/{MARKETPLACE_PATH}")
    for name in marketplace.get_plugin_names():
        entry = marketplace.get_valid_entry(name)
        if entry and entry.plugin_directory and _is_directory_missing(state, entry.plugin_directory):
            entry.report_error(
                state, ValidationError(("source",), "the folder that `source` names is not in the repository")
            )
        elif entry:
            yield entry, entry.plugin_directory


def _is_directory_missing(state: LoadState, directory: str) -> bool:
    """Return whether `directory` neither exists nor is git-ignored. An ignored one may be built before publishing."""
    return state.tree.resolve_path(directory).kind == "missing" and not state.tree.is_ignored(
        directory, is_directory=True
    )
