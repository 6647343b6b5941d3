"""Describes how an agent's Markdown parsing differs from CommonMark."""

from collections.abc import Callable
from typing import NamedTuple

lazy from markdown_it import MarkdownIt

lazy from ctxlint.parsers.front_matter import FrontMatterBlock, FrontMatterFields
lazy from ctxlint.parsers.markdown import Markdown

# An alias is evaluated lazily, and a field's annotation is not.
type _ParserFactory = Callable[[], MarkdownIt]
type _FrontMatterFinder = Callable[[str], FrontMatterBlock | None]
type FieldParser = Callable[[FrontMatterBlock, bool], FrontMatterFields]
type _ImportFinder = Callable[[Markdown], list[ImportReference]]


class ImportReference(NamedTuple):
    """A reference that makes the agent load another file."""

    path: str
    raw_path: str  # the text after the `@`
    line_index: int  # from 0
    is_hidden: bool = False  # in a list item's code span or comment, where authors expect no import


class MarkdownDialect(NamedTuple):
    name: str  # part of the key of every cached parse
    get_parser: _ParserFactory
    prepare_text: Callable[[str], str]  # returns the parser's input, which has the same length
    strips_block_comments: bool
    find_front_matter: _FrontMatterFinder
    parse_fields: FieldParser  # its second argument says whether the file has CRLF line ends
    find_imports: _ImportFinder
    format_import: Callable[[str], str]  # returns what to write after `@` to import a relative path
    is_importable: Callable[[str], bool]
