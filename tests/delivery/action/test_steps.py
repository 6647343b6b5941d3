import os
import sys

import needs
import pytest
import yaml
from action_runner import (
    CHECK_STEP,
    COMMENT_STEP,
    INSTALL_STEP,
    NEW_FINDING_RESULT,
    OVERSIZED_RULE_CHANGE,
    SETUP_PYTHON_STEP,
    STEPS,
    parse_check_result,
    read_documented_workflows,
)
from support import ROOT, RULE, Repo

PYTHON_VERSION = (ROOT / ".python-version").read_text().strip()


def test_install_check_and_comment_steps_work_without_job_python(origin, start_job, installer_env, github, tmp_path):
    origin.open_pull_request(OVERSIZED_RULE_CHANGE | {"json.py": "open('ran', 'w')"})
    job = start_job(origin.get_pull_request_event())
    # The job's own Python is unusable.
    stubs = Repo(tmp_path, "stubs", git=False).write(dict.fromkeys(["python", "python3"], "#!/bin/sh\nexit 9\n"))
    for stub in stubs.path.iterdir():
        stub.chmod(0o755)
    job.workspace.env["PATH"] = f"{stubs.path}{os.pathsep}{job.workspace.env['PATH']}"
    assert job.run_step(INSTALL_STEP, installer_env).returncode == 0
    for _ in range(2):
        assert parse_check_result(job.run_step(CHECK_STEP, {"PYTHONPATH": "."})) == NEW_FINDING_RESULT
        assert job.run_step(COMMENT_STEP, github.env | {"PYTHONPATH": "."}).returncode == 0
    assert RULE in job.read_summary()
    untrusted_comment, report_comment = github.comments
    assert untrusted_comment["body"].endswith("mine") and RULE in report_comment["body"]
    assert not (job.workspace.path / "ran").exists()


def test_inputs_reach_the_shell_only_through_the_environment():
    assert not any("${{" in step["run"] for step in STEPS if step is not SETUP_PYTHON_STEP)


def test_action_sets_up_required_python_without_changing_job_environment():
    assert SETUP_PYTHON_STEP["uses"] == "actions/setup-python@v7"
    assert SETUP_PYTHON_STEP["with"] == {"python-version": PYTHON_VERSION, "update-environment": False}


def test_every_ci_job_uses_required_python():
    jobs = yaml.safe_load((ROOT / ".github/workflows/ci.yml").read_text())["jobs"]
    for job in jobs.values():
        steps = {step.get("uses"): step for step in job["steps"]}
        assert "./" in steps or steps[SETUP_PYTHON_STEP["uses"]]["with"]["python-version"] == PYTHON_VERSION


@pytest.mark.skipif(sys.platform != "linux", reason="emulates each runner with a Linux shell script")
@pytest.mark.parametrize(("runner_os", "separator"), [("Linux", "/"), ("macOS", "/"), ("Windows", "\\")])
def test_failed_install_with_setup_python_path_is_reported_in_comment(
    origin, start_job, github, tmp_path, runner_os, separator
):
    origin.open_pull_request(OVERSIZED_RULE_CHANGE)
    job = start_job(origin.get_pull_request_event() | {"RUNNER_OS": runner_os})
    script = f"""#!/bin/sh
echo "$LD_LIBRARY_PATH" >&2
case "$*" in *"-m venv"*) exit 1 ;; esac
exec "{sys.executable}" "$@"
"""
    tool_cache = Repo(tmp_path, "tool cache", git=False).write({"bin/python": script}).path
    (tool_cache / "bin/python").chmod(0o755)
    job.set_up_python(str(tool_cache / "bin/python").replace("/", separator))
    results = job.run_action(github.env | {"LD_LIBRARY_PATH": "/job/lib"}, install=True, comment="true")
    assert {name: result.returncode for name, result in results.items()} == {"Install ctxlint": 1, "Comment": 0}
    expected_library_path = f"{tool_cache}/lib:/job/lib" if runner_os == "Linux" else "/job/lib"
    assert {result.stderr.strip() for result in results.values()} == {expected_library_path}
    assert "could not check" in github.comments[1]["body"]


@needs.program("actionlint")
def test_actionlint_accepts_ci_and_documented_workflows(source_repo):
    workflows = read_documented_workflows()
    assert workflows
    source_repo.write(
        {
            f".github/workflows/sample{index}.yml": text.replace("OWNER/ctxlint@main", "./")
            for index, text in enumerate(workflows)
        }
    )
    result = source_repo.call("actionlint")
    assert result.returncode == 0, result.stdout
