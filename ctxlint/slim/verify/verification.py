"""Compares the blocks that loaded at launch at a git revision with those that are reachable now."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Literal, NamedTuple

from ctxlint.config.options import Config
from ctxlint.errors import CtxlintError
from ctxlint.filesystem import paths
from ctxlint.model.context import Context
from ctxlint.model.document import Document, read_document
from ctxlint.model.masking import SecretMasker, get_format_path
from ctxlint.secrets.detection import find_secret_values, mask_values
from ctxlint.slim.import_targets import find_unmeasured_imports, resolve_import
from ctxlint.slim.instructions import contains_prohibition, is_instruction
from ctxlint.slim.source_files import count_launch_lines
from ctxlint.slim.verify.block_diff import BlockDiff
from ctxlint.slim.verify.blocks import CODE_KINDS, Block, BlockExtractor
from ctxlint.slim.verify.losses import LossDetector, LossKind
from ctxlint.slim.verify.pairing import Sentence
from ctxlint.slim.verify.reachability import (
    find_reachable_documents,
    get_launch_documents,
    is_text_path,
)

_MAX_ADDED_LENGTH = 1000  # characters, which keeps the report linear when many blocks merge into one
_MIN_SECRET_LENGTH = 4
type InstructionKind = Literal["hazard", "prohibition", "duty"]


class Loss(NamedTuple):
    """A block whose edit or deletion fails verification. `path` and `line` are those at the revision."""

    kind: LossKind
    path: str
    line: int
    text: str
    detail: str = ""
    after: str = ""


class Edit(NamedTuple):
    """Any other change to a block. `after` is empty if the block is deleted."""

    path: str
    line: int
    before: str
    after: str
    detail: str = ""


class MovedInstruction(NamedTuple):
    """An instruction that is still reachable, but no longer loads at launch."""

    kind: InstructionKind
    path: str
    line: int
    text: str
    new_path: str


class Verification(NamedTuple):
    before: int  # project tokens
    after: int
    line_counts: tuple[int, int]  # before and after
    lost: list[Loss]
    unreachable: list[str]
    edited: list[Edit]
    left_launch: list[MovedInstruction]
    new_instructions: list[Sentence]
    is_changed: bool  # whether any text at launch differs
    secret_values: frozenset[str]

    @property
    def is_failure(self) -> bool:
        return bool(self.lost or self.unreachable)

    def mask_secrets(self, text: str) -> str:
        return SecretMasker().mask_text(mask_values(text, self.secret_values))


def verify_rewrite(before: Context, after: Context, config: Config) -> Verification:
    """Classify each block that loaded at launch in `before` as unchanged, edited or lost in `after`."""
    old_documents, launch_documents = get_launch_documents(before), get_launch_documents(after)
    _require_parsable([*old_documents.values(), *launch_documents.values()])
    reachable = find_reachable_documents(after, old_documents)
    documents = launch_documents | _find_changed_documents(before, after, reachable)
    rewritten_paths = old_documents.keys() | documents.keys()
    old_extractor = BlockExtractor(before.environment, rewritten_paths, config)
    new_extractor = BlockExtractor(after.environment, rewritten_paths, config)

    def extract_new_blocks(path: str) -> list[Block]:
        """A copy that was already in a file outside the launch context preserves nothing, so it is left out."""
        blocks = new_extractor.extract_blocks(documents[path])
        is_at_launch = path in old_documents or path in launch_documents
        if not is_at_launch and (original := read_document(before.environment, documents[path].real_path)):
            return _subtract_blocks(blocks, old_extractor.extract_blocks(original))
        return blocks

    diff = BlockDiff(
        old_blocks=list(chain.from_iterable(map(old_extractor.extract_blocks, old_documents.values()))),
        new_blocks=list(
            chain.from_iterable(map(extract_new_blocks, sorted(documents, key=lambda path: path not in reachable)))
        ),
        launch_paths=launch_documents,
        reachable_paths=reachable,
        old_paths=list(old_documents),
    )
    losses, edits = _classify_changes(diff, config)
    moved, added_sentences = list(diff.iter_moved_sentences()), diff.list_added_sentences(rewritten_paths)
    return Verification(
        before=before.totals.project,
        after=after.totals.project,
        line_counts=(count_launch_lines(before), count_launch_lines(after)),
        lost=[*losses, *_find_lost_imports(before, after)],
        unreachable=sorted({path for old, path in moved if path not in reachable and old.block.kind != "heading"}),
        edited=edits,
        left_launch=[
            MovedInstruction(kind, old.block.path, old.block.line_number, old.text, path)
            for old, path in moved
            if (kind := _classify_instruction(old, config))
        ],
        new_instructions=[
            new for new in added_sentences if new.block.path in reachable and _is_instruction_sentence(new, config)
        ],
        is_changed=[block.key for block in diff.launch_blocks] != [block.key for block in diff.old_blocks],
        secret_values=_collect_secret_values(before, after, [*old_documents.values(), *documents.values()]),
    )


def _classify_changes(diff: BlockDiff, config: Config) -> tuple[list[Loss], list[Edit]]:
    changes = list(_iter_changes(diff.sentences_by_block, diff.pairs, config))
    edits = [change for change in changes if isinstance(change, Edit)]
    edits += [Edit(block.path, block.line_number, block.text, "", "duplicate") for block in diff.duplicates]
    edits += _iter_rearrangements(diff.old_blocks, diff.matches)
    return [change for change in changes if isinstance(change, Loss)], sorted(edits)


def _require_parsable(documents: Iterable[Document]) -> None:
    for document in documents:
        if document.markdown.is_too_large:
            raise CtxlintError(f"{document.path} is, or was, too large to parse, so it cannot be verified")


def _find_changed_documents(before: Context, after: Context, reachable: dict[str, Document]) -> dict[str, Document]:
    """Return the text files that differ from `before`, and every file that loaded at launch in `before`."""
    tree, old_documents = after.environment.tree, get_launch_documents(before)
    documents = {}
    for path in dict.fromkeys([*old_documents, *reachable, *filter(is_text_path, tree.files)]):
        document = reachable.get(path) or read_document(after.environment, tree.from_display_path(path))
        if document and (
            path in old_documents or document.content != before.environment.tree.read_bytes(document.real_path)
        ):
            documents[document.path] = document
    return documents


def _subtract_blocks(blocks: list[Block], original_blocks: list[Block]) -> list[Block]:
    """Return `blocks` without one copy of each of `original_blocks`."""
    original_counts = Counter(block.text for block in original_blocks)
    added_blocks = []
    for block in blocks:
        original_counts[block.text] -= 1
        if original_counts[block.text] < 0:
            added_blocks.append(block)
    return added_blocks


def _iter_changes(
    sentences_by_block: dict[Block, list[Sentence]], pairs: dict[Sentence, list[Sentence]], config: Config
) -> Iterator[Loss | Edit]:
    """Yield one entry for each changed block. Consecutive lines that are lost from a code sample share an entry."""
    detector = LossDetector(pairs, config)
    reported_samples: set[tuple[str, int | None]] = set()
    for block, sentences in sentences_by_block.items():
        after = _join_successors(block, [new for old in sentences for new in pairs[old]])
        reason = next(filter(None, map(detector.find_loss, sentences)), None)
        if not reason:
            yield Edit(block.path, block.line_number, block.text, after)
        elif reason != ("sample", "deleted") or (block.path, block.line_number - 1) not in reported_samples:
            yield Loss(reason[0], block.path, block.line_number, block.text, reason[1], after)
        if reason == ("sample", "deleted"):
            reported_samples.add((block.path, block.line_number))


def _join_successors(old: Block, successors: list[Sentence]) -> str:
    """Return the text of the blocks that contain `successors`, or only those sentences if the blocks are too long."""
    max_length = 2 * len(old.text) + _MAX_ADDED_LENGTH
    blocks = sorted({new.block for new in successors}, key=lambda block: (block.path, block.line_number))
    if sum(len(block.text) for block in blocks) <= max_length:
        return " ".join(block.text for block in blocks)
    return " ".join(new.text for new in dict.fromkeys(successors) if len(new.text) <= max_length) or "..."


def _iter_rearrangements(old_blocks: list[Block], matches: dict[Block, Block]) -> Iterator[Edit]:
    """Yield the identical blocks that are now under another label or heading, or out of sequence."""
    unchanged_keys = {"", *(block.key for block in matches)}
    key_counts = Counter(block.key for block in old_blocks)
    for previous, old in pairwise([None, *(block for block in old_blocks if block in matches)]):
        if old is None or key_counts[old.key] > 1:
            continue
        new, detail = matches[old], ""
        if old.label != new.label and old.label and old.label in unchanged_keys:
            detail = "no longer under its label"
        elif old.headings and new.headings and new.headings[-1] not in old.headings:
            detail = "under another heading" if {old.headings[-1], new.headings[-1]} <= unchanged_keys else ""
        elif previous and key_counts[previous.key] == 1 and _is_reordered(previous, old, matches):
            detail = "reordered"
        if detail:
            yield Edit(old.path, old.line_number, old.text, new.text, detail)


def _is_reordered(first: Block, second: Block, matches: dict[Block, Block]) -> bool:
    """Whether two consecutive steps or code lines, `first` and `second`, now have the opposite order."""
    if second.sequence_line is None or (first.path, first.sequence_line) != (second.path, second.sequence_line):
        return False
    return matches[first].path == matches[second].path and matches[first].line_number > matches[second].line_number


def _find_lost_imports(before: Context, after: Context) -> Iterator[Loss]:
    """Yield each unmeasured import that no longer loads at launch. Its text cannot be compared, so it is lost."""
    tree = after.environment.tree
    # The import of a scoped rule loads at launch too (case `rules-scoped-import-loads-at-launch`).
    scoped_rules = [
        document
        for source, document in after.iter_memory_documents()
        if source.scope_base
        and paths.is_inside(after.environment.working_directory, tree.from_display_path(source.scope_base))
    ]
    importers = [*get_launch_documents(after).values(), *scoped_rules]
    targets = {resolve_import(tree, importer, reference) for importer in importers for reference in importer.imports}
    for importer in get_launch_documents(before).values():
        for reference in find_unmeasured_imports(before, importer, work_tree=tree):
            if resolve_import(tree, importer, reference) not in targets:
                yield Loss(
                    "import",
                    importer.path,
                    importer.body.first_line_number + reference.line_index,
                    f"@{reference.raw_path}",
                )


def _classify_instruction(sentence: Sentence, config: Config) -> InstructionKind | None:
    """Return why `sentence` matters in every task, or None. In a code line, only a shell comment can."""
    text, block = sentence.prose, sentence.block
    if block.kind not in ("paragraph", "command") or (block.has_items and len(sentence.terms) <= 2):
        return None
    if block.is_negated or contains_prohibition(text, config):
        is_hazard = any(config.get_word_matcher(name).find_longest_term(text) for name in ("hazard", "warning"))
        return "hazard" if is_hazard else "prohibition"
    if config.get_word_matcher("warning").find_longest_term(text):
        return "hazard"
    is_mandatory = config.get_word_matcher("duty").find_longest_term(text) and is_instruction(text, config)
    return "duty" if is_mandatory and block.kind not in CODE_KINDS else None


def _is_instruction_sentence(sentence: Sentence, config: Config) -> bool:
    if sentence.block.kind != "paragraph" or not sentence.terms:
        return False
    is_prohibition = sentence.block.is_negated or contains_prohibition(sentence.prose, config)
    return is_prohibition or is_instruction(sentence.prose, config)


def _collect_secret_values(before: Context, after: Context, documents: list[Document]) -> frozenset[str]:
    """Return the secrets of `documents`, line by line, since a quoted block lacks the context that identifies them."""
    sources = before.sources + after.sources
    format_paths = {source.path: get_format_path(source) for source in sources}
    values = set(SecretMasker.from_sources(sources).secret_values)
    for text, path in {(document.text, format_paths.get(document.path, "")) for document in documents}:
        values.update(find_secret_values(text))
        for secret_range in SecretMasker().find_ranges(text, path):
            lines = (" ".join(line.split()) for line in text[secret_range.start : secret_range.end].split("\n"))
            values.update(line for line in lines if len(line) >= _MIN_SECRET_LENGTH)
    return frozenset(values)
