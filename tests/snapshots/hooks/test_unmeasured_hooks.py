"""Which hooks an audit lists as unmeasured when there is no snapshot."""

import pytest
from hook_cases import USER_PROMPT_SUBMIT, make_command_hook, make_hooks_config, make_settings_file
from support import SETTINGS

MANIFEST = "kit/.claude-plugin/plugin.json"
NO_SNAPSHOT = "it has no snapshot; run `ctxlint hooks snapshot`"


def get_unmeasured_reasons(repo, *arguments):
    return [item["reason"] for item in repo.run_json("check", *arguments)["unmeasured"] if item["kind"] == "hook"]


def test_only_session_start_and_prompt_hooks_are_listed_as_unmeasured(repo):
    hooks = (
        make_hooks_config("echo a")
        | make_hooks_config("echo b", event=USER_PROMPT_SUBMIT)
        | make_hooks_config("echo c", event="Stop")
    )
    assert repo.write({SETTINGS: {"hooks": hooks}}).run_json()["unmeasured"] == [
        {"kind": "hook", "name": f"SessionStart at {SETTINGS}:8", "reason": NO_SNAPSHOT},
        {"kind": "hook", "name": f"UserPromptSubmit at {SETTINGS}:18", "reason": NO_SNAPSHOT},
    ]
    assert get_unmeasured_reasons(repo.write({SETTINGS: {"hooks": hooks, "disableAllHooks": True}})) == []


@pytest.mark.parametrize(
    ("matcher", "expected"),
    [
        ("*", [NO_SNAPSHOT]),
        ("clear, startup", [NO_SNAPSHOT]),
        ("^st", [NO_SNAPSHOT]),
        ("resume|compact", ["it does not run at launch, only on resume or compact"]),
        ("start", []),
        ("(", []),
    ],
)
def test_only_hook_matching_startup_runs_at_launch(repo, matcher, expected):
    assert get_unmeasured_reasons(repo.write(make_settings_file("echo a", matcher=matcher))) == expected


def test_mcp_tool_and_async_hooks_are_not_run_and_have_unmeasured_reason(repo):
    repo.write(
        make_settings_file(
            {"type": "mcp_tool", "server": "db", "tool": "hello"}, make_command_hook("touch ran", **{"async": True})
        )
    )
    assert repo.run("hooks", "snapshot", "--yes").returncode == 0 and list(repo.read_all_files()) == [SETTINGS]
    type_reason, async_reason = get_unmeasured_reasons(repo)
    assert "`mcp_tool`" in type_reason and "background" in async_reason


def test_hooks_that_claude_code_ignores_are_not_listed(repo):
    ignored_hooks = [
        {"command": "echo no type"},
        {"type": ["command"]},
        make_command_hook("echo a", timeout="5"),
        make_command_hook("echo", args=[1]),
        make_command_hook("echo b", **{"if": "Bash(ls)"}),
        make_command_hook("${CLAUDE_PLUGIN_ROOT}/a.sh"),
        5,
    ]
    assert get_unmeasured_reasons(repo.write(make_settings_file(*ignored_hooks, "echo kept"))) == [NO_SNAPSHOT]


@pytest.mark.parametrize(
    "manifest_hooks", ["./more.json", ["./hooks/hooks.json", "./more.json"], make_hooks_config("echo b")]
)
def test_manifest_hooks_are_added_to_default_hooks_file(repo, manifest_hooks):
    repo.write({MANIFEST: {"name": "kit", "hooks": manifest_hooks}})
    repo.write(
        {
            "kit/hooks/hooks.json": {"hooks": make_hooks_config("echo a")},
            "kit/more.json": {"hooks": make_hooks_config("echo b")},
        }
    )
    assert get_unmeasured_reasons(repo) == [NO_SNAPSHOT, NO_SNAPSHOT]


def write_marketplace_with_hooks(repo):
    entry = {"name": "kit", "source": "./kit", "hooks": make_hooks_config("echo b", event=USER_PROMPT_SUBMIT)}
    marketplace = {"name": "shop", "owner": {"name": "Us"}, "plugins": [entry]}
    default_hooks = {"hooks": make_hooks_config("echo a") | make_hooks_config("echo c", event=USER_PROMPT_SUBMIT)}
    return repo.write({".claude-plugin/marketplace.json": marketplace, "kit/hooks/hooks.json": default_hooks})


def test_marketplace_entry_with_manifest_overrides_only_its_own_events(repo):
    write_marketplace_with_hooks(repo).write(
        {MANIFEST: {"name": "kit", "hooks": make_hooks_config("echo d", event=USER_PROMPT_SUBMIT)}}
    )
    assert sorted(item["name"].rpartition(":")[0] for item in repo.run_json()["unmeasured"]) == [
        "SessionStart at kit/hooks/hooks.json",
        "UserPromptSubmit at .claude-plugin/marketplace.json",
    ]


def test_marketplace_entry_without_manifest_replaces_default_hooks_file(repo):
    write_marketplace_with_hooks(repo)
    (item,) = repo.run_json()["unmeasured"]
    assert item["name"].startswith("UserPromptSubmit at .claude-plugin/marketplace.json:")
