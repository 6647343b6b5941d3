"""Shared test helpers: `Repo` creates a temporary repository and runs the ctxlint CLI in it."""

import json
import os
import random
import re
import string
import subprocess
import sys
from pathlib import Path

import needs
from fork_server import can_fork, run_forked

from ctxlint.cli import COMMANDS

ROOT = Path(__file__).resolve().parent.parent
ORACLE = ROOT / "tests" / "conformance" / "oracle"
SETTINGS = ".claude/settings.json"
SKILL = ".claude/skills/ship/SKILL.md"
RULE = ".claude/rules/api.md"
AGENT = ".claude/agents/helper.md"
AUDIT_STATUSES = (0, 1)  # the exit statuses of a completed check: 0 if it passed, 1 if a finding failed it
# Windows needs these variables to start a process and to find the temporary directory.
_WINDOWS_VARIABLES = ("SYSTEMROOT", "SYSTEMDRIVE", "COMSPEC", "PATHEXT", "TEMP", "TMP")
SYSTEM_VARIABLES = {name: os.environ[name] for name in _WINDOWS_VARIABLES if needs.IS_WINDOWS and name in os.environ}


def add_front_matter(fields, body="Body.\n"):
    return f"---\n{fields}\n---\n{body}"


def make_lines(count, text="Check item {} before you go on."):
    return "".join(f"- {text.format(index)}\n" for index in range(count))


def make_random_text(length, seed=1, alphabet=string.ascii_letters + string.digits):
    """Return `length` seeded random characters. Tests build fake secrets with it, so that none is committed."""
    return "".join(random.Random(seed).choices(alphabet, k=length))


def make_stub_server(file, **extra_fields):
    """Return an MCP server entry that runs the stub server, which serves the JSON in `file`."""
    return {"command": sys.executable, "args": [str(ORACLE / "mcp_stub.py"), file], **extra_fields}


def make_python_command(code, *arguments):
    """Return the `command` and `args` of an MCP server or hook that runs the Python `code` without a shell."""
    return {"command": sys.executable, "args": ["-c", code, *arguments]}


def format_stub_code(server):
    """Return Python code that runs `server`, an entry from `make_stub_server`, so that a test can prepend code."""
    return f"import runpy, sys; sys.argv = {server['args']}; runpy.run_path(sys.argv[0], run_name='__main__')"


def set_mode(path, mode):
    """Set the permissions of `path` to `mode`, and return the `st_mode` that the file system stored."""
    path.chmod(mode)
    return path.stat().st_mode


def open_terminal():
    """Open a pseudo-terminal, and return its file descriptors: the test's end, then the child process's end."""
    needs.skip_unless(needs.terminal)
    return os.openpty()


def skip_if_impossible(name, content):
    """Skip the test if this platform cannot create a file with `name` and `content`."""
    if isinstance(content, Path):
        needs.skip_unless(needs.symlinks)
    if re.search(r'[\0-\x1f<>:"|?*\\]', name):
        needs.skip_unless(needs.special_characters)
    if re.search("[\udc80-\udcff]", name):
        needs.skip_unless(needs.non_unicode_names)


def _is_check_command(arguments):
    return not arguments or arguments[0] == "check" or arguments[0] not in (*COMMANDS, "--help", "-h", "--version")


class Repo:
    """A temporary project with its own home directory and environment variables."""

    def __init__(self, parent_directory, name="project", git=True):
        self.path, self.home = parent_directory / name, parent_directory / "home"
        self.path.mkdir(parents=True)
        self.home.mkdir(exist_ok=True)
        self.env = {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            "LOCALAPPDATA": str(self.home / ".cache"),
            **SYSTEM_VARIABLES,
            "GIT_CONFIG_NOSYSTEM": "1",  # Git for Windows would convert line endings
            "LC_ALL": "C.UTF-8",
            **{
                f"GIT_{role}_{field}": "test@example.com"
                for role in ("AUTHOR", "COMMITTER")
                for field in ("NAME", "EMAIL")
            },
        }
        if sys.platform == "darwin":  # use the same cache directory on every platform
            self.env["XDG_CACHE_HOME"] = str(self.home / ".cache")
        if git:
            self.git("init", "-q", "-b", "main", "--template=")

    def write(self, files):
        """Write `files`, which maps each path to text, bytes, a JSON value, or a `Path` that is a symlink's target.

        A path that starts with `~/` is in the home directory.
        """
        for name, content in files.items():
            skip_if_impossible(name, content)
            path = self.home / name[2:] if name.startswith("~/") else self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                path.symlink_to(content)
            else:
                text = content if isinstance(content, str | bytes) else json.dumps(content, indent=2)
                path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return self

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def read_all_files(self):
        files = (path for path in self.path.rglob("*") if path.is_file() and ".git" not in path.parts)
        return {path.relative_to(self.path).as_posix(): path.read_bytes() for path in files}

    def call(self, *command, env=None, stdin="", cwd=".", timeout=60, **process_options):
        if command[0] in ("sh", "/bin/sh", "bash"):
            needs.skip_unless(needs.shell)
        options = {"capture_output": True, "text": True, "errors": "replace", "timeout": timeout, **process_options}
        return subprocess.run(command, cwd=self.path / cwd, env={**self.env, **(env or {})}, input=stdin, **options)

    def git(self, *arguments):
        # Otherwise each commit, fetch and merge starts a `git maintenance` process.
        return self.call("git", "-c", "maintenance.auto=false", *arguments, check=True).stdout.strip()

    def commit(self, files=None):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-qm", "change", "--allow-empty")
        return self

    def run(self, *arguments, expected_status=None, env=None, stdin="", cwd=".", timeout=60, **process_options):
        """Run ctxlint, and assert that it exits with `expected_status`, which is a status or a tuple of them.

        The default is 0, or `AUDIT_STATUSES` for `check`. The run is a child of the fork server if `can_fork`
        allows it and there are no `process_options` for `subprocess.run`, and otherwise a new process.
        """
        env = self.env | (env or {})
        if can_fork(env) and not process_options:
            result = run_forked(arguments, cwd=self.path / cwd, env=env, input_text=stdin, timeout=timeout)
        else:
            result = self.call("ctxlint", *arguments, env=env, stdin=stdin, cwd=cwd, timeout=timeout, **process_options)
        assert not any(crash_marker in result.stderr for crash_marker in ("Traceback", "internal error", "crashed")), (
            result.stderr
        )
        if expected_status is None:
            expected_status = AUDIT_STATUSES if _is_check_command(arguments) else 0
        expected_statuses = expected_status if isinstance(expected_status, tuple) else (expected_status,)
        assert result.returncode in expected_statuses, (
            f"{result.args} exited with {result.returncode}, not {expected_status}:\n{result.stdout}{result.stderr}"
        )
        return result

    def run_json(self, *arguments, expected_status=AUDIT_STATUSES, **options):
        arguments = (*(arguments or ["check"]), "--format", "json")
        return json.loads(self.run(*arguments, expected_status=expected_status, **options).stdout)

    def get_findings(self, *arguments, **options):
        """Run `check`, and return the findings whose severity is error or warning."""
        return [
            finding
            for finding in self.run_json("check", *arguments, **options)["findings"]
            if finding["severity"] != "info"
        ]

    def get_rule_ids(self, *arguments, **options):
        return [finding["rule"] for finding in self.get_findings(*arguments, **options)]

    def get_project_tokens(self, *arguments, **options):
        return self.run_json("budget", *arguments, **options)["tokens"]["project"]

    def get_shown_text(self, *arguments, **options):
        return self.run("show", *arguments, **options).stdout
