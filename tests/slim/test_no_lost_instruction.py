"""Unmeasured imports keep loading, shared text stays reachable, and a referenced file is not deleted."""

from pathlib import Path

import pytest
from slim_support import CLAUDE_MD, PREAMBLE, RELEASE_SECTION, get_moved_headings, make_endpoint_table
from support import add_front_matter

API_SECTION = f"## API endpoints\n\n{make_endpoint_table(60)}"
LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12\n"
UNMEASURED_IMPORTS = {
    "@standards/RULES.md": {},  # a submodule
    "@personal.md": {".gitignore": "personal.md\n"},
    "@NOTES": {".git/info/exclude": "NOTES\n", "NOTES": "Never deploy."},
    "@CLAUDE.local.md": {},
    "@~/.claude/shop.md": {},
    "@../sibling/RULES.md": {},
    "@/etc/company/RULES.md": {},
    "@outside.md": {"outside.md": Path("../RULES.md")},
    "@generated.md": {"generated.md": Path("build/rules.md"), ".gitignore": "build/\n"},
    "@large.md": {"large.md": LFS_POINTER},
}


def commit_with_submodule(repo, files):
    (repo.path / "standards").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},standards")
    return repo.commit(files)


@pytest.mark.parametrize("import_line", UNMEASURED_IMPORTS)
def test_unmeasured_import_stays_and_its_removal_fails_verification(repo, import_line):
    commit_with_submodule(
        repo, {CLAUDE_MD: f"{PREAMBLE}{API_SECTION}\n{import_line}\n", **UNMEASURED_IMPORTS[import_line]}
    )
    assert get_moved_headings(repo.run_json("slim", "--write", "--section", "API endpoints")) == ["API endpoints"]
    assert import_line in repo.read(CLAUDE_MD).splitlines()
    assert repo.run("slim", "--verify", "HEAD").returncode == 0
    repo.write({CLAUDE_MD: repo.read(CLAUDE_MD).replace(import_line, f"`{import_line}`")})
    lost = repo.run_json("slim", "--verify", "HEAD")["lost"]
    assert ("import", import_line) in [(loss["kind"], loss["text"]) for loss in lost]


@pytest.mark.parametrize("text", ["Follow @~/shop.md here.", "- Rules:\n  - Personal:\n    @~/shop.md"])
def test_section_is_not_moved_if_unmeasured_import_is_inline_or_nested(repo, text):
    repo.write({CLAUDE_MD: f"{PREAMBLE}{API_SECTION}\n{text}\n"})
    assert repo.run_json("slim")["moves"] == []
    assert "give the import its own line" in repo.run("slim", "--section", "API endpoints", expected_status=2).stderr


def test_at_usernames_and_path_aliases_do_not_prevent_move(repo):
    repo.write({CLAUDE_MD: f"{PREAMBLE}{API_SECTION}\nAsk @alice about @acme/ui and @/components/Button.tsx here.\n"})
    assert get_moved_headings(repo.run_json("slim")) == ["API endpoints"]


@pytest.mark.parametrize("arguments", [[], ["--section", "Releasing"]])
def test_importer_of_unmeasured_file_keeps_loading(repo, arguments):
    repo.commit(
        {
            CLAUDE_MD: f"{PREAMBLE}{RELEASE_SECTION}\n@api.md\n",
            "api.md": f"# API reference\n\n{API_SECTION}\n@~/shop.md\n",
        }
    )
    assert repo.run_json("slim", "--write", *arguments)["moves"]
    assert "@api.md" in repo.read(CLAUDE_MD).splitlines() and "@~/shop.md" in repo.read("api.md").splitlines()


def test_plan_cannot_stop_importing_importer_of_unmeasured_file(repo):
    plan = 'version: 1\nsections: [{id: "api.md:1", move: api}]\ndestinations: {api: {to: doc, file: api.md}}\n'
    repo.write({CLAUDE_MD: f"{PREAMBLE}@api.md\n", "api.md": API_SECTION, "../plan.yaml": plan})
    assert repo.run("slim", "--apply", "../plan.yaml").returncode == 0
    repo.write({"api.md": f"{API_SECTION}\n@~/shop.md\n"})
    repo.run("slim", "--apply", "../plan.yaml", expected_status=2)


def test_external_import_of_package_stays(repo):
    repo.write({"web/CLAUDE.md": f"{PREAMBLE}{API_SECTION}\n@../RULES.md\n", "RULES.md": "Sign tags."})
    assert get_moved_headings(repo.run_json("slim", "web", "--write")) == ["API endpoints"]
    assert "@../RULES.md" in repo.read("web/CLAUDE.md").splitlines()


@pytest.mark.parametrize(
    "files",
    [
        {".claude/rules/a.md": "@../../personal.md\n"},
        {".claude/rules/a.md": add_front_matter("paths: '*.md'", "@../../personal.md\n")},
    ],
)
def test_verification_accepts_relocated_import_and_removed_broken_import(repo, files):
    repo.commit({CLAUDE_MD: f"{PREAMBLE}@personal.md\n\n@missing.md\n", ".gitignore": "personal.md\n"}).write(
        {CLAUDE_MD: PREAMBLE, **files}
    )
    assert repo.run_json("slim", "--verify", "HEAD")["lost"] == []


@pytest.mark.parametrize(
    "files",
    [
        {
            "GUIDE.md": PREAMBLE + RELEASE_SECTION,
            "a/CLAUDE.md": Path("../GUIDE.md"),
            "b/CLAUDE.md": Path("../GUIDE.md"),
        },
        {"a/CLAUDE.md": PREAMBLE + RELEASE_SECTION, "b/AGENTS.md": Path("../a/CLAUDE.md")},
        {"a/CLAUDE.md": Path("../b/CLAUDE.md"), "b/CLAUDE.md": PREAMBLE + RELEASE_SECTION},
        {
            "a/CLAUDE.md": "@GUIDE.md",
            "a/GUIDE.md": PREAMBLE + RELEASE_SECTION,
            "b/CLAUDE.md": "@x.md",
            "b/x.md": "@../a/GUIDE.md",
        },
        {"a/.claude/rules/x.md": PREAMBLE + RELEASE_SECTION, "b/.claude": Path("../a/.claude")},
    ],
)
def test_file_shared_with_other_package_is_not_edited(repo, files):
    before = repo.write(files).read_all_files()
    assert "Not edited: b/" in repo.run("slim", "a", "--write").stdout
    assert "cannot move: b/" in repo.run("slim", "a", "--write", "--section", "Releasing", expected_status=2).stderr
    assert repo.read_all_files() == before


def test_pointer_is_not_written_to_file_shared_with_other_package(repo):
    repo.write(
        {"a/CLAUDE.md": PREAMBLE, "b/CLAUDE.md": Path("../a/CLAUDE.md"), "a/.claude/rules/x.md": RELEASE_SECTION}
    )
    assert get_moved_headings(repo.run_json("slim", "a", "--write")) == ["Releasing"]
    assert repo.read("a/CLAUDE.md") == PREAMBLE and ".claude/skills/releasing/SKILL.md" in repo.get_shown_text("a")


def create_referrers(target):
    """Return sets of files, each with one kind of reference to the path `target`."""
    return [
        {"opencode.json": {"instructions": [target]}},
        {"load.ps1": f"Get-Content {target}".replace("/", "\\").encode("utf-16")},
        {".cursorrules": Path(target)},
        {"CLAUDE.local.md": f"@{target}"},
        {"load.sh": f"cat {target}", ".git/info/exclude": "load.sh"},
        {".cursor/rules/x.mdc": Path(f"../../{target}"), ".gitignore": ".cursor/"},
    ]


@pytest.mark.parametrize(
    "files", [*create_referrers(".claude/rules/ship.md"), {".cursor/rules": Path("../.claude/rules")}]
)
def test_rule_with_referrer_is_kept_when_its_text_moves(repo, files):
    repo.write({CLAUDE_MD: PREAMBLE, ".claude/rules/ship.md": RELEASE_SECTION, **files}).run("slim", "--write")
    assert "read `.claude/skills/releasing/SKILL.md`" in repo.read(".claude/rules/ship.md")


def test_user_scope_rule_is_kept_when_its_text_moves(repo):
    repo.write({"~/.claude/CLAUDE.md": PREAMBLE, "~/.claude/rules/ship.md": RELEASE_SECTION}).run(
        "slim", "--user", "--write"
    )
    assert "read `~/.claude/skills/releasing/SKILL.md`" in repo.read("../home/.claude/rules/ship.md")


@pytest.mark.parametrize("files", create_referrers(".claude/skills/ship.md"))
def test_fix_does_not_move_skill_with_referrer(repo, files):
    before = repo.write({".claude/skills/ship.md": add_front_matter("description: Ships."), **files}).read_all_files()
    assert len(repo.get_findings("--fix")) == 1 and repo.read_all_files() == before
