"""The sources that the model's first read of a file adds to a session."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ctxlint.model.sources import Source


class ReadCost(NamedTuple):
    """A set of sources that one read loads together, and the directories in which a read does so."""

    sources: list[Source]
    # For each directory, a file whose read loads the sources; empty if the directory has no such file yet.
    file_by_directory: dict[str, str]
    max_token_count: int  # an upper bound of `token_count` that needs no tokenizer

    @property
    def token_count(self) -> int:
        return sum(source.token_count for source in self.sources)


# Returns each distinct read that may add more than the given number of tokens. Nothing is computed until it is called.
type ReadFinder = Callable[[int], list[ReadCost]]


class DirectoryReadCost(NamedTuple):
    """The largest read in `directory`, which is also the largest in `other_directories`."""

    directory: str  # ends with `/`
    file: str
    token_count: int
    sources: list[Source]  # by descending token count
    other_directories: list[str]


def sort_by_depth(directories: Iterable[str]) -> list[str]:
    """Sort `directories` by depth and then by name, with `./` first."""
    return sorted(directories, key=lambda directory: (directory != "./", directory.count("/"), directory))


def build_directory_read_cost(read: ReadCost, directories: Iterable[str]) -> DirectoryReadCost:
    """Return the cost of `read` in the topmost of `directories`, with the rest as its `other_directories`."""
    first, *other_directories = sort_by_depth(directories)
    sources = sorted(read.sources, key=lambda source: (-source.token_count, source.name))
    return DirectoryReadCost(
        directory=first,
        file=read.file_by_directory[first],
        token_count=read.token_count,
        sources=sources,
        other_directories=other_directories,
    )


def find_largest_reads_by_directory(reads: list[ReadCost]) -> list[DirectoryReadCost]:
    """Return the largest read of each directory, by descending size. Directories with the same read share an entry."""
    costs = []
    assigned_directories: set[str] = set()
    for read in sorted(reads, key=lambda read: -read.token_count):
        if directories := read.file_by_directory.keys() - assigned_directories:
            costs.append(build_directory_read_cost(read, directories))
            assigned_directories |= directories
    return sorted(costs, key=lambda cost: (-cost.token_count, cost.directory))
