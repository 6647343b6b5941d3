"""Matches `.gitignore` patterns, the agent's `paths` field, and globs on whole paths.

Every `*` and `**` except the last is lazy and never backtracks, so no pattern takes exponential time.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

MAX_EXPANSIONS = 1000  # Claude Code's limit for a whole `paths` field (case `paths-brace-budget`)
MAX_PATTERN_LENGTH = 4096  # characters; a longer pattern matches nothing
_MAX_ITERATIONS_PER_EXPANSION = 20  # `{a,a}{a,a}...` has one result, so iterations need their own limit
_ANY_DIRECTORIES = "(?:[^/\n]*/)*"
_NEVER_MATCHES = "(?!)"
_ATOM = re.compile(r"\\.|\[[^\]]+\]|\*+|.", re.DOTALL)  # an escape, a class, stars, or any one character


def split_at_commas(text: str) -> list[str]:
    """Split `text` at commas outside braces, and strip each part (case `paths-forms`)."""
    parts, depth, start = [], 0, 0
    for delimiter in re.finditer("[{},]", text):
        if delimiter[0] == "{":
            depth += 1
        elif delimiter[0] == "}":
            depth = max(depth - 1, 0)
        elif depth == 0:
            parts.append(text[start : delimiter.start()].strip())
            start = delimiter.end()
    return [*parts, text[start:].strip()]


def expand_braces(pattern: str, max_results: int = MAX_EXPANSIONS) -> list[str]:
    """Expand `{a,b}` in `pattern` (case `paths-braces`). With over `max_results` results, return it unexpanded."""
    if len(pattern) > MAX_PATTERN_LENGTH:
        return [pattern]
    results: dict[str, None] = {}
    pending = [pattern]
    for _ in range(max_results * _MAX_ITERATIONS_PER_EXPANSION):
        if not pending:
            return list(results)
        current = pending.pop()
        if group := re.search(r"\{([^{}]+)\}", current):
            before, after = current[: group.start()], current[group.end() :]
            pending += [before + alternative.strip() + after for alternative in reversed(group[1].split(","))]
        else:
            results[current] = None
            if len(results) > max_results:
                break
    return [pattern]


def parse_scope_patterns(raw_values: Iterable[str]) -> list[str]:
    """Convert the `raw_values` of a `paths` field to `.gitignore` patterns.

    A trailing `/**` is removed (case `paths-any-depth`). The result is empty if the field matches every file (case
    `paths-everything`).
    """
    patterns: list[str] = []
    for text in raw_values:
        for part in split_at_commas(text):
            patterns += expand_braces(part, MAX_EXPANSIONS - len(patterns))
    patterns = [trimmed for pattern in patterns if (trimmed := pattern.removesuffix("/**"))]
    return [] if all(pattern == "**" for pattern in patterns) else patterns


def _translate_character_class(body: str, allows_negation: bool) -> str:
    """Translate `body`, the text between `[` and `]`, to a regex.

    A leading `!` or `^` negates the class only if `allows_negation` is true.
    """
    negation = ""
    if allows_negation and body[0] in "!^":
        negation, body = "^", body[1:]
    members = ""
    # `a` or `a-z`, optionally escaped.
    for low, high in re.findall(r"(\\?.)(?:-(\\?.))?", body, re.DOTALL):
        if not high:
            members += re.escape(low[-1])
        elif low[-1] <= high[-1]:
            members += f"{re.escape(low[-1])}-{re.escape(high[-1])}"
    return f"(?![/\n])[{negation}{members}]" if members else _NEVER_MATCHES


def _translate_component(glob: str, allows_negation: bool) -> str:
    """Translate `glob`, which is one path component, to a regex."""
    parts = [""]  # the regexes between the `*` wildcards
    for atom in _ATOM.findall(glob):
        if atom[0] == "*":
            parts.append("")
        elif atom == "[":  # an unclosed class (case `paths-brackets`)
            parts[-1] += _NEVER_MATCHES
        elif atom[0] == "[":
            parts[-1] += _translate_character_class(atom[1:-1], allows_negation)
        else:
            parts[-1] += "[^/\n]" if atom == "?" else re.escape(atom[-1])
    return _join_with_wildcard("[^/\n]*", parts)


def _translate_glob(glob: str, allows_negation: bool) -> str:
    if len(glob) > MAX_PATTERN_LENGTH:
        return _NEVER_MATCHES
    if glob == "**" or glob.endswith("/**"):
        glob += "/*"
    parts = [""]  # the regexes between the `**` wildcards
    for name in glob.split("/"):
        if name == "**":
            parts.append("")
        else:
            parts[-1] += _translate_component(name, allows_negation) + "/"
    return _join_with_wildcard(_ANY_DIRECTORIES, parts).removesuffix("/")


def _join_with_wildcard(wildcard: str, parts: list[str]) -> str:
    """Join `parts` with the regex `wildcard`. All but the last wildcard are lazy and atomic, to avoid backtracking."""
    if len(parts) == 1:
        return parts[0]
    first, *middle, last = parts
    return first + "".join(f"(?>{wildcard}?{part})" for part in middle) + wildcard + last


@cache
def _compile_path_glob(glob: str) -> re.Pattern[str]:
    return re.compile(
        "|".join(_translate_glob(alternative, allows_negation=True) for alternative in expand_braces(glob))
    )


def matches_whole_path(glob: str, path: str) -> bool:
    """Whether the case-sensitive `glob` matches all of `path`. A leading `!` inverts the result."""
    matches = _compile_path_glob(glob.removeprefix("!")).fullmatch(path) is not None
    return not matches if glob.startswith("!") else matches


def matches_name(glob: str, name: str) -> bool:
    """Whether `name` matches `glob`, in which only `*` is special."""
    if "*" not in glob:
        return glob == name
    return matches_whole_path(re.sub(r"([^\w*-])", r"\\\1", glob), name)


class _IgnorePattern(NamedTuple):
    is_negated: bool
    is_directory_only: bool
    # A lower-case substring of every match, which rejects most paths without compiling the glob.
    literal: str
    glob: str


class IgnoreMatcher:
    """Matches paths against the lines of a `.gitignore`.

    Unless `use_git_semantics` is true, it matches as Claude Code does: it ignores case (case `paths-case-and-dotfiles`)
    and has no negated classes (case `paths-brackets`).
    """

    def __init__(self, lines: Iterable[str], use_git_semantics: bool = False) -> None:
        self._use_git_semantics = use_git_semantics
        self._patterns: list[_IgnorePattern] = []
        self._compiled: dict[str, re.Pattern[str]] = {}
        for raw_line in lines:
            line = raw_line.rstrip(" \r")
            glob = line.removeprefix("!").removesuffix("/")
            if glob and not line.startswith("#"):
                literal = max(re.split(r"\\.|\[.*\]|[*?/]", glob[:MAX_PATTERN_LENGTH]), key=len).lower()
                anchored = glob.removeprefix("/") if "/" in glob else f"**/{glob}"
                self._patterns.append(
                    _IgnorePattern(
                        is_negated=line.startswith("!"),
                        is_directory_only=line.endswith("/"),
                        literal=literal,
                        glob=anchored,
                    )
                )

    def _get_regex(self, glob: str) -> re.Pattern[str]:
        if glob not in self._compiled:
            self._compiled[glob] = re.compile(
                _translate_glob(glob, self._use_git_semantics), 0 if self._use_git_semantics else re.IGNORECASE
            )
        return self._compiled[glob]

    def match_exact_path(self, path: str, is_directory: bool) -> bool | None:
        """Return whether the last pattern that matches `path` itself is a positive one, or None if none matches."""
        lowered = path.lower()
        for line in reversed(self._patterns):
            may_match = line.literal in lowered and (is_directory or not line.is_directory_only)
            if may_match and self._get_regex(line.glob).fullmatch(path):
                return not line.is_negated
        return None

    def matches_file(self, path: str) -> bool:
        """Whether the file `path` or one of its ancestor directories matches."""
        return any(self.match_exact_path(prefix, is_directory=prefix != path) for prefix in list_path_prefixes(path))

    def filter_files(self, paths: Iterable[str]) -> Iterator[str]:
        """Yield the files in `paths` that match. Each directory is tested once."""
        literals = {line.literal for line in self._patterns if not line.is_negated}
        prefilter = re.compile("|".join(map(re.escape, literals)))
        is_directory_matched = cache(
            lambda directory: any(self.match_exact_path(prefix, True) for prefix in list_path_prefixes(directory))
        )
        for path in paths:
            if prefilter.search(path.lower()) and (
                is_directory_matched(path.rpartition("/")[0]) or self.match_exact_path(path, False)
            ):
                yield path


def list_path_prefixes(path: str) -> list[str]:
    """Return the prefixes of the relative `path`: `a`, `a/b` and `a/b/c` for `a/b/c`."""
    names = path.split("/") if path else []
    return ["/".join(names[:end]) for end in range(1, len(names) + 1)]
