"""Finds the entries of directory trees in code blocks that do not exist in the repository."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ctxlint.checks.references.dead import Dead
from ctxlint.checks.references.excuses import Excuses
from ctxlint.checks.references.lookup import Lookup, Names
from ctxlint.checks.references.patterns import is_made_at_run_time
from ctxlint.checks.references.texts import Text
from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree
from ctxlint.parsers.file_trees import DirectoryTreeEntry, parse_directory_tree
from ctxlint.parsers.markdown import SHELL_LANGUAGES, MarkdownBlock

_TREE_LANGUAGES = ("", "text", "txt", "plain", "plaintext", "tree", *SHELL_LANGUAGES)
_SIGN_OF_TREE = r"[├└┣┗]|\|--? ?\w|[`+]-- |/(?:\n| +#|  )"  # a branch, or a folder on a line: quicker than parsing
_MAX_ENTRIES = 1000  # in one tree


class DrawnTrees:
    def __init__(self, tree: FileTree, names: Names, text: Text, lookup: Lookup, excuses: Excuses) -> None:
        self._tree, self._names, self._lookup, self._excuses = tree, names, lookup, excuses
        self._markdown, self._bases = text.document.markdown, text.bases

    def dead(self) -> Iterator[Dead]:
        markdown = self._markdown
        for block in markdown.blocks if re.search(_SIGN_OF_TREE, markdown.text) else []:
            is_plain_fence = block.kind == "fence" and markdown.get_fence_language(block) in _TREE_LANGUAGES
            if is_plain_fence and re.search(_SIGN_OF_TREE, block.content):
                yield from self._dead_in(block)

    def _dead_in(self, block: MarkdownBlock) -> Iterator[Dead]:
        entries = parse_directory_tree(block.content)[:_MAX_ENTRIES]
        places = self._places(entries)
        found = [index for index, place in places.items() if self._exists(place)]
        missing = [index for index, place in places.items() if self._is_gone(entries[index], place)]
        # With most of it missing, it is a plan or another project's tree as likely as one out of date.
        if not missing or len(missing) > len(found) or self._excuses.is_under_excuse(block.start):
            return
        first_line = self._markdown.first_line_number + block.start + 1
        for index in missing:
            entry = entries[index]
            yield Dead(
                kind="entry",
                written=self._tree.to_display_path(places[index]) + ("/" if entry.is_directory else ""),
                line=first_line + entry.line_index,
                expected=self._tree.to_display_path(places[index]),
                is_sure=self._is_sure(entry, places[index]),
                tree_line=first_line,
            )

    def _is_sure(self, entry: DirectoryTreeEntry, place: str) -> bool:
        """An entry of several levels may start somewhere else. A tool's folders come and go as it runs."""
        is_tools_folder = entry.is_directory and "/." in f"/{self._tree.to_display_path(place)}"
        return self._tree.is_directory(paths.get_parent(place)) and not is_tools_folder

    def _places(self, entries: list[DirectoryTreeEntry]) -> dict[int, str]:
        """Return where each entry should be. Those below one that is missing are left out: they have one cause."""
        below: dict[int | None, list[DirectoryTreeEntry]] = defaultdict(list)
        for entry in entries:
            below[entry.parent_index].append(entry)
        places: dict[int, str] = {}
        folders: dict[int | None, str | None] = {None: self._best_folder(below[None], self._bases)}
        for index, entry in enumerate(entries):
            folder = folders.get(entry.parent_index)
            place = paths.join(folder, entry.name.lstrip("/")) if folder else None
            if place and self._exists(place):
                places[index] = place
                folders[index] = place if self._tree.is_directory(place) else None
            elif entry.parent_index is None and (root := self._root(entry, below[index])):
                folders[index] = root
            elif place:
                places[index] = place
        return places

    def _root(self, entry: DirectoryTreeEntry, children: list[DirectoryTreeEntry]) -> str | None:
        """Place a top entry: it is a folder further down, or the name of the repository itself."""
        if entry.name.startswith("~"):
            return None
        namesakes = [self._tree.from_display_path(path) for path in self._names.ending_in(entry.path)]
        return self._best_folder(children, namesakes or self._bases)

    def _best_folder(self, entries: list[DirectoryTreeEntry], folders: list[str]) -> str | None:
        """Return the folder that holds most of these entries, if it holds at least half."""

        def held(folder: str) -> int:
            return sum(1 for entry in entries if self._exists(paths.join(folder, entry.name.lstrip("/"))))

        best = max(folders, key=held)
        return best if entries and held(best) >= len(entries) / 2 else None

    def _exists(self, place: str) -> bool:
        return self._tree.resolve_path(place).kind != "missing"

    def _is_gone(self, entry: DirectoryTreeEntry, place: str) -> bool:
        if self._exists(place) or not paths.is_inside(place, self._tree.root):
            return False
        if (
            self._lookup.is_pattern(entry.name)
            or is_made_at_run_time(entry.name)
            or self._excuses.is_stand_in(entry.name)
        ):
            return False
        if self._excuses.says_absent(entry.comment) or self._lookup.is_provided(place):
            return False
        return not self._is_shorthand(entry, place)

    def _is_shorthand(self, entry: DirectoryTreeEntry, place: str) -> bool:
        """Trees leave out levels and extensions, and list several names on a line."""
        folder, name = paths.get_parent(place), paths.get_name(place)
        is_plain_name = not entry.name.endswith("/") and not paths.get_extension(name)
        if is_plain_name or entry.name.startswith(("@", "~")):
            return True
        return any(paths.is_inside(self._tree.from_display_path(real), folder) for real in self._names.ending_in(name))
