"""Reports imports that load nothing, text that loads by accident, and imports that add too many tokens."""

from collections.abc import Iterator

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.checks.diagnostic_findings import build_diagnostic_finding
from ctxlint.agents.claude_code.checks.failed_imports import FailedImport, ImportFailureReason, find_failed_imports
from ctxlint.agents.claude_code.checks.scopes import is_scoped
from ctxlint.agents.claude_code.markdown.imports import is_importable
from ctxlint.agents.claude_code.model.diagnostics import (
    SkippedImport,
    SkippedImportCode,
    UnexpectedImport,
    UnexpectedImportCode,
)
from ctxlint.checks.references.new_names import new_name
from ctxlint.config.options import RuleOptions
from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree
from ctxlint.model.context import Context
from ctxlint.model.document import Document
from ctxlint.model.findings import Finding
from ctxlint.model.sources import Source, SourceKind

MAX_COUNTED_CHARACTERS = 1_000_000  # of a file that does not load
MIN_README_WARNING_TOKENS = 100  # a README that is listed as a command in fewer tokens is reported as info
_UNSCOPED_IMPORT_RISK = "an import would load regardless of this rule's `paths`"


def check_broken_import(context: Context, options: RuleOptions) -> Iterator[Finding]:
    tree = context.environment.tree
    loaded_paths = {source.path for source, _ in context.iter_memory_documents()}

    def count_file_tokens(path: str) -> int:
        return context.count_tokens((tree.read_text(tree.from_display_path(path)) or "")[:MAX_COUNTED_CHARACTERS])

    for diagnostic in context.get_diagnostics(SkippedImport):
        if diagnostic.target not in loaded_paths:
            finding = build_diagnostic_finding(diagnostic, _format_skipped_import_message(diagnostic))
            yield finding._replace(token_count=count_file_tokens(diagnostic.target))
    for source, document in context.iter_memory_documents():
        for failure in find_failed_imports(tree, document):
            if failure.reason is ImportFailureReason.MISSING:
                yield _build_missing_target_finding(tree, source, document, failure)
            elif failure.target not in loaded_paths:
                finding = _build_syntax_error_finding(tree, source, document, failure)
                yield finding._replace(token_count=count_file_tokens(failure.target))


def _build_missing_target_finding(tree: FileTree, source: Source, document: Document, failure: FailedImport) -> Finding:
    message = _format_missing_target_message(tree, paths.get_parent(document.real_path), failure.raw_path)
    if _is_scoped_rule(source, document):
        message += f" Write the path without `@`: {_UNSCOPED_IMPORT_RISK}."
    return Finding(*failure.span, message, key=f"{failure.reason}:{failure.raw_path}")


def _build_syntax_error_finding(tree: FileTree, source: Source, document: Document, failure: FailedImport) -> Finding:
    problem, advice = _describe_syntax_error(failure)
    if risk := _describe_import_risk(tree, source, document, failure):
        advice = f"Write the path without `@`: {risk}."
    cause = f"{document.path}:{risk}" if failure.reason is ImportFailureReason.RELATIVE_TO_ROOT else ""
    return Finding(*failure.span, f"{problem} {advice}", key=f"{failure.reason}:{failure.raw_path}", cause=cause)


def _format_skipped_import_message(diagnostic: SkippedImport) -> str:
    target, extension = diagnostic.target, paths.get_extension(diagnostic.subject)
    max_depth = data.get_limit("import_hops")
    return {
        SkippedImportCode.EXTENSION: f"Claude Code does not import `.{extension}` files, so {target} does not load. "
        "Write the path without `@`, and say when to read it.",
        SkippedImportCode.DEPTH: f"Imports stop after {max_depth} hops, so {target} does not load. "
        "Move this import to a file earlier in the chain.",
        SkippedImportCode.EXTERNAL: f"{target} is outside the working directory, so it loads only after each user "
        "approves it. Start Claude Code in a directory that contains it or, if this file has no other content, "
        "replace this file with a symlink to it.",
    }[diagnostic.code]


def _describe_syntax_error(failure: FailedImport) -> tuple[str, str]:
    """Return a sentence on why the import fails, and one on how to make it work."""
    raw_path, target, corrected_path = failure.raw_path, failure.target, failure.corrected_path
    return {
        ImportFailureReason.NO_SPACE_BEFORE: (
            f"An import needs a space before the `@`, so {target} does not load.",
            f"Write ` @{corrected_path} `.",
        ),
        ImportFailureReason.NO_SPACE_AFTER: (
            f"`@{raw_path}` imports nothing: the characters after the path are read as part of it.",
            f"Put a space after `@{corrected_path}`.",
        ),
        ImportFailureReason.INVALID_FIRST_CHARACTER: (
            f"An import must start with a letter A to Z, a digit or `./`, so {target} does not load.",
            f"Write `@{corrected_path} `.",
        ),
        ImportFailureReason.IN_HTML: (
            f"`@{raw_path}` is inside an HTML block, where Claude Code ignores imports.",
            "Add a blank line after the tag above it.",
        ),
        ImportFailureReason.IN_CODE: (
            f"`@{raw_path}` is indented as code, so it imports nothing.",
            "Remove the indentation.",
        ),
        ImportFailureReason.RELATIVE_TO_ROOT: (
            f"Imports are relative to the importing file's directory, so `@{raw_path}` is not found.",
            f"Write `@{corrected_path}`.",
        ),
        ImportFailureReason.ABSOLUTE_PATH: (
            f"`@/` starts at the root of the file system, so {target} does not load.",
            f"Write `@{corrected_path}`.",
        ),
        ImportFailureReason.MALFORMED_PATH: (
            f"Claude Code does not parse this as an import of {target}.",
            f"Write `@{corrected_path}`.",
        ),
        ImportFailureReason.DIRECTORY: (
            f"`@{raw_path}` imports nothing: Claude Code does not expand directories or globs.",
            "Write one `@` import for each file, or name the directory without `@`.",
        ),
    }[failure.reason]


def _describe_import_risk(tree: FileTree, source: Source, document: Document, failure: FailedImport) -> str:
    """Return the reason not to turn `failure` into a working import, or "" if there is none."""
    if not paths.is_inside(document.real_path, tree.root):
        return "an import here would load this project's file in other projects too"
    if failure.reason is ImportFailureReason.DIRECTORY:
        return ""
    if paths.get_name(failure.target).startswith(".env"):
        return "an import would send its secrets to the model"
    if not is_importable(failure.target):
        return "Claude Code does not import files of this type"
    return _UNSCOPED_IMPORT_RISK if _is_scoped_rule(source, document) else ""


def _is_scoped_rule(source: Source, document: Document) -> bool:
    return source.kind is SourceKind.RULE and is_scoped(source, document)


def _format_missing_target_message(tree: FileTree, directory: str, raw_path: str) -> str:
    """Return the message for an import of the missing `raw_path` from `directory`, with its new path if known."""
    new_path = new_name(tree, paths.make_relative(paths.join(directory, raw_path), tree.root))
    advice = "Fix the path or remove the import."
    if new_path:
        advice = f"Did you mean `@{paths.make_relative(tree.from_display_path(new_path), directory)}`?"
    return f"`@{raw_path}` does not exist, and Claude Code skips it silently. {advice}"


def check_accidental_load(context: Context, options: RuleOptions) -> Iterator[Finding]:
    for diagnostic in context.get_diagnostics(UnexpectedImport):
        raw_path, token_count = diagnostic.subject, context.count_tokens(diagnostic.text)
        messages = {
            UnexpectedImportCode.IN_LIST_CODE: f"In a list item, code and comments do not disable `@{raw_path}`: its "
            f"{token_count:,} tokens are imported. Put it in its own code span, with no space before the `@`.",
            UnexpectedImportCode.IN_SCOPED_RULE: f"An import does not inherit its rule's scope: {raw_path} "
            f"({token_count:,} tokens) loads regardless of it. Give that file the same `paths`, or paste its text "
            "into the rule.",
            UnexpectedImportCode.FRAGMENT: f"`@{raw_path}` imports the whole file, {token_count:,} tokens. "
            "Move that section to its own file, or remove the `#` fragment.",
        }
        if diagnostic.code in messages:
            yield build_diagnostic_finding(diagnostic, messages[diagnostic.code], token_count)
    for source, document in context.iter_documents(SourceKind.RULE, SourceKind.COMMAND):
        if (
            source.trigger == "launch"
            and paths.get_name(source.path).lower() == "readme.md"
            and not document.fields.values
        ):
            yield _build_loaded_readme_finding(source)


def _build_loaded_readme_finding(source: Source) -> Finding:
    is_rule, token_count = source.kind is SourceKind.RULE, source.token_count
    effect, directory = ("loads as a rule", "rules") if is_rule else ("is listed as a command", "commands")
    message = (
        f"This README {effect} in every session ({token_count:,} tokens). Move it out of the `{directory}` directory."
    )
    is_minor = source.kind is SourceKind.COMMAND and token_count < MIN_README_WARNING_TOKENS
    return Finding(source.path, 1, message, key="readme", token_count=token_count, is_demoted=is_minor, cause=directory)


def check_heavy_import(context: Context, options: RuleOptions) -> Iterator[Finding]:
    for source in context.get_launch_sources():
        if source.kind is not SourceKind.IMPORT or not source.origin:
            continue
        limit, token_count = options.get_limit(source.origin.path), source.token_count
        if (
            source.is_human_document or paths.get_extension(source.path) not in ("md", "txt", "")
        ) and token_count > limit:
            message = (
                f"Importing {source.path} adds {token_count:,} tokens to every request (limit {limit:,}). "
                "Write the path without `@`, and say when to read it."
            )
            finding = Finding(*source.origin, message, key=source.path, token_count=token_count, size=token_count)
            is_minor = options.is_slightly_over_default(source.origin.path, token_count)
            yield finding._replace(related_paths=(source.path,), is_demoted=is_minor)
