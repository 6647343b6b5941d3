import re
from pathlib import Path

import pytest
from action_runner import (
    FULL_AUDIT_RESULT,
    NEW_FINDING_RESULT,
    OVERSIZED_RULE_CHANGE,
    PREEXISTING_RULE,
    parse_check_result,
    read_sarif_paths,
)
from support import RULE, make_lines


@pytest.mark.parametrize("event", ["pull_request", "pull_request_target"])
@pytest.mark.parametrize("path", ["my code", "./my code/web/"])
def test_path_input_locates_repository_in_workspace_subdirectory(origin, start_job, event, path):
    origin.open_pull_request(OVERSIZED_RULE_CHANGE | {"web/index.html": ""})
    job = start_job(origin.get_pull_request_event(event), path="my code")
    assert parse_check_result(job.run_check_step(path=path, sarif="out/ctxlint.sarif")) == NEW_FINDING_RESULT
    assert RULE in read_sarif_paths(job.workspace.path / "out/ctxlint.sarif")
    result = job.run_check_step()
    assert result.returncode == 2 and "must name the same directory" in result.stdout


@pytest.mark.parametrize("sparse", [["src"], ["--no-cone", "/src/"]])
@pytest.mark.parametrize("inputs", [{}, {"base": "none"}, {"path": "docs"}], ids=str)
def test_sparse_checkout_gives_same_report_as_full_checkout(origin, start_job, sparse, inputs):
    origin.open_pull_request(OVERSIZED_RULE_CHANGE | {"docs/style.md": make_lines(20), "AGENTS.md": Path("CLAUDE.md")})
    reports = []
    for job in (start_job(origin.get_pull_request_event()), start_job(origin.get_pull_request_event(), sparse=sparse)):
        job.clone.write({".claude/rules/made-by-an-earlier-step.md": make_lines(210, "Build {}.")})
        result = job.run_check_step(**inputs)
        reports.append((result.returncode, re.sub(r"since \S+", "", result.stdout)))
    assert reports[0] == reports[1] and "made-by-an-earlier-step" in reports[0][1]


def test_checkout_of_other_repository_is_audited_instead_of_pull_request(origin, start_job):
    origin.open_pull_request(OVERSIZED_RULE_CHANGE)
    job = start_job(
        origin.get_pull_request_event() | {"GITHUB_SERVER_URL": f"file://{origin.path.parent}"}, ref="refs/heads/main"
    )
    assert parse_check_result(job.run_check_step(base="none")) == FULL_AUDIT_RESULT


def test_sarif_includes_preexisting_findings(origin, start_job):
    origin.open_pull_request(OVERSIZED_RULE_CHANGE)
    job = start_job(origin.get_pull_request_event())
    assert parse_check_result(job.run_check_step(sarif="ctxlint.sarif")) == NEW_FINDING_RESULT
    assert read_sarif_paths(job.workspace.path / "ctxlint.sarif") == {RULE, PREEXISTING_RULE}
