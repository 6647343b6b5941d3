"""Plans moves of Markdown files, and updates the paths in them and to them."""

import re

from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import MAX_READ_BYTES, FileTree
from ctxlint.fix.change import FileChange
from ctxlint.fix.references import find_ignored_referrers, find_referrers
from ctxlint.model.environment import ProjectEnvironment
from ctxlint.parsers.dialect import MarkdownDialect
from ctxlint.parsers.links import LinkTarget, find_link_targets, rebase_link_path, replace_link_targets
from ctxlint.parsers.markdown import Markdown

type Moves = dict[str, str]  # from each old real path to its new one
# A possible path outside a link: a word, or `<my notes.md>` in link syntax that is quoted as code.
_BARE_PATH = r"(?:(?<=\]\(<)|(?<=\]: <))([^<>\n#]+)|(?<![\w./@~%-])@?([\w./%-]*[\w/])"


def plan_moves(environment: ProjectEnvironment, requested_moves: Moves) -> list[FileChange]:
    """Return the file changes for those of `requested_moves` that overwrite no file and break no reference."""
    tree = environment.tree
    moves = {old: new for old, new in requested_moves.items() if _can_move(tree, old, new)}
    if not moves:
        return []
    referrers = find_referrers(tree, moves, map(tree.from_display_path, tree.files))
    # A symlink, a script, a setting or an ignored file is not rewritten, so its target cannot move.
    immovable = {old for old, files in referrers.items() if not all(_is_rewritable(tree, path) for path in files)}
    immovable.update(find_ignored_referrers(environment, moves))
    moves = {old: new for old, new in moves.items() if old not in immovable}
    changes = []
    for path in dict.fromkeys([*moves, *(path for old in moves for path in referrers.get(old, []))]):
        before = tree.file_system.read_bytes(path, MAX_READ_BYTES)
        after = _PathUpdater(tree, moves, path).update_content(before, environment.dialect)
        display_path = tree.to_display_path(path)
        if path in moves:
            changes.append(FileChange(tree.to_display_path(moves[path]), None, after, moved_from=display_path))
            changes.append(FileChange(display_path, before, None))
        elif after != before:
            changes.append(FileChange(display_path, before, after))
    return changes


def _can_move(tree: FileTree, old_path: str, new_path: str) -> bool:
    """Return whether `new_path` is free, git ignores neither path, and git filters both paths or neither."""
    if tree.file_system.is_creation_blocked(new_path) or tree.to_display_path(old_path) not in tree.files:
        return False
    return tree.file_system.has_filter(old_path) == tree.file_system.has_filter(new_path)


def _is_rewritable(tree: FileTree, path: str) -> bool:
    """Return whether `path` is a Markdown file and not a symlink."""
    return paths.get_extension(path) in ("md", "mdc", "mdx") and tree.resolve_path(path).real_path == path


class _PathUpdater:
    """Updates the paths in the file `real_path` for `moves`, each of which is from `NAME.md` into directory `NAME`."""

    def __init__(self, tree: FileTree, moves: Moves, real_path: str) -> None:
        self._tree, self._moves = tree, moves
        self._old_directory = paths.get_parent(real_path)
        self._new_directory = paths.get_parent(moves.get(real_path, real_path))

    def update_content(self, content: bytes, dialect: MarkdownDialect) -> bytes:
        markdown = Markdown(dialect, content.decode("utf-8", "surrogateescape"))
        links = find_link_targets(markdown)
        lines = (self._update_line(line, index, links.get(index, [])) for index, line in enumerate(markdown.lines))
        return "\n".join(lines).encode("utf-8", "surrogateescape")

    def _update_line(self, line: str, line_index: int, links: list[LinkTarget]) -> str:
        link_offsets = {offset for link in links for offset in range(link.start, link.end)}
        spans = (match.span(match.lastindex or 0) for match in re.finditer(_BARE_PATH, line))
        bare_paths = {
            LinkTarget(line_index, start, end, is_ambiguous=True)
            for start, end in spans
            if link_offsets.isdisjoint(range(start, end)) and re.search(r"\w\.\w|\w/", line[start:end])
        }

        def update_target(raw_target: str, target: LinkTarget) -> str:
            raw_path = re.split(r"[#?]", raw_target, maxsplit=1)[0]
            new_path = raw_path and self._update_path(raw_path, is_link=target not in bare_paths)
            return new_path + raw_target.removeprefix(raw_path)

        return replace_link_targets(line, [*links, *bare_paths], update_target)

    def _update_path(self, raw_path: str, is_link: bool) -> str:
        """Return the path that refers to the target of `raw_path` after the moves.

        A link is relative to its file's directory. Any other path is first tried relative to the repository root.
        """
        is_absolute = raw_path.startswith("/")
        if (is_absolute or not is_link) and (root_target := self._resolve_path(self._tree.root, raw_path)):
            return self._apply_target_move(raw_path, root_target)
        target = None if is_absolute else self._resolve_path(self._old_directory, raw_path)
        if not target:
            return raw_path
        path = self._apply_target_move(raw_path, target)
        if self._new_directory == self._old_directory:
            return path
        path = rebase_link_path(path, self._old_directory, self._new_directory)
        return path.removeprefix(f"../{paths.get_name(self._new_directory)}/") or "./"

    def _resolve_path(self, directory: str, raw_path: str) -> str | None:
        """Return the real path of `raw_path` in `directory`, or None if it is neither a file nor a directory."""
        real_path, kind = self._tree.resolve_path(
            paths.join(directory, paths.decode_percent_escapes(raw_path).lstrip("/"))
        )
        return real_path if kind in ("file", "directory") else None

    def _apply_target_move(self, raw_path: str, target: str) -> str:
        """Return `raw_path`, with `NAME.md` replaced by `NAME/<new file name>` if `target` moves."""
        if target not in self._moves:
            return raw_path
        return f"{raw_path.removesuffix('.md')}/{paths.get_name(self._moves[target])}"
