"""Parsers for the formats that the agent reads. They take text, and do not access files."""
