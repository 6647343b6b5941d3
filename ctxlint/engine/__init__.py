"""Loads a project, runs the checks, and applies severities, excludes, suppressions and `--since`."""
