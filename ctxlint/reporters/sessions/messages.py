"""The label of each cost component, and the title and advice of each cost category."""

from typing import NamedTuple

from ctxlint.reporters.money import format_usd
from ctxlint.sessions.cost_categories import CostCategory
from ctxlint.sessions.cost_components import CostComponent
from ctxlint.sessions.savings import SavingRecommendation

COMPONENT_LABELS = {
    CostComponent.BASELINE: "sending the baseline prefix",
    CostComponent.CONVERSATION: "resending the conversation",
    CostComponent.NEW_INPUT: "new input",
    CostComponent.OUTPUT: "output",
    CostComponent.CACHE_MISSES: "cache misses",
    CostComponent.SUBAGENTS: "subagents",
    CostComponent.COMPACTIONS: "compactions",
    CostComponent.OTHER: "advisors, searches and other",
}


class CategoryMessage(NamedTuple):
    title: str
    # An imperative sentence if the user can act. It may contain `{subject}` and `{removal_instruction}`.
    advice_template: str


CATEGORY_MESSAGES = {
    CostCategory.IDLE: CategoryMessage(
        "Idle past the cache lifetime",
        "Run /compact before a break that outlasts the cache (5 minutes, or 1 hour on a subscription)",
    ),
    CostCategory.MODEL_SWITCH: CategoryMessage(
        "Model switch", "Choose /model at the start of a task, not in the middle of it"
    ),
    CostCategory.SKILL_MODEL_SWITCH: CategoryMessage(
        "Model switch by a skill", "A skill's `model` field switches the model until the next prompt"
    ),
    CostCategory.PLAN_MODEL_SWITCH: CategoryMessage(
        "Model switch by plan mode", "`opusplan` switches the model when plan mode begins and ends"
    ),
    CostCategory.EFFORT_SWITCH: CategoryMessage(
        "Effort or fast mode changed", "Set /effort and /fast at the start of a session"
    ),
    CostCategory.UPGRADE: CategoryMessage(
        "Claude Code upgraded mid-session", "After an upgrade, start a new session instead of using /resume"
    ),
    CostCategory.TOOLS_CHANGED: CategoryMessage(
        "Tools changed", "Connect servers and plugins, with /mcp and /plugin, before the first prompt"
    ),
    CostCategory.TOOLS_IN_MID_TURN: CategoryMessage(
        "Tools changed mid-turn",
        "Claude Code changed the tool list, for example after a tool search or a server connection",
    ),
    CostCategory.SYSTEM_CHANGED: CategoryMessage(
        "System prompt changed", "The API reports that Claude Code sent a different system prompt"
    ),
    CostCategory.MESSAGES_CHANGED: CategoryMessage(
        "Earlier messages changed", "The API reports that Claude Code changed earlier messages"
    ),
    CostCategory.NEW_TURN: CategoryMessage(
        "Conversation cache lost at a new turn",
        "Only the tools and system prompt stayed cached, after a turn with thinking",
    ),
    CostCategory.UNKNOWN_MISS: CategoryMessage(
        "Cache miss of unknown cause", "The transcript shows no cause; `--session ID` shows when it occurred"
    ),
    CostCategory.LONG_CONTEXT: CategoryMessage(
        "Long context", "Run /compact, or /clear for a new task, whenever /context shows over {subject}"
    ),
    CostCategory.CACHING_OFF: CategoryMessage(
        "Caching is off", "Unset DISABLE_PROMPT_CACHING, or make your gateway forward cache_control"
    ),
    CostCategory.LIFETIME_TOO_SHORT: CategoryMessage(
        "5-minute cache, with breaks under an hour", 'Put "promptCacheTtl": "1h" in ~/.claude/settings.json'
    ),
    CostCategory.LIFETIME_TOO_LONG: CategoryMessage(
        "1-hour cache, with few breaks", 'On API billing, put "promptCacheTtl": "5m" in ~/.claude/settings.json'
    ),
    CostCategory.CLEAR_CHURN: CategoryMessage(
        "/clear of a small, warm context", "Continue without /clear while the context is small"
    ),
    CostCategory.COMPACTION: CategoryMessage(
        "Compaction", "It saves money when many requests follow; at the end of a task, /clear is free"
    ),
    CostCategory.AUTO_COMPACTION: CategoryMessage("Automatic compaction", "The context window was full"),
    CostCategory.COLD_COMPACTION: CategoryMessage(
        "Compaction after the cache expired", "Run /compact before a break, not after it"
    ),
    CostCategory.REWIND: CategoryMessage("Rewind", "No action needed: this is the cost of the abandoned turns"),
    CostCategory.LARGE_PASTE: CategoryMessage("Large paste", "Save a long paste to a file, and give its path"),
    CostCategory.LARGE_TOOL_RESULT: CategoryMessage(
        "Large tool result", "Ask for long output and whole files to be read by a subagent"
    ),
    CostCategory.HOOK_TEXT: CategoryMessage(
        "Text from hooks", "Make the hook {subject} print less, or remove it in /hooks"
    ),
    CostCategory.SKILL_BODY: CategoryMessage(
        "Bodies of called skills", "Move the detail of the skill {subject} into files that its SKILL.md links to"
    ),
    CostCategory.LONG_MEMORY: CategoryMessage("Long memory file", "Run `ctxlint slim --write` to shorten {subject}"),
    CostCategory.SUBAGENT: CategoryMessage(
        "Subagent", "Each builds its own cache; the tokens shown are those it kept out of the main thread"
    ),
    CostCategory.UNUSED_SKILL: CategoryMessage(
        "Unused skill", "Remove the unused skill {subject}: {removal_instruction}"
    ),
    CostCategory.UNUSED_SERVER: CategoryMessage(
        "Unused MCP server", "Remove the unused server {subject}: {removal_instruction}"
    ),
}
# For these categories the saving is an upper bound: it is the full cost of a text that is partly needed.
_UPPER_BOUND_CATEGORIES = (
    CostCategory.IDLE,
    CostCategory.LARGE_PASTE,
    CostCategory.LARGE_TOOL_RESULT,
    CostCategory.HOOK_TEXT,
    CostCategory.SKILL_BODY,
)


def format_advice(category: CostCategory, subject: str, removal_instruction: str = "") -> str:
    template = CATEGORY_MESSAGES[category].advice_template
    return template.format(subject=subject, removal_instruction=removal_instruction) + "."


def format_recommendation(saving: SavingRecommendation) -> str:
    """Return a sentence with the amount of `saving` and the action that achieves it."""
    advice = format_advice(saving.category, saving.subject, saving.removal_instruction)
    qualifier = "up to" if saving.category in _UPPER_BOUND_CATEGORIES else "about"
    return f"To save {qualifier} {format_usd(saving.usd)}, {advice[0].lower()}{advice[1:]}"
