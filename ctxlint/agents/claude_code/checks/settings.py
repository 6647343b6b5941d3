"""Reports settings files that Claude Code ignores, and settings that have no effect or an unexpected token cost."""

import re
from collections.abc import Iterator

from ctxlint.agents.claude_code.checks.diagnostic_findings import build_diagnostic_finding
from ctxlint.agents.claude_code.loader.output_styles import find_builtin_style
from ctxlint.agents.claude_code.loader.settings import AGENTS_MD_OPTIONS_KEYS
from ctxlint.agents.claude_code.model.diagnostics import (
    CostlySetting,
    CostlySettingCode,
    DenyRuleCode,
    DenyRuleDiagnostic,
    IgnoredJsonFile,
    IgnoredJsonFileCode,
)
from ctxlint.agents.claude_code.model.session import get_session
from ctxlint.agents.claude_code.model.settings import Settings
from ctxlint.config.options import RuleOptions
from ctxlint.filesystem import paths
from ctxlint.model.context import Context
from ctxlint.model.findings import Finding, Span
from ctxlint.model.sources import SourceKind
from ctxlint.parsers.json_text import get_object

_ABSOLUTE_PATTERN_PREFIX = r"/|\*\*|\{|[A-Za-z]:"  # /a, **/a, {/a,/b} or C:/a


def check_invalid_settings(context: Context, options: RuleOptions) -> Iterator[Finding]:
    for diagnostic in context.get_diagnostics(IgnoredJsonFile):
        if diagnostic.code is IgnoredJsonFileCode.SETTINGS:
            message = (
                f"Claude Code ignores this whole file, including deny rules and hooks: {diagnostic.error_message}."
            )
            yield build_diagnostic_finding(diagnostic, message)


def check_costly_setting(context: Context, options: RuleOptions) -> Iterator[Finding]:
    for diagnostic in context.get_diagnostics(CostlySetting):
        setting, token_count = diagnostic.subject, diagnostic.token_count
        messages = {
            CostlySettingCode.TOOL_SEARCH_OFF: f"{setting} loads every tool's schema upfront, which adds "
            f"{token_count:,} tokens to every request. Remove it, unless your gateway does not support tool search.",
            CostlySettingCode.WORKFLOW_TOOL_GROWS: f"`{setting}` adds {token_count:,} tokens: without the "
            'workflow-authoring skill, its text moves into the Workflow tool. Also set `"disableWorkflows": true`, '
            "or remove the setting.",
        }
        yield build_diagnostic_finding(diagnostic, messages[diagnostic.code], token_count)


def check_ignored_setting(context: Context, options: RuleOptions) -> Iterator[Finding]:
    yield from _report_deny_rule_problems(context)
    yield from _report_invalid_exclude_patterns(get_session(context).settings)
    yield from _report_user_only_settings(get_session(context).settings)
    yield from _report_plugins_without_marketplace(get_session(context).settings)
    yield from _report_ineffective_skill_overrides(context)
    yield from _report_misnamed_output_style(context)


def _report_at_span(span: Span | None, code: str, subject: str, message: str) -> Iterator[Finding]:
    """Yield a finding at `span`, keyed by `code` and `subject`. Yield nothing if `span` is None."""
    if span:
        yield Finding(*span, message, key=f"{code}:{subject}")


def _get_listing_line_tokens(context: Context, diagnostic: DenyRuleDiagnostic) -> int:
    """Return the token count of a denied skill's listing line, taken from its source so that all reports agree."""
    return next(
        (source.token_count for source in context.get_launch_sources() if source.text == diagnostic.sent_text), 0
    )


def _report_deny_rule_problems(context: Context) -> Iterator[Finding]:
    """Yield findings for deny rules that also block memory files, or that leave a skill in the listing."""
    for diagnostic in context.get_diagnostics(DenyRuleDiagnostic):
        token_count = _get_listing_line_tokens(context, diagnostic) if diagnostic.code is DenyRuleCode.SKILL else 0
        deny_rule, name = diagnostic.subject, diagnostic.denied_name
        messages = {
            DenyRuleCode.MEMORY: f"`{deny_rule}` also stops instructions from loading, such as {name}. "
            "Narrow the pattern.",
            DenyRuleCode.SKILL: f"`{deny_rule}` blocks the skill, but its listing line is still sent "
            f'({token_count:,} tokens). Add `"skillOverrides": {{"{name}": "off"}}`.',
        }
        if diagnostic.code in messages:
            yield build_diagnostic_finding(diagnostic, messages[diagnostic.code], token_count)


def _report_invalid_exclude_patterns(settings: Settings) -> Iterator[Finding]:
    """Yield findings for negated or relative `claudeMdExcludes` (cases `excludes-negation` and `excludes-relative`)."""
    for pattern in dict.fromkeys(settings.get_merged_list("claudeMdExcludes")):
        span = settings.locate_list_item(pattern, "claudeMdExcludes")
        if pattern.startswith("!"):
            problem = f"In claudeMdExcludes, `{pattern}` excludes every other memory file."
            message = f"{problem} Remove it, and list the files to exclude."
            yield from _report_at_span(span, "exclude-negated", pattern, message)
        elif pattern and not re.match(_ABSOLUTE_PATTERN_PREFIX, pattern):
            replacement = "**/" + re.sub(r"^(?:\./|~/)", "", pattern)
            problem = f"claudeMdExcludes matches absolute paths, so `{pattern}` excludes nothing."
            yield from _report_at_span(span, "exclude-relative", pattern, f"{problem} Write `{replacement}`.")


def _report_user_only_settings(settings: Settings) -> Iterator[Finding]:
    """Yield findings for AGENTS.md options outside user settings (case `agents-mode-in-project-settings`)."""
    for file in settings.files:
        for key in ("instructionFiles", "projectInstructions"):
            if not file.is_user_scope and key in get_object(file.values, *AGENTS_MD_OPTIONS_KEYS):
                message = (
                    f"`{key}` is read from user settings only, so it has no effect here. "
                    "To load AGENTS.md for everyone, add `@AGENTS.md` to CLAUDE.md."
                )
                yield from _report_at_span(file.locate_key(key), "setting-of-users", key, message)


def _report_plugins_without_marketplace(settings: Settings) -> Iterator[Finding]:
    """Yield a finding for each `enabledPlugins` key that lacks `@MARKETPLACE` (case `plugin-enablement`)."""
    for key in settings.get_enabled_plugin_keys():
        if "@" not in key:
            message = f"`{key}` has no marketplace, so it enables no plugin. Write `{key}@MARKETPLACE`."
            yield from _report_at_span(
                settings.locate_key("enabledPlugins", key), "plugin-without-market", key, message
            )


def _report_ineffective_skill_overrides(context: Context) -> Iterator[Finding]:
    """Yield findings for `skillOverrides` keys that name a plugin's skill or an alias (case `skill-overrides`)."""
    settings = get_session(context).settings
    skill_names = {skill.name for skill in get_session(context).skills if not skill.plugin}
    skills_by_alias = {skill.document.fields.get_text("name"): skill for skill in reversed(get_session(context).skills)}
    plugin_prefixes = tuple(
        f"{key.partition('@')[0]}:" for key in settings.get_merged_object("enabledPlugins") if "@" in key
    )
    for key in settings.get_merged_object("skillOverrides").keys() - skill_names:
        span, aliased_skill = settings.locate_key("skillOverrides", key), skills_by_alias.get(key)
        if key.startswith(plugin_prefixes):
            problem = f"skillOverrides does not apply to plugins, so `{key}` has no effect."
            yield from _report_at_span(span, "override-plugin", key, f"{problem} Disable the plugin in enabledPlugins.")
        elif aliased_skill and not aliased_skill.plugin:
            problem = f"skillOverrides matches a skill's directory name, so `{key}` has no effect."
            yield from _report_at_span(span, "override-alias", key, f"{problem} Write `{aliased_skill.name}`.")


def _report_misnamed_output_style(context: Context) -> Iterator[Finding]:
    """Yield a finding if `outputStyle` is a style's file name or differs in case (case `style-name-must-match`)."""
    configured_name = get_session(context).settings.get("outputStyle") or ""
    styles = [source for source in context.sources if source.kind is SourceKind.OUTPUT_STYLE]
    if find_builtin_style(configured_name) or any(style.trigger == "launch" for style in styles):
        return
    for style in reversed(styles):
        file_name = paths.get_name(style.path).lower()
        if configured_name.lower() in (style.name.lower(), file_name, file_name.removesuffix(".md")):
            message = f"No output style is named `{configured_name}`, so none loads. Write `{style.name}`."
            yield from _report_at_span(
                get_session(context).settings.locate_key("outputStyle"), "style-misnamed", configured_name, message
            )
            return
