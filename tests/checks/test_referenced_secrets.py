"""A secret is an error in any file that loaded text refers the model to."""

from pathlib import Path

import pytest
from support import AGENT, RULE, SKILL, add_front_matter, make_lines, make_random_text

SECRET_LINE = f"The staging token is ghp_{make_random_text(36)}.\n"
SKILL_DIRECTORY = SKILL.removesuffix("/SKILL.md")


def list_secret_paths(repo, *arguments):
    findings = repo.get_findings(*arguments)
    return [
        finding["path"]
        for finding in findings
        if (finding["rule"], finding["severity"]) == ("secret-in-context", "error")
    ]


def build_skill(body, fields=""):
    return {SKILL: add_front_matter(f"description: Ships a release.{fields}", body)}


@pytest.mark.parametrize("destination", ["doc", "skill"])
def test_secret_is_still_an_error_after_slim_moves_it(repo, destination):
    repo.commit({"CLAUDE.md": f"# Shop\n\n## Staging\n\n{make_lines(30)}\n{SECRET_LINE}"})
    repo.run("slim", "--section", "Staging", "--to", destination, "--write")
    (new_path,) = repo.read_all_files().keys() - {"CLAUDE.md"}
    assert list_secret_paths(repo) == list_secret_paths(repo, "--since", "HEAD") == [new_path]


@pytest.mark.parametrize(
    ("files", "secret_path"),
    [
        ({"CLAUDE.md": "See docs/api.md."}, "docs/api.md"),
        ({"CLAUDE.md": "\ufeff- **./docs/api.md**: endpoints\r\n"}, "docs/api.md"),
        ({"CLAUDE.md": "[API](docs/the%20api.md#top)"}, "docs/the api.md"),
        ({"CLAUDE.md": "See `docs/the api.txt`."}, "docs/the api.txt"),
        ({"CLAUDE.md": "部署前请阅读docs/部署.md了解详情。"}, "docs/部署.md"),
        ({"CLAUDE.md": "Before you deploy, read `config/staging.v2.yaml`."}, "config/staging.v2.yaml"),
        ({"CLAUDE.md": "Read the guides in `docs/runbooks/`."}, "docs/runbooks/api.md"),
        ({"CLAUDE.md": "See docs/api.md.", "docs/api.md": "Read config/api.json first."}, "config/api.json"),
        ({"CLAUDE.md": "Guides: docs/*.md"}, "docs/api.md"),
        ({"CLAUDE.md": "See docs/index.md.", "docs/index.md": "[API](api.md), [top](index.md)"}, "docs/api.md"),
        ({"CLAUDE.md": "See link.md.", "link.md": Path("docs/api.md")}, "docs/api.md"),
        ({"CLAUDE.md": "Follow AGENTS.md."}, "AGENTS.md"),
        ({"web/CLAUDE.md": "See docs/api.md."}, "web/docs/api.md"),
        ({RULE: "See docs/api.md."}, "docs/api.md"),
        ({AGENT: add_front_matter("name: helper\ndescription: Helps.", "See docs/api.md.")}, "docs/api.md"),
        (build_skill("See [the API](api.md)."), f"{SKILL_DIRECTORY}/api.md"),
        (build_skill("Run ${CLAUDE_SKILL_DIR}/scripts/ship.sh"), f"{SKILL_DIRECTORY}/scripts/ship.sh"),
        (build_skill("The guides are in references/."), f"{SKILL_DIRECTORY}/references/api.md"),
        (build_skill("See api.md.", "\ndisable-model-invocation: true"), f"{SKILL_DIRECTORY}/api.md"),
        (build_skill("Use @config/staging.json here."), "config/staging.json"),
    ],
)
def test_secret_in_a_referenced_file_is_an_error(repo, files, secret_path):
    repo.write(files | {secret_path: SECRET_LINE})
    assert list_secret_paths(repo) == [secret_path]


def test_unreferenced_and_excluded_files_are_not_scanned_for_secrets(repo):
    text = "Fixtures are in tests/keys.py.\nNever read `.env`.\nSee ignored.md, ../outside.md and docs/api.md.\n"
    unscanned_paths = ["tests/keys.py", ".env", "ignored.md", "../outside.md", "docs/other.md", "docs/hidden.md"]
    repo.write({"CLAUDE.md": f"{text}\n<!-- docs/hidden.md -->\n", ".gitignore": "ignored.md\n"})
    repo.write(dict.fromkeys([*unscanned_paths, "docs/api.md"], SECRET_LINE))
    assert list_secret_paths(repo) == ["docs/api.md"]


def test_secret_added_to_a_referenced_file_is_reported_and_can_be_suppressed(repo):
    assert repo.write({"CLAUDE.md": "See docs/api.md.", "docs/api.md": "# API\n"}).run().returncode == 0
    assert repo.write({"docs/api.md": SECRET_LINE}).run().returncode == 1
    assert list_secret_paths(repo, "CLAUDE.md") == list_secret_paths(repo, "docs/api.md") == ["docs/api.md"]
    suppression = "<!-- ctxlint: disable-next secret-in-context -->\n"
    assert repo.write({"docs/api.md": suppression + SECRET_LINE}).run().returncode == 0


def test_secret_in_a_user_scope_referenced_file_is_reported_only_with_user_flag(repo):
    repo.write({"~/.claude/CLAUDE.md": "See `~/notes/api.md`.", "~/notes/api.md": SECRET_LINE})
    assert (list_secret_paths(repo), list_secret_paths(repo, "--user")) == ([], ["~/notes/api.md"])
