"""A plan, as data: which sections move to which files."""

from typing import Literal, NamedTuple

from ctxlint.parsers.outline import MarkdownSection
from ctxlint.slim.source_files import DestinationRoot, SectionNode, SourceFile

type DestinationKind = Literal["skill", "rule", "doc"]
# A section moves to a file, an existing rule gets `paths`, or an import becomes a pointer.
type EditKind = Literal["move", "scope", "pointer"]


class Move(NamedTuple):
    """A section that leaves the launch context with its subsections. Its heading stays, above a pointer."""

    file: SourceFile
    node: SectionNode
    kind: DestinationKind  # the preferred kind of destination
    confidence: float
    reason: str
    scope: tuple[str, ...] = ()
    edit: EditKind = "move"
    kept_imports: tuple[int, ...] = ()  # the line indexes of imports that must still load at launch
    kept_lines: frozenset[int] = frozenset()  # the line indexes that stay at launch only
    shared_lines: frozenset[int] = frozenset()  # the headings and lead-ins that both files need

    @property
    def section(self) -> MarkdownSection:
        return self.node.section

    @property
    def id(self) -> str:
        return self.file.get_section_id(self.section)

    @property
    def text(self) -> str:
        """The text that no longer loads at launch."""
        if self.edit != "move":
            return self.file.source.text
        if not self.kept_lines:
            return self.file.get_sent_text(self.section.body_start, self.section.end)
        lines, staying = self.file.document.markdown.lines, self.kept_lines | self.shared_lines
        indexes = range(self.section.body_start, self.section.end)
        return "\n".join(lines[index] for index in indexes if index not in staying)

    def contains(self, file: SourceFile, line_index: int) -> bool:
        return self.file.path == file.path and self.section.start <= line_index < self.section.end


class Destination(NamedTuple):
    """A file that loads on demand, and the sections that move into it."""

    kind: DestinationKind
    name: str
    path: str  # absolute, and possibly through a symlink
    moves: list[Move]
    when: str  # the opening words of its pointer
    description: str = ""  # of a skill
    scope: tuple[str, ...] = ()  # of a rule
    exists: bool = False  # an earlier run created it, and the sections are appended

    @property
    def edit(self) -> EditKind:
        return self.moves[0].edit

    @property
    def root(self) -> DestinationRoot:
        return self.moves[0].file.root


type Plan = list[Destination]


def list_moves(plan: Plan, *edits: EditKind) -> list[Move]:
    """Return the moves of `plan`: all of them, or those with one of `edits`."""
    return [move for destination in plan for move in destination.moves if not edits or move.edit in edits]
