"""Resolves a referenced path against each directory that it could be relative to, and detects missing paths."""

import re
from enum import Enum, auto
from functools import cache, cached_property
from itertools import dropwhile, islice
from typing import NamedTuple

from ctxlint.checks.references.mentions import MentionKind
from ctxlint.checks.references.patterns import has_wildcard, is_made_at_run_time, is_placeholder
from ctxlint.checks.references.texts import Role, Text
from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree

MAX_NAMESAKES = 50  # that are looked at
# An import of `a.js` finds `a.ts`, and a sample or a template stands for the file that is made from it.
_COMPILED_FROM = {"js": ("ts", "tsx"), "mjs": ("mts",), "css": ("scss", "less")}
_SAMPLE_MARKS = ("example", "sample", "template", "dist", "tmpl", "tpl", "j2", "jinja", "liquid", "hbs", "in")


class Footing(Enum):
    """How much of a path that is gone still stands. The more does, the surer it was meant for this repository."""

    FOLDER = auto()  # its own folder
    ROOTED = auto()  # its own folder, under a source root that the path leaves out
    TOP = auto()  # a folder further up
    INNER = auto()  # its first folder, but somewhere below the top, as under a source root
    NONE = auto()


class Gone(NamedTuple):
    path: str  # where it was expected, from the root
    footing: Footing
    may_be_shorthand: bool = False  # for a real path, of which it leaves out some folders


def may_exist(tree: FileTree, path: str) -> bool:
    return tree.resolve_path(path).kind != "missing" or tree.is_ignored(path, is_directory=True)


def without_dots(path: str) -> str:
    """Return `docs/api` for `../docs/api/`."""
    return re.sub(r"^(?:\.{0,2}/)+", "", path).rstrip("/")


class Names:
    """The names of all files and folders, so that most questions need no search."""

    def __init__(self, tree: FileTree) -> None:
        self._tree = tree
        # Many files ask about the same folders and extensions.
        self.ending_in, self.has_ending = cache(self._ending_in), cache(self._has_ending)

    @cached_property
    def _all(self) -> set[str]:
        folders, names = set(), set()
        for path in self._tree.files:
            folder, _, name = path.rpartition("/")
            folders.add(folder)
            names.add(name)
        return names.union(*(folder.split("/") for folder in folders if folder))

    @cached_property
    def _joined(self) -> str:
        return "/".join(self._all) + "/"

    def _ending_in(self, path: str) -> list[str]:
        """Return some of the files and folders whose path ends in these names."""
        return list(islice(self._tree.find_by_suffix(path), MAX_NAMESAKES)) if self.has(paths.get_name(path)) else []

    def has(self, name: str) -> bool:
        return name in self._all

    def has_path(self, ending: str) -> bool:
        return self.has(paths.get_name(ending)) and any(self._tree.find_by_suffix(ending))

    def _has_ending(self, ending: str) -> bool:
        return f"{ending}/" in self._joined


class Lookup:
    def __init__(self, tree: FileTree, names: Names, text: Text) -> None:
        self._tree, self._names = tree, names
        self._bases = list(dict.fromkeys(text.bases))
        self._is_skill = text.role is Role.SKILL
        self.gone = cache(self._gone)

    def _gone(self, kind: MentionKind, written: str) -> Gone | None:
        # A link says exactly where its file is, so a namesake elsewhere does not mend it.
        is_exact = kind in ("link", "attachment")
        inner = without_dots(paths.decode_percent_escapes(written))
        places = self._places_if_missing(written, inner, is_exact)
        if not places:
            return None
        first = self._tree.to_display_path(places[0])
        gone = Gone(first, Footing.FOLDER) if kind == "link" else self._expected(written, inner, places[0])
        if not gone or any(self.is_provided(path) for path in {*places, self._tree.from_display_path(gone.path)}):
            return None
        return gone if is_exact else self._unless_shorthand(inner, gone)

    def _places_if_missing(self, written: str, inner: str, is_exact: bool) -> list[str]:
        if not inner or (not is_exact and self._names.has_path(inner)):
            return []
        decoded = paths.decode_percent_escapes(written)
        places = self._missing_places(list(dict.fromkeys([decoded, written])))
        return [] if not places or self.is_pattern(decoded) or is_made_at_run_time(inner) else places

    def is_provided(self, path: str) -> bool:
        """Whether a missing path is ignored, or is made from a file beside it."""
        stem, _, extension = path.rpartition(".")
        sources = [f"{stem}.{source}" for source in _COMPILED_FROM.get(extension, ())]
        sources += [name for mark in _SAMPLE_MARKS for name in (f"{path}.{mark}", f"{stem}.{mark}.{extension}")]
        named = (source for source in sources if self._names.has(paths.get_name(source)))
        return may_exist(self._tree, path) or any(self._tree.is_file(source) for source in named)

    def is_pattern(self, written: str) -> bool:
        """A route's `[id]` is a real name, and so is a `YYYY` that some folder has."""
        return has_wildcard(written) or is_placeholder(self.missing_part(written))

    def missing_part(self, written: str) -> str:
        """Return a path from its first name that nothing here has. Only that part can be a placeholder."""
        return "/".join(dropwhile(self._names.has, without_dots(written).split("/")))

    def _missing_places(self, spellings: list[str]) -> list[str]:
        """Return each place in the repository that could be meant. None, if one exists or the first is outside."""
        tree = self._tree
        places = []
        for path in (paths.join(base, spelling.lstrip("/")) for base in self._bases for spelling in spellings):
            if paths.is_inside(path, tree.root):
                if tree.resolve_path(path).kind != "missing":
                    return []
                places.append(path)
            elif not places:
                return []
        return places

    def _expected(self, written: str, inner: str, first_place: str) -> Gone | None:
        tree = self._tree
        if "/" not in inner:
            return Gone(inner, Footing.NONE)
        if written.startswith("../") and not tree.is_directory(paths.get_parent(first_place)):
            return None  # it starts from a folder that the text has in mind
        top = inner.partition("/")[0]
        bases = self._bases[:1] if self._is_skill else self._bases
        anchored = [paths.join(base, inner) for base in bases if tree.is_directory(paths.join(base, top))]
        if self._is_skill and not anchored:
            return None
        return self._best_footing(inner, anchored)

    def _best_footing(self, inner: str, anchored: list[str]) -> Gone:
        tree = self._tree
        for path in anchored:
            if tree.is_directory(paths.get_parent(path)):
                return Gone(tree.to_display_path(path), Footing.FOLDER)
        folder, _, name = inner.rpartition("/")
        if holders := self._names.ending_in(folder):
            return Gone(f"{min(holders, key=len)}/{name}", Footing.ROOTED)
        if anchored:
            return Gone(tree.to_display_path(anchored[0]), Footing.TOP)
        top, _, rest = inner.partition("/")
        if holders := self._names.ending_in(top):
            return Gone(f"{min(holders, key=len)}/{rest}", Footing.INNER)
        return Gone(inner, Footing.NONE)

    def _unless_shorthand(self, inner: str, gone: Gone) -> Gone | None:
        """Shorthand is a real file's path with some folders left out, or the end of a real name."""
        *folders, name = inner.split("/")
        if not folders:
            return None if self._names.has_ending(name) else gone
        if not any(_holds_in_order(real, folders) for real in self._names.ending_in(name)):
            return gone
        if gone.footing is Footing.FOLDER and paths.get_extension(name):
            return gone  # its folder is there, so the file has rather moved down
        is_from_top = gone.footing in (Footing.FOLDER, Footing.TOP)
        return gone._replace(may_be_shorthand=True) if is_from_top else None


def _holds_in_order(real: str, folders: list[str]) -> bool:
    """Whether `crates/app-core/src/db.rs` has folders such as `core`."""
    remaining = iter(real.split("/")[:-1])
    return all(any(step.endswith(folder) for step in remaining) for folder in folders)
