"""Detects the files that a change renames, and counts the tokens that their new paths add."""

from collections import Counter, defaultdict
from functools import cached_property

from ctxlint.model.context import Context
from ctxlint.model.document import Document
from ctxlint.model.sources import MEMORY_KINDS, Source

# The maximum number of tokens that a path gains inside a line, from `./` or from the adjacent characters.
_MAX_PATH_BOUNDARY_TOKENS = 2


def _index_documents(context: Context) -> dict[str, Document]:
    return {source.path: source.document for source in context.get_all_sources() if source.document}


def _get_distinct_lines(document: Document) -> set[str]:
    return set(document.lines) - {""}


class _AddedFileIndex:
    """The added files that are not yet matched with a removed file, indexed by their lines."""

    def __init__(self, lines_by_path: dict[str, set[str]]) -> None:
        self._lines_by_path = lines_by_path
        self._paths_by_line: dict[str, set[str]] = defaultdict(set)
        for path, file_lines in lines_by_path.items():
            for line in file_lines:
                self._paths_by_line[line].add(path)

    def pop_most_similar(self, lines: set[str]) -> str | None:
        """Remove and return the file that has the most of `lines`, or None if none has at least half.

        Ties go to the shortest file.
        """
        shared_counts: dict[str, int] = {}
        min_shared_count = len(lines) / 2
        rarest_first = sorted(lines, key=lambda line: len(self._paths_by_line[line]))
        for index, line in enumerate(rarest_first):
            if len(lines) - index < min_shared_count:
                break  # a file that has not been seen yet can share only the remaining lines
            for path in self._paths_by_line[line].difference(shared_counts):
                shared_counts[path] = len(self._lines_by_path[path] & lines)
                min_shared_count = max(min_shared_count, shared_counts[path])
        best_paths = [path for path, count in shared_counts.items() if count >= min_shared_count]
        if not best_paths:
            return None
        best_path = min(best_paths, key=lambda path: (len(self._lines_by_path[path]), path))
        for line in self._lines_by_path[best_path]:
            self._paths_by_line[line].remove(best_path)
        return best_path


class RenameDetector:
    def __init__(self, before: Context, after: Context) -> None:
        self._before, self._after = before, after
        self._old_documents, self._new_documents = _index_documents(before), _index_documents(after)
        self._new_paths = self._detect_renames()
        self._old_paths = {new: old for old, new in self._new_paths.items()}

    def _detect_renames(self) -> dict[str, str]:
        """Map each removed file to the added file that has the most of its lines, if that is at least half."""
        old, new = self._old_documents, self._new_documents
        added = _AddedFileIndex({path: _get_distinct_lines(new[path]) for path in new.keys() - old.keys()})
        pairs = {}
        for path in sorted(old.keys() - new.keys()):
            if best_path := added.pop_most_similar(_get_distinct_lines(old[path])):
                pairs[path] = best_path
        return pairs

    def get_new_path(self, old_path: str) -> str:
        return self._new_paths.get(old_path, old_path)

    def get_old_path(self, new_path: str) -> str:
        return self._old_paths.get(new_path, new_path)

    def count_rename_tokens(self, files: set[str] | None) -> int:
        """Return the tokens that longer paths add to `files`, or to all launch sources if `files` is None.

        The caller subtracts them, because a rename does not count as growth.
        """
        if files is None:
            return sum(
                token_count for source, token_count in self._rename_tokens_by_source if source.trigger == "launch"
            )
        return sum(self._rename_tokens_by_path[path] for path in files)

    @cached_property
    def _rename_tokens_by_path(self) -> Counter[str]:
        token_counts: Counter[str] = Counter()
        for source, token_count in self._rename_tokens_by_source:
            token_counts[source.path] += token_count
        return token_counts

    @cached_property
    def _rename_tokens_by_source(self) -> list[tuple[Source, int]]:
        old = {(source.path, source.trigger): source for source in self._before.sources}
        return [
            (source, self._count_source_rename_tokens(old[key], source))
            for source in self._after.sources
            if source.path in self._old_paths and (key := (self.get_old_path(source.path), source.trigger)) in old
        ]

    def _count_source_rename_tokens(self, old: Source, new: Source) -> int:
        """Return the tokens that the rename from `old` to `new` adds to a listing line, or a header and import."""
        count_tokens = self._after.count_tokens
        if new.kind not in MEMORY_KINDS:
            name_growth = count_tokens(new.name) - count_tokens(old.name) + _MAX_PATH_BOUNDARY_TOKENS
            return max(min(new.token_count - old.token_count, name_growth), 0) if new.name != old.name else 0
        header_growth = new.extra_tokens - old.extra_tokens
        if not (old.origin and new.origin):
            return max(header_growth, 0)
        old_line = self._old_documents[old.origin.path].lines[old.origin.line - 1]
        new_line = self._new_documents[new.origin.path].lines[new.origin.line - 1]
        return max(
            header_growth
            + min(count_tokens(new_line) - count_tokens(old_line), header_growth + _MAX_PATH_BOUNDARY_TOKENS),
            0,
        )
