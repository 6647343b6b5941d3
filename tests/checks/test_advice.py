"""The advice in a message is safe to follow, and a finding in JSON or TOML has the correct line number."""

import pytest
from support import RULE, SETTINGS, add_front_matter, make_lines


@pytest.mark.parametrize(
    ("files", "arguments"),
    [
        ({"~/.claude/CLAUDE.md": "@README.md\n", "README.md": "A shop.\n"}, ["--user"]),
        ({RULE: add_front_matter("paths: '*.md'", "@docs/api.md\n"), "docs/api.md": "Validate.\n"}, []),
        ({"CLAUDE.md": "The models (@schema.prisma) matter.\n", "schema.prisma": "model A {}\n"}, []),
        ({"CLAUDE.md": "The settings (@.env) matter.\n", ".env": "A=1\n"}, []),
    ],
)
def test_advice_is_to_remove_the_at_sign_if_a_working_import_would_be_harmful(repo, files, arguments):
    (finding,) = repo.commit(files).get_findings(*arguments)
    assert "Write the path without `@`" in finding["message"]


@pytest.mark.parametrize(
    ("claude_md_files", "rule"),
    [
        ({".claude/CLAUDE.md": "@AGENTS.md\n"}, "broken-import"),
        ({"CLAUDE.md": "<rules>\n@AGENTS.md\n</rules>\n"}, "broken-import"),
        ({"CLAUDE.md": "@AGENTS.md\n".encode("utf-16")}, "unreadable-file"),
        ({"CLAUDE.md": "AGENTS.md"}, "unreadable-file"),
        ({"CLAUDE.md": "```\n@AGENTS.md\n```\n"}, "ignored-agents-md"),
    ],
)
def test_failed_import_of_agents_md_has_one_finding(repo, claude_md_files, rule):
    (finding,) = repo.commit({"AGENTS.md": make_lines(3), **claude_md_files}).get_findings()
    assert finding["rule"] == rule
    assert "Add the line" not in finding["message"]


def test_advice_for_user_scope_mcp_servers_uses_user_scope(repo):
    repo.commit().write({f"~/{SETTINGS}": {"mcpServers": {"docs": {"command": "serve"}}}})
    (finding,) = repo.get_findings("--user")
    assert "--scope user" in finding["message"]


@pytest.mark.parametrize(
    ("text", "line_number"),
    [
        ('{"mcpServers": {\n"a": {"command": "b"},\n"b": {}}}', 3),
        ('\ufeff{"b": 1,\r\n"mcpServers": {\r\n"\\u0062": {}}}', 3),
        ('{"mcpServers": {"b": {"command": "x"},\n"b": {}}}', 2),
        ('{"mcpServers": {"b": {"note": "$KEY", "command": "x",\n"env": {\n"A": "$KEY"}}}}', 3),
    ],
)
def test_json_finding_has_the_line_number_of_its_key(repo, text, line_number):
    assert [finding["line"] for finding in repo.commit({".mcp.json": text}).get_findings()] == [line_number]


def test_hook_finding_has_its_own_line_number_when_another_event_has_the_same_hook(repo):
    group = '[{"hooks": [{"type": "command", "command": "cat big.txt"}]}]'
    settings = f'{{"env": {{"A": "SessionStart"}}, "hooks": {{\n"Stop": {group},\n"SessionStart": {group}}}}}'
    repo.commit({SETTINGS: settings, "big.txt": make_lines(400)})
    assert [finding["line"] for finding in repo.get_findings() if finding["rule"] == "lost-text"] == [3]


@pytest.mark.parametrize(
    ("text", "line_number"),
    [
        ('[tool.ctxlint]\n# colour\nexclude = ["colour"]\ncolour = 1\n', 4),
        (
            '[[tool.ctxlint.overrides]]\npaths = ["a"]\nrules.max-lines = 9\n'
            '[[tool.ctxlint.overrides]]\npaths = ["b"]\nrules.max-lines = "loud"\n',
            6,
        ),
        ('[tool.ctxlint]\noverrides = [\n{paths = ["a"], rules = {}},\n{rules = {}},\n]\n', 4),
    ],
)
def test_toml_configuration_error_has_the_line_number_of_its_key(repo, text, line_number):
    assert (
        f"pyproject.toml:{line_number}:" in repo.commit({"pyproject.toml": text}).run("check", expected_status=2).stderr
    )
