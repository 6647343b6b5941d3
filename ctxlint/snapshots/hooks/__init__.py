"""Runs hooks, and counts the text that they add."""
