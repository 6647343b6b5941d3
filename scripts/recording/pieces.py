"""Splits a Claude Code request into named pieces, measures them, and computes the difference between two requests.

A piece is named `KIND:NAME`, as ctxlint/agents/claude_code/data/prompt.py describes.
Only sizes are stored, never Claude Code's text.
"""

import re

from ctxlint.parsers.characters import get_display_width
from recording.request_tokens import format_compact_json, format_tool, get_message_texts, get_upfront_tools

LISTING_END = r"(?=\n\n|\n</system|\Z)"
# For each listing, its heading and the kind of its lines.
LISTINGS = {
    "skills heading": (r"The following skills are available for use with the Skill tool:\n\n", "skill"),
    "agents heading": (r"Available agent types for the Agent tool:\n", "agent"),
    "names heading": (r"The following deferred tools [^\n]*\n", "name"),
}
# Text that more than one switch changes or removes. The rest of the messages is the piece `text:other`.
PASSAGES = {
    "git status": r"<system-reminder>\nAs you answer[^\n]*\n# gitStatus.*?</system-reminder>",
    "several agents": r"When you launch multiple agents[^\n]*",
    "attribution": r"<system-reminder>\nAttribution for git.*?</system-reminder>",
    "auto mode rules": r"<system-reminder>\n## Auto mode rules.*?</system-reminder>",
    "auto mode on Bash": r"Stop only the programs[^\n]*",
    "auto mode on editing": r"(?:You can do much of|Do) your work through the Bash[^\n]*",
    "auto mode on asking": r"If you ask the user in your message to approve[^\n]*",
    "auto mode": r"While auto mode is active:|## Auto Mode Active",
}


def _measure_listing_pieces(text, count_tokens):
    pieces = {}
    for heading, (pattern, kind) in LISTINGS.items():
        if match := re.search(f"({pattern})(.*?){LISTING_END}", text, re.DOTALL):
            pieces[f"text:{heading}"] = count_tokens(match[1])
            for line in re.split(r"\n" if kind == "name" else r"\n(?=- )", match[2]):
                name = line.removeprefix("- ").partition(":")[0]
                pieces[f"{kind}:{name}"] = count_tokens(line) + 1  # with its line break
                if kind == "skill":
                    pieces[f"width:{name}"] = get_display_width(line)
    return pieces


def measure_pieces(request, count_tokens, deferrable_tools=(), system_piece_name="system prompt"):
    """Return the size of each piece of `request`, by name.

    `deferrable_tools` names tools that tool search may defer, in addition to those that `request` lists as deferred.
    """
    texts = get_message_texts(request)
    message_text = "\n".join(texts)
    pieces = _measure_listing_pieces(message_text, count_tokens)
    for name, pattern in PASSAGES.items():
        if match := re.search(pattern, message_text, re.DOTALL):
            pieces[f"text:{name}"] = count_tokens(match[0])
    named_piece_tokens = sum(size for piece, size in pieces.items() if not piece.startswith("width:"))
    pieces["text:other"] = sum(map(count_tokens, texts)) - named_piece_tokens
    pieces[f"text:{system_piece_name}"] = sum(count_tokens(block["text"]) for block in request["system"])
    for tool in get_upfront_tools(request):
        name = tool["name"]
        kind = "schema" if name in deferrable_tools or f"name:{name}" in pieces else "tool"
        pieces[f"{kind}:{name}"] = count_tokens(format_tool(tool))
    return pieces


def count_deferrable_characters(request, pieces):
    """Return the character count that Claude Code compares with its threshold under ENABLE_TOOL_SEARCH=auto."""
    tools = (tool for tool in get_upfront_tools(request) if f"schema:{tool['name']}" in pieces)
    return sum(len(tool["name"] + tool["description"] + format_compact_json(tool["input_schema"])) for tool in tools)


def diff_pieces(before, after):
    """Return the pieces that `after` adds (`new`), resizes (`grow`) and removes (`drop`), relative to `before`."""
    changes = {
        "new": {piece: size for piece, size in after.items() if piece not in before},
        "grow": {piece: size - before[piece] for piece, size in after.items() if before.get(piece, size) != size},
        "drop": sorted(before.keys() - after.keys()),
    }
    return {key: value for key, value in changes.items() if value}
