"""Adapts markdown-it-py's block parser where Claude Code's departs from CommonMark."""

import re
from functools import cache

lazy from markdown_it import MarkdownIt
lazy from markdown_it.rules_block import StateBlock, html_block

_TAG_WITH_UNDERSCORE = r"</?[A-Za-z][A-Za-z0-9-]*+_[\w-]*+(?=[ />])"  # <critical_rules>


def _parse_html_block(state: StateBlock, start_line: int, end_line: int, silent: bool) -> bool:
    """Parse an HTML block. With `silent`, only return whether one interrupts the paragraph at `start_line`."""
    if silent and state.parentType == "paragraph":
        # Indented HTML does not interrupt a paragraph (case `comment-indented-after-text`).
        if not state.blkIndent and state.sCount[start_line]:
            return False
        # Any tag that is indented less ends a list item (case `tag-ends-list-item`).
        line = state.src[state.bMarks[start_line] + state.tShift[start_line] : state.eMarks[start_line]]
        if state.sCount[start_line] < state.blkIndent and re.match("<[A-Za-z].*>", line):
            return True
    return html_block(state, start_line, end_line, silent)


@cache
def get_parser() -> MarkdownIt:
    """Return a parser for blocks only. Callers parse inline text on demand."""
    parser = MarkdownIt("commonmark").disable(["inline", "text_join", "entity"])
    parser.block.ruler.at("html_block", _parse_html_block, {"alt": ["paragraph", "reference", "blockquote"]})
    return parser


def replace_tag_underscores(text: str) -> str:
    """Replace `_` in tag names with `-`, since Claude Code accepts both (case `tag-with-underscore`)."""
    return re.sub(_TAG_WITH_UNDERSCORE, lambda tag: tag[0].replace("_", "-"), text)
