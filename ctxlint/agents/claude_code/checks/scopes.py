"""Reports path scopes that Claude Code ignores (cases `paths-wrong-key`, `paths-empty`, `import-ignores-paths`)."""

from collections.abc import Iterator

from ctxlint.agents.claude_code.checks.other_tools import OtherToolFiles
from ctxlint.config.options import RuleOptions
from ctxlint.model.context import Context
from ctxlint.model.document import Document
from ctxlint.model.findings import Finding, TextEdit
from ctxlint.model.sources import MEMORY_KINDS, Source, SourceKind
from ctxlint.parsers.globs import parse_scope_patterns
from ctxlint.parsers.rule_fields import is_always_on, is_scope_key


def is_scoped(source: Source, document: Document) -> bool:
    """Return whether `document` has a `paths` field that Claude Code applies."""
    return "paths" in document.fields.values and source.scope_base is not None


def check_ignored_scope(context: Context, options: RuleOptions) -> Iterator[Finding]:
    other_tool_files = OtherToolFiles(context.environment.tree)
    for source, document in context.iter_documents(*MEMORY_KINDS, SourceKind.SKILL, SourceKind.COMMAND):
        fields = document.fields
        if fields.error or source.trigger in ("never", "on-invoke") or is_scoped(source, document):
            continue
        if "paths" in fields.values:
            yield _build_ineffective_paths_finding(source, document)
        elif source.kind in (SourceKind.RULE, SourceKind.SKILL) and not is_always_on(fields):
            yield from _report_unrecognized_scope_key(source, document, other_tool_files)


def _describe_unscoped_loading(source: Source) -> str:
    """Return a clause that says when `source` loads without a scope, and its token count."""
    effect = "this file loads" if source.kind in MEMORY_KINDS else "this entry is listed"
    load_time = "in every session" if source.trigger == "launch" else "whenever a file in its directory is read"
    return f"{effect} {load_time} ({source.token_count:,} tokens)"


def _build_ineffective_paths_finding(source: Source, document: Document) -> Finding:
    effect = _describe_unscoped_loading(source)
    if is_always_on(document.fields):
        message = f"`paths` has no effect here, so {effect}. It is marked as always on, so remove the key."
    elif not parse_scope_patterns(document.fields.get_strings("paths")):
        advice = "Give it a pattern such as `/src/**`, or remove the key"
        message = f"This `paths` restricts nothing, so {effect}. {advice}."
    else:
        message = f"`paths` has no effect here, so {effect}. {_choose_relocation_advice(source)}."
    return Finding(
        source.path, document.fields.get_line_number("paths"), message, key="paths", token_count=source.token_count
    )


def _report_unrecognized_scope_key(
    source: Source, document: Document, other_tool_files: OtherToolFiles
) -> Iterator[Finding]:
    """Yield a finding for another tool's scope key, such as `globs`, or for `paths:` with no space after it."""
    fields, block = document.fields, document.front_matter_block
    for key in fields.values:
        if is_scope_key(key) and parse_scope_patterns(fields.get_strings(key)):
            correction = other_tool_files.suggest_key_correction(document, key, "paths")
            effect = _describe_unscoped_loading(source)
            message = f"Claude Code scopes by `paths` and ignores `{key}`, so {effect}. {correction.advice}."
            fix = correction.fix if source.trigger == "launch" or source.kind is SourceKind.RULE else ()
            yield Finding(
                source.path, fields.get_line_number(key), message, key=key, token_count=source.token_count, fix=fix
            )
            break
    if block and not fields.values and block.text.startswith("paths:"):
        fix = (TextEdit(block.first_line_number, "paths:", "paths: "),)
        message = f"`paths:` needs a space after its colon, so {_describe_unscoped_loading(source)}."
        yield Finding(
            source.path, block.first_line_number, message, key="paths", token_count=source.token_count, fix=fix
        )


def _choose_relocation_advice(source: Source) -> str:
    """Return advice on where to move `source` so that its `paths` field takes effect."""
    if source.kind is SourceKind.IMPORT and source.origin:
        return (
            f"Remove the import on line {source.origin.line} of {source.origin.path}, and keep the file in "
            ".claude/rules"
        )
    if source.kind is SourceKind.MEMORY:
        return "Move the text to a file in .claude/rules"
    return "Only a skill in the project's own .claude/skills can be scoped; move it there, or remove the key"
