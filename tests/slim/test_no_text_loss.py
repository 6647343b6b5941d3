"""`slim` loses no text, in randomly generated documents or when a file system call fails during a write."""

import errno
import json
import os
import random
import re
from collections import Counter
from itertools import count

import pytest
from slim_support import CLAUDE_MD, make_endpoint_table

from ctxlint.errors import CtxlintError
from ctxlint.fix.change import FileChange
from ctxlint.fix.write import write_changes

HEADINGS = [
    "Releasing",
    "Troubleshooting",
    "Conventions",
    "发布流程",
    "Changelog",
    "API reference",
    "Widgets",
    "Code in `web/`",
    "Adding a page",
    "Setup",
]
BLOCKS = [
    "Paragraph {n} says a thing that takes a good many words to say at all.",
    "- Item {n} of a list\n  goes on here\n- and item {n} b",
    "1. Step {n}\n2. Step {n} b with `code`",
    '```sh\n# comment {n}\necho "$1"\n\n```',
    "~~~\n## Not a heading {n}\n~~~",
    "| a {n} | b |\n|---|---|\n| Never {n} | x |",
    "- Never delete thing {n}.",
    "Never push {n} to main.",
    "> 请勿修改第 {n} 项。",
    "<!-- note {n} -->",
    "<details>\n<summary>More {n}</summary>\n\nInside {n}.\n\n</details>",
    "---",
    "    indented {n}",
]


def generate_document(seed):
    rng, numbers = random.Random(seed), count()
    parts = ["# Title"] * rng.randint(0, 1)
    for _ in range(rng.randint(3, 9)):
        title = rng.choice(HEADINGS)
        parts.append(rng.choice([f"## {title}", f"## {title}", f"### {title}", f"{title}\n---"]))
        parts += [block.format(n=next(numbers)) for block in rng.choices(BLOCKS, k=rng.randint(0, 14))]
    text = "\n\n".join(parts) + rng.choice(["", "\n"])
    return rng.choice(["", "\ufeff"]) + text.replace("\n", rng.choice(["\n", "\r\n"]))


def count_file_lines(repo):
    return Counter(
        line.strip("\r\ufeff")
        for content in repo.read_all_files().values()
        for line in content.decode().split("\n")
        if line.strip("\r -")  # ignore thematic breaks, which a move may remove
    )


@pytest.mark.parametrize("seed", range(40))
def test_no_line_is_lost_and_second_run_moves_nothing(repo, seed):
    text = generate_document(seed)
    before = count_file_lines(repo.write({"AGENTS.md" if seed % 3 else "CLAUDE.md": text, "web/a.ts": ""}))
    report = repo.run_json("slim", "--write")
    assert not before - count_file_lines(repo)
    assert report["before"] >= report["after"] == repo.get_project_tokens()
    launch_text = repo.get_shown_text()
    assert all(instruction in launch_text for instruction in re.findall(r"Never push \d+ to main", text))
    assert all(
        f"read `{move['target']}`" in launch_text or f"阅读 `{move['target']}`" in launch_text
        for move in report["moves"]
    )
    reported_prohibitions = " ".join(
        instruction["text"] for move in report["moves"] for instruction in move["prohibitions"]
    )
    assert all(
        instruction in launch_text + reported_prohibitions
        for instruction in re.findall(r"Never delete thing \d+\.|请勿修改第 \d+ 项", text)
    )
    assert repo.run_json("slim")["moves"] == []


@pytest.mark.parametrize("seed", range(12))
def test_random_interactive_answers_lose_no_line_and_save_promised_token_count(repo, seed):
    config = "rules: {project-tokens: {limit: 50}}"
    text = f"{generate_document(seed)}\n\n## API endpoints\n\n{make_endpoint_table(12)}"
    repo.write({CLAUDE_MD: text, "web/a.ts": "", ".ctxlint.yaml": config})
    before = count_file_lines(repo)
    keys = ["y", "y", "y", "n", "v", "s", "d\ndoc", "d\nskill", "d\nrule\nweb/**", "e\nBefore you ship"]
    answers = random.Random(seed).choices(keys, k=12) + ["y"] * 20
    result = repo.run("slim", "--interactive", "--write", "--format", "json", stdin="\n".join(answers) + "\n")
    report = json.loads(result.stdout)
    assert not before - count_file_lines(repo)
    accepted_offers = [offer for offer in re.split(r"\n(?=\[\d+/)", result.stderr) if "[?] y" in offer]
    promised_counts = [re.search(r"->\s+([\d,]+)\s+of\s+50", offer)[1].replace(",", "") for offer in accepted_offers]
    assert int([report["before"], *promised_counts][-1]) == report["after"] == repo.get_project_tokens()


CHANGES = [
    FileChange("a.md", b"one\ntwo\n", b"one\n"),
    FileChange("new/two.md", None, b"two\n"),
    FileChange("b.md", b"three\nfour\n", b"three\n"),
    FileChange("new/deep/four.md", None, b"four\n"),
]
ORIGINAL_FILES = {change.path: change.old_content for change in CHANGES if change.old_content}
OS_CALL_COUNTS = {"mkdir": 2, "write": 4, "fsync": 4, "replace": 2}


@pytest.mark.parametrize(
    "failure", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()], ids=["disk-full", "interrupt"]
)
@pytest.mark.parametrize(
    ("function_name", "failing_call_index"),
    [
        (function_name, failing_call_index)
        for function_name, call_count in OS_CALL_COUNTS.items()
        for failing_call_index in range(call_count)
    ],
)
def test_failure_of_any_file_system_call_during_write_loses_no_text(
    repo, monkeypatch, failure, function_name, failing_call_index
):
    original_function, call_counter = getattr(os, function_name), count()

    def fail_on_selected_call(*arguments, **options):
        if next(call_counter) == failing_call_index:
            raise failure
        return original_function(*arguments, **options)

    repo.write(ORIGINAL_FILES)
    with monkeypatch.context() as patch, pytest.raises((CtxlintError, KeyboardInterrupt)):
        patch.setattr(os, function_name, fail_on_selected_call)
        write_changes(str(repo.path), CHANGES)
    assert {"one", "two", "three", "four"} <= count_file_lines(repo).keys()
    complete_versions = {
        (change.path, content) for change in CHANGES for content in (change.old_content, change.new_content)
    }
    assert set(repo.read_all_files().items()) <= complete_versions


@pytest.mark.parametrize("concurrent_edits", [{"b.md": b"edited\n"}, {"new/two.md": b"theirs\n"}])
def test_concurrent_edit_aborts_write_without_changing_any_file(repo, concurrent_edits):
    before = repo.write(ORIGINAL_FILES | concurrent_edits).read_all_files()
    with pytest.raises(CtxlintError, match="Nothing was changed"):
        write_changes(str(repo.path), CHANGES)
    assert repo.read_all_files() == before
