"""Runs servers and hooks with a timeout, and kills all their processes afterwards."""

import asyncio
import contextlib
import os
import signal
import sys
import tempfile
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import NamedTuple, TextIO

if sys.platform == "win32":
    from ctxlint.snapshots import windows

    _CREATION_FLAGS = windows.CREATE_SUSPENDED
else:
    _CREATION_FLAGS = 0

MAX_CONCURRENT_JOBS = 4
MAX_LOG_CHARACTERS = 1024 * 1024  # read from a process's standard error
MAX_OUTPUT_BYTES = 16 * 1024 * 1024  # captured from a command's standard output
# A child that has left the process group may hold the output open after the command has ended.
DRAIN_TIMEOUT_SECONDS = 0.5

# A job passes its result or error message to the callback immediately, since its cleanup may exceed the timeout.
type ResultCallback[Result] = Callable[[Result | str], None]
type ProbeJob[Result] = Callable[[ResultCallback[Result]], Awaitable[None]]


class ProbeError(Exception):
    """A server or a hook could not be measured. The message is the reason."""


class ProcessSpec(NamedTuple):
    argv: list[str]
    env: dict[str, str]
    working_directory: str


class ProcessResult(NamedTuple):
    exit_status: int
    stdout: str
    stderr_messages: list[str]  # the last line of its standard error, if there is one

    @property
    def failure_message(self) -> str:
        return "; ".join([f"it exited with {self.exit_status}", *self.stderr_messages])


def run_jobs[Result](jobs: Sequence[ProbeJob[Result]], timeout_seconds: float) -> list[Result | str]:
    """Run `jobs` concurrently, each for at most `timeout_seconds`. Return each job's result or error message."""

    async def run_job(job: ProbeJob[Result], semaphore: asyncio.Semaphore) -> Result | str:
        results: list[Result | str] = []
        try:
            async with semaphore, asyncio.timeout(timeout_seconds):
                await job(results.append)
        except TimeoutError:
            results.append(f"no answer within {timeout_seconds:g} seconds (see --timeout)")
        except ProbeError as error:
            results.append(str(error))
        return results[0]

    async def gather_results() -> list[Result | str]:
        main_task, loop = asyncio.current_task(), asyncio.get_running_loop()
        assert main_task
        # Cancellation unwinds the stack, which kills the child processes.
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(main_task.cancel))
        semaphore = asyncio.Semaphore(MAX_CONCURRENT_JOBS)
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(run_job(job, semaphore)) for job in jobs]
        return [task.result() for task in tasks]

    previous_handler = signal.getsignal(signal.SIGTERM)
    try:
        return asyncio.run(gather_results())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    finally:
        signal.signal(signal.SIGTERM, previous_handler)


@contextlib.contextmanager
def supervise_process(argv: list[str], stderr_messages: list[str]) -> Iterator[tuple[list[str], TextIO]]:
    """Yield the wrapped `argv`, to be started in a new session, and a file for its standard error.

    On exit, kill the process group and append the file's last line to `stderr_messages`. Windows has no process groups:
    there the MCP SDK and `run_command` each put their process in a job object, and terminate that.
    """
    with (
        # Windows cannot remove the log while a child that is still running has it open.
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary_directory,
        open(f"{temporary_directory}/log", "w+", errors="replace") as stderr_file,
    ):
        # The MCP SDK does not expose the process id, so a wrapper shell writes it to `pid_path`.
        pid_path = f"{temporary_directory}/pid"
        wrapper = ["/bin/sh", "-c", 'echo $$ >"$0"; exec "$@"', pid_path] if sys.platform != "win32" else []
        try:
            yield [*wrapper, *argv], stderr_file
        finally:
            if sys.platform != "win32":
                with contextlib.suppress(OSError, ValueError), open(pid_path) as pid_stream:
                    os.killpg(int(pid_stream.read()), signal.SIGKILL)
            stderr_file.seek(0)
            # The shell starts its own messages with $0.
            lines = stderr_file.read(MAX_LOG_CHARACTERS).replace(f"{pid_path}: ", "").strip().splitlines()
            if lines:
                stderr_messages.append(f"stderr: {lines[-1]}")


def build_shell_argv(script: str) -> list[str]:
    """Return the command line that runs `script` as Claude Code does: in `sh`, or on Windows in Git Bash."""
    if sys.platform == "win32":
        return [windows.find_git_bash(), "-c", script]
    return ["/bin/sh", "-c", script]


class _OutputCollector(asyncio.SubprocessProtocol):
    def __init__(self) -> None:
        self.stdout = bytearray()
        self.has_exited, self.is_drained = asyncio.Event(), asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes | str) -> None:
        if isinstance(data, bytes) and len(self.stdout) < MAX_OUTPUT_BYTES:
            self.stdout += data

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        self.is_drained.set()

    def process_exited(self) -> None:
        self.has_exited.set()


async def run_command(command: ProcessSpec, stdin_text: str = "") -> ProcessResult:
    """Run `command` with `stdin_text` as its input. Like Claude Code, wait for it but not for its children."""
    stderr_messages: list[str] = []
    with contextlib.ExitStack() as transport_stack:
        with (
            supervise_process(command.argv, stderr_messages) as (argv, stderr_file),
            contextlib.ExitStack() as job_stack,
        ):
            transport, collector = await _start_process(command._replace(argv=argv), stdin_text, stderr_file)
            transport_stack.callback(transport.close)
            if sys.platform == "win32":
                job_stack.enter_context(windows.resume_in_job_object(transport.get_pid()))
            await collector.has_exited.wait()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(collector.is_drained.wait(), DRAIN_TIMEOUT_SECONDS)
    return ProcessResult(transport.get_returncode() or 0, collector.stdout.decode("utf-8", "replace"), stderr_messages)


async def _start_process(
    command: ProcessSpec, stdin_text: str, stderr_file: TextIO
) -> tuple[asyncio.SubprocessTransport, _OutputCollector]:
    with tempfile.TemporaryFile() as stdin:
        stdin.write(stdin_text.encode())
        stdin.seek(0)
        try:
            return await asyncio.get_running_loop().subprocess_exec(
                _OutputCollector,
                *command.argv,
                stdin=stdin,
                stderr=stderr_file,
                env=command.env,
                cwd=command.working_directory,
                start_new_session=True,
                creationflags=_CREATION_FLAGS,
            )
        except (OSError, ValueError) as error:  # ValueError: an invalid argument or variable, as with a NUL
            raise ProbeError(f"it cannot be started: {error}") from None
