"""Applies auto mode, the default of interactive sessions, and the permission rules that it quotes in the prompt.

Its tokens count as built-in, not as the project's: a user can leave the mode with one key, and a token budget should
not discourage deny rules.
"""

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.data.prompt import BuiltinPrompt
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.model.settings import Settings

_RULES_PIECE = "text:auto mode rules"
# The recorded size of each switch includes this one rule.
_MEASURED_RULES = {"denied-rules": "Bash(test)", "hard-rules": "test", "soft-rules": "test"}


def _is_auto_mode_disabled(settings: Settings) -> bool:
    return "disable" in (settings.get("disableAutoMode"), settings.get("permissions", "disableAutoMode"))


def _is_auto_mode_used_during_plan(settings: Settings) -> bool:
    """Return whether the session starts in plan mode, where auto mode's safety check runs without its prompt text."""
    is_plan_mode = settings.get("permissions", "defaultMode") == "plan"
    return is_plan_mode and not _is_auto_mode_disabled(settings) and settings.get("useAutoModeDuringPlan") is not False


def _is_auto_mode_selected(state: LoadState) -> bool:
    settings = state.settings
    if _is_auto_mode_disabled(settings):
        return False
    permission_mode = settings.get("permissions", "defaultMode")
    if permission_mode == "auto":  # only user settings can select auto mode
        permission_mode = settings.get("permissions", "defaultMode", user_scope_only=True)
    return state.model.mode == "interactive" if permission_mode is None else bool(permission_mode == "auto")


def set_permission_mode(state: LoadState, prompt: BuiltinPrompt) -> None:
    """Enable or disable auto mode in `prompt`, if the model supports it and the settings override the default."""
    is_auto_by_default = prompt.has_piece("text:auto mode")
    switch = "auto-mode" if _is_auto_mode_selected(state) else "no-auto-mode"
    if prompt.has_switch(switch):
        prompt.apply_switch(switch)
    if prompt.has_piece("text:auto mode") or (is_auto_by_default and _is_auto_mode_used_during_plan(state.settings)):
        _add_quoted_rules(state, prompt)


def _add_quoted_rules(state: LoadState, prompt: BuiltinPrompt) -> None:
    rules_by_switch = _get_quoted_rules(state.settings)
    if not any(rules_by_switch.values()):
        return
    for switch, rules in rules_by_switch.items():
        if rules or switch == "denied-rules":  # `denied-rules` includes the heading
            prompt.apply_switch(switch)
            recorded_tokens = state.count_tokens(f"\n- {_MEASURED_RULES[switch]}")
            prompt.resize_piece(
                _RULES_PIECE, state.count_tokens("".join(f"\n- {rule}" for rule in rules)) - recorded_tokens
            )


def _get_quoted_rules(settings: Settings) -> dict[str, list[str]]:
    unquoted_tools = data.get_name_list("tools_not_in_auto_mode_rules")
    deny_rules = [rule for rule in dict.fromkeys(settings.deny_rules) if rule.removesuffix("(*)") not in unquoted_tools]
    return {
        "denied-rules": deny_rules,
        "hard-rules": _get_user_scope_rules(settings, "hard_deny"),
        "soft-rules": _get_user_scope_rules(settings, "soft_deny"),
    }


def _get_user_scope_rules(settings: Settings, key: str) -> list[str]:
    rules = settings.get("autoMode", key, user_scope_only=True)
    return [rule for rule in rules if isinstance(rule, str) and rule != "$defaults"] if isinstance(rules, list) else []
