"""Runs the command line, and converts every exception into a message on stderr and exit status 2."""

import os

from ctxlint.cli.group import run_command
from ctxlint.cli.output import configure_streams, print_stderr
from ctxlint.errors import CtxlintError


def run(arguments: list[str]) -> int:
    configure_streams()
    try:
        return run_command(arguments)
    except KeyboardInterrupt:
        messages = ["interrupted"]
    except CtxlintError as error:
        messages = list(error.args)
    except OSError as error:
        messages = [f"{error.filename}: {error.strerror}" if error.filename else str(error)]
    except Exception as error:
        if os.environ.get("CTXLINT_DEBUG"):
            raise
        messages = [f"internal error: {error!r}. Please report it; CTXLINT_DEBUG=1 prints the traceback"]
    for message in messages:
        print_stderr(f"ctxlint: {message}")
    return 2
