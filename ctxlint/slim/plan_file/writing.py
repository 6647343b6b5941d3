"""Serializes a plan as YAML, with comments that explain how to edit it."""

from pathlib import Path
from typing import Any

import yaml

from ctxlint.engine.findings import audit_context
from ctxlint.model.findings import Finding
from ctxlint.slim.blocks import list_blocks
from ctxlint.slim.candidates import MoveCandidates
from ctxlint.slim.plan import Destination, Move
from ctxlint.slim.plan_file import STAY, VERSION, compute_fingerprint, list_plan_sections
from ctxlint.slim.plan_file.further_moves import find_further_moves
from ctxlint.slim.result import SlimResult
from ctxlint.slim.source_files import SectionNode, SourceFile

# The plans of every ctxlint version start with this text, by which `is_replaceable` recognizes them.
_HEADER_PREFIX = "# A plan for `ctxlint slim --apply FILE`, which shows its diff."
FIRST_LINE = f"{_HEADER_PREFIX} Add --write to change the files.\n"
_GUIDE = """\
# Set a section's `move` to `stay` or to the name of a destination. A section takes its subsections with it,
# whatever their `move`. To move those separately, set the parent to `stay`. Entries that stay can be deleted.
# A destination has `to` (skill, rule or doc) and `when`, the words that open the pointer under the heading.
# For example, `releasing: {to: skill, when: Before you tag a release}`. Several sections can share one.
# To add to a file of an earlier plan, use its name. `confidence` is the probability that few sessions need a section.
# A skill may have a `description`, and a rule has `paths`, such as [/api/**].
# A destination with `file` is a rule or an imported file that loads at launch, and is edited in place.
# To move part of a section, add `only: 40-55` or `keep: [44, 50-52]`. These are line numbers in its source
# file. A kept block keeps its headings and its lead-in.
# `names` lists the files that a section's text mentions, to help you choose `paths`.
# `derivable` marks lines that can be derived from the repository. Delete those manually, after --apply.
"""
_MAX_NAMES = 8
_ONE_LINE = 1 << 20


def is_replaceable(path: Path) -> bool:
    """Whether a file is empty, or an earlier plan."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.readline(len(_HEADER_PREFIX)) in ("", _HEADER_PREFIX)


def render_plan(candidates: MoveCandidates, slim_result: SlimResult) -> str:
    destinations = _index_by_name(slim_result.plan)
    derivable = audit_context(candidates.context, candidates.config, rule_ids=["derivable-text"]).findings
    plan: dict[str, Any] = {
        "version": VERSION,
        "destinations": {name: _serialize_destination(destination) for name, destination in destinations.items()},
        "sections": [
            _serialize_section(candidates, file, node, destinations) | _serialize_derivable(file, node, derivable)
            for file in candidates.files
            for node in list_plan_sections(file)
        ],
        "budget": _serialize_budget(candidates, slim_result),
        "files": {file.path: compute_fingerprint(file) for file in candidates.files},
    }
    text = yaml.safe_dump(plan, sort_keys=False, allow_unicode=True, default_flow_style=None, width=_ONE_LINE)
    return FIRST_LINE + _GUIDE + text


def _index_by_name(plan: list[Destination]) -> dict[str, Destination]:
    """The key of a new file is its name. That of a file which is edited where it is only has to differ."""
    named = {destination.name: destination for destination in plan if destination.edit == "move"}
    for destination in plan:
        if destination.edit != "move":
            key = destination.name
            while key in named or key == STAY:
                key += f"-{destination.kind}"
            named[key] = destination
    return named


def _serialize_destination(destination: Destination) -> dict[str, Any]:
    fields: dict[str, Any] = {"to": destination.kind, "when": destination.when}
    if destination.edit != "move":
        fields["file"] = destination.moves[0].file.path
    if destination.description:
        fields["description"] = destination.description
    if destination.scope:
        fields["paths"] = list(destination.scope)
    return fields


def _serialize_section(
    candidates: MoveCandidates, file: SourceFile, node: SectionNode, destinations: dict[str, Destination]
) -> dict[str, Any]:
    section = node.section
    moves = ((name, move) for name, destination in destinations.items() for move in destination.moves)
    name, move = next((pair for pair in moves if pair[1].contains(file, section.start)), (STAY, None))
    if file.sections:
        classifier = candidates.get_classifier(file)
        confidence = classifier.get_confidence(node)
        reason = move.reason if move else candidates.find_retention_reason(file, node) or classifier.get_reason(node)
    else:
        confidence, reason = (move.confidence, move.reason) if move else (0.0, "it has no sections")
    own_text = file.get_sent_text(section.start, section.intro_end or section.end)
    mentioned_paths = candidates.get_scope_finder(file.root.directory).find_mentioned_paths(own_text)
    names = list(dict.fromkeys(mentioned_paths))[:_MAX_NAMES]
    fields = {
        "id": file.get_section_id(section),
        "heading": file.mask_secrets(section.heading_text),
        "move": name,
        "level": section.level,
        "lines": section.end - section.start,
        "tokens": candidates.context.count_tokens(file.get_sent_text(section.start, section.end)),
        "confidence": round(confidence, 2),
        "why": reason,
    }
    return fields | {"names": " ".join(names)} if names else fields


def _serialize_derivable(file: SourceFile, node: SectionNode, findings: list[Finding]) -> dict[str, Any]:
    """Mark the section whose own text holds such a tree or list, and not those above it."""
    section = node.section
    lines = range(file.get_line_number(section.start), file.get_line_number(section.intro_end or section.end))
    own = [finding for finding in findings if finding.path == file.path and finding.line in lines]
    if not own:
        return {}
    return {
        "derivable": " ".join(f"Lines {item.line}-{item.end_line}: {item.message}" for item in own),
        "derivable_tokens": sum(item.token_count for item in own),
    }


def _serialize_budget(candidates: MoveCandidates, slim_result: SlimResult) -> dict[str, Any]:
    """Return the budgets that the proposed moves leave exceeded, and the further moves that would satisfy them."""
    if not slim_result.shortfall:
        return {"holds": True}
    further, is_enough = find_further_moves(candidates, slim_result)
    return {
        "holds": False,
        "over": [
            {"rule": excess.rule, excess.unit: excess.over} | ({"file": excess.files[0]} if excess.files else {})
            for excess in slim_result.shortfall.excesses
        ],
        "further_moves": [_serialize_further_move(move) for move in further],
        "further_moves_reach_it": is_enough,
    }


def _serialize_further_move(move: Move) -> dict[str, Any]:
    heading = move.file.mask_secrets(move.section.heading_text)
    fields = {"id": move.id, "heading": heading, "to": move.kind, "confidence": round(move.confidence, 2)}
    blocks = list_blocks(move.file.document.markdown, move.section)
    kept = [move.file.get_line_number(block.start) for block in blocks if block.start in move.kept_lines]
    return fields | {"keep": kept} if kept else fields
