"""`slim --verify` classifies every block as unchanged, edited or lost."""

import random

import pytest
from slim_support import CLAUDE_MD, PREAMBLE

NEVER_LIST = "Never:\n\n- Force-push to main\n- Commit bundles without review\n"
POINTER = "Before you work on this, read `{}` (Sub A, Sub B).\n"


def verify_edit(repo, before, after, old_files=None, new_files=None):
    """Commit `before` in CLAUDE.md, replace it with `after`, and return the JSON report."""
    repo.commit({CLAUDE_MD: f"{PREAMBLE}## Notes\n\n{before}\n", **(old_files or {})})
    repo.write({CLAUDE_MD: f"{PREAMBLE}## Notes\n\n{after}\n", **(new_files or {})})
    return repo.run_json("slim", "--verify", "HEAD")


def get_report_text(repo, expected_status=0):
    return repo.run("slim", "--verify", "HEAD", expected_status=expected_status).stdout


@pytest.mark.parametrize(
    ("before", "after", "expected_kind"),
    [
        (NEVER_LIST, NEVER_LIST.replace("Never", "Always"), "prohibition"),
        (NEVER_LIST, NEVER_LIST.replace("Never:", ""), "prohibition"),
        (NEVER_LIST, "- Commit bundles without review\n\nNever:\n\n- Force-push to main", "prohibition"),
        ("- Never:\n  - Edit vendored files", "- Edit vendored files", "prohibition"),
        ("### Don't\n\n- Edit vendored files", "### Do\n\n- Edit vendored files", "prohibition"),
        ("Always squash the commits.", "Never squash the commits.", "prohibition"),
        ("Do not push, and do not rebase.", "Do not push, and do rebase.", "prohibition"),
        ("Pages are cached. Cached pages expire.", "Pages are cached.", "sentence"),
        ("Clear the page cache, the search index and the queue.", "Clear the page cache and the queue.", "sentence"),
        ("Prefer tabs over spaces in recipes.", "Prefer spaces over tabs in recipes.", "sentence"),
        ("Merge the branch once the checks pass.", "Merge the branch.", "sentence"),
        ("Use pnpm, not yarn.", "Use yarn, not pnpm.", "prohibition"),
        ("Never call the gateway from tests.", "Avoid calling the gateway from tests.", "prohibition"),
        ("Never call the gateway.", "Never call the gateway unless it is mocked.", "prohibition"),
        ("Handlers must check the region.", "Handlers should check the region.", "sentence"),
        ("On staging only, truncate the order table.", "Truncate the order table.", "sentence"),
        ("If the schema changes, rebuild the client.", "If the router changes, rebuild the client.", "sentence"),
        ("Migrate the database before the deploy.", "Migrate the database after the deploy.", "sentence"),
        ("Indent with tabs, except in YAML.", "Indent with tabs.", "sentence"),
        ("The cache expires in 30 minutes.", "The cache expires in 30 seconds.", "number"),
        ("A merge takes two approvals.", "A merge takes approvals.", "number"),
        ("Run `npm test` first.", "Run `npm test --force` first.", "command"),
        ("See [the logs](https://example.com/42).", "See the logs.", "name"),
        ("See [the logs][a].\n\n[a]: https://example.com/42", "See [the logs][a].", "sentence"),
        ("```sh\ngit branch -d x\n```", "```sh\ngit branch -D x\n```", "command"),
        ("```sh\nmake reset  # DO NOT RUN in CI\n```", "```sh\nmake reset\n```", "prohibition"),
        ("```\nmake\n./deploy.sh --env production\n```", "```\nmake\n```", "command"),
        ("```\nlib/\n├── a.py\n├── b.py\n└── c.py\n```", "", "command"),
        (
            "| Port | Use |\n|---|---|\n| 80 | web |\n| 81 | admin |",
            "| Port | Use |\n|---|---|\n| 80 | web |",
            "sentence",
        ),
        ("Lint with `make lint`.\n\nAlso lint with `make lint`.", "Lint with `make lint`.", "sentence"),
    ],
)
def test_change_of_meaning_is_lost(repo, before, after, expected_kind):
    assert verify_edit(repo, before, after)["lost"][0]["kind"] == expected_kind


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Never edit the client.", "You must never edit the client."),
        ("Never edit the client.", "**Never** edit the client."),
        ("### Caching\n\nPages are cached.", "Pages are cached."),
        (NEVER_LIST, "- Never force-push to main\n- Never commit bundles without review"),
        (NEVER_LIST, "Never force-push to main or commit bundles without review."),
        ("- Never edit the client\n- Never commit bundles", "Never:\n\n- Edit the client\n- Commit bundles"),
        ("Run `make a` for the client and `make b` for the server.", "- Client: `make a`\n- Server: `make b`"),
        ("- The web port is 80.\n- The admin port is 81.", "Ports: web 80, admin 81."),
        ("| Task | Command |\n|---|---|\n| Lint | `make lint` |", "- Lint: `make lint`"),
        ("When you change the schema, you must run `make gen`.", "When changing the schema, run `make gen`."),
        ("Pages are cached.\n\nPages are cached.", "Pages are cached."),
        ("1. Build it\n2. Tag it", "1. Tag it\n2. Build it"),
        ("On staging:\n\n- Reset the data\n- Seed it", "- Reset the data\n\nOn staging:\n\n- Seed it"),
        ("```yaml\na:\n  b: 1\n```", "```yaml\na:\nb: 1\n```"),
    ],
)
def test_other_edit_is_listed_without_failing(repo, before, after):
    report = verify_edit(repo, before, after)
    assert (report["lost"], report["new_orders"]) == ([], []) and report["edited"]
    assert "Nothing is lost" not in get_report_text(repo)


def test_edit_is_shown_as_word_diff(repo):
    report = verify_edit(repo, "Pages are cached by the proxy.", "Pages are stored by the proxy.")
    assert [(edit["path"], edit["line"], edit["before"], edit["after"]) for edit in report["edited"]] == [
        (CLAUDE_MD, 9, "Pages are cached by the proxy.", "Pages are stored by the proxy.")
    ]
    assert "Pages are [-cached-]{+stored+} by the proxy." in get_report_text(repo)


@pytest.mark.parametrize("path", ["docs/agents/notes.md", "docs/agents/发布.md", "docs/agents/हिंदी.md"])
def test_extracted_section_is_unchanged(repo, path):
    body = "See [a]({0}a.md#top) and @{0}a.md here.\n\n### Sub A\n\n" + NEVER_LIST
    new_files = {path: f"# Notes\n\n{body.format('../../')}"}
    report = verify_edit(repo, body.format(""), POINTER.format(path), {"a.md": "Text.\n"}, new_files)
    assert report["new_orders"] == [] and "Nothing is lost" in get_report_text(repo)
    assert [entry["now"] for entry in report["left_launch"]] == [path, path]


@pytest.mark.parametrize("path", ["docs/api.md", "schema.sql"])
def test_import_replaced_by_pointer_is_unchanged(repo, path):
    verify_edit(repo, f"@{path}", POINTER.format(path), {path: "Orders have lines.\n"})
    assert "Nothing is lost" in get_report_text(repo)
    assert repo.write({CLAUDE_MD: PREAMBLE}).run_json("slim", "--verify", "HEAD")["unreachable"] == [path]


@pytest.mark.parametrize("template", ["Always follow {} for routes.", "See {}", "Never skip {} if routes change."])
def test_inline_import_replaced_by_pointer_does_not_fail(repo, template):
    pointer = "`@docs/api-v2.md`"
    old_files = {"docs/api-v2.md": "Orders have lines.\n"}
    report = verify_edit(repo, template.format("@docs/api-v2.md"), template.format(pointer), old_files)
    assert (report["lost"], report["unreachable"], report["new_orders"]) == ([], [], [])


def test_imported_file_without_markdown_extension_is_verified(repo):
    files = [{".cursorrules": text} for text in ("Never push to main.\n", "Be brief.\n")]
    assert [loss["path"] for loss in verify_edit(repo, "@.cursorrules", "@.cursorrules", *files)["lost"]] == [
        ".cursorrules"
    ]


@pytest.mark.parametrize("new_files", [{}, {"old.md": "Amounts are cents.\n\nMore text.\n"}])
def test_old_copy_outside_launch_context_preserves_nothing(repo, new_files):
    old_files = {"old.md": "Amounts are cents.\n"}
    assert verify_edit(repo, "See old.md.\n\nAmounts are cents.", "See old.md.", old_files, new_files)["lost"]


def test_prohibition_in_moved_shell_comment_is_listed(repo):
    code = "```sh\nmake reset  # DO NOT RUN in CI\n```\n"
    report = verify_edit(repo, code, POINTER.format("a.md"), new_files={"a.md": code})
    assert [(entry["line"], entry["now"]) for entry in report["left_launch"]] == [(10, "a.md")]


def test_secret_is_masked_in_word_diff_and_detail(repo):
    report = verify_edit(repo, "Log in with password: hQ7z-48213-xTa4", "Log in with password: kR8z-59324-yUb5")
    output = f"{report}{repo.run('slim', '--verify', 'HEAD', expected_status=int(bool(report['lost']))).stdout}"
    assert "Log in" in output and "48213" not in output and "59324" not in output


@pytest.mark.parametrize("seed", range(5))
def test_exactly_the_changed_blocks_are_reported(repo, seed):
    rng = random.Random(seed)
    words = ["order", "cart", "invoice", "refund", "worker", "queue", "carrier", "region", "coupon", "ledger"]
    templates = ["- The {} takes {} steps.", "Never send the {} over {} times.", "| {} | {} |", "Run `make {} {}`."]
    blocks = [rng.choice(templates).format(" ".join(rng.sample(words, 3)), 100 + index) for index in range(40)]
    actions = rng.choices(["keep", "move", "delete", "renumber", "reword"], k=len(blocks))
    new_blocks = {"keep": [POINTER.format("a.md")], "move": []}
    for index, (block, action) in enumerate(zip(blocks, actions, strict=True)):
        edits = {"renumber": block.replace(str(100 + index), str(900 + index)), "reword": f"{block} Indeed"}
        if action != "delete":
            new_blocks["move" if action == "move" else "keep"].append(edits.get(action, block))
    kept_text, moved_text = ("\n\n".join(group) for group in new_blocks.values())
    report = verify_edit(repo, "\n\n".join(blocks), kept_text, new_files={"a.md": moved_text})
    for key, expected_actions in (("lost", ("delete", "renumber")), ("edited", ("reword",))):
        expected_lines = [9 + 2 * index for index, action in enumerate(actions) if action in expected_actions]
        assert [entry["line"] for entry in report[key]] == expected_lines
