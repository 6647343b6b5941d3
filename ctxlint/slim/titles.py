"""Turns headings into the titles that pointers, descriptions and file names use."""

import re

from ctxlint.config.options import Config
from ctxlint.filesystem import paths
from ctxlint.parsers.outline import MarkdownSection
from ctxlint.secrets.detection import MASK
from ctxlint.slim.plan import Move
from ctxlint.slim.source_files import SourceFile
from ctxlint.slim.topics import is_generic_title

STEP_PREFIX = (
    r"(?i)^(?:step|phase|paso|passo|步骤|步驟|ステップ|第)\s*[\d一二三四五六七八九十]+\s*步?\s*[:：.、—–-]*\s*"
)
_PARENTHESES = r"\s*[(（][^)）]*[)）]"
_EXPLANATION = r"\s+[—–-]\s+.*|\s*[:：]\s.{25,}"
_MAX_TITLE_LENGTH, _MAX_FULL_TITLE_LENGTH = 60, 120
_MAX_SUBSECTIONS = 6


def get_short_title(file: SourceFile, section: MarkdownSection, config: Config) -> str:
    """Return the heading of `section` without its number, parentheses and explanation."""
    title = _sanitize(file, section.title)
    for pattern in (STEP_PREFIX, _PARENTHESES, _EXPLANATION):
        shorter = re.sub(pattern, "", title).strip()
        title = title if is_generic_title(shorter, config) else shorter
    if len(title) > _MAX_TITLE_LENGTH:
        title = title[:_MAX_TITLE_LENGTH].rpartition(" ")[0] or title[:_MAX_TITLE_LENGTH]
    return title.rstrip(" ,.;:?!。？！")


def get_full_title(move: Move) -> str:
    return _sanitize(move.file, move.section.title)[:_MAX_FULL_TITLE_LENGTH].rstrip(" .。")


def get_parent_title(move: Move, config: Config) -> str:
    """Return the nearest specific title above a section whose own title does not identify its subject, or ""."""
    file, own_title = move.file, get_short_title(move.file, move.section, config)
    is_one_word = own_title.isascii() and " " not in own_title
    if file.is_main and not is_one_word and not is_generic_title(own_title, config):
        return ""
    titles = [get_short_title(file, parent, config) for parent in reversed(move.node.parents)]
    if not file.is_main and not file.title and move.edit == "move":
        titles.append(_sanitize(file, paths.get_name(file.path).rpartition(".")[0].replace("-", " ")))
    title = next((title for title in titles if not is_generic_title(title, config)), "")
    return "" if title.lower() in own_title.lower() else title


def list_subsection_titles(move: Move, config: Config) -> list[str]:
    """Return the titles of the largest subsections that move, in document order."""
    children = move.section.children
    if len(children) == 1 and children[0].children:
        children = children[0].children
    titles = {
        child.start: title
        for child in children
        if child.start not in move.kept_lines
        if not is_generic_title(title := get_short_title(move.file, child, config), config)
    }
    by_size = sorted((child for child in children if child.start in titles), key=lambda child: child.start - child.end)
    return list(dict.fromkeys(titles[start] for start in sorted(child.start for child in by_size[:_MAX_SUBSECTIONS])))


def _sanitize(file: SourceFile, text: str) -> str:
    """Remove secrets, and the characters that would import a file, end front matter or open a tag."""
    text = file.mask_secrets(text).replace(MASK, "")
    text = re.sub(r"-{3,}", "-", re.sub(r"[@<>{}\\`]", "", text))
    return " ".join("".join(char for char in text if char.isprintable()).split())
