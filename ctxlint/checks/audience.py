"""Classifies who reads and who writes a loaded file, which determines whether text may be removed from it."""

import re
from enum import IntEnum

from ctxlint.filesystem import paths
from ctxlint.filesystem.layout import FileLayout
from ctxlint.filesystem.tree import FileTree
from ctxlint.model.document import Document
from ctxlint.model.environment import ProjectEnvironment
from ctxlint.model.sources import Source, SourceKind
from ctxlint.parsers.markdown import has_generated_notice

_PROSE_SUFFIXES = (".md", ".mdc", ".mdx", ".markdown", ".txt", ".rst", ".adoc", "rules", "readme")
_BLOCK_MARKER_PATTERN = r"""(?ix)
      <!-- [^>]{0,40}? (?<![a-z]) (?: (?P<begin>begin|start) | end ) (?![a-z])       # <!-- tool:start -->
    | < (?: / | (?P<tag>) ) [\w-]+ - (?:guidelines|context|instructions) >           # <tool-guidelines>
"""


class Audience(IntEnum):
    """The readers of a file, ordered from the narrowest audience to the widest."""

    USER_IN_PROJECT = 1  # auto memory and the local memory file
    USER_IN_ALL_PROJECTS = 2  # files outside the repository, such as those in the home directory
    ONE_AGENT = 3  # the team's sessions with this agent
    AGENT_AND_HUMANS = 4  # an import outside the agent's directory, which people may open too
    ALL_AGENTS = 5  # AGENTS.md and its imports
    HUMANS = 6  # documentation for humans, such as a README


def classify_audience(environment: ProjectEnvironment, source: Source) -> Audience:
    tree, layout = environment.tree, environment.agent.layout
    if source.kind is SourceKind.AUTO_MEMORY or paths.get_name(source.path) == layout.local_memory_file:
        return Audience.USER_IN_PROJECT
    if not paths.is_inside(tree.from_display_path(source.path), tree.root):
        return Audience.USER_IN_ALL_PROJECTS
    return _classify_shared_file_audience(tree, layout, source)


def _classify_shared_file_audience(tree: FileTree, layout: FileLayout, source: Source) -> Audience:
    if source.is_human_document:
        return Audience.HUMANS
    if _is_agents_md(tree, source.path) or (source.origin and _is_agents_md(tree, source.origin.path)):
        return Audience.ALL_AGENTS
    if layout.is_in_config_directory(source.path) or paths.get_name(source.path) == layout.memory_file:
        return Audience.ONE_AGENT
    # A rule outside the agent's directory is a symlink's target, as in `.cursor/rules`, so another tool reads it.
    return Audience.AGENT_AND_HUMANS if source.kind is SourceKind.IMPORT else Audience.ALL_AGENTS


def _is_agents_md(tree: FileTree, path: str) -> bool:
    """Return whether `path` is the AGENTS.md of its directory or of the root, or the target of such a symlink."""
    real_path = tree.from_display_path(path)
    return any(
        tree.resolve_path(paths.join(directory, "AGENTS.md")).real_path == real_path
        for directory in (paths.get_parent(real_path), tree.root)
    )


def is_prose(source: Source) -> bool:
    """Return whether `source` is prose, and not an imported source code or data file."""
    return source.kind is not SourceKind.IMPORT or source.path.lower().endswith(_PROSE_SUFFIXES)


def is_generated_line(document: Document, line_number: int) -> bool:
    """Return whether a tool generates line `line_number` of `document`, and so would restore it after an edit.

    That is so if the file has a generated-file notice, or the line is between a begin marker and an end marker.
    """
    if has_generated_notice(document.lines):
        return True
    markers = list(re.finditer(_BLOCK_MARKER_PATTERN, "\n".join(document.lines[:line_number])))
    return bool(markers) and markers[-1].lastgroup in ("begin", "tag")
