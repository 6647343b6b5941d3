"""The rules that apply only to Claude Code, and its additions to the agent-neutral ones."""
