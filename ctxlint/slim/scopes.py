"""Infers a rule's `paths` patterns from the files and directories that its text mentions."""

import re
from collections import Counter
from functools import cached_property
from itertools import islice

from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree
from ctxlint.parsers.globs import IgnoreMatcher, list_path_prefixes, parse_scope_patterns

type Scope = tuple[str, ...]
MAX_MENTIONS = 500
MAX_PATTERNS = 4
_MIN_MENTIONS, _MIN_MENTION_SHARE = 6, 0.8  # of one directory, where no heading names it
# A rule for the directory in which most work happens would load in most sessions anyway.
_MAX_FILE_SHARE, _TINY_PROJECT = 0.3, 20
_MAIN_DIRECTORIES = ("src", "lib", "app", "packages", "apps", "crates", "internal", "pkg")
_SCRIPT_DIRECTORIES = ("bin", "scripts", "tools")  # a text names these as commands, and running one loads no rule
_PATH = r"(?<![\w/.:@~-])(?:\./)?([\w.-]+/[\w./-]*|(?<=`)[\w-]+\.[a-z]{1,5}(?=`))"  # src/api/ or `main.py`
_FILE_TYPE = r"(?<![\w/])\*?(\.[a-z]{1,6})(?![\w/.])"  # "Rules for *.sql"
_TEST_PATTERNS = (
    *("**/*.test.*", "**/*.spec.*", "**/*_test.*", "**/test_*.py", "**/*_spec.rb", "**/*Test.*", "**/*Tests.*"),
    *("**/tests/**", "**/test/**", "**/__tests__/**", "**/e2e/**", "**/conftest.py"),
)
# Tests in these languages stand in the same file as the code.
_INLINE_TESTS = (".rs", ".zig")


def _filter_files(scope: Scope, files: list[str]) -> list[str]:
    return list(IgnoreMatcher(parse_scope_patterns(scope)).filter_files(files))


def _select_candidates(patterns: Scope, files: list[str]) -> list[str]:
    """Return the `files` that contain the longest word of one of `patterns`, as every match of that pattern does."""
    literals = {max(re.findall("[a-z0-9]+", pattern.lower()), key=len) for pattern in patterns}
    any_literal = re.compile("|".join(sorted(literals)))
    return [path for path in files if any_literal.search(path.lower())]


class ScopeFinder:
    """The files below the directory that a rule's `paths` would start from."""

    def __init__(self, tree: FileTree, base: str, config_directory: str) -> None:
        self._tree, self._base, self._config_directory = tree, base, config_directory

    @cached_property
    def _files(self) -> list[str]:
        return self._tree.list_files_below(self._base)

    @cached_property
    def _sizes(self) -> Counter[str]:
        """The number of files in each directory, at any depth."""
        direct = Counter(path.rpartition("/")[0] for path in self._files)
        sizes: Counter[str] = Counter()
        for directory, count in direct.items():
            sizes.update(dict.fromkeys(list_path_prefixes(directory), count))
        return sizes

    def list_matching_files(self, scope: Scope) -> list[str]:
        return _filter_files(scope, self._files)

    def infer_scope(self, heading: str, body: str, is_about_tests: bool = False, is_requested: bool = False) -> Scope:
        """Return no pattern if uncertain. With `is_requested`, one mention of a directory is enough."""
        mentioned_paths = self.find_mentioned_paths(body)
        scope = self._test_scope if is_about_tests else self._infer_from_heading(heading, mentioned_paths)
        if not scope and not is_about_tests:
            scope = self._infer_from_mentions(mentioned_paths, 1 if is_requested else _MIN_MENTIONS)
        return self._extend_scope(scope, mentioned_paths) if scope else ()

    def find_mentioned_paths(self, text: str) -> list[str]:
        """Return the real files and directories that a text names, by their path or by a name that only one has."""
        resolved_paths = []
        for raw_text in re.findall(_PATH, text)[:MAX_MENTIONS]:
            path = raw_text.rstrip("./")
            if path in self._sizes or (".." not in path and self._tree.is_file(paths.join(self._base, path))):
                resolved_paths.append(path)
            elif len(matches := list(islice(self._tree.find_by_suffix(path), 2))) == 1:
                resolved_paths.append(paths.make_relative(self._tree.from_display_path(matches[0]), self._base))
            elif directories := [step for step in list_path_prefixes(path) if step in self._sizes]:
                resolved_paths.append(directories[-1])  # a file yet to be made, or a placeholder
        return [path for path in resolved_paths if not path.startswith("../")]

    def _is_narrow(self, directory: str) -> bool:
        is_small = self._sizes[directory] < len(self._files) * _MAX_FILE_SHARE or len(self._files) < _TINY_PROJECT
        is_plain = re.fullmatch(r"[\w./-]+", directory) and not directory.startswith(self._config_directory)
        return bool(directory in self._sizes and is_small and is_plain and directory not in _MAIN_DIRECTORIES)

    def _infer_from_heading(self, heading: str, mentioned_paths: list[str]) -> Scope:
        if (kind := re.search(_FILE_TYPE, heading)) and self.list_matching_files((f"*{kind[1]}",)):
            return (f"**/*{kind[1]}",)
        raw_text = [path for path in self.find_mentioned_paths(heading) if self._is_narrow(path)]
        # A plain word of the heading counts if the text also names that directory.
        words = set(re.findall(r"[\w-]+", heading.lower()))
        heading_directories = [
            step
            for path in mentioned_paths
            for step in list_path_prefixes(path)
            if paths.get_name(step).lower() in words
        ]
        # "Mail templates" speaks of mail/templates, more than of mail.
        heading_directories.sort(key=lambda directory: -len(words.intersection(directory.lower().split("/"))))
        directories = raw_text or [directory for directory in heading_directories if self._is_narrow(directory)][:1]
        return tuple(f"/{directory}/**" for directory in dict.fromkeys(directories))

    def _infer_from_mentions(self, mentioned_paths: list[str], min_mentions: int) -> Scope:
        uses = Counter(step for path in mentioned_paths for step in list_path_prefixes(path) if step in self._sizes)
        for directory in sorted(uses, key=len, reverse=True):
            if uses[directory] >= max(min_mentions, len(mentioned_paths) * _MIN_MENTION_SHARE) and self._is_narrow(
                directory
            ):
                return () if directory in _SCRIPT_DIRECTORIES and min_mentions > 1 else (f"/{directory}/**",)
        return ()

    @cached_property
    def _test_scope(self) -> Scope:
        """Cover every test file of the project, with as few patterns as will do."""
        if any(path.endswith(_INLINE_TESTS) for path in self._files):
            return ()
        files = _select_candidates(_TEST_PATTERNS, self._files)
        # The agent ignores case, but `*Test.*` is no pattern to choose for `latest.go` or `a.test.js`.
        matches = {
            pattern: {path for path in _filter_files((pattern,), files) if "Test" not in pattern or "Test" in path}
            for pattern in _TEST_PATTERNS
        }
        scope, uncovered = [], set().union(*matches.values())
        while uncovered:
            best = max(matches, key=lambda pattern: len(matches[pattern] & uncovered))
            scope.append(best)
            uncovered -= matches[best]
        return tuple(scope)

    def _extend_scope(self, scope: Scope, mentioned_paths: list[str]) -> Scope:
        """Add what the text names outside the scope. If that is much, the text is not about one place."""
        covered = IgnoreMatcher(parse_scope_patterns(scope))
        for path in dict.fromkeys(mentioned_paths):
            is_directory = path in self._sizes
            is_above = any(pattern.startswith(f"/{path}/") for pattern in scope)
            if path.endswith(".md") or is_above or covered.matches_file(f"{path}/file" if is_directory else path):
                continue
            if is_directory and not self._is_narrow(path):
                return ()
            scope = (*scope, f"/{path}/**" if is_directory else f"/{path}")
            covered = IgnoreMatcher(parse_scope_patterns(scope))
        return scope if len(scope) <= MAX_PATTERNS else ()
