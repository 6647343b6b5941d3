"""What the agent loads from a project, when and why."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from ctxlint.model.agent import Agent, ModelInfo
from ctxlint.model.document import Document
from ctxlint.model.environment import ProjectEnvironment
from ctxlint.model.reads import ReadFinder
from ctxlint.model.request import LoadRequest
from ctxlint.model.sources import MEMORY_KINDS, Source, SourceKind, count_launch_tokens
from ctxlint.tokenizers import TokenCounter

type UnmeasuredKind = Literal["file", "unfetched", "import", "imports", "setting", "mcp", "plugin", "hook"]


class UnmeasuredItem(NamedTuple):
    """Something that loads, or may load, and whose tokens cannot be counted."""

    kind: UnmeasuredKind
    name: str
    reason: str
    subject: str  # its identity across revisions: a path, a server's name or a hook's command


class PublishedPackage(NamedTuple):
    """A plugin or a directory of skills that the repository publishes. Its tokens load only where it is installed."""

    kind: Literal["plugin", "skills"]
    name: str
    path: str
    sources: list[Source]

    @property
    def token_count(self) -> int:
        return count_launch_tokens(self.sources)


class TokenTotals(NamedTuple):
    """The tokens that load at launch, by origin: the agent's built-in prompt, the project, and user scope."""

    builtin: int
    project: int
    user: int = 0

    @property
    def baseline(self) -> int:
        return self.builtin + self.project + self.user


class Context(NamedTuple):
    """Everything that the agent loads in one `ProjectEnvironment`, with the loader's diagnostics."""

    environment: ProjectEnvironment
    model: ModelInfo
    tokenizer: str
    count_tokens: TokenCounter
    totals: TokenTotals
    # The token count of each part of the built-in prompt, in an empty project.
    builtin_parts: Mapping[str, int]
    sources: list[Source]
    read_sources: list[Source]  # the sources that the files of `--read` load, in order
    find_reads: ReadFinder
    packages: list[PublishedPackage]
    # What the agent skips, truncates or misparses, in records that only its own rules read.
    diagnostics: Sequence[object]
    unmeasured: list[UnmeasuredItem]
    oversized_paths: list[str]  # the files that the agent skips for their size
    lossy_hook_names: set[str]  # the hooks whose output the agent discards or truncates
    skill_paths: set[str]  # the paths of the skills that the agent knows at launch, listed or not
    remaining_listing_budget: int  # the columns left in the skill listing; negative when it is over its budget
    config_texts: Mapping[str, str]  # the text of each settings and MCP file that was read, by path
    snapshot_files: list[str]
    add_subagent_requests: Callable[[list[Source]], list[Source]]
    agent_state: object  # data that only the agent's own package reads
    base: Context | None = None  # the same project at the revision of `--since`

    @property
    def agent(self) -> Agent:
        return self.environment.agent

    def with_subagent_requests(self) -> Context:
        """Return a copy in which each subagent's body counts as its whole first request. This is slow."""
        return self._replace(sources=self.add_subagent_requests(self.sources))

    def get_launch_sources(self) -> list[Source]:
        return [source for source in self.sources if source.trigger == "launch"]

    def get_all_sources(self) -> list[Source]:
        """Return the project's sources, followed by those of its published packages."""
        return self.sources + [source for package in self.packages for source in package.sources]

    def iter_documents(self, *kinds: SourceKind) -> Iterator[tuple[Source, Document]]:
        """Yield the first source and the document of each file of one of `kinds`, including published files."""
        seen_paths = set()
        for source in self.get_all_sources():
            if source.document and source.kind in kinds and source.path not in seen_paths:
                seen_paths.add(source.path)
                yield source, source.document

    def iter_memory_documents(self) -> Iterator[tuple[Source, Document]]:
        """Yield the source and the document of each memory file, rule and import that can load."""
        return (
            (source, document) for source, document in self.iter_documents(*MEMORY_KINDS) if source.trigger != "never"
        )

    def get_diagnostics[T](self, diagnostic_type: type[T]) -> list[T]:
        return [diagnostic for diagnostic in self.diagnostics if isinstance(diagnostic, diagnostic_type)]

    @property
    def model_and_version(self) -> str:
        """The model's id, and the release of the agent that the token counts are modelled on."""
        return f"{self.model.id}, {self.agent.display_name} {self.agent.get_version()}"

    @property
    def assumptions(self) -> list[str]:
        """One sentence for each assumption that the token counts depend on."""
        sentences = [self.model.assumption] if self.model.assumption else []
        if self.tokenizer != self.model.tokenizer:
            sentences.append(
                f"{self.agent.display_name}'s built-in prompt was measured in {self.model.tokenizer} tokens; "
                f"the project's text is counted in {self.tokenizer} tokens."
            )
        return sentences


def load_context(environment: ProjectEnvironment, request: LoadRequest) -> Context:
    """Return everything that the agent of `environment` loads for `request`."""
    return environment.agent.load_context(environment, request)
