"""A linter for what a repository makes Claude Code load."""

__version__ = "0.2.0"
