"""The parts of a text report that `check` and `budget` share: the token gauge, its caveats, and `--since` changes."""

from ctxlint.config.options import Config
from ctxlint.engine.findings import RevisionComparison
from ctxlint.model.context import Context
from ctxlint.model.deltas import ReadDelta
from ctxlint.prose import format_count, format_name_list
from ctxlint.reporters.terminal import Terminal, format_signed

MAX_UNMEASURED_NAMES = 3  # for each reason
MAX_CHANGES = 5
_MAX_BAR_WIDTH = 36
_COLUMNS_BESIDE_BAR = 32


def get_rule_limit(config: Config, rule_id: str) -> int | None:
    """Return the `limit` option of the rule, or None if the rule is off."""
    return (
        None
        if config.get_effective_value(rule_id, "severity") == "off"
        else int(config.get_effective_value(rule_id, "limit"))
    )


def render_gauge(context: Context, config: Config, terminal: Terminal, model_label: str) -> list[str]:
    """Draw the token totals of `context` as bars, under a title that includes `model_label`."""
    totals = context.totals
    baseline_limit = get_rule_limit(config, "baseline-tokens")
    default_scale = baseline_limit or totals.baseline  # the token count that fills a bar with no limit
    bar_width = max(min(terminal.columns - _COLUMNS_BESIDE_BAR, _MAX_BAR_WIDTH), 0)

    def format_row(label: str, token_count: int, limit: int | None = None) -> str:
        if limit is None:
            bar = terminal.draw_bar(token_count, default_scale, bar_width, show_track=False)
            return f"  {label:<8} {bar} {token_count:>7,}"
        bar = terminal.draw_bar(
            token_count, limit or default_scale, bar_width, "error" if token_count > limit else "good"
        )
        return f"  {label:<8} {bar} {token_count:>7,}" + terminal.apply_style(f" of {limit:,}", "dim")

    lines = terminal.wrap_text(f"Tokens in every request ({model_label})", style="bold")
    lines.append(format_row("built-in", totals.builtin))
    lines.append(format_row("project", totals.project, get_rule_limit(config, "project-tokens")))
    if context.environment.is_user_scope:
        lines.append(format_row("user", totals.user))
    lines.append(format_row("total", totals.baseline, baseline_limit))
    return lines


def render_caveats(context: Context, terminal: Terminal, max_names: int = MAX_UNMEASURED_NAMES) -> list[str]:
    """Render the unmeasured items of `context`, up to `max_names` for each reason, and then its assumptions."""
    names_by_reason: dict[str, list[str]] = {}
    for item in context.unmeasured:
        names_by_reason.setdefault(item.reason, []).append(f"{item.kind} {item.name}")
    lines = []
    for reason, names in names_by_reason.items():
        lines += terminal.wrap_text(
            f"not measured: {format_name_list(names, max_names)} ({reason})", indent=2, style="dim"
        )
    for assumption in context.assumptions:
        lines += terminal.wrap_text(assumption, indent=2, style="warning")
    return lines


def format_comparison_title(comparison: RevisionComparison) -> str:
    if not comparison.project_growth:
        return f"No change {'at launch' if comparison.read_deltas else 'in tokens'} since {comparison.ref}"
    return f"{format_signed(comparison.project_growth)} tokens on every request since {comparison.ref}"


def render_comparison(
    comparison: RevisionComparison, terminal: Terminal, max_rows: int | None = MAX_CHANGES
) -> list[str]:
    """Render the `max_rows` largest token changes since the `--since` revision, or all of them if it is None."""
    lines = terminal.wrap_text(format_comparison_title(comparison), style="bold")
    largest_deltas = sorted(comparison.token_deltas, key=lambda delta: -abs(delta.growth))[:max_rows]
    for delta in largest_deltas:
        preposition = "from" if delta.growth > 0 else "in"
        lines += terminal.wrap_text(f"{format_signed(delta.growth)} {preposition} {delta.label}", indent=2)
    if omitted_count := len(comparison.token_deltas) - len(largest_deltas):
        lines += terminal.wrap_text(f"and {omitted_count} more", indent=2, style="dim")
    lines += _render_read_deltas(comparison.read_deltas, terminal, max_rows)
    return lines + render_comparison_warnings(comparison, terminal)


def format_read_label(delta: ReadDelta) -> str:
    count = len(delta.other_directories)
    suffix = f" and {count:,} more {'directory' if count == 1 else 'directories'}" if count else ""
    return f"reading a file in {delta.directory}{suffix}"


def _render_read_deltas(deltas: list[ReadDelta], terminal: Terminal, max_rows: int | None) -> list[str]:
    largest_deltas = sorted(deltas, key=lambda delta: -abs(delta.growth))[:max_rows]
    lines = []
    for delta in largest_deltas:
        label = format_read_label(delta)
        lines += terminal.wrap_text(f"{format_signed(delta.growth)} on {label}, now {delta.after:,}", indent=2)
    if omitted_count := len(deltas) - len(largest_deltas):
        lines += terminal.wrap_text(f"and {format_count(omitted_count, 'more read')}", indent=2, style="dim")
    return lines


def render_comparison_warnings(comparison: RevisionComparison, terminal: Terminal) -> list[str]:
    """Render the items that `--since` could not compare, and the edits that loosen ctxlint's checks."""
    warnings = [f"not compared: {item.kind} {item.name} ({item.reason})" for item in comparison.not_compared]
    warnings += [f"loosened: {description}" for description in comparison.loosened_settings]
    return [line for warning in warnings for line in terminal.wrap_text(warning, indent=2, style="warning")]
