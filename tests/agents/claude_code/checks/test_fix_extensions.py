"""`--fix` on skills and subagents."""

from pathlib import Path

import pytest
from support import AGENT, SKILL, add_front_matter, set_mode

FLAT_SKILL = ".claude/skills/ship.md"
VALID_SKILL = add_front_matter("description: Ships.")
SUBAGENT_FIELDS = "name: helper\ndescription: Helps."
parametrize_line_endings = pytest.mark.parametrize(
    "convert_text", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["lf", "bom-crlf"]
)


@parametrize_line_endings
@pytest.mark.parametrize(
    ("invalid_text", "fixed_text"),
    [
        (
            add_front_matter(f"{SUBAGENT_FIELDS}\nallowed-tools: Read, Grep"),
            add_front_matter(f"{SUBAGENT_FIELDS}\ntools: Read, Grep"),
        ),
        (
            add_front_matter("description: Helps.\nallowedTools:\n  - Read"),
            add_front_matter(f"{SUBAGENT_FIELDS}\ntools:\n  - Read"),
        ),
        (add_front_matter("Name: helper\nDescription: Helps."), add_front_matter(SUBAGENT_FIELDS)),
        ("\n \n" + add_front_matter("Name: helper\ndescription: Helps."), add_front_matter(SUBAGENT_FIELDS)),
    ],
)
def test_subagent_front_matter_is_fixed(repo, convert_text, invalid_text, fixed_text):
    assert repo.write({AGENT: convert_text(invalid_text)}).get_findings("--fix") == []
    assert repo.read(AGENT) == convert_text(fixed_text)


def test_fix_does_not_add_a_name_that_another_subagent_has(repo):
    original_files = repo.write(
        {AGENT: add_front_matter("description: Helps."), ".claude/agents/b.md": add_front_matter(SUBAGENT_FIELDS)}
    ).read_all_files()
    assert repo.get_rule_ids("--fix") == ["invalid-front-matter"] and repo.read_all_files() == original_files


@parametrize_line_endings
def test_fix_moves_a_flat_skill_into_a_directory_and_rewrites_links(repo, convert_text):
    body = "[a]({}#top) [b]({}) [c](<{}>) `{}` 说明 [d](https://a.example/a.md) `docs/a.md` [e](#top)\n\n[f]: {}\n"
    old_targets = ("../../docs/a.md", "pack.md", "../../docs/my notes.md", "ship/list.txt", "./pack.md")
    new_targets = (
        "../../../docs/a.md",
        "../pack/SKILL.md",
        "../../../docs/my notes.md",
        "list.txt",
        "../pack/SKILL.md",
    )
    memory_template = "See `.claude/skills/{0}` and [it](.claude/skills/{0}), not ship.md.\n"
    repo.write(dict.fromkeys(["docs/a.md", "docs/my notes.md", ".claude/skills/ship/list.txt"], "Text."))
    repo.write(
        {
            FLAT_SKILL: convert_text(add_front_matter("description: Ships.", body.format(*old_targets))),
            ".claude/skills/pack.md": VALID_SKILL,
        }
    )
    mode = set_mode(repo.path / FLAT_SKILL, 0o600)
    original_files = repo.commit({"CLAUDE.md": memory_template.format("ship.md")}).read_all_files()
    assert f"+++ b/{SKILL}" in repo.run("--diff").stdout and repo.read_all_files() == original_files

    assert "Fixed 2 findings" in repo.run("--fix").stderr
    assert repo.read(SKILL) == convert_text(add_front_matter("description: Ships.", body.format(*new_targets)))
    assert repo.read("CLAUDE.md") == memory_template.format("ship/SKILL.md")
    assert (repo.path / SKILL).stat().st_mode == mode and not (repo.path / FLAT_SKILL).exists()
    fixed_files = repo.read_all_files()
    assert repo.get_findings("--fix") == [] and repo.read_all_files() == fixed_files


@pytest.mark.parametrize(
    "files",
    [
        {SKILL: add_front_matter("description: Another.")},
        {SKILL: "Mine.", ".gitignore": "SKILL.md\n"},
        {".gitignore": "ship/\n"},
        {".claude/skills/ship": "A file.", ".gitignore": "ship\n"},
        {".claude/commands/ship.md": "Ships the app."},
        {"run.sh": f"cat {FLAT_SKILL}"},
        {".cursor/rules/ship.mdc": Path(f"../../{FLAT_SKILL}")},
    ],
)
def test_flat_skill_is_not_moved_if_the_move_is_unsafe(repo, files):
    original_files = repo.write({FLAT_SKILL: VALID_SKILL, **files}).read_all_files()
    assert (
        FLAT_SKILL in repo.run("--fix", "--all", expected_status=0).stdout and repo.read_all_files() == original_files
    )


def test_flat_skill_in_a_symlinked_directory_moves_within_the_real_directory(repo):
    repo.write({".agents/skills/ship.md": VALID_SKILL, ".claude/skills": Path("../.agents/skills")}).run("--fix")
    assert repo.read(".agents/skills/ship/SKILL.md") == VALID_SKILL and repo.get_findings() == []


def test_report_of_a_fix_that_moves_a_file_equals_the_next_report(repo):
    assert repo.commit({FLAT_SKILL: VALID_SKILL}).run_json("check", "--fix") == repo.run_json("check")
