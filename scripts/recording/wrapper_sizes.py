"""Measures the wrapper text that Claude Code puts around a project's text, in each tokenizer.

Each size is the difference between the requests for two cases, less the tokens of the text that the loader counts
by itself.
"""

import json
import re
from typing import NamedTuple

from placeholders import HOME, PROJECT

from ctxlint.tokenizers import get_token_counter
from recording.probe_cases import (
    CLAUDE_3_MODEL,
    MEMORY_DIRECTORY,
    SETTINGS_PATH,
    build_attachment_case,
    build_auto_memory_case,
    build_read_case,
    build_server_case,
    build_skill_case,
    build_subagent_case,
    format_front_matter,
)
from recording.recorder import RecordingError, find_subagent_request
from recording.request_tokens import count_request_tokens, count_tokens, get_message_texts

TEXT = "test"
_SKILL_TEXT = format_front_matter(f"description: {TEXT}")
_LONG_LINE = "x" * 200_000
_ATTACHED_PATH = f"{PROJECT}/a.txt"
_NESTED_PATH = f"{PROJECT}/sub/CLAUDE.md"
_EMPTY_CASE, _MEMORY_CASE = {"files": {}}, {"files": {"CLAUDE.md": TEXT}}
_READ_CASE, _MISSING_ATTACHMENT_CASE = build_read_case({}), build_attachment_case("a.txt", {})
_ATTACHMENT_CASE = build_attachment_case("a.txt", {"a.txt": TEXT})


class WrapperProbe(NamedTuple):
    before: dict
    after: dict
    counted_texts: tuple = ()  # texts that `after` adds and the loader counts
    included_wrappers: tuple = ()  # other wrappers that `after` adds, which are measured earlier
    removed_texts: tuple = ()  # texts that only `before` has


def _build_nested_skills(*names):
    return build_read_case({f"sub/.claude/skills/{name}/SKILL.md": _SKILL_TEXT for name in names})


def _build_rejected_tools(*names):
    schema = {"type": "object", "properties": {f"{TEXT}[]": {}}}
    return build_server_case(tools=[{"name": name, "inputSchema": schema} for name in names])


def _build_main_agent(fields, files=frozendict()):
    definition = format_front_matter(f"name: a\ndescription: x\n{fields}")
    return {"files": {".claude/agents/a.md": definition, SETTINGS_PATH: json.dumps({"agent": "a"}), **files}}


def _build_agent_memory_probe(scope, directory):
    """Return the probe for an agent's memory in `scope`. `directory` is relative to the project, or starts with `~`."""
    after = _build_main_agent(f"memory: {scope}", {f"{directory}/a/MEMORY.md": TEXT})
    path = directory.replace("~", HOME) if directory.startswith("~") else f"{PROJECT}/{directory}"
    return WrapperProbe(_build_main_agent(""), after, (TEXT, f"{path}/a/"))


def _build_skill_call(path):
    return {"files": {path: _SKILL_TEXT}, "calls": [("Skill", {"skill": "a"})]}


PROBES = {
    "project_file": WrapperProbe(
        _MEMORY_CASE, {"files": {"CLAUDE.md": TEXT, ".claude/CLAUDE.md": TEXT}}, (TEXT, f"{PROJECT}/.claude/CLAUDE.md")
    ),
    "launch_block": WrapperProbe(_EMPTY_CASE, _MEMORY_CASE, (TEXT, f"{PROJECT}/CLAUDE.md"), ("project_file",)),
    "user_file": WrapperProbe(
        _MEMORY_CASE, {"files": {"CLAUDE.md": TEXT, "~/.claude/CLAUDE.md": TEXT}}, (TEXT, f"{HOME}/.claude/CLAUDE.md")
    ),
    "repeated_file_note": WrapperProbe(
        {"files": {"AGENTS.md": TEXT, "~/.claude/CLAUDE.md": TEXT}},
        {"files": {"AGENTS.md": TEXT}, "symlinks": {"~/.claude/CLAUDE.md": "{{project}}/AGENTS.md"}},
        removed_texts=(TEXT,),
    ),
    "auto_memory_block": WrapperProbe(
        build_auto_memory_case(""), build_auto_memory_case(TEXT), (TEXT, f"{HOME}/{MEMORY_DIRECTORY}/MEMORY.md")
    ),
    "auto_memory_warning": WrapperProbe(
        build_auto_memory_case(f"{TEXT}\n" * 200), build_auto_memory_case(f"{TEXT}\n" * 250)
    ),
    "agent_memory_project": _build_agent_memory_probe("project", ".claude/agent-memory"),
    "agent_memory_local": _build_agent_memory_probe("local", ".claude/agent-memory-local"),
    "agent_memory_user": _build_agent_memory_probe("user", "~/.claude/agent-memory"),
    "agent_memory_empty": WrapperProbe(
        _build_main_agent("memory: project", {".claude/agent-memory/a/MEMORY.md": TEXT}),
        _build_main_agent("memory: project"),
        removed_texts=(TEXT,),
    ),
    "read_file": WrapperProbe(_READ_CASE, build_read_case({"sub/CLAUDE.md": TEXT}), (TEXT, _NESTED_PATH)),
    "cut_notice": WrapperProbe(
        build_read_case({"sub/CLAUDE.md": TEXT}),
        build_read_case({"sub/CLAUDE.md": f"{TEXT}\n{_LONG_LINE}"}),
        (_NESTED_PATH,),
    ),
    "nested_agents_file": WrapperProbe(
        _READ_CASE, build_read_case({"sub/AGENTS.md": TEXT}), (TEXT, f"{PROJECT}/sub/AGENTS.md")
    ),
    "later_listing": WrapperProbe(
        _READ_CASE,
        build_read_case({".claude/skills/a/SKILL.md": format_front_matter(f"description: {TEXT}\npaths: sub")}),
        (f"- a: {TEXT}\n",),
    ),
    "nested_skill_note": WrapperProbe(_build_nested_skills("a"), _build_nested_skills("a", "b"), (f"- b: {TEXT}\n",)),
    "skills_discovered": WrapperProbe(
        _READ_CASE, _build_nested_skills("a"), (f"- a: {TEXT}\n",), ("later_listing", "nested_skill_note")
    ),
    "skill_base_directory": WrapperProbe(
        _build_skill_call(".claude/commands/a.md"), _build_skill_call(".claude/skills/a/SKILL.md")
    ),
    "preloaded_skill": WrapperProbe(
        build_subagent_case("", {".claude/skills/b/SKILL.md": _SKILL_TEXT}),
        build_subagent_case("skills: [b]", {".claude/skills/b/SKILL.md": _SKILL_TEXT}),
        ("b", "b", f"{PROJECT}/.claude/skills/b", TEXT),
    ),
    "rejected_tool_line": WrapperProbe(
        _build_rejected_tools("a"), _build_rejected_tools("a", "b"), (f"b {TEXT} {TEXT}",)
    ),
    "attached_file": WrapperProbe(_MISSING_ATTACHMENT_CASE, _ATTACHMENT_CASE, (f"1\t{TEXT}", _ATTACHED_PATH)),
    "attached_line_range": WrapperProbe(
        _ATTACHMENT_CASE,
        build_attachment_case("a.txt#L1-1", {"a.txt": TEXT}),
        ("@a.txt#L1-1",),
        removed_texts=("@a.txt",),
    ),
    "attached_empty_file": WrapperProbe(
        _MISSING_ATTACHMENT_CASE, build_attachment_case("a.txt", {"a.txt": ""}), (_ATTACHED_PATH,), ("attached_file",)
    ),
    "attached_cut_notice": WrapperProbe(
        build_attachment_case("a.txt", {"a.txt": f"{TEXT}\n" * 1999 + TEXT}),
        build_attachment_case("a.txt", {"a.txt": f"{TEXT}\n" * 2000 + _LONG_LINE}),
        (_ATTACHED_PATH,),
    ),
    "attached_too_large_notice": WrapperProbe(
        _MISSING_ATTACHMENT_CASE, build_attachment_case("a.txt", {"a.txt": _LONG_LINE * 2}), (_ATTACHED_PATH,)
    ),
    "attached_folder": WrapperProbe(
        _MISSING_ATTACHMENT_CASE, build_attachment_case("a.txt", {f"a.txt/{TEXT}": ""}), (TEXT, *[_ATTACHED_PATH] * 2)
    ),
}


def _count_case_tokens(recorder, case):
    requests = recorder.record(case)
    return count_request_tokens(find_subagent_request(requests) or requests[-1])


def _find_listing_notice(recorder):
    """Return the text that follows a skill listing whose descriptions are truncated."""
    case = build_skill_case(format_front_matter(f"description: {'x' * 1000}"))
    case["files"][SETTINGS_PATH] = json.dumps({"disableBundledSkills": True, "skillListingBudgetFraction": 0.0002})
    text = "\n\n".join(get_message_texts(recorder.record(case)[0]))
    if match := re.search(r"^- a: x+…(?:\n.+)*(\n\n.*….*)", text, re.MULTILINE):
        return match[1]
    raise RecordingError("a skill listing over its budget has no truncated description, or no notice")


def _measure_tokenizer_wrappers(recorder, tokenizer, model_fields):
    def measure_difference(probe):
        before, after = (_count_case_tokens(recorder, case | model_fields) for case in (probe.before, probe.after))
        counted_tokens, removed_tokens = (
            sum(map(get_token_counter(tokenizer), texts)) for texts in (probe.counted_texts, probe.removed_texts)
        )
        return after - before - counted_tokens + removed_tokens

    sizes = dict(zip(PROBES, recorder.map(measure_difference, PROBES.values()), strict=True))
    for name, probe in PROBES.items():
        sizes[name] -= sum(sizes[included] for included in probe.included_wrappers)
        if sizes[name] <= 0:
            raise RecordingError(f"the wrapper {name} has {sizes[name]} tokens in {tokenizer}; its probe is outdated")
    notice_tokens = count_tokens(TEXT + _find_listing_notice(recorder), tokenizer) - count_tokens(TEXT, tokenizer)
    return sizes | {"listing_notice": notice_tokens}


def measure_wrapper_sizes(recorder):
    return {
        "claude-4.7": _measure_tokenizer_wrappers(recorder, "claude-4.7", {}),
        "claude-3": _measure_tokenizer_wrappers(recorder, "claude-3", {"model": CLAUDE_3_MODEL}),
    }
