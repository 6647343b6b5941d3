"""Detects the HTML comment blocks that the agent strips before it sends a file to the model."""

from bisect import bisect_left

from ctxlint.parsers.markdown import Markdown, MarkdownBlock


def is_hidden_comment(markdown: Markdown, block: MarkdownBlock) -> bool:
    comments = markdown.comment_blocks
    position = bisect_left(comments, block.start, key=lambda comment: comment.start)
    return position < len(comments) and comments[position] == block
