"""Token counts, parses and scores are cached by file content, and the cache never changes the output."""

import json
import subprocess

import pytest
from support import add_front_matter, make_lines, make_random_text

NO_CACHE = {"CTXLINT_NO_CACHE": "1"}
SKILL = ".claude/skills/ship/SKILL.md"
MEMORY_TEXT = """# Notes

<!-- not sent -->

> A quote that
> names `src/gone.py`, and [@linked.md][def] and @a.md too.

- 中文 item
\tgoes on after a tab

  <critical_rules>
  Be brief.

[def]: a.md
"""
FILES = {
    "CLAUDE.md": MEMORY_TEXT,
    "a.md": make_lines(20),
    "src/a.py": "",
    SKILL: add_front_matter(
        "description: >-\n  Ships\n  it\npin: 73105928", "```sh\nawk '{ print $1 }'\n```\n\n" + make_lines(600)
    ),
}
COMMANDS = [(), ("--format", "json"), ("--since", "HEAD", "--all"), ("budget",), ("slim",)]


def get_status_and_output(result):
    return result.returncode, result.stdout, result.stderr


def list_cache_entries(repo):
    return list(repo.home.glob(".cache/ctxlint/*.work"))


def get_imported_modules(repo, *arguments, **options):
    log = repo.run(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}, **options).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def delete_cached_reports(repo):
    for report in repo.home.glob(".cache/ctxlint/*.report"):
        report.unlink()


@pytest.mark.parametrize("arguments", COMMANDS, ids=" ".join)
def test_output_is_the_same_with_cold_cache_warm_cache_and_after_an_edit(repo, arguments):
    uncached = get_status_and_output(repo.commit(FILES).run(*arguments, env=NO_CACHE))
    assert not list_cache_entries(repo)
    assert get_status_and_output(repo.run(*arguments)) == uncached
    assert list_cache_entries(repo)
    delete_cached_reports(repo)
    assert get_status_and_output(repo.run(*arguments)) == uncached

    repo.write({"CLAUDE.md": f"{make_lines(300)}\nghp_{make_random_text(36)}\n\n{MEMORY_TEXT}"})
    assert (
        get_status_and_output(repo.run(*arguments))
        == get_status_and_output(repo.run(*arguments, env=NO_CACHE))
        != uncached
    )


def test_since_run_tokenizes_and_parses_only_uncached_files(repo):
    repo.commit(FILES | {"CLAUDE.md": "# Notes\n\nSee `src/gone.py`.\n"})
    assert {"ctxlint.tokenizers.claude", "markdown_it", "yaml"} <= get_imported_modules(repo, "--since", "HEAD")
    assert not {"ctxlint.tokenizers.claude", "markdown_it", "yaml"} & get_imported_modules(repo, "--since", "HEAD")
    repo.write({"CLAUDE.md": "Something else."})
    assert "ctxlint.tokenizers.claude" in get_imported_modules(repo, "--since", "HEAD")


def test_feedback_shares_the_cache_with_check_and_prints_the_same_output(repo):
    repo.commit(FILES).write({"CLAUDE.md": MEMORY_TEXT + make_lines(300)})
    event = {
        "cwd": str(repo.path),
        "tool_input": {"file_path": "CLAUDE.md"},
        "tool_response": {"originalFile": MEMORY_TEXT},
    }
    event_json = json.dumps(event)
    uncached = repo.run("feedback", stdin=event_json, env=NO_CACHE).stdout
    assert "additionalContext" in uncached
    repo.run()
    assert [repo.run("feedback", stdin=event_json).stdout for _ in range(2)] == [uncached, uncached]
    assert len(list_cache_entries(repo)) == 1


def test_token_counts_are_cached_per_tokenizer(repo):
    default_output = repo.commit(FILES).run("budget").stdout
    claude_3_arguments = ("budget", "--tokenizer", "claude-3")
    assert repo.run(*claude_3_arguments).stdout == repo.run(*claude_3_arguments, env=NO_CACHE).stdout != default_output


def test_corrupt_cache_entry_is_ignored_and_rewritten(repo):
    expected = get_status_and_output(repo.commit(FILES).run("budget"))
    (entry,) = list_cache_entries(repo)
    valid_content = entry.read_bytes()
    for corrupt_content in (
        b"",
        b"\xff\n{",
        valid_content[: len(valid_content) // 2],
        valid_content.replace(b" ", b" 1"),
    ):
        entry.write_bytes(corrupt_content)
        assert get_status_and_output(repo.run("budget")) == expected
        assert entry.read_bytes() == valid_content
    entry.unlink()
    entry.mkdir()
    assert get_status_and_output(repo.run("budget")) == expected


def test_parallel_budget_runs_print_the_same_output(repo):
    uncached = repo.commit(FILES).run("budget", env=NO_CACHE).stdout
    assert "CLAUDE.md" in uncached
    options = {"cwd": repo.path, "env": repo.env, "stdout": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen(["ctxlint", "budget"], **options) for _ in range(4)]
    assert {process.communicate()[0] for process in processes} == {uncached} == {repo.run("budget").stdout}


def test_cache_contains_no_file_text(repo):
    secret = make_random_text(36)
    repo.commit(FILES | {"a.md": f"# Zebra\n\n```zebra\nghp_{secret}\n```\n"}).run("--format", "json")
    (entry,) = list_cache_entries(repo)
    cached_text = entry.read_text()
    assert "paragraph" in cached_text
    assert not any(word in cached_text for word in (secret[:8], "ebra", "Ships", "73105928", "quote", "gone", ".md"))


def test_cached_section_scores_depend_on_ancestor_headings(repo):
    steps = "### Publishing a version\n\n" + make_lines(250, "Tag the release {}, and upload its build.")
    reports = []
    for parent_heading in ("## Releasing", "## Rules for every change"):
        repo.write({"CLAUDE.md": f"# Notes\n\n{parent_heading}\n\nBe brief.\n\n{steps}"})
        reports.append(repo.run_json("slim")["moves"])
        assert reports[-1] == repo.run_json("slim", env=NO_CACHE)["moves"]
    assert reports[0] != reports[1]
