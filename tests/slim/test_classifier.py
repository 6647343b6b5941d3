"""Which sections `slim` moves by default, and which it leaves in the launch context."""

import pytest
import yaml
from slim_support import (
    CLAUDE_MD,
    NUMBERED_STEPS,
    PREAMBLE,
    RELEASE_SECTION,
    RELEASE_SKILL,
    RELEASE_STUB,
    get_moved_headings,
    make_endpoint_table,
    run_slim_write,
)
from support import make_lines


def test_sections_in_unsupported_language_are_scored_by_structure(repo):
    steps = "".join(f"{n}. Tarkista `vaihe{n}` ja kirjaa tulos muistiin huolellisesti.\n" for n in range(1, 12))
    repo.write({CLAUDE_MD: f"# Kauppa\n\n## Yleistä\n\nLyhyt kuvaus.\n\n## Julkaisu\n\n{steps}"}).run(
        "slim", "--plan", "plan"
    )
    _, overview, procedure = yaml.safe_load(repo.read("plan"))["sections"]
    assert overview["confidence"] < 0.5 < procedure["confidence"]


@pytest.mark.parametrize(
    "text",
    [
        f"<!-- ctxlint: keep -->\n{RELEASE_SECTION}",
        f"## Releasing\n<!-- ctxlint: keep -->\n\n{NUMBERED_STEPS}",
        f"<!-- BEGIN tool -->\n{RELEASE_SECTION}<!-- END tool -->\n",
        f"## Releasing\n\n<!-- tool:start -->\n{NUMBERED_STEPS}<!-- tool:end -->\n",
        f"<!-- tool -->\n{RELEASE_SECTION}<!-- /tool -->\n",
        f"<important>\n\n{RELEASE_SECTION}\n</important>\n",
        "## Releasing\n\nRun `make release`.\n",
        f"## Project overview\n\n{make_endpoint_table(60)}",
        f"## Critical release rules\n\n{NUMBERED_STEPS}",
    ],
)
def test_protected_short_or_essential_section_is_not_moved(repo, text):
    assert run_slim_write(repo.write({CLAUDE_MD: PREAMBLE + text}))["moves"] == []


def test_title_section_moves_from_rule_but_not_from_memory_file(repo):
    repo.write(
        {CLAUDE_MD: f"# Deploy tool\n\n{make_lines(150)}", ".claude/rules/out.md": f"# Releasing\n\n{NUMBERED_STEPS}"}
    )
    assert [move["path"] for move in run_slim_write(repo)["moves"]] == [".claude/rules/out.md"]


def test_configured_words_override_classification(repo):
    config = "words: {skill: [liturgy], always: [releasing]}"
    repo.write({CLAUDE_MD: f"{PREAMBLE}## Liturgy\n\n{make_lines(30)}\n{RELEASE_SECTION}", ".ctxlint.yaml": config})
    assert [(move["heading"], move["to"]) for move in run_slim_write(repo)["moves"]] == [("Liturgy", "skill")]


@pytest.mark.parametrize(
    "instruction",
    [
        "- Never force-push to main.",
        "Keys are secret, so do NOT\nprint them.",
        "**禁止**直接推送到主分支。",
        "Never do these:\n\n- drop a table\n- skip a test",
        "After each change, run `npx changeset`.",
        "### ALWAYS do this\n\nSign the tag.",
    ],
)
def test_section_with_instruction_for_every_task_is_not_moved(repo, instruction):
    assert run_slim_write(repo.write({CLAUDE_MD: f"{PREAMBLE}{RELEASE_SECTION}\n{instruction}\n"}))["moves"] == []


def test_procedure_specific_prohibition_moves_with_section_and_is_reported(repo):
    repo.write(
        {CLAUDE_MD: f"{PREAMBLE}{RELEASE_SECTION}\nNever reuse a version number.\n\nIf you do not see the tag, wait.\n"}
    )
    assert "also moves the instruction on line 30: Never reuse a version number." in repo.run("slim").stdout
    assert run_slim_write(repo)["moves"][0]["prohibitions"] == [{"line": 30, "text": "Never reuse a version number."}]
    assert "Never reuse" in repo.read(RELEASE_SKILL) and "Never reuse" not in repo.read(CLAUDE_MD)


def test_subsection_moves_while_parent_stays(repo):
    remaining_text = f"{PREAMBLE}## Backend\n\nNever commit secrets.\n\n### API endpoints\n\n"
    (move,) = run_slim_write(repo.write({CLAUDE_MD: remaining_text + make_endpoint_table(120)}))["moves"]
    assert repo.read(CLAUDE_MD) == f"{remaining_text}Before you work on this, read `{move['target']}`.\n"
    assert repo.read(move["target"]) == f"# API endpoints\n\n{make_endpoint_table(120)}"


def test_single_step_of_procedure_is_not_moved(repo):
    text = f"{PREAMBLE}## Shipping\n\n### Step 1: Prepare\n\nNever push to main.\n\n"
    text += f"### Step 2: Releasing\n\n{NUMBERED_STEPS}"
    assert run_slim_write(repo.write({CLAUDE_MD: text}))["moves"] == []


def test_numbered_subsection_is_not_moved_without_its_siblings(repo):
    text = f"{PREAMBLE}## Routine\n\n### 1. Prepare\n\nNever push to main.\n\n"
    text += f"### 2. API endpoints\n\n{make_endpoint_table(60)}"
    assert run_slim_write(repo.write({CLAUDE_MD: text}))["moves"] == []


def test_reference_section_with_uppercase_must_is_not_moved(repo):
    text = f"{PREAMBLE}## API endpoints\n\n{make_endpoint_table(15)}\n"
    assert get_moved_headings(repo.write({CLAUDE_MD: text}).run_json("slim")) == ["API endpoints"]
    assert repo.write({CLAUDE_MD: text + "Handlers MUST check the region.\n"}).run_json("slim")["moves"] == []


def test_reference_to_moved_section_still_finds_its_heading(repo):
    instruction = '## Git\n\nNever push to main, and see "Releasing" below.\n\n'
    run_slim_write(repo.write({CLAUDE_MD: PREAMBLE + instruction + RELEASE_SECTION}))
    assert repo.read(CLAUDE_MD) == PREAMBLE + instruction + RELEASE_STUB


def test_imported_prohibition_still_loads_at_launch(repo):
    run_slim_write(
        repo.write({CLAUDE_MD: f"{PREAMBLE}{RELEASE_SECTION}\n@rules.md\n", "rules.md": "Never force-push."})
    )
    assert "Never force-push." in repo.get_shown_text()


@pytest.mark.parametrize(
    "files",
    [
        {CLAUDE_MD: f"<laravel-boost-guidelines>\n\n{RELEASE_SECTION}\n</laravel-boost-guidelines>\n"},
        {CLAUDE_MD: f"<!-- Generated by a tool. Do not edit. -->\n{PREAMBLE}{RELEASE_SECTION}"},
        {CLAUDE_MD: "@.tool/guide.md", ".tool/guide.md": f"{PREAMBLE}Never push to main.\n\n{RELEASE_SECTION}"},
        {CLAUDE_MD: "@README.md", "README.md": f"{PREAMBLE}Never push to main.\n\n{RELEASE_SECTION}"},
        {"CLAUDE.local.md": PREAMBLE + RELEASE_SECTION},
    ],
)
def test_generated_readme_or_user_scope_text_is_not_moved(repo, files):
    repo.write(files).git("add", "-A")
    assert run_slim_write(repo)["moves"] == []


def make_mixed_section(row_counts, intro="Never commit secrets."):
    """Return a section with `intro`, and one table for each heading in `row_counts`."""
    subsections = (f"### {heading}\n\n{make_endpoint_table(count)}" for heading, count in row_counts.items())
    return f"{PREAMBLE}## Backend\n\n{intro}\n\n" + "\n".join(subsections)


@pytest.mark.parametrize(
    ("row_counts", "expected_headings"),
    [
        ({"API endpoints": 100, "Webhooks": 30, "Schema": 30}, ["API endpoints"]),
        ({"API endpoints": 40, "Webhooks": 30, "Schema": 30}, []),
        ({"Order endpoints": 100, "Refund endpoints": 30, "Depot endpoints": 30}, []),
        ({"1. API endpoints": 100, "2. Webhooks": 30, "3. Schema": 30}, []),
        ({"Step 1: API endpoints": 100, "Step 2: Webhooks": 30}, []),
    ],
    ids=["outsized", "similar-size", "parallel-headings", "numbered", "steps"],
)
def test_only_outsized_independent_subsection_leaves_its_parent(repo, row_counts, expected_headings):
    assert get_moved_headings(run_slim_write(repo.write({CLAUDE_MD: make_mixed_section(row_counts)}))) == (
        expected_headings
    )
    assert repo.run_json("slim")["moves"] == []


def test_parallel_subsections_move_together_with_their_parent(repo):
    text = make_mixed_section({"Order endpoints": 100, "Refund endpoints": 30, "Depot endpoints": 30}, "The routes.")
    assert get_moved_headings(run_slim_write(repo.write({CLAUDE_MD: text}))) == ["Backend"]


@pytest.mark.parametrize(
    "text",
    [
        "### Common commands\n\n```sh\nmake\n```",
        "```sh\nnpm run dev\nnpm run build\nnpm test\nnpm run lint\n```",
        "```sh\n# DO NOT RUN this against production\n./reset.sh\n```",
        "```sh\n./reset.sh  # NEVER run this in production\n```",
        "````md\n```sh\nmake\n```\n````\n\nNever push to main.",
        "```md\n```sh\nmake\n```\n```\n\nNever push to main.",
    ],
    ids=["commands-heading", "commands", "comment", "trailing-comment", "nested-fence", "equal-length-nested-fence"],
)
def test_everyday_commands_or_instruction_in_or_after_code_block_stay(repo, text):
    section = f"{PREAMBLE}## API endpoints\n\n{make_endpoint_table(60)}\n"
    assert get_moved_headings(repo.write({CLAUDE_MD: section}).run_json("slim")) == ["API endpoints"]
    assert repo.write({CLAUDE_MD: f"{section}{text}\n"}).run_json("slim")["moves"] == []


@pytest.mark.parametrize(("row_count", "expected_headings"), [(20, []), (80, ["API endpoints"])])
def test_project_that_stays_over_budget_gets_diff_only_if_it_saves_ten_percent(repo, row_count, expected_headings):
    text = f"{PREAMBLE}{make_lines(450)}\n## API endpoints\n\n{make_endpoint_table(row_count)}"
    report = run_slim_write(repo.write({CLAUDE_MD: text}))
    assert report["over"] and get_moved_headings(report) == expected_headings


def test_saving_under_ten_percent_gets_diff_if_it_meets_budget(repo):
    text = f"{PREAMBLE}{make_lines(180, 'Check item {} before you go on, and then again.')}\n"
    report = run_slim_write(repo.write({CLAUDE_MD: f"{text}## API endpoints\n\n{make_endpoint_table(14)}"}))
    assert not report["over"] and report["before"] > report["after"] > 0.9 * report["before"]


def test_table_of_contents_stays_by_default(repo):
    links = "".join(f"- [Troubleshooting error {number}](#troubleshooting-error-{number})\n" for number in range(40))
    repo.write({CLAUDE_MD: f"{PREAMBLE}## Troubleshooting index\n\n{links}\n{RELEASE_SECTION}"})
    assert [move["heading"] for move in run_slim_write(repo)["moves"]] == ["Releasing"]
