"""Caches the report of `check`, and replays it while none of its inputs has changed.

An entry holds a digest of the result of every file system query of the run: the list of files, the type of each path,
and the content of each file that was read. Every query is repeated before a replay, so the cache cannot change a
result. If a message depended on git's history, the entry records the commit too. Any error in an entry, or in the
cache directory, is a cache miss.

An entry holds no secret: it names only paths that exist, and a report that quotes a secret is not cached.
"""

import contextlib
import json
import os
from itertools import islice
from typing import Any, NamedTuple
lazy from urllib.parse import unquote

from ctxlint.errors import CtxlintError
from ctxlint.filesystem import disk_cache, git, paths
from ctxlint.filesystem.backends import CLONE_ROOT, CloneFileSystem, DiskFileSystem, strip_clone_root
from ctxlint.filesystem.recording import FileSystemCall, compute_digest, execute_call
from ctxlint.model.environment import Project
from ctxlint.reporters import terminal
lazy from ctxlint.secrets.credentials import TextRange
lazy from ctxlint.secrets.detection import extract_secret_values, find_secret_ranges
lazy from ctxlint.secrets.env_file import is_env_file

# A report may truncate what it quotes, so a prefix of this many characters counts as the whole secret.
SECRET_PREFIX_LENGTH = 8
# Scanning a larger file for secrets would take longer than the cache can save.
MAX_SCANNED_BYTES = 500_000
MAX_RECORDED_FILE_SIZES = 50


class RenderedReport(NamedTuple):
    """The text that a run of `check` prints, and its exit status."""

    text: str
    exit_status: int


def load_report(options_key: str, project: Project) -> RenderedReport | None:
    """Return the cached report for the command line options in `options_key`, or None if it is missing or stale."""
    try:
        entry = _read_entry(options_key)
        if entry and _is_entry_valid(entry, project):
            return RenderedReport(entry["report"], int(entry["status"]))
    except OSError, ValueError, LookupError, TypeError, CtxlintError:
        pass
    return None


def save_report(options_key: str, project: Project, report: RenderedReport) -> None:
    """Cache `report`, unless the entry could contain a secret or would be written inside the repository."""
    with contextlib.suppress(OSError):
        path = _get_entry_path(options_key)
        if not path:
            return
        if disk_cache.is_in_repository(path, [project.root]):
            return
        # The path of an `is_blocked` query is stored, and may be the text after an `@` in a file.
        queried_paths = [query.path for query in project.recorded_calls if query.is_blocked_query]
        if _may_contain_secret("\n".join([report.text, *queried_paths]), project):
            return
        disk_cache.write_entry(path, json.dumps(_serialize_entry(project, report)).encode())


def _serialize_entry(project: Project, report: RenderedReport) -> dict[str, Any]:
    entry = {"place": _serialize_project(project), "sizes": _get_file_sizes(project), **_serialize_queries(project)}
    if project.file_list.index.history.was_read:
        entry["history"] = git.get_history_state(project.root)
    return entry | {"report": report.text, "status": report.exit_status}


def _get_entry_path(options_key: str) -> str | None:
    """Return the cache file for `options_key`, the current directory and the terminal. None disables the cache."""
    return disk_cache.get_entry_path([os.getcwd(), repr(terminal.detect_terminal()), options_key], ".report")


def _serialize_project(project: Project) -> list[object]:
    """Return the values that identify `project`: its agent, its directories and a digest of its list of files."""
    listing = project.file_list
    return [
        project.agent.name,
        project.working_directory,
        project.root,
        project.in_git,
        listing.is_git_missing,
        compute_digest(listing.tagged_paths),
    ]


def _list_directory_on_disk(project: Project, directory: str) -> list[str]:
    """Return the names on disk in `directory`, which is a path in the clone. Ignored files are included."""
    return DiskFileSystem(project.file_list).list_directory(
        paths.from_native(CloneFileSystem(project.file_list, project.agent.layout).to_native_path(directory))
    )


def _read_entry(options_key: str) -> Any:
    path = _get_entry_path(options_key)
    content = disk_cache.read_entry(path) if path else None
    return json.loads(content) if content else None


def _is_entry_valid(entry: dict[str, Any], project: Project) -> bool:
    # File sizes detect most edits without waiting for git, which then lists the files while the engine is imported.
    if any(os.lstat(project.to_native_path(path)).st_size != size for path, size in entry["sizes"].items()):
        return False
    if "history" in entry and project.in_git and entry["history"] != git.get_history_state(project.root):
        return False
    return entry["place"] == _serialize_project(project) and _has_same_query_results(entry, project)


def _has_same_query_results(entry: dict[str, Any], project: Project) -> bool:
    """Repeat the file system queries in `entry`, and return whether every result has the recorded digest."""
    file_system = CloneFileSystem(project.file_list, project.agent.layout)
    # The original order ensures that a path is read only after a query has shown it to be a regular file.
    for (method, arguments), result_digest in entry["answers"]:
        if compute_digest(execute_call(file_system, FileSystemCall(method, tuple(arguments)))) != result_digest:
            return False
    return all(
        compute_digest(_list_directory_on_disk(project, directory)) == names_digest
        for directory, names_digest in entry["folders"].items()
    )


def _get_file_sizes(project: Project) -> dict[str, int]:
    """Return the sizes, by relative path, of the first files that the run read, which are those that load at launch."""
    read_paths = (strip_clone_root(query.path) for query in project.recorded_calls if query.is_read)
    paths_on_disk = (
        path
        for path in islice(read_paths, MAX_RECORDED_FILE_SIZES)
        if path not in project.file_list.sparse_excluded_files
    )
    return {path: os.lstat(project.to_native_path(path)).st_size for path in paths_on_disk}


def _serialize_queries(project: Project) -> dict[str, Any]:
    """Return the file system queries of the run, each with a digest of its result.

    A path that does not exist may be arbitrary text from a file, even a secret. A digest of the names in its parent
    directory is stored instead of it.
    """
    queries = []
    names_by_directory: dict[str, list[str]] = {}
    for query, result in project.recorded_calls.items():
        if query.is_kind_query and result is None:
            directory, name = paths.get_parent(query.path), paths.get_name(query.path)
            if not paths.is_inside(directory, CLONE_ROOT):
                continue  # no path exists outside the root of a clone
            if directory not in names_by_directory:
                names_by_directory[directory] = _list_directory_on_disk(project, directory)
            if name not in names_by_directory[directory]:
                continue
        queries.append([[query.method_name, query.arguments], compute_digest(result)])
    directory_digests = {directory: compute_digest(names) for directory, names in names_by_directory.items()}
    return {"answers": queries, "folders": directory_digests}


def _find_secret_values(project: Project, text: str, path: str) -> frozenset[str]:
    """Return the secrets in `text`, the content of `path`. Their offsets are cached, but never their values."""

    def find_offsets(text: str) -> list[list[int]]:
        return [[text_range.start, text_range.end] for text_range in find_secret_ranges(text, path)]

    offsets = project.create_clone_environment().workspace.get_or_compute(
        f"offsets of secrets in {path}", text, find_offsets
    )
    return extract_secret_values(text, [TextRange(start, end) for start, end in offsets])


def _may_contain_secret(report_text: str, project: Project) -> bool:
    """Return whether `report_text` contains a secret from a file, or mentions a file that is too large to scan.

    Only `.env` files and the files that the report mentions are scanned, since thousands of skills would be slow.
    """
    # Before its findings, the JSON report lists every file but quotes none.
    findings_text = unquote(report_text.rpartition('"findings": [')[2])
    contents = {query.path: result for query, result in project.recorded_calls.items() if isinstance(result, bytes)}
    for path, content in contents.items():
        if is_env_file(path) or paths.make_relative(path, CLONE_ROOT) in findings_text:
            if len(content) > MAX_SCANNED_BYTES:
                return True
            secrets = _find_secret_values(project, content.decode("utf-8", "replace"), path)
            if any(secret[:SECRET_PREFIX_LENGTH] in report_text for secret in secrets):
                return True
    return False
