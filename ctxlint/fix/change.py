"""A planned change to one file."""

from typing import NamedTuple

from ctxlint.model.environment import ProjectEnvironment


class FileChange(NamedTuple):
    path: str  # symlinks resolved, and relative to the repository's root
    old_content: bytes | None  # None for a new file
    new_content: bytes | None  # None for a deleted file
    moved_from: str = ""  # for a new file, the path whose permissions it gets


def merge_changes(first: list[FileChange], second: list[FileChange]) -> list[FileChange]:
    """Return the changes that are equivalent to applying `first` and then `second`."""
    changes = {change.path: change for change in first}
    for change in second:
        changes[change.path] = changes.get(change.path, change)._replace(new_content=change.new_content)
    return list(changes.values())


def overlay_changes(environment: ProjectEnvironment, changes: list[FileChange]) -> ProjectEnvironment:
    """Return a copy of `environment` with `changes` applied in memory. Nothing is written to disk."""
    return environment.with_edits(
        {environment.tree.from_display_path(change.path): change.new_content for change in changes}
    )
