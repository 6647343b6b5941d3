"""Defines the settings and files that enable each switch of Claude Code's built-in prompt.

Some are derived from ctxlint/agents/claude_code/data/switches.json, and the others are listed here.
"""

import json
from collections.abc import Mapping
from typing import NamedTuple

from ctxlint.agents.claude_code import data
from recording.probe_cases import EXCLUDE_ALL_FILES, build_server_case, build_subagent_calls

PLACEHOLDER = "test"  # replaces project-defined text; its tokens are subtracted from each measurement


class SwitchSetup(NamedTuple):
    settings: Mapping = frozendict()  # by dotted key; in user scope, because some are ignored in project scope
    files: Mapping = frozendict()  # project files, by path
    case_fields: Mapping = frozendict()  # other fields of the case
    prerequisites: tuple = ()  # the switches that are already on when this one is measured
    placeholder_piece: str = "other"  # the name of the text piece that contains PLACEHOLDER
    placeholder_count: int = 0  # the number of occurrences of PLACEHOLDER in that piece
    system_piece_name: str = "system prompt"  # differs for a switch that replaces the system prompt
    excluded_pieces: tuple = ()  # pieces that the loader computes itself


def _build_server_setup(placeholder_count=0, **stub_config):
    return SwitchSetup(
        files=build_server_case(**stub_config)["files"], case_fields={"mcp": True}, placeholder_count=placeholder_count
    )


def _build_style_setup(front_matter):
    files = {f".claude/output-styles/{PLACEHOLDER}.md": f"---\n{front_matter}\n---\n{PLACEHOLDER}"}
    return SwitchSetup({"outputStyle": PLACEHOLDER}, files, placeholder_count=3)


def _build_denied_tool_setup(tool, prerequisites=()):
    return SwitchSetup(
        {"permissions.deny": [tool]}, prerequisites=prerequisites, excluded_pieces=("text:auto mode rules",)
    )


def _build_auto_mode_rule_setup(key, prerequisites):
    return SwitchSetup(
        {key: [f"Bash({PLACEHOLDER})" if key == "permissions.deny" else PLACEHOLDER]}, prerequisites=prerequisites
    )


def _build_setup_from_definition(definition):
    key, value = next(iter(definition["when"].items()))
    settings = {key: value[0] if isinstance(value, list) else value}
    system_piece_name = "agent prompt" if definition.get("replaces_system_prompt") else "system prompt"
    return SwitchSetup(settings, prerequisites=tuple(definition.get("given", ())), system_piece_name=system_piece_name)


_AGENT_SETUP = SwitchSetup(
    files={".claude/agents/a.md": f"---\nname: a\ndescription: x\n---\n{PLACEHOLDER}"},
    placeholder_piece="agent prompt",
    placeholder_count=1,
    system_piece_name="agent prompt",
    excluded_pieces=("agent:a",),
)
_INVALID_TOOL = {"name": PLACEHOLDER, "inputSchema": {"type": "object", "properties": {f"{PLACEHOLDER}[]": {}}}}

# The effect of these switches depends on the model, so they are measured on each model.
PER_MODEL_SWITCHES = {
    "auto-mode": SwitchSetup({"permissions.defaultMode": "auto"}),
    "no-auto-mode": SwitchSetup({"permissions.defaultMode": "default"}),
    "subagent": _AGENT_SETUP._replace(case_fields=build_subagent_calls("a"), prerequisites=("no-auto-mode",)),
}
SWITCHES = {
    **{name: _build_setup_from_definition(definition) for name, definition in data.load_data_file("switches").items()},
    "bare": SwitchSetup({"env.CLAUDE_CODE_SIMPLE": "1"}, system_piece_name="bare prompt"),
    "no-auto-memory": SwitchSetup({"autoMemoryEnabled": False}),
    "no-attribution": SwitchSetup({"includeCoAuthoredBy": False}),
    "commit-attribution": SwitchSetup(
        {"attribution.commit": PLACEHOLDER}, placeholder_piece="attribution", placeholder_count=1
    ),
    "no-commit-attribution": SwitchSetup({"attribution.commit": ""}),
    "pr-attribution": SwitchSetup(
        {"attribution.pr": PLACEHOLDER}, placeholder_piece="attribution", placeholder_count=1
    ),
    "no-pr-attribution": SwitchSetup({"attribution.pr": ""}),
    "language": SwitchSetup({"language": PLACEHOLDER}, placeholder_piece="system prompt", placeholder_count=3),
    "more-directories": SwitchSetup({"permissions.additionalDirectories": ["/usr"]}),
    "denied-rules": _build_auto_mode_rule_setup("permissions.deny", prerequisites=("auto-mode",)),
    "hard-rules": _build_auto_mode_rule_setup("autoMode.hard_deny", prerequisites=("auto-mode", "denied-rules")),
    "soft-rules": _build_auto_mode_rule_setup("autoMode.soft_deny", prerequisites=("auto-mode", "denied-rules")),
    "no-workflow-skill": SwitchSetup({"skillOverrides.workflow-authoring": "off"}),
    "no-Skill": _build_denied_tool_setup("Skill", prerequisites=("no-workflow-skill",)),
    "no-Agent": _build_denied_tool_setup("Agent"),
    "no-Bash": _build_denied_tool_setup("Bash"),
    "no-SendMessage": _build_denied_tool_setup("SendMessage"),
    "no-TaskCreate": _build_denied_tool_setup("TaskCreate", prerequisites=("task-tools",)),
    "custom-style": _build_style_setup("description: x"),
    "custom-coding-style": _build_style_setup("keep-coding-instructions: true"),
    **{f"style-{name}": SwitchSetup({"outputStyle": name}) for name in data.get_name_list("styles")},
    "skill-before-commit": SwitchSetup(
        files={".claude/skills/verify/SKILL.md": "x"}, excluded_pieces=("skill:verify", "width:verify")
    ),
    "main-agent": _AGENT_SETUP._replace(settings={"agent": "a"}),
    "mcp-resources": _build_server_setup(resources=[]),
    "mcp-instructions": _build_server_setup(instructions=PLACEHOLDER, placeholder_count=2),
    "mcp-rejected-tool": _build_server_setup(tools=[_INVALID_TOOL], placeholder_count=3),
}
# Without bundled skills, the listing and its heading are sent only if the project has a skill.
_PROJECT_SKILL = {
    "files": {f".claude/skills/{PLACEHOLDER}/SKILL.md": "x"},
    "excluded_pieces": (f"skill:{PLACEHOLDER}", f"width:{PLACEHOLDER}"),
}
SWITCHES["no-bundled-skills"] = SWITCHES["no-bundled-skills"]._replace(**_PROJECT_SKILL)
SWITCHES["empty-skill-listing"] = SwitchSetup(
    {f"skillOverrides.{PLACEHOLDER}": "off"}, prerequisites=("no-workflow-skill", "no-bundled-skills"), **_PROJECT_SKILL
)
_INTERACTING_SWITCHES = {
    name: definition.get("differs_with", ()) for name, definition in data.load_data_file("switches").items()
}
_INTERACTING_SWITCHES["no-Bash"] = ("powershell",)
for name, other_names in _INTERACTING_SWITCHES.items():
    for other_name in other_names:
        SWITCHES[f"{name} with {other_name}"] = SWITCHES[name]._replace(
            prerequisites=(*SWITCHES[name].prerequisites, other_name)
        )


def expand_dotted_keys(settings):
    """Turn {"env.A": "1"} into {"env": {"A": "1"}}."""
    expanded = {}
    for dotted_key, value in settings.items():
        *parent_keys, key = dotted_key.split(".")
        parent = expanded
        for parent_key in parent_keys:
            parent = parent.setdefault(parent_key, {})
        parent[key] = value
    return expanded


def build_setup_case(names):
    """Return the case that enables the switches `names`. A later setting overrides an earlier one; lists are merged."""
    settings, case, files = {}, {}, EXCLUDE_ALL_FILES.copy()
    for setup in ((SWITCHES | PER_MODEL_SWITCHES)[name] for name in names):
        for key, value in setup.settings.items():
            settings[key] = [*settings.get(key, []), *value] if isinstance(value, list) else value
        files |= setup.files
        case |= setup.case_fields
    return case | {"files": files | {"~/.claude/settings.json": json.dumps(expand_dotted_keys(settings))}}
