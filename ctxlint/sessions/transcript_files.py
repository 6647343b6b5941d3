"""Finds the transcript files of a project, a period or a session, and reads them into threads."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ctxlint.errors import CtxlintError
from ctxlint.filesystem import paths
from ctxlint.sessions.reader import TranscriptReader
from ctxlint.sessions.records import MALFORMED_RECORD_ERRORS, parse_name, parse_record
from ctxlint.sessions.request_keys import RequestRegistry
from ctxlint.sessions.threads import ThreadKind, TranscriptThread
from ctxlint.sessions.token_counter import TranscriptTokenCounter

BUFFER_BYTES = 1024 * 1024
# Older Claude Code versions store internal requests in files that are named like subagent files.
_COMPACTION_FILE_PREFIX = "agent-acompact-"
_INTERNAL_FILE_PREFIXES = (_COMPACTION_FILE_PREFIX, "agent-aprompt_suggestion-")


class TranscriptFile(NamedTuple):
    path: str
    project_name: str
    session_id: str
    kind: ThreadKind
    size_bytes: int


def get_user_config_directory() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")


def get_transcripts_directory() -> str:
    return os.path.join(get_user_config_directory(), "projects")


def _read_first_value(path: str, key: str) -> str:
    """Return the value of `key` in the first record of the file at `path` that has it, or "" if none does."""
    with open(path, "rb") as file:
        for line in file:
            if f'"{key}"'.encode() not in line:
                continue
            try:
                return parse_name(parse_record(line)[key])
            except MALFORMED_RECORD_ERRORS:
                continue
    return ""


def _iter_transcript_files(transcripts_directory: str) -> Iterator[TranscriptFile]:
    """Yield every transcript file. A session consists of `PROJECT/SESSION.jsonl` and `PROJECT/SESSION/**`."""
    for directory, _, file_names in os.walk(transcripts_directory):
        project_name, *subdirectories = os.path.relpath(directory, transcripts_directory).split(os.sep)
        for file_name in file_names:
            path = os.path.join(directory, file_name)
            if file_name.endswith((".jsonl", ".jsonl.record")) and os.path.isfile(path):
                kind = _classify_file(file_name, is_in_session_directory=bool(subdirectories))
                session_id = subdirectories[0] if subdirectories else _get_session_id(path, kind)
                yield TranscriptFile(path, project_name, session_id, kind, size_bytes=os.path.getsize(path))


def _get_session_id(path: str, kind: ThreadKind) -> str:
    """Return the session id of a file directly in a project directory. Older subagent files have it only in records."""
    file_stem = os.path.basename(path).partition(".")[0]
    return file_stem if kind is ThreadKind.MAIN else _read_first_value(path, "sessionId") or file_stem


def _classify_file(file_name: str, is_in_session_directory: bool) -> ThreadKind:
    if file_name.endswith(".record") or file_name.startswith(_INTERNAL_FILE_PREFIXES):
        return ThreadKind.INTERNAL
    # Older Claude Code versions store a subagent's file next to the session's file.
    return ThreadKind.SUBAGENT if is_in_session_directory or file_name.startswith("agent-") else ThreadKind.MAIN


def find_transcripts(transcripts_directory: str, project_root: str | None, since: float) -> list[TranscriptFile]:
    """Return, in a stable order, the files of each session that was modified at or after the time `since`.

    If `project_root` is set, include only the sessions whose working directory is inside it.
    """
    files_by_session: dict[tuple[str, str], list[TranscriptFile]] = {}
    all_files = _iter_transcript_files(transcripts_directory)
    for file in sorted(all_files, key=lambda file: (file.project_name, file.session_id, file.kind, file.path)):
        files_by_session.setdefault((file.project_name, file.session_id), []).append(file)

    def is_session_selected(files: list[TranscriptFile]) -> bool:
        if all(os.path.getmtime(file.path) < since for file in files):
            return False
        if not project_root:
            return True
        # The project name does not identify the working directory, since several paths map to the same name.
        working_directory = _read_first_value(files[0].path, "cwd")
        return bool(working_directory) and paths.is_inside(
            paths.normalize_for_comparison(working_directory), paths.normalize_for_comparison(project_root)
        )

    return [file for files in files_by_session.values() if is_session_selected(files) for file in files]


def find_session_transcripts(transcripts_directory: str, id_prefix: str) -> list[TranscriptFile]:
    """Return the files of the session, of any project and date, whose id starts with `id_prefix`.

    Raise `CtxlintError` unless exactly one session matches.
    """
    all_files = find_transcripts(transcripts_directory, None, since=0)
    files = [file for file in all_files if file.session_id.startswith(id_prefix)]
    session_ids = {file.session_id for file in files if file.kind is ThreadKind.MAIN}
    if len(session_ids) != 1:
        raise CtxlintError(f"{len(session_ids) or 'no'} sessions have an id that starts with '{id_prefix}'")
    return files


def read_threads(files: list[TranscriptFile], report_progress: Callable[[int], None]) -> list[TranscriptThread]:
    """Read each of `files` into a thread, and call `report_progress` with its size in bytes."""
    registry, token_counter, threads = RequestRegistry(), TranscriptTokenCounter(), []
    for file in files:
        is_compaction = os.path.basename(file.path).startswith(_COMPACTION_FILE_PREFIX)
        thread = TranscriptThread(file.session_id, file.kind, file.project_name, is_compaction)
        with open(file.path, "rb", BUFFER_BYTES) as lines:
            TranscriptReader(thread, registry, token_counter).read_lines(lines)
        threads.append(thread)
        report_progress(file.size_bytes)
    return threads
