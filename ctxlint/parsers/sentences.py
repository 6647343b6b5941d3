"""Splits the content of a Markdown block into sentences or clauses."""

import re
from collections.abc import Iterator

_SENTENCE_END = r"""(?x)
      [.!?] (?<!e\.g\.)(?<!i\.e\.)(?<!\beg\.)(?<!\bex\.)(?<!\bvs\.)(?<!\.\.\.)    # not an abbreviation or an ellipsis
      (?! (?<=etc\.) \)? \s+ [a-z(] )                                              # not "etc." in mid-sentence
      (?! [)"']++ \s+ [a-z] )                                                      # not a quotation in mid-sentence
      [*_)"']*+ (?=\s)                                                             # with its closing marks
    | [。！？]
    | \n (?= \| | \*\* )                                                           # before a table row or a **Label**
    | \n (?= [ \t]*+ (?: \n | [-*+][ ] | \d+[.)][ ] | \#+[ ] | </?[A-Za-z] ) )     # before Markdown in an HTML block
"""
_CLAUSE_END = rf"{_SENTENCE_END} | ; [*_]*+ (?=\s) | ； | \n (?= [*_]*+ [A-Z][a-z] )"
_NON_SPACE = re.compile(r"\S")


def iter_sentence_spans(text: str, *, keep_table_rows: bool = False) -> Iterator[tuple[int, int]]:
    """Yield the start and end offset of each sentence in `text`, without surrounding whitespace.

    If `keep_table_rows` is true, a table row is one span, whatever punctuation its cells contain.
    """
    sentence_end = re.compile(_SENTENCE_END)
    end = 0
    while first_character := _NON_SPACE.search(text, end):
        start = first_character.start()
        if keep_table_rows and first_character[0] == "|":
            line_end = text.find("\n", start)
            end = line_end if line_end >= 0 else len(text)
        else:
            boundary = sentence_end.search(text, start)
            end = boundary.end() if boundary else len(text)
        yield start, start + len(text[start:end].rstrip())


def split_sentences(text: str) -> list[str]:
    """Return the sentences of `text`, each with its closing punctuation."""
    return [text[start:end] for start, end in iter_sentence_spans(text)]


def split_clauses(text: str) -> list[str]:
    """Split `text` at each sentence end, at each semicolon, and before each line that starts with a capitalized word.

    As with `str.split`, the separators are dropped and empty strings are kept. So the last element is always the
    unfinished clause at the end of `text`.
    """
    return re.split(_CLAUSE_END, text)
