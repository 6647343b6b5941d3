"""Fits the skill listing into its budget, as Claude Code does.

Sizes are in display columns (case `budget-counts-display-width`).
"""

import bisect
import re
from typing import NamedTuple

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.diagnostics import TruncatedText, TruncationCode
from ctxlint.agents.claude_code.model.skill import Skill
from ctxlint.model.findings import Span
from ctxlint.parsers.characters import (
    JS_WHITESPACE,
    get_display_width,
    get_utf16_length,
    truncate_to_width,
    truncate_utf16,
)
from ctxlint.parsers.json_text import get_nested
from ctxlint.tokenizers import LINE_BREAK_TOKENS

_SEPARATOR = ": "
_ELLIPSIS = "…"


class BundledSkillLine(NamedTuple):
    width: int
    token_count: int


class SkillListing(NamedTuple):
    lines: list[str]  # one for each of the `skills` passed to `fit_skill_listing`
    bundled_fractions: dict[str, float]  # by bundled skill name, the fraction of its line's tokens that is sent
    removed_texts: dict[str, str]  # by skill name, the part of its description that exceeds the budget
    description_width: int  # the common width to which descriptions are truncated; 0 if none is
    remaining_budget: int  # in columns; negative if the untruncated listing exceeds `budget`
    budget: int

    def count_notice_tokens(self, state: LoadState) -> int:
        """Return the tokens of the notice that Claude Code appends to a listing with truncated descriptions, or 0."""
        return state.get_wrapper_tokens("listing_notice") if self.description_width else 0


class _ListingEntry(NamedTuple):
    name: str
    label: str  # its line without the description
    description: str  # empty for a bundled skill of which only the size is known
    description_width: int
    is_protected: bool = False  # it keeps its description, whatever the budget (case `budget-below-bundled`)

    def measure_description(self, max_width: int) -> int:
        """Return the columns that the description adds to the line, if it may take at most `max_width`."""
        columns = min(self.description_width, max_width)
        return len(_SEPARATOR) + columns if columns else 0

    def format_line(self, max_width: int) -> str:
        description = (
            self.description
            if self.description_width <= max_width
            else _truncate_description(self.description, max_width)
        )
        return f"{self.label}{_SEPARATOR}{description}" if description else self.label


def _get_listing_budget(state: LoadState) -> int:
    """Return the listing's budget in columns (cases `budget-default-model` and `budget-fraction`)."""
    if budget_match := re.fullmatch(r"\s*0*([1-9]\d{0,11})\s*", state.get_env("SLASH_COMMAND_TOOL_CHAR_BUDGET")):
        return int(budget_match[1])
    fraction = state.settings.get("skillListingBudgetFraction")
    return state.model.get_window_characters(fraction * 100 if fraction else data.get_limit("listing_window_percent"))


def _get_max_description_length(state: LoadState) -> int:
    return int(state.settings.get("skillListingMaxDescChars") or data.get_limit("listing_entry_characters"))


def _format_label(skill: Skill) -> str:
    return f"- {skill.name} ({skill.alias})" if skill.alias else f"- {skill.name}"


def get_description_span(skill: Skill) -> Span:
    return Span(skill.document.path, skill.document.fields.get_line_number("description"))


def _cap_description(state: LoadState, skill: Skill) -> str:
    """Return the description of `skill` truncated to the per-entry limit, recording a diagnostic (`entry-cap`)."""
    description, max_length = skill.description, _get_max_description_length(state)
    if get_utf16_length(description) <= max_length:
        return description
    retained_text = truncate_utf16(description, max_length - len(_ELLIPSIS))
    removed_text = description[len(retained_text) :]
    state.diagnostics.add(
        TruncatedText(
            TruncationCode.DESCRIPTION,
            get_description_span(skill),
            removed_text,
            max_length=max_length,
            original_length=get_utf16_length(description),
        )
    )
    return retained_text + _ELLIPSIS


def format_full_line(state: LoadState, skill: Skill) -> str:
    """Return the listing line of `skill` as it is when the listing is within its budget."""
    return f"{_format_label(skill)}{_SEPARATOR}{_cap_description(state, skill)}"


def _truncate_description(description: str, max_width: int) -> str:
    """Truncate `description` to `max_width`, at a space if that retains over half (`budget-truncation-points`)."""
    if not max_width:
        return ""
    retained_text = truncate_to_width(description, max_width)[:-1]  # the ellipsis replaces the last character
    whole_words = retained_text[: max(0, *map(retained_text.rfind, JS_WHITESPACE))]
    if 2 * get_utf16_length(whole_words) > get_utf16_length(retained_text + _ELLIPSIS):
        retained_text = whole_words
    return retained_text.rstrip(JS_WHITESPACE) + _ELLIPSIS


def _is_name_only(state: LoadState, name: str) -> bool:
    return bool(state.settings.get("skillOverrides", name) == "name-only")


def _build_skill_entry(state: LoadState, skill: Skill) -> _ListingEntry:
    if not skill.plugin and _is_name_only(state, skill.name):
        return _ListingEntry(skill.name, f"- {skill.name}", "", 0)
    description = _cap_description(state, skill)
    return _ListingEntry(skill.name, _format_label(skill), description, get_display_width(description))


def _build_bundled_entry(state: LoadState, name: str, line: BundledSkillLine) -> _ListingEntry:
    label = f"- {name}"
    columns = (
        0
        if _is_name_only(state, name)
        else min(line.width - len(label + _SEPARATOR), _get_max_description_length(state))
    )
    description = data.load_data_file("measured")["skill_descriptions"].get(name, "")
    is_protected = name not in data.get_name_list("unprotected_skills")
    return _ListingEntry(
        name, label, description if get_display_width(description) == columns else "", columns, is_protected
    )


def _get_sent_fraction(state: LoadState, entry: _ListingEntry, line: BundledSkillLine, max_width: int) -> float:
    """Return the fraction of a bundled line's tokens that is sent. It is scaled if only the line's size is known."""
    description_columns = entry.measure_description(max_width)
    fraction = (len(entry.label) + description_columns) / line.width
    if fraction < 1 and (entry.description or not description_columns):
        return (state.count_tokens(entry.format_line(max_width)) + LINE_BREAK_TOKENS) / line.token_count
    return fraction


def fit_skill_listing(
    state: LoadState, skills: list[Skill], bundled_lines: dict[str, BundledSkillLine]
) -> SkillListing:
    """Build the listing of `skills` followed by `bundled_lines`, truncating descriptions to fit the budget."""
    entries = [_build_skill_entry(state, skill) for skill in skills]
    entries += [_build_bundled_entry(state, name, line) for name, line in bundled_lines.items()]
    budget = _get_listing_budget(state)
    label_columns = sum(get_display_width(entry.label) for entry in entries) + len(entries) - 1  # with the line breaks
    remaining_budget = budget - label_columns - _measure_whole_descriptions(entries)
    max_widths, common_width = [entry.description_width for entry in entries], 0
    if remaining_budget < 0:
        max_widths, common_width = _allocate_widths(state, entries, budget - label_columns)
    skill_widths = list(zip(entries, max_widths, strict=True))[: len(skills)]
    return SkillListing(
        lines=[entry.format_line(max_width) for entry, max_width in skill_widths],
        bundled_fractions={
            name: _get_sent_fraction(state, entries[index], line, max_widths[index])
            for index, (name, line) in enumerate(bundled_lines.items(), start=len(skills))
        },
        removed_texts={
            entry.name: entry.description.removeprefix(
                _truncate_description(entry.description, max_width).removesuffix(_ELLIPSIS)
            )
            for entry, max_width in skill_widths
            if max_width < entry.description_width
        },
        description_width=common_width,
        remaining_budget=remaining_budget,
        budget=budget,
    )


def _measure_whole_descriptions(entries: list[_ListingEntry]) -> int:
    return sum(entry.measure_description(entry.description_width) for entry in entries)


def _allocate_widths(state: LoadState, entries: list[_ListingEntry], columns: int) -> tuple[list[int], int]:
    """Divide `columns` among the descriptions. Return the maximum width of each, and the common width or 0.

    The skills that this user has called stay whole if they fit, and the others share one width (`budget-common-width`).
    If that would be under the minimum, descriptions are instead kept whole or omitted (`budget-first-fit`).
    """
    usage_counts = {entry.name: _get_usage_count(state, entry.name) for entry in entries}
    ranked_entries = sorted(entries, key=lambda entry: -usage_counts[entry.name])
    whole_entries = [entry for entry in ranked_entries if entry.is_protected]
    used_entries = [entry for entry in ranked_entries if usage_counts[entry.name] and not entry.is_protected]
    whole_entries += _select_first_fit(used_entries, columns - _measure_whole_descriptions(whole_entries))
    whole_names, columns = {entry.name for entry in whole_entries}, columns - _measure_whole_descriptions(whole_entries)
    other_entries = [entry for entry in ranked_entries if entry.name not in whole_names]
    common_width = _find_common_width(other_entries, columns)
    if common_width < data.get_limit("listing_min_description_columns"):
        common_width = 0
        whole_names.update(entry.name for entry in _select_first_fit(other_entries, columns))
    return [entry.description_width if entry.name in whole_names else common_width for entry in entries], common_width


def _get_usage_count(state: LoadState, name: str) -> float:
    count = get_nested(state.search_paths.global_state, "skillUsage", name, "usageCount")
    return count if isinstance(count, int | float) else 0


def _select_first_fit(entries: list[_ListingEntry], columns: int) -> list[_ListingEntry]:
    """Return the entries whose whole descriptions fit in `columns`, taken in order."""
    selected = []
    for entry in entries:
        if (needed_columns := entry.measure_description(entry.description_width)) <= columns:
            selected.append(entry)
            columns -= needed_columns
    return selected


def _find_common_width(entries: list[_ListingEntry], columns: int) -> int:
    """Return the largest width at which the descriptions of `entries` fit in `columns`."""
    widths = range(max((entry.description_width for entry in entries), default=0) + 1)
    return (
        bisect.bisect(widths, columns, key=lambda limit: sum(entry.measure_description(limit) for entry in entries)) - 1
    )
