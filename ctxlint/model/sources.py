"""One piece of text that the agent can load."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Literal, NamedTuple

from ctxlint.model.document import Document
from ctxlint.model.findings import Span
from ctxlint.tokenizers import TokenCounter


class SourceKind(StrEnum):
    MEMORY = "memory"  # CLAUDE.md, CLAUDE.local.md or AGENTS.md
    IMPORT = "import"
    RULE = "rule"
    AUTO_MEMORY = "auto-memory"
    SKILL = "skill"
    COMMAND = "command"
    WORKFLOW = "workflow"
    SUBAGENT = "subagent"
    OUTPUT_STYLE = "output-style"
    MCP = "mcp"  # the names of a server's deferred tools
    MCP_TOOL = "mcp-tool"
    MCP_INSTRUCTIONS = "mcp-instructions"
    HOOK = "hook"  # a hook's output
    ATTACHMENT = "attachment"  # a file that is attached when a skill or command is invoked
    SETTING = "setting"  # a change that a setting makes to the agent's built-in prompt
    WRAPPER = "framing"  # the agent's own text around the project's text


MEMORY_KINDS = (SourceKind.MEMORY, SourceKind.RULE, SourceKind.IMPORT)
LISTED_KINDS = (SourceKind.SKILL, SourceKind.COMMAND, SourceKind.SUBAGENT)
MCP_KINDS = (SourceKind.MCP, SourceKind.MCP_TOOL, SourceKind.MCP_INSTRUCTIONS)

type LoadTrigger = Literal["launch", "on-prompt", "on-read", "on-invoke", "deferred", "never"]
UNKNOWN_SCOPE_BASE = "?"  # the `scope_base` of a published skill, which depends on the project that installs it
_HUMAN_DOCUMENT_PREFIXES = ("readme", "changelog", "changes", "history", "contributing", "license", "licence")


class Source(NamedTuple):
    """One piece of text, and when it loads. A skill has two sources: its listing line and its body."""

    kind: SourceKind
    name: str
    path: str  # symlinks resolved; empty for the agent's wrapper text
    trigger: LoadTrigger
    reason: str
    count_tokens: TokenCounter
    text: str = ""
    # In addition to those of `text`: a header, a line break, or all that a setting adds or removes.
    extra_tokens: int = 0
    document: Document | None = None
    root_file: str = ""  # the memory file or rule at the top of its import chain, which may be itself
    server: str = ""  # the MCP server that provides it
    plugin: str = ""  # the `enabledPlugins` key of the installed plugin that provides it
    wrapped_kind: SourceKind | None = None  # for wrapper text that loads only with other sources, their kind
    origin: Span | None = None  # the line that imports or configures it
    directory: str | None = None  # for a nested file, the directory in which any read loads it
    # For a file with `paths`, the directory that the patterns are relative to.
    scope_base: str | None = None

    @property
    def token_count(self) -> int:
        return self.extra_tokens + (self.count_tokens(self.text) if self.text else 0)

    @property
    def is_human_document(self) -> bool:
        return self.path.rpartition("/")[2].lower().startswith(_HUMAN_DOCUMENT_PREFIXES)

    def may_exceed_tokens(self, token_limit: int) -> bool:
        """Return whether `text` may have more than `token_limit` tokens. It always has fewer tokens than bytes."""
        return len(self.text.encode(errors="surrogatepass")) > token_limit


def count_launch_tokens(sources: Iterable[Source]) -> int:
    return sum(source.token_count for source in sources if source.trigger == "launch")
