"""Records the calls to a file system and their results, so that a later run can detect whether any has changed."""

from collections.abc import Callable
from hashlib import sha256
from typing import Any, NamedTuple, cast

from ctxlint.filesystem.backends import EntryKind, FileSystem


class FileSystemCall(NamedTuple):
    """A call to a `FileSystem` method."""

    method_name: str
    arguments: tuple[Any, ...]

    @property
    def path(self) -> str:
        return str(self.arguments[0])

    @property
    def is_read(self) -> bool:
        return self.method_name == FileSystem.read_bytes.__name__

    @property
    def is_kind_query(self) -> bool:
        return self.method_name == FileSystem.get_kind.__name__

    @property
    def is_blocked_query(self) -> bool:
        return self.method_name == FileSystem.is_creation_blocked.__name__


type RecordedCalls = dict[FileSystemCall, Any]  # the result of each call, or its `OSError`


def compute_digest(value: Any) -> str:
    """Return the SHA-256 of `value`, from which no text, link target or error message can be recovered."""
    if not isinstance(value, bytes):
        text = "\0".join(value) if isinstance(value, list) else str(value)
        value = text.encode("utf-8", "surrogatepass")
    return sha256(value).hexdigest()


def execute_call(file_system: FileSystem, call: FileSystemCall) -> Any:
    """Execute `call` on `file_system`, and return its result or the `OSError` that it raises."""
    try:
        return getattr(file_system, call.method_name)(*call.arguments)
    except OSError as error:
        return error


class RecordingFileSystem:
    """Wraps `file_system`, and records each call and its result in `recorded_calls`."""

    def __init__(self, file_system: FileSystem, recorded_calls: RecordedCalls) -> None:
        self._file_system, self._recorded_calls = file_system, recorded_calls

    def _call_and_record[Result](self, method: Callable[..., Result], *arguments: Any) -> Result:
        call = FileSystemCall(method.__name__, arguments)
        result = execute_call(self._file_system, call)
        self._recorded_calls[call] = result
        if isinstance(result, OSError):
            raise result
        return cast(Result, result)

    def get_kind(self, path: str) -> EntryKind | None:
        return self._call_and_record(self._file_system.get_kind, path)

    def read_link(self, path: str) -> str:
        return self._call_and_record(self._file_system.read_link, path)

    def list_directory(self, directory: str) -> list[str]:
        return list(self._call_and_record(self._file_system.list_directory, directory))

    def read_bytes(self, path: str, max_bytes: int) -> bytes:
        return self._call_and_record(self._file_system.read_bytes, path, max_bytes)

    def is_creation_blocked(self, path: str) -> bool:
        return self._call_and_record(self._file_system.is_creation_blocked, path)

    def has_filter(self, path: str) -> bool:
        return self._call_and_record(self._file_system.has_filter, path)

    def list_files(self) -> list[str]:
        return self._call_and_record(self._file_system.list_files)
