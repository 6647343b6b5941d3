"""Collects the loader's diagnostics, and the items whose size cannot be measured."""

from ctxlint.agents.claude_code.model.diagnostics import LoadDiagnostic
from ctxlint.model.context import UnmeasuredItem, UnmeasuredKind
from ctxlint.model.findings import Span


class DiagnosticCollector:
    """Stores diagnostics and unmeasured items without duplicates, since the loader may visit a file repeatedly."""

    def __init__(self) -> None:
        self._diagnostics: dict[tuple[str, Span, str], LoadDiagnostic] = {}
        self._unmeasured_items: dict[UnmeasuredItem, None] = {}

    def add(self, diagnostic: LoadDiagnostic) -> None:
        self._diagnostics[diagnostic.code, diagnostic.span, diagnostic.subject] = diagnostic

    def add_unmeasured(self, kind: UnmeasuredKind, name: str, reason: str, subject: str = "") -> None:
        self._unmeasured_items[UnmeasuredItem(kind, name, reason, subject or name)] = None

    def get_all(self) -> list[LoadDiagnostic]:
        return list(self._diagnostics.values())

    def get_unmeasured(self) -> list[UnmeasuredItem]:
        return list(self._unmeasured_items)
