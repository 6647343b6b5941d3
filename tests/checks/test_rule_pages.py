"""Each rule has a documentation page, whose Bad example is reported and whose Good example is not."""

import re

import pytest
from support import ROOT

from ctxlint import rulebook
from ctxlint.agents import DEFAULT_AGENT
from ctxlint.checks.registry import get_checks


def parse_example_files(rule, heading):
    section = rulebook.get_rule(rule).page.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    files = re.findall(r"(?ms)^`([^`\n]+)`\n\n(`{3,})\w*\n(.*?)^\2$", section)
    assert files
    return {
        name: re.sub(r"(?m)^(.*) \(× (\d+)\)\n", lambda match: f"{match[1]}\n" * int(match[2]), text)
        for name, _, text in files
    }


def test_every_check_has_a_page_and_every_page_has_a_check():
    assert sorted(get_checks(DEFAULT_AGENT)) == rulebook.list_rule_ids()


@pytest.mark.parametrize("rule", rulebook.list_rule_ids())
def test_bad_example_is_reported_with_the_documented_severity_and_fixability(repo, rule):
    findings = repo.commit().write(parse_example_files(rule, "Bad")).run_json("check", "--since", "HEAD")["findings"]
    assert (rule, rulebook.get_rule(rule).severity) in {(finding["rule"], finding["severity"]) for finding in findings}
    assert (
        any(finding["fixable"] for finding in findings if finding["rule"] == rule) == rulebook.get_rule(rule).is_fixable
    )


@pytest.mark.parametrize("rule", rulebook.list_rule_ids())
def test_good_example_is_not_reported(repo, rule):
    findings = repo.commit().write(parse_example_files(rule, "Good")).run_json("check", "--since", "HEAD")["findings"]
    assert rule not in {finding["rule"] for finding in findings}


def test_explain_prints_a_rule_page_or_the_rule_list(repo):
    assert "Default: error, limit 200." in repo.run("explain", "max-lines").stdout
    assert [rule["id"] for rule in repo.run_json("explain")["rules"]] == rulebook.list_rule_ids()
    assert "did you mean 'max-lines'" in repo.run("explain", "maxlines", expected_status=2).stderr


def test_rule_list_in_the_docs_matches_explain_output(repo):
    assert repo.run("explain", "--format", "markdown").stdout == (ROOT / "docs" / "rules.md").read_text()
