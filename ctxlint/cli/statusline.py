"""The `ctxlint statusline` command. Claude Code runs it every few seconds and shows its output, so it never fails."""

import json
import sys
import time
from collections.abc import Mapping
from typing import Any

import click

from ctxlint.cli.output import print_text
from ctxlint.cli.targets import open_project
from ctxlint.config.reader import read_config
from ctxlint.errors import CtxlintError
from ctxlint.model.prices import Price
from ctxlint.parsers.json_text import get_nested
from ctxlint.reporters.money import format_usd
from ctxlint.sessions.statusline import RecommendedAction, SessionStatus, compute_session_status

BREAK_EVEN_DISPLAY_LIMIT = 200  # a break-even of this many requests or more is not displayed


@click.command("statusline")
@click.option(
    "--brief",
    "brief_tokens",
    type=click.IntRange(0),
    default=0,
    metavar="TOKENS",
    help="Size of the instructions and files that a restarted session would need again.",
)
def command(brief_tokens: int) -> None:
    """Print continue-or-restart advice from status line JSON on stdin."""
    try:
        payload = json.loads(sys.stdin.buffer.read())
        status = compute_session_status(payload, time.time(), _read_configured_prices(payload), brief_tokens)
        line = _format_status_line(status)
    except Exception:
        line = "context: unknown"
    print_text(f"{line}\n")


def _read_configured_prices(payload: Any) -> Mapping[str, Price]:
    directory = str(get_nested(payload, "workspace", "project_dir") or get_nested(payload, "cwd") or ".")
    try:
        # The user-scope environment opens files by name. A clone environment would first list the whole directory.
        return read_config(open_project(directory).create_user_environment()).prices
    except CtxlintError, OSError:
        return {}  # `check` reports an invalid configuration; the status line falls back to list prices


def _format_status_line(status: SessionStatus) -> str:
    token_count, seconds_left = status.context_tokens, status.cache_seconds_left
    if not token_count:
        return "context: fresh"
    segments = [f"{token_count / 1000:.0f}K" if token_count >= 1000 else str(token_count)]
    if status.cache_miss_usd is not None:
        return " | ".join([*segments, _format_cache_cost(seconds_left, status.cache_miss_usd), _format_action(status)])
    if seconds_left is not None:
        segments.append(_format_cache_state(seconds_left))
    return " | ".join([*segments, "unpriced"])


def _format_cache_cost(seconds_left: float | None, cache_miss_usd: float) -> str:
    """Format the cache state and `cache_miss_usd`, worded as a future cost and not as money already spent."""
    cost = format_usd(cache_miss_usd)
    if seconds_left is None:
        return f"a cold cache would cost {cost}"
    if seconds_left:
        return f"{_format_cache_state(seconds_left)}, then {cost} to rebuild"
    return f"{_format_cache_state(seconds_left)}, {cost} to rebuild"


def _format_cache_state(seconds_left: float) -> str:
    if not seconds_left:
        return "cache cold"
    return f"cache warm {seconds_left // 60:.0f}m" if seconds_left >= 60 else f"cache warm {seconds_left:.0f}s"


def _format_action(status: SessionStatus) -> str:
    if status.action is RecommendedAction.RESTART:
        return f"restart saves {format_usd(status.restart_saving_usd)}"
    if status.action is RecommendedAction.COMPACT:
        return f"compact or restart: pays after {status.break_even_requests} requests"
    if status.break_even_requests and status.break_even_requests < BREAK_EVEN_DISPLAY_LIMIT:
        return f"continue (break-even {status.break_even_requests} requests)"
    return "continue"
