"""Matches the blocks that loaded at launch with the current ones, and pairs the sentences of those that differ."""

from collections.abc import Container, Iterator

from ctxlint.errors import CtxlintError
from ctxlint.filesystem import paths
from ctxlint.slim.verify.blocks import Block
from ctxlint.slim.verify.pairing import Sentence, get_identity, match_identical_blocks, pair_sentences, split_block

MAX_CHANGED_SENTENCES = 3000


class BlockDiff:
    """The difference between `old_blocks` and `new_blocks`. The paths say which new files load, or can be reached."""

    def __init__(
        self,
        old_blocks: list[Block],
        new_blocks: list[Block],
        launch_paths: Container[str],
        reachable_paths: Container[str],
        old_paths: list[str],
    ) -> None:
        self.old_blocks, self._launch_paths = old_blocks, launch_paths
        self.launch_blocks = [block for block in new_blocks if block.path in launch_paths]
        self._launch_identities = set(map(get_identity, self.launch_blocks))
        self.matches = self._match_blocks(new_blocks, reachable_paths)
        # An import whose file is still reachable is accounted for by the blocks of that file.
        reachable_imports = {f"@{paths.get_name(path)}" for path in old_paths if path in reachable_paths}
        unmatched = [block for block in old_blocks if block not in self.matches and block.key not in reachable_imports]
        self.duplicates = {block for block in unmatched if self._is_at_launch(block)}
        self.sentences_by_block = {block: split_block(block) for block in unmatched if block not in self.duplicates}
        self.new_sentences = self._list_new_sentences(new_blocks)
        self.pairs = self._pair_sentences()

    def _is_at_launch(self, block: Block) -> bool:
        return get_identity(block) in self._launch_identities

    def _match_blocks(self, new_blocks: list[Block], reachable_paths: Container[str]) -> dict[Block, Block]:
        """Prefer a reachable copy. One that is unreachable matches only a block of which no copy loads at launch."""
        matches = match_identical_blocks(self.old_blocks, [new for new in new_blocks if new.path in reachable_paths])
        return matches | match_identical_blocks(
            [old for old in self.old_blocks if old not in matches and not self._is_at_launch(old)],
            [new for new in new_blocks if new.path not in reachable_paths],
        )

    def _list_new_sentences(self, new_blocks: list[Block]) -> list[Sentence]:
        matched_blocks, old_identities = set(self.matches.values()), set(map(get_identity, self.old_blocks))
        return [
            sentence
            for block in new_blocks
            if block not in matched_blocks and get_identity(block) not in old_identities
            for sentence in split_block(block)
        ]

    def _pair_sentences(self) -> dict[Sentence, list[Sentence]]:
        old_sentences = [sentence for sentences in self.sentences_by_block.values() for sentence in sentences]
        if len(old_sentences) > MAX_CHANGED_SENTENCES:
            raise CtxlintError(
                f"over {MAX_CHANGED_SENTENCES:,} sentences are reworded or removed. Verify the rewrite in smaller steps"
            )
        return pair_sentences(old_sentences, self.new_sentences)

    def iter_moved_sentences(self) -> Iterator[tuple[Sentence, str]]:
        """Yield each old sentence that is kept but no longer loads at launch, with the path that has it now."""
        for old_block, new_block in self.matches.items():
            if new_block.path not in self._launch_paths and not self._is_at_launch(old_block):
                yield from ((sentence, new_block.path) for sentence in split_block(old_block))
        for old, successors in self.pairs.items():
            if successors and successors[0].block.path not in self._launch_paths:
                yield old, successors[0].block.path

    def list_added_sentences(self, rewritten_paths: set[str]) -> list[Sentence]:
        """Return the new sentences that replace no old one, except pointers to `rewritten_paths` or Markdown files."""
        paired = {new for successors in self.pairs.values() for new in successors}
        # The headings that a pointer lists can contain punctuation, so the whole block is exempt.
        pointers = {
            new.block for new in self.new_sentences if ".md" in new.text or rewritten_paths.intersection(new.code_spans)
        }
        return [new for new in self.new_sentences if new not in paired and new.block not in pointers]
