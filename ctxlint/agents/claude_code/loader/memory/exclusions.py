"""Applies the settings that prevent a memory file from loading: `claudeMdExcludes` and `Read` deny rules.

Both can match a file's absolute path. The location of a teammate's clone is unknown, so without `--user` a pattern
excludes a file only if it matches at every location. A location-dependent pattern is recorded as unmeasured.
"""

from typing import NamedTuple

from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.filesystem import paths
from ctxlint.parsers.absolute_globs import GlobCoverage, get_glob_coverage
from ctxlint.parsers.globs import IgnoreMatcher, matches_whole_path


class Exclusion(NamedTuple):
    """The deny rule or `claudeMdExcludes` pattern that prevents a file from loading."""

    pattern: str
    is_deny_rule: bool  # false for a `claudeMdExcludes` pattern

    @property
    def reason(self) -> str:
        return f"denied by {self.pattern}" if self.is_deny_rule else f"excluded by claudeMdExcludes: {self.pattern}"


class _ReadDenyRule(NamedTuple):
    rule: str
    base_directory: str  # the pattern is relative to it: an absolute path, "" for the file system root, or "~"
    ignore_pattern: str  # in `.gitignore` syntax
    matcher: IgnoreMatcher

    def matches_path(self, path: str, home_directory: str) -> bool:
        base_directory = paths.to_permission_path(home_directory if self.base_directory == "~" else self.base_directory)
        path = paths.to_permission_path(path)
        return paths.is_inside(path, base_directory) and self.matcher.matches_file(path[len(base_directory) + 1 :])

    def classify_match(self, relative_path: str) -> GlobCoverage:
        """Return at which clone locations this rule, based outside the repository, matches `relative_path`."""
        # Any directory name works for "~": it only makes the match depend on the clone's location.
        prefix = "/home" if self.base_directory == "~" else ""
        glob = prefix + (
            self.ignore_pattern if self.ignore_pattern.startswith("/") else f"/**/{self.ignore_pattern}"
        ).rstrip("/")
        # A deny rule is case-insensitive, and matches everything below a matched directory.
        return max(
            get_glob_coverage(glob_variant.lower(), relative_path.lower()) for glob_variant in (glob, f"{glob}/**")
        )


def _parse_read_deny_rule(rule: str, pattern: str, working_directory: str) -> _ReadDenyRule:
    base_directory = "" if pattern.startswith("//") else working_directory
    if pattern.startswith("~/"):
        base_directory, pattern = "~", pattern[1:]
    ignore_pattern = pattern.removeprefix("./").replace("//", "/", 1).removesuffix("/**") or "*"
    return _ReadDenyRule(rule, base_directory, ignore_pattern, IgnoreMatcher([ignore_pattern]))


class ExclusionFilter:
    def __init__(self, state: LoadState) -> None:
        self._state = state
        self._exclude_patterns: list[str] = state.settings.get_merged_list("claudeMdExcludes")
        self._deny_rules = [
            _parse_read_deny_rule(rule, pattern, state.environment.working_directory)
            for rule, pattern in state.settings.iter_deny_rule_arguments("Read")
        ]

    def find_exclusion(self, path: str, is_rule: bool, is_user_scope: bool) -> Exclusion | None:
        """Return the setting that excludes `path`, or None (cases `excludes-symlinks` and `deny-read-memory-files`)."""
        real_path = self._state.tree.resolve_path(path).real_path
        for pattern in self._exclude_patterns:
            if self._is_excluded(pattern, path) or (is_rule and self._is_excluded(pattern, real_path)):
                return Exclusion(pattern, is_deny_rule=False)
        if is_user_scope:
            return None
        rule = (
            self._state.settings.find_tool_deny_rule("Read")
            or self._find_deny_rule(path)
            or self._find_deny_rule(real_path)
        )
        return Exclusion(rule, is_deny_rule=True) if rule else None

    def _is_excluded(self, pattern: str, path: str) -> bool:
        environment = self._state.environment
        if environment.is_user_scope:
            return matches_whole_path(pattern, paths.to_native(path))
        match_reach = get_glob_coverage(pattern, environment.tree.to_display_path(path))
        is_anchored = not pattern.lstrip("!{/").startswith("**")
        if GlobCoverage.NOWHERE < match_reach < GlobCoverage.EVERYWHERE and (
            is_anchored or matches_whole_path(pattern, environment.to_host_path(path))
        ):
            self._report_location_dependent_pattern(f"claudeMdExcludes {pattern}")
        return match_reach is GlobCoverage.EVERYWHERE

    def _find_deny_rule(self, path: str) -> str | None:
        return next((deny_rule.rule for deny_rule in self._deny_rules if self._is_denied(deny_rule, path)), None)

    def _is_denied(self, deny_rule: _ReadDenyRule, path: str) -> bool:
        environment = self._state.environment
        if environment.is_user_scope or deny_rule.base_directory == environment.working_directory:
            return deny_rule.matches_path(path, environment.host_paths.home)
        match_reach = deny_rule.classify_match(environment.tree.to_display_path(path))
        if match_reach is GlobCoverage.EVERYWHERE:
            return True
        # A repository is rarely inside a denied directory (`Read(~/.ssh/**)`), so a rule for a whole directory is
        # reported only if it matches this clone's actual location.
        if match_reach is GlobCoverage.NAMED_FILE_SOMEWHERE or deny_rule.matches_path(
            environment.to_host_path(path), environment.host_paths.home
        ):
            self._report_location_dependent_pattern(deny_rule.rule)
        return False

    def _report_location_dependent_pattern(self, setting: str) -> None:
        reason = "it excludes a file only at some clone locations, so the file is counted; --user applies it"
        self._state.diagnostics.add_unmeasured("setting", setting, reason)
