"""Skipping the Markdown parse when `may_contain_import` is false never changes a result."""

import random

import pytest

from ctxlint.agents import DEFAULT_AGENT
from ctxlint.agents.claude_code.checks import failed_imports
from ctxlint.agents.claude_code.loader.memory import import_expansion
from ctxlint.engine.pipeline import run_audit
from ctxlint.filesystem.workspace import Workspace
from ctxlint.model.environment import Project
from ctxlint.model.request import LoadRequest

FILES = ["docs/a.md", "docs/b c.md", "notes", "my notes", "pkg/x.json", "说明.txt", "Makefile", "_a.txt", ".claude/r"]
PREFIXES = ["", " ", "- ", "(", "`", "**", "see:", "x", "\\", "\n\n    ", "\n<b>\n", "[", "请看"]
IMPORT_TARGETS = [
    *FILES,
    "alice",
    "acme/ui",
    "docs/gone.py",
    "gone.md",
    "docs/",
    "docs/*",
    "./notes",
    "/notes",
    "~/x",
    "r",
    ".env",
]
IMPORT_TARGETS += [
    "my\\ notes",
    "docs\\a.md",
    "import docs/a.md",
    '"notes"',
    "'pkg/x.json'",
    "pkg%2Fx.json",
    "\\_a.txt",
    "makefile",
]
SUFFIXES = ["", " ", ".", ")", "`", "**", "#top", "。", "'s", "\n"]


def get_audit_result(repo):
    with Workspace() as workspace:
        project = Project(workspace, str(repo.path), DEFAULT_AGENT)
        audit = run_audit(project, project.create_clone_environment(), LoadRequest())
        return [source.path for source in audit.context.sources], audit.findings, audit.context.unmeasured


@pytest.mark.parametrize("seed", range(3))
def test_prefilter_gives_the_same_result_as_always_parsing(repo, monkeypatch, seed):
    rng = random.Random(seed)
    repo.write(dict.fromkeys(FILES, "Text.\n"))
    for _ in range(40):
        names = ["CLAUDE.md", ".claude/CLAUDE.md", "docs/CLAUDE.md", "pkg/CLAUDE.md"]
        repo.write(
            {name: f"A {rng.choice(PREFIXES)}@{rng.choice(IMPORT_TARGETS)}{rng.choice(SUFFIXES)}" for name in names}
        )
        prefiltered_result = get_audit_result(repo)
        with monkeypatch.context() as patch:
            for module in (import_expansion, failed_imports):
                patch.setattr(module, "may_contain_import", lambda *_: True)
            assert get_audit_result(repo) == prefiltered_result
