"""Finds the moves beyond a plan's that would bring the project within its budgets."""

from ctxlint.slim.candidates import MoveCandidates
from ctxlint.slim.excess import Excess, counts_toward
from ctxlint.slim.plan import Move, list_moves
from ctxlint.slim.planner import Planner
from ctxlint.slim.result import SlimResult, evaluate_plan
from ctxlint.slim.selection import rank_offers


def find_further_moves(candidates: MoveCandidates, result: SlimResult) -> tuple[list[Move], bool]:
    """Return those moves, the safe ones first, and whether they satisfy the budgets."""
    planned = list_moves(result.plan)
    ranked = [offer.move for offer in sorted(rank_offers(candidates), key=lambda offer: bool(offer.retention_reason))]
    chosen, shortfall = planned, result.shortfall
    # The estimates ignore the pointers, so the loader may ask for another round.
    while shortfall and (extended := _add_moves(candidates, chosen, shortfall.excesses, ranked)) != chosen:
        chosen, shortfall = extended, evaluate_plan(candidates, Planner(candidates).build_plan(extended)).shortfall
    return [move for move in chosen if move not in planned], not shortfall


def _add_moves(
    candidates: MoveCandidates, chosen: list[Move], excesses: list[Excess], ranked: list[Move]
) -> list[Move]:
    """Add moves from `ranked` to `chosen` until their sizes cover `excesses`. A move replaces its subsections."""

    def measure_move(move: Move, unit: str) -> int:
        return move.text.count("\n") + 1 if unit == "lines" else candidates.context.count_tokens(move.text)

    for move in ranked:
        is_covered = any(other.contains(move.file, move.section.start) for other in chosen)
        if is_covered or not counts_toward(move.file.path, excesses):
            continue
        replaced = [other for other in chosen if move.contains(other.file, other.section.start)]
        chosen, remaining = [*(other for other in chosen if other not in replaced), move], []
        for excess in excesses:
            saving = measure_move(move, excess.unit) - sum(measure_move(other, excess.unit) for other in replaced)
            remaining.append(excess._replace(size=excess.size - saving * counts_toward(move.file.path, [excess])))
        excesses = [excess for excess in remaining if excess.over > 0]
    return chosen
