"""The precedence of settings files, and the boundary of the skill listing's character budget."""

import pytest
from support import SETTINGS, SKILL, add_front_matter

from ctxlint.agents.claude_code.data import models
from ctxlint.agents.claude_code.data.prompt import list_bundled_skills

LOCAL_SETTINGS, USER_SETTINGS = ".claude/settings.local.json", "~/.claude/settings.json"
BUNDLED_SKILLS = list_bundled_skills(models.resolve_model("claude-opus-5-6"))


@pytest.mark.parametrize(
    ("overriding_path", "overridden_path"),
    [(LOCAL_SETTINGS, SETTINGS), (LOCAL_SETTINGS, USER_SETTINGS), (SETTINGS, USER_SETTINGS)],
)
def test_settings_precedence_is_local_then_project_then_user(repo, overriding_path, overridden_path):
    repo.write({f".claude/output-styles/{name}.md": f"Be {name}." for name in ("strong", "weak")})
    output = repo.write(
        {overriding_path: {"outputStyle": "strong"}, overridden_path: {"outputStyle": "weak"}}
    ).get_shown_text("--user")
    assert "Be strong." in output
    assert "Be weak." not in output


@pytest.mark.parametrize(("budget_margin", "is_complete"), [(0, True), (-1, False)])
def test_description_is_truncated_only_if_it_exceeds_the_listing_budget(repo, budget_margin, is_complete):
    line = "- ship: Ships the app."
    disabled_skills = dict.fromkeys(BUNDLED_SKILLS, "off")
    settings = {
        "skillOverrides": disabled_skills,
        "env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": str(len(line) + budget_margin)},
    }
    output = repo.write({SKILL: add_front_matter("description: Ships the app."), SETTINGS: settings}).get_shown_text(
        "--model", "claude-opus-5-6"
    )
    assert output.splitlines()[-1] == (line if is_complete else "- ship: Ships the…")
