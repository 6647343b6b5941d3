"""Reports files that Claude Code cannot read, or never looks for."""

import re
from collections.abc import Iterator

from ctxlint.agents.claude_code.checks.diagnostic_findings import build_diagnostic_finding
from ctxlint.agents.claude_code.checks.misplaced_files import report_misplaced_files
from ctxlint.agents.claude_code.model.diagnostics import (
    SkippedRule,
    SkippedRuleCode,
    UnreadableFile,
    UnreadableFileCode,
)
from ctxlint.config.options import RuleOptions
from ctxlint.filesystem import paths
from ctxlint.model.context import Context
from ctxlint.model.document import Document
from ctxlint.model.findings import Finding
from ctxlint.model.sources import LISTED_KINDS, MEMORY_KINDS, SourceKind
from ctxlint.parsers.markdown import MAX_CHARACTERS, MAX_LINES

_MAX_SYMLINK_TEXT_CHARACTERS = 300


def _format_unread_file_message(diagnostic: UnreadableFile) -> str:
    return {
        UnreadableFileCode.DANGLING_SYMLINK: "The target of this symlink does not exist, so nothing loads. "
        "Point it at a file in the repository, or remove it.",
        UnreadableFileCode.SYMLINK_LOOP: "This symlink forms a loop, so nothing loads. Point it at a real file, or "
        "remove it.",
        UnreadableFileCode.OUTSIDE_REPOSITORY: "This symlink points outside the repository, so a fresh clone loads "
        "nothing here and ctxlint does not follow it. Replace it with a copy of its target.",
        UnreadableFileCode.TEXT_LINK: "git checked out this symlink as a text file, so on this machine Claude Code "
        f"does not follow it to `{diagnostic.subject}`. Run `git config core.symlinks true`, and check it out again. "
        "Do not edit it: git would store the new text as the symlink's target.",
        UnreadableFileCode.SPECIAL_FILE: "This is a pipe, a socket or a device. Replace it with a regular file.",
        UnreadableFileCode.DIRECTORY: "This is a directory where Claude Code expects a file, so nothing loads. Rename "
        "it.",
        UnreadableFileCode.UNREADABLE: f"This file cannot be read ({diagnostic.error}), so it is not counted. "
        "Fix its permissions.",
        UnreadableFileCode.UNPARSED: f"ctxlint does not parse a file over {MAX_LINES:,} lines or {MAX_CHARACTERS:,} "
        "characters, so this one is counted with its comments and without its imports. Split it.",
        UnreadableFileCode.TOO_LARGE: f"Claude Code skips this file because it is over {diagnostic.max_bytes:,} "
        "bytes. Split it.",
    }[diagnostic.code]


def _bypasses_budget_rules(diagnostic: UnreadableFile) -> bool:
    """Return whether the file is too large for the budget rules to measure.

    Its finding is then an error, so that padding a file cannot turn its budget errors into a warning.
    """
    is_oversized_markdown = diagnostic.code is UnreadableFileCode.TOO_LARGE and diagnostic.span.path.endswith(".md")
    return diagnostic.code is UnreadableFileCode.UNPARSED or is_oversized_markdown


def _get_shared_cause(diagnostic: UnreadableFile) -> str:
    """Return the `Finding.cause` that groups `diagnostic` with similar ones, or "" to report it separately.

    One git setting turns every symlink into text, and the symlinks in one directory break when their targets move.
    """
    if diagnostic.code is UnreadableFileCode.TEXT_LINK:
        return diagnostic.code
    if diagnostic.code in (UnreadableFileCode.DANGLING_SYMLINK, UnreadableFileCode.OUTSIDE_REPOSITORY):
        return f"{diagnostic.code}:{diagnostic.span.path.rpartition('/')[0]}"
    return ""


def check_unreadable_file(context: Context, options: RuleOptions) -> Iterator[Finding]:
    for diagnostic in context.get_diagnostics(UnreadableFile):
        finding = build_diagnostic_finding(diagnostic, _format_unread_file_message(diagnostic))
        yield finding._replace(is_promoted=_bypasses_budget_rules(diagnostic), cause=_get_shared_cause(diagnostic))
    for source, document in context.iter_documents(*MEMORY_KINDS, *LISTED_KINDS, SourceKind.OUTPUT_STYLE):
        if encoding_error := _find_encoding_error(document):
            line_number, message = encoding_error
            yield Finding(source.path, line_number, message, key="encoding")
        elif source.kind is not SourceKind.IMPORT and is_symlink_as_text(context, document):
            message = (
                f"This file contains only the path `{document.sent_text}`, like a symlink checked out as text, so the "
                f"model gets that path and nothing else. Write `@{document.sent_text}` instead. If git tracks the "
                "file as a symlink, run `git rm --cached` on it first, or other clones get a broken symlink."
            )
            yield Finding(source.path, 1, message, key="link-as-text")


def _find_encoding_error(document: Document) -> tuple[int, str] | None:
    """Return the line number and message for an encoding or line ending problem (case `text-encodings`)."""
    if document.content.startswith((b"\xff\xfe", b"\xfe\xff")):
        return 1, "This file is UTF-16. Claude Code reads it as UTF-8 and sends garbled text. Save it as UTF-8."
    if "\0" in document.text:
        message = (
            "This file contains NUL bytes, as UTF-16 and binary files do, so the model gets garbled text. "
            "Save it as UTF-8 text."
        )
        return document.get_line_number(document.text.index("\0")), message
    if "\r" in document.text and document.text.count("\r") > document.text.count("\n"):
        message = "This file's lines end in a bare CR, which Claude Code does not treat as a line break."
        return 1, f"{message} Save it with LF or CRLF."
    if line_number := document.first_invalid_line:
        message = "This file is not valid UTF-8, so some characters reach the model as U+FFFD. Save it as UTF-8."
        return line_number, message
    return None


def is_symlink_as_text(context: Context, document: Document) -> bool:
    """Return whether `document` contains only the path of an existing Markdown file, like a symlink saved as text."""
    if len(document.text) > _MAX_SYMLINK_TEXT_CHARACTERS or not re.fullmatch(r"[\w./-]+\.md", document.sent_text):
        return False
    return context.environment.tree.is_file(paths.join(paths.get_parent(document.real_path), document.sent_text))


def check_ignored_file(context: Context, options: RuleOptions) -> Iterator[Finding]:
    yield from report_misplaced_files(context)
    for diagnostic in context.get_diagnostics(SkippedRule):
        messages = {
            SkippedRuleCode.EXTERNAL: "This rule is a symlink to a path outside the working directory, so it loads "
            "only after each user approves it. Replace the symlink with a copy.",
            SkippedRuleCode.LINK_EXTENSION: f"This rule is a symlink to {diagnostic.subject}, a file type that Claude "
            "Code does not load. Replace the symlink with a copy.",
        }
        yield build_diagnostic_finding(diagnostic, messages[diagnostic.code])
