"""Counts a hook's output together with the wrapper text that Claude Code adds around it."""

import re

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.loader.hooks.snapshot_file import HookOutputForm, HookSnapshotEntry
from ctxlint.agents.claude_code.loader.search_paths import CLONE_USER_DIRECTORY
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.hooks import SESSION_START
from ctxlint.filesystem import paths
from ctxlint.tokenizers import CLAUDE_TOKENIZERS, LINE_BREAK_TOKENS

_CHARACTERS_PER_KILOBYTE = 1024


def is_truncated(entry: HookSnapshotEntry) -> bool:
    return entry.character_count > data.get_limit("hook_output_characters")


def uses_combined_message(entry: HookSnapshotEntry) -> bool:
    """Return whether `entry` is a line of the one message that holds every SessionStart `additionalContext`."""
    return entry.event == SESSION_START and entry.form is HookOutputForm.JSON and entry.character_count > 0


def count_hook_tokens(state: LoadState, entry: HookSnapshotEntry, starts_message: bool = True) -> int:
    """Return the tokens that `entry` adds, including wrapper text if `starts_message`, and any truncation notice.

    The output is not stored, so for a non-Claude tokenizer its count is that of the model's tokenizer.
    """
    if not entry.character_count:
        return 0
    token_count = entry.token_counts[state.tokenizer if state.tokenizer in CLAUDE_TOKENIZERS else state.model.tokenizer]
    if is_truncated(entry):
        token_count += state.count_tokens(_format_truncation_notice(state, entry))
    return token_count + (
        state.count_tokens(_format_wrapper_text(state, entry)) if starts_message else LINE_BREAK_TOKENS
    )


def _format_wrapper_text(state: LoadState, entry: HookSnapshotEntry) -> str:
    templates = data.load_data_file("measured")["hooks"]
    prefix = templates["prefixes"][entry.event][entry.form]
    if state.model.data_key in templates["models_with_reminders"]:
        return f"<system-reminder>\n{prefix}\n</system-reminder>"
    return f"{prefix}\n\n"


def _format_truncation_notice(state: LoadState, entry: HookSnapshotEntry) -> str:
    """Return the notice that names the file with the full output. Its random ids are placeholders of typical size."""
    project = re.sub(
        "[^A-Za-z0-9]", "-", paths.to_native(state.environment.to_prompt_path(state.environment.working_directory))
    )
    notice: str = data.load_data_file("measured")["hooks"]["cut_notices"][entry.form]
    kilobytes = entry.character_count / _CHARACTERS_PER_KILOBYTE
    return notice.format(
        kilobytes=kilobytes, user=state.search_paths.user_directory or CLONE_USER_DIRECTORY, project=project
    )
