"""Generates repositories and transcripts for the benchmarks. A repository's content depends only on its size."""

import json
import os
import random
import subprocess
import time
from itertools import pairwise
from pathlib import Path

SYLLABLES = "ca che con de fig han im la log mo net or par que re ser sto test to un val ver work".split()  # noqa: SIM905
HEADINGS = ["Conventions", "Release process", "Troubleshooting", "Architecture", "API reference", "Testing"]
# For each size: the number of files, skills, MCP tools, and lines in CLAUDE.md.
SIZES = {"small": (100, 3, 10, 120), "large": (11_000, 200, 500, 1000), "huge": (110_000, 2000, 5000, 10_000)}
SINGLE_HOOK_FILES = {
    ".claude/settings.json": json.dumps(
        {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo Ready."}]}]}}
    )
}


class TextGenerator:
    def __init__(self):
        self.random = random.Random(0)
        self.words = ["".join(self.random.choices(SYLLABLES, k=self.random.randint(1, 3))) for _ in range(4000)]

    def make_sentence(self, word_count=12):
        return " ".join(self.random.choices(self.words, k=word_count)).capitalize() + "."

    def make_markdown(self, line_count):
        sections = []
        for index in range(line_count // 20):
            items = "".join(
                f"- {self.make_sentence()} See `src/p{index % 7}/f{item_index}.py`.\n" for item_index in range(12)
            )
            sections.append(f"## {HEADINGS[index % 6]} {index}\n\n{items}\n```sh\nmake step{index}\n```\n\n")
        return "# Project\n\n" + "".join(sections)


def create_repository(directory: Path, size: str) -> Path:
    file_count, skill_count, tool_count, line_count = SIZES[size]
    generator = TextGenerator()
    files = {f"src/p{index // 50}/f{index % 50}.py": "" for index in range(max(file_count, 350))}
    files["CLAUDE.md"] = generator.make_markdown(line_count)
    for index in range(skill_count):
        front_matter = f"---\nname: s{index}\ndescription: {generator.make_sentence(25)}\n---\n"
        files[f".claude/skills/s{index}/SKILL.md"] = front_matter + generator.make_markdown(100)
    schema = {"type": "object", "properties": {"query": {"type": "string", "description": generator.make_sentence()}}}
    tools = [
        {"name": f"t{index}", "description": generator.make_sentence(30), "inputSchema": schema}
        for index in range(tool_count)
    ]
    files[".mcp.json"] = json.dumps({"mcpServers": {"db": {"command": "db-mcp"}}})
    files[".ctxlint-mcp.json"] = json.dumps({"version": 1, "servers": {"db": {"tools": tools}}})
    create_work_tree(directory, files)
    commit_all(directory)
    return directory


def create_work_tree(directory: Path, files: dict[str, str]) -> None:
    """Write `files`, a mapping from relative path to text, into `directory`, and run `git init` there."""
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)
    subprocess.run(["git", "init", "-q"], cwd=directory, check=True)


def commit_all(directory: Path) -> None:
    subprocess.run(["git", "add", "-A"], cwd=directory, check=True)
    commit_staged(directory)


def commit_staged(directory: Path) -> None:
    settings = ("user.name=b", "user.email=b@example.com", "gc.auto=0", f"core.hooksPath={os.devnull}")
    options = [word for setting in settings for word in ("-c", setting)]
    subprocess.run(["git", *options, "commit", "--allow-empty", "-qm", "start"], cwd=directory, check=True)


def create_transcripts(directory: Path, megabytes: int) -> Path:
    """Write `megabytes` of session transcripts, each with 150 tool calls, under `directory`, and return it.

    As in real transcripts, most bytes are tool results and copies of the prompt.
    """
    generator = TextGenerator()
    outputs = [
        "\n".join(generator.make_sentence() for _ in range(line_count)) for line_count in (2, 5, 10, 20, 40, 150)
    ]
    memory_attachment = {
        "type": "instructions",
        "files": [{"path": "/home/dev/app/CLAUDE.md", "content": generator.make_markdown(100)}],
    }
    (project_directory := directory / "projects" / "-home-dev-app").mkdir(parents=True)
    byte_count = session_number = 0
    while byte_count < megabytes * 1e6:
        session_number += 1
        records, epoch_seconds, context_tokens = [], time.time() - 86_400 * 20 + session_number * 600, 20_000
        common_fields = {
            "isSidechain": False,
            "cwd": "/home/dev/app",
            "sessionId": f"s{session_number}",
            "version": "2.1.358",
        }
        records.append(
            {
                "parentUuid": None,
                "type": "attachment",
                "attachment": memory_attachment,
                "uuid": f"{session_number}-a0",
                **common_fields,
            }
        )
        records.append(
            {"type": "api-request-shape", "shape": {"tools": [{"name": "Bash", "description": outputs[5] * 4}]}}
        )
        for turn in range(1, 151):
            output, is_cache_expired = generator.random.choice(outputs), generator.random.random() < 0.02
            epoch_seconds += 900 if is_cache_expired else 5
            timestamp = time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime(epoch_seconds))
            request_id, added_tokens = f"{session_number}-{turn}", len(output) // 3
            result = {
                "role": "user",
                "content": [{"type": "tool_result", "tool_use_id": request_id, "content": output}],
            }
            usage = {
                "input_tokens": 3,
                "cache_creation_input_tokens": added_tokens + context_tokens * is_cache_expired,
                "cache_read_input_tokens": context_tokens * (not is_cache_expired),
                "output_tokens": 200,
                "cache_creation": {
                    "ephemeral_5m_input_tokens": added_tokens + context_tokens * is_cache_expired,
                    "ephemeral_1h_input_tokens": 0,
                },
            }
            context_tokens += added_tokens
            uuids = [f"{session_number}-a{turn - 1}", f"u{request_id}", f"t{request_id}", f"{session_number}-a{turn}"]
            links = [
                {"parentUuid": parent_uuid, "uuid": uuid, "timestamp": timestamp, **common_fields}
                for parent_uuid, uuid in pairwise(uuids)
            ]
            records.append({**links[0], "type": "user", "message": result, "toolUseResult": {"stdout": output}})
            records.append({"type": "api-request-blob", "hash": request_id, "message": result})
            records.append(
                {"type": "api-request", "id": request_id, "timestamp": timestamp, "shapeHash": "a" * 64, "params": {}}
            )
            blocks = [
                {"type": "text", "text": outputs[1]},
                {"type": "tool_use", "name": "Bash", "input": {"command": "ls"}},
            ]
            for link, block in zip(links[1:], blocks, strict=True):
                message = {
                    "id": request_id,
                    "model": "claude-opus-5-6",
                    "content": [block],
                    "stop_reason": "tool_use",
                    "usage": usage,
                }
                records.append({**link, "type": "assistant", "message": message, "requestRef": request_id})
        text = "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)
        byte_count += (project_directory / f"s{session_number}.jsonl").write_text(text)
    return directory
