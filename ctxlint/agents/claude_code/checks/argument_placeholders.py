"""Reports `$0`, `$1` and so on in a skill's shell examples, which Claude Code replaces with the skill's arguments."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.config.options import RuleOptions
from ctxlint.model.context import Context
from ctxlint.model.document import Document
from ctxlint.model.findings import Finding
from ctxlint.model.sources import SourceKind
from ctxlint.parsers.markdown import SHELL_LANGUAGES, Markdown, MarkdownBlock
from ctxlint.prose import format_count

# Claude Code does not replace `\$1`, `${1}`, `$1st`, `$1.50` or `$1,000`.
_PLACEHOLDER = re.compile(r"\$(?<!\\\$)(\d)(?!\w|\.\d|,\d{3})", re.ASCII)
# The patterns below are compiled only for a skill that has a placeholder.
_HINTED_ARGUMENT = r"\[[^\]]*\]|<[^>]*>|[^\s\[<]+"  # matches twice in `<path to file> [mode]`
# Each pattern has three parts. The middle one is a marker that can be searched for in the unparsed text.
_AWK_PARTS = (
    r"\b[gmn]?",
    "awk",
    r"""
    (?: [\s\\]++ -[Fv] [ ]* (?: '[^']*' | "[^"]*" | [^\s'"] )++ )*+    # awk -F'|' -v n="$n"
    [\s\\]++ (?: '[^']*+' | "[^"{]*+\{[^"]*+" )                        # '{ print $1 }'
    """,
)
# Shell code in which `$N` is the shell's own positional parameter.
_SHELL_PARTS = (
    (r"\A", r"\#!", r"(?s:.*)"),  # a whole script: #!/bin/sh
    (r"\w", r"\(\) [ ]* \{", r".* \} [ ]* $"),  # say() { echo "$1"; }
    # A function over several lines, up to a closing brace with the same indentation.
    (r"^ ([ \t]*+) (?:function[ ])? [\w-]+ [ ]?", r"\(\) \s* \{", r"(?s:.{0,5000}?) ^ \1 \}"),
    (r'\b (?:dirname|basename|realpath|readlink[ ]-f|[Uu]sage:) [ ] "?', r"\$0", ""),
)
_AWK_PROGRAM = "(?x)" + "".join(_AWK_PARTS)
_SHELL_PARAMETER_SCOPE = "(?mx)" + "|".join(map("".join, _SHELL_PARTS))
_SCRIPT_VARIABLE_PREFILTER = "(?ix)" + "|".join(marker for _, marker, _ in (_AWK_PARTS, *_SHELL_PARTS))


class _PlaceholderUse(NamedTuple):
    """One `$N` in a shell or awk example."""

    line_index: int
    argument_index: int  # the N of `$N`
    is_in_awk: bool
    is_script_variable: bool  # a variable of the example itself, so it cannot be meant as the skill's argument


def check_replaced_argument(context: Context, options: RuleOptions) -> Iterator[Finding]:
    for source, document in context.iter_documents(SourceKind.SKILL, SourceKind.COMMAND):
        if not _PLACEHOLDER.search(document.body.text):
            continue
        expects_arguments = source.kind is SourceKind.COMMAND or _declares_arguments(document)
        if expects_arguments and not re.search(_SCRIPT_VARIABLE_PREFILTER, document.body.text):
            continue  # no finding is possible, so skip parsing the Markdown
        uses = _find_placeholder_uses(document.markdown)
        if source.kind is SourceKind.COMMAND or _takes_arguments(document):
            uses = [use for use in uses if use.is_script_variable]
        if uses:
            yield _build_finding(source.kind, document, uses)


def _build_finding(kind: SourceKind, document: Document, uses: list[_PlaceholderUse]) -> Finding:
    """Return one finding for all of `uses`, located at the use that is most likely to break.

    `$2` is replaced only in an invocation with three or more arguments, so the lowest index matters most.
    """
    use = min(uses, key=lambda use: (not use.is_script_variable, use.argument_index))
    index = use.argument_index
    arguments = f"{format_count(index + 1, 'argument')} or more" if index else "any argument"
    other_uses = f" Do the same for {format_count(len(uses) - 1, 'more occurrence')}." if len(uses) > 1 else ""
    message = (
        f"When this {kind} is invoked with {arguments}, Claude Code replaces `${index}` with argument {index + 1}, "
        f"even in code, so the model gets a broken example. {_format_escape_advice(use, uses)}{other_uses}"
    )
    is_likely = use.is_script_variable and index < _estimate_argument_count(document)
    line_number = document.markdown.first_line_number + use.line_index
    return Finding(document.path, line_number, message, size=len(uses), is_demoted=not is_likely)


def _format_escape_advice(use: _PlaceholderUse, all_uses: list[_PlaceholderUse]) -> str:
    """Return the advice to escape `use`. Claude Code removes the backslash, so this works in awk and in the shell."""
    advice = f"Write `\\${use.argument_index}`"
    if use.argument_index == 0 and not any(other.is_in_awk for other in all_uses):
        return f"{advice}, or `${{CLAUDE_SKILL_DIR}}` if it means the skill's directory."
    return f"{advice}."


def _estimate_argument_count(document: Document) -> int:
    """Return how many arguments an invocation is likely to pass.

    The model may pass one to any skill, and users type a few if the skill takes arguments.
    """
    return _count_hinted_arguments(document) or (2 if _takes_arguments(document) else 1)


def _count_hinted_arguments(document: Document) -> int:
    """Return the number of arguments in the `argument-hint` field."""
    hints = document.fields.get_strings("argument-hint")
    # YAML parses `[file to open]` as a list with one item.
    if isinstance(document.fields.values.get("argument-hint"), list):
        return len(hints)
    return len(re.findall(_HINTED_ARGUMENT, " ".join(hints)))


def _declares_arguments(document: Document) -> bool:
    return bool(document.fields.values.keys() & {"argument-hint", "arguments"}) or "$ARGUMENTS" in document.body.text


def _takes_arguments(document: Document) -> bool:
    """Return whether a skill declares arguments, or uses `$N` in its prose outside an awk program."""
    if _declares_arguments(document):
        return True
    prose = (block.content for block in document.markdown.blocks if not block.is_code and "$" in block.content)
    return any(_PLACEHOLDER.search(re.sub(_AWK_PROGRAM, "", text)) for text in prose)


def _find_placeholder_uses(markdown: Markdown) -> list[_PlaceholderUse]:
    blocks = (block for block in markdown.blocks if _PLACEHOLDER.search(block.content))
    return [use for block in blocks for use in _iter_placeholder_uses(block, markdown)]


def _iter_placeholder_uses(block: MarkdownBlock, markdown: Markdown) -> Iterator[_PlaceholderUse]:
    """Yield each `$N` in `block` that is inside an awk program, or every `$N` if `block` is shell code."""
    language = markdown.get_fence_language(block).partition(" ")[0]
    is_shell = language in SHELL_LANGUAGES or (block.is_code and block.content.startswith("#!/bin/"))
    awk_offsets = _find_matched_offsets(_AWK_PROGRAM, block.content)
    shell_offsets = _find_matched_offsets(_SHELL_PARAMETER_SCOPE, block.content) if is_shell else set()
    fence_line_count = 1 if block.kind == "fence" else 0
    for match in _PLACEHOLDER.finditer(block.content):
        is_in_awk = match.start() in awk_offsets or language == "awk"
        if is_in_awk or is_shell:
            yield _PlaceholderUse(
                line_index=block.get_line_index(match.start()) + fence_line_count,
                argument_index=int(match[1]),
                is_in_awk=is_in_awk,
                is_script_variable=is_in_awk or match.start() in shell_offsets,
            )


def _find_matched_offsets(pattern: str, text: str) -> set[int]:
    """Return the offset of every character of `text` that is inside a match of `pattern`."""
    return {offset for match in re.finditer(pattern, text) for offset in range(*match.span())}
