"""Backward compatibility: a released version's files still load completely, and its documented commands still run.

The files in `released/` were written by that version, or taken from its manual. They never change.
"""

import json
import shlex
from pathlib import Path

import pytest
from support import make_lines

RELEASE_DIRECTORY = Path(__file__).with_name("released") / "0.1.0"
SERVERS = {"mcpServers": {"db": {"command": "python3", "args": ["server.py", "served.json"]}}}


def read_released_file(name):
    return (RELEASE_DIRECTORY / name).read_text()


@pytest.fixture
def project(repo):
    """Recreate the project in which 0.1.0 wrote the files in `RELEASE_DIRECTORY`."""
    memory_text = "".join(f"Check item {number} before you go on.\n" for number in range(1, 231))
    released_files = {
        ".ctxlint.yaml": read_released_file("init.yaml"),
        ".ctxlint-mcp.json": read_released_file("mcp-snapshot.json"),
    }
    return repo.write({"CLAUDE.md": memory_text, ".mcp.json": SERVERS, **released_files})


def test_released_config_and_snapshot_reproduce_released_report(project):
    # The `reason` texts of 0.1.0 say "the client" where the current ones say "Claude Code".
    released_report = json.loads(read_released_file("report.json").replace("the client", "Claude Code"))
    current_report = project.run_json()
    assert (current_report["findings"], current_report["unmeasured"], current_report["schema"]) == (
        [],
        [],
        released_report["schema"],
    )
    assert current_report["tokens"]["project"] == released_report["tokens"]["project"]
    assert current_report.keys() >= released_report.keys() and current_report["sources"] == released_report["sources"]
    assert "Ask before you write." in project.get_shown_text()


def test_every_released_config_key_takes_effect(repo):
    repo.write(
        {
            ".ctxlint.yaml": read_released_file("every-key.yaml"),
            "CLAUDE.md": make_lines(250),
            "legacy/CLAUDE.md": make_lines(410),
        }
    )
    repo.write({"vendor/CLAUDE.md": make_lines(900)})
    messages_by_path = {
        finding["path"]: finding["message"] for finding in repo.get_findings() if finding["rule"] == "max-lines"
    }
    assert (
        messages_by_path.keys() == {"CLAUDE.md", "legacy/CLAUDE.md"}
        and "limit of 400" in messages_by_path["legacy/CLAUDE.md"]
    )
    report = repo.run("budget", "--model", "my-gateway-model").stdout
    assert "of 6,000" in report and "cold start: $" in report


@pytest.mark.parametrize("command", read_released_file("commands.txt").splitlines())
def test_commands_from_released_manual_still_run(repo, command):
    memory_text = (
        f"# Shop\n\n## Conventions\n\n{make_lines(130)}\n## Releasing\n\n{make_lines(90, 'Sign off release step {}.')}"
    )
    repo.commit({"CLAUDE.md": memory_text, "api/orders.py": ""})
    result = repo.run(*shlex.split(command.partition(">")[0])[1:])
    assert result.returncode in (0, 1) and "ctxlint:" not in result.stderr
    assert result.stdout or result.stderr
