"""The parameters that a command passes to an agent's loader."""

from typing import Literal, NamedTuple

type SessionMode = Literal["interactive", "print"]  # in a terminal, or non-interactive


class LoadRequest(NamedTuple):
    model: str | None = None
    tokenizer: str | None = None
    mode: SessionMode = "interactive"
    read_paths: tuple[str, ...] = ()  # files that the model reads, relative to the working directory
    requested_paths: tuple[str, ...] = ()  # files that the user asked about, relative to the root
    is_launch_only: bool = False  # skip the search for nested, attached and published files
