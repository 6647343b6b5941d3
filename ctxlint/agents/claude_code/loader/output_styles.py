"""Output styles. Only the selected one loads (case `style-selected`)."""

from typing import NamedTuple

from ctxlint.agents.claude_code import data
from ctxlint.agents.claude_code.loader.state import LoadState
from ctxlint.filesystem import paths
from ctxlint.model.document import Document
from ctxlint.model.sources import Source, SourceKind
from ctxlint.parsers.characters import trim_whitespace

_STYLE_NAME_OCCURRENCES = 2  # in a heading, and in a reminder


class OutputStyle(NamedTuple):
    name: str
    document: Document
    is_forced: bool  # its plugin selects it with `force-for-plugin`, overriding `outputStyle`


def read_output_styles(state: LoadState, directory: str, plugin: str = "") -> list[OutputStyle]:
    styles = []
    for path in state.reader.list_markdown_files(directory):
        if document := state.reader.read_document(path, data.get_limit("command_bytes")):
            name = document.fields.get_text("name") or paths.get_name(path).removesuffix(".md")
            is_forced = bool(plugin) and document.fields.is_enabled("force-for-plugin")
            styles.append(OutputStyle(f"{plugin}:{name}" if plugin else name, document, is_forced))
    return styles


def build_style_source(state: LoadState, style: OutputStyle, is_selected: bool) -> Source:
    return Source(
        kind=SourceKind.OUTPUT_STYLE,
        name=style.name,
        path=style.document.path,
        trigger="launch" if is_selected else "never",
        reason="the selected output style" if is_selected else "not selected by outputStyle",
        count_tokens=state.count_tokens,
        text=trim_whitespace(style.document.body.text),
        extra_tokens=_STYLE_NAME_OCCURRENCES * state.count_tokens(style.name) if is_selected else 0,
        document=style.document,
    )


def find_builtin_style(configured_name: str) -> str | None:
    """Return the built-in output style whose name equals `configured_name` ignoring case, or None."""
    return next((name for name in data.get_name_list("styles") if name.lower() == configured_name.lower()), None)


def _select_style(styles: list[OutputStyle], configured_name: str) -> OutputStyle | None:
    """Return the first style that a plugin forces, or else the first that is named `configured_name`.

    The name must match exactly (case `style-name-must-match`), and the nearest directory takes precedence (case
    `style-project-beats-user`).
    """
    candidates = [style for style in styles if style.is_forced] + [
        style for style in styles if style.name == configured_name
    ]
    return candidates[0] if candidates else None


def load_output_styles(state: LoadState, plugin_styles: list[OutputStyle]) -> tuple[list[Source], str | None]:
    """Return a source for each output style, and the name of the prompt switch that the selected style enables."""
    if state.is_safe_mode:
        return [], None
    styles = [
        style
        for directory in state.search_paths.list_claude_directories("output-styles")
        for style in read_output_styles(state, directory)
    ]
    styles += plugin_styles
    configured_name = state.settings.get("outputStyle") or ""
    selected_style = _select_style(styles, configured_name)
    sources = [build_style_source(state, style, style == selected_style) for style in styles]
    if selected_style:
        keeps_instructions = selected_style.document.fields.is_enabled("keep-coding-instructions")
        return sources, "custom-coding-style" if keeps_instructions else "custom-style"
    name = find_builtin_style(configured_name)
    return sources, f"style-{name}" if name else None
