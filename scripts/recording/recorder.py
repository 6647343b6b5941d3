"""Runs Claude Code on one case, and returns its requests without anything that depends on the machine or the date.

A case is a dictionary in the format of tests/conformance/oracle/conformance.
"""

import hashlib
import json
import os
import re
import runpy
import subprocess
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from placeholders import HOME, replace_case_paths

from recording import TESTS_DIRECTORY

ORACLE_DIRECTORY = TESTS_DIRECTORY / "conformance" / "oracle"
case_runner = runpy.run_path(str(ORACLE_DIRECTORY / "conformance"))

MAX_ATTEMPTS = 3
SUBAGENT_MARKER = "cc_is_subagent"
_MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
_PLACEHOLDERS = {
    r"/[\w/.-]*/oracle-\w+(/home)?": HOME,  # `capture` runs with a temporary copy of the case's home
    r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}": "3f2b8c1e-7a4d-4e9b-b6c5-0d1a2e8f9c47",
    r"\b[0-9a-f]{32}\b": "1b6b1cc8c4804b8da84303845a5fe153",
    r"cc_version=[\w.]+": "cc_version=2.1.100.100",  # it ends in a hash of the prompt
    r"Text version: [^\]]{8}\]": "Text version: lwK7ei/t]",
    r"OS Version: [^\\]+": "OS Version: Linux 6.8.0-50-generic",
    r"Today's date is [\d-]+": "Today's date is 2027-01-01",
    rf"current month is ({_MONTHS}) \d+": "current month is January 2027",
    r"/plans/[\w-]+\.md": "/plans/hi-tender-sonnet.md",  # plan mode picks a random file name
    r"Current branch: main\b": "Current branch: master",
}


class RecordingError(Exception):
    """A prerequisite is missing, or Claude Code did not send what a measurement needs."""


def add_recorder_options(parser):
    parser.add_argument("--capture", default=ORACLE_DIRECTORY / "capture", help="the program that runs Claude Code")
    parser.add_argument("--cache", type=Path, help="store the requests in this directory, and reuse those in it")
    # A run in a terminal mostly waits, so one job for each core would leave the cores idle.
    parser.add_argument("--jobs", type=int, default=2 * os.process_cpu_count(), help="the number of parallel runs")


def normalize_requests(text, case_directory):
    text = replace_case_paths(text, case_directory)
    for pattern, placeholder in _PLACEHOLDERS.items():
        text = re.sub(pattern, placeholder, text)
    return text


def find_subagent_request(requests):
    """Return the first request that a subagent made, or None."""
    return next((request for request in requests if SUBAGENT_MARKER in request["system"][0]["text"]), None)


class Recorder:
    """Runs at most `jobs` cases at a time, from any number of threads, and each distinct case once."""

    def __init__(self, version, capture, jobs, cache_directory):
        self.version, self.capture = version, capture
        self.run_count = 0
        self._jobs, self._cache_directory = jobs, Path(cache_directory)
        self._semaphore = threading.Semaphore(jobs)
        self._locks = {}
        self._cache_directory.mkdir(parents=True, exist_ok=True)

    def map(self, function, items):
        """Return `function(item)` for each of `items`, computed in parallel."""
        with ThreadPoolExecutor(self._jobs) as pool:
            return list(pool.map(function, items))

    def record(self, case, attempt=0):
        """Return the requests that Claude Code sends for `case`. Another `attempt` number runs it again."""
        key = hashlib.sha256(json.dumps([self.version, case, attempt], sort_keys=True).encode()).hexdigest()
        path = self._cache_directory / key
        with self._locks.setdefault(key, threading.Lock()):
            if not path.exists():
                path.write_text(self._run_with_retries(case))
        return json.loads(path.read_text())

    def _run_with_retries(self, case):
        """Run `case`, up to `MAX_ATTEMPTS` times, and return its normalized requests as JSON text.

        Under load, a terminal can time out, and a subagent can start after the recording ends.
        """
        for _ in range(MAX_ATTEMPTS):
            with self._semaphore, tempfile.TemporaryDirectory(prefix="case-") as directory:
                case_directory = Path(directory).resolve()
                arguments = case_runner["capture_arguments"](case, case_directory)
                command = [self.capture, *arguments, "--version", self.version]
                result = subprocess.run(command, capture_output=True, text=True)
                self.run_count += 1
            calls_subagent = any(tool == "Agent" for tool, _ in case.get("calls", ()))
            if result.returncode == 0 and (SUBAGENT_MARKER in result.stdout or not calls_subagent):
                return normalize_requests(result.stdout, case_directory)
        problem = result.stderr.strip()[-1000:] or "no subagent started"
        raise RecordingError(f"{self.capture} failed {MAX_ATTEMPTS} times on {json.dumps(case)[:300]}: {problem}")
