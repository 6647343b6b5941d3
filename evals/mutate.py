"""Mutation testing: applies random mutations to the source, one at a time, and reports those that no test detects.

    python evals/mutate.py --seed 1 --count 40            run 40 mutations
    python evals/mutate.py --seed 1 --count 40 --list     only print them
    python evals/mutate.py --seed 1 --count 40 7 12       run the 7th and the 12th

It works on a copy of the repository, whose tests must pass.
A mutation that survives may be equivalent to the original code, so review each one.
"""

import argparse
import ast
import copy
import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
# The source paths to mutate, each with its related tests, which run before the whole suite.
TESTS_BY_SOURCE_PATH = {
    "ctxlint/agents/claude_code/loader": ["tests/conformance", "tests/agents/claude_code/loader"],
    "ctxlint/engine": ["tests/engine"],
    "ctxlint/fix/write.py": ["tests/fix"],
}
MUTATED_OPERATORS = {
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
}


class Mutation(NamedTuple):
    path: str
    original: ast.expr
    replacement: ast.expr

    def __str__(self) -> str:
        return f"{self.path}:{self.original.lineno}: {ast.unparse(self.original)}  ->  {ast.unparse(self.replacement)}"

    def overlaps(self, other: Mutation) -> bool:
        has_common_line = (
            self.original.lineno <= other.original.end_lineno and other.original.lineno <= self.original.end_lineno
        )
        return self.path == other.path and has_common_line

    def apply_to(self, source: bytes) -> bytes:
        """Return `source` with this mutation applied. It is bytes because AST column offsets count bytes."""
        lines = source.splitlines(keepends=True)
        start = len(b"".join(lines[: self.original.lineno - 1])) + self.original.col_offset
        end = len(b"".join(lines[: self.original.end_lineno - 1])) + self.original.end_col_offset
        return source[:start] + f"({ast.unparse(self.replacement)})".encode() + source[end:]


def iter_replacements(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Yield each expression of `node` that can be mutated, with its replacement."""
    match node:
        case ast.Compare():
            mutated_node = copy.deepcopy(node)
            mutated_node.ops[0] = MUTATED_OPERATORS[type(node.ops[0])]()
            yield node, mutated_node
        case ast.BoolOp(op=operator, values=values):
            yield node, ast.BoolOp(ast.Or() if isinstance(operator, ast.And) else ast.And(), values)
        case ast.Constant(value=bool(value)):
            yield node, ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield node, ast.Constant(value + 1)
        case ast.If(test=test) | ast.IfExp(test=test) | ast.comprehension(ifs=[test, *_]):
            yield test, ast.Constant(True)
            yield test, ast.Constant(False)


def iter_mutations(root: Path) -> Iterator[Mutation]:
    for file in sorted(root.glob("ctxlint/**/*.py")):
        path = file.relative_to(root).as_posix()
        if path.startswith(tuple(TESTS_BY_SOURCE_PATH)):
            for node in ast.walk(ast.parse(file.read_bytes())):
                yield from (Mutation(path, original, replacement) for original, replacement in iter_replacements(node))


def find_failing_tests(root: Path, mutations: list[Mutation], arguments: list[str]) -> list[str]:
    """Run pytest with `arguments` while `mutations` are applied, and return the ids of the tests that fail."""
    originals = {mutation.path: (root / mutation.path).read_bytes() for mutation in mutations}
    # Apply in reverse line order, so that one mutation does not shift the offsets of the next.
    for mutation in sorted(mutations, key=lambda mutation: mutation.original.lineno, reverse=True):
        file = root / mutation.path
        file.write_bytes(mutation.apply_to(file.read_bytes()))
    command = [root / ".venv/bin/python", "-m", "pytest", "--tb=no", "--cache-clear", *arguments]
    result = subprocess.run(command, cwd=root, capture_output=True, text=True)
    for path, source in originals.items():
        (root / path).write_bytes(source)
    if result.returncode == 0:
        return []
    last_failed_path = root / ".pytest_cache/v/cache/lastfailed"
    failed_tests = list(json.loads(last_failed_path.read_text())) if last_failed_path.exists() else []
    if not failed_tests:
        sys.exit(f"pytest could not run:\n{result.stdout}{result.stderr}")
    return failed_tests


def is_killed(root: Path, mutation: Mutation, tests: list[str], job_count: str) -> bool:
    failed_tests = find_failing_tests(root, [mutation], ["-x", "-n", job_count, *tests]) if tests else []
    print(f"{mutation}\n    {f'caught by {failed_tests[0]}' if failed_tests else 'not caught'}", flush=True)
    return bool(failed_tests)


def get_related_tests(mutation: Mutation) -> list[str]:
    return next(tests for prefix, tests in TESTS_BY_SOURCE_PATH.items() if mutation.path.startswith(prefix))


def find_suite_survivors(root: Path, mutations: list[Mutation], job_count: str) -> list[Mutation]:
    """Return the `mutations` that no test of the whole suite detects.

    The suite is slow, so it runs once for each batch of non-overlapping mutations. The tests that fail then run
    with each mutation alone.
    """
    batch: list[Mutation] = []
    deferred: list[Mutation] = []
    for mutation in mutations:
        (deferred if any(map(mutation.overlaps, batch)) else batch).append(mutation)
    if not batch:
        return []
    failed_tests = find_failing_tests(root, batch, ["-n", job_count, "tests", "--ignore=tests/delivery"])
    if failed_tests and find_failing_tests(root, [], ["-x", "-n", job_count, *failed_tests]):
        sys.exit("the suite fails without any mutation")
    print(f"\nWith {len(batch)} remaining mutations applied, {len(failed_tests)} tests of the suite fail.", flush=True)
    survivors = [mutation for mutation in batch if not is_killed(root, mutation, failed_tests, job_count)]
    return survivors + find_suite_survivors(root, deferred, job_count)


def install_copy(temporary_directory: str) -> Path:
    """Copy the repository and install it in a new virtual environment, because the tests run the `ctxlint` program."""
    root = Path(
        shutil.copytree(ROOT, Path(temporary_directory, "copy"), ignore=shutil.ignore_patterns(".venv", ".*_cache"))
    )
    uv_command = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv_command, "venv", "--python", sys.executable, ".venv"], cwd=root, check=True)
    subprocess.run([*uv_command, "pip", "install", "--python", ".venv", "-e", ".[dev]"], cwd=root, check=True)
    return root


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("numbers", nargs="*", type=int, metavar="NUMBER")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--list", action="store_true")
    parser.add_argument("--jobs", default="auto", help="the number of parallel test processes")
    arguments = parser.parse_args()
    sampled = enumerate(random.Random(arguments.seed).sample(list(iter_mutations(ROOT)), arguments.count), start=1)
    selected = {
        number: mutation for number, mutation in sampled if number in arguments.numbers or not arguments.numbers
    }
    if arguments.list:
        print(*(f"{number} {mutation}" for number, mutation in selected.items()), sep="\n")
        return
    with tempfile.TemporaryDirectory() as temporary_directory:
        root, job_count = install_copy(temporary_directory), arguments.jobs
        remaining = [
            mutation
            for mutation in selected.values()
            if not is_killed(root, mutation, get_related_tests(mutation), job_count)
        ]
        survivors = find_suite_survivors(root, remaining, job_count)
    print(f"\n{len(selected) - len(survivors)} of {len(selected)} caught. These survive:")
    print(*(f"{number} {mutation}" for number, mutation in selected.items() if mutation in survivors), sep="\n")


if __name__ == "__main__":
    main()
