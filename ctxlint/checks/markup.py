"""The `unclosed-block` and `visible-comment` rules: unclosed fences and comments, and comments that the model sees."""

import re
from collections.abc import Iterator

from ctxlint.config.options import RuleOptions
from ctxlint.filesystem import paths
from ctxlint.model.context import Context
from ctxlint.model.document import Document
from ctxlint.model.findings import Finding
from ctxlint.parsers.markdown import Markdown

# Comments that another tool reads, and that therefore cannot be moved.
_TOOL_COMMENT = r"""(?ix) <!--\s* (?:
      \w+[:_/-]\S*\s*-->                                            # <!-- toc:start -->
    | \w+-[\w-]+:\ \S+\s*-->                                        # <!-- link-check: off -->
    | @\w+:                                                         # <!-- @tag:note ... -->
    | markdownlint | prettier | vale\  | cspell | textlint | omit\  | ctxlint:
    | /                                                             # <!-- /toc -->
    | .{0,60}\b(?:begin|end|start)\b                                # <!-- BEGIN generated -->
)"""


def _iter_markdown_documents(context: Context) -> Iterator[Document]:
    return (document for _, document in context.iter_memory_documents() if paths.get_extension(document.path) == "md")


def check_unclosed_block(context: Context, options: RuleOptions) -> Iterator[Finding]:
    for document in _iter_markdown_documents(context):
        # Every fence and comment starts with one of these delimiters, so other files need not be parsed.
        if any(delimiter in document.text for delimiter in ("```", "~~~", "<!--")):
            yield from _check_overlapping_fences(document.path, document.markdown)
            yield from _check_last_block_closed(context, document.path, document.markdown)


def _check_overlapping_fences(path: str, markdown: Markdown) -> Iterator[Finding]:
    """Report the first code fence that contains the opening line of another fence with the same delimiter."""
    for block in markdown.blocks[:-1]:
        if block.kind == "fence" and (next_opening := re.search(rf"(?m)^{block.markup}[a-z]", block.content)):
            line_number = markdown.first_line_number + block.start
            next_fence_line = line_number + 1 + block.content.count("\n", 0, next_opening.start())
            message = (
                f"This code fence is still open where the next one starts, on line {next_fence_line}, so prose and "
                "code are swapped. Close it, or give it more backticks."
            )
            yield Finding(path, line_number, message, key="overrun", cause=path)
            return


def _check_last_block_closed(context: Context, path: str, markdown: Markdown) -> Iterator[Finding]:
    """Report a top-level code fence or comment that is still open at the end of the file."""
    last_block = markdown.blocks[-1] if markdown.blocks else None
    if not last_block or last_block.is_nested or last_block.end - last_block.start < 2:
        return
    line_number, remaining_lines = (
        markdown.first_line_number + last_block.start,
        f"the {last_block.end - last_block.start - 1:,} lines after it",
    )
    if last_block.kind == "fence" and not markdown.is_fence_closed(last_block):
        message = (
            f"This code fence never closes, so {remaining_lines} count as code, and imports and comments there do "
            "nothing. Close it; a fence around another one needs more backticks."
        )
        yield Finding(
            path, line_number, message, key="fence", token_count=context.count_tokens(last_block.content), cause=path
        )
    elif (
        last_block.kind == "html" and last_block.content.lstrip().startswith("<!--") and "-->" not in last_block.content
    ):
        message = (
            f"This comment never closes, so {remaining_lines} are sent, and imports there do nothing. Close it with "
            "`-->`."
        )
        yield Finding(path, line_number, message, key="comment", token_count=context.count_tokens(last_block.content))


def check_visible_comment(context: Context, options: RuleOptions) -> Iterator[Finding]:
    for document in _iter_markdown_documents(context):
        body = document.body
        if body.text.startswith("\ufeff<!--"):  # case `text-bom`
            token_count = context.count_tokens(body.text[: body.text.find("-->") + len("-->")])
            message = (
                f"This file's BOM makes line 1 plain text, so the comment there is sent ({token_count:,} tokens). "
                "Save it without a BOM."
            )
            yield Finding(document.path, 1, message, key="bom", token_count=token_count)
        elif "<!--" in body.text and (comments := _find_visible_comments(body)):
            token_count = sum(context.count_tokens(text) for _, text in comments)
            subject = "This comment is" if len(comments) == 1 else f"This comment and {len(comments) - 1} more are"
            message = (
                f"{subject} sent to the model ({token_count:,} tokens). Only a comment that starts a line of its own, "
                "unindented, is stripped."
            )
            first_line, _ = comments[0]
            yield Finding(document.path, first_line, message, token_count=token_count, size=len(comments))


def _find_visible_comments(body: Markdown) -> list[tuple[int, str]]:
    """Return the line number and text of each comment that is not stripped, except those for other tools.

    See cases `comment-inline-and-code` and `comment-in-containers`.
    """
    stripped_blocks = set(body.comment_blocks)
    return [
        (body.first_line_number + line_index, comment)
        for block in body.blocks
        if block not in stripped_blocks
        for line_index, comment in block.find_comments()
        if not re.match(_TOOL_COMMENT, comment)
    ]
