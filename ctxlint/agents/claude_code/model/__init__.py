"""The records for Claude Code's own concepts: settings, skills, hooks and load diagnostics."""
