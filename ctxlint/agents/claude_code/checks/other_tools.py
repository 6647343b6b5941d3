"""Builds corrections of front matter keys that keep the keys that other tools read."""

import re
from functools import cached_property
from typing import NamedTuple

from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree
from ctxlint.model.document import Document
from ctxlint.model.findings import TextEdit

# Each tool stores its files under a hidden name, such as .cursor/, .github/, .kiro/ or .windsurfrules.
_HIDDEN_NAME = r"(?:^|/)\.[^./]"
# These suffixes identify Cursor's and Copilot's files in any directory.
_OTHER_TOOL_SUFFIXES = (".mdc", ".instructions.md", ".prompt.md", ".agent.md", ".chatmode.md")


class FieldCorrection(NamedTuple):
    """How to correct a front matter field: advice for the message, and the edits for `--fix`, if any."""

    advice: str
    fix: tuple[TextEdit, ...]


def _is_other_tool_path(path: str) -> bool:
    return "/.claude/" not in f"/{path}" and (
        bool(re.search(_HIDDEN_NAME, path)) or path.endswith(_OTHER_TOOL_SUFFIXES)
    )


class OtherToolFiles:
    """The repository's files that other tools read. They are searched only when a key needs a correction."""

    def __init__(self, tree: FileTree) -> None:
        self._tree = tree

    @cached_property
    def _real_paths(self) -> set[str]:
        tree = self._tree
        entries = [tree.from_display_path(path) for path in tree.files if _is_other_tool_path(path)]
        repository_entries = [
            entry for entry in entries if paths.is_inside(tree.resolve_path(entry).real_path, tree.root)
        ]
        return {tree.resolve_path(path).real_path for entry in repository_entries for path in tree.walk_files(entry)}

    @cached_property
    def _markdown_texts(self) -> set[str | None]:
        return {self._tree.read_text(path) for path in self._real_paths if paths.get_extension(path) in ("md", "mdc")}

    def suggest_key_correction(self, document: Document, actual_key: str, expected_key: str) -> FieldCorrection:
        """Return the correction that renames `actual_key` to `expected_key` in the front matter of `document`.

        If another tool reads the file, the advice is to keep both keys, and there is no fix. If another tool has an
        identical file, the fix adds `expected_key` and keeps `actual_key`.
        """
        keep_both_advice = f"Another tool may read `{actual_key}` here, so keep it and add `{expected_key}` next to it"
        if _is_other_tool_path(document.path) or document.real_path in self._real_paths:
            return FieldCorrection(keep_both_advice, ())
        line_number = document.fields.get_line_number(actual_key)
        key_starts_line = re.match(rf"{re.escape(actual_key)} *:", document.lines[line_number - 1])
        # A hard link is indistinguishable from a copy. Adding a second key is correct for both.
        if self._tree.read_text(document.real_path) in self._markdown_texts:
            added_field = expected_key + _get_field_text(document, line_number).removeprefix(actual_key)
            advice, replacement = keep_both_advice, added_field + actual_key
        else:
            advice, replacement = f"Rename the key to `{expected_key}`", expected_key
        return FieldCorrection(advice, (TextEdit(line_number, actual_key, replacement),) if key_starts_line else ())


def _get_field_text(document: Document, line_number: int) -> str:
    """Return the lines of the front matter field that starts at `line_number`, with the file's line endings."""
    assert document.front_matter_block
    key_line_numbers = [number for key_path, number in document.fields.line_numbers.items() if len(key_path) == 1]
    end = min(
        (number for number in key_line_numbers if number > line_number),
        default=document.front_matter_block.last_line_number,
    )
    line_ending = "\r\n" if b"\r\n" in document.content else "\n"
    return "".join(line + line_ending for line in document.lines[line_number - 1 : max(end - 1, line_number)])
