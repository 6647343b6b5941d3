"""Records of what Claude Code skips, truncates or misparses. The loader creates them, and checks report them.

A diagnostic is identified by its `code`, `span` and `subject`. The value of a code is part of the fingerprints of
findings, so changing it closes and reopens users' alerts.
"""

from enum import StrEnum
from typing import NamedTuple

from ctxlint.agents.claude_code.model.hooks import HookDiagnostic
from ctxlint.model.findings import Span


class UnreadableFileCode(StrEnum):
    DANGLING_SYMLINK = "file-dangling"
    SYMLINK_LOOP = "file-loop"
    OUTSIDE_REPOSITORY = "file-outside"
    TEXT_LINK = "file-text-link"
    SPECIAL_FILE = "file-other"
    DIRECTORY = "file-folder"
    UNREADABLE = "file-unreadable"
    UNPARSED = "file-unparsed"
    TOO_LARGE = "file-too-large"


class UnreadableFile(NamedTuple):
    code: UnreadableFileCode
    span: Span
    subject: str = ""  # the target of a symlink
    error: str = ""
    max_bytes: int = 0  # bytes


class SkippedRuleCode(StrEnum):
    EXTERNAL = "rule-external"
    LINK_EXTENSION = "rule-link-extension"


class SkippedRule(NamedTuple):
    code: SkippedRuleCode
    span: Span
    subject: str = ""  # the file name of the symlink's target


class SkippedAgentsFileCode(StrEnum):
    OVERRIDDEN = "agents-off"


class SkippedAgentsFile(NamedTuple):
    code: SkippedAgentsFileCode
    span: Span
    text: str
    real_path: str
    overriding_file: str  # the Claude Code memory file that loads instead
    subject: str = ""


class SkippedImportCode(StrEnum):
    EXTENSION = "import-extension"
    EXTERNAL = "import-external"
    DEPTH = "import-depth"


class SkippedImport(NamedTuple):
    code: SkippedImportCode
    span: Span
    subject: str  # the raw path after `@`
    target: str


class UnexpectedImportCode(StrEnum):
    IN_LIST_CODE = "import-in-list-code"
    IN_SCOPED_RULE = "import-in-scoped-rule"
    FRAGMENT = "import-fragment"
    ENV_FILE = "import-env"


class UnexpectedImport(NamedTuple):
    """An import that loads in an unexpected situation, or loads more text than its author expects."""

    code: UnexpectedImportCode
    span: Span
    subject: str  # the raw path after `@`
    text: str = ""


class TruncationCode(StrEnum):
    MEMORY = "memory-cut"
    AUTO_MEMORY = "auto-memory-cut"
    DESCRIPTION = "description-cut"
    MCP = "mcp-text-cut"


class TruncatedText(NamedTuple):
    code: TruncationCode
    span: Span
    removed_text: str
    max_length: int  # characters
    original_length: int = 0  # characters before truncation
    subject: str = ""  # a tool or a server
    field_name: str = ""  # the truncated field of `subject`: its description or its instructions


class IgnoredJsonFileCode(StrEnum):
    SETTINGS = "settings-void"
    PLUGIN = "plugin-dropped"
    MCP = "mcp-file-void"
    SNAPSHOT = "snapshot-unreadable"


class IgnoredJsonFile(NamedTuple):
    """A JSON file that is ignored entirely because it is invalid."""

    code: IgnoredJsonFileCode
    span: Span
    error_message: str
    subject: str = ""


class McpServerCode(StrEnum):
    INVALID = "server-invalid"
    DISABLED_KEY = "server-disabled-key"
    VARIABLE = "server-variable"
    TOOL_DROPPED = "tool-dropped"
    STALE_SNAPSHOT = "snapshot-stale"


class McpServerDiagnostic(NamedTuple):
    code: McpServerCode
    span: Span
    subject: str  # the name of the server or tool, or the raw variable reference
    error_message: str = ""
    suggested_fix: str = ""  # the variable's name, or the command to run


class DenyRuleCode(StrEnum):
    MEMORY = "memory-denied"
    SKILL = "skill-denied"
    SERVER = "server-denied"


class DenyRuleDiagnostic(NamedTuple):
    """A deny rule that removes more or less text from the prompt than it appears to."""

    code: DenyRuleCode
    span: Span
    subject: str  # the rule
    denied_name: str  # the denied file, skill or server
    sent_text: str = ""  # the text that is sent despite the rule


class CostlySettingCode(StrEnum):
    TOOL_SEARCH_OFF = "tool-search-off"
    WORKFLOW_TOOL_GROWS = "workflow-tool-grows"


class CostlySetting(NamedTuple):
    code: CostlySettingCode
    span: Span
    subject: str
    token_count: int


class UnlistedEntryCode(StrEnum):
    SKILL_SHADOWED = "skill-shadowed"
    SUBAGENT_SHADOWED = "subagent-shadowed"
    SUBAGENT_SKIPPED = "subagent-skipped"
    MISSING_DESCRIPTION = "plugin-undescribed"


class UnlistedEntry(NamedTuple):
    """A skill, command or subagent that is omitted from the listing sent to the model."""

    code: UnlistedEntryCode
    span: Span
    subject: str = ""  # its name
    shadowing_path: str = ""  # the file that shadows it
    error_message: str = ""


class ListingOverflowCode(StrEnum):
    OVER_BUDGET = "listing-over"


class ListingOverflow(NamedTuple):
    """The skills whose descriptions are truncated or removed to fit the listing's budget. Sizes are in characters."""

    code: ListingOverflowCode
    span: Span
    names: list[str]
    paths: tuple[str, ...]
    removed_text: str
    description_width: int  # the width after truncation; 0 if only the names are listed
    excess_characters: int
    budget: int
    subject: str = ""


# Not a `type` alias, so that `typing.get_args` returns the members.
LoadDiagnostic = (
    UnreadableFile
    | SkippedRule
    | SkippedAgentsFile
    | SkippedImport
    | UnexpectedImport
    | TruncatedText
    | IgnoredJsonFile
    | McpServerDiagnostic
    | HookDiagnostic
    | DenyRuleDiagnostic
    | CostlySetting
    | UnlistedEntry
    | ListingOverflow
)
