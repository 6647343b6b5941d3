"""Model selection, the built-in prompt and a subagent's first request. Expected values are from Claude Code."""

import pytest
from support import SETTINGS, add_front_matter, make_lines

AGENT = ".claude/agents/critic.md"


def test_deny_rules_add_to_baseline_tokens_but_not_project_tokens(repo):
    default_tokens = repo.run_json()["tokens"]
    deny_rule_tokens = repo.write({SETTINGS: {"permissions": {"deny": ["Read(./.env)"]}}}).run_json()["tokens"]
    assert deny_rule_tokens["project"] == 0
    assert deny_rule_tokens["baseline"] - default_tokens["baseline"] == 249


@pytest.mark.parametrize(
    ("settings", "expected_model"),
    [
        ({"model": "anthropic/claude-sonnet-4.5"}, "claude-sonnet-4-5"),
        ({"model": "anthropic/claude-haiku-4.5:beta"}, "claude-haiku-4-5"),
        ({"model": "ours", "modelOverrides": {"claude-sonnet-4-6": "ours"}}, "claude-sonnet-4-6"),
        ({"model": "sonnet", "availableModels": ["claude-sonnet-4-6"]}, "claude-sonnet-4-6"),
        ({"model": "opus", "availableModels": ["claude-opus-4"]}, "claude-opus-4-8"),
        ({"model": "opus", "availableModels": ["opus", "claude-opus-4-6"]}, "claude-opus-4-6"),
        ({"model": "claude-sonnet-4-6", "availableModels": ["sonnet"]}, "claude-sonnet-4-6"),
        ({"model": "sonnet", "availableModels": ["haiku"]}, "claude-opus-5-6"),
        ({"availableModels": ["claude-opus-4-6"]}, "claude-opus-5-6"),
        ({"availableModels": ["claude-sonnet-4-6", "haiku"], "enforceAvailableModels": True}, "claude-sonnet-4-6"),
        ({"env": {"ANTHROPIC_DEFAULT_MODEL": "sonnet"}}, "claude-sonnet-5-6"),
        ({"env": {"ANTHROPIC_DEFAULT_MODEL": "haiku"}}, "claude-opus-5-6"),
        ({"env": {"ANTHROPIC_DEFAULT_MODEL": "sonnet"}, "model": "fable"}, "claude-fable-5-2"),
        ({"agent": "critic"}, "claude-haiku-5-5"),
    ],
)
def test_settings_resolve_to_the_same_model_as_in_claude_code(repo, settings, expected_model):
    repo.write({SETTINGS: settings, AGENT: add_front_matter("name: critic\ndescription: Reviews.\nmodel: haiku")})
    report = repo.run_json("budget")
    assert (report["model"], report["assumptions"]) == (expected_model, [])
    assert report["usd"]["cold_start"] > 0


def test_powershell_tool_counts_as_user_tokens_on_windows_and_as_project_tokens_if_enabled_in_settings(repo):
    windows_env = {"OS": "Windows_NT"}
    tool_tokens = repo.run_json("--user", env=windows_env)["tokens"]["user"]
    assert repo.run_json("--user", env=windows_env | {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "0"})["tokens"]["user"] == 0
    assert repo.run_json(env=windows_env)["tokens"]["baseline"] == repo.run_json()["tokens"]["baseline"]
    assert (
        repo.write({SETTINGS: {"env": {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1"}}}).get_project_tokens()
        == tool_tokens
        > 3000
    )


@pytest.mark.parametrize(
    "settings",
    [{"disableBundledSkills": True}, {"permissions": {"deny": ["Skill"]}}, {"env": {"ENABLE_TOOL_SEARCH": "false"}}],
)
def test_costly_setting_has_the_same_token_count_in_finding_source_and_total(repo, settings):
    report = repo.write({SETTINGS: settings}).run_json()
    [finding] = [finding for finding in report["findings"] if finding["rule"] == "costly-setting"]
    [source] = [source for source in report["sources"] if source["loads"] == "launch"]
    assert finding["tokens"] == source["tokens"] == report["tokens"]["project"]


def measure_subagent_tokens(repo, fields=""):
    repo.write({AGENT: add_front_matter(f"name: critic\ndescription: Reviews.\n{fields}", "MARK_BODY read it.\n")})
    invoked_sources = [source for source in repo.run_json()["sources"] if source["loads"] == "on-invoke"]
    return next(source["tokens"] for source in invoked_sources if source["path"] == AGENT)


def test_subagent_request_includes_memory_files_and_only_its_own_tools(repo):
    tokens_without_memory = measure_subagent_tokens(repo)
    memory_tokens = (
        repo.write({"CLAUDE.md": make_lines(50)}).get_project_tokens()
        - repo.write({"CLAUDE.md": ""}).get_project_tokens()
    )
    repo.write({"CLAUDE.md": make_lines(50)})
    assert measure_subagent_tokens(repo) == tokens_without_memory + memory_tokens
    assert measure_subagent_tokens(repo, "tools: Read") < memory_tokens + 2_500
