"""The per-directory read costs equal those of `--read`, which simulates Claude Code's read of one file."""

import random
from pathlib import Path

import pytest
from support import add_front_matter, make_lines

from ctxlint.agents import DEFAULT_AGENT
from ctxlint.agents.claude_code.loader.context_loader import load_context
from ctxlint.filesystem.workspace import Workspace
from ctxlint.model.environment import Project
from ctxlint.model.reads import find_largest_reads_by_directory
from ctxlint.model.request import LoadRequest
from ctxlint.parsers.globs import IgnoreMatcher
from ctxlint.parsers.path_index import PathIndex

DIRECTORIES = ["", "api/", "api/v2/", "api/v2/src/", "web/", "web/src/", "Docs.d/"]
DIRECTORIES += [".claude/worktrees/fix/", ".claude/worktrees/fix/api/"]
FILE_NAMES = ["a.py", "b.py", "a.test.ts", "B.TS", "Makefile", "notes.md"]
PATTERNS = [
    *("*.py", "**/*.ts", "*.test.ts", "src/**", "/api/**", "api/*", "v2/", "web/**/*.{ts,py}", "Makefile", "*.md"),
    *("!a.*", "!b.py", "[ab].py", "*.d", "docs.d/*.p?", "**/CLAUDE.md", "*", "/*.py", "a\\.py"),
]


def make_random_paths_field(rng):
    return f"paths: {[rng.choice(PATTERNS) for _ in range(rng.randint(1, 3))]}".replace("\\\\", "\\")


def make_random_project(rng):
    files = {"shared.md": make_lines(9), "skills/linked/SKILL.md": add_front_matter("description: Linked.")}
    for number, directory in enumerate(DIRECTORIES):
        path_to_root = "../" * directory.count("/")
        files |= {directory + name: "x" for name in rng.sample(FILE_NAMES, rng.randint(1, 4))}
        choices = {
            "CLAUDE.md": rng.choice(
                [make_lines(number + 1), f"@{path_to_root}shared.md @notes.md", Path(f"{path_to_root}shared.md")]
            ),
            "AGENTS.md": rng.choice([make_lines(number + 11), Path(f"{path_to_root}shared.md")]),
            ".claude/rules/plain.md": rng.choice(
                [make_lines(21), make_lines(number + 21), Path(f"../../{path_to_root}shared.md")]
            ),
            ".claude/rules/one.md": add_front_matter(make_random_paths_field(rng), make_lines(number + 31)),
            ".claude/rules/two.md": add_front_matter(make_random_paths_field(rng), make_lines(number + 41)),
            f".claude/skills/s{number}/SKILL.md": add_front_matter(
                f"description: {'Ships. ' * 30}\n{make_random_paths_field(rng)}"
            ),
            ".claude/skills/linked": Path(f"../../{path_to_root}skills/linked"),
        }
        files |= {directory + name: content for name, content in choices.items() if rng.random() < 0.4}
    return files | {".claude/settings.json": {"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": rng.choice(["300", "9000"])}}}


@pytest.mark.parametrize("seed", range(12))
def test_directory_read_cost_equals_its_largest_simulated_read(repo, seed):
    repo.write(make_random_project(random.Random(seed)))
    with Workspace() as workspace:
        environment = Project(workspace, str(repo.path), DEFAULT_AGENT).create_clone_environment()
        max_tokens_by_directory = {}
        for file in environment.tree.files:
            read_sources = load_context(environment, LoadRequest(read_paths=(file,), is_launch_only=True)).read_sources
            directory = f"{file.rpartition('/')[0] or '.'}/"
            max_tokens_by_directory[directory] = max(
                max_tokens_by_directory.get(directory, 0), sum(source.token_count for source in read_sources)
            )
        largest_reads = find_largest_reads_by_directory(load_context(environment, LoadRequest()).find_reads(0))
    tokens_by_directory = {
        directory: read.token_count for read in largest_reads for directory in (read.directory, *read.other_directories)
    }
    assert tokens_by_directory
    assert tokens_by_directory == {directory: tokens for directory, tokens in max_tokens_by_directory.items() if tokens}


def test_path_index_matches_the_same_paths_as_a_linear_scan():
    rng = random.Random(1)
    paths = [directory + name for directory in DIRECTORIES for name in FILE_NAMES]
    index = PathIndex(paths)
    for _ in range(300):
        patterns, base_directory = rng.sample(PATTERNS, rng.randint(1, 3)), rng.choice(DIRECTORIES)
        descendant_paths = [path for path in paths if path.startswith(base_directory)]
        expected = {
            path for path in descendant_paths if IgnoreMatcher(patterns).matches_file(path.removeprefix(base_directory))
        }
        assert set(index.find_matches(patterns, base_directory)) == expected


def test_find_reads_omits_reads_within_the_token_limit(repo):
    repo.write({f"p{number}/{name}": make_lines(100) for number in range(5) for name in ("CLAUDE.md", "a.py")})
    with Workspace() as workspace:
        find_reads = load_context(
            Project(workspace, str(repo.path), DEFAULT_AGENT).create_clone_environment(), LoadRequest()
        ).find_reads
        assert (len(find_reads(10_000)), len(find_reads(1_000))) == (0, 5)
