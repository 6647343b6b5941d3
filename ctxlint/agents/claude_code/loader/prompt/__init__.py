"""Claude Code's built-in prompt: which model a session uses, and how settings change the prompt."""
