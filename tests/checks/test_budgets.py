"""The `max-lines` and `file-tokens` rules."""

import pytest
from support import RULE, add_front_matter, make_lines


def test_max_lines_accepts_200_lines_and_rejects_201(repo):
    assert (
        repo.write({"CLAUDE.md": add_front_matter("a: b", "<!-- free -->\n" + make_lines(200))}).run().returncode == 0
    )
    (finding,) = repo.write({"CLAUDE.md": add_front_matter("a: b", "<!-- free -->\n" + make_lines(201))}).get_findings()
    assert (finding["severity"], finding["line"]) == ("error", 205)
    assert finding["message"].startswith("201 lines load in every session, 1 over the limit of 200.")
    assert repo.run().returncode == 1


def test_imported_lines_count_toward_the_importing_file(repo):
    (finding,) = repo.write(
        {"CLAUDE.md": "Intro.\n@a.md @b.md", "a.md": make_lines(120), "b.md": make_lines(100, "Mind {}.")}
    ).get_findings()
    assert (finding["path"], finding["line"]) == ("CLAUDE.md", 2)
    assert "(imports: a.md 120, b.md 100)" in finding["message"]


@pytest.mark.parametrize(
    "files",
    [{"pkg/CLAUDE.md": make_lines(201)}, {RULE: add_front_matter("paths: /pkg/**", make_lines(201)), "pkg/a": ""}],
)
def test_long_on_demand_file_is_a_warning_that_fails_only_with_strict(repo, files):
    assert [finding["severity"] for finding in repo.write(files).get_findings()] == ["warning"]
    assert (repo.run().returncode, repo.run("--strict").returncode) == (0, 1)


def test_file_with_few_long_chinese_lines_exceeds_file_tokens(repo):
    assert repo.write({"CLAUDE.md": ("提交之前请先运行全部测试。" * 20 + "\n") * 30}).get_rule_ids() == ["file-tokens"]
