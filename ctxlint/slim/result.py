"""Applies a plan to an in-memory overlay of the files, and reloads the context to measure the tokens saved."""

from typing import NamedTuple

from ctxlint.config.options import Config
from ctxlint.errors import CtxlintError
from ctxlint.fix.change import FileChange, overlay_changes
from ctxlint.model.context import Context, load_context
from ctxlint.model.findings import MoveSuggestion
from ctxlint.model.request import LoadRequest
from ctxlint.model.sources import count_launch_tokens
from ctxlint.slim.candidates import MoveCandidates
from ctxlint.slim.excess import find_excesses
from ctxlint.slim.plan import Destination, Move, Plan
from ctxlint.slim.planner import Planner
from ctxlint.slim.pointers import format_pointer
from ctxlint.slim.rewrite.changes import build_changes
from ctxlint.slim.selection import select_default_moves
from ctxlint.slim.shortfall import Shortfall, compute_shortfall

# A default plan that satisfies no budget must save this share of all tokens, or of one exceeded budget's size.
_MIN_SAVING, _MIN_BUDGET_REDUCTION = 0.1, 0.25


class SlimResult(NamedTuple):
    before: Context
    after: Context
    plan: Plan
    changes: list[FileChange]
    tokens_saved: dict[str, int]  # by move id; their sum is the measured saving
    shortfall: Shortfall | None  # if the project is still over a budget

    def build_suggestion(self, destination: Destination, move: Move) -> MoveSuggestion:
        return MoveSuggestion(
            path=move.file.path,
            start_line=move.file.get_line_number(move.section.start),
            end_line=move.file.get_line_number(move.section.end - 1),
            heading=move.file.mask_secrets(move.section.heading_text),
            destination_kind=destination.kind,
            tokens_saved=self.tokens_saved[move.id],
            reason=move.reason,
        )

    @property
    def suggestions(self) -> list[MoveSuggestion]:
        """Every move, the largest saving first."""
        suggestions = (self.build_suggestion(each, move) for each in self.plan for move in each.moves)
        return sorted(suggestions, key=lambda each: (-each.tokens_saved, each.path, each.start_line))


def list_suggestions(context: Context, config: Config) -> list[MoveSuggestion]:
    return compute_default_result(MoveCandidates(context, config)).suggestions


def compute_default_result(candidates: MoveCandidates, for_writing: bool = False) -> SlimResult:
    """Return what a plain `slim` does. That is nothing if the project would stay over budget with little saved."""
    result = evaluate_plan(candidates, Planner(candidates).build_plan(select_default_moves(candidates)), for_writing)
    if not result.plan or not result.shortfall:
        return result
    if count_launch_tokens(result.after.sources) <= count_launch_tokens(result.before.sources) * (1 - _MIN_SAVING):
        return result
    sizes_after = {(excess.rule, excess.files[:1]): excess.size for excess in result.shortfall.excesses}
    for excess in find_excesses(candidates.context, candidates.config):
        if sizes_after.get((excess.rule, excess.files[:1]), 0) <= excess.size * (1 - _MIN_BUDGET_REDUCTION):
            return result
    return evaluate_plan(candidates, [])


def evaluate_plan(candidates: MoveCandidates, plan: Plan, for_writing: bool = False) -> SlimResult:
    """With `for_writing`, links are updated in the whole repository, and each destination is checked to load."""
    before = candidates.context
    changes = build_changes(candidates, plan, for_writing and not before.environment.is_user_scope)
    checks_rules = for_writing and any(destination.kind == "rule" for destination in plan)
    request = LoadRequest(
        model=before.model.id, tokenizer=before.tokenizer, mode=before.model.mode, is_launch_only=not checks_rules
    )
    after = load_context(overlay_changes(before.environment, changes), request) if changes else before
    if for_writing:
        _require_destinations_load(after, plan)
    tokens_saved = _allocate_savings(candidates, after, plan)
    return SlimResult(before, after, plan, changes, tokens_saved, compute_shortfall(candidates, plan, after))


def _allocate_savings(candidates: MoveCandidates, after: Context, plan: Plan) -> dict[str, int]:
    """Divide the measured saving among the moves, in proportion to the estimated saving of each."""
    before, estimates = candidates.context, {}
    for destination in plan:
        for move in destination.moves:
            pointer = format_pointer(before.environment, destination, move, candidates.config)
            added_tokens = before.count_tokens(pointer + destination.description)
            estimates[move.id] = max(before.count_tokens(move.text) - added_tokens, 1)
    remaining_tokens = count_launch_tokens(before.sources) - count_launch_tokens(after.sources)
    remaining_weight, savings = sum(estimates.values()), {}
    for move_id, weight in estimates.items():
        savings[move_id] = round(remaining_tokens * weight / remaining_weight)
        remaining_tokens, remaining_weight = remaining_tokens - savings[move_id], remaining_weight - weight
    return savings


def _require_destinations_load(after: Context, plan: Plan) -> None:
    """Raise an error if the agent would not load a skill or rule of `plan`, whatever the setting behind that."""
    tree = after.environment.tree
    loads = {(source.path, source.trigger) for source in after.sources}
    for destination in plan:
        path = tree.to_display_path(tree.resolve_path(destination.path).real_path)
        if destination.kind != "doc" and (path, "launch" if destination.kind == "skill" else "on-read") not in loads:
            raise CtxlintError(
                f"the project's settings would prevent {path} from loading. "
                "Move that section with `--section` and `--to doc`"
            )
