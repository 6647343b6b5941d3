"""The files that `@` mentions attach when a skill or command is invoked."""

from pathlib import Path

import pytest
from support import RULE, SETTINGS, SKILL, add_front_matter, make_lines

FILES = {"docs/a.md": make_lines(20), "docs/my notes.md": "Notes.", "schema.prisma": "model A {}", "文档.md": "说明"}


def get_attachments(repo, body, *arguments):
    """Write a skill with `body`, and return its attachment sources by name."""
    repo.write({SKILL: add_front_matter("description: Ships.", body)})
    sources = repo.run_json("budget", *arguments)["sources"]
    return {source["name"]: source for source in sources if source["kind"] == "attachment"}


@pytest.mark.parametrize(
    ("body", "expected_names"),
    [
        ("See @docs/a.md, and again @docs/a.md.", ["docs/a.md"]),
        ("```\n@docs/a.md\n```\n<!-- @schema.prisma) -->", ["docs/a.md", "schema.prisma"]),
        ('@"docs/my notes.md" 请看。@文档.md。', ["docs/my notes.md", "文档.md"]),
        ("@docs/ @${CLAUDE_PROJECT_DIR}/docs/a.md#top", ["docs", "docs/a.md"]),
        ("@${CLAUDE_SKILL_DIR}/own.md", [".claude/skills/ship/own.md"]),
        ("`@docs/a.md` (@docs/a.md) me@docs/a.md **@docs/a.md** @own.md @gone.md @$ARGUMENTS @a\0b", []),
    ],
)
def test_mentions_in_skill_body_attach_the_expected_files(repo, body, expected_names):
    assert list(get_attachments(repo.write(FILES | {".claude/skills/ship/own.md": "Own."}), body)) == expected_names


def test_invocation_tokens_include_body_attachments_and_on_read_sources(repo):
    repo.write({"api/a.py": "x", "api/b.py": "y", "api/CLAUDE.md": "Nested.", RULE: add_front_matter("paths: '*.py'")})
    attachments = get_attachments(repo, "@api/a.py @api/b.py")
    assert set(attachments) == {"api/a.py", "api/b.py", "api/CLAUDE.md", RULE}
    report = repo.run_json("budget")
    invocation_tokens = sum(source["tokens"] for source in report["sources"] if source["loads"] == "on-invoke")
    assert [(call["name"], call["tokens"]) for call in report["calls"]] == [("ship", invocation_tokens)]


def test_attachment_tokens_reflect_line_range_truncation_and_size_limit(repo):
    repo.write({"short.md": "a\n" * 60_000, "wide.md": ("word " * 30 + "\n") * 1000, "head.md": "a\n" * 1999 + "a"})
    attachments = get_attachments(repo.write(FILES), "@short.md @wide.md @head.md @docs/a.md#L2-3")
    assert 0 < attachments["short.md"]["tokens"] - attachments["head.md"]["tokens"] < 100
    assert attachments["wide.md"]["tokens"] < 200
    assert attachments["docs/a.md"]["tokens"] < get_attachments(repo, "@docs/a.md")["docs/a.md"]["tokens"] - 200


def test_file_matching_a_read_deny_rule_is_not_attached(repo):
    assert not get_attachments(
        repo.write(FILES | {SETTINGS: {"permissions": {"deny": ["Read(docs/**)"]}}}), "@docs/a.md"
    )


def test_files_outside_the_repository_are_attached_only_with_user_flag(repo):
    repo.write({"~/mine.md": "Mine.", "../beside.md": "Beside.", "link.md": Path("../beside.md")})
    body = "@~/mine.md @../beside.md @link.md @/components/ui"
    assert not get_attachments(repo, body)
    assert [entry["name"] for entry in repo.run_json()["unmeasured"]] == ["~/mine.md", "../beside.md", "link.md"]
    assert list(get_attachments(repo, body, "--user")) == ["~/mine.md", "../beside.md", "link.md"]
