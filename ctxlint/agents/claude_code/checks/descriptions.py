"""Reports descriptions of skills, commands and subagents that are missing or use too many tokens."""

import re
from collections.abc import Iterator

from ctxlint.agents.claude_code.checks.front_matter import has_unreadable_front_matter
from ctxlint.agents.claude_code.loader.skills.entries import format_fallback_description
from ctxlint.agents.claude_code.model.diagnostics import TruncatedText, TruncationCode
from ctxlint.config.options import RuleOptions
from ctxlint.model.context import Context
from ctxlint.model.document import Document
from ctxlint.model.findings import Finding
from ctxlint.model.sources import LISTED_KINDS, Source, SourceKind
from ctxlint.secrets.detection import mask_secrets

_MAX_EXCERPT_CHARACTERS = 40
_MIN_TRIGGER_PHRASES = 5  # a description with this many quoted phrases counts as a list of triggers
_TODO_MARKER = r"\W*(?:TODO|TBD|FIXME)(?::|\W*$)"  # TODO, or [TODO: say what it does]
# A code fence, a tag, a table, an image, a horizontal rule or an attachment.
_MARKUP = r"```|~~~|<|\||!\[|\W*$|\$ARGUMENTS$|@\S+$"
_GENERIC_WORDS = frozenset(
    {"command", "context", "description", "instructions", "overview", "purpose", "task", "usage"}
)
_EXAMPLE_DIALOGUE = r"(?i)(?:<|&lt;)example|\b(?:user|assistant): "
_QUOTED_PHRASE = r"""["“「][^"“”「」\n]+["”」]|(?<!\w)'[^'\n]+'"""
_TRIGGER_LIST_LABEL = r"(?i)\btrigger(?:s|ed)?\b|\bkeywords\b|触发|关键词|トリガー|트리거"


def check_missing_description(context: Context, options: RuleOptions) -> Iterator[Finding]:
    for source, document in context.iter_documents(SourceKind.SKILL, SourceKind.COMMAND):
        if source.trigger not in ("launch", "on-read") or _is_reported_by_another_rule(source, document):
            continue
        description = document.fields.get_text("description") or ""
        if re.match(_TODO_MARKER, description):
            message = f"This {source.kind}'s `description` is a placeholder. Say what it does and when to use it."
            yield Finding(source.path, document.fields.get_line_number("description"), message)
        elif not description.strip():
            fallback_description = format_fallback_description(document, source.kind)
            if source.text.endswith(f": {fallback_description}"):
                yield from _report_fallback_description(source, document, fallback_description)


def _is_reported_by_another_rule(source: Source, document: Document) -> bool:
    is_misspelled = any(key != "description" and key.lower() == "description" for key in document.fields.values)
    is_readme = source.path.lower().endswith("/readme.md")
    return is_misspelled or is_readme or has_unreadable_front_matter(document)


def _report_fallback_description(source: Source, document: Document, fallback_description: str) -> Iterator[Finding]:
    """Yield at most one finding for a skill or command that is listed with its first line as the description."""
    excerpt = mask_secrets(fallback_description.replace("&lt;", "<").replace("&gt;", ">")).replace("`", "")
    if len(excerpt) > _MAX_EXCERPT_CHARACTERS:
        excerpt = excerpt[:_MAX_EXCERPT_CHARACTERS] + "…"
    problem = f"This {source.kind} has no usable `description`, so the model sees only `{excerpt}`."
    if syntax_error := _find_description_syntax_error(document):
        line_number, advice = syntax_error
        yield Finding(source.path, line_number, f"{problem} {advice}.")
        return
    first_line = document.markdown.text.strip().partition("\n")[0]
    is_uninformative = _is_uninformative(first_line, source.name)
    # Users invoke commands, and skills whose first line is `/name`. The model need not know when to use those.
    is_user_invoked = source.kind is SourceKind.COMMAND or fallback_description.startswith("/")
    if is_user_invoked and not is_uninformative:
        return
    is_sentence = not is_uninformative and not first_line.startswith("#")
    advice = "Add one to the front matter that says what it does and when to use it."
    # A SKILL.md outside any `skills/` directory may be a document that other files refer to by path.
    is_outside_skills = source.kind is SourceKind.SKILL and "skills/" not in source.path and source.path != "SKILL.md"
    yield Finding(source.path, 1, f"{problem} {advice}", is_demoted=is_user_invoked or is_sentence or is_outside_skills)


def _find_description_syntax_error(document: Document) -> tuple[int, str] | None:
    """Return the line number and advice for a `description` that is present but that Claude Code cannot read."""
    if isinstance(document.fields.values.get("description"), list | dict):
        return document.fields.get_line_number(
            "description"
        ), "YAML parses the value as a list or mapping, so put it in quotes"
    if document.front_matter_block and (
        match := re.search(r"(?m)^[\w-]+:.*description: *\S", document.front_matter_block.text)
    ):
        line_number = document.front_matter_block.first_line_number + document.front_matter_block.text.count(
            "\n", 0, match.start()
        )
        return line_number, "Start `description:` on its own line"
    return None


def _is_uninformative(first_line: str, name: str) -> bool:
    """Return whether `first_line` is markup or only repeats `name`, as `# Ship Command` does for `ship`."""
    uninformative_words = _extract_words(name) | _GENERIC_WORDS | {"skill"}
    return bool(re.match(_MARKUP, first_line)) or _extract_words(first_line) <= uninformative_words


def _extract_words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))


def check_long_description(context: Context, options: RuleOptions) -> Iterator[Finding]:
    launch_paths = {source.path for source in context.get_launch_sources()}
    truncated_paths = _find_truncated_description_paths(context)
    for source, document in context.iter_documents(*LISTED_KINDS):
        limit = options.get_limit(source.path)
        is_listed_in_full = source.trigger == "launch" and source.path not in truncated_paths
        if is_listed_in_full and source.may_exceed_tokens(limit) and source.token_count > limit:
            is_published, token_count = source.path not in launch_paths, source.token_count
            requests = "every request of anyone who installs it" if is_published else "every request"
            message = f"This {source.kind}'s listing line adds {token_count:,} tokens to {requests} (limit {limit:,})."
            yield Finding(
                source.path,
                document.fields.get_line_number("description"),
                f"{message} {_choose_shortening_advice(source.text)}",
                token_count=token_count,
                size=token_count,
                is_demoted=is_published or options.is_slightly_over_default(source.path, token_count),
            )


def _find_truncated_description_paths(context: Context) -> set[str]:
    """Return the paths of the files whose description Claude Code truncates. `lost-text` reports those."""
    return {
        diagnostic.span.path
        for diagnostic in context.get_diagnostics(TruncatedText)
        if diagnostic.code is TruncationCode.DESCRIPTION
    }


def _choose_shortening_advice(listing_line: str) -> str:
    """Return advice on how to shorten `listing_line`.

    The model selects an entry by its description alone, so the advice never moves selection criteria to the body.
    """
    description, separator, tools = listing_line.rpartition(" (Tools: ")
    if separator and len(tools) > len(description):
        return "Most of it is the list of `tools`: name a whole MCP server as `mcp__SERVER`, or use `disallowedTools`."
    if re.search(_EXAMPLE_DIALOGUE, listing_line):
        return "Replace the example dialogues with a sentence on when to use it."
    if (
        re.search(_TRIGGER_LIST_LABEL, listing_line)
        or len(re.findall(_QUOTED_PHRASE, listing_line)) >= _MIN_TRIGGER_PHRASES
    ):
        return "Keep one trigger phrase for each kind of request and delete the rest: they have no effect in the body."
    return "Keep what it does and when to use it, and move how it works to the body."
