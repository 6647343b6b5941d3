"""Detects fixtures: templates, test data, examples, vendored copies, and files that the project ships to others.

A directory's name only makes it a candidate. `templates/` holds a scaffold in one repository and a template engine
in another, so the directory's files and the text of its memory file decide.
"""

import re
from enum import Enum, auto
from functools import cache, cached_property

from ctxlint.filesystem import paths
from ctxlint.model.context import Context
from ctxlint.model.sources import Source, SourceKind
from ctxlint.parsers import json_text


class _CollectionKind(Enum):
    """What a directory's name suggests that it contains. Such a directory is called a collection."""

    TEMPLATES = auto()
    COPIES = auto()  # examples, test data, third-party code and old versions
    TESTS = auto()


# Each pattern must match a directory's whole name.
_COLLECTION_NAME_PATTERNS = {
    _CollectionKind.TEMPLATES: r"""(?xi)
          (?:.*[._-])? (?: templates? | scaffolds? | boilerplates? | starters? | skeletons? )   # app-template
        | (?: template | starter ) [_-] .+                                                      # template-react
        | scaffolding | blueprints | presets | 模板
    """,
    _CollectionKind.COPIES: r"""(?xi)
          (?:.*[._-])? (?: examples? | samples? | demos? | fixtures? ) _*                       # __fixtures__
        | (?: example | sample ) [_-] .+                                                        # sample-app
        | test [_-]? (?: data | projects? | repos? | outputs? | workspaces? ) | goldens? | __snapshots__
        | [._]? (?: vendor | vendored | (?:third|3rd) [_-]? party | archived? | backups? )
        | node_modules | site-packages | 示例
    """,
    _CollectionKind.TESTS: r"(?i)tests?|__tests__|e2e|evals?",
}
_TEST_SUITE_NAMES = ("unit", "integration", "e2e", "functional", "acceptance", "smoke", "helpers", "support", "utils")
_SOURCE_DIRECTORY_NAMES = {"src", "lib", "app", "apps", "internal", "pkg", "components", "features", "modules", "pages"}
# Their subdirectories are product code.
_WORKSPACE_DIRECTORY_NAMES = ("apps", "packages", "crates", "libs", "services")
_EXTENSION_DIRECTORY_NAMES = ("skills", "plugins")  # a skill named `templates` is not a template
_PROJECT_MARKERS = (
    *("package.json", "pyproject.toml", "Cargo.toml", "go.mod", "pom.xml", "build.gradle", "Gemfile", "composer.json"),
    *("pubspec.yaml", "cookiecutter.json", "copier.y", ".github"),
)
_NON_CODE_EXTENSIONS = ("", "md", "mdc", "txt", "json", "yaml", "yml", "toml")
_PLACEHOLDER_TITLE_PATTERN = r"""(?xi) \s* \#\ .* (?:
      (?<![`$]) \{\{ \s* [\w.]* (?: name | project | title )      # # {{ project_name }}
    | [\[<] (?: your [\ _-] )? project [\ _-] name [\]>]          # # [Project name]
)"""
_TEST_TOPIC_PATTERN = r"""(?xi)
      \A \s* \# .* (?: \b test(?:s|ing) \b | 测试 | テスト )             # in the title
    | \b (?: playwright | cypress | e2e | end-to-end | test\ suite ) \b
"""
_OPENING_LENGTH = 300


class FixtureDetector:
    """Classifies the files below the working directory. A file in `requested_paths` is never a fixture."""

    def __init__(self, context: Context, requested_paths: tuple[str, ...]) -> None:
        self._context, self._requested_paths = context, requested_paths
        self._layout = context.agent.layout
        self._tree, self._working_directory = context.environment.tree, context.environment.working_directory
        self._is_fixture_directory = cache(self._has_fixture_ancestor)

    def is_fixture(self, path: str) -> bool:
        """Return whether `path`, a display path, is in a fixture location and is not loaded by the project itself."""
        return (
            path not in self._requested_paths
            and self._is_in_fixture_location(path)
            and path not in self._project_loaded_paths
        )

    @cached_property
    def _project_loaded_paths(self) -> set[str]:
        """The files that the project itself loads, including symlink targets and imports in fixture directories."""
        loaded_paths = {source.path for source in self._context.sources if self._is_loaded_by_project(source)}
        return loaded_paths | self._context.skill_paths

    def _is_loaded_by_project(self, source: Source) -> bool:
        if source.trigger == "launch" or source.root_file in self._requested_paths:
            return True
        if source.trigger == "never":
            return False
        directory = source.directory if source.directory is not None else source.scope_base
        if directory is None:
            return not self._is_in_fixture_location(source.root_file or source.path)
        name = (
            self._layout.memory_file
            if source.kind in (SourceKind.MEMORY, SourceKind.IMPORT)
            else self._layout.rules_directory
        )
        return not self._is_in_fixture_location(
            self._tree.to_display_path(paths.join(self._tree.from_display_path(directory), name))
        )

    def _is_in_fixture_location(self, display_path: str) -> bool:
        path = self._tree.from_display_path(display_path)
        if paths.get_name(path) in self._layout.memory_files:
            directory = paths.get_parent(path).removesuffix(f"/{self._layout.config_directory}")
            return (
                self._is_in_skill(directory)
                or self._has_placeholder_title(directory)
                or self._is_fixture_directory(directory)
            )
        if display_path in self._package_directories:
            return self._is_fixture_directory(self._package_directories[display_path])
        relative_path = f"/{paths.make_relative(path, self._working_directory)}"
        agent_directories = "|".join(map(re.escape, (self._layout.config_directory, self._layout.plugin_directory)))
        if agent_directory := re.search(f"/(?:{agent_directories})/", relative_path):
            return self._is_fixture_directory(
                paths.join(self._working_directory, f".{relative_path[: agent_directory.start()]}")
            )
        return self._is_fixture_directory(paths.get_parent(path))

    @cached_property
    def _package_directories(self) -> dict[str, str]:
        """For each published file, its plugin's directory, or the directory that contains its skill."""
        packages = self._context.packages
        return {
            source.path: self._tree.from_display_path(package.path)
            for package in packages
            for source in package.sources
        }

    @cached_property
    def _marketplace_plugin_directories(self) -> set[str]:
        """The directories of the plugins in the project's own marketplace."""
        try:
            marketplace = json_text.parse_object(
                self._tree.read_text(paths.join(self._working_directory, self._layout.marketplace_file)) or "{}"
            )
        except json_text.JsonError:
            return set()
        sources = (json_text.get_nested(entry, "source") for entry in json_text.get_list(marketplace, "plugins"))
        return {paths.join(self._working_directory, source) for source in sources if isinstance(source, str)}

    def _list_ancestors(self, directory: str) -> list[str]:
        """Return the ancestors of `directory` below the working directory, from the top, ending with `directory`."""
        return (
            paths.list_directories_down_to(directory, self._working_directory)[1:]
            if paths.is_inside(directory, self._working_directory)
            else []
        )

    def _is_in_skill(self, directory: str) -> bool:
        """Return whether `directory` is part of a skill.

        A code package with a SKILL.md does not count unless it is below `skills/`: its memory file is for its
        developers.
        """
        return any(
            self._tree.is_file(f"{ancestor}/SKILL.md")
            and ("skills" in self._list_ancestor_names(ancestor) or not self._is_project_root(ancestor))
            for ancestor in self._list_ancestors(directory)
        )

    def _has_placeholder_title(self, directory: str) -> bool:
        return bool(
            self._list_ancestors(directory) and re.match(_PLACEHOLDER_TITLE_PATTERN, self._read_memory_text(directory))
        )

    def _list_ancestor_names(self, directory: str) -> list[str]:
        return [paths.get_name(ancestor) for ancestor in self._list_ancestors(directory)]

    def _has_fixture_ancestor(self, directory: str) -> bool:
        for ancestor in self._list_ancestors(directory):
            if "{{" in paths.get_name(ancestor):
                return True
            kind = _classify_directory_name(paths.get_name(ancestor))
            if (
                kind
                and not self._is_product_directory(ancestor, directory)
                and self._is_fixture_in_collection(ancestor, kind, directory)
            ):
                return True
        return False

    def _is_product_directory(self, ancestor: str, directory: str) -> bool:
        """Return whether `ancestor` of `directory` is a skill, plugin or workspace package, whatever its name."""
        parent_name = paths.get_name(paths.get_parent(ancestor))
        if parent_name in _EXTENSION_DIRECTORY_NAMES or (
            parent_name in _WORKSPACE_DIRECTORY_NAMES and self._is_project_root(ancestor)
        ):
            return True
        return any(
            paths.is_inside(plugin, ancestor) and paths.is_inside(directory, plugin)
            for plugin in self._marketplace_plugin_directories
        )

    def _is_fixture_in_collection(self, collection: str, kind: _CollectionKind, directory: str) -> bool:
        """Return whether `directory`, which is `collection` or is below it, is a fixture."""
        if kind is _CollectionKind.TESTS:
            return directory != collection and self._is_test_data(collection, directory)
        if directory == collection:
            is_guide = self._is_collection_guide(collection, directory)
            return not is_guide and (self._is_project_root(directory) or not self._is_code_directory(directory))
        if self._is_in_nested_project(collection, directory):
            return True
        if kind is _CollectionKind.TEMPLATES and self._is_collection_guide(collection, directory):
            return False
        return not (self._is_in_source_directory(collection) and self._has_code_files(directory))

    def _is_in_nested_project(self, collection: str, directory: str) -> bool:
        return ".gitignore" in self._tree.list_directory(directory) or any(
            map(self._is_project_root, paths.list_directories_down_to(directory, collection))
        )

    def _is_test_data(self, collection: str, directory: str) -> bool:
        """Return whether `directory` holds the input or output of tests, as opposed to a test suite."""
        is_suite = paths.get_name(directory) in _TEST_SUITE_NAMES or (
            self._has_code_files(directory) and not self._is_project_root(directory)
        )
        opening = self._read_memory_text(directory)[:_OPENING_LENGTH]
        is_about_tests = re.search(_TEST_TOPIC_PATTERN, opening) or self._is_collection_guide(collection, directory)
        return not is_suite and not is_about_tests

    def _is_code_directory(self, directory: str) -> bool:
        """Return whether `directory` has code files, or is in a source directory such as `src`.

        Code in its subdirectories does not count, because it may belong to the fixtures.
        """
        code_file_names = (
            name
            for name in self._tree.list_directory(directory)
            if paths.get_extension(name) not in _NON_CODE_EXTENSIONS
        )
        return any(code_file_names) or self._is_in_source_directory(directory)

    def _is_in_source_directory(self, collection: str) -> bool:
        return not _SOURCE_DIRECTORY_NAMES.isdisjoint(self._list_ancestor_names(collection))

    def _has_code_files(self, directory: str) -> bool:
        return any(
            paths.get_extension(file) not in _NON_CODE_EXTENSIONS for file in self._tree.list_files_below(directory)
        )

    def _is_project_root(self, directory: str) -> bool:
        """Return whether `directory` has a project marker. Names match by prefix, as in `package.json.tmpl`."""
        markers = (*_PROJECT_MARKERS, self._layout.mcp_file, self._layout.plugin_directory)
        return any(name.startswith(markers) for name in self._tree.list_directory(directory))

    def _is_collection_guide(self, collection: str, directory: str) -> bool:
        """Return whether the memory file in `directory` names `collection` early, or mentions its own path.

        A guide to the collection does so. A fixture does not refer to its own location.
        """
        text = self._read_memory_text(directory)
        name = re.escape(paths.get_name(collection))
        is_named = re.search(rf"(?ai)\b{name}\b", text[:_OPENING_LENGTH])
        return bool(is_named) or f"{paths.make_relative(directory, self._working_directory)}/" in text

    def _read_memory_text(self, directory: str) -> str:
        """Return the text of the longest memory file in `directory`, since one often only refers to the other."""
        return max((self._tree.read_text(f"{directory}/{name}") or "" for name in self._layout.memory_files), key=len)


@cache
def _classify_directory_name(name: str) -> _CollectionKind | None:
    return next((kind for kind, pattern in _COLLECTION_NAME_PATTERNS.items() if re.fullmatch(pattern, name)), None)
