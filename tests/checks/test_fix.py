"""`--fix` on the front matter of rules and skills."""

import os
from pathlib import Path

import pytest
from support import RULE, SKILL, add_front_matter, set_mode

FIX_CASES = [
    (RULE, "globs: src/**/*.py\nalwaysApply: false", "paths: src/**/*.py\nalwaysApply: false"),
    (RULE, "globs: ./src/**, ./src/a.py", "paths: /src/**, /src/a.py"),
    (RULE, 'paths:\n  - "./src/**"', 'paths:\n  - "/src/**"'),
    (RULE, "paths:\n  - **/*.py\n  - src/*", 'paths:\n  - "**/*.py"\n  - src/*'),
    (RULE, "paths: [**/*.py, src/*]", 'paths: ["**/*.py", "src/*"]'),
    (RULE, 'paths: "src/*", "lib/*"', 'paths: ["src/*", "lib/*"]'),
    (SKILL, 'description: Fix #12 in "main"', 'description: "Fix #12 in \\"main\\""'),
    (SKILL, 'description: "Quoted" then text', 'description: "\\"Quoted\\" then text"'),
    (
        SKILL,
        "description: >\n  Ships: a\nargument-hint: [a] [b]",
        'description: >\n  Ships: a\nargument-hint: "[a] [b]"',
    ),
    (
        SKILL,
        "description: Ships.\ndisable_model_invocation: true",
        "description: Ships.\ndisable-model-invocation: true",
    ),
]


@pytest.mark.parametrize(
    "convert_text", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["lf", "bom-crlf"]
)
@pytest.mark.parametrize(("path", "invalid_fields", "fixed_fields"), FIX_CASES)
def test_fix_preserves_other_bytes_and_file_mode_and_is_idempotent(
    repo, convert_text, path, invalid_fields, fixed_fields
):
    body = "说明 globs: ./src/**  \n\n\tend"
    repo.write({path: convert_text(add_front_matter(invalid_fields, body)), "src/a.py": ""})
    mode = set_mode(repo.path / path, 0o640)
    preview = repo.run("--diff")
    assert f"+++ b/{path}" in preview.stdout and repo.read(path) == convert_text(add_front_matter(invalid_fields, body))
    assert repo.run("--fix", "--strict").returncode == 0
    assert repo.read(path) == convert_text(add_front_matter(fixed_fields, body))
    assert (repo.path / path).stat().st_mode == mode
    assert "Fixed 0 findings" in repo.run("--fix").stderr


@pytest.mark.parametrize(
    "fields", ["globs: src/**\nalwaysApply: true", "globs: src/**\npaths: lib/**", 'description: "open\npaths: a/*']
)
def test_ambiguous_front_matter_is_not_fixed(repo, fields):
    assert repo.write({RULE: add_front_matter(fields)}).run_json("check", "--fix")["tokens"]["baseline"] > 0
    assert repo.read(RULE) == add_front_matter(fields)


RULE_WITH_GLOBS = add_front_matter("globs: src/**")
SHARED_LAYOUTS = {
    "copilot": {".github/instructions/a.md": RULE_WITH_GLOBS, RULE: Path("../../.github/instructions/a.md")},
    "by-name": {"ai/a.instructions.md": RULE_WITH_GLOBS, RULE: Path("../../ai/a.instructions.md")},
    "directory": {".windsurf/rules/a.md": RULE_WITH_GLOBS, ".claude/rules": Path("../.windsurf/rules")},
    "links-here": {RULE: RULE_WITH_GLOBS, ".cursor/rules/a.mdc": Path(f"../../{RULE}")},
    "directory-links-here": {RULE: RULE_WITH_GLOBS, ".kiro/steering": Path("../.claude/rules")},
    "both-link": {"ai/a.md": RULE_WITH_GLOBS, RULE: Path("../../ai/a.md"), "web/.clinerules": Path("../ai")},
    "skill": {
        ".agents/skills/ship/SKILL.md": add_front_matter("description: Ships.\nwhen-to-use: Always."),
        ".claude/skills": Path("../.agents/skills"),
    },
}


@pytest.mark.parametrize("layout", SHARED_LAYOUTS)
def test_key_is_not_renamed_in_a_file_shared_with_another_tool(repo, layout):
    original_files = repo.write(SHARED_LAYOUTS[layout]).read_all_files()
    [finding] = repo.get_findings("--fix")
    assert "next to it" in finding["message"] and repo.read_all_files() == original_files


def test_symlinked_file_that_no_other_tool_shares_is_fixed(repo):
    repo.write(
        {
            "docs/a.md": RULE_WITH_GLOBS,
            RULE: Path("../../docs/a.md"),
            ".cursor/rules/b.mdc": add_front_matter("globs: lib/**"),
        }
    )
    repo.run("--fix")
    assert repo.read("docs/a.md") == add_front_matter("paths: src/**")


@pytest.mark.parametrize(
    "convert_text", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["lf", "bom-crlf"]
)
def test_fix_retains_the_old_key_in_a_file_hard_linked_to_another_tool(repo, convert_text):
    repo.write(
        {RULE: convert_text(add_front_matter("globs:\n- ./src/**\ntitle: A")), "src/a.py": "", ".cursor/keep": ""}
    )
    os.link(repo.path / RULE, repo.path / ".cursor/a.mdc")
    assert repo.run("--fix", "--strict").returncode == 0
    assert repo.read(".cursor/a.mdc") == convert_text(
        add_front_matter("paths:\n- /src/**\nglobs:\n- ./src/**\ntitle: A")
    )
