"""`check --fix`: plans the edits and moves that findings carry. All other bytes are preserved."""

from collections.abc import Iterator

from ctxlint.engine.findings import AuditResult, audit_context
from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import MAX_READ_BYTES
from ctxlint.fix.change import FileChange, merge_changes, overlay_changes
from ctxlint.fix.moves import plan_moves
from ctxlint.model.context import load_context
from ctxlint.model.document import Document
from ctxlint.model.findings import FileMove, Finding, TextEdit
from ctxlint.model.request import LoadRequest
from ctxlint.parsers.dialect import MarkdownDialect
from ctxlint.parsers.globs import parse_scope_patterns
from ctxlint.parsers.rule_fields import is_always_on

# One fix can expose another: `globs: ./src/**` becomes `paths`, and then loses its `./`.
MAX_FIX_ROUNDS = 50


def plan_fixes(initial_result: AuditResult, request: LoadRequest) -> tuple[list[FileChange], int]:
    """Return the changes after which no fixable finding remains, and the number of findings that they fix."""
    changes: list[FileChange] = []
    result, fixed_count = initial_result, 0
    for _ in range(MAX_FIX_ROUNDS):
        round_changes, round_count = _plan_edit_fixes(result)
        if not round_changes:
            round_changes, round_count = _plan_move_fixes(result)
        if not round_changes:
            break
        changes, fixed_count = merge_changes(changes, round_changes), fixed_count + round_count
        result = audit_context(
            load_context(overlay_changes(initial_result.context.environment, changes), request),
            initial_result.config,
            request.requested_paths,
        )
    return changes, fixed_count


def _plan_move_fixes(result: AuditResult) -> tuple[list[FileChange], int]:
    """Return the changes for the findings whose fix is a `FileMove`, and the number of files moved."""
    tree = result.context.environment.tree
    new_paths = {
        tree.resolve_path(tree.from_display_path(finding.path)).real_path: tree.from_display_path(finding.fix.new_path)
        for finding in result.findings
        if isinstance(finding.fix, FileMove)
    }
    changes = plan_moves(result.context.environment, new_paths)
    return changes, len([change for change in changes if change.moved_from])


def _iter_edit_fixes(result: AuditResult) -> Iterator[tuple[Finding, tuple[TextEdit, ...]]]:
    """Yield each finding that has text edits, with those edits. Files outside the repository are skipped."""
    tree = result.context.environment.tree
    for finding in result.findings:
        if (
            finding.fix
            and not isinstance(finding.fix, FileMove)
            and paths.is_inside(tree.from_display_path(finding.path), tree.root)
        ):
            yield finding, finding.fix


def _plan_edit_fixes(result: AuditResult) -> tuple[list[FileChange], int]:
    """Return the changes for one round of text edits, and the number of findings that they fix."""
    tree = result.context.environment.tree
    changes: dict[str, FileChange] = {}
    fixed_count = 0
    # The files whose line count has changed. Their other findings have stale line numbers until the next round.
    shifted_paths: set[str] = set()
    for finding, edits in _iter_edit_fixes(result):
        if finding.path in shifted_paths:
            continue
        real_path = tree.from_display_path(finding.path)
        old_content = (finding.path in changes and changes[finding.path].new_content) or tree.file_system.read_bytes(
            real_path, MAX_READ_BYTES
        )
        new_content = _apply_edits(old_content, edits)
        if (
            not new_content
            or new_content == old_content
            or _scopes_always_on_rule(result.context.environment.dialect, real_path, old_content, new_content)
        ):
            continue
        change = changes.get(finding.path) or FileChange(finding.path, old_content, new_content)
        changes[finding.path] = change._replace(new_content=new_content)
        fixed_count += 1
        if new_content.count(b"\n") != old_content.count(b"\n"):
            shifted_paths.add(finding.path)
    return list(changes.values()), fixed_count


def _scopes_always_on_rule(dialect: MarkdownDialect, path: str, old_content: bytes, new_content: bytes) -> bool:
    """Return whether `new_content` activates `paths` in an always-on rule, as repairing its front matter can."""
    old_fields, new_fields = (Document(dialect, path, path, content).fields for content in (old_content, new_content))
    was_scoped, is_scoped = (
        bool(parse_scope_patterns(fields.get_strings("paths"))) for fields in (old_fields, new_fields)
    )
    return is_scoped and not was_scoped and is_always_on(new_fields)


def _apply_edits(content: bytes, edits: tuple[TextEdit, ...]) -> bytes | None:
    """Return `content` with all `edits` applied, or None if one does not match.

    Edits are applied from the last line to the first, so that their line numbers stay valid.
    """
    for edit in sorted(edits, key=lambda edit: edit.line, reverse=True):
        lines = content.split(b"\n")
        line_range = slice(edit.line - 1, edit.line + edit.old_text.count("\n"))
        text = b"\n".join(lines[line_range])
        if edit.old_text.encode() not in text:
            return None
        lines[line_range] = [text.replace(edit.old_text.encode(), edit.new_text.encode(), 1)]
        content = b"\n".join(lines)
    return content
