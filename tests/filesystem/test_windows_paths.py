"""The internal format of Windows paths. These tests do not access the disk, so they run on every platform."""

import pytest

from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree

SHARE = r"/\\server\share"


@pytest.fixture(autouse=True)
def simulate_windows(monkeypatch):
    monkeypatch.setattr(paths, "IS_WINDOWS", True)


@pytest.mark.parametrize(
    ("raw_path", "expected_native_path"),
    [
        (r"C:\Users\me", "C:/Users/me"),
        ("c:/Users/me/", "C:/Users/me"),
        ("C:\\", "C:/"),
        (r"\\?\C:\Users\me", "C:/Users/me"),
        ("//?/c:/Users/me", "C:/Users/me"),
        (r"\\server\share\app", "//server/share/app"),
        (r"\\server\share", "//server/share/"),
        (r"\\?\UNC\server\share\app", "//server/share/app"),
        (r"\\wsl.localhost\Ubuntu\home\me", "//wsl.localhost/Ubuntu/home/me"),
        ("/home/dev/app", "/home/dev/app"),
        ("/", "/"),
    ],
)
def test_native_path_round_trips_through_the_internal_format(raw_path, expected_native_path):
    path = paths.from_native(raw_path)
    assert paths.to_native(path) == expected_native_path
    assert paths.from_native(path) == paths.from_native(expected_native_path) == paths.join("/", raw_path) == path


@pytest.mark.parametrize(
    ("directory", "path", "expected_path"),
    [
        ("/C:/app", "/docs/a.md", "/C:/docs/a.md"),
        ("/C:/app", r"d:\docs\..\a.md", "/D:/a.md"),
        ("/C:/app", "/D:/a.md", "/D:/a.md"),
        (f"{SHARE}/app", "/docs", f"{SHARE}/docs"),
        (f"{SHARE}/app", "../docs", f"{SHARE}/docs"),
    ],
)
def test_join_resolves_against_the_correct_drive_or_share(directory, path, expected_path):
    assert paths.join(directory, path) == expected_path


def test_ancestor_directories_stop_at_the_drive_or_share_root():
    for volume_root in ("/C:", SHARE):
        assert paths.list_directories_down_to(f"{volume_root}/app", paths.get_volume_root(f"{volume_root}/app")) == [
            volume_root,
            f"{volume_root}/app",
        ]


def test_file_on_another_drive_is_outside_the_project():
    assert paths.make_native_relative(r"C:\Users\me\CLAUDE.md", r"D:\app").startswith("../")
    assert paths.make_native_relative(r"d:\app\api\..\CLAUDE.md", r"D:\app") == "CLAUDE.md"


def test_path_comparison_ignores_case_and_separators_but_not_the_drive():
    assert paths.normalize_for_comparison(r"c:\users\Me\app") == paths.normalize_for_comparison("/C:/Users/me/app")
    assert paths.normalize_for_comparison(r"D:\Users\me\app") != paths.normalize_for_comparison("/C:/Users/me/app")


def test_permission_path_uses_a_lowercase_drive_letter():
    assert paths.to_permission_path("/C:/Users/me") == "/c/Users/me"


class DirectoryOnlyFileSystem:
    """A stub file system in which every path is a directory. It accesses neither the disk nor the network."""

    def __init__(self):
        self.queried_paths = []

    def get_kind(self, path):
        self.queried_paths.append(path)
        return "directory"


def test_network_share_is_accessed_only_if_allowed_or_the_project_is_on_it():
    file_system = DirectoryOnlyFileSystem()
    tree = FileTree(file_system, "/C:/app", home="/C:/Users/me")
    assert not tree.is_directory(paths.join("/C:/app", "//server/share/docs"))
    assert file_system.queried_paths == []
    tree.allow_network_share(f"{SHARE}/.claude")
    assert tree.is_directory(f"{SHARE}/docs")
    assert FileTree(file_system, f"{SHARE}/app", home="/C:/Users/me").is_directory(f"{SHARE}/docs")
