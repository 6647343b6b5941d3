"""The records for a file's front matter. An agent's dialect finds and parses it."""

from typing import Any, NamedTuple


class FrontMatterBlock(NamedTuple):
    """The text between the two `---` delimiters."""

    text: str
    first_line_number: int  # the file's line number at which `text` starts
    body_offset: int

    @property
    def last_line_number(self) -> int:
        return self.first_line_number + self.text.count("\n")


class FrontMatterFields(NamedTuple):
    """The fields that the agent parses from a front matter block. Line numbers are relative to the file."""

    values: dict[str, Any]
    line_numbers: dict[tuple[Any, ...], int]
    comments: dict[str, tuple[int, str]]
    # The line number and message, if the repair also fails and every field is lost.
    error: tuple[int, str] | None = None
    is_oversized: bool = False  # the agent does not parse it, and skips a skill, command or subagent

    def get_line_number(self, key: str) -> int:
        return self.line_numbers.get((key,), 1)

    def is_enabled(self, key: str) -> bool:
        """Whether the field `key` is `true`, `yes`, `on` or `1` (case `disable-model-invocation`)."""
        value = self.values.get(key)
        return isinstance(value, str | int) and str(value).strip().lower() in ("true", "yes", "on", "1")

    def get_text(self, key: str) -> str | None:
        """Return the field `key` as JavaScript would format it, or None if it is not a scalar (case `yaml-types`)."""
        return format_scalar(self.values.get(key))

    def get_strings(self, key: str) -> list[str]:
        """Return the strings in the field `key`, with nested lists flattened."""
        strings: list[str] = []
        pending, seen = [self.values.get(key)], set()
        while pending:
            value = pending.pop()
            if isinstance(value, str):
                strings.append(value)
            elif isinstance(value, list) and id(value) not in seen:
                seen.add(id(value))
                pending += reversed(value)
        return strings


NO_FIELDS = FrontMatterFields(values={}, line_numbers={}, comments={})


def format_scalar(value: Any) -> str | None:
    """Format the scalar `value` as JavaScript would. Return None for any other value."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, str | int | float) else None


def quote_yaml_string(value: str) -> str:
    """Return the single-line `value` as a double-quoted YAML scalar."""
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
