"""The kind, path and name of the file that `slim` moves a section to."""

from pathlib import Path

import pytest
from slim_support import (
    CLAUDE_MD,
    EXTRACTED_RELEASE,
    NUMBERED_STEPS,
    PREAMBLE,
    RELEASE_SECTION,
    RELEASE_SKILL,
    RELEASE_STUB,
    make_endpoint_table,
    run_slim_write,
)
from support import SETTINGS, add_front_matter, make_lines


def test_procedure_moves_to_skill_that_appears_in_listing(repo):
    before = repo.write({CLAUDE_MD: f"{PREAMBLE}{RELEASE_SECTION}\n## Style\n\nBe brief.\n"}).read_all_files()
    preview = repo.run("slim").stdout
    assert (
        f"+++ b/{RELEASE_SKILL}" in preview and "run again with --write" in preview and repo.read_all_files() == before
    )
    report = run_slim_write(repo)
    assert repo.read(CLAUDE_MD) == f"{PREAMBLE}{RELEASE_STUB}\n## Style\n\nBe brief.\n"
    description = "Releasing. Use this skill for any task on this subject."
    assert repo.read(RELEASE_SKILL) == add_front_matter(
        f'name: releasing\ndescription: "{description}"', f"\n{EXTRACTED_RELEASE}"
    )
    assert f"- releasing: {description}" in repo.get_shown_text()
    assert report["moves"][0]["tokens_saved"] == report["before"] - report["after"]
    assert repo.run_json("slim")["moves"] == []


def test_chinese_section_moves_to_skill_described_in_chinese(repo):
    body = make_lines(12, "第 {} 步：查看日志，确认服务已经启动。")
    repo.write({CLAUDE_MD: f"# 商店\n\n## 编码规范\n\n{body}\n## 常见问题\n\n{body}"})
    assert [move["target"] for move in run_slim_write(repo)["moves"]] == [".claude/skills/troubleshooting/SKILL.md"]
    assert "- troubleshooting: 常见问题。处理相关任务时使用本技能。" in repo.get_shown_text()
    assert repo.read(CLAUDE_MD).endswith(
        "## 常见问题\n\n遇到报错时，先阅读 `.claude/skills/troubleshooting/SKILL.md`。\n"
    )


def test_directory_specific_section_moves_to_rule_and_changelog_to_doc(repo):
    history = make_lines(25, "2026-01-{}: moved the cart to a service.")
    web = make_lines(25, "`web/a.ts` renders panel {} from the store, and redraws it when the store changes.")
    repo.write({CLAUDE_MD: f"{PREAMBLE}## Code in `web/`\n\n{web}\n## Changelog\n\n{history}", "web/a.ts": ""})
    assert "paths: /web/** (1 file)" in repo.run("slim").stdout
    targets = [move["target"] for move in run_slim_write(repo)["moves"]]
    assert targets == [".claude/rules/code-in-web.md", "docs/agents/changelog.md"]
    assert "panel 3" in repo.get_shown_text("--read", "web/a.ts") and "panel 3" not in repo.get_shown_text()
    assert all(f"read `{target}`" in repo.get_shown_text() for target in targets)
    assert repo.get_rule_ids() == []


def test_testing_rule_gets_paths_that_match_existing_test_files(repo):
    repo.write(
        {
            CLAUDE_MD: f"{PREAMBLE}## Testing\n\n{make_lines(20)}",
            "tests/data.json": "",
            "src/cart.test.ts": "",
            "latest.go": "",
        }
    )
    assert run_slim_write(repo, "--section", "Testing", "--to", "rule")["moves"][0]["paths"] == [
        "**/*.test.*",
        "**/tests/**",
    ]
    assert "Check item 3" in repo.get_shown_text("--read", "src/cart.test.ts")
    assert "Check item 3" not in repo.get_shown_text("--read", "latest.go")


def test_each_section_gets_its_own_file_and_pointer(repo):
    subjects = ["Orders", "Refunds", "Carriers", "Depots", "Invoices", "Coupons", "Baskets", "Reviews", "Returns"]
    repo.write(
        {
            CLAUDE_MD: PREAMBLE
            + "".join(f"## {name} endpoints\n\n{make_endpoint_table(45, name)}\n" for name in subjects)
        }
    )
    moves = run_slim_write(repo)["moves"]
    assert len(moves) == len(subjects) == len({move["target"] for move in moves})
    for move in moves:
        assert f"## {move['heading']}\n\nBefore you work on this, read `{move['target']}`.\n" in repo.read(CLAUDE_MD)
        assert f"# {move['heading']}" in repo.read(move["target"]).splitlines()


def test_name_from_long_heading_is_truncated_before_preposition(repo):
    repo.write({CLAUDE_MD: f"{PREAMBLE}## Adding a new shipping carrier to the list of depots\n\n{NUMBERED_STEPS}"})
    assert run_slim_write(repo)["moves"][0]["name"] == "adding-shipping-carrier-to-list"


def test_write_fails_if_settings_disable_new_skill(repo):
    before = repo.write(
        {CLAUDE_MD: PREAMBLE + RELEASE_SECTION, SETTINGS: {"skillOverrides": {"releasing": "off"}}}
    ).read_all_files()
    result = repo.run("slim", "--write", expected_status=2)
    assert (result.returncode, "from loading" in result.stderr, repo.read_all_files()) == (2, True, before)


@pytest.mark.parametrize("ignore_pattern", [".claude/", ".claude/*", ".claude/skills", "skills/"])
def test_section_moves_to_doc_if_git_ignores_skills(repo, ignore_pattern):
    report = run_slim_write(
        repo.write({CLAUDE_MD: PREAMBLE + RELEASE_SECTION, ".gitignore": f"{ignore_pattern}\ndocs/\n"})
    )
    assert (
        report["moves"][0]["target"] == "agent-docs/releasing.md" and "agent-docs/releasing.md" in repo.get_shown_text()
    )
    repo.write({".gitignore": "\n".join([ignore_pattern, *report["gitignore"]]), RELEASE_SKILL: "x"})
    assert RELEASE_SKILL in repo.git("status", "--porcelain", "-uall")


@pytest.mark.parametrize(
    "files",
    [
        {".git/info/exclude": ".claude/"},
        {".claude/skills": Path("../../elsewhere"), "../elsewhere/keep": ""},
        {SETTINGS: {"permissions": {"deny": ["Skill"]}}},
        {SETTINGS: {"skillListingBudgetFraction": 0.002}},
    ],
)
def test_section_moves_to_doc_if_skill_would_be_untracked_or_unlisted(repo, files):
    assert [
        move["to"] for move in run_slim_write(repo.write({CLAUDE_MD: PREAMBLE + RELEASE_SECTION, **files}))["moves"]
    ] == ["doc"]


def test_skill_path_reincluded_by_git_exclude_file_is_used(repo):
    repo.write({CLAUDE_MD: PREAMBLE + RELEASE_SECTION, ".git/info/exclude": "SKILL.md\n!/.claude/skills/*/SKILL.md\n"})
    assert [move["to"] for move in run_slim_write(repo)["moves"]] == ["skill"]


@pytest.mark.parametrize(
    ("heading", "files", "expected_name"),
    [
        ("Releasing", {RELEASE_SKILL: "Mine."}, "releasing-guide"),
        ("Releasing", {".claude/commands/releasing.md": "Go."}, "releasing-guide"),
        ("Code review", {}, "code-review-guide"),
        ("Debug", {}, "debug-guide"),
    ],
)
def test_new_skill_name_avoids_existing_and_built_in_names(repo, heading, files, expected_name):
    assert (
        run_slim_write(repo.write({CLAUDE_MD: f"{PREAMBLE}## {heading}\n\n{NUMBERED_STEPS}", **files}))["moves"][0][
            "name"
        ]
        == expected_name
    )


def test_section_option_validates_arguments_and_moves_to_requested_destination(repo):
    repo.write({CLAUDE_MD: f"{PREAMBLE}{RELEASE_SECTION}\n## Style\n\nBe brief.\n", "web/a.ts": ""})
    assert "did you mean 'Style'" in repo.run("slim", "--section", "Stile", expected_status=2).stderr
    result = repo.run("slim", "--section", "Style", "--name", "init", expected_status=2)
    assert "'init' is already in use" in result.stderr
    assert "matches no file" in repo.run("slim", "--section", "Style", "--paths", "gone/**", expected_status=2).stderr
    assert (
        run_slim_write(repo, "--section", "conventions", "--name", "house")["moves"][0]["target"]
        == ".claude/skills/house/SKILL.md"
    )
    assert run_slim_write(repo, "--section", "## Style", "--to", "rule", "--paths", "*.ts")["moves"][0]["to"] == "rule"
    assert repo.read(CLAUDE_MD) == (
        "# Shop\n\n## Conventions\n\nBefore you work on this, read `.claude/skills/house/SKILL.md`.\n\n"
        f"{RELEASE_SECTION}\n## Style\n\nBefore you work on this, read `.claude/rules/style.md`.\n"
    )


def test_parent_heading_stays_when_all_subsections_move_to_one_file(repo):
    text = f"{PREAMBLE}See [it](#tools).\n\n## Tools\n\n### A\n\nOne.\n\n### B\n\nTwo.\n\n## Style\n\nBe brief.\n"
    repo.write({CLAUDE_MD: text})
    run_slim_write(repo, "--section", "A", "--section", "B", "--to", "doc", "--name", "tools")
    pointer = "Before you work on this, read `docs/agents/tools.md`."
    assert repo.read(CLAUDE_MD) == text.replace("One.", pointer).replace("Two.", pointer)
    assert repo.read("docs/agents/tools.md").endswith("## Tools\n\n### A\n\nOne.\n\n### B\n\nTwo.\n")


@pytest.mark.parametrize(
    ("files", "expected_error"),
    [({".gitignore": ".claude/"}, "git ignores"), ({".claude/rules/a.md": ""}, "'a' is already in use")],
)
def test_error_explains_why_rule_cannot_be_created(repo, files, expected_error):
    repo.write({CLAUDE_MD: PREAMBLE + RELEASE_SECTION, "web/a.ts": "", **files})
    assert (
        expected_error
        in repo.run("slim", "--section", "Releasing", "--paths", "web/**", "--name", "a", expected_status=2).stderr
    )


def test_stat_option_prints_summary_without_diff(repo):
    before = repo.write({CLAUDE_MD: PREAMBLE + RELEASE_SECTION}).read_all_files()
    full_output, summary = repo.run("slim").stdout, repo.run("slim", "--stat").stdout
    assert "+++ " in full_output and "+++ " not in summary and "build number" not in summary
    assert RELEASE_SKILL in summary and full_output.endswith(summary) and repo.read_all_files() == before
