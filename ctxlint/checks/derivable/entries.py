"""Extracts the entries of lists, tables and code blocks, and tests whether an entry's caption adds information."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.parsers.characters import CHINESE_JAPANESE_RANGE, select_cjk_ranges
from ctxlint.parsers.markdown import MarkdownBlock

MAX_NEW_WORDS = 1
_STEM_LENGTH = 4  # `config` and `configuration` have the same stem
_GENERIC_WORDS = """
    a all an and for in of on the to with
    app application code component core definition directory entry file folder function helper logic main module
    package point project root script shared source util
    build check command development format install lint mode production run server start suite test type unit watch
    backend bundler cli database framework frontend language library orm runtime styling tool ui version
    目录 文件 模块 入口 配置 组件 工具 运行 构建 测试 启动 开发 检查 代码 框架
"""
_GENERIC_STEMS = frozenset(word[:_STEM_LENGTH] for word in _GENERIC_WORDS.split())
# A caption with one of these words has information that cannot be derived from a name.
_WARNING_WORD = r"""(?ix)
    \b (?: not | no | never | don.t | only | must | always | avoid | before | after | first | required? | requires
         | needs | deprecated | legacy | generated | vendored | frozen | slow | pinned | gitignored ) \b
    | [⚠❌不勿禁必仅] | 废弃 | 生成
"""
_TABLE_DELIMITER_ROW = r"[\s|:-]+"


class DerivableList(NamedTuple):
    """A directory tree or list in a file, and which of its entries can be derived from the repository."""

    kind: str  # such as `directory tree`
    derived_from: str  # the files with the same information, for the message
    advice: str
    line_indexes: list[int]  # of all entries
    # Of the entries that are in the repository, and whose captions add no information.
    derivable_line_indexes: list[int]


class ListEntry(NamedTuple):
    """A list item, table row or line of code."""

    line_index: int
    text: str
    comment: str = ""  # in code, the comment that opens its group of lines


def build_derivable_list(kind: str, entries: list[ListEntry], files: dict[int, str], advice: str) -> DerivableList:
    """Build a `DerivableList`. `files` maps the line index of each derivable entry to the file that defines it."""
    return DerivableList(
        kind=kind,
        derived_from=" and ".join(dict.fromkeys(files.values())),
        advice=advice,
        line_indexes=[item.line_index for item in entries],
        derivable_line_indexes=list(files),
    )


def is_redundant_caption(caption: str, known_text: str, max_new_words: int = MAX_NEW_WORDS) -> bool:
    """Return whether `caption` has no warning, and at most `max_new_words` specific words not in `known_text`."""
    if not caption:
        return True
    new_stems = _extract_caption_stems(caption) - _extract_caption_stems(known_text) - _GENERIC_STEMS
    return len(new_stems) <= max_new_words and not re.search(_WARNING_WORD, caption)


def _extract_caption_stems(text: str) -> set[str]:
    """Return the stems of the words in `text`. A camel-case name such as `userStore` is two words."""
    cjk = select_cjk_ranges(CHINESE_JAPANESE_RANGE, text)
    words = re.findall(rf"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[{cjk}]{{1,2}}|[^\W_a-zA-Z{cjk}]+", text)
    return {word.lower()[:_STEM_LENGTH] for word in words}


def extract_list_entries(blocks: list[MarkdownBlock]) -> list[ListEntry]:
    """Return the list items, table rows and lines of code in `blocks`."""
    entries: list[ListEntry] = []
    for block in blocks:
        if block.is_code:
            entries += _iter_code_entries(block)
        elif block.is_in_list_item:
            entries.append(ListEntry(block.start, block.content))
        elif "|" in block.content:
            entries += _iter_table_entries(block)
    return entries


def get_first_code_line_index(code_block: MarkdownBlock) -> int:
    return code_block.start + 1 if code_block.kind == "fence" else code_block.start


def _iter_code_entries(block: MarkdownBlock) -> Iterator[ListEntry]:
    comment = ""
    for line_index, line in enumerate(block.content.split("\n"), get_first_code_line_index(block)):
        text = line.strip()
        if text.startswith("#"):
            comment += f"{text} "
        elif text:
            yield ListEntry(line_index, text, comment)
        else:
            comment = ""


def _iter_table_entries(block: MarkdownBlock) -> Iterator[ListEntry]:
    is_past_header = False
    for line_index, line in enumerate(block.content.split("\n"), block.start):
        if is_past_header:
            yield ListEntry(line_index, line)
        elif re.fullmatch(_TABLE_DELIMITER_ROW, line):
            is_past_header = True
