"""Loads CLAUDE.md, AGENTS.md, rules, their imports, and auto memory."""
