"""Parses the pointer files that Git LFS commits instead of file contents."""

import re
lazy from hashlib import sha256

_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/v1\r?\noid sha256:([0-9a-f]{64})\r?\n")


def parse_pointer_digest(content: bytes) -> str | None:
    """Return the SHA-256 in the LFS pointer `content`, or None if `content` is not a pointer."""
    match = _POINTER.match(content)
    return match[1].decode() if match else None


def compute_sha256(content: bytes) -> str:
    return sha256(content).hexdigest()
