"""Reports invalid MCP configuration, MCP servers that use too many tokens, and stale MCP and hook snapshots."""

from collections.abc import Iterator

from ctxlint.agents.claude_code.agent import LAYOUT
from ctxlint.agents.claude_code.checks.diagnostic_findings import build_diagnostic_finding
from ctxlint.agents.claude_code.checks.misplaced_files import report_misplaced_mcp_files
from ctxlint.agents.claude_code.model.diagnostics import (
    DenyRuleCode,
    DenyRuleDiagnostic,
    IgnoredJsonFile,
    IgnoredJsonFileCode,
    McpServerCode,
    McpServerDiagnostic,
)
from ctxlint.agents.claude_code.model.hooks import HookCode, HookDiagnostic
from ctxlint.agents.claude_code.model.session import get_session
from ctxlint.agents.claude_code.model.settings import SettingsFile
from ctxlint.config.options import RuleOptions
from ctxlint.model.context import Context
from ctxlint.model.findings import Finding, Span
from ctxlint.model.sources import MCP_KINDS, Source, SourceKind
from ctxlint.parsers.json_text import get_object


def check_mcp_config(context: Context, options: RuleOptions) -> Iterator[Finding]:
    yield from report_misplaced_mcp_files(context)
    yield from _report_server_problems(context)
    for ignored_file in context.get_diagnostics(IgnoredJsonFile):
        if ignored_file.code is IgnoredJsonFileCode.MCP:
            yield build_diagnostic_finding(
                ignored_file, f"Claude Code starts no server from this file: {ignored_file.error_message}."
            )
    for file in get_session(context).settings.files:
        if get_object(file.values, "mcpServers"):  # case `mcp-wrong-places`
            message = f"Claude Code ignores `mcpServers` in settings. {_choose_server_location_advice(file)}."
            yield Finding(*file.locate_key("mcpServers"), message, key="mcp-in-settings:")
    for denial in context.get_diagnostics(DenyRuleDiagnostic):
        if denial.code is DenyRuleCode.SERVER:
            token_count = context.count_tokens(denial.sent_text)
            message = (
                f"`{denial.subject}` removes the tools, but the server's instructions still load "
                f'({token_count:,} tokens). Add `"disabledMcpjsonServers": ["{denial.denied_name}"]` to settings.'
            )
            yield build_diagnostic_finding(denial, message, token_count)


def _choose_server_location_advice(file: SettingsFile) -> str:
    """Return advice on where to define the servers that are in the settings `file`.

    The advice keeps the scope of `file`: one user's servers and API keys must not move to a shared file.
    """
    if file.is_user_scope:
        return "Add each server with `claude mcp add --scope user`"
    if file.path.endswith(LAYOUT.user_scope_files):
        return "Add each server with `claude mcp add --scope local`"
    return "Move the servers to .mcp.json"


def _report_server_problems(context: Context) -> Iterator[Finding]:
    for diagnostic in context.get_diagnostics(McpServerDiagnostic):
        subject, problem = diagnostic.subject, diagnostic.error_message
        messages = {
            McpServerCode.INVALID: f"Claude Code skips the server `{subject}`: {problem}.",
            McpServerCode.DISABLED_KEY: f"Claude Code ignores this key in a server entry, so `{subject}` still starts. "
            f'Add `"disabledMcpjsonServers": ["{subject}"]` to .claude/settings.json.',
            McpServerCode.VARIABLE: f"`{subject}` is passed to the server unexpanded. Write "
            f"`${{{diagnostic.suggested_fix}}}`.",
            McpServerCode.TOOL_DROPPED: f"Claude Code skips the tool {subject}: {problem}. Fix it in the server.",
        }
        if diagnostic.code in messages:
            yield build_diagnostic_finding(diagnostic, messages[diagnostic.code])


def check_stale_snapshot(context: Context, options: RuleOptions) -> Iterator[Finding]:
    for server_problem in context.get_diagnostics(McpServerDiagnostic):
        if server_problem.code is McpServerCode.STALE_SNAPSHOT:
            problem = f"The configuration of `{server_problem.subject}` has changed since its snapshot"
            message = f"{problem}, so its token count may be wrong. Run `{server_problem.suggested_fix}`."
            yield build_diagnostic_finding(server_problem, message)
    for hook_problem in context.get_diagnostics(HookDiagnostic):
        if hook_problem.code is HookCode.STALE_SNAPSHOT:
            problem = "This hook's command, or a file that it references, has changed since its snapshot"
            message = f"{problem}, so its token count may be wrong. Run `{hook_problem.snapshot_command}`."
            yield build_diagnostic_finding(hook_problem, message)
    for ignored_file in context.get_diagnostics(IgnoredJsonFile):
        if ignored_file.code is IgnoredJsonFileCode.SNAPSHOT:
            message = f"This snapshot cannot be read, so nothing in it is measured: {ignored_file.error_message}."
            yield build_diagnostic_finding(ignored_file, message)


def check_heavy_mcp(context: Context, options: RuleOptions) -> Iterator[Finding]:
    sources_by_server: dict[tuple[str, Span], list[Source]] = {}
    for source in context.get_launch_sources():
        if source.kind in MCP_KINDS and source.origin:
            sources_by_server.setdefault((source.server, source.origin), []).append(source)
    for (server_name, span), sources in sources_by_server.items():
        yield from _report_oversized_server_or_tools(server_name, span, sources, options)


def _report_oversized_server_or_tools(
    server_name: str, span: Span, sources: list[Source], options: RuleOptions
) -> Iterator[Finding]:
    """Yield one finding if the server's `sources` exceed its limit, or else one for each tool over the tool limit."""
    upfront_tools = [source for source in sources if source.kind is SourceKind.MCP_TOOL]
    advice = "Deny the tools that you do not use"
    if upfront_tools:
        advice = "Let tool search defer it (no `alwaysLoad`), or deny the tools that you do not use"
    token_count, limit = sum(source.token_count for source in sources), options.get_limit(span.path)
    if token_count > limit:
        problem = f"The server `{server_name}` adds {token_count:,} tokens to every request (limit {limit:,})."
        yield Finding(*span, f"{problem} {advice}.", key=server_name, token_count=token_count, size=token_count)
        return
    limit = options.get_limit(span.path, "tool")
    for tool in upfront_tools:
        if tool.token_count > limit:
            problem = f"The tool {tool.name} adds {tool.token_count:,} tokens to every request (limit {limit:,})."
            yield Finding(
                *span, f"{problem} {advice}.", key=tool.name, token_count=tool.token_count, size=tool.token_count
            )
