"""Compares the token count of a whole first request with that of the request recorded from Claude Code."""

import json
import runpy

import pytest
import yaml
from support import ORACLE

CASES = yaml.safe_load((ORACLE.parent / "totals.yaml").read_text())
RECORDED_TOTALS = json.loads((ORACLE.parent / "totals.json").read_text())
unpack_case = runpy.run_path(str(ORACLE / "conformance"))["unpack"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_first_request_has_the_recorded_token_count(repo, case):
    unpack_case(case, repo.path.parent)
    report = repo.run_json("budget", *([] if case.get("interactive") else ["--mode", "print"]))
    tokens = report["tokens"]["baseline"]
    if "subagent" in case:
        invoked_sources = (source for source in report["sources"] if source["loads"] == "on-invoke")
        tokens = next(source["tokens"] for source in invoked_sources if source["name"] == case["subagent"])
    assert tokens == pytest.approx(RECORDED_TOTALS[case["name"]], abs=10)
