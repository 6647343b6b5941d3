"""The sentence splitter that all rules and `slim` share."""

import pytest

from ctxlint.parsers.sentences import iter_sentence_spans, split_clauses, split_sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["Use a linter, e.g. Ruff.", "Run it;\noften."],
        ["**Never push.**", "`main` is protected!"],
        ["Logs, caches etc. are ignored.", "So are builds etc.", "Ask."],
        ['For "Who is it?" it shows a name.', "Try it."],
        ["先运行测试。", "再提交。"],
    ],
)
def test_split_sentences_keeps_closing_punctuation_and_skips_abbreviations(expected):
    assert split_sentences(" ".join(expected)) == expected


def test_keep_table_rows_yields_one_span_for_each_row():
    text = "Scripts:\n| a | One. Two. |\n| b | Three |"
    spans = iter_sentence_spans(text, keep_table_rows=True)
    assert [text[start:end] for start, end in spans] == text.split("\n")


def test_split_clauses_splits_at_semicolons_and_keeps_an_empty_last_clause():
    assert split_clauses("It was removed; see below. ") == ["It was removed", " see below", " "]
