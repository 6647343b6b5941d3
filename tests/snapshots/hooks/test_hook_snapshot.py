"""`ctxlint hooks snapshot`, and how audits use the snapshot file."""

import json
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import needs
import pytest
from hook_cases import (
    USER_PROMPT_SUBMIT,
    make_cat_hook,
    make_command_hook,
    make_context_output,
    make_echo_hook,
    make_hooks_config,
    make_portable_hook,
    make_seq_hook,
    make_settings_file,
    make_touch_hook,
)
from support import SETTINGS, make_lines, make_random_text

SNAPSHOT_FILE = ".ctxlint-hooks.json"


def take_snapshot(repo, *arguments, **options):
    return repo.run("hooks", "snapshot", "--yes", *arguments, **options)


def get_hook_sources(report):
    return [source for source in report["sources"] if source["kind"] == "hook"]


def wait_for_process_exit(repo):
    """Return whether the process whose id is in the file `pid` exits within 2.5 seconds."""
    for _ in range(50):
        state = repo.call("ps", "-o", "stat=", "-p", repo.read("pid").strip()).stdout
        if not state.strip() or state.startswith("Z"):
            return True
        time.sleep(0.05)
    return False


def test_session_start_hook_counts_toward_budget_and_prompt_hook_does_not(repo):
    hooks = make_hooks_config(make_cat_hook("a.md")) | make_hooks_config(
        make_cat_hook("a.md"), event=USER_PROMPT_SUBMIT
    )
    repo.write(
        {SETTINGS: {"hooks": hooks}, "a.md": make_lines(50), ".ctxlint.yaml": "rules: {project-tokens: {limit: 300}}"}
    )
    assert repo.get_rule_ids() == []
    assert "with every prompt, new" in take_snapshot(repo).stdout
    report = repo.run_json()
    start_hook, prompt_hook = get_hook_sources(report)
    assert (start_hook["name"], start_hook["loads"], prompt_hook["loads"]) == (
        "SessionStart a.md",
        "launch",
        "on-prompt",
    )
    assert report["tokens"]["project"] == start_hook["tokens"] and repo.get_rule_ids() == ["project-tokens"]


def test_no_hook_runs_without_consent(repo):
    repo.write({SETTINGS: {"hooks": make_hooks_config(make_touch_hook("ran")), "env": {"BASH_ENV": "setup.sh"}}})
    for subcommand in ("check", "budget", "show"):
        repo.run(subcommand)
    for reply in ("n\n", ""):
        result = repo.run("hooks", "snapshot", stdin=reply, expected_status=2)
        assert re.search(r"SessionStart.* \"?ran\b", result.stderr)
        assert "BASH_ENV=setup.sh" in result.stderr
    assert list(repo.read_all_files()) == [SETTINGS]
    repo.run("hooks", "snapshot", stdin="y\n")
    assert "ran" in repo.read_all_files()


@needs.shell
def test_hook_output_is_not_stored_and_secrets_are_masked(repo):
    secret = make_random_text(24)
    repo.write(
        make_settings_file(
            f"echo Confidential words --token {secret}", f'API_KEY="{secret}"; echo $API_KEY >&2; exit 1'
        )
    )
    result = take_snapshot(repo, expected_status=2)
    assert "stderr: [masked]" in result.stdout and "Confidential" not in repo.read(SNAPSHOT_FILE)
    assert secret not in result.stdout + result.stderr + repo.read(SNAPSHOT_FILE) + repo.run("budget", "--all").stdout


@pytest.mark.parametrize(
    "command_line", ["true --token; touch ran", "true --token\ntouch ran", 'true --token "$(touch ran)"']
)
def test_consent_prompt_does_not_mask_executable_commands(repo, command_line):
    assert (
        "touch ran" in repo.write(make_settings_file(command_line)).run("hooks", "snapshot", expected_status=2).stderr
    )


@needs.shell
def test_hook_receives_event_json_working_directory_and_environment(repo):
    script = 'cat >event; echo "$PWD $CLAUDE_PROJECT_DIR $REGION" >seen; echo A=1 >>"$CLAUDE_ENV_FILE"'
    hooks = make_hooks_config(script, make_command_hook("touch", args=["${CLAUDE_PROJECT_DIR}/$HOME and more"]))
    repo.write(
        {
            f"app/{SETTINGS}": {
                "hooks": hooks | make_hooks_config("cat >prompt", event=USER_PROMPT_SUBMIT),
                "env": {"REGION": "north"},
            }
        }
    )
    assert take_snapshot(repo, "app").returncode == 0
    working_directory, event = repo.path / "app", json.loads(repo.read("app/event"))
    assert (event["hook_event_name"], event["source"], event["cwd"]) == (
        "SessionStart",
        "startup",
        str(working_directory),
    )
    assert repo.read("app/seen") == f"{working_directory} {working_directory} north\n"
    assert json.loads(repo.read("app/prompt"))["prompt"]
    assert {"app/$HOME and more", f"app/{SNAPSHOT_FILE}"} <= set(repo.read_all_files())


def test_printed_project_path_is_counted_as_placeholder_path(repo):
    print_working_directory = make_portable_hook("pwd", "import os; print(os.getcwd())")
    print_project_directory = make_portable_hook(
        "echo $CLAUDE_PROJECT_DIR", "import os; print(os.environ['CLAUDE_PROJECT_DIR'])"
    )
    take_snapshot(
        repo.write(
            make_settings_file(print_working_directory, print_project_directory, make_echo_hook("/home/dev/app"))
        )
    )
    first, second, third = get_hook_sources(repo.run_json())
    assert first["tokens"] == second["tokens"] == third["tokens"]


@needs.windows
@pytest.mark.parametrize("git", ["cmd/git.cmd", "mingw64/bin/git.cmd"])
def test_shell_hook_runs_in_git_bash_on_windows(repo, tmp_path, git):
    """A copy of python.exe is the stub for bash.exe, since both run the argument of `-c`."""
    repo.write(make_settings_file("import sys; open('shell', 'w').write(sys.executable)") | {f"../Git/{git}": ""})
    bash, home = tmp_path / "Git/bin/bash.exe", Path(sys.base_prefix)
    bash.parent.mkdir()
    shutil.copy(home / "python.exe", bash)
    env = {"PATH": f"{(tmp_path / 'Git' / git).parent};{home};{repo.env['PATH']}", "PYTHONHOME": str(home)}
    assert take_snapshot(repo, env=env).returncode == 0 and bash.samefile(repo.read("shell"))
    take_snapshot(repo, env=env | {"CLAUDE_CODE_GIT_BASH_PATH": str(home / "python.exe")})
    assert (home / "python.exe").samefile(repo.read("shell"))


@needs.shell
@pytest.mark.parametrize(
    ("hook", "expected_error"),
    [
        ("sleep 60 & echo $! >pid; trap '' TERM; wait", "no answer within 1 seconds"),
        ("echo $$ >pid; exec yes", "no answer within 1 seconds"),
        (make_command_hook("echo $$ >pid; sleep 60", timeout=0.5), "its own `timeout`"),
        ("echo $$ >pid; no-such-program", "not found"),
    ],
)
def test_failed_hook_keeps_snapshot_entry_and_leaves_no_process(repo, hook, expected_error):
    take_snapshot(repo.write(make_settings_file(make_echo_hook("Hello"))))
    before = repo.read(SNAPSHOT_FILE)
    result = take_snapshot(repo.write(make_settings_file(hook)), "--timeout", "1", expected_status=2)
    assert (result.returncode, expected_error in result.stdout, repo.read(SNAPSHOT_FILE)) == (2, True, before)
    assert wait_for_process_exit(repo) and repo.get_rule_ids() == ["stale-snapshot"]


@needs.shell
def test_background_child_process_is_killed_without_waiting(repo):
    assert (
        "tokens at launch"
        in take_snapshot(repo.write(make_settings_file("echo Hello; sleep 60 & echo $! >pid"))).stdout
    )
    assert wait_for_process_exit(repo)


@needs.signals
def test_sigterm_kills_running_hooks_and_writes_no_snapshot(repo):
    repo.write(make_settings_file("sleep 60 & echo $! >started; mv started pid; wait"))
    # A background job of a shell script ignores SIGINT.
    command = ["sh", "-c", "trap '' INT; exec ctxlint hooks snapshot --yes"]
    with subprocess.Popen(command, cwd=repo.path, env=repo.env, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (repo.path / "pid").exists():
            time.sleep(0.05)
        process.send_signal(signal.SIGTERM)
        assert "interrupted" in process.stderr.read()
    assert wait_for_process_exit(repo) and SNAPSHOT_FILE not in repo.read_all_files()


def test_blocking_prompt_hooks_and_unstartable_command_are_reported_as_failed(repo):
    repo.write({"a.json": make_context_output("No", USER_PROMPT_SUBMIT, decision="block")})
    hooks = make_settings_file(
        make_portable_hook("exit 2", "sys.exit(2)"),
        make_cat_hook("a.json"),
        make_echo_hook("\0"),
        event=USER_PROMPT_SUBMIT,
    )
    result = take_snapshot(repo.write(hooks), "--format", "json", expected_status=2)
    assert [hook["status"] for hook in json.loads(result.stdout)["hooks"]] == ["failed"] * 3
    assert len(repo.run_json()["unmeasured"]) == 3


SCRIPTS = {
    "my hooks/start.sh": 'HERE=$(dirname "$0")\n. "$HERE/lib.sh"\ncat notes/a.md # README.md\necho ran >> log.txt\n',
    "my hooks/lib.sh": "echo Hello\n",
    "notes/a.md": "A note.\n",
    "README.md": "",
    "log.txt": "",
}


@needs.shell
@pytest.mark.parametrize(
    ("command_line", "changed_path"),
    [
        ('sh "$CLAUDE_PROJECT_DIR/my hooks/start.sh"', "my hooks/start.sh"),
        ('sh "${CLAUDE_PROJECT_DIR:-.}/my hooks/start.sh" 2>>log.txt', "my hooks/lib.sh"),
        ("sh 'my hooks/start.sh'", "notes/a.md"),
        ('echo "$(cat "$(git rev-parse --show-toplevel)"/notes/a.md)"', "notes/a.md"),
        ("cd notes && cat *.md", "notes/a.md"),
    ],
)
def test_changed_hook_dependency_makes_snapshot_stale_but_line_endings_do_not(repo, command_line, changed_path):
    assert take_snapshot(repo.write(SCRIPTS | make_settings_file(command_line))).returncode == 0
    repo.write({changed_path: SCRIPTS[changed_path].replace("\n", "\r\n"), "README.md": "New", "log.txt": "New"})
    assert repo.get_rule_ids() == repo.get_rule_ids("--user") == []
    assert repo.write({changed_path: SCRIPTS[changed_path] + "\necho More\n"}).get_rule_ids() == ["stale-snapshot"]
    assert repo.get_project_tokens() > 0


def test_snapshot_entries_match_reordered_added_and_removed_hooks(repo):
    take_snapshot(repo.write(make_settings_file(make_echo_hook("a"), make_seq_hook(100))))
    token_count = repo.get_project_tokens()
    report = repo.write(make_settings_file(make_echo_hook("new"), make_seq_hook(100), make_echo_hook("a"))).run_json()
    assert (report["tokens"]["project"], len(report["unmeasured"]), report["findings"]) == (token_count, 1, [])
    take_snapshot(repo.write(make_settings_file(make_echo_hook("a"))), "--check", expected_status=1)
    assert "removed" in take_snapshot(repo).stdout and take_snapshot(repo, "--check").returncode == 0


def test_settings_syntax_error_leaves_snapshot_unchanged(repo):
    take_snapshot(repo.write(make_settings_file(make_echo_hook("a"))))
    before = repo.read(SNAPSHOT_FILE)
    assert "skipped" in take_snapshot(repo.write({SETTINGS: "{,}"})).stderr and repo.read(SNAPSHOT_FILE) == before


def test_output_over_character_limit_gives_one_finding_per_hook(repo):
    take_snapshot(
        repo.write({"a.md": make_lines(400)} | make_settings_file(make_cat_hook("a.md"), make_seq_hook(5000)))
    )
    assert repo.get_rule_ids() == ["lost-text", "lost-text"]


@pytest.mark.parametrize("snapshot_content", [{"version": 2}, {"version": 1, "hooks": [{"tokens": "many"}]}, "{"])
def test_newer_or_corrupt_snapshot_is_never_overwritten(repo, snapshot_content):
    before = repo.write(make_settings_file(make_touch_hook("ran")) | {SNAPSHOT_FILE: snapshot_content}).read_all_files()
    take_snapshot(repo, expected_status=2)
    assert repo.read_all_files() == before
    assert repo.get_rule_ids() == ["stale-snapshot"] and repo.run_json()["unmeasured"]


def test_published_plugin_hook_counts_toward_plugin_instead_of_project(repo):
    hooks = make_hooks_config(
        make_touch_hook("${CLAUDE_PLUGIN_DATA}/seen"), make_cat_hook("${CLAUDE_PLUGIN_ROOT}/a.md")
    )
    repo.write({"kit/.claude-plugin/plugin.json": {"name": "kit", "hooks": hooks}, "kit/a.md": make_lines(20)})
    assert take_snapshot(repo).returncode == 0 and f"kit/{SNAPSHOT_FILE}" in repo.read_all_files()
    report = repo.run_json()
    assert (report["tokens"]["project"], report["unmeasured"]) == (0, []) and report["published"][0]["tokens"] > 200
    assert not (repo.home / ".claude").exists()


def test_user_scope_hook_snapshot_is_stored_outside_repository(repo):
    marketplace_path = str(repo.home / "market")
    plugin_hook = make_portable_hook(
        'seq 50 | tee "$CLAUDE_PLUGIN_DATA/seen"',
        "print(*range(50)); open(sys.argv[1], 'w').close()",
        "${CLAUDE_PLUGIN_DATA}/seen",
    )
    user_hook = make_portable_hook("sh ~/mine.sh", "print(open(sys.argv[1]).read())", str(repo.home / "mine.sh"))
    repo.write(
        {
            "~/market/.claude-plugin/marketplace.json": {
                "name": "shop",
                "owner": {"name": "Us"},
                "plugins": [{"name": "kit", "source": "./kit"}],
            },
            "~/market/kit/hooks/hooks.json": {"hooks": make_hooks_config(plugin_hook)},
            "~/.claude/plugins/known_marketplaces.json": {
                "shop": {
                    "source": {"source": "directory", "path": marketplace_path},
                    "installLocation": marketplace_path,
                }
            },
            "~/.claude/settings.json": {"enabledPlugins": {"kit@shop": True}, "hooks": make_hooks_config(user_hook)},
            "~/mine.sh": "echo Mine",
            ".claude/settings.local.json": {"hooks": make_hooks_config(make_echo_hook("Local"))},
        }
    )
    before = repo.read_all_files()
    assert take_snapshot(repo, "--user").returncode == 0 and repo.read_all_files() == before
    report = repo.run_json("check", "--user")
    assert report["tokens"]["user"] >= sum(hook["tokens"] for hook in get_hook_sources(report)) > 100
    assert len(get_hook_sources(report)) == 3 and get_hook_sources(repo.run_json()) == []
    assert (repo.home / ".claude/plugins/data/kit-shop/seen").exists()
    assert repo.write({"~/mine.sh": "echo Changed"}).get_rule_ids("--user") == ["stale-snapshot"]


def test_since_counts_output_growth_but_not_added_or_deleted_snapshot(repo):
    def get_token_delta():
        return repo.run_json("check", "--since", "HEAD")["since"]["project"]

    take_snapshot(repo.commit({"a.md": make_lines(100)} | make_settings_file(make_cat_hook("a.md"))))
    assert get_token_delta() == 0
    repo.commit().write(make_settings_file(make_echo_hook("New"), make_cat_hook("a.md")))
    assert get_token_delta() == 0
    (repo.path / SNAPSHOT_FILE).unlink()
    assert get_token_delta() == 0
    take_snapshot(repo.write({"a.md": make_lines(250)}))
    assert repo.get_rule_ids("--since", "HEAD") == ["growth-tokens"]
