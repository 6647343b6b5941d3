"""Measures each limit as the largest size at which a marker at the end of the input still reaches the model."""

from ctxlint.agents.claude_code import data
from recording.probe_cases import (
    CLAUDE_3_MODEL,
    MARKER,
    build_attachment_case,
    build_auto_memory_case,
    build_hook_case,
    build_read_case,
    build_server_case,
    build_skill_case,
    format_front_matter,
)
from recording.recorder import RecordingError, case_runner

MAX_GROWTH_FACTOR = 8


def _pad_text(size, prefix="", suffix=MARKER):
    """Return `prefix`, filler and `suffix`, of `size` ASCII characters in all."""
    return prefix + "x" * (size - len(prefix) - len(suffix)) + suffix


def _build_lines(line_count):
    """Return `line_count` lines that end with `MARKER`.

    The last line is padded, because the truncation notice quotes the start of the first removed line.
    """
    return "x\n" * (line_count - 1) + _pad_text(100)


def _build_import_chain(hop_count):
    imports = {f"{index}.md": f"@{index + 1}.md" for index in range(1, hop_count)}
    return {"files": {"CLAUDE.md": "@1.md", **imports, f"{hop_count}.md": MARKER}}


_MARKER_FRONT_MATTER = format_front_matter(f"description: {MARKER}", body="")
# For each limit, a function that builds the case whose input has `size` units.
CASE_BUILDERS = {
    "memory_file_bytes": lambda size: {"files": {"CLAUDE.md": _pad_text(size, "<!--", f"-->\n{MARKER}")}},
    "skill_bytes": lambda size: build_skill_case(_pad_text(size, _MARKER_FRONT_MATTER, "")),
    "command_bytes": lambda size: {"files": {".claude/commands/a.md": _pad_text(size, _MARKER_FRONT_MATTER, "")}},
    "front_matter_characters": lambda size: build_skill_case(
        format_front_matter(_pad_text(size - len("\n"), f"description: {MARKER}\nfiller: ", ""))
    ),
    "import_hops": _build_import_chain,
    "read_file_least_characters": lambda size: (
        build_read_case({"sub/CLAUDE.md": _pad_text(size, suffix=f"\n{MARKER}")}) | {"model": CLAUDE_3_MODEL}
    ),
    "auto_memory_lines": lambda size: build_auto_memory_case(_build_lines(size)),
    "auto_memory_characters": lambda size: build_auto_memory_case(_pad_text(size, "x\n")),
    "listing_entry_characters": lambda size: build_skill_case(format_front_matter(f"description: {_pad_text(size)}")),
    "fallback_description_characters": lambda size: build_skill_case(_pad_text(size)),
    "mcp_text_characters": lambda size: build_server_case(instructions=_pad_text(size)),
    "mcp_name_characters": lambda size: build_server_case(tools=[{"name": _pad_text(size - len("mcp__test__"))}]),
    "mcp_tool_pages": lambda size: build_server_case(
        pageSize=1, tools=[*({"name": f"tool_{index}"} for index in range(size - 1)), {"name": MARKER}]
    ),
    "hook_output_characters": lambda size: build_hook_case("SessionStart", _pad_text(size)),
    "attachment_bytes": lambda size: build_attachment_case(
        "a.txt", {"a.txt": _pad_text(size, f"{MARKER}\n" + "\n" * 9999, "")}
    ),
    "attachment_characters": lambda size: build_attachment_case("a.txt", {"a.txt": _pad_text(size)}),
    "attachment_json_characters": lambda size: build_attachment_case("a.json", {"a.json": _pad_text(size)}),
    "attachment_lines_after_cut": lambda size: build_attachment_case(
        "a.txt", {"a.txt": _build_lines(size) + "\n" + _pad_text(200_000, suffix="")}
    ),
}


def find_largest_size(is_accepted, previous_limit):
    """Return the largest size for which `is_accepted` is true. An unchanged limit takes two calls."""
    if is_accepted(previous_limit) and not is_accepted(previous_limit + 1):
        return previous_limit
    low, high = max(previous_limit // MAX_GROWTH_FACTOR, 1), previous_limit * MAX_GROWTH_FACTOR
    if not is_accepted(low) or is_accepted(high):
        return None
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if is_accepted(middle) else (low, middle)
    return low


def measure_limits(recorder):
    def measure_limit(name):
        def is_accepted(size):
            request = recorder.record(CASE_BUILDERS[name](size))[-1]
            return any(marker.startswith(MARKER) for marker in case_runner["markers"](request))

        limit = find_largest_size(is_accepted, data.get_limit(name))
        if limit is None:
            raise RecordingError(f"the limit {name} is not within a factor of {MAX_GROWTH_FACTOR} of its last value")
        return limit

    return dict(zip(CASE_BUILDERS, recorder.map(measure_limit, CASE_BUILDERS), strict=True))
