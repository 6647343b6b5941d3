"""Lists the memory files that load at launch, with their sections and the restrictions on editing each."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ctxlint.config.options import Config
from ctxlint.filesystem import paths
from ctxlint.model.context import Context
from ctxlint.model.document import Document
from ctxlint.model.masking import SecretMasker
from ctxlint.model.sources import MEMORY_KINDS, Source, SourceKind
from ctxlint.parsers.characters import count_lines, trim_whitespace
from ctxlint.parsers.markdown import has_generated_notice
from ctxlint.parsers.outline import MarkdownSection, build_outline
from ctxlint.secrets.detection import find_secret_values, mask_secrets, mask_values
from ctxlint.slim.git_state import get_git_state, has_git_filter
from ctxlint.slim.protection import Protection
from ctxlint.slim.shared_files import find_external_loaders

MAX_SECTIONS = 1000
# These tools write the root memory files from the sources in their directory.
_GENERATOR_DIRECTORIES = (".ruler", ".rulesync")
# Any other hidden directory belongs to a tool, which writes the guides in it.
_TOOL_DIRECTORY = r"(?:^|/)(?:\.(?!claude/|agents?/|ai/|github/|cursor/|\.)[^/]+|node_modules|vendor|openspec)/"


class DestinationRoot(NamedTuple):
    """The directories to which a file's text can move, and still load for the same users."""

    directory: str  # the base of `paths` and of the paths in pointers
    config_directory: str  # takes its skills and rules
    is_user_scope: bool = False
    is_docs_only: bool = False  # for the local memory file: a user-scope skill or rule would load in every project
    repository: str | None = None  # for a user-scope file, its `GitState.tracking_repository`


class SectionNode(NamedTuple):
    """A section, with the sections above it. The title of a memory file is none of those: it names the project."""

    section: MarkdownSection
    parents: tuple[MarkdownSection, ...]


class SourceFile:
    def __init__(
        self, source: Source, document: Document, root: DestinationRoot, context: Context, masker: SecretMasker
    ) -> None:
        self.source, self.document, self.root = source, document, root
        self.path = document.path
        self._masker = masker
        self._layout = context.agent.layout
        self._environment, self._tree = context.environment, context.environment.tree

    @cached_property
    def is_markdown(self) -> bool:
        """Whether it is Markdown of a size that `slim` takes on."""
        if paths.get_extension(self.path) != "md" or self.document.markdown.is_too_large:
            return False
        return len(self.document.markdown.headings) <= MAX_SECTIONS

    @property
    def is_utf8(self) -> bool:
        return "\0" not in self.document.text and not self.document.first_invalid_line

    @cached_property
    def is_generated(self) -> bool:
        """Whether a tool would write the text back."""
        if has_generated_notice(self.document.lines):
            return True
        if self.source.kind is SourceKind.IMPORT:
            return bool(re.search(_TOOL_DIRECTORY, self.path.removeprefix("~/")))
        return any(self._tree.is_directory(f"{self.root.directory}/{name}") for name in _GENERATOR_DIRECTORIES)

    @property
    def is_editable(self) -> bool:
        """A README and generated text are cut only when the user names a section of them."""
        is_usable = self.is_markdown and self.is_utf8 and self.has_plain_name
        return is_usable and not self.is_generated and not self.source.is_human_document

    @cached_property
    def edit_restriction(self) -> str:
        """Why `slim` may not edit or quote the file, or "". This queries git, so test it last."""
        if has_git_filter(self._environment, self.document.real_path):
            return f"{self.path} may be encrypted by a git filter, which would not cover its text in another file"
        if self.root.is_user_scope:
            return ""
        loaders = self._environment.workspace.memoize(find_external_loaders)(
            self._tree, self._environment.agent, self.root.directory
        )
        if loader := loaders.get(self.document.real_path):
            return f"{loader} loads {self.path} too, and could not reach text that moves into this package"
        return ""

    @property
    def has_plain_name(self) -> bool:
        """Whether its path can be written in a pointer."""
        return self.path.isprintable() and "`" not in self.path

    @cached_property
    def is_agents_file(self) -> bool:
        agents = self._tree.resolve_path(f"{self.root.directory}/AGENTS.md").real_path
        return paths.get_name(self.path) == "AGENTS.md" or agents == self.document.real_path

    @property
    def is_main(self) -> bool:
        """Whether it is the project's manual, not a file on one subject."""
        return (
            self.source.kind is SourceKind.MEMORY
            or self.is_agents_file
            or paths.get_name(self.path) == self._layout.memory_file
        )

    @property
    def is_in_rules_directory(self) -> bool:
        """Such a file loads as a rule, even if an import brings it in first."""
        return self.source.kind is SourceKind.RULE or f"/{self._layout.rules_directory}/" in f"/{self.path}"

    @cached_property
    def protection(self) -> Protection:
        return Protection(self.document)

    @cached_property
    def outline(self) -> list[MarkdownSection]:
        return build_outline(self.document.markdown) if self.is_markdown else []

    @cached_property
    def title(self) -> MarkdownSection | None:
        """The heading over the whole file, if it has one."""
        return find_title(self.outline)

    @cached_property
    def sections(self) -> list[SectionNode]:
        return list(iter_section_nodes(self.outline, self.is_main))

    @cached_property
    def whole_file_node(self) -> SectionNode:
        """The whole file as one section, for an edit that leaves it where it is."""
        heading = self.title.heading if self.title else paths.get_name(self.path)
        end = len(self.document.markdown.text.rstrip().split("\n"))
        return SectionNode(
            MarkdownSection(heading, level=0, start=0, body_start=0, intro_end=0, end=end, children=self.outline), ()
        )

    def get_line_number(self, line_index: int) -> int:
        return self.document.markdown.first_line_number + line_index

    def get_section_id(self, section: MarkdownSection) -> str:
        return f"{self.path}:{self.get_line_number(section.start)}"

    @cached_property
    def _secrets(self) -> frozenset[str]:
        return find_secret_values(self.document.text) | self._masker.secret_values

    def mask_secrets(self, text: str) -> str:
        """Return a piece of the file, without the credentials that the file holds."""
        return mask_secrets(mask_values(text, self._secrets))

    def get_sent_text(self, start: int, end: int) -> str:
        """Return the text of the lines from `start` to `end` that the agent sends."""
        return "\n".join(self.document.markdown.get_sent_lines(start, end))


def find_title(outline: list[MarkdownSection]) -> MarkdownSection | None:
    return outline[0] if outline and (len(outline) == 1 or outline[0].level == 1) else None


def is_title(section: MarkdownSection, outline: list[MarkdownSection]) -> bool:
    """A memory file may have two titles, such as "CLAUDE.md" and then the project's name."""
    is_second = len(outline) == 2 and section is outline[1] and section.level == 1 and bool(section.children)
    return section is find_title(outline) or is_second


def iter_section_nodes(outline: list[MarkdownSection], is_main: bool) -> Iterator[SectionNode]:
    def walk(section: MarkdownSection, parents: tuple[MarkdownSection, ...]) -> Iterator[SectionNode]:
        yield SectionNode(section, parents)
        for child in section.children:
            yield from walk(child, () if is_main and is_title(section, outline) else (*parents, section))

    for top in outline:
        yield from walk(top, ())


def get_launch_real_paths(context: Context) -> set[str]:
    return {document.real_path for source, document in context.iter_memory_documents() if source.trigger == "launch"}


def count_launch_lines(context: Context) -> int:
    return sum(
        count_lines(trim_whitespace(source.text))
        for source in context.get_launch_sources()
        if source.kind in MEMORY_KINDS
    )


def list_source_files(context: Context, config: Config) -> list[SourceFile]:
    """Return the project's files or, in user scope, the user's. Text never moves from one to the other."""
    loaded = [source for source in context.get_launch_sources() if source.kind in MEMORY_KINDS]
    roots = {source.root_file: source for source in loaded if source.kind is not SourceKind.IMPORT}
    masker = SecretMasker.from_sources(context.get_launch_sources())
    files = []
    for source in loaded:
        root = _find_destination_root(context, roots.get(source.root_file, source), source)
        if root and source.document and not config.is_excluded(source.path):
            files.append(SourceFile(source, source.document, root, context, masker))
    return files


def _find_destination_root(context: Context, root_source: Source, source: Source) -> DestinationRoot | None:
    environment, tree = context.environment, context.environment.tree
    root_path, layout = tree.from_display_path(root_source.name), context.agent.layout
    if environment.is_user_scope:
        root = _find_user_root(context, root_path)
        if not root or _is_project_file(context, source, root):
            return None
        return root._replace(
            repository=get_git_state(environment, tree.from_display_path(source.path)).tracking_repository
        )
    if layout.is_user_scope_file(root_source.name):
        return None
    owner_directory, separator, _ = root_path.partition(f"/{layout.config_directory}/")
    directory = owner_directory if separator else paths.get_parent(root_path)
    if not paths.is_inside(environment.working_directory, directory):  # a rule that is a link to a file elsewhere
        directory = tree.root
    return DestinationRoot(directory, f"{directory}/{layout.config_directory}")


def _is_project_file(context: Context, source: Source, root: DestinationRoot) -> bool:
    """A user-scope file may import a project file. The user's own directory stays user-scope if git tracks it."""
    environment, tree = context.environment, context.environment.tree
    is_dotfiles = paths.is_inside(tree.resolve_path(root.config_directory).real_path, tree.root)
    if is_dotfiles or not environment.in_git or source.path not in tree.files:
        return False
    listing = environment.workspace.get_file_list(paths.to_native(tree.root), environment.in_git)
    return paths.get_name(source.path) not in context.agent.layout.user_scope_files or listing.is_tracked(source.path)


def _find_user_root(context: Context, root: str) -> DestinationRoot | None:
    tree, user = context.environment.tree, context.agent.get_user_directory(context.environment)
    assert user
    if context.agent.layout.is_user_scope_file(root):
        return DestinationRoot(context.environment.working_directory, user, is_user_scope=True, is_docs_only=True)
    directories = (user, tree.resolve_path(user).real_path, tree.resolve_path(f"{user}/rules").real_path)
    is_users = any(paths.is_inside(root, directory) for directory in directories)
    return DestinationRoot(context.environment.working_directory, user, is_user_scope=True) if is_users else None
