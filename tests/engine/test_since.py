"""`check --since`: the token change and the new findings relative to a git revision."""

import pytest
from support import AGENT, RULE, SETTINGS, SKILL, Repo, add_front_matter, make_lines, make_stub_server

EXTRA_LINES = make_lines(110, "Mind the order of step {} here.")
BASE_FILES = {"CLAUDE.md": "Be brief.\n", "src/a.py": ""}
SINCE = ("check", "--since", "HEAD")


@pytest.mark.parametrize(
    ("change", "expected_source"),
    [
        ({"CLAUDE.md": EXTRA_LINES}, "CLAUDE.md"),
        ({".claude/CLAUDE.md": EXTRA_LINES}, ".claude/CLAUDE.md"),
        (
            {"CLAUDE.md": "Be brief.\n@docs/api.md", "docs/api.md": EXTRA_LINES},
            "docs/api.md, imported by CLAUDE.md line 2",
        ),
        ({"CLAUDE.md": "@api.json", "api.json": {"spec": "word " * 1200}}, "api.json"),
        ({"CLAUDE.md": "@AGENTS.md", "AGENTS.md": EXTRA_LINES}, "AGENTS.md"),
        ({f".claude/rules/r{index}.md": f"Rule {index}." for index in range(40)}, ".claude/rules/r"),
        ({RULE: add_front_matter("globs: src/**", EXTRA_LINES)}, RULE),
        (
            {
                f".claude/agents/a{index}.md": add_front_matter(f"name: a{index}\ndescription: " + "Helps out. " * 40)
                for index in range(9)
            },
            "subagent a",
        ),
        ({SETTINGS: {"outputStyle": "long"}, ".claude/output-styles/long.md": EXTRA_LINES}, "output-style long"),
    ],
)
def test_growth_is_reported_with_its_source(repo, change, expected_source):
    tokens_before = repo.commit(BASE_FILES).get_project_tokens()
    report = repo.write(change).run_json(*SINCE)
    assert report["since"]["project"] == report["tokens"]["project"] - tokens_before
    assert report["since"]["project"] == sum(item["after"] - item["before"] for item in report["since"]["changes"])
    assert expected_source in next(
        finding["message"] for finding in report["findings"] if finding["rule"] == "growth-tokens"
    )
    assert repo.run(*SINCE, "--strict").returncode == 1


def test_setting_always_load_on_an_mcp_server_counts_as_growth(repo):
    repo.write(
        {"db.json": {"tools": [{"name": f"t{index}", "description": "Looks up a row. " * 20} for index in range(12)]}}
    )
    repo.write({".mcp.json": {"mcpServers": {"db": make_stub_server("db.json")}}}).run("mcp", "snapshot", "--yes")
    repo.commit().write({".mcp.json": {"mcpServers": {"db": make_stub_server("db.json", alwaysLoad=True)}}})
    assert repo.get_rule_ids(*SINCE[1:]) == ["growth-tokens"]


@pytest.mark.parametrize(
    "change",
    [
        {"src/CLAUDE.md": EXTRA_LINES},
        {RULE: add_front_matter("paths: /src/**", EXTRA_LINES)},
        {"CLAUDE.md": f"Be brief.\n\n<!--\n{EXTRA_LINES}-->\n"},
        {"AGENTS.md": EXTRA_LINES},
        {SKILL: add_front_matter("description: Ships.\ndisable-model-invocation: true", EXTRA_LINES)},
        {RULE: EXTRA_LINES, SETTINGS: {"claudeMdExcludes": ["**/rules/api.md"]}},
    ],
)
def test_change_that_adds_no_launch_tokens_passes(repo, change):
    assert repo.commit(BASE_FILES).write(change).run_json(*SINCE)["since"]["project"] == 0
    assert repo.run(*SINCE).returncode == 0


@pytest.mark.parametrize("path", ["CLAUDE.md", "docs/all.md"])
def test_file_already_over_the_limit_may_shrink_but_not_grow(repo, path):
    repo.commit({"CLAUDE.md": "@docs/all.md", path: make_lines(1000)})
    assert [
        repo.write({path: make_lines(line_count)}).run(*SINCE, "--strict").returncode
        for line_count in (1000, 900, 1001)
    ] == [
        0,
        0,
        1,
    ]


def test_renames_and_shifted_lines_do_not_make_findings_new(repo):
    truncated_skill_text = add_front_matter("description: Fix #1 first")
    repo.commit({"CLAUDE.md": make_lines(1000), SKILL: truncated_skill_text, AGENT: add_front_matter("name: helper")})
    repo.git("mv", "CLAUDE.md", ".claude/CLAUDE.md")
    repo.git("mv", ".claude/skills/ship", ".claude/skills/send")
    report = repo.write({AGENT: add_front_matter("model: opus\nname: helper")}).run_json(*SINCE)
    assert (report["findings"], report["since"]["known"]) == ([], 4)
    assert repo.write({SKILL: truncated_skill_text + "Other.\n"}).get_rule_ids(*SINCE[1:]).count("lost-text") == 1


def test_since_compares_with_the_merge_base_and_does_not_modify_the_working_tree(repo):
    repo.commit(BASE_FILES).git("branch", "topic")
    repo.commit({"CLAUDE.md": EXTRA_LINES}).git("checkout", "-q", "topic")
    files_before = repo.commit({"src/b.py": ""}).read_all_files()
    assert repo.run_json("check", "--since", "main")["since"]["project"] == 0
    assert repo.read_all_files() == files_before and not repo.git("status", "--porcelain")


def test_loosened_configuration_and_new_suppressions_are_reported(repo):
    repo.commit(BASE_FILES).write({"CLAUDE.md": "<!-- ctxlint: disable file-tokens -->\nBe brief.\n"})
    repo.write({".ctxlint.yaml": "rules: {max-lines: 900, lost-text: off, long-skill: error}\nexclude: [docs/]\n"})
    assert repo.run_json(*SINCE)["since"]["loosened"] == [
        ".ctxlint.yaml lowers lost-text from warning to off",
        ".ctxlint.yaml raises the limit of max-lines from 200 to 900",
        ".ctxlint.yaml excludes docs/",
        "CLAUDE.md adds a suppression of file-tokens for the whole file",
    ]


def test_repository_without_commits_is_compared_with_an_empty_tree(repo):
    report = repo.write(BASE_FILES).run_json(*SINCE)
    assert report["since"]["project"] == report["tokens"]["project"] > 0


def test_missing_base_in_a_shallow_clone_suggests_fetch_depth(repo, tmp_path):
    clone = Repo(tmp_path, "clone", git=False)
    clone.git("clone", "-q", "--depth=1", f"file://{repo.commit(BASE_FILES).commit().path}", ".")
    result = clone.run("--since", "HEAD^1", expected_status=2)
    assert "fetch-depth" in result.stderr


@pytest.mark.parametrize("ref", ["nowhere", "--output=made", "-h", ""])
def test_invalid_revision_exits_2_and_is_not_parsed_as_a_git_option(repo, ref):
    repo.commit(BASE_FILES).run("check", f"--since={ref}", expected_status=2)
    assert not (repo.path / "made").exists()
