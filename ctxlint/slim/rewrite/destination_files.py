"""Builds the files of a destination around its extracted text: front matter, and a skill's attachment."""

import re
from collections.abc import Iterator

from ctxlint.errors import CtxlintError
from ctxlint.filesystem import paths
from ctxlint.model.context import Context
from ctxlint.model.document import Document, read_document
from ctxlint.model.environment import ProjectEnvironment
from ctxlint.parsers.front_matter import quote_yaml_string
from ctxlint.slim.destinations import ATTACHMENT_NAME
from ctxlint.slim.import_targets import resolve_import
from ctxlint.slim.language import get_phrases
from ctxlint.slim.plan import Destination
from ctxlint.slim.rewrite.definitions import list_defined_labels
from ctxlint.slim.rewrite.layout import Line, OutputFile, SourceLine, get_text
from ctxlint.slim.rewrite.whole_file import format_paths_field
from ctxlint.slim.source_files import get_launch_real_paths

_NON_STRING_YAML = r"[\de-]+|true|false|null"


def iter_destination_files(context: Context, destination: Destination, body: OutputFile) -> Iterator[OutputFile]:
    """Yield the files of `destination`, whose extracted text is `body`."""
    environment, root = context.environment, destination.root
    front_matter: list[Line] = [] if destination.exists else [*_format_front_matter(destination)]
    main_file = body._replace(lines=front_matter + body.lines)
    if destination.kind == "skill":
        main_file = main_file._replace(import_base=root.directory)  # a skill attaches from the working directory
        path = f"{paths.get_parent(destination.path)}/{ATTACHMENT_NAME}"
        relative_path = path if root.is_user_scope else paths.make_relative(path, root.directory)
        mention = f"@{environment.dialect.format_import(relative_path)}"
        attachment = body._replace(real_path=f"{paths.get_parent(body.real_path)}/{ATTACHMENT_NAME}")
        if destination.exists and mention in read_extracted_file(environment, body.real_path).lines:
            yield _append_to_file(environment, attachment)
            return
        if _needs_attachment(context, body.lines):
            if environment.tree.resolve_path(path).kind != "missing":
                raise CtxlintError(f"this text needs a new {ATTACHMENT_NAME}, but `{destination.name}` has one")
            yield attachment
            notice = get_phrases(destination.moves[0].file)["attached"].format(file=ATTACHMENT_NAME)
            main_file = main_file._replace(lines=[*front_matter, notice, "", mention])
    yield _append_to_file(environment, main_file) if destination.exists else main_file


def _format_front_matter(destination: Destination) -> list[str]:
    if destination.kind == "doc":
        return []
    if destination.kind == "rule":
        return ["---", *format_paths_field(destination.scope), "---", ""]
    name = quote_yaml_string(destination.name) if re.fullmatch(_NON_STRING_YAML, destination.name) else destination.name
    return ["---", f"name: {name}", f"description: {quote_yaml_string(destination.description)}", "---", ""]


def read_extracted_file(environment: ProjectEnvironment, path: str) -> Document:
    if document := read_document(environment, path):
        return document
    raise CtxlintError(f"{environment.tree.to_display_path(path)} cannot be read, so ctxlint will not add to it")


def _append_to_file(environment: ProjectEnvironment, output: OutputFile) -> OutputFile:
    """Return `output` as an addition to the file at its path. Raise an error if that would change a link's target."""
    document = read_extracted_file(environment, output.real_path)
    if document.first_invalid_line or "\0" in document.text:
        raise CtxlintError(f"{document.path} is not valid UTF-8, so ctxlint will not add to it; save it as UTF-8")
    new_text = "\n".join(map(get_text, output.lines)).lower()
    for label in list_defined_labels(document.markdown):
        if f"[{label}]:" in new_text:
            raise CtxlintError(f"{document.path} already defines [{label}], so this text needs another destination")
    return output._replace(appended_to=document)


def _needs_attachment(context: Context, lines: list[Line]) -> bool:
    """Whether the agent would replace, run or attach part of `lines` if they were the body of a skill."""
    if context.agent.skills.has_template_syntax("\n".join(map(get_text, lines))):
        return True
    candidates = [line for line in lines if isinstance(line, SourceLine) and "@" in line.text]
    launch_paths = get_launch_real_paths(context) if candidates else set()
    return any(_attaches_new_file(context, line, launch_paths) for line in candidates)


def _attaches_new_file(context: Context, line: SourceLine, launch_paths: set[str]) -> bool:
    """Whether `line` has an `@path` other than the import of a file that loads at launch. It may not exist yet."""
    mentions, document = context.agent.skills.find_attachments(line.text), line.file.document
    if not mentions or line.file.root.is_user_scope:  # a user's skill would resolve the path in every project
        return bool(mentions)
    loaded_paths = {
        path
        for reference in document.imports
        if reference.line_index == line.line_index
        if resolve_import(context.environment.tree, document, reference) in launch_paths
        for path in (reference.raw_path, reference.path)
    }
    return not loaded_paths.issuperset(mentions)
