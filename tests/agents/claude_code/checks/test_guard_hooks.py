"""Claude Code skips a whole file or plugin that has an invalid guard hook, such as `PreToolUse`."""

import pytest
from support import AGENT, SETTINGS, add_front_matter

MATCHER_GROUPS = [{"matcher": "Edit", "hooks": [{"type": "command", "command": "true"}]}]
HOOKS_FILE = "kit/hooks/hooks.json"
PLUGIN_FILES = {
    "kit/.claude-plugin/plugin.json": {"name": "kit"},
    "kit/skills/a/SKILL.md": add_front_matter("description: Ships."),
}


def make_subagent(fields):
    return {AGENT: add_front_matter(f"name: helper\ndescription: Helps.\n{fields}")}


@pytest.mark.parametrize(
    ("files", "rule", "path", "line_number", "expected_text"),
    [
        (
            {SETTINGS: {"model": "opus", "PreToolUse": MATCHER_GROUPS}},
            "invalid-settings",
            SETTINGS,
            3,
            "directly inside",
        ),
        ({SETTINGS: {"hooks": {"lint": MATCHER_GROUPS[0]}}}, "invalid-settings", SETTINGS, 5, "in an event's list"),
        (
            make_subagent("hooks:\n  PreToolUse:\n    - action: block"),
            "invalid-front-matter",
            AGENT,
            5,
            "must be a list",
        ),
        (make_subagent("hooks: [lint]"), "invalid-front-matter", AGENT, 4, "keys are events"),
        ({**PLUGIN_FILES, HOOKS_FILE: {"PreToolUse": MATCHER_GROUPS}}, "invalid-plugin", HOOKS_FILE, 2, "plugin `kit`"),
    ],
)
def test_invalid_guard_hook_is_reported_on_its_line(repo, files, rule, path, line_number, expected_text):
    (finding,) = repo.write(files).get_findings()
    assert (finding["rule"], finding["path"], finding["line"]) == (rule, path, line_number)
    assert expected_text in finding["message"]


@pytest.mark.parametrize(
    "files",
    [
        {SETTINGS: {"hooks": {"PreToolUse": None, "Stop": MATCHER_GROUPS}, "env": {"PreToolUse": "1"}}},
        make_subagent("hooks:\n  PreToolUse:\n    - hooks: [{type: command, command: 'true'}]"),
        make_subagent("loop: &loop [*loop, *loop]"),
        {**PLUGIN_FILES, HOOKS_FILE: {"description": "Guards.", "hooks": {"PreToolUse": MATCHER_GROUPS}}},
    ],
)
def test_hooks_that_claude_code_accepts_are_not_reported(repo, files):
    assert repo.write(files).get_findings() == []
