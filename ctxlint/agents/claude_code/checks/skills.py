"""Reports name clashes, invalid plugins, a skill listing over its budget, and long skill bodies."""

from collections.abc import Iterator

from ctxlint.agents.claude_code.checks.diagnostic_findings import build_diagnostic_finding
from ctxlint.agents.claude_code.checks.front_matter import has_unreadable_front_matter
from ctxlint.agents.claude_code.model.diagnostics import (
    IgnoredJsonFile,
    IgnoredJsonFileCode,
    ListingOverflow,
    UnlistedEntry,
    UnlistedEntryCode,
)
from ctxlint.config.options import RuleOptions
from ctxlint.model.context import Context
from ctxlint.model.findings import Finding
from ctxlint.model.sources import SourceKind
from ctxlint.parsers.characters import count_lines
from ctxlint.prose import format_name_list

_MAX_SKILL_NAMES_IN_MESSAGE = 12
_MAX_WRAPPER_COMMAND_CHARACTERS = 1000


def check_name_clash(context: Context, options: RuleOptions) -> Iterator[Finding]:
    for diagnostic in context.get_diagnostics(UnlistedEntry):
        if diagnostic.code in (UnlistedEntryCode.SKILL_SHADOWED, UnlistedEntryCode.SUBAGENT_SHADOWED):
            message = (
                f"{diagnostic.shadowing_path} has the same name, `{diagnostic.subject}`, and takes precedence, "
                "so this one is never listed. Rename or remove one."
            )
            yield build_diagnostic_finding(diagnostic, message)._replace(
                is_demoted=_is_wrapper_command(context, diagnostic)
            )


def _is_wrapper_command(context: Context, entry: UnlistedEntry) -> bool:
    """Return whether `entry` is a command that only refers to the skill of the same name, so that nothing is lost."""
    bodies = (
        document.body.text
        for source, document in context.iter_documents(SourceKind.COMMAND)
        if source.path == entry.span.path
    )
    body = next(bodies, "").lower()
    skill_name = entry.subject.rpartition(":")[2].lower()
    return len(body) < _MAX_WRAPPER_COMMAND_CHARACTERS and "skill" in body and skill_name in body


def check_invalid_plugin(context: Context, options: RuleOptions) -> Iterator[Finding]:
    diagnostics_by_problem: dict[tuple[str, str], list[IgnoredJsonFile]] = {}
    for diagnostic in context.get_diagnostics(IgnoredJsonFile):
        if diagnostic.code is IgnoredJsonFileCode.PLUGIN:
            diagnostics_by_problem.setdefault((diagnostic.span.path, diagnostic.error_message), []).append(diagnostic)
    yield from map(_build_ignored_plugins_finding, diagnostics_by_problem.values())
    # A description that is lost with the rest of the front matter has its own finding.
    unreadable_paths = {
        source.path
        for source, document in context.iter_documents(SourceKind.SKILL)
        if has_unreadable_front_matter(document)
    }
    for entry in context.get_diagnostics(UnlistedEntry):
        if entry.code is UnlistedEntryCode.MISSING_DESCRIPTION and entry.span.path not in unreadable_paths:
            message = "In a plugin, a skill without a `description` is never listed for the model. Add one."
            yield build_diagnostic_finding(entry, message)._replace(is_demoted=True)


def _build_ignored_plugins_finding(diagnostics: list[IgnoredJsonFile]) -> Finding:
    """Return one finding for `diagnostics`, which have the same file and validation error."""
    first = diagnostics[0]
    if not first.subject:
        return build_diagnostic_finding(
            first, f"Claude Code loads nothing that this file defines: {first.error_message}."
        )
    noun = "plugin" if len(diagnostics) == 1 else "plugins"
    names = format_name_list([f"`{diagnostic.subject}`" for diagnostic in diagnostics])
    finding = build_diagnostic_finding(first, f"Claude Code does not load the {noun} {names}: {first.error_message}.")
    return finding._replace(key=f"{first.code}:{first.error_message}", size=len(diagnostics))


def check_listing_budget(context: Context, options: RuleOptions) -> Iterator[Finding]:
    for overflow in context.get_diagnostics(ListingOverflow):
        token_count, names = (
            context.count_tokens(overflow.removed_text),
            format_name_list(overflow.names, _MAX_SKILL_NAMES_IN_MESSAGE),
        )
        effect = f"the model sees only the name of {names}"
        if overflow.description_width:
            effect = f"Claude Code truncates the description of {names} to {overflow.description_width:,} characters"
        message = (
            f"The skill listing is {overflow.excess_characters:,} characters over its budget of {overflow.budget:,}, "
            f"so {effect} ({token_count:,} tokens of descriptions lost). Shorten descriptions, start each with when to "
            "use the skill, or set `disable-model-invocation: true` on skills that only users invoke."
        )
        yield build_diagnostic_finding(overflow, message, token_count)._replace(
            size=overflow.excess_characters, related_paths=overflow.paths
        )


def check_long_skill(context: Context, options: RuleOptions) -> Iterator[Finding]:
    for source, document in context.iter_documents(SourceKind.SKILL):
        body = source._replace(text=document.body.text, extra_tokens=0)
        token_limit, line_limit = options.get_limit(source.path), options.get_limit(source.path, "lines")
        line_count = count_lines(body.text)
        token_count = body.token_count if line_count > line_limit or body.may_exceed_tokens(token_limit) else 0
        if token_count > token_limit:
            problem = f"{token_count:,} tokens, and only the first {token_limit:,} are kept after compaction"
        elif line_count > line_limit:
            problem = f"{line_count:,} lines, over the limit of {line_limit:,}"
        else:
            continue
        message = f"This skill's body has {problem}. Move reference text to other files in the skill's directory."
        yield Finding(source.path, document.body.first_line_number, message, token_count=token_count, size=token_count)
