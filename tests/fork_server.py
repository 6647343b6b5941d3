"""Runs the CLI in forked children of one preloaded interpreter, which avoids the start-up cost of each run.

`ForkServer` is the client, and this file, run as a script, is the server. The server never runs a test's command
itself, so each child starts from the same state and no run affects another.
"""

import atexit
import contextlib
import gc
import importlib
import json
import os
import pkgutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from functools import cache
from pathlib import Path

from ctxlint import cli
from ctxlint.__main__ import main
lazy from ctxlint.cli.main import run

# Python reads these variables only at start-up, so a child cannot have values other than the server's.
_STARTUP_PREFIXES = ("PYTHON", "LC_", "LANG")
_STARTUP_VARIABLES = {"LC_ALL": "C.UTF-8"}
# Importing the MCP SDK is slow and makes every fork larger, so `ctxlint mcp` has a server of its own.
_MCP_MODULES = ("mcp.client.sse", "mcp.client.stdio", "mcp.client.streamable_http")
_STREAM_NAMES = ("stdin", "stdout", "stderr")  # in file descriptor order
_WARM_UP_SECTION = "".join(f"{number}. Always read `docs/{number}.md` before you tag it.\n" for number in range(250))
_WARM_UP_FILES = {
    "CLAUDE.md": f"# Shop\n\n@docs/a.md\n\nRun `npm run x`. Token: `a1b2`\n\n## Releasing\n\n{_WARM_UP_SECTION}",
    "docs/a.md": "<!-- Comment. -->\n\nSee [the routes](src/a.py).\n\n```sh\ncat docs/b.md\n```\n\n请先阅读文档。\n",
    ".claude/rules/api.md": "---\npaths: ['**/*.py']\n---\nRun `npm run x`.\n",
    ".claude/skills/ship/SKILL.md": "---\ndescription: >-\n  Ships it.\n---\nBody.\n",
    ".claude/agents/helper.md": "---\nname: helper\ndescription: Helps.\n---\nBody.\n",
    ".claude/settings.json": '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "cat a.md"}]}]}}',
    ".ctxlint.yaml": "rules: {max-lines: 100}\n",
}
_WARM_UP_COMMANDS = ("check --all", "check --format json", "budget --tokenizer claude-3", "slim --write", "slim")


def can_fork(env):
    """Return whether a forked child can behave like a new process that has the environment variables `env`."""
    startup_variables = {name: value for name, value in env.items() if name.startswith(_STARTUP_PREFIXES)}
    # The server runs one command at a time, but a test that uses threads expects its runs to overlap.
    is_main_thread = threading.current_thread() is threading.main_thread()
    # Windows has no fork(), and the system libraries of macOS are not fork-safe.
    return sys.platform == "linux" and is_main_thread and startup_variables == _STARTUP_VARIABLES


def run_forked(arguments, *, cwd, env, input_text, timeout):
    """Run `ctxlint` with `arguments` in a forked child, and return a text-mode `subprocess.CompletedProcess`."""
    server = _get_server(_MCP_MODULES if "mcp" in arguments[:1] else ())
    return server.run_command(arguments, cwd=cwd, env=env, input_text=input_text, timeout=timeout)


@cache
def _get_server(preloaded_modules):
    server = ForkServer(preloaded_modules)
    atexit.register(server.close)
    return server


class ForkServer:
    """A server process that imports ctxlint and `preloaded_modules`, and then runs one command at a time."""

    def __init__(self, preloaded_modules):
        self._temporary_directory = tempfile.TemporaryDirectory(prefix="ctxlint-fork-server-")
        directory = Path(self._temporary_directory.name)
        self._stream_paths = [directory / name for name in _STREAM_NAMES]
        self._process = subprocess.Popen(
            [sys.executable, __file__, *preloaded_modules],
            cwd=directory,
            env={"PATH": os.environ["PATH"], "HOME": str(directory), **_STARTUP_VARIABLES},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def run_command(self, arguments, *, cwd, env, input_text, timeout):
        stdin_path, *output_paths = self._stream_paths
        for path in self._stream_paths:
            path.unlink(missing_ok=True)  # a descendant of an earlier run may still have it open
        stdin_path.write_text(input_text, errors="replace")
        request = {"arguments": arguments, "cwd": cwd, "env": env, "timeout": timeout, "streams": self._stream_paths}
        print(json.dumps(request, default=os.fspath), file=self._process.stdin, flush=True)
        response = self._process.stdout.readline()
        assert response, f"the fork server exited with status {self._process.wait()}"
        command, status = ["ctxlint", *arguments], int(response)
        stdout, stderr = (path.read_text(errors="replace") for path in output_paths)
        if status == -signal.SIGALRM:
            raise subprocess.TimeoutExpired(command, timeout, stdout, stderr)
        return subprocess.CompletedProcess(command, status, stdout, stderr)

    def close(self):
        self._process.communicate()
        self._temporary_directory.cleanup()


def _preload_program(extra_modules):
    """Import ctxlint and `extra_modules`, and run sample commands to load vocabularies and compile patterns."""
    for module in pkgutil.iter_modules(cli.__path__, "ctxlint.cli."):
        importlib.import_module(module.name)
    for name in extra_modules:
        importlib.import_module(name)
    for name, text in _WARM_UP_FILES.items():
        path = Path("project", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    with contextlib.chdir("project"):
        subprocess.run(["git", "init", "-q"], check=True)
        with open(os.devnull, "w") as null, contextlib.redirect_stdout(null), contextlib.redirect_stderr(null):
            for command in _WARM_UP_COMMANDS:
                run(command.split())
    gc.freeze()  # a collection in a child would copy every memory page


def _run_child(request):
    """Give this process the streams, directory and environment of `request`, run the program, and exit."""
    status = 1
    try:
        signal.setitimer(signal.ITIMER_REAL, request["timeout"])  # SIGALRM terminates the process
        for descriptor, path in enumerate(request["streams"]):
            with open(path, "ab" if descriptor else "rb") as file:
                os.dup2(file.fileno(), descriptor)
        os.chdir(request["cwd"])
        os.environ.clear()
        os.environ.update(request["env"])
        time.tzset()
        tempfile.tempdir = None
        sys.argv = ["ctxlint", *request["arguments"]]
        sys.stdin = open(0, errors=sys.stdin.errors, newline="\n", closefd=False)  # noqa: SIM115
        main()
    except SystemExit as exit_request:
        status = exit_request.code
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        finally:
            os._exit(status)


def _serve_requests():
    """For each JSON request line on stdin, fork a child, and print its exit status."""
    for line in sys.stdin:
        process_id = os.fork()
        if not process_id:
            _run_child(json.loads(line))
        status = os.waitstatus_to_exitcode(os.waitpid(process_id, 0)[1])
        os.write(sys.stdout.fileno(), b"%d\n" % status)


if __name__ == "__main__":
    _preload_program(sys.argv[1:])
    _serve_requests()
