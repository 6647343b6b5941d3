"""Matches a glob on absolute paths against a file in a clone whose location is unknown."""

import re
from enum import IntEnum

from ctxlint.parsers.globs import MAX_PATTERN_LENGTH, expand_braces, matches_whole_path

# An absolute path starts with `/` or a drive, so a glob must start with one of those or with a wildcard
# (case `excludes-relative`).
_ABSOLUTE_GLOB_START = r"\**|[A-Za-z]:"


class GlobCoverage(IntEnum):
    """The clone locations for which a glob matches a file."""

    NOWHERE = 0
    # `**/work/**` matches every file of a clone below a directory named `work`.
    WHOLE_CLONE_SOMEWHERE = 1
    NAMED_FILE_SOMEWHERE = 2  # `**/shop/CLAUDE.md` matches that file in a clone named `shop`
    EVERYWHERE = 3


def get_glob_coverage(glob: str, relative_path: str) -> GlobCoverage:
    """Return the clone locations for which `glob` matches the file at `relative_path` from the clone's root.

    A leading `!` inverts the match (case `excludes-negation`).
    """
    alternatives = expand_braces(glob.removeprefix("!")) if len(glob) <= MAX_PATTERN_LENGTH else []
    coverage = max(
        (_get_components_coverage(alternative.split("/"), relative_path) for alternative in alternatives),
        default=GlobCoverage.NOWHERE,
    )
    if not glob.startswith("!"):
        return coverage
    return {GlobCoverage.NOWHERE: GlobCoverage.EVERYWHERE, GlobCoverage.EVERYWHERE: GlobCoverage.NOWHERE}.get(
        coverage, coverage
    )


def _get_components_coverage(components: list[str], relative_path: str) -> GlobCoverage:
    """Return the widest coverage over all splits of a glob's `components` into a clone location and a path in it."""
    widest_coverage = GlobCoverage.NOWHERE
    if not re.fullmatch(_ABSOLUTE_GLOB_START, components[0]):
        return widest_coverage
    for split_index in range(1, len(components) + 1):
        location_components = [component for component in components[:split_index] if component]
        # A `**` at the split can also match directories inside the clone.
        relative_glob = "/".join(
            components[split_index - 1 :] if components[split_index - 1] == "**" else components[split_index:]
        )
        if not location_components or not matches_whole_path(f"/{relative_glob}", f"/{relative_path}"):
            continue
        if _matches_any_location(location_components):
            return GlobCoverage.EVERYWHERE
        widest_coverage = max(
            widest_coverage,
            GlobCoverage.NAMED_FILE_SOMEWHERE if relative_glob.strip("*/") else GlobCoverage.WHOLE_CLONE_SOMEWHERE,
        )
    return widest_coverage


def _matches_any_location(components: list[str]) -> bool:
    """Whether a glob's `components` match every clone location. A clone is at least one level deep, so one `*` does."""
    return "**" in components and [component for component in components if component != "**"] in ([], ["*"])
