"""The plugin, and `ctxlint feedback` as its hook runs it."""

import json
from pathlib import Path

import needs
import pytest
from support import ROOT, add_front_matter, make_lines

MEMORY_FILE = "CLAUDE.md"
INSTRUCTION = "Invoices are rounded once, at the total, and refunds go back to the original card.\n"
# Windows has no POSIX shell, so there the tests run the command that the hook's script calls.
HOOK_COMMAND = ["ctxlint", "feedback"] if needs.IS_WINDOWS else ["/bin/sh", str(ROOT / "plugin/hooks/feedback.sh")]


def send_edit_event(repo, path, old_text, new_text, env=None, cwd=".", uses_script=False):
    """Write `new_text` to `path`, and return the hook's JSON response. `old_text` is None for a new file.

    With `uses_script`, the event goes through the hook's shell script, and otherwise directly to `ctxlint feedback`.
    """
    event = {
        "cwd": str(repo.path / cwd),
        "tool_name": "Write",
        "tool_input": {"file_path": str(repo.write({path: new_text}).path / path)},
        "tool_response": {"originalFile": old_text},
    }
    options = {"stdin": json.dumps(event), "env": env, "cwd": cwd}
    result = repo.call(*HOOK_COMMAND, **options) if uses_script else repo.run("feedback", **options)
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout or "{}")


def get_feedback(repo, *arguments, env=None, **options):
    response = send_edit_event(repo, *arguments, env={"CTXLINT_DEBUG": "1"} | (env or {}), **options)
    return response.get("hookSpecificOutput", {}).get("additionalContext", "")


@pytest.mark.parametrize("path", [MEMORY_FILE, ".claude/rules/a.md", "CLAUDE.local.md", "../home/.claude/CLAUDE.md"])
def test_edit_over_line_limit_gets_three_lines_of_feedback(repo, path):
    feedback = get_feedback(repo, path, make_lines(199), make_lines(203), uses_script=True).split("\n")
    assert len(feedback) == 3 and "tokens to every request" in feedback[0] and "3 over the limit of 200" in feedback[1]


def test_new_file_imported_at_launch_is_reported(repo):
    assert "max-lines" in get_feedback(repo.write({MEMORY_FILE: "@docs/a.md\n"}), "docs/a.md", None, make_lines(203))


IMPORT_LINE = "@../docs/a.md\n"
PATHS_FIELD = "paths: ['**/*.py']"
# Each value is the files of a project, and the path of an edit to a file that they load.
INDIRECT_LOADS = {
    "nested CLAUDE.md": ({"api/CLAUDE.md": IMPORT_LINE}, "docs/a.md"),
    "nested .claude/CLAUDE.md": ({"api/.claude/CLAUDE.md": "@../../docs/a.md\n"}, "docs/a.md"),
    "nested AGENTS.md": ({"api/AGENTS.md": IMPORT_LINE}, "docs/a.md"),
    "nested rule": ({"api/.claude/rules/r.md": "@../../../docs/a.md\n"}, "docs/a.md"),
    "scoped rule": ({".claude/rules/r.md": add_front_matter(PATHS_FIELD, "@../../docs/a.md\n")}, "docs/a.md"),
    "nested scoped rule": (
        {"api/.claude/rules/r.md": add_front_matter(PATHS_FIELD, "@../../../docs/a.md\n")},
        "docs/a.md",
    ),
    "transitive": ({"api/CLAUDE.md": "@b.txt\n", "api/b.txt": IMPORT_LINE}, "docs/a.md"),
    "BOM, CRLF and Chinese": ({"接口/CLAUDE.md": "\ufeff# 接口\r\n\r\n@./说明.md\r\n"}, "接口/说明.md"),
    "text import": ({"api/CLAUDE.md": "@a.txt\n"}, "api/a.txt"),
    "data import at launch": ({MEMORY_FILE: "@a.yaml\n"}, "a.yaml"),
    "CLAUDE.local.md": ({"CLAUDE.local.md": "@docs/a.md\n", ".gitignore": "CLAUDE.local.md\n"}, "docs/a.md"),
    "symlinked memory file, by target": ({"api/CLAUDE.md": Path("../docs/a.md")}, "docs/a.md"),
    "symlinked memory file, by link": ({"docs/a.md": "", "api/CLAUDE.md": Path("../docs/a.md")}, "api/CLAUDE.md"),
    "symlinked import": ({"api/CLAUDE.md": "@b.md\n", "api/b.md": Path("../docs/a.md")}, "docs/a.md"),
    "symlinked rules directory": ({"api/.claude/rules": Path("../../docs")}, "docs/a.md"),
}


@pytest.mark.parametrize(("files", "path"), INDIRECT_LOADS.values(), ids=INDIRECT_LOADS)
def test_edit_to_imported_or_symlinked_file_is_reported(repo, files, path):
    assert "max-lines" in get_feedback(repo.write(files), path, make_lines(10), make_lines(250))
    assert get_feedback(repo, "notes/unrelated.md", None, make_lines(250)) == ""


def test_edit_to_import_with_own_scope_is_reported(repo):
    repo.write({".claude/rules/r.md": add_front_matter(PATHS_FIELD, "@../../docs/a.md\n")})
    assert "max-lines" in get_feedback(
        repo, "docs/a.md", add_front_matter(PATHS_FIELD), add_front_matter(PATHS_FIELD, make_lines(250))
    )


@pytest.mark.parametrize("link", [".mcp.json", ".claude/settings.json"])
@pytest.mark.parametrize("edits_link", [True, False])
def test_edit_to_symlinked_json_file_is_reported(repo, link, edits_link):
    repo.write({"shared.json": "{}", link: Path("../" * link.count("/") + "shared.json")})
    assert link in get_feedback(repo, link if edits_link else "shared.json", "{}", "{,}")


@pytest.mark.parametrize("project_directory", [None, ".", "sub"])
@pytest.mark.parametrize("importer", [MEMORY_FILE, "api/CLAUDE.md", "sub/CLAUDE.md"])
def test_edit_is_reported_from_subdirectory(repo, project_directory, importer):
    repo.write({"sub/main.py": "", importer: "@docs/a.md\n" if importer == MEMORY_FILE else IMPORT_LINE})
    env = {"CLAUDE_PROJECT_DIR": str(repo.path / project_directory)} if project_directory else {}
    assert "max-lines" in get_feedback(repo, "docs/a.md", make_lines(10), make_lines(250), env=env, cwd="sub")


def test_import_of_excluded_memory_file_is_not_reported(repo):
    assert "max-lines" in get_feedback(repo.write({"api/CLAUDE.md": IMPORT_LINE}), "docs/a.md", None, make_lines(250))
    repo.write({".claude/settings.json": {"claudeMdExcludes": ["**/api/CLAUDE.md"]}})
    assert get_feedback(repo, "docs/a.md", None, make_lines(250)) == ""


def test_hook_conditions_start_with_wildcard():
    """In Claude Code 2.1.361, `Edit(.mcp.json)` does not match after `cd sub`, and `Edit(**/.mcp.json)` does."""
    (group,) = json.loads((ROOT / "plugin/hooks/hooks.json").read_bytes())["hooks"]["PostToolUse"]
    conditions = {hook["if"] for hook in group["hooks"]}
    assert {"Edit(**/.mcp.json)", "Write(**/.mcp.json)"} <= conditions
    assert all(condition.startswith(("Edit(*", "Write(*")) for condition in conditions)


@pytest.mark.parametrize("path", [MEMORY_FILE, ".claude/rules/a.md"])
def test_duplicate_instruction_feedback_names_original_line(repo, path):
    old_text = f"# Shop\n\n{INSTRUCTION}"
    feedback = get_feedback(
        repo.write({MEMORY_FILE: old_text}),
        path,
        old_text if path == MEMORY_FILE else None,
        f"{old_text}\n{INSTRUCTION}" if path == MEMORY_FILE else INSTRUCTION,
    )
    assert 'repeats what "CLAUDE.md:3" already says' in feedback


@pytest.mark.parametrize(
    ("path", "old_text", "new_text"),
    [
        (MEMORY_FILE, make_lines(10), make_lines(12)),
        (MEMORY_FILE, make_lines(250), make_lines(240)),
        (
            MEMORY_FILE,
            f"@gone.md\n\n{INSTRUCTION}\n{INSTRUCTION}",
            f"Be brief.\n\n@gone.md\n\n{INSTRUCTION}\n{INSTRUCTION}",
        ),
        ("docs/a.md", None, make_lines(300)),
        ("a.py", None, make_lines(300)),
    ],
    ids=["small", "shorter", "preexisting-findings", "other-markdown", "code"],
)
def test_edit_without_new_or_worse_finding_gets_no_feedback(repo, path, old_text, new_text):
    assert get_feedback(repo.write({MEMORY_FILE: make_lines(250)}), path, old_text, new_text) == ""
    assert "max-lines" in get_feedback(repo, MEMORY_FILE, make_lines(10), make_lines(250)), (
        "an edit over the limit should get feedback"
    )


def test_file_name_cannot_inject_lines_or_tags_into_feedback(repo):
    feedback = get_feedback(repo, '.claude/rules/<b>"\n.md', None, add_front_matter("globs: a/**", make_lines(250)))
    assert len(feedback.split("\n")) == 3 and "<b>" not in feedback


@pytest.mark.parametrize("event_text", ["", "[]", "{}", '{"tool_input": {"file_path": 3}}'])
def test_malformed_event_exits_0_without_output(repo, event_text):
    result = repo.run("feedback", "--odd", stdin=event_text)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert "max-lines" in get_feedback(repo, MEMORY_FILE, None, make_lines(250)), "a valid event should get feedback"


@needs.shell
def test_hook_reports_missing_ctxlint_only_for_instruction_file_edits(repo):
    assert (
        "not installed"
        in send_edit_event(repo, MEMORY_FILE, "", "x", env={"PATH": "/usr/bin:/bin"}, uses_script=True)["systemMessage"]
    )
    assert send_edit_event(repo, "notes.md", "", "x", env={"PATH": "/usr/bin:/bin"}, uses_script=True) == {}


def test_plugin_adds_no_tokens_at_launch(repo):
    marketplaces = {"ctxlint": {"source": {"source": "directory", "path": str(ROOT)}, "installLocation": str(ROOT)}}
    repo.write({"~/.claude/plugins/known_marketplaces.json": marketplaces})
    repo.write({"~/.claude/settings.json": {"enabledPlugins": {"ctxlint@ctxlint": True}}})
    report = repo.run_json("budget", "--user")
    assert report["tokens"]["user"] == 0 and "ctxlint:slim" in json.dumps(report)


def test_slim_skill_has_the_install_command_of_the_readme():
    skill_text, readme_text = (
        (ROOT / path).read_text(encoding="utf-8") for path in ("plugin/skills/slim/SKILL.md", "README.md")
    )
    assert "`pip install .`" in skill_text and "pip install . " in readme_text
