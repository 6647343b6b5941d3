"""Ordered reads: files that a memory file instructs the model to read in every session."""

import pytest
from support import make_lines

FILES = {"notes/MAP.md": make_lines(10), "other.md": "Other."}


def get_ordered_read_paths(repo, text):
    return [read["path"] for read in repo.write(FILES | {"CLAUDE.md": text}).run_json()["ordered_reads"]]


@pytest.mark.parametrize(
    "text",
    [
        "Begin every session by reading `notes/MAP.md`.",
        "# Shop\n\n**Always read** [the map](notes/MAP.md) first. When unsure, ask.",
        "## Tools\n\nAt the start of each conversation, read\nnotes/MAP.md before doing anything else.",
        "IMPORTANT: You MUST read `./notes/MAP.md` if it exists.",
        "## Session start\n\n1. Read `/notes/MAP.md`\n2. Update other.md",
        "## Required reading\n\n- `notes/MAP.md` - the layout\n- `other.md` - when you release",
        "Before starting any task, read:\n\n- notes/MAP.md",
        "每次会话开始时，先阅读notes/MAP.md。",
        "## 必读\n\n- `notes/MAP.md`：目录",
        "\ufeffAlways read notes/MAP.md first.\r\n",
    ],
)
def test_unconditional_read_instruction_is_an_ordered_read(repo, text):
    assert get_ordered_read_paths(repo, text) == ["notes/MAP.md"]


@pytest.mark.parametrize(
    "text",
    [
        "Read notes/MAP.md before changing the schema.",
        "Always read notes/MAP.md when you release.",
        "For schema work, read notes/MAP.md first.",
        "# Shop\n\n## Releasing\n\n1. Read notes/MAP.md first.",
        "When you add a table:\n\n- Always read notes/MAP.md",
        "Do not read notes/MAP.md in every session.",
        "The hook reads notes/MAP.md at session start.",
        "```\nAlways read notes/MAP.md first.\n```\n\n<!-- Always read notes/MAP.md first. -->",
        "Always read gone.md first. Always read ../home/x.md first.",
        "Always read notes/MAP.md first.\n\n@notes/MAP.md",
        "修改数据库前，先阅读 `notes/MAP.md`。",
    ],
)
def test_conditional_or_inapplicable_read_instruction_is_not_an_ordered_read(repo, text):
    assert get_ordered_read_paths(repo.write({"~/x.md": "Outside."}), text) == []


def test_ordered_read_is_listed_outside_the_totals_and_is_a_finding_only_if_large(repo):
    small_report = repo.write(FILES | {"CLAUDE.md": "Always read notes/MAP.md first."}).run_json()
    large_report = repo.write({"notes/MAP.md": make_lines(400)}).run_json()
    assert small_report["tokens"] == large_report["tokens"] and not small_report["findings"]
    token_count = repo.run_json("count", "notes/MAP.md")["files"][0]["tokens"]
    assert [(finding["rule"], finding["severity"], finding["tokens"]) for finding in large_report["findings"]] == [
        ("ordered-read", "info", token_count)
    ]
    for output_format in ("text", "markdown", "html", "json"):
        output = repo.run("budget", "--format", output_format).stdout
        assert "notes/MAP.md" in output and str(token_count) in output.replace(",", "")
