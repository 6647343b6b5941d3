"""Estimates what `ctxlint slim` would have saved in past sessions."""

import os

from ctxlint.config.options import Config
from ctxlint.model.environment import Project
from ctxlint.sessions.summary import UsageSummary
from ctxlint.sessions.threads import RetainedTextKind
lazy from ctxlint.agents.claude_code.loader.context_loader import load_context
lazy from ctxlint.model.request import LoadRequest
lazy from ctxlint.slim.result import list_suggestions


def estimate_slim_savings(project: Project, config: Config, summary: UsageSummary) -> dict[str, float]:
    """Return the saving in USD for each memory file of `project`, keyed by its path in the transcripts."""
    memory_files = summary.get_retained_text_costs(RetainedTextKind.MEMORY_FILE)
    files = [file for file in memory_files if "\0" not in file.name]  # a valid path has no NUL character
    relative_paths = {file.name: project.to_relative_path(os.path.realpath(file.name)) for file in files}
    if all(path.startswith("../") for path in relative_paths.values()):
        return {}  # before the loader and the planner are imported, which is slow
    moves = list_suggestions(load_context(project.create_clone_environment(), LoadRequest(is_launch_only=True)), config)
    savings = {}
    for file in files:
        moved_tokens = sum(move.tokens_saved for move in moves if move.path == relative_paths[file.name])
        # The fraction is capped at 1 because the file may have grown since the sessions.
        savings[file.name] = file.usd * min(moved_tokens / max(file.token_count, 1), 1.0)
    return savings
