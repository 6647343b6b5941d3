"""Makes the edits that move no text: adds `paths` to a rule, or replaces an import with a pointer."""

import re

from ctxlint.model.document import Document
from ctxlint.parsers.dialect import ImportReference
from ctxlint.parsers.front_matter import quote_yaml_string
from ctxlint.parsers.markdown import blank_code_and_comments


def replace_import(document: Document, reference: ImportReference, pointer: str) -> Document:
    """Replace an import with `pointer` if it is alone on its line, and otherwise put it in a code span.

    No line moves. The agent does not import from a code span (case `import-code`).
    """
    lines = document.content.decode().split("\n")
    index = document.body.first_line_number - 1 + reference.line_index
    raw_path = re.escape(reference.path.replace(" ", "\\ "))
    mentions = re.finditer(rf"@{raw_path}(?:#[\w-]*)?(?![\w/])", blank_code_and_comments(lines[index]))
    for mention in reversed(list(mentions)):
        before, after = lines[index][: mention.start()], lines[index][mention.end() :]
        rest = (before + after).strip("\ufeff \r")
        # Consecutive lines would run together as one paragraph, so they become list items.
        lines[index] = before + {"": f"- {pointer}", "-": pointer, "*": pointer}.get(rest, f"`{mention[0]}`") + after
    return Document(document.dialect, document.path, document.real_path, "\n".join(lines).encode())


def format_paths_field(scope: tuple[str, ...]) -> list[str]:
    return ["paths:", *(f"  - {quote_yaml_string(pattern)}" for pattern in scope)]


def add_scope(document: Document, scope: tuple[str, ...]) -> Document:
    text = document.content.decode()
    line_end = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    field = "".join(line + line_end for line in format_paths_field(scope))
    if document.front_matter_block:
        opening, _, rest = text.partition("\n")
        text = f"{opening}\n{field}{rest}"
    else:
        body = text.removeprefix("\ufeff")
        text = f"{text.removesuffix(body)}---{line_end}{field}---{line_end}{line_end}{body}"
    return Document(document.dialect, document.path, document.real_path, text.encode())
