"""Hook output that Claude Code 2.1.361 was recorded to discard is a finding, and never a saving."""

import json

import pytest
from hook_cases import SESSION_START, USER_PROMPT_SUBMIT, make_cat_hook, make_context_output, make_settings_file
from support import make_lines, make_python_command

SNAPSHOT_FILE = ".ctxlint-hooks.json"
TEXT = make_lines(40)


def take_snapshot(repo, output, *, hook=None, event=SESSION_START):
    repo.write({"output.txt": output} | make_settings_file(hook or make_cat_hook("output.txt"), event=event))
    result = repo.run("hooks", "snapshot", "--yes")
    assert result.returncode == 0, result.stdout
    return result.stdout


def build_output(**fields):
    return {"hookSpecificOutput": {"hookEventName": SESSION_START, **fields}}


@pytest.mark.parametrize(
    ("output", "exit_status", "expected_message"),
    [
        ({"additionalContext": TEXT}, 0, "top level"),
        (make_context_output("Be brief.", additionalContext=TEXT), 0, "top level"),
        (make_context_output(TEXT, "Stop"), 0, "is missing or is not"),
        ({"hookSpecificOutput": {"additionalContext": TEXT}}, 0, "is missing or is not"),
        ('{"additionalContext": "Lost",}', 0, "valid JSON"),
        (f"{json.dumps(make_context_output(TEXT))}\n" * 2, 0, "valid JSON"),
        (make_context_output([TEXT]), 0, "invalid type"),
        (make_context_output(TEXT, decision="allow"), 0, "invalid type"),
        (make_context_output(TEXT, terminalSequence=1), 0, "invalid type"),
        (build_output(additionalContext=TEXT, watchPaths="src"), 0, "invalid type"),
        (build_output(additional_context=TEXT), 0, "does not read"),
        ({"continue": True, "message": TEXT}, 0, "does not read"),
        (f'{{"async": true}}\n{TEXT}', 0, "after `async`"),
        (TEXT, 1, "Exit with 0"),
        (TEXT, 2, "Exit with 0"),
    ],
    ids=range(15),
)
def test_discarded_output_is_finding_and_not_token_saving(repo, output, exit_status, expected_message):
    take_snapshot(repo, make_context_output(TEXT))
    assert "Claude Code discards" in take_snapshot(repo.commit(), output, hook=make_cat_hook("output.txt", exit_status))
    report = repo.run_json("check", "--since", "HEAD")
    (finding,) = report["findings"]
    assert (finding["rule"], finding["severity"]) == ("lost-text", "warning") and expected_message in finding["message"]
    assert (report["since"]["project"], report["since"]["changes"]) == (0, [])
    assert repo.commit().get_rule_ids() == ["lost-text"] and repo.get_rule_ids("--since", "HEAD") == []


@pytest.mark.parametrize(
    "code",
    ["print('Lost'); sys.exit('failed')", "print('Lost ' * 3000)", "print('{Lost}')"],
    ids=["exit", "truncated", "json"],
)
def test_lost_output_of_renamed_hook_does_not_offset_token_growth(repo, code):
    take_snapshot(repo.write({"CLAUDE.md": "# Shop\n"}), make_lines(200))
    repo.commit().write({"CLAUDE.md": f"# Shop\n{make_lines(100)}"})
    growth = repo.run_json("check", "--since", "HEAD")["since"]["project"]
    take_snapshot(repo, "", hook={"type": "command", **make_python_command(f"import sys; {code}")})
    assert repo.run_json("check", "--since", "HEAD")["since"]["project"] == growth > 1000
    assert repo.get_rule_ids("--since", "HEAD") == ["growth-tokens", "lost-text"]


def test_discarded_output_of_prompt_hook_is_finding(repo):
    take_snapshot(repo, make_context_output(TEXT, SESSION_START), event=USER_PROMPT_SUBMIT)
    assert repo.get_rule_ids() == ["lost-text"]


@pytest.mark.parametrize(
    ("output", "exit_status"),
    [
        ("", 1),
        ({}, 0),
        ({"systemMessage": "Ready", "suppressOutput": True}, 0),
        (build_output(sessionTitle="Shop"), 0),
        (make_context_output("Be brief."), 1),
        (make_context_output("Be brief.", additionalContext="Be brief.", additional_context="Be brief."), 0),
    ],
)
def test_intentionally_shorter_output_is_token_saving(repo, output, exit_status):
    take_snapshot(repo, make_context_output(TEXT))
    take_snapshot(repo.commit(), output, hook=make_cat_hook("output.txt", exit_status))
    report = repo.run_json("check", "--since", "HEAD")
    assert report["findings"] == [] and report["since"]["project"] < -300
    assert "discarded" not in repo.read(SNAPSHOT_FILE)


def test_snapshot_without_discard_reason_loads_and_fails_check(repo):
    take_snapshot(repo, {"additionalContext": TEXT})
    snapshot = json.loads(repo.read(SNAPSHOT_FILE))
    assert (snapshot["version"], snapshot["hooks"][0].pop("discarded")) == (1, "top-level-context")
    report = repo.write({SNAPSHOT_FILE: snapshot}).run_json()
    assert (report["findings"], report["unmeasured"]) == ([], [])
    repo.run("hooks", "snapshot", "--yes", "--check", expected_status=1)
