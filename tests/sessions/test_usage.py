"""The `sessions` report: reading transcripts, deduplicating requests and pricing their usage."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest
from support import make_lines, open_terminal
from transcript import OPUS, Transcript, get_cost_categories

from ctxlint.tokenizers import get_token_counter

RECORDED_TRANSCRIPTS = Path(__file__).with_name("samples")


def run_on_recorded_transcript(repo, name, *arguments):
    return repo.run_json(
        "sessions", "--all", "--days", "0", *arguments, env={"CLAUDE_CONFIG_DIR": str(RECORDED_TRANSCRIPTS / name)}
    )


@pytest.mark.parametrize(
    ("name", "usd", "misses", "other_categories"),
    [
        ("fork", 0.159079, {}, set()),
        ("switch", 0.286571, {"model-switch": (16_615, 0.063137)}, {"compaction"}),
        ("tools", 0.191389, {}, {"subagent"}),
        ("idle", 0.278066, {"idle": (26_113, 0.125342)}, {"large-paste", "lifetime-too-short"}),
        ("autocompact", 0.176998, {}, {"auto-compaction"}),
        ("coldcompact", 0.226098, {}, {"compaction", "cold-compaction"}),
        ("interactive", 0.336341, {"model-switch": (19_932, 0.075742)}, {"rewind", "compaction", "clear-churn"}),
        ("older", 0.642743, {"unknown-miss": (23_354, 0.221863)}, {"subagent"}),
    ],
)
def test_recorded_transcripts_give_the_expected_cost_and_cache_misses(repo, name, usd, misses, other_categories):
    report = run_on_recorded_transcript(repo, name)
    assert report["usd"] == pytest.approx(usd, abs=1e-6)
    assert sum(component["usd"] for component in report["parts"]) == pytest.approx(usd, abs=5e-6)
    assert {
        category["kind"]: (category["tokens"], category["usd"]) for category in report["habits"] if category["measured"]
    } == misses
    assert get_cost_categories(report).keys() - misses.keys() == other_categories


def test_recorded_transcripts_report_unlogged_cost_and_unused_extensions(repo):
    assert run_on_recorded_transcript(repo, "interactive")["usd_not_itemised"] == pytest.approx(
        0.344039 - 0.336341, abs=2e-6
    )
    assert run_on_recorded_transcript(repo, "older")["partial_requests"] == 1
    assert [item["setting"] for item in run_on_recorded_transcript(repo, "tools")["uncalled"]] == [
        '"skillOverrides": {"audit": "off"}',
        '"deniedMcpServers": [{"serverName": "billing"}]',
    ]


def test_session_chart_marks_events_and_omits_prompt_text(repo):
    output = repo.run(
        "sessions", "--session", "da59", env={"CLAUDE_CONFIG_DIR": str(RECORDED_TRANSCRIPTS / "switch")}
    ).stdout
    assert "miss: model-switch, $0.063" in output and "compacted" in output and "Quick question" not in output


def test_records_of_one_request_count_once_with_their_largest_usage(repo):
    transcript = Transcript(repo).add_reply("a", output=2).add_reply("a", output=1000).add_reply("a", output=5)
    report = (
        transcript.add_reply(None, output=1000, requestId="r")
        .add_reply(None, output=1000, requestId="r")
        .add_reply(None, output=1000)
        .run_sessions_report()
    )
    assert (report["requests"], report["usd"]) == (3, 0.06)


def test_request_copied_into_a_fork_is_billed_once(repo):
    Transcript(repo, "a-fork").add_reply("a", output=1000, requestSessionId="z-parent").save()
    assert (
        Transcript(repo, "z-parent")
        .add_reply("a", output=1000, requestSessionId="z-parent")
        .run_sessions_report()["usd"]
        == 0.02
    )


def test_subagent_usage_is_billed_once_and_duplicate_requests_use_the_main_thread_record(repo):
    Transcript(repo, "sub").add_reply("a", output=9000, isSidechain=True).add_reply("b", output=1000).save(
        "s/subagents/deep/agent-1"
    )
    main_transcript = (
        Transcript(repo)
        .add_reply("a", output=1000)
        .add_record("user", message={"content": []}, toolUseResult={"usage": {"output_tokens": 1000}})
    )
    report = main_transcript.run_sessions_report()
    assert (report["sessions"], report["usd"], get_cost_categories(report)["subagent"]["usd"]) == (1, 0.04, 0.02)


def test_synthetic_error_reply_is_neither_a_request_nor_a_model_switch(repo):
    report = (
        Transcript(repo)
        .add_reply("a", write=9000)
        .add_reply("e", model="<synthetic>")
        .add_reply("b", read=9000)
        .run_sessions_report()
    )
    assert (report["requests"], report["habits"], list(report["models"])) == (2, [], [OPUS])


def test_advisor_usage_is_added_at_the_price_of_the_advisor_model(repo):
    iterations = [
        {"type": "message", "output_tokens": 1000},
        {"type": "advisor_message", "model": "claude-fable-5-2", "output_tokens": 1000},
    ]
    assert (
        Transcript(repo).add_reply("a", output=1000, usage={"iterations": iterations}).run_sessions_report()["usd"]
        == 0.06
    )


@pytest.mark.parametrize(
    ("reply_options", "usd"),
    [
        ({"write": 1000}, 0.005),
        ({"write": 1000, "promptCacheRequested": "1h"}, 0.008),
        ({"output": 1000, "usage": {"speed": "fast", "inference_geo": "us", "cache_creation": None}}, 0.044),
        ({"usage": {"server_tool_use": {"web_search_requests": 2}}}, 0.02),
        ({"read": 200_000, "model": "claude-haiku-5-5"}, 0.01),
        ({"output": 1000, "model": "us.anthropic.claude-opus-4-1-20250805-v1:0"}, 0.075),
    ],
)
def test_request_cost_follows_the_model_and_usage_type(repo, reply_options, usd):
    assert Transcript(repo).add_reply("a", **reply_options).run_sessions_report()["usd"] == usd


def test_unknown_model_is_unpriced_until_its_price_is_configured(repo):
    report = Transcript(repo).add_reply("a", output=1000, model="claude-opus-5-7").run_sessions_report()
    assert (report["usd"], report["unpriced"]) == (None, [{"model": "claude-opus-5-7", "tokens": 1000}])
    assert "$0" not in repo.run("sessions").stdout
    repo.write(
        {".ctxlint.yaml": "prices:\n  claude-opus-5-7: {input: 1, write_5m: 1, write_1h: 2, read: 0.1, output: 7}"}
    )
    assert repo.run_json("sessions")["usd"] == 0.007


@pytest.mark.parametrize(
    ("delay_seconds", "changed_fields", "kind"),
    [
        (400, {"model": "claude-sonnet-5-6"}, "idle"),
        (1, {"effort": "high"}, "effort-switch"),
        (1, {"version": "2"}, "upgrade"),
        (1, {"requestRef": "y"}, "tools-changed"),
    ],
)
def test_cache_miss_gets_the_first_matching_cause(repo, delay_seconds, changed_fields, kind):
    transcript = (
        Transcript(repo).add_record("api-request", id="x", shapeHash="1").add_reply("a", write=10_000, requestRef="x")
    )
    report = (
        transcript.add_prompt(delay_seconds=delay_seconds)
        .add_record("api-request", id="y", shapeHash="2")
        .add_reply("b", write=10_100, **changed_fields)
        .run_sessions_report()
    )
    assert [(category["kind"], category["tokens"]) for category in report["habits"] if category["measured"]] == [
        (kind, 10_000)
    ]


def test_compaction_without_a_usage_record_is_estimated_and_not_billed(repo):
    transcript = (
        Transcript(repo)
        .add_reply("a", write=50_000)
        .add_record("system", 400, subtype="compact_boundary", parentUuid=None, compactMetadata={"preTokens": 50_000})
    )
    report = transcript.add_reply("b", write=1000).run_sessions_report()
    assert report["usd"] == 0.255 and get_cost_categories(report)["cold-compaction"]["usd"] == 0.24
    assert "estimated" in get_cost_categories(report)["compaction"]["worst"]["detail"]


def test_disabled_caching_is_reported_once_and_tool_result_tokens_are_capped_by_context_growth(repo):
    transcript = (
        Transcript(repo)
        .add_reply("a", usage={"input_tokens": 9000})
        .add_record("user", message={"content": [{"type": "tool_result", "content": make_lines(900)}]})
    )
    categories = get_cost_categories(transcript.add_reply("b", usage={"input_tokens": 12_000}).run_sessions_report())
    assert (categories["caching-off"]["count"], categories["large-tool-result"]["tokens"]) == (1, 3000)


def test_memory_unused_skill_and_cache_lifetime_costs_are_reported_after_ten_sessions(repo):
    text = f"# Shop\n\n## Releasing\n\n{make_lines(40)}"
    repo.write({"CLAUDE.md": text})
    for number in range(10):
        transcript = Transcript(repo, f"s{number}").add_record(
            "attachment",
            attachment={"type": "instructions", "files": [{"path": f"{repo.path}/CLAUDE.md", "content": text}]},
        )
        transcript.add_record(
            "attachment",
            attachment={
                "type": "skill_listing",
                "names": ["a", "b", "init"],
                "content": "- a: One.\n- b: Two.\n- init: x",
            },
        )
        transcript.add_reply(
            f"a{number}",
            write=9000,
            promptCacheRequested="1h",
            content=[{"type": "tool_use", "name": "Skill", "input": {"skill": "a"}}],
        )
        report = (
            transcript.add_reply(f"b{number}", read=9000).run_sessions_report()
            if number > 7
            else transcript.add_reply(f"b{number}", read=9000).save()
        )
        if number == 8:
            assert report["habits"] == []
    (memory,) = report["memory"]
    assert (
        memory["usd"] == pytest.approx(10 * memory["tokens"] * (8 + 0.2) / 1e6)
        and 0.8 < memory["slim_usd"] / memory["usd"] < 1
    )
    assert [item["name"] for item in report["uncalled"]] == ["b"]
    assert (get_cost_categories(report).keys(), get_cost_categories(report)["lifetime-too-long"]["usd"]) == (
        {"unused-skill", "lifetime-too-long"},
        0.27,
    )


def test_only_recent_sessions_of_this_project_count_by_default(repo):
    Transcript(repo, "other", working_directory=f"{repo.path}-2").add_reply("a", output=1000).save()
    Transcript(repo, "old", age_seconds=40 * 86400).add_reply("b", output=1000).save()
    transcript = Transcript(repo, working_directory=f"{repo.path}/sub").add_reply("c", output=1000)
    assert [transcript.run_sessions_report(*flags)["requests"] for flags in ([], ["--all"], ["--days", "0"])] == [
        1,
        2,
        2,
    ]


def test_malformed_lines_are_counted_and_a_lone_surrogate_is_valid(repo):
    Transcript(repo).add_reply("a", output=1000, content=[{"type": "text", "text": "\ud83d"}]).save(
        tail='[1]\n\n{"type":"assistant","mess'
    )
    assert [repo.run_json("sessions")[key] for key in ("requests", "broken_lines")] == [1, 2]


def test_randomly_corrupted_records_do_not_crash_the_report(repo):
    rng = random.Random(3)

    def corrupt_randomly(value):
        if rng.random() < 0.03:
            return rng.choice([None, [], {}, "", "x", -1, 1e308, 10**30, True, [None], {"a": 1}])
        if isinstance(value, dict):
            return {key: corrupt_randomly(item) for key, item in value.items()}
        return [corrupt_randomly(item) for item in value] if isinstance(value, list) else value

    for copy_index in range(12):
        for path in sorted(RECORDED_TRANSCRIPTS.glob("*/projects/**/*.jsonl*")):
            lines = (
                json.dumps(corrupt_randomly(json.loads(line))).replace("msg_", f"m{copy_index}_")
                for line in path.read_text().splitlines()
            )
            repo.write({f"~/.claude/projects/p/{copy_index}{path.as_posix().partition('-shop/')[2]}": "\n".join(lines)})
    report = repo.run_json("sessions", "--all", "--days", "0")
    assert report["requests"] > 200 and report["broken_lines"] > 20
    assert repo.run("sessions", "--all", "--days", "0").returncode == 0


def test_progress_is_shown_only_on_a_terminal(repo):
    for name in "ab":
        Transcript(repo, name).add_prompt("word " * 2_500_000).add_reply(name, output=1000).save()
    master_fd, slave_fd = open_terminal()
    result = repo.call(
        "ctxlint", "sessions", "--format", "json", capture_output=False, stdout=subprocess.PIPE, stderr=slave_fd
    )
    os.write(slave_fd, b"end")
    terminal_output = b""
    while not terminal_output.endswith(b"end"):
        terminal_output += os.read(master_fd, 65536)
    assert b"50%" in terminal_output and b"100%" in terminal_output and json.loads(result.stdout)["requests"] == 2
    assert repo.run("sessions").stderr == ""


@pytest.mark.parametrize(
    "description", ["查询订单的状态。" * 40, "Cut in an emoji \ud83d"], ids=["chinese", "lone-surrogate"]
)
def test_non_ascii_tool_description_is_tokenized_unescaped(repo, description):
    tool = {"name": "mcp__shop__find", "description": description}
    report = (
        Transcript(repo)
        .add_record("api-request-shape", shape={"tools": [tool]})
        .add_reply("a", write=9000)
        .run_sessions_report()
    )
    text = json.dumps(tool, ensure_ascii=False, separators=(",", ":"))
    assert (report["broken_lines"], report["uncalled"][0]["tokens"]) == (0, get_token_counter("claude-4.7")(text))
