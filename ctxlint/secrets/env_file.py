"""Parses files such as `.env`, in which every value is treated as a secret."""

import re
from collections.abc import Iterator

from ctxlint.secrets.credentials import TextRange, is_token_like

_FILE_NAME_PATTERN = r"""(?ix)
    (?:.*/)?
    (?: [^/]*\.env | \.env[._-][^/]* | [^/]*\.env\.(?:txt|text|sh|ini|cfg|conf|config|properties)
      | env | \.envrc | \.flaskenv | \.secrets | \.npmrc | \.pypirc | [._]netrc | \.pgpass | (?:\.git-)?credentials
    )
"""
# Anything that is not a name or a comment is a value, so a line in an unknown format is never printed.
_ENTRY_PATTERN = r"""(?mx)
    ^[ \t\ufeff]*
    (?: (?:\#[ \t]*)?(?:(?:export|set|declare[ ]-x)[ \t]+)?(?P<name>[A-Za-z_][\w.-]*)[ \t]*(?:=(?!=)|(?=<<))[ \t]*
      | (?P<comment>\#.*)
    )?
    (?P<value>(?:
        <<[-~]?[ ]?["']?(?P<end>\w+)(?s:.*?)(?:\n[ \t]*(?P=end)\b|\Z)    # <<EOF
      | -----BEGIN(?s:.*?)(?:-----END|\Z)
      | (?P<triple>\"\"\"|''')(?s:.*?)(?:(?P=triple)|\Z)
      | (?<!\w)"(?s:\\.|[^"])*+"? | (?<!\w)'[^']*+'? | (?<!\w)`[^`]*+`?  # quoted, over any number of lines
      | [ \t]\#.*                                                        # a comment, whose quotes are not special
      | \\\n | .                                                         # a backslash continues the line
    )*)
"""


def is_env_file(path: str) -> bool:
    """Whether `path` names a file of secrets, such as `.env`, `prod.env`, `.env.local`, `.envrc` or `.npmrc`."""
    return bool(re.fullmatch(_FILE_NAME_PATTERN, path))


def _is_bare_name(line: str) -> bool:
    """Whether `line` is only a variable name, such as `AWS_PROFILE`, which inherits its value from the environment."""
    return bool(re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+", line)) and not is_token_like(line)


def parse_entries(text: str) -> Iterator[tuple[str, TextRange]]:
    """Yield the name and value range of each entry in `text`. The name is empty for text outside an assignment."""
    for match in re.finditer(_ENTRY_PATTERN, text):
        name = match["name"] or ""
        if is_token_like(name) and not match["value"]:  # the last line of some base64, with its padding
            yield "", TextRange(match.start("name"), match.end())
        elif match["value"] and (name or not _is_bare_name(match["value"])):
            yield name, TextRange(*match.span("value"))
