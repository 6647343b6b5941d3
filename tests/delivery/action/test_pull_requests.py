import os

import pytest
from action_runner import (
    NEW_FINDING_RESULT,
    OVERSIZED_RULE_CHANGE,
    PASSING_RESULT,
    SOURCE_ONLY_CHANGE,
    parametrize_checkouts,
    parse_check_result,
)
from support import RULE, Repo, make_lines


@parametrize_checkouts
@pytest.mark.parametrize("event", ["pull_request", "pull_request_target"])
def test_pull_request_is_checked_without_modifying_checkout(origin, start_job, event, options):
    origin.open_pull_request(OVERSIZED_RULE_CHANGE)
    job = start_job(origin.get_pull_request_event(event), **options)
    initial_state, history = job.capture_state(), set(job.clone.git("rev-list", "HEAD").split())
    assert parse_check_result(job.run_check_step()) == NEW_FINDING_RESULT
    assert job.capture_state() == initial_state and history <= set(job.clone.git("rev-list", "HEAD").split())
    assert sorted(os.listdir(job.temp_directory)) == ["ctxlint", "ctxlint.md", "summary"]


@pytest.mark.parametrize("event", ["pull_request", "pull_request_target", "pull_request_review"])
@pytest.mark.parametrize("ref", [None, "refs/heads/main", "refs/pull/7/head", "refs/pull/7/merge"])
def test_pull_request_is_checked_whichever_ref_is_checked_out(origin, start_job, event, ref):
    origin.open_pull_request(OVERSIZED_RULE_CHANGE)
    assert (
        parse_check_result(start_job(origin.get_pull_request_event(event), ref=ref).run_check_step())
        == NEW_FINDING_RESULT
    )


@pytest.mark.parametrize("event", ["pull_request", "pull_request_target"])
def test_source_only_pull_request_passes_without_fetching_full_history(origin, start_job, event):
    origin.open_pull_request(SOURCE_ONLY_CHANGE)
    job = start_job(origin.get_pull_request_event(event))
    assert parse_check_result(job.run_check_step()) == PASSING_RESULT
    assert job.clone.git("rev-parse", "--is-shallow-repository") == "true"


@pytest.mark.parametrize("options", [{}, {"depth": 0}, {"filter": "tree:0"}, {"sparse": ["src"]}], ids=str)
@pytest.mark.parametrize("merge_ref", ["missing", "of an older head", "of an older base"])
def test_missing_or_stale_merge_ref_is_replaced_by_local_merge(origin, start_job, merge_ref, options):
    # The file exceeds `max-lines` only when both branches are merged.
    common_lines = make_lines(100)
    origin.commit({RULE: common_lines}).open_pull_request(SOURCE_ONLY_CHANGE)
    origin.push_to_pull_request({RULE: common_lines + make_lines(60, "Ours {}.")})
    if merge_ref == "of an older base":
        origin.update_merge_ref()
    origin.commit({RULE: make_lines(60, "Theirs {}.") + common_lines})
    if merge_ref == "missing":
        origin.git("update-ref", "-d", "refs/pull/7/merge")
    assert (
        parse_check_result(start_job(origin.get_pull_request_event("pull_request_target"), **options).run_check_step())
        == NEW_FINDING_RESULT
    )


@pytest.mark.parametrize("event", ["pull_request_target", "pull_request_review"])
def test_head_commit_is_checked_on_merge_conflict(origin, start_job, event):
    origin.open_pull_request(SOURCE_ONLY_CHANGE)
    origin.push_to_pull_request(OVERSIZED_RULE_CHANGE)
    origin.commit({RULE: "Use the new client.\n"})
    job = start_job(origin.get_pull_request_event(event))
    assert (
        parse_check_result(job.run_check_step()) == NEW_FINDING_RESULT and "could not be merged" in job.read_summary()
    )


def test_pull_request_is_compared_with_its_base_branch_instead_of_checked_out_branch(origin, start_job):
    origin.open_pull_request(OVERSIZED_RULE_CHANGE)
    event = origin.get_pull_request_event("pull_request_target") | {"GITHUB_BASE_REF": "release"}
    origin.git("branch", "release")
    event["GITHUB_SHA"] = origin.commit(OVERSIZED_RULE_CHANGE).resolve_sha()
    assert parse_check_result(start_job(event).run_check_step()) == NEW_FINDING_RESULT


@pytest.mark.parametrize("merge_ref", ["current", "missing"])
def test_pull_request_cannot_trigger_git_hooks_filters_or_python_imports(origin, start_job, tmp_path, merge_ref):
    marker_path = tmp_path / "ran"
    script, code = f"#!/bin/sh\ntouch {marker_path}\n", f"open({str(marker_path)!r}, 'w')"
    origin.commit({"notes.txt": make_lines(20), ".gitattributes": "* filter=spy merge=spy\n"})
    origin.push_to_pull_request(
        OVERSIZED_RULE_CHANGE
        | {"notes.txt": make_lines(21), ".gitmodules": '[submodule "lib"]\npath = lib\nurl = ./lib\n'}
        | dict.fromkeys(["json.py", "clone.py", "sitecustomize.py", "ctxlint/__init__.py"], code)
    )
    origin.git("checkout", "-q", "--detach", "refs/pull/7/head")
    origin.git("update-index", "--add", "--cacheinfo", f"160000,{origin.resolve_sha()},lib")
    origin.git("commit", "-qm", "Add a submodule")
    origin.git("update-ref", "refs/pull/7/head", "HEAD")
    origin.git("checkout", "-q", "main")
    origin.commit({"notes.txt": "First.\n" + make_lines(20)})
    if merge_ref == "current":
        origin.update_merge_ref()
    job = start_job(origin.get_pull_request_event("pull_request_target"))
    hooks = {f"~/hooks/{name}": script for name in ("post-checkout", "post-index-change", "reference-transaction")}
    job.clone.write(hooks)
    for hook in (job.clone.home / "hooks").iterdir():
        hook.chmod(0o755)
    for key in ("filter.spy.smudge", "filter.spy.clean", "merge.spy.driver"):
        job.clone.git("config", "--global", key, f"touch {marker_path}; cat")
    job.clone.git("config", "--global", "core.hooksPath", "~/hooks")
    assert parse_check_result(job.run_check_step(env={"PYTHONPATH": "."})) == NEW_FINDING_RESULT
    assert not marker_path.exists() and "could not be merged" not in job.read_summary()


def test_path_symlinked_outside_repository_is_rejected(origin, start_job, tmp_path):
    Repo(tmp_path, "private").commit({"CLAUDE.md": "@secret-name.md"})
    origin.open_pull_request({"src": tmp_path / "private"}, removed_paths=["src"])
    result = start_job(origin.get_pull_request_event("pull_request_target")).run_check_step(path="src")
    assert result.returncode == 2 and "resolves outside" in result.stdout and "secret-name" not in result.stdout


@pytest.mark.parametrize(
    ("event", "options", "expected_advice"),
    [
        ("pull_request_target", {"depth": 0}, "run on `pull_request`"),
        ("pull_request", {"ref": "refs/heads/main"}, "default `ref`"),
        ("pull_request", {}, "fetch-depth"),
        ("pull_request", {"depth": 2, "sparse": ["src"]}, "sparse-checkout"),
    ],
)
def test_fetch_failure_names_checkout_option_to_change(origin, start_job, event, options, expected_advice):
    origin.open_pull_request(OVERSIZED_RULE_CHANGE)
    result = start_job(origin.get_pull_request_event(event), **options).make_origin_unreachable().run_check_step()
    assert result.returncode == 2 and expected_advice in result.stdout and "persist-credentials" in result.stdout


def test_checkout_with_depth_2_needs_no_fetch(origin, start_job):
    origin.open_pull_request(OVERSIZED_RULE_CHANGE)
    assert (
        parse_check_result(
            start_job(origin.get_pull_request_event(), depth=2).make_origin_unreachable().run_check_step()
        )
        == NEW_FINDING_RESULT
    )


@pytest.mark.parametrize(
    ("event", "ref", "missing_fields", "expected_status"),
    [
        ("pull_request", None, ["head.sha", "number"], 1),
        ("pull_request", "refs/pull/7/head", ["head.sha", "number"], 1),
        ("pull_request", "refs/heads/main", ["head.sha", "number"], 2),
        ("pull_request_target", None, ["head.sha"], 1),
        ("pull_request_target", None, ["number"], 1),
        ("pull_request_target", None, ["head.sha", "number"], 2),
    ],
)
def test_event_with_missing_fields_reports_finding_or_error(
    origin, start_job, event, ref, missing_fields, expected_status
):
    origin.open_pull_request(OVERSIZED_RULE_CHANGE)
    partial_event = {
        name: value
        for name, value in origin.get_pull_request_event(event).items()
        if not name.endswith(tuple(missing_fields))
    }
    assert start_job(partial_event, ref=ref).run_check_step().returncode == expected_status
