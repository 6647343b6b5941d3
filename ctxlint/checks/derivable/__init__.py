"""The `derivable-text` rule: directory trees and lists at launch that only repeat the repository's contents."""

from collections.abc import Iterator

from ctxlint.checks.audience import Audience, classify_audience, is_generated_line, is_prose
from ctxlint.checks.derivable.dependencies import DependencyListAnalyzer
from ctxlint.checks.derivable.entries import DerivableList
from ctxlint.checks.derivable.scripts import ScriptListAnalyzer
from ctxlint.checks.derivable.trees import analyze_directory_tree
from ctxlint.config.options import RuleOptions
from ctxlint.filesystem import paths
from ctxlint.filesystem.tree import FileTree
from ctxlint.model.context import Context
from ctxlint.model.document import Document
from ctxlint.model.findings import Finding
from ctxlint.parsers.markdown import Markdown, MarkdownBlock
from ctxlint.prose import format_name_list

MIN_DERIVABLE_ENTRIES = 5
# If a smaller fraction of the entries is derivable, those entries give structure to the others.
MIN_DERIVABLE_SHARE = 0.7
_MAX_LISTED_LINES = 6


def check_derivable_text(context: Context, options: RuleOptions) -> Iterator[Finding]:
    tree = context.environment.tree
    for source, document in context.iter_memory_documents():
        if source.trigger != "launch" or not is_prose(source) or options.config.is_excluded(source.path):
            continue
        if not source.may_exceed_tokens(options.get_limit(source.path)):
            continue
        # A README is written for people, and user-scope files describe no particular repository.
        if classify_audience(context.environment, source) in (Audience.HUMANS, Audience.USER_IN_ALL_PROJECTS):
            continue
        for heading, entry_list in _iter_derivable_lists(
            tree, context.environment.working_directory, document.markdown
        ):
            if _is_mostly_derivable(entry_list):
                finding = _build_finding(context, document, heading, entry_list)
                if finding.token_count >= options.get_limit(source.path) and not is_generated_line(
                    document, finding.line
                ):
                    yield finding


def _is_mostly_derivable(entry_list: DerivableList) -> bool:
    return len(entry_list.derivable_line_indexes) >= max(
        MIN_DERIVABLE_ENTRIES, MIN_DERIVABLE_SHARE * len(entry_list.line_indexes)
    )


def _iter_derivable_lists(
    tree: FileTree, working_directory: str, markdown: Markdown
) -> Iterator[tuple[str, DerivableList]]:
    """Yield each directory tree, script list and dependency list of `markdown`, with its section's heading."""
    directories = list(reversed(paths.list_directories_down_to(working_directory, tree.root)))
    scripts, dependencies = ScriptListAnalyzer(tree, directories), DependencyListAnalyzer(tree, directories)
    for headings, blocks in _iter_sections(markdown):
        candidates = [analyze_directory_tree(tree, directories, block) for block in blocks if block.is_code]
        candidates += [scripts.analyze_section(headings[-1], blocks), dependencies.analyze_section(headings, blocks)]
        yield from ((headings[-1], entry_list) for entry_list in candidates if entry_list)


def _iter_sections(markdown: Markdown) -> Iterator[tuple[list[str], list[MarkdownBlock]]]:
    """Yield, for each section, its enclosing headings (outermost first) and its blocks up to the next heading."""
    headings_by_level = {"": ""}  # by level, such as h2
    blocks: list[MarkdownBlock] = []
    for block in markdown.blocks:
        if block.kind != "heading":
            blocks.append(block)
            continue
        yield list(headings_by_level.values()), blocks
        headings_by_level = {level: text for level, text in headings_by_level.items() if level < block.markup} | {
            block.markup: block.content
        }
        blocks = []
    yield list(headings_by_level.values()), blocks


def _build_finding(context: Context, document: Document, heading: str, entry_list: DerivableList) -> Finding:
    markdown = document.markdown
    token_count = context.count_tokens(
        "\n".join(markdown.lines[line_index] for line_index in entry_list.derivable_line_indexes)
    )
    entry_count, derivable_count = len(entry_list.line_indexes), len(entry_list.derivable_line_indexes)
    subject = (
        f"All {entry_count} entries"
        if derivable_count == entry_count
        else f"{derivable_count} of the {entry_count} entries"
    )
    other_line_numbers = [
        str(markdown.first_line_number + line_index)
        for line_index in entry_list.line_indexes
        if line_index not in entry_list.derivable_line_indexes
    ]
    advice = f"{entry_list.advice}."
    if other_line_numbers:
        line_label = "line" if len(other_line_numbers) == 1 else "lines"
        advice = (
            f"{entry_list.advice}, and keep the other entries ({line_label} "
            f"{format_name_list(other_line_numbers, _MAX_LISTED_LINES)})."
        )
    message = (
        f"{subject} of this {entry_list.kind} are in {entry_list.derived_from}, and add little or no information "
        f"({token_count:,} tokens in every request). {advice}"
    )
    return Finding(
        document.path,
        markdown.first_line_number + entry_list.line_indexes[0],
        message,
        key=f"{entry_list.kind}:{heading}",
        token_count=token_count,
        end_line=markdown.first_line_number + entry_list.line_indexes[-1],
        size=token_count,
    )
