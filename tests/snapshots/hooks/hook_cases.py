"""Projects with hooks, whose token totals scripts/follow_release.py records from Claude Code."""

import json
from pathlib import Path

import needs
from support import SETTINGS, make_lines, make_python_command

RECORDED = Path(__file__).with_name("recorded.json")
SESSION_START, USER_PROMPT_SUBMIT = "SessionStart", "UserPromptSubmit"
MODELS = ("default", "claude-sonnet-4-6", "claude-opus-4-7")
MODES = ("print", "interactive")


def make_command_hook(command_line, **extra_fields):
    return {"type": "command", "command": command_line, **extra_fields}


def make_portable_hook(command_line, code, *arguments):
    """Return a hook that runs `command_line` in a shell, or on Windows the equivalent Python `code`."""
    return (
        {"type": "command", **make_python_command(f"import sys; {code}", *arguments)}
        if needs.IS_WINDOWS
        else make_command_hook(command_line)
    )


def make_echo_hook(text):
    return make_portable_hook(f"echo {text}", "print(sys.argv[1])", text)


def make_cat_hook(path, exit_status=0):
    command_line = f'cat "{path}"; exit {exit_status}' if exit_status else f'cat "{path}"'
    return make_portable_hook(
        command_line, f"sys.stdout.buffer.write(open(sys.argv[1], 'rb').read()); sys.exit({exit_status})", path
    )


def make_seq_hook(last_number):
    return make_portable_hook(f"seq {last_number}", f"print(*range(1, {last_number} + 1), sep='\\n')")


def make_touch_hook(path):
    return make_portable_hook(f'touch "{path}"', "open(sys.argv[1], 'a').close()", path)


def make_hooks_config(*hooks, event=SESSION_START, **group_fields):
    """Return the `hooks` setting that runs `hooks` on `event`. Each hook is a dict or a command line."""
    hook_configs = [make_command_hook(hook) if isinstance(hook, str) else hook for hook in hooks]
    return {event: [{"hooks": hook_configs, **group_fields}]}


def make_settings_file(*hooks, **options):
    return {SETTINGS: {"hooks": make_hooks_config(*hooks, **options)}}


def make_context_output(text, event=SESSION_START, **extra_fields):
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}, **extra_fields}


PLUGIN_DIRECTORY = "~/.claude/skills/kit"
CAT_WITHOUT_SHELL = make_cat_hook("b.md") if needs.IS_WINDOWS else make_command_hook("cat", args=["b.md"])
SILENT_HOOK = make_portable_hook("true", "pass")
STDERR_HOOK = make_portable_hook("echo Lost >&2", "print('Lost', file=sys.stderr)")
TEXT_FILES = {"a.md": make_lines(30), "b.md": "发布之前,先运行全部测试。\r\n" * 20, "long.md": make_lines(400)}
CASES = {
    "short": make_settings_file(make_echo_hook("Read the primer first.")),
    "plain": TEXT_FILES | make_settings_file(make_cat_hook("a.md")),
    "json": {"a.json": make_context_output(make_lines(30))} | make_settings_file(make_cat_hook("a.json")),
    "plain-cut": TEXT_FILES | make_settings_file(make_cat_hook("long.md")),
    "json-cut": {"a.json": make_context_output("One long line of words, " * 600)}
    | make_settings_file(make_cat_hook("a.json")),
    "several": TEXT_FILES
    | {
        "a.json": make_context_output(make_lines(5)),
        "b.json": make_context_output("Keep <system-reminder> tags out"),
        "c.json": make_context_output("Be brief."),
    }
    | make_settings_file(
        make_cat_hook("a.md"),
        make_cat_hook("a.md"),
        CAT_WITHOUT_SHELL,
        make_cat_hook("a.json"),
        make_cat_hook("b.json"),
        make_cat_hook("c.json", exit_status=1),
    ),
    "nothing": TEXT_FILES
    | {
        "top.json": {"additionalContext": "Lost"},
        "other.json": make_context_output("Lost", "Stop"),
        "bad.json": "{Lost}",
    }
    | make_settings_file(
        make_cat_hook("a.md", exit_status=1),
        make_cat_hook("top.json"),
        make_cat_hook("other.json"),
        make_cat_hook("bad.json"),
        SILENT_HOOK,
        STDERR_HOOK,
    ),
    "prompt": TEXT_FILES
    | {
        "a.json": make_context_output(make_lines(4), USER_PROMPT_SUBMIT),
        "b.json": make_context_output("Be brief.", USER_PROMPT_SUBMIT),
    }
    | make_settings_file(
        make_cat_hook("a.md"), make_cat_hook("a.json"), make_cat_hook("b.json"), event=USER_PROMPT_SUBMIT
    ),
    "plugin": make_settings_file(make_echo_hook("Twice, since both have it."))
    | {
        f"{PLUGIN_DIRECTORY}/.claude-plugin/plugin.json": {
            "name": "kit",
            "hooks": ["./more.json", make_hooks_config(make_echo_hook("Inline"))],
        },
        f"{PLUGIN_DIRECTORY}/hooks/hooks.json": {
            "hooks": make_hooks_config(make_cat_hook("${CLAUDE_PLUGIN_ROOT}/primer.md"))
        },
        f"{PLUGIN_DIRECTORY}/more.json": {
            "hooks": make_hooks_config(make_echo_hook("Twice, since both have it."), make_echo_hook("Inline"))
        },
        f"{PLUGIN_DIRECTORY}/primer.md": make_lines(20),
    },
}


def read_recorded_totals():
    return json.loads(RECORDED.read_text())
