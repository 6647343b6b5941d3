"""Runs every git command. None starts a program that the repository configures, or opens a connection."""

import os
import subprocess

from ctxlint.errors import CtxlintError

_SAFETY_OPTIONS = ("-c", "core.fsmonitor=false", "-c", "protocol.allow=never", "--no-optional-locks")
_REPOSITORY_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
)
TIMEOUT_SECONDS = 120
_HISTORY_TIMEOUT_SECONDS = 0.5
_MAX_COMMITS = 200
_DRAIN_CHUNK_SIZE = 1024 * 1024  # bytes
_ABSENT_ATTRIBUTE_VALUES = ("unspecified", "unset")


class GitMissingError(CtxlintError):
    pass


def find_repository_root(directory: str) -> str | None:
    """Return the nearest directory at or above `directory` that contains `.git`, or None."""
    while not os.path.lexists(os.path.join(directory, ".git")):
        if directory == os.path.dirname(directory):
            return None
        directory = os.path.dirname(directory)
    return directory


def start_command(root: str, *arguments: str, stderr: int = subprocess.PIPE) -> subprocess.Popen[bytes]:
    """Start `git` with `arguments` in the repository at `root`, and return the process without waiting."""
    # An empty GIT_ALLOW_PROTOCOL overrides the repository's configuration, so a partial clone fetches nothing.
    env = {**os.environ, "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}
    env["GIT_FLUSH"] = "1"  # buffered output would deadlock a query on a running process
    # The variables that git sets for a hook apply only to the repository in which the hook runs.
    if find_repository_root(os.getcwd()) != root:
        env = {name: value for name, value in env.items() if name not in _REPOSITORY_VARIABLES}
    # Windows would otherwise prefer a git.exe in the current directory, which may be an untrusted repository.
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    pipe = subprocess.PIPE
    try:
        command = ["git", *_SAFETY_OPTIONS, f"--work-tree={root}", *arguments]
        return subprocess.Popen(command, cwd=root, env=env, stdin=pipe, stdout=pipe, stderr=stderr)
    except FileNotFoundError:
        raise GitMissingError("git is not installed") from None


def wait_for_output(process: subprocess.Popen[bytes], stdin_data: bytes = b"") -> str | None:
    """Send `stdin_data` to `process`, wait for it, and return its output. Return None for exit status 1."""
    try:
        output, errors = process.communicate(stdin_data, timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        raise CtxlintError(f"git timed out after {TIMEOUT_SECONDS} seconds") from None
    if process.returncode not in (0, 1):
        raise CtxlintError(
            f"git failed: {' '.join(os.fsdecode(errors or b'').split()) or f'exit status {process.returncode}'}"
        )
    return None if process.returncode else os.fsdecode(output)


def _read_records(root: str, *arguments: str) -> list[str]:
    """Run a git command whose output records end with NUL, and return the records."""
    output = wait_for_output(start_command(root, *arguments)) or ""
    return output.split("\0")[:-1]


def start_file_listing(root: str) -> subprocess.Popen[bytes]:
    """Start listing tracked and untracked files, each after a status letter. Every exclude file applies."""
    return start_command(root, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")


def list_ignored_paths(root: str) -> list[str]:
    """Return the untracked paths that git ignores. A wholly ignored directory is one entry, which ends in `/`."""
    return _read_records(root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")


def is_ignored(root: str, path: str) -> bool:
    """Whether `path` is untracked and matches an exclude pattern. It need not exist."""
    return wait_for_output(start_command(root, "check-ignore", "--quiet", "--", f"./{path}")) is not None


def resolve_commit(root: str, ref: str) -> str | None:
    """Return the id of the commit that `ref` names, or None if there is none."""
    output = wait_for_output(
        start_command(root, "rev-parse", "--quiet", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    )
    return output.strip() if output else None


def find_merge_base(root: str, ref: str) -> str | None:
    """Return the merge base of HEAD and `ref`. Without a HEAD, return the commit of `ref`, or None."""
    if ref.startswith("-") or not ref:
        raise CtxlintError(f"'{ref}' is not a git revision")
    head, other_commit = resolve_commit(root, "HEAD"), resolve_commit(root, ref)
    if head is None and (other_commit or ref == "HEAD" or not _has_refs(root)):
        return other_commit
    if head is None or other_commit is None:
        raise _build_history_error(root, f"git does not know the revision '{ref}'")
    base = _find_common_ancestor(root, head, other_commit)
    if base is None:
        raise _build_history_error(root, f"'{ref}' shares no history with HEAD")
    return base


def _has_refs(root: str) -> bool:
    return bool(wait_for_output(start_command(root, "for-each-ref", "--count=1")))


def _find_common_ancestor(root: str, first_commit: str, other_commit: str) -> str | None:
    if first_commit == other_commit:
        return first_commit
    output = wait_for_output(start_command(root, "merge-base", first_commit, other_commit))
    return output.strip() if output else None


def _build_history_error(root: str, problem: str) -> CtxlintError:
    """Build an error from `problem`. In a shallow clone, the usual cause, append how to fetch the history."""
    if (wait_for_output(start_command(root, "rev-parse", "--is-shallow-repository")) or "").strip() == "true":
        problem += (
            ", and this clone is shallow. Run `git fetch --unshallow`, or set `fetch-depth: 0` on actions/checkout"
            " (2 is enough for HEAD^1 on a pull request; GitLab: `GIT_DEPTH: 0`)"
        )
    return CtxlintError(problem)


def list_commit_entries(root: str, commit: str) -> dict[str, str]:
    """Return the `mode type object` entry of each path in `commit`."""
    records = _read_records(root, "ls-tree", "-r", "-z", "--full-tree", commit)
    return {path: entry for entry, _, path in (record.partition("\t") for record in records)}


def get_history_state(root: str) -> str:
    """Return a string that changes with each new HEAD commit, and when a shallow clone is unshallowed."""
    return (
        wait_for_output(start_command(root, "rev-parse", "--is-shallow-repository", "--quiet", "--verify", "HEAD"))
        or ""
    )


def read_removal_log(root: str, patterns: list[str]) -> str:
    """Return the raw log of renames and deletions in the commits that touch `patterns`, newest first.

    The result only improves a message, so a timeout or an incomplete history returns partial output, never an error.
    """
    # The repository's configuration could otherwise name a program to run, or change the output.
    safety_options = (
        "--no-show-signature",
        "--no-ext-diff",
        "--no-textconv",
        "--no-color",
        "--no-notes",
        "--no-follow",
    )
    format_options = ("--format=", "--raw", "--no-abbrev", "-z", "--find-renames", "--diff-filter=DR", "--full-diff")
    process = start_command(
        root, "log", *safety_options, *format_options, f"--max-count={_MAX_COMMITS}", "HEAD", "--", *patterns
    )
    try:
        output, _ = process.communicate(timeout=_HISTORY_TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        output, _ = process.communicate()
    return os.fsdecode(output)


def read_index(root: str) -> str:
    """Return the raw output of `git ls-files --stage --debug -z`."""
    return wait_for_output(start_command(root, "ls-files", "--stage", "--debug", "-z")) or ""


def get_boolean_config(root: str, key: str) -> bool | None:
    """Return the boolean git setting `key`, or None if it is not set."""
    value = wait_for_output(start_command(root, "config", "--type=bool", "--get", key))
    return None if value is None else value.strip() == "true"


def list_config_keys(root: str, pattern: str) -> list[str]:
    return _read_records(root, "config", "--name-only", "-z", "--get-regexp", pattern)


def get_attributes(root: str, paths: list[str], *names: str) -> dict[str, dict[str, str]]:
    """Return the values of the attributes in `names`, by path. Paths that have none of them are omitted."""
    stdin_data = b"".join(os.fsencode(path) + b"\0" for path in paths)
    fields = (wait_for_output(start_command(root, "check-attr", "-z", "--stdin", *names), stdin_data) or "").split(
        "\0"
    )[:-1]
    attributes_by_path: dict[str, dict[str, str]] = {}
    for path, name, value in zip(fields[0::3], fields[1::3], fields[2::3], strict=True):
        if value not in _ABSENT_ATTRIBUTE_VALUES:
            attributes_by_path.setdefault(path, {})[name] = value
    return attributes_by_path


def get_common_directory(root: str) -> str:
    """Return the `.git` directory that linked worktrees share."""
    return os.path.join(
        root, (wait_for_output(start_command(root, "rev-parse", "--git-common-dir")) or ".git").rstrip("\n")
    )


class _PathQuery:
    """Queries paths through one git process, which starts with the first query."""

    def __init__(self, root: str, arguments: tuple[str, ...], field_count: int) -> None:
        """For each path, the command of `arguments` prints `field_count` NUL-terminated fields."""
        self._root, self._arguments, self._field_count = root, arguments, field_count
        self._process: subprocess.Popen[bytes] | None = None

    def get_fields(self, path: str) -> list[bytes]:
        """Send `path` to the git process, and return the fields of its response."""
        # Nothing reads stderr between queries, so warnings about a `.gitattributes` could fill a pipe and block git.
        self._process = self._process or start_command(self._root, *self._arguments, stderr=subprocess.DEVNULL)
        requests, responses = self._process.stdin, self._process.stdout
        assert requests and responses
        requests.write(b"./" + os.fsencode(path) + b"\0")  # without `./`, a name that starts with `:` is special
        requests.flush()
        response = b""
        while response.count(b"\0") < self._field_count:
            if not (byte := responses.read(1)):
                self.close()
                raise CtxlintError(f"git {self._arguments[0]} printed no result for {path}")
            response += byte
        return response.split(b"\0")[:-1]

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            wait_for_output(process)


class GitPathRules:
    """The exclude patterns and attributes that git applies to a path, from all of this machine's sources."""

    def __init__(self, root: str) -> None:
        check_ignore = ("check-ignore", "--no-index", "-z", "--stdin", "--verbose", "--non-matching")
        self._ignore_query = _PathQuery(root, check_ignore, field_count=4)
        self._filter_query = _PathQuery(root, ("check-attr", "-z", "--stdin", "filter"), field_count=3)

    def would_ignore(self, path: str) -> bool:
        """Whether `path`, tracked or not, matches an exclude pattern."""
        _exclude_file, _line_number, pattern, _path = self._ignore_query.get_fields(path)
        return bool(pattern) and not pattern.startswith(b"!")

    def has_filter(self, path: str) -> bool:
        _path, _attribute, value = self._filter_query.get_fields(path)
        return os.fsdecode(value) not in _ABSENT_ATTRIBUTE_VALUES

    def close(self) -> None:
        self._ignore_query.close()
        self._filter_query.close()


class GitBlobReader:
    """Reads blobs through one `git cat-file` process, which starts with the first read."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._process: subprocess.Popen[bytes] | None = None

    def read_blob(self, object_id: str, max_bytes: int) -> bytes | None:
        """Return at most `max_bytes` of the blob `object_id`, or None if a partial clone has not fetched it."""
        self._process = self._process or start_command(self._root, "cat-file", "--batch")
        requests, responses = self._process.stdin, self._process.stdout
        assert requests and responses
        requests.write(f"{object_id}\n".encode())
        requests.flush()
        header = responses.readline().split()  # `NAME blob SIZE`, or `NAME missing`
        if not header:  # git exits when it is not allowed to fetch a missing object
            self.close()
        if len(header) != 3:
            return None
        size = int(header[2])
        content = responses.read(min(size, max_bytes))
        remaining_bytes = size - len(content) + len(b"\n")  # drained before the next response
        while remaining_bytes and (skipped := responses.read(min(remaining_bytes, _DRAIN_CHUNK_SIZE))):
            remaining_bytes -= len(skipped)
        return content

    def close(self) -> None:
        if self._process:
            self._process.communicate()
            self._process = None
