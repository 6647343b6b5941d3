"""`init` writes a configuration that ctxlint can load, and `init --tighten` changes only limit values."""

import re
from pathlib import Path

import pytest
from support import SKILL, add_front_matter, make_lines, make_random_text

CONFIG = ".ctxlint.yaml"
SPECIAL_FILE_NAMES = [
    *("\udcb7\udca2", "\udcb2\udcbc", "a\nb", "a\rb", "a\x01\x7f\x85\u2028\ufeffb", "a\tb"),
    *("!a", "#a", "[a]*?{b,c}", 'a\\"b', "发布", " a "),
]


def test_init_escapes_special_file_names_and_raises_limits_only_for_those_files(repo):
    rules = {
        f".claude/rules/{name}.md": make_lines(400 - 10 * index, "x") for index, name in enumerate(SPECIAL_FILE_NAMES)
    }
    assert repo.write(rules).run("init").returncode == 0
    assert repo.run().returncode == 0 and "max-lines" not in repo.get_rule_ids()
    assert "Nothing to lower" in repo.run("init", "--tighten").stdout
    findings = repo.write({".claude/rules/ab.md": make_lines(201, "y")}).get_findings()
    assert [finding["path"] for finding in findings if finding["rule"] == "max-lines"] == [".claude/rules/ab.md"]


@pytest.mark.parametrize("name", ["notes ", "notes\r", "!notes", "#notes"])
def test_check_passes_after_init_with_a_symlink_to_a_special_file_name(repo, name):
    repo.write({name: make_lines(300), "CLAUDE.md": Path(name)}).run("--strict", expected_status=1)
    repo.run("init")
    assert repo.run("--strict").returncode == 0


def test_check_passes_after_init_in_a_subdirectory_with_a_long_ancestor_file(repo):
    repo.write({"CLAUDE.md": make_lines(300), "web/CLAUDE.md": make_lines(250, "Mind {}.")})
    repo.run("web", expected_status=1)
    assert repo.run("init", "web").returncode == 0 and repo.run("web").returncode == 0


def test_init_and_tighten_errors_suggest_the_other_command(repo):
    result = repo.run("init", "--tighten", expected_status=2)
    assert "`ctxlint init` writes one" in result.stderr
    repo.run("init")
    assert "--tighten" in repo.run("init", expected_status=2).stderr


def test_tighten_writes_the_same_limits_as_init_and_later_growth_fails(repo):
    repo.write({"CLAUDE.md": make_lines(3000)}).run("init")
    repo.write({"CLAUDE.md": make_lines(1500)}).run("init", "--tighten")
    tightened = repo.read(CONFIG)
    assert repo.run("--strict").returncode == 0
    (repo.path / CONFIG).unlink()
    repo.run("init")
    assert repo.read(CONFIG) == tightened
    assert repo.write({"CLAUDE.md": make_lines(1700)}).run().returncode == 1


# Each «old→new» marks a limit before and after `--tighten`.
# CLAUDE.md has 300 lines, and old/ has files of 400 and 500.
CONFIG_TEMPLATES = [
    (CONFIG, "# 说明 900\nrules:\n  max-lines: «900→530» # was 900\n  growth-tokens: 9000\n"),
    (".ctxlint.yml", "{rules: {'max-lines': {severity: error,   limit: «900→530»}, project-tokens: «90000→10000»}}"),
    (
        CONFIG,
        "overrides:\n- paths: [old/]\n  rules:\n    max-lines:\n      limit: «900→420»\n"
        "- {paths: [旧, old/b/], rules: {max-lines: «900→530»}}\n- {paths: gone/, rules: {max-lines: «900→200»}}\n"
        "rules: {max-lines: «9e2→320»}\n",
    ),
    (CONFIG, "exclude: [old/]\nrules:\n  max-lines: «900→320»\nwords:\n"),
    (CONFIG, "rules: {max-lines: &big «900→530»}\noverrides: [{paths: old/, rules: {max-lines: *big}}]"),
    (CONFIG, "rules: &all {max-lines: «900→530»}\noverrides: [{paths: old/, rules: *all}]"),
    (
        "pyproject.toml",
        '[tool.ctxlint.rules]\nmax-lines = «1_900→320»  # limit = 900\n\n[tool.other]\nmax-lines = 900\nx = "a=1"\n'
        "day = 2020-01-01\npart = 1.5\n\n"
        '[[tool.ctxlint.overrides]]\npaths = ["old/"]\nrules.max-lines = { limit=«900→530» }\n',
    ),
]


@pytest.fixture
def repo_with_long_files(repo):
    line_counts = {"CLAUDE.md": 300, "old/a/CLAUDE.md": 400, "old/b/CLAUDE.md": 500}
    return repo.write({name: make_lines(line_count, f"{line_count} {{}}") for name, line_count in line_counts.items()})


@pytest.mark.parametrize(
    "convert_text", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["clean", "windows"]
)
@pytest.mark.parametrize(("name", "template"), CONFIG_TEMPLATES, ids=range(len(CONFIG_TEMPLATES)))
def test_tighten_changes_only_limit_values_and_is_idempotent(repo_with_long_files, convert_text, name, template):
    before, after = (
        convert_text(re.sub("«(.*?)→(.*?)»", group_reference, template)) for group_reference in (r"\1", r"\2")
    )
    result = repo_with_long_files.write({name: before}).run("init", "--tighten")
    assert repo_with_long_files.read(name) == after
    assert all(f" to {int(number):,}\n" in result.stdout for number in re.findall("→(.*?)»", template))
    assert repo_with_long_files.run("--strict").returncode == 0
    assert (
        "Nothing to lower" in repo_with_long_files.run("init", "--tighten").stdout
        and repo_with_long_files.read(name) == after
    )


@pytest.mark.parametrize("setting", ["510", "500", "250", "100", "{limit: 900, severity: off}", "warning"])
def test_tighten_keeps_a_limit_that_is_tight_exceeded_or_disabled(repo_with_long_files, setting):
    text = f"rules:\n  max-lines: {setting}\n"
    result = repo_with_long_files.write({CONFIG: text}).run("init", "--tighten")
    assert (result.returncode, result.stdout, repo_with_long_files.read(CONFIG)) == (
        0,
        f"Nothing to lower in {CONFIG}.\n",
        text,
    )


@pytest.mark.parametrize(("old_limit", "new_limit"), [(900, 200), (200, 200), (150, 110)])
def test_tighten_goes_below_the_default_only_if_the_limit_is_already_below_it(repo, old_limit, new_limit):
    repo.write({"CLAUDE.md": make_lines(100), CONFIG: f"rules: {{max-lines: {old_limit}}}"})
    assert ("Nothing to lower" in repo.run("init", "--tighten").stdout) == (old_limit == new_limit)
    assert repo.read(CONFIG) == f"rules: {{max-lines: {new_limit}}}"


def test_tighten_lowers_the_long_description_limit(repo):
    repo.write(
        {SKILL: add_front_matter("description: " + "Ships it. " * 100), CONFIG: "rules: {long-description: 9000}"}
    )
    repo.run("init", "--tighten")
    assert 300 < int(re.search(r"\d+", repo.read(CONFIG))[0]) < 1000 and repo.get_rule_ids() == []


def test_tighten_in_a_subdirectory_measures_the_whole_project(repo_with_long_files):
    repo_with_long_files.write({CONFIG: "rules: {max-lines: 900}"}).run("init", "--tighten", "old/a")
    assert repo_with_long_files.read(CONFIG) == "rules: {max-lines: 530}"


def test_tighten_preserves_a_symlinked_configuration(repo_with_long_files):
    repo_with_long_files.write({"ci/lint.yaml": "rules: {max-lines: 900}", CONFIG: Path("ci/lint.yaml")}).run(
        "init", "--tighten"
    )
    assert (repo_with_long_files.path / CONFIG).is_symlink() and repo_with_long_files.read(
        CONFIG
    ) == "rules: {max-lines: 530}"


def test_tighten_rejects_a_limit_aliased_by_another_setting(repo_with_long_files):
    text = "rules: {max-lines: &n 900, growth-tokens: *n}"
    result = repo_with_long_files.write({CONFIG: text}).run("init", "--tighten", expected_status=2)
    assert "alias" in result.stderr and repo_with_long_files.read(CONFIG) == text


def test_tighten_rejects_a_sparse_checkout(repo_with_long_files):
    repo_with_long_files.commit({CONFIG: "rules: {max-lines: 900}"}).git("sparse-checkout", "set", "old/a")
    repo_with_long_files.run("init", "--tighten", expected_status=2)
    assert "900" in repo_with_long_files.read(CONFIG)


@pytest.mark.parametrize(
    ("secret_line", "directory"),
    [(f"Use ghp_{make_random_text(36)}.", "."), (f"Use ghp_{make_random_text(36)}.", "web"), ("See @.env now.", ".")],
    ids=["token", "token above the configuration", "import of .env"],
)
def test_init_never_downgrades_the_secret_rule(repo, secret_line, directory):
    repo.write({"CLAUDE.md": f"{secret_line}\n{make_lines(300)}", "web/index.js": ""})
    result = repo.run("init", directory)
    assert result.returncode == 0 and "still fails secret-in-context" in result.stdout
    assert "CLAUDE.md:1: " in result.stdout and make_random_text(36) not in result.stdout
    repo.run("init", "--tighten", directory)
    assert "secret-in-context" not in repo.read(f"{directory}/{CONFIG}")
    assert [finding["rule"] for finding in repo.get_findings(directory) if finding["severity"] == "error"] == [
        "secret-in-context"
    ]
    assert repo.write({"CLAUDE.md": make_lines(300)}).run(directory).returncode == 0


def test_tighten_reports_a_downgraded_secret_rule_and_keeps_the_file(repo):
    config = "version: 1\noverrides:\n  - paths: [/CLAUDE.md]\n    rules:\n      secret-in-context: warning\n"
    result = repo.write({CONFIG: config, "CLAUDE.md": "# Shop\n"}).run("init", "--tighten")
    assert "downgrades secret-in-context" in result.stdout and repo.read(CONFIG) == config


def test_init_rejects_a_configuration_path_that_git_excludes_locally(repo):
    result = repo.write({".git/info/exclude": ".ctxlint*\n", "CLAUDE.md": "Be brief."}).run("init", expected_status=2)
    assert "exclude files match .ctxlint.yaml" in result.stderr
    assert not (repo.path / ".ctxlint.yaml").exists()
