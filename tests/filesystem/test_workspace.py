import pytest

from ctxlint.agents import DEFAULT_AGENT
from ctxlint.filesystem import git
from ctxlint.filesystem.revision import RevisionFileSystem
from ctxlint.filesystem.workspace import Workspace
from ctxlint.model.environment import Project


@pytest.fixture
def git_processes(monkeypatch):
    """Return a list to which each git process is appended when it starts."""
    started_processes, start_command = [], git.start_command

    def start_and_record(*arguments, **options):
        started_processes.append(start_command(*arguments, **options))
        return started_processes[-1]

    monkeypatch.setattr(git, "start_command", start_and_record)
    return started_processes


def list_running_commands(git_processes):
    return [process.args for process in git_processes if process.returncode is None]


def test_closing_a_workspace_terminates_its_git_processes(repo, git_processes):
    repo.commit({"CLAUDE.md": "old"}).write({"CLAUDE.md": "new"})
    with Workspace() as workspace:
        project = Project(workspace, str(repo.path), DEFAULT_AGENT)
        tree = project.create_environment_from(RevisionFileSystem(project.file_list, DEFAULT_AGENT.layout, "HEAD")).tree
        assert tree.read_text(f"{tree.root}/CLAUDE.md") == "old"
        assert any("cat-file" in command for command in list_running_commands(git_processes))
    assert list_running_commands(git_processes) == []


def test_closing_a_workspace_terminates_an_unread_file_listing(repo, git_processes):
    with Workspace() as workspace:
        Project(workspace, str(repo.path), DEFAULT_AGENT)
        assert len(list_running_commands(git_processes)) == 1
    assert list_running_commands(git_processes) == []


def test_file_list_is_cached_per_workspace(repo):
    def list_files(workspace):
        return Project(workspace, str(repo.path), DEFAULT_AGENT).create_clone_environment().tree.files

    repo.commit({"a.md": ""})
    with Workspace() as workspace:
        assert list_files(workspace) == ["a.md"]
        repo.write({"b.md": ""})
        assert list_files(workspace) == ["a.md"]
    with Workspace() as workspace:
        assert list_files(workspace) == ["a.md", "b.md"]
