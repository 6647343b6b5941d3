"""Benchmarks ctxlint, and the comparable tools that are in PATH. Prints Markdown tables.

python benchmarks/run.py peers [REPOSITORY...]      cold and warm cache and after one edit, against skillsaw and agnix
python benchmarks/run.py commands [REPOSITORY...]   every command and format, with peak memory
python benchmarks/run.py shapes [SHAPE...]          CPU time at two sizes, for each dimension in which a project scales
python benchmarks/run.py sessions [MEGABYTES]       `sessions` and `statusline`, against ccusage

Without REPOSITORY it generates three, the largest with 110,000 files. The programs' runs are interleaved, and each time
is the median of $RUNS runs (default 7), but `shapes` runs each size once. Only copies of a repository are modified.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import generate
from shapes import SHAPES

RUN_COUNT = int(os.environ.get("RUNS", "7"))
PEER_COMMANDS = {"skillsaw": "skillsaw lint --no-custom-rules --no-plugins .", "agnix": "agnix --target claude-code ."}
COMMANDS = [
    "check",
    "check --since HEAD",
    *(f"check --format {output_format}" for output_format in ("json", "markdown", "github", "sarif", "gitlab")),
    "budget",
    "budget --format html",
    "show",
    "count CLAUDE.md",
    "slim",
    "slim --verify HEAD",
    "feedback",
]
NO_CACHE_ENV = {"CTXLINT_NO_CACHE": "1"}
SCALE_FACTOR = 10
MAX_TIME_RATIO = 12
ADDED_LINE = "\n- Name each branch after its ticket.\n"


class Program(NamedTuple):
    command: list[str]
    env: dict[str, str]
    prepare: Callable[[], object] = lambda: None  # called before each run, and not timed


class Measurement(NamedTuple):
    seconds: float
    cpu_seconds: float  # including child processes
    peak_megabytes: float


def measure_command(command, directory, env, stdin_bytes=b""):
    with tempfile.TemporaryFile() as stdin_file:
        stdin_file.write(stdin_bytes)
        stdin_file.seek(0)
        start_time = time.perf_counter()
        discard_output = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(
            command, cwd=directory, env={**os.environ, **env}, stdin=stdin_file, **discard_output
        )
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in ((0,) if command[0] == "ccusage" else (0, 1)):
        sys.exit(f"{command} exited with status {process.returncode} in {directory}")
    return Measurement(
        seconds=time.perf_counter() - start_time,
        cpu_seconds=usage.ru_utime + usage.ru_stime,
        peak_megabytes=usage.ru_maxrss / 1024,
    )


def measure_programs(programs, directory, stdin_bytes=b""):
    """Run each of `programs` `RUN_COUNT` times, and return its median seconds and peak megabytes by name."""
    measurements = {name: [] for name in programs}
    for _ in range(RUN_COUNT):
        for name, program in programs.items():
            program.prepare()
            measurements[name].append(measure_command(program.command, directory, program.env, stdin_bytes))
    return {
        name: (statistics.median(run.seconds for run in results), max(run.peak_megabytes for run in results))
        for name, results in measurements.items()
    }


def print_table_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def copy_repository(repository, temporary_directory):
    """Copy `repository` into `temporary_directory`, create a commit for `--since HEAD`, and return the copy's path."""
    copy = Path(tempfile.mkdtemp(dir=temporary_directory), repository.name)
    shutil.copytree(repository, copy, symlinks=True)
    if (copy / ".git").is_dir():
        generate.commit_staged(copy)
    else:  # the `.git` file of a worktree would point to the original repository
        (copy / ".git").unlink(missing_ok=True)
        generate.create_work_tree(copy, {})
        generate.commit_all(copy)
    return copy


def find_loaded_file(directory):
    """Return the first Markdown file that loads in `directory`, which is the memory file if there is one."""
    result = subprocess.run(["ctxlint", "budget", "--format", "json"], cwd=directory, capture_output=True, check=True)
    for source in json.loads(result.stdout)["sources"]:
        if source["loads"] != "never" and source["path"].endswith(".md"):
            return directory / source["path"]
    sys.exit(f"no context file loads in {directory.name}")


def append_line(file):
    with file.open("a") as stream:
        stream.write(ADDED_LINE)


def benchmark_peers(repositories, temporary_directory):
    cache_directory = temporary_directory / "cache"
    check = Program(["ctxlint", "."], {"XDG_CACHE_HOME": str(cache_directory)})
    peer_programs = {
        name: Program(command.split(), {}) for name, command in PEER_COMMANDS.items() if shutil.which(name)
    }
    peer_programs["imports"] = Program([sys.executable, "-c", "import click, yaml, markdown_it"], {})
    comparisons = [("skillsaw", "first"), ("agnix", "again"), ("agnix", "after one edit")]
    print_table_row(
        "Repository",
        "first",
        "again",
        "after one edit",
        *peer_programs,
        *(" / ".join(pair) for pair in comparisons),
        "MB",
    )
    for repository in repositories:
        directory = copy_repository(repository, temporary_directory)
        programs = {
            "first": check._replace(prepare=partial(shutil.rmtree, cache_directory, ignore_errors=True)),
            "again": check,
            "after one edit": check._replace(prepare=partial(append_line, find_loaded_file(directory))),
        }
        results = measure_programs(programs | peer_programs, directory)
        ratios = (
            f"{results[peer][0] / results[scenario][0]:.1f}x" if peer in results else ""
            for peer, scenario in comparisons
        )
        print_table_row(
            directory.name,
            *(f"{seconds:.3f}" for seconds, _ in results.values()),
            *ratios,
            f"{results['first'][1]:.0f}",
        )


def build_edit_event(file):
    """Return the hook input that Claude Code sends to `feedback` after the model appends the last line of `file`."""
    original = file.read_text().removesuffix("\n").rpartition("\n")[0]
    event = {"tool_input": {"file_path": str(file)}, "tool_response": {"originalFile": original}}
    return json.dumps(event).encode()


def benchmark_commands(repositories):
    programs = {command: Program(["ctxlint", *command.split()], NO_CACHE_ENV) for command in COMMANDS}
    results_by_repository = [
        measure_programs(programs, directory, stdin_bytes=build_edit_event(find_loaded_file(directory)))
        for directory in repositories
    ]
    print_table_row("Command", *(directory.name for directory in repositories))
    for command in COMMANDS:
        print_table_row(
            f"`{command}`",
            *(f"{results[command][0]:.2f} s, {results[command][1]:.0f} MB" for results in results_by_repository),
        )


def generate_repositories(temporary_directory):
    return [generate.create_repository(temporary_directory / size, size) for size in generate.SIZES]


def benchmark_hooks_snapshot(directories):
    """Time `hooks snapshot` in `directories`. It runs a project's hooks, so pass only generated projects."""
    programs = {"snapshot": Program(["ctxlint", "hooks", "snapshot", "--yes"], NO_CACHE_ENV)}
    cells = []
    for directory in directories:
        generate.create_work_tree(directory, generate.SINGLE_HOOK_FILES)
        seconds, megabytes = measure_programs(programs, directory)["snapshot"]
        cells.append(f"{seconds:.2f} s, {megabytes:.0f} MB")
    print_table_row("`hooks snapshot`", *cells)


def benchmark_shapes(names, temporary_directory):
    print_table_row("Shape", "Size", "Seconds", "Ten times that", "Ratio")
    for name in names:
        shape, seconds = SHAPES[name], []
        for size in (shape.base_size, shape.base_size * SCALE_FACTOR):
            directory = shape.create_repository(temporary_directory / f"{name}-{size}", size)
            seconds.append(measure_command(["ctxlint", *shape.command.split()], directory, NO_CACHE_ENV).cpu_seconds)
        small_seconds, large_seconds = seconds
        suffix = " (over)" if large_seconds / small_seconds > MAX_TIME_RATIO else ""
        print_table_row(
            name,
            f"{shape.base_size:,}",
            f"{small_seconds:.2f}",
            f"{large_seconds:.2f}",
            f"{large_seconds / small_seconds:.1f}x{suffix}",
        )


def benchmark_sessions(megabytes, temporary_directory):
    env = {"CLAUDE_CONFIG_DIR": str(generate.create_transcripts(temporary_directory, megabytes))}
    programs = {"ctxlint sessions": Program(["ctxlint", "sessions", "--all"], env)}
    programs |= {"ccusage": Program(["ccusage", "daily", "--offline"], env)} if shutil.which("ccusage") else {}
    for name, (seconds, peak_megabytes) in measure_programs(programs, temporary_directory).items():
        print_table_row(name, f"{seconds:.1f} s", f"{megabytes / seconds:.0f} MB/s", f"{peak_megabytes:.0f} MB")
    status_input = {
        "transcript_path": str(next(temporary_directory.rglob("s1.jsonl"))),
        "model": {"id": "claude-opus-5-6"},
        "context_window": {"total_input_tokens": 150_000},
    }
    programs = {
        "ctxlint statusline": Program(["ctxlint", "statusline"], {}),
        "import click": Program([sys.executable, "-c", "import click"], {}),
    }
    for name, (seconds, _) in measure_programs(
        programs, temporary_directory, json.dumps(status_input).encode()
    ).items():
        print_table_row(name, f"{seconds:.3f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_path:
        match sys.argv[1:]:
            case ["sessions", *size]:
                benchmark_sessions(int(size[0]) if size else 1000, Path(temporary_path))
            case ["shapes", *names] if set(names) <= SHAPES.keys():
                benchmark_shapes(names or SHAPES, Path(temporary_path))
            case ["peers", *paths]:
                benchmark_peers(
                    [Path(path).resolve() for path in paths] or generate_repositories(Path(temporary_path)),
                    Path(temporary_path),
                )
            case ["commands"]:
                directories = generate_repositories(Path(temporary_path))
                benchmark_commands(directories)
                benchmark_hooks_snapshot(directories)
            case ["commands", *paths]:
                benchmark_commands([copy_repository(Path(path).resolve(), Path(temporary_path)) for path in paths])
            case _:
                sys.exit(__doc__)
