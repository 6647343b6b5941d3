"""The reserved names and the template syntax that a generated skill must not use."""

import re

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.data.prompt import list_bundled_skills
from ctxlint.agents.claude_code.model.session import get_session
from ctxlint.model.context import Context

_TEMPLATE_SYNTAX = r"\$(?:\d|ARGUMENTS|\{(?:CLAUDE_|user_config))|!`|(?:```|~~~)!"


def get_reserved_names(context: Context) -> set[str]:
    """Return the names of Claude Code's own commands and skills, and the aliases of the loaded skills."""
    session = get_session(context)
    aliases = ((skill.document.fields.get_text("name") or "").lower() for skill in session.skills)
    return {
        *aliases,
        *data.get_name_list("commands"),
        *data.get_name_list("other_commands"),
        *list_bundled_skills(session.model),
    }


def has_template_syntax(body: str) -> bool:
    """Return whether Claude Code would substitute an argument or a variable in `body`, or run a command in it."""
    return bool(re.search(_TEMPLATE_SYNTAX, body))
