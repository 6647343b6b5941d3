"""Selects the settings that shrink the skill listing and the agent listing, and measures what each saves."""

import bisect
import json
from collections.abc import Callable
from functools import cache
from typing import Any

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.loader.context_loader import load_context
from ctxlint.agents.claude_code.model.session import get_session
from ctxlint.filesystem import paths
from ctxlint.model.agent import ListingSetting
from ctxlint.model.context import Context
from ctxlint.model.request import LoadRequest
from ctxlint.model.settings import DisablingSetting
from ctxlint.model.sources import Source, SourceKind, count_launch_tokens
from ctxlint.parsers.json_text import get_list, get_object
from ctxlint.prose import format_count

type _SettingValues = dict[str, Any]

_PROJECT_SETTINGS_PATH = ".claude/settings.json"
_SKILL_LISTING_KINDS = (SourceKind.SKILL, SourceKind.COMMAND, SourceKind.WORKFLOW)
_DESCRIPTION_LENGTHS = (500, 300, 200, 150, 100, 80, 60)
_MAX_DENY_RULES = 8


def measure_listing_settings(
    context: Context, excess_tokens: int, get_total: Callable[[Context], int]
) -> list[ListingSetting]:
    """Return up to one setting for each listing, largest listing first, until `excess_tokens` are saved.

    Each saving is the decrease of `get_total` in a context that is reloaded with that setting and those before it.
    """
    overlay = _SettingsOverlay(context, get_total)
    if not overlay.is_editable:
        return []
    sources = context.get_launch_sources()
    skills = [source for source in sources if source.kind in _SKILL_LISTING_KINDS]
    subagents = [source for source in sources if source.kind is SourceKind.SUBAGENT and source.document]
    listings = [(skills, _select_skill_setting), (subagents, _select_subagent_setting)]
    settings = []
    for entries, select_setting in sorted(listings, key=lambda listing: -count_launch_tokens(listing[0])):
        if entries and excess_tokens > 0 and (setting := select_setting(overlay, entries, excess_tokens)):
            settings.append(setting)
            overlay.add_setting(setting)
            excess_tokens -= setting.tokens_saved
    return settings


class _SettingsOverlay:
    """The project's settings file, with edits that exist only in memory."""

    def __init__(self, context: Context, get_total: Callable[[Context], int]) -> None:
        self.context = context
        self.settings = get_session(context).settings
        self._get_total, self._total = get_total, get_total(context)
        self._path = paths.join(context.environment.working_directory, _PROJECT_SETTINGS_PATH)
        self._display_path = context.environment.tree.to_display_path(self._path)
        values = next((file.values for file in self.settings.files if file.path == self._display_path), None)
        # Claude Code ignores an invalid file, and with it any setting that is added to it.
        self.is_editable = values is not None or self._display_path not in context.config_texts
        self._values = values or {}

    def measure_setting(self, values: _SettingValues, effect: str) -> ListingSetting:
        context, content = self.context, json.dumps(_merge_settings(self._values, values)).encode()
        request = LoadRequest(
            model=context.model.id, tokenizer=context.tokenizer, mode=context.model.mode, is_launch_only=True
        )
        real_path = context.environment.tree.resolve_path(self._path).real_path
        total = self._get_total(load_context(context.environment.with_edits({real_path: content}), request))
        return ListingSetting(DisablingSetting(values, self._display_path), effect, self._total - total)

    def add_setting(self, setting: ListingSetting) -> None:
        self._values = _merge_settings(self._values, setting.edit.setting)
        self._total -= setting.tokens_saved


def _merge_settings(values: _SettingValues, additions: _SettingValues) -> _SettingValues:
    """Return `values` with `additions`. Objects are merged key by key, and lists are concatenated."""
    merged = dict(values)
    for key, value in additions.items():
        if isinstance(value, dict):
            merged[key] = _merge_settings(get_object(values, key), value)
        else:
            merged[key] = get_list(values, key) + value if isinstance(value, list) else value
    return merged


def _select_skill_setting(overlay: _SettingsOverlay, _: list[Source], excess_tokens: int) -> ListingSetting | None:
    """Lower the listing's budget; or else, if an environment variable overrides that, the length of each entry."""
    fraction = overlay.settings.get("skillListingBudgetFraction") or data.get_limit("listing_window_percent") / 100
    fractions = [float(f"{fraction * tenths / 10:.2g}") for tenths in range(9, 0, -1)]
    return _find_largest_sufficient_value(
        overlay,
        [{"skillListingBudgetFraction": value} for value in fractions],
        "truncates or omits skill and command descriptions",
        excess_tokens,
    ) or _find_largest_sufficient_value(
        overlay,
        [{"skillListingMaxDescChars": length} for length in _DESCRIPTION_LENGTHS],
        "truncates skill and command descriptions",
        excess_tokens,
    )


def _find_largest_sufficient_value(
    overlay: _SettingsOverlay, candidates: list[_SettingValues], effect: str, excess_tokens: int
) -> ListingSetting | None:
    """Return the first of `candidates` that saves `excess_tokens`, or else as much as the last, which saves most."""

    @cache
    def measure_candidate(index: int) -> ListingSetting:
        return overlay.measure_setting(candidates[index], effect)

    last_index = len(candidates) - 1
    required_saving = min(excess_tokens, measure_candidate(last_index).tokens_saved)
    if required_saving <= 0:
        return None
    return measure_candidate(
        bisect.bisect_left(range(last_index), required_saving, key=lambda index: measure_candidate(index).tokens_saved)
    )


def _select_subagent_setting(
    overlay: _SettingsOverlay, subagents: list[Source], excess_tokens: int
) -> ListingSetting | None:
    """Deny the fewest of `subagents` whose lines total `excess_tokens`, up to `_MAX_DENY_RULES`."""
    rules = []
    for source in sorted(subagents, key=lambda source: -source.token_count)[:_MAX_DENY_RULES]:
        if excess_tokens > 0:
            rules.append(f"Agent({source.name})")
            excess_tokens -= source.token_count
    effect = (
        f"disables the largest {len(rules)} of {format_count(len(subagents), 'subagent')} (leave out any that you use)"
    )
    setting = overlay.measure_setting({"permissions": {"deny": rules}}, effect)
    return setting if setting.tokens_saved > 0 else None
