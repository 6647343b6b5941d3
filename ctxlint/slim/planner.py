"""Turns moves into a plan: gives each destination a kind, a name, a path and a trigger."""

from functools import cached_property
from typing import NamedTuple

from ctxlint.filesystem import paths
from ctxlint.parsers.characters import get_display_width
from ctxlint.slim.candidates import MoveCandidates
from ctxlint.slim.destinations import PathAllocator
from ctxlint.slim.names import derive_name
from ctxlint.slim.plan import Destination, DestinationKind, Move, Plan
from ctxlint.slim.pointers import build_description, build_trigger, find_pointers
from ctxlint.slim.source_files import DestinationRoot


class DestinationOverrides(NamedTuple):
    """What the user has specified for one destination."""

    kind: DestinationKind | None = None  # if set, there is no fallback to a doc
    name: str | None = None
    when: str = ""
    description: str = ""


NO_OVERRIDES = DestinationOverrides()


class Planner:
    """Builds one plan. It tracks the names and the skill listing's columns that it has allocated."""

    def __init__(self, candidates: MoveCandidates) -> None:
        self._candidates, self._context, self._config = candidates, candidates.context, candidates.config
        self._listing_columns = self._context.remaining_listing_budget
        self.paths = PathAllocator(self._context)

    def build_plan(self, moves: list[Move]) -> Plan:
        """Return one destination for each of `moves` for which a file can be created."""
        return [destination for move in moves if (destination := self.build_destination([move], move.scope))]

    def build_destination(
        self, moves: list[Move], scope: tuple[str, ...], overrides: DestinationOverrides = NO_OVERRIDES
    ) -> Destination | None:
        """Return the destination of `moves`. Unless `overrides` gives the kind, a doc is the fallback."""
        first = moves[0]
        if first.edit != "move":
            return self.build_whole_file_destination(first, overrides)
        trigger = overrides.when or build_trigger(first, self._config)
        kinds: list[DestinationKind] = [overrides.kind] if overrides.kind else [first.kind, "doc"]
        for kind in kinds:
            name = overrides.name or derive_name(first, kind, self._config)
            if overrides.name and (path := self.find_extracted_file(kind, first.file.root, name)):
                self.paths.reserve_name(name)
                return Destination(kind, name, path, moves, trigger, scope=scope, exists=True)
            chosen = self.paths.choose_path(kind, first.file.root, name, is_exact=bool(overrides.name))
            if not chosen:
                continue
            destination = Destination(kind, *chosen, moves, trigger, scope=scope if kind == "rule" else ())
            if kind == "skill":
                description = overrides.description or build_description(moves, overrides.when, self._config)
                columns = get_display_width(self._context.agent.skills.format_listing_line(chosen[0], description)) + 1
                if columns > self._listing_columns:
                    continue
                self._listing_columns -= columns
                destination = destination._replace(description=description)
            self.paths.reserve_name(destination.name)
            return destination
        return None

    def build_whole_file_destination(self, move: Move, overrides: DestinationOverrides) -> Destination:
        name = overrides.name or paths.get_name(move.file.path).rpartition(".")[0]
        trigger = overrides.when or build_trigger(move, self._config)
        return Destination(move.kind, name, move.file.document.real_path, [move], trigger, scope=move.scope)

    def find_extracted_file(self, kind: DestinationKind, root: DestinationRoot, name: str) -> str | None:
        """Return the path of the file `name` that an earlier run extracted, if there is one."""
        return self.paths.find_extracted_file(kind, root, name, self._pointer_targets)

    @cached_property
    def _pointer_targets(self) -> set[str]:
        tree = self._context.environment.tree
        return {
            tree.from_display_path(path) if path.startswith("~/") else paths.join(file.root.directory, path)
            for file in self._candidates.all_files
            for path in find_pointers(file).values()
        }

    def explain_failure(self, kind: DestinationKind, root: DestinationRoot, name: str | None) -> str:
        """Return why `build_destination` found no file, and what to do."""
        if not self.paths.choose_path(kind, root, "any"):
            if root.is_docs_only and kind != "doc":
                return "it would load in all your projects. Use a doc"
            cause = f"git ignores or filters the directory for {kind}s"
            if root.is_user_scope:
                cause = "git would track only one of the source and the new file"
            doc_advice = "" if root.is_user_scope else ". Let git track `agent-docs/`"
            return f"{cause}, or it cannot be written" + (doc_advice if kind == "doc" else ". Use a doc")
        if name and not self.paths.choose_path(kind, root, name, is_exact=True):
            return f"the name '{name}' is already in use. Choose another"
        return "the skill listing is full. Use a doc"
