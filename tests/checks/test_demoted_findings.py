"""Minor and low-confidence findings are demoted to info. Each case is paired with a similar one that is a warning."""

import pytest
from support import add_front_matter, make_lines

SOURCE_FILES = {"src/app/main.py": "", "src/app/rates.json": ""}
SKILL_FILES = {".claude/skills/ship/SKILL.md": add_front_matter("description: Ships it.")}
COMMAND = ".claude/commands/ship.md"


@pytest.mark.parametrize(
    ("rule", "info_files", "warning_files"),
    [
        (
            "stale-reference",
            SOURCE_FILES | {"CLAUDE.md": 'Write like this: "The client lives in `src/app/client.py`, apart."'},
            {"CLAUDE.md": "The client lives in `src/app/client.py`, apart."},
        ),
        (
            "stale-reference",
            SOURCE_FILES | {"CLAUDE.md": "The next run reads `src/app/sync_progress.json`."},
            {"CLAUDE.md": "The next run reads `src/app/prices.json`."},
        ),
        (
            "stale-reference",
            SOURCE_FILES | {"CLAUDE.md": "| Kind | Suggested name |\n|---|---|\n| Flow | `src/app/flow.py` |"},
            {"CLAUDE.md": "| Kind | File |\n|---|---|\n| Flow | `src/app/flow.py` |"},
        ),
        (
            "stale-reference",
            SOURCE_FILES | {"CLAUDE.md": "- Screens: `src/ux/[screen].md`\n- Overlay: `src/ux/overlay.md`"},
            {"CLAUDE.md": "- Overlay: `src/ux/overlay.md`"},
        ),
        (
            "stale-reference",
            {".codex/config.toml": "", "CLAUDE.md": "Codex gets `.codex/skills/plan/SKILL.md`."},
            {".codex/skills/plan/notes.md": ""},
        ),
        (
            "stale-reference",
            {"Makefile": "test:\n", COMMAND: "Any stack that you start (`make docker-up`) needs a name."},
            {COMMAND: "Start it:\n\n```sh\nmake docker-up\n```"},
        ),
        ("heavy-import", {"CLAUDE.md": "@README.md", "README.md": make_lines(95)}, {"README.md": make_lines(190)}),
        ("name-clash", SKILL_FILES | {COMMAND: "Run the ship skill."}, {COMMAND: "Tag the release, and push."}),
    ],
)
def test_minor_or_low_confidence_case_is_info_and_its_counterpart_is_a_warning(repo, rule, info_files, warning_files):
    def get_severities(files):
        return [finding["severity"] for finding in repo.write(files).run_json()["findings"] if finding["rule"] == rule]

    assert get_severities(info_files) == ["info"]
    assert get_severities(warning_files) == ["warning"]


@pytest.mark.parametrize(
    ("accepted_text", "reported_text"),
    [
        ("```sh\njust IMAGE_TAG=v1 test\n```", "```sh\njust image IMAGE_TAG=v1\n```"),
        ("Implement it in `src/app/mycommand.py`.", "It connects in `src/app/mysql.py`."),
        (
            "- Removed: the charts, the tables, the old exports and all of `src/app/plot.py`",
            "- Charts: the charts, the tables, the exports and all of `src/app/plot.py`",
        ),
    ],
)
def test_text_that_resembles_a_stale_reference_is_not_reported(repo, accepted_text, reported_text):
    repo.write(SOURCE_FILES | {"justfile": "test:\n"})
    assert repo.write({"CLAUDE.md": accepted_text}).run_json()["findings"] == []
    assert [finding["rule"] for finding in repo.write({"CLAUDE.md": reported_text}).get_findings()] == [
        "stale-reference"
    ]


def test_suggested_symlink_command_adds_a_nested_skill_to_the_listing(repo):
    [finding] = repo.write(
        {".claude/skills/kit/ship/SKILL.md": add_front_matter("description: Ships it.")}
    ).get_findings()
    repo.call("sh", "-c", finding["message"].split("`")[1])
    assert repo.get_findings() == []
    assert "- ship: Ships it." in repo.get_shown_text()


def test_long_subagent_listing_entry_is_attributed_to_its_tool_list(repo):
    tools = ", ".join(f"mcp__till__report_{number}" for number in range(80))
    [finding] = repo.write(
        {".claude/agents/a.md": add_front_matter(f"name: a\ndescription: Counts.\ntools: {tools}")}
    ).get_findings()
    assert "list of `tools`" in finding["message"]
