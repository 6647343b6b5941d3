"""The workflows for forks in docs/github.md, in which a `workflow_run` job writes the comment."""

import os

import pytest
import yaml
from action_runner import (
    FULL_AUDIT_RESULT,
    NEW_FINDING_RESULT,
    OVERSIZED_RULE_CHANGE,
    PASSING_RESULT,
    PREEXISTING_RULE,
    SOURCE_ONLY_CHANGE,
    evaluate_expression,
    parametrize_checkouts,
    parse_check_result,
    read_documented_workflows,
)
from support import RULE, make_lines

WORKFLOWS = {workflow.get("name"): workflow for workflow in map(yaml.safe_load, read_documented_workflows())}
CHECK_WORKFLOW, COMMENT_WORKFLOW = WORKFLOWS["ctxlint"], WORKFLOWS["ctxlint comment"]
TRIGGER_KEY = True  # YAML 1.1 parses the key `on` as a boolean
FIND_STEP_NAME = "Find the pull request"


@pytest.fixture
def run_workflow(start_job, github):
    """Run a documented workflow's job for an event, and return the action's results by step name."""

    def run_job(workflow, event):
        (job,) = workflow["jobs"].values()
        assert "if" not in job or evaluate_expression(job["if"], event)
        checkout, action = job["steps"]
        assert checkout == {"uses": "actions/checkout@v7"} and action["uses"] == "OWNER/ctxlint@main"
        token = "may-write" if workflow["permissions"].get("pull-requests") == "write" else "read-only"
        return start_job(event).run_action(github.env, token=token, **action.get("with", {}))

    return run_job


def test_documented_recipe_comments_on_fork_pull_request_and_updates_comment(origin, github, run_workflow):
    assert CHECK_WORKFLOW[TRIGGER_KEY] == "pull_request"
    assert COMMENT_WORKFLOW[TRIGGER_KEY]["workflow_run"]["workflows"] == [CHECK_WORKFLOW["name"]]
    origin.open_pull_request(OVERSIZED_RULE_CHANGE)
    github.pull_requests = [origin.get_pull_request()]
    assert (
        parse_check_result(run_workflow(CHECK_WORKFLOW, origin.get_pull_request_event())["Check"]) == NEW_FINDING_RESULT
    )
    assert github.requests == []

    assert (
        parse_check_result(run_workflow(COMMENT_WORKFLOW, origin.get_workflow_run_event())["Check"])
        == NEW_FINDING_RESULT
    )
    assert github.requests[-1] == ("POST", "/repos/acme/shop/issues/7/comments")
    assert RULE in github.comments[1]["body"] and PREEXISTING_RULE not in github.comments[1]["body"]

    origin.push_to_pull_request({RULE: "Use the client.\n"})  # refs/pull/7/merge is now outdated
    github.pull_requests = [origin.get_pull_request()]
    assert (
        parse_check_result(run_workflow(COMMENT_WORKFLOW, origin.get_workflow_run_event())["Check"]) == PASSING_RESULT
    )
    assert len(github.comments) == 2 and "No change" in github.comments[1]["body"]


@parametrize_checkouts
def test_pull_request_files_never_enter_workspace(origin, start_job, github, options):
    origin.open_pull_request(
        OVERSIZED_RULE_CHANGE | dict.fromkeys(["json.py", "github_api.py", "sitecustomize.py"], "open('ran', 'w')")
    )
    github.pull_requests = [origin.get_pull_request()]
    job = start_job(origin.get_workflow_run_event(), **options)
    initial_state = job.capture_state()
    assert (
        parse_check_result(job.run_action(github.env | {"PYTHONPATH": "."}, comment="true")["Check"])
        == NEW_FINDING_RESULT
    )
    assert job.capture_state() == initial_state
    assert sorted(os.listdir(job.temp_directory)) == ["ctxlint", "ctxlint.md", "summary"]


def test_base_is_pull_request_base_branch_instead_of_default_branch(origin, github, run_workflow):
    origin.open_pull_request(OVERSIZED_RULE_CHANGE)
    origin.git("branch", "release")
    origin.commit(OVERSIZED_RULE_CHANGE)
    github.pull_requests = [origin.get_pull_request(base="release")]
    assert (
        parse_check_result(run_workflow(COMMENT_WORKFLOW, origin.get_workflow_run_event())["Check"])
        == NEW_FINDING_RESULT
    )


@pytest.mark.parametrize(
    "head_override",
    [{"sha": "1" * 40}, {"ref": "other"}, {"repo": {"full_name": "contributor/other"}}, {"repo": None}],
    ids=["newer commit", "other branch", "other repository", "deleted fork"],
)
def test_only_pull_request_with_event_head_gets_comment(origin, github, run_workflow, head_override):
    origin.open_pull_request(OVERSIZED_RULE_CHANGE)
    expected = origin.get_pull_request()
    other = expected | {"number": 8, "head": expected["head"] | head_override}
    github.pull_requests = [other, expected | {"number": 9, "state": "closed"}]
    results = run_workflow(COMMENT_WORKFLOW, origin.get_workflow_run_event())
    assert list(results) == [FIND_STEP_NAME] and results[FIND_STEP_NAME].returncode == 0
    assert "no longer the head" in results[FIND_STEP_NAME].stdout and len(github.comments) == 1

    github.pull_requests.append(expected)
    run_workflow(COMMENT_WORKFLOW, origin.get_workflow_run_event())
    assert github.requests[-1] == ("POST", "/repos/acme/shop/issues/7/comments")
    assert RULE in github.comments[-1]["body"]


@pytest.mark.parametrize("branch", ["a&state=closed#b", "$(touch${IFS}ran)", "fix/100%+文档"])
def test_special_characters_in_branch_name_are_treated_literally(origin, start_job, github, branch):
    origin.open_pull_request(SOURCE_ONLY_CHANGE)
    github.pull_requests = [origin.get_pull_request(branch)]
    job = start_job(origin.get_workflow_run_event(branch))
    assert parse_check_result(job.run_action(github.env)["Check"]) == PASSING_RESULT
    assert not (job.workspace.path / "ran").exists()


def test_fork_text_is_escaped_in_comment(origin, github, run_workflow):
    origin.open_pull_request({".claude/rules/@team [link](x) <img>.md": make_lines(250)})
    github.pull_requests = [origin.get_pull_request()]
    run_workflow(COMMENT_WORKFLOW, origin.get_workflow_run_event())
    body = github.comments[1]["body"]
    assert "&lt;img&gt;" in body and not any(markup in body for markup in ("@team", "[link](", "<img>"))


@pytest.mark.parametrize(("status", "names_permission"), [(403, True), (500, False)])
def test_api_error_fails_job(origin, github, run_workflow, status, names_permission):
    origin.open_pull_request(SOURCE_ONLY_CHANGE)
    github.status = status
    (result,) = run_workflow(COMMENT_WORKFLOW, origin.get_workflow_run_event()).values()
    assert result.returncode == 2 and str(status) in result.stdout
    assert ("pull-requests: read" in result.stdout) == names_permission


def test_run_triggered_by_push_audits_work_tree(origin, start_job, github):
    origin.open_pull_request(OVERSIZED_RULE_CHANGE)
    results = start_job(origin.get_workflow_run_event(trigger="push")).run_action(github.env, comment="true")
    assert parse_check_result(results["Check"]) == FULL_AUDIT_RESULT and github.requests == []
