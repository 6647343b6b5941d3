"""The tables of `budget`."""

import json

import pytest
from support import RULE, SETTINGS, SKILL, add_front_matter, make_lines, make_stub_server

NESTED_HEADINGS = "# Shop\n\n## Two\n\n### Three\n\n#### Four\n\n##### Five\n\n###### Deepest\n\nText.\n"


def test_directories_that_load_the_same_files_share_a_table_row(repo):
    repo.write({"api/CLAUDE.md": make_lines(9), RULE: add_front_matter("paths: '*.py'")})
    repo.write(dict.fromkeys(["api/a.md", "api/b.py", "api/v1/a.py", "web/a.py", "docs/a.md"], ""))
    rows = [(row["folder"], row["file"], row["alike"]) for row in repo.run_json("budget")["folders"]]
    assert rows == [("api/", "api/b.py", ["api/v1/"]), ("web/", "web/a.py", [])]
    for output_format in ("text", "markdown", "html"):
        assert "api/ and 1 more" in repo.run("budget", "--format", output_format).stdout


@pytest.mark.parametrize("output_format", ["text", "markdown", "html"])
def test_all_flag_lists_sections_of_any_depth_including_skill_bodies(repo, output_format):
    repo.write(
        {
            "CLAUDE.md": NESTED_HEADINGS,
            SKILL: add_front_matter("description: Ships.", NESTED_HEADINGS.replace("Deepest", "Innermost")),
        }
    )
    output = repo.run("budget", "--all", "--format", output_format).stdout
    assert "Deepest" in output and "Innermost" in output
    assert "Deepest" not in repo.run("budget").stdout


@pytest.fixture
def repo_with_plugins(repo):
    marketplace_directory = repo.home / "market"
    tools_path = str(repo.home / "tools.json")
    repo.write(
        {
            "~/tools.json": {"tools": [{"name": "search"}], "instructions": "Search first."},
            "~/market/.claude-plugin/marketplace.json": {
                "name": "mk",
                "owner": {"name": "Us"},
                "plugins": [{"name": name, "source": f"./{name}"} for name in ("mine", "ours")],
            },
            "~/market/mine/skills/a/SKILL.md": add_front_matter("description: Mine."),
            "~/market/mine/.mcp.json": {"mcpServers": {"db": make_stub_server(tools_path)}},
            "~/market/ours/skills/a/SKILL.md": add_front_matter("description: Ours."),
            "~/.claude/plugins/known_marketplaces.json": {
                "mk": {
                    "source": {"source": "directory", "path": str(marketplace_directory)},
                    "installLocation": str(marketplace_directory),
                }
            },
            "~/.claude/settings.json": {"enabledPlugins": {"mine@mk": True, "ours@mk": True}},
            SETTINGS: {"enabledPlugins": {"ours@mk": True}},
            "tools.json": {"tools": [{"name": "find"}]},
            ".mcp.json": {"mcpServers": {"a.b": make_stub_server("tools.json")}},
        }
    )
    return repo


def test_server_without_a_snapshot_is_reported_as_not_measured(repo_with_plugins):
    assert [server["tokens"] for server in repo_with_plugins.run_json("budget", "--user")["servers"]] == [None, None]
    assert "a.b: not measured" in repo_with_plugins.run("budget", "--user").stdout


@pytest.mark.parametrize(
    ("table", "name"),
    [("plugins", "mine@mk"), ("plugins", "ours@mk"), ("servers", "a.b"), ("servers", "plugin:mine:db")],
)
def test_suggested_disable_setting_saves_the_reported_tokens(repo_with_plugins, table, name):
    repo_with_plugins.run("mcp", "snapshot", "--user", "--yes")
    before = repo_with_plugins.run_json("budget", "--user")
    (row,) = (row for row in before[table] if row["name"] == name)
    setting, file = row["turn_off"]["setting"], row["turn_off"]["file"]
    assert f"`{json.dumps(setting)[1:-1]}` in {file}" in repo_with_plugins.run("budget", "--user").stdout
    if file.startswith("~/"):
        setting = {"enabledPlugins": {"ours@mk": True} | setting["enabledPlugins"]}
    after = repo_with_plugins.write({file: setting}).run_json("budget", "--user")

    def sum_launch_tokens(report):
        launch_sources = (source for source in report["sources"] if source["loads"] == "launch")
        return sum(source["tokens"] for source in launch_sources if source["kind"] != "framing")

    assert sum_launch_tokens(before) - sum_launch_tokens(after) == row["tokens"] > 0


def test_plugin_in_the_skills_directory_has_a_subtotal_and_a_working_disable_setting(repo):
    plugin_directory = "~/.claude/skills/directory"
    repo.write(
        {
            f"{plugin_directory}/.claude-plugin/plugin.json": {"name": "kit"},
            f"{plugin_directory}/SKILL.md": add_front_matter("description: Own."),
        }
    )
    before = repo.write({f"{plugin_directory}/skills/a/SKILL.md": add_front_matter("description: Inner.")}).run_json(
        "budget", "--user"
    )
    (row,) = before["plugins"]
    after = repo.write({row["turn_off"]["file"]: row["turn_off"]["setting"]}).run_json("budget", "--user")
    assert row["name"] == "kit@skills-dir" and after["plugins"] == []
    assert before["tokens"]["user"] - after["tokens"]["user"] == row["tokens"] > 0


def test_skill_body_tokens_include_the_base_directory_line(repo):
    repo.write(dict.fromkeys([SKILL, ".claude/commands/plain.md", ".claude/commands/kit/SKILL.md"], "Ship it."))
    bodies = {row["name"]: row["tokens"] for row in repo.run_json("budget")["sources"] if row["loads"] == "on-invoke"}
    assert bodies["ship"] == bodies["kit"] > bodies["plain"]


def test_denied_skill_finding_reports_the_tokens_of_its_listing_entry(repo):
    report = repo.write(
        {SKILL: add_front_matter("description: Ships."), SETTINGS: {"permissions": {"deny": ["Skill(ship)"]}}}
    ).run_json()
    (listing_entry,) = (source for source in report["sources"] if source["loads"] == "launch")
    assert [finding["tokens"] for finding in report["findings"]] == [listing_entry["tokens"]]
