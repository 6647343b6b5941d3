"""Convert ctok's measured data into the files of ctxlint/tokenizers/data, and record its counts of our test texts.

Needs the ctok release to convert:

    python3 -m venv /tmp/ctok && /tmp/ctok/bin/pip install ctok==1.3.0
    /tmp/ctok/bin/python scripts/build_vocabularies.py
"""

import json
import sys
import unicodedata
import zlib
from importlib import import_module
from pathlib import Path

import ctok
from ctok import constants
from ctok.main import _model

normalize = import_module("ctok.normalize")  # the package exports a function of the same name
ROOT = Path(__file__).resolve().parent.parent
DATA_DIRECTORY = ROOT / "ctxlint" / "tokenizers" / "data"
CTOK_FAMILIES = {"claude-4.7": "v4.8", "claude-3": "v3"}
# Maps ctok's word-boundary and capitalization markers to those of ctxlint/tokenizers/markers.py.
MARKER_TRANSLATION = str.maketrans(
    {constants.BOW_G: "\x02", constants.EOW_G: "\x03", constants.SHIFT_G: "\x04", constants.CAPS_G: "\x05"}
)


def classify_character(char: str) -> str:
    """Return the one-letter class of `char`, as ctxlint/tokenizers/markers.py defines it."""
    kind = normalize.classify(char)
    if kind == constants.WORDY:
        return "m" if normalize._stray_mark(char) else "w"
    if kind == constants.PUNCT:
        return "q" if char == "'" else "p"
    if kind == constants.DIGIT:
        return "d" if char.isascii() else "D"
    if kind == constants.SPACE or char == "\x01":
        return "s"
    if normalize._is_selector(char):
        return "v"
    number_class = "n" if unicodedata.category(char) == "Nd" else "o"
    return {"punct": "P", "number": number_class, "letter": "h"}[normalize._hard_kind(char)]


def write_data_sections(name: str, *sections: str) -> None:
    (DATA_DIRECTORY / f"{name}.zlib").write_bytes(zlib.compress("\x1f".join(sections).encode(), 9))


def write_vocabulary(name: str, classes: str) -> None:
    model = _model(CTOK_FAMILIES[name])
    pieces = {piece.translate(MARKER_TRANSLATION) for piece in model.vocab}
    multi_ideograph_pieces = [
        piece for piece in pieces if len(piece) > 1 and "h" in piece.strip("\x02\x03\x04\x05").translate(classes)
    ]
    if multi_ideograph_pieces:
        sys.exit(f"ctxlint counts ideographs singly, but {name} merges these: {multi_ideograph_pieces[:5]}")
    prefixes = {piece[:end] for piece in pieces for end in range(2, len(piece))} - pieces
    partial_characters = {code for code in model.bytes.tokens if not bytes.fromhex(code).decode(errors="ignore")}
    write_data_sections(name, *("\0".join(sorted(group)) for group in (pieces, prefixes, partial_characters)))


def record_token_counts() -> None:
    sys.path.insert(0, str(ROOT / "tests" / "tokenizers"))
    from texts import TEXTS

    # A word at each end prevents the text from merging with the tokens of the message frame.
    counts = {
        name: [ctok.token_count(f"a\n{text}\na", version) - frame_tokens for text in TEXTS]
        for name, version, frame_tokens in [("claude-4.7", "4.8", 6), ("claude-3", "3.0", 7)]
    }
    (ROOT / "tests" / "tokenizers" / "ctok_counts.json").write_text(json.dumps(counts) + "\n")


if __name__ == "__main__":
    character_classes = "".join(classify_character(chr(code)) for code in range(0x10000))
    write_data_sections("classes", character_classes)
    for tokenizer in CTOK_FAMILIES:
        write_vocabulary(tokenizer, character_classes)
    record_token_counts()
