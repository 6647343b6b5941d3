import contextlib
import json
import shlex
import socket
import subprocess
import sys
import time
from hashlib import sha256
from pathlib import Path

import needs
import pytest
from support import SETTINGS, Repo, format_stub_code, make_python_command, make_stub_server

from ctxlint.filesystem import paths

SNAPSHOT_FILE = ".ctxlint-mcp.json"
SERVER_DATA = {
    "tools": [{"name": "zap", "description": "Deletes a row. " * 30}, {"name": "add"}],
    "instructions": "Be kind.",
}
MARKER_SERVER = make_python_command("from pathlib import Path; Path('started').touch()")


def configure_servers(repo, **servers):
    return repo.write({".mcp.json": {"mcpServers": servers}})


def take_snapshot(repo, *arguments, **options):
    return repo.run("mcp", "snapshot", "--yes", *arguments, **options)


def make_shell_server(script):
    needs.skip_unless(needs.shell)
    return {"command": "sh", "args": ["-c", script]}


def wait_for_process_exit(pid_file):
    """Return whether the process whose id is in `pid_file` exits within 2.5 seconds."""
    for _ in range(50):
        state = subprocess.run(
            ["ps", "-o", "stat=", "-p", pid_file.read_text().strip()], capture_output=True, text=True
        ).stdout
        if not state.strip() or state.startswith("Z"):
            return True
        time.sleep(0.05)
    return False


def test_server_is_unmeasured_until_it_has_snapshot(repo):
    configure_servers(repo.write({"db.json": SERVER_DATA}), db=make_stub_server("db.json"))
    assert repo.run_json()["unmeasured"] == [
        {"kind": "mcp", "name": "db", "reason": "it has no snapshot; run `ctxlint mcp snapshot`"}
    ]
    assert take_snapshot(repo).returncode == 0
    snapshot_content = json.loads(repo.read(SNAPSHOT_FILE))
    assert (snapshot_content["version"], [tool["name"] for tool in snapshot_content["servers"]["db"]["tools"]]) == (
        1,
        ["add", "zap"],
    )
    deferred_token_count = repo.get_project_tokens()
    assert repo.run_json()["unmeasured"] == [] and "Deletes" not in repo.get_shown_text()
    assert (
        configure_servers(repo, db=make_stub_server("db.json", alwaysLoad=True)).get_project_tokens()
        > deferred_token_count + 150
    )
    assert repo.write({SETTINGS: {"permissions": {"deny": ["mcp__db"]}}}).get_rule_ids() == ["mcp-config"]


def test_no_server_starts_without_consent(repo):
    configure_servers(repo, db=MARKER_SERVER)
    for subcommand in ("check", "budget", "show"):
        repo.run(subcommand)
    for answer in ("n\n", ""):
        result = repo.run("mcp", "snapshot", stdin=answer, expected_status=2)
        assert shlex.join(MARKER_SERVER["args"]) in result.stderr
    assert not (repo.path / "started").exists()
    repo.run("mcp", "snapshot", stdin="y\n", expected_status=2)
    assert (repo.path / "started").exists()


def test_environment_variable_values_are_not_stored(repo):
    repo.write({"db.json": {"instructions": "{{env:DB_PASSWORD}} {{env:REGION}} {{env:MY_TOKEN}}"}})
    configure_servers(repo, db=make_stub_server("db.json", env={"DB_PASSWORD": "${GIVEN}", "REGION": "north-by-west"}))
    result = take_snapshot(repo, env={"GIVEN": "correct horse", "MY_TOKEN": "battery staple"})
    assert (
        not any(value in repo.read(SNAPSHOT_FILE) for value in ("horse", "north", "staple"))
        and "horse" not in result.stderr
    )
    assert "north-by-west" in repo.get_shown_text()


def test_user_scope_server_snapshot_is_stored_outside_repository(repo):
    repo.write({"db.json": SERVER_DATA, "~/.claude.json": {"mcpServers": {"mine": make_stub_server("db.json")}}})
    before = repo.read_all_files()
    assert take_snapshot(repo, "--user").returncode == 0
    assert repo.read_all_files() == before and "mcp__mine__zap" in repo.get_shown_text("--user")


def test_published_plugin_server_counts_toward_plugin_instead_of_project(repo):
    repo.write(
        {
            "db.json": SERVER_DATA,
            "kit/.claude-plugin/plugin.json": {"name": "kit"},
            "kit/.mcp.json": {"db": make_stub_server("db.json")},
        }
    )
    take_snapshot(repo)
    report = repo.run_json()
    assert (report["tokens"]["project"], report["unmeasured"]) == (0, []) and report["published"][0]["tokens"] > 20


@pytest.mark.parametrize(
    ("script", "expected_error"),
    [
        ("sleep 60 & echo $! >pid; trap '' TERM; wait", "no answer within 1 seconds"),
        ("echo $$ >pid; echo boom >&2; exit 3", "boom"),
    ],
)
def test_failed_server_keeps_snapshot_entry_and_leaves_no_process(repo, script, expected_error):
    take_snapshot(configure_servers(repo.write({"db.json": SERVER_DATA}), db=make_stub_server("db.json")))
    before = repo.read(SNAPSHOT_FILE)
    result = take_snapshot(configure_servers(repo, db=make_shell_server(script)), "--timeout", "1", expected_status=2)
    assert (result.returncode, expected_error in result.stdout, repo.read(SNAPSHOT_FILE)) == (2, True, before)
    assert wait_for_process_exit(repo.path / "pid") and repo.get_rule_ids() == ["stale-snapshot"]


def test_invalid_schema_drops_only_its_own_tool(repo):
    take_snapshot(
        configure_servers(
            repo.write({"db.json": {"tools": [{"name": "bad", "inputSchema": {}}, {"name": "good"}]}}),
            db=make_stub_server("db.json"),
        )
    )
    assert "mcp__db__good" in repo.get_shown_text() and "skips the tool db/bad" in repo.get_findings()[0]["message"]


def test_check_option_detects_changes_without_writing_snapshot(repo):
    take_snapshot(configure_servers(repo.write({"db.json": SERVER_DATA}), db=make_stub_server("db.json")))
    before = repo.read(SNAPSHOT_FILE)
    assert take_snapshot(repo, "--check").returncode == 0
    take_snapshot(repo.write({"db.json": {"tools": []}}), "--check", expected_status=1)
    take_snapshot(configure_servers(repo), "--check", expected_status=1)
    assert repo.read(SNAPSHOT_FILE) == before


def test_from_option_reads_saved_response_without_starting_servers(repo):
    reply = {"jsonrpc": "2.0", "id": 1, "result": {"tools": [{"name": "find", "inputSchema": {"type": "object"}}]}}
    configure_servers(repo, a=MARKER_SERVER, wiki={"type": "http", "url": "http://127.0.0.1:1/mcp"})
    repo.write({"reply.json": "\ufeff" + json.dumps(reply)})
    assert "--server" in repo.run("mcp", "snapshot", "--from", "reply.json", expected_status=2).stderr
    assert repo.run("mcp", "snapshot", "--from", "reply.json", "--server", "wiki").returncode == 0
    assert "mcp__wiki__find" in repo.get_shown_text() and not (repo.path / "started").exists()


def test_newer_or_symlinked_snapshot_is_never_overwritten(repo):
    configure_servers(
        repo.write({"db.json": SERVER_DATA, SNAPSHOT_FILE: {"version": 2}}), db=make_stub_server("db.json")
    )
    take_snapshot(repo, expected_status=2)
    assert repo.get_rule_ids() == ["stale-snapshot"] and repo.run_json()["unmeasured"]
    (repo.path / SNAPSHOT_FILE).unlink()
    take_snapshot(repo.write({SNAPSHOT_FILE: Path("../outside.json")}), expected_status=2)
    assert not (repo.path.parent / "outside.json").exists()


@contextlib.contextmanager
def run_remote_server(transport):
    """Start sdk_server.py with `transport`, and yield its URL."""
    command = [sys.executable, Path(__file__).with_name("sdk_server.py"), transport]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield f"http://127.0.0.1:{int(process.stdout.readline())}/mcp"
        finally:
            process.kill()


@pytest.mark.parametrize("transport", ["http", "sse"])
def test_remote_server_gets_configured_headers_and_all_pages_are_read(repo, transport):
    with run_remote_server(transport) as url:
        configure_servers(repo, wiki={"type": transport, "url": url, "headers": {"Authorization": "Bearer ${WIKI}"}})
        assert "HTTP 401" in take_snapshot(repo, expected_status=2).stdout
        assert "3 tools" in take_snapshot(repo, env={"WIKI": "open-sesame-42"}).stdout
    assert "Ask nicely" in repo.read(SNAPSHOT_FILE) and "sesame" not in repo.read(SNAPSHOT_FILE)


def test_unresponsive_remote_server_times_out(repo):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        configure_servers(repo, wiki={"type": "http", "url": f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"})
        assert "no answer within 1 seconds" in take_snapshot(repo, "--timeout", "1", expected_status=2).stdout


def test_server_receives_project_and_plugin_directory_variables(repo):
    server_data = {"instructions": "In {{env:CLAUDE_PROJECT_DIR}}, from {{env:CLAUDE_PLUGIN_ROOT}}, by {{env:FROM}}."}
    touch_code = "import os; open(os.environ['CLAUDE_PLUGIN_DATA'] + '/seen', 'w').close()"
    server = make_python_command(f"{touch_code}; {format_stub_code(make_stub_server('db.json'))}") | {
        "env": {"FROM": "${CLAUDE_PROJECT_DIR}/a"}
    }
    manifest = {"name": "kit", "mcpServers": {"db": server}}
    repo.write({"db.json": server_data, "~/.claude/skills/kit/.claude-plugin/plugin.json": manifest})
    assert take_snapshot(repo, "--user").returncode == 0
    project, home = repo.path.as_posix(), repo.home.as_posix()
    assert f"In {project}, from {home}/.claude/skills/kit, by {project}/a." in repo.get_shown_text("--user")
    take_snapshot(configure_servers(repo, own=make_stub_server("db.json")))
    assert project not in repo.read(SNAPSHOT_FILE) and "In /home/dev/app," in repo.get_shown_text()


def test_native_project_path_is_stored_as_env_reference(repo):
    """On Windows, the native path has backslashes, but CLAUDE_PROJECT_DIR has forward slashes."""
    take_snapshot(
        configure_servers(repo.write({"db.json": {"instructions": f"In {repo.path}."}}), db=make_stub_server("db.json"))
    )
    assert json.loads(repo.read(SNAPSHOT_FILE))["servers"]["db"]["instructions"] == "In {{env:CLAUDE_PROJECT_DIR}}."


def test_user_scope_snapshot_is_shared_across_projects_and_local_scope_is_not(repo):
    other_repo = Repo(repo.path.parent, "other")
    local_config = {"mcpServers": {"local": make_stub_server("db.json")}}
    state = {
        "mcpServers": {"mine": make_stub_server("db.json")},
        "projects": {str(repo.path): local_config, str(other_repo.path): local_config},
    }
    take_snapshot(repo.write({"db.json": SERVER_DATA, "~/.claude.json": state}), "--user")
    assert "mcp__mine__zap" in other_repo.get_shown_text("--user")
    assert [item["name"] for item in other_repo.run_json("check", "--user")["unmeasured"]] == ["local"]


def test_user_scope_server_entry_in_per_project_state_file_is_still_read(repo):
    project_hash = sha256(json.dumps(paths.from_native(str(repo.path))).encode()).hexdigest()[:16]
    snapshot_content = {"version": 1, "servers": {"mine": {"config": "", "tools": [], "instructions": "Be brief."}}}
    repo.write({f"~/.local/state/ctxlint/mcp-{project_hash}.json": snapshot_content, "db.json": SERVER_DATA})
    repo.write({"~/.claude.json": {"mcpServers": {"mine": make_stub_server("db.json")}}})
    assert "Be brief." in repo.get_shown_text("--user")
    take_snapshot(repo, "--user")
    assert "Be kind." in repo.get_shown_text("--user")


@needs.shell
def test_headers_helper_runs_only_after_consent_and_its_headers_are_not_stored(repo):
    helper = 'echo "$CLAUDE_CODE_MCP_SERVER_NAME:$MY_TOKEN" >ran; cat login.json'
    with run_remote_server("http") as url:
        configure_servers(
            repo, wiki={"type": "http", "url": url, "headers": {"authorization": "old"}, "headersHelper": helper}
        )
        assert (
            helper in repo.run("mcp", "snapshot", stdin="n\n", expected_status=2).stderr
            and "ran" not in repo.read_all_files()
        )
        assert "its headersHelper failed" in take_snapshot(repo, expected_status=2).stdout
        repo.write({"login.json": {"Authorization": "Bearer open-sesame-42"}})
        assert "3 tools" in take_snapshot(repo, env={"MY_TOKEN": "kept back"}).stdout
    assert (
        repo.read("ran") == "wiki:\n"
        and "Ask nicely" in repo.read(SNAPSHOT_FILE)
        and "sesame" not in repo.read(SNAPSHOT_FILE)
    )
