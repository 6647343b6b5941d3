"""Finds the values that a document labels as secret, as in `**Password:** x` or `token: |`, and private keys."""

import re
from collections.abc import Iterator

from ctxlint.secrets.credentials import (
    TextRange,
    find_secret_assignments,
    is_code_reference,
    is_password_name,
    is_placeholder,
    is_secret_name,
    is_token_like,
    iter_candidate_lines,
)

MIN_SECRET_LENGTH = 4
MIN_KEY_LENGTH = 8
_LABELLED_VALUE = r"""(?x)
    (?P<name>[\w.-]++)
    (?:[ ]\([^()\n]{1,40}\) | [ ]for[ ][\w -]{1,40}?)?                # Password (staging), password for admin
    [*_"'`]{0,3}[ \t]{0,20}
    (?P<joint>:=|=>|=|:|：|\||(?<=\w)>|(?<=[ ])is[ ]|(?<=[ ])(?=`))
    (?:[*_]{2}(?=\s))?[ \t]{0,20}
    (?:Bearer[ ]|Basic[ ])?
    (?P<value>`[^`\n]*` | "(?:\\.|[^"\\\n])*" | '[^'\n]*' | \*\*[^*\n]+\*\* | [^\s|<，。]{0,2000})
    (?P<rest>.{0,200})
"""
_BEFORE_KEY = r"""[\s"'<{-]*"""
# Matches non-ASCII text, a URL, a command-line option, a template, or a file name.
_NOT_A_VALUE = r"[^ -~]|://|^--|^f?[{\"]|\.(?:md|py|ts|js|go|json|ya?ml|toml)$"
_UNAMBIGUOUS_KEY_NAME = r"^[A-Z0-9_]+_(?:KEY|TOKEN)$|(?i:secret|api.?key)"
_FLAG = r"""(?<!\S)(--[\w-]{1,64})[ ]+(?:"([^"\n]+)"|'([^'\n]+)'|([^\s`-][^\s`]*))"""  # --password x
_TABLE_DELIMITER_ROW = r"[ \t]*\|?(?:[ \t]*:?-+:?[ \t]*\|)+(?:[ \t]*:?-+:?)?[ \t]*"
_PRIVATE_KEY = r"""(?x)
    -----BEGIN[A-Z0-9 ]*PRIVATE[ ]KEY(?:[ ]BLOCK)?-----
    (   (?s:(?!-----BEGIN).){1,20000}?(?=-----END)                    # up to its last line
      | (?:(?:\s|\\n)+[A-Za-z0-9+/=]{16,})+                           # or, if that is missing, to the end of the base64
    )
"""
_MULTILINE_VALUE = r"""(?mx)
    ^(?P<indent>[ \t]*(?:-[ ]+)?)(?:export[ ]+)?["']?(?P<name>[\w.-]{1,64})["']?[ \t]*[:=][ \t]*
    (?:
        (?:[!&]\S+[ ]+)*(?P<block>[|>])[-+0-9]{0,2}[ \t]*(?:\#.*)?$       # a YAML block scalar
      | (?P<triple>\"\"\"|''')(?s:(?P<in_triple>.{1,20000}?))(?P=triple)
      | (?P<quote>["'])(?P<in_quotes>(?:(?!(?P=quote)).)*\n(?s:(?:(?!(?P=quote)|```).){0,20000}))(?P=quote)
      | [^\n<]{0,20}<<[-~]?[ ]?["']?(?P<end>\w+)["']?.*\n(?P<in_heredoc>.++(?:\n.*+){0,100}?)\n[ \t]*(?P=end)\b
      | (?P<continued>\S+\\\n(?:.*\\\n)*.*)
    )
"""


def find_labelled_secrets(text: str, is_data: bool = False) -> Iterator[TextRange]:
    """Yield the ranges of private keys and labelled secrets in `text`.

    `is_data` marks a data format such as YAML, in which a label is never part of a sentence.
    """
    if "PRIVATE KEY" in text:
        yield from (TextRange(*match.span(1)) for match in re.finditer(_PRIVATE_KEY, text))
    scanned_end = 0
    for offset, line in iter_candidate_lines(text):
        if offset < scanned_end:
            continue
        if text_range := _find_multiline_secret(text, offset):
            scanned_end = text_range.end
            yield text_range
        yield from (text_range.shift_by(offset) for text_range in _find_in_line(line, is_data))
        if "|" in line:
            yield from _find_in_table_columns(text, line, offset + len(line))


def _find_in_line(line: str, is_data: bool) -> Iterator[TextRange]:
    for match in find_secret_assignments(_LABELLED_VALUE, line):
        if text_range := _get_labelled_range(match, is_data):
            yield text_range
    for match in re.finditer(_FLAG, line):
        text_range = TextRange(*match.span(match.lastindex or 0))
        if is_secret_name(match[1]) and _is_secret_value(match[1], text_range.extract_text(line), is_delimited=False):
            yield text_range


def _get_labelled_range(match: re.Match[str], is_data: bool) -> TextRange | None:
    line, name, separator = match.string, match["name"], match["joint"].strip()
    text_range = _trim_quotes(line, TextRange(*match.span("value")))
    is_quoted = text_range.start > match.start("value")
    if is_data and re.compile(_BEFORE_KEY).fullmatch(line, 0, match.start()):
        if not is_quoted and separator in (":", "="):
            text_range = TextRange(text_range.start, len(line.rstrip()))
        return text_range if _is_literal_value(text_range.extract_text(line)) else None
    is_alone = not match["rest"].strip(" |") and separator in (":", "：", "=")
    return text_range if _is_secret_value(name, text_range.extract_text(line), is_quoted or is_alone) else None


def _trim_quotes(text: str, text_range: TextRange) -> TextRange:
    value = text_range.extract_text(text)
    for quote in ("**", "`", '"', "'"):
        if value.startswith(quote) and value.endswith(quote) and len(value) > len(quote):
            return TextRange(text_range.start + len(quote), text_range.end - len(quote))
    return TextRange(text_range.start, text_range.start + len(value.rstrip(".,;)`*\"'")))


def _is_literal_value(value: str) -> bool:
    """Whether `value` is long enough to be a secret, and is not a path, a placeholder or code."""
    is_path = value.startswith(("/", "./", "~/", ".env")) and not is_token_like(value)
    return len(value) >= MIN_SECRET_LENGTH and not (is_path or is_placeholder(value) or is_code_reference(value))


def _is_secret_value(name: str, value: str, is_delimited: bool) -> bool:
    """Whether `value`, labelled `name` in prose, is a secret. `password: see the vault` has none.

    A plain word counts only if `is_delimited` is true: it is quoted, or alone on its line.
    """
    if not _is_literal_value(value) or re.search(_NOT_A_VALUE, value):
        return False
    # Except in a name such as DB_PASS, `pass` nearly always refers to tests.
    if is_password_name(name) and not re.search(r"(?i)(?<![a-z_])pass\b", name):
        return is_delimited or bool(re.search(r"[A-Za-z]\W?\d|\d[A-Za-z]", value))
    return _is_api_key(name, value, is_delimited)


def _is_api_key(name: str, value: str, is_delimited: bool) -> bool:
    """Whether `value`, labelled `name`, is an API key or token.

    `key`, `token` and `auth` label many other things, so a plain word counts only under a name such as `API_KEY`.
    """
    if len(value) < MIN_KEY_LENGTH or not re.fullmatch(r"[\w+/=.~:-]+", value):
        return False
    return is_token_like(value) or (is_delimited and bool(re.search(_UNAMBIGUOUS_KEY_NAME, name)))


def _find_multiline_secret(text: str, offset: int) -> TextRange | None:
    """Return the range of the multi-line secret that starts in the line at `offset`, or None."""
    match = re.compile(_MULTILINE_VALUE).match(text, offset)
    if not match or not is_secret_name(match["name"]):
        return None
    if match["block"]:
        indented_block = re.compile(rf"(?:\n+[ \t]{{{len(match['indent']) + 1},}}.*)+").match(text, match.end())
        return (
            TextRange(indented_block.end() - len(indented_block[0].lstrip()), indented_block.end())
            if indented_block
            else None
        )
    groups = ("in_triple", "in_quotes", "in_heredoc", "continued")
    text_range = next(TextRange(*match.span(group)) for group in groups if match[group])
    return text_range if _is_literal_value(text_range.extract_text(text).strip()) else None


def _find_in_table_columns(text: str, header_line: str, header_end: int) -> Iterator[TextRange]:
    """Yield the ranges of secrets in table columns with a heading such as `Password`.

    Nothing is yielded unless `header_line`, which ends at offset `header_end`, is the header row of a table.
    """
    table = re.compile(rf"\n{_TABLE_DELIMITER_ROW}((?:\n.*\|.*)+)").match(text, header_end)
    if not table:
        return
    headings = [heading.strip(" *`") for heading in header_line.strip().strip("|").split("|")]
    for table_row in re.compile(".+").finditer(text, *table.span(1)):
        cells = re.compile(r"[^|]+").finditer(text, table_row.end() - len(table_row[0].lstrip()), table_row.end())
        for heading, cell in zip(headings, cells, strict=False):
            start = cell.end() - len(cell[0].lstrip())
            text_range = _trim_quotes(text, TextRange(start, start + len(cell[0].strip())))
            if is_secret_name(heading) and _is_secret_value(
                heading, text_range.extract_text(text), " " not in text_range.extract_text(text)
            ):
                yield text_range
