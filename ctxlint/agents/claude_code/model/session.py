"""The part of a loaded context that only Claude Code's own code reads."""

from typing import NamedTuple

from ctxlint.agents.claude_code.data.models import ResolvedModel
from ctxlint.agents.claude_code.model.settings import Settings
from ctxlint.agents.claude_code.model.skill import Skill
from ctxlint.model.context import Context


class SessionState(NamedTuple):
    model: ResolvedModel
    settings: Settings
    skills: list[Skill]  # the skills that Claude Code discovers at launch, listed or not
    project_directories: list[str]  # directories whose `.claude` is searched, from the working directory up


def get_session(context: Context) -> SessionState:
    assert isinstance(context.agent_state, SessionState)
    return context.agent_state
