"""Groups stale references by cause, and formats one finding for each group."""

from collections import Counter
from collections.abc import Iterator

from ctxlint.checks.references.dead import Dead
from ctxlint.checks.references.new_names import Renames
from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree
from ctxlint.model.findings import Finding
from ctxlint.prose import format_name_list

_GROUPED_FROM = 4  # this many files of a folder that is still there make one finding
_NAMED = 8  # further references in one message


def findings_in(path: str, dead: list[Dead], tree: FileTree, renames: Renames) -> Iterator[Finding]:
    in_folder = Counter(paths.get_parent(one.expected) for one in dead if one.kind == "path")
    groups: dict[str, list[Dead]] = {}
    for one in sorted(dead, key=lambda one: (not one.is_sure, one.line)):
        is_crowded = "/" in one.expected and in_folder[paths.get_parent(one.expected)] >= _GROUPED_FROM
        groups.setdefault(_cause(one, tree, is_crowded), []).append(one)
    for first, *others in groups.values():
        message = _message(first, renames)
        if others:
            where = " from this tree" if first.kind == "entry" else ""
            message += (
                f" Also missing{where}: {format_name_list([_listed(other, renames) for other in others], _NAMED)}."
            )
        yield Finding(path, first.line, message, key=first.written, size=1 + len(others), is_demoted=not first.is_sure)


def _cause(dead: Dead, tree: FileTree, is_crowded: bool) -> str:
    if dead.kind == "command":
        return f"command {dead.written}"
    if dead.kind == "entry":
        return f"tree {dead.tree_line}"
    steps = paths.list_directories_down_to(tree.from_display_path(dead.expected), tree.root)
    topmost_missing = next((step for step in steps if tree.resolve_path(step).kind == "missing"), steps[-1])
    is_alone = topmost_missing == steps[-1]
    return paths.get_parent(topmost_missing) if is_alone and is_crowded else topmost_missing


def _message(dead: Dead, renames: Renames) -> str:
    if dead.kind == "command":
        name = dead.written.rpartition(" ")[2]
        verdict = "fails" if dead.is_sure else "may fail"
        return f"`{dead.written}` {verdict}: no {dead.expected} defines `{name}`. Correct the command."
    if likely := renames.of(dead.expected):
        return f"`{dead.written}` does not exist. Is it now `{likely}`?"
    if dead.is_sure:
        return f"`{dead.written}` does not exist. If it was moved or deleted, update this line."
    return f"`{dead.written}` is not in this repository. If it should be, correct the path."


def _listed(dead: Dead, renames: Renames) -> str:
    likely = renames.of(dead.expected)
    return f"`{dead.written}` (line {dead.line}, now `{likely}`)" if likely else f"`{dead.written}` (line {dead.line})"
