"""Counts the tokens of a text with Claude's tokenizers.

No piece of a vocabulary spans a space, so the text is split at spaces and each distinct chunk is counted once.
Each word is enclosed in a start and an end marker (see `markers`). A space between two markers costs no token.

Each chunk becomes a tally: a `t` for each token, with `<` before it if the chunk has a start marker, `>` after it if
it has an end marker, and `.` for a missing marker. Joining and counting strings is much faster than a Python loop.
In claude-3, "Run all 12 tests" gives:

    chunk   Run   all   12    tests
    tally   .t>   <t>   .t.   <t.       the two ends of the text touch no space, so they have no marker

That is 4 `t` and 3 spaces. The space after "Run" is inside `><` and costs nothing. The total is 4 + 3 - 1 = 6 tokens.
"""

import re

from ctxlint.tokenizers import markers
from ctxlint.tokenizers.markers import END_MARKER, START_MARKER
from ctxlint.tokenizers.vocabulary import MemoDict, Vocabulary

# A zero-cost sentinel for chunk boundaries that are not a single space: both ends of the text, and before a run of
# spaces.
BOUNDARY_SENTINEL = "\x01"
_SPACE_RUN = re.compile("  +")
# Matches in a string of character classes: a word, a run of ideographs, or the text between them.
_SEGMENTS = re.compile(r"(?P<word>[wm]+)|(?P<ideographs>h+)|[^wmh]+")
_ASCII_WORDS = re.compile(r"([A-Za-z]+)")


class ClaudeTokenizer:
    """Counts tokens with the Claude tokenizer `name`, and memoizes the count of each chunk."""

    def __init__(self, name: str) -> None:
        self._is_claude_3 = name == "claude-3"
        self._vocabulary = Vocabulary(name)
        self._word_counts = MemoDict(
            lambda word: self._vocabulary.count_min_pieces(markers.add_word_markers(word, self._is_claude_3))
        )
        self._non_word_counts = MemoDict(
            lambda marked_text: self._vocabulary.count_min_pieces(marked_text.replace(BOUNDARY_SENTINEL, ""))
        )
        self._chunk_tallies = MemoDict(self._build_tally)

    def count_tokens(self, text: str) -> int:
        """Return the token count of `text` as part of a longer message."""
        text = markers.normalize_text(text, self._is_claude_3)
        # A run of spaces is counted as a whole, minus the one space that remains as the chunk separator.
        space_run_tokens = sum(self._non_word_counts[run] - 1 for run in _SPACE_RUN.findall(text))
        chunks = f"{BOUNDARY_SENTINEL}{_SPACE_RUN.sub(BOUNDARY_SENTINEL + ' ', text)}{BOUNDARY_SENTINEL}".split(" ")
        tally = "".join(map(self._chunk_tallies.__getitem__, chunks))
        space_count, free_space_count = len(chunks) - 1, tally.count("><")
        return tally.count("t") + space_count - free_space_count + space_run_tokens

    def _build_tally(self, chunk: str) -> str:
        """Return one `t` for each token of `chunk`, between `<` and `>` for its markers or `.` for a missing marker."""
        if chunk.isascii() and chunk.isalpha():
            return f"<{'t' * self._word_counts[chunk]}>"
        classes = chunk.translate(markers.CHARACTER_CLASSES)
        start_marker = START_MARKER if markers.has_start_marker(classes) else ""
        end_marker = END_MARKER if markers.has_end_marker(classes) else ""
        tally_prefix = "<" if start_marker or classes[0] in "wm" else "."
        tally_suffix = ">" if end_marker or classes[-1] in "wm" else "."
        return tally_prefix + "t" * self._count_chunk_tokens(chunk, classes, start_marker, end_marker) + tally_suffix

    def _count_chunk_tokens(self, chunk: str, classes: str, start_marker: str, end_marker: str) -> int:
        if chunk.isascii() and "'" not in chunk:
            parts = _ASCII_WORDS.split(start_marker + chunk + end_marker)
            non_words, words = parts[::2], parts[1::2]
            return sum(map(self._non_word_counts.__getitem__, non_words)) + sum(
                map(self._word_counts.__getitem__, words)
            )
        # Punctuation is buffered until the next word, because the apostrophe of `it's` is counted with the `s`.
        token_count, pending, previous_start = 0, start_marker, 0
        for segment in _SEGMENTS.finditer(classes):
            start, end = segment.span()
            text = chunk[start:end]
            if segment.lastgroup is None:
                pending += text
            elif segment.lastgroup == "ideographs":
                token_count += self._non_word_counts[pending] + sum(
                    map(self._vocabulary.character_token_counts.__getitem__, text)
                )
                pending = ""
            elif markers.is_contraction(text, classes[previous_start:start]):
                token_count += self._non_word_counts[pending + text + END_MARKER]
                pending = ""
            else:
                token_count += self._non_word_counts[pending] + self._word_counts[text]
                pending = ""
            previous_start = start
        return token_count + self._non_word_counts[pending + end_marker]
