"""Compares `show` and `budget` with recorded requests of Claude Code. It needs neither Claude Code nor Node.js."""

import json
import os
import runpy
import subprocess
import sys
from collections import Counter
from unittest import mock

import needs
import pytest
import yaml
from fork_server import can_fork, run_forked
from support import ORACLE, SYSTEM_VARIABLES, skip_if_impossible

from ctxlint import tokenizers
from ctxlint.agents.claude_code.data import models
from ctxlint.agents.claude_code.data.prompt import BuiltinPrompt
from ctxlint.cli.main import run

CONFORMANCE_DIRECTORY = ORACLE.parent
runner = runpy.run_path(str(ORACLE / "conformance"))
replace_case_paths = runpy.run_path(str(CONFORMANCE_DIRECTORY / "placeholders.py"))["replace_case_paths"]


def load_recordings(pattern):
    paths = (CONFORMANCE_DIRECTORY / "cases").glob(pattern)
    return {name: value for path in paths for name, value in json.loads(path.read_text()).items()}


CASE_LIST = [
    case for path in sorted(CONFORMANCE_DIRECTORY.glob("cases/*.yaml")) for case in yaml.safe_load(path.read_text())
]
CASES = {case["name"]: case for case in CASE_LIST}
RECORDED_MARKERS = load_recordings("*.recorded.json")
RECORDED_TOTALS = load_recordings("*.tokens.json")
KNOWN_DIFFERENCES = yaml.safe_load((CONFORMANCE_DIRECTORY / "known_differences.yaml").read_text())
CASE_SENSITIVE_CASES = ("agents-wrong-names", "import-other-spellings", "launch-wrong-names", "skill-file-letter-case")


def get_session_mode(case):
    return "interactive" if case.get("interactive") else "print"


def build_env(case, case_directory):
    return SYSTEM_VARIABLES | runner["environment"](case, case_directory)


def replace_python_command(case):
    """Return `case` with `sys.executable` as its servers' command, since Windows has no `python3`."""
    recorded_command, current_command = '"python3"', json.dumps(sys.executable)
    files = {
        name: text.replace(recorded_command, current_command) if isinstance(text, str) else text
        for name, text in case["files"].items()
    }
    return case | {"files": files}


def skip_if_platform_unsupported(case):
    """Skip `case` if it needs a feature of Linux, where it was recorded, that this platform lacks."""
    for name, content in case["files"].items():
        skip_if_impossible(name, content)
    if case.get("symlinks"):
        needs.skip_unless(needs.symlinks)
    if any(name.endswith("/.git") for name in case["files"]):
        needs.skip_unless(needs.native_git)
    if case["name"] in CASE_SENSITIVE_CASES:
        needs.skip_unless(needs.case_sensitivity)


def take_mcp_snapshot(env):
    """Snapshot the servers of the working directory. Exit status 2 is valid, since some cases have a failing server."""
    arguments, env = ["mcp", "snapshot", "--user", "--yes"], {"LC_ALL": "C.UTF-8"} | env
    if can_fork(env):
        result = run_forked(arguments, cwd=os.getcwd(), env=env, input_text="", timeout=120)
    else:
        result = subprocess.run([sys.executable, "-m", "ctxlint", *arguments], env=env, capture_output=True)
    assert result.returncode in (0, 2), result.stderr


@pytest.fixture
def run_ctxlint(tmp_path, monkeypatch, capsys):
    """Return a function that runs ctxlint in this process for a case, and returns its stdout.

    Tokens are counted with the temporary paths replaced by the placeholders that the recordings use.
    """
    get_real_counter = tokenizers.get_token_counter

    def get_placeholder_counter(tokenizer):
        return lambda text: get_real_counter(tokenizer)(replace_case_paths(text, tmp_path.resolve()))

    def run_command(case, *arguments):
        with mock.patch.dict(os.environ, build_env(case, tmp_path.resolve()), clear=True):
            assert run([*arguments, "--user", "--mode", get_session_mode(case), *runner["common_flags"](case)]) == 0
        return capsys.readouterr().out

    monkeypatch.setattr(tokenizers, "get_token_counter", get_placeholder_counter)
    return run_command


@pytest.mark.parametrize("name", CASES)
def test_markers_and_token_totals_match_the_recorded_request(name, run_ctxlint, tmp_path, monkeypatch):
    case, case_directory = replace_python_command(CASES[name]), tmp_path.resolve()
    skip_if_platform_unsupported(case)
    monkeypatch.chdir(runner["unpack"](case, case_directory))
    if case.get("mcp"):
        take_mcp_snapshot(build_env(case, case_directory))

    markers = runner["MARKER"].findall(run_ctxlint(case, "show"))
    if case.get("ordered"):
        assert markers == RECORDED_MARKERS[name]
    else:
        assert Counter(markers) == Counter(RECORDED_MARKERS[name])

    assert name in RECORDED_TOTALS, f"record it with scripts/follow_release.py VERSION --case {name}"
    report = json.loads(run_ctxlint(case, "budget", "--format", "json"))
    known_difference = KNOWN_DIFFERENCES.get(name, {})
    model = models.resolve_model(report["model"])._replace(mode=get_session_mode(case))
    launch_tokens = report["tokens"]["baseline"] - BuiltinPrompt(model).token_count
    read_tokens = sum(source["tokens"] for source in report["read"])
    assert launch_tokens == RECORDED_TOTALS[name]["launch"] + known_difference.get("launch", 0)
    assert read_tokens == RECORDED_TOTALS[name]["reads"] + known_difference.get("reads", 0)


def test_case_names_are_unique():
    assert [case["name"] for case in CASE_LIST] == list(CASES)


def test_each_known_difference_has_a_case_a_token_delta_and_a_cause():
    for name, known_difference in KNOWN_DIFFERENCES.items():
        assert name in CASES
        assert known_difference.get("launch") or known_difference.get("reads"), name
        assert known_difference["cause"], name
