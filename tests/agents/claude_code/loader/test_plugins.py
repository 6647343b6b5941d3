"""Which plugin each source belongs to, and the findings for a plugin that Claude Code rejects."""

import random

import pytest
from support import add_front_matter, make_stub_server

from ctxlint.agents import DEFAULT_AGENT
from ctxlint.agents.claude_code.loader.context_loader import load_context
from ctxlint.filesystem.workspace import Workspace
from ctxlint.model.environment import Project
from ctxlint.model.request import LoadRequest
from ctxlint.parsers.version_ranges import satisfies_range

MARKETPLACE = ".claude-plugin/marketplace.json"
MANIFEST = "kit/.claude-plugin/plugin.json"
TEXT_WITH_DESCRIPTION = add_front_matter("description: Does it.")


def install_plugin(repo, manifest=None, entry=None):
    """Write and enable the plugin `kit@shop`. `manifest` and `entry` add to its manifest and marketplace entry."""
    source = {"source": "directory", "path": str(repo.path)}
    settings = {"enabledPlugins": {"kit@shop": True}, "extraKnownMarketplaces": {"shop": {"source": source}}}
    marketplace_entry = {"name": "kit", "source": "./kit", **(entry or {})}
    return repo.write(
        {
            "~/.claude/settings.json": settings,
            MARKETPLACE: {"name": "shop", "owner": {"name": "Shop"}, "plugins": [marketplace_entry]},
            MANIFEST: {"name": "kit", **(manifest or {})},
            "kit/skills/ship/SKILL.md": TEXT_WITH_DESCRIPTION,
        }
    )


def get_invalid_plugin_messages(repo, *arguments):
    return [finding["message"] for finding in repo.get_findings(*arguments) if finding["rule"] == "invalid-plugin"]


def test_each_source_is_attributed_to_the_plugin_that_provides_it(repo, monkeypatch):
    manifest = {"settings": {"agent": "lead"}, "mcpServers": {"db": make_stub_server("db.json")}}
    install_plugin(repo, manifest | {"commands": {"about": {"content": "Say what it is.", "description": "About."}}})
    repo.write(
        {
            "db.json": {"instructions": "Ask first.", "tools": [{"name": "query"}]},
            "kit/agents/lead.md": add_front_matter("name: lead\ndescription: Leads."),
            ".claude/commands/kit/own.md": TEXT_WITH_DESCRIPTION,
            "~/.claude/skills/folder/.claude-plugin/plugin.json": {"name": "tools"},
            "~/.claude/skills/folder/SKILL.md": TEXT_WITH_DESCRIPTION,
            "~/.claude/skills/folder/skills/cut/SKILL.md": TEXT_WITH_DESCRIPTION,
        }
    )
    repo.run("mcp", "snapshot", "--user", "--yes")
    monkeypatch.setattr("os.environ", repo.env)
    with Workspace() as workspace:
        sources = load_context(
            Project(workspace, str(repo.path), DEFAULT_AGENT).create_user_environment(),
            LoadRequest(is_launch_only=True),
        ).sources
    assert {(source.name, source.plugin) for source in sources if source.path} == {
        ("kit:ship", "kit@shop"),
        ("kit:about", "kit@shop"),
        ("kit:lead", "kit@shop"),
        ("plugin:kit:db", "kit@shop"),
        ("mcp__plugin_kit_db__query", "kit@shop"),
        ("kit:own", ""),
        ("folder", "tools@skills-dir"),
        ("tools:cut", "tools@skills-dir"),
    }


@pytest.mark.parametrize(
    ("manifest", "entry", "expected_message"),
    [
        ({"name": "my kit"}, {}, "without spaces"),
        ({"commands": {"about": {}}}, {}, "either a `source` or a `content`"),
        ({}, {"source": "kit"}, "`source` must be a path that starts with `./`"),
        ({}, {"strict": False, "skills": ["./skills"]}, "may not list `skills`"),
        ({"dependencies": [{"name": "base", "version": "^2"}]}, {}, "it needs base ^2"),
    ],
)
def test_invalid_plugin_is_not_loaded_and_its_finding_gives_the_reason(repo, manifest, entry, expected_message):
    install_plugin(repo, manifest, entry)
    [message] = get_invalid_plugin_messages(repo, "--user")
    assert expected_message in message
    assert "kit:ship" not in repo.get_shown_text("--user")


def test_inline_manifest_command_is_not_checked_or_fixed_as_a_file(repo):
    content = "---\nwhen-to-use: Always\ndescription: About.\n---\nSay what it is."
    install_plugin(repo, {"commands": {"about": {"content": content}}}).commit()
    files_before = repo.read_all_files()
    assert "kit:about" in repo.get_shown_text("--user")
    assert repo.get_findings() == []
    repo.run("check", "--fix")
    assert repo.read_all_files() == files_before


@pytest.mark.parametrize("seed", range(6))
def test_malformed_manifest_and_marketplace_values_do_not_crash(repo, seed):
    rng = random.Random(seed)
    keys = "skills commands agents workflows outputStyles hooks mcpServers settings dependencies userConfig source"
    values = [None, 1, "", "./", [], [None], [[]], {}, {"a": None}, {"a": {"source": 1, "content": "\ud800"}}, [{}]]
    marketplace_entries = []
    for index in range(40):
        name, malformed_field = f"p{index}", {rng.choice(keys.split()): rng.choice(values)}
        is_in_entry = rng.random() < 0.5
        marketplace_entries.append({"name": name, "source": f"./{name}", **(malformed_field if is_in_entry else {})})
        repo.write({f"{name}/.claude-plugin/plugin.json": {"name": name, **({} if is_in_entry else malformed_field)}})
    install_plugin(repo).write(
        {
            MARKETPLACE: {"name": "shop", "owner": {"name": "Shop"}, "plugins": marketplace_entries},
            ".claude/settings.json": {
                "enabledPlugins": {f"{entry['name']}@shop": True for entry in marketplace_entries}
            },
        }
    )
    assert get_invalid_plugin_messages(repo, "--user")


@pytest.mark.parametrize(
    ("version_range", "matching_version", "other_version"),
    [
        ("^1.2.0", "1.9.0", "2.0.0"),
        ("^0.2.1", "0.2.9", "0.3.0"),
        ("~1.2", "1.2.7", "1.3.0"),
        (">= 1.2 <3", "2.9.9", "1.1.9"),
        ("1.x || 3.0.0 - 3.4", "3.4.8", "2.0.0"),
        ("*", "0.0.1", ""),
        (">=0.1", "1.0.0", "1.0.0-beta"),
        ("^2.0.0-0", "2.0.0-beta.1", "3.0.0"),
    ],
)
def test_version_range_accepts_only_matching_versions(version_range, matching_version, other_version):
    assert satisfies_range(matching_version, version_range)
    assert not satisfies_range(other_version, version_range)
