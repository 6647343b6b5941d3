"""Recognizes paths that need not exist in a repository: wildcards, placeholders and files created at run time."""

import re

_WILDCARD = r"[<>{}$*%…=?]|\.\.\.|\w\.\.\w|path/to"  # src/<name>.py, src/.../a.py, v1..v9.sql
_PLACEHOLDER = r"""(?x)
      \[                                          # docs/[topic].md
    | (?<![A-Z])(?:N+|X+)(?![A-Za-z])             # adr/NNN-title.md
    | (?<![A-Za-z])(?i:yyyy|yymm|hhmm)            # db/YYYYMMDDHHMMSS_summary.sql
    | (?i:xxx|yyy|zzz|nnn) | [a-z]XX | \dxx?\b | \dxx?_
    | (?:^|/)[A-Z]/                               # skills/Y/SKILL.md
    | (?:^|/)(?:[A-Z][a-z]+)+Name\b               # components/ComponentName.tsx
    | 年月日 | 日期 | 时间戳 | 序号 | 编号 | 版本号 | 名称 | 标题 | 描述 | 某 | 名(?=[-_./]|$)    # docs/日期-模块名.md
"""
_MADE_AT_RUN_TIME = r"""(?x)
      [.-]local\. | \.override\.                  # settings.local.json
    | \.(?:log|db|sqlite3?|pid|lock|env|pem|key|sock|bak|exe|dll|so|jar|apk|zip|gz)$
    | (?:^|/)\.env\b
    | (?:^|/)(?:\.git|dist|build|out|outputs?|te?mp|target|node_modules|\.?venv|logs|coverage|worktrees)(?:/|$)
"""
_TWO_FILES = r"""(?x)
      \w\.(?:[jt]sx?|py|go|rs|md|json|ya?ml|h|c|cpp|css|html|sh)/    # a.py/b.py
    | (?i:/(?:node|next|vue|nuxt)\.js$)                             # Deno/Node.js
"""


def has_wildcard(path: str) -> bool:
    """Whether it stands for several files."""
    return bool(re.search(_WILDCARD, path) or re.search(_TWO_FILES, path))


def is_placeholder(path: str) -> bool:
    """Whether it holds a name that the reader is to choose."""
    return bool(re.search(_PLACEHOLDER, path))


def is_made_at_run_time(path: str) -> bool:
    return bool(re.search(_MADE_AT_RUN_TIME, path))
