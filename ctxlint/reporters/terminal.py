"""Lays out text for a terminal: color, width, wide characters and bars."""

import os
import re
import sys
from typing import NamedTuple
lazy import shutil

from ctxlint.parsers.characters import get_display_width
from ctxlint.secrets.detection import mask_secrets

DEFAULT_COLUMNS = 100
MIN_COLUMNS = 30
MAX_COLUMNS = 110
_MIN_WRAP_WIDTH = 10  # at any indent

_ANSI_CODES = {"bold": 1, "dim": 2, "error": 31, "good": 32, "warning": 33, "info": 36}
# Control characters other than tab and line feed, Unicode line separators, and bidirectional formatting characters.
_CONTROL_CHARACTER_PATTERN = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]"


def sanitize_text(text: str) -> str:
    """Mask the secrets in `text`, and escape its control characters other than line feed and tab."""
    text = mask_secrets(text)
    if text.replace("\n", "").isprintable():
        return text
    return re.sub(_CONTROL_CHARACTER_PATTERN, lambda match: ascii(match[0]).strip("'"), text)


def sanitize_line(text: str) -> str:
    """Return `text` as one line, with secrets masked and with control characters and line feeds escaped."""
    return sanitize_text(text).replace("\n", "\\n").replace("\t", " ")


def join_paragraphs(blocks: list[list[str]]) -> str:
    """Join blocks of lines, with a blank line between those that are not empty."""
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def format_signed(count: int) -> str:
    return f"{count:+,}" if count else "0"


class Terminal(NamedTuple):
    """The width and capabilities of an output stream."""

    columns: int
    use_color: bool
    wraps_lines: bool  # false for a pipe, so that grep sees whole lines
    supports_unicode: bool

    def apply_style(self, text: str, style: str) -> str:
        return f"\x1b[{_ANSI_CODES[style]}m{text}\x1b[0m" if self.use_color and text else text

    def draw_bar(
        self, value: float, max_value: float, bar_width: int, style: str = "info", show_track: bool = True
    ) -> str:
        """Draw a bar for `value` out of `max_value` in `bar_width` columns. `show_track` also draws the empty part."""
        filled_width = 0
        if value > 0 and max_value > 0:
            filled_width = min(max(round(bar_width * value / max_value), 1), bar_width)
        block, empty = ("█", "░") if self.supports_unicode else ("#", ".")
        if not show_track:
            empty = " "
        return self.apply_style(block * filled_width, style) + self.apply_style(
            empty * (bar_width - filled_width), "dim"
        )

    def fit_to_width(self, text: str, columns: int, keep_end: bool = False) -> str:
        """Sanitize `text`, and pad or truncate it to exactly `columns`. With `keep_end`, its start is removed."""
        text = sanitize_line(text)
        if get_display_width(text) > columns:
            ellipsis = "…" if self.supports_unicode else "~"
            # Truncate by length first, so that a very long text is not measured once for each character.
            text = text[-columns * 2 :] if keep_end else text[: columns * 2]
            while text and get_display_width(text) >= columns:
                text = text[1:] if keep_end else text[:-1]
            text = ellipsis + text if keep_end else text + ellipsis
        return text + " " * (columns - get_display_width(text))

    def wrap_text(self, text: str, indent: int = 0, style: str = "") -> list[str]:
        """Sanitize `text`, wrap it if `wraps_lines` is set, and return its lines with `indent` and `style` applied."""
        text = sanitize_line(text)
        lines = _wrap_words(text, max(self.columns - indent, _MIN_WRAP_WIDTH)) if self.wraps_lines else [text]
        return [" " * indent + (self.apply_style(line, style) if style else line) for line in lines]


def _wrap_words(text: str, max_width: int) -> list[str]:
    """Split `text` at spaces into lines of at most `max_width` columns. A wider word is split at any character."""
    lines = [""]
    for word in text.split(" "):
        if lines[-1] and get_display_width(f"{lines[-1]} {word}") <= max_width:
            lines[-1] += f" {word}"
            continue
        if lines[-1]:
            lines.append("")
        for character in word:
            if lines[-1] and get_display_width(lines[-1] + character) > max_width:
                lines.append("")
            lines[-1] += character
    return lines


def _detect_column_count() -> int:
    raw_value = os.environ.get("COLUMNS", "")
    if re.fullmatch("[0-9]{1,5}", raw_value):
        return int(raw_value)
    if sys.stdout.isatty():
        # On Windows, `isatty` is true for NUL, which has no size.
        return shutil.get_terminal_size(fallback=(DEFAULT_COLUMNS, 0)).columns
    return DEFAULT_COLUMNS


def _should_use_color() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    if os.environ.get("FORCE_COLOR", "") not in ("", "0"):
        return True
    return sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def detect_terminal() -> Terminal:
    return Terminal(
        columns=max(min(_detect_column_count(), MAX_COLUMNS), MIN_COLUMNS),
        use_color=_should_use_color(),
        wraps_lines=sys.stdout.isatty() or "COLUMNS" in os.environ,
        supports_unicode=(sys.stdout.encoding or "").lower().startswith("utf"),
    )


PLAIN_TERMINAL = Terminal(columns=DEFAULT_COLUMNS, use_color=False, wraps_lines=False, supports_unicode=True)
