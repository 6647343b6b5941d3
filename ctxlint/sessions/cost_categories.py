"""The categories to which costs are attributed. Their values are the `kind` of `habits` in the JSON report."""

from enum import StrEnum


class ResponsibleParty(StrEnum):
    """Who could have avoided a cost."""

    USER = "user"
    CLAUDE_CODE = "client"  # Claude Code caused the cost without a user action
    NOBODY = "nobody"  # the cost of useful work, or of an unknown cause


class CostCategory(StrEnum):
    IDLE = "idle"
    MODEL_SWITCH = "model-switch"
    SKILL_MODEL_SWITCH = "skill-model-switch"
    PLAN_MODEL_SWITCH = "plan-model-switch"
    EFFORT_SWITCH = "effort-switch"
    UPGRADE = "upgrade"
    TOOLS_CHANGED = "tools-changed"
    TOOLS_IN_MID_TURN = "tools-in-mid-turn"
    SYSTEM_CHANGED = "system-changed"
    MESSAGES_CHANGED = "messages-changed"
    NEW_TURN = "new-turn"
    UNKNOWN_MISS = "unknown-miss"
    LONG_CONTEXT = "long-context"
    CACHING_OFF = "caching-off"
    LIFETIME_TOO_SHORT = "lifetime-too-short"
    LIFETIME_TOO_LONG = "lifetime-too-long"
    CLEAR_CHURN = "clear-churn"
    COMPACTION = "compaction"
    AUTO_COMPACTION = "auto-compaction"
    COLD_COMPACTION = "cold-compaction"
    REWIND = "rewind"
    LARGE_PASTE = "large-paste"
    LARGE_TOOL_RESULT = "large-tool-result"
    HOOK_TEXT = "hook-text"
    SKILL_BODY = "skill-body"
    LONG_MEMORY = "long-memory"
    SUBAGENT = "subagent"
    UNUSED_SKILL = "unused-skill"
    UNUSED_SERVER = "unused-mcp-server"

    @property
    def is_cache_miss(self) -> bool:
        """Whether the cost is measured and additive. Other categories are estimates that overlap the misses."""
        return self in _USER_CAUSED_MISSES or self in _CLAUDE_CODE_CAUSED_MISSES or self is CostCategory.UNKNOWN_MISS

    @property
    def is_model_switch(self) -> bool:
        return self in (CostCategory.MODEL_SWITCH, CostCategory.SKILL_MODEL_SWITCH, CostCategory.PLAN_MODEL_SWITCH)

    @property
    def responsible_party(self) -> ResponsibleParty:
        if self in _CLAUDE_CODE_CAUSED_MISSES:
            return ResponsibleParty.CLAUDE_CODE
        return ResponsibleParty.NOBODY if self in _UNAVOIDABLE_CATEGORIES else ResponsibleParty.USER


_USER_CAUSED_MISSES = {
    CostCategory.IDLE,
    CostCategory.MODEL_SWITCH,
    CostCategory.EFFORT_SWITCH,
    CostCategory.UPGRADE,
    CostCategory.TOOLS_CHANGED,
}
_CLAUDE_CODE_CAUSED_MISSES = {
    CostCategory.SKILL_MODEL_SWITCH,
    CostCategory.PLAN_MODEL_SWITCH,
    CostCategory.TOOLS_IN_MID_TURN,
    CostCategory.SYSTEM_CHANGED,
    CostCategory.MESSAGES_CHANGED,
    CostCategory.NEW_TURN,
}
_UNAVOIDABLE_CATEGORIES = {
    CostCategory.UNKNOWN_MISS,
    CostCategory.COMPACTION,
    CostCategory.AUTO_COMPACTION,
    CostCategory.REWIND,
    CostCategory.SUBAGENT,
}
