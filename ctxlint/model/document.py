"""A file that the agent reads as Markdown."""

from functools import cached_property

from ctxlint.filesystem import paths
from ctxlint.model.environment import ProjectEnvironment
from ctxlint.parsers import front_matter, front_matter_cache
from ctxlint.parsers.characters import JS_WHITESPACE, trim_whitespace
from ctxlint.parsers.dialect import ImportReference, MarkdownDialect
from ctxlint.parsers.directives import Directive, find_directives
from ctxlint.parsers.excerpts import CacheLookup
from ctxlint.parsers.markdown import Markdown


class Document:
    """The content of one file. Its front matter, body, imports and directives are parsed on first use."""

    def __init__(
        self,
        dialect: MarkdownDialect,
        path: str,
        real_path: str,
        content: bytes,
        get_or_compute: CacheLookup | None = None,
    ) -> None:
        self.dialect = dialect
        self._get_or_compute = get_or_compute
        self.path = path
        self.real_path = real_path
        self.content = content
        self.text = content.decode(errors="replace")
        if b"\r" in content:  # much faster than searching the text for CRLF
            self.text = self.text.replace("\r\n", "\n")
        self.front_matter_block = dialect.find_front_matter(self.text)

    @cached_property
    def fields(self) -> front_matter.FrontMatterFields:
        if not self.front_matter_block:
            return front_matter.NO_FIELDS
        has_crlf = self.content.partition(b"\n")[0].endswith(b"\r")
        if self._get_or_compute:
            return front_matter_cache.parse_cached_fields(
                self.dialect, self.front_matter_block, has_crlf, self._get_or_compute
            )
        return self.dialect.parse_fields(self.front_matter_block, has_crlf)

    @cached_property
    def body(self) -> Markdown:
        """The text after the front matter, as the agent parses it: a BOM makes line 1 plain text."""
        offset = self.front_matter_block.body_offset if self.front_matter_block else 0
        return Markdown(self.dialect, self.text[offset:], self.text.count("\n", 0, offset) + 1, self._get_or_compute)

    @cached_property
    def markdown(self) -> Markdown:
        """The body as its author sees it, which is without a leading BOM."""
        if self.body.text.startswith("\ufeff"):
            return Markdown(self.dialect, self.body.text[1:], get_or_compute=self._get_or_compute)
        return self.body

    @cached_property
    def sent_text(self) -> str:
        """The text that the agent sends to the model when it loads this file as a memory file at launch."""
        return trim_whitespace(self.body.sent_text)

    @cached_property
    def imports(self) -> list[ImportReference]:
        return self.dialect.find_imports(self.body)

    @cached_property
    def first_invalid_line(self) -> int | None:
        """The number of the first line that is not valid UTF-8, or None."""
        if "\ufffd" not in self.text:
            return None
        try:
            self.content.decode()
        except UnicodeDecodeError as error:
            return self.content.count(b"\n", 0, error.start) + 1
        return None

    @cached_property
    def directives(self) -> list[Directive]:
        return find_directives(self.markdown)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removeprefix("\ufeff").split("\n")

    def resolve_from_root(self, raw_path: str) -> str:
        """Return the relative import `raw_path` as a path from the repository's root. It may start with `../`."""
        return paths.normalize_path(f"{self.path}/../{raw_path}")

    def is_outside_repository(self, raw_path: str) -> bool:
        """Return whether the import `raw_path` is absolute, starts with `~/`, or goes above the root."""
        is_absolute = raw_path.startswith("~/") or paths.is_absolute(raw_path)
        return is_absolute or self.resolve_from_root(raw_path).startswith("../")

    def get_line_number(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def to_file_line_number(self, sent_line_number: int) -> int:
        """Convert `sent_line_number`, a line of `sent_text`, to its line number in the file. Both count from 1."""
        body = self.body
        trimmed_line_count = body.sent_text.count(
            "\n", 0, len(body.sent_text) - len(body.sent_text.lstrip(JS_WHITESPACE))
        )
        sent_line_index = min(trimmed_line_count + sent_line_number - 1, body.sent_text.count("\n"))
        line_index = body.sent_lines[sent_line_index][0] if body.comment_blocks else sent_line_index
        return body.first_line_number + line_index


def get_cached_document(environment: ProjectEnvironment, path: str, real_path: str, content: bytes) -> Document:
    """Return the cached `Document` for this path and `content`.

    Under `--since` and `slim` most files are the same in two environments, and are parsed only once.
    """
    return environment.workspace.memoize(Document)(
        environment.dialect, path, real_path, content, environment.workspace.get_or_compute
    )


def read_document(environment: ProjectEnvironment, path: str) -> Document | None:
    """Return the document at `path`, following symlinks, or None if it cannot be read."""
    tree = environment.tree
    real_path = tree.resolve_path(path).real_path
    content = tree.read_bytes(real_path)
    if content is None:
        return None
    return Document(environment.dialect, tree.to_display_path(real_path), real_path, content)
