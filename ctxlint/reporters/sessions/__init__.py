"""The reports of `ctxlint sessions`."""

import time
from collections.abc import Mapping
from typing import NamedTuple

from ctxlint.sessions.removal_advice import RemovalAdvisor
from ctxlint.sessions.savings import SavingRecommendation
from ctxlint.sessions.summary import UsageSummary


class SessionsReport(NamedTuple):
    """The data from which the text and JSON reports are rendered."""

    summary: UsageSummary
    days: int  # the length of the reporting period; 0 for no limit
    top_savings: list[SavingRecommendation]
    removal_advisor: RemovalAdvisor
    slim_savings: Mapping[str, float]  # the USD that `slim` would have saved, by memory file path


def format_local_time(timestamp: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(timestamp))
