"""`write_changes` with full disks, signals, hard links, file ownership and concurrent runs."""

import errno
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import needs
import pytest
from support import RULE, add_front_matter, make_lines

from ctxlint.errors import CtxlintError
from ctxlint.fix import lock
from ctxlint.fix.change import FileChange
from ctxlint.fix.write import OutdatedPlanError, write_changes

SLIM_ARGUMENTS = ("slim", "--section", "Releasing", "--to", "skill", "--name", "releasing", "--write")
MEMORY_TEXT = f"# Shop\n\n## Releasing\n\n{make_lines(60)}"
OLD, NEW, MOVED = b"one\ntwo\n", b"one\n", b"two\n"
CHANGES = [FileChange("a.md", OLD, NEW), FileChange("new/two.md", None, MOVED)]
DISK_FULL_ERROR = OSError(errno.ENOSPC, "No space left on device")


def inject_os_error(monkeypatch, function_name, should_fail, error=DISK_FULL_ERROR):
    """Patch `os.<function_name>` to raise `error` when `should_fail(call_index)` is true."""
    original_function, call_indexes = getattr(os, function_name), count()

    def call_or_raise(*arguments):
        if should_fail(next(call_indexes)):
            raise error
        return original_function(*arguments)

    monkeypatch.setattr(os, function_name, call_or_raise)


@pytest.mark.parametrize("command", [SLIM_ARGUMENTS, ("init",), ("--fix",)], ids=lambda command: command[0])
def test_full_disk_leaves_all_files_unchanged(repo, full_disk_options, command):
    before = repo.write(
        {"CLAUDE.md": MEMORY_TEXT, RULE: add_front_matter("globs: src/**", make_lines(20))}
    ).read_all_files()
    result = repo.run(*command, **full_disk_options, expected_status=2)
    assert "Nothing was changed" in result.stderr
    assert repo.read_all_files() == before and not (repo.path / ".claude/skills").exists()


def test_write_preserves_hard_links(repo):
    repo.write({"CLAUDE.md": MEMORY_TEXT})
    os.link(repo.path / "CLAUDE.md", repo.path / "AGENTS.md")
    assert repo.run(*SLIM_ARGUMENTS).returncode == 0
    assert (repo.path / "CLAUDE.md").samefile(repo.path / "AGENTS.md") and "item" not in repo.read("AGENTS.md")
    assert set(repo.read_all_files()) == {"CLAUDE.md", "AGENTS.md", ".claude/skills/releasing/SKILL.md"}


@pytest.fixture
def hard_linked_repo(repo):
    repo.write({"a.md": OLD})
    os.link(repo.path / "a.md", repo.path / "b.md")
    return repo


def test_failed_write_to_a_hard_link_is_rolled_back(hard_linked_repo, monkeypatch):
    inject_os_error(monkeypatch, "ftruncate", lambda call_index: call_index == 1)
    with pytest.raises(CtxlintError, match="Nothing was changed"):
        write_changes(str(hard_linked_repo.path), [FileChange("a.md", OLD, b"six\n")])
    assert hard_linked_repo.read_all_files() == {"a.md": OLD, "b.md": OLD}


def test_failed_rollback_keeps_a_backup_and_reports_its_path(hard_linked_repo, monkeypatch):
    inject_os_error(monkeypatch, "ftruncate", lambda call_index: call_index >= 1)
    with pytest.raises(CtxlintError, match="its old text is in") as error_info:
        write_changes(str(hard_linked_repo.path), [FileChange("a.md", OLD, b"six\n")])
    assert hard_linked_repo.read(str(error_info.value).rpartition(" ")[2]) == OLD.decode()


def test_conflicting_changes_to_hard_links_are_rejected(hard_linked_repo):
    with pytest.raises(CtxlintError, match="hard links to one file"):
        write_changes(str(hard_linked_repo.path), [FileChange("a.md", OLD, NEW), FileChange("b.md", OLD, MOVED)])
    write_changes(str(hard_linked_repo.path), [FileChange("a.md", OLD, NEW), FileChange("b.md", OLD, NEW)])
    assert hard_linked_repo.read_all_files() == {"a.md": NEW, "b.md": NEW}


@needs.root
@pytest.mark.parametrize("is_chown_allowed", [True, False])
def test_write_preserves_owner_group_and_mode(repo, monkeypatch, is_chown_allowed):
    path = repo.write({"a.md": OLD}).path / "a.md"
    os.chown(path, 1234, 5678)
    path.chmod(0o664)
    os.utime(path, (0, 0))
    inject_os_error(monkeypatch, "chown", lambda _: not is_chown_allowed, PermissionError())
    write_changes(str(repo.path), CHANGES)
    status = path.stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (1234, 5678, 0o664) and status.st_mtime > 0
    assert repo.read_all_files() == {"a.md": NEW, "new/two.md": MOVED}


@needs.permission_bits
def test_new_file_mode_follows_the_umask(repo):
    repo.run("init", umask=0o027)
    assert (repo.path / ".ctxlint.yaml").stat().st_mode & 0o777 == 0o640


def test_new_file_is_created_on_a_file_system_without_hard_links(repo, monkeypatch):
    inject_os_error(monkeypatch, "link", lambda _: True, PermissionError())
    write_changes(str(repo.write({"a.md": OLD}).path), CHANGES)
    assert repo.read_all_files() == {"a.md": NEW, "new/two.md": MOVED}


def test_concurrently_created_file_is_not_overwritten(repo, monkeypatch):
    link = os.link
    monkeypatch.setattr(os, "link", lambda *names: (repo.write({"new/two.md": "theirs"}), link(*names)))
    with pytest.raises(CtxlintError, match="Nothing was changed"):
        write_changes(str(repo.write({"a.md": OLD}).path), CHANGES)
    assert repo.read_all_files() == {"a.md": OLD, "new/two.md": b"theirs"}


def run_write_with_signal(repo, function_name, signal_number):
    """Write `CHANGES` in a process that sends itself `signal_number` before it calls `os.<function_name>`."""
    script = f"""
import os
from ctxlint.fix.change import FileChange
from ctxlint.fix.write import write_changes
original_function = os.{function_name}
os.{function_name} = lambda *arguments: (os.kill(os.getpid(), {int(signal_number)}), original_function(*arguments))[1]
write_changes(os.getcwd(), {CHANGES!r})
"""
    assert repo.write({"a.md": OLD}).call(sys.executable, "-c", script).returncode == -signal_number


@pytest.mark.parametrize("function_name", ["write", "fsync", "link"])
@needs.signals
def test_sigkill_leaves_no_partial_file_and_the_next_write_removes_temporary_files(repo, function_name):
    run_write_with_signal(repo, function_name, signal.SIGKILL)
    assert repo.read("a.md") == OLD.decode() and not (repo.path / "new/two.md").exists()
    write_changes(str(repo.path), CHANGES)
    assert repo.read_all_files() == {"a.md": NEW, "new/two.md": MOVED}


@needs.signals
def test_new_files_are_created_before_existing_files_are_replaced(repo):
    run_write_with_signal(repo, "replace", signal.SIGKILL)
    assert (repo.read("a.md"), repo.read("new/two.md")) == (OLD.decode(), MOVED.decode())


@needs.signals
def test_sigterm_is_deferred_until_all_files_are_written(repo):
    run_write_with_signal(repo, "write", signal.SIGTERM)
    assert repo.read_all_files() == {"a.md": NEW, "new/two.md": MOVED}


@pytest.mark.parametrize(
    "other_target", [("one", "sub/a.md"), ("one/sub", "a.md"), ("two", "a.md")], ids=["same", "nested", "hard-linked"]
)
def test_only_one_of_two_concurrent_writes_succeeds(repo, other_target):
    repo.write({"one/sub/a.md": OLD, "two/keep": ""})
    if other_target[0] == "two":
        os.link(repo.path / "one/sub/a.md", repo.path / "two/a.md")
    barrier = threading.Barrier(2)

    def try_write(target, text):
        barrier.wait()
        try:
            write_changes(str(repo.path / target[0]), [FileChange(target[1], OLD, text)])
        except OutdatedPlanError:
            return None
        return text

    for _ in range(20):
        repo.write({"one/sub/a.md": OLD})
        with ThreadPoolExecutor(2) as pool:
            written_contents = list(
                filter(None, pool.map(try_write, [("one", "sub/a.md"), other_target], [NEW, MOVED]))
            )
        assert written_contents == [repo.read("one/sub/a.md").encode()]


def test_lock_timeout_raises_an_error_and_writes_nothing(repo, monkeypatch):
    monkeypatch.setattr(lock, "LOCK_TIMEOUT_SECONDS", 0.1)
    with lock.lock_project(str(repo.path), []), pytest.raises(CtxlintError, match="locked"):
        write_changes(str(repo.path), CHANGES[1:])
    assert repo.read_all_files() == {}
