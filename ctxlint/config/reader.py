"""Finds, parses and validates the configuration. An unknown key or value is an error."""

import contextlib
import re
from collections.abc import Callable
from typing import Any, NoReturn
lazy import tomllib

from ctxlint import rulebook
from ctxlint.config.options import DEFAULT_CONFIG, Config, ConfigOverride, RuleSettings
from ctxlint.errors import CtxlintError, format_suggestion
from ctxlint.filesystem import paths
from ctxlint.model.environment import ProjectEnvironment
from ctxlint.model.findings import SEVERITIES
from ctxlint.model.prices import Price
from ctxlint.parsers import yaml12
from ctxlint.parsers.json_text import get_nested
from ctxlint.words import get_word_list_names
lazy from ctxlint.parsers.toml_locations import find_toml_line_number

YAML_FILE_NAMES = (".ctxlint.yaml", ".ctxlint.yml")
CONFIG_VERSION = 1
MAX_CONFIG_CHARACTERS = 200_000
MAX_PRICE_DOLLARS = 1_000_000  # per million tokens; this also rejects infinity
_PRICE_KEYS = ["input", "write_5m", "write_1h", "read", "output"]
type ConfigKeyPath = tuple[Any, ...]
# Matches a pyproject.toml that may configure ctxlint. Any other is not parsed, so its errors are not reported.
_TOML_TABLE_PATTERN = r"""(?mx)
    ^ [ \t]* (?: \[+ [ \t]* )?
    (?: tool [ \t]* \. [ \t]* ["']? ctxlint \b   # [tool.ctxlint], or tool.ctxlint.exclude = ...
      | ctxlint [ \t]* (?: \. | = [ \t]* \{ )    # under [tool]: ctxlint.exclude = ..., or ctxlint = {...}
    )
"""


def read_config(environment: ProjectEnvironment) -> Config:
    """Read the nearest configuration file, searching from the working directory up to the repository's root."""
    for directory in reversed(paths.list_directories_down_to(environment.working_directory, environment.tree.root)):
        for name in (*YAML_FILE_NAMES, "pyproject.toml"):
            path = paths.join(directory, name)
            text = _read_config_text(environment, path)
            parse = _parse_yaml_config if name in YAML_FILE_NAMES else _parse_toml_config
            if text is not None and (
                config := parse(environment.tree.to_display_path(path), re.sub("\r\n?", "\n", text))
            ):
                normalize_id = environment.agent.models.normalize_id
                return config._replace(prices={normalize_id(model): price for model, price in config.prices.items()})
    return DEFAULT_CONFIG


def _read_config_text(environment: ProjectEnvironment, path: str) -> str | None:
    """Return the text of `path`, or None if it cannot configure ctxlint. Raise `CtxlintError` if it is not UTF-8."""
    display_path = environment.tree.to_display_path(path)
    try:
        content = environment.tree.read_bytes(path)
    except OSError as error:
        raise CtxlintError(f"{display_path}: {error.strerror}") from None
    # Skip a pyproject.toml that does not mention ctxlint. In UTF-16, each ASCII character has a NUL byte next to it.
    if content is None or (
        paths.get_name(path) not in YAML_FILE_NAMES and b"ctxlint" not in content.replace(b"\0", b"")
    ):
        return None
    with contextlib.suppress(UnicodeDecodeError):
        if b"\0" not in content:
            return content.decode("utf-8-sig")
    raise CtxlintError(f"{display_path}: the file is not UTF-8; save it as UTF-8")


def _parse_yaml_config(path: str, text: str) -> Config:
    if len(text) > MAX_CONFIG_CHARACTERS:
        raise CtxlintError(f"{path}: the file has more than {MAX_CONFIG_CHARACTERS:,} characters")
    try:
        parsed = yaml12.parse_document(text)
    except yaml12.YamlError as error:
        raise CtxlintError(f"{path}:{error.line_number}: not valid YAML: {error}") from None
    return _ConfigValidator(path, lambda keys: parsed.line_numbers.get(keys, 1)).parse_config(parsed.value)


def _parse_toml_config(path: str, text: str) -> Config | None:
    if not re.search(_TOML_TABLE_PATTERN, text):
        return None
    try:
        values = get_nested(tomllib.loads(text), "tool", "ctxlint")
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise CtxlintError(f"{path}: not valid TOML: {error}") from None
    if values is None:
        return None
    return _ConfigValidator(path, lambda keys: find_toml_line_number(text, ("tool", "ctxlint", *keys))).parse_config(
        values
    )


class _ConfigValidator:
    """Validates a parsed configuration. Each method takes a `value` and `keys`, its key path, to locate errors."""

    def __init__(self, path: str, get_line_number: Callable[[ConfigKeyPath], int]) -> None:
        self._path, self._get_line_number = path, get_line_number

    def _raise_error(self, keys: ConfigKeyPath, message: str) -> NoReturn:
        raise CtxlintError(f"{self._path}:{self._get_line_number(keys)}: {message}")

    def _parse_mapping(
        self, value: Any, keys: ConfigKeyPath, allowed_keys: list[str] | None, key_noun: str = "key"
    ) -> dict[str, Any]:
        """Return `value` as a mapping. Unless `allowed_keys` is None, any other key is an error."""
        if value is None:
            return {}
        if not isinstance(value, dict):
            subject = f"`{keys[-1]}`" if keys else "the configuration"
            self._raise_error(keys, f"{subject} must be a mapping of `key: value` pairs")
        for key in value:
            if allowed_keys is not None and key not in allowed_keys:
                self._raise_error((*keys, key), f"unknown {key_noun} '{key}'{format_suggestion(key, allowed_keys)}")
        return value

    def _parse_string_list(self, value: Any, keys: ConfigKeyPath) -> tuple[str, ...]:
        if value is None:
            return ()
        items = [value] if isinstance(value, str) else value
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            self._raise_error(keys, f"`{keys[-1]}` must be a list of strings")
        return tuple(items)

    def parse_config(self, value: Any) -> Config:
        top_level = self._parse_mapping(
            value, (), ["version", "rules", "exclude", "overrides", "words", "prices", "tolerance"]
        )
        if top_level.get("version", CONFIG_VERSION) != CONFIG_VERSION:
            self._raise_error(
                ("version",), f"this ctxlint reads only configuration version {CONFIG_VERSION}; upgrade ctxlint"
            )
        overrides = top_level.get("overrides") or []
        if not isinstance(overrides, list):
            self._raise_error(("overrides",), "`overrides` must be a list of {paths, rules}")
        words = self._parse_mapping(top_level.get("words"), ("words",), get_word_list_names(), "word list")
        prices = self._parse_mapping(top_level.get("prices"), ("prices",), None)
        return Config(
            path=self._path,
            rules=self._parse_rules(top_level.get("rules"), ("rules",)),
            exclude=self._parse_string_list(top_level.get("exclude"), ("exclude",)),
            overrides=[
                self._parse_override(override, ("overrides", index)) for index, override in enumerate(overrides)
            ],
            extra_words={name: self._parse_string_list(terms, ("words", name)) for name, terms in words.items()},
            prices={model: self._parse_price(price, ("prices", model)) for model, price in prices.items()},
            tolerance=self._parse_non_negative_integer(top_level.get("tolerance", 0), ("tolerance",), "tolerance"),
        )

    def _parse_non_negative_integer(self, value: Any, keys: ConfigKeyPath, name: str) -> int:
        if type(value) is not int or value < 0:
            self._raise_error(keys, f"`{name}` must be a non-negative integer without quotes, such as 6000")
        return value

    def _parse_override(self, value: Any, keys: ConfigKeyPath) -> ConfigOverride:
        override = self._parse_mapping(value, keys, ["paths", "rules"])
        if not override.get("paths"):
            self._raise_error(keys, "an override needs `paths`")
        rules = self._parse_rules(override.get("rules"), (*keys, "rules"))
        for rule_id in rules:
            # Version 1 accepts an override of a project-wide rule that has no options, although it has no effect.
            if rulebook.get_rule(rule_id).is_project_wide and rulebook.get_rule(rule_id).default_options:
                self._raise_error(
                    (*keys, "rules", rule_id),
                    f"{rule_id} is about the whole project; set it under the top-level `rules`",
                )
        return ConfigOverride(self._parse_string_list(override["paths"], (*keys, "paths")), rules)

    def _parse_rules(self, value: Any, keys: ConfigKeyPath) -> RuleSettings:
        raw_settings = self._parse_mapping(value, keys, rulebook.list_rule_ids(), "rule")
        return {
            rule_id: self._parse_rule_settings(rule_id, setting, (*keys, rule_id))
            for rule_id, setting in raw_settings.items()
        }

    def _parse_rule_settings(self, rule_id: str, value: Any, keys: ConfigKeyPath) -> dict[str, Any]:
        """Return the settings of `rule_id`. A bare integer is shorthand for `limit`, and a bare word for `severity`."""
        metadata, is_shorthand = rulebook.get_rule(rule_id), not isinstance(value, dict)
        if type(value) is int and "limit" in metadata.default_options:
            value = {"limit": value}
        elif is_shorthand:
            value = {"severity": value}
        option_names = (
            ["severity", *metadata.default_options, "tolerance"]
            if metadata.unit
            else ["severity", *metadata.default_options]
        )
        settings: dict[str, Any] = {}
        for name, raw_value in self._parse_mapping(value, keys, option_names, "option").items():
            # The shorthand has no line with the option's name, so an error is located at the rule id.
            error_keys = keys if is_shorthand else (*keys, name)
            settings[name] = (
                self._parse_severity(raw_value, error_keys, rule_id)
                if name == "severity"
                else self._parse_non_negative_integer(raw_value, error_keys, name)
            )
        return settings

    def _parse_severity(self, value: Any, keys: ConfigKeyPath, rule_id: str) -> str:
        allowed_values = [*SEVERITIES, "off"]
        if value is False:
            return "off"
        if not isinstance(value, str) or not value.isalpha():
            self._raise_error(
                keys, f"`{rule_id}` takes {', '.join(allowed_values)}, or `option: value` pairs with plain spaces"
            )
        if value not in allowed_values:
            self._raise_error(keys, f"unknown severity '{value}'{format_suggestion(value, allowed_values)}")
        return value

    def _parse_price(self, value: Any, keys: ConfigKeyPath) -> Price:
        price = self._parse_mapping(value, keys, _PRICE_KEYS)
        for key in _PRICE_KEYS:
            if type(price.get(key)) not in (int, float) or not 0 <= price[key] < MAX_PRICE_DOLLARS:
                self._raise_error(keys, f"a price needs `{key}`, in dollars per million tokens")
        return Price(
            input=price["input"],
            write_5m=price["write_5m"],
            write_1h=price["write_1h"],
            read=price["read"],
            output=price["output"],
        )
