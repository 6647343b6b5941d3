"""The state of `slim --interactive`: the offers that are left, the accepted ones, and their measured effect."""

from typing import NamedTuple

from ctxlint.errors import CtxlintError
from ctxlint.model.sources import count_launch_tokens
from ctxlint.slim.candidates import MoveCandidates
from ctxlint.slim.excess import Excess, counts_toward
from ctxlint.slim.instructions import list_moved_instructions
from ctxlint.slim.plan import Move, Plan
from ctxlint.slim.planner import NO_OVERRIDES, DestinationOverrides, Planner
from ctxlint.slim.requested import build_requested_destination
from ctxlint.slim.result import SlimResult, evaluate_plan
from ctxlint.slim.selection import Offer, list_child_nodes, list_section_offers, rank_offers, sort_offers
from ctxlint.slim.source_files import count_launch_lines

_MIN_SAVING = 50  # tokens, net of the pointer


class Choice(NamedTuple):
    """An offer, with the user's changes to its destination."""

    offer: Offer
    overrides: DestinationOverrides = NO_OVERRIDES
    patterns: tuple[str, ...] = ()


class Preview(NamedTuple):
    """The measured effect of accepting one more choice."""

    choices: list[Choice]
    result: SlimResult
    tokens_saved: int
    lines_saved: int
    moved_instructions: list[tuple[int, str]]  # the line number and text of those that are not standing instructions


class OfferQueue:
    def __init__(self, candidates: MoveCandidates) -> None:
        self._candidates = candidates
        self._choices: list[Choice] = []
        self._declined: list[Move] = []
        self.result = evaluate_plan(candidates, [])
        self._was_over_budget = self.result.shortfall is not None
        offers = rank_offers(candidates)
        self._offers = offers if self._was_over_budget else [offer for offer in offers if not offer.retention_reason]

    def list_pending(self) -> list[Offer]:
        """Return the offers that can still help, the best first. There are none once the budgets hold."""
        return [offer for offer in self._offers if self._is_pending(offer.move)]

    def _is_pending(self, move: Move) -> bool:
        if any(choice.offer.move.contains(move.file, move.section.start) for choice in self._choices):
            return False
        if any(move.contains(other.file, other.section.start) for other in self._declined):
            return False
        return not self._was_over_budget or bool(self.find_excesses(move))

    def find_excesses(self, move: Move) -> list[Excess]:
        """Return the first exceeded budget in tokens, and the first in lines, that `move` reduces."""
        excesses = self.result.shortfall.excesses if self.result.shortfall else []
        by_unit = {excess.unit: excess for excess in reversed(excesses) if counts_toward(move.file.path, [excess])}
        return [by_unit[unit] for unit in ("tokens", "lines") if unit in by_unit]

    def build_preview(self, choice: Choice) -> Preview:
        """Measure `choice`, which replaces its accepted subsections. Raise an error if it has no destination."""
        move = choice.offer.move
        others = [
            each for each in self._choices if not move.contains(each.offer.move.file, each.offer.move.section.start)
        ]
        result = evaluate_plan(self._candidates, self._build_plan([*others, choice]))
        tokens_saved = count_launch_tokens(self.result.after.sources) - count_launch_tokens(result.after.sources)
        lines_saved = count_launch_lines(self.result.after) - count_launch_lines(result.after)
        instructions = list_moved_instructions(move, self._candidates.config)
        return Preview([*others, choice], result, tokens_saved, lines_saved, instructions)

    def is_worth_asking(self, preview: Preview) -> bool:
        """Whether `preview` saves tokens, and also lines if only those are over a budget."""
        units = [excess.unit for excess in self.find_excesses(preview.choices[-1].offer.move)]
        return preview.tokens_saved >= _MIN_SAVING and (units != ["lines"] or preview.lines_saved > 0)

    def _build_plan(self, choices: list[Choice]) -> Plan:
        planner, plan = Planner(self._candidates), []
        for offer, overrides, patterns in choices:
            move = offer.move
            if overrides.kind:
                plan.append(build_requested_destination(self._candidates, planner, [move], overrides, patterns))
            elif destination := planner.build_destination([move], move.scope, overrides):
                plan.append(destination)
            else:
                raise CtxlintError(planner.explain_failure("doc", move.file.root, None))
        return plan

    def accept(self, preview: Preview) -> None:
        self._choices, self.result = preview.choices, preview.result

    def decline(self, offer: Offer) -> None:
        self._declined.append(offer.move)

    def split(self, offer: Offer) -> bool:
        """Replace `offer` with offers for its subsections, which come next. Return False if there are none."""
        move = offer.move
        nodes = list_child_nodes(move.file, move.node) if move.edit == "move" else []
        offers = sort_offers(self._candidates, list_section_offers(self._candidates, move.file, nodes))
        if offers:
            replaced_ids = {move.id, *(each.move.id for each in offers)}
            self._offers = offers + [each for each in self._offers if each.move.id not in replaced_ids]
        return bool(offers)
