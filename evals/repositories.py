"""Reads lists of repositories, and maps a repository's name to the name of its checkout directory."""

from pathlib import Path


def get_checkout_name(repository: str) -> str:
    return repository.replace("/", "+")


def read_repository_names(path: Path) -> list[str]:
    """Return the repositories listed in `path`, one owner/name per line. Blank lines and `#` comments are skipped."""
    lines = (line.partition("#")[0].strip() for line in path.read_text(encoding="utf-8-sig").splitlines())
    return [line for line in lines if line]
