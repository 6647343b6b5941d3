"""How subagents, mods and the skill listing's budget appear in reports. The conformance cases check exact totals."""

import pytest
from support import AGENT, SETTINGS, SKILL, add_front_matter, make_lines

from ctxlint.agents.claude_code import data

MEMORY = ".claude/agent-memory/helper/MEMORY.md"
MAIN_AGENT = {SETTINGS: {"agent": "helper"}}


def build_agent(fields):
    return {AGENT: add_front_matter(f"name: helper\ndescription: Helps.\n{fields}")}


def get_subagent_tokens(repo):
    return next(source["tokens"] for source in repo.run_json("budget")["sources"] if source["loads"] == "on-invoke")


def test_subagent_memory_adds_instructions_and_notes_to_its_first_request_only(repo):
    repo.write(build_agent("") | {MEMORY: make_lines(100)})
    tokens_before, launch_tokens = get_subagent_tokens(repo), repo.get_project_tokens()
    repo.write(build_agent("memory: project"))
    notes_tokens = repo.run_json("count", MEMORY)["files"][0]["tokens"]
    assert get_subagent_tokens(repo) - tokens_before == pytest.approx(4000 + notes_tokens, abs=30)
    assert repo.get_project_tokens() == launch_tokens


def test_truncated_subagent_memory_is_reported_in_text_and_json(repo):
    repo.write(build_agent("memory: project") | {MEMORY: make_lines(300)})
    assert [(finding["rule"], finding["path"], finding["line"]) for finding in repo.get_findings()] == [
        ("lost-text", MEMORY, 201)
    ]
    assert f"{MEMORY}:201" in repo.run().stdout


def test_user_scope_subagent_memory_is_read_only_with_user_flag(repo):
    repo.write(build_agent("memory: user") | MAIN_AGENT | {f"~/{MEMORY}": "Personal note."})
    assert "Personal note." in repo.get_shown_text("--user")
    assert repo.get_shown_text().strip().endswith("Body.")


@pytest.mark.parametrize("prompt", ["/standup", "Read @notes.md first"])
def test_initial_prompt_that_expands_is_counted_and_listed_as_unmeasured(repo, prompt):
    repo.write(build_agent(f"initialPrompt: {prompt}") | MAIN_AGENT)
    assert prompt in repo.get_shown_text()
    assert [entry["name"] for entry in repo.run_json()["unmeasured"]] == [f"initialPrompt at {AGENT}:4"]


@pytest.mark.parametrize(("root", "options"), [(".claude/skills/team", ()), ("~/.claude/skills/team", ("--user",))])
def test_plugin_with_hook_modules_is_listed_as_unmeasured(repo, root, options):
    repo.write(
        {f"{root}/.claude-plugin/plugin.json": {"name": "team"}, f"{root}/hooks/hooks.json": {"modules": ["./a.js"]}}
    )
    (entry,) = repo.run_json("check", *options)["unmeasured"]
    assert entry["name"].startswith("team at ") and "a mod" in entry["reason"]


def test_unknown_key_in_strict_manifest_object_is_reported(repo):
    repo.write({".claude-plugin/plugin.json": {"name": "team", "channels": [{"server": "chat", "extra": 1}]}})
    (finding,) = repo.get_findings()
    assert (finding["rule"], finding["line"]) == ("invalid-plugin", 3)
    assert "`channels[0]` is invalid (object contains unknown field `extra`)" in finding["message"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_oversized_front_matter_finding_states_that_the_skill_is_not_listed(repo, line_end):
    repo.write({SKILL: add_front_matter(f"description: Ships.\nfiller: {'x' * 70_000}").replace("\n", line_end)})
    (finding,) = repo.get_findings()
    assert finding["rule"] == "invalid-front-matter"
    assert "parses at most 65,536, so the skill is not listed" in finding["message"]


def test_listing_budget_finding_states_the_truncated_description_length(repo):
    skills = {
        f".claude/skills/s{index:02}/SKILL.md": add_front_matter(f"description: {'x' * 300}") for index in range(20)
    }
    (finding,) = repo.write(skills).get_findings("--model", "claude-sonnet-4-6")
    descriptions = [
        line.partition(": ")[2] for line in repo.get_shown_text("--model", "claude-sonnet-4-6").splitlines()
    ]
    (description,) = set(filter(None, descriptions))
    assert finding["rule"] == "listing-budget" and description.endswith("x…")
    assert f"to {len(description)} characters" in finding["message"]


def test_long_skill_counts_tokens_of_the_whole_body(repo):
    """Each 2,000-character block starts with low-token text, so sampling the start of each block would undercount."""
    block = ("the " * 50) + "x7q-" * 450
    (finding,) = repo.write({SKILL: add_front_matter("description: Ships.", block * 4)}).run_json()["findings"]
    assert finding["rule"] == "long-skill" and finding["tokens"] > 5000


@pytest.mark.parametrize(
    "arguments", [["--version"], ["budget"], ["budget", "--format=markdown"], ["budget", "--format=html"]]
)
def test_output_names_the_modelled_claude_code_version(repo, arguments):
    assert f"Claude Code {data.get_version()}" in repo.run(*arguments).stdout
