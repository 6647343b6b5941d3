"""Computes from Claude Code's transcripts what past sessions cost, and why. This package writes no files."""
