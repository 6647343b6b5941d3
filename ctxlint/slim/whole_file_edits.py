"""Selects the edits that move no text: `paths` for an existing rule, and a pointer in place of an import."""

from ctxlint.filesystem import paths
from ctxlint.model.sources import SourceKind
from ctxlint.slim.candidates import HIGH_CONFIDENCE, MoveCandidates, declares_loading
from ctxlint.slim.import_graph import ImportLine, has_general_instruction
from ctxlint.slim.instructions import find_emphatic_lines
from ctxlint.slim.plan import Move
from ctxlint.slim.source_files import SectionNode, SourceFile

_MIN_FILE_TOKENS = 150
_MIN_REFERENCE_SHARE = 0.8  # of an imported document's lines
_REFERENCE_CONFIDENCE = 0.7
_MAX_RULE_DIRECTORIES = 2
_MAX_MARKER_WORDS = 4  # with its brackets: <!-- markdownlint-disable MD013 -->
_LARGE_DATA_TOKENS = 1000  # of an imported file that is not prose
_PROSE_EXTENSIONS = ("md", "txt", "rst", "adoc", "")


def select_whole_file_edits(candidates: MoveCandidates) -> list[Move]:
    moves: dict[str, Move] = {}
    for file in candidates.files:
        is_unloaded = any(importer in moves for importer in candidates.imports.iter_importers(file.path))
        if not is_unloaded and candidates.context.count_tokens(file.source.text) > _MIN_FILE_TOKENS:
            build_edit = _build_pointer_edit if file.source.kind is SourceKind.IMPORT else _build_scope_edit
            if move := build_edit(candidates, file):
                moves[file.path] = move
    return list(moves.values())


def _build_scope_edit(candidates: MoveCandidates, file: SourceFile) -> Move | None:
    config, section = candidates.config, file.whole_file_node.section
    is_plain_rule = file.source.kind is SourceKind.RULE and file.is_editable and not file.document.imports
    if not is_plain_rule or file.document.fields.error or declares_loading(file):
        return None
    if not file.protection.allows(0, section.end) or config.get_word_matcher("always").find_longest_term(section.title):
        return None
    heading = f"{section.heading} {paths.get_name(file.path)}".replace(".md", "")
    scope = candidates.infer_scope(file, SectionNode(section._replace(heading=heading), ()))
    if not scope or sum(pattern.startswith("/") for pattern in scope) > _MAX_RULE_DIRECTORIES:
        return None
    if has_general_instruction(file, config) or file.edit_restriction:
        return None
    reason = "the whole rule is about these files"
    return Move(file, file.whole_file_node, "rule", HIGH_CONFIDENCE, reason, scope, edit="scope")


def can_replace_imports(candidates: MoveCandidates, file: SourceFile) -> bool:
    """Whether `slim` may edit every import of `file`, and no unmeasured import depends on it."""
    lines = candidates.imports.get_import_lines(file)
    for importer, reference in lines:
        files = candidates.files_by_path[importer]
        editable = [other for other in files if other.is_editable and not other.edit_restriction]
        index = reference.line_index
        if not editable or reference.is_hidden or not editable[-1].protection.allows(index, index + 1):
            return False
    if not lines or not file.has_plain_name or file.is_in_rules_directory:
        return False
    return not candidates.imports.loads_unmeasured_text(file) and not file.edit_restriction


def _build_pointer_edit(candidates: MoveCandidates, file: SourceFile) -> Move | None:
    if file.is_agents_file:
        return None
    share = min(_get_reference_share(candidates, each) for each in (file, *candidates.imports.get_descendants(file)))
    if share < _MIN_REFERENCE_SHARE or not can_replace_imports(candidates, file):
        return None
    lines = candidates.imports.get_import_lines(file)
    if any(_is_required_reading(candidates, line) or _is_quoted(candidates, line) for line in lines):
        return None
    reason = "it is a reference, which can be read when needed"
    return Move(file, file.whole_file_node, "doc", share, reason, edit="pointer")


def _is_required_reading(candidates: MoveCandidates, line: ImportLine) -> bool:
    """Whether the import `line` is under a heading such as "Mandatory", or beside an emphatic instruction."""
    importer = candidates.files_by_path[line.importer][0]
    return any(
        candidates.config.get_word_matcher("always").find_longest_term(section.title)
        or find_emphatic_lines(importer.document.markdown, section.start, section.intro_end)
        for section, _ in importer.sections
        if section.start <= line.reference.line_index < section.intro_end
    )


def _is_quoted(candidates: MoveCandidates, line: ImportLine) -> bool:
    """Whether the import `line` is in a quotation, such as an example prompt, which a pointer would garble."""
    text = candidates.files_by_path[line.importer][0].document.markdown.lines[line.reference.line_index]
    before = text.partition(f"@{line.reference.raw_path}")[0]
    return before.count('"') % 2 == 1 or before.count("“") > before.count("”")


def _get_reference_share(candidates: MoveCandidates, file: SourceFile) -> float:
    """Return the share of the lines of `file` that few sessions need, or 0 if any part of it must stay."""
    if paths.get_extension(file.path) not in _PROSE_EXTENSIONS:
        return 1.0 if file.source.token_count > _LARGE_DATA_TOKENS else 0.0
    # A comment is stripped from an import, but the Read tool would show it.
    has_comment = any(len(block.content.split()) > _MAX_MARKER_WORDS for block in file.document.markdown.comment_blocks)
    if has_comment or not file.sections:
        return 0.0
    nodes = [node for node in file.sections if any(node.section is top for top in file.outline)]
    sizes = [node.section.end - node.section.start for node in nodes]
    shares = (candidates.get_classifier(file).get_share_below(node, _REFERENCE_CONFIDENCE) for node in nodes)
    share = 1 - sum(each * size for each, size in zip(shares, sizes, strict=True)) / sum(sizes)
    if share < _MIN_REFERENCE_SHARE or candidates.imports.must_load(file):
        return 0.0
    return 0.0 if any(map(candidates.get_retention_policy(file).has_retained_heading, file.sections)) else share
