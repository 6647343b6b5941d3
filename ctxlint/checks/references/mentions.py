"""Extracts the links, paths, file names and commands from Markdown text.

For speed, the patterns run on the raw text. A match's Markdown block is looked up only if its target is missing.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ctxlint.checks.references.texts import Role

CODE_EXTENSIONS = (
    *("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "vue", "svelte"),
    *("py", "go", "rs", "rb", "php", "java", "kt", "swift", "cs", "cpp", "dart", "ex", "sh", "ps1"),
)
_LINK = r"""(?x) \]\([ \t]*
    (?: <([^<>\n]{1,300})> | ([^\s()<>]{1,300}) )      # [text](<my file.md>) or [text](docs/a.md)
    (?:[ \t]+"[^"\n]*")? [ \t]*\)                      # and perhaps a title
"""
_DEFINITION = r"\]:[ \t]+<?([\w./%-]{1,300}\.\w+)"  # [label]: docs/a.md
_NOT_A_FILE = r"[\w+.-]+:|//|[~@]|www\.|/[^.]*$"  # https:, //host, ~/a, @scope/a, www.a.com or a /route
# A path is found from its first slash on, since a search for a literal is far quicker than one for any letter.
_PATH_TAIL = r"[^\s`\"'(),;:#|，。；：、（）！？]{0,300}"
_PATH_HEAD = r"(?:^|(?<=[\s`\"'(*，。；：、（]))@?[\w.-]+$"
_LONGEST_HEAD = 60
_FILE_OR_FOLDER = r"/[^/]*\w\.[A-Za-z][A-Za-z0-9]{0,9}$|/[^/]+/$"  # src/a.py or src/api/
_NAME = r"""(?x)
    (?<![^`\s]) (?P<name> @? [A-Za-z][\w-]{0,80}+ (?:\.[\w-]{1,40}+){1,4}+ )    # `deploy.sh`, or a command's word
    (?= \.?(?:[`\s]|$) | :\d | , )
"""
# Only these make a dotted word a file's name, where `os.path`, `req.body` and `example.com` are none.
_NAME_EXTENSIONS = (*CODE_EXTENSIONS, "yml", "yaml", "toml", "md")
_COMMAND = r"""(?mx)
    (?: (?:npm\ run | (?:pnpm|yarn|bun)(?:\ run)?) \ [A-Za-z][\w:.-]*\w (?=[\s`]|$)
      | (?:make|just) \ [A-Za-z][\w:.-]*\w
        (?=[ \t]*(?:$|`|\#|&&|--?\ )|\ +[A-Z_]+=)     # and no plain word after it, as in "make sure that"
    )
"""
_RUNNERS = "npm |yarn |bun |make |just "
_BEFORE_COMMAND = r"(?:^|\n)[ \t]*(?:\$ )?$|`$|&& $"
_LONGEST_BEFORE_COMMAND = 20
_BUNDLED_FOLDERS = ("references", "reference", "scripts", "assets", "templates", "examples")  # of a skill


type MentionKind = Literal["link", "path", "name", "attachment", "command"]


class Mention(NamedTuple):
    kind: MentionKind
    target: str
    offset: int  # of the target


def find_mentions(text: str, role: Role) -> Iterator[Mention]:
    yield from _links(text)
    if role is Role.SKILL:
        named = list(_paths(text, f"/(?:{'|'.join(f'(?<={name}/)' for name in _BUNDLED_FOLDERS)})"))
    else:
        named = [*_paths(text, "/"), *_names(text)]
        yield from _commands(text)
    for mention in named:
        if not mention.target.startswith("@"):
            yield mention
        # In a memory file it is an import, which `broken-import` checks. Only after a space does it attach anything.
        elif role is Role.COMMAND and not text[mention.offset - 1 : mention.offset].strip():
            yield Mention("attachment", mention.target[1:], mention.offset + 1)


def _links(text: str) -> Iterator[Mention]:
    for pattern in (_LINK, _DEFINITION):
        for link in re.finditer(pattern, text):
            group = link.lastindex or 1
            target = re.split(r"[#?]|:\d", link[group], maxsplit=1)[0]
            if not re.match(_NOT_A_FILE, target) and re.search(r"\.\w+$|/$", target):
                yield Mention("link", target, link.start(group))


def _paths(text: str, first_slash: str) -> Iterator[Mention]:
    for tail in re.finditer(first_slash + _PATH_TAIL, text):
        before = text[max(tail.start() - _LONGEST_HEAD, 0) : tail.start()]
        head = re.search(_PATH_HEAD, before)
        if not head or before[: head.start()].endswith("]("):
            continue
        path = head[0] + re.sub(r"(?<=\w)\*\*$|(?<!\.)[.!?]$", "", tail[0])
        if re.search(_FILE_OR_FOLDER, path) and "\\" not in path:
            yield Mention("path", path, tail.start() - len(head[0]))


def _in_lines_with(sign: str, pattern: str, text: str) -> Iterator[re.Match[str]]:
    """Search only the lines that show a sign, which is far quicker to find than the pattern."""
    end = 0
    for found in re.finditer(sign, text):
        if found.start() >= end:
            start = text.rfind("\n", 0, found.start()) + 1
            line_feed = text.find("\n", found.start())
            end = line_feed if line_feed >= 0 else len(text)
            yield from re.compile(pattern).finditer(text, start, end)


def _names(text: str) -> Iterator[Mention]:
    for word in _in_lines_with(rf"\.(?:{'|'.join(_NAME_EXTENSIONS)})\b", _NAME, text):
        if word["name"].rpartition(".")[2] in _NAME_EXTENSIONS:
            yield Mention("name", word["name"], word.start("name"))


def _commands(text: str) -> Iterator[Mention]:
    for command in _in_lines_with(_RUNNERS, _COMMAND, text):
        if re.search(_BEFORE_COMMAND, text[max(command.start() - _LONGEST_BEFORE_COMMAND, 0) : command.start()]):
            yield Mention("command", command[0], command.start())
