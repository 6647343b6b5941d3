"""Rewrites the links and imports that a move affects, so that they keep their targets."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from urllib.parse import quote, unquote

from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree
from ctxlint.model.document import Document
from ctxlint.parsers.links import find_link_targets, rebase_link_path, replace_link_targets
from ctxlint.slim.rewrite.layout import OutputFile, SourceLine

_HTML_ANCHOR = r"""<a\s+(?:id|name)=["']([^"'\s]+)"""
_NOT_RELATIVE = r"[\w+.-]+:|//|[~${]"
_LOOKS_LIKE_A_PATH = r"[^\x80-\U0010ffff]*(?:/|\.[a-z]{1,5}$)|.*\.md$"


def _to_anchor(heading: str) -> str:
    """Return GitHub's anchor for a heading."""
    text = re.sub(r"\]\([^)]*\)", "", heading).strip().lower()
    return re.sub(r"[^\w -]", "", text).replace(" ", "-")


def _to_unique_anchors(headings: list[str]) -> list[str]:
    """A heading that repeats gets `-1`, `-2` and so on."""
    seen: Counter[str] = Counter()
    anchors = []
    for name in map(_to_anchor, headings):
        anchors.append(f"{name}-{seen[name]}" if seen[name] else name)
        seen[name] += 1
    return anchors


def _get_headings(document: Document) -> dict[int, str]:
    return {block.start: block.content for block in document.markdown.blocks if block.kind == "heading"}


def _get_anchors(document: Document) -> dict[int, str]:
    headings = _get_headings(document)
    return dict(zip(headings, _to_unique_anchors(list(headings.values())), strict=True))


def _iter_html_anchors(output: OutputFile) -> Iterator[tuple[str, str]]:
    """Yield the old file and the name of each `<a id="...">` that moves."""
    for line in [] if output.original else output.lines:
        if isinstance(line, SourceLine) and not line.is_copy:
            yield from ((line.file.document.real_path, name) for name in re.findall(_HTML_ANCHOR, line.text))


class Relinker:
    def __init__(self, tree: FileTree, outputs: list[OutputFile]) -> None:
        self._tree = tree
        self._links = cache(find_link_targets)
        headings, old_anchors = cache(_get_headings), cache(_get_anchors)
        # For each old file and anchor, the new file and anchor.
        self._anchors: dict[tuple[str, str], tuple[str, str]] = {}
        for output in outputs:
            lines = [
                line
                for line in output.lines
                if isinstance(line, SourceLine) and line.line_index in headings(line.file.document)
            ]
            new_anchors = _to_unique_anchors(
                [(line.title_prefix or "") + headings(line.file.document)[line.line_index] for line in lines]
            )
            for (file, line_index, is_copy, _), anchor in zip(lines, new_anchors, strict=True):
                old = file.document.real_path, old_anchors(file.document)[line_index]
                if not is_copy or old not in self._anchors:  # a copy counts only if the heading is nowhere else
                    self._anchors[old] = output.real_path, anchor
            self._anchors |= {
                (real_path, anchor.lower()): (output.real_path, anchor)
                for real_path, anchor in _iter_html_anchors(output)
            }

    def rewrite_links(self, document: Document, line_index: int, new_file: str) -> str:
        """Return a line with its links as they should read in `new_file`."""
        return replace_link_targets(
            document.markdown.lines[line_index],
            self._links(document.markdown).get(line_index, []),
            lambda raw_target, target: self._rewrite_target(
                raw_target, document.real_path, new_file, target.is_ambiguous
            ),
        )

    def _rewrite_target(self, raw_target: str, old_file: str, new_file: str, is_ambiguous: bool) -> str:
        if not raw_target or re.match(_NOT_RELATIVE, raw_target):
            return raw_target
        path, mark, fragment = raw_target.partition("#")
        start = self._tree.root if path.startswith("/") else paths.get_parent(old_file)
        real_path, kind = self._tree.resolve_path(paths.join(start, unquote(path).lstrip("/")) if path else old_file)
        if moved := self._link_to_moved_heading(real_path, fragment, new_file, is_absolute=path.startswith("/")):
            return moved
        is_real = kind == "file" if is_ambiguous else kind != "missing" or re.match(_LOOKS_LIKE_A_PATH, path)
        is_same_directory = paths.get_parent(new_file) == paths.get_parent(old_file) and path
        if not is_real or path.startswith("/") or new_file == old_file or is_same_directory:
            return raw_target
        path = path or quote(paths.get_name(old_file))
        return rebase_link_path(path, paths.get_parent(old_file), paths.get_parent(new_file)) + mark + fragment

    def _link_to_moved_heading(self, file: str, fragment: str, from_file: str, is_absolute: bool) -> str | None:
        """Return the link to a heading that has a new file or a new anchor."""
        anchor = unquote(fragment).lower()
        new_file, new_anchor = self._anchors.get((file, anchor), (file, anchor))
        if (new_file, new_anchor) == (file, anchor):
            return None
        path = (
            f"/{self._tree.to_display_path(new_file)}"
            if is_absolute
            else paths.make_relative(new_file, paths.get_parent(from_file))
        )
        return f"{'' if new_file == from_file else quote(path)}#{fragment if new_anchor == anchor else new_anchor}"

    def rewrite_imports(self, line: str, document: Document, line_index: int, import_base: str) -> str:
        """Return `line` with its imports made relative to `import_base`."""
        directory = paths.get_parent(document.real_path)
        for reference in dict.fromkeys(document.imports) if "@" in line and import_base != directory else []:
            target = paths.join(directory, reference.path)
            if (
                reference.line_index == line_index
                and not reference.path.startswith(("/", "~"))
                and self._tree.is_file(target)
            ):
                after_path = reference.raw_path.removeprefix(reference.path.replace(" ", "\\ "))
                new = f"@{document.dialect.format_import(paths.make_relative(target, import_base))}{after_path}"
                line = re.sub(rf"@{re.escape(reference.raw_path)}(?![\w/])", new.replace("\\", "\\\\"), line)
        return line
