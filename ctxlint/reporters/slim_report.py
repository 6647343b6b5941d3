"""The report of `ctxlint slim`, as text and as JSON."""

from collections.abc import Iterator
from dataclasses import dataclass

from ctxlint.model.sources import count_launch_tokens
from ctxlint.prose import format_count
from ctxlint.reporters import diff, over_budget_text
from ctxlint.reporters.json_report import JsonObject, serialize_suggestion
from ctxlint.reporters.terminal import Terminal, join_paragraphs
from ctxlint.slim.candidates import MoveCandidates
from ctxlint.slim.destinations import PathAllocator
from ctxlint.slim.instructions import list_moved_instructions
from ctxlint.slim.plan import Destination, Move
from ctxlint.slim.result import SlimResult
from ctxlint.slim.rewrite.layout import find_comment_lines
from ctxlint.slim.source_files import count_launch_lines

_MAX_QUOTE_LENGTH = 90
_EDIT_LABELS = {"scope": "rule that gets `paths`", "pointer": "doc, no longer imported"}


@dataclass
class SlimReport:
    """The data that both formats of the report are rendered from."""

    result: SlimResult
    candidates: MoveCandidates
    plan_path: str | None  # the file that `--plan` wrote
    has_diff: bool
    is_written: bool = False

    @property
    def non_utf8_paths(self) -> list[str]:
        """The Markdown files that `slim` does not rewrite because they are not valid UTF-8."""
        return [file.path for file in self.candidates.files if file.is_markdown and not file.is_utf8]

    @property
    def gitignore_patterns(self) -> list[str]:
        """The .gitignore lines that would allow skills, if the plan writes a doc because git ignores skills."""
        for destination in self.result.plan:
            if destination.kind == "doc" and any(move.kind == "skill" for move in destination.moves):
                return PathAllocator(self.result.before).get_gitignore_patterns(destination.root)
        return []

    def get_display_path(self, destination: Destination) -> str:
        return self.result.before.environment.tree.to_display_path(destination.path)


def serialize_report(report: SlimReport) -> JsonObject:
    result = report.result
    return {
        "before": count_launch_tokens(result.before.sources),
        "after": count_launch_tokens(result.after.sources),
        "written": report.is_written,
        "moves": [
            _serialize_move(report, destination, move) for destination in result.plan for move in destination.moves
        ],
        "over": [
            {"rule": excess.rule, "path": next(iter(excess.files), None), "by": excess.over, "unit": excess.unit}
            for excess in (result.shortfall.excesses if result.shortfall else [])
        ],
        "gitignore": report.gitignore_patterns,
        "refused": report.non_utf8_paths,
    }


def _serialize_move(report: SlimReport, destination: Destination, move: Move) -> JsonObject:
    instructions = list_moved_instructions(move, report.candidates.config)
    return serialize_suggestion(report.result.build_suggestion(destination, move)) | {
        "name": destination.name,
        "target": report.get_display_path(destination),
        "edit": move.edit,
        "confidence": round(move.confidence, 2),
        "paths": list(destination.scope),
        "prohibitions": [{"line": line_number, "text": text} for line_number, text in instructions],
    }


def render_report(report: SlimReport, terminal: Terminal) -> str:
    result = report.result
    show_diff = report.has_diff and not report.is_written and not report.plan_path
    status = _format_write_status(report)
    blocks = [
        diff.render_diff(result.changes, terminal, result.before.sources) if show_diff else [],
        [line for destination in result.plan for line in _render_destination(report, destination, terminal)],
        *_iter_warning_blocks(report, terminal),
        over_budget_text.render_remaining_excess(result, terminal),
        terminal.wrap_text(_format_size_change(result), style="bold") + (terminal.wrap_text(status) if status else []),
    ]
    return join_paragraphs(blocks)


def describe_move(move: Move) -> str:
    """Return the line range and the heading of the section of `move`, and the reason to move it."""
    file, section = move.file, move.section
    location = f"{file.get_section_id(section)}-{file.get_line_number(section.end - 1)}"
    return f"{location} {file.mask_secrets(section.heading_text)}: {move.reason}"


def _render_destination(report: SlimReport, destination: Destination, terminal: Terminal) -> list[str]:
    tokens_saved = sum(report.result.tokens_saved[move.id] for move in destination.moves)
    label = (
        f"added to this {destination.kind}"
        if destination.exists
        else _EDIT_LABELS.get(destination.edit, destination.kind)
    )
    title = f"{report.get_display_path(destination)} ({label}, {-tokens_saved:+,} tokens)"
    lines = terminal.wrap_text(title, style="bold")
    if destination.scope:
        file_count = len(
            report.candidates.get_scope_finder(destination.root.directory).list_matching_files(destination.scope)
        )
        lines += terminal.wrap_text(f"paths: {', '.join(destination.scope)} ({format_count(file_count, 'file')})", 2)
    for move in destination.moves:
        lines += terminal.wrap_text(describe_move(move), 2)
        for detail in _iter_move_details(report, destination, move):
            lines += terminal.wrap_text(detail, 4, "dim")
    return lines


def _iter_move_details(report: SlimReport, destination: Destination, move: Move) -> Iterator[str]:
    for line_number, text in list_moved_instructions(move, report.candidates.config):
        quote = text if len(text) <= _MAX_QUOTE_LENGTH else f"{text[:_MAX_QUOTE_LENGTH]}..."
        yield f"also moves the instruction on line {line_number}: {quote}"
    if move.edit == "move" and find_comment_lines(move, destination):
        yield "its HTML comments stay in the original file, where the model does not see them"
    if move.kept_lines:
        yield f"keeps {format_count(len(move.kept_lines), 'line')} at launch"
    for line_index in move.kept_imports:
        yield f"the import on line {move.file.get_line_number(line_index)} stays, since every session needs that file"
    if move.edit == "move" and move.file.is_generated:
        yield "a tool generates this file, and will restore the text unless its source changes too"


def _iter_warning_blocks(report: SlimReport, terminal: Terminal) -> Iterator[list[str]]:
    if patterns := report.gitignore_patterns:
        directory = report.result.before.agent.layout.skills_directory
        advice = f"git ignores {directory}, so slim writes docs instead of skills. To allow skills, add to .gitignore:"
        yield terminal.wrap_text(advice) + [line for pattern in patterns for line in terminal.wrap_text(pattern, 2)]
    for path in report.non_utf8_paths:
        yield terminal.wrap_text(f"{path} is not valid UTF-8, so it is not edited. Save it as UTF-8.", style="error")
    for file in report.candidates.files:
        if file.edit_restriction:
            yield terminal.wrap_text(f"Not edited: {file.edit_restriction}.")


def _format_size_change(result: SlimResult) -> str:
    before, after = count_launch_tokens(result.before.sources), count_launch_tokens(result.after.sources)
    if not result.plan:
        return f"{'Nothing moved' if result.shortfall else 'Nothing worth moving'}. {before:,} tokens load at launch."
    line_counts = f"{count_launch_lines(result.before):,} lines to {count_launch_lines(result.after):,}"
    return f"At launch: {line_counts}, and {before:,} tokens to {after:,} ({after / max(before, 1) - 1:+.0%})."


def _format_write_status(report: SlimReport) -> str:
    """Return a sentence that says what was written and what to run next, or "" if the plan is empty and not saved."""
    if report.plan_path:
        command = over_budget_text.get_slim_command(report.result.before)
        return f"Wrote the plan to {report.plan_path}. Edit it, then run `{command} --apply {report.plan_path}`."
    if not report.result.plan:
        return ""
    if report.is_written:
        return f"Wrote {format_count(len(report.result.changes), 'file')}."
    return "Nothing is written yet: run again with --write."
