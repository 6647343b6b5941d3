"""The `sessions` report: cost components, causes of cache misses, and prioritized advice."""

import json
import random

import pytest
from support import make_lines
from transcript import Transcript, get_cost_categories

HAIKU = "claude-haiku-4-5"
THINKING = [{"type": "thinking", "thinking": "Hm."}]
TOOL_RESULT = {"content": [{"type": "tool_result", "content": "Done."}]}


def make_tool_call(tool, **tool_input):
    return [{"type": "tool_use", "id": "t1", "name": tool, "input": tool_input}]


def get_component_costs(report):
    return {component["kind"]: component["usd"] for component in report["parts"] if component["usd"]}


def test_cost_is_attributed_to_the_correct_components(repo):
    transcript = (
        Transcript(repo)
        .add_prompt()
        .add_reply("a", write=20_000, output=1000)
        .add_prompt()
        .add_reply("b", write=10_000, read=20_000)
    )
    report = transcript.add_prompt(delay_seconds=400).add_reply("c", write=31_000).run_sessions_report()
    assert get_component_costs(report) == {
        "prefix": 0.108,  # one cache write at $5 and two cache reads at $0.20 per million tokens
        "conversation": 0.002,
        "new-input": 0.055,
        "output": 0.02,
        "cache-misses": 0.144,
    }


@pytest.mark.parametrize("seed", range(5))
def test_cost_components_are_positive_and_sum_to_the_total(repo, seed):
    rng, transcript = random.Random(seed), Transcript(repo)
    for number in range(40):
        if rng.random() < 0.1:
            transcript.add_record("system", subtype="compact_boundary", parentUuid=None)
        usage = {"input_tokens": rng.choice([3, 9000]), "server_tool_use": {"web_search_requests": number % 2}}
        write, read = (rng.choice([0, 500, 40_000]) for _ in range(2))
        transcript.add_prompt(delay_seconds=rng.choice([1, 400]))
        model = rng.choice([HAIKU, "claude-opus-5-6", "unpriced"])
        transcript.add_reply(f"m{number}", write, read, 100, model, usage, isSidechain=rng.random() < 0.1)
    report = transcript.run_sessions_report()
    assert sum(get_component_costs(report).values()) == pytest.approx(report["usd"], abs=1e-5)
    assert min(get_component_costs(report).values()) > 0


def build_long_session(repo, request_count):
    transcript = Transcript(repo).add_prompt().add_reply("start", write=20_000)
    for number in range(request_count):
        transcript.add_prompt().add_reply(f"m{number}", write=2000, read=20_000 + 2000 * number)
    return transcript


def test_long_context_is_the_first_advice_and_the_report_fits_one_screen(repo):
    report = build_long_session(repo, 220).run_sessions_report()
    first_advice = report["do_first"][0]
    assert (
        first_advice["kind"] == "long-context"
        and "/compact" in first_advice["step"]
        and "150,000 tokens" in first_advice["step"]
    )
    assert 0.3 < first_advice["usd"] / get_component_costs(report)["conversation"] < 1
    text = repo.run("sessions", env={"COLUMNS": "80"}).stdout
    assert len(text.splitlines()) <= 24 and "Long context" not in text
    assert "Long context" in repo.run("sessions", "--all-habits").stdout


def test_session_just_past_the_break_even_gets_no_compaction_advice(repo):
    assert build_long_session(repo, 68).run_sessions_report()["do_first"] == []


def add_skill_call(transcript):
    transcript.add_reply("a", write=30_000, content=make_tool_call("Skill", skill="ship")).add_record(
        "user", message=TOOL_RESULT
    )
    return transcript.add_record("user", isMeta=True, sourceToolUseID="t1", message={"content": "Tag it."})


def make_turn_builder(content, command=None):
    """Return a function that adds a reply with `content`, a tool result and, if given, the slash `command`."""

    def add_turn(transcript):
        transcript.add_reply("a", write=30_000, content=content).add_record("user", message=TOOL_RESULT)
        return transcript.add_prompt(f"<command-name>/{command}</command-name>").add_prompt() if command else transcript

    return add_turn


@pytest.mark.parametrize(
    ("add_previous_turn", "model", "reason", "kind", "avoidable_by"),
    [
        (add_skill_call, HAIKU, None, "skill-model-switch", "client"),
        (make_turn_builder(make_tool_call("ExitPlanMode")), HAIKU, None, "plan-model-switch", "client"),
        (make_turn_builder(make_tool_call("ExitPlanMode"), "model"), HAIKU, None, "model-switch", "user"),
        (make_turn_builder([]), None, "tools_changed", "tools-in-mid-turn", "client"),
        (make_turn_builder([], "help"), None, "tools_changed", "tools-changed", "user"),
        (make_turn_builder([], "mcp"), None, None, "tools-changed", "user"),
        (make_turn_builder([]), None, "system_changed", "system-changed", "client"),
        (make_turn_builder(THINKING, "help"), None, "unavailable", "new-turn", "client"),
        (make_turn_builder(THINKING), None, "previous_message_not_found", "unknown-miss", "nobody"),
    ],
)
def test_cache_miss_reports_its_cause_and_who_can_avoid_it(repo, add_previous_turn, model, reason, kind, avoidable_by):
    transcript = add_previous_turn(Transcript(repo).add_prompt()).add_reply(
        "b", write=21_000, read=10_000, model=model or "claude-opus-5-6"
    )
    transcript.records[-1]["message"]["diagnostics"] = {"cache_miss_reason": reason and {"type": reason}}
    misses = [category for category in transcript.run_sessions_report()["habits"] if category["measured"]]
    assert [(miss["kind"], miss["avoidable_by"]) for miss in misses] == [(kind, avoidable_by)]


def test_report_names_hooks_and_skills_but_omits_their_text_and_commands(repo):
    hook = {
        "type": "hook_success",
        "hookEvent": "SessionStart",
        "content": make_lines(300),
        "command": "KEY=s3 sh a/prime.sh",
    }
    transcript = Transcript(repo).add_record("attachment", attachment=hook)
    transcript.add_record("attachment", attachment=hook | {"hookEvent": "PostToolUse"}).add_prompt().add_reply(
        "a", write=30_000
    )
    transcript.add_prompt("<command-name>/ship</command-name>").add_record(
        "user", isMeta=True, message={"content": make_lines(900)}
    )
    report = transcript.add_reply("b", write=5000, read=30_000).run_sessions_report()
    assert [(item["kind"], item["name"]) for item in report["added_text"]] == [
        ("hook", "SessionStart (prime.sh)"),
        ("skill-body", "ship"),
    ]
    assert get_cost_categories(report)["skill-body"]["tokens"] == 5000  # capped at the growth of the context
    assert "s3" not in json.dumps(report) and "Check item" not in json.dumps(report)


def test_legacy_agent_and_compaction_transcripts_are_classified_correctly(repo):
    Transcript(repo, "agent-1").add_reply("x", write=9000, sessionId="s", isSidechain=True).save()
    transcript = Transcript(repo).add_reply("a", write=50_000)
    Transcript(repo, "c").add_prompt(delay_seconds=5).add_reply("y", read=50_000, output=1000).save(
        "s/subagents/agent-acompact-1"
    )
    report = transcript.add_record("system", 20, subtype="compact_boundary", parentUuid=None).run_sessions_report()
    assert (report["sessions"], get_cost_categories(report)["subagent"]["count"]) == (1, 1)
    assert get_component_costs(report)["compactions"] == get_cost_categories(report)["compaction"]["usd"] == 0.03


def test_replies_that_reuse_a_message_id_count_separately_but_forked_copies_do_not(repo):
    transcript = Transcript(repo)
    for token_count in (10_000, 20_000, 30_000):
        transcript.add_prompt().add_reply("relay", write=token_count, output=1).add_reply(
            "relay", write=token_count, output=50
        )
    transcript.save("s2")
    assert (transcript.run_sessions_report()["requests"], transcript.run_sessions_report()["tokens"]["output"]) == (
        3,
        150,
    )


def test_partially_logged_output_tokens_are_estimated(repo):
    transcript = Transcript(repo).add_reply("a", output=1, content=[{"type": "text", "text": "word " * 6000}])
    transcript.records[-1]["message"]["stop_reason"] = None
    assert transcript.run_sessions_report()["usd_missing_output"] == pytest.approx(0.2, abs=0.001)


def test_unused_skill_counts_only_the_sessions_that_listed_it(repo):
    for number in range(10):
        names = ["old", "new"] if number == 9 else ["old"]
        listing = {"type": "skill_listing", "names": names, "content": "- old: One.\n- new: Two."}
        transcript = (
            Transcript(repo, f"s{number}")
            .add_record("attachment", attachment=listing)
            .add_reply(f"a{number}", write=9000)
        )
        transcript.save()
    report = repo.run_json("sessions")
    assert {item["name"]: item["sessions"] for item in report["uncalled"]} == {"old": 10, "new": 1}
    assert get_cost_categories(report)["unused-skill"]["count"] == 1


def test_unused_servers_and_skills_get_the_setting_that_disables_them(repo):
    repo.write({"~/.claude/settings.json": {"enabledPlugins": {"kit@shop": True, "used@shop": True}}})
    tools = ["mcp__my_db__query", "mcp__plugin_kit_web__open", "mcp__till__sum"]
    transcript = Transcript(repo).add_record(
        "attachment", attachment={"type": "deferred_tools_delta", "addedNames": tools}
    )
    transcript.add_record(
        "attachment", attachment={"type": "mcp_instructions_delta", "addedNames": ["my.db"], "addedBlocks": ["x"]}
    )
    skills = {"type": "skill_listing", "names": ["kit:a", "used:a", "used:b"], "content": ""}
    transcript.add_record("attachment", attachment=skills).add_reply(
        "a", write=9000, content=make_tool_call("Skill", skill="used:a")
    )
    assert {item["name"]: item["setting"] for item in transcript.run_sessions_report()["uncalled"]} == {
        "my_db": '"deniedMcpServers": [{"serverName": "my.db"}]',
        "till": '"deniedMcpServers": [{"serverName": "till"}]',
        "plugin_kit_web": '"permissions": {"deny": ["mcp__plugin_kit_web"]}',
        "kit:a": '"enabledPlugins": {"kit@shop": false}',
        "used:b": "only with the whole plugin used, which you use",
    }


@pytest.mark.parametrize(
    "record",
    [
        {"type": "cost-state", "totalCostUSD": "NaN"},
        {"type": "attachment", "attachment": {"type": "instructions", "files": [{"path": "\ud83d", "content": "x"}]}},
        {"type": "attachment", "attachment": {"type": "model_call", "sent": {"model": {}}}},
        {"type": "attachment", "attachment": {"type": "hook_additional_context", "hookEvent": 1, "content": ["x"]}},
    ],
)
def test_record_with_invalid_fields_is_skipped_and_counted(repo, record):
    Transcript(repo).add_reply("a", output=1000).save(tail=json.dumps(record) + "\n")
    report = repo.run_json("sessions")
    assert (report["usd"], report["broken_lines"]) == (0.02, 1)


def test_report_counts_malformed_lines_when_no_record_is_valid(repo):
    Transcript(repo).save(tail="[1]\n")
    assert "and 1 malformed line" in repo.run("sessions", "--all").stdout
