"""Detects keys and passwords by their format, to report them and to mask them in all output."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ctxlint.secrets import env_file
from ctxlint.secrets.credentials import MASK as MASK
from ctxlint.secrets.credentials import (
    TextRange,
    find_credentials,
    find_url_tokens,
    is_safe_to_mask,
    is_secret_name,
    is_token_like,
    mask_ranges,
)
from ctxlint.secrets.labels import MIN_SECRET_LENGTH, find_labelled_secrets

_DATA_FILE_EXTENSIONS = (".yaml", ".yml", ".json", ".toml", ".ini", ".cfg", ".conf", ".config", ".properties", ".xml")
# The secret's kind, its literal prefix, and a regex for the rest. The kind is part of a finding's fingerprint. A regex
# is compiled and run only if its prefix occurs, which keeps megabytes of skills fast to scan.
type _SecretPattern = tuple[str, str, str]
_VENDOR_PATTERNS = (
    ("an Anthropic API key", "sk-ant-", r"[a-z]+\d\d-[\w-]{40,}"),
    ("an OpenAI API key", "sk-", r"(?:(?:proj|svcacct|admin)-[\w-]{40,}|[A-Za-z0-9]{32,})"),
    ("an OpenRouter API key", "sk-or-v1-", r"[0-9a-f]{64}"),
    *(("a GitHub token", f"gh{kind}_", r"[A-Za-z0-9]{36,}") for kind in "pousr"),
    ("a GitHub token", "github_pat_", r"\w{60,}"),
    ("a GitLab token", "glpat-", r"[\w-]{20,}"),
    *(("an AWS access key", prefix, r"[A-Z0-9]{16}\b") for prefix in ("AKIA", "ASIA")),
    ("a Google API key", "AIza", r"[\w-]{35}"),
    ("a Slack token", "xox", r"[abprs]-\d{8,}-[\w-]{16,}"),
    ("a Slack webhook", "hooks.slack.com/services/", r"T\w{8,}/B\w{8,}/\w{20,}"),
    *(("a Stripe key", prefix, r"[A-Za-z0-9]{24,}") for prefix in ("sk_live_", "rk_live_")),
    ("an npm token", "npm_", r"[A-Za-z0-9]{36}\b"),
    ("a PyPI token", "pypi-AgE", r"[\w-]{50,}"),
    ("a Hugging Face token", "hf_", r"[A-Za-z0-9]{34,}"),
    ("a SendGrid key", "SG.", r"[\w-]{22}\.[\w-]{43}"),
)
_PRIVATE_KEY = r"PRIVATE KEY-----(?:\s|\\n)*((?:[A-Za-z0-9+/=]{40,}(?:\s|\\n)*)+[A-Za-z0-9+/=]*)"
_ASSIGNED_VALUE = (
    r"""[*"'`]{0,3}[ \t]{0,3}(?:=|:|：)[*]{0,2}[ \t]{0,3}["'`]?([!#-&*+./0-9=?-Z^-_a-z~-]{8,200})(?![\w(\[{<])"""
)
_LABELLED_PATTERNS = (
    *(("a password", word, _ASSIGNED_VALUE) for word in ("assword", "ASSWORD", "asswd", "ASSWD", "密码")),
    *(
        ("a secret", word, _ASSIGNED_VALUE)
        for word in ("ecret", "ECRET", "oken", "OKEN", "_key", "_KEY", "piKey", "-Key")
    ),
    ("a password", "://", r"[\w.-]{1,64}:([^\s@/:]{8,200})@"),
    ("a token", "Bearer ", r"([\w.+/=-]{20,2000})"),
)
_PLACEHOLDER = r"(?i)(.)\1{5}|xxxx|example|sample|your|placeholder|redacted|dummy|fake|change.?me"
_SEQUENCE = r"(?i)abcdef|123456|012345"
_NOT_SECRET = (
    r"(?i)^[$%*./~]|^(?:[ps]k_test|pk_live|pk\.|phc_|sha\d+)|\.\.\.|\w\.\w+\.|\.[a-z]{2,4}$|p[a@4][s$5]{2}|s[e3]cr[e3]t"
    r"|test|abc|123|xyz|a1b2|^0x[0-9a-f]{40}$|^[0-9a-f]{8}-[0-9a-f]{4}-"
    r"|^(?-i:[a-z_]+\.[a-z0-9]+(?:_[a-z0-9]+)+)$"  # an attribute, such as user.s3_api_key
)


class DetectedSecret(NamedTuple):
    start: int
    end: int
    kind: str
    is_high_confidence: bool  # matched a vendor's format, as opposed to only looking random


def find_secrets(text: str) -> list[DetectedSecret]:
    """Return the secrets in `text` in order, except those with a sequence such as `123456` that marks an example."""
    return [secret for secret in _find_keys(text) if not re.search(_SEQUENCE, text[secret.start : secret.end])]


@lru_cache(maxsize=1024)
def mask_secrets(text: str) -> str:
    """Mask the keys and URL credentials in `text`. It is safe to apply to any line of output."""
    url_ranges = [*find_credentials(text), *_find_assigned_url_tokens(text)]
    ranges = [text_range for text_range in url_ranges if is_safe_to_mask(text_range.extract_text(text))]
    return mask_ranges(text, ranges + _find_key_ranges(text))


def find_secret_ranges(text: str, path: str = "") -> list[TextRange]:
    """Return the range of every secret in `text`, the content of `path`, detected by format, label or position."""
    ranges = list(_find_common_ranges(text, is_data=path.lower().endswith(_DATA_FILE_EXTENSIONS)))
    if env_file.is_env_file(path):
        entries = env_file.parse_entries(text)
        ranges += [
            text_range
            for name, text_range in entries
            if is_secret_name(name) or is_token_like(text_range.extract_text(text))
        ]
    return ranges


@lru_cache(maxsize=16)
def _find_common_ranges(text: str, is_data: bool) -> tuple[TextRange, ...]:
    return (
        *_find_key_ranges(text),
        *find_credentials(text),
        *_find_assigned_url_tokens(text),
        *find_labelled_secrets(text, is_data),
    )


@lru_cache(maxsize=16)
def find_secret_values(text: str, path: str = "") -> frozenset[str]:
    """Return the secret values in `text`, the content of `path`. A multi-line secret gives one value for each line."""
    return extract_secret_values(text, find_secret_ranges(text, path))


def extract_secret_values(text: str, ranges: Iterable[TextRange]) -> frozenset[str]:
    """Return the stripped lines in the `ranges` of `text` that have at least `MIN_SECRET_LENGTH` characters."""
    lines = (line.strip(" \t\r\"'\\") for text_range in ranges for line in text_range.extract_text(text).split("\n"))
    return frozenset(line for line in lines if len(line) >= MIN_SECRET_LENGTH)


def mask_values(text: str, values: Iterable[str]) -> str:
    """Mask every occurrence of `values` in `text`, with or without a label."""
    return mask_ranges(text, find_value_ranges(text, values))


def find_value_ranges(text: str, values: Iterable[str]) -> list[TextRange]:
    """Return each occurrence of `values` in `text`. A plain word does not count inside a longer one."""
    ranges = []
    for value in (value for value in values if value in text):
        pattern = rf"(?<![A-Za-z]){value}(?![A-Za-z])" if value.isalpha() else re.escape(value)
        ranges += [TextRange(*match.span()) for match in re.finditer(pattern, text)]
    return ranges


def mask_keys(text: str) -> str:
    """Mask only the values in `text` that have the format of a key."""
    return mask_ranges(text, _find_key_ranges(text))


def _find_key_ranges(text: str) -> list[TextRange]:
    return [TextRange(secret.start, secret.end) for secret in _find_keys(text)]


def _find_assigned_url_tokens(text: str) -> Iterator[TextRange]:
    """Yield the ranges of tokens in URLs that are assigned to a variable, as in `WEBHOOK=https://host/ID`.

    A long id in any other link is not treated as a secret.
    """
    if "://" in text:
        for match in re.finditer(r"""(?<=[A-Z0-9])=["']?\w+://\S+""", text):
            yield from (text_range.shift_by(match.start()) for text_range in find_url_tokens(match[0]))


def _find_keys(text: str) -> list[DetectedSecret]:
    """Return the non-overlapping values in `text` that have the format of a key. High-confidence matches win ties."""
    disjoint_secrets: list[DetectedSecret] = []
    for secret in sorted(
        _iter_key_candidates(text), key=lambda secret: (secret.start, -secret.is_high_confidence, -secret.end)
    ):
        if not disjoint_secrets or secret.start >= disjoint_secrets[-1].end:
            disjoint_secrets.append(secret)
    return disjoint_secrets


def _iter_key_candidates(text: str) -> Iterator[DetectedSecret]:
    for kind, literal, rest in _filter_by_prefix(text, _VENDOR_PATTERNS):
        for match in re.finditer(re.escape(literal) + rest, text, re.ASCII):
            before = text[match.start() - 1 : match.start()]
            if not (before.isascii() and before.isalnum()) and not re.search(_PLACEHOLDER, match[0][:60]):
                yield DetectedSecret(*match.span(), kind, True)
    if "PRIVATE KEY-----" in text:
        yield from (DetectedSecret(*match.span(1), "a private key", True) for match in re.finditer(_PRIVATE_KEY, text))
    for kind, literal, rest in _filter_by_prefix(text, _LABELLED_PATTERNS):
        for match in _match_after_literal(literal, re.compile(rest, re.ASCII), text):
            value, position = match[1].rstrip("."), match.start() - len(literal)
            if _is_random_looking(value, 8 if kind == "a password" else 16) and not _has_public_name(text, position):
                yield DetectedSecret(match.start(1), match.start(1) + len(value), kind, False)


def _filter_by_prefix(text: str, patterns: tuple[_SecretPattern, ...]) -> list[_SecretPattern]:
    """Return the `patterns` whose prefix occurs in `text`. For short strings, `rfind` takes 25% less time than `in`."""
    return [(kind, literal, rest) for kind, literal, rest in patterns if text.rfind(literal) >= 0]


def _match_after_literal(literal: str, rest: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """Yield the matches of `rest` directly after each occurrence of `literal`, so that literals can share one regex."""
    position = text.find(literal)
    while position >= 0:
        end = position + len(literal)
        if match := rest.match(text, end):
            yield match
            end = match.end()
        position = text.find(literal, end)


def _has_public_name(text: str, position: int) -> bool:
    """Whether the name that ends at `position` denotes a value that is not secret, such as a public key."""
    name = text[max(position - 24, 0) : position].rpartition(" ")[2].lower()
    return any(word in name for word in ("public", "publishable", "anon", "cache", "idempot", "page", "next"))


def _is_random_looking(value: str, min_length: int) -> bool:
    """Whether `value` looks random, by how often its character class changes.

    Entropy is unreliable for short strings.
    """
    if len(value) < min_length or value.isalpha():
        return False
    character_classes = [
        "a" if char.islower() else "A" if char.isupper() else "0" if char.isdigit() else "-" for char in value
    ]
    change_rate = sum(left != right for left, right in pairwise(character_classes)) / (len(value) - 1)
    if len(value) >= 24:
        is_mixed = change_rate >= 0.3 and "0" in character_classes and len(re.findall("[_-]", value)) * 8 < len(value)
    else:
        is_mixed = (
            change_rate >= 0.45 and len(set(character_classes)) >= 3 and not re.search("[A-Z][a-z]{4}|[a-z]{6}", value)
        )
    # A long random value may contain a short word by chance, so only its prefix is searched.
    return is_mixed and not re.search(_PLACEHOLDER, value) and not re.search(_NOT_SECRET, value[:44])
