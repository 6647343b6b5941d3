"""`slim --interactive` offers sections by expected saving, and reads one answer per line from stdin."""

import re
import signal
import subprocess

import needs
import pytest
from slim_support import CLAUDE_MD, PREAMBLE, RELEASE_SECTION, RELEASE_SKILL, make_endpoint_table
from support import make_lines, make_random_text

API_DOC = "docs/agents/api-endpoints.md"
API_SECTION = f"## API endpoints\n\n{make_endpoint_table(120)}"
MEMORY_TEXT = f"{PREAMBLE}{RELEASE_SECTION}\n{API_SECTION}"
INSTRUCTIONS = "Never do these:\n\n- drop a table\n- skip a test\n"
OVER_BUDGET_TEXT = f"{PREAMBLE}{RELEASE_SECTION}\n## API endpoints\n\n{make_endpoint_table(200)}\n{INSTRUCTIONS}"


def run_interactive(repo, *answers, text=MEMORY_TEXT, **options):
    """Write `text` to CLAUDE.md, pipe in `answers`, and return the prompts."""
    repo.write({CLAUDE_MD: text, "web/a.ts": ""})
    return repo.run("slim", "--interactive", stdin="".join(f"{answer}\n" for answer in answers), **options).stderr


def list_offered_headings(prompts):
    return re.findall(r"(?m)^\[\d+/\d+\] (.+?) +-[\d,]+ ", prompts)


def list_new_files(repo):
    return sorted(repo.read_all_files().keys() - {CLAUDE_MD, "web/a.ts"})


@pytest.mark.parametrize(
    ("answers", "expected_files"),
    [
        (["y", "y", "y"], [RELEASE_SKILL, API_DOC]),
        (["n", "y", "y"], [RELEASE_SKILL]),
        (["YES\r", "no\r", "yes\r"], [API_DOC]),
        (["y", "q", "y"], [API_DOC]),
        (["y", "y", "n"], []),
        (["q"], []),
        (["y"], []),
        ([], []),
    ],
)
def test_accepted_offers_are_written_only_after_confirmation(repo, answers, expected_files):
    assert list_offered_headings(run_interactive(repo, *answers))[0] == "API endpoints"
    assert list_new_files(repo) == expected_files
    assert (repo.read(CLAUDE_MD) == MEMORY_TEXT) == (not expected_files)


def test_write_option_writes_accepted_offers_at_end_of_input(repo):
    repo.write({CLAUDE_MD: MEMORY_TEXT}).run("slim", "--interactive", "--write", stdin="y")
    assert list_new_files(repo) == [API_DOC]


@pytest.mark.parametrize("answer", ["?", "", "yikes"])
def test_unknown_answer_prints_help_and_repeats_offer(repo, answer):
    prompts = run_interactive(repo, answer, "q")
    assert "Ctrl-C writes nothing" in prompts and list_offered_headings(prompts) == ["API endpoints"] * 2


def test_view_marks_kept_lines_and_masks_secrets(repo):
    secret = f"ghp_{make_random_text(36)}"
    prompts = run_interactive(repo, "v", "q", text=f"{OVER_BUDGET_TEXT}\nThe sample token is {secret}.\n")
    assert re.search(r"(?m)^stays +\d+ - drop a table$", prompts) and re.search(r"(?m)^ +\d+ \| GET ", prompts)
    assert "The sample token is " in prompts and secret[8:] not in prompts


def test_split_offers_subsections(repo):
    text = f"{PREAMBLE}## API endpoints\n\n### Orders\n\n{make_endpoint_table(60)}\n"
    refunds = f"### Refunds\n\n{make_endpoint_table(30, 'refunds')}"
    prompts = run_interactive(repo, "s", "y", "n", "y", text=text + refunds)
    assert list_offered_headings(prompts) == ["API endpoints", "Orders", "Refunds"]
    assert repo.read(CLAUDE_MD).endswith(refunds) and "/v1/orders" not in repo.read(CLAUDE_MD)


def test_split_of_section_without_subsections_repeats_offer(repo):
    prompts = run_interactive(repo, "s", "q")
    assert "no subsection" in prompts and list_offered_headings(prompts) == ["API endpoints"] * 2


@pytest.mark.parametrize(
    ("answers", "expected_path"),
    [
        (["doc routes"], "docs/agents/routes.md"),
        (["skill"], ".claude/skills/api-endpoints/SKILL.md"),
        (["rule routes", "/web/**"], ".claude/rules/routes.md"),
    ],
)
def test_destination_key_sets_kind_and_name(repo, answers, expected_path):
    run_interactive(repo, "d", *answers, "y", "q", "y")
    assert list_new_files(repo) == [expected_path] and f"read `{expected_path}`" in repo.read(CLAUDE_MD)


def test_edit_key_sets_trigger(repo):
    run_interactive(repo, "e", "Before you add a route", "y", "q", "y")
    assert repo.read(CLAUDE_MD).endswith(f"## API endpoints\n\nBefore you add a route, read `{API_DOC}`.\n")


@pytest.mark.parametrize("answers", [["d", "wiki"], ["d", "doc ../out"], ["d", "rule", "gone/**"], ["e", "See @a.md"]])
def test_invalid_destination_or_trigger_leaves_offer_unchanged(repo, answers):
    assert "Unchanged: " in run_interactive(repo, *answers, "y", "q", "y")
    assert repo.read(CLAUDE_MD).endswith(f"\nBefore you work on this, read `{API_DOC}`.\n")


def test_standing_instructions_stay_with_lead_in_and_offers_stop_when_budgets_hold(repo):
    prompts = run_interactive(repo, "y", "y", text=OVER_BUDGET_TEXT)
    assert list_offered_headings(prompts) == ["API endpoints"]
    assert re.search(r"keeps\s\d instruction", prompts) and "Stays by default: " in prompts
    pointer = f"Before you work on this, read `{API_DOC}`."
    assert repo.read(CLAUDE_MD) == f"{PREAMBLE}{RELEASE_SECTION}\n## API endpoints\n\n{pointer}\n\n{INSTRUCTIONS}"
    assert repo.read(API_DOC) == f"# API endpoints\n\n{make_endpoint_table(200)}"


def test_prompts_fit_in_80_columns(repo):
    heading = "Endpoints of the order service and of the refund service, with their parameters and their responses"
    text = OVER_BUDGET_TEXT.replace("API endpoints", heading) + f"\n## Naming\n\n{make_lines(30)}"
    prompts = run_interactive(repo, "?", "s", "e", "", "d", "wiki", "n", "n", "n", text=text, env={"COLUMNS": "80"})
    assert "[3/3]" in prompts and [line for line in prompts.splitlines() if len(line) > 80] == []


@needs.signals
def test_sigint_after_accepted_offer_writes_nothing(repo):
    before = repo.write({CLAUDE_MD: MEMORY_TEXT}).read_all_files()
    with subprocess.Popen(
        ["ctxlint", "slim", "--interactive", "--write"],
        cwd=repo.path,
        env=repo.env,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits SIG_IGN
    ) as process:
        process.stdin.write("y\n")
        process.stdin.flush()
        assert any(line.startswith("[2/2]") for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=30) == 2 and "interrupted" in process.stderr.read()
    assert repo.read_all_files() == before
