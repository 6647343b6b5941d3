"""`slim` preserves moved text verbatim, and rewrites links so that they keep their targets."""

import pytest
from slim_support import (
    CLAUDE_MD,
    EXTRACTED_RELEASE,
    NUMBERED_STEPS,
    PREAMBLE,
    RELEASE_SECTION,
    RELEASE_SKILL,
    RELEASE_STUB,
    run_slim_write,
)
from support import add_front_matter, set_mode


@pytest.mark.parametrize(
    "text", ['```sh\necho "$1"\n```', "Pass $ARGUMENTS on.", "Status: !`git status`", "In ${CLAUDE_SKILL_DIR}."]
)
def test_text_with_skill_template_syntax_moves_to_attached_reference_file(repo, text):
    run_slim_write(repo.write({CLAUDE_MD: f"{PREAMBLE}{RELEASE_SECTION}\n{text}\n"}))
    assert repo.read(".claude/skills/releasing/reference.md") == f"{EXTRACTED_RELEASE}\n{text}\n"
    assert repo.read(RELEASE_SKILL).endswith("\n@.claude/skills/releasing/reference.md\n") and text not in repo.read(
        RELEASE_SKILL
    )


def test_moved_links_anchors_definitions_and_imports_keep_their_targets(repo):
    moved_text = (
        "See [a](../docs/a.md#x), ![i](<my pic.png>), [up](#conventions), [here](#releasing), [r][ref], `[c](d)`, "
        "[w](https://example.com).\n\n@../docs/a.md\n\n[own]: ../docs/a.md\n"
    )
    text = f"{PREAMBLE}See [how](#releasing) and [own].\n\n[ref]: ../docs/\n\n{RELEASE_SECTION}\n{moved_text}"
    run_slim_write(
        repo.write({".claude/CLAUDE.md": text, "docs/a.md": "IMPORTED", ".claude/my pic.png": ""}),
        "--section",
        "Releasing",
    )
    assert repo.read(RELEASE_SKILL).endswith(
        "See [a](../../../docs/a.md#x), ![i](<../../my pic.png>), [up](../../CLAUDE.md#conventions), "
        "[here](#releasing), [r][ref], `[c](d)`, [w](https://example.com).\n\n@docs/a.md\n\n[ref]: ../../../docs/\n"
    )
    remaining_text = repo.read(".claude/CLAUDE.md")
    assert (
        "[how](skills/releasing/SKILL.md#releasing)" in remaining_text and "\n[own]: ../docs/a.md\n" in remaining_text
    )
    assert "IMPORTED" not in repo.get_shown_text()


def test_bom_line_endings_front_matter_and_file_mode_are_preserved(repo):
    text = "\ufeff" + add_front_matter("a: b", f"{PREAMBLE}{RELEASE_SECTION}\n## Style\n\nNo final newline").replace(
        "\n", "\r\n"
    )
    mode = set_mode(repo.write({CLAUDE_MD: text}).path / CLAUDE_MD, 0o640)
    run_slim_write(repo)
    assert repo.read(CLAUDE_MD) == text.replace(
        RELEASE_SECTION.replace("\n", "\r\n"), RELEASE_STUB.replace("\n", "\r\n")
    )
    assert (repo.path / CLAUDE_MD).stat().st_mode == mode and repo.read(RELEASE_SKILL).endswith(
        EXTRACTED_RELEASE.replace("\n", "\r\n")
    )


def test_non_utf8_file_is_rejected(repo):
    before = repo.write({CLAUDE_MD: f"{PREAMBLE}{RELEASE_SECTION}café".encode("cp1252")}).read_all_files()
    result = repo.run("slim", "--write", expected_status=2)
    assert (result.returncode, "not valid UTF-8" in result.stderr, repo.read_all_files()) == (2, True, before)


@pytest.mark.parametrize("text", ["Call handlers[name](event) next.", "<pre>\n[a](b.md)\n</pre>", "\\[a](b.md)"])
def test_text_resembling_link_is_not_rewritten(repo, text):
    run_slim_write(repo.write({CLAUDE_MD: f"{PREAMBLE}{RELEASE_SECTION}\n{text}\n"}), "--section", "Releasing")
    assert repo.read(RELEASE_SKILL).endswith(f"\n{text}\n")


def test_footnote_moves_with_section_that_references_it(repo):
    footnotes = "## Style\n\nBe brief.[^short]\n\n[^tag]: Tags are signed.\n[^short]: Two lines.\n"
    run_slim_write(
        repo.write({CLAUDE_MD: f"{PREAMBLE}{RELEASE_SECTION}\nTag it.[^tag]\n\n{footnotes}"}), "--section", "Releasing"
    )
    assert repo.read(RELEASE_SKILL).endswith("Tag it.[^tag]\n\n[^tag]: Tags are signed.\n")
    assert "[^tag]" not in repo.read(CLAUDE_MD) and "[^short]: Two lines." in repo.read(CLAUDE_MD)


def test_links_from_other_files_to_moved_heading_are_updated(repo):
    links = "[a](../CLAUDE.md#releasing) [b](../CLAUDE.md#conventions) `[c](../CLAUDE.md#releasing)`\r\n"
    run_slim_write(repo.write({CLAUDE_MD: PREAMBLE + RELEASE_SECTION, "docs/guide.md": links}))
    assert repo.read("docs/guide.md") == links.replace("[a](../CLAUDE.md", f"[a](../{RELEASE_SKILL}")


def test_html_comment_stays_in_source_file_and_does_not_load(repo):
    repo.write({CLAUDE_MD: f"{PREAMBLE}## Releasing\n\n<!-- for maintainers -->\n\n{NUMBERED_STEPS}"})
    assert "HTML comments stay in the original file" in repo.run("slim").stdout
    run_slim_write(repo)
    assert repo.read(RELEASE_SKILL).endswith(EXTRACTED_RELEASE) and "<!-- for maintainers -->" in repo.read(CLAUDE_MD)
    assert "maintainers" not in repo.get_shown_text()


def test_section_with_html_comment_and_text_on_one_line_is_not_moved(repo):
    repo.write(
        {CLAUDE_MD: f"{PREAMBLE}{RELEASE_SECTION}\n<!-- note --> Then empty the queue.\n\n## Style\n\nBe brief.\n"}
    )
    assert run_slim_write(repo)["moves"] == []
    assert (
        "line 30 holds a hidden comment and text"
        in repo.run("slim", "--section", "Releasing", expected_status=2).stderr
    )


def test_link_to_moved_html_anchor_is_updated(repo):
    run_slim_write(
        repo.write({CLAUDE_MD: f'{PREAMBLE}See [go](#ship).\n\n## Releasing\n\n<a id="ship"></a>\n\n{NUMBERED_STEPS}'})
    )
    assert f"[go]({RELEASE_SKILL}#ship)" in repo.read(CLAUDE_MD)


def test_sections_with_conflicting_link_definitions_cannot_share_destination(repo):
    repo.write({CLAUDE_MD: "## One\n\n[a][1]\n\n[1]: a.md\n", ".claude/rules/b.md": "## Two\n\n[b][1]\n\n[1]: b.md\n"})
    assert (
        "define [1]"
        in repo.run("slim", "--section", "One", "--section", "Two", "--name", "both", expected_status=2).stderr
    )


@pytest.mark.parametrize("imported", ["Never push to main.", "<!-- ctxlint: keep -->\nNever mind."])
def test_required_import_still_loads_after_section_option_moves_its_section(repo, imported):
    repo.write({CLAUDE_MD: f"{PREAMBLE}{RELEASE_SECTION}\n@a.md\n", "a.md": "@b.md", "b.md": imported})
    run_slim_write(repo, "--section", "Releasing")
    assert "Never" in repo.get_shown_text() and repo.read(RELEASE_SKILL).rstrip().endswith(EXTRACTED_RELEASE.rstrip())


@pytest.mark.parametrize(
    ("definition", "expected_definition"),
    [
        ("[guide]:\n  docs/a.md\n", "[guide]:\n  ../../../docs/a.md\n"),
        ('[guide]: docs/a.md\n  "The guide"\n', '[guide]: ../../../docs/a.md\n  "The guide"\n'),
    ],
)
def test_link_definition_of_two_lines_moves_whole(repo, definition, expected_definition):
    style = "\n## Style\n\nBe brief.\n"
    text = f"{PREAMBLE}{RELEASE_SECTION}\nSee [guide].\n{style}\n{definition}"
    run_slim_write(repo.write({CLAUDE_MD: text, "docs/a.md": ""}), "--section", "Releasing")
    assert repo.read(RELEASE_SKILL).endswith(f"See [guide].\n\n{expected_definition}")
    assert repo.read(CLAUDE_MD).rstrip() == f"{PREAMBLE}{RELEASE_STUB}{style}".rstrip()


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize(
    ("heading", "expected_title"), [("## Releasing", "# Releasing"), ("Releasing\n---", "Releasing\n===")]
)
def test_heading_on_first_line_becomes_title_without_bom(repo, heading, expected_title, bom, line_end):
    text = f"{bom}{heading}\n{NUMBERED_STEPS}\nStyle\n-----\n\nBe brief.\n"
    run_slim_write(repo.write({CLAUDE_MD: text.replace("\n", line_end)}), "--section", "Releasing", "--to", "doc")
    pointer = "\nBefore you work on this, read `docs/agents/releasing.md`.\n"
    assert repo.read(CLAUDE_MD) == text.replace(NUMBERED_STEPS, pointer).replace("\n", line_end)
    assert repo.read("docs/agents/releasing.md") == f"{expected_title}\n\n{NUMBERED_STEPS}".replace("\n", line_end)
