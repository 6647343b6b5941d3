"""An untracked file that any of git's exclude files matches is not part of a clone."""

import pytest
from support import RULE, make_lines

EXCLUDE_FILES = [".gitignore", ".git/info/exclude", "~/.config/git/ignore", "~/configured-ignore"]


def write_exclude_file(repo, exclude_file, pattern):
    if exclude_file == "~/configured-ignore":
        repo.git("config", "core.excludesFile", exclude_file)
    repo.write({exclude_file: f"{pattern}\n"})


@pytest.mark.parametrize("exclude_file", EXCLUDE_FILES)
def test_excluded_file_counts_only_when_tracked(repo, exclude_file):
    expected_tokens = repo.commit({"CLAUDE.md": "Run the tests."}).get_project_tokens()
    write_exclude_file(repo, exclude_file, RULE)
    repo.write({RULE: make_lines(300)})
    assert repo.get_project_tokens() == expected_tokens
    assert repo.run_json("check", "--since", "HEAD")["since"]["project"] == 0
    assert "Check item" not in repo.get_shown_text() and "Check item" in repo.get_shown_text("--user")
    repo.git("add", "-f", RULE)
    assert "max-lines" in repo.get_rule_ids("--since", "HEAD")


@pytest.mark.parametrize("exclude_file", EXCLUDE_FILES)
def test_report_cache_is_invalidated_by_exclude_file(repo, exclude_file):
    repo.commit({"CLAUDE.md": "Run the tests."}).write({RULE: make_lines(300)})
    for pattern, expected_rules in [("other", ["max-lines"]), (RULE, []), ("other", ["max-lines"])]:
        write_exclude_file(repo, exclude_file, pattern)
        assert [rule for rule in repo.get_rule_ids() if rule == "max-lines"] == expected_rules


def test_linked_worktree_uses_common_exclude_file(repo):
    repo.commit({"AGENTS.md": "Shared."}).git("worktree", "add", "-q", "../linked")
    repo.write({".git/info/exclude": "CLAUDE.md\n", "../linked/CLAUDE.md": "Private."})
    output = repo.get_shown_text(cwd="../linked")
    assert "Shared." in output and "Private." not in output
