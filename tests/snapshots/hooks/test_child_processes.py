"""A snapshot kills the child processes of hooks and servers. These tests need no shell, so they run on Windows too."""

import socket

import pytest
from hook_cases import make_settings_file
from support import format_stub_code, make_python_command, make_stub_server

TIMEOUT_SECONDS = 5  # enough for two Python processes to start on a slow machine
# The child keeps a connection open until it exits. The parent blocks until the child has connected.
CHILD_CODE = "import socket, time; connection = socket.create_connection({address}); print(flush=True); time.sleep(60)"
START_CHILD_CODE = """
import subprocess, sys, time
subprocess.Popen([sys.executable, "-c", {child!r}], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE).stdout.readline()
"""


class ChildProcessMonitor:
    def __init__(self, listener):
        self._listener = listener

    def make_parent_command(self, parent_code):
        """Return a command that starts the child process, and then runs `parent_code`."""
        return make_python_command(
            START_CHILD_CODE.format(child=CHILD_CODE.format(address=self._listener.getsockname())) + parent_code
        )

    def wait_for_exit(self):
        """Return whether the child's connection closes within `TIMEOUT_SECONDS`."""
        self._listener.settimeout(TIMEOUT_SECONDS)
        with self._listener.accept()[0] as connection:
            connection.settimeout(TIMEOUT_SECONDS)
            try:
                return connection.recv(1) == b""
            except ConnectionError:
                return True
            except TimeoutError:
                return False


@pytest.fixture
def child():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield ChildProcessMonitor(listener)


def take_snapshot(repo, kind, program, *arguments, **options):
    files = {
        "hooks": make_settings_file({"type": "command", **program}),
        "mcp": {".mcp.json": {"mcpServers": {"db": program}}},
    }
    return repo.write(files[kind]).run(kind, "snapshot", "--yes", *arguments, **options)


@pytest.mark.parametrize("kind", ["hooks", "mcp"])
def test_child_process_is_killed_when_hook_or_server_times_out(repo, child, kind):
    result = take_snapshot(
        repo, kind, child.make_parent_command("time.sleep(60)"), "--timeout", str(TIMEOUT_SECONDS), expected_status=2
    )
    assert f"no answer within {TIMEOUT_SECONDS} seconds" in result.stdout
    assert child.wait_for_exit()


def test_child_process_is_killed_after_hook_exits(repo, child):
    assert "tokens at launch" in take_snapshot(repo, "hooks", child.make_parent_command("print('Hello')")).stdout
    assert child.wait_for_exit()


def test_child_process_is_killed_after_successful_server_snapshot(repo, child):
    repo.write({"db.json": {"tools": [{"name": "add"}]}})
    assert (
        take_snapshot(repo, "mcp", child.make_parent_command(format_stub_code(make_stub_server("db.json")))).returncode
        == 0
    )
    assert child.wait_for_exit()
