"""Lets one process at a time write to a project, with no lock file in it. The lock is released if the process dies."""

import contextlib
import os
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from ctxlint.errors import CtxlintError

LOCK_TIMEOUT_SECONDS = 30
POLL_INTERVAL_SECONDS = 0.02
# Windows raises more than one type of error for a lock that is held.
_LOCK_HELD_ERRORS = (OSError,) if sys.platform == "win32" else (BlockingIOError, PermissionError)


def _wait_for_lock(try_lock: Callable[[], None], path: str | Path) -> None:
    """Call `try_lock` until it succeeds. Raise `CtxlintError` after `LOCK_TIMEOUT_SECONDS`."""
    deadline = time.monotonic() + LOCK_TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        with contextlib.suppress(*_LOCK_HELD_ERRORS):
            return try_lock()
        time.sleep(POLL_INTERVAL_SECONDS)
    raise CtxlintError(
        f"another process has kept {path} locked for {LOCK_TIMEOUT_SECONDS} seconds. Nothing was changed"
    )


if sys.platform == "win32":
    import msvcrt

    @contextlib.contextmanager
    def lock_project(root: str, hard_linked_paths: list[str]) -> Iterator[None]:
        """Lock one file in the temporary directory for all of a user's runs, since Windows cannot lock a directory."""
        with open(os.path.join(tempfile.gettempdir(), "ctxlint.lock"), "ab") as file:
            _wait_for_lock(partial(msvcrt.locking, file.fileno(), msvcrt.LK_NBLCK, 1), file.name)
            try:
                yield
            finally:
                msvcrt.locking(file.fileno(), msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    @contextlib.contextmanager
    def lock_project(root: str, hard_linked_paths: list[str]) -> Iterator[None]:
        """Lock the directory `root`, and `hard_linked_paths`, which another project may write under another name.

        Outside git one project can lie inside another, so each ancestor of `root` gets a shared lock.
        SIGINT, SIGTERM and SIGHUP are blocked until the lock is released.
        """
        ancestors = [directory for directory in reversed(Path(root).parents) if os.access(directory, os.R_OK)]
        with contextlib.ExitStack() as stack:

            def acquire_lock(path: str | Path, open_flags: int, lock_type: int) -> None:
                descriptor = os.open(path, open_flags)
                stack.callback(os.close, descriptor)
                _wait_for_lock(partial(fcntl.flock, descriptor, lock_type | fcntl.LOCK_NB), path)

            for directory in ancestors:
                acquire_lock(directory, os.O_RDONLY, fcntl.LOCK_SH)
            acquire_lock(root, os.O_RDONLY, fcntl.LOCK_EX)
            for path in hard_linked_paths:
                acquire_lock(path, os.O_RDWR, fcntl.LOCK_EX)
            previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, previous_mask)
            yield
