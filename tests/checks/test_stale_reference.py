"""The rule `stale-reference` reports missing paths and scripts, and ignores text that only resembles a reference."""

import pytest
from support import SKILL, add_front_matter

PROJECT_FILES = {
    **dict.fromkeys(["src/api/routes.ts", "src/api/users.ts", "src/app.py", "tests/smoke.test.ts", "ci.yml"], "x\n"),
    **dict.fromkeys(["docs/guide.md", "db/20240101_init.sql", "crates/app-core/src/query/engine.rs"], "x\n"),
    "config/app.yaml.example": "x\n",
    "package.json": {"scripts": {"test": "x"}, "devDependencies": {"@acme/mailer": "1"}},
}
COMMAND_FILE = ".claude/commands/prime.md"


def get_stale_findings(repo, *arguments, **options):
    findings = repo.run_json("check", *arguments, **options)["findings"]
    return [finding for finding in findings if finding["rule"] == "stale-reference"]


def get_targets_and_severities(repo):
    """Return the first path or command that each finding quotes, and the severity of that finding."""
    return [(finding["message"].split("`")[1], finding["severity"]) for finding in get_stale_findings(repo)]


def make_code_block(text, language=""):
    return f"```{language}\n{text}\n```\n"


@pytest.mark.parametrize(
    ("text", "missing_target"),
    [
        ("Totals are in `tests/units/totals.test.ts`.", "tests/units/totals.test.ts"),
        ("Login lives in `src/api/login/`.", "src/api/login/"),
        ("Orders are in `api/orders.ts`.", "api/orders.ts"),
        ("See [the guide](guide.md).", "guide.md"),
        ("The legacy cache is in `src/cache.py`.", "src/cache.py"),
        ("If a route fails, add it to `src/api/table.ts`.", "src/api/table.ts"),
        ("Never create globals. State is in `src/state.py`.", "src/state.py"),
        ("Follow the pattern in `src/api/orders.ts`.", "src/api/orders.ts"),
        (make_code_block("npx tsx --watch src/api/serve.ts", "sh"), "src/api/serve.ts"),
        (make_code_block("kubectl apply -f config/pod.yaml", "sh"), "config/pod.yaml"),
        (make_code_block("pnpm lint:all", "sh"), "pnpm lint:all"),
        ("Run `yarn build` first.", "yarn build"),
        (make_code_block("bun run bundle:web --watch"), "bun run bundle:web"),
        (make_code_block("src/\n├── api/\n│   ├── users.ts\n│   └── gone.ts  # Orders\n└── app.py"), "src/api/gone.ts"),
        (make_code_block("shop/\n|-- src/\n|   |-- app.py\n|   `-- jobs/\n`-- docs/"), "src/jobs/"),
        (make_code_block("api/\n  users.ts\n  gone.ts"), "src/api/gone.ts"),
    ],
)
def test_missing_path_or_script_is_reported_as_warning(repo, text, missing_target):
    assert get_targets_and_severities(repo.write(PROJECT_FILES | {"CLAUDE.md": text})) == [(missing_target, "warning")]


@pytest.mark.parametrize(
    ("text", "missing_target"),
    [
        ("The `nightly-merge.yml` workflow merges updates.", "nightly-merge.yml"),
        (make_code_block("docker compose -f compose.dev.yml up", "sh"), "compose.dev.yml"),
        ("Decisions are in `docs/adr/`.", "docs/adr/"),
        ("Run `pnpm storybook`.", "pnpm storybook"),
        (make_code_block("# Run a single test\nnpx vitest tests/cart.test.ts", "sh"), "tests/cart.test.ts"),
        ("Create `docs/plan.md` first.\n\nTick off each step of `docs/plan.md`.", "docs/plan.md"),
    ],
)
def test_low_confidence_reference_is_reported_as_info(repo, text, missing_target):
    assert get_targets_and_severities(repo.write(PROJECT_FILES | {"CLAUDE.md": text})) == [(missing_target, "info")]


@pytest.mark.parametrize(
    "text",
    [
        "Steps are `db/YYYYMMDDHHMMSS_summary.up.sql`, `docs/[topic].md` and `src/api/MyRoute.ts`.",
        "迁移在 `db/时间戳_说明.sql`，文档在 `docs/模块名.md`。",
        "The planner is `core/engine.rs`, which `src/api/users.js` calls with `config/app.yaml`.",
        "`src/old.py` was removed. Use the router, not `src/api/table.ts`. Read `docs/mine.md` if it exists.",
        "## Planned\n\n- `src/jobs.py`",
        "Print with `src/api.Printer`.",
        make_code_block("pnpm install\nyarn workspaces list\nbun test\npnpm mailer send\nyarn tsc", "sh"),
        make_code_block("cp src/app.py src/copy.py\nnode run --output src/made.ts\ntouch src/empty.py", "sh"),
        make_code_block("import a from 'src/gone.ts'", "ts"),
        make_code_block("src/\n├── app.py\n├── users.ts\n├── <name>.py\n├── ...\n└── schema.ts  # generated"),
        make_code_block("other-app/\n├── lib/\n├── bin/\n└── docs/"),
    ],
)
def test_placeholders_examples_and_intentionally_absent_paths_are_not_reported(repo, text):
    repo.write(PROJECT_FILES | {"CLAUDE.md": text + "\n\n# Money\n\nTax is in `src/tax.py`.\n"})
    assert get_targets_and_severities(repo) == [("src/tax.py", "warning")]


def test_slash_command_reports_missing_input_files_but_not_output_files(repo):
    body = "Read `src/api/shapes.ts`, @docs/gone.md and @docs/guide.md now.\n\nThe result goes in `docs/result.json`.\n"
    repo.write(PROJECT_FILES | {COMMAND_FILE: add_front_matter("description: Primes.", body)})
    assert sorted(get_targets_and_severities(repo)) == [("docs/gone.md", "warning"), ("src/api/shapes.ts", "warning")]


def test_broken_skill_link_is_reported_despite_same_path_in_other_directory(repo):
    repo.write(
        {SKILL: add_front_matter("description: Ships.", "[Steps](references/a.md)"), "other/references/a.md": "x"}
    )
    assert get_targets_and_severities(repo) == [("references/a.md", "warning")]


def test_reference_moved_by_slim_is_still_checked_and_can_be_suppressed(repo):
    repo.write(PROJECT_FILES | {"CLAUDE.md": "# Shop\n\nBe brief.\n\n## Tax\n\n" + "Rates are in `src/tax.py`.\n" * 40})
    repo.run("slim", "--section", "Tax", "--to", "doc", "--write")
    (finding,) = get_stale_findings(repo)
    assert finding["path"].endswith("/tax.md")
    repo.write({finding["path"]: "<!-- ctxlint: disable stale-reference -->\n\n" + repo.read(finding["path"])})
    assert get_stale_findings(repo) == []


def test_paths_in_one_missing_directory_are_listed_in_one_finding(repo):
    missing_paths = [f"src/jobs/{name}.py" for name in ("mail", "sync", "bill", "purge", "index")]
    repo.write(PROJECT_FILES | {"CLAUDE.md": "".join(f"- `{path}`\n" for path in missing_paths)})
    (finding,) = get_stale_findings(repo)
    assert all(f"`{path}`" in finding["message"] for path in missing_paths)


def test_suppressing_one_line_still_reports_other_path_in_same_directory(repo):
    text = "<!-- ctxlint: disable-next stale-reference -->\n`src/jobs/mail.py`\n\n`src/jobs/sync.py`\n"
    assert get_targets_and_severities(repo.write(PROJECT_FILES | {"CLAUDE.md": text})) == [
        ("src/jobs/sync.py", "warning")
    ]


def test_configured_absent_word_exempts_references_on_its_line(repo):
    text = "Vendored code is fetched at the start of each build and then lies in `src/lib.py`."
    assert len(get_stale_findings(repo.write(PROJECT_FILES | {"CLAUDE.md": text}))) == 1
    assert get_stale_findings(repo.write({".ctxlint.yaml": "words:\n  absent: [vendored]\n"})) == []


def test_git_history_adds_rename_suggestion_but_is_not_needed_for_finding(repo):
    repo.commit(
        PROJECT_FILES | {"src/app.py": "RATE = 1\n", "CLAUDE.md": "See `src/app.py`.\n\nRoutes are in `src/api/`.\n"}
    )
    repo.git("mv", "src/app.py", "src/rates.py")
    repo.git("mv", "src/api", "src/http")
    before = get_stale_findings(repo)
    assert len(before) == 2 and not any("Is it now" in finding["message"] for finding in before)

    repo.commit()  # no file changes, so only the new commit can invalidate the cached report
    assert [finding["message"].split("`")[3] for finding in get_stale_findings(repo)] == ["src/rates.py", "src/http/"]

    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), "../shallow")
    assert get_stale_findings(repo, cwd="../shallow") == before


def test_case_variant_is_suggested_but_same_name_in_other_directory_is_not(repo):
    repo.commit(PROJECT_FILES | {"src/guide.md": "Other words.\n", "CLAUDE.md": "See `src/guide.md` and `src/App.py`."})
    repo.git("rm", "-q", "src/guide.md")
    assert sorted(finding["message"] for finding in get_stale_findings(repo.commit())) == [
        "`src/App.py` does not exist. Is it now `src/app.py`?",
        "`src/guide.md` does not exist. If it was moved or deleted, update this line.",
    ]
