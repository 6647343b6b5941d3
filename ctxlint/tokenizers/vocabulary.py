"""Loads a Claude vocabulary, and finds the minimum number of its pieces that cover a text with markers."""

import os
import re
import zlib
from collections.abc import Callable
from itertools import repeat

# A memo is cleared above this many entries, which bounds memory use on a huge text.
MAX_MEMO_SIZE = 300_000
MAX_RUN_LENGTH = 1024  # a longer run of one character is shortened before the search
MAX_PIECE_LENGTH = 128
_LONG_RUNS = rf"""(?sx)
    (.) (?<!\1\1)      # the first character of a run, such as a line of dashes
    \1{{{MAX_RUN_LENGTH},}}+   # and all its repeats
"""


class MemoDict[Value](dict[str, Value]):
    """A dictionary that computes missing values with `compute`. Lookups through `map` then run at C speed."""

    def __init__(self, compute: Callable[[str], Value]) -> None:
        self.compute = compute

    def __missing__(self, key: str) -> Value:
        if len(self) > MAX_MEMO_SIZE:
            self.clear()
        value = self[key] = self.compute(key)
        return value


def read_data_sections(name: str) -> list[str]:
    """Return the sections of the data file `name`, which scripts/build_vocabularies.py generates."""
    with open(os.path.join(os.path.dirname(__file__), "data", f"{name}.zlib"), "rb") as file:
        return zlib.decompress(file.read()).decode().split("\x1f")


class Vocabulary:
    """A tokenizer's pieces, their prefixes, and the leading UTF-8 bytes of characters that have their own token."""

    def __init__(self, name: str) -> None:
        pieces, prefixes, partial_characters = (section.split("\0") for section in read_data_sections(name))
        self._is_piece = dict.fromkeys(prefixes, False)
        self._is_piece.update(zip(pieces, repeat(True)))
        self._partial_characters = frozenset(partial_characters)
        self.character_token_counts = MemoDict(self._count_character_tokens)

    def _count_character_tokens(self, char: str) -> int:
        """Return the token count of `char`.

        A character that is not a piece costs one token for its longest known byte prefix, and one for each remaining
        byte.
        """
        if char in self._is_piece:
            return 1
        utf8_bytes = char.encode()
        prefix_length = next((size for size in (3, 2) if utf8_bytes[:size].hex() in self._partial_characters), 1)
        return 1 + len(utf8_bytes[prefix_length:])

    def count_min_pieces(self, marked_text: str) -> int:
        """Return the minimum number of pieces whose concatenation is `marked_text`."""
        is_piece = self._is_piece.get
        marked_text, token_count = (
            self._shorten_runs(marked_text) if len(marked_text) > MAX_RUN_LENGTH else (marked_text, 0)
        )
        size, character_token_counts = len(marked_text), self.character_token_counts
        # Breadth-first search over the offsets that each number of pieces reaches, until one is the end of the text.
        frontier, visited = [0], bytearray(size)
        deferred_offsets: dict[int, list[int]] = {}  # offsets after a multi-token character, by token count
        while size not in frontier:
            token_count += 1
            for start in frontier:
                if size - start <= MAX_PIECE_LENGTH and is_piece(marked_text[start:]):
                    return token_count
            starts, frontier = frontier, deferred_offsets.pop(token_count, [])
            for start in starts:
                if visited[start]:
                    continue
                visited[start] = 1
                extra_tokens = character_token_counts[marked_text[start]] - 1
                if extra_tokens:
                    deferred_offsets.setdefault(token_count + extra_tokens, []).append(start + 1)
                else:
                    frontier.append(start + 1)
                for end in range(start + 2, size + 1):
                    is_whole_piece = is_piece(marked_text[start:end])
                    if is_whole_piece is None:  # not a prefix of any piece
                        break
                    if is_whole_piece:
                        frontier.append(end)
        return token_count

    def _shorten_runs(self, marked_text: str) -> tuple[str, int]:
        """Shorten each long run of one character in `marked_text`. Return the result and the token count removed.

        Most of such a run is covered by repeats of its longest piece, so that part needs no search.
        """
        removed_tokens = 0

        def shorten_run(run: re.Match[str]) -> str:
            nonlocal removed_tokens
            piece_length = max(
                size for size in range(1, MAX_PIECE_LENGTH + 1) if size == 1 or self._is_piece.get(run[1] * size)
            )
            pieces = (len(run[0]) - MAX_RUN_LENGTH) // piece_length
            removed_tokens += pieces * (self.character_token_counts[run[1]] if piece_length == 1 else 1)
            return run[0][pieces * piece_length :]

        return re.sub(_LONG_RUNS, shorten_run, marked_text), removed_tokens
