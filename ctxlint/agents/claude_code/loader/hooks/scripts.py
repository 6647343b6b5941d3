"""Finds the files that a hook's command and scripts reference, which determine its output.

Nothing is run, so a variable at the start of a path may be any known directory: the project's, the plugin's, or that of
a file found so far.
"""

import re
from collections.abc import Iterator

from ctxlint.agents.claude_code.loader import snapshots
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.filesystem import paths
from ctxlint.parsers.globs import matches_name

MAX_FILES = 50
MAX_WORDS = 500  # taken from one command or script
MAX_BYTES = 256 * 1024  # read from one file
_SCRIPT_EXTENSIONS = ("sh", "bash", "py", "js", "mjs", "cjs", "ts", "rb", "pl", "ps1", "cmd")
_FOLLOWED_EXTENSIONS = (*_SCRIPT_EXTENSIONS, "md", "txt")

_OUTPUT_FILE = r"""(?x) (?: > | \btee (?:[ ]+-a)? [ ] | \btouch[ ] ) [ ]*
    (?: "[^"\n]*" | [^\s;|&)] )+                           # >> "$DIR"/log.txt
"""
_DIRECTORY_VARIABLE = r"""(?x)
    (?: \$\w+ | \$\{[^{}\n]*\} | \) | ~ ) "? (?=/)  # the "$DIR" of "$DIR"/a.sh; the end of $(pwd)/a.sh
"""
_CD_TARGET = r"""\bcd["' ]+([\w./-]+)"""
_WORD = r"[\w./*@+-]+"
_QUOTED = r""""([^"\n]+)"|'([^'\n]+)'"""
_SCRIPT_INPUT_PATH = r"""(?x)
    (?: \b(?:cat|source|bash|sh|node|python3?) [ ]["' ]*   # cat notes.md
      | \b(?:open|Path|readFileSync) \( ["']               # open("notes.md")
      | (?<![\w./*@+-]) (?=\.\.?/)                         # ./lib.sh, which is also what $DIR/lib.sh becomes
    ) ([\w./*@+-]+)
"""


def find_referenced_files(state: LoadState, command: str, plugin_root: str | None, shared_only: bool) -> list[str]:
    """Return the files that `command` references, then the scripts and text files that those scripts use."""
    command_line = _normalize_path_references(command.replace("\\", "/"))
    collector = _ReferencedFileCollector(
        state, _get_base_directories(state, command_line, plugin_root, shared_only), shared_only
    )
    quoted = [
        (double or single).strip() for double, single in re.findall(_QUOTED, command_line)
    ]  # these may hold spaces
    collector.add_matching_files([*re.findall(_WORD, command_line), *quoted])
    for file in collector.files:  # `add_matching_files` appends to this list during the iteration
        text = _read_normalized_text(state, file)
        if paths.get_extension(file) in _SCRIPT_EXTENSIONS or text.startswith("#!"):
            words = re.findall(_SCRIPT_INPUT_PATH, _normalize_path_references(text))
            collector.add_matching_files([word for word in words if paths.get_extension(word) in _FOLLOWED_EXTENSIONS])
    return collector.files


def _get_base_directories(state: LoadState, command_line: str, plugin_root: str | None, shared_only: bool) -> list[str]:
    """Return the directories that a path in `command_line` may be relative to, the most likely first."""
    home = None if shared_only else state.tree.home
    directories = [
        directory
        for directory in (plugin_root, state.environment.working_directory, state.tree.root, home)
        if directory
    ]
    cd_match = re.search(_CD_TARGET, command_line)
    return [paths.join(directory, cd_match[1]) for directory in directories] + directories if cd_match else directories


def fingerprint_files(state: LoadState, files: list[str]) -> str:
    return snapshots.compute_digest([_read_normalized_text(state, file) for file in files])


def _read_normalized_text(state: LoadState, file: str) -> str:
    """Return up to `MAX_BYTES` of `file` with LF line endings, or an empty string if it is unreadable."""
    try:
        content = state.tree.file_system.read_bytes(state.tree.resolve_path(file).real_path, MAX_BYTES * 2)
    except OSError:
        return ""
    # Normalize line endings before truncating. With CRLF, a file is at most twice as long.
    return content.replace(b"\r\n", b"\n")[:MAX_BYTES].decode("utf-8-sig", "replace")


def _normalize_path_references(text: str) -> str:
    """Return `text` with each `$DIR/path` made relative, and with the files that it writes to removed."""
    return re.sub(_DIRECTORY_VARIABLE, " .", re.sub(_OUTPUT_FILE, " ", text))


class _ReferencedFileCollector:
    def __init__(self, state: LoadState, base_directories: list[str], shared_only: bool) -> None:
        self._state, self._shared_only = state, shared_only
        self._base_directories = dict.fromkeys(base_directories)
        self.files: list[str] = []

    def add_matching_files(self, words: list[str]) -> None:
        for word in list(dict.fromkeys(words))[:MAX_WORDS]:
            if not self._is_excluded_absolute_path(word):
                self._add_files(self._resolve_word(word))

    def _is_excluded_absolute_path(self, word: str) -> bool:
        """Return whether `word` is an absolute path that is in a `bin` directory or belongs to a shared hook.

        A fresh clone has a different root, so no absolute path is in it. /usr/bin/python3 is not a script.
        """
        return paths.is_absolute(word) and (self._shared_only or paths.get_name(paths.get_parent(word)) == "bin")

    def _resolve_word(self, word: str) -> list[str]:
        """Return the files that `word` matches in the first base directory that has any."""
        for directory in self._base_directories:
            if matching_paths := list(self._iter_matching_files(directory, word)):
                return matching_paths
        return []

    def _iter_matching_files(self, directory: str, word: str) -> Iterator[str]:
        """Yield the files that `word` matches, relative to `directory`. Its last component may contain `*`."""
        tree, path = self._state.tree, paths.join(directory, word)
        parent, name = paths.get_parent(path), paths.get_name(path)
        if "*" not in name:
            names = [name]
        else:  # a lone `*` is more likely a pattern of `case`
            names = [
                entry_name
                for entry_name in tree.list_directory(parent)
                if word != "*" and _matches_shell_glob(name, entry_name)
            ]
        yield from filter(self._is_eligible_file, (paths.join(parent, name) for name in names))

    def _is_eligible_file(self, path: str) -> bool:
        real_path, kind = self._state.tree.resolve_path(path)
        return kind == "file" and (not self._shared_only or snapshots.is_shared_file(self._state, real_path))

    def _add_files(self, matching_paths: list[str]) -> None:
        for path in matching_paths:
            if path not in self.files and len(self.files) < MAX_FILES:
                self.files.append(path)
                self._base_directories[paths.get_parent(path)] = None


def _matches_shell_glob(pattern: str, name: str) -> bool:
    return not name.startswith(".") and matches_name(pattern, name)
