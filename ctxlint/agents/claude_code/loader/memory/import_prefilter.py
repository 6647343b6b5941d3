"""Avoids parsing Markdown for imports when every `@` is in a handle or a package name, as in most files.

tests/agents/claude_code/loader/test_import_prefilter.py checks that the result equals that of always parsing.
"""

import re

from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree
from ctxlint.model.document import Document

_MAX_SCANNED_CHARACTERS = 200_000
_TEXT_AFTER_AT_SIGN = re.compile(r"@(?<![A-Za-z0-9]@)(?=(.{0,200}))")
_PATH_HINT = re.compile(
    r"""
    \.md | \.env    # @missing.md is reported even if the file does not exist
    | ^\S*\\        # @my\ notes
    | ^\S{200}      # too long to classify by its prefix
    """,
    re.VERBOSE | re.IGNORECASE,
)


def may_contain_import(tree: FileTree, document: Document) -> bool:
    """Return whether any `@` in `document` could be an import or a mistyped import."""
    if len(document.body.text) > _MAX_SCANNED_CHARACTERS:
        return True
    mentions = _TEXT_AFTER_AT_SIGN.findall(document.body.text)
    if not mentions:
        return False
    path_prefixes = (
        "/",
        ".",
        "~",
        *tree.list_directory(paths.get_parent(document.real_path)),
        *tree.list_directory(tree.root),
    )
    return any(text.lstrip("\"'").startswith(path_prefixes) or _PATH_HINT.search(text) for text in mentions)
