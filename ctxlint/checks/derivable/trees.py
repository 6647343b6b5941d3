"""Finds the entries of a directory tree that only name an existing file or directory."""

from ctxlint.checks.derivable.entries import DerivableList, get_first_code_line_index, is_redundant_caption
from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree
from ctxlint.parsers.file_trees import DirectoryTreeEntry, parse_directory_tree
from ctxlint.parsers.markdown import MarkdownBlock


def analyze_directory_tree(tree: FileTree, directories: list[str], block: MarkdownBlock) -> DerivableList | None:
    entries = [entry for entry in parse_directory_tree(block.content) if entry.path.strip(".…")]
    plain_entries = _select_entries_without_information(entries, block.content.split("\n"))
    if not plain_entries:
        return None
    # The first entry may represent the repository root, under any name.
    root_prefixes = ["", f"{entries[0].path}/"]
    existing_entries = max(
        (
            _select_existing_entries(tree, directory, root_prefix, plain_entries)
            for directory in directories
            for root_prefix in root_prefixes
        ),
        key=len,
    )
    return DerivableList(
        kind="directory tree",
        derived_from="the repository",
        advice="Remove them",
        line_indexes=[get_first_code_line_index(block) + entry.line_index for entry in entries],
        derivable_line_indexes=[get_first_code_line_index(block) + entry.line_index for entry in existing_entries],
    )


def _select_entries_without_information(
    entries: list[DirectoryTreeEntry], lines: list[str]
) -> list[DirectoryTreeEntry]:
    return [
        entry
        for entry in entries
        if is_redundant_caption(entry.comment, entry.path) and not _has_comment_on_next_line(lines, entry)
    ]


def _has_comment_on_next_line(lines: list[str], entry: DirectoryTreeEntry) -> bool:
    """Return whether the line after `entry` is a comment, which then describes `entry`."""
    return "".join(lines[entry.line_index + 1 : entry.line_index + 2]).lstrip(" \t│|").startswith(("#", "//"))


def _select_existing_entries(
    tree: FileTree, directory: str, root_prefix: str, entries: list[DirectoryTreeEntry]
) -> list[DirectoryTreeEntry]:
    """Return the `entries` whose path, without `root_prefix`, exists in `directory`."""
    entry_paths = ((entry, paths.join(directory, f"{entry.path}/".removeprefix(root_prefix))) for entry in entries)
    paths_in_repository = ((entry, path) for entry, path in entry_paths if paths.is_inside(path, tree.root))
    return [
        entry
        for entry, path in paths_in_repository
        if tree.resolve_path(path).kind in ("file", "directory", "submodule")
    ]
