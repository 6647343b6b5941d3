"""Ranks the changes that a user could make by how much each would have saved."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ctxlint.sessions.cost_categories import CostCategory, ResponsibleParty
from ctxlint.sessions.cost_items import INJECTED_TEXT_CATEGORIES
from ctxlint.sessions.removal_advice import RemovalAdvisor
from ctxlint.sessions.summary import MIN_SESSION_COUNT, UNUSED_CATEGORIES, UsageSummary

MAX_RECOMMENDATIONS = 3
MIN_SAVING_USD = 0.005


class SavingRecommendation(NamedTuple):
    usd: float
    category: CostCategory
    subject: str  # the hook, skill, server or file; for `LONG_CONTEXT`, the break-even size
    removal_instruction: str = ""  # only for an unused skill or server


def find_top_savings(
    summary: UsageSummary, removal_advisor: RemovalAdvisor, slim_savings: Mapping[str, float]
) -> list[SavingRecommendation]:
    """Return up to `MAX_RECOMMENDATIONS` changes, largest saving first. The savings overlap and cannot be summed."""
    savings = [
        *_iter_category_savings(summary),
        *_iter_injected_text_savings(summary),
        *_iter_unused_extension_savings(summary, removal_advisor),
        *(SavingRecommendation(usd, CostCategory.LONG_MEMORY, path) for path, usd in slim_savings.items()),
    ]
    return sorted((saving for saving in savings if saving.usd >= MIN_SAVING_USD), reverse=True)[:MAX_RECOMMENDATIONS]


def _iter_category_savings(summary: UsageSummary) -> Iterator[SavingRecommendation]:
    for total in summary.compute_category_totals():
        is_avoidable = total.category.responsible_party is ResponsibleParty.USER
        if is_avoidable and total.usd and total.category not in INJECTED_TEXT_CATEGORIES.values():
            yield SavingRecommendation(total.usd - total.saved_usd, total.category, total.costliest_item.detail)


def _iter_injected_text_savings(summary: UsageSummary) -> Iterator[SavingRecommendation]:
    reported_categories = {total.category for total in summary.compute_category_totals()}
    for kind, category in INJECTED_TEXT_CATEGORIES.items():
        if category in reported_categories:
            costliest_text = summary.compute_injected_text_costs(kind)[0]
            yield SavingRecommendation(costliest_text.usd, category, costliest_text.name)


def _iter_unused_extension_savings(
    summary: UsageSummary, removal_advisor: RemovalAdvisor
) -> Iterator[SavingRecommendation]:
    """Yield one saving per removal action. One action, such as disabling a plugin, can remove several skills."""
    savings_by_action: dict[str, SavingRecommendation] = {}
    for kind, category in UNUSED_CATEGORIES.items():
        for cost in summary.get_retained_text_costs(kind):
            advice = removal_advisor.advise_removal(kind, cost.name)
            if cost.session_count >= MIN_SESSION_COUNT and advice.is_actionable:
                key = advice.description if advice.settings_file else cost.name
                saving = savings_by_action.get(key) or SavingRecommendation(0, category, cost.name, advice.description)
                savings_by_action[key] = saving._replace(usd=saving.usd + cost.usd)
    yield from savings_by_action.values()
