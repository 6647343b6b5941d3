"""Configuration files, excludes, suppression comments and `ctxlint init`."""

import pytest
from support import RULE, SETTINGS, make_lines

CONFIG = ".ctxlint.yaml"


@pytest.mark.parametrize(
    "files",
    [
        {CONFIG: "rules:\n  max-lines: {limit: 10, severity: warning}\n"},
        {CONFIG: "\ufeffversion: 1\r\nrules:\r\n  max-lines:\r\n    limit: 10\r\n    severity: warning\r\n"},
        {"pyproject.toml": '[tool.ctxlint.rules]\nmax-lines = { limit = 10, severity = "warning" }\n'},
    ],
)
def test_yaml_and_pyproject_configuration_set_limit_and_severity(repo, files):
    assert [finding["severity"] for finding in repo.write({"CLAUDE.md": make_lines(11), **files}).get_findings()] == [
        "warning"
    ]


def test_override_applies_only_to_its_paths(repo):
    config = (
        "overrides:\n  - paths: [legacy/]\n    rules: {max-lines: {limit: 400}}\n  - paths: [old/]\n    rules: "
        "{max-lines: off}\n"
    )
    repo.write(
        {CONFIG: config, **{f"{directory}/CLAUDE.md": make_lines(300) for directory in ("legacy", "old", "new")}}
    )
    assert [finding["path"] for finding in repo.get_findings()] == ["new/CLAUDE.md"]


def test_exclude_drops_findings_but_does_not_reduce_project_tokens(repo):
    tokens_before = repo.write({"CLAUDE.md": make_lines(1000), RULE: make_lines(30)}).get_project_tokens()
    repo.write({CONFIG: "exclude: [CLAUDE.md]\n"})
    assert (repo.get_rule_ids(), repo.get_project_tokens()) == (["project-tokens"], tokens_before)


def test_suppression_comment_drops_the_finding_and_adds_no_tokens(repo):
    tokens_before = repo.write({"CLAUDE.md": make_lines(201)}).get_project_tokens()
    repo.write({"CLAUDE.md": "<!-- ctxlint: disable max-lines -- being split -->\n" + make_lines(201)})
    assert (repo.get_rule_ids(), repo.get_project_tokens()) == ([], tokens_before)
    assert "1 suppressed or excluded" in repo.run().stdout


def test_suppression_in_a_code_block_or_after_text_has_no_effect(repo):
    suppression = "<!-- ctxlint: disable max-lines -->"
    assert repo.write({"CLAUDE.md": f"```\n{suppression}\n```\n" + make_lines(201)}).get_rule_ids() == ["max-lines"]
    assert repo.write({"CLAUDE.md": f"Text {suppression}\n" + make_lines(201)}).get_rule_ids() == [
        "max-lines",
        "bad-waiver",
    ]


@pytest.mark.parametrize(
    ("name", "text", "expected_message"),
    [
        (CONFIG, "rules:\n  max-line: off\n", ":2: unknown rule 'max-line'; did you mean 'max-lines'?"),
        (CONFIG, "# note\n\nexcludes: [a]\n", ":3: unknown key 'excludes'; did you mean 'exclude'?"),
        (CONFIG, "rules:\n  max-lines:\n    limt: 5\n", ":3: unknown option 'limt'; did you mean 'limit'?"),
        (CONFIG, "rules:\n  max-lines: warn\n", ":2: unknown severity 'warn'; did you mean 'warning'?"),
        (CONFIG, "rules:\n  max-lines: {limit: many}\n", ":2: `limit` must be a non-negative integer"),
        (CONFIG, "rules: [a\n", "not valid YAML"),
        (CONFIG, "- a\n", ":1: the configuration must be a mapping"),
        (CONFIG, "version: 2\n", "reads only configuration version 1"),
        (
            "pyproject.toml",
            '[project]\nname = "a"\n\n[tool.ctxlint.rules]\nstale = "off"\n',
            ":5: unknown rule 'stale'",
        ),
    ],
)
def test_invalid_configuration_exits_2_with_file_and_line(repo, name, text, expected_message):
    result = repo.write({name: text}).run(expected_status=2)
    assert result.stderr.startswith(f"ctxlint: {name}") and expected_message in result.stderr


def test_configuration_files_of_other_tools_are_ignored(repo):
    assert repo.write(
        {".ctxlintrc": "{", ".ctxlintignore": "*", "pyproject.toml": "[broken", "CLAUDE.md": make_lines(201)}
    ).get_rule_ids() == ["max-lines"]


def test_init_writes_limits_that_pass_now_and_fail_on_growth(repo):
    repo.write({"CLAUDE.md": make_lines(1000), "app/[id]/CLAUDE.md": make_lines(300, "Mind {}."), SETTINGS: "{,}"})
    assert repo.run("init").returncode == 0
    assert (repo.run().returncode, repo.get_rule_ids()) == (0, ["invalid-settings"])
    config_text = repo.read(CONFIG)
    repo.run("init", expected_status=2)
    assert repo.read(CONFIG) == config_text
    assert repo.write({"CLAUDE.md": make_lines(1200)}).run().returncode == 1
