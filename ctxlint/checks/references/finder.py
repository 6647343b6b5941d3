"""Finds the stale references in one Markdown file."""

from collections.abc import Iterator
from itertools import islice

from ctxlint.checks.references.dead import Dead
from ctxlint.checks.references.doubt import Doubt, Doubts
from ctxlint.checks.references.excuses import Excuses
from ctxlint.checks.references.lookup import Footing, Gone, Lookup, Names
from ctxlint.checks.references.mentions import Mention, find_mentions
from ctxlint.checks.references.scripts import Scripts
from ctxlint.checks.references.texts import Role, Text
from ctxlint.checks.references.trees import DrawnTrees
from ctxlint.config.options import Config
from ctxlint.filesystem.tree import FileTree
from ctxlint.parsers.markdown import MarkdownBlock

MAX_GONE = 300  # mentions that are judged in one file


class Finder:
    def __init__(self, tree: FileTree, names: Names, scripts: Scripts, text: Text, config: Config) -> None:
        self._scripts, self._text = scripts, text
        self._markdown = text.document.markdown
        self._describes_repository = text.role in (Role.MEMORY, Role.MOVED)
        self._lookup = Lookup(tree, names, text)
        self._doubts = Doubts(tree, names, text.role)
        self._excuses = Excuses(self._markdown, config)
        self._trees = DrawnTrees(tree, names, text, self._lookup, self._excuses)

    def dead(self) -> list[Dead]:
        entries = list(self._trees.dead()) if self._describes_repository else []
        in_trees = {entry.expected for entry in entries if entry.is_sure}
        found: dict[str, Dead] = {}  # each target once, at the first of its surest mentions
        for dead in sorted(self._dead_mentions(), key=lambda dead: (not dead.is_sure, dead.line)):
            if dead.expected not in in_trees:
                found.setdefault(dead.written, dead)
        return entries + list(found.values())

    def _dead_mentions(self) -> list[Dead]:
        suspects = list(islice(self._suspects(), MAX_GONE))
        meant = [(mention, dead) for mention, dead in suspects if dead and self._is_meant(mention)]
        excused = {mention for mention, _ in meant if self._is_absent_on_purpose(mention)}
        # What one line says to create, the others may name freely.
        explained = {mention.target for mention in excused}
        return [
            dead._replace(is_sure=False) if mention.target in explained else dead
            for mention, dead in meant
            if mention not in excused
        ]

    def _suspects(self) -> Iterator[tuple[Mention, Dead | None]]:
        """Yield each mention of something that is missing. It comes with None if that is not worth a word."""
        for mention in find_mentions(self._markdown.text, self._text.role):
            if mention.kind == "command":
                if dead := self._failing_command(mention):
                    yield mention, dead
            elif gone := self._lookup.gone(mention.kind, mention.target):
                yield mention, self._missing_file(mention, gone)

    def _line(self, mention: Mention) -> int:
        return self._markdown.first_line_number + self._markdown.get_line_index(mention.offset)

    def _block(self, mention: Mention) -> MarkdownBlock | None:
        """A link's definition is in none."""
        return self._markdown.get_block_at(self._markdown.get_line_index(mention.offset))

    def _failing_command(self, mention: Mention) -> Dead | None:
        lack = self._scripts.lacks(mention.target, self._text.bases)
        if not lack:
            return None
        # Commands are often shared between projects, so one that only speaks of a script may mean another's.
        block = self._block(mention)
        is_sure = lack.is_sure and (self._describes_repository or bool(block and block.is_code))
        return Dead("command", mention.target, self._line(mention), expected=lack.holder, is_sure=is_sure)

    def _missing_file(self, mention: Mention, gone: Gone) -> Dead | None:
        before, _ = self._excuses.around(mention)
        block = self._block(mention)
        doubt = self._doubts.of(mention, gone, before, is_in_block=bool(block and block.is_code))
        if doubt is Doubt.MUCH:
            return None
        is_sure = doubt is Doubt.NONE and not (block and self._excuses.may_be_made_up(mention, block))
        is_sure = is_sure and not self._is_in_folder_to_fill(mention, gone)
        return Dead("path", mention.target, self._line(mention), expected=gone.path, is_sure=is_sure)

    def _is_in_folder_to_fill(self, mention: Mention, gone: Gone) -> bool:
        """A missing folder for which the text gives a naming pattern, `specs/[name].md`, is yet to be filled."""
        folder, text = mention.target.rpartition("/")[0], self._markdown.text
        has_pattern = bool(folder) and any(f"{folder}/{opening}" in text for opening in "[<")
        return has_pattern and gone.footing is not Footing.FOLDER

    def _is_meant(self, mention: Mention) -> bool:
        """Whether it speaks of one certain file, and is no example."""
        excuses, block = self._excuses, self._block(mention)
        if mention.kind != "command" and excuses.is_stand_in(self._lookup.missing_part(mention.target)):
            return False
        return not block or not (excuses.is_out_of_place(mention, block) or excuses.is_example(mention, block))

    def _is_absent_on_purpose(self, mention: Mention) -> bool:
        block = self._block(mention)
        if not block or (mention.kind == "link" and self._describes_repository):
            return False
        return self._excuses.is_absent_on_purpose(mention, block)
