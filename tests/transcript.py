"""A builder of Claude Code session transcripts, with one JSON record per line."""

import json
import time

OPUS = "claude-opus-5-6"


class Transcript:
    def __init__(self, repo, name="s", working_directory=None, age_seconds=0):
        self.repo, self.name, self.records = repo, name, []
        self.working_directory = working_directory or str(repo.path)
        self.current_time = time.time() - 7200 - age_seconds

    def add_record(self, record_type, delay_seconds=1, **fields):
        self.current_time += delay_seconds
        timestamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(self.current_time))
        parent = next((record["uuid"] for record in reversed(self.records)), None)
        common_fields = {
            "parentUuid": parent,
            "uuid": f"{self.name}-{len(self.records)}",
            "timestamp": timestamp,
            "cwd": self.working_directory,
        }
        self.records.append({"type": record_type, **common_fields, "version": "1", **fields})
        return self

    def add_prompt(self, text="Go on.", delay_seconds=1):
        return self.add_record("user", delay_seconds, message={"content": text})

    def add_reply(self, message_id, write=0, read=0, output=0, model=OPUS, usage=None, content=(), **fields):
        """Add an assistant record. `write`, `read` and `output` are its cache write, cache read and output tokens."""
        token_counts = {
            "cache_creation_input_tokens": write,
            "cache_read_input_tokens": read,
            "output_tokens": output,
            **(usage or {}),
        }
        return self.add_record(
            "assistant",
            message={
                "id": message_id,
                "model": model,
                "usage": token_counts,
                "content": list(content),
                "stop_reason": "end_turn",
            },
            **fields,
        )

    def save(self, path=None, tail=""):
        """Write the records, followed by the raw text `tail`, to `path` under `~/.claude/projects/p/`."""
        text = "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in self.records)
        self.repo.write({f"~/.claude/projects/p/{path or self.name}.jsonl": text + tail})
        return self

    def run_sessions_report(self, *arguments):
        """Save the transcript, and return the JSON report of `ctxlint sessions`."""
        return self.save().repo.run_json("sessions", *arguments)


def get_cost_categories(report):
    """Return the entries of `report["habits"]`, keyed by kind."""
    return {category["kind"]: category for category in report["habits"]}
