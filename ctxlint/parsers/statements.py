"""Splits Markdown into statements: the sentences, table rows, headings and code lines that are compared as units."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import cache, cached_property

from ctxlint.parsers.file_trees import is_tree_line
from ctxlint.parsers.markdown import SHELL_LANGUAGES, Markdown, MarkdownBlock
from ctxlint.parsers.sentences import iter_sentence_spans
from ctxlint.parsers.stems import extract_stems

_NON_WORD = re.compile(r"[^\w<>=]+")
_IMPORT = r"(?:^|\s)@\S"
_COMMENT = r"(?s)<!--.*?(?:-->|\Z)"
# Link targets and imports, which are rewritten when their text moves to another file.
_RELATIVE_TARGET = r"\]\([^)]*\)|(?<!\w)@[\w.~/-]+\.\w+\S*|\b(?:href|src)=\S+"
_NEGATION = (
    r"(?i)\b(?:never|not|no|nor|none|cannot|avoid\w*|without|instead of|rather than|forbid\w*|prohibit\w*|banned"
    r"|nunca|não|nicht|niemals|jamais|не|нельзя)\b|n['’]t\b|[不禁勿别无没❌]|避免|ない|금지|않|하지 마"
)
_STOP_WORDS = (
    "the an and or of to in on for with is are be it its this that as at by from when if you your we our use do "
    "never not no don must should always avoid can will all any each"
)
_CHINESE_STOP_WORDS = "禁止|严禁|不要|不得|不能|不可|切勿|避免|必须|应该|需要|可以|务必|[的了在是和与及或请把被]"


class StatementKind(Enum):
    SENTENCE = auto()  # or a table row
    HEADING = auto()
    COMMAND = auto()  # one line of shell code
    CODE = auto()  # one line of other code
    TREE = auto()  # one line of a directory tree


class Statement:
    """The range from `start` to `end` of `block.content`, which begins on the line `line_index` of `markdown`."""

    def __init__(
        self, path: str, markdown: Markdown, block: MarkdownBlock, span: tuple[int, int], line_index: int
    ) -> None:
        self.path, self.block, self._markdown = path, block, markdown
        self.start, self.end = span
        self.raw_text = block.content[self.start : self.end]
        self.line_indexes = range(line_index, line_index + self.raw_text.count("\n") + 1)
        self.line_number = markdown.first_line_number + line_index

    @cached_property
    def kind(self) -> StatementKind:
        if not self.block.is_code:
            return StatementKind.HEADING if self.block.kind == "heading" else StatementKind.SENTENCE
        is_shell = self._markdown.get_fence_language(self.block) in SHELL_LANGUAGES
        if is_tree_line(self.raw_text) and (not is_shell or "─" in self.raw_text):
            return StatementKind.TREE
        return StatementKind.COMMAND if is_shell and not self.raw_text.startswith("#") else StatementKind.CODE

    @cached_property
    def text(self) -> str:
        """`raw_text` on one line, without a command's prompt and comment, and without an HTML block's comments."""
        text = re.sub(r"^\$ |\s+#.*", "", self.raw_text) if self.kind is StatementKind.COMMAND else self.raw_text
        return " ".join((_blank_comments(text) if self.block.kind == "html" else text).split())

    @cached_property
    def text_without_targets(self) -> str:
        """`text` without link targets and imports."""
        return re.sub(_RELATIVE_TARGET, " ", self.text)

    @cached_property
    def key(self) -> str:
        """A comparison key that does not change when the statement moves to another file."""
        return " ".join(re.findall(r"\w+|[❌<>≤≥]", self.text_without_targets.lower()))

    @cached_property
    def verbatim_key(self) -> str:
        """A comparison key that ignores only whitespace and, in prose, case and punctuation."""
        return "".join(self.raw_text.split()) if self.block.is_code else _NON_WORD.sub("", self.raw_text.lower())

    @property
    def has_import(self) -> bool:
        return "@" in self.raw_text and not self.block.is_code and bool(re.search(_IMPORT, self.raw_text))

    @cached_property
    def stems(self) -> set[str]:
        """The stems of the words, without stop words."""
        return extract_stems(re.sub(_CHINESE_STOP_WORDS, " ", self.text_without_targets)) - _get_stop_word_stems()

    @cached_property
    def negation_count(self) -> int:
        return len(re.findall(_NEGATION, self.text_without_targets))

    @cached_property
    def numbers(self) -> Counter[str]:
        return Counter(
            re.findall(
                r"(?<![A-Za-z\d_.§])v?(\d+(?:\.\d+)*)", re.sub(r"(?<=\d),(?=\d{3})", "", self.text_without_targets)
            )
        )

    @cached_property
    def number_key(self) -> str:
        """The distinct numbers in order of appearance, joined for fast comparison."""
        return " ".join(self.numbers)

    @cached_property
    def code_spans(self) -> list[str]:
        return re.findall(r"`([^`]+)`", self.text_without_targets)


@cache
def _get_stop_word_stems() -> set[str]:
    return extract_stems(_STOP_WORDS)


def extract_statements(path: str, markdown: Markdown) -> list[Statement]:
    """Return the statements of `markdown` that contain a word, in order. `path` is the file's display path."""
    return [statement for statement in iter_statements(path, markdown, markdown.blocks) if statement.key]


def iter_statements(path: str, markdown: Markdown, blocks: Iterable[MarkdownBlock]) -> Iterator[Statement]:
    """Yield every statement of `blocks`, including those that consist only of punctuation."""
    for block in blocks:
        line_index, previous_start = block.start + (block.kind == "fence"), 0
        for start, end in _iter_statement_spans(block):
            line_index += block.content.count("\n", previous_start, start)
            previous_start = start
            yield Statement(path, markdown, block, (start, end), line_index)


def _iter_statement_spans(block: MarkdownBlock) -> Iterable[tuple[int, int]]:
    if block.is_code:
        return (line.span() for line in re.finditer(r"\S.*", block.content))
    if block.kind == "heading":
        return [(0, len(block.content))]
    text = _blank_comments(block.content) if block.kind == "html" else block.content
    return iter_sentence_spans(text, keep_table_rows=True)


def _blank_comments(text: str) -> str:
    """Replace each closed HTML comment in `text` with as many spaces, so that offsets stay valid."""
    return re.sub(_COMMENT, lambda comment: " " * len(comment[0]) if comment[0].endswith("-->") else comment[0], text)
