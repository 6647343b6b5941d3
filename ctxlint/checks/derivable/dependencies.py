"""Finds list entries that only name a package that a manifest already declares."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any
lazy import tomllib

from ctxlint.checks.derivable.entries import (
    DerivableList,
    ListEntry,
    build_derivable_list,
    extract_list_entries,
    is_redundant_caption,
)
from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree
from ctxlint.parsers import json_text
from ctxlint.parsers.markdown import MarkdownBlock

_DEPENDENCY_HEADING = r"(?i)dependenc|stack|technolog|librar|packages|crates|依赖|依存|技术栈|技術"
_MANIFESTS = ("package.json", "composer.json", "pyproject.toml", "Cargo.toml", "requirements.txt", "go.mod")
_DEPENDENCY_TABLE_KEY = r"(?i)dependenc|^require"  # devDependencies, optional-dependencies, require-dev
_PACKAGE_NAME = r"@?[A-Za-z][\w./-]*"
# A package's purpose, as in "zod: schema validation", is common knowledge.
_MAX_PURPOSE_WORDS = 2
_VERSION = r"\bv?\d[\w.]*"


class DependencyListAnalyzer:
    def __init__(self, tree: FileTree, directories: list[str]) -> None:
        self._tree, self._directories = tree, directories

    def analyze_section(self, headings: list[str], blocks: list[MarkdownBlock]) -> DerivableList | None:
        if not any(re.search(_DEPENDENCY_HEADING, heading) for heading in headings):
            return None
        entries = extract_list_entries(blocks)
        files = {item.line_index: file for item in entries if (file := self._find_declaring_manifest(item))}
        return build_derivable_list("list of dependencies", entries, files, advice="Remove them")

    def _find_declaring_manifest(self, item: ListEntry) -> str | None:
        """Return the manifest that declares the package in `item`, or None if `item` adds information."""
        names = [
            name
            for name in re.findall(_PACKAGE_NAME, item.text)
            if _normalize_package_name(name) in self._manifests_by_package
        ]
        caption = re.sub(_VERSION, "", item.comment + item.text)
        if names and is_redundant_caption(caption, " ".join(names), _MAX_PURPOSE_WORDS):
            return self._manifests_by_package[_normalize_package_name(names[0])]
        return None

    @cached_property
    def _manifests_by_package(self) -> dict[str, str]:
        manifests: dict[str, str] = {}
        for path in (paths.join(directory, name) for directory in self._directories for name in _MANIFESTS):
            if text := self._tree.read_text(path):
                for package in _parse_package_names(paths.get_extension(path), text):
                    manifests.setdefault(_normalize_package_name(package), self._tree.to_display_path(path))
        return manifests


def _normalize_package_name(name: str) -> str:
    """Return `name` in a form in which `Next.js` equals `next`, and `serde-json` equals `serde_json`."""
    return name.lower().rstrip(".").removesuffix(".js").replace("_", "-")


def _parse_package_names(extension: str, text: str) -> list[str]:
    """Return the package names in the manifest `text`, or an empty list if it cannot be parsed."""
    if extension not in ("json", "toml"):
        return re.findall(rf"(?m)^\s*(?:require )?({_PACKAGE_NAME})", text)
    try:
        manifest = json_text.parse_object(text) if extension == "json" else tomllib.loads(text)
    except json_text.JsonError, ValueError, RecursionError:
        return []
    return [] if json_text.is_too_deep(manifest) else list(_iter_package_names(manifest, is_dependency_table=False))


def _iter_package_names(value: Any, is_dependency_table: bool) -> Iterator[str]:
    """Yield the package names in the parsed manifest `value`.

    In a dependency table, they are the keys, or the start of each string of a list, as in `httpx>=0.27`.
    """
    if isinstance(value, list) and is_dependency_table:
        yield from (
            name[0]
            for requirement in value
            if isinstance(requirement, str) and (name := re.match(_PACKAGE_NAME, requirement))
        )
    elif isinstance(value, dict):
        for key, child in value.items():
            if not is_dependency_table:
                yield from _iter_package_names(child, is_dependency_table=bool(re.search(_DEPENDENCY_TABLE_KEY, key)))
            elif isinstance(child, list):  # a group, such as `dev`
                yield from _iter_package_names(child, is_dependency_table=True)
            else:
                yield key
