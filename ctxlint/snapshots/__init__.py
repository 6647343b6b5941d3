"""Runs a repository's MCP servers and hooks to measure them. Only the `snapshot` commands use this package."""
