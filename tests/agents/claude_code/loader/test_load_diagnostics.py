"""Findings about a file or an MCP server entry that Claude Code cannot load."""

from pathlib import Path


def test_broken_symlink_is_reported_on_line_1(repo):
    (finding,) = repo.write({"CLAUDE.md": Path("gone.md")}).get_findings()
    assert (finding["rule"], finding["path"], finding["line"]) == ("unreadable-file", "CLAUDE.md", 1)


def test_mcp_server_with_non_string_argument_is_reported(repo):
    findings = repo.write(
        {".mcp.json": {"mcpServers": {"db": {"command": "db", "args": ["--port", 80]}}}}
    ).get_findings()
    assert any("`args` must be a list of strings" in finding["message"] for finding in findings)
