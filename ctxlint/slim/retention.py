"""Finds what keeps a section at launch by default, whatever the classifier's confidence."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ctxlint.config.options import Config
from ctxlint.slim.classifier.sections import SectionClassifier
from ctxlint.slim.classifier.shape import Trait
from ctxlint.slim.instructions import find_emphatic_lines, iter_instructions
from ctxlint.slim.pointers import find_pointers
from ctxlint.slim.source_files import SectionNode, SourceFile
from ctxlint.slim.titles import STEP_PREFIX
from ctxlint.slim.topics import PROCEDURES, Topic, find_topic

_MAX_OVERVIEW_WORDS = 3
_SHORT_SECTION_LINES = 30  # up to this length, a section with one emphatic instruction is mostly about it
_MIN_EMPHATIC_IN_LONG_SECTION = 3
_MIN_EVERYDAY_COMMANDS = 2


class StandingInstruction(NamedTuple):
    """Lines that must load in every session."""

    line_indexes: range
    reason: str


class RetentionPolicy:
    def __init__(self, file: SourceFile, classifier: SectionClassifier, config: Config) -> None:
        self._file, self._classifier, self._config = file, classifier, config
        nodes = {node.section.start: node for node in file.sections}
        self._list_own_instructions = cache(lambda start: list(self._iter_own_instructions(nodes[start])))

    def list_standing_instructions(self, node: SectionNode) -> list[StandingInstruction]:
        """Return those in `node` and its subsections. If the heading of `node` is one, that is not listed."""
        instructions: list[StandingInstruction] = []
        for each in self._classifier.list_subtree(node):
            section = each.section
            if instructions and section.start in instructions[-1].line_indexes:
                continue
            if section is not node.section and (reason := self._find_heading_reason(section.title)):
                instructions.append(StandingInstruction(range(section.start, section.end), reason))
            else:
                instructions += self._list_own_instructions(section.start)
        return instructions

    def find_reason(self, node: SectionNode) -> str:
        """Return why `node` stays by default, or ""."""
        section, subtree = node.section, self._classifier.list_subtree(node)
        # A long table or tree is no instruction itself, so only the user's own words in a parent's heading keep it.
        is_inventory = not section.children and self._classifier.get_shape(node).is_inventory
        reasons = [self._find_heading_reason(parent.title, only_user_words=is_inventory) for parent in node.parents]
        if reason := next(filter(None, [self._find_heading_reason(section.title), *reasons]), ""):
            return reason
        if self._file.is_main and self._is_overview(node):
            return "it says what the project is"
        text = self._file.get_sent_text(section.body_start, section.end)
        if text.count("](#") > len(text.strip().split("\n")) / 2:
            return "it is a table of contents"
        if any(map(self._has_everyday_commands, subtree)):
            return "it has everyday commands"
        if any(section.start <= index < section.end for index in find_pointers(self._file)):
            return "it points to another file"
        return next((instruction.reason for instruction in self.list_standing_instructions(node)), "")

    def has_retained_heading(self, node: SectionNode) -> bool:
        return bool(self._find_heading_reason(node.section.title))

    def _find_heading_reason(self, title: str, only_user_words: bool = False) -> str:
        config = self._config
        matchers = [config.get_extra_word_matcher(name) for name in ("always", "stay", "commands", "rules")]
        if not only_user_words:
            matchers += [config.get_word_matcher("always"), config.get_word_matcher("prohibition")]
        word = next(filter(None, (matcher.find_longest_term(title) for matcher in matchers)), None)
        return f'a heading says "{word}"' if word else ""

    def _is_overview(self, node: SectionNode) -> bool:
        """Whether the heading is like "Project overview", and not like "Overview of the billing API"."""
        title = node.section.title
        if node.parents or len(title.split()) > _MAX_OVERVIEW_WORDS or find_topic(node, self._config):
            return False
        return bool(self._config.get_word_matcher("overview").find_longest_term(title))

    def _is_procedure(self, node: SectionNode) -> bool:
        is_step = any(re.match(STEP_PREFIX, section.title) for section in (node.section, *node.parents))
        return is_step or find_topic(node, self._config) in (*PROCEDURES, Topic.SETUP)

    def _has_everyday_commands(self, node: SectionNode) -> bool:
        if self._classifier.find_configured_topic(node):
            return False
        if self._config.get_word_matcher("commands").find_longest_term(node.section.title):
            return True
        command_count = self._classifier.get_shape(node).traits[Trait.ROUTINE]
        return self._file.is_main and command_count >= _MIN_EVERYDAY_COMMANDS and not self._is_procedure(node)

    def _iter_own_instructions(self, node: SectionNode) -> Iterator[StandingInstruction]:
        """Yield the standing instructions between the heading of `node` and the next heading."""
        file, section = self._file, node.section
        instructions = list(iter_instructions(file.document.markdown, section.start, section.intro_end, self._config))
        indexes = {instruction.line_index for instruction in instructions if instruction.is_general}
        shape = self._classifier.get_shape(node)
        emphatic = find_emphatic_lines(file.document.markdown, section.start, section.intro_end)
        # "DO NOT RUN", in a shell comment, guards a command that the model may come to by another route.
        code_blocks = {each.line_index: file.document.markdown.get_block_at(each.line_index) for each in instructions}
        indexes.update(index for index in emphatic if (block := code_blocks.get(index)) and block.is_code)
        if not (self._is_procedure(node) or shape.is_inventory or self._classifier.find_configured_topic(node)):
            if shape.line_count <= _SHORT_SECTION_LINES or len(emphatic) >= _MIN_EMPHATIC_IN_LONG_SECTION:
                indexes.update(emphatic)
            if file.is_in_rules_directory:  # the owner has said that this file holds instructions
                indexes.update(instruction.line_index for instruction in instructions)
                if not indexes and shape.traits[Trait.OBLIGATION]:
                    indexes.update(self._find_obligations(node))
        # Nobody reads a file map or a history before an edit, so its prohibitions would be missed.
        if find_topic(node, self._config) in (Topic.STRUCTURE, Topic.HISTORY):
            indexes.update(instruction.line_index for instruction in instructions)
        for index in sorted(indexes):
            # An instruction in a heading governs the text below it.
            line_indexes = range(index, section.intro_end if index < section.body_start else index + 1)
            yield StandingInstruction(line_indexes, f"line {file.get_line_number(index)} is a standing instruction")

    def _find_obligations(self, node: SectionNode) -> Iterator[int]:
        matcher = self._config.get_word_matcher("obligation")
        for block in self._file.document.markdown.get_blocks_between(node.section.body_start, node.section.intro_end):
            if not block.is_code and matcher.find_longest_term(block.content):
                yield block.start
