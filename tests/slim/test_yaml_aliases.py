"""YAML aliases cannot make a small plan, configuration or front matter expand without bound."""

import pytest
from slim_support import CLAUDE_MD, PREAMBLE, RELEASE_SECTION
from support import SKILL, add_front_matter

NESTED_ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 21))
REPEATED_ALIASES = f"[&text {'x' * 10_000}{', *text' * 1000}]"
RULE_MOVE = 'sections: [{id: "CLAUDE.md:7", move: ship}]\ndestinations:\n  ship: '


@pytest.mark.parametrize(
    ("plan", "expected_error"),
    [
        (NESTED_ALIASES + "sections: [{id: *a20, move: stay}]", "aliases expand to over"),
        (RULE_MOVE + f"{{to: rule, paths: {REPEATED_ALIASES}}}", "aliases expand to over"),
        ("sections: [{id: &cycle [*cycle], move: stay}]", "`id` must be text"),
        (RULE_MOVE + "{to: rule, paths: &cycle [*cycle]}", "each item of `paths` must be text"),
        (RULE_MOVE + "{to: rule, file: &cycle [*cycle]}", "`file` must be text"),
    ],
    ids=["nested", "repeated", "cyclic-id", "cyclic-paths", "cyclic-file"],
)
def test_plan_with_oversized_or_cyclic_aliases_is_rejected_with_file_name(repo, plan, expected_error):
    result = repo.write({CLAUDE_MD: PREAMBLE + RELEASE_SECTION, "plan.yaml": f"version: 1\n{plan}\n"}).run(
        "slim", "--apply", "plan.yaml", expected_status=2
    )
    assert "plan.yaml:" in result.stderr and expected_error in result.stderr


def test_plan_with_small_alias_is_applied(repo):
    plan = 'version: 1\nsections: [{id: "CLAUDE.md:7", move: &name ship}]\ndestinations: {ship: {to: doc, when: *name}}'
    (move,) = repo.write({CLAUDE_MD: PREAMBLE + RELEASE_SECTION, "plan.yaml": plan}).run_json(
        "slim", "--apply", "plan.yaml"
    )["moves"]
    assert move["name"] == "ship"


def test_configuration_with_oversized_aliases_is_rejected(repo):
    result = repo.write({".ctxlint.yaml": f"exclude: {REPEATED_ALIASES}\n"}).run(expected_status=2)
    assert ".ctxlint.yaml:1: not valid YAML: aliases expand to over" in result.stderr


def test_front_matter_with_oversized_aliases_is_reported(repo):
    (finding,) = repo.write(
        {SKILL: add_front_matter(f"description: Ships.\nwhen_to_use:\n  {REPEATED_ALIASES}")}
    ).get_findings()
    assert finding["rule"] == "invalid-front-matter" and "aliases expand to over" in finding["message"]
