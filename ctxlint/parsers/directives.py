"""Parses ctxlint's directive comments in Markdown, such as `<!-- ctxlint: disable-next stale-reference -- why -->`."""

import re
from typing import NamedTuple

from ctxlint.parsers.markdown import Markdown

MARKER_VERBS = ("keep", "index")  # verbs that take no rule ids
DIRECTIVE_VERBS = ("disable", "disable-next", *MARKER_VERBS)
_DIRECTIVE_PATTERN = r"""(?sx)
    <!-- \s* ctxlint: \s*
    (?P<verb> [\w-]* )     # disable-next
    (?P<rules> .*? )       # stale-reference, max-lines
    (?: \s--\s | --> )     # up to the reason, or the end
"""


class Directive(NamedTuple):
    verb: str
    rules: tuple[str, ...]
    line_number: int
    is_block: bool  # only a block comment costs no tokens, so only it takes effect
    next_block_lines: range  # the line numbers of the following block

    def suppresses_finding(self, rule: str, line_number: int) -> bool:
        """Whether this directive suppresses a finding of `rule` at `line_number`."""
        is_in_scope = self.verb == "disable" or (self.verb == "disable-next" and line_number in self.next_block_lines)
        return self.is_block and is_in_scope and rule in self.rules


def find_directives(markdown: Markdown) -> list[Directive]:
    if "ctxlint:" not in markdown.text:
        return []
    directives: list[Directive] = []
    comment_blocks, first_line_number = set(markdown.comment_blocks), markdown.first_line_number
    next_block_lines = range(0)
    # Iterate in reverse, so that the block after each comment is already known.
    for block in reversed(markdown.blocks):
        for line_index, comment in block.find_comments():
            if match := re.match(_DIRECTIVE_PATTERN, comment):
                directive = Directive(
                    verb=match["verb"],
                    rules=() if match["verb"] in MARKER_VERBS else tuple(re.findall(r"[^\s,]+", match["rules"])),
                    line_number=first_line_number + line_index,
                    is_block=block in comment_blocks,
                    next_block_lines=next_block_lines,
                )
                directives.append(directive)
        if block not in comment_blocks:
            next_block_lines = range(first_line_number + block.start, first_line_number + block.end)
    return directives[::-1]
