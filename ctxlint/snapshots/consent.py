"""Formats commands for the consent prompt: without their secrets, but with all that a shell could run."""

import re
import shlex
from collections.abc import Iterable, Iterator

from ctxlint.agents.claude_code.loader.context_loader import load_context
from ctxlint.agents.claude_code.loader.mcp.servers import VARIABLE_REFERENCE
from ctxlint.agents.claude_code.loader.mcp.snapshot_file import SECRET_NAME
from ctxlint.model.environment import ProjectEnvironment
from ctxlint.model.masking import SecretMasker
from ctxlint.model.request import LoadRequest
from ctxlint.secrets.credentials import MASK, TextRange, mask_ranges
from ctxlint.snapshots import input_secrets

_SCRIPT_OPTION = r"-\w*c|eval"  # the next argument is a script
_QUOTED_STRING = rf"""(?sx) \\. | (?P<option>(?<!\S)(?:{_SCRIPT_OPTION})\s+)? (?P<string>"(?:\\.|[^"\\])*"|'[^']*')"""
_SUBSTITUTION = r"`|\$[({]"
_OPERATOR = r"[;|&<>()\n]"
_EARLIER_HOST = r"@[\w-]+\.[\w.:-]+[/?#\\]"  # the host of https://a:b@c.example/d@e.example is c.example
_BEFORE_COMMAND = r"""(?:\A|[;|&(`\n]|=[ \t])[ \t]*["']?\Z"""


def create_masker(environment: ProjectEnvironment) -> SecretMasker:
    """Return a masker for the secrets of the launch text and of the configuration files."""
    context = load_context(environment, LoadRequest(is_launch_only=True))
    configurations = [(text, "") for text in context.config_texts.values()]
    return SecretMasker.from_sources(context.get_launch_sources()).with_files(configurations)


def format_command(argv: list[str], masker: SecretMasker) -> str:
    """Return `argv`, a URL or a program and its arguments, as a shell-quoted line with its secrets masked."""
    pairs = zip(["", *argv], argv, strict=False)
    return shlex.join(_mask_argument(previous, argument, masker) for previous, argument in pairs)


def format_script(script: str, masker: SecretMasker) -> str:
    ranges = [*masker.with_files([(script, "")]).find_ranges(script), *input_secrets.find_script_secrets(script)]
    strings = list(_find_quoted_strings(script))
    maskable_ranges = []
    for secret in ranges:
        is_quoted = any(string.start <= secret.start and secret.end <= string.end for string in strings)
        if is_quoted or not re.search(_BEFORE_COMMAND, script[: secret.start]):
            maskable_ranges.append(_truncate_range(script, secret, is_quoted=is_quoted))
    return _mask_nonempty_ranges(script, maskable_ranges)


def format_assignment(name: str, value: str, masker: SecretMasker, is_header: bool = False) -> str:
    """Return `NAME=VALUE` for an environment variable or a header, with secrets masked. Any header may be a secret."""
    is_hidden = (is_header or SECRET_NAME.search(name)) and not VARIABLE_REFERENCE.search(value)
    return f"{name}={MASK if is_hidden else format_command([value], masker)}"


def _mask_argument(previous_argument: str, argument: str, masker: SecretMasker) -> str:
    if re.fullmatch(_SCRIPT_OPTION, previous_argument):
        return format_script(argument, masker)
    ranges = [*masker.find_ranges(argument), *input_secrets.find_argument_secrets(previous_argument, argument)]
    return _mask_nonempty_ranges(argument, (_truncate_range(argument, secret, is_quoted=True) for secret in ranges))


def _find_quoted_strings(script: str, offset: int = 0) -> Iterator[TextRange]:
    """Yield the range inside each pair of quotes. The quotes around a nested script do not count."""
    for match in re.finditer(_QUOTED_STRING, script):
        if match["string"]:
            content = TextRange(match.start("string") + 1, match.end("string") - 1)
            if match["option"] or re.search(r"`|\$\(", content.extract_text(script)):
                yield from _find_quoted_strings(content.extract_text(script), offset + content.start)
            else:
                yield content.shift_by(offset)


def _truncate_range(text: str, secret: TextRange, *, is_quoted: bool) -> TextRange:
    """Return the part of `secret` before anything that could run a command or name a host."""
    value = secret.extract_text(text)
    stop_patterns = [_SUBSTITUTION]
    if text.startswith("@", secret.end):
        stop_patterns.append(_EARLIER_HOST)
    if not is_quoted:
        stop_patterns += [_OPERATOR, r"""[\s"']"""]
    elif re.search(r"\s", value):  # the string may be a script for another interpreter
        stop_patterns.append(_OPERATOR)
    stop = re.search("|".join(stop_patterns), value)
    return TextRange(secret.start, secret.start + stop.start()) if stop else secret


def _mask_nonempty_ranges(text: str, ranges: Iterable[TextRange]) -> str:
    return mask_ranges(text, (secret for secret in ranges if secret.start < secret.end))
