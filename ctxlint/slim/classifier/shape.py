"""Counts the structural traits of a section's lines, such as code, tables and list items, in any language."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from ctxlint.config.options import DEFAULT_CONFIG
from ctxlint.parsers.characters import get_display_width
from ctxlint.parsers.file_trees import resembles_tree_line
from ctxlint.parsers.markdown import SHELL_LANGUAGES, Markdown, MarkdownBlock
from ctxlint.parsers.outline import MarkdownSection
from ctxlint.slim.comments import is_hidden_comment

MAX_LINE_CHARACTERS = 2000
_MIN_INVENTORY_LINES = 20  # lines


class Trait(StrEnum):
    """Something that a line can be or hold."""

    CODE = "code"
    SHELL = "shell"
    TREE = "tree"
    ROUTINE = "routine"
    TABLE = "table"
    ITEM = "item"
    STEP = "step"
    CHECKBOX = "checkbox"
    PATH_ENTRY = "path entry"
    NAME_ENTRY = "name entry"
    LINK = "link"
    DATE = "date"
    SHOUT = "shout"
    VERDICT = "verdict"
    OBLIGATION = "obligation"
    PROHIBITION = "prohibition"


_ROUTINE = re.compile(
    r"""\b(?:
      (?:npm|pnpm|yarn|bun|deno|make|just|task|cargo|go|mvn|gradlew|dotnet|mix|swift|mise|rake)\b(?:\ run|\ task)?
      \ (?:test|build|lint|dev|check|fmt|format|clippy|typecheck|vet)        # npm run lint
    | pytest | ruff | mypy | rspec | tox
    )\b""",
    re.VERBOSE,
)
_PROSE_PATTERNS = {
    Trait.ROUTINE: _ROUTINE,
    Trait.TABLE: re.compile(r"^\s*\|"),
    Trait.ITEM: re.compile(r"^\s*[-*+] "),
    Trait.STEP: re.compile(r"(?i)^\s*(?:\d+[.)、]\s|(?:\*\*)?(?:step|步骤|第)\s*\d)"),
    Trait.CHECKBOX: re.compile(r"^\s*[-*+] \[[ x]\]"),
    Trait.PATH_ENTRY: re.compile(r"^\s*(?:[-*+]|\d+\.|\|)\s*[*\[]*`?[\w.@-]*(?:/[\w.*@-]*|\.[a-z]{1,4}\b)"),
    Trait.NAME_ENTRY: re.compile(r"^\s*(?:[-*+]|\d+\.|\|)\s*\**`"),
    Trait.LINK: re.compile(r"\]\(|https?://"),
    Trait.DATE: re.compile(r"20\d\d[-/.年]\d\d?[-/.月]|\bv\d+\.\d+|#\d{2,}"),  # or a version, or a ticket
    Trait.SHOUT: re.compile(r"\b(?:MUST|NEVER|ALWAYS|NOT|IMPORTANT|CRITICAL|MANDATORY|REQUIRED|ALL)\b|[⚠🚨]"),
    Trait.VERDICT: re.compile("[✅❌✓✗]"),
}


class Shape(NamedTuple):
    line_count: int  # that are not blank
    column_count: int  # of all the lines, since one may be a whole paragraph
    traits: Counter[Trait]  # in lines

    @property
    def is_inventory(self) -> bool:
        listed = max(self.traits[trait] for trait in (Trait.TREE, Trait.TABLE, Trait.PATH_ENTRY))
        return listed >= max(_MIN_INVENTORY_LINES, self.line_count / 2)


class ShapeAnalyzer:
    def __init__(self, markdown: Markdown) -> None:
        self._markdown = markdown
        self._words = {
            Trait.OBLIGATION: DEFAULT_CONFIG.get_word_matcher("obligation"),
            Trait.PROHIBITION: DEFAULT_CONFIG.get_word_matcher("prohibition"),
        }

    def analyze(self, section: MarkdownSection) -> Shape:
        traits: Counter[Trait] = Counter()
        lines = columns = 0
        for block in self._markdown.get_blocks_between(section.body_start, section.intro_end):
            for line in self._iter_lines(block):
                traits.update(self._get_code_traits(block, line) if block.is_code else self._get_prose_traits(line))
                lines, columns = lines + 1, columns + get_display_width(line)
        return Shape(lines, columns, traits)

    def _iter_lines(self, block: MarkdownBlock) -> Iterator[str]:
        if not is_hidden_comment(self._markdown, block):
            for line in self._markdown.lines[block.start : block.end]:
                if line.strip():
                    yield re.sub(r"\]\([^)\s]*\)", "]()", line[:MAX_LINE_CHARACTERS].rstrip())

    def _get_code_traits(self, block: MarkdownBlock, line: str) -> list[Trait]:
        is_shell = self._markdown.get_fence_language(block) in SHELL_LANGUAGES
        if resembles_tree_line(line) and (not is_shell or "─" in line):
            return [Trait.TREE]
        kind = Trait.SHELL if is_shell else Trait.CODE
        return [kind, Trait.ROUTINE] if _ROUTINE.search(line) else [kind]

    def _get_prose_traits(self, line: str) -> list[Trait]:
        by_form = [trait for trait, pattern in _PROSE_PATTERNS.items() if pattern.search(line)]
        return by_form + [trait for trait, words in self._words.items() if words.find_longest_term(line)]
