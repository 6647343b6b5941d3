"""`init --tighten`: lowers the limits of a configuration to the current sizes. All other bytes are preserved."""

import copy
from typing import Any, NamedTuple

from ctxlint import rulebook
from ctxlint.config.options import Config, RuleSettings
from ctxlint.config.reader import read_config
from ctxlint.engine.findings import audit_context
from ctxlint.errors import CtxlintError
from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import MAX_READ_BYTES
from ctxlint.fix import config_literals
from ctxlint.fix.change import FileChange, overlay_changes
from ctxlint.fix.config_literals import LiteralRange
from ctxlint.fix.init_config import compute_limit_with_headroom
from ctxlint.model.context import load_context
from ctxlint.model.environment import ProjectEnvironment
from ctxlint.model.request import LoadRequest
from ctxlint.rulebook import Measurement

# For these measurements, a rule's `limit` is an upper bound on the size of something that exists now.
_TIGHTENABLE_MEASUREMENTS = (
    Measurement.FILE,
    Measurement.SOURCE,
    Measurement.READ,
    Measurement.PROJECT,
    Measurement.BASELINE,
)
TOP_LEVEL_LAYER = 0


class LimitKey(NamedTuple):
    """Identifies one `limit` that the configuration sets."""

    layer: int  # `TOP_LEVEL_LAYER` for the top-level `rules`, or the number of an override, from 1
    rule_id: str


class LoweredLimit(NamedTuple):
    rule_id: str
    patterns: tuple[str, ...]  # the `paths` of its override; empty at the top level
    old_value: int
    new_value: int


def plan_tightening(
    environment: ProjectEnvironment, config: Config, request: LoadRequest
) -> tuple[list[FileChange], list[LoweredLimit]]:
    real_path = environment.tree.resolve_path(environment.tree.from_display_path(config.path)).real_path
    old_content = environment.tree.file_system.read_bytes(real_path, MAX_READ_BYTES)
    text = old_content.decode()
    old_limits = _get_configured_limits(config)
    sizes = _measure_max_sizes(environment, config, request)
    parsed_ranges = (
        config_literals.locate_toml_integers(text)
        if config.path.endswith(".toml")
        else config_literals.locate_yaml_integers(text)
    )
    ranges_by_limit = {limit: _get_literal_range(parsed_ranges, limit) for limit in old_limits}

    # Limits that share one literal through a YAML alias get the highest value that any of them needs.
    values: dict[LiteralRange, int] = {}
    for limit, literal_range in ranges_by_limit.items():
        values[literal_range] = max(
            _compute_tightened_limit(config, limit, sizes.get(limit)), values.get(literal_range, 0)
        )
    new_limits = {
        limit: values[literal_range]
        for limit, literal_range in ranges_by_limit.items()
        if values[literal_range] < old_limits[limit]
    }
    if not new_limits:
        return [], []
    new_text = config_literals.replace_literals(
        text, {ranges_by_limit[limit]: str(value) for limit, value in new_limits.items()}
    )
    change = FileChange(environment.tree.to_display_path(real_path), old_content, new_text.encode())
    if read_config(overlay_changes(environment, [change])) != _replace_limits(config, new_limits):
        raise CtxlintError(
            f"{config.path}: a limit shares its value with another setting through a YAML alias. Replace the alias"
        )
    return [change], [
        LoweredLimit(limit.rule_id, _get_override_patterns(config, limit), old_limits[limit], new_limits[limit])
        for limit in new_limits
    ]


def _is_tightenable(rule_id: str) -> bool:
    return rulebook.get_rule(rule_id).measures in _TIGHTENABLE_MEASUREMENTS


def _get_override_patterns(config: Config, limit: LimitKey) -> tuple[str, ...]:
    return () if limit.layer == TOP_LEVEL_LAYER else config.overrides[limit.layer - 1].patterns


def _list_layers(config: Config) -> list[RuleSettings]:
    return [config.rules, *(override.rules for override in config.overrides)]


def _get_configured_limits(config: Config) -> dict[LimitKey, int]:
    return {
        LimitKey(layer, rule_id): settings["limit"]
        for layer, rules in enumerate(_list_layers(config))
        for rule_id, settings in rules.items()
        if _is_tightenable(rule_id) and "limit" in settings
    }


def _replace_limits(config: Config, values: dict[LimitKey, int]) -> Config:
    new_config = copy.deepcopy(config)
    for limit, value in values.items():
        _list_layers(new_config)[limit.layer][limit.rule_id]["limit"] = value
    return new_config


def _measure_max_sizes(environment: ProjectEnvironment, config: Config, request: LoadRequest) -> dict[LimitKey, int]:
    """Return the largest size that each limit applies to. Excluded, suppressed and disabled findings do not count."""
    limits = _get_configured_limits(config)
    # With every limit at 0, everything that a rule measures becomes a finding with a `size`.
    zero_limit_config = _replace_limits(config, dict.fromkeys(limits, 0))
    # With every limit set to its layer number, the effective limit of a file identifies the layer that applies.
    layer_number_config = _replace_limits(config, {limit: limit.layer for limit in limits})
    sizes: dict[LimitKey, int] = {}
    # A configuration above the working directory also applies to runs that start in its own directory.
    for working_directory in {
        environment.working_directory,
        paths.get_parent(environment.tree.from_display_path(config.path)),
    }:
        context = load_context(environment._replace(working_directory=working_directory), request)
        for finding in audit_context(context, zero_limit_config).findings:
            if _is_tightenable(finding.rule_id):
                limit = LimitKey(
                    layer_number_config.get_effective_value(finding.rule_id, "limit", finding.path), finding.rule_id
                )
                sizes[limit] = max(finding.size, sizes.get(limit, 0))
    return sizes


def _compute_tightened_limit(config: Config, limit: LimitKey, size: int | None) -> int:
    """Return the new value of `limit`. `size` is the largest size that it applies to, or None if there is none."""
    settings = _list_layers(config)[limit.layer][limit.rule_id]
    old_value: int = settings["limit"]
    default: int = rulebook.get_rule(limit.rule_id).default_options["limit"]
    if size is None:
        is_off = settings.get("severity", config.get_effective_value(limit.rule_id, "severity")) == "off"
        return old_value if is_off else min(old_value, default)
    floor = default if old_value >= default else 0
    return min(old_value, max(compute_limit_with_headroom(limit.rule_id, size), floor))


def _get_literal_range(parsed_ranges: Any, limit: LimitKey) -> LiteralRange:
    layer = parsed_ranges if limit.layer == TOP_LEVEL_LAYER else parsed_ranges["overrides"][limit.layer - 1]
    settings = layer["rules"][limit.rule_id]
    literal_range: LiteralRange = settings["limit"] if isinstance(settings, dict) else settings
    return literal_range
