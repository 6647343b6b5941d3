"""Masks secrets in snapshots and error messages, and leaves ordinary words unchanged.

A credential is detected by its syntactic position, which does not depend on the user's environment. The values that
were passed to the server or hook are also searched for, except those that could occur in a text by chance.
"""

import re
from collections.abc import Callable, Sequence

from ctxlint.model.masking import SecretMasker
from ctxlint.secrets.credentials import (
    MASK,
    MIN_UNLABELLED_LENGTH,
    find_credentials,
    is_placeholder,
    is_token_like,
    mask_ranges,
)
from ctxlint.secrets.detection import mask_keys
from ctxlint.snapshots import input_secrets, variables
from ctxlint.tokenizers import is_common_word

MAX_ERROR_CHARACTERS = 300
MIN_SETTING_LENGTH = 8
_KEY_FRAGMENT = r"[A-Za-z0-9]{8,}"
# The text that precedes a password in `password: x` and `the password is "x"`.
_PASSWORD_LABEL = (
    r"""(?i:pass(?:word|wd|phrase)|pwd|secret|token|key)["']?(?:[ ]?[:=][ ]?["'`{]?|[ ]is[ ]["'`]?|[ ]["'`])"""
)


class SecretScrubber:
    """Masks `secrets` and the secrets in `os.environ`, and replaces each value of `settings` with `{{env:NAME}}`."""

    def __init__(self, secrets: set[str], settings: dict[str, str]) -> None:
        self._secrets = {*secrets, *input_secrets.iter_os_environment_secrets()}
        self._settings = {name: value for name, value in settings.items() if not is_ordinary_setting(value)}

    def scrub_error(self, text: str, known_names: Sequence[str] = ()) -> str:
        return SecretMasker().mask_text(self.create_scrub_function(known_names)(text))[:MAX_ERROR_CHARACTERS]

    def create_scrub_function(self, known_names: Sequence[str]) -> Callable[[str], str]:
        """Return a function that scrubs a text. A value found in `known_names` is ordinary, unless it is token-like."""
        vocabulary = "\n".join(name for name in known_names if re.fullmatch(r"[\w.-]+", name)).lower()

        def is_ordinary(value: str) -> bool:
            is_name = value.lower() in vocabulary and not is_token_like(value)
            return is_name or len(value) < MIN_UNLABELLED_LENGTH or is_placeholder(value) or is_common_word(value)

        ordinary_words = {secret for secret in self._secrets if is_ordinary(secret)}
        references = {
            variant: f"{{{{env:{name}}}}}"
            for name, value in self._settings.items()
            if not is_ordinary(value)
            for variant in variables.get_path_variants(value)
        }
        return _SecretReplacer(references, self._secrets - ordinary_words, ordinary_words).replace


class _SecretReplacer:
    """Substitutes `references`, masks `secrets` anywhere, and masks `ordinary_words` only in credential positions."""

    def __init__(self, references: dict[str, str], secrets: set[str], ordinary_words: set[str]) -> None:
        self._references = {value: reference for value, reference in references.items() if value not in secrets}
        self._keys = [secret for secret in secrets if re.fullmatch(r"[\w+/=.~-]+", secret)]
        values = sorted({*self._references, *secrets}, key=lambda value: (-len(value), value))
        self._value_pattern = re.compile(_build_values_pattern(values))
        word = _build_values_pattern(sorted(word for word in ordinary_words if not is_placeholder(word)))
        self._credential_word_pattern = re.compile(
            rf"(?P<before>{_PASSWORD_LABEL}|Bearer )(?:{word})(?![\w-])|(?<=\w:)(?:{word})(?=@)"
        )

    def replace(self, text: str) -> str:
        text = text.encode(errors="replace").decode()
        text = self._value_pattern.sub(lambda match: self._references.get(match[0], MASK), text)
        text = self._credential_word_pattern.sub(lambda match: (match["before"] or "") + MASK, text)
        text = re.sub(_KEY_FRAGMENT, self._mask_key_fragment, text)
        return mask_keys(mask_ranges(text, find_credentials(text)))

    def _mask_key_fragment(self, match: re.Match[str]) -> str:
        """Return the mask if `match` is part of a known key, since a server may repeat only its prefix or suffix."""
        is_fragment = any(match[0] in key for key in self._keys) and not is_common_word(match[0])
        return MASK if is_fragment else match[0]


def _build_values_pattern(values: list[str]) -> str:
    """Return a regular expression that matches any of `values`: literal, percent-encoded or backslash-escaped."""

    def build_character_pattern(char: str) -> str:
        if char.isascii() and char.isalnum():
            return char
        encoded = "".join(f"%{byte:02x}" for byte in char.encode(errors="replace"))
        plain = "[ +]" if char == " " else re.escape(char)
        return rf"(?:(?i:{encoded})|\\?{plain})"

    return "|".join("".join(map(build_character_pattern, value)) for value in values) or "(?!)"


def is_ordinary_setting(value: str) -> bool:
    """Return whether `value` could occur in a description by chance.

    Examples: `production`, `us-east-1`, `2025-06-18`, `repos,pull_requests`.
    """
    term = r"[^\W\d_]+(?:[ _./-][^\W\d_]+)?(?:[_.-]\d)?|\d{1,4}(?:[.-]\d{1,4})*"
    has_only_terms = all(re.fullmatch(term, item.strip()) for item in value.split(","))
    return len(value) < MIN_SETTING_LENGTH or (has_only_terms and not is_token_like(value))
