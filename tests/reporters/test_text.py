import os
import re
import subprocess

import pytest
from support import AGENT, RULE, SKILL, Repo, add_front_matter, make_lines, open_terminal

from ctxlint.parsers.characters import get_display_width

RELEASE_SECTION = "## 发布流程（每周一次，需要两个人确认之后才能执行）\n\n" + make_lines(90, "第 {} 步：检查构建。")
LONG_MEMORY_TEXT = f"# Shop\n\n## Conventions\n\n{make_lines(150)}\n{RELEASE_SECTION}"
PROJECT = {
    "CLAUDE.md": LONG_MEMORY_TEXT,
    "api/CLAUDE.md": "Nested.",
    "api/v2/CLAUDE.md": "Deeper.",
    SKILL: add_front_matter("description: Ships."),
}


def run_on_terminal(repo, *arguments, **env):
    master_fd, slave_fd = open_terminal()
    repo.run(*arguments, capture_output=False, stdout=slave_fd, stderr=subprocess.PIPE, env=env)
    os.write(slave_fd, b".")  # so that os.read does not block when nothing was printed
    return os.read(master_fd, 65536).decode()


def test_color_is_used_only_on_a_terminal_without_no_color(repo):
    assert "\x1b[" in run_on_terminal(repo.write(PROJECT))
    assert "\x1b[" not in run_on_terminal(repo, NO_COLOR="1") + repo.run().stdout


def test_user_flag_hint_appears_only_in_a_default_interactive_run(repo):
    repo.write({"CLAUDE.md": "Short."})
    assert run_on_terminal(repo).count("--user") == 1
    # These two runs use the report that the run above cached.
    assert "--user" not in run_on_terminal(repo, CI="true") + run_on_terminal(repo, PRE_COMMIT="1")
    assert run_on_terminal(repo).count("--user") == 1
    assert "--user" not in repo.run().stdout + run_on_terminal(repo, "--quiet") + run_on_terminal(repo, "--user")


@pytest.mark.parametrize("columns", [40, 80])
@pytest.mark.parametrize("command", ["check", "budget", "explain"])
def test_output_fits_the_terminal_width(repo, command, columns):
    output = repo.write(PROJECT).run(command, env={"COLUMNS": str(columns)}).stdout
    assert columns - 15 < max(map(get_display_width, output.split("\n"))) <= columns


def test_repeated_findings_are_collapsed_to_fit_one_screen(repo):
    repo.write(
        PROJECT | {f".claude/agents/a{number}.md": add_front_matter("description: Helps.") for number in range(30)}
    )
    output = repo.run(env={"COLUMNS": "100"}).stdout
    assert output.count("\n") <= 24 and "and 27 more like this in 27 files" in output
    assert repo.run("--all").stdout.count("invalid-front-matter") == 30


def test_text_report_omits_suggestions_for_a_project_within_budget(repo):
    repo.write({"CLAUDE.md": f"# Shop\n\n## Releasing\n\n{make_lines(30)}"})
    assert "Releasing" not in repo.run().stdout
    assert [(move["heading"], move["start"], move["end"]) for move in repo.run_json()["suggestions"]] == [
        ("Releasing", 3, 34)
    ]


def test_budget_reports_sections_directory_read_tokens_and_cost(repo):
    output, report = repo.write(PROJECT).run("budget", "--read", "api/v2/a.py").stdout, repo.run_json("budget")
    on_read_tokens = sum(source["tokens"] for source in report["sources"] if source["loads"] == "on-read")
    assert re.search(rf"api/v2/ +{on_read_tokens} ", output) and f"Added by --read: {on_read_tokens}" in output
    assert re.search(r"Conventions .* CLAUDE.md:3", output)
    baseline = report["tokens"]["baseline"]
    assert report["usd"] == pytest.approx({"cold_start": baseline * 5e-6, "cached_100": baseline * 100 * 0.2e-6})


def test_each_directory_argument_is_checked(repo):
    repo.write({"a/CLAUDE.md": make_lines(201), "b/CLAUDE.md": "Short."})
    assert (repo.run("b").returncode, repo.run("b", "a").returncode) == (0, 1)
    assert [finding["path"] for finding in repo.get_findings("b", "a")] == ["a/CLAUDE.md"]


@pytest.mark.parametrize(
    "convert_text", [lambda text: "\ufeff" + text, lambda text: text.replace("\n", "\r\n")], ids=["bom", "crlf"]
)
def test_bom_crlf_and_project_path_do_not_change_the_report(repo, tmp_path, convert_text):
    files = PROJECT | {
        RULE: add_front_matter("globs: api/**"),
        AGENT: add_front_matter("name: a"),
        ".claude/settings.json": '{\n"language": "zh"}',
    }
    files["CLAUDE.md"] += "\n<!-- note -->\nSee (@api/CLAUDE.md) and @gone.md\n"
    expected_report = repo.write(files).run_json()
    actual_report = (
        Repo(tmp_path, "我的 项目").write({name: convert_text(text) for name, text in files.items()}).run_json()
    )
    assert len(expected_report["findings"]) >= 4
    assert all(actual_report[key] == expected_report[key] for key in ("findings", "suggestions", "tokens"))
