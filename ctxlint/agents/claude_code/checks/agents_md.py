"""Reports AGENTS.md files that Claude Code ignores because a CLAUDE.md or CLAUDE.local.md loads."""

import re
from collections.abc import Iterator

from ctxlint.agents.claude_code.checks.diagnostic_findings import build_diagnostic_finding
from ctxlint.agents.claude_code.checks.failed_imports import find_failed_imports
from ctxlint.agents.claude_code.checks.files import is_symlink_as_text
from ctxlint.agents.claude_code.model.diagnostics import SkippedAgentsFile, SkippedImport
from ctxlint.config.options import RuleOptions
from ctxlint.filesystem import paths
from ctxlint.model.context import Context
from ctxlint.model.document import Document
from ctxlint.model.findings import Finding, Span
from ctxlint.parsers.characters import count_lines
from ctxlint.prose import format_name_list

_MIN_STANDALONE_LINES = 40  # of a CLAUDE.md that is meant to be complete without AGENTS.md
_MAX_REDIRECT_LINES = 15  # of an AGENTS.md that only refers the reader to CLAUDE.md
_INTRODUCTION_CHARACTERS = 1000


def check_ignored_agents_md(context: Context, options: RuleOptions) -> Iterator[Finding]:
    files_by_intent: dict[bool, list[SkippedAgentsFile]] = {}
    for skipped in context.get_diagnostics(SkippedAgentsFile):
        if (
            options.config.is_excluded(skipped.span.path)
            or not _has_unloaded_content(context, skipped)
            or _has_failed_import(context, skipped)
        ):
            continue
        if import_span := _find_inactive_import(context, skipped):
            yield _build_inactive_import_finding(context, skipped, import_span)
        else:
            is_deliberate = _has_standalone_claude_md(context, skipped) or _is_in_documentation_directory(skipped)
            files_by_intent.setdefault(is_deliberate, []).append(skipped)
    for is_deliberate, skipped_files in files_by_intent.items():
        yield _build_skipped_files_finding(context, options, skipped_files)._replace(is_demoted=is_deliberate)


def _build_skipped_files_finding(
    context: Context, options: RuleOptions, skipped_files: list[SkippedAgentsFile]
) -> Finding:
    """Return one finding for all of `skipped_files`, located at the first."""
    first_file = skipped_files[0]
    other_paths = [skipped.span.path for skipped in skipped_files[1:]]
    token_count = context.count_tokens("\n".join(skipped.text for skipped in skipped_files))
    subject, pronoun = (
        (f"this file or {format_name_list(other_paths, 2)}", "each") if other_paths else ("this file", "it")
    )
    message = (
        f"Claude Code reads no AGENTS.md while {first_file.overriding_file} loads, so it does not load {subject} "
        f"({token_count:,} tokens). Add the line `@AGENTS.md` to a CLAUDE.md next to {pronoun}."
    )
    if any(
        count_lines(skipped.text) > options.config.get_effective_value("max-lines", "limit", skipped.span.path)
        for skipped in skipped_files
    ):
        message += " An import counts toward max-lines, so shorten the text first."
    return build_diagnostic_finding(first_file, message, token_count)._replace(
        size=len(skipped_files), related_paths=tuple(other_paths)
    )


def _has_unloaded_content(context: Context, skipped: SkippedAgentsFile) -> bool:
    """Return whether most lines of an AGENTS.md are in no loaded memory file, and it does not just cite CLAUDE.md."""
    directory = skipped.span.path.removesuffix("AGENTS.md").removesuffix(".claude/")
    loaded_documents = [
        document
        for source, document in context.iter_memory_documents()
        if source.trigger == "launch" or source.name.startswith(directory)
    ]
    lines = _extract_content_lines(skipped.text)
    is_redirect = "CLAUDE.md" in skipped.text and len(lines) <= _MAX_REDIRECT_LINES
    if skipped.real_path in {document.path for document in loaded_documents} or is_redirect:
        return False
    unloaded_lines = lines.difference(*(map(str.strip, document.lines) for document in loaded_documents))
    return len(unloaded_lines) > len(lines) / 2


def _extract_content_lines(text: str) -> set[str]:
    """Return the stripped lines of `text` that contain a word and are not headings."""
    return {line.strip() for line in text.split("\n") if re.search(r"\w", line) and not line.startswith("#")}


def _has_standalone_claude_md(context: Context, skipped: SkippedAgentsFile) -> bool:
    """Return whether the CLAUDE.md next to an AGENTS.md is complete by itself, as when each agent has its own file."""
    claude_md_path = skipped.span.path.replace("AGENTS.md", "CLAUDE.md")
    texts = (
        document.sent_text for source, document in context.iter_memory_documents() if source.name == claude_md_path
    )
    mentions_claude_md = "CLAUDE.md" in skipped.text[:_INTRODUCTION_CHARACTERS]
    return any(
        text.count("\n") >= _MIN_STANDALONE_LINES and (mentions_claude_md or "AGENTS.md" not in text) for text in texts
    )


def _is_in_documentation_directory(skipped: SkippedAgentsFile) -> bool:
    """Return whether an AGENTS.md is under `docs/` or similar, where it is often about agents instead of for them."""
    return bool(re.search(r"(?:^|[/_-])(?:docs?|specs|guides|wiki)/", skipped.span.path))


def _iter_sibling_claude_files(context: Context, skipped: SkippedAgentsFile) -> Iterator[Document]:
    directory = skipped.span.path.removesuffix("AGENTS.md").removesuffix(".claude/")
    sibling_paths = {f"{directory}{name}" for name in ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")}
    return (document for source, document in context.iter_memory_documents() if source.name in sibling_paths)


def _has_failed_import(context: Context, skipped: SkippedAgentsFile) -> bool:
    """Return whether an import or symlink of the AGENTS.md fails for a reason that another rule reports."""
    if any(diagnostic.target == skipped.real_path for diagnostic in context.get_diagnostics(SkippedImport)):
        return True
    return any(
        (is_symlink_as_text(context, document) and paths.get_name(document.sent_text) == "AGENTS.md")
        or ("\0" in document.text and "@AGENTS.md" in document.text.replace("\0", ""))
        or any(
            failure.target == skipped.real_path for failure in find_failed_imports(context.environment.tree, document)
        )
        for document in _iter_sibling_claude_files(context, skipped)
    )


def _find_inactive_import(context: Context, skipped: SkippedAgentsFile) -> Span | None:
    """Return the location of an `@AGENTS.md` that a sibling CLAUDE.md already contains but that imports nothing."""
    for document in _iter_sibling_claude_files(context, skipped):
        match = re.search(r"@(?:\./)?AGENTS\.md", document.text)
        if match and paths.get_parent(document.real_path) == paths.get_parent(
            context.environment.tree.from_display_path(skipped.span.path)
        ):
            return Span(document.path, document.get_line_number(match.start()))
    return None


def _build_inactive_import_finding(context: Context, skipped: SkippedAgentsFile, import_span: Span) -> Finding:
    token_count = context.count_tokens(skipped.text)
    message = (
        f"Claude Code does not load this file ({token_count:,} tokens): the `@AGENTS.md` on line {import_span.line} of "
        f"{import_span.path} imports nothing there. Move it out of any code, comment or front matter, into its own "
        "paragraph."
    )
    return build_diagnostic_finding(skipped, message, token_count)._replace(size=1)
