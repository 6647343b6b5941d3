"""Generates repositories that each scale in one dimension.

Ten times the input should take at most twelve times the CPU time.
"""

import json
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from generate import TextGenerator, commit_all, create_work_tree

SOURCE_FILES_PER_PACKAGE = 10


class RepositoryShape(NamedTuple):
    build_files: Callable[[TextGenerator, int], dict[str, str]]
    base_size: int = 200  # the smaller of the two sizes that are timed
    command: str = "check"
    modify_work_tree: Callable[[Path], None] | None = None  # called after the first commit

    def create_repository(self, directory: Path, size: int) -> Path:
        create_work_tree(directory, {"CLAUDE.md": "# Project\n", **self.build_files(TextGenerator(), size)})
        if self.modify_work_tree:
            commit_all(directory)
            self.modify_work_tree(directory)
        return directory


def build_nested_files(generator, size, parent="packages/"):
    return {
        f"{parent}p{index}/CLAUDE.md": f"{generator.make_sentence()} See `src/x{index}.py`.\n" for index in range(size)
    }


def build_top_level_directories(generator, size):
    return build_nested_files(generator, size, parent="")


def build_scoped_rules(generator, size):
    files = {}
    for index in range(size):
        files[f".claude/rules/r{index}.md"] = (
            f"---\npaths: packages/p{index}/**/*.py\n---\n{generator.make_sentence()}\n"
        )
        files[f"packages/p{index}/main.py"] = ""
    return files


def build_monorepo(generator, size):
    source_files = {
        f"packages/p{index}/src/x{file_index}.py": ""
        for index in range(size)
        for file_index in range(SOURCE_FILES_PER_PACKAGE)
    }
    return build_nested_files(generator, size) | build_scoped_rules(generator, size) | source_files


def build_imports(generator, size):
    files = {f"docs/d{index}.md": f"# Part {index}\n\n{generator.make_sentence()}\n" for index in range(size)}
    return files | {"CLAUDE.md": "".join(f"- @{path}\n" for path in files)}


def build_unscoped_rules(generator, size):
    return {
        f".claude/rules/old/r{index}.md": f"{generator.make_sentence()} See `.claude/x{index}.py`.\n"
        for index in range(size)
    }


def rename_rules_directory(directory):
    (directory / ".claude/rules/old").rename(directory / ".claude/rules/new")


def build_prohibitions(generator, size):
    """Return a CLAUDE.md with `size` prohibitions. Every second one ends in a colon, so it spans the later items."""
    endings = cycle(".:")
    lines = (f"- Never {generator.make_sentence(8).lower().rstrip('.')}{next(endings)}\n" for _ in range(size))
    return {"CLAUDE.md": "# Project\n\n## Troubleshooting\n\n" + "".join(lines)}


def build_commented_paragraphs(generator, size):
    """Return a CLAUDE.md with `size` paragraphs, each followed by an HTML comment.

    `slim` moves the paragraphs and leaves the comments, so its diff alternates between changed and unchanged lines.
    """
    lines = (f"{generator.make_sentence(8)}\n\n<!-- note {index} -->\n\n" for index in range(size))
    return {"CLAUDE.md": "# Project\n\n## Troubleshooting\n\n" + "".join(lines)}


def build_sections(generator, size):
    return {"CLAUDE.md": generator.make_markdown(size)}


def _format_definition(generator, name):
    return f"---\nname: {name}\ndescription: {generator.make_sentence(25)}\n---\n{generator.make_sentence(40)}\n"


def build_skills(generator, size):
    return {f".claude/skills/s{index}/SKILL.md": _format_definition(generator, f"s{index}") for index in range(size)}


def build_subagents(generator, size):
    return {f".claude/agents/a{index}.md": _format_definition(generator, f"a{index}") for index in range(size)}


def build_hooks(generator, size):
    files = {f".claude/hooks/h{index}.sh": f"echo {generator.make_sentence()}\n" for index in range(size)}
    groups = [{"hooks": [{"type": "command", "command": f"sh {path}"}]} for path in files]
    return files | {".claude/settings.json": json.dumps({"hooks": {"SessionStart": groups}}, indent=2)}


def build_stale_references(generator, size):
    files = {f"src/p{index}/module{index}.py": "" for index in range(size)}
    lines = (
        f"- {generator.make_sentence(5)} See `src/p{index}/gone{index}.py` and `src/module{index}.py`.\n"
        for index in range(size)
    )
    return files | {"CLAUDE.md": "".join(lines)}


def build_repeated_passages(generator, size):
    shared_passage = generator.make_sentence(40)
    passages = [generator.make_sentence(40) for _ in range(size)]
    files = {f".claude/rules/r{index}.md": f"{passage}\n\n{shared_passage}\n" for index, passage in enumerate(passages)}
    return files | {"CLAUDE.md": "\n\n".join(passages) + "\n"}


SHAPES = {
    "nested-files": RepositoryShape(build_nested_files),
    "top-folders": RepositoryShape(build_top_level_directories),
    "scoped-rules": RepositoryShape(build_scoped_rules),
    "monorepo": RepositoryShape(build_monorepo, base_size=100),
    "imports": RepositoryShape(build_imports),
    "renames": RepositoryShape(
        build_unscoped_rules, command="check --since HEAD", modify_work_tree=rename_rules_directory
    ),
    "prohibitions": RepositoryShape(build_prohibitions, base_size=1000, command="slim"),
    "comments": RepositoryShape(build_commented_paragraphs, base_size=1000, command="slim --section Troubleshooting"),
    "sections": RepositoryShape(build_sections, base_size=1000, command="slim"),
    "skills": RepositoryShape(build_skills),
    "subagents": RepositoryShape(build_subagents),
    "hooks": RepositoryShape(build_hooks),
    "dead-references": RepositoryShape(build_stale_references),
    "repeated-passages": RepositoryShape(build_repeated_passages),
}
