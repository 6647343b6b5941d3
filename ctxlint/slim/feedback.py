"""Finds the regressions and duplicate sentences that one edit added to the context, for `ctxlint feedback`."""

from collections import Counter
from typing import NamedTuple

from ctxlint.config.reader import read_config
from ctxlint.engine.since.compare import find_regressions
from ctxlint.model.context import Context, load_context
from ctxlint.model.environment import ProjectEnvironment
from ctxlint.model.findings import Finding
from ctxlint.model.request import LoadRequest
from ctxlint.model.sources import count_launch_tokens
from ctxlint.parsers.duplicates import StatementIndex
from ctxlint.parsers.statements import Statement, StatementKind, extract_statements
from ctxlint.slim.verify.reachability import get_launch_documents

_MIN_STEM_COUNT = 5


class DuplicatePair(NamedTuple):
    new: Statement
    old: Statement


class Feedback(NamedTuple):
    added: int  # tokens in every request
    findings: list[Finding]
    repeats: list[DuplicatePair]


def compute_feedback(
    environment: ProjectEnvironment, edited: str, original: bytes | None, *, is_context_file: bool
) -> Feedback | None:
    """`edited` is a real path in the environment, and `original` is None if the edit created the file.

    Unless `is_context_file` is true, only a file that the loader reads at launch is compared.
    """
    path = environment.tree.to_display_path(edited)
    request = LoadRequest(is_launch_only=True)
    after = load_context(environment, request)
    if not any(source.path == path for source in after.sources):
        json_paths = (
            environment.tree.resolve_path(environment.tree.from_display_path(name)).real_path
            for name in after.config_texts
        )
        if not (is_context_file or edited in json_paths):
            return None
        request = LoadRequest()
        after = load_context(environment, request)
    before = load_context(environment.with_edits({edited: original}), request._replace(tokenizer=after.tokenizer))
    config = read_config(environment)
    findings = [finding for finding in find_regressions(before, after, config) if finding.severity != "info"]
    is_disabled = config.is_excluded(path) or config.get_effective_value("duplicate-text", "severity", path) == "off"
    duplicates = [] if is_disabled else _filter_unreported(_find_duplicates(before, after, path), findings)
    added = count_launch_tokens(after.sources) - count_launch_tokens(before.sources)
    return Feedback(added, findings, duplicates) if findings or duplicates else None


def _filter_unreported(duplicates: list[DuplicatePair], findings: list[Finding]) -> list[DuplicatePair]:
    return [pair for pair in duplicates if not _is_reported(pair, findings)]


def _is_reported(pair: DuplicatePair, findings: list[Finding]) -> bool:
    """Return whether a `duplicate-text` finding covers either sentence of `pair`."""
    return any(
        finding.path == statement.path and finding.line <= statement.line_number <= finding.end_line
        for finding in findings
        if finding.rule_id == "duplicate-text"
        for statement in pair
    )


def _find_duplicates(before: Context, after: Context, path: str) -> list[DuplicatePair]:
    """Pair each sentence that the edit added at launch with an older one that says the same."""
    documents, old_document = get_launch_documents(after), get_launch_documents(before).get(path)
    if path not in documents:
        return []
    edited_statements = extract_statements(path, documents[path].markdown)
    added = _find_added_statements(
        extract_statements(path, old_document.markdown) if old_document else [], edited_statements
    )
    candidates = [
        statement
        for statement in added
        if statement.kind is StatementKind.SENTENCE and len(statement.stems) >= _MIN_STEM_COUNT
    ]
    if not candidates:
        return []
    other_statements = [
        statement
        for other, document in documents.items()
        if other != path
        for statement in extract_statements(other, document.markdown)
    ]
    new = set(added)
    old_index = StatementIndex(statement for statement in edited_statements + other_statements if statement not in new)
    return [
        DuplicatePair(statement, old)
        for statement in candidates
        for old in old_index.find_near_duplicates(statement)[:1]
    ]


def _find_added_statements(before: list[Statement], after: list[Statement]) -> list[Statement]:
    """Return the statements of `after` that `before` lacks. Of several copies, the last ones count as added."""
    old_copies = Counter(statement.key for statement in before)
    added = []
    for statement in after:
        if old_copies[statement.key]:
            old_copies[statement.key] -= 1
        else:
            added.append(statement)
    return added
