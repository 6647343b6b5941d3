"""Checks a command against the package scripts, make targets and just recipes defined anywhere in a repository."""

import re
from functools import cache
from typing import NamedTuple

from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree
from ctxlint.parsers import json_text

_RECIPE_FILES = {"make": ("Makefile", "makefile", "GNUmakefile"), "just": ("justfile", "Justfile", ".justfile")}
# With any of these, a file may have targets that its text does not show.
_OPEN_ENDED = r"""(?mx) ^(?:
      -?include\b | import\b | mod\b | \.DEFAULT:
    | [^\s\#=]*[%$][^=\n]*:(?!=)                  # %.o: or $(TARGETS):
    | \$\((?:eval|foreach)
)"""
_TARGETS = r"(?m)^(?:alias +)?@?(\w[^:\n]*):"  # `build test:` names two
_SHARED = "add audit config create exec help info init install link outdated pack patch publish remove run unlink why"
_BUILT_IN = {
    "pnpm": f"""{_SHARED} approve-builds bin cache ci clean dedupe deploy dlx doctor env fetch import licenses list
        login ls patch-commit prune rb rebuild recursive rm root self-update setup store uninstall up update upgrade
        version view""",
    "yarn": f"""{_SHARED} autoclean bin cache check constraints dedupe dlx explain global import licenses list login
        node npm plugin rebuild search set unplug up upgrade upgrade-interactive version workspace workspaces""",
    "bun": f"{_SHARED} build ci pm repl rm test uninstall update upgrade",
}
# No package installs a program by one of these names.
_USUAL_SCRIPT = r"build|dev|start|test|lint|format|fmt|type-?check|check-types|check|clean|preview|watch|e2e|coverage"
# These may come with another package, or be named unlike their own.
_USUAL_PROGRAMS = (
    "tsc",
    "changeset",
    "ng",
    "svelte-kit",
    "nx",
    "biome",
    "vitest",
    "jest",
    "eslint",
    "prettier",
    "tsx",
    "turbo",
)
_DEPENDENCIES = ("dependencies", "devDependencies", "optionalDependencies", "bin")
# These run nothing but a script. The others fall back on an installed program, whose name no manifest need show.
_SCRIPTS_ONLY = ("npm run", "pnpm run", "make", "just")


class Lack(NamedTuple):
    holder: str  # the kind of file that should define it
    is_sure: bool


class _Known(NamedTuple):
    scripts: set[str]
    programs: set[str]  # what may be installed: the words in the names of dependencies, and in scripts


class Scripts:
    def __init__(self, tree: FileTree) -> None:
        self._tree = tree
        self._files = cache(self._find)
        self._known = cache(self._read)

    def lacks(self, command: str, bases: list[str]) -> Lack | None:
        """Judge `npm run NAME`, `pnpm NAME`, `make NAME` or the like."""
        runner, _, name = command.rpartition(" ")
        files = _RECIPE_FILES.get(runner, ("package.json",))
        known = self._known(files)
        if known is None or name in known.scripts:
            return None
        if name in _BUILT_IN.get(runner, "").split() or (runner.startswith("bun") and self._is_source_file(name)):
            return None
        if runner in _SCRIPTS_ONLY or ":" in name or re.fullmatch(_USUAL_SCRIPT, name):
            return Lack(files[0], is_sure=self._is_near(files, bases))
        return None if name in known.programs else Lack(files[0], is_sure=False)

    def _is_near(self, file_names: tuple[str, ...], bases: list[str]) -> bool:
        """Where such files lie only far below, the text is as likely about another project."""
        folders = {paths.get_parent(path) for path in self._files(file_names)}
        return any(folder in bases or paths.get_parent(folder) in bases for folder in folders)

    def _find(self, file_names: tuple[str, ...]) -> list[str]:
        return [self._tree.from_display_path(found) for name in file_names for found in self._tree.find_by_suffix(name)]

    def _is_source_file(self, name: str) -> bool:
        return "." in name or any(any(self._tree.find_by_suffix(f"{name}.{ending}")) for ending in ("ts", "js"))

    def _read(self, file_names: tuple[str, ...]) -> _Known | None:
        """Return every name that such files define here; None if that cannot be known."""
        read = _package if file_names == ("package.json",) else _recipes
        files = self._files(file_names)
        known = _Known(scripts=set(), programs=set())
        for file in files:
            found = read(self._tree.read_text(file) or "")
            if found is None:
                return None
            known.scripts.update(found.scripts)
            if file_names == _RECIPE_FILES["just"]:
                known.scripts.add(
                    paths.get_name(paths.get_parent(file))
                )  # `just docs` may run docs/justfile, as a module
            known.programs.update(found.programs)
        return known if files else None


def _package(text: str) -> _Known | None:
    try:
        manifest = json_text.parse_object(text)
    except json_text.JsonError:
        return None
    scripts = json_text.get_object(manifest, "scripts")
    packages = " ".join(name for key in _DEPENDENCIES for name in json_text.get_object(manifest, key))
    words = re.findall(r"[\w-]+", f"{packages} {packages.replace('-', ' ')} {list(scripts.values())}")
    return _Known(scripts=set(scripts), programs={*words, *_USUAL_PROGRAMS})


def _recipes(text: str) -> _Known | None:
    if re.search(_OPEN_ENDED, text):
        return None
    return _Known(scripts={name for names in re.findall(_TARGETS, text) for name in names.split()}, programs=set())
