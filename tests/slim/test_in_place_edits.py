"""The edits of `slim` that move no text: adding `paths` to a rule, and replacing an import with a pointer."""

import pytest
from slim_support import CLAUDE_MD, PREAMBLE, RELEASE_SECTION, RELEASE_STUB, make_endpoint_table, run_slim_write
from support import make_lines

MAIL_RULE = "# Mail templates\n\n" + make_lines(
    30, "In `mail/templates/a.html`, block {} is a table with inline styles."
)
API_REFERENCE = f"# API reference\n\n## Order endpoints\n\n{make_endpoint_table(60)}"


@pytest.mark.parametrize(
    ("old_front_matter", "new_front_matter"),
    [
        ("", '---\npaths:\n  - "/mail/templates/**"\n---\n\n'),
        ("---\nowner: mail\n---\n", '---\npaths:\n  - "/mail/templates/**"\nowner: mail\n---\n'),
    ],
)
def test_rule_about_one_directory_gets_paths_field(repo, old_front_matter, new_front_matter):
    repo.write(
        {
            CLAUDE_MD: PREAMBLE,
            ".claude/rules/mail.md": old_front_matter + MAIL_RULE,
            "mail/templates/a.html": "",
            "src/a.py": "",
        }
    )
    assert [move["edit"] for move in run_slim_write(repo)["moves"]] == ["scope"]
    assert repo.read(".claude/rules/mail.md") == new_front_matter + MAIL_RULE and repo.read(CLAUDE_MD) == PREAMBLE
    assert (
        "block 3" in repo.get_shown_text("--read", "mail/templates/a.html") and "block 3" not in repo.get_shown_text()
    )


def test_rule_with_instruction_for_every_task_gets_no_paths_field(repo):
    repo.write(
        {
            CLAUDE_MD: PREAMBLE,
            ".claude/rules/mail.md": f"{MAIL_RULE}\nNever commit a password.\n",
            "mail/templates/a.html": "",
        }
    )
    assert run_slim_write(repo)["moves"] == []


def test_import_of_reference_document_is_replaced_by_pointer(repo):
    repo.write({CLAUDE_MD: f"{PREAMBLE}The API: @docs/api.md\n", "docs/api.md": API_REFERENCE})
    assert [move["edit"] for move in run_slim_write(repo)["moves"]] == ["pointer"]
    assert repo.read("docs/api.md") == API_REFERENCE and "/v1/orders" not in repo.get_shown_text()
    pointer = 'When a task involves "API reference", read `docs/api.md`'
    assert f"The API: `@docs/api.md`\n\n{pointer}" in repo.get_shown_text()


def test_import_in_quoted_example_is_not_replaced(repo):
    repo.write({CLAUDE_MD: f'{PREAMBLE}Ask: "Using @docs/api.md, add a route"\n', "docs/api.md": API_REFERENCE})
    assert "pointer" not in [move["edit"] for move in run_slim_write(repo)["moves"]]
    assert '"Using @docs/api.md, add a route"' in repo.read(CLAUDE_MD)


def test_import_under_mandatory_heading_is_not_replaced(repo):
    repo.write({CLAUDE_MD: f"{PREAMBLE}## Mandatory reading\n\n@docs/api.md\n", "docs/api.md": API_REFERENCE})
    assert "pointer" not in [move["edit"] for move in run_slim_write(repo)["moves"]]


def test_rule_keeps_heading_and_pointer_when_its_only_section_moves(repo):
    rule = ".claude/rules/out.md"
    run_slim_write(repo.write({CLAUDE_MD: PREAMBLE, rule: RELEASE_SECTION}), "--section", "Releasing")
    assert (repo.read(CLAUDE_MD), repo.read(rule)) == (PREAMBLE, RELEASE_STUB)


def test_import_of_document_with_html_comment_is_not_replaced(repo):
    repo.write(
        {
            CLAUDE_MD: f"{PREAMBLE}@docs/api.md\n",
            "docs/api.md": f"{API_REFERENCE}\n<!-- ask Sales before you publish this -->\n",
        }
    )
    assert "pointer" not in [move["edit"] for move in run_slim_write(repo)["moves"]]
