"""Renders the bar chart of `ctxlint sessions --session ID`: one session's context size over time."""

from math import ceil

from ctxlint.prose import format_count
from ctxlint.reporters.money import format_usd
from ctxlint.reporters.sessions import format_local_time
from ctxlint.reporters.terminal import Terminal
from ctxlint.sessions.timeline import ThreadTimeline, TimelineEntry

MAX_SAMPLED_REQUESTS = 30
_LABEL_COLUMNS = 56  # the terminal columns reserved for the text on both sides of a bar
_MIN_BAR_WIDTH = 5


def render_context_chart(timeline: ThreadTimeline, terminal: Terminal) -> str:
    """Render one bar per request. A long session is sampled, but every cache miss and compaction is included."""
    entries = timeline.entries
    compaction_indexes = set(timeline.thread.compaction_indexes)
    stride = ceil(len(entries) / MAX_SAMPLED_REQUESTS)
    peak_tokens = max((entry.request.usage.context_tokens for entry in entries), default=0)
    title = f"Context of session {timeline.thread.session_id}, {format_count(len(entries), 'request')}"
    lines = terminal.wrap_text(title, style="bold")
    for index, entry in enumerate(entries):
        follows_compaction = index in compaction_indexes
        if entry.cache_miss or follows_compaction or index % stride == 0 or index == len(entries) - 1:
            lines.append(_render_chart_line(entry, follows_compaction, peak_tokens, terminal))
    return "\n".join(lines) + "\n"


def _render_chart_line(entry: TimelineEntry, follows_compaction: bool, peak_tokens: int, terminal: Terminal) -> str:
    labels = []
    if miss := entry.cache_miss:
        # Rounded as in the JSON report, so that a floating-point error cannot change the last digit.
        labels.append(f"miss: {miss.cause}, {format_usd(round(miss.usd, 6) if entry.price else None)}")
    if follows_compaction:
        labels.append("compacted")
    style = "error" if miss else "warning" if follows_compaction else "info"
    context_tokens = entry.request.usage.context_tokens
    bar_width = max(terminal.columns - _LABEL_COLUMNS, _MIN_BAR_WIDTH)
    bar = terminal.draw_bar(context_tokens, peak_tokens, bar_width, style, show_track=False)
    time_without_year = format_local_time(entry.request.start_time).partition("-")[2]
    return f"  {time_without_year} {context_tokens:>9,} {bar} {terminal.apply_style('; '.join(labels), style)}".rstrip()
