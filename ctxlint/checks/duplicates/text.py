"""Builds the findings for duplicate passages, and determines which copy can be removed."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.checks.audience import Audience, classify_audience, is_generated_line, is_prose
from ctxlint.checks.duplicates.passages import DuplicatePassage, LoadedFile, iter_duplicate_passages
from ctxlint.config.options import RuleOptions
from ctxlint.model.context import Context
from ctxlint.model.environment import ProjectEnvironment
from ctxlint.model.findings import Finding
from ctxlint.model.sources import SourceKind
from ctxlint.parsers.duplicates import can_contain_duplicate_passage
from ctxlint.prose import format_count, format_name_list

# A duplicate is a warning if it has this many tokens, or is this fraction of one of its files. Otherwise it is info.
MIN_WARNING_TOKENS = 150
MIN_WARNING_FRACTION = 0.25


class _DuplicateFilePair(NamedTuple):
    """A summary of the passages that one file duplicates from another file, or from itself."""

    longest_passage: DuplicatePassage
    passage_count: int
    token_count: int
    is_large: bool
    redundant_file: LoadedFile | None  # the file whose copy can be removed


def report_duplicate_passages(context: Context, options: RuleOptions) -> Iterator[Finding]:
    files = [
        (source, document)
        for source, document in [*context.iter_memory_documents(), *context.iter_documents(SourceKind.AUTO_MEMORY)]
        if is_prose(source) and not options.config.is_excluded(source.path)
    ]
    if not can_contain_duplicate_passage("\n".join(source.text for source, _ in files)):
        return
    loaded_files = [LoadedFile(source, document) for source, document in files]
    passages_by_files: dict[tuple[LoadedFile, LoadedFile], list[DuplicatePassage]] = {}
    for passage in iter_duplicate_passages(loaded_files):
        passages_by_files.setdefault((passage.file, passage.other_file), []).append(passage)
    # A passage that was pasted into many files is one finding.
    pairs_by_cause: dict[tuple[LoadedFile, str, LoadedFile | None], list[_DuplicateFilePair]] = {}
    for pair_passages in passages_by_files.values():
        pair = _build_file_pair(context, pair_passages)
        longest_passage = pair.longest_passage
        can_merge = (
            pair.redundant_file is longest_passage.file and longest_passage.file is not longest_passage.other_file
        )
        cause = (
            longest_passage.other_file,
            longest_passage.first_copy.verbatim_key,
            None if can_merge else longest_passage.file,
        )
        pairs_by_cause.setdefault(cause, []).append(pair)
    for pairs in pairs_by_cause.values():
        yield _build_finding(pairs)


def _build_file_pair(context: Context, pair_passages: list[DuplicatePassage]) -> _DuplicateFilePair:
    token_counts = [context.count_tokens(passage.raw_text) for passage in pair_passages]
    longest_passage = pair_passages[token_counts.index(max(token_counts))]
    # Small duplicates within one file are usually its template, so only the longest counts toward a warning.
    counted_passages, token_count = (
        ([longest_passage], max(token_counts))
        if longest_passage.file is longest_passage.other_file
        else (pair_passages, sum(token_counts))
    )
    character_count = sum(len(passage.raw_text) for passage in counted_passages)
    min_file_length = min(len(longest_passage.file.source.text), len(longest_passage.other_file.source.text))
    return _DuplicateFilePair(
        longest_passage=longest_passage,
        passage_count=len(pair_passages),
        token_count=sum(token_counts),
        is_large=token_count >= MIN_WARNING_TOKENS or character_count >= MIN_WARNING_FRACTION * min_file_length,
        redundant_file=_find_redundant_file(context.environment, longest_passage),
    )


def _find_redundant_file(environment: ProjectEnvironment, passage: DuplicatePassage) -> LoadedFile | None:
    """Return the file from which `passage` can be removed because its whole audience gets the other copy, or None.

    If both files qualify, return the one with the narrower audience.
    """
    file, other_file = passage.file, passage.other_file
    audience, other_audience = (
        classify_audience(environment, file.source),
        classify_audience(environment, other_file.source),
    )
    candidates = []
    if _covers_audience(other_audience, audience) and not is_generated_line(
        file.document, file.get_line_number(passage.line_indexes.start)
    ):
        candidates.append((audience, file))
    has_same_trigger = file.source.trigger == other_file.source.trigger
    first_line_number = other_file.get_line_number(passage.first_copy.line_indexes.start)
    if (
        has_same_trigger
        and _covers_audience(audience, other_audience)
        and not is_generated_line(other_file.document, first_line_number)
    ):
        candidates.append((other_audience, other_file))
    return min(candidates, key=lambda candidate: candidate[0])[1] if candidates else None


def _covers_audience(retained_audience: Audience, removed_audience: Audience) -> bool:
    """Return whether every reader in `removed_audience` also gets the copy that has `retained_audience`."""
    if removed_audience is Audience.USER_IN_PROJECT:
        return True
    if removed_audience in (Audience.ONE_AGENT, Audience.AGENT_AND_HUMANS):
        return retained_audience >= Audience.ONE_AGENT
    return removed_audience is retained_audience and removed_audience is not Audience.HUMANS


def _build_finding(pairs: list[_DuplicateFilePair]) -> Finding:
    pair = pairs[0]
    file, other_file, line_indexes = (
        pair.longest_passage.file,
        pair.longest_passage.other_file,
        pair.longest_passage.line_indexes,
    )
    token_count = sum(file_pair.token_count for file_pair in pairs)
    additional_paths = [file_pair.longest_passage.file.source.path for file_pair in pairs[1:]]
    locations = _format_locations(pair, additional_paths)
    first_line_number = other_file.get_line_number(pair.longest_passage.first_copy.line_indexes.start)
    original = "earlier text of this file" if other_file is file else f"{other_file.source.path}, which loads too"
    is_large = any(file_pair.is_large for file_pair in pairs) or (
        bool(additional_paths) and token_count >= MIN_WARNING_TOKENS
    )
    return Finding(
        file.source.path,
        file.get_line_number(line_indexes.start),
        f"{token_count:,} tokens {locations} repeat {original} (see its line {first_line_number}). "
        f"{_format_advice(pair, bool(additional_paths))}",
        key=other_file.source.path,
        token_count=token_count,
        end_line=file.get_line_number(line_indexes[-1]),
        size=token_count,
        is_demoted=not is_large or pair.redundant_file is None,
        related_paths=(other_file.source.path, *additional_paths),
    )


def _format_locations(pair: _DuplicateFilePair, additional_paths: list[str]) -> str:
    if additional_paths:
        return f"here and in {format_name_list(additional_paths)}"
    return (
        "here" if pair.passage_count == 1 else f"here and in {format_count(pair.passage_count - 1, 'other location')}"
    )


def _format_advice(pair: _DuplicateFilePair, has_additional_files: bool) -> str:
    file, other_file = pair.longest_passage.file, pair.longest_passage.other_file
    if pair.redundant_file is None:
        return "Neither copy is safe to remove: each is generated by a tool or has readers that the other lacks."
    if file is other_file:
        return "Remove one copy."
    if pair.redundant_file is other_file:
        return f"This file has more readers, so remove only the duplicated text from {other_file.source.path}."
    return f"Remove only the duplicated text from {'these files' if has_additional_files else 'this file'}."
