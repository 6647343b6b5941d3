"""Counts the tokens of a recorded request with ctok, so that no expected value comes from the counter under test."""

import json
from functools import cache

lazy import ctok

from ctxlint.agents.claude_code import data

# For each tokenizer, its name in ctok and the tokens of the message frame that ctok includes.
_CTOK_VERSIONS = {"claude-4.7": ("4.8", 6), "claude-3": ("3.0", 7)}


def get_tokenizer(model):
    return "claude-3" if model in data.get_name_list("claude_3_models") else "claude-4.7"


@cache
def count_tokens(text, tokenizer):
    version, frame_tokens = _CTOK_VERSIONS[tokenizer]
    return ctok.token_count(text, version) - frame_tokens if text else 0


def get_upfront_tools(request):
    return [tool for tool in request["tools"] if not tool.get("defer_loading")]


def format_compact_json(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def format_tool(tool):
    return format_compact_json({key: tool[key] for key in ("name", "description", "input_schema")})


def get_message_texts(request):
    """Return the text blocks of the messages, without the model's calls and the content that they return."""
    texts = []
    for content in (message["content"] for message in request["messages"]):
        texts += [content] if isinstance(content, str) else map(_get_block_text, content)
    return texts


def _get_block_text(block):
    if block["type"] == "tool_result" and isinstance(block["content"], str):
        # On older models, what a read loads follows the file's own text, inside the result.
        _, tag, loaded_text = block["content"].partition("<system-reminder>")
        return tag + loaded_text
    return block.get("text", "")


def _is_git_status(text):
    return "# gitStatus" in text.split("\n", 3)[:3]


def count_request_tokens(request, with_git_status=False):
    """Count the upfront tools, the system prompt and the messages. The git status depends on the case's files."""
    texts = [*map(format_tool, get_upfront_tools(request)), *(block["text"] for block in request["system"])]
    texts += [text for text in get_message_texts(request) if with_git_status or not _is_git_status(text)]
    return sum(count_tokens(text, get_tokenizer(request["model"])) for text in texts)
