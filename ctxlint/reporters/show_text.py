"""The text report of `ctxlint show`: the text of each source, under a heading."""

from ctxlint.model.masking import SecretMasker, get_format_path
from ctxlint.model.sources import MCP_KINDS, Source, SourceKind
from ctxlint.reporters.terminal import Terminal, sanitize_line, sanitize_text

_LISTING_HEADINGS = {
    SourceKind.SKILL: "skill listing",
    SourceKind.COMMAND: "skill listing",
    SourceKind.WORKFLOW: "skill listing",
    SourceKind.SUBAGENT: "agent listing",
}


def mask_source_texts(sources: list[Source]) -> list[str]:
    """Return the masked text of each source. A secret in one source is masked in all, unless it is an ordinary word."""
    masker = SecretMasker.from_sources(sources)
    return [masker.mask_text(source.text, get_format_path(source)) for source in sources]


def _format_heading(source: Source) -> str:
    if source.kind in _LISTING_HEADINGS and source.text.startswith("- "):
        name = _LISTING_HEADINGS[source.kind]
    elif source.kind in MCP_KINDS:
        name = f"MCP server {source.server}"
    else:
        name = source.name
    return name if source.trigger == "launch" else f"{name} ({source.reason})"


def render_sources(sources: list[Source], terminal: Terminal) -> str:
    lines: list[str] = []
    previous_heading = ""
    for source, text in zip(sources, mask_source_texts(sources), strict=True):
        heading = _format_heading(source)
        if heading != previous_heading:
            if lines:
                lines.append("")
            lines.append(terminal.apply_style(f"==> {sanitize_line(heading)} <==", "bold"))
        lines.append(sanitize_text(text.strip("\n")))
        previous_heading = heading
    return "".join(f"{line}\n" for line in lines)
