"""Extracts from a hook's output the text that Claude Code sends to the model, and counts its tokens."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from ctxlint import tokenizers
from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.loader.hooks.snapshot_file import HookOutputForm
from ctxlint.agents.claude_code.model.hooks import PROMPT_SUBMIT, SESSION_START, DiscardReason
from ctxlint.parsers import json_text
from ctxlint.parsers.characters import get_utf16_length, trim_whitespace, truncate_utf16
from ctxlint.snapshots.processes import ProbeError, ProcessResult

BLOCKING_EXIT_STATUS = 2
# Claude Code ignores a JSON response in which one of these fields has another type.
_FIELD_TYPES = {
    "continue": bool,
    "suppressOutput": bool,
    "stopReason": str,
    "reason": str,
    "systemMessage": str,
    "terminalSequence": str,
    "hookSpecificOutput": dict,
}
# The required types of the fields of `hookSpecificOutput`, by event.
_COMMON_FIELD_TYPES = {"hookEventName": str, "additionalContext": str, "sessionTitle": str}
_EVENT_FIELD_TYPES: dict[str, dict[str, type]] = {
    SESSION_START: _COMMON_FIELD_TYPES | {"initialUserMessage": str, "watchPaths": list, "reloadSkills": bool},
    PROMPT_SUBMIT: _COMMON_FIELD_TYPES | {"suppressOriginalPrompt": bool},
}
_BLOCKED_MESSAGE = "it blocked the sample prompt"


class HookOutput(NamedTuple):
    """The text that one run of a hook adds to the context."""

    form: HookOutputForm
    text: str
    warning: str = ""  # why there is no text, where the hook's author may expect some
    discard_reason: str = ""  # a `DiscardReason`


def parse_hook_output(event: str, process_result: ProcessResult) -> HookOutput:
    """Return the text that reaches the model. Raise `ProbeError` if the hook failed or blocked the sample prompt."""
    stdout = trim_whitespace(process_result.stdout)
    if event == PROMPT_SUBMIT and process_result.exit_status == BLOCKING_EXIT_STATUS:
        raise ProbeError(f"{_BLOCKED_MESSAGE}: {process_result.failure_message}")
    if json_text.get_nested(_try_parse_object(stdout.partition("\n")[0]), "async") is True:
        hook_output = _parse_async_output(stdout)
    elif _is_json_response(stdout):
        hook_output = _parse_json_output(event, stdout)  # JSON is read regardless of the exit status
    elif process_result.exit_status == 0:
        hook_output = HookOutput(HookOutputForm.PLAIN, stdout)
    else:
        hook_output = HookOutput(
            HookOutputForm.PLAIN, "", process_result.failure_message, DiscardReason.EXIT_STATUS if stdout else ""
        )
    is_conclusive = hook_output.text or (hook_output.discard_reason and process_result.exit_status >= 0)
    if not is_conclusive and _has_failed(process_result):
        raise ProbeError(process_result.failure_message)
    return hook_output


def _has_failed(process_result: ProcessResult) -> bool:
    """Return whether the hook was killed, or exited with a nonzero status and wrote to standard error.

    Such a failure may be specific to this machine. A silent nonzero status is normal, as in `test -f a && cat a`.
    """
    return process_result.exit_status < 0 or (process_result.exit_status > 0 and bool(process_result.stderr_messages))


def _try_parse_object(text: str) -> dict[str, Any] | None:
    try:
        return json_text.parse_object(text)
    except json_text.JsonError:
        return None


def _is_json_response(stdout: str) -> bool:
    """Return whether Claude Code parses `stdout` as JSON. JSON lines without hook fields, as in a log, are text."""
    if not (stdout.startswith("{") and stdout.endswith("}")):
        return False
    lines = [line for line in stdout.split("\n") if line.strip()]
    return len(lines) == 1 or any(
        record is None or record.keys() & _FIELD_TYPES for record in map(_try_parse_object, lines)
    )


def _parse_async_output(stdout: str) -> HookOutput:
    first_line, _, later_output = stdout.partition("\n")
    if (later_output or '"additionalContext"' in first_line) and '"additionalContext"' not in later_output:
        return HookOutput(HookOutputForm.JSON, "", discard_reason=DiscardReason.ASYNC)
    return HookOutput(HookOutputForm.JSON, "", "it continues in the background, so any text that it adds comes later")


def _parse_json_output(event: str, stdout: str) -> HookOutput:
    response = _try_parse_object(stdout)
    if response is None:
        return HookOutput(HookOutputForm.JSON, "", discard_reason=DiscardReason.INVALID_JSON)
    if reason := _validate_fields(event, response):
        return HookOutput(HookOutputForm.JSON, "", discard_reason=reason)
    if event == PROMPT_SUBMIT and (response.get("decision") == "block" or response.get("continue") is False):
        raise ProbeError(_BLOCKED_MESSAGE)
    text = json_text.get_nested(response, "hookSpecificOutput", "additionalContext") or ""
    reason = _detect_ignored_content(event, response, text)
    return HookOutput(
        HookOutputForm.JSON,
        text,
        "" if text or reason else "its JSON has no `hookSpecificOutput.additionalContext`",
        reason,
    )


def _validate_fields(event: str, response: dict[str, Any]) -> str:
    """Return the `DiscardReason` for which Claude Code rejects all of `response`, or ""."""
    if _has_invalid_type(response, _FIELD_TYPES) or response.get("decision", "approve") not in ("approve", "block"):
        return DiscardReason.INVALID_FIELD
    specific_output = response.get("hookSpecificOutput", {"hookEventName": event})
    if specific_output.get("hookEventName") != event:
        return DiscardReason.EVENT_NAME
    return DiscardReason.INVALID_FIELD if _has_invalid_type(specific_output, _EVENT_FIELD_TYPES[event]) else ""


def _has_invalid_type(fields: dict[str, Any], field_types: Mapping[str, type]) -> bool:
    return any(key in fields and not isinstance(fields[key], expected) for key, expected in field_types.items())


def _detect_ignored_content(event: str, response: dict[str, Any], sent_text: str) -> str:
    """Return the `DiscardReason` for content of a valid `response` that is in the wrong field, if there is any.

    A hook that serves several agents repeats `sent_text` in each agent's field, so no text is lost.
    """
    top_level_context = response.get("additionalContext")
    if top_level_context and trim_whitespace(str(top_level_context)) not in sent_text:
        return DiscardReason.TOP_LEVEL_CONTEXT
    specific_output = json_text.get_object(response, "hookSpecificOutput")
    unknown_values = [response[key] for key in response.keys() - {*_FIELD_TYPES, "decision", "hookEventName"}]
    unknown_values += [specific_output[key] for key in specific_output.keys() - _EVENT_FIELD_TYPES[event].keys()]
    has_content = any(value and value is not True for value in unknown_values)
    return DiscardReason.UNKNOWN_FIELDS if has_content and not sent_text else ""


def count_sent_tokens(text: str) -> dict[str, int]:
    """Return the token count of the part of `text` that is sent, for each Claude tokenizer."""
    is_truncated = get_utf16_length(text) > data.get_limit("hook_output_characters")
    sent_text = re.sub(r"(?i)<(?=/?system-reminder)", "&lt;", _truncate_to_preview(text) if is_truncated else text)
    # Tokens can merge across the ends of `sent_text`, so count it between its actual prefix and suffix.
    prefix, suffix = ("):\n", "\n...") if is_truncated else ("hook: ", "\n")
    token_counts = {}
    for name in tokenizers.CLAUDE_TOKENIZERS:
        count_tokens = tokenizers.get_token_counter(name)
        token_counts[name] = (
            max(count_tokens(prefix + sent_text + suffix) - count_tokens(prefix.rstrip(" ") + suffix), 0) if text else 0
        )
    return token_counts


def _truncate_to_preview(text: str) -> str:
    """Return the preview of `text`. Claude Code ends it at a line break, unless that removes half or more of it."""
    limit = data.get_limit("preview_characters")
    truncated_text = truncate_utf16(text, limit)
    whole_lines = truncated_text.rpartition("\n")[0]
    return whole_lines if get_utf16_length(whole_lines) > limit / 2 else truncated_text
