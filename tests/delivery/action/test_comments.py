import pytest
from action_runner import COMMENT_STEP, SOURCE_ONLY_CHANGE


def test_each_normalized_path_has_one_comment(origin, start_job, github):
    origin.open_pull_request(SOURCE_ONLY_CHANGE)
    job = start_job(origin.get_pull_request_event())
    github.comments.append({"id": 2, "body": "<!-- ctxlint report -->\nof an older release", "user": {"type": "Bot"}})
    equivalent_path_groups = [
        [".", "./", "", str(job.workspace.path)],
        ["a", "a/", "./a"],
        ["a/b"],
        ["x --> <b>\n\n@all"],
        ["文档"],
    ]
    for index, paths in enumerate(equivalent_path_groups):
        for path in paths:
            (job.temp_directory / "ctxlint.md").write_text(f"Report {index}")
            job.run_step(COMMENT_STEP, github.env, path=path)
    bodies = [comment["body"] for comment in github.comments[1:]]
    assert [body.splitlines()[-1] for body in bodies] == [
        f"Report {index}" for index in range(len(equivalent_path_groups))
    ]
    assert all(body.count("-->") == 1 and "<b>" not in body for body in bodies)


def test_failed_check_replaces_previous_comment_with_error_message(origin, start_job, github):
    origin.open_pull_request(SOURCE_ONLY_CHANGE)
    job = start_job(origin.get_pull_request_event())

    def update_comment():
        assert job.run_step(COMMENT_STEP, github.env).stdout == ""
        (report_comment,) = github.comments[1:]
        return report_comment["body"]

    assert job.run_check_step().returncode == 0 and "No change" in update_comment()
    assert job.run_check_step(base="mian").returncode == 2 and "'mian'" in update_comment()
    job.clone.write({".ctxlint.yaml": "no-such-key: 1"})
    assert job.run_check_step().returncode == 2 and "no-such-key" in update_comment()
    (job.temp_directory / "ctxlint.md").unlink()
    assert "could not check" in update_comment()


@pytest.mark.parametrize(("status", "is_about_permission"), [(403, True), (404, True), (401, False), (500, False)])
def test_comment_failure_mentions_token_permission_only_for_403_and_404(
    origin, start_job, github, status, is_about_permission
):
    origin.open_pull_request(SOURCE_ONLY_CHANGE)
    github.status = status
    result = start_job(origin.get_pull_request_event()).run_step(COMMENT_STEP, github.env)
    assert result.returncode == 0 and "left no comment" in result.stdout and str(status) in result.stdout
    assert ("fork" in result.stdout) == is_about_permission
