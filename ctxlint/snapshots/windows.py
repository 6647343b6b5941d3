"""Windows equivalents of `/bin/sh` and of process groups. Import this module only on Windows."""

import contextlib
import ctypes
import os
import shutil
import sys
from collections.abc import Iterator
from ctypes import wintypes
from pathlib import Path

assert sys.platform == "win32"

CREATE_SUSPENDED = 0x4
_PROCESS_ALL_ACCESS = 0x1FFFFF
_KILLED_EXIT_STATUS = 1

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE


def find_git_bash() -> str:
    """Return the path of Git Bash. Git's installer does not add it to PATH, where `bash` may be WSL's launcher."""
    if configured_path := os.environ.get("CLAUDE_CODE_GIT_BASH_PATH"):
        return configured_path
    git = shutil.which("git")
    # `git` is Git\cmd\git.exe, or inside Git Bash Git\mingw64\bin\git.exe.
    installations = Path(git).parents[1:3] if git else ()
    candidates = (str(directory / "bin" / "bash.exe") for directory in installations)
    return next(filter(os.path.isfile, candidates), None) or shutil.which("bash") or "bash"


@contextlib.contextmanager
def resume_in_job_object(pid: int) -> Iterator[None]:
    """Resume the suspended process `pid`. On exit, kill it and its descendants, even if it has already ended.

    A job object holds only the children that start after their parent was assigned to it, so `pid` must not have run.
    """
    with (
        _manage_handle(_kernel.CreateJobObjectW(None, None)) as job,
        _manage_handle(_kernel.OpenProcess(_PROCESS_ALL_ACCESS, False, pid)) as process,
    ):
        if not _kernel.AssignProcessToJobObject(job, process):
            raise ctypes.WinError(ctypes.get_last_error())
        try:
            # ResumeThread would need the handle of the first thread, which `subprocess` does not keep.
            ctypes.WinDLL("ntdll").NtResumeProcess(process)
            yield
        finally:
            _kernel.TerminateJobObject(job, _KILLED_EXIT_STATUS)


@contextlib.contextmanager
def _manage_handle(raw_handle: int | None) -> Iterator[wintypes.HANDLE]:
    """Yield `raw_handle` as a `HANDLE` and close it on exit. Raise the last Windows error if it is null."""
    if not raw_handle:
        raise ctypes.WinError(ctypes.get_last_error())
    handle = wintypes.HANDLE(raw_handle)
    try:
        yield handle
    finally:
        _kernel.CloseHandle(handle)
