"""Everything that is particular to Claude Code. Shared code sees only the record in `agent.py`."""
