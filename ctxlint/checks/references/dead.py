"""Defines the record of one stale reference: a path, directory tree entry or command that does not exist."""

from typing import Literal, NamedTuple


class Dead(NamedTuple):
    kind: Literal["path", "entry", "command"]  # an entry is one of a directory tree
    written: str
    line: int
    expected: str  # its path from the root; for a command, the kind of file that should define it
    is_sure: bool  # if not, it is only worth a look
    tree_line: int = 0  # for an entry, where its tree starts
