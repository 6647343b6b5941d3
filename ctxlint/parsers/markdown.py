"""The blocks of a Markdown text, parsed by markdown-it-py in an agent's dialect."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from ctxlint.parsers import excerpts
from ctxlint.parsers.dialect import Dialect
from ctxlint.parsers.excerpts import Recall

MAX_CHARACTERS = 2_000_000
MAX_LINES = 50_000
# Inline parsing is not linear on every input, so a longer block is parsed line by line, and a longer line not at all.
MAX_INLINE = 20_000
SHELLS = ("bash", "sh", "shell", "zsh", "console", "powershell")
_KINDS = {"fence": "fence", "code_block": "code", "html_block": "html"}
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
# Limits on a code span keep a text full of backticks from taking quadratic time. A pattern that starts with a plain
# character is searched for several times faster than one that starts by looking behind.
MAX_BACKTICKS = 8
MAX_CODE_SPAN = 2000
_CODE_OR_COMMENT = re.compile(
    rf"""
      ` (?<!``) (`{{0,{MAX_BACKTICKS - 1}}}+) (?!`)   # ``a ` b``: some backticks,
      .{{1,{MAX_CODE_SPAN}}}?                         # the code,
      ` (?<!``) \1 (?!`)                              # and exactly as many again
    | {_COMMENT.pattern}
    """,
    re.VERBOSE | re.DOTALL,
)


class Block(NamedTuple):
    """A leaf block. `start` and `end` index the text's lines from 0, and `end` is exclusive."""

    kind: str  # paragraph, heading, fence, code or html
    start: int
    end: int
    content: str
    nested: bool  # inside a list or a quote
    in_item: bool  # directly inside a list item
    markup: str  # a heading's tag (h1), or a fence's opening marks

    @property
    def is_code(self) -> bool:
        return self.kind in ("fence", "code")

    def row_at(self, offset: int) -> int:
        """Return the index of the line that holds a character of `content`."""
        return self.start + self.content.count("\n", 0, offset)

    def comments(self) -> list[tuple[int, str]]:
        """Return each closed comment outside code, after the index of its line."""
        if self.is_code or "<!--" not in self.content:
            return []
        found = (span for span in _CODE_OR_COMMENT.finditer(self.content) if span[0].startswith("<"))
        return [(self.row_at(comment.start()), comment[0]) for comment in found if comment[0].endswith("-->")]


class _Parsed:
    def __init__(self, blocks: list[Block], env: dict[str, Any]) -> None:
        self.blocks, self.env = blocks, env


def without_comments(text: str) -> str:
    """Remove each closed `<!-- -->`. An open one stays (case `comment-unclosed-and-nested`)."""
    return _COMMENT.sub(lambda comment: "" if comment[0].endswith("-->") else comment[0], text)


class Markdown:
    """A text with line feeds only, parsed when first asked."""

    def __init__(self, dialect: Dialect, text: str, first_line: int = 1, recall: Recall | None = None) -> None:
        self.dialect = dialect
        self.text = text
        self.first_line = first_line  # the file's number for line 0
        self._recall = recall

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _line_ends(self) -> list[int]:
        return list(accumulate(len(line) + 1 for line in self.lines))

    def index_at(self, offset: int) -> int:
        """Return the index of the line that holds a character."""
        return bisect_right(self._line_ends, offset)

    @cached_property
    def is_too_large(self) -> bool:
        """Blank lines at the end are not sent, so they must not stop the rest from being parsed."""
        text = self.text.rstrip()
        return len(text) > MAX_CHARACTERS or text.count("\n") > MAX_LINES

    @cached_property
    def blocks(self) -> list[Block]:
        """A text that is too large to parse has none."""
        if self.is_too_large:
            return []
        kept = (
            self._recall(f"{self.dialect.name} blocks", self.text, lambda _: self._blocks_as_offsets())
            if self._recall
            else None
        )
        if kept is None:
            return self._parsed.blocks
        return [
            Block(kind, start, end, excerpts.restore(offsets, self._parser_input), *rest)
            for kind, start, end, offsets, *rest in kept
        ]

    @property
    def env(self) -> dict[str, Any]:
        """The link definitions, such as `[name]: url`, in the form that the inline parser takes."""
        return self._parsed.env if "]:" in self.text and not self.is_too_large else {}

    def _blocks_as_offsets(self) -> list[list[Any]] | None:
        """Return the blocks with offsets in place of their content; None if the parser changed any of the text."""
        line_starts = [0, *self._line_ends]
        kept = []
        for block in self._parsed.blocks:
            offsets = excerpts.locate(
                block.content, self._parser_input, line_starts[block.start], line_starts[block.end]
            )
            if offsets is None:
                return None
            kept.append([block.kind, block.start, block.end, offsets, block.nested, block.in_item, block.markup])
        return kept

    @cached_property
    def _parser_input(self) -> str:
        return self.dialect.prepare_text(self.text.replace("\r", " "))

    @cached_property
    def _parsed(self) -> _Parsed:
        env: dict[str, Any] = {}
        tokens = self.dialect.get_parser().parse(self._parser_input, env)
        blocks, parents = [], [""]
        for index, token in enumerate(tokens):
            if token.type in ("paragraph_open", "heading_open"):
                kind, content, markup = token.type.removesuffix("_open"), tokens[index + 1].content, token.tag
            else:
                kind, content, markup = _KINDS.get(token.type, ""), token.content, token.markup
            if kind and token.map:
                block = Block(
                    kind=kind,
                    start=token.map[0],
                    end=token.map[1],
                    content=content,
                    nested=token.level > 0,
                    in_item=parents[-1] == "list_item_open",
                    markup=markup,
                )
                blocks.append(block)
            if token.nesting > 0:
                parents.append(token.type)
            elif token.nesting < 0:
                parents.pop()
        return _Parsed(blocks, env)

    @cached_property
    def headings(self) -> list[Block]:
        """The headings that open sections: none in a list or a quote does."""
        return [block for block in self.blocks if block.kind == "heading" and not block.nested]

    def block_at(self, index: int) -> Block | None:
        position = bisect_right(self.blocks, index, key=lambda block: block.start) - 1
        return self.blocks[position] if position >= 0 and index < self.blocks[position].end else None

    def blocks_between(self, start: int, end: int) -> list[Block]:
        first, last = (bisect_left(self.blocks, index, key=lambda block: block.start) for index in (start, end))
        return self.blocks[first:last]

    @cached_property
    def comment_blocks(self) -> list[Block]:
        """The top-level blocks that open with a closed comment, which the client strips (case `comment-block`).

        Other comments are sent (cases `comment-inline-and-code` and `comment-in-containers`).
        """
        if not self.dialect.strips_block_comments or "<!--" not in self.text:
            return []
        return [
            block
            for block in self.blocks
            if block.kind == "html" and not block.nested and block.content.lstrip(" ").startswith("<!--")
            if "-->" in block.content
        ]

    @cached_property
    def sent_lines(self) -> list[tuple[int, str]]:
        """The lines that are left without block comments, each with its index."""
        kept: list[tuple[int, str]] = []
        position = 0
        for block in self.comment_blocks:
            kept += enumerate(self.lines[position : block.start], position)
            position = block.end
            rest = without_comments("\n".join(self.lines[block.start : block.end]))
            if rest.strip():
                kept += [(block.end - 1, line) for line in rest.split("\n")]
            else:
                # The empty lines after a comment go with it.
                while position < len(self.lines) - 1 and not self.lines[position]:
                    position += 1
        return kept + list(enumerate(self.lines[position:], position))

    def sent_between(self, start: int, end: int) -> list[str]:
        first, last = (bisect_left(self.sent_lines, index, key=lambda line: line[0]) for index in (start, end))
        return [line for _, line in self.sent_lines[first:last]]

    @cached_property
    def sent(self) -> str:
        return "\n".join(line for _, line in self.sent_lines) if self.comment_blocks else self.text

    def language(self, block: Block) -> str:
        return self.lines[block.start].partition(block.markup)[2].strip().lower() if block.kind == "fence" else ""

    def is_closed(self, fence: Block) -> bool:
        last = self.lines[fence.end - 1].lstrip(" \t>").rstrip()
        return fence.end - fence.start > 1 and last.startswith(fence.markup) and not last.strip(fence.markup[0])


def prose(content: str) -> str:
    """Blank out a block's code spans and comments, and leave every other character in its place."""
    return _CODE_OR_COMMENT.sub(lambda span: "\n".join(" " * len(line) for line in span[0].split("\n")), content)
