"""Tests scripts/follow_release.py, with mocks in place of Claude Code and the system's programs."""

import random
import sys

import needs
import pytest
from support import ROOT

sys.path.append(str(ROOT / "scripts"))

from recording import prerequisites
from recording.data_files import find_differences, read_data_file, write_data_file
from recording.limits import find_largest_size
from recording.recorder import MAX_ATTEMPTS, Recorder, RecordingError, normalize_requests


def test_missing_prerequisites_are_all_listed_and_nothing_is_recorded(repo, tmp_path):
    command = [sys.executable, ROOT / "scripts/follow_release.py", "2.1.361", "--capture", "absent"]
    result = repo.call(*command, "--cache", tmp_path / "requests", env={"PATH": ""})
    assert result.returncode == 2
    assert "npm is not in PATH: install Node.js" in result.stderr
    assert "--capture absent is not an executable file" in result.stderr
    assert not (tmp_path / "requests").exists()


def test_missing_bubblewrap_is_a_missing_prerequisite(monkeypatch, tmp_path):
    monkeypatch.setattr(prerequisites, "CAPTURE_PATH", str(tmp_path))
    with pytest.raises(RecordingError, match=r"bwrap is not in .*: install bubblewrap"):
        prerequisites.check_prerequisites(sys.executable)


@pytest.mark.parametrize("seed", range(20))
def test_bisection_finds_a_changed_limit(seed):
    limit = random.Random(seed).randint(200, 7000)
    assert find_largest_size(lambda size: size <= limit, previous_limit=1000) == limit


def test_limit_search_takes_two_runs_if_unchanged_and_returns_none_if_unbounded():
    sizes = []
    assert find_largest_size(lambda size: sizes.append(size) or size <= 200, previous_limit=200) == 200
    assert sizes == [200, 201]
    assert find_largest_size(lambda size: True, previous_limit=200) is None


def test_find_differences_reports_each_changed_value_with_its_keys():
    old = {"limits": {"hops": 4, "lines": 200}, "case": ["A", "B"], "order": ["A", "B"], "retired": 1}
    new = {"limits": {"hops": 5, "lines": 200}, "case": ["B", "C"], "order": ["B", "A"], "model": "x"}
    assert list(find_differences(old, new)) == [
        "limits > hops: 4 -> 5",
        "case: -A +C",
        "order: the order changed",
        "retired: removed",
        'model: added "x"',
    ]


@pytest.mark.parametrize("name", ["measured.json", "builtin.json"])
def test_stored_data_files_are_unchanged_by_a_read_and_write_round_trip(name, tmp_path):
    stored_path = ROOT / "ctxlint/agents/claude_code/data" / name
    write_data_file(tmp_path / name, read_data_file(stored_path))
    assert (tmp_path / name).read_text() == stored_path.read_text()


def test_requests_from_two_machines_are_equal_after_normalization(tmp_path):
    template = r"{}/project cc_version={}; - OS Version: {}\n Today's date is {}. /tmp/oracle-{}/home/.claude"
    first = template.format((tmp_path / "a").as_posix(), "2.1.361.c20", "Linux 7.3.0", "2027-01-08", "x1")
    second = template.format((tmp_path / "b").as_posix(), "2.2.0.422", "Linux 6.8.0-azure", "2027-11-30", "y2")
    normalized = normalize_requests(first, tmp_path / "a")
    assert normalized == normalize_requests(second, tmp_path / "b")
    assert normalized.startswith("/home/dev/app ") and normalized.endswith(" /home/dev/.claude")


def create_mock_capture(directory, script):
    needs.skip_unless(needs.shell)
    path = directory / "capture"
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def test_recorder_runs_identical_cases_once(tmp_path):
    recorder = Recorder("1.0.0", create_mock_capture(tmp_path, """echo '[{"model": "m"}]'"""), 4, tmp_path / "cache")
    assert recorder.map(recorder.record, [{"files": {}}] * 8) == [[{"model": "m"}]] * 8
    assert recorder.run_count == 1


def test_a_failing_run_is_retried_and_then_reported(tmp_path):
    recorder = Recorder("1.0.0", create_mock_capture(tmp_path, "echo timed out >&2; exit 1"), 1, tmp_path / "cache")
    with pytest.raises(RecordingError, match="timed out"):
        recorder.record({"files": {}})
    assert recorder.run_count == MAX_ATTEMPTS
