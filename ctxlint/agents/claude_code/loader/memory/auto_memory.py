"""Loads MEMORY.md: the auto memory of a project (case `auto-memory`), and the memory of a subagent."""

import re

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.loader.memory.truncation import build_truncation_diagnostic, truncate_to_whole_lines
from ctxlint.agents.claude_code.loader.search_paths import CLONE_USER_DIRECTORY
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.diagnostics import TruncationCode
from ctxlint.filesystem import paths
from ctxlint.model.document import Document
from ctxlint.model.sources import Source, SourceKind
from ctxlint.parsers.characters import trim_whitespace


def has_auto_memory(state: LoadState) -> bool:
    """Return whether auto memory is enabled.

    CLAUDE_CODE_DISABLE_AUTO_MEMORY, whether true or false, overrides the `autoMemoryEnabled` setting (case
    `env-disable-auto-memory`).
    """
    if state.is_safe_mode or state.settings.is_env_true("CLAUDE_CODE_DISABLE_AUTO_MEMORY"):
        return False
    is_forced = state.get_env("CLAUDE_CODE_DISABLE_AUTO_MEMORY").lower() in ("0", "false")
    return is_forced or state.settings.get("autoMemoryEnabled") is not False


def _get_auto_memory_directory(state: LoadState) -> str:
    """Return the directory of the project's MEMORY.md.

    A relative `autoMemoryDirectory` is ignored (case `auto-memory-relative-folder`).
    """
    configured_directory: str = state.settings.get("autoMemoryDirectory") or ""
    if configured_directory.startswith("~/") or paths.is_absolute(configured_directory):
        return configured_directory
    slug = re.sub("[^A-Za-z0-9]", "-", paths.to_native(state.search_paths.main_checkout))
    return f"{state.search_paths.user_directory}/projects/{slug}/memory"


def _truncate_memory(state: LoadState, document: Document, text: str) -> str:
    """Return the part of `text` that loads (cases `auto-memory-200-lines` and `auto-memory-25000-characters`)."""
    max_length = data.get_limit("auto_memory_characters")
    retained_text = truncate_to_whole_lines(
        "\n".join(text.split("\n")[: data.get_limit("auto_memory_lines")]), max_length
    )
    if retained_text != text:
        state.diagnostics.add(
            build_truncation_diagnostic(TruncationCode.AUTO_MEMORY, document, text, retained_text, max_length)
        )
    return retained_text


def load_auto_memory(state: LoadState) -> list[Source]:
    if not state.search_paths.user_directory or not has_auto_memory(state):
        return []
    document = state.reader.read_document(
        state.tree.from_display_path(f"{_get_auto_memory_directory(state)}/MEMORY.md"),
        data.get_limit("memory_file_bytes"),
    )
    if not document or not document.sent_text:
        return []
    text = _truncate_memory(state, document, document.sent_text)
    # Claude Code prefixes each line after the first with "> ", which is one token.
    quote_prefix_tokens = text.count("\n")
    wrapper_tokens = (
        state.get_wrapper_tokens("auto_memory_block") + state.count_tokens(document.real_path) + quote_prefix_tokens
    )
    if text != document.sent_text:
        wrapper_tokens += state.get_wrapper_tokens("auto_memory_warning")
    source = Source(
        kind=SourceKind.AUTO_MEMORY,
        name=document.path,
        path=document.path,
        trigger="launch",
        reason="this project's auto memory",
        count_tokens=state.count_tokens,
        text=text,
        extra_tokens=wrapper_tokens,
        document=document,
    )
    return [source]


def load_subagent_memory(state: LoadState, name: str, agent_path: str, scope: str, tokenizer: str) -> list[Source]:
    """Return the memory instructions of the subagent `name`, and its MEMORY.md (cases `agent-memory-*`).

    Unlike auto memory, the file keeps its front matter and comments.
    """
    root = (
        (state.search_paths.user_directory or CLONE_USER_DIRECTORY)
        if scope == "user"
        else f"{state.environment.working_directory}/.claude"
    )
    parent_name = "agent-memory-local" if scope == "local" else "agent-memory"
    directory = f"{root}/{parent_name}/{re.sub('[^A-Za-z0-9_-]', '-', name)}"
    count_tokens = state.get_token_counter(tokenizer)
    instructions = Source(
        kind=SourceKind.SUBAGENT,
        name=name,
        path=agent_path,
        trigger="launch",
        reason="the instructions that its `memory` adds",
        count_tokens=count_tokens,
        extra_tokens=state.get_wrapper_tokens(f"agent_memory_{scope}", tokenizer)
        + count_tokens(f"{state.environment.to_prompt_path(directory)}/"),
    )
    is_visible = scope != "user" or state.search_paths.user_directory
    document = (
        state.reader.read_document(f"{directory}/MEMORY.md", data.get_limit("memory_file_bytes"))
        if is_visible
        else None
    )
    if not document or not (whole_text := trim_whitespace(document.text)):
        empty_tokens = state.get_wrapper_tokens("agent_memory_empty", tokenizer)
        return [instructions._replace(extra_tokens=instructions.extra_tokens + empty_tokens)]
    text = _truncate_memory(state, document, whole_text)
    memory_source = Source(
        kind=SourceKind.AUTO_MEMORY,
        name=document.path,
        path=document.path,
        trigger="launch",
        reason=f"the memory of the agent {name}",
        count_tokens=count_tokens,
        text=text,
        extra_tokens=state.get_wrapper_tokens("auto_memory_warning", tokenizer) if text != whole_text else 0,
        document=document,
    )
    return [instructions, memory_source]
