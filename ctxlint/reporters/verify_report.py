"""The report of `ctxlint slim --verify`, as text and as JSON."""

import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher

from ctxlint.parsers.stems import UNSPACED_SCRIPTS
from ctxlint.prose import format_count
from ctxlint.reporters.json_report import JsonObject
from ctxlint.reporters.terminal import Terminal, join_paragraphs
from ctxlint.slim.verify.verification import Loss, MovedInstruction, Verification

_MAX_QUOTE_LENGTH = 200
_MAX_CONTEXT_LENGTH = 40  # characters on each side of a change
_MAX_DIFF_WORDS = 400  # the diff is quadratic, so a longer change is shown as one replacement
_MAX_QUOTED_PROHIBITIONS = 2  # for each pair of an original file and a destination


def serialize_verification(result: Verification) -> JsonObject:
    return {
        "before": result.before,
        "after": result.after,
        "lost": [
            {
                "kind": loss.kind,
                "path": loss.path,
                "line": loss.line,
                "text": result.mask_secrets(loss.text),
                "detail": _mask_detail(result, loss),
                "after": result.mask_secrets(loss.after),
            }
            for loss in result.lost
        ],
        "unreachable": result.unreachable,
        "edited": [
            {
                "path": edit.path,
                "line": edit.line,
                "before": result.mask_secrets(edit.before),
                "after": result.mask_secrets(edit.after),
                "detail": edit.detail,
            }
            for edit in result.edited
        ],
        "left_launch": [
            {
                "kind": statement.kind,
                "path": statement.path,
                "line": statement.line,
                "text": result.mask_secrets(statement.text),
                "now": statement.new_path,
            }
            for statement in result.left_launch
        ],
        "new_orders": [
            {
                "path": instruction.block.path,
                "line": instruction.block.line_number,
                "text": result.mask_secrets(instruction.text),
            }
            for instruction in result.new_instructions
        ],
    }


def render_report(result: Verification, ref: str, terminal: Terminal) -> str:
    def format_quote(text: str) -> str:
        text = result.mask_secrets(text)
        return text if len(text) <= _MAX_QUOTE_LENGTH else f"{text[:_MAX_QUOTE_LENGTH]}..."

    def format_change(before: str, after: str) -> str:
        if not after or before == after:
            return format_quote(before)
        return _format_word_diff(result.mask_secrets(before), result.mask_secrets(after))

    loss_entries = []
    for loss in result.lost:
        detail = _mask_detail(result, loss)
        label = f"{loss.kind} ({format_quote(detail)})" if detail else loss.kind
        loss_entries.append(f"{loss.path}:{loss.line} {label}: {format_change(loss.text, loss.after)}")
    edit_entries = [
        f"{edit.path}:{edit.line} {edit.detail or ('edited' if edit.after else 'deleted')}: "
        + format_change(edit.before, edit.after)
        for edit in result.edited
    ]
    entries_by_title = {
        f"Lost (line numbers at {ref})": loss_entries,
        "Contains moved text, but nothing at launch references it": result.unreachable,
        f"Edited (line numbers at {ref})": edit_entries,
        "Kept, but no longer at launch": list(_format_moved_statements(result.left_launch, format_quote)),
        "New instructions": [
            f"{instruction.block.path}:{instruction.block.line_number} {format_quote(instruction.text)}"
            for instruction in result.new_instructions
        ],
    }
    blocks = [
        terminal.wrap_text(title, style="bold") + [line for entry in entries for line in terminal.wrap_text(entry, 2)]
        for title, entries in entries_by_title.items()
        if entries
    ]
    return join_paragraphs(
        [*blocks, terminal.wrap_text(_format_summary(result), style="error" if result.is_failure else "bold")]
    )


def _mask_detail(result: Verification, loss: Loss) -> str:
    """Return the detail of `loss`, or nothing if it is a name or number that may be part of a secret."""
    masked_text = result.mask_secrets(loss.text)
    if loss.kind in ("name", "number", "command") and masked_text != loss.text and loss.detail not in masked_text:
        return ""
    return result.mask_secrets(loss.detail)


def _format_word_diff(before: str, after: str) -> str:
    """Return the difference in the format of `git diff --word-diff`, with long unchanged runs elided."""
    word_pattern = rf"[{UNSPACED_SCRIPTS}] ?|[^ {UNSPACED_SCRIPTS}]+ ?"
    old_words, new_words = re.findall(word_pattern, f"{before} "), re.findall(word_pattern, f"{after} ")
    if max(len(old_words), len(new_words)) > _MAX_DIFF_WORDS:
        old_words, new_words = (re.findall(r".+?(?:[.,;] |[。，；]|$)", f"{text} ") for text in (before, after))
    if max(len(old_words), len(new_words)) > _MAX_DIFF_WORDS:
        old_words, new_words = [before], [after]
    parts = []
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old_words, new_words).get_opcodes():
        removed, added = "".join(old_words[old_start:old_end]), "".join(new_words[new_start:new_end])
        if tag == "equal":
            parts.append(_elide_middle(removed, _MAX_CONTEXT_LENGTH))
            continue
        for template, text in (("[-{}-]", removed), ("{{+{}+}}", added)):
            parts.append(template.format(_elide_middle(text.strip(), _MAX_QUOTE_LENGTH)) if text else "")
        parts.append(" " if (added or removed).endswith(" ") else "")
    return "".join(parts).strip()


def _elide_middle(text: str, end_length: int) -> str:
    """Return `text`, or only `end_length` characters from each end if it is much longer than both."""
    return text if len(text) <= 3 * end_length else f"{text[:end_length]}...{text[-end_length:]}"


def _format_moved_statements(statements: list[MovedInstruction], format_quote: Callable[[str], str]) -> Iterator[str]:
    """Yield a report entry for each of `statements`, with the prohibitions last.

    More than `_MAX_QUOTED_PROHIBITIONS` that moved to one file are probably about its subject, so they share an entry.
    """
    prohibitions: dict[tuple[str, str], list[MovedInstruction]] = {}
    for statement in statements:
        if statement.kind == "prohibition":
            prohibitions.setdefault((statement.path, statement.new_path), []).append(statement)
    large_groups = {paths: group for paths, group in prohibitions.items() if len(group) > _MAX_QUOTED_PROHIBITIONS}
    for statement in sorted(statements, key=lambda statement: statement.kind == "prohibition"):
        if statement.kind != "prohibition" or (statement.path, statement.new_path) not in large_groups:
            location = f"{statement.path}:{statement.line}"
            yield f"{location} {statement.kind}, now in {statement.new_path}: {format_quote(statement.text)}"
    for (original_path, new_path), group in large_groups.items():
        line_numbers = ", ".join(dict.fromkeys(str(statement.line) for statement in group))
        yield f"{original_path}: {len(group)} prohibitions, now in {new_path} (lines {line_numbers})"


def _format_summary(result: Verification) -> str:
    status = "Nothing is lost" if result.is_changed else "The text at launch has not changed"
    if result.edited:
        status = f"{format_count(len(result.edited), 'block')} edited: check each against the old text"
    if result.is_failure:
        status = f"{len(result.lost):,} lost, and {format_count(len(result.unreachable), 'file')} unreachable"
    line_counts = f"{result.line_counts[0]:,} lines to {result.line_counts[1]:,}"
    return f"{status}. At launch: {line_counts}, and {result.before:,} tokens to {result.after:,}."
