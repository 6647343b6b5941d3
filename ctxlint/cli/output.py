"""Writes to stdout and stderr, tolerating any encoding and a closed pipe."""

import errno
import io
import os
import re
import sys
from typing import TextIO

import click

from ctxlint.reporters.terminal import sanitize_line

if sys.platform == "win32":
    lazy import colorama

_BROKEN_PIPE_ERRNOS = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


def configure_streams() -> None:
    """Set the encoding, error handler and newline of stdout and stderr. Call it before anything is printed."""
    # Without UTF-8 mode, Windows encodes a pipe or a file in its legacy code page, which lacks most characters.
    encoding = "utf-8" if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING") else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace", newline="\n")
    if sys.platform == "win32":
        colorama.just_fix_windows_console()  # enables ANSI escape sequences in the console


def _write_to_stream(stream: TextIO, content: str | bytes) -> None:
    try:
        click.echo(content, stream, nl=False, color=True)  # `Terminal` has already decided whether to use color
    except OSError as error:
        if error.errno not in _BROKEN_PIPE_ERRNOS:
            raise
        # Redirect to the null device, so that the run keeps its exit status and the flush at exit does not fail.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _escape_workflow_commands(text: str) -> str:
    """In GitHub Actions, escape each leading `::` and each `##[` in `text`, which the runner parses as commands."""
    if not os.environ.get("GITHUB_ACTIONS"):
        return text
    return re.sub(r"(?m)^([^\S\n]*):(?=:)", r"\1\\:", text).replace("##[", "## [")


def print_text(text: str) -> None:
    """Print human-readable `text` to stdout, in the console's encoding."""
    _write_to_stream(sys.stdout, _escape_workflow_commands(text))


def encode_report(report: str) -> bytes:
    return report.encode("utf-8", "backslashreplace")


def print_data(report: str) -> None:
    """Print a machine-readable `report` to stdout, always in UTF-8."""
    _write_to_stream(sys.stdout, encode_report(report))


def print_stderr(message: str, end: str = "\n") -> None:
    """Print `message` to stderr as one sanitized line."""
    _write_to_stream(sys.stderr, _escape_workflow_commands(f"{sanitize_line(message)}{end}"))
