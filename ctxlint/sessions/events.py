"""Tracks the events between two requests that can explain a cache miss."""


class SessionEvent:
    """Bit flags for events between two requests. They are plain integers for speed: every request stores a set."""

    MODEL_COMMAND = 1
    TOOLS_COMMAND = 2  # a command that can change the tool list, such as /mcp
    PLAN_MODE_CHANGE = 4
    PROMPT = 8
    SKILL_CALL = 16
    PROMPT_AFTER_SKILL = 32  # a prompt that follows a turn in which a skill was called
    PROMPT_AFTER_THINKING = 64  # a prompt that follows a turn with a thinking block


_EVENT_BY_COMMAND = {
    "model": SessionEvent.MODEL_COMMAND,
    "plan": SessionEvent.PLAN_MODE_CHANGE,
    **dict.fromkeys(("mcp", "plugin", "plugins", "reload-plugins"), SessionEvent.TOOLS_COMMAND),
}
_EVENT_BY_TOOL = {"EnterPlanMode": SessionEvent.PLAN_MODE_CHANGE, "ExitPlanMode": SessionEvent.PLAN_MODE_CHANGE}
_EVENT_BY_ATTACHMENT = {"plan_mode_exit": SessionEvent.PLAN_MODE_CHANGE}


class SessionEventTracker:
    def __init__(self) -> None:
        self._pending_events = 0
        self._next_prompt_events = 0  # flags that become pending at the next prompt

    def pop_events(self) -> int:
        """Return the `SessionEvent` flags recorded since the last call, and clear them."""
        events, self._pending_events = self._pending_events, 0
        return events

    def record_prompt(self) -> None:
        self._pending_events |= SessionEvent.PROMPT | self._next_prompt_events
        self._next_prompt_events = 0

    def record_command(self, command_name: str) -> None:
        self._pending_events |= _EVENT_BY_COMMAND.get(command_name, 0)

    def record_tool_use(self, tool_name: str) -> None:
        self._pending_events |= _EVENT_BY_TOOL.get(tool_name, 0)

    def record_attachment(self, attachment_type: str) -> None:
        self._pending_events |= _EVENT_BY_ATTACHMENT.get(attachment_type, 0)

    def record_skill_call(self) -> None:
        """Flag the next request, and also the next prompt, at which a skill's `model` override ends."""
        self._pending_events |= SessionEvent.SKILL_CALL
        self._next_prompt_events |= SessionEvent.PROMPT_AFTER_SKILL

    def record_thinking(self) -> None:
        self._next_prompt_events |= SessionEvent.PROMPT_AFTER_THINKING
