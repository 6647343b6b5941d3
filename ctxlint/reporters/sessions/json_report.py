"""Serializes the report of `ctxlint sessions` for `--format json`."""

from typing import Any

from ctxlint.agents.claude_code.data import prices
from ctxlint.reporters.sessions import SessionsReport, format_local_time
from ctxlint.reporters.sessions.messages import format_advice, format_recommendation
from ctxlint.sessions.cost_items import INJECTED_TEXT_CATEGORIES
from ctxlint.sessions.summary import CategoryTotal, RetainedTextCost, UnusedExtensionTotal, UsageSummary
from ctxlint.sessions.threads import RetainedTextKind
from ctxlint.sessions.timeline import ThreadTimeline

_USD_DECIMALS = 6
_EXTENSION_KINDS = {RetainedTextKind.SKILL_LISTING_ENTRY: "skill", RetainedTextKind.MCP_SERVER: "mcp-server"}


def serialize_sessions_report(report: SessionsReport, timeline: ThreadTimeline | None) -> dict[str, Any]:
    """Return the JSON object for `report`. It has a `timeline` key only if `timeline` is not None."""
    summary = report.summary
    categories = [_serialize_category_total(summary, total) for total in summary.compute_category_totals()]
    categories += [_serialize_unused_total(summary, total) for total in summary.compute_unused_extension_totals()]
    document = {
        "schema": 1,
        "days": report.days,
        "prices_date": prices.get_price_date(),
        "sessions": summary.session_count,
        "requests": summary.request_count,
        "usd": _serialize_usd(summary, summary.total_usd),
        "parts": [
            {"kind": component.value, "usd": _serialize_usd(summary, usd)}
            for component, usd in summary.usd_by_component.items()
        ],
        "do_first": [
            {
                "kind": saving.category.value,
                "usd": _serialize_usd(summary, saving.usd),
                "step": format_recommendation(saving),
            }
            for saving in report.top_savings
        ],
        "usd_missing_output": _serialize_usd(summary, summary.missing_output_usd),
        "usd_not_itemised": _serialize_usd(summary, summary.unitemized_usd),
        "models": {model: _serialize_usd(summary, usd) for model, usd in sorted(summary.usd_by_model.items())},
        "unpriced": [
            {"model": model, "tokens": token_count}
            for model, token_count in sorted(summary.unpriced_tokens_by_model.items())
        ],
        "tokens": _serialize_token_totals(summary),
        "cache_hit_rate": summary.cache_hit_rate,
        "prefix": summary.median_baseline_tokens,
        "habits": sorted(categories, key=lambda category: -(category["usd"] or 0)),
        "memory": [
            {
                "path": file.name,
                "tokens": file.token_count,
                "usd": _serialize_usd(summary, file.usd),
                "slim_usd": _serialize_usd(summary, report.slim_savings.get(file.name, 0.0)),
            }
            for file in summary.get_retained_text_costs(RetainedTextKind.MEMORY_FILE)
        ],
        "added_text": [
            {
                "kind": kind.value,
                "name": cost.name,
                "count": cost.occurrence_count,
                "tokens": cost.token_count,
                "usd": _serialize_usd(summary, cost.usd),
            }
            for kind in INJECTED_TEXT_CATEGORIES
            for cost in summary.compute_injected_text_costs(kind)
        ],
        "uncalled": [
            _serialize_uncalled_extension(report, kind, cost)
            for kind in _EXTENSION_KINDS
            for cost in summary.get_retained_text_costs(kind)
        ],
        "partial_requests": summary.partial_request_count,
        "broken_lines": summary.malformed_line_count,
    }
    if timeline:
        document["timeline"] = _serialize_timeline(timeline)
    return document


def _serialize_usd(summary: UsageSummary, amount: float | None) -> float | None:
    """Round `amount` for JSON. Return None if it is None or no model in `summary` has a price."""
    return round(amount, _USD_DECIMALS) if amount is not None and summary.is_priced else None


def _serialize_token_totals(summary: UsageSummary) -> dict[str, int]:
    if not summary.request_count:
        return {}
    totals = summary.token_totals
    return {
        "input": totals.input_tokens,
        "write_5m": totals.cache_write_5m_tokens,
        "write_1h": totals.cache_write_1h_tokens,
        "read": totals.cache_read_tokens,
        "output": totals.output_tokens,
    }


def _serialize_category_total(summary: UsageSummary, total: CategoryTotal) -> dict[str, Any]:
    costliest_item = total.costliest_item
    return {
        "kind": total.category.value,
        "count": total.occurrence_count,
        "tokens": total.token_count,
        "usd": _serialize_usd(summary, total.usd),
        "saved_usd": _serialize_usd(summary, total.saved_usd),
        "measured": total.category.is_cache_miss,
        "avoidable_by": total.category.responsible_party.value,
        "advice": format_advice(total.category, costliest_item.detail),
        "worst": {
            "session": costliest_item.session_id,
            "time": format_local_time(costliest_item.time),
            "usd": _serialize_usd(summary, costliest_item.usd),
            "detail": costliest_item.detail,
        },
    }


def _serialize_unused_total(summary: UsageSummary, total: UnusedExtensionTotal) -> dict[str, Any]:
    return {
        "kind": total.category.value,
        "count": total.extension_count,
        "tokens": total.token_count,
        "usd": _serialize_usd(summary, total.usd),
        "measured": total.category.is_cache_miss,
        "avoidable_by": total.category.responsible_party.value,
    }


def _serialize_uncalled_extension(
    report: SessionsReport, kind: RetainedTextKind, cost: RetainedTextCost
) -> dict[str, Any]:
    advice = report.removal_advisor.advise_removal(kind, cost.name)
    return {
        "kind": _EXTENSION_KINDS[kind],
        "name": cost.name,
        "tokens": cost.token_count,
        "usd": _serialize_usd(report.summary, cost.usd),
        "sessions": cost.session_count,
        "setting": advice.instruction,
        "file": advice.settings_file or None,
    }


def _serialize_timeline(timeline: ThreadTimeline) -> list[dict[str, Any]]:
    compaction_indexes = set(timeline.thread.compaction_indexes)
    return [
        {
            "time": format_local_time(entry.request.start_time),
            "context": entry.request.usage.context_tokens,
            "usd": round(entry.usd, _USD_DECIMALS) if entry.price else None,
            "miss": entry.cache_miss.cause.value if entry.cache_miss else None,
            "miss_usd": round(entry.cache_miss.usd, _USD_DECIMALS) if entry.cache_miss and entry.price else None,
            "compacted": index in compaction_indexes,
        }
        for index, entry in enumerate(timeline.entries)
    ]
