"""Fixtures, templates and examples get no findings, but project files at similar paths do."""

from pathlib import Path

import pytest
from support import add_front_matter, make_lines, make_random_text

BROKEN_IMPORT = "Follow @gone.md here.\n"
SKILL_TEXT = add_front_matter("description: Draws charts. Use when asked for one.")
TRUNCATED_SKILL_TEXT = add_front_matter("description: Fix #12 first")


def get_finding_paths(repo, *arguments):
    return {finding["path"] for finding in repo.run_json("check", *arguments)["findings"]}


@pytest.mark.parametrize(
    ("path", "other_files"),
    [
        ("templates/CLAUDE.md", {}),
        ("templates/bot/CLAUDE.md", {"templates/bot/main.py": ""}),
        ("templates/bot/.claude/rules/a.md", {}),
        ("src/cli/templates/app/CLAUDE.md", {"src/cli/templates/app/package.json.tmpl": ""}),
        ("packages/create/template-react/CLAUDE.md", {"packages/create/template-react/package.json": "{}"}),
        ("examples/blog/CLAUDE.md", {"examples/blog/app.js": ""}),
        ("tests/init-output/CLAUDE.md", {}),
        ("src/__fixtures__/one/CLAUDE.md", {}),
        ("vendor/acme/log/CLAUDE.md", {"vendor/acme/log/log.go": ""}),
        ("{{cookiecutter.slug}}/CLAUDE.md", {}),
        ("skills/charts/CLAUDE.md", {"skills/charts/SKILL.md": SKILL_TEXT}),
    ],
)
def test_fixture_is_checked_only_when_passed_as_an_argument(repo, path, other_files):
    repo.commit({"CLAUDE.md": "Be brief.\n", path: BROKEN_IMPORT, **other_files})
    assert get_finding_paths(repo) == set()
    assert get_finding_paths(repo, path) == {path}


@pytest.mark.parametrize(
    ("path", "text_prefix", "other_files"),
    [
        ("tests/CLAUDE.md", "", {}),
        ("tests/browser/CLAUDE.md", "", {"tests/browser/login.ts": ""}),
        ("tests/load/CLAUDE.md", "# Load tests\n", {"tests/load/package.json": "{}"}),
        ("tests/web/CLAUDE.md", "Run Playwright.\n", {"tests/web/package.json": "{}"}),
        ("src/templates/CLAUDE.md", "", {"src/templates/engine.py": ""}),
        ("src/templates/mail/CLAUDE.md", "", {"src/templates/mail/render.py": ""}),
        ("src/main/java/com/example/shop/CLAUDE.md", "", {"src/main/java/com/example/shop/Till.java": ""}),
        ("examples/CLAUDE.md", "# Writing examples\n", {}),
        ("apps/demo/CLAUDE.md", "", {"apps/demo/package.json": "{}"}),
        ("cli/CLAUDE.md", "", {"cli/SKILL.md": SKILL_TEXT, "cli/package.json": "{}"}),
        (".claude/rules/templates/mail.md", add_front_matter("paths: '*.md'", ""), {}),
        ("templates/app/rules.md", "", {"CLAUDE.md": "@templates/app/rules.md\n"}),
        ("templates/app/rules.md", "", {"api/CLAUDE.md": "@../templates/app/rules.md\n"}),
        ("templates/app/CLAUDE.md", "", {"CLAUDE.md": Path("templates/app/CLAUDE.md")}),
    ],
)
def test_project_file_at_a_fixture_like_path_is_checked(repo, path, text_prefix, other_files):
    assert path in get_finding_paths(repo.commit({path: text_prefix + BROKEN_IMPORT, **other_files}))


def test_fixture_is_checked_when_its_directory_is_the_argument(repo):
    assert get_finding_paths(repo.commit({"templates/app/CLAUDE.md": BROKEN_IMPORT}), "templates/app") == {
        "templates/app/CLAUDE.md"
    }


def test_secret_in_a_fixture_is_reported(repo):
    repo.commit({"templates/app/CLAUDE.md": f"Use ghp_{make_random_text(36)} here.\n"})
    assert repo.get_rule_ids() == ["secret-in-context"]


def test_fixture_is_not_mentioned_in_another_files_finding(repo):
    repo.commit({"CLAUDE.md": "Be brief.\n", "web/AGENTS.md": make_lines(3), "examples/bot/AGENTS.md": make_lines(4)})
    (finding,) = repo.get_findings()
    assert finding["path"] == "web/AGENTS.md"
    assert "examples" not in finding["message"]


def test_published_skills_are_checked_even_at_fixture_like_paths(repo):
    marketplace = {"name": "shop", "owner": {"name": "A"}, "plugins": [{"name": "kit", "source": "./examples/kit"}]}
    published_paths = {"examples/kit/skills/a/SKILL.md", "skills/templates/SKILL.md"}
    files = dict.fromkeys([*published_paths, "examples/other/skills/a/SKILL.md"], TRUNCATED_SKILL_TEXT)
    assert get_finding_paths(repo.commit({".claude-plugin/marketplace.json": marketplace, **files})) == published_paths
