"""Masks the secrets in file text, in the same way for `show`, diffs, quotations and consent prompts."""

from collections.abc import Iterable
from functools import cached_property

from ctxlint.model.sources import MEMORY_KINDS, Source
from ctxlint.secrets import env_file
from ctxlint.secrets.credentials import MIN_UNLABELLED_LENGTH, TextRange, mask_ranges
from ctxlint.secrets.detection import find_secret_ranges, find_secret_values, find_value_ranges
from ctxlint.tokenizers import is_common_word


class SecretMasker:
    """Masks the secrets that are detected in a text, and any value that is a secret in one of `files`.

    Each of `files` is a text and its path, which selects the format. They are searched on first use.
    """

    def __init__(self, files: Iterable[tuple[str, str]] = ()) -> None:
        self._files = list(files)

    @classmethod
    def from_sources(cls, sources: Iterable[Source]) -> SecretMasker:
        return cls((source.text, get_format_path(source)) for source in sources)

    def with_files(self, files: Iterable[tuple[str, str]]) -> SecretMasker:
        return SecretMasker([*self._files, *files])

    @cached_property
    def secret_values(self) -> frozenset[str]:
        """The values to mask in any text. Short values and common words are omitted: they may match by chance."""
        candidates = {value for text, path in self._files for value in find_secret_values(text, path)}
        return frozenset(
            value for value in candidates if len(value) >= MIN_UNLABELLED_LENGTH and not is_common_word(value)
        )

    def find_ranges(self, text: str, path: str = "") -> list[TextRange]:
        ranges = [*find_secret_ranges(text, path), *find_value_ranges(text, self.secret_values)]
        if env_file.is_env_file(path):
            ranges += [value_range for _, value_range in env_file.parse_entries(text)]
        return ranges

    def mask_text(self, text: str, path: str = "") -> str:
        """Return `text` with its secrets masked. Every line keeps its number."""
        return mask_ranges(text, self.find_ranges(text, path))


def get_format_path(source: Source) -> str:
    """Return the path that selects the format of `source.text`. A symlink named `.env` has that format too."""
    if source.kind not in MEMORY_KINDS:
        return ""
    return source.name if env_file.is_env_file(source.name) else source.path
