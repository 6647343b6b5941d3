"""Reports patterns in the `paths` field that never match, or match more files than intended."""

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import chain

from ctxlint.agents.claude_code.checks.scopes import is_scoped
from ctxlint.config.options import RuleOptions
from ctxlint.model.context import Context
from ctxlint.model.document import Document
from ctxlint.model.findings import Finding, TextEdit
from ctxlint.model.sources import MEMORY_KINDS, UNKNOWN_SCOPE_BASE, Source, SourceKind
from ctxlint.parsers.front_matter import quote_yaml_string
from ctxlint.parsers.globs import IgnoreMatcher, parse_scope_patterns, split_at_commas
from ctxlint.parsers.path_index import PathIndex

MAX_PATTERNS = 200  # per file
_MIN_SEARCHES_FOR_INDEX = 30  # fewer linear searches take less time than building the index


def check_path_pattern(context: Context, options: RuleOptions) -> Iterator[Finding]:
    tree = context.environment.tree
    get_searcher = cache(lambda directory: _ScopeFileSearcher(tree.list_files_below(directory)))
    for source, document in context.iter_documents(*MEMORY_KINDS, SourceKind.SKILL):
        is_for_other_projects = source.scope_base == UNKNOWN_SCOPE_BASE or source.path.startswith(("~/", "../"))
        if is_scoped(source, document) and not is_for_other_projects:
            searcher = get_searcher(tree.from_display_path(source.scope_base or "."))
            yield from _PathsFieldChecker(source, document, searcher, options.config.is_fixture).collect_findings()


def _build_matcher(*patterns: str) -> IgnoreMatcher:
    return IgnoreMatcher(parse_scope_patterns(patterns))


class _ScopeFileSearcher:
    """Searches the files below one base directory. All rules with that base share an instance."""

    def __init__(self, paths: list[str]) -> None:
        self._paths = paths
        self._search_count = 0

    @cached_property
    def _index(self) -> PathIndex:
        return PathIndex(self._paths)

    def iter_matching_paths(self, *patterns: str) -> Iterator[str]:
        """Yield the paths that match `patterns`, in order."""
        self._search_count += 1
        if self._search_count < _MIN_SEARCHES_FOR_INDEX:
            return _build_matcher(*patterns).filter_files(self._paths)
        return iter(sorted(self._index.find_matches(parse_scope_patterns(patterns))))


class _PathsFieldChecker:
    """Checks the `paths` field of one document against the files below its base directory."""

    def __init__(
        self, source: Source, document: Document, searcher: _ScopeFileSearcher, is_fixture: Callable[[str], bool]
    ) -> None:
        self._is_fixture = is_fixture
        self._source, self._document, self._searcher = source, document, searcher
        self._raw_values = document.fields.get_strings("paths")
        self._patterns = [part for value in self._raw_values for part in split_at_commas(value) if part][:MAX_PATTERNS]

    def _matches_any_file(self, *patterns: str) -> bool:
        return any(self._searcher.iter_matching_paths(*patterns))

    def _build_finding(self, pattern: str, message: str, replacement: str = "") -> Finding:
        """Return a finding on the line of `pattern`, with a fix that substitutes `replacement` if one is given."""
        document, key_line_number = self._document, self._document.fields.get_line_number("paths")
        line_numbers = range(
            key_line_number,
            document.front_matter_block.last_line_number if document.front_matter_block else key_line_number,
        )
        pattern_regex = re.compile(rf"(?<![^\s\"',\[:]){re.escape(pattern)}")
        line_number = next(
            (number for number in line_numbers if pattern_regex.search(document.lines[number - 1])), None
        )
        fix: tuple[TextEdit, ...] = ()
        if replacement and line_number:
            line = document.lines[line_number - 1]
            fix = (TextEdit(line_number, line, pattern_regex.sub(lambda _: replacement, line, count=1)),)
        return Finding(
            document.path,
            line_number or key_line_number,
            message,
            key=pattern,
            token_count=self._source.token_count,
            fix=fix,
        )

    def collect_findings(self) -> list[Finding]:
        for raw_value in self._raw_values:
            if re.fullmatch(r"\[.*[*/].*\]", raw_value):
                return [self._report_list_parsed_as_string(raw_value)]
        findings = list(filter(None, map(self._check_pattern, self._patterns)))
        if findings or self._matches_any_file(*self._patterns):
            return findings
        finding = self._build_finding(self._patterns[0], "No file matches `paths`, so this file currently never loads.")
        return [finding._replace(is_demoted=True)]

    def _report_list_parsed_as_string(self, raw_value: str) -> Finding:
        """Return the finding for a `[a, b]` list that Claude Code reads as one string (case `paths-yaml-repaired`)."""
        items = [quote_yaml_string(item.strip("\"'")) for item in split_at_commas(raw_value[1:-1])]
        replacement = f"[{', '.join(items)}]"
        message = f"This list is read as one pattern, which never matches. Write `paths: {replacement}`."
        is_unquoted = f"paths: {raw_value}" in self._document.text
        return self._build_finding(raw_value, message, replacement if is_unquoted else "")

    def _check_pattern(self, pattern: str) -> Finding | None:
        """Return a finding for the first problem in `pattern`, if it has any."""
        if finding := self._report_invalid_prefix_or_separator(pattern) or self._report_unsupported_syntax(pattern):
            return finding
        if pattern.startswith("!"):
            return self._report_ineffective_negation(pattern)
        return self._report_unanchored_directory(pattern)

    def _report_invalid_prefix_or_separator(self, pattern: str) -> Finding | None:
        """Return a finding if `pattern` starts with `./` or `../`, or uses backslashes (case `paths-prefixes`)."""
        problem = f"`{pattern}` never matches"
        if pattern.removeprefix("!").startswith("./"):
            replacement = pattern.replace("./", "/", 1)
            return self._build_finding(pattern, f"{problem}, because of its `./`. Write `{replacement}`.", replacement)
        if pattern.startswith("../"):
            cause = "patterns are relative to the directory that contains .claude, and cannot leave it"
            return self._build_finding(pattern, f"{problem}: {cause}.")
        if re.search(r"\w\\[\w*]", pattern):
            return self._build_finding(pattern, f"{problem}. Use `/` as the path separator.")
        return None

    def _report_unsupported_syntax(self, pattern: str) -> Finding | None:
        """Return a finding if brackets, an extglob or spaces stop `pattern` from matching (case `paths-brackets`)."""
        problem = f"`{pattern}` never matches"
        has_space_or_bracket = re.search(r"\s|[\[(]", re.sub(r"\{.*\}", "", pattern))
        if not has_space_or_bracket or self._matches_any_file(pattern.removeprefix("!")):
            return None
        if re.search(r"\[[\w.]+\](?:/|\.\w)", pattern):  # app/[id]/page.tsx
            escaped_pattern = re.sub(r"([\[\]])", r"\\\1", pattern)
            advice = f"Write '{escaped_pattern}' in single quotes."
            return self._build_finding(pattern, f"{problem}: `[...]` is a character class. {advice}")
        if re.search(r"[@+?!*]\(.*\|", pattern):  # *.@(ts|js)
            advice = "Use braces, as in `*.{ts,js}`."
            return self._build_finding(pattern, f"{problem}: Claude Code does not support extglobs. {advice}")
        parts = pattern.split()
        if len(parts) > 1 and all(re.search(r"[*/.]", part) for part in parts):
            problem = f"`{' '.join(parts)}` is one pattern, and never matches."
            return self._build_finding(parts[0], f"{problem} Separate the patterns with commas.")
        return None

    def _report_ineffective_negation(self, pattern: str) -> Finding | None:
        """Return a finding if a path that the negated `pattern` should exclude still matches (case `paths-negation`).

        This tests the repository's files, and example paths generated from `pattern`.
        """
        positive_pattern = pattern.removeprefix("!")
        example_path = re.sub(r"\*+", "x", positive_pattern.replace("**/", "")).lstrip("/")
        directories = [other.removesuffix("/**").lstrip("/") for other in self._patterns if other.endswith("/**")]
        example_paths = [example_path, *(f"{directory}/{example_path}" for directory in directories)]
        negated_paths = chain(
            self._searcher.iter_matching_paths(positive_pattern),
            _build_matcher(positive_pattern).filter_files(example_paths),
        )
        matched_path = next(_build_matcher(*self._patterns).filter_files(negated_paths), None)
        message = (
            f"`{pattern}` does not exclude {matched_path}: a negation has no effect under a matched directory, and "
            "the last match wins. Match files (`src/**/*.ts`, not `src/**`), and put the negation last."
        )
        return self._build_finding(pattern, message) if matched_path else None

    def _report_unanchored_directory(self, pattern: str) -> Finding | None:
        """Return a finding if `NAME/**` also matches a nested directory called NAME (case `paths-any-depth`)."""
        match = re.fullmatch(r"([\w.-]+)/\*\*", pattern)
        nested_path = self._find_file_in_nested_directory(match[1]) if match else None
        if not nested_path or not self._matches_any_file(f"/{pattern}"):
            return None
        other_patterns = [other for other in self._patterns if other != pattern]
        is_in_scope = _build_matcher(*self._patterns).matches_file(nested_path)
        if not is_in_scope or _build_matcher(*other_patterns).matches_file(nested_path):
            return None
        problem = f"`{pattern}` matches at any depth, so this file also loads for {nested_path}."
        return self._build_finding(pattern, f"{problem} Write `/{pattern}` to match only the top-level directory.")

    def _find_file_in_nested_directory(self, name: str) -> str | None:
        """Return a file in a nested directory called `name`, ignoring hidden directories and fixtures."""
        matching_paths = self._searcher.iter_matching_paths(f"{name}/")
        nested_paths = (
            path for path in matching_paths if f"/{name}/" in path and not path.startswith((f"{name}/", "."))
        )
        base_directory = (self._source.scope_base or ".").rstrip("/")
        return next((path for path in nested_paths if not self._is_fixture(f"{base_directory}/{path}")), None)
