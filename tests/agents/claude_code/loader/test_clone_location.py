"""The loaded sources depend neither on the clone's absolute path nor on the placeholder for that path."""

from pathlib import Path

import pytest
from support import SETTINGS, Repo, make_lines, make_stub_server

FILES = {"CLAUDE.md": make_lines(20), "app/CLAUDE.md": "App notes.\n", "docs/a.md": make_lines(30, "Mind {}.")}


def build_exclusion_settings(pattern):
    if pattern.startswith("Read("):
        return {SETTINGS: {"permissions": {"deny": [pattern]}}}
    return {SETTINGS: {"claudeMdExcludes": [pattern]}}


def get_load_status(repo):
    """Return whether CLAUDE.md loads at launch, and whether the report lists anything as unmeasured."""
    report = repo.run_json()
    is_loaded = any(source["path"] == "CLAUDE.md" and source["loads"] == "launch" for source in report["sources"])
    return is_loaded, bool(report["unmeasured"])


@pytest.mark.parametrize(
    ("pattern", "is_loaded", "has_unmeasured"),
    [
        ("**/app/CLAUDE.md", True, False),
        ("**/dev/**", True, False),
        ("**/project/CLAUDE.md", True, True),
        ("/home/dev/app/CLAUDE.md", True, True),
        ("/home/**", True, True),
        ("/*/*/*/CLAUDE.md", True, True),
        ("!**/project/**", True, False),
        ("**/CLAUDE.md", False, False),
        ("/**/*/CLAUDE.md", False, False),
        ("**/{README,CLAUDE}.md", False, False),
        ("!**/keep.md", False, False),
        ("Read(//home/dev/**)", True, False),
        ("Read(~/.ssh/**)", True, False),
        ("Read(~/app/CLAUDE.md)", True, True),
        ("Read(~/**/*.md)", True, True),
        ("Read(//**/project/**)", True, True),
        ("Read(//**/claude.md)", False, False),
        ("Read(//**)", False, False),
    ],
)
def test_pattern_excludes_a_file_only_if_it_matches_at_every_clone_location(repo, pattern, is_loaded, has_unmeasured):
    assert get_load_status(repo.write(FILES | build_exclusion_settings(pattern))) == (is_loaded, has_unmeasured)


def test_clone_directory_name_does_not_change_tokens_sources_or_findings(tmp_path):
    files = FILES | build_exclusion_settings("**/app/CLAUDE.md")
    first, second = (Repo(tmp_path, name).write(files).run_json() for name in ("app", "shop"))
    assert [first[key] == second[key] for key in ("tokens", "sources", "findings")] == [True, True, True]
    assert (len(first["unmeasured"]), len(second["unmeasured"])) == (1, 0)


@pytest.mark.parametrize(
    "raw_path", ["../app/docs/a.md", "../project/docs/a.md", "/home/dev/app/docs/a.md", "~/app/docs/a.md"]
)
def test_import_that_may_reenter_the_repository_is_listed_as_unmeasured(repo, raw_path):
    report = repo.write(FILES | {"CLAUDE.md": f"@{raw_path}"}).run_json()
    assert "docs/a.md" not in [source["path"] for source in report["sources"]]
    assert [entry["name"] for entry in report["unmeasured"]] == [f"@{raw_path} in CLAUDE.md"]


@pytest.mark.parametrize("raw_path", ["../other/CLAUDE.md", "../docs/a.md", "~/.claude/mine.md"])
def test_import_that_cannot_reenter_the_repository_is_not_listed_as_unmeasured(repo, raw_path):
    assert repo.write(FILES | {"CLAUDE.md": f"@{raw_path}"}).run_json()["unmeasured"] == []


@pytest.mark.parametrize("target", ["../app/docs/a.md", "/home/dev/app/docs/a.md"])
def test_symlink_does_not_resolve_through_the_placeholder_root(repo, target):
    repo.write({"docs/a.md": make_lines(30), "CLAUDE.md": Path(target)})
    assert (repo.get_project_tokens(), repo.get_rule_ids()) == (0, ["unreadable-file"])


def test_published_plugin_server_starts_with_the_real_plugin_root(repo):
    server = make_stub_server("${CLAUDE_PLUGIN_ROOT}/db.json")
    repo.write({"p/.claude-plugin/plugin.json": {"name": "p"}, "p/.mcp.json": {"mcpServers": {"db": server}}})
    assert repo.write({"p/db.json": {"tools": [{"name": "query"}]}}).run("mcp", "snapshot", "--yes").returncode == 0
    assert "query" in repo.read("p/.ctxlint-mcp.json")
