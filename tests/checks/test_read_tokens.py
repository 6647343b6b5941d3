"""The `read-tokens` rule, which limits the tokens that load on demand when the agent reads one file."""

import re

from support import RULE, add_front_matter, make_lines

LONG_LINE = (
    "Orders {} pass through validation, pricing, tax, stock and payment, in that order, and any may send them back."
)


def make_text(kilotokens):
    return make_lines(kilotokens * 25, LONG_LINE)


def get_read_findings(repo, *arguments):
    return [finding for finding in repo.get_findings(*arguments) if finding["rule"] == "read-tokens"]


def make_over_budget_files():
    return {"api/CLAUDE.md": make_text(7), "api/a.py": "", RULE: add_front_matter("paths: '*.py'", make_text(5))}


def test_finding_names_the_loaded_files_and_has_their_total_token_count(repo):
    (finding,) = get_read_findings(repo.write(make_over_budget_files()))
    assert finding["path"] == "api/CLAUDE.md" and RULE in finding["message"] and "api/a.py" in finding["message"]
    assert finding["tokens"] == sum(
        source["tokens"] for source in repo.run_json("budget", "--read", "api/a.py")["read"]
    )


def test_rules_that_match_different_files_are_not_summed(repo):
    assert not get_read_findings(
        repo.write(make_over_budget_files() | {RULE: add_front_matter("paths: '*.ts'", make_text(5)), "web/a.ts": ""})
    )


def test_reads_with_the_same_cause_share_one_finding(repo):
    repo.write(make_over_budget_files())
    for number in range(1, 5):
        repo.write({f"api/p{number}/CLAUDE.md": make_text(number * 2), f"api/p{number}/a.py": ""})
    (finding,) = get_read_findings(repo)
    assert "api/p4/a.py" in finding["message"] and "4 more directories" in finding["message"]
    assert len(get_read_findings(repo.write({"web/CLAUDE.md": make_text(7), "web/a.py": ""}))) == 2


def test_excluded_file_does_not_hide_the_finding_for_another_read(repo):
    repo.write(
        make_over_budget_files()
        | {"api/old/CLAUDE.md": make_text(9), "api/old/a.py": "", ".ctxlint.yaml": "exclude: [old/]"}
    )
    assert [finding["path"] for finding in get_read_findings(repo)] == ["api/CLAUDE.md"]


def test_since_reports_a_read_only_if_its_token_count_grew(repo):
    repo.commit(make_over_budget_files())
    assert not get_read_findings(repo, "--since", "HEAD")
    # The total is smaller, although the rule is now the largest file.
    assert get_read_findings(
        repo.write({"api/CLAUDE.md": make_text(5) + "More.", RULE: add_front_matter("paths: '*.py'", make_text(6))})
    )
    assert not get_read_findings(repo, "--since", "HEAD")
    repo.write(make_over_budget_files() | {"api/v2/CLAUDE.md": make_text(1), "api/v2/a.py": ""})
    report = repo.run_json("check", "--since", "HEAD")
    (finding,) = get_read_findings(repo, "--since", "HEAD")
    assert finding["path"] == "api/v2/CLAUDE.md"
    assert [(change["folder"], change["after"]) for change in report["since"]["reads"]] == [
        ("api/v2/", finding["tokens"])
    ]
    for output_format in ("text", "markdown"):
        assert "reading a file in api/v2/" in repo.run("--since", "HEAD", "--format", output_format).stdout


def test_since_does_not_report_a_renamed_directory(repo):
    repo.commit(make_over_budget_files()).git("mv", "api", "backend")
    assert not get_read_findings(repo, "--since", "HEAD")


def test_init_raises_the_limit_and_tighten_lowers_it(repo):
    def read_limit():
        return int(re.search(r"read-tokens: \{limit: (\d+)", repo.read(".ctxlint.yaml"))[1])

    repo.write(make_over_budget_files() | {"api/CLAUDE.md": make_text(9)}).run("init")
    raised_limit = read_limit()
    assert not get_read_findings(repo)
    repo.write(make_over_budget_files()).run("init", "--tighten")
    assert 10_000 < read_limit() < raised_limit and not get_read_findings(repo)
