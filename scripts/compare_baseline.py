"""Compare ctxlint's token totals with Claude Code's, on random combinations of model, settings and project.

    python scripts/compare_baseline.py 1 30                    the baseline in a terminal, for seeds 1 to 30
    python scripts/compare_baseline.py 1 30 --subagent         the first request of a random subagent
    python scripts/compare_baseline.py 1 30 --projects DIR     take the context files from the repositories in DIR

It exits with 1 if any baseline differs by more than 1%, or any subagent's request by more than 2%.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from recording import pieces
from recording.probe_cases import EXCLUDE_ALL_FILES, build_subagent_calls
from recording.recorder import Recorder, add_recorder_options, case_runner, find_subagent_request
from recording.setups import expand_dotted_keys

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.data import models
from ctxlint.tokenizers import get_token_counter

MODELS = list(data.load_data_file("measured")["models"])
ALIASES = ["opus", "sonnet", "haiku", "fable", "anthropic/claude-sonnet-4.5", "claude-sonnet-4-6[1m]"]
TOOLS = "Agent Bash Edit Write Skill Workflow WebFetch WebSearch NotebookEdit AskUserQuestion Monitor Cron* ToolSearch"
DENY_RULES = ["Read(./.env)", "Bash(rm -rf:*)", "Bash(git push --force:*)", "Edit(/vendor/**)", "Agent(Explore)"]
AGENT_FIELDS = [
    "tools: Read, Grep, Glob",
    "tools: Read, Edit, Write, Bash, Grep, Glob",
    "tools: Read, WebFetch, WebSearch, Skill",
    "disallowedTools: Write, Edit",
    "",
]
SENTENCE_TEMPLATE = "Check shelf {0} against the ledger, and note each gap in the report of week {0}.\n"


def build_setting_choices():
    switches = data.load_data_file("switches").values()
    choices = {}
    for key, value in (pair for switch in switches for pair in switch["when"].items()):
        choices.setdefault(key, []).extend(value if isinstance(value, list) else [value])
    choices["permissions.defaultMode"] += ["default", "acceptEdits", "dontAsk"]
    return choices | {
        "env.ENABLE_TOOL_SEARCH": ["false", "auto"],
        "env.CLAUDE_CODE_SIMPLE_SYSTEM_PROMPT": ["0", "1"],
        "env.CLAUDE_CODE_DISABLE_1M_CONTEXT": ["1"],
        "autoMemoryEnabled": [False],
        "includeCoAuthoredBy": [False],
        "attribution.commit": ["", "Made with care"],
        "language": ["japanese", "Brazilian Portuguese"],
        "outputStyle": list(data.get_name_list("styles")),
        "skillOverrides.workflow-authoring": ["off", "name-only"],
        "skillOverrides.dataviz": ["off", "name-only"],
        "skillListingMaxDescChars": [200],
    }


def generate_settings(rng):
    choices = build_setting_choices()
    settings = {key: rng.choice(choices[key]) for key in rng.sample(sorted(choices), rng.randint(1, 6))}
    settings["permissions.deny"] = rng.sample([*TOOLS.split(), *DENY_RULES], rng.randint(0, 3))
    if rng.random() < 0.25:
        settings["env.ENABLE_TOOL_SEARCH"] = "false"
    return settings | {"model": rng.choice([*MODELS, *ALIASES * 2])}


def generate_prose(rng):
    return "".join(SENTENCE_TEMPLATE.format(number) for number in range(rng.randint(1, 60)))


def generate_files(rng, projects_directory):
    if projects_directory:
        root = rng.choice(sorted(projects_directory.iterdir()))
        paths = [*root.glob("CLAUDE.md"), *root.glob(".claude/**/*.md")]
        return {
            path.relative_to(root).as_posix(): path.read_text("utf-8", "replace") for path in paths if path.is_file()
        }
    files = {"CLAUDE.md": generate_prose(rng), ".claude/rules/stock.md": generate_prose(rng)}
    for number in range(rng.randint(0, 8)):
        files[f".claude/skills/count-{number}/SKILL.md"] = (
            f"---\ndescription: {SENTENCE_TEMPLATE.format(number)}---\n{generate_prose(rng)}"
        )
    return files


def add_subagent(rng, files, settings):
    """Add a random subagent to `files`, and remove the `settings` that would prevent Claude Code from starting it."""
    model = rng.choice(["", "", "model: inherit", "model: haiku", "model: sonnet"])
    fields = "\n".join([rng.choice(AGENT_FIELDS), model, rng.choice(["", "skills: [count]", "memory: project"])])
    files[".claude/agents/a.md"] = f"---\nname: a\ndescription: Counts.\n{fields}\n---\n{generate_prose(rng)}"
    files[".claude/skills/count/SKILL.md"] = f"---\ndescription: Takes stock.\n---\n{generate_prose(rng)}"
    settings["permissions.defaultMode"] = "acceptEdits"
    settings["permissions.deny"] = [rule for rule in settings["permissions.deny"] if rule != "Agent"]
    settings.pop("agent", None)


def count_sent_tokens(recorder, options, files):
    case = {"files": EXCLUDE_ALL_FILES | files, "interactive": options.mode == "interactive"}
    requests = recorder.record(case | build_subagent_calls("a") if options.subagent else case)
    request = find_subagent_request(requests) or requests[0]
    sizes = pieces.measure_pieces(request, get_token_counter(models.resolve_model(request["model"]).tokenizer))
    return sum(size for piece, size in sizes.items() if not piece.startswith("width:"))


def count_ctxlint_tokens(options, files):
    with tempfile.TemporaryDirectory() as temporary_directory:
        project = case_runner["unpack"]({"files": files}, Path(temporary_directory))
        command = [sys.executable, "-m", "ctxlint", "budget", project, "--mode", options.mode, "--format", "json"]
        report = json.loads(subprocess.check_output(command))
    if not options.subagent:
        return report["tokens"]["baseline"]
    invoked_sources = (source for source in report["sources"] if source["loads"] == "on-invoke")
    return next(source["tokens"] for source in invoked_sources if source["path"] == ".claude/agents/a.md")


def measure_relative_error(recorder, options, seed):
    rng = random.Random(seed)
    settings, files = generate_settings(rng), generate_files(rng, options.projects)
    if options.subagent:
        add_subagent(rng, files, settings)
    files[".claude/settings.json"] = json.dumps(expand_dotted_keys(settings))
    sent_tokens, ctxlint_tokens = count_sent_tokens(recorder, options, files), count_ctxlint_tokens(options, files)
    difference = ctxlint_tokens - sent_tokens
    print(f"{seed}: Claude Code {sent_tokens:,}, ctxlint {difference:+,}  {json.dumps(settings)}", flush=True)
    return abs(difference) / sent_tokens


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("first", type=int)
    parser.add_argument("last", type=int)
    parser.add_argument("--mode", choices=["interactive", "print"], default="interactive")
    parser.add_argument("--subagent", action="store_true")
    parser.add_argument("--projects", type=Path)
    add_recorder_options(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        recorder = Recorder(data.get_version(), options.capture, options.jobs, options.cache or directory)
        errors = recorder.map(
            lambda seed: measure_relative_error(recorder, options, seed), range(options.first, options.last + 1)
        )
    max_error = 0.02 if options.subagent else 0.01
    passed_count = sum(error <= max_error for error in errors)
    median_error, worst_error = statistics.median(errors), max(errors)
    print(f"{passed_count} of {len(errors)} within {max_error:.0%}: median {median_error:.2%}, worst {worst_error:.2%}")
    return int(passed_count < len(errors))


if __name__ == "__main__":
    sys.exit(main())
