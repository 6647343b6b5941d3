"""Compares the token counts of hook snapshots with the totals recorded from Claude Code."""

import pytest
from hook_cases import CASES, MODELS, MODES, read_recorded_totals


@pytest.mark.parametrize("case", CASES)
def test_hook_token_count_is_within_2_percent_of_recorded_total(repo, case):
    scope_options = ["--user"] if case == "plugin" else []
    assert repo.write(CASES[case]).run("hooks", "snapshot", "--yes", *scope_options).returncode == 0
    for model in MODELS:
        report = repo.run_json("budget", "--model", model, *scope_options)
        token_count = sum(source["tokens"] for source in report["sources"] if source["kind"] == "hook")
        assert report["unmeasured"] == []
        for mode in MODES:
            recorded_count = read_recorded_totals()[case][model][mode]
            # In claude-3, the reference count of a message may differ by one token at its start.
            assert token_count == pytest.approx(recorded_count, rel=0.02, abs=1 if recorded_count else 0), (model, mode)
