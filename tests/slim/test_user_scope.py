"""`slim --user` moves sections of user-scope memory files to user-scope destinations."""

import pytest
from slim_support import CLAUDE_MD, EXTRACTED_RELEASE, PREAMBLE, RELEASE_SECTION, RELEASE_SKILL
from support import make_lines


@pytest.mark.parametrize("arguments", [["--user"], ["../home/.claude"], ["../home/.claude/CLAUDE.md"]])
def test_user_memory_section_moves_to_user_scope_skill(repo, arguments):
    before = repo.write(
        {"../home/.claude/CLAUDE.md": PREAMBLE + RELEASE_SECTION, CLAUDE_MD: PREAMBLE + RELEASE_SECTION}
    ).read_all_files()
    assert repo.run("slim", *arguments, "--write").returncode == 0
    assert repo.read_all_files() == before and repo.read(f"../home/{RELEASE_SKILL}").endswith(EXTRACTED_RELEASE)
    assert f"read `~/{RELEASE_SKILL}`" in repo.get_shown_text("--user") and "- releasing: " in repo.get_shown_text(
        "--user"
    )


def test_local_memory_section_moves_to_per_project_doc_in_home_directory(repo):
    repo.write({"CLAUDE.local.md": PREAMBLE + RELEASE_SECTION, "../home/.claude/settings.json": {}})
    (move,) = repo.run_json("slim", "--user", "--write")["moves"]
    assert move["target"] == f"~/.claude/docs/{repo.path.name}/releasing.md" and list(repo.read_all_files()) == [
        "CLAUDE.local.md"
    ]


def test_finding_for_user_scope_file_suggests_slim_user_option(repo):
    repo.write({"../home/.claude/CLAUDE.md": make_lines(250)})
    assert "with `ctxlint slim --user`" in repo.run("check", "--user").stdout
