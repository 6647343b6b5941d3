"""Markdown helpers that `check` and `budget` share: escaping, tables, collapsed blocks, the header and the caveats."""

import re
from typing import NamedTuple

from ctxlint.engine.findings import AuditResult, RevisionComparison
from ctxlint.model.context import Context
from ctxlint.reporters import gauge
from ctxlint.reporters.terminal import format_signed, sanitize_line

# A GitHub comment holds at most 65,536 characters, and the report of `check` has at most five tables.
MAX_TABLE_CHARACTERS = 11_000
MAX_TEXT_CHARACTERS = 600
MAX_LIST_ITEMS = 10
MAX_UNMEASURED_ROWS = 20
MAX_EXPANDED_ROWS = 5  # further rows go in a collapsed block

_ZERO_WIDTH_SPACE = "&#8203;"  # after `@`, it prevents a user mention
_MARKUP = re.compile(
    r"""
      [\\`*_\[\]|~$!\#]     # *emphasis*, [links], table cells, $maths$, #12
    | :(?=//|\w+:)          # https://example.com, :smile:
    | (?<=www)\.            # www.example.com
    """,
    re.VERBOSE,
)


class NumericColumn(NamedTuple):
    """A right-aligned table column."""

    heading: str


def escape_text(raw_text: str) -> str:
    """Truncate `raw_text` to `MAX_TEXT_CHARACTERS`, and escape it so that it renders no markup, link or mention."""
    escaped = (
        sanitize_line(raw_text)[:MAX_TEXT_CHARACTERS].replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    )
    escaped = _MARKUP.sub(r"\\\g<0>", escaped)
    return escaped.replace("@", f"@{_ZERO_WIDTH_SPACE}")


def escape_message(message: str) -> str:
    """Escape `message` as `escape_text` does, but render its backtick spans as `<code>` elements."""
    if message.count("`") % 2 == 1:
        return escape_text(message)
    segments = []
    is_code = False
    for raw_segment in message.split("`"):
        segment = escape_text(raw_segment)
        segments.append(f"<code>{segment.replace(_ZERO_WIDTH_SPACE, '')}</code>" if is_code else segment)
        is_code = not is_code
    return "".join(segments)


def render_table(columns: list[str | NumericColumn], rows: list[list[str]]) -> list[str]:
    """Return the lines of a table, truncated at `MAX_TABLE_CHARACTERS`. The cells must already be escaped."""
    if not rows:
        return []
    headings = [column.heading if isinstance(column, NumericColumn) else column for column in columns]
    alignments = ["--:" if isinstance(column, NumericColumn) else "---" for column in columns]
    lines = [_format_table_row(headings), f"|{'|'.join(alignments)}|"]
    character_count = 0
    for index, row in enumerate(rows):
        line = _format_table_row(row)
        character_count += len(line)
        if character_count > MAX_TABLE_CHARACTERS:
            return [*lines, "", f"And {len(rows) - index:,} more."]
        lines.append(line)
    return lines


def _format_table_row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def render_collapsed(title: str, lines: list[str]) -> list[str]:
    """Wrap `lines` in a `<details>` element whose summary is `title`. Return no lines if `lines` is empty."""
    return ["<details>", f"<summary>{title}</summary>", "", *lines, "", "</details>"] if lines else []


def render_header(audit: AuditResult) -> list[list[str]]:
    """Return the blocks that start a report: the heading, the changes if `--since` is set, and the token totals."""
    context, comparison = audit.context, audit.comparison
    project = _format_usage(context.totals.project, gauge.get_rule_limit(audit.config, "project-tokens"))
    baseline = _format_usage(context.totals.baseline, gauge.get_rule_limit(audit.config, "baseline-tokens"))
    user = f"; user **{context.totals.user:,}**" if context.environment.is_user_scope else ""
    agent_name, model = context.agent.display_name, escape_text(context.model_and_version)
    totals = [f"Project {project} tokens{user}; with {agent_name}'s built-in prompt {baseline} ({model})."]
    if comparison:
        title = escape_text(gauge.format_comparison_title(comparison))
        return [[f"### ctxlint: {title}"], *_render_comparison(comparison), totals]
    return [[f"### ctxlint: {context.totals.project:,} tokens on every request"], totals]


def _format_usage(token_count: int, limit: int | None) -> str:
    return f"**{token_count:,}**" if limit is None else f"**{token_count:,}** of {limit:,}"


def _render_comparison(comparison: RevisionComparison) -> list[list[str]]:
    columns: list[str | NumericColumn] = [
        NumericColumn("Change"),
        "Source",
        NumericColumn("Before"),
        NumericColumn("After"),
    ]
    rows = [
        [format_signed(delta.growth), escape_text(delta.label), f"{delta.before:,}", f"{delta.after:,}"]
        for delta in comparison.token_deltas
    ]
    rows += [
        [
            format_signed(delta.growth),
            escape_text(gauge.format_read_label(delta)),
            f"{delta.before:,}",
            f"{delta.after:,}",
        ]
        for delta in comparison.read_deltas
    ]
    expanded_rows, collapsed_rows = rows[:MAX_EXPANDED_ROWS], rows[MAX_EXPANDED_ROWS:]
    not_compared = [
        f"{item.kind} {escape_text(item.name)}: {escape_message(item.reason)}" for item in comparison.not_compared
    ]
    loosened = [f"In {escape_text(description)}" for description in comparison.loosened_settings]
    return [
        render_table(columns, expanded_rows),
        render_collapsed(f"{len(collapsed_rows)} more changes", render_table(columns, collapsed_rows)),
        _render_bullet_list("Not compared", not_compared),
        _render_bullet_list("This change loosens ctxlint's checks", loosened),
    ]


def _render_bullet_list(title: str, items: list[str]) -> list[str]:
    if len(items) > MAX_LIST_ITEMS:
        items = [*items[:MAX_LIST_ITEMS], f"And {len(items) - MAX_LIST_ITEMS:,} more."]
    return [f"**{title}:**", "", *(f"- {item}" for item in items)] if items else []


def render_caveats(context: Context) -> list[list[str]]:
    """Return the blocks that list the unmeasured items and the assumptions of `context`."""
    rows = [[item.kind, escape_text(item.name), escape_message(item.reason)] for item in context.unmeasured]
    table = render_table(["Kind", "Name", "Why"], rows[:MAX_UNMEASURED_ROWS])
    return [
        render_collapsed(f"{len(rows)} not measured", table),
        [escape_text(assumption) for assumption in context.assumptions],
    ]
