"""Reports text that Claude Code truncates or discards."""

import re
from collections.abc import Iterator

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.checks.diagnostic_findings import build_diagnostic_finding
from ctxlint.agents.claude_code.checks.front_matter import has_mid_line_delimiter
from ctxlint.agents.claude_code.model.diagnostics import TruncatedText, TruncationCode
from ctxlint.agents.claude_code.model.hooks import (
    TEXT_EVENTS,
    DiscardReason,
    HookCode,
    HookDiagnostic,
    describe_discard_reason,
    read_settings_hooks,
)
from ctxlint.agents.claude_code.model.session import get_session
from ctxlint.config.options import RuleOptions
from ctxlint.filesystem import paths
from ctxlint.model.context import Context
from ctxlint.model.document import Document
from ctxlint.model.findings import Finding, TextEdit
from ctxlint.model.sources import LISTED_KINDS, MEMORY_KINDS
from ctxlint.parsers.characters import get_utf16_length
from ctxlint.parsers.front_matter import quote_yaml_string
from ctxlint.secrets.detection import mask_secrets

_MAX_EXCERPT_CHARACTERS = 30
_CAT_ONE_FILE = r"cat +(?:\$\{?CLAUDE_PROJECT_DIR\}?/)?(\S+)"


def check_lost_text(context: Context, options: RuleOptions) -> Iterator[Finding]:
    for diagnostic in context.get_diagnostics(TruncatedText):
        token_count = context.count_tokens(diagnostic.removed_text)
        yield build_diagnostic_finding(diagnostic, _format_truncation_message(diagnostic, token_count), token_count)
    for source, document in context.iter_documents(*MEMORY_KINDS, *LISTED_KINDS):
        if source.kind in LISTED_KINDS:
            yield from _report_mid_line_delimiter(document)
            yield from _report_yaml_comments(context, document)
        elif source.trigger != "never":
            finding = _report_accidental_front_matter(context, document)
            yield from [finding] if finding else _report_mid_line_delimiter(document)
    yield from _report_truncation_on_smaller_models(context)
    yield from _report_lost_hook_output(context)


def _format_truncation_message(diagnostic: TruncatedText, token_count: int) -> str:
    limit = diagnostic.max_length
    return {
        TruncationCode.MEMORY: f"When it loads this file on demand, Claude Code truncates it here, at {limit:,} "
        f"characters, so {token_count:,} tokens never reach the model. Split it.",
        TruncationCode.AUTO_MEMORY: f"Claude Code loads only the beginning of MEMORY.md, so the {token_count:,} "
        "tokens from here on never reach the model. Move details to topic files.",
        TruncationCode.DESCRIPTION: f"The listing truncates this description at {limit:,} of its "
        f"{diagnostic.original_length:,} characters (`<` and `>` count as 4), so its last {token_count:,} tokens are "
        "lost. Shorten it, and start with when to use it.",
        TruncationCode.MCP: f"Claude Code truncates the {diagnostic.field_name} of {diagnostic.subject} at {limit:,} "
        f"characters, so the last {token_count:,} tokens never reach the model. Shorten the text in the server.",
    }[diagnostic.code]


def _report_truncation_on_smaller_models(context: Context) -> Iterator[Finding]:
    """Yield a finding for each on-demand memory file that fits this model's limit but not that of a 200K model."""
    limit = data.get_limit("read_file_least_characters")
    truncated_paths = {
        diagnostic.span.path
        for diagnostic in context.get_diagnostics(TruncatedText)
        if diagnostic.code is TruncationCode.MEMORY
    }
    message = f"On models with a 200K context window, only the first {limit:,} characters of this file load. Split it."
    for source, _ in context.iter_memory_documents():
        can_be_truncated = source.trigger == "on-read" and not source.name.endswith("AGENTS.md")
        if can_be_truncated and source.path not in truncated_paths and get_utf16_length(source.text) > limit:
            yield Finding(source.path, 1, message, key=f"{TruncationCode.MEMORY}:")


def _report_mid_line_delimiter(document: Document) -> Iterator[Finding]:
    """Yield a finding if a `---` inside a line ends the front matter (case `front-matter-ends-early`)."""
    if document.front_matter_block and has_mid_line_delimiter(document):
        message = "The `---` inside this line ends the front matter, so the rest of it is lost. Write `—` or `--`."
        yield Finding(document.path, document.front_matter_block.last_line_number, message, key="dashes")


def _report_accidental_front_matter(context: Context, document: Document) -> Finding | None:
    """Return a finding if `document` starts with a `---` that is meant as a horizontal rule.

    Claude Code strips everything up to the next `---` as front matter (case `front-matter-stripped`).
    """
    block = document.front_matter_block
    if not block or not block.text.strip():
        return None
    starts_with_key = re.match(r"(?:#.*\n|\s)*+[\w-]+:", block.text)
    has_heading = re.search(r"(?m)^\s*#.*\n\n", block.text)
    if starts_with_key and not has_heading and paths.get_extension(document.path) not in ("yaml", "yml"):
        return None
    token_count = context.count_tokens(block.text)
    message = (
        f"Claude Code treats lines 1 to {block.last_line_number} as front matter and discards their "
        f"{token_count:,} tokens. Remove the `---` on line 1."
    )
    return Finding(document.path, 1, message, key="swallowed", token_count=token_count)


def _report_yaml_comments(context: Context, document: Document) -> Iterator[Finding]:
    """Yield a finding for a `description` or `when_to_use` that a YAML comment truncates (case `yaml-comment`).

    `#1` is certainly meant as text, so it gets a fix. `# of rows` may be, so it is only reported.
    """
    for key in ("description", "when_to_use"):
        if key not in document.fields.comments:
            continue
        line_number, comment = document.fields.comments[key]
        line = document.lines[line_number - 1]
        is_certainly_text = re.match(r"#[^\s#]", comment)
        if is_certainly_text or re.search(r"\w # [a-z]", line):
            match = re.fullmatch(rf"{key}: +(.*?)\s*", line)
            fix = (TextEdit(line_number, match[1], quote_yaml_string(match[1])),) if match and is_certainly_text else ()
            excerpt = mask_secrets(document.fields.get_text(key) or "")[-_MAX_EXCERPT_CHARACTERS:]
            message = f"` #` starts a YAML comment, so the {key} ends after `{excerpt}`. Put the value in quotes."
            yield Finding(
                document.path, line_number, message, key=key, token_count=context.count_tokens(comment), fix=fix
            )


def _report_lost_hook_output(context: Context) -> Iterator[Finding]:
    cat_findings = list(_report_truncated_cat_hooks(context))
    yield from cat_findings
    reported_spans = {(finding.path, finding.line) for finding in cat_findings}
    for diagnostic in context.get_diagnostics(HookDiagnostic):
        if diagnostic.code is HookCode.TRUNCATED and diagnostic.span not in reported_spans:
            problem = _describe_hook_truncation(diagnostic.character_count)
            yield build_diagnostic_finding(diagnostic, f"{problem} Shorten its output.")
        elif diagnostic.code is HookCode.DISCARDED:
            yield build_diagnostic_finding(diagnostic, _format_discard_message(diagnostic.discard_reason))


def _format_discard_message(reason: str) -> str:
    advice = (
        "Exit with 0"
        if reason == DiscardReason.EXIT_STATUS
        else 'Print plain text, or `{"hookSpecificOutput": {"hookEventName": EVENT, "additionalContext": TEXT}}`'
    )
    problem = f"Claude Code discards output of this hook: {describe_discard_reason(reason)}."
    return f"{problem} {advice}, then update the snapshot."


def _report_truncated_cat_hooks(context: Context) -> Iterator[Finding]:
    """Yield a finding for each `cat FILE` hook whose file is over the output limit. This needs no snapshot."""
    for hook in read_settings_hooks(get_session(context).settings):
        match = re.fullmatch(_CAT_ONE_FILE, hook.command.replace('"', "").strip())
        if hook.event not in TEXT_EVENTS or not match:
            continue
        text = context.environment.tree.read_text(paths.join(context.environment.working_directory, match[1])) or ""
        if get_utf16_length(text) > data.get_limit("hook_output_characters"):
            problem = _describe_hook_truncation(get_utf16_length(text))
            message = f"{problem} Shorten {match[1]}, or import it from CLAUDE.md."
            truncated_text = text[data.get_limit("preview_characters") :]
            yield Finding(*hook.span, message, key=match[1], token_count=context.count_tokens(truncated_text))


def _describe_hook_truncation(character_count: int) -> str:
    limit, preview_length = data.get_limit("hook_output_characters"), data.get_limit("preview_characters")
    return (
        f"This hook prints {character_count:,} characters, over the limit of {limit:,}, "
        f"so only the first {preview_length:,} reach the model."
    )
