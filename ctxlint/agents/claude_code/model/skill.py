"""The record of a skill, command or workflow, as Claude Code lists it."""

import re
from typing import NamedTuple

from ctxlint.model.document import Document
from ctxlint.model.sources import SourceKind


class Skill(NamedTuple):
    kind: SourceKind
    name: str
    document: Document
    description: str  # joined with `when_to_use` and escaped, but not truncated
    alias: str = ""  # the `name` in its front matter, which the listing shows in parentheses
    unlisted_reason: str = ""  # why it is omitted from the skill listing; "" if it is listed
    path_patterns: tuple[str, ...] = ()
    plugin: str = ""
    is_inline: bool = False  # its text is a string in a manifest, so checks and fixes must not treat it as a file

    @property
    def has_usable_alias(self) -> bool:
        """Whether `alias` differs from `name` and has no forbidden character (case `skill-name-is-alias`)."""
        return self.alias != self.name and not re.search(r"[\s()<>/]", self.alias)

    @property
    def is_listed_at_launch(self) -> bool:
        return not self.unlisted_reason and not self.path_patterns
