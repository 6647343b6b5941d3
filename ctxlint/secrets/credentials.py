"""Finds credentials by their position in URLs and connection strings, regardless of their format.

The results are for masking ctxlint's output. They have too many false positives to be reported as findings.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple
lazy from urllib.parse import unquote

MASK = "[masked]"
# A shorter secret is masked only in a context that marks it as a secret, since any text may contain it by chance.
MIN_UNLABELLED_LENGTH = 6
_MAX_INSPECTED_LENGTH = 100  # a prefix of this length is enough to classify a value as random

_PASSWORD_WORD = r"\w*(?:password|passwd|passphrase)s?|pass|pwd|pw|密码|口令"
_KEY_WORD = r"\w*(?:token|secret|apikey|accesskey|privatekey)|key|auth|authorization|credentials?|cookie|pat|sig|密钥"
# Each password or key word contains one of these substrings, which are faster to search for.
_COMMON_HINT = "pass|pw|token|secret|key|auth|cred|cookie|密码|口令|密钥"
_HINT_IN_NAME = f"{_COMMON_HINT}|pat|sig"
_HINT = rf"{_COMMON_HINT}|pat\b|sig\b"
# These words mark a name as not secret, as in AUTH_MODE, TOKEN_FILE or SORT_KEY.
_NON_SECRET_SUFFIX = (
    "mode|type|method|name|user|id|path|file|dir|sock|url|uri|host|endpoint|header|env|var|field|prefix|provider"
    "|scopes?|length|limit|count|ttl|expiry|policy|enabled|required|hash"
)
_NON_SECRET_WORD = "public|publishable|primary|foreign|sort|partition|cache|idempotency|page|next|max"

_PLACEHOLDER = r"""(?ix)
    \W*                                                      # nothing, *** or ...
  | \$\{.*\} | \$\(.* | (?-i:\$[A-Z_]+) | %\w+% | %s         # ${NAME}, $NAME
  | <.*> | (?:\[[\w -]*\])+ | \{[a-z_.-]*\} | \{\{.*\}\}     # <password>, {password}
  | x+ | your[\w-]* | (?:my|the)?[_-]?(?:password|passwd|pass|pwd|secret|token|key|api[_-]?key)
  | \d(?:\.\d+)? | redacted                                # a flag or a score
  | none | null | nil | true | false | yes | no | str | string | value | required | optional
"""
_EXAMPLE_USER = r"(?i)\W*(?:my|your|db)?[_-]?(?:user|username|login|name)\W*"
_USER_INFO = r"""(?x)
    ://(?P<user>[^\s:/?#"'`]{0,200}):        # postgres://app:
    (?!\d{1,5}[/?#,])                        # but not a host and its port
    (?P<value>(?:(?!://|[?&]\w+=)[^\s"`]){1,2000})(?<!/)@   # p@ss/word@, as a server may print it decoded
"""
_USER_AS_TOKEN = r"://([^\s:/?#@]{1,2000})(?::[^\s/@]{0,200})?@"  # https://TOKEN@host
_GO_DSN = r"(?<![\w.-])[\w.-]{1,64}:([^\s\"'`]{1,200})@(?:tcp|unix)\("  # app:pass@tcp(host)/db
_PARAMETER = r"""(?x)
    (?P<name>[\w.-]++)=(?!=)
    (?P<value>
        '(?:\\.|[^'\\\n]){0,2000}' | "[^"\n]{0,2000}" | \$?\{[^\n]{0,200}?\}+ | <[^>\n]{0,200}>
      | [^\s&;"'`]{1,2000}
    )
"""
_NAME = r"(?<![\w.-])[\w.-]{1,64}"
_URL_PATH = r"://[^\s/]{0,2000}(/[^\s?#\"'`<>]*)?([?#][^\s\"'`<>]*)?"


class TextRange(NamedTuple):
    """A range of character offsets in a text. `end` is exclusive."""

    start: int
    end: int

    def extract_text(self, text: str) -> str:
        return text[self.start : self.end]

    def shift_by(self, offset: int) -> TextRange:
        """Return this range with `offset` added to both ends."""
        return TextRange(offset + self.start, offset + self.end)


def _split_name(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(密码|口令|密钥)", r" \1 ", name)
    return re.findall(r"[^\W\d_]+", spaced.lower())


def is_password_name(name: str) -> bool:
    return is_secret_name(name) and any(re.fullmatch(_PASSWORD_WORD, word) for word in _split_name(name))


@lru_cache(maxsize=1024)
def is_secret_name(name: str) -> bool:
    """Whether `name` denotes a secret: true for `PGPASSWORD` and `--api-key`, false for `AUTH_MODE`.

    Whole words are compared, so `SECRET_KEY_BASE` is a secret's name and `GIT_AUTHOR_NAME` is not.
    """
    words = _split_name(name)
    if not any(re.fullmatch(f"{_PASSWORD_WORD}|{_KEY_WORD}", word) for word in words) or name == "PWD":
        return False
    if re.fullmatch(_PASSWORD_WORD, words[-1]):
        return True
    return not re.fullmatch(_NON_SECRET_SUFFIX, words[-1]) and not any(
        re.fullmatch(_NON_SECRET_WORD, word) for word in words
    )


def is_placeholder(value: str) -> bool:
    return bool(re.fullmatch(_PLACEHOLDER, value))


def is_token_like(value: str) -> bool:
    """Whether part of `value` looks randomly generated: it is not a word, a number or a version."""
    patterns = (
        r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",  # a UUID
        r"(?<![A-Za-z0-9])(?![a-z]{0,15}(?:[A-Z][a-z]{1,15}){1,20}\b)[A-Za-z0-9]{24}",  # long, and not camelCase
        r"(?<![A-Za-z0-9])(?=[A-Za-z0-9]{10})(?:[A-Za-z]+\d|\d+[A-Za-z])",  # ten or more, with letters and digits
        r"(?:[A-Za-z]{1,9}\d{1,9}){3}",  # alternating letters and digits
        r"(?:[A-Z]{1,9}[a-z]{1,2}){4}",  # irregular capitalization
        r"(?i)[b-df-hj-np-tv-xz]{8}",  # unpronounceable
    )
    return any(re.search(pattern, value[:_MAX_INSPECTED_LENGTH]) for pattern in patterns)


def find_credentials(text: str) -> Iterator[TextRange]:
    """Yield the ranges of passwords and keys in URLs and connection strings, except examples like `user:password@`."""
    if "://" in text and "@" in text:
        yield from _find_in_user_info(text)
    if "@tcp(" in text or "@unix(" in text:
        yield from (TextRange(*match.span(1)) for match in re.finditer(_GO_DSN, text) if not is_placeholder(match[1]))
    if "=" in text:
        yield from _find_in_parameters(text)


def _find_in_user_info(text: str) -> Iterator[TextRange]:
    for match in re.finditer(_USER_INFO, text):
        is_real_password = match["value"].isalpha() and not re.fullmatch(_EXAMPLE_USER, match["user"])
        if is_real_password or not is_placeholder(match["value"]):
            yield TextRange(*match.span("value"))
    yield from (TextRange(*match.span(1)) for match in re.finditer(_USER_AS_TOKEN, text) if is_token_like(match[1]))


def _find_in_parameters(text: str) -> Iterator[TextRange]:
    for offset, line in iter_candidate_lines(text):
        yield from (
            text_range.shift_by(offset)
            for name, text_range in find_secret_parameters(line)
            if _is_credential(line, name, text_range)
        )


def find_secret_assignments(pattern: str, text: str) -> Iterator[re.Match[str]]:
    """Yield the matches of `pattern` that start at a secret's name in `text`. `pattern` must have a group `value`.

    A short value may contain the next match, as in `auth=basic,password=x`.
    """
    scanned_end = 0
    has_hint = re.compile(_HINT_IN_NAME).search
    for name in re.finditer(_NAME, text):
        if name.start() < scanned_end or not has_hint(name[0].lower()) or not is_secret_name(name[0]):
            continue
        if match := re.compile(pattern).match(text, name.start()):
            yield match
            # Rescanning a long value from each name in it would take quadratic time.
            if len(match["value"]) > _MAX_INSPECTED_LENGTH:
                scanned_end = match.end("value")


def iter_candidate_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield the offset and text of each line that may contain a secret's name. This prefilter keeps long files fast."""
    hint = re.compile(_HINT)
    offset = 0
    for line in text.split("\n"):
        if hint.search(line.lower()):
            yield offset, line
        offset += len(line) + 1


def find_secret_parameters(text: str) -> Iterator[tuple[str, TextRange]]:
    """Yield the name and value range of each `name=value` in `text` whose name denotes a secret.

    The range excludes quotes and trailing sentence punctuation.
    """
    for match in find_secret_assignments(_PARAMETER, text):
        start, end = match.span("value")
        if text[start] in "'\"":
            yield match["name"], TextRange(start + 1, end - 1)
        else:
            yield match["name"], TextRange(start, start + len(match["value"].rstrip(".,)")))


def _is_credential(text: str, name: str, text_range: TextRange) -> bool:
    value = text_range.extract_text(text)
    if is_placeholder(value) or is_code_reference(value):
        return False
    if is_password_name(name) or is_token_like(value):
        return True
    is_in_query = text.endswith((f"?{name}=", f"&{name}="), 0, text_range.start)
    return is_in_query and name != "key"


def is_code_reference(value: str) -> bool:
    """Whether `value` is code that refers to a secret: `os.environ[`, `getenv(`, `settings.password`, `DB_PASSWORD`."""
    pattern = r"""(?x)
        [A-Za-z_][A-Za-z_.]{2,}[(\[].*                      # a call or a subscript
      | \$?(?:process|os|env|self|this|settings|config|secrets|var|args|req|request|user)\.[\w.]+!?
      | (?i:[a-z_.]+\.[a-z_]*(?:password|token|secret|key))
      | [A-Z]+(?:_[A-Z]+)*_(?:PASSWORD|PASS|TOKEN|SECRET|KEY|ID)(?:_HERE)?
    """
    return bool(re.fullmatch(pattern, value))


def find_url_tokens(text: str) -> Iterator[TextRange]:
    """Yield the ranges of possible keys in the path, query or fragment of each URL. Many are only page ids."""
    for url in re.finditer(_URL_PATH, text):
        previous = ""
        start = url.start(1) if url[1] else url.end() - len(url[2] or "")
        for part in re.compile(r"[^/?#&;=]+").finditer(text, start, url.end()):
            value = unquote(part[0])
            follows_label = previous in ("token", "key", "secret", "apikey") and value not in ("mcp", "sse")
            if (is_token_like(value) or follows_label) and not is_placeholder(value):
                yield TextRange(*part.span())
            previous = value.lower()


def is_safe_to_mask(value: str) -> bool:
    """Whether `value` can be masked in a command that the user must approve: it names no host and runs nothing."""
    return not re.search(r"[\s`;|&<>()/\\]", value)


def mask_ranges(text: str, ranges: Iterable[TextRange]) -> str:
    """Replace the `ranges` of `text`, which may overlap, with `MASK`. Line numbers are preserved."""
    pieces, position = [], 0
    for start, end in sorted(ranges):
        if start >= position:
            pieces += [text[position:start], MASK]
        pieces.append("\n" * text.count("\n", max(start, position), end))
        position = max(position, end)
    return "".join(pieces) + text[position:]
