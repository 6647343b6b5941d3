"""Evaluates `slim --verify`: it must accept the output of `slim --write`, and detect a randomly injected loss of text.

python evals/plant_losses.py ../checkouts --seed 1

The losses are injected with regular expressions, which share no code with ctxlint.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

INVERTED_PROHIBITIONS = {
    "never": "always",
    "do not": "do",
    "don't": "do",
    "must not": "must",
    "禁止": "可以",
    "不要": "要",
}
PROHIBITION = re.compile(r"(?i)\b(?:never|do not|don't|must not)\b|禁止|不要")
NUMBER = re.compile(r"(?<=[ (])\d{2,}(?=[ ,)])")
# A complete sentence that starts a line or a list item, or follows another sentence.
SENTENCE = re.compile(
    r"(?:^|(?<=^- )|(?<=\. )|(?<=。))(?:[A-Z][a-z]* [^.!?]{40,}\.(?= |$)|[\u4e00-\u9fff][^。]{15,}。)"
)
type LineEdit = tuple[int, str]  # a line index, and the line's new text


def run_ctxlint(directory: Path, *arguments: str) -> Any:
    result = subprocess.run(
        ["ctxlint", *arguments, "--format", "json"], cwd=directory, capture_output=True, check=False
    )
    return json.loads(result.stdout)


def is_verification_failing(directory: Path) -> bool:
    report = run_ctxlint(directory, "slim", "--verify", "HEAD")
    return bool(report["lost"] or report["unreachable"])


def iter_loss_edits(text: str, doc_paths: set[str], all_markdown: str) -> Iterator[tuple[str, LineEdit]]:
    """Yield each edit that loses information from `text`, with the kind of loss.

    A line that occurs twice in `all_markdown`, the repository's Markdown, is skipped, because one copy would remain.
    """
    fence_language = None  # None outside a fenced code block
    for line_index, line in enumerate(
        re.sub(r"(?s)<!--.*?-->", lambda match: "\n" * match[0].count("\n"), text).split("\n")
    ):
        if line.lstrip().startswith("```"):
            fence_language = line.strip(" `\r") if fence_language is None else None
        elif any(f"`{doc_path}`" in line for doc_path in doc_paths):
            yield "pointer removed", (line_index, "")
        elif fence_language in ("sh", "bash", "shell") and re.match(r"[a-z.]", line):
            if all_markdown.count(line.partition(" #")[0].strip()) == 1:
                yield "command dropped", (line_index, "")
        elif (
            fence_language is None
            and not line.startswith("#")
            and ".md`" not in line
            and all_markdown.count(line.strip()) == 1
        ):
            yield from ((kind, (line_index, new_line)) for kind, new_line in iter_prose_losses(line))


def iter_prose_losses(line: str) -> Iterator[tuple[str, str]]:
    if match := PROHIBITION.search(line):
        yield "prohibition deleted", ""
        yield (
            "prohibition reversed",
            line[: match.start()] + INVERTED_PROHIBITIONS[match[0].lower()] + line[match.end() :],
        )
    if match := NUMBER.search(line):
        yield "number changed", line[: match.start()] + str(int(match[0]) + 7) + line[match.end() :]
    if match := SENTENCE.search(line):
        yield "sentence dropped", line.replace(match[0], "")


def run_trials(checkout: Path, seed: int) -> list[tuple[str, bool, str]]:
    """Slim a copy of `checkout` and inject losses. Return each trial's kind, whether it passed, and its edit."""
    rng = random.Random(f"{seed} {checkout.name}")
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(shutil.copytree(checkout, Path(temporary_directory, "copy"), symlinks=True))
        identity_options = ["-c", "user.name=x", "-c", "user.email=x@example.com"]
        subprocess.run(["git", "add", "-A"], cwd=directory, check=True, capture_output=True)
        subprocess.run(["git", *identity_options, "commit", "--allow-empty", "-qm", "x"], cwd=directory, check=True)
        moves = run_ctxlint(directory, "slim", "--write")["moves"]
        results = [("slim passes", not is_verification_failing(directory), "")]
        files = [directory / name for name in ("CLAUDE.md", "AGENTS.md", ".claude/CLAUDE.md")]
        launch_paths = {
            source["path"] for source in run_ctxlint(directory, "check")["sources"] if source["loads"] == "launch"
        }
        files = [
            file for file in files if file.is_file() and str(file.resolve().relative_to(directory)) in launch_paths
        ]
        if not files:
            return results
        file = max(files, key=lambda file: file.stat().st_size)
        text = file.read_text()
        markdown_paths = [path for path in directory.rglob("*.md") if path.is_file() and not path.is_symlink()]
        all_markdown = "\n".join(path.read_text(errors="replace") for path in markdown_paths)
        edits_by_kind: dict[str, list[LineEdit]] = {}
        new_doc_paths = {move["target"] for move in moves if (move["to"], move["edit"]) == ("doc", "move")}
        for kind, edit in iter_loss_edits(text, new_doc_paths, all_markdown):
            edits_by_kind.setdefault(kind, []).append(edit)
        for kind, edits in edits_by_kind.items():
            line_index, new_line = rng.choice(edits)
            lines = text.split("\n")
            file.write_text("\n".join([*lines[:line_index], new_line, *lines[line_index + 1 :]]))
            results.append(
                (kind, is_verification_failing(directory), f"{lines[line_index][:200]!r} to {new_line[:200]!r}")
            )
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    checkouts = sorted(path for path in arguments.checkouts.iterdir() if (path / ".git").exists())
    trial_counts, pass_counts = Counter[str](), Counter[str]()
    with ThreadPoolExecutor(2) as pool:
        for checkout, results in zip(
            checkouts, pool.map(lambda path: run_trials(path, arguments.seed), checkouts), strict=True
        ):
            for kind, has_passed, edit in results:
                trial_counts[kind] += 1
                pass_counts[kind] += has_passed
                if not has_passed:
                    print(f"{checkout.name}: trial '{kind}' failed {edit}")
    for kind in sorted(trial_counts):
        print(f"{kind}: {pass_counts[kind]} of {trial_counts[kind]}")
    detected_count, planted_count = (counts.total() - counts["slim passes"] for counts in (pass_counts, trial_counts))
    print(f"found {detected_count} of {planted_count} injected losses ({detected_count / planted_count:.1%})")


if __name__ == "__main__":
    main()
