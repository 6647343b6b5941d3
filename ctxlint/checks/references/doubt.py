"""Rates how likely a missing path is to be a false positive, from its kind and its location."""

import re
from enum import Enum, auto

from ctxlint.checks.references.lookup import Footing, Gone, Names, without_dots
from ctxlint.checks.references.mentions import CODE_EXTENSIONS, Mention
from ctxlint.checks.references.new_names import new_name
from ctxlint.checks.references.texts import Role
from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree

_DATA_EXTENSIONS = ("json", "jsonl", "csv", "txt", "xml", "html", "png", "pdf", "yml", "yaml", "toml", "ini")
_USUAL_EXTENSIONS = (*CODE_EXTENSIONS, *_DATA_EXTENSIONS, "md", "mdx", "mdc", "css", "sql", "proto")
_SOURCE_FOLDER = r"(?:^|/)(?:src|lib|apps?|packages|pkg|internal|cmd|crates|plugins|backend|frontend|tests?)/"
# Tools keep their state and each user's settings in hidden folders. These three are shared.
_IN_HIDDEN_FOLDER = r"(?:^|/)\.(?!github/|claude-plugin/|claude/settings)\w[^/]*/"
# Tools for agents write such folders into their users' projects, and their own repositories describe that.
_IN_AGENTS_FOLDER = r"\.\w[^/]*/(?:[^/]+/)?(?:agents|commands?|skills|rules|prompts|instructions)/"
_NAME_OF_STATE = r"(?<![a-z])(?:progress|state|status|cache|logs?|results?|reports?|regressions?)(?![a-z])"
_TELLING_NAME = r"[a-z][-_.A-Z]\w+\."  # nightly-merge.yml or RateLimit.tsx, but not script.py
_READING_ORDER = r"(?i)\b(?:read|see|follow|consult|load|run|bash|sh|node|python3?)\b[^.]{0,40}$|阅读|参见|参考"
_INPUT_OPTION = r"(?:\s-[fr]|--file|--config|\bcat|\bsource)\s+$"
_SET_APART = ("`", "*", "|", "-", "(", "（", ":", "：")  # by one of these, a path stands out from its sentence
_FILES_THAT_SHOW_LANGUAGES = 100  # a repository this large has some file of each language that it uses


class Doubt(Enum):
    NONE = auto()  # a warning
    SOME = auto()  # worth a look
    MUCH = auto()  # not worth a word


class Doubts:
    def __init__(self, tree: FileTree, names: Names, role: Role) -> None:
        self._tree, self._names, self._role = tree, names, role

    def of(self, mention: Mention, gone: Gone, before: str, is_in_block: bool) -> Doubt:
        """`before` is the line up to the mention, and `is_in_block` says whether that is in a code block."""
        written = without_dots(mention.target)
        if mention.kind == "link" or ("/" in written and new_name(self._tree, gone.path)):
            return Doubt.NONE
        if not self._is_file_or_folder(mention.target):
            return Doubt.MUCH
        doubt = self._by_kind(mention, gone, before)
        is_plain_path = mention.kind == "path" and not mention.target.endswith("/")
        if doubt is Doubt.NONE and is_plain_path and _is_in_passing(gone, before, is_in_block):
            return Doubt.SOME
        return doubt

    def _is_file_or_folder(self, written: str) -> bool:
        """`pkg/output.Printer` is neither."""
        extension = written.rpartition(".")[2]
        return written.endswith("/") or extension in _USUAL_EXTENSIONS or self._names.has_ending(f".{extension}")

    def _by_kind(self, mention: Mention, gone: Gone, before: str) -> Doubt:
        written = without_dots(mention.target)
        if mention.kind == "attachment":
            return Doubt.SOME if "/" in written and gone.footing is Footing.NONE else Doubt.NONE
        if "/" not in written:
            return self._of_name(mention.target)
        if self._role is Role.COMMAND:
            return _in_command(gone, before)
        if mention.target.endswith("/"):
            return _of_folder(gone)
        return self._of_file(written, gone)

    def _of_name(self, written: str) -> Doubt:
        """A bare name is often that of a convention, of a user's file, or of one in another project."""
        if written.startswith("./") and written.endswith(".sh"):
            return Doubt.NONE
        extension = paths.get_extension(written)
        is_likely = extension not in ("", "md") and self._names.has_ending(f".{extension}")
        is_telling = re.search(_TELLING_NAME, written)
        return Doubt.SOME if is_likely and is_telling and self._role is not Role.COMMAND else Doubt.MUCH

    def _of_file(self, written: str, gone: Gone) -> Doubt:
        extension = paths.get_extension(written)
        if gone.footing is Footing.NONE:
            return self._of_file_without_footing(written)
        if gone.footing is Footing.INNER or gone.may_be_shorthand or self._is_foreign(extension):
            return Doubt.SOME
        if gone.footing is not Footing.FOLDER and re.match(_IN_AGENTS_FOLDER, written):
            return Doubt.SOME
        may_be_state = extension in _DATA_EXTENSIONS and re.search(f"{_IN_HIDDEN_FOLDER}|{_NAME_OF_STATE}", written)
        # Many projects have a `docs` or a `memory` somewhere, so one such name proves little.
        is_by_chance = gone.footing is Footing.ROOTED and written.count("/") == 1 and extension not in CODE_EXTENSIONS
        return Doubt.SOME if may_be_state or is_by_chance else Doubt.NONE

    def _of_file_without_footing(self, written: str) -> Doubt:
        if re.match(r"[^/]*\.|text/|application/", written):
            return Doubt.MUCH  # a host, the folder of a tool, or a media type
        has_moved = len(self._names.ending_in(paths.get_name(written))) == 1
        return Doubt.NONE if has_moved and paths.get_extension(written) in CODE_EXTENSIONS else Doubt.SOME

    def _is_foreign(self, extension: str) -> bool:
        is_unused = extension in CODE_EXTENSIONS and not self._names.has_ending(f".{extension}")
        return is_unused and len(self._tree.files) >= _FILES_THAT_SHOW_LANGUAGES


def _is_in_passing(gone: Gone, before: str, is_in_block: bool) -> bool:
    """Whether it is a plain word of a sentence, or an argument that the reader is to replace with a file of theirs."""
    is_code = paths.get_extension(gone.path) in CODE_EXTENSIONS
    is_argument = is_in_block or (before.count("`") % 2 == 1 and not before.endswith("`"))
    if is_argument:
        return not is_code and not re.search(_INPUT_OPTION, before)
    if before.rstrip().endswith(_SET_APART) or re.search(_READING_ORDER, before):
        return False
    return not is_code or gone.footing is Footing.ROOTED


def _in_command(gone: Gone, before: str) -> Doubt:
    """A command names much that it or an earlier one writes. Code is seldom among that."""
    extension = paths.get_extension(gone.path)
    if gone.footing in (Footing.INNER, Footing.NONE) or extension not in (*CODE_EXTENSIONS, "md"):
        return Doubt.MUCH
    if re.search(_READING_ORDER, before):
        return Doubt.NONE
    if gone.footing is Footing.TOP:
        return Doubt.MUCH
    return Doubt.SOME if extension == "md" else Doubt.NONE


def _of_folder(gone: Gone) -> Doubt:
    """git keeps no empty folder, so one that is there to be filled is missing too. Folders of code are not such."""
    if gone.footing in (Footing.INNER, Footing.NONE):
        return Doubt.MUCH
    is_code = re.search(_SOURCE_FOLDER, gone.path) and not re.search(_IN_HIDDEN_FOLDER, f"{gone.path}/")
    return Doubt.NONE if is_code and gone.footing is not Footing.ROOTED and not gone.may_be_shorthand else Doubt.SOME
