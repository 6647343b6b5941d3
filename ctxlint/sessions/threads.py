"""The data extracted from a transcript: its requests and the events between them. It includes no prompt text."""

from enum import StrEnum
from sys import intern
from typing import NamedTuple

from ctxlint.sessions.usage import RequestUsage


class ThreadKind(StrEnum):
    """The type of a transcript file. A session's files are sorted by these values, so the main one is read first."""

    MAIN = "main"
    INTERNAL = "side"  # requests that Claude Code makes for itself, such as compactions
    SUBAGENT = "subagent"


class RetainedTextKind(StrEnum):
    MEMORY_FILE = "memory"
    SKILL_LISTING_ENTRY = "skill"
    MCP_SERVER = "server"
    LARGE_PASTE = "large-paste"
    LARGE_TOOL_RESULT = "large-tool-result"
    HOOK_OUTPUT = "hook"
    SKILL_BODY = "skill-body"


class OwnershipClaim(NamedTuple):
    """The evidence that a thread made a request. The strongest field comes first, so claims compare as tuples.

    A fork copies its parent's requests, and a side question replays them. The thread with the greatest claim is billed.
    """

    is_main_conversation: bool = False
    has_matching_session_id: bool = False  # the record's `requestSessionId` is the thread's session
    has_request_record: bool = False  # the file also has the `api-request` record


class ApiRequest:
    """One API request. All records that repeat it, in any file, map to the same object."""

    __slots__ = (
        "cache_miss_reason",
        "claim",
        "claude_code_version",
        "effort",
        "has_stop_reason",
        "is_compaction",
        "owner_thread",
        "preceding_events",
        "previous_request",
        "prompt_hash",
        "response_character_count",
        "start_time",
        "usage",
    )

    def __init__(
        self, usage: RequestUsage, start_time: float, owner_thread: TranscriptThread, claim: OwnershipClaim
    ) -> None:
        self.usage = usage
        self.start_time = start_time
        self.owner_thread = owner_thread  # the thread that is billed for the request
        self.claim = claim  # the claim of `owner_thread`
        # The nearest request among the record's ancestors; None after a compaction.
        self.previous_request: ApiRequest | None = None
        self.effort = ""
        self.claude_code_version = ""
        self.prompt_hash = ""  # of the tools and the system prompt; empty without an `api-request` record
        self.is_compaction = False
        # Without a stop reason, `usage.output_tokens` is a lower bound, and the response's length estimates the rest.
        self.has_stop_reason = False
        self.response_character_count = 0
        self.preceding_events = 0  # `SessionEvent` flags
        self.cache_miss_reason = ""  # as reported by the API

    @property
    def previous_context_tokens(self) -> int:
        return self.previous_request.usage.context_tokens if self.previous_request else 0


class RetainedText(NamedTuple):
    """Text that enters the context before the request at `request_index`, and is sent with every later request."""

    kind: RetainedTextKind
    name: str
    token_count: int
    request_index: int


class CompactionBoundary(NamedTuple):
    """A compaction that happened before the request at `request_index`."""

    uuid: str
    time: float
    is_automatic: bool
    tokens_before: int
    request_index: int


class TranscriptThread:
    """The data of one transcript file: a main conversation, a subagent, or Claude Code's internal requests."""

    def __init__(self, session_id: str, kind: ThreadKind, project_name: str, is_compaction: bool = False) -> None:
        self.session_id = session_id
        self.kind = kind
        self.project_name = project_name
        self.is_compaction = is_compaction  # older Claude Code versions write one file per compaction
        self.requests: list[ApiRequest] = []  # includes those that a fork copied from its parent
        self.retained_texts: list[RetainedText] = []
        self.compactions: list[CompactionBoundary] = []
        self.rewound_ranges: list[range] = []  # for each rewind, the indexes of the requests that it abandoned
        self.called_extensions: set[tuple[RetainedTextKind, str]] = set()  # skills and MCP servers
        self.server_names: dict[str, str] = {}  # from the normalized name in tool names to the configured name
        self.starts_with_clear = False
        self.reported_total_usd: float | None = None  # the running total that Claude Code recorded
        self.malformed_line_count = 0

    def add_retained_text(self, kind: RetainedTextKind, name: str, token_count: int) -> None:
        self.retained_texts.append(RetainedText(kind, intern(name), token_count, request_index=len(self.requests)))

    @property
    def compaction_indexes(self) -> list[int]:
        """The index of the first request after each compaction."""
        return [compaction.request_index for compaction in self.compactions]
