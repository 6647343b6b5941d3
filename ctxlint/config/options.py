"""A validated configuration, and the settings that it gives one rule for one file."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from ctxlint import rulebook
from ctxlint.filesystem import paths
from ctxlint.model.prices import Price
from ctxlint.parsers.globs import IgnoreMatcher
from ctxlint.words import TermMatcher, load_builtin_terms

type RuleSettings = dict[str, dict[str, Any]]  # by rule id: `severity` and the rule's options


class ConfigOverride(NamedTuple):
    patterns: tuple[str, ...]
    rules: RuleSettings


@cache
def _compile_patterns(patterns: tuple[str, ...]) -> IgnoreMatcher:
    return IgnoreMatcher(
        (pattern.replace("./", "/", 1) if pattern.startswith("./") else pattern for pattern in patterns),
        use_git_semantics=True,
    )


@cache
def _build_word_matcher(name: str | None, extra_terms: tuple[str, ...]) -> TermMatcher:
    """Return a matcher for the built-in word list `name`, if any, and `extra_terms`."""
    return TermMatcher([*(load_builtin_terms(name) if name else ()), *extra_terms])


def _match_no_path(path: str) -> bool:
    return False


class Config(NamedTuple):
    path: str  # empty if there is no file
    rules: RuleSettings
    exclude: tuple[str, ...]
    overrides: list[ConfigOverride]
    extra_words: dict[str, tuple[str, ...]]
    prices: dict[str, Price]
    tolerance: int = 0  # the tokens that one change may add to a budget that is already exceeded
    # Set by the engine, so that checks treat fixtures and templates as excluded.
    is_fixture: Callable[[str], bool] = _match_no_path

    @property
    def directory(self) -> str:
        """The directory that patterns are relative to. It is empty, or ends with `/`."""
        return self.path.removesuffix(paths.get_name(self.path))

    def matches_patterns(self, patterns: tuple[str, ...], path: str) -> bool:
        """Return whether `path` matches `patterns`, which have `.gitignore` syntax and are relative to `directory`."""
        return (
            bool(patterns)
            and path.startswith(self.directory)
            and _compile_patterns(patterns).matches_file(path[len(self.directory) :])
        )

    def is_excluded(self, path: str) -> bool:
        return self.matches_patterns(self.exclude, path) or self.is_fixture(path)

    def get_configured_value(self, rule_id: str, name: str, path: str | None = None) -> Any:
        """Return the configured value of the option `name`, or None. The last override that matches `path` wins."""
        layers = [
            self.rules,
            *(override.rules for override in self.overrides if path and self.matches_patterns(override.patterns, path)),
        ]
        for layer in reversed(layers):
            if name in layer.get(rule_id, {}):
                return layer[rule_id][name]
        return None

    def get_effective_value(self, rule_id: str, name: str, path: str | None = None) -> Any:
        """Return the severity or option `name` that is in effect for `path`: the configured value, or the default."""
        if (configured_value := self.get_configured_value(rule_id, name, path)) is not None:
            return configured_value
        metadata = rulebook.get_rule(rule_id)
        return metadata.severity if name == "severity" else metadata.default_options[name]

    def get_word_matcher(self, name: str) -> TermMatcher:
        """Return a matcher for the built-in word list `name` and the terms that the configuration adds to it."""
        return _build_word_matcher(name, self.extra_words.get(name, ()))

    def get_extra_word_matcher(self, name: str) -> TermMatcher:
        """Return a matcher for only the terms that the configuration adds to the word list `name`."""
        return _build_word_matcher(None, self.extra_words.get(name, ()))


DEFAULT_CONFIG = Config(path="", rules={}, exclude=(), overrides=[], extra_words={}, prices={})


_SLIGHT_EXCESS_FACTOR = 1.5  # a size below this multiple of a default limit is only slightly over it


class RuleOptions(NamedTuple):
    """The configuration as the check of one rule sees it."""

    config: Config
    rule_id: str

    def get_limit(self, path: str | None = None, name: str = "limit") -> int:
        return int(self.config.get_effective_value(self.rule_id, name, path))

    def is_slightly_over_default(self, path: str, size: int) -> bool:
        """Return whether `size` is too close to the default limit for a warning.

        It is False if the configuration sets the rule's limit or severity for `path`: those are enforced exactly.
        """
        is_configured = any(
            self.config.get_configured_value(self.rule_id, name, path) for name in ("limit", "severity")
        )
        return not is_configured and size < self.get_limit(path) * _SLIGHT_EXCESS_FACTOR
