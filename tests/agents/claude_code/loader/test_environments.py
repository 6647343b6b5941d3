"""The fresh-clone and user environments, model resolution, and Claude Code's built-in prompt."""

from pathlib import Path

import pytest
from support import AGENT, RULE, SETTINGS, SKILL, Repo, add_front_matter, make_lines

from ctxlint.agents.claude_code import data


def test_project_tokens_are_the_sum_of_launch_sources(repo):
    repo.write(
        {
            "CLAUDE.md": "See @a.md",
            "a.md": "A.",
            SKILL: add_front_matter("description: Ships."),
            RULE: add_front_matter("paths: /api/**"),
        }
    )
    report = repo.write(
        {AGENT: add_front_matter("name: helper\ndescription: Helps."), "api/CLAUDE.md": "Nested."}
    ).run_json()
    tokens = report["tokens"]
    assert tokens["project"] == sum(source["tokens"] for source in report["sources"] if source["loads"] == "launch")
    assert tokens["baseline"] == tokens["builtin"] + tokens["project"]
    assert {(source["path"], source["loads"]) for source in report["sources"] if source["loads"] != "launch"} == {
        (SKILL, "on-invoke"),
        (AGENT, "on-invoke"),
        (RULE, "on-read"),
        ("api/CLAUDE.md", "on-read"),
    }


def test_user_scope_and_ignored_files_load_only_with_user_flag(repo):
    project_tokens = repo.write({"CLAUDE.md": "Shared. @notes.md", ".gitignore": "notes.md\n"}).get_project_tokens()
    repo.write(
        {"notes.md": "IGNORED", "CLAUDE.local.md": "LOCAL", "~/.claude/CLAUDE.md": "HOME", "../CLAUDE.md": "ABOVE"}
    )
    repo.write({".claude/settings.local.json": {"language": "japanese"}})
    assert (
        repo.get_project_tokens(env={"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1", "ANTHROPIC_MODEL": "claude-sonnet-4-6"})
        == project_tokens
        > 0
    )
    assert all(
        marker in repo.get_shown_text("--user") and marker not in repo.get_shown_text()
        for marker in ("IGNORED", "LOCAL", "HOME", "ABOVE")
    )
    tokens_with_user = repo.run_json("budget", "--user")["tokens"]
    assert tokens_with_user["project"] == project_tokens and tokens_with_user["user"] > 200


def test_tracked_local_file_loads_even_if_gitignored(repo):
    repo.write({"CLAUDE.local.md": "LOCAL", ".gitignore": "*.md\n"}).git("add", "-f", "CLAUDE.local.md")
    assert "LOCAL" in repo.get_shown_text()


def test_project_tokens_do_not_depend_on_checkout_path_or_git(repo, tmp_path):
    files = {"CLAUDE.md": "Run the tests. @out.md", ".gitignore": "out.md\n", "out.md": "Built."}
    nested_repo, non_git_repo = Repo(tmp_path, "我的 项目/deep/er"), Repo(tmp_path, "plain", git=False)
    assert (
        repo.write(files).get_project_tokens()
        == nested_repo.write(files).get_project_tokens()
        == non_git_repo.write(files).get_project_tokens()
    )


def test_submodule_is_listed_as_unmeasured(repo):
    repo.write({".claude/skills/kit/SKILL.md": add_front_matter("description: In a submodule.")})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},.claude/skills/kit")
    report = repo.run_json()
    assert report["tokens"]["project"] == 0
    assert [entry["name"] for entry in report["unmeasured"]] == [".claude/skills/kit"]


def test_a_worktree_inside_the_repository_is_not_linted(repo):
    repo.commit({"CLAUDE.md": "Short."}).git("worktree", "add", "-q", ".claude/worktrees/w")
    assert repo.write({".claude/worktrees/w/CLAUDE.md": make_lines(300)}).get_rule_ids() == []


def test_hooks_and_plugins_are_listed_as_unmeasured_and_not_run(repo):
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": "touch ran"}]}]}
    report = repo.write({SETTINGS: {"hooks": hooks, "enabledPlugins": {"kit@acme": True}}}).run_json()
    assert {entry["kind"] for entry in report["unmeasured"]} == {"hook", "plugin"}
    assert not (repo.path / "ran").exists()


@pytest.mark.parametrize(
    ("model", "expected_model", "tokenizer", "recorded_tokens"),
    [
        ("opus", "claude-opus-5-6", "claude-4.7", 16_782),
        ("sonnet", "claude-sonnet-5-6", "claude-4.7", 17_133),
        ("haiku", "claude-haiku-5-5", "claude-4.7", 17_530),
        ("fable", "claude-fable-5-2", "claude-4.7", 18_129),
        ("us.anthropic.claude-sonnet-4-6-20260101-v1:0", "claude-sonnet-4-6", "claude-3", 20_885),
    ],
)
def test_builtin_tokens_of_each_model_match_the_recording(repo, model, expected_model, tokenizer, recorded_tokens):
    report = repo.write({SETTINGS: {"model": model}}).run_json("--mode", "print")
    assert (report["model"], report["tokenizer"], report["tokens"]["project"]) == (expected_model, tokenizer, 0)
    assert report["tokens"]["builtin"] == pytest.approx(recorded_tokens, abs=60)


def test_unknown_model_is_reported_with_its_assumed_tokenizer_and_no_price(repo):
    text = repo.run("budget", "--model", "claude-opus-7").stdout
    assert "does not know the model 'claude-opus-7'. Assumed: the claude-4.7 tokenizer" in text
    assert "unpriced" in text and "$" not in text


def test_every_model_has_a_measured_prompt_and_a_price():
    models = data.load_data_file("measured")["models"].keys()
    assert data.load_data_file("builtin")["models"].keys() == models | {"unknown"}
    assert models <= data.load_data_file()["prices"]["per_million"].keys()


def test_published_packages_are_counted_separately_from_project_tokens(repo):
    repo.write(
        {
            "kit/.claude-plugin/plugin.json": {"name": "kit"},
            "kit/skills/a/SKILL.md": add_front_matter("description: Ships a build."),
        }
    )
    report = repo.write(
        {"skills/b/SKILL.md": add_front_matter("description: Fix #1 first."), "tests/c/SKILL.md": "Sample."}
    ).run_json()
    assert report["tokens"]["project"] == 0
    assert [package["name"] for package in report["published"] if package["tokens"]] == ["kit", "skills"]
    assert [finding["path"] for finding in report["findings"]] == ["skills/b/SKILL.md"]


def test_path_argument_limits_findings_to_that_file(repo):
    repo.write(
        {
            "CLAUDE.md": "@docs/a.md",
            "docs/a.md": make_lines(300),
            ".hidden/x/SKILL.md": "\n" + add_front_matter("description: Late."),
        }
    )
    assert repo.get_rule_ids(".hidden/x/SKILL.md") == ["invalid-front-matter"]
    assert repo.get_rule_ids("docs/a.md") == ["max-lines"]


def test_finding_in_a_symlinked_file_has_the_target_path(repo):
    repo.write({"AGENTS.md": make_lines(201), "CLAUDE.md": Path("AGENTS.md")})
    assert [(finding["path"], finding["line"]) for finding in repo.get_findings()] == [("AGENTS.md", 201)]
