"""Renders pending file changes as a unified diff."""

from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import Match, SequenceMatcher

from ctxlint.fix.change import FileChange
from ctxlint.model.masking import SecretMasker
from ctxlint.model.sources import Source
from ctxlint.reporters.terminal import Terminal, sanitize_line, sanitize_text

_STYLE_BY_PREFIX = {"+": "good", "-": "error", "@": "info"}


class _AnchoredSequenceMatcher(SequenceMatcher[str]):
    """Matches unique lines (anchors) first, and runs difflib only on the lines between them.

    On a whole file with thousands of small changes, difflib takes quadratic time.
    """

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__(None, old, new)
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[Match]:
        blocks: list[Match] = []
        for match in self._iter_matches():
            if blocks and (blocks[-1].a + blocks[-1].size, blocks[-1].b + blocks[-1].size) == (match.a, match.b):
                blocks[-1] = blocks[-1]._replace(size=blocks[-1].size + match.size)
            elif match.size:
                blocks.append(match)
        return [*blocks, Match(len(self._old), len(self._new), 0)]

    def _iter_matches(self) -> Iterator[Match]:
        old_start = new_start = 0
        for anchor in [*self._iter_anchors(), Match(len(self._old), len(self._new), 0)]:
            matcher = SequenceMatcher(None, self._old[old_start : anchor.a], self._new[new_start : anchor.b])
            for match in matcher.get_matching_blocks():
                yield Match(old_start + match.a, new_start + match.b, match.size)
            yield anchor
            old_start, new_start = anchor.a + 1, anchor.b + 1

    def _iter_anchors(self) -> Iterator[Match]:
        """Yield a match for each line that occurs exactly once on each side, skipping those that are out of order."""
        old_counts, new_counts = Counter(self._old), Counter(self._new)
        new_indexes = {line: line_index for line_index, line in enumerate(self._new)}
        last_new_index = -1
        for line_index, line in enumerate(self._old):
            if old_counts[line] == new_counts[line] == 1 and new_indexes[line] > last_new_index:
                last_new_index = new_indexes[line]
                yield Match(line_index, last_new_index, 1)


def _format_hunk_range(start: int, end: int) -> str:
    """Format the line indexes `start:end` for a hunk header. An empty range has the number of the preceding line."""
    if end - start == 1:
        return str(end)
    return f"{start + 1 if end > start else start},{end - start}"


def _iter_hunk_lines(change: FileChange, masker: SecretMasker) -> Iterator[str]:
    """Yield the diff of `change` with secrets masked. Unmasked lines are compared, so masking hides or adds no hunk."""
    texts = [_decode_content(change.old_content), _decode_content(change.new_content)]
    old, new = (_split_lines(sanitize_text(masker.mask_text(text, change.path))) for text in texts)
    for opcodes in _AnchoredSequenceMatcher(*map(_split_lines, texts)).get_grouped_opcodes():
        (_, old_first, _, new_first, _), (_, _, old_last, _, new_last) = opcodes[0], opcodes[-1]
        yield f"@@ -{_format_hunk_range(old_first, old_last)} +{_format_hunk_range(new_first, new_last)} @@"
        for tag, old_start, old_end, new_start, new_end in opcodes:
            if tag == "equal":
                yield from (f" {line}" for line in old[old_start:old_end])
            else:
                yield from (f"-{line}" for line in old[old_start:old_end])
                yield from (f"+{line}" for line in new[new_start:new_end])


def _decode_content(content: bytes | None) -> str:
    return (content or b"").decode("utf-8", "replace").replace("\r\n", "\n")


def _split_lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def render_diff(changes: list[FileChange], terminal: Terminal, sources: Iterable[Source] = ()) -> list[str]:
    """Return the lines of the diff of `changes`, with the secrets in those files and in `sources` masked."""
    files = [
        (_decode_content(side), change.path) for change in changes for side in (change.old_content, change.new_content)
    ]
    masker = SecretMasker.from_sources(sources).with_files(files)
    diff_lines = []
    for change in changes:
        path = sanitize_line(change.path)
        old_label = "/dev/null" if change.old_content is None else f"a/{path}"
        new_label = "/dev/null" if change.new_content is None else f"b/{path}"
        hunk_lines = list(_iter_hunk_lines(change, masker))
        for line in [f"--- {old_label}", f"+++ {new_label}", *hunk_lines] if hunk_lines else []:
            diff_lines.append(
                terminal.apply_style(line, _STYLE_BY_PREFIX[line[0]]) if line[0] in _STYLE_BY_PREFIX else line
            )
    return diff_lines
