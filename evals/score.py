"""Scores ctxlint on a directory of checkouts, each named owner+name. $CTXLINT overrides the command.

    python evals/score.py tokens CHECKOUTS    a project's tokens, against what Claude Code sends (tokens.json)
    python evals/score.py noise  CHECKOUTS    errors and warnings in each repository, excluding budget rules
    python evals/score.py stale  CHECKOUTS    deletes files that the launch text references, and counts those reported
    python evals/score.py slim   CHECKOUTS    what `slim --write` moves, by line, against labels/sections.jsonl

The last line of output is the score, and the exit status is 0 if it meets the target. Only copies are modified.
"""

import argparse
import json
import os
import random
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from repositories import get_checkout_name, read_repository_names

EVALS_DIRECTORY = Path(__file__).resolve().parent
CTXLINT_COMMAND = shlex.split(os.environ.get("CTXLINT", "ctxlint"))
BUDGET_RULE_IDS = {"max-lines", "file-tokens", "project-tokens", "baseline-tokens"}
MIN_ERROR_DENOMINATOR = 1000  # in tokens, so that a few tokens are not a large relative error in a tiny project
MAX_DELETED_FILES = 5
MAX_AMBIGUOUS_LINE_LENGTH = 12  # a line this short can occur anywhere, so it does not identify its section
FILE_REFERENCE = re.compile(
    r"""(?:`|\]\() (?:\./)?              # as in `src/a.py` or [a](./src/a.py)
        ([\w.-]+ (?:/[\w.-]+)+ \.\w+)    # a path with a directory and an extension
        [`)]""",
    re.VERBOSE,
)


def run_ctxlint(checkout: Path, *arguments: str) -> Any:
    result = subprocess.run(
        [*CTXLINT_COMMAND, *arguments, "--format", "json"], cwd=checkout, capture_output=True, text=True
    )
    if result.returncode not in (0, 1) or not result.stdout:
        sys.exit(f"{checkout.name}: exit {result.returncode}: {result.stderr.strip()[-150:]}")
    return json.loads(result.stdout)


def read_section_labels() -> dict[str, list[Any]]:
    """Return the labelled sections by checkout name, without those labelled `unsure`."""
    sections_by_checkout: dict[str, list[Any]] = {}
    for section in map(json.loads, (EVALS_DIRECTORY / "labels/sections.jsonl").read_text().splitlines()):
        if section["label"] != "unsure":
            sections_by_checkout.setdefault(get_checkout_name(section["repo"]), []).append(section)
    return sections_by_checkout


def select_checkouts_with_data(checkouts: list[Path], expected_by_checkout: dict[str, Any]) -> list[Path]:
    selected = [checkout for checkout in checkouts if checkout.name in expected_by_checkout]
    return selected or sys.exit("none of the checkouts has expected values for this score")


def compute_90th_percentile(values: list[int]) -> int:
    return sorted(values)[len(values) * 9 // 10] if values else 0


@contextmanager
def copy_checkout(checkout: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as temporary_directory:
        yield Path(shutil.copytree(checkout, Path(temporary_directory, checkout.name), symlinks=True))


def get_launch_text(checkout: Path) -> str:
    return subprocess.check_output([*CTXLINT_COMMAND, "show", "."], cwd=checkout, text=True, stderr=subprocess.DEVNULL)


def score_tokens(checkouts: list[Path]) -> bool:
    expected_totals = json.loads((EVALS_DIRECTORY / "tokens.json").read_text())
    errors = []
    for checkout in select_checkouts_with_data(checkouts, expected_totals):
        expected, actual = expected_totals[checkout.name], run_ctxlint(checkout, "budget", ".")["tokens"]["project"]
        errors.append(abs(actual - expected) / max(expected, MIN_ERROR_DENOMINATOR))
        if actual != expected:
            print(f"{checkout.name}: {actual}, Claude Code sends {expected}")
    median, maximum = statistics.median(errors), max(errors)
    print(f"token error on {len(errors)} repositories: median {median:.2%}, worst {maximum:.2%} (target 0.3%, 2%)")
    return median <= 0.003 and maximum <= 0.02


def score_noise(checkouts: list[Path]) -> bool:
    rule_ids_by_checkout = []
    for checkout in checkouts:
        rule_ids_by_checkout.append(list(count_findings_by_rule(run_ctxlint(checkout, "check", ".")).elements()))
    for rule_id, count in Counter(rule_id for rule_ids in rule_ids_by_checkout for rule_id in rule_ids).most_common():
        print(f"{count:5} {rule_id}")
    counts = sorted(map(len, rule_ids_by_checkout))
    median, percentile_90 = statistics.median(counts), compute_90th_percentile(counts)
    print(f"findings per repository: median {median}, 90th percentile {percentile_90} (target 2, 10)")
    return median <= 2 and percentile_90 <= 10


def find_referenced_files(checkout: Path) -> dict[str, str]:
    """Map each tracked file that the launch text references unambiguously to the reference's text."""
    source_paths = {source["path"] for source in run_ctxlint(checkout, "check", ".")["sources"]}
    tracked_paths = subprocess.check_output(["git", "ls-files", "-z"], cwd=checkout, text=True).split("\0")
    references = {}
    for name in FILE_REFERENCE.findall(get_launch_text(checkout)):
        matches = [path for path in tracked_paths if f"/{path}".endswith(f"/{name}")]
        if len(matches) == 1 and matches[0] not in source_paths:
            references[matches[0]] = name
    return references


def score_stale_references(checkouts: list[Path]) -> bool:
    detections = []
    for checkout in checkouts:
        references = find_referenced_files(checkout)
        deleted_paths = random.Random(checkout.name).sample(sorted(references), min(MAX_DELETED_FILES, len(references)))
        if not deleted_paths:
            continue
        with copy_checkout(checkout) as copy:
            subprocess.run(["git", "rm", "-qf", "--", *deleted_paths], cwd=copy, check=True)
            findings = run_ctxlint(copy, "check", ".")["findings"]
        messages = [finding["message"] for finding in findings if finding["severity"] != "info"]
        for path in deleted_paths:
            detections.append(any(references[path] in message for message in messages))
            if not detections[-1]:
                print(f"{checkout.name}: missed {references[path]}")
    if not detections:
        sys.exit("none of the checkouts references a file at launch")
    recall = statistics.fmean(detections)
    print(f"deleted files reported: {sum(detections)} of {len(detections)}, {recall:.0%} (target 85%)")
    return recall >= 0.85


def normalize_line(line: str) -> str:
    """Return the words of `line`, without heading markers, escapes, link targets and imports."""
    return " ".join(re.findall(r"\w+", re.sub(r"\]\([^)]*\)|\]: \S+|@\S+", " ", line)))


def count_normalized_lines(checkout: Path) -> Counter[str]:
    line_counts: Counter[str] = Counter()
    for path in checkout.rglob("*.md"):
        if path.is_file() and not path.is_symlink():
            for line in path.read_text(errors="replace").splitlines():
                line_counts[normalize_line(line)] += 1
    del line_counts[""]
    return line_counts


def count_findings_by_rule(report: Any) -> Counter[str]:
    return Counter(
        finding["rule"]
        for finding in report["findings"]
        if finding["severity"] != "info" and finding["rule"] not in BUDGET_RULE_IDS
    )


def is_over_budget(report: Any) -> bool:
    return any(finding["rule"] in BUDGET_RULE_IDS and finding["severity"] == "error" for finding in report["findings"])


def iter_moved_fractions(
    checkout: Path, sections: list[Any], text_before: str, text_after: str
) -> Iterator[tuple[Any, float]]:
    """Yield each of `sections` with the fraction of its distinctive lines that are not in `text_after`.

    A line is distinctive if it is long and occurs once in `text_before`, the launch text before `slim`.
    """
    line_counts_before = Counter(map(str.strip, text_before.split("\n")))
    lines_after = set(map(normalize_line, text_after.split("\n")))
    for section in sections:
        body = (checkout / section["path"]).read_text().split("\n")[section["start"] : section["end"]]
        distinctive_lines = [
            line
            for line in map(str.strip, body)
            if len(normalize_line(line)) > MAX_AMBIGUOUS_LINE_LENGTH and line_counts_before[line] == 1
        ]
        if distinctive_lines:
            yield section, statistics.fmean(normalize_line(line) not in lines_after for line in distinctive_lines)


class SlimResult(NamedTuple):
    report_before: Any  # the JSON report of `check`
    report_after: Any
    launch_text: str
    new_file_count: int
    violations: list[str]

    @property
    def saved_fraction(self) -> float:
        return float(1 - self.report_after["tokens"]["project"] / self.report_before["tokens"]["project"])


def find_new_files(checkout: Path, copy: Path) -> list[Path]:
    """Return the Markdown files that are in `copy` but not in `checkout`. For a skill, only SKILL.md is returned."""
    new_paths = [path for path in copy.rglob("*.md") if not os.path.lexists(checkout / path.relative_to(copy))]
    return [path for path in new_paths if path.name == "SKILL.md" or not (path.parent / "SKILL.md").exists()]


def run_slim_on_copy(checkout: Path) -> SlimResult:
    report_before = run_ctxlint(checkout, "check", ".")
    with copy_checkout(checkout) as copy:
        predicted_tokens = run_ctxlint(copy, "slim", ".", "--write")["after"]
        report_after = run_ctxlint(copy, "check", ".")
        launch_text, new_paths = get_launch_text(copy), find_new_files(checkout, copy)
        unreferenced_paths = [path for path in new_paths if f"{path.parent.name}/{path.name}" not in launch_text]
        checks = {
            "the launch text does not reference a new file": unreferenced_paths,
            "lost lines": count_normalized_lines(checkout) - count_normalized_lines(copy),
            "the token count differs from slim's prediction": report_after["tokens"]["project"] != predicted_tokens,
            "the token count increased": report_after["tokens"]["project"] > report_before["tokens"]["project"],
            "a second run moves more sections": run_ctxlint(copy, "slim", ".")["moves"],
        }
    violations = [f"{checkout.name}: {description}" for description, evidence in checks.items() if evidence]
    return SlimResult(
        report_before=report_before,
        report_after=report_after,
        launch_text=launch_text,
        new_file_count=len(new_paths),
        violations=violations,
    )


def count_moved_lines(moved_fractions: Iterator[tuple[Any, float]]) -> Counter[str]:
    """Count the total and the moved lines for each label, the moved sections, and the partly moved (split) ones."""
    counts: Counter[str] = Counter()
    for section, moved_fraction in moved_fractions:
        line_count = section["end"] - section["start"] + 1
        kind = "always" if section["label"] == "always" else "situational"
        counts.update({kind: line_count, f"{kind} moved": line_count * moved_fraction})
        if moved_fraction > 0:
            counts["moved sections"] += 1
        if 0 < moved_fraction < 1:
            counts["split sections"] += 1
    return counts


def print_slim_scores(counts: Counter[str], over_budget_results: list[SlimResult], violations: list[str]) -> bool:
    precision = counts["situational moved"] / max(counts["situational moved"] + counts["always moved"], 1)
    recall = counts["situational moved"] / max(counts["situational"], 1)
    split_fraction = counts["split sections"] / max(counts["moved sections"], 1)
    new_file_count = compute_90th_percentile([result.new_file_count for result in over_budget_results])
    print(*violations, sep="\n")
    if over_budget_results:
        within_budget_results = [result for result in over_budget_results if not is_over_budget(result.report_after)]
        median_saving = statistics.median(result.saved_fraction for result in over_budget_results)
        print(
            f"of {len(over_budget_results)} projects over budget, {len(within_budget_results)} end within it; "
            f"median saving {median_saving:.0%}"
        )
    print(
        f"slim: precision {precision:.1%}, recall {recall:.1%}, split sections {split_fraction:.1%}, "
        f"new files {new_file_count} at the 90th percentile, {len(violations)} violations (target 95%, 60%, 2%, 6, 0)"
    )
    return all([precision >= 0.95, recall >= 0.6, split_fraction <= 0.02, new_file_count <= 6, not violations])


def score_slim(checkouts: list[Path]) -> bool:
    sections_by_checkout = read_section_labels()
    counts: Counter[str] = Counter()
    over_budget_results, violations = [], []
    for checkout in select_checkouts_with_data(checkouts, sections_by_checkout):
        result = run_slim_on_copy(checkout)
        violations += result.violations
        sections, text_before = sections_by_checkout[checkout.name], get_launch_text(checkout)
        counts += count_moved_lines(iter_moved_fractions(checkout, sections, text_before, result.launch_text))
        if new_findings := count_findings_by_rule(result.report_after) - count_findings_by_rule(result.report_before):
            print(f"{checkout.name}: new findings to review: {', '.join(new_findings)}")
        if is_over_budget(result.report_before):
            over_budget_results.append(result)
    return print_slim_scores(counts, over_budget_results, violations)


def list_checkouts(directory: Path, list_path: Path | None) -> list[Path]:
    checkouts_by_name = {
        checkout.name: checkout
        for checkout in directory.iterdir()
        if checkout.is_dir() and not checkout.name.startswith(".")
    }
    selected_names = (
        {get_checkout_name(name) for name in read_repository_names(list_path)} if list_path else set(checkouts_by_name)
    )
    if missing_names := selected_names - set(checkouts_by_name):
        sys.exit(f"{directory} has no checkout of {', '.join(sorted(missing_names))}")
    return [checkouts_by_name[name] for name in sorted(selected_names)] or sys.exit("there is no checkout to score")


def main() -> None:
    scorers = {"tokens": score_tokens, "noise": score_noise, "stale": score_stale_references, "slim": score_slim}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("score", choices=scorers)
    parser.add_argument("checkouts", type=Path, help="the directory that fetch.py wrote")
    parser.add_argument("--only", type=Path, metavar="FILE", help="a list of repositories, one owner/name per line")
    arguments = parser.parse_args()
    try:
        meets_target = scorers[arguments.score](list_checkouts(arguments.checkouts, arguments.only))
    except OSError as error:
        sys.exit(str(error))
    sys.exit(0 if meets_target else 1)


if __name__ == "__main__":
    main()
