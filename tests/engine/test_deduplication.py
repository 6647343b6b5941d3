"""Findings with one cause are merged into one, and each limit is still enforced separately."""

from pathlib import Path

from support import add_front_matter, make_lines, make_random_text

LONG_LINE = "Order {} passes through validation, pricing, tax, stock and payment, and each stage may send it back."


def test_file_over_line_and_token_limits_has_one_finding_that_names_both(repo):
    (finding,) = repo.commit({"CLAUDE.md": make_lines(210, LONG_LINE)}).get_findings()
    assert finding["rule"] == "max-lines"
    assert "210 lines" in finding["message"]
    assert "file-tokens limit of 5,000" in finding["message"]


def test_merged_finding_uses_the_more_severe_rule(repo):
    repo.commit(
        {"CLAUDE.md": make_lines(210, LONG_LINE), ".ctxlint.yaml": "rules: {max-lines: warning, file-tokens: error}"}
    )
    assert repo.get_rule_ids() == ["file-tokens"]


def test_suppressing_max_lines_still_reports_file_tokens(repo):
    repo.commit({"CLAUDE.md": "<!-- ctxlint: disable max-lines -->\n" + make_lines(210, LONG_LINE)})
    assert repo.get_rule_ids() == ["file-tokens"]


def test_since_reports_growth_against_a_limit_whose_finding_was_merged(repo):
    repo.commit({"CLAUDE.md": make_lines(210, LONG_LINE)})
    assert repo.get_rule_ids("--since", "HEAD") == []
    repo.write({"CLAUDE.md": make_lines(210, LONG_LINE + " Why?")})
    assert repo.get_rule_ids("--since", "HEAD") == ["file-tokens"]


def test_init_also_raises_the_limits_of_merged_findings(repo):
    repo.commit(
        {
            "CLAUDE.md": make_lines(1200, LONG_LINE),
            "api/CLAUDE.md": make_lines(330, "Till {}. " + "It rings up sales. " * 4),
        }
    )
    assert repo.run("init").returncode == 0
    assert repo.get_rule_ids() == []


def test_read_tokens_is_omitted_if_one_reported_file_causes_it(repo):
    repo.commit({"api/CLAUDE.md": make_lines(350, LONG_LINE), "api/a.py": ""})
    assert repo.get_rule_ids() == ["max-lines"]
    repo.write(
        {
            f".claude/rules/{name}.md": add_front_matter("paths: '*.py'", make_lines(190, name + " {}" + " y z" * 7))
            for name in "ab"
        }
    )
    assert "read-tokens" in repo.get_rule_ids()


def test_secrets_on_one_line_are_one_finding(repo):
    first, second, third = (f"ghp_{make_random_text(36, seed)}" for seed in (1, 2, 3))
    repo.commit({"CLAUDE.md": f"Use {first} or {second} here.\nOr {third}\n"})
    assert [finding["line"] for finding in repo.get_findings()] == [1, 2]
    repo.write({"CLAUDE.md": f"Use {first} or {second} or ghp_{make_random_text(36, 4)} here.\n"})
    assert repo.get_rule_ids("--since", "HEAD") == ["secret-in-context"]


def test_broken_symlinks_in_one_directory_are_one_finding(repo):
    (finding,) = repo.commit(
        {f".claude/agents/{name}.md": Path(f"../../old/{name}.md") for name in "abc"}
    ).get_findings()
    assert ".claude/agents/c.md" in finding["message"]


def test_small_accidentally_loaded_readmes_are_one_info_finding(repo):
    repo.commit({f".claude/commands/{name}/README.md": "# Index\n" for name in "abc"})
    assert [finding["severity"] for finding in repo.run_json()["findings"] if finding["rule"] == "accidental-load"] == [
        "info"
    ]
