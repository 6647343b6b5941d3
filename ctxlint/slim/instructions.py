"""Finds the prohibitions and mandatory instructions in Markdown, and determines which apply to every task."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.config.options import Config
from ctxlint.parsers.markdown import SHELL_LANGUAGES, Markdown, MarkdownBlock, blank_code_and_comments
from ctxlint.parsers.sentences import split_sentences
from ctxlint.slim.comments import is_hidden_comment
lazy from ctxlint.slim.plan import Move

MAX_BLOCK_CHARACTERS = 5000
# Where an instruction can begin: "Never ...", "So do not ...", "**Never**". Not "it never returns" or "if you do not".
_CLAUSE_START = r"(?:^|[.!?:;|(—–,#←]|\s-|\*\*|__|\b(?i:and|but|so|please))[^\w\n]*(?=[A-Za-z])"
_EMPHASIS = (
    r"\b(?:MUST|NEVER|ALWAYS|CRITICAL|MANDATORY|DO NOT)\b|\*\*(?i:never|always|must|禁止|严禁|必须|必ず|절대|반드시)"
)
_MAX_OPENING_LENGTH = 12
_SHELL_COMMENT = r"(?:^|\s)#+\s+(.+)"
_PLAIN_LINE = r"(\w.*)"
_NUMBERED = r"\s*\d+[.)、]"


class Instruction(NamedTuple):
    line_index: int
    text: str
    is_general: bool


def iter_instructions(markdown: Markdown, start: int, end: int, config: Config) -> Iterator[Instruction]:
    """Yield the prohibitions in the lines from `start` to `end`, and the obligations that apply to every change."""
    blocks = _list_prose_blocks(markdown, start, end)
    prohibitions = _ProhibitionClassifier(blocks, config)
    for position, block in enumerate(blocks):
        is_step = bool(re.match(_NUMBERED, markdown.lines[block.start]))
        for sentence in split_sentences(block.content[:MAX_BLOCK_CHARACTERS]):
            if contains_prohibition(sentence, config):
                yield Instruction(block.start, sentence, prohibitions.applies_generally(sentence, position))
            elif (
                not is_step
                and config.get_word_matcher("duty").find_longest_term(blank_code_and_comments(sentence))
                and is_instruction(sentence, config)
            ):
                yield Instruction(block.start, sentence, is_general=True)


def list_moved_instructions(move: Move, config: Config) -> list[tuple[int, str]]:
    """Return the line number and masked text of each instruction that `move` takes out of the launch context."""
    file, section, staying = move.file, move.section, move.kept_lines | move.shared_lines
    return [
        (file.get_line_number(instruction.line_index), file.mask_secrets(" ".join(instruction.text.split())))
        for instruction in iter_instructions(file.document.markdown, section.start, section.end, config)
        if instruction.line_index not in staying
    ]


def find_emphatic_lines(markdown: Markdown, start: int, end: int) -> list[int]:
    """Return the first line index of the block of each instruction in capitals or in bold, from `start` to `end`."""
    return [
        block.start
        for block in _list_prose_blocks(markdown, start, end)
        for _ in re.finditer(_EMPHASIS, blank_code_and_comments(block.content[:MAX_BLOCK_CHARACTERS]))
    ]


def _list_prose_blocks(markdown: Markdown, start: int, end: int) -> list[MarkdownBlock]:
    """Return the prose that is sent. Each shell comment, and each line of a plain fence, is a block of its own.

    A plain fence may be an annotated tree, or the prose that follows a wrongly nested fence.
    """
    blocks = []
    for block in markdown.get_blocks_between(start, end):
        if not block.is_code:
            blocks += [] if is_hidden_comment(markdown, block) else [block]
        elif (language := markdown.get_fence_language(block)) in ("", "text", *SHELL_LANGUAGES):
            pattern = _SHELL_COMMENT if language in SHELL_LANGUAGES else _PLAIN_LINE
            for index in range(block.start, block.end):
                if match := re.search(pattern, markdown.lines[index]):
                    blocks.append(MarkdownBlock("paragraph", index, index + 1, match[1], False, False, ""))
    return blocks


class _ProhibitionClassifier:
    """Classifies the prohibitions of `blocks`, which must be queried in order so that each list is scanned once."""

    def __init__(self, blocks: list[MarkdownBlock], config: Config) -> None:
        self._blocks, self._config = blocks, config
        self._read_until = 0
        self._last_general_item = 0

    def applies_generally(self, sentence: str, position: int) -> bool:
        """ "Never do these:" says what it forbids in the list below."""
        if not re.search(r"[:：]\W*$", sentence):
            return self._is_general(sentence)
        if position + 1 >= self._read_until:
            self._read_list(position + 1)
        return self._last_general_item > position or self._is_general(self._join_next_item(sentence, position))

    def _read_list(self, position: int) -> None:
        while self._is_item(position):
            if self._is_general(self._join_next_item(self._blocks[position].content, position)):
                self._last_general_item = position
            position += 1
        self._read_until = position

    def _is_item(self, position: int) -> bool:
        return position < len(self._blocks) and self._blocks[position].is_nested

    def _join_next_item(self, text: str, position: int) -> str:
        """A phrase may run on from one block into the next."""
        return f"{text} {self._blocks[position + 1].content}" if self._is_item(position + 1) else text

    def _is_general(self, text: str) -> bool:
        return bool(
            self._config.get_word_matcher("hazard").find_longest_term(text)
            or self._config.get_word_matcher("duty").find_longest_term(text)
        )


def is_instruction(sentence: str, config: Config) -> bool:
    """ "CI runs on every commit" only describes."""
    return bool(config.get_word_matcher("obligation").find_longest_term(sentence)) or _starts_clause_with(
        blank_code_and_comments(sentence), "imperative", config
    )


def contains_prohibition(text: str, config: Config) -> bool:
    text = blank_code_and_comments(text)
    if config.get_word_matcher("prohibition").find_longest_term(text):
        return True
    opening = config.get_word_matcher("prohibition-opening")
    if not opening.find_longest_term(text):
        return False
    in_capitals = " ".join(re.findall(r"\b[A-Z'’]{2,}\b", re.sub(r"\b[Dd]o NOT", "DO NOT", text)))
    return bool(opening.find_longest_term(in_capitals)) or _starts_clause_with(text, "prohibition-opening", config)


def _starts_clause_with(text: str, word_list: str, config: Config) -> bool:
    for start in re.finditer(_CLAUSE_START, text, re.MULTILINE):
        opening = text[start.end() : start.end() + _MAX_OPENING_LENGTH].lower().replace("’", "'")
        if (word := config.get_word_matcher(word_list).find_longest_term(opening)) and opening.startswith(word):
            return True
    return False
