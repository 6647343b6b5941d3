import pytest
from action_runner import (
    FULL_AUDIT_RESULT,
    NEW_FINDING_RESULT,
    NULL_SHA,
    OVERSIZED_RULE_CHANGE,
    PREEXISTING_RULE,
    SOURCE_ONLY_CHANGE,
    parametrize_checkouts,
    parse_check_result,
)
from support import RULE


@pytest.mark.parametrize(
    "base", ["main", "origin/main", "refs/heads/main", "main~1", "light", "annotated", "{id}", "{id:.8}", "HEAD~2"]
)
@pytest.mark.parametrize("options", [{}, {"depth": 0, "filter": "blob:none"}], ids=str)
def test_base_input_accepts_branch_tag_sha_or_ancestry_expression(origin, start_job, base, options):
    origin.git("tag", "light")
    origin.git("tag", "-am", "release", "annotated")
    origin.git("checkout", "-qb", "topic")
    event = origin.commit(OVERSIZED_RULE_CHANGE).commit(SOURCE_ONLY_CHANGE).get_push_event(origin.resolve_sha("HEAD^"))
    origin.git("checkout", "-q", "main")
    origin.commit({"later.txt": ""})
    job = start_job(event, **options)
    initial_state = job.capture_state()
    assert parse_check_result(job.run_check_step(base=base.format(id=origin.resolve_sha()))) == NEW_FINDING_RESULT
    assert job.capture_state() == initial_state


@pytest.mark.parametrize("event", ["pull_request", "pull_request_target"])
@pytest.mark.parametrize("base", ["main", "HEAD~2", "none"])
def test_base_input_applies_to_pull_request(origin, start_job, event, base):
    origin.open_pull_request(OVERSIZED_RULE_CHANGE)
    status, files = parse_check_result(start_job(origin.get_pull_request_event(event)).run_check_step(base=base))
    assert (status, sorted(files)) == (1, [RULE, PREEXISTING_RULE] if base == "none" else [RULE])


@pytest.mark.parametrize(
    "text", ["$(touch ran)", "--upload-pack=touch ran", "--output=ran", "main:refs/heads/ran", "*", "x\n::error::ran"]
)
def test_path_and_base_inputs_are_never_executed_or_parsed_as_options(origin, start_job, text):
    job = start_job(origin.get_push_event(origin.resolve_sha("HEAD^")))
    initial_state = job.capture_state()
    for name in ("base", "path"):
        result = job.run_check_step(**{name: text})
        assert result.returncode == 2 and len((result.stdout + result.stderr).splitlines()) == 1
    assert job.capture_state() == initial_state and not (origin.path / "ran").exists()
    assert parse_check_result(job.run_check_step(base="none")) == FULL_AUDIT_RESULT


@parametrize_checkouts
def test_push_is_compared_with_commit_before_all_pushed_commits(origin, start_job, options):
    before = origin.resolve_sha()
    origin.commit(OVERSIZED_RULE_CHANGE).commit(SOURCE_ONLY_CHANGE).commit()
    assert (
        parse_check_result(start_job(origin.get_push_event(before), **options).run_check_step()) == NEW_FINDING_RESULT
    )


@pytest.mark.parametrize("before", [NULL_SHA, "1234567890" * 4], ids=["first push", "force-push"])
@pytest.mark.parametrize("options", [{}, {"depth": 0}, {"filter": "blob:none"}], ids=str)
def test_push_without_previous_commit_falls_back_to_default_branch_or_full_audit(origin, start_job, before, options):
    job = start_job(origin.get_push_event(before), **options)
    assert parse_check_result(job.run_check_step()) == FULL_AUDIT_RESULT and "every finding" in job.read_summary()
    origin.git("checkout", "-qb", "topic")
    job = start_job(origin.commit(OVERSIZED_RULE_CHANGE).commit(SOURCE_ONLY_CHANGE).get_push_event(before), **options)
    assert parse_check_result(job.run_check_step()) == NEW_FINDING_RESULT and "default branch" in job.read_summary()


def test_unfetchable_previous_commit_is_error_instead_of_force_push(origin, start_job):
    result = start_job(origin.get_push_event(origin.resolve_sha("HEAD^"))).make_origin_unreachable().run_check_step()
    assert result.returncode == 2 and "fetch-depth" in result.stdout
