"""Computes what reading each project file adds to the context: nested memory files, scoped rules and listing lines.

Simulating a session for every file would be too slow. Files are grouped by a `_ReadKey`, which determines what a read
loads, and one file of each group is simulated.
tests/agents/claude_code/loader/test_read_costs.py checks that the result equals that of `--read`.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from ctxlint.agents.claude_code.loader.memory.resolver import NESTED_MEMORY_NAMES, MemoryResolver
from ctxlint.agents.claude_code.loader.memory.scopes import PathScope, build_rule_scope
from ctxlint.agents.claude_code.loader.memory.sources import build_attached_sources
from ctxlint.agents.claude_code.loader.skills.registry import SkillRegistry
from ctxlint.filesystem import paths
from ctxlint.model.reads import ReadCost
from ctxlint.model.sources import MEMORY_KINDS, Source, SourceKind
from ctxlint.parsers.globs import parse_scope_patterns
from ctxlint.parsers.path_index import PathIndex, select_representative_paths

_PLACEHOLDER_FILE_NAME = "\0"  # stands for a file that does not exist yet


class _ReadKey(NamedTuple):
    """The properties of a file that determine what reading it loads."""

    nested_directory: str  # the nearest ancestor that has nested memory files or a `.claude`; "" if none
    is_in_worktree: bool
    rule_scopes: tuple[PathScope, ...]
    skill_scopes: tuple[PathScope, ...]
    memory_path: str  # its own path if it is a memory file or rule, which a read does not load again; else ""


def _estimate_max_tokens(source: Source) -> int:
    """Return an upper bound on the tokens of `source`: text in any script has fewer tokens than UTF-8 bytes."""
    return source.extra_tokens + len(source.text.encode(errors="surrogatepass"))


def _match_scopes(scopes: Iterable[PathScope], files: Iterable[str]) -> dict[str, tuple[PathScope, ...]]:
    """Return, for each of `files`, the `scopes` that match it."""
    scopes_by_path: dict[str, list[PathScope]] = {path: [] for path in files}
    if scopes := list(scopes):
        index = PathIndex([path for path in scopes_by_path if not path.endswith(_PLACEHOLDER_FILE_NAME)])
        for scope in scopes:
            for path in index.find_matches(scope.patterns, f"{scope.base_directory.rstrip('/')}/"):
                scopes_by_path[path].append(scope)
    return {path: tuple(matched) for path, matched in scopes_by_path.items()}


class ReadCostCalculator:
    def __init__(self, resolver: MemoryResolver, skills: SkillRegistry, sources: list[Source]) -> None:
        self._resolver, self._skill_registry = resolver, skills
        self._state, self._tree = resolver.state, resolver.state.tree
        self._on_read_sources = [source for source in sources if source.trigger == "on-read"]
        self._memory_sources = [source for source in self._on_read_sources if source.kind in MEMORY_KINDS]
        self._launch_skill_paths = {skill.document.path for skill in skills.skills}

    def find_reads_exceeding(self, token_limit: int) -> list[ReadCost]:
        """Return each distinct read of a project file that may add more than `token_limit` tokens."""
        if not self._on_read_sources or self._estimate_max_read_tokens() <= token_limit:
            return []
        return [read for read in self._distinct_reads if read.max_token_count > token_limit]

    def load_combined_read(self, files: list[str]) -> list[Source]:
        """Return the sources that reading all of `files` adds to a new session, each once."""
        if not files or not self._on_read_sources:
            return []
        read_keys = self._compute_read_keys(files)
        memory_sources = {
            source.name: source
            for path, read_key in read_keys.items()
            for source in self._load_memory_sources(path, read_key)
        }
        listing_lines = {
            (line.name, line.path): line
            for path, read_key in read_keys.items()
            for line in self._load_listing_lines(path, read_key)
        }
        return [
            *memory_sources.values(),
            *listing_lines.values(),
            *self.build_listing_wrapper(list(listing_lines.values())),
        ]

    def build_listing_wrapper(self, sources: list[Source]) -> list[Source]:
        """Return Claude Code's wrapper text for the skill listing lines among `sources`, or [] if there are none."""
        lines = [source for source in sources if source.kind is SourceKind.SKILL]
        if not lines:
            return []
        # Claude Code announces each nested skills directory separately.
        directories = {
            paths.get_parent(paths.get_parent(line.path)) for line in lines if line.path not in self._launch_skill_paths
        }
        tokens = self._state.get_wrapper_tokens("later_listing")
        tokens += self._state.get_wrapper_tokens("skills_discovered") * len(directories)
        heading = Source(
            kind=SourceKind.WRAPPER,
            name="heading of the new skills",
            path="",
            trigger="on-read",
            reason="added by Claude Code",
            count_tokens=self._state.count_tokens,
            extra_tokens=tokens,
            wrapped_kind=SourceKind.SKILL,
        )
        return [heading]

    @cached_property
    def _nested_directories(self) -> set[str]:
        return set(self._state.search_paths.find_nested_directories(*NESTED_MEMORY_NAMES))

    @cached_property
    def _max_tokens_by_directory(self) -> dict[str, int]:
        """For each nested directory, an upper bound on the tokens that it adds to every read below it."""
        max_tokens: Counter[str] = Counter()
        for source in self._memory_sources:
            if source.directory is not None:
                max_tokens[self._tree.from_display_path(source.directory)] += _estimate_max_tokens(source)
        for directory in self._state.search_paths.find_nested_directories(".claude"):
            for _, line in self._skill_registry.build_nested_lines(directory):
                max_tokens[directory] += _estimate_max_tokens(line)
        return max_tokens

    def _estimate_max_read_tokens(self) -> int:
        """Return an upper bound on the tokens of any one read, without matching any glob."""
        max_tokens = self._max_tokens_by_directory
        scoped_tokens = sum(
            _estimate_max_tokens(source) for source in self._on_read_sources if source.scope_base is not None
        )
        nested_tokens = (
            sum(max_tokens.get(ancestor, 0) for ancestor in paths.list_directories_down_to(directory))
            for directory in max_tokens
        )
        wrapper_tokens = sum(map(_estimate_max_tokens, self.build_listing_wrapper(self._on_read_sources)))
        return scoped_tokens + max(nested_tokens, default=0) + wrapper_tokens

    @cached_property
    def _on_demand_memory_paths(self) -> set[str]:
        """The paths of the memory files and rules that load on demand, also with directory symlinks resolved."""
        prompt_paths = {self._tree.from_display_path(source.name) for source in self._memory_sources}
        return prompt_paths | {self._resolver.get_canonical_path(path) for path in prompt_paths}

    @cached_property
    def _rule_scopes(self) -> list[PathScope]:
        scopes = set()
        for source in self._memory_sources:
            if source.scope_base is not None and source.document:
                patterns = parse_scope_patterns(source.document.fields.get_strings("paths"))
                scopes.add(
                    build_rule_scope(
                        self._state.search_paths, self._tree.from_display_path(source.scope_base), patterns
                    )
                )
        return sorted(scopes)

    @cached_property
    def _skill_indexes_by_scope(self) -> dict[PathScope, list[int]]:
        """For each `paths` scope, the indexes in `SkillRegistry.skills` of the skills that have it."""
        indexes_by_scope: dict[PathScope, list[int]] = {}
        for index, skill in enumerate(self._skill_registry.skills):
            if skill.path_patterns and not skill.unlisted_reason:
                indexes_by_scope.setdefault(
                    PathScope(self._state.environment.working_directory, skill.path_patterns), []
                ).append(index)
        return indexes_by_scope

    def _select_representative_files(self) -> list[str]:
        """Return a subset of the project's files that includes the largest read of every directory."""
        working_directory = self._state.environment.working_directory
        files = [f"{working_directory}/{path}" for path in self._tree.list_files_below(working_directory)]
        memory_files = [path for path in files if path in self._on_demand_memory_paths]
        other_files = [path for path in files if path not in self._on_demand_memory_paths]
        patterns = {
            pattern for scope in (*self._rule_scopes, *self._skill_indexes_by_scope) for pattern in scope.patterns
        }
        representatives = select_representative_paths(other_files, patterns)
        return representatives + self._build_placeholder_paths(representatives) + memory_files

    def _build_placeholder_paths(self, files: list[str]) -> list[str]:
        """Return a placeholder file for each nested directory that holds only instructions and so none of `files`."""
        directories = {
            directory
            for directory in map(paths.get_parent, files)
            if not self._is_in_nested_claude_directory(directory)
        }
        covered_directories = {
            ancestor for directory in directories for ancestor in paths.list_directories_down_to(directory)
        }
        return [
            f"{directory}/{_PLACEHOLDER_FILE_NAME}"
            for directory in self._max_tokens_by_directory
            if directory not in covered_directories
        ]

    def _is_in_nested_claude_directory(self, directory: str) -> bool:
        parent_directory, separator, _ = f"{directory}/".rpartition("/.claude/")
        return bool(separator) and parent_directory in self._max_tokens_by_directory

    def _find_nearest_nested_directory(self, directory: str) -> str:
        return next(
            (
                ancestor
                for ancestor in reversed(paths.list_directories_down_to(directory))
                if ancestor in self._nested_directories
            ),
            "",
        )

    def _compute_read_keys(self, files: list[str]) -> dict[str, _ReadKey]:
        nested_directories = {
            directory: self._find_nearest_nested_directory(directory) for directory in set(map(paths.get_parent, files))
        }
        checkout_paths = {path: self._state.search_paths.strip_worktree_directory(path) for path in files}
        rule_scopes = _match_scopes(self._rule_scopes, checkout_paths.values())
        skill_scopes = _match_scopes(self._skill_indexes_by_scope, files)
        return {
            path: _ReadKey(
                nested_directory=nested_directories[paths.get_parent(path)],
                is_in_worktree=checkout_paths[path] != path,
                rule_scopes=rule_scopes[checkout_paths[path]],
                skill_scopes=skill_scopes[path],
                memory_path=path if path in self._on_demand_memory_paths else "",
            )
            for path in files
        }

    def _load_memory_sources(self, path: str, read_key: _ReadKey) -> list[Source]:
        return build_attached_sources(self._state, self._resolver.simulate_first_read(path, read_key.rule_scopes))

    def _load_listing_lines(self, path: str, read_key: _ReadKey) -> list[Source]:
        indexes = sorted(index for scope in read_key.skill_scopes for index in self._skill_indexes_by_scope[scope])
        return self._skill_registry.simulate_first_read(path, [self._skill_registry.skills[index] for index in indexes])

    def _simulate_read(self, path: str, read_key: _ReadKey) -> ReadCost:
        lines = self._load_listing_lines(path, read_key)
        sources = self._load_memory_sources(path, read_key) + lines + self.build_listing_wrapper(lines)
        return ReadCost(sources, file_by_directory={}, max_token_count=sum(map(_estimate_max_tokens, sources)))

    @cached_property
    def _distinct_reads(self) -> list[ReadCost]:
        """Every distinct read that adds a source. Files with different keys share a `Read` if they load the same."""
        reads_by_key: dict[_ReadKey, ReadCost] = {}
        reads_by_content: dict[tuple[tuple[str, str, int], ...], ReadCost] = {}
        for path, read_key in self._compute_read_keys(self._select_representative_files()).items():
            if read_key not in reads_by_key:
                read = self._simulate_read(path, read_key)
                content = tuple((source.name, source.path, source.extra_tokens) for source in read.sources)
                reads_by_key[read_key] = reads_by_content.setdefault(content, read)
            display_path = "" if path.endswith(_PLACEHOLDER_FILE_NAME) else self._tree.to_display_path(path)
            reads_by_key[read_key].file_by_directory.setdefault(
                f"{self._tree.to_display_path(paths.get_parent(path))}/", display_path
            )
        return [read for read in reads_by_content.values() if read.sources]
