"""Skip marks for the platform features that tests require. Every skip condition is here, with its reason."""

import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

IS_WINDOWS = sys.platform == "win32"


def _can_create_symlinks():
    with tempfile.TemporaryDirectory() as directory:
        link = Path(directory, "link")
        try:
            link.symlink_to("target")
        except OSError:
            return False
        return link.is_symlink()


def _is_case_insensitive():
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "a").touch()
        return Path(directory, "A").exists()


def _git_supports_drives():
    """Return whether `git` accepts Windows drive paths. Under Wine, it may be the Linux host's git."""
    return not subprocess.check_output(["git", "--exec-path"], input=b"").startswith(b"/")


CAN_CREATE_SYMLINKS = _can_create_symlinks()
IS_CASE_INSENSITIVE = _is_case_insensitive()


def _build_skip_mark(is_met, reason):
    return pytest.mark.skipif(not is_met, reason=reason)


def program(name):
    return _build_skip_mark(shutil.which(name), f"needs the program {name}")


def module(name):
    return _build_skip_mark(importlib.util.find_spec(name), f"needs the Python package {name}")


def skip_unless(mark):
    """Skip the running test if the requirement of `mark` is not met. Use it where that depends on the test's data."""
    if mark.args[0]:
        pytest.skip(mark.kwargs["reason"])


windows = _build_skip_mark(IS_WINDOWS, "only Windows has drives and backslashes in paths")
native_git = _build_skip_mark(
    not IS_WINDOWS or _git_supports_drives(), "this git cannot resolve a Windows path in a .git file"
)
symlinks = _build_skip_mark(CAN_CREATE_SYMLINKS, "this platform cannot create symbolic links")
case_sensitivity = _build_skip_mark(not IS_CASE_INSENSITIVE, "this file system is case-insensitive")
special_characters = _build_skip_mark(
    not IS_WINDOWS, 'Windows allows no control character and none of <>:"|?*\\ in a name'
)
non_unicode_names = _build_skip_mark(sys.platform == "linux", "only Linux allows a name that is not Unicode")
shell = _build_skip_mark(not IS_WINDOWS, "needs a POSIX shell and its tools, which Windows itself lacks")
terminal = _build_skip_mark(not IS_WINDOWS, "Windows has no pseudo-terminals")
named_pipes = _build_skip_mark(not IS_WINDOWS, "Windows has no named pipes in its file system")
signals = _build_skip_mark(not IS_WINDOWS, "Windows has no POSIX signals")
permission_bits = _build_skip_mark(not IS_WINDOWS, "Windows has no permission bits")
resource_limits = _build_skip_mark(not IS_WINDOWS, "Windows has no resource limits")
root = _build_skip_mark(not IS_WINDOWS and os.geteuid() == 0, "only root can change a file's owner")
