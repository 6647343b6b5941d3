"""Tests the scripts in evals/ on temporary repositories."""

import csv
import json
import sys

from support import ROOT, Repo

EVALS_DIRECTORY = ROOT / "evals"
EXPECTED_TOTALS = json.loads((EVALS_DIRECTORY / "tokens.json").read_text())


def run_script(repo, name, *arguments):
    result = repo.call(sys.executable, EVALS_DIRECTORY / name, *arguments)
    assert "Traceback" not in result.stderr
    return result


def test_fetch_checks_out_the_listed_commit_and_continues_after_a_failure(repo, tmp_path):
    origin = Repo(tmp_path, "host/owner/name").commit({"CLAUDE.md": "Old."})
    commit = origin.git("rev-parse", "HEAD")
    origin.commit({"CLAUDE.md": "New."})
    repo.write({"list.csv": f"repository,commit,set\nowner/missing,{commit},long\nowner/name,{commit},corpus\n"})
    arguments = ["out", "--list", "list.csv", "--host", (tmp_path / "host").as_uri()]
    result = run_script(repo, "fetch.py", *arguments)
    assert result.returncode == 1
    assert "could not fetch owner/missing\n" in result.stderr
    assert [path.name for path in (repo.path / "out").iterdir()] == ["owner+name"]
    assert repo.read("out/owner+name/CLAUDE.md") == "Old."
    assert run_script(repo, "fetch.py", *arguments, "--set", "corpus").returncode == 0


def test_score_only_option_selects_the_listed_checkouts(repo, tmp_path):
    first, second, absent = list(EXPECTED_TOTALS)[:3]
    for name in (first, second):
        Repo(tmp_path, f"checkouts/{name}")
    repo.write({"one.txt": f"# a comment\n{second.replace('+', '/')}\n\n", "absent.txt": absent.replace("+", "/")})
    result = run_script(repo, "score.py", "tokens", "../checkouts", "--only", "one.txt")
    assert result.returncode == 1
    assert result.stdout.splitlines()[:-1] == [f"{second}: 0, Claude Code sends {EXPECTED_TOTALS[second]}"]
    assert absent in run_script(repo, "score.py", "tokens", "../checkouts", "--only", "absent.txt").stderr


def test_token_totals_and_labels_refer_to_repositories_in_the_csv():
    rows = list(csv.DictReader((EVALS_DIRECTORY / "repositories.csv").read_text().splitlines()))
    corpus, long = ({row["repository"] for row in rows if row["set"] == name} for name in ("corpus", "long"))

    def read_labelled_repositories(name):
        return {json.loads(line)["repo"] for line in (EVALS_DIRECTORY / "labels" / name).read_text().splitlines()}

    assert {name.replace("+", "/") for name in EXPECTED_TOTALS} == corpus
    assert read_labelled_repositories("sections.jsonl") == long
    assert read_labelled_repositories("coarse_sections.jsonl") <= corpus
