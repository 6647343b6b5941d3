"""`slim --verify` reports the text that a rewrite lost or made unreachable since a git revision."""

import pytest
from slim_support import CLAUDE_MD, PREAMBLE, RELEASE_SECTION, RELEASE_SKILL, make_endpoint_table, run_slim_write

MEMORY_TEXT = """\
# Shop

## Rules

- Never edit the generated client by hand.
- Requests to the carrier time out after 30 seconds, so retry them in the worker.
- Every handler must call `check_region` before it reads an order.
- 禁止在事务中调用外部支付接口。
- 订单超过 15 分钟未支付会被自动取消，库存随之释放。

The invoices are rounded once, at the total. Refunds go back to the original card.

```sh
make migrate  # after a pull
npm run lint
```

```
src/
├── cart.py   # the cart
└── tax.py
```

- `src/cart.py` - the cart
"""


def edit_and_verify(repo, old, new, expected_status=0, **extra_files):
    """Commit `MEMORY_TEXT`, replace `old` with `new` in it, and return the JSON report of `slim --verify HEAD`."""
    assert old in MEMORY_TEXT
    repo.commit({CLAUDE_MD: MEMORY_TEXT, "src/cart.py": ""})
    repo.write({CLAUDE_MD: MEMORY_TEXT.replace(old, new), **extra_files})
    result = repo.run("slim", "--verify", "HEAD", expected_status=expected_status)
    report = repo.run_json("slim", "--verify", "HEAD")
    assert result.returncode == bool(report["lost"] or report["unreachable"])
    return report


@pytest.mark.parametrize(
    ("old", "new", "kind", "line"),
    [
        ("- Never edit the generated client by hand.\n", "", "prohibition", 5),
        ("Never edit", "Always edit", "prohibition", 5),
        ("Never edit the generated client by hand", "The client is generated", "prohibition", 5),
        ("禁止在", "可以在", "prohibition", 8),
        ("after 30", "after 60", "number", 6),
        ("15 分钟", "30 分钟", "number", 9),
        ("call `check_region`", "do its checks", "name", 7),
        ("- 订单超过 15 分钟未支付会被自动取消，库存随之释放。\n", "", "sentence", 9),
        (" Refunds go back to the original card.", "", "sentence", 11),
        ("make migrate  # after a pull\n", "", "command", 14),
        ("npm run lint", "npm run lint:fix", "command", 15),
        ("- `src/cart.py` - the cart\n", "", "sentence", 24),
    ],
)
def test_removed_or_altered_statement_is_reported_as_lost(repo, old, new, kind, line):
    assert [
        (loss["kind"], loss["path"], loss["line"])
        for loss in edit_and_verify(repo, old, new, expected_status=1)["lost"]
    ] == [(kind, CLAUDE_MD, line)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Never edit the generated client by hand.", "Do not hand-edit the generated client."),
        ("Requests to the carrier time out after 30 seconds, so retry them", "Carrier timeout is 30 s: retry"),
        ("禁止在事务中调用外部支付接口", "事务中不要调用支付接口"),
        ("```sh\nmake migrate  # after a pull\nnpm run lint\n```", "After a pull, `make migrate`; `npm run lint`."),
        ("```\nsrc/\n├── cart.py   # the cart\n└── tax.py\n```\n", ""),
        ("rounded once, at the total.", "rounded\nonce,   at the total."),
        ("\n", "\r\n"),
    ],
)
def test_rewording_or_removing_derivable_text_is_not_reported_as_lost(repo, old, new):
    report = edit_and_verify(repo, old, new)
    assert (report["lost"], report["unreachable"], report["new_orders"]) == ([], [], [])


def test_prohibition_or_hazard_moved_out_of_launch_context_is_listed_without_failing(repo):
    moved = "- Never edit the generated client by hand.\n- The reset script wipes the live orders table.\n"
    repo.commit({CLAUDE_MD: PREAMBLE + moved}).write({CLAUDE_MD: f"{PREAMBLE}See `docs/a.md`.\n", "docs/a.md": moved})
    moved_instructions = repo.run_json("slim", "--verify", "HEAD")["left_launch"]
    assert [(entry["line"], entry["now"]) for entry in moved_instructions] == [(7, "docs/a.md"), (8, "docs/a.md")]
    assert moved_instructions[1]["kind"] == "hazard"
    assert repo.run("slim", "--verify", "HEAD").returncode == 0


def test_removed_diagram_resembling_directory_tree_is_reported_as_lost(repo):
    repo.commit(
        {CLAUDE_MD: f"{PREAMBLE}```\n├─► Identify the category of the request\n└─► Accept the snapshots\n```\n"}
    ).write({CLAUDE_MD: PREAMBLE})
    assert [loss["kind"] for loss in repo.run_json("slim", "--verify", "HEAD")["lost"]] == ["sample"]


def test_added_instruction_is_listed(repo):
    report = edit_and_verify(repo, "## Rules\n", "## Rules\n\nAlways ask Finance before touching coupons.\n")
    assert [instruction["line"] for instruction in report["new_orders"]] == [5] and not report["lost"]


def test_slim_output_passes_verification_until_pointer_is_removed(repo):
    text = f"{PREAMBLE}{RELEASE_SECTION}\nSee [a](a.md).\n\n## API endpoints\n\n{make_endpoint_table(40)}"
    repo.commit({CLAUDE_MD: text, "a.md": "A"})
    moved = run_slim_write(repo, "--section", "Releasing", "--section", "API endpoints")
    report = repo.run_json("slim", "--verify", "HEAD")
    assert (report["before"], report["after"]) == (moved["before"], moved["after"])
    assert (report["lost"], report["unreachable"], report["edited"], report["new_orders"]) == ([], [], [], [])
    repo.write({CLAUDE_MD: PREAMBLE})
    assert repo.run_json("slim", "--verify", "HEAD")["unreachable"] == ["docs/agents/api-endpoints.md"]


@pytest.mark.parametrize(
    ("path", "front_matter"),
    [
        (".claude/rules/a.md", "---\npaths: [gone/**]\n---\n"),
        (RELEASE_SKILL, "---\ndisable-model-invocation: true\n---\n"),
    ],
)
def test_rule_or_skill_that_never_loads_is_reported_as_unreachable(repo, path, front_matter):
    repo.commit({CLAUDE_MD: PREAMBLE + RELEASE_SECTION}).write(
        {CLAUDE_MD: PREAMBLE, path: front_matter + RELEASE_SECTION}
    )
    assert repo.run_json("slim", "--verify", "HEAD")["unreachable"] == [path]


def test_unchanged_project_is_reported_as_unchanged(repo):
    assert "has not changed" in repo.commit({CLAUDE_MD: MEMORY_TEXT}).run("slim", "--verify", "HEAD").stdout


def test_secret_in_lost_statement_is_masked(repo):
    repo.commit({CLAUDE_MD: f"{PREAMBLE}Log in to the staging portal with password: hQ7zLm29xTa4\n"}).write(
        {CLAUDE_MD: PREAMBLE}
    )
    output = repo.run("slim", "--verify", "HEAD", expected_status=1).stdout
    assert "staging portal" in output and "hQ7zLm29xTa4" not in output


@pytest.mark.parametrize(
    ("arguments", "expected_error"), [(["nowhere"], "nowhere"), (["HEAD", "--write"], "--verify only compares")]
)
def test_unknown_revision_or_write_option_is_rejected(repo, arguments, expected_error):
    result = repo.commit({CLAUDE_MD: PREAMBLE}).run("slim", "--verify", *arguments, expected_status=2)
    assert expected_error in result.stderr


@pytest.mark.parametrize(
    ("text", "expected_error"),
    [("x y\n" * 60_000, "too large to parse"), ("".join(f"- Item {n}\n" for n in range(3001)), "over 3,000 sentences")],
    ids=["size", "count"],
)
def test_verification_fails_above_file_size_or_statement_count_limit(repo, text, expected_error):
    repo.commit({CLAUDE_MD: text}).write({CLAUDE_MD: PREAMBLE})
    assert expected_error in repo.run("slim", "--verify", "HEAD", expected_status=2).stderr
