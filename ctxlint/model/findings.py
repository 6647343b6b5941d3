"""What ctxlint reports: findings, and suggestions to move sections."""

from typing import Literal, NamedTuple

type Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")


class Span(NamedTuple):
    """A line of a file. `line` counts from 1."""

    path: str
    line: int = 1


class TextEdit(NamedTuple):
    """A fix that replaces the first occurrence of `old_text` on `line` with `new_text`."""

    line: int
    old_text: str
    new_text: str


class FileMove(NamedTuple):
    """A fix that moves the finding's file, `NAME.md`, into its sibling directory `NAME`."""

    new_path: str  # contains no symlink


class Finding(NamedTuple):
    """One reported problem. A check sets all but the last four fields, which the engine sets."""

    path: str
    line: int
    message: str
    key: str = ""  # identifies the subject within the file; never a line number or a count
    token_count: int = 0  # the tokens that the problem wastes or loses
    end_line: int = 0
    size: int = 0  # in the rule's unit; under `--since`, a finding whose size has grown is worse
    is_demoted: bool = False  # report it one severity below the rule's
    is_promoted: bool = False  # report it as an error, unless the configuration sets the rule's severity
    is_on_demand: bool = False  # for a budget rule: it is about text that does not load at launch
    related_paths: tuple[str, ...] = ()  # other files that it is about
    fix: tuple[TextEdit, ...] | FileMove = ()
    cause: str = ""  # the findings of one rule that name the same cause are reported as one
    rule_id: str = ""
    severity: Severity = "info"
    is_project_wide: bool = False  # it is about a total, so no exclude, override or suppression applies
    duplicates: tuple[Finding, ...] = ()  # the findings that deduplication merged into this one

    def expand_duplicates(self) -> list[Finding]:
        """Return this finding and its `duplicates` as separate findings."""
        return [self._replace(duplicates=()), *self.duplicates]


class MoveSuggestion(NamedTuple):
    """A section that need not load at launch, from `start_line` to `end_line` inclusive."""

    path: str
    start_line: int
    end_line: int
    heading: str
    destination_kind: Literal["skill", "rule", "doc"]
    tokens_saved: int
    reason: str
