"""The agents that ctxlint models. Shared code reaches an agent's package only through its `Agent` record."""

from ctxlint.agents.claude_code.agent import CLAUDE_CODE

DEFAULT_AGENT = CLAUDE_CODE
