"""Behavior that differs between Linux, macOS and Windows: streams, drives, path formats and case sensitivity."""

import os
import subprocess

import needs
import pytest
from support import RULE, add_front_matter, make_lines
from transcript import Transcript


def lowercase_drive_letter(path):
    """Return `path` with a lowercase drive letter, as VS Code records it."""
    drive, path_without_drive = os.path.splitdrive(path)
    return drive.lower() + path_without_drive


def test_stdout_can_be_redirected_to_the_null_device(repo):
    with open(os.devnull, "w") as null_device:
        options = {"capture_output": False, "stdout": null_device, "stderr": subprocess.PIPE}
        assert repo.write({"CLAUDE.md": "Short."}).run(expected_status=0, **options).stderr == ""
        assert repo.write({"CLAUDE.md": make_lines(300)}).run(expected_status=1, **options).stderr == ""


def test_piped_output_keeps_chinese_text_and_has_no_color(repo):
    output = repo.write({"CLAUDE.md": "请先运行测试"}).get_shown_text()
    assert "请先运行测试" in output and "\x1b" not in output
    assert "没有" in repo.run("没有", expected_status=2).stderr


def test_user_scope_loads_a_project_rule_once(repo):
    repo.write({RULE: "ONCE", "CLAUDE.md": "Short."})
    assert repo.get_shown_text("--user").count("ONCE") == 1
    assert repo.get_project_tokens("--user") > 0


def test_project_scoped_plugin_is_found_with_a_lowercase_drive_letter(repo):
    marketplace_directory, install_directory = repo.home / "market", repo.home / "copy"
    installation = {
        "scope": "project",
        "projectPath": lowercase_drive_letter(repo.path),
        "installPath": str(install_directory),
    }
    known_marketplace = {"source": {"source": "github", "repo": "a/b"}, "installLocation": str(marketplace_directory)}
    marketplace_manifest = {"name": "shop", "owner": {"name": "Shop"}, "plugins": [{"name": "kit", "source": "./kit"}]}
    repo.write(
        {
            "~/.claude/settings.json": {"enabledPlugins": {"kit@shop": True}},
            "~/.claude/plugins/known_marketplaces.json": {"shop": known_marketplace},
            "~/.claude/plugins/installed_plugins.json": {"version": 2, "plugins": {"kit@shop": [installation]}},
            "~/market/.claude-plugin/marketplace.json": marketplace_manifest,
            "~/copy/skills/ship/SKILL.md": add_front_matter("description: FROM_PLUGIN"),
        }
    )
    assert "FROM_PLUGIN" in repo.get_shown_text("--user")


def test_external_import_approval_is_found_with_a_lowercase_drive_letter(repo):
    projects = {lowercase_drive_letter(repo.path): {"hasClaudeMdExternalIncludesApproved": True}}
    repo.write({"CLAUDE.md": "@~/notes.md", "~/notes.md": "APPROVED", "~/.claude.json": {"projects": projects}})
    assert "APPROVED" in repo.get_shown_text("--user")


def test_session_is_found_with_a_lowercase_drive_letter(repo):
    assert (
        Transcript(repo, working_directory=lowercase_drive_letter(repo.path))
        .add_reply("a", output=10)
        .run_sessions_report()["requests"]
        == 1
    )


def test_session_can_reference_a_memory_file_on_another_drive(repo):
    files = [{"path": r"Q:\Users\me\.claude\CLAUDE.md", "content": make_lines(20)}]
    session = Transcript(repo).add_record("attachment", attachment={"type": "instructions", "files": files})
    assert session.add_reply("a", write=9000).add_reply("b", read=9000).run_sessions_report()["requests"] == 2


@pytest.mark.parametrize("name", ["claude.md", "api/claude.md", ".claude/skills/ship/skill.md"])
def test_lowercase_file_name_loads_only_in_user_scope_on_a_case_insensitive_disk(repo, name):
    repo.write({name: add_front_matter("description: Ships.")})

    def get_loaded_paths(*arguments):
        sources = repo.run_json("budget", *arguments)["sources"]
        return {source["path"] for source in sources if source["path"] and source["loads"] != "never"}

    assert get_loaded_paths() == set()
    assert get_loaded_paths("--user") == ({name} if needs.IS_CASE_INSENSITIVE else set())


def test_imports_that_differ_only_in_case_load_the_file_once(repo):
    repo.write({"CLAUDE.md": "@notes.md @NOTES.md", "notes.md": "ONCE"})
    assert repo.get_shown_text("--user").count("ONCE") == 1


@needs.windows
def test_project_path_can_have_the_extended_length_prefix(repo):
    repo.write({"CLAUDE.md": "Short.", RULE: "Brief."})
    assert repo.get_project_tokens(rf"\\?\{repo.path}") == repo.get_project_tokens() > 0


def test_settings_can_exclude_a_file_by_absolute_path(repo):
    drive, path_without_drive = os.path.splitdrive(repo.path.as_posix())
    permission_path = f"/{drive[0].lower()}{path_without_drive}" if drive else path_without_drive
    settings = {
        "claudeMdExcludes": [f"{repo.path.as_posix()}/CLAUDE.md"],
        "permissions": {"deny": [f"Read(/{permission_path}/{RULE})"]},
    }
    repo.write({"CLAUDE.md": "EXCLUDED", RULE: "DENIED", "CLAUDE.local.md": "INCLUDED"})
    output = repo.write({"~/.claude/settings.json": settings}).get_shown_text("--user")
    assert "INCLUDED" in output and "EXCLUDED" not in output and "DENIED" not in output
