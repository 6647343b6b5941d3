"""Finds the plugins and skills that a repository publishes for others to install. They are not in its baseline."""

import re
from collections.abc import Iterator

from ctxlint.agents.claude_code.loader import plugins
from ctxlint.agents.claude_code.loader.hooks import sources as hooks
from ctxlint.agents.claude_code.loader.mcp import sources as mcp
from ctxlint.agents.claude_code.loader.output_styles import build_style_source
from ctxlint.agents.claude_code.loader.skills.entries import (
    build_body_source,
    build_listing_line_source,
    build_unlisted_source,
    read_skill,
)
from ctxlint.agents.claude_code.loader.skills.listing import format_full_line
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.loader.subagents import build_subagent_sources
from ctxlint.agents.claude_code.model.skill import Skill
from ctxlint.filesystem import paths
from ctxlint.model.context import PublishedPackage
from ctxlint.model.sources import UNKNOWN_SCOPE_BASE, Source, SourceKind

# Skills and plugins below these directories are fixtures or dependencies, and are not published.
_FIXTURE_DIRECTORY = re.compile(r"(?:^|/)(?:tests?|__tests__|_*fixtures_*|testdata|node_modules)/")


def load_published_packages(
    state: LoadState, loaded_paths: set[str], requested_paths: list[str]
) -> list[PublishedPackage]:
    """Return the packages published below the working directory, omitting standalone skills in `loaded_paths`.

    A SKILL.md in `requested_paths`, the files given on the command line, is included wherever it is.
    """
    packages = [_build_plugin_package(state, plugin) for plugin in read_published_plugins(state)]
    seen_paths = loaded_paths | {source.path for package in packages for source in package.sources}
    skill_files = [
        *_iter_published_files(state, "SKILL.md"),
        *(path for path in requested_paths if paths.get_name(path) == "SKILL.md"),
    ]
    packages += _load_standalone_skills(state, skill_files, seen_paths)
    return [package for package in packages if package.sources]


def _load_standalone_skills(state: LoadState, files: list[str], seen_paths: set[str]) -> list[PublishedPackage]:
    """Return a package for each directory of skills that belong to no plugin."""
    tree = state.tree
    sources_by_directory: dict[str, list[Source]] = {}
    for path in dict.fromkeys(files):
        directory, display_path = paths.get_parent(path), tree.to_display_path(tree.resolve_path(path).real_path)
        if display_path not in seen_paths and (
            skill := read_skill(state, path, state.get_directory_name(directory), SourceKind.SKILL)
        ):
            seen_paths.add(display_path)
            package_directory = directory if directory == tree.root else paths.get_parent(directory)
            sources_by_directory.setdefault(tree.to_display_path(package_directory), []).extend(
                _build_skill_sources(state, skill)
            )
    return [
        PublishedPackage("skills", name=package_directory, path=package_directory, sources=sources)
        for package_directory, sources in sources_by_directory.items()
    ]


def _iter_published_files(state: LoadState, file_name: str) -> Iterator[str]:
    for relative_path in state.tree.find_by_suffix(file_name):
        path = f"{state.tree.root}/{relative_path}"
        # A standalone skill in a hidden directory is the project's own, or another tool's copy.
        is_hidden = file_name == "SKILL.md" and "/." in f"/{relative_path}"
        if (
            not is_hidden
            and not _FIXTURE_DIRECTORY.search(relative_path)
            and paths.is_inside(path, state.environment.working_directory)
        ):
            yield path


def read_published_plugins(state: LoadState) -> list[plugins.Plugin]:
    """Read each published plugin through its marketplace entry, or through its manifest if no entry lists it."""
    published_plugins, listed_roots = [], set()
    for marketplace_file in _iter_published_files(state, plugins.MARKETPLACE_PATH):
        for entry, root in plugins.iter_marketplace_entries(
            state, marketplace_file.removesuffix(f"/{plugins.MARKETPLACE_PATH}")
        ):
            if root and paths.is_inside(root, state.tree.root):
                published_plugins.append(plugins.read_plugin(state, root, entry["name"], entry))
                listed_roots.add(root)
    roots = [
        path.removesuffix(f"/{plugins.PLUGIN_MANIFEST_PATH}")
        for path in _iter_published_files(state, plugins.PLUGIN_MANIFEST_PATH)
    ]
    published_plugins += [
        plugins.read_plugin(state, root, state.get_directory_name(root)) for root in roots if root not in listed_roots
    ]
    return list(filter(None, published_plugins))


def _build_skill_sources(state: LoadState, skill: Skill) -> list[Source]:
    if skill.unlisted_reason:
        return [build_unlisted_source(state, skill)]
    line = format_full_line(state, skill if skill.has_usable_alias else skill._replace(alias=""))
    if skill.path_patterns:
        listing_source = build_listing_line_source(state, skill, "on-read", "listed on reading its `paths`", line)
        return [
            source._replace(scope_base=UNKNOWN_SCOPE_BASE)
            for source in (listing_source, build_body_source(state, skill))
        ]
    return [
        build_listing_line_source(state, skill, "launch", "its line in the skill listing", line),
        build_body_source(state, skill),
    ]


def _build_plugin_package(state: LoadState, plugin: plugins.Plugin) -> PublishedPackage:
    skills = {skill.document.real_path: skill for skill in plugin.skills}.values()
    sources = [source for skill in skills for source in _build_skill_sources(state, skill)]
    sources += [source for agent in plugin.agents for source in build_subagent_sources(state, agent)]
    sources += [build_style_source(state, style, style.is_forced) for style in plugin.styles]
    for server in mcp.load_measured_servers(state, plugin.servers):
        sources += mcp.build_server_sources(
            state, server, mcp.ToolSearchMode(defers_schemas=True), server.tool_set.tools
        )
    sources += hooks.load_plugin_hook_sources(state, plugin)
    return PublishedPackage("plugin", name=plugin.name, path=state.tree.to_display_path(plugin.root), sources=sources)
