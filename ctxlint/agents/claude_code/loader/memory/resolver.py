"""Resolves which memory files load at launch, which load when the model reads a file, and in what order."""

import copy
from collections import ChainMap
from collections.abc import Iterable, MutableMapping
from functools import cache
from typing import NamedTuple

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.loader.memory.import_expansion import ImportExpander, MemoryFile
from ctxlint.agents.claude_code.loader.memory.scopes import MemoryFileIndex, PathScope
from ctxlint.agents.claude_code.loader.settings import AGENTS_MD_OPTIONS_KEYS, AGENTS_MD_PLUGIN_ID
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.diagnostics import SkippedAgentsFile, SkippedAgentsFileCode
from ctxlint.agents.claude_code.model.settings import Settings
from ctxlint.filesystem import paths
from ctxlint.model.sources import SourceKind

_CLAUDE_MD_NAMES = ("CLAUDE.md", ".claude/CLAUDE.md")
_LOCAL_MD_NAMES = ("CLAUDE.local.md",)
_AGENTS_MD_NAMES = ("AGENTS.md", ".claude/AGENTS.md")
# A nested directory that contains none of these loads nothing.
NESTED_MEMORY_NAMES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude")
# Maps each value of the legacy option `projectInstructions` to its equivalent in `instructionFiles`.
_LEGACY_AGENTS_MD_MODES = {"both": "claude-md-and-agents-md", "claude": "claude-md", "none": "managed-only"}


class AttachedMemoryFiles(NamedTuple):
    """The memory files that a read attaches. Claude Code wraps and truncates AGENTS.md files differently."""

    claude_files: list[MemoryFile]
    agents_files: list[MemoryFile]


class _AncestorMemoryFiles(NamedTuple):
    """The memory files in the nested ancestor directories of a path, including those that have already loaded."""

    claude_files: MemoryFileIndex
    agents_files: list[MemoryFile]


def _get_agents_md_mode(settings: Settings) -> str | None:
    """Return the `instructionFiles` option, which only user settings can set (`agents-mode-in-project-settings`)."""
    legacy_mode = _LEGACY_AGENTS_MD_MODES.get(
        str(settings.get(*AGENTS_MD_OPTIONS_KEYS, "projectInstructions", user_scope_only=True))
    )
    return settings.get(*AGENTS_MD_OPTIONS_KEYS, "instructionFiles", user_scope_only=True) or legacy_mode


class MemoryResolver:
    """Simulates the memory loading of one session. It tracks loaded paths, as none loads twice (case `nested-once`)."""

    def __init__(self, state: LoadState) -> None:
        self.state, self.expander = state, ImportExpander(state)
        settings = state.settings
        self.is_disabled = state.is_safe_mode or settings.is_env_true("CLAUDE_CODE_DISABLE_CLAUDE_MDS")
        self.are_attachments_enabled = not self.is_disabled and not settings.is_env_true(
            "CLAUDE_CODE_DISABLE_ATTACHMENTS"
        )
        self._agents_md_mode = _get_agents_md_mode(settings)
        # Case `agents-plugin-disabled`.
        is_plugin_enabled = settings.get("enabledPlugins", AGENTS_MD_PLUGIN_ID) is not False
        self._is_agents_md_enabled = is_plugin_enabled and self._agents_md_mode not in ("claude-md", "managed-only")
        self._overriding_file: str | None = None  # the CLAUDE.md that disables every AGENTS.md
        self.launch_files = (
            [] if self.is_disabled or self._agents_md_mode == "managed-only" else self._load_launch_files()
        )
        # The text of each loaded file, by its path and its canonical path. None if the model read the file directly.
        self._loaded_texts: MutableMapping[str, str | None] = {}
        self._mark_loaded(self.launch_files)
        self._launch_texts = dict(self._loaded_texts)
        # These results do not depend on what has loaded, so real and simulated reads share the caches.
        self._get_scoped_rule_index, self._get_ancestor_files = (
            cache(self._build_scoped_rule_index),
            cache(self._load_ancestor_files),
        )

    def _is_in_enclosing_checkout(self, directory: str) -> bool:
        """Return whether `directory` is in the main checkout but outside this worktree.

        Claude Code skips most memory files of such a directory (case `launch-worktree`).
        """
        main_checkout, root = self.state.search_paths.main_checkout, self.state.tree.root
        return paths.is_inside(directory, main_checkout) and not paths.is_inside(directory, root)

    def _load_launch_files(self) -> list[MemoryFile]:
        """Return the memory files that load at launch, in prompt order (case `launch-order`)."""
        visited_paths: set[str] = set()
        entries = []
        if user_directory := self.state.search_paths.user_directory:
            entries += self.expander.expand_file(f"{user_directory}/CLAUDE.md", visited_paths, is_user_scope=True)
            entries += self.expander.expand_rules_directory(
                f"{user_directory}/rules", visited_paths, is_user_scope=True
            )
        entries_by_directory = {
            directory: self._load_launch_directory(directory, visited_paths)
            for directory in self.state.search_paths.launch_directories
        }
        project_entries = _filter_unscoped(
            [entry for directory_entries in entries_by_directory.values() for entry in directory_entries]
        )
        self._overriding_file = self._find_overriding_file(project_entries) or self._find_indirect_overriding_file(
            _filter_unscoped(entries) + project_entries
        )
        # AGENTS.md files are collected separately, and then compared with the others (case `agents-two-paths`).
        loaded_entries, visited_agents_md_paths = _filter_unscoped(entries) + project_entries, set[str]()
        for directory, directory_entries in entries_by_directory.items():
            entries += directory_entries
            if not self._is_in_enclosing_checkout(directory):
                entries += self._load_agents_md_files(
                    directory, loaded_entries, visited_agents_md_paths, self._overriding_file
                )
        return _filter_unscoped(entries)

    def _find_indirect_overriding_file(self, loaded_entries: list[MemoryFile]) -> str | None:
        """Return a CLAUDE.md that first loaded through a symlink or an import, or None.

        Such a file still disables AGENTS.md (case `agents-off-by-link`).
        """
        tree, loaded_paths = self.state.tree, {entry.document.real_path for entry in loaded_entries}
        for directory in self.state.search_paths.launch_directories:
            names = _LOCAL_MD_NAMES if self._is_in_enclosing_checkout(directory) else _CLAUDE_MD_NAMES + _LOCAL_MD_NAMES
            loaded_names = tuple(
                name for name in names if tree.resolve_path(paths.join(directory, name)).real_path in loaded_paths
            )
            if overriding_file := self._find_overriding_file(self._expand_named_files(directory, loaded_names, set())):
                return overriding_file
        return None

    def _load_launch_directory(self, directory: str, visited_paths: set[str]) -> list[MemoryFile]:
        entries = (
            []
            if self._is_in_enclosing_checkout(directory)
            else self._expand_named_files(directory, _CLAUDE_MD_NAMES, visited_paths)
        )
        return (
            entries
            + self._load_launch_rules(directory, visited_paths)
            + self._expand_named_files(directory, _LOCAL_MD_NAMES, visited_paths)
        )

    def _load_launch_rules(self, directory: str, visited_paths: set[str]) -> list[MemoryFile]:
        """Return the rules of the launch directory `directory`.

        The enclosing main checkout's rules load only if the worktree has no rules directory (case `worktree-inherits`).
        """
        tree, rules_directory = self.state.tree, paths.join(directory, ".claude/rules")
        if not self._is_in_enclosing_checkout(directory):
            return self.expander.expand_rules_directory(rules_directory, visited_paths)
        if directory != self.state.search_paths.main_checkout or tree.is_directory(f"{tree.root}/.claude/rules"):
            return []
        return self.expander.expand_rules_directory(rules_directory, visited_paths)

    def _expand_named_files(self, directory: str, names: tuple[str, ...], visited_paths: set[str]) -> list[MemoryFile]:
        return [
            entry for name in names for entry in self.expander.expand_file(paths.join(directory, name), visited_paths)
        ]

    def _find_overriding_file(self, entries: list[MemoryFile]) -> str | None:
        """Return the display path of the first of `entries` that disables AGENTS.md, or None.

        See the cases `agents-off-by-claude-md` and `agents-mode-both`.
        """
        if self._agents_md_mode == "claude-md-and-agents-md":
            return None
        return next(
            (self.state.tree.to_display_path(entry.path) for entry in entries if entry.kind is SourceKind.MEMORY), None
        )

    def _load_agents_md_files(
        self, directory: str, other_entries: list[MemoryFile], visited_paths: set[str], overriding_file: str | None
    ) -> list[MemoryFile]:
        """Return the AGENTS.md files of `directory`, except duplicates of `other_entries` (case `agents-same-text`)."""
        if self._is_agents_md_enabled and not overriding_file:
            return _exclude_duplicates(
                self._expand_named_files(directory, _AGENTS_MD_NAMES, visited_paths), other_entries
            )
        for name in _AGENTS_MD_NAMES:
            self._record_skipped_agents_md(
                paths.join(directory, name), overriding_file if self._is_agents_md_enabled else None
            )
        return []

    def _record_skipped_agents_md(self, path: str, overriding_file: str | None) -> None:
        state = self.state
        document = (
            state.reader.read_document(path, data.get_limit("memory_file_bytes")) if state.tree.is_file(path) else None
        )
        if not document:
            return
        reason = (
            f"AGENTS.md is off, because {overriding_file} loads" if overriding_file else "AGENTS.md is off in settings"
        )
        self.expander.record_skipped_file(SourceKind.MEMORY, path, reason, document)
        if overriding_file and not self.expander.exclusion_filter.find_exclusion(
            path, is_rule=False, is_user_scope=False
        ):
            span, text = state.reader.get_span(path), document.body.text
            state.diagnostics.add(
                SkippedAgentsFile(
                    SkippedAgentsFileCode.OVERRIDDEN,
                    span,
                    text,
                    real_path=document.path,
                    overriding_file=overriding_file,
                )
            )

    def _build_scoped_rule_index(self) -> MemoryFileIndex:
        """Index the scoped rules of the user and the launch directories by base directory (`rules-base-folder`)."""
        search_paths, visited_paths, entries = self.state.search_paths, set[str](), []
        if search_paths.user_directory:
            rules = self.expander.expand_rules_directory(
                f"{search_paths.user_directory}/rules", visited_paths, is_user_scope=True
            )
            entries += _set_base_directory(self.state.environment.working_directory, rules)
        for directory in search_paths.launch_directories:
            base_directory = self.state.tree.root if self._is_in_enclosing_checkout(directory) else directory
            entries += _set_base_directory(base_directory, self._load_launch_rules(directory, visited_paths))
        return MemoryFileIndex(search_paths, [entry for entry in entries if entry.path_patterns])

    def get_unloaded_scoped_rules(self) -> list[MemoryFile]:
        """Return the scoped rules of the user and the launch directories that have not loaded yet."""
        return self._filter_unloaded(self._get_scoped_rule_index().entries)

    def load_nested_directory(self, directory: str) -> AttachedMemoryFiles:
        """Return the unloaded memory files of the nested `directory` (cases `nested-order` and `agents-nested`)."""
        claude_files = self._load_nested_claude_files(directory, set())
        agents_files = self._load_nested_agents_md_files(directory, claude_files, set())
        return AttachedMemoryFiles(
            self._filter_unloaded(claude_files), self._filter_unloaded_agents_md_files(agents_files)
        )

    def _load_nested_claude_files(self, directory: str, visited_paths: set[str]) -> list[MemoryFile]:
        claude_md_files = self._expand_named_files(directory, _CLAUDE_MD_NAMES + _LOCAL_MD_NAMES, visited_paths)
        rules = self.expander.expand_rules_directory(f"{directory}/.claude/rules", visited_paths)
        return _set_base_directory(
            directory, claude_md_files + sorted(rules, key=lambda entry: bool(entry.path_patterns))
        )

    def _load_nested_agents_md_files(
        self, directory: str, claude_files: list[MemoryFile], visited_paths: set[str]
    ) -> list[MemoryFile]:
        """Return the AGENTS.md files of the nested `directory`, except duplicates of launch files or `claude_files`.

        `claude_files` are those of all nested ancestors of the file being read, including ones that have already
        loaded.
        """
        overriding_file = self._overriding_file or self._find_overriding_file(
            self._expand_named_files(directory, _CLAUDE_MD_NAMES + _LOCAL_MD_NAMES, set())
        )
        other_entries = self.launch_files + [entry for entry in claude_files if not entry.path_patterns]
        return _set_base_directory(
            directory, self._load_agents_md_files(directory, other_entries, visited_paths, overriding_file)
        )

    def _filter_unloaded_agents_md_files(self, entries: list[MemoryFile]) -> list[MemoryFile]:
        return [entry for entry in entries if entry.path not in self._loaded_texts]

    def record_read(self, path: str) -> AttachedMemoryFiles:
        """Return the memory files that reading `path` attaches, and mark them as loaded."""
        if not self.are_attachments_enabled:
            return AttachedMemoryFiles([], [])
        checkout_path = self.state.search_paths.strip_worktree_directory(path)
        nested_index = self._find_ancestor_files(path).claude_files
        return self._attach_memory_files(
            path,
            self._get_scoped_rule_index().find_matching_scopes(checkout_path)
            | nested_index.find_matching_scopes(checkout_path),
        )

    def simulate_first_read(self, path: str, scopes: Iterable[PathScope]) -> AttachedMemoryFiles:
        """Return what reading `path`, which matches `scopes`, attaches in a new session. `self` is not modified."""
        if not self.are_attachments_enabled:
            return AttachedMemoryFiles([], [])
        session = copy.copy(self)
        session._loaded_texts = ChainMap({}, self._launch_texts)
        return session._attach_memory_files(path, set(scopes))

    def _attach_memory_files(self, path: str, scopes: set[PathScope]) -> AttachedMemoryFiles:
        for path_variant in (path, self.get_canonical_path(path)):
            self._loaded_texts.setdefault(path_variant, None)
        scoped_rules = self._filter_unloaded(self._get_scoped_rule_index().select_by_scopes(scopes))
        user_rules = [entry for entry in scoped_rules if entry.is_user_scope]
        project_rules = [entry for entry in scoped_rules if not entry.is_user_scope]
        ancestor_files = self._find_ancestor_files(path)
        claude_files = self._filter_unloaded(
            _deduplicate_by_real_path(user_rules + ancestor_files.claude_files.select_by_scopes(scopes) + project_rules)
        )
        agents_files = self._filter_unloaded_agents_md_files(ancestor_files.agents_files)
        self._mark_loaded(claude_files)
        self._loaded_texts.update((entry.path, entry.document.sent_text) for entry in agents_files)
        return AttachedMemoryFiles(claude_files, agents_files)

    def _find_ancestor_files(self, path: str) -> _AncestorMemoryFiles:
        """Return the memory files of the directories between the working directory and `path`.

        A worktree's root counts as a copy of the working directory, so its CLAUDE.md files and rules are skipped (case
        `read-in-worktree`).
        """
        search_paths = self.state.search_paths
        directories = tuple(filter(self._has_nested_memory, search_paths.list_nested_ancestors(path)))
        return self._get_ancestor_files(
            directories,
            tuple(directory for directory in directories if not search_paths.is_worktree_prefix(directory, path)),
        )

    def _has_nested_memory(self, directory: str) -> bool:
        return any(self.state.reader.check_exists(f"{directory}/{name}") for name in NESTED_MEMORY_NAMES)

    def _load_ancestor_files(
        self, agents_md_directories: tuple[str, ...], claude_directories: tuple[str, ...]
    ) -> _AncestorMemoryFiles:
        visited_paths, visited_agents_md_paths = set[str](), set[str]()
        claude_files = [
            entry
            for directory in claude_directories
            for entry in self._load_nested_claude_files(directory, visited_paths)
        ]
        agents_files = []
        for directory in agents_md_directories:
            agents_files += self._load_nested_agents_md_files(directory, claude_files, visited_agents_md_paths)
        return _AncestorMemoryFiles(MemoryFileIndex(self.state.search_paths, claude_files), agents_files)

    def get_canonical_path(self, path: str) -> str:
        """Return `path` with symlinks resolved in its directory but not in its last segment.

        Claude Code treats a symlinked directory as the same files, and a symlinked file as a different file (case
        `nested-linked-folder-once`).
        """
        return paths.join(self.state.tree.resolve_path(paths.get_parent(path)).real_path, paths.get_name(path))

    def _mark_loaded(self, entries: list[MemoryFile]) -> None:
        for entry in entries:
            self._loaded_texts[entry.path] = self._loaded_texts[self.get_canonical_path(entry.path)] = (
                entry.document.sent_text
            )

    def _filter_unloaded(self, entries: list[MemoryFile]) -> list[MemoryFile]:
        return [entry for entry in entries if not self._has_loaded(entry)]

    def _has_loaded(self, entry: MemoryFile) -> bool:
        """Return whether `entry` has loaded, or is a worktree's unchanged copy of a loaded file.

        Claude Code does not send such a copy again (case `read-in-worktree-copies`).
        """
        checkout_path = self.state.search_paths.strip_worktree_directory(entry.path)
        return (
            self.get_canonical_path(entry.path) in self._loaded_texts
            or self._loaded_texts.get(checkout_path) == entry.document.sent_text
        )


def _deduplicate_by_real_path(entries: list[MemoryFile]) -> list[MemoryFile]:
    """Keep the first entry for each real path, as Claude Code does within one read (case `nested-and-scoped-once`)."""
    entries_by_path: dict[str, MemoryFile] = {}
    for entry in entries:
        entries_by_path.setdefault(entry.document.real_path, entry)
    return list(entries_by_path.values())


def _exclude_duplicates(entries: list[MemoryFile], other_entries: list[MemoryFile]) -> list[MemoryFile]:
    """Return the `entries` that share no path with `other_entries`, and no text with one that is not user-scope."""
    other_paths = {other.path for other in other_entries}
    other_texts = {other.document.sent_text for other in other_entries if not other.is_user_scope}
    return [entry for entry in entries if entry.path not in other_paths and entry.document.sent_text not in other_texts]


def _filter_unscoped(entries: list[MemoryFile]) -> list[MemoryFile]:
    return [entry for entry in entries if not entry.path_patterns]


def _set_base_directory(directory: str, entries: list[MemoryFile]) -> list[MemoryFile]:
    return [entry._replace(base_directory=directory) for entry in entries]
