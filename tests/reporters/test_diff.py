"""The diff that `slim` and `--diff` print."""

import random

from ctxlint.fix.change import FileChange
from ctxlint.reporters import diff, terminal

REPEATED_LINES = ["", "```", "- item"]


def make_random_lines(rng, line_count):
    return [rng.choice([*REPEATED_LINES, f"line {rng.randrange(40)}"]) for _ in range(line_count)]


def apply_random_edits(rng, lines):
    lines = list(lines)
    for _ in range(rng.randrange(1, 5)):
        start = rng.randrange(len(lines) + 1)
        lines[start : start + rng.randrange(4)] = make_random_lines(rng, rng.randrange(3))
    return lines


def encode_lines(lines):
    return "".join(f"{line}\n" for line in lines).encode()


def test_git_apply_of_random_diffs_produces_the_new_content(repo):
    rng, changes = random.Random(1), [FileChange("new.md", None, b"one\n")]
    for number in range(200):
        lines = make_random_lines(rng, rng.randrange(30))
        changes.append(FileChange(f"{number}.md", encode_lines(lines), encode_lines(apply_random_edits(rng, lines))))
    repo.write({change.path: change.old_content for change in changes if change.old_content is not None})
    repo.write({"../changes.patch": encode_lines(diff.render_diff(changes, terminal.PLAIN_TERMINAL))})
    repo.git("apply", "../changes.patch")
    assert repo.read_all_files() == {change.path: change.new_content for change in changes}


def test_large_diff_does_not_mark_unchanged_lines_as_changed():
    before = [line for number in range(3000) for line in (f"text {number}", "", f"<!-- {number} -->", "")]
    after = [line for number in range(3000) for line in (f"<!-- {number} -->", "")]
    diff_lines = diff.render_diff(
        [FileChange("CLAUDE.md", encode_lines(before), encode_lines(after))], terminal.PLAIN_TERMINAL
    )[2:]
    assert [sum(line.startswith(sign) for line in diff_lines) for sign in "+-"] == [0, 6000]
