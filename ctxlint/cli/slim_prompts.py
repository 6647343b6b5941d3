"""The prompts of `slim --interactive`. They are written to stderr, and answered one line at a time on stdin."""

import sys
from typing import cast, get_args

from ctxlint.cli.output import print_stderr
from ctxlint.errors import CtxlintError
from ctxlint.reporters import slim_offer_text
from ctxlint.reporters.terminal import Terminal
from ctxlint.slim.candidates import MoveCandidates
from ctxlint.slim.offer_queue import Choice, OfferQueue, Preview
from ctxlint.slim.plan import DestinationKind
from ctxlint.slim.pointers import validate_trigger
from ctxlint.slim.result import SlimResult, evaluate_plan

_KEYS = "[y]es [n]o [v]iew [s]plit [d]estination [e]dit trigger [q]uit [?]"
_COMMANDS = {"yes", "no", "view", "split", "destination", "edit", "quit"}
_HELP = """\
y  move the section; its heading, a pointer and its standing instructions stay
n  leave it at launch
v  show its text, and which lines stay
s  offer its subsections instead
d  choose skill, rule or doc, and the name
e  write the words that say when to read it
q  stop, and keep the moves accepted so far
Nothing is written until the end, and Ctrl-C writes nothing."""


def ask_confirmation(prompt: str) -> bool:
    return (_read_answer(f"{prompt} [y/N]") or "").lower() in ("y", "yes")


def _read_answer(prompt: str) -> str | None:
    """Return the next line of stdin, or None at its end."""
    print_stderr(f"{prompt} ", end="")
    line = sys.stdin.readline() if sys.stdin else ""
    if not line or not sys.stdin.isatty():
        print_stderr(line.strip())
    return line.strip("\ufeff \t\r\n") if line else None


def _print_lines(lines: list[str]) -> None:
    for line in lines:
        print_stderr(line)


def choose_moves(candidates: MoveCandidates, terminal: Terminal) -> SlimResult:
    """Ask about each offer until the budgets hold, the offers run out or the user quits."""
    queue, number = OfferQueue(candidates), 1
    while offers := queue.list_pending():
        try:
            preview = queue.build_preview(Choice(offers[0]))
        except CtxlintError as error:
            _print_lines(terminal.wrap_text(f"Skipping {offers[0].move.id}: {error}"))
            queue.decline(offers[0])
            continue
        if not queue.is_worth_asking(preview):
            queue.decline(offers[0])
        elif _ask_about_offer(queue, preview, f"[{number}/{number + len(offers) - 1}]", terminal):
            number += 1
        else:
            break
    result = evaluate_plan(candidates, queue.result.plan, for_writing=True)
    if result.shortfall and not offers:  # another run would ask the same questions
        return result._replace(shortfall=result.shortfall._replace(has_further_moves=False))
    return result


def _ask_about_offer(queue: OfferQueue, preview: Preview, position: str, terminal: Terminal) -> bool:
    """Prompt until the last choice of `preview` is accepted, declined or split. Return False if the user quits."""
    while True:
        choice = preview.choices[-1]
        excesses = queue.find_excesses(choice.offer.move)
        _print_lines(["", *slim_offer_text.render_offer(preview, excesses, position, terminal)])
        answer = _read_answer(_KEYS)
        command = "q" if answer is None else answer.lower()
        try:
            match command[0] if command in _COMMANDS else command:
                case "y":
                    queue.accept(preview)
                    return True
                case "n":
                    queue.decline(choice.offer)
                    return True
                case "q":
                    return False
                case "v":
                    _print_lines(slim_offer_text.render_section_text(choice.offer.move))
                case "s":
                    if queue.split(choice.offer):
                        return True
                    print_stderr("It has no subsection that is worth a file of its own.")
                case "d":
                    preview = queue.build_preview(_ask_destination(choice))
                case "e":
                    trigger = _read_answer("When should it be read? (Before you add an endpoint)") or ""
                    overrides = choice.overrides._replace(when=validate_trigger(trigger, "the trigger"))
                    preview = queue.build_preview(choice._replace(overrides=overrides))
                case _:
                    _print_lines(_HELP.split("\n"))
        except CtxlintError as error:
            _print_lines(terminal.wrap_text(f"Unchanged: {error}"))


def _ask_destination(choice: Choice) -> Choice:
    if choice.offer.move.edit != "move":
        raise CtxlintError("this file stays where it is")
    kind, _, name = (_read_answer("skill, rule or doc, and optionally a name:") or "").partition(" ")
    if kind not in get_args(DestinationKind.__value__):
        raise CtxlintError("the destination must be skill, rule or doc")
    overrides = choice.overrides._replace(kind=cast(DestinationKind, kind), name=name.strip() or None)
    patterns = _read_answer("Paths, separated by spaces (empty to infer them):") if kind == "rule" else ""
    return Choice(choice.offer, overrides, tuple((patterns or "").split()))
