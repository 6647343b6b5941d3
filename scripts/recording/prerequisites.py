"""Checks that this machine can record every measurement, before the first one starts."""

import importlib.util
import shutil
import subprocess
import sys

from recording.recorder import RecordingError

CAPTURE_PATH = "/usr/local/bin:/usr/bin:/bin"  # the PATH that `capture` gives Claude Code
# Without the first two, Claude Code starts normally and omits the sandbox's text from its prompt.
_CLAUDE_CODE_PROGRAMS = {"bwrap": "bubblewrap", "socat": "socat", "git": "git", "python3": "python3"}
_RECORDER_PROGRAMS = {"npm": "Node.js", "git": "git", "unshare": "util-linux"}


def find_missing_prerequisites(capture):
    """Yield one message for each prerequisite that is missing."""
    if sys.platform != "linux":
        yield f"recording needs Linux, not {sys.platform}"
    if not shutil.which(capture):
        yield f"--capture {capture} is not an executable file"
    if not importlib.util.find_spec("ctok"):
        yield "ctok is not installed: run pip install -e '.[dev,record]'"
    for programs, path in ((_RECORDER_PROGRAMS, None), (_CLAUDE_CODE_PROGRAMS, CAPTURE_PATH)):
        for program, package in programs.items():
            if not shutil.which(program, path=path):
                yield f"{program} is not in {path or 'PATH'}: install {package}"
    if shutil.which("unshare"):
        result = subprocess.run(["unshare", "--map-root-user", "--net", "true"], capture_output=True, text=True)
        if result.returncode:
            yield f"cannot create a user and network namespace: {result.stderr.strip()}"


def check_prerequisites(capture):
    if messages := list(find_missing_prerequisites(capture)):
        raise RecordingError("\n  ".join(["missing prerequisites:", *messages]))


def resolve_version(version):
    """Return the published version that `version` names. It may be a tag, such as `latest`."""
    command = ["npm", "view", f"@anthropic-ai/claude-code@{version}", "version"]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode or len(result.stdout.split()) != 1:
        raise RecordingError(f"npm has no single release of Claude Code for the version '{version}'")
    return result.stdout.strip()
