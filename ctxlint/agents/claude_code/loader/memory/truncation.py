"""Truncates memory files as Claude Code does: after the last whole line within a limit."""

from ctxlint.agents.claude_code.model.diagnostics import TruncatedText, TruncationCode
from ctxlint.model.document import Document
from ctxlint.model.findings import Span
from ctxlint.parsers.characters import get_utf16_length, truncate_utf16


def truncate_to_whole_lines(text: str, max_length: int) -> str:
    if get_utf16_length(text) <= max_length:
        return text
    # Take one more character, since a line that ends exactly at `max_length` is whole.
    return truncate_utf16(text, max_length + 1).rpartition("\n")[0] or truncate_utf16(text, max_length)


def build_truncation_diagnostic(
    code: TruncationCode, document: Document, full_text: str, retained_text: str, limit: int
) -> TruncatedText:
    """Return a diagnostic at the first line of `full_text` that is not in `retained_text`."""
    retained_line_count = retained_text.strip().count("\n") + 1
    return TruncatedText(
        code,
        Span(document.path, document.to_file_line_number(retained_line_count + 1)),
        removed_text=full_text[len(retained_text) :],
        max_length=limit,
    )
