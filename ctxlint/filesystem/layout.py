"""The file names that an agent looks for in a repository."""

from typing import NamedTuple


class FileLayout(NamedTuple):
    """Directories and `marketplace_file` are relative to a project directory. The other files are bare names."""

    config_directory: str  # holds the project's settings, skills and rules
    rules_directory: str
    skills_directory: str
    plugin_directory: str  # marks the root of a plugin
    marketplace_file: str
    mcp_file: str
    memory_file: str  # the memory file that only this agent reads
    local_memory_file: str  # the memory file for one user, which is not committed
    user_scope_files: tuple[str, ...]  # belong to one user, unless git tracks them

    @property
    def shared_memory_files(self) -> tuple[str, str]:
        return self.memory_file, "AGENTS.md"

    @property
    def memory_files(self) -> tuple[str, str, str]:
        return *self.shared_memory_files, self.local_memory_file

    def is_in_config_directory(self, path: str) -> bool:
        return f"/{self.config_directory}/" in f"/{path}"

    def is_user_scope_file(self, path: str) -> bool:
        return path.endswith(self.user_scope_files)
