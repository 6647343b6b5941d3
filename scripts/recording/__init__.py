"""Runs the real Claude Code on small projects, and derives ctxlint's data files from its requests."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA_DIRECTORY = ROOT / "ctxlint/agents/claude_code/data"
TESTS_DIRECTORY = ROOT / "tests"

# The recorded cases are test data, and their definitions are beside the tests.
sys.path += [str(TESTS_DIRECTORY / name) for name in ("", "conformance", "snapshots/hooks")]
