"""Boundary cases of `--since`, and the order in which configuration overrides apply."""

from pathlib import Path

import pytest
from support import add_front_matter, make_lines

SINCE = ("--since", "HEAD")


@pytest.mark.parametrize(("first_limit", "last_limit", "expected_rule_ids"), [(5, 50, []), (50, 5, ["max-lines"])])
def test_last_matching_override_takes_precedence(repo, first_limit, last_limit, expected_rule_ids):
    overrides = [{"paths": ["CLAUDE.md"], "rules": {"max-lines": limit}} for limit in (first_limit, last_limit)]
    assert (
        repo.write({"CLAUDE.md": make_lines(10), ".ctxlint.yaml": {"overrides": overrides}}).get_rule_ids()
        == expected_rule_ids
    )


@pytest.mark.parametrize(("line_count", "expected_rule_ids"), [(10, []), (11, ["max-lines"])])
def test_since_reports_one_added_line_in_a_file_over_the_limit(repo, line_count, expected_rule_ids):
    repo.commit({"CLAUDE.md": make_lines(10), ".ctxlint.yaml": "rules: {max-lines: 5}"})
    assert repo.write({"CLAUDE.md": make_lines(line_count)}).get_rule_ids(*SINCE) == expected_rule_ids


def test_since_reports_a_finding_whose_severity_increased(repo):
    """A long description is `info` in a published skill, and `warning` in a skill that the project loads."""
    repo.commit({"skills/ship/SKILL.md": add_front_matter("description: " + "Ships the app to users. " * 63)})
    (old_finding,) = repo.run_json()["findings"]
    assert old_finding["severity"] == "info"
    repo.write({".claude/skills/ship": Path("../../skills/ship")})
    assert (old_finding["rule"], "warning") in [
        (finding["rule"], finding["severity"]) for finding in repo.get_findings(*SINCE)
    ]


def test_import_that_becomes_unmeasurable_keeps_its_launch_tokens_even_if_it_also_loads_on_read(repo):
    repo.commit({"CLAUDE.md": "@src/guide.md", "src/CLAUDE.md": "@guide.md", "src/guide.md": make_lines(20)})
    (repo.path / "CLAUDE.md").unlink()
    repo.write({"../outside.md": "@src/guide.md", "CLAUDE.md": Path("../outside.md")})
    assert repo.run_json("check", *SINCE)["since"]["project"] == 0


@pytest.mark.parametrize(("directive", "scope_suffix"), [("disable", " for the whole file"), ("disable-next", "")])
def test_new_suppression_is_reported_as_loosening_with_its_scope(repo, directive, scope_suffix):
    text = "The parser is in `src/gone.py`.\n"
    repo.commit({"CLAUDE.md": text}).write({"CLAUDE.md": f"<!-- ctxlint: {directive} stale-reference -->\n{text}"})
    assert repo.run_json("check", *SINCE)["since"]["loosened"] == [
        f"CLAUDE.md adds a suppression of stale-reference{scope_suffix}"
    ]
