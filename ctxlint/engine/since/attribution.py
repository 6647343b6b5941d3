"""Moves a finding about a total to the added lines that increased it, since a pull request shows no other lines."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import groupby

from ctxlint import rulebook
from ctxlint.engine.since.renames import RenameDetector
from ctxlint.model.context import Context
from ctxlint.model.findings import Finding, Span
from ctxlint.model.sources import LISTED_KINDS, Source, SourceKind
from ctxlint.rulebook import Measurement


class GrowthAttributor:
    def __init__(self, before: Context, after: Context, renames: RenameDetector) -> None:
        self._before, self._after, self._renames = before, after, renames
        self._get_added_lines = cache(self._compute_added_lines)

    def move_to_added_lines(self, finding: Finding) -> Finding:
        """Return `finding` moved to the added lines that increased its total. Other findings are returned unchanged."""
        if not finding.is_project_wide and not rulebook.get_rule(finding.rule_id).is_budget:
            return finding
        if not finding.is_project_wide and finding.line in self._get_added_lines(finding.path):
            return finding
        for path, lines in self._iter_candidate_locations(finding):
            if lines:
                first, last = _find_longest_run(lines)
                return finding._replace(
                    path=path, line=first, end_line=last, message=self._format_message(finding, path)
                )
        return finding._replace(message=self._format_message(finding, finding.path))

    def _format_message(self, finding: Finding, path: str) -> str:
        growth = self._after.totals.project - self._before.totals.project
        if not finding.is_project_wide:
            return finding.message if path == finding.path else f"This adds to {finding.path}: {finding.message}"
        if rulebook.get_rule(finding.rule_id).is_budget and growth > 0:
            return f"This change adds {growth:,} tokens. {finding.message}"
        return finding.message

    def _iter_candidate_locations(self, finding: Finding) -> Iterator[tuple[str, list[int]]]:
        """Yield each path that may have increased the total of `finding`, with its added lines, the likeliest first."""
        grown_sources = self._find_grown_sources(finding)
        for source in grown_sources:
            yield source.path, self._get_added_source_lines(source)
            # An unchanged file may load because an added line higher in the import chain now imports it.
            origin, seen = self._import_spans.get(source.path), set()
            while origin and origin not in seen:
                yield origin.path, [origin.line] if origin.line in self._get_added_lines(origin.path) else []
                seen.add(origin)
                origin = self._import_spans.get(origin.path)
        if finding.is_project_wide:
            yield from (
                (path, self._get_added_lines(path)) for path in (*self._after.snapshot_files, *self._after.config_texts)
            )

    @cached_property
    def _import_spans(self) -> dict[str, Span | None]:
        return {source.path: source.origin for source in self._after.sources if source.kind is SourceKind.IMPORT}

    @cached_property
    def _source_indexes_by_path(self) -> dict[str, list[int]]:
        """The indexes of each file's sources in the current context."""
        indexes: dict[str, list[int]] = {}
        for index, source in enumerate(self._after.sources):
            indexes.setdefault(source.path, []).append(index)
        return indexes

    @cached_property
    def _old_sources(self) -> dict[tuple[str, str], list[Source]]:
        """The sources of the base revision, by current path and load trigger."""
        old: dict[tuple[str, str], list[Source]] = {}
        for source in self._before.sources:
            old.setdefault((self._renames.get_new_path(source.path), source.trigger), []).append(source)
        return old

    def _get_contributing_sources(self, finding: Finding) -> list[Source]:
        """Return the sources that make up the total that `finding` is about."""
        if not finding.is_project_wide:
            files = {finding.path, *finding.related_paths}
            indexes = sorted(index for path in files for index in self._source_indexes_by_path.get(path, []))
            return [self._after.sources[index] for index in indexes]
        if rulebook.get_rule(finding.rule_id).measures is Measurement.LISTING:
            return [
                source
                for source in self._after.get_launch_sources()
                if source.kind in (SourceKind.SKILL, SourceKind.COMMAND, SourceKind.WORKFLOW)
            ]
        return self._after.get_launch_sources()

    def _find_grown_sources(self, finding: Finding) -> list[Source]:
        """Return the sources of the total of `finding` whose files have grown, by descending growth."""
        sources = self._get_contributing_sources(finding)
        growth: Counter[tuple[str, str]] = Counter()
        for source in sources:
            growth[source.path, source.trigger] += source.token_count
        for key in growth:
            growth[key] -= sum(source.token_count for source in self._old_sources.get(key, []))
        grown_sources = [source for source in sources if source.path and growth[source.path, source.trigger] > 0]
        return sorted(grown_sources, key=lambda source: -growth[source.path, source.trigger])

    def _get_added_source_lines(self, source: Source) -> list[int]:
        """Return the added lines of `source`. For a skill or subagent, only its front matter, which loads at launch."""
        added_lines = self._get_added_lines(source.path)
        if source.kind in LISTED_KINDS and source.document and source.document.front_matter_block:
            return [line for line in added_lines if line <= source.document.front_matter_block.last_line_number]
        return added_lines

    def _compute_added_lines(self, path: str) -> list[int]:
        """Return the numbers of the lines of `path` that the base revision lacks, or has fewer times."""
        old_line_counts = Counter(_read_lines(self._before, self._renames.get_old_path(path)))
        added_lines = []
        for line_number, line in enumerate(_read_lines(self._after, path), 1):
            old_line_counts[line] -= 1
            if old_line_counts[line] < 0:
                added_lines.append(line_number)
        return added_lines


def _read_lines(context: Context, path: str) -> list[str]:
    tree = context.environment.tree
    text = tree.read_text(tree.from_display_path(path))
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _find_longest_run(numbers: list[int]) -> tuple[int, int]:
    """Return the first and last value of the longest run of consecutive `numbers`."""
    # Within a run, the difference between a number and its index is constant.
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    longest = max(runs, key=len)
    return longest[0], longest[-1]
