"""Extracts the few short texts of Claude Code that the loader has to fill in or truncate before it counts them."""

import json
import re

from placeholders import HOME, PROJECT, get_slug

from ctxlint.agents.claude_code import data
from recording.models import get_request_id
from recording.probe_cases import MARKER, build_hook_case
from recording.recorder import RecordingError
from recording.request_tokens import get_message_texts

_HOOK_EVENTS = ("SessionStart", "UserPromptSubmit")
_HOOK_OUTPUT_FORMATS = ("plain", "json")


def _search_request(request, pattern):
    if match := re.search(pattern, "\n".join(get_message_texts(request)), re.MULTILINE):
        return match
    raise RecordingError(f"no text in the request matches {pattern}")


def _record_hook(recorder, event, output_format, text, **case_fields):
    json_output = json.dumps({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}})
    return recorder.record(build_hook_case(event, json_output if output_format == "json" else text) | case_fields)[0]


def _extract_prefix(recorder, event, output_format):
    return _search_request(_record_hook(recorder, event, output_format, MARKER), f"^(.*) {MARKER}")[1]


def _extract_truncation_notice(recorder, output_format):
    """Return the text that replaces an oversized output, without the preview and with fields for `str.format`."""
    request = _record_hook(recorder, "SessionStart", output_format, "Z" * 102_400)
    notice = _search_request(request, r"(?s)<persisted-output>.*</persisted-output>")[0]
    notice = re.sub(r"\b100(\.0)?KB", "{kilobytes:.1f}KB", re.sub("ZZ+", "", notice))
    return notice.replace(f"{HOME}/.claude", "{user}").replace(get_slug(PROJECT), "{project}")


def _uses_reminder(recorder, model):
    request = _record_hook(recorder, "SessionStart", "plain", MARKER, model=get_request_id(model))
    return bool(_search_request(request, f"(<system-reminder>\n)?.*{MARKER}")[1])


def extract_hook_templates(recorder, models):
    uses_reminder = recorder.map(lambda model: _uses_reminder(recorder, model), models)
    return {
        "prefixes": {
            event: {
                output_format: _extract_prefix(recorder, event, output_format) for output_format in _HOOK_OUTPUT_FORMATS
            }
            for event in _HOOK_EVENTS
        },
        "cut_notices": {
            output_format: _extract_truncation_notice(recorder, output_format) for output_format in _HOOK_OUTPUT_FORMATS
        },
        "models_with_reminders": [model for model, is_used in zip(models, uses_reminder, strict=True) if is_used],
    }


def extract_skill_descriptions(recorder):
    """Return the descriptions of the bundled skills that the listing budget can truncate."""
    request = recorder.record({"files": {}})[0]
    return {name: _search_request(request, f"^- {name}: (.*)")[1] for name in data.get_name_list("unprotected_skills")}
