"""The examples in the documentation run, and their sample output is current."""

import json
import os
import re

import pytest
from support import ROOT, RULE, add_front_matter, make_lines

PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]
EXAMPLE_PROJECT = {
    "CLAUDE.md": "# Shop\n\n## Conventions\n\n"
    + make_lines(130)
    + "\n## Releasing\n\n"
    + make_lines(50, "Sign off release step {} in the tracker.")
    + "\n## Troubleshooting\n\n"
    + make_lines(30, "If job {} hangs, restart its worker."),
    RULE: add_front_matter("globs: api/**/*.py", make_lines(25, "Validate field {} of the request.")),
    "api/orders.py": "",
}


def read_code_blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / page).read_text())


def assert_console_blocks(page, actual_blocks):
    """Assert that the console blocks of `page` equal `actual_blocks`. With UPDATE_SAMPLES=1, update `page` first."""
    if os.environ.get("UPDATE_SAMPLES"):
        replacements = iter(actual_blocks)
        text = re.sub(r"(?ms)(?<=^```console\n).*?(?=^```)", lambda _: next(replacements), (ROOT / page).read_text())
        (ROOT / page).write_text(text, newline="\n")
    assert read_code_blocks(page, "console") == actual_blocks


def test_readme_sample_output_is_current(repo):
    assert_console_blocks(
        "README.md", ["$ ctxlint .\n" + repo.write(EXAMPLE_PROJECT).run(".", env={"COLUMNS": "90"}).stdout]
    )


def run_console_block(repo, block):
    """Run the commands of a console block, and return the block with their actual output."""
    commands = re.findall(r"(?m)^\$ (.*)", block)
    return "".join(f"$ {line}\n" + repo.call("sh", "-c", line, env={"COLUMNS": "90"}).stdout for line in commands)


def test_walkthrough_sample_output_is_current_and_ends_within_budget(repo):
    documented_blocks = read_code_blocks("docs/walkthrough.md", "console")
    repo.commit(EXAMPLE_PROJECT)
    assert_console_blocks("docs/walkthrough.md", [run_console_block(repo, block) for block in documented_blocks])
    assert repo.run("--strict").returncode == 0


@pytest.mark.parametrize(
    "page",
    [page.name for page in PAGES if page.parent != ROOT and "```sh\nctxlint" in page.read_text()],
)
def test_documented_shell_commands_run_without_errors(repo, page):
    repo.commit(EXAMPLE_PROJECT)
    outputs = []
    for command in "".join(read_code_blocks(f"docs/{page}", "sh")).splitlines():
        result = repo.call("sh", "-c", command)
        assert result.returncode in (0, 1) and "ctxlint:" not in result.stderr, command
        outputs.append(result.stdout + result.stderr)
    assert any(outputs), f"no command of {page} prints anything"


def test_documented_configurations_and_suppressions_take_effect(repo):
    (yaml,), (toml,), (suppressions,) = (
        read_code_blocks("docs/configuration.md", language) for language in ("yaml", "toml", "markdown")
    )
    assert "of 6,000" in repo.write({"pyproject.toml": toml}).run().stdout
    assert repo.write({"CLAUDE.md": suppressions + make_lines(250), "src/a.py": ""}).get_rule_ids() == []
    assert "cold start: $" in repo.write({".ctxlint.yaml": yaml}).run("budget", "--model", "my-gateway-model").stdout


def test_documented_mcp_snapshot_and_status_line_setting_work(repo):
    repo.write(
        {
            ".ctxlint-mcp.json": read_code_blocks("docs/mcp.md", "json")[0],
            ".mcp.json": {"mcpServers": {"db": {"command": "x"}}},
        }
    )
    assert "mcp__db__query" in repo.get_shown_text()
    setting = json.loads(read_code_blocks("docs/sessions.md", "json")[0])
    assert repo.write({".claude/settings.json": setting}).get_rule_ids() == ["stale-snapshot"]
    assert repo.call("sh", "-c", setting["statusLine"]["command"], stdin="{}").stdout == "context: fresh\n"


def test_relative_links_in_the_documentation_resolve():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())]
    assert len(links) > 40 and [link for page, link in links if not (page.parent / link).exists()] == []
