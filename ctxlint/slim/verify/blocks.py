"""Splits a document into the blocks that `slim --verify` compares: paragraphs, items, rows, headings and code lines."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal
from urllib.parse import unquote

from ctxlint.config.options import Config
from ctxlint.filesystem import paths
from ctxlint.model.document import Document
from ctxlint.model.environment import ProjectEnvironment
from ctxlint.parsers.file_trees import parse_directory_tree
from ctxlint.parsers.links import find_link_definitions
from ctxlint.parsers.markdown import SHELL_LANGUAGES, MarkdownBlock, strip_html_comments
from ctxlint.parsers.sentences import split_sentences
from ctxlint.slim.comments import is_hidden_comment
from ctxlint.slim.instructions import contains_prohibition

type BlockKind = Literal["paragraph", "heading", "table-header", "import", "command", "code", "tree"]
CODE_KINDS = ("command", "code", "tree")
IMPORT_PATTERN = r"(?<![^\s(*])@((?:\\ |[^\s`])+)"
_TARGET_PATTERN = re.compile(
    rf"""`[^`]*` | {IMPORT_PATTERN}
    | (?P<prefix> \]\( | \b(?:href|src)=["'] | ^\[[^\]^]+\]:[ ] ) (?P<target> <[^<>]*> | [^\s()"']+ )""",
    re.VERBOSE,
)
_TABLE_DELIMITER = r"(?=.*\|)(?=.*-)[ |:-]+"
_MAX_PATH_LENGTH = 300


@dataclass(eq=False, slots=True)
class Block:
    kind: BlockKind
    path: str
    line_number: int
    text: str  # on one line
    key: str  # `text` with link targets and imports normalized, so that it is the same in any file
    headings: tuple[str, ...] = ()  # the keys of the enclosing headings, outermost first
    label: str = ""  # the key of the lead-in or parent item that introduces this list item
    is_negated: bool = False  # a list item under a label or heading such as "Never:"
    has_items: bool = False  # a label or heading that is directly followed by a list
    sequence_line: int | None = None  # the line index at which its code block or numbered list starts

    @property
    def is_label(self) -> bool:
        return self.kind == "paragraph" and is_label(self.text)


class BlockExtractor:
    """Extracts blocks from the documents of `environment`.

    A heading can move between `rewritten_paths`, so a link to an anchor in one of them is keyed by the anchor alone.
    """

    def __init__(self, environment: ProjectEnvironment, rewritten_paths: Container[str], config: Config) -> None:
        self._environment, self._rewritten_paths, self._config = environment, rewritten_paths, config

    def extract_blocks(self, document: Document) -> list[Block]:
        markdown = document.markdown
        blocks: list[Block] = []
        headings: list[tuple[str, Block]] = []  # each with its tag, such as `h2`
        parents: list[tuple[int, Block]] = []  # each with its indentation; a lead-in has -1
        is_negating: dict[Block, bool] = {}
        list_start = 0
        for parsed in markdown.blocks:
            line = markdown.lines[parsed.start]
            marker = re.match(r"([\s>]*)(?:[-*+]|(\d+)[.)])\s", line) if parsed.is_in_list_item else None
            for kind, line_index, text in self._split_block(document, parsed):
                block = self._create_block(document, kind, line_index, text)
                if kind == "heading":
                    headings = [*(entry for entry in headings if entry[0] < parsed.markup), (parsed.markup, block)]
                else:
                    block.headings = tuple(heading.key for _, heading in headings)
                if parsed.is_code:
                    block.sequence_line = parsed.start
                elif marker and line_index == parsed.start:
                    parents = [entry for entry in parents if entry[0] < len(marker[1])]
                    self._apply_labels(block, headings[-1:], parents, is_negating, blocks[-1:])
                    block.sequence_line = list_start if marker[2] else None
                    parents.append((len(marker[1]), block))
                elif not parsed.is_in_list_item:
                    parents, list_start = [(-1, block)], parsed.start
                if kind == "heading" or block.is_label:
                    label_text = block.text if kind == "heading" else split_sentences(text)[-1]
                    is_negating[block] = is_negative_statement(label_text, self._config)
                blocks.append(block)
        return blocks + list(self._iter_definition_blocks(document))

    def _apply_labels(
        self,
        item: Block,
        headings: list[tuple[str, Block]],
        parents: list[tuple[int, Block]],
        is_negating: dict[Block, bool],
        previous_blocks: list[Block],
    ) -> None:
        """Set the label of the list `item`, and whether one of its `headings` or `parents` negates it."""
        labels = [label for _, label in (*headings, *parents) if label in is_negating]
        item.label = parents[-1][1].key if parents and parents[-1][1].is_label else ""
        item.is_negated = any(map(is_negating.get, labels)) and not is_negative_statement(item.text, self._config)
        if labels and labels[-1] is previous_blocks[-1]:
            labels[-1].has_items = True

    def _iter_definition_blocks(self, document: Document) -> Iterator[Block]:
        for definition in find_link_definitions(document.markdown):
            for line_index in definition.line_indexes:
                yield self._create_block(document, "paragraph", line_index, document.markdown.lines[line_index])

    def _create_block(self, document: Document, kind: BlockKind, line_index: int, raw_text: str) -> Block:
        text = " ".join(raw_text.split())
        if kind in CODE_KINDS:
            key = raw_text.rstrip()
        else:
            key = _TARGET_PATTERN.sub(lambda match: self._normalize_target(document, match), text)
        return Block(kind, document.path, document.markdown.first_line_number + line_index, text, key)

    def _split_block(self, document: Document, parsed: MarkdownBlock) -> Iterator[tuple[BlockKind, int, str]]:
        """Yield the kind, line index and text of each block in `parsed`."""
        is_hidden = is_hidden_comment(document.markdown, parsed)
        lines = (strip_html_comments(parsed.content) if is_hidden else parsed.content).split("\n")
        first_index = parsed.start + (parsed.kind == "fence")
        indexed_lines = [(index, line) for index, line in enumerate(lines, first_index) if line.strip()]
        if parsed.is_code:
            language = document.markdown.get_fence_language(parsed)
            code_kind: BlockKind = "command" if language in (*SHELL_LANGUAGES, "") else "code"
            is_tree = self._is_existing_tree(document, parsed.content)
            for index, line in indexed_lines:
                yield "tree" if is_tree and not re.search(r" --?[a-z]", line) else code_kind, index, line
        elif parsed.kind == "heading":
            yield "heading", parsed.start, parsed.content
        else:
            delimiters = {index for index, line in indexed_lines if re.fullmatch(_TABLE_DELIMITER, line)}
            is_multiline = parsed.kind == "html" or bool(delimiters)

            def get_group(entry: tuple[int, str]) -> int:
                """Return -1 for a line of wrapped prose, and the line's index if it is a block by itself."""
                return entry[0] if is_multiline or re.match(r"\s*(?:\||@\S+\s*$)", entry[1]) else -1

            for _, group in groupby((entry for entry in indexed_lines if entry[0] not in delimiters), get_group):
                indexes, texts = zip(*group, strict=True)
                text = " ".join(texts).strip()
                if re.fullmatch(IMPORT_PATTERN, text) and re.search(r"[./]", text):
                    yield "import", indexes[0], text
                else:
                    yield "table-header" if indexes[0] + 1 in delimiters else "paragraph", indexes[0], text

    def _is_existing_tree(self, document: Document, content: str) -> bool:
        """Return whether `content` is a directory tree, and the repository has at least half of its entries."""
        tree, entries = self._environment.tree, parse_directory_tree(content)
        directories = {self._environment.working_directory, paths.get_parent(document.real_path)}
        existing_count = sum(
            any(
                tree.resolve_path(paths.join(directory, path)).kind != "missing"
                for directory in directories
                for path in (entry.path, entry.path.partition("/")[2])  # the root may be the repository's name
                if 0 < len(path) <= _MAX_PATH_LENGTH
            )
            for entry in entries
        )
        return existing_count > 0 and existing_count >= len(entries) // 2

    def _normalize_target(self, document: Document, match: re.Match[str]) -> str:
        """Return the link or import `match` in a form that does not depend on the directory of `document`."""
        if match[1]:
            return f"@{paths.get_name(match[1])}"  # the imported text is compared separately
        target = (match["target"] or "").strip("<>")
        if not target or re.match(r"[\w+.-]+:|//", target) or len(target) > _MAX_PATH_LENGTH:
            return match[0]
        tree = self._environment.tree
        raw_path, separator, anchor = unquote(target).partition("#")
        directory = tree.root if raw_path.startswith("/") else paths.get_parent(document.real_path)
        real_path, kind = tree.resolve_path(paths.normalize_path(paths.join(directory, raw_path.lstrip("/"))))
        path = paths.get_name(real_path) if kind == "missing" else f"/{tree.to_display_path(real_path)}"
        if anchor and (not raw_path or path[1:] in self._rewritten_paths):
            path, anchor = "", re.sub(r"-\d+$", "", anchor)
        return f"{match['prefix']}{path}{separator}{anchor}"


def is_label(text: str) -> bool:
    """Return whether `text` ends with a colon or is entirely bold, and so introduces what follows."""
    return text.rstrip("*_ ").endswith((":", "：")) or bool(re.fullmatch(r"\*\*[^*]+\*\*", text))


def is_negative_statement(text: str, config: Config) -> bool:
    """Return whether `text` is a prohibition, or starts with a negation as "Avoid:" and "What not to do" do."""
    opening = " ".join(text.split(maxsplit=2)[:2]) if text.isascii() else text.lstrip("*_ ")[:2]
    return bool(config.get_word_matcher("negation").find_longest_term(opening)) or contains_prohibition(text, config)
