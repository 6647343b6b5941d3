"""Validates and plans the moves that the user requests with `slim --section` or in a plan file."""

import re
from collections import Counter
from typing import NamedTuple

from ctxlint.errors import CtxlintError, format_suggestion
from ctxlint.slim.blocks import has_text_to_move
from ctxlint.slim.candidates import MoveCandidates
from ctxlint.slim.plan import Destination, DestinationKind, Move, Plan
from ctxlint.slim.planner import DestinationOverrides, Planner
from ctxlint.slim.rewrite.definitions import list_defined_labels
from ctxlint.slim.rewrite.destination_files import read_extracted_file
from ctxlint.slim.source_files import SectionNode, SourceFile

_NAME = r"(?=.{1,64}$)[a-z0-9]+(?:-[a-z0-9]+)*"
_DOC_NAME = r"(?=.{1,64}$)[^\W_A-Z]+(?:-[^\W_A-Z]+)*"  # in any script
_MAX_LISTED_SECTIONS = 4


class MoveRequest(NamedTuple):
    headings: tuple[str, ...]
    kind: DestinationKind | None
    name: str | None
    paths: tuple[str, ...]


def build_requested_plan(candidates: MoveCandidates, planner: Planner, request: MoveRequest) -> Plan:
    moves = [
        build_requested_move(candidates, *_find_section(candidates.files, heading))
        for heading in dict.fromkeys(request.headings)
    ]
    for move in moves:
        if any(other is not move and other.contains(move.file, move.section.start) for other in moves):
            raise CtxlintError(f"'{move.section.title}' is part of another section passed to --section")
    moves.sort(key=lambda move: (move.file.path, move.section.start))
    overrides = DestinationOverrides(kind=request.kind or ("rule" if request.paths else None), name=request.name)
    groups = [moves] if request.name else [[move] for move in moves]
    return [build_requested_destination(candidates, planner, group, overrides, request.paths) for group in groups]


def build_requested_move(candidates: MoveCandidates, file: SourceFile, node: SectionNode) -> Move:
    """Return the move of `node`. A section that the default would keep goes to a skill."""
    if blocker := candidates.find_blocker(file, node):
        raise CtxlintError(f"'{node.section.title}' cannot move: {blocker}")
    move = candidates.build_move(file, node)
    if not has_text_to_move(move):
        raise CtxlintError(f"'{node.section.title}' has no text to move")
    return move._replace(kind="skill", reason="you named it") if candidates.find_retention_reason(file, node) else move


def build_requested_destination(
    candidates: MoveCandidates,
    planner: Planner,
    moves: list[Move],
    overrides: DestinationOverrides,
    patterns: tuple[str, ...],
) -> Destination:
    pattern = _DOC_NAME if overrides.kind == "doc" else _NAME
    if overrides.name is not None and not re.fullmatch(pattern, overrides.name):
        raise CtxlintError("a destination name must be 1 to 64 lower-case letters, digits and single hyphens")
    _require_compatible_moves(moves)
    if patterns and overrides.kind != "rule":
        raise CtxlintError(f"only a rule has paths, but the destination is a {overrides.kind}")
    first = moves[0]
    kind = overrides.kind or first.kind
    root, name = first.file.root, overrides.name
    if kind == "rule" and name and (path := planner.find_extracted_file(kind, root, name)):
        scope = tuple(read_extracted_file(candidates.context.environment, path).fields.get_strings("paths"))
        if patterns and set(patterns) != set(scope):
            raise CtxlintError(f"the rule `{name}` exists with other paths. Omit the paths, or choose another name")
    else:
        scope = resolve_scope(candidates, moves, patterns) if kind == "rule" else ()
    destination = planner.build_destination(moves, scope, overrides)
    # Where git ignores skills, the user would expect a doc of that name. A name that is taken is an error.
    allows_fallback = not name or planner.paths.get_gitignore_patterns(root)
    if not destination or (destination.kind != kind and not allows_fallback):
        raise CtxlintError(f"cannot create the {kind}: {planner.explain_failure(kind, root, name)}")
    return destination


def _require_compatible_moves(moves: list[Move]) -> None:
    if len({move.file.root for move in moves}) > 1:
        raise CtxlintError("sections that share a file must load for the same users, from the same directory")
    labels = Counter(
        label for file in {move.file for move in moves} for label in list_defined_labels(file.document.markdown)
    )
    if clashes := sorted(label for label, files in labels.items() if files > 1):
        raise CtxlintError(f"two source files define [{clashes[0]}], so their sections cannot share a destination")


def resolve_scope(candidates: MoveCandidates, moves: list[Move], patterns: tuple[str, ...]) -> tuple[str, ...]:
    root = moves[0].file.root
    for pattern in patterns:
        if (
            not root.is_user_scope
            and not pattern.startswith("!")
            and not candidates.get_scope_finder(root.directory).list_matching_files((pattern,))
        ):
            raise CtxlintError(f"the pattern {pattern} matches no file, or every file, so it would not scope the rule")
    if (
        patterns
        and not root.is_user_scope
        and not candidates.get_scope_finder(root.directory).list_matching_files(patterns)
    ):
        raise CtxlintError("the combined patterns match no file, so the rule would never load")
    if patterns:
        return patterns
    scopes = [candidates.infer_scope(move.file, move.node, is_requested=True) for move in moves]
    if not all(scopes):
        raise CtxlintError(
            f"'{moves[scopes.index(())].section.title}' is not about one directory; specify the rule's paths"
        )
    return tuple(dict.fromkeys(pattern for scope in scopes for pattern in scope))


def _find_section(files: list[SourceFile], requested: str) -> tuple[SourceFile, SectionNode]:
    """Find a section by its heading, or by `FILE:LINE` where headings repeat."""
    key = " ".join(requested.lstrip("# ").split()).casefold()
    all_nodes = [(file, node) for file in files for node in file.sections]
    matches = [
        (file, node)
        for file, node in all_nodes
        if key in map(str.casefold, (node.section.title, node.section.heading_text, file.get_section_id(node.section)))
    ]
    if not matches:
        titles = [node.section.title for _, node in all_nodes]
        known = [file.get_section_id(node.section) for file, node in all_nodes] if ".md:" in requested else titles
        raise CtxlintError(
            f"no file that loads at launch has a section '{requested}'{format_suggestion(requested, known)}"
        )
    if len(matches) > 1:
        section_ids = [file.get_section_id(node.section) for file, node in matches[:_MAX_LISTED_SECTIONS]]
        raise CtxlintError(
            f"several sections have the heading '{requested}'; specify one as {' or '.join(section_ids)}"
        )
    return matches[0]
