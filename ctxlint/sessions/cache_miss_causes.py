"""Classifies the cause of a cache miss that occurred before the cache's TTL expired."""

from ctxlint.agents.claude_code.data.model_ids import normalize_model_id
from ctxlint.sessions.cost_categories import CostCategory
from ctxlint.sessions.events import SessionEvent
from ctxlint.sessions.threads import ApiRequest

# The API's other reasons, `previous_message_not_found` and `unavailable`, mean that it could not determine the cause.
_CATEGORY_BY_API_REASON = {
    "model_changed": CostCategory.MODEL_SWITCH,
    "system_changed": CostCategory.SYSTEM_CHANGED,
    "messages_changed": CostCategory.MESSAGES_CHANGED,
}


def classify_cache_miss(request: ApiRequest, previous: ApiRequest) -> CostCategory:
    """Return the first difference between `previous` and `request` that explains the cache miss of `request`."""
    if normalize_model_id(request.usage.model) != normalize_model_id(previous.usage.model):
        return _classify_model_switch(request.preceding_events)
    if request.effort != previous.effort or request.usage.is_fast_mode != previous.usage.is_fast_mode:
        return CostCategory.EFFORT_SWITCH
    if request.claude_code_version != previous.claude_code_version:
        return CostCategory.UPGRADE
    if request.cache_miss_reason == "tools_changed":
        starts_turn = request.preceding_events & SessionEvent.PROMPT
        return CostCategory.TOOLS_CHANGED if starts_turn else CostCategory.TOOLS_IN_MID_TURN
    return _CATEGORY_BY_API_REASON.get(request.cache_miss_reason) or _infer_miss_cause(request, previous)


def _classify_model_switch(events: int) -> CostCategory:
    if events & SessionEvent.MODEL_COMMAND:
        return CostCategory.MODEL_SWITCH
    if events & SessionEvent.PLAN_MODE_CHANGE:
        return CostCategory.PLAN_MODEL_SWITCH
    if events & (SessionEvent.SKILL_CALL | SessionEvent.PROMPT_AFTER_SKILL):
        return CostCategory.SKILL_MODEL_SWITCH
    return CostCategory.MODEL_SWITCH


def _infer_miss_cause(request: ApiRequest, previous: ApiRequest) -> CostCategory:
    """Infer the cause of a cache miss for which the API reported no usable reason."""
    has_hash_changed = request.prompt_hash and previous.prompt_hash and request.prompt_hash != previous.prompt_hash
    if has_hash_changed or request.preceding_events & SessionEvent.TOOLS_COMMAND:
        return CostCategory.TOOLS_CHANGED
    # The tools and the system prompt were still read from the cache, so the resent messages must have changed.
    if request.preceding_events & SessionEvent.PROMPT_AFTER_THINKING and request.usage.cache_read_tokens:
        return CostCategory.NEW_TURN
    return CostCategory.UNKNOWN_MISS
