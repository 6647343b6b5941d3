"""A model of what Claude Code loads from a project, when and why. The entry point is `context_loader.load_context`.

A "case" in a comment names the recording of Claude Code, in tests/conformance/cases/, that shows the behaviour.
"""
