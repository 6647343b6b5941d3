"""Builds the small cases from which limits and wrapper sizes are measured."""

import json

MARKER = "MARK_END"
SETTINGS_PATH = ".claude/settings.json"
CLAUDE_3_MODEL = "claude-sonnet-4-6"
EXCLUDE_ALL_FILES = {".git/info/exclude": "*\n"}  # so that the git status is that of an empty project
MEMORY_DIRECTORY = "notes"


def format_front_matter(fields, body="test"):
    return f"---\n{fields}\n---\n{body}"


def build_skill_case(text):
    return {"files": {".claude/skills/a/SKILL.md": text}}


def build_attachment_case(mention, files):
    """Return a case in which the model calls a skill whose body attaches `mention`."""
    skill = build_skill_case(format_front_matter("description: test", f"@{mention}"))
    return {"files": skill["files"] | files, "calls": [("Skill", {"skill": "a"})]}


def build_read_case(files):
    """Return a case in which the model reads a file in the directory `sub`.

    It then reads a second file, because new skills can be listed one turn late.
    """
    return {"files": {"sub/a.txt": "test", "b.txt": "test", **files}, "read": ["sub/a.txt", "b.txt"]}


def build_auto_memory_case(text):
    settings = json.dumps({"autoMemoryDirectory": f"~/{MEMORY_DIRECTORY}"})
    return {"files": {SETTINGS_PATH: settings, f"~/{MEMORY_DIRECTORY}/MEMORY.md": text}}


def build_server_case(**stub_config):
    server = {"command": "python3", "args": ["{{oracle}}/mcp_stub.py", "served.json"]}
    files = {".mcp.json": json.dumps({"mcpServers": {"test": server}}), "served.json": json.dumps(stub_config)}
    return {"files": files, "mcp": True}


def build_hook_case(event, output):
    hooks = {event: [{"hooks": [{"type": "command", "command": "cat output.txt"}]}]}
    return {"files": {SETTINGS_PATH: json.dumps({"hooks": hooks}), "output.txt": output}, "hooks": True}


def build_subagent_calls(name):
    """Return the case fields that make the model call the subagent `name`.

    The subagent may start in the background, so no-op calls follow to keep the recording open.
    """
    idle_calls = [("ToolSearch", {"query": "none"})] * 6
    return {"calls": [("Agent", {"subagent_type": name, "description": "x", "prompt": "hi"}), *idle_calls]}


def build_subagent_case(fields, files):
    definition = format_front_matter(f"name: a\ndescription: x\n{fields}")
    return {"files": {".claude/agents/a.md": definition, **files}} | build_subagent_calls("a")
