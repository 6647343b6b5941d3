"""Extracts the secrets from the inputs of a server or a hook: its command, URL, environment variables and headers."""

import base64
import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from ctxlint.secrets.credentials import (
    TextRange,
    find_credentials,
    find_secret_parameters,
    find_url_tokens,
    is_placeholder,
    is_secret_name,
    is_token_like,
)

# These are less strict than the patterns for prose, since they apply only to configuration values.
_PASSWORD_PATTERNS = (
    r"://[^:/]*:([^/?#]+)@",  # postgres://app:pass word@host
    r"^(?!mailto:)[\w.-]+:(?!//)([^\s:]+)@[\w(\[]",  # app:password@host
    r"^jdbc:oracle:\w+:\w+/(.+)@",  # jdbc:oracle:thin:app/password@host
    r"(?i)(?:^|;)\s*(?:password|pwd)\s*=\s*\{?([^;]+?)\}?\s*(?:;|$)",  # Server=db; Password = pass word;
    r"(?i)\bpassword\s*=\s*'?((?<=')[^']+|[^\s'&;]+)",  # host=db password = 'pass word'
)
_JSON_FIELD = r'"([\w.-]+)"\s*:\s*"([^"]+)"'
_NAME_VALUE_PAIR = r"(?:--headers?=|--env=)?(?P<name>[\w-]+)(?:=|:[ ]*)(?P<value>.+)"
_AUTH_SCHEME = r"(?i:bearer|basic|token|bot|apikey)[ ]+"
_SCRIPT_WORD = r"""(?x)
    "([^"]*)" | '([^']*)'                         # "a b" gives a b
    | (?: [^\s"';|&<>()`] | "[^"]*" | '[^']*' )+  # NAME="a b"
    | [;|&<>()`\n]                                # an operator: the next word is not an option's value
"""


def is_single_token(value: str) -> bool:
    """Return whether `value` is one random string, rather than a path, a list or a sentence."""
    return bool(re.fullmatch(r"[\w+=-][\w+/=.-]{15,}", value)) and is_token_like(value)


def iter_variable_secrets(variables: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Yield the credentials inside each variable's or header's value, and the whole value if it is a secret."""
    for name, value in variables:
        yield from _iter_embedded_secrets(value)
        if _is_secret(name, value):
            yield from _iter_secret_and_components(value)


def iter_os_environment_secrets() -> Iterator[str]:
    yield from iter_variable_secrets(os.environ.items())
    yield from filter(is_single_token, os.environ.values())


def iter_script_secrets(script: str) -> Iterator[str]:
    return iter_command_secrets([text_range.extract_text(script) for text_range in _split_shell_words(script)])


def iter_command_secrets(argv: list[str]) -> Iterator[str]:
    for previous_word, word in zip(["", *argv], argv, strict=False):
        yield from _iter_embedded_secrets(word)
        if text_range := _find_secret_option_value(previous_word, word):
            yield from _iter_secret_and_components(text_range.extract_text(word))


def find_argument_secrets(previous_word: str, word: str) -> list[TextRange]:
    """Return the ranges in `word` of URL tokens, and of a value that `word` or `previous_word` names as a secret."""
    ranges = list(find_url_tokens(word))
    value_range = _find_secret_option_value(previous_word, word)
    if value_range and not re.search(r"\$\{|://", value_range.extract_text(word)):
        # The mask replaces what is inside the quotes of NAME="value".
        is_quoted = re.fullmatch(r"""(["']).*\1""", value_range.extract_text(word))
        ranges.append(TextRange(value_range.start + 1, value_range.end - 1) if is_quoted else value_range)
    return ranges


def find_script_secrets(script: str) -> list[TextRange]:
    """Return what `find_argument_secrets` finds in each word of `script`, except references such as `$TOKEN`."""
    ranges, previous_word = [], ""
    for word in _split_shell_words(script):
        ranges += [
            secret.shift_by(word.start) for secret in find_argument_secrets(previous_word, word.extract_text(script))
        ]
        previous_word = word.extract_text(script)
    return [
        secret
        for secret in ranges
        if not re.fullmatch(rf"(?:{_AUTH_SCHEME})?\$[A-Za-z_]\w*", secret.extract_text(script))
    ]


def _split_shell_words(script: str) -> list[TextRange]:
    """Return the range of each word and operator of `script`, without enclosing quotes."""
    return [TextRange(*match.span(match.lastindex or 0)) for match in re.finditer(_SCRIPT_WORD, script)]


def _find_secret_option_value(previous_word: str, word: str) -> TextRange | None:
    """Return the range of X in `--token X`, `--token=X`, `TOKEN=X`, `--header "Authorization: X"` or `-u name:X`."""
    if re.fullmatch(r"--?[\w-]+", previous_word) and is_secret_name(previous_word) and not word.startswith("-"):
        return TextRange(0, len(word))
    if re.fullmatch(r"-\w*c", previous_word):  # `word` is a shell script
        return None
    if previous_word in ("-u", "--user") and ":" in word:
        return TextRange(word.index(":") + 1, len(word))
    pair = re.fullmatch(_NAME_VALUE_PAIR, word)
    return TextRange(*pair.span("value")) if pair and _is_secret(pair["name"], pair["value"]) else None


def _is_secret(name: str, value: str) -> bool:
    return is_secret_name(name) or bool(re.fullmatch(rf"{_AUTH_SCHEME}\S+", value))


def _iter_secret_and_components(value: str) -> Iterator[str]:
    """Yield `value` without its scheme (such as `Bearer`), then any cookie tokens or Basic password in it."""
    secret = re.sub(f"^{_AUTH_SCHEME}", "", value.strip())
    if not secret or (re.match(r"\w+://", secret) and any(_iter_embedded_secrets(secret))):
        return
    yield secret
    yield from filter(is_token_like, re.findall(r"=([^\s;&]+)", secret))  # cookie values
    if value.lower().startswith("basic "):
        with contextlib.suppress(ValueError):
            yield base64.b64decode(secret).decode().partition(":")[2] or secret


def find_connection_passwords(value: str) -> list[TextRange]:
    """Return the passwords of `value`, read as a connection string."""
    matches = (match for pattern in _PASSWORD_PATTERNS for match in re.finditer(pattern, value))
    return [TextRange(*match.span(1)) for match in matches if not is_placeholder(match[1])]


def _iter_embedded_secrets(value: str) -> Iterator[str]:
    """Yield the credentials of the URLs and connection strings in `value`, both raw and percent-decoded."""
    secrets = [
        text_range.extract_text(value)
        for text_range in (*find_credentials(value), *find_url_tokens(value), *find_connection_passwords(value))
    ]
    for secret in (*secrets, *_find_secret_field_values(value)):
        if not is_placeholder(secret):
            yield from (secret, unquote(secret))


def _find_secret_field_values(value: str) -> list[str]:
    """Return the values of the JSON fields and URL query parameters in `value` whose names indicate a secret."""
    fields = re.findall(_JSON_FIELD, value)
    if "://" in value:
        fields += [(name, text_range.extract_text(value)) for name, text_range in find_secret_parameters(value)]
    return [text for name, text in fields if is_secret_name(name)]
