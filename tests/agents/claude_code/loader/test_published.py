"""Which skills count as published by the repository rather than loaded by it."""

from pathlib import Path

from support import add_front_matter

SKILL_TEXT = add_front_matter("description: Ships.")


def get_published_paths(repo):
    return [package["path"] for package in repo.run_json("budget")["published"]]


def test_a_skill_that_the_project_loads_is_not_also_published(repo):
    assert get_published_paths(repo.write({"skills/ship/SKILL.md": SKILL_TEXT})) == ["skills"]
    assert get_published_paths(repo.write({".claude/skills/ship": Path("../../skills/ship")})) == []
