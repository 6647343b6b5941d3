"""`slim --plan` writes an editable plan file, and `slim --apply` validates and applies it."""

from pathlib import Path

import pytest
import yaml
from slim_support import (
    CLAUDE_MD,
    NUMBERED_STEPS,
    PREAMBLE,
    RELEASE_SECTION,
    get_moved_headings,
    make_endpoint_table,
    run_slim_write,
)
from support import make_lines

PLAN_PATH = "../plan.yaml"
MEMORY_TEXT = f"{PREAMBLE}{RELEASE_SECTION}\n### Hotfixes\n\n{NUMBERED_STEPS}\n## Style\n\nBe brief.\n"


def generate_plan(repo, text=MEMORY_TEXT):
    before = repo.write({CLAUDE_MD: text, "web/a.ts": ""}).read_all_files()
    assert repo.run("slim", "--plan", PLAN_PATH).returncode == 0 and repo.read_all_files() == before
    return yaml.safe_load(repo.read(PLAN_PATH))


def test_plan_lists_every_section_and_unedited_plan_matches_default_run(repo):
    sections = generate_plan(repo)["sections"]
    assert [(section["heading"], section["move"]) for section in sections] == [
        ("Shop", "stay"),
        ("Conventions", "stay"),
        ("Releasing", "releasing"),
        ("Hotfixes", "releasing"),
        ("Style", "stay"),
    ]
    assert sections[2]["confidence"] > 0.8 > sections[1]["confidence"] and sections[2]["tokens"] > sections[3]["tokens"]
    assert (
        repo.run("slim", "--apply", PLAN_PATH).stdout.split("\n\n.claude")[0]
        == repo.run("slim").stdout.split("\n\n.claude")[0]
    )


def test_handwritten_plan_is_applied(repo):
    plan = """
    version: 1
    destinations:
      web: {to: rule, when: Before you touch the site, paths: [/web/**]}
      hotfix: {to: skill, when: Before a hotfix, description: Ships a hotfix.}
    sections:
      - {id: "CLAUDE.md:3", heading: Conventions, move: web}
      - {id: "CLAUDE.md:30", heading: Hotfixes, move: hotfix}
    """
    repo.write({CLAUDE_MD: MEMORY_TEXT, "web/a.ts": "", PLAN_PATH: "\ufeff" + plan.replace("\n", "\r\n")})
    assert get_moved_headings(run_slim_write(repo, "--apply", PLAN_PATH)) == ["Conventions", "Hotfixes"]
    assert "## Conventions\n\nBefore you touch the site, read `.claude/rules/web.md`." in repo.get_shown_text()
    assert "- hotfix: Ships a hotfix." in repo.get_shown_text() and RELEASE_SECTION in repo.read(CLAUDE_MD)


def test_section_and_subsection_set_to_stay_are_not_moved(repo):
    plan = generate_plan(repo)
    plan["sections"][2]["move"] = plan["sections"][3]["move"] = "stay"
    assert run_slim_write(repo.write({PLAN_PATH: yaml.safe_dump(plan)}), "--apply", PLAN_PATH)["moves"] == []


@pytest.mark.parametrize(
    ("old", "new", "expected_error"),
    [
        ("version: 1", "version: 2", "version: 1"),
        ("CLAUDE.md:7", "CLAUDE.md:8", "no section starts at 'CLAUDE.md:8'"),
        ("move: releasing", "move: releasin", "did you mean 'releasing'"),
        ("move: releasing", "move: [releasing]", "`move` must be"),
        ("to: skill", "to: rule, paths: ['!web/**']", "never load"),
        ("to: skill", "to: doc, paths: [web/**]", "only a rule has paths"),
        ("to: skill", "to: wiki", "skill, rule or doc"),
        ("to: skill", "to: rule, paths: [gone/**]", "matches no file"),
        ("releasing", "../../out", "lower-case letters"),
        ("Before you work on this", "Read @web/a.ts", "`@` outside backticks"),
        ("sections:", "sections: [", "not valid YAML"),
    ],
)
def test_invalid_plan_fails_and_writes_nothing(repo, old, new, expected_error):
    generate_plan(repo)
    before = repo.write({PLAN_PATH: repo.read(PLAN_PATH).replace(old, new)}).read_all_files()
    result = repo.run("slim", "--apply", PLAN_PATH, "--write", expected_status=2)
    assert (result.returncode, repo.read_all_files()) == (2, before) and expected_error in result.stderr


def test_plan_is_rejected_if_source_file_has_changed(repo):
    generate_plan(repo)
    result = repo.write({CLAUDE_MD: MEMORY_TEXT + "More.\n"}).run(
        "slim", "--apply", PLAN_PATH, "--write", expected_status=2
    )
    assert "has changed since" in result.stderr


def test_plan_option_overwrites_existing_plan_but_no_other_file(repo):
    generate_plan(repo)
    assert repo.run("slim", "--plan", PLAN_PATH).returncode == 0
    repo.run("slim", "--plan", CLAUDE_MD, expected_status=2)
    assert repo.read(CLAUDE_MD) == MEMORY_TEXT


def test_plan_option_overwrites_plan_of_earlier_version(repo):
    old_header = "# A plan for `ctxlint slim --apply FILE`, which shows its diff. With --write, that makes it.\n"
    assert generate_plan(repo.write({PLAN_PATH: old_header}))["version"] == 1


def test_plan_lists_further_moves_needed_to_meet_budget(repo):
    budget = generate_plan(
        repo, f"# Shop\n\n## Naming\n\n{make_lines(120)}\n## Code style\n\n{make_lines(120)}\n{RELEASE_SECTION}"
    )["budget"]
    assert (budget["holds"], budget["further_moves_reach_it"]) == (False, True)
    assert [move["heading"] for move in budget["further_moves"]] == ["Releasing", "Naming"]


MULTI_BLOCK_SECTION = """\
## Deploying

Build the image.

- Tag it.
- Never touch production.
  - Not even to read.
- Push it, see `web/a.ts`.

### Rollback

Pick the last tag.

Tell the customers.
"""


def apply_section_plan(repo, fields, **options):
    """Apply a plan that moves `MULTI_BLOCK_SECTION` to a doc, with the YAML `fields` added to its entry."""
    plan = "version: 1\ndestinations: {ship: {to: doc, when: Before you deploy}}\nsections:\n"
    repo.write({CLAUDE_MD: MULTI_BLOCK_SECTION, PLAN_PATH: f"{plan}- {{id: 'CLAUDE.md:1', move: ship, {fields}}}\n"})
    return repo.run("slim", "--apply", PLAN_PATH, "--write", **options)


def test_keep_leaves_selected_blocks_and_their_headings_in_source_file(repo):
    output = apply_section_plan(repo, "keep: [6, 14]").stdout
    assert "keeps 3 lines at launch" in output and "also moves the instruction" not in output
    remaining_text = (
        "## Deploying\n\nBefore you deploy, read `docs/agents/ship.md` (Rollback).\n\n"
        "- Never touch production.\n  - Not even to read.\n\n### Rollback\n\nTell the customers.\n"
    )
    assert repo.read(CLAUDE_MD) == remaining_text
    assert repo.read("docs/agents/ship.md") == (
        "# Deploying\n\nBuild the image.\n\n- Tag it.\n- Push it, see `web/a.ts`.\n\n"
        "### Rollback\n\nPick the last tag.\n"
    )


def test_only_key_moves_just_the_selected_line_range(repo):
    apply_section_plan(repo, "only: 3-5")
    pointer = "Before you deploy, read `docs/agents/ship.md`.\n\n"
    assert repo.read(CLAUDE_MD) == MULTI_BLOCK_SECTION.replace("Build the image.\n\n- Tag it.\n", pointer)
    assert repo.read("docs/agents/ship.md") == "# Deploying\n\nBuild the image.\n\n- Tag it.\n"


@pytest.mark.parametrize(
    ("fields", "expected_error"),
    [
        ("only: 3-6", "would split a Markdown block. Use 3-7"),
        ("keep: 99", "which is on lines 2-14"),
        ("keep: first", "such as 40"),
        ("keep: 3-14", "Set its `move` to `stay`"),
    ],
)
def test_invalid_line_range_error_includes_location_and_fix(repo, fields, expected_error):
    result = apply_section_plan(repo, fields, expected_status=2)
    assert "plan.yaml:4: " in result.stderr and expected_error in result.stderr


def test_plan_lists_files_mentioned_in_section(repo):
    assert generate_plan(repo, MULTI_BLOCK_SECTION)["sections"][0]["names"] == "web/a.ts"


def write_plan(repo, destinations, *sections):
    entries = "".join(f"- {{{section}}}\n" for section in sections)
    return repo.write({PLAN_PATH: f"version: 1\ndestinations: {{{destinations}}}\nsections:\n{entries}"})


@pytest.mark.parametrize("child_move", ["stay", "other"])
def test_move_of_parent_overrides_move_of_subsection(repo, child_move):
    sections = ("id: 'CLAUDE.md:7', move: ship", f"id: 'CLAUDE.md:30', move: {child_move}")
    write_plan(repo.write({CLAUDE_MD: MEMORY_TEXT}), "ship: {to: doc}, other: {to: doc}", *sections)
    assert get_moved_headings(run_slim_write(repo, "--apply", PLAN_PATH)) == ["Releasing"]
    assert repo.read_all_files().keys() == {CLAUDE_MD, "docs/agents/ship.md"}
    assert repo.read("docs/agents/ship.md").endswith(f"### Hotfixes\n\n{NUMBERED_STEPS}")


def test_all_plan_errors_are_reported_in_one_run(repo):
    before = repo.write({CLAUDE_MD: MEMORY_TEXT}).read_all_files()
    write_plan(
        repo,
        "ship: {to: wiki}",
        "id: 'CLAUDE.md:3', move: missing",
        "id: 'CLAUDE.md:7', move: ship",
        "id: 'CLAUDE.md:8', move: ship",
        "id: 'CLAUDE.md:53', move: ship, keep: first",
    )
    errors = repo.run("slim", "--apply", PLAN_PATH, "--write", expected_status=2).stderr
    expected_errors = ["2: `ship` needs `to`", "4: unknown destination", "6: no section starts", "7: `keep` must be"]
    assert all(f"plan.yaml:{error}" in errors for error in expected_errors) and repo.read_all_files() == before


@pytest.mark.parametrize(
    ("fields", "path"),
    [
        ("to: doc", "docs/agents/ship.md"),
        ("to: skill", ".claude/skills/ship/SKILL.md"),
        ("to: rule, paths: [/web/**]", ".claude/rules/ship.md"),
    ],
)
def test_second_plan_appends_to_destination_of_first_plan(repo, fields, path):
    repo.write({CLAUDE_MD: MEMORY_TEXT, "web/a.ts": ""})
    run_slim_write(write_plan(repo, f"ship: {{{fields}}}", "id: 'CLAUDE.md:7', move: ship"), "--apply", PLAN_PATH)
    first_content = repo.read(path)
    run_slim_write(write_plan(repo, f"ship: {{{fields}}}", "id: 'CLAUDE.md:11', move: ship"), "--apply", PLAN_PATH)
    assert repo.read(path) == f"{first_content}\n## Style\n\nBe brief.\n"
    assert repo.read(CLAUDE_MD).count(f"read `{path}`") == 2
    assert repo.read_all_files().keys() == {CLAUDE_MD, "web/a.ts", path}


SHIP_POINTER = "\n## Shipping\n\nBefore you ship, read `docs/agents/ship.md`.\n"


@pytest.mark.parametrize(
    "files",
    [
        {CLAUDE_MD: MEMORY_TEXT},
        {".gitignore": "ship.md\n"},
        {".git/info/exclude": "ship.md\n"},
        {".gitattributes": "ship.md filter=crypt\n"},
        {"docs/agents/ship.md": Path("../../../outside.md"), "../outside.md": "Mine.\n"},
    ],
    ids=["no-pointer", "ignored", "excluded", "filtered", "outside-repository"],
)
def test_plan_does_not_append_to_unreferenced_or_untrackable_file(repo, files):
    repo.write({CLAUDE_MD: MEMORY_TEXT + SHIP_POINTER, "docs/agents/ship.md": "Mine.\n", **files})
    before = repo.read_all_files()
    write_plan(repo, "ship: {to: doc}", "id: 'CLAUDE.md:7', move: ship")
    result = repo.run("slim", "--apply", PLAN_PATH, "--write", expected_status=2)
    assert "'ship'" in result.stderr and repo.read_all_files() == before


@pytest.mark.parametrize("lead_in", ["Never:", "**Forbidden**", "Do not do any of these."])
@pytest.mark.parametrize(
    ("kept_line", "expected_kept_items", "expected_moved_items"),
    [(7, "- drop a table\n", "- skip a test\n"), (5, "- drop a table\n- skip a test\n", "")],
    ids=["item", "lead-in"],
)
def test_keep_does_not_separate_list_from_lead_in(repo, lead_in, kept_line, expected_kept_items, expected_moved_items):
    repo.write({CLAUDE_MD: f"## Deploying\n\nBuild the image.\n\n{lead_in}\n\n- drop a table\n- skip a test\n"})
    write_plan(repo, "ship: {to: doc}", f"id: 'CLAUDE.md:1', move: ship, keep: {kept_line}")
    run_slim_write(repo, "--apply", PLAN_PATH)
    assert repo.read(CLAUDE_MD).endswith(f"`.\n\n{lead_in}\n\n{expected_kept_items}")
    moved_list = f"\n{lead_in}\n\n{expected_moved_items}" if expected_moved_items else ""
    assert repo.read("docs/agents/ship.md") == f"# Deploying\n\nBuild the image.\n{moved_list}"


def test_further_moves_keep_standing_instructions_and_meet_budget(repo):
    text = f"{PREAMBLE}## API endpoints\n\nNever push to main.\n\n{make_endpoint_table(220)}"
    (further_move,) = generate_plan(repo, text)["budget"]["further_moves"]
    write_plan(repo, "api: {to: doc}", f"id: '{further_move['id']}', move: api, keep: {further_move['keep']}")
    assert run_slim_write(repo, "--apply", PLAN_PATH)["over"] == []
    assert "Never push to main." in repo.read(CLAUDE_MD)


def test_plan_written_by_version_0_2_0_is_applied(repo):
    repo.write({CLAUDE_MD: MEMORY_TEXT, PLAN_PATH: Path(__file__).with_name("plan_0.2.0.yaml").read_bytes()})
    assert get_moved_headings(run_slim_write(repo, "--apply", PLAN_PATH)) == ["Releasing"]
    assert "## Releasing\n\nBefore a release or deployment" in repo.read(CLAUDE_MD)


def test_plan_does_not_append_to_file_that_loads_at_launch(repo):
    text = f"{MEMORY_TEXT}{SHIP_POINTER}\n## Imports\n\n@docs/agents/ship.md\n"
    before = repo.write({CLAUDE_MD: text, "docs/agents/ship.md": "# Ship\n\n## Boxes\n\nTape them.\n"}).read_all_files()
    sections = ("id: 'CLAUDE.md:7', move: ship", "id: 'docs/agents/ship.md:3', move: boxes")
    write_plan(repo, "ship: {to: doc}, boxes: {to: doc}", *sections)
    result = repo.run("slim", "--apply", PLAN_PATH, "--write", expected_status=2)
    assert "'ship' is already in use" in result.stderr and repo.read_all_files() == before


@pytest.mark.parametrize(
    ("files", "expected_status"),
    [({}, 0), ({".git/info/exclude": "reference.md\n"}, 2), ({".gitattributes": "reference.md filter=crypt\n"}, 2)],
)
def test_second_plan_appends_to_skill_attachment_only_if_git_can_track_it(repo, files, expected_status):
    repo.write({CLAUDE_MD: MEMORY_TEXT.replace("number 1 ", "number $1 ")})
    run_slim_write(write_plan(repo, "ship: {to: skill}", "id: 'CLAUDE.md:7', move: ship"), "--apply", PLAN_PATH)
    write_plan(repo.write(files), "ship: {to: skill}", "id: 'CLAUDE.md:11', move: ship")
    repo.run("slim", "--apply", PLAN_PATH, "--write", expected_status=expected_status)
    assert "Be brief." in repo.read(CLAUDE_MD if expected_status else ".claude/skills/ship/reference.md")
