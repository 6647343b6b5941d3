r"""Operations on portable paths: absolute paths that use `/` on every platform.

On Windows the first component is the drive, as in `/C:/Users`, or the network share, as in `/\\server\share/app`.
"""

import ntpath
import os
import posixpath
import re
lazy from urllib import parse

IS_WINDOWS = os.name == "nt"
_VOLUME_PATTERN = r"/(?:[A-Z]:|\\\\[^\\/]+\\[^\\/]+)(?=/|$)"  # `/C:` or `/\\server\share`


def _get_volume(path: str) -> str:
    """Return the Windows drive or network share that `path` starts with, or an empty string."""
    match = re.match(_VOLUME_PATTERN, path) if IS_WINDOWS else None
    return match[0] if match else ""


def get_volume_root(path: str) -> str:
    """Return the root directory of the drive or network share of `path`, or `/` if it has neither."""
    return _get_volume(path) or "/"


def get_network_share(path: str) -> str | None:
    """Return the network share of `path` in lower case, or None if it is not on one."""
    volume = _get_volume(path)
    return volume.lower() if "\\" in volume else None


def from_native(path: str) -> str:
    """Convert the native absolute `path` to a portable path. A portable path is returned unchanged."""
    if not IS_WINDOWS:
        return "/" + path.removeprefix("/").rstrip("/")
    if volume := _get_volume(path):
        remainder = path.removeprefix(volume)
    else:
        drive, remainder = ntpath.splitdrive(_strip_extended_prefix(path.replace("/", "\\")))
        # Programs differ in the case of the drive letter.
        volume = f"/{drive.upper()}" if drive.endswith(":") else f"/{drive}"
    remainder = remainder.replace("\\", "/").strip("/")
    return posixpath.join(volume, remainder) if remainder else volume


def _strip_extended_prefix(path: str) -> str:
    r"""Remove the extended-length prefix that Windows puts in link targets: `\\?\C:\app`, `\\?\UNC\server\share`."""
    if path.upper().startswith("\\\\?\\UNC\\"):
        return "\\" + path[len("\\\\?\\UNC") :]
    return re.sub(r"^\\\\\?\\(?=[A-Za-z]:)", "", path)


def to_native(path: str) -> str:
    """Convert the portable `path` to a native one. It keeps `/`, which Windows accepts and a shell does not escape."""
    volume = _get_volume(path)
    if not volume:
        return path
    return volume.removeprefix("/").replace("\\", "/") + (path.removeprefix(volume) or "/")


def to_permission_path(path: str) -> str:
    """Format `path` as the agent's permission rules do, in which the drive `C:` is `/c`."""
    volume = _get_volume(path)
    return volume.removesuffix(":").lower() + path.removeprefix(volume) if volume.endswith(":") else path


def resolve_real_path(path: str) -> str:
    """Resolve the symlinks in the native `path`, and return it in normalized native form."""
    return os.path.normpath(to_native(from_native(os.path.realpath(path))))


def normalize_for_comparison(path: str) -> str:
    """Normalize the absolute `path`, which another program may have recorded, so that equivalent paths are equal."""
    return from_native(path).lower() if IS_WINDOWS else path


def is_absolute(path: str) -> bool:
    return path.startswith("/") or (IS_WINDOWS and ntpath.isabs(path))


def join(directory: str, path: str) -> str:
    """Resolve `path` against `directory` and normalize it lexically, without following symlinks."""
    if not is_absolute(path):
        return posixpath.normpath(f"{directory.rstrip('/')}/{path}")
    absolute = from_native(path)
    # On Windows, an absolute path without a drive takes the drive of `directory`.
    return posixpath.normpath(absolute if _get_volume(absolute) else _get_volume(directory) + absolute)


def normalize_path(path: str) -> str:
    return posixpath.normpath(path)


def decode_percent_escapes(link: str) -> str:
    """Decode the percent escapes in `link`. The test for `%` avoids importing `urllib` in most runs."""
    return parse.unquote(link) if "%" in link else link


def get_parent(path: str) -> str:
    return path.rpartition("/")[0] or "/"


def get_name(path: str) -> str:
    return path.rpartition("/")[2]


def get_extension(path: str) -> str:
    """Return the extension of `path` in lower case, without its dot. `.env` has none."""
    return posixpath.splitext(path)[1][1:].lower()


def is_inside(path: str, directory: str) -> bool:
    return path == directory or path.startswith(directory.rstrip("/") + "/")


def make_relative(path: str, directory: str) -> str:
    return path[len(directory) + 1 :] if path.startswith(directory + "/") else posixpath.relpath(path, directory)


def make_native_relative(path: str, directory: str) -> str:
    """Return the native absolute `path` relative to `directory`, with `/`. They may be on different drives."""
    return make_relative(normalize_path(from_native(path)), from_native(directory))


def list_directories_down_to(path: str, root: str = "/") -> list[str]:
    """Return the directories from `root` down to `path`, both included."""
    directories = [path]
    while directories[-1] not in (root, "/"):
        directories.append(get_parent(directories[-1]))
    return directories[::-1]
