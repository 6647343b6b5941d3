"""Parses directory trees in code blocks: drawn with box characters or ASCII, or only indented."""

import re
from typing import NamedTuple

_LINE = r"""(?x)
    (?: [\s│┃] | \|(?![-─]) )*+                                      # the vertical bars of the parent directories
    (?P<branch> [├└┣┗╰][─━┬-]* | [|`+\\][-─]{1,4} | [-*](?=\s) )?    # ├── or |-- or a bullet
    \s* (?:[📁📂📄]\s*)?
    (?P<text> [^\s│┃|] .* )
"""
_NAME = r"[\w.@$<{\[(*~/…][^\s#,，（：←→]*"
_COMMENT_MARKER = r"#+|//|<?[-—–]+>?|[←→:：]"
_DIAGRAM_CHARACTER = r"[┌┐┘┤╔╗╝▼▲]"  # no directory tree has these
_DRAWING_CHARACTER = r"[├└│]|[|`+]--"  # trees, diagrams and tables have these
_PATH_LIKE = r"/|\.\w+$"
_RELATIVE_PATH = r"[\w.@\[\]<>{}*-]+/"
_FILE_NAME = r"[\w.-]+\.\w+"
_MAX_LINE_LENGTH = 400  # the rest of a line is ignored


class DirectoryTreeEntry(NamedTuple):
    """A file or directory in a directory tree."""

    line_index: int  # in the block's content
    name: str  # as written, such as `api/` or `lib/a.py`
    # Joined to its parents, with no leading `./` and no trailing `/`. Empty for the root `.`.
    path: str
    is_directory: bool  # `name` ends in `/`, or the entry has children
    comment: str  # the rest of the line, without its `#`
    parent_index: int | None  # an index into the list of entries


class _TreeLine(NamedTuple):
    line_index: int
    column: int
    branch: str  # such as `├──`, `|--` or a bullet; empty if the line is only indented
    name: str  # empty if the text is not a file name
    comment: str
    is_name_delimited: bool  # the name is followed by nothing, a comment marker, two spaces or a parenthesis

    @property
    def depth(self) -> tuple[int, bool]:
        """A sort key for nesting, in which `├── a` is deeper than a `src/` that starts in the same column."""
        return self.column, bool(self.branch)


def parse_directory_tree(content: str) -> list[DirectoryTreeEntry]:
    """Return the entries of the code block `content` in order, or an empty list if it is not a directory tree.

    A root that represents the repository, such as `my-app/`, is an ordinary entry.
    """
    if re.search(_DIAGRAM_CHARACTER, content):
        return []
    lines = [line for index, text in enumerate(content.split("\n")) if (line := _parse_line(text, index))]
    entries = _build_entries(lines)
    return entries if _is_tree(lines, entries) else []


def is_tree_line(text: str) -> bool:
    """Return whether the single line `text` is a tree entry, such as `├── cart.py  # the cart` or `src/api/`."""
    line = _parse_line(text)
    if not line or not line.is_name_delimited or line.branch in ("-", "*"):
        return False
    return bool(line.branch or re.match(_RELATIVE_PATH, line.name))


def resembles_tree_line(text: str) -> bool:
    """Return whether `text` is a tree entry, an indented file name, or any line with line-drawing characters."""
    if re.search(_DRAWING_CHARACTER, text[:_MAX_LINE_LENGTH]) or is_tree_line(text):
        return True
    line = _parse_line(text)
    if not line or line.branch or not line.column:
        return False
    return line.is_name_delimited and bool(re.fullmatch(_FILE_NAME, line.name))


def _is_tree(lines: list[_TreeLine], entries: list[DirectoryTreeEntry]) -> bool:
    """Return whether `lines` have branches or nesting, and at least half of them are paths."""
    path_count = sum(1 for entry in entries if re.search(_PATH_LIKE, entry.name))
    is_nested = any(entry.parent_index is not None for entry in entries)
    has_branches = any(line.branch for line in lines)
    return (is_nested or has_branches) and path_count >= len(lines) / 2


def _parse_line(text: str, line_index: int = 0) -> _TreeLine | None:
    """Parse one line of a tree. Return None if it has only vertical bars or a comment."""
    match = re.match(_LINE, text[:_MAX_LINE_LENGTH].expandtabs(4).rstrip())
    if not match or match["text"].startswith(("#", "//")):
        return None
    column = match.start("branch" if match["branch"] else "text")
    return _TreeLine(line_index, column, match["branch"] or "", *_split_name_and_comment(match["text"]))


def _split_name_and_comment(text: str) -> tuple[str, str, bool]:
    """Return the `name`, `comment` and `is_name_delimited` of a `_TreeLine` with this `text`."""
    match = re.match(_NAME, text)
    if not match:
        return "", "", False
    name, rest = match[0].removesuffix(":"), text[match.end() :]
    marker = re.match(rf"\s*(?:{_COMMENT_MARKER})", rest)
    # `Makefile  the build` has a comment, but `Load the data` is a sentence.
    is_delimited = not rest or bool(marker) or rest.startswith(("  ", " (", "（"))
    if not is_delimited and not re.search(_PATH_LIKE, name):
        return "", "", False
    return name, rest[marker.end() if marker else 0 :].strip(), is_delimited


def _build_entries(lines: list[_TreeLine]) -> list[DirectoryTreeEntry]:
    """Link each named line to its parent. The children of an unnamed line have no known path, and are omitted."""
    entries: list[DirectoryTreeEntry] = []
    ancestors: list[tuple[_TreeLine, int | None]] = []  # each with the index of its entry
    for line in lines:
        while ancestors and ancestors[-1][0].depth >= line.depth:
            ancestors.pop()
        parent_index = ancestors[-1][1] if ancestors else None
        if not line.name or (ancestors and parent_index is None):
            ancestors.append((line, None))
            continue
        directory = ""
        if parent_index is not None:
            entries[parent_index] = entries[parent_index]._replace(is_directory=True)
            directory = entries[parent_index].path
        path = _join_path(directory, line.name)
        ancestors.append((line, len(entries)))
        entries.append(
            DirectoryTreeEntry(line.line_index, line.name, path, line.name.endswith("/"), line.comment, parent_index)
        )
    return entries


def _join_path(directory: str, name: str) -> str:
    return "/".join(segment for segment in f"{directory}/{name}".split("/") if segment not in ("", "."))
