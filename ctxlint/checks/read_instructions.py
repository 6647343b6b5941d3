"""Finds the sentences of a Markdown text that instruct the model to read a file in every session.

A sentence is such an instruction if it starts with a verb of reading, says that it always applies, and names no
condition. A heading, or a line that introduces a list, can say "always" or set a condition for the text below it.
"""

import re
from collections.abc import Callable, Iterator
from enum import Enum, auto

from ctxlint.config.options import Config
from ctxlint.parsers.markdown import Markdown, MarkdownBlock, strip_html_comments
from ctxlint.parsers.sentences import split_clauses
from ctxlint.words import normalize_text

_MAX_SENTENCE_LENGTH = 1000
_MAX_WORDS_FROM_VERB_TO_FILE = 6  # as in "read the map of the project in X"
_FILE_PLACEHOLDER = "\ufffc"  # replaces each reference to an existing file
_TERM_PLACEHOLDER = "|"  # replaces a matched term, so that its neighbors cannot join into another term
_FILE_REFERENCE = r"""(?x)
      \[ [^\[\]\n]{0,200} \] \( <? ([^()<>\#\n]{1,300}) [^()\n]{0,100} \)       # [the map](notes/MAP.md#top)
    | ` @? ([^`\n]{1,300} \.[A-Za-z]\w{0,7}) `                                  # `notes/MAP.md`
    | (?<![A-Za-z0-9_./~-]) ([A-Za-z0-9_./~-]{1,300} \.[A-Za-z][A-Za-z0-9]{0,7})  # notes/MAP.md
"""
_EXPLANATION_START = r"\s[-–—]\s|—|\b(?:which|because|since|so that|to (?:understand|learn|see|get|know))\b"


class _SectionScope(Enum):
    """When the text below a heading, or below a line that introduces a list, applies."""

    NEUTRAL = auto()  # "Ground rules"
    TOPIC = auto()  # "Releasing": "read X first" applies only to that work
    CONDITION = auto()  # "When you release"
    EVERY_SESSION = auto()  # "Session start"
    READING_LIST = auto()  # "Read these first"


def _strip_markup(text: str) -> str:
    """Return `text` in lower case on one line, without emphasis and block quote markers."""
    return " ".join(text.lower().replace("*", "").replace("_", "").replace(">", " ").split())


class _InstructionGrammar:
    """Classifies text that has passed `_strip_markup`, and has `_FILE_PLACEHOLDER` for each file reference."""

    def __init__(self, config: Config) -> None:
        self._verbs, self._always_terms = config.get_word_matcher("read-verb"), config.get_word_matcher("read-always")
        self._session_terms, self._conditions = (
            config.get_word_matcher("read-session"),
            config.get_word_matcher("read-condition"),
        )
        self._fillers = config.get_word_matcher("read-filler")

    def has_verb(self, text: str) -> bool:
        return bool(self._verbs.find_longest_term(text))

    def has_frequency_term(self, text: str) -> bool:
        """Return whether `text` has a term such as "always" or "every session"."""
        return bool(self._always_terms.find_longest_term(text) or self._session_terms.find_longest_term(text))

    def has_condition(self, text: str) -> bool:
        text = self._session_terms.replace_terms(text, lambda _: _TERM_PLACEHOLDER)
        # A filler of several words, such as "if it exists", is no condition.
        text = self._fillers.replace_terms(text, lambda filler: _TERM_PLACEHOLDER if " " in filler else filler)
        return bool(self._conditions.find_longest_term(text))

    def _names_topic(self, text: str) -> bool:
        """Return whether `text` has a word that is not a session term, an "always" term, a verb or a filler."""
        for matcher in (self._session_terms, self._always_terms, self._verbs, self._fillers):
            text = matcher.replace_terms(text, lambda _: _TERM_PLACEHOLDER)
        return any(character.isalpha() for character in text)

    def classify_scope(self, text: str) -> _SectionScope:
        if self.has_condition(text):
            return _SectionScope.CONDITION
        if self._names_topic(text):
            return _SectionScope.TOPIC
        if self.has_verb(text) and self.has_frequency_term(text):
            return _SectionScope.READING_LIST
        return _SectionScope.EVERY_SESSION if self._session_terms.find_longest_term(text) else _SectionScope.NEUTRAL

    def is_read_instruction(self, sentence: str, scope: _SectionScope) -> bool:
        sentence = normalize_text(sentence)
        verb_spans = self._verbs.find_term_spans(sentence)
        if not verb_spans or scope is _SectionScope.CONDITION or self.has_condition(sentence):
            return False
        verb_start, verb_end = verb_spans[0]
        words_before_file = sentence[verb_end : sentence.index(_FILE_PLACEHOLDER)].split()
        if self._names_topic(sentence[:verb_start]) or len(words_before_file) > _MAX_WORDS_FROM_VERB_TO_FILE:
            return False
        if self._session_terms.find_longest_term(sentence) or scope in (
            _SectionScope.EVERY_SESSION,
            _SectionScope.READING_LIST,
        ):
            return True
        return scope is _SectionScope.NEUTRAL and bool(self._always_terms.find_longest_term(sentence))

    def is_unconditional_entry(self, item: str) -> bool:
        """Return whether `item` of a reading list names a file to read for every task."""
        return not self._names_topic(item.partition(_FILE_PLACEHOLDER)[0]) and not self.has_condition(item)


def _combine_scopes(outer: _SectionScope, nested: _SectionScope) -> _SectionScope:
    """Return the scope of text below a heading with scope `nested`, in a section with scope `outer`."""
    if outer is _SectionScope.CONDITION or nested is _SectionScope.NEUTRAL:
        return outer
    if outer is _SectionScope.TOPIC and nested is _SectionScope.READING_LIST:
        return outer
    return nested


class ReadInstructionFinder:
    """Finds the read instructions of `markdown`. `resolve_file` maps a raw path to an existing file, or to None."""

    def __init__(self, markdown: Markdown, config: Config, resolve_file: Callable[[str], str | None]) -> None:
        self._markdown, self._resolve_file = markdown, resolve_file
        self._grammar = _InstructionGrammar(config)

    def iter_instructions(self) -> Iterator[tuple[str, int]]:
        """Yield the real path of each file to read in every session, and the line number of its instruction."""
        # The grammar requires both kinds of term, so a text without one of them need not be parsed.
        text = _strip_markup(self._markdown.text)
        if not self._grammar.has_verb(text) or not self._grammar.has_frequency_term(text):
            return
        for block, scope in self._iter_scoped_paragraphs():
            is_reading_list = scope is _SectionScope.READING_LIST
            if not is_reading_list and not self._grammar.has_verb(_strip_markup(block.content)):
                continue
            for index, sentence in enumerate(map(str.strip, split_clauses(strip_html_comments(block.content)))):
                is_list_entry = is_reading_list and block.is_in_list_item and index == 0
                for real_path in self._find_files_to_read(sentence, scope, is_list_entry):
                    yield (
                        real_path,
                        self._markdown.first_line_number + block.get_line_index(max(block.content.find(sentence), 0)),
                    )

    def _iter_scoped_paragraphs(self) -> Iterator[tuple[MarkdownBlock, _SectionScope]]:
        scopes_by_level: dict[str, _SectionScope] = {}  # of the enclosing headings
        section_scope = list_scope = _SectionScope.NEUTRAL
        for block in self._markdown.blocks:
            if block.kind == "heading":
                scopes_by_level = {level: scope for level, scope in scopes_by_level.items() if level < block.markup}
                outer_scope = next(reversed(scopes_by_level.values()), _SectionScope.NEUTRAL)
                section_scope = list_scope = _combine_scopes(outer_scope, self._classify_heading(block))
                scopes_by_level[block.markup] = section_scope
            elif block.kind == "paragraph" and block.is_in_list_item:
                yield block, list_scope
            elif block.kind == "paragraph":
                yield block, section_scope
                list_scope = self._classify_list_introduction(block, section_scope)

    def _classify_heading(self, heading: MarkdownBlock) -> _SectionScope:
        """Return the scope that `heading` sets. The file's title names the project, so it is no topic."""
        scope = self._classify_text(heading.content)
        is_title = heading.markup == "h1" and heading in self._markdown.headings[:1]
        return _SectionScope.NEUTRAL if is_title and scope is _SectionScope.TOPIC else scope

    def _classify_list_introduction(self, paragraph: MarkdownBlock, section_scope: _SectionScope) -> _SectionScope:
        """Return the scope of a list after `paragraph`. Only a last clause that ends in a colon changes it."""
        text = paragraph.content.rstrip("*_ ")
        if not text.endswith((":", "：")):
            return section_scope
        return _combine_scopes(section_scope, self._classify_text(split_clauses(text)[-1]))

    def _classify_text(self, text: str) -> _SectionScope:
        return self._grammar.classify_scope(_strip_markup(text[:_MAX_SENTENCE_LENGTH]))

    def _find_files_to_read(self, sentence: str, scope: _SectionScope, is_list_entry: bool) -> list[str]:
        """Return the real paths of the files that `sentence` instructs the model to read in every session."""
        if len(sentence) > _MAX_SENTENCE_LENGTH:
            return []
        real_paths: list[str] = []

        def replace_reference(match: re.Match[str]) -> str:
            real_path = self._resolve_file(match[1] or match[2] or match[3])
            if real_path:
                real_paths.append(real_path)
            return _FILE_PLACEHOLDER if real_path else match[0]

        text = _strip_markup(re.sub(_FILE_REFERENCE, replace_reference, sentence.replace(_FILE_PLACEHOLDER, "")))
        if not real_paths:
            return []
        if is_list_entry and self._grammar.is_unconditional_entry(text):
            return real_paths[:1]
        # An explanation, such as the text after a dash, may set a condition, but the files in it are not to be read.
        instruction = re.split(_EXPLANATION_START, text, maxsplit=1)[0]
        if _FILE_PLACEHOLDER not in instruction:
            instruction = text
        is_instruction = self._grammar.is_read_instruction(instruction, scope) and not self._grammar.has_condition(text)
        return real_paths[: instruction.count(_FILE_PLACEHOLDER)] if is_instruction else []
