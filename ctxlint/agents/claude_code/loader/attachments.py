"""Finds the files that invoking a skill or command attaches: one for each `@path` in its body.

These differ from imports. Claude Code scans the raw text, including code and comments, resolves paths against the
working directory, accepts any file type, and sends the file as if the model had read it.
"""

import re
from typing import NamedTuple

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.loader.memory.exclusions import ExclusionFilter
from ctxlint.agents.claude_code.loader.read_costs import ReadCostCalculator
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.agents.claude_code.markdown.imports import MAX_IMPORT_PATH_LENGTH
from ctxlint.filesystem import paths
from ctxlint.model.findings import Span
from ctxlint.model.sources import Source, SourceKind
from ctxlint.parsers.characters import JS_WHITESPACE, get_utf16_length

_MENTION = rf"""(?x)
    @ (?<! [^{JS_WHITESPACE}。、？！] @ )                  # at the start, or after a space or one of these marks
    (?: " (?P<quoted> [^"\n]{{1,{MAX_IMPORT_PATH_LENGTH}}} ) "   # @"my notes.md"
      | (?P<bare> [^{JS_WHITESPACE}]{{1,{MAX_IMPORT_PATH_LENGTH}}} )  # @docs/a.md,
        (?<= [A-Za-z0-9_] ) )  # which ends at its last ASCII letter or digit
"""
_LINE_RANGE = r"L([1-9]\d{0,8})(?:-(\d{1,9}))?"  # after `#`: L5 or L5-9
_NON_TEXT_EXTENSIONS = ("pdf", "ipynb", "png", "jpg", "jpeg", "gif", "webp")


class _FileMention(NamedTuple):
    raw_path: str  # without the `@` and any `#` fragment
    line_range: range | None  # line numbers, from 1; None for the whole file
    span: Span


class _AttachmentContent(NamedTuple):
    text: str
    wrapper_tokens: int
    reason_suffix: str = ""
    # If true, the attachment also loads the nested memory files, rules and skills that reading the file would.
    counts_as_read: bool = True


def _get_attachment_limit(name: str) -> int:
    return data.get_limit(f"attachment_{name}")


def load_attachment_sources(state: LoadState, sources: list[Source], read_costs: ReadCostCalculator) -> list[Source]:
    """Return a source for everything that the skill and command bodies among `sources` attach."""
    if state.settings.is_env_true("CLAUDE_CODE_DISABLE_ATTACHMENTS"):
        return []
    loader = _AttachmentLoader(state, read_costs)
    bodies = (
        source
        for source in sources
        if source.kind in (SourceKind.SKILL, SourceKind.COMMAND) and source.trigger == "on-invoke"
    )
    return [attachment for body in bodies if "@" in body.text for attachment in loader.load_attachments(body)]


def find_mentions(text: str) -> list[str]:
    """Return each `@path` that `text` would try to attach in the body of a skill, without its `@`."""
    return [mention["quoted"] or mention["bare"] for mention in re.finditer(_MENTION, text)]


def _parse_file_mentions(body: Source) -> list[_FileMention]:
    """Return the `@path` mentions in `body`. Claude Code attaches identically written mentions once."""
    assert body.document
    markdown = body.document.body
    mentions_by_text: dict[str, _FileMention] = {}
    for mention in re.finditer(_MENTION, markdown.text):
        mention_text = mention["quoted"] or mention["bare"]
        path, _, fragment = mention_text.partition("#")
        lines = None
        if range_match := re.fullmatch(_LINE_RANGE, fragment):
            lines = range(int(range_match[1]), int(range_match[2] or range_match[1]) + 1)
        if path and path.isprintable():
            span = Span(body.path, markdown.first_line_number + markdown.get_line_index(mention.start()))
            mentions_by_text.setdefault(mention_text, _FileMention(path, lines, span))
    return list(mentions_by_text.values())


def _add_line_numbers(lines: list[str], first_line_number: int) -> str:
    return "\n".join(f"{line_number}\t{line}" for line_number, line in enumerate(lines, first_line_number))


class _AttachmentLoader:
    def __init__(self, state: LoadState, read_costs: ReadCostCalculator) -> None:
        self._state, self._tree, self._read_costs = state, state.tree, read_costs
        self._exclusion_filter = ExclusionFilter(state)

    def load_attachments(self, body: Source) -> list[Source]:
        """Return the files that `body` attaches, followed by the sources that reading those files loads."""
        attachments, read_paths = [], []
        for mention in _parse_file_mentions(body):
            path = self._resolve_mention(mention, body)
            if path and (content := self._read_content(path, mention)):
                attachments.append(self._build_source(path, content, mention, body))
                if content.counts_as_read:
                    read_paths.append(path)
        attached_names = {source.name for source in attachments}
        triggered_sources = [
            source for source in self._read_costs.load_combined_read(read_paths) if source.name not in attached_names
        ]
        return attachments + [_convert_to_attachment(source, body) for source in triggered_sources]

    def _build_source(self, path: str, content: _AttachmentContent, mention: _FileMention, body: Source) -> Source:
        return Source(
            kind=SourceKind.ATTACHMENT,
            name=self._tree.to_display_path(path),
            path=self._tree.to_display_path(self._tree.resolve_path(path).real_path),
            trigger="on-invoke",
            reason=f"attached by {body.kind} {body.name}{content.reason_suffix}",
            count_tokens=self._state.count_tokens,
            text=content.text,
            extra_tokens=content.wrapper_tokens + self._count_path_tokens(path),
            root_file=body.path,
            plugin=body.plugin,
            origin=mention.span,
        )

    def _count_path_tokens(self, path: str) -> int:
        return self._state.count_tokens(self._state.environment.to_prompt_path(path))

    def _get_wrapper_tokens(self, name: str) -> int:
        return self._state.get_wrapper_tokens(f"attached_{name}")

    def _expand_path_variables(self, raw_path: str, body: Source) -> str:
        assert body.document
        directory = paths.get_parent(body.document.real_path)
        raw_path = raw_path.replace("${CLAUDE_PROJECT_DIR}", self._state.environment.working_directory)
        if body.kind is SourceKind.SKILL:
            raw_path = raw_path.replace("${CLAUDE_SKILL_DIR}", directory)
        if body.plugin:
            raw_path = raw_path.replace("${CLAUDE_PLUGIN_ROOT}", self._find_plugin_root(directory))
        return raw_path

    def _find_plugin_root(self, directory: str) -> str:
        """Return the root of the plugin that contains `directory`.

        That is the nearest ancestor with a manifest or, as the manifest is optional, the parent of the nearest `skills`
        or `commands` directory.
        """
        ancestors = paths.list_directories_down_to(directory)[::-1]
        roots_with_manifest = (
            ancestor for ancestor in ancestors if self._tree.is_file(f"{ancestor}/.claude-plugin/plugin.json")
        )
        roots_by_layout = (
            paths.get_parent(ancestor) for ancestor in ancestors if paths.get_name(ancestor) in ("skills", "commands")
        )
        return next(roots_with_manifest, None) or next(roots_by_layout, directory)

    def _resolve_mention(self, mention: _FileMention, body: Source) -> str | None:
        """Return the file or directory that `mention` attaches, or None if it is missing or denied."""
        tree = self._tree
        raw_path = self._expand_path_variables(mention.raw_path, body)
        is_in_home = raw_path.startswith("~/")
        path = (
            tree.from_display_path(raw_path)
            if is_in_home
            else paths.join(self._state.environment.working_directory, raw_path)
        )
        kind = "outside" if is_in_home and not tree.home else tree.resolve_path(path).kind
        # `@/components/ui` is a bundler alias far more often than an absolute path.
        if kind == "outside" and not mention.raw_path.startswith("/"):
            reason = "a skill or command attaches it from outside the repository; --user counts it"
            self._state.diagnostics.add_unmeasured("file", mention.raw_path, reason)
        if kind not in ("file", "directory"):
            return None
        exclusion = self._exclusion_filter.find_exclusion(path, is_rule=False, is_user_scope=False)
        return None if exclusion and exclusion.is_deny_rule else path

    def _read_content(self, path: str, mention: _FileMention) -> _AttachmentContent | None:
        """Return what Claude Code sends for the file or directory at `path`, or None if that cannot be measured."""
        if self._tree.is_directory(path):
            names = self._tree.list_directory(path)[: _get_attachment_limit("folder_entries")]
            wrapper_tokens = self._get_wrapper_tokens("folder") + self._count_path_tokens(path)
            return _AttachmentContent("\n".join(names), wrapper_tokens, ": a directory listing", counts_as_read=False)
        try:
            content = self._tree.file_system.read_bytes(
                self._tree.resolve_path(path).real_path, _get_attachment_limit("bytes") + 1
            )
        except OSError as error:
            return self._record_unmeasured_file(path, f"it cannot be read: {error.strerror}")
        if paths.get_extension(path) in _NON_TEXT_EXTENSIONS or b"\0" in content:
            return self._record_unmeasured_file(path, "a skill or command attaches it, and it is not plain text")
        if len(content) > _get_attachment_limit("bytes"):
            return self._build_too_large_notice()
        if not content:
            return _AttachmentContent("", self._get_wrapper_tokens("file") + self._get_wrapper_tokens("empty_file"))
        return self._format_text_content(
            path, content.decode("utf-8-sig", "replace").replace("\r\n", "\n").split("\n"), mention
        )

    def _format_text_content(self, path: str, lines: list[str], mention: _FileMention) -> _AttachmentContent:
        """Return the `lines` that `mention` selects, numbered.

        If they exceed the character limit, Claude Code sends only the first lines, or only a notice if those exceed it
        too.
        """
        max_characters = _get_attachment_limit(
            "json_characters" if paths.get_extension(path) == "json" else "characters"
        )
        first_line_number, wrapper_tokens = 1, self._get_wrapper_tokens("file")
        if mention.line_range is not None:
            first_line_number = mention.line_range.start
            lines = lines[first_line_number - 1 : max(mention.line_range.stop - 1, 0)]
            wrapper_tokens += self._get_wrapper_tokens("line_range")
        if get_utf16_length("\n".join(lines)) <= max_characters:
            return _AttachmentContent(_add_line_numbers(lines, first_line_number), wrapper_tokens)
        lines = lines[: _get_attachment_limit("lines_after_cut")]
        if get_utf16_length("\n".join(lines)) > max_characters:
            return self._build_too_large_notice()
        wrapper_tokens += self._get_wrapper_tokens("cut_notice") + self._count_path_tokens(path)
        return _AttachmentContent(
            _add_line_numbers(lines, first_line_number), wrapper_tokens, f": cut to {len(lines):,} lines"
        )

    def _build_too_large_notice(self) -> _AttachmentContent:
        return _AttachmentContent(
            "",
            self._get_wrapper_tokens("too_large_notice"),
            ": too large, so only a notice is sent",
            counts_as_read=False,
        )

    def _record_unmeasured_file(self, path: str, reason: str) -> _AttachmentContent | None:
        self._state.diagnostics.add_unmeasured("file", self._tree.to_display_path(path), reason)
        return None


def _convert_to_attachment(source: Source, body: Source) -> Source:
    """Return `source` (a nested memory file, scoped rule or listing line) as a cost of invoking `body`."""
    return source._replace(
        kind=SourceKind.ATTACHMENT,
        trigger="on-invoke",
        reason=f"loads with a file that {body.kind} {body.name} attaches",
        document=None,
        root_file=body.path,
        plugin=body.plugin,
        origin=None,
        wrapped_kind=None,
        directory=None,
        scope_base=None,
    )
