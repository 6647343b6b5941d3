"""Finds list entries that only name a script that a package.json, Makefile or justfile already defines."""

import re

from ctxlint.checks.derivable.entries import (
    DerivableList,
    ListEntry,
    build_derivable_list,
    extract_list_entries,
    is_redundant_caption,
)
from ctxlint.checks.references.scripts import Scripts
from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree
from ctxlint.parsers.markdown import MarkdownBlock

_TOOLS = ("npm", "pnpm", "yarn", "bun", "make", "just")
_COMMAND = rf"""(?x)
    (?: ^(?:\$\ )? | ` )
    (?P<tool> {"|".join(_TOOLS)} ) \ (?:run\ )?
    (?P<name> \w[\w:.-]* )
    (?= ` | \s*$ | \s+\# )           # with an argument, it shows how to use the script
"""
_BARE_NAME = r"\W*`(?P<name>\w[\w:.-]*)`"  # | `dev` | starts the server |
_SCRIPT_FILES_BY_TOOL = {"make": ("Makefile", "makefile", "GNUmakefile"), "just": ("justfile", "Justfile", ".justfile")}


class ScriptListAnalyzer:
    def __init__(self, tree: FileTree, directories: list[str]) -> None:
        self._tree, self._directories = tree, directories
        self._scripts = Scripts(tree)

    def analyze_section(self, heading: str, blocks: list[MarkdownBlock]) -> DerivableList | None:
        is_about_scripts = "script" in heading.lower()
        if not is_about_scripts and not any(f"{tool} " in block.content for block in blocks for tool in _TOOLS):
            return None
        entries = extract_list_entries(blocks)
        files = {
            item.line_index: file for item in entries if (file := self._find_defining_file(item, is_about_scripts))
        }
        return build_derivable_list(
            "list of commands", entries, files, advice="Replace them with one line that says which tool runs them"
        )

    def _find_defining_file(self, item: ListEntry, allow_bare_name: bool) -> str | None:
        """Return the file that defines the script in `item`, or None if `item` adds information."""
        command = re.search(_COMMAND, item.text) or (allow_bare_name and re.match(_BARE_NAME, item.text))
        if not command:
            return None
        tool, name = command.groupdict().get("tool", "npm"), command["name"]
        caption = item.comment + item.text.replace(command[0], " ")
        for path in self._list_script_files(tool):
            definition = _find_script_definition(self._tree.read_text(path) or "", name)
            is_redundant = definition and is_redundant_caption(caption, definition)
            if is_redundant and not self._scripts.lacks(f"{tool} run {name}", self._directories):
                return self._tree.to_display_path(path)
        return None

    def _list_script_files(self, tool: str) -> list[str]:
        return [
            paths.join(directory, name)
            for directory in self._directories
            for name in _SCRIPT_FILES_BY_TOOL.get(tool, ("package.json",))
        ]


def _find_script_definition(text: str, name: str) -> str | None:
    """Return the definition of the script `name` in `text`: its line, the comments above and the recipe below."""
    if name not in text:
        return None
    pattern = rf"""(?mx)
          " {re.escape(name)} " \s* : \s* ".*                                   # "dev": "vite"
        | (?:^\#.*\n){{0,3}} ^@? {re.escape(name)} (?:\ [^:=\n]*)? :(?!=) .* (?:\n[\t\ ].*)*   # dev: build
    """
    return " ".join(re.findall(pattern, text))
