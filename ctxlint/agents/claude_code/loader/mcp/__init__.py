"""MCP servers: their configuration, their snapshots, and the token counts of their tools."""
