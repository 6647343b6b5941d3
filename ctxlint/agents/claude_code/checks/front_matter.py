"""Reports front matter that Claude Code cannot parse or does not recognize, and fields that it ignores."""

import re
from collections.abc import Iterator

from ctxlint.agents.claude_code.checks.diagnostic_findings import build_diagnostic_finding
from ctxlint.agents.claude_code.checks.other_tools import FieldCorrection, OtherToolFiles
from ctxlint.agents.claude_code.checks.yaml_quoting import build_quoting_edits
from ctxlint.agents.claude_code.markdown import front_matter
from ctxlint.agents.claude_code.model.diagnostics import UnlistedEntry, UnlistedEntryCode
from ctxlint.config.options import RuleOptions
from ctxlint.filesystem import paths
from ctxlint.model.context import Context
from ctxlint.model.document import Document
from ctxlint.model.findings import Finding, TextEdit
from ctxlint.model.sources import LISTED_KINDS, Source, SourceKind
from ctxlint.parsers.rule_fields import normalize_name
from ctxlint.secrets.detection import mask_secrets

MAX_SEARCHED_CHARACTERS = 5000  # how far into a file to search for unrecognized front matter
_MAX_EXCERPT_CHARACTERS = 60
# Case `front-matter-not-recognised`.
_UNRECOGNIZED_FRONT_MATTER = r"""(?sx) \ufeff?
    (?P<prefix>(?:\s|<!--(?:(?!-->).)*+-->)*+)        # blank lines or comments
    (?P<fence>---|\+\+\+)[ \t]*\n
    \s*(?i:name|description|paths|globs|tools|allowed-tools|argument-hint|model)\ *[:=]
"""
_EFFECT_OF_IGNORED_FRONT_MATTER = {
    SourceKind.SUBAGENT: "the subagent is skipped",
    SourceKind.RULE: "the rule has no scope and loads in every session",
    SourceKind.OUTPUT_STYLE: "the style loses its name",
}
# The fields that determine what loads.
_SKILL_FIELDS = ("description", "when_to_use", "disable-model-invocation")
_FIELDS_BY_KIND = {
    SourceKind.SKILL: _SKILL_FIELDS,
    SourceKind.COMMAND: _SKILL_FIELDS,
    SourceKind.SUBAGENT: ("name", "description", "tools", "disallowedTools"),
}


def has_mid_line_delimiter(document: Document) -> bool:
    """Return whether the front matter of `document` ends at a `---` in the middle of a line."""
    return document.front_matter_block is not None and bool(
        document.front_matter_block.text.rpartition("\n")[2].strip()
    )


def has_unreadable_front_matter(document: Document) -> bool:
    """Return whether Claude Code misses fields because of invalid YAML, a misplaced `---` or the file's encoding.

    Each of these causes has its own finding.
    """
    if document.front_matter_block:
        return bool(document.fields.error) or has_mid_line_delimiter(document)
    return _has_unsupported_encoding(document) or bool(_match_unrecognized_front_matter(document))


def _match_unrecognized_front_matter(document: Document) -> re.Match[str] | None:
    return re.match(_UNRECOGNIZED_FRONT_MATTER, document.text[:MAX_SEARCHED_CHARACTERS])


def _has_unsupported_encoding(document: Document) -> bool:
    """Return whether `document` is UTF-16, or has lines that end in a bare CR."""
    return "\0" in document.text or "---\r" in document.text


def check_invalid_front_matter(context: Context, options: RuleOptions) -> Iterator[Finding]:
    reported_paths = set()
    for source, document in context.iter_documents(*LISTED_KINDS, SourceKind.OUTPUT_STYLE, SourceKind.RULE):
        if source.kind is SourceKind.RULE and not _has_paths_field(document):
            continue  # `paths` is the only field that Claude Code reads in a rule
        if finding := _report_yaml_error(source, document) or _report_unrecognized_front_matter(source, document):
            reported_paths.add(source.path)
            yield finding
    yield from (finding for finding in _report_skipped_subagents(context) if finding.path not in reported_paths)


def _has_paths_field(document: Document) -> bool:
    text = document.front_matter_block.text if document.front_matter_block else document.text[:MAX_SEARCHED_CHARACTERS]
    return bool(re.search(r"(?m)^paths *[:=]", text))


def _report_yaml_error(source: Source, document: Document) -> Finding | None:
    """Return a finding if the front matter does not parse (cases `yaml-beyond-repair` and `yaml-repair-with-crlf`)."""
    block, error = document.front_matter_block, document.fields.error
    if not block or not error or has_mid_line_delimiter(document):
        return None
    line_number, problem = error
    if document.fields.is_oversized:
        effect = _EFFECT_OF_IGNORED_FRONT_MATTER.get(source.kind, f"the {source.kind} is not listed")
        message = f"The front matter is too long: {problem}, so {effect}. Move text from it into the body."
        return Finding(source.path, line_number, message, key="size")
    advice = "Quote the value, or indent it under `|`"
    if fix := build_quoting_edits(block):
        excerpt, line_number = mask_secrets(fix[0].new_text), fix[0].line
        ellipsis = "…" if len(excerpt) > _MAX_EXCERPT_CHARACTERS else ""
        advice = f"Write `{excerpt[:_MAX_EXCERPT_CHARACTERS]}{ellipsis}` on line {line_number}"
    cause = (
        "" if front_matter.parse_fields(block).error else ", and with CRLF line endings Claude Code does not repair it"
    )
    effect = _EFFECT_OF_IGNORED_FRONT_MATTER.get(source.kind, "the first line of the body is used as the description")
    message = f"The front matter is not valid YAML ({problem}){cause}. Every field is ignored, so {effect}. {advice}."
    return Finding(source.path, line_number, message, key="yaml", token_count=source.token_count, fix=fix)


def _report_unrecognized_front_matter(source: Source, document: Document) -> Finding | None:
    """Return a finding if the front matter is TOML, does not start on line 1, or is not closed."""
    match = None if document.front_matter_block else _match_unrecognized_front_matter(document)
    if not match:
        return None
    if match["fence"] == "+++":
        advice = "Write it as YAML between `---` lines"
    else:
        advice = "Put the opening `---` on line 1" if match["prefix"] else "Close it with a `---` line"
    effect = _EFFECT_OF_IGNORED_FRONT_MATTER.get(source.kind, "its first line is listed as the description")
    message = f"Claude Code does not recognize this front matter, so {effect}. {advice}."
    fix = _build_blank_prefix_fix(document, match)
    return Finding(source.path, 1, message, key="unseen", token_count=source.token_count, fix=fix)


def _build_blank_prefix_fix(document: Document, match: re.Match[str]) -> tuple[TextEdit, ...]:
    """Return the edit that removes the blank lines before the front matter, if they are its only problem."""
    if not match["prefix"].isspace() or not front_matter.find_front_matter(document.text[match.start("fence") :]):
        return ()
    return (TextEdit(1, match["prefix"].replace("\n", _detect_line_ending(document)), ""),)


def _detect_line_ending(document: Document) -> str:
    return "\r\n" if document.content.partition(b"\n")[0].endswith(b"\r") else "\n"


def _report_skipped_subagents(context: Context) -> Iterator[Finding]:
    documents = {source.path: document for source, document in context.iter_documents(SourceKind.SUBAGENT)}
    other_tool_files = OtherToolFiles(context.environment.tree)
    for diagnostic in context.get_diagnostics(UnlistedEntry):
        document = documents.get(diagnostic.span.path)
        if diagnostic.code is not UnlistedEntryCode.SUBAGENT_SKIPPED or not document:
            continue
        if _is_intended_as_subagent(document) and not _has_unsupported_encoding(document):
            correction = _suggest_required_field_correction(document, other_tool_files)
            correction = correction or _suggest_name_field(document, list(documents.values()))
            message = f"Claude Code skips this subagent: {diagnostic.error_message}. {correction.advice}".strip()
            yield build_diagnostic_finding(diagnostic, message)._replace(
                is_demoted=not document.front_matter_block, fix=correction.fix
            )


def _suggest_required_field_correction(document: Document, other_tool_files: OtherToolFiles) -> FieldCorrection | None:
    """Return the correction for a subagent's `name` or `description` that is misspelled or follows a stray `---`."""
    if document.front_matter_block and has_mid_line_delimiter(document):
        advice = (
            f"The front matter ends at the `---` within line {document.front_matter_block.last_line_number}; write "
            "`--` there."
        )
        return FieldCorrection(advice, ())
    for key in document.fields.values:
        expected_key = normalize_name(key)
        if expected_key in ("name", "description") and expected_key not in document.fields.values:
            correction = other_tool_files.suggest_key_correction(document, key, expected_key)
            return FieldCorrection(f"`{key}` is not recognized. {correction.advice}.", correction.fix)
    return None


def _suggest_name_field(document: Document, subagents: list[Document]) -> FieldCorrection:
    """Return the correction that adds the file's stem as `name`, if only that field is missing.

    The correction is empty if another of `subagents` has that name or stem.
    """
    name, values = _get_file_stem(document), document.fields.values
    is_plain_name = re.fullmatch(r"[a-z]+(?:[-_][a-z0-9]+)*", name) and name not in ("true", "false", "null")
    same_named = [other for other in subagents if name == (other.fields.get_text("name") or _get_file_stem(other))]
    if "name" in values or not document.fields.get_text("description") or not is_plain_name or len(same_named) > 1:
        return FieldCorrection("", ())
    line_number = document.fields.get_line_number("description")
    key_starts_line = document.lines[line_number - 1].startswith("description")
    edit = TextEdit(line_number, "description", f"name: {name}{_detect_line_ending(document)}description")
    return FieldCorrection(f"Add `name: {name}`.", (edit,) if key_starts_line else ())


def _get_file_stem(document: Document) -> str:
    return paths.get_name(document.path).removesuffix(".md")


def _is_intended_as_subagent(document: Document) -> bool:
    """Return whether `document` looks like a subagent, and not like the notes and READMEs often stored with them."""
    if document.front_matter_block:
        return any(key.lower() in ("name", "description", "tools", "model") for key in document.fields.values)
    name = paths.get_name(document.path)
    return paths.get_parent(document.path).endswith("agents") and name[:1].islower() and name != "readme.md"


def check_ignored_field(context: Context, options: RuleOptions) -> Iterator[Finding]:
    other_tool_files = OtherToolFiles(context.environment.tree)
    for source, document in context.iter_documents(*_FIELDS_BY_KIND):
        yield from _report_misspelled_fields(source, document, other_tool_files)
        if source.kind is SourceKind.SUBAGENT:
            yield from _report_unrestricted_tools(source, document, other_tool_files)


def _report_misspelled_fields(
    source: Source, document: Document, other_tool_files: OtherToolFiles
) -> Iterator[Finding]:
    fields = document.fields
    expected_keys = {normalize_name(field): field for field in _FIELDS_BY_KIND[source.kind]}
    for key in fields.values:
        expected_key = expected_keys.get(normalize_name(key))
        is_invocation_flag = expected_key == "disable-model-invocation"
        if expected_key and expected_key not in fields.values and (not is_invocation_flag or fields.is_enabled(key)):
            effect = ", so the entry stays in the listing" if is_invocation_flag else ""
            correction = other_tool_files.suggest_key_correction(document, key, expected_key)
            message = f"Claude Code ignores `{key}`{effect}. {correction.advice}."
            yield Finding(
                source.path,
                fields.get_line_number(key),
                message,
                key=key,
                token_count=source.token_count,
                fix=correction.fix,
            )


def _report_unrestricted_tools(
    source: Source, document: Document, other_tool_files: OtherToolFiles
) -> Iterator[Finding]:
    """Yield findings for a subagent whose `allowed-tools` or `tools: []` has no effect (case `agent-tools-suffix`)."""
    fields = document.fields
    key = next((key for key in fields.values if normalize_name(key) == "allowedtools"), None)
    if key and "tools" not in fields.values and "*" not in fields.get_strings(key):
        if any(map(str.strip, fields.get_strings(key))):
            correction = other_tool_files.suggest_key_correction(document, key, "tools")
        else:
            correction = FieldCorrection("List its `tools`", ())
        message = f"Claude Code ignores `{key}` in a subagent, so this one gets every tool. {correction.advice}."
        yield Finding(source.path, fields.get_line_number(key), message, key=key, fix=correction.fix)
    if fields.values.get("tools") == [] and "memory" not in fields.values:
        message = "With `tools: []` this subagent is listed with every tool. Name the tools that it may use."
        yield Finding(source.path, fields.get_line_number("tools"), message, key="tools")
