"""The text of one offer of `slim --interactive`."""

from ctxlint.model.sources import count_launch_tokens
from ctxlint.prose import format_count
from ctxlint.reporters.terminal import Terminal
from ctxlint.slim.excess import Excess
from ctxlint.slim.offer_queue import Preview
from ctxlint.slim.plan import Move

_MAX_HEADING_COLUMNS, _MAX_QUOTE_COLUMNS = 40, 100


def render_offer(preview: Preview, excesses: list[Excess], position: str, terminal: Terminal) -> list[str]:
    """Render the last choice of `preview`, with its effect on the budgets `excesses`."""
    offer, destination = preview.choices[-1].offer, preview.result.plan[-1]
    move, file = offer.move, offer.move.file
    token_count = count_launch_tokens(preview.result.after.sources)
    effects = [_format_effect(preview, excess) for excess in excesses]
    effect = effects[0] if effects else f"{-preview.tokens_saved:+,} -> {token_count:,}"
    if offer.kept_instruction_count:
        effect += f"; keeps {format_count(offer.kept_instruction_count, 'instruction')}"
    heading = terminal.fit_to_width(file.mask_secrets(move.section.heading_text), _MAX_HEADING_COLUMNS).rstrip()
    path = preview.result.before.environment.tree.to_display_path(destination.path)
    location = f"{move.id}-{file.get_line_number(move.section.end - 1)}"
    action = {
        "move": f"{location} to {path}",
        "scope": f"{path} stays where it is",
        "pointer": f"{path} is no longer imported",
    }[move.edit]
    details = [f"{action}, with paths {', '.join(destination.scope)}" if destination.scope else action]
    if move.edit != "scope":
        details.append(f"Trigger: {destination.when}")
    details.append(
        f"Stays by default: {offer.retention_reason}" if offer.retention_reason else f"Suggested: {move.reason}"
    )
    if instructions := preview.moved_instructions:
        line_number, text = instructions[0]
        quote = terminal.fit_to_width(text, _MAX_QUOTE_COLUMNS).rstrip()
        details.append(f"Also moves {format_count(len(instructions), 'instruction')}, from line {line_number}: {quote}")
    title = terminal.wrap_text(f"{position} {heading}  {effect}.")
    return title + [line for detail in [*effects[1:], *details] for line in terminal.wrap_text(detail, 2)]


def _format_effect(preview: Preview, excess: Excess) -> str:
    saving, unit = preview.tokens_saved, ""
    if excess.unit == "lines":
        saving, unit = preview.lines_saved, " line" if abs(preview.lines_saved) == 1 else " lines"
    return f"{-saving:+,}{unit} -> {excess.size - saving:,} of {excess.limit:,}"


def render_section_text(move: Move) -> list[str]:
    """Render the numbered lines of the section of `move`, with a mark on those that stay at launch."""
    file, section = move.file, move.section
    staying = {*range(section.start, section.body_start), *move.kept_lines, *move.shared_lines, *move.kept_imports}
    lines = file.mask_secrets("\n".join(file.document.markdown.lines[section.start : section.end])).split("\n")
    return [
        f"{'stays' if index in staying else '':5} {file.get_line_number(index):4} {line}".rstrip()
        for index, line in enumerate(lines, section.start)
    ]
