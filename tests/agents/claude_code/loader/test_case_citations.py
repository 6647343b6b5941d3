"""Every conformance case that a source comment cites exists."""

import re

from support import ROOT

CITATION = re.compile(r"\b[Cc]ases?((?:,? (?:and )?`[a-z0-9-]+`)+)")


def test_cited_conformance_cases_exist():
    cases_text = "".join(path.read_text() for path in (ROOT / "tests/conformance/cases").glob("*.yaml"))
    source_text = "".join(path.read_text() for path in (ROOT / "ctxlint").rglob("*.py"))
    cited_names = set(re.findall("`([^`]+)`", "".join(CITATION.findall(source_text))))
    assert cited_names and cited_names - set(re.findall(r"(?m)^- name: (\S+)", cases_text)) == set()
