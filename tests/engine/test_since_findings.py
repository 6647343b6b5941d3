"""Which findings `--since` reports, on which lines, and how it reports a loosened configuration."""

import json

import pytest
from support import RULE, SETTINGS, SKILL, add_front_matter, make_lines, make_random_text

SINCE = ("check", "--since", "HEAD")
EXTRA_LINES = make_lines(110, "Mind the order of step {} here.")
CONFIG = ".ctxlint.yaml"


def get_growth_severities(repo):
    return [finding["severity"] for finding in repo.get_findings(*SINCE[1:]) if finding["rule"] == "growth-tokens"]


def test_growth_is_an_error_above_the_default_project_limit_even_if_the_limit_is_raised(repo):
    config_template = "rules: {project-tokens: 90000, max-lines: off, file-tokens: off%s}"
    repo.commit({"CLAUDE.md": make_lines(100), CONFIG: config_template % ""}).write({RULE: EXTRA_LINES})
    assert get_growth_severities(repo) == ["warning"]
    repo.commit({"CLAUDE.md": make_lines(1000), RULE: ""}).write({RULE: EXTRA_LINES})
    assert (get_growth_severities(repo), repo.run(*SINCE).returncode) == (["error"], 1)
    assert get_growth_severities(repo.write({CONFIG: config_template % ", growth-tokens: warning"})) == ["warning"]


@pytest.mark.parametrize(
    ("config", "added_line_count", "expected_rule_ids", "tolerated_count"),
    [
        ("", 1, ["max-lines", "project-tokens"], 0),
        ("tolerance: 100", 5, [], 2),
        ("tolerance: 100", 15, ["max-lines", "project-tokens"], 0),
        ("tolerance: 100\nrules: {max-lines: {tolerance: 5}}", 5, [], 2),
        ("tolerance: 100\nrules: {max-lines: {tolerance: 4}}", 5, ["max-lines"], 2),
        ("rules: {project-tokens: {tolerance: 100}}", 5, ["max-lines"], 1),
        ("rules: {max-lines: {tolerance: 5}}", 5, ["project-tokens", "file-tokens"], 1),
    ],
)
def test_tolerance_allows_small_growth_of_an_already_exceeded_limit(
    repo, config, added_line_count, expected_rule_ids, tolerated_count
):
    repo.commit({"CLAUDE.md": make_lines(1000), CONFIG: config}).write(
        {"CLAUDE.md": make_lines(1000 + added_line_count)}
    )
    report = repo.run_json(*SINCE)
    assert [finding["rule"] for finding in report["findings"]] == expected_rule_ids
    assert report["since"]["tolerated"] == tolerated_count


def test_tolerance_does_not_allow_crossing_a_limit(repo):
    repo.commit({"CLAUDE.md": make_lines(200), CONFIG: "tolerance: 500"}).write({"CLAUDE.md": make_lines(201)})
    assert repo.get_rule_ids(*SINCE[1:]) == ["max-lines"]


def test_replaced_secret_is_new_but_moved_secret_is_not(repo):
    first, second = (f"Use ghp_{make_random_text(36, seed)}\n" for seed in (1, 2))
    assert repo.commit({"CLAUDE.md": first}).write({"CLAUDE.md": "Be brief.\n" + first}).get_rule_ids(*SINCE[1:]) == []
    assert repo.write({"CLAUDE.md": second}).get_rule_ids(*SINCE[1:]) == ["secret-in-context"]
    assert [finding["line"] for finding in repo.write({"CLAUDE.md": second + first}).get_findings(*SINCE[1:])] == [1]


def test_renaming_on_read_files_does_not_offset_launch_growth(repo):
    repo.commit({"CLAUDE.md": make_lines(1000), **{f"a/{index}/CLAUDE.md": f"Folder {index}." for index in range(20)}})
    repo.git("mv", "a", "a-much-longer-name-than-before")
    assert repo.get_rule_ids(*SINCE[1:]) == []
    assert "project-tokens" in repo.write({"CLAUDE.md": "Now." + make_lines(1000)}).get_rule_ids(*SINCE[1:])


def test_longer_import_path_does_not_count_as_growth(repo):
    repo.commit({"CLAUDE.md": "See @a.md\n", "a.md": make_lines(1000)}).git("mv", "a.md", "a-much-longer-name.md")
    assert repo.write({"CLAUDE.md": "See @a-much-longer-name.md\n"}).get_rule_ids(*SINCE[1:]) == []
    assert "project-tokens" in repo.write({"CLAUDE.md": "See it all: @a-much-longer-name.md\n"}).get_rule_ids(
        *SINCE[1:]
    )


OFF_OVERRIDE, ERROR_OVERRIDE = (
    "- {paths: ['*.md'], rules: {max-lines: off}}\n",
    "- {paths: [CLAUDE.md], rules: {max-lines: error}}\n",
)
LOWERED_MESSAGES = ["lowers max-lines from error to off for CLAUDE.md"]


@pytest.mark.parametrize(
    ("old_config", "new_config", "expected_messages"),
    [
        (
            f"overrides:\n{OFF_OVERRIDE}{ERROR_OVERRIDE}",
            f"overrides:\n{ERROR_OVERRIDE}{OFF_OVERRIDE}",
            LOWERED_MESSAGES,
        ),
        (f"overrides:\n{ERROR_OVERRIDE}{OFF_OVERRIDE}", f"overrides:\n{OFF_OVERRIDE}{ERROR_OVERRIDE}", []),
        (
            "overrides: [{paths: ['*.md', '!CLAUDE.md'], rules: {max-lines: off}}]",
            f"overrides:\n{OFF_OVERRIDE}",
            LOWERED_MESSAGES,
        ),
        (
            "",
            "overrides: [{paths: [old/], rules: {max-lines: 300}}]",
            ["raises the limit of max-lines from 200 to 300 for old/"],
        ),
        ("exclude: ['*.md', '!CLAUDE.md']", "exclude: ['!CLAUDE.md', '*.md']", ["excludes CLAUDE.md"]),
        ("exclude: ['*.md']", "exclude: ['*.md', CLAUDE.md]", []),
        ("", "tolerance: 9", ["raises the tolerance from 0 to 9"]),
        ("", "rules: {growth-tokens: warning}", ["lowers growth-tokens from error to warning"]),
    ],
)
def test_loosening_is_detected_from_the_effective_configuration(repo, old_config, new_config, expected_messages):
    repo.commit({"CLAUDE.md": "Be brief.\n", CONFIG: old_config}).write({CONFIG: new_config})
    assert repo.run_json(*SINCE)["since"]["loosened"] == [f"{CONFIG} {change}" for change in expected_messages]


def test_moving_a_file_into_an_excluded_directory_is_reported_as_loosening(repo):
    repo.commit({"CLAUDE.md": make_lines(9), ".claude/x": "", CONFIG: "exclude: [.claude/]"}).git(
        "mv", "CLAUDE.md", ".claude"
    )
    assert repo.run_json(*SINCE)["since"]["loosened"] == [f"{CONFIG} excludes .claude/CLAUDE.md"]


@pytest.mark.parametrize(
    ("change", "expected_location"),
    [
        ({RULE: "First.\nNew.\nAlso new.\nLast.\n"}, (RULE, 2, 3)),
        ({RULE: "First.\nLast.\n@../../docs/a.md\n"}, (RULE, 3, 3)),
        (
            {SKILL: add_front_matter("name: ship\ndescription: Ships it all, and then some.", EXTRA_LINES)},
            (SKILL, 3, 3),
        ),
        ({SETTINGS: '{\n"env": {},\n"claudeMdExcludes": []\n}'}, (SETTINGS, 3, 3)),
    ],
)
def test_project_tokens_finding_points_to_the_added_lines(repo, change, expected_location):
    repo.write(
        {"CLAUDE.md": make_lines(1000), RULE: "First.\nLast.\n", "docs/a.md": EXTRA_LINES, ".claude/rules/b.md": "Off."}
    )
    repo.write({SKILL: add_front_matter("name: ship\ndescription: Ships.")})
    repo.commit({SETTINGS: '{\n"env": {},\n"claudeMdExcludes": ["**/b.md"]\n}'}).write(change)
    (finding,) = (finding for finding in repo.get_findings(*SINCE[1:]) if finding["rule"] == "project-tokens")
    assert (finding["path"], finding["line"], finding["end_line"]) == expected_location
    assert finding["message"].startswith("This change adds")


def test_max_lines_finding_points_to_the_added_lines(repo):
    repo.commit({"CLAUDE.md": "@docs/a.md\n", "docs/a.md": make_lines(300)}).write({"docs/a.md": make_lines(302)})
    (finding,) = repo.get_findings(*SINCE[1:])
    assert (finding["path"], finding["line"], finding["end_line"]) == ("docs/a.md", 301, 302)


def test_reports_start_with_the_token_change_and_sarif_includes_old_findings(repo):
    repo.commit({"CLAUDE.md": make_lines(300)}).write({RULE: EXTRA_LINES})
    assert repo.run(*SINCE).stdout.startswith("+1,")
    summary = repo.run(*SINCE, "--format=markdown").stdout
    assert summary.index(RULE) < summary.index("Project **")
    results = json.loads(repo.run(*SINCE, "--format=sarif").stdout)["runs"][0]["results"]
    assert [result["ruleId"] for result in results] == ["max-lines", "growth-tokens"]


def test_quiet_prints_only_warnings_unless_the_run_fails(repo):
    assert repo.commit({"CLAUDE.md": make_lines(300)}).run(*SINCE, "--quiet").stdout == ""
    output = repo.write({RULE: EXTRA_LINES}).run(*SINCE, "--quiet").stdout
    assert "growth-tokens" in output and "Tokens in every request" not in output
    assert repo.run(*SINCE, "--quiet", "--strict").stdout == repo.run(*SINCE, "--strict").stdout


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (CONFIG, "exclude: [文档/]".encode("gbk")),
        (CONFIG, "exclude: [a]".encode("utf-16")),
        ("pyproject.toml", "[tool.ctxlint]\nexclude = ['a']".encode("utf-16")),
        ("pyproject.toml", "[tool.ctxlint]\nexclude = ['é']".encode("cp1252")),
    ],
)
def test_non_utf8_configuration_exits_2_with_the_file_name(repo, name, content):
    result = repo.write({name: content}).run(expected_status=2)
    assert (result.returncode, result.stderr) == (2, f"ctxlint: {name}: the file is not UTF-8; save it as UTF-8\n")
