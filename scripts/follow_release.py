"""Record a release of Claude Code, regenerate the data files and test recordings, and print what changed.

    python scripts/follow_release.py 2.1.361              record everything, and write the files
    python scripts/follow_release.py latest --check       quick check: write nothing, and exit with 1 on a difference
    python scripts/follow_release.py 2.1.361 --case NAME  record only this conformance case

The quick check skips the built-in prompt of each model and setting, and the hook cases.
Exit status 2 means that a prerequisite is missing or a recording failed; no file is changed then.
"""

import argparse
import sys
import tempfile
import time

from recording import DATA_DIRECTORY, ROOT
from recording.builtin_prompt import measure_builtin_prompt, measure_empty_prompts
from recording.cases import record_conformance_cases, record_hook_cases, record_request_totals
from recording.data_files import find_differences, read_data_file, write_data_file
from recording.limits import measure_limits
from recording.models import measure_models
from recording.prerequisites import check_prerequisites, resolve_version
from recording.recorder import Recorder, RecordingError, add_recorder_options
from recording.templates import extract_hook_templates, extract_skill_descriptions
from recording.wrapper_sizes import measure_wrapper_sizes

from ctxlint.agents.claude_code import data

MEASURED_PATH, BUILTIN_PATH = DATA_DIRECTORY / "measured.json", DATA_DIRECTORY / "builtin.json"


def run_step(title, function, *arguments):
    print(f"Recording {title}", file=sys.stderr, flush=True)
    return function(*arguments)


def record_release(recorder, is_quick):
    """Return the new content of each generated file, by its path."""
    measured = {"client": data.get_version() if is_quick else recorder.version}
    measured |= run_step("models and aliases", measure_models, recorder)
    measured["limits"] = run_step("limits", measure_limits, recorder)
    measured["framing"] = run_step("wrapper sizes", measure_wrapper_sizes, recorder)
    measured["hooks"] = run_step("hook templates", extract_hook_templates, recorder, measured["models"])
    measured["skill_descriptions"] = extract_skill_descriptions(recorder)
    contents = {MEASURED_PATH: measured} | run_step("conformance cases", record_conformance_cases, recorder)
    contents |= run_step("whole requests", record_request_totals, recorder)
    default_model = measured["default_model"]
    if is_quick:
        stored = read_data_file(BUILTIN_PATH)
        return contents | {
            BUILTIN_PATH: run_step("empty projects", measure_empty_prompts, recorder, default_model, stored)
        }
    contents |= run_step("hook cases", record_hook_cases, recorder)
    builtin = run_step("the built-in prompt", measure_builtin_prompt, recorder, default_model, measured["models"])
    return contents | {BUILTIN_PATH: builtin}


def print_differences(contents):
    """Print how `contents` differ from the stored files, and return the number of differences."""
    difference_count = 0
    for path, content in contents.items():
        if lines := list(find_differences(read_data_file(path), content)):
            print(path.relative_to(ROOT), *lines, sep="\n  ")
            difference_count += len(lines)
    for model in contents.get(MEASURED_PATH, {}).get("models", ()):
        if model not in data.load_data_file()["prices"]["per_million"]:
            print(f"{model} has no price. Add it to ctxlint/agents/claude_code/data/facts.json.")
    return difference_count


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("version", help="a version of Claude Code, or `latest`")
    parser.add_argument("--check", action="store_true", help="run the quick check, and write nothing")
    parser.add_argument("--case", action="append", default=[], metavar="NAME", help="record only this case")
    add_recorder_options(parser)
    return parser.parse_args()


def main():
    options, start_time = parse_arguments(), time.monotonic()
    try:
        check_prerequisites(options.capture)
        with tempfile.TemporaryDirectory() as directory:
            version = resolve_version(options.version)
            recorder = Recorder(version, options.capture, options.jobs, options.cache or directory)
            recorder.record({"files": {}})  # The first run installs Claude Code, so it must run alone.
            if options.case:
                contents = record_conformance_cases(recorder, options.case)
            else:
                contents = record_release(recorder, is_quick=options.check)
    except RecordingError as error:
        print(f"follow_release.py: {error}", file=sys.stderr)
        return 2
    difference_count = print_differences(contents)
    if not options.check:
        for path, content in contents.items():
            write_data_file(path, content)
    seconds = time.monotonic() - start_time
    print(
        f"Claude Code {version}: {difference_count:,} differences, from {recorder.run_count:,} runs in {seconds:,.0f} s"
    )
    return 1 if options.check and difference_count else 0


if __name__ == "__main__":
    sys.exit(main())
