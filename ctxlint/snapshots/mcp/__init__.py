"""Queries MCP servers for their tools."""
