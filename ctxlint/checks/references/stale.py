"""Implements the rule `stale-reference`: reports links, paths and scripts that do not exist."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ctxlint.checks.references.dead import Dead
from ctxlint.checks.references.finder import Finder
from ctxlint.checks.references.lookup import Names
from ctxlint.checks.references.messages import findings_in
from ctxlint.checks.references.new_names import Renames
from ctxlint.checks.references.scripts import Scripts
from ctxlint.checks.references.texts import Role, Text, checked_texts
from ctxlint.config.options import RuleOptions
from ctxlint.model.context import Context
from ctxlint.model.findings import Finding


def check_stale_reference(
    context: Context, options: RuleOptions, extra_references: Iterable[tuple[str, Dead]] = ()
) -> Iterator[Finding]:
    """Report missing paths. `extra_references` are those that an agent finds in other files, by the file's path."""
    tree = context.environment.tree
    names, scripts = Names(tree), Scripts(tree)
    standing: dict[str, list[Dead]] = defaultdict(list)
    waived: list[tuple[str, Dead]] = []
    for text in checked_texts(context):
        for dead in Finder(tree, names, scripts, text, options.config).dead():
            if not _is_waived(text, dead):
                standing[text.document.path].append(dead)
            elif text.role is not Role.MOVED:  # the engine reads the waivers only of files that load
                waived.append((text.document.path, dead))
    for path, dead in extra_references:
        standing[path].append(dead)

    renames = Renames(context.environment, _paths_in(standing))
    for path, found in standing.items():
        yield from findings_in(path, found, tree, renames)
    # These stay apart, so that a waiver takes no other reference along. The engine counts them, and drops them.
    for path, dead in waived:
        yield from findings_in(path, [dead], tree, renames)


def _paths_in(standing: dict[str, list[Dead]]) -> list[str]:
    return [dead.expected for found in standing.values() for dead in found if dead.kind != "command"]


def _is_waived(text: Text, dead: Dead) -> bool:
    return any(waiver.suppresses_finding("stale-reference", dead.line) for waiver in text.document.directives)
