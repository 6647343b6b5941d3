"""Checks whether one file can load as memory, without loading the rest of the context."""

from collections.abc import Iterator

from ctxlint.agents.claude_code.loader.memory.import_expansion import MemoryFile
from ctxlint.agents.claude_code.loader.memory.resolver import NESTED_MEMORY_NAMES, MemoryResolver
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.model.environment import ProjectEnvironment


def is_loaded_as_memory(environment: ProjectEnvironment, real_path: str) -> bool:
    """Return whether `real_path` loads as a memory file, a rule or an import of one, at launch or on a read.

    No tokens are counted.
    """
    return any(memory_file.document.real_path == real_path for memory_file in _iter_memory_files(environment))


def _iter_memory_files(environment: ProjectEnvironment) -> Iterator[MemoryFile]:
    state = LoadState(environment, model=None, tokenizer=None)
    resolver = MemoryResolver(state)
    yield from resolver.launch_files + resolver.get_unloaded_scoped_rules()
    for directory in state.search_paths.find_nested_directories(*NESTED_MEMORY_NAMES):
        claude_files, agents_files = resolver.load_nested_directory(directory)
        yield from claude_files + agents_files
