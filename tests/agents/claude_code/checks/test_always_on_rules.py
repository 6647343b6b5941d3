"""A rule that another tool's marker declares always on keeps loading at launch."""

import pytest
from support import RULE, add_front_matter, make_lines

BODY = "Never commit secrets.\n"
ALWAYS_ON_MARKERS = [
    "alwaysApply: true",
    'always_apply: "True"',
    "trigger: always_on",
    "inclusion: always",
    'type: "always_apply"',
    "apply: Always",
    'applyTo: "**"',
    'applyTo: "docs/**, **/*"',
    "cursor:\n  alwaysApply: true",
]


@pytest.mark.parametrize("marker", ALWAYS_ON_MARKERS)
def test_always_on_rule_is_neither_reported_nor_scoped(repo, marker):
    repo.write({RULE: add_front_matter(f"globs: src/**\n{marker}", BODY), "src/app.ts": ""})
    assert repo.get_rule_ids("--fix") == [] and BODY in repo.get_shown_text()


@pytest.mark.parametrize("marker", ["alwaysApply: false", "trigger: glob", "description: Always validate input"])
def test_conditional_rule_is_scoped(repo, marker):
    repo.write({RULE: add_front_matter(f"globs: src/**\n{marker}", BODY), "src/app.ts": ""}).run("--fix")
    assert BODY not in repo.get_shown_text() and BODY in repo.get_shown_text("--read", "src/app.ts")


def test_front_matter_repair_does_not_scope_always_on_rule(repo):
    repo.write({RULE: "\n" + add_front_matter("paths: src/**\ntrigger: always_on", BODY), "src/app.ts": ""}).run(
        "--fix"
    )
    assert BODY in repo.get_shown_text()


def test_advice_for_empty_paths_does_not_scope_always_on_rule(repo):
    (finding,) = repo.write({RULE: add_front_matter("paths: []\ninclusion: always", BODY)}).get_findings()
    assert finding["message"].endswith("It is marked as always on, so remove the key.")


@pytest.mark.parametrize(("fields", "expected_edits"), [("type: always_apply", []), ("type: manual", ["scope"])])
def test_slim_does_not_scope_always_on_rule(repo, fields, expected_edits):
    body = "# Mail templates\n\n" + make_lines(
        30, "In `mail/templates/a.html`, block {} is a table with inline styles."
    )
    repo.write(
        {"CLAUDE.md": "# Shop\n", RULE: add_front_matter(fields, body), "mail/templates/a.html": "", "src/a.py": ""}
    )
    assert [move["edit"] for move in repo.run_json("slim")["moves"]] == expected_edits
