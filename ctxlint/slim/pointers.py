"""Writes and recognizes pointers: the lines at launch that say when to read an extracted file."""

import re
from functools import lru_cache

from ctxlint.checks.pointers import iter_heading_pointers, match_pointer
from ctxlint.config.options import Config
from ctxlint.errors import CtxlintError
from ctxlint.filesystem import paths
from ctxlint.model.environment import ProjectEnvironment
from ctxlint.parsers.file_trees import resembles_tree_line
from ctxlint.slim.language import get_phrases
from ctxlint.slim.plan import Destination, Move
from ctxlint.slim.source_files import SectionNode, SourceFile
from ctxlint.slim.titles import get_full_title, get_parent_title, get_short_title, list_subsection_titles
from ctxlint.slim.topics import Topic, find_topic


def build_trigger(move: Move, config: Config) -> str:
    """Return the default opening words of the pointer for `move`."""
    triggers: dict[str, str] = get_phrases(move.file)["when"]
    if move.edit != "move":  # no heading above the pointer names its subject
        return triggers["titled"].format(title=get_short_title(move.file, move.section, config))
    section = move.section._replace(heading=get_short_title(move.file, move.section, config))
    topic = find_topic(SectionNode(section, ()), config)
    if topic is Topic.STRUCTURE and not any(map(resembles_tree_line, move.text.split("\n"))):
        return triggers["other"]
    return triggers.get(topic or "other", triggers["other"])


def validate_trigger(text: str, field_name: str) -> str:
    """Return the user's `text` on one line. Raise an error if it is unsafe in a memory file or in front matter."""
    text = " ".join(text.split())
    if not text.isprintable() or re.search(r"(?:^|[\s*_])@\S|---|<!--|^(?:#|```|~~~|<)", text):
        raise CtxlintError(
            f"{field_name} must not contain `---`, an HTML comment, a control character, or `@` outside backticks, "
            "nor start a heading, tag or code fence"
        )
    return text


def build_description(moves: list[Move], trigger: str, config: Config) -> str:
    """Return a skill's description: the user's `trigger`, or else the titles of `moves`."""
    phrases = get_phrases(moves[0].file)
    if trigger:
        return str(phrases["description"]).format(when=_trim(trigger))
    subjects = (
        ": ".join(filter(None, [get_parent_title(move, config), get_full_title(move)]))
        + _format_subsections(move, config)
        for move in moves
    )
    return str(phrases["summary"]).format(subject=phrases["comma"].join(subjects))


def format_pointer_path(environment: ProjectEnvironment, destination: Destination) -> str:
    if not destination.root.is_user_scope:
        return paths.make_relative(destination.path, destination.root.directory)
    if paths.is_inside(destination.path, environment.host_paths.home):
        return f"~/{paths.make_relative(destination.path, environment.host_paths.home)}"
    return paths.to_native(destination.path)


def format_pointer(environment: ProjectEnvironment, destination: Destination, move: Move, config: Config) -> str:
    return str(get_phrases(move.file)["line"]).format(
        when=_trim(destination.when),
        path=format_pointer_path(environment, destination),
        details=_format_subsections(move, config),
    )


def _format_subsections(move: Move, config: Config) -> str:
    phrases, titles = get_phrases(move.file), list_subsection_titles(move, config)
    return str(phrases["details"]).format(titles=phrases["comma"].join(titles)) if titles else ""


def _trim(trigger: str) -> str:
    return trigger.strip().rstrip(",.，。、:：")


@lru_cache(maxsize=64)
def find_pointers(file: SourceFile) -> dict[int, str]:
    """Return the path in each pointer of `file`, by line index: below a heading, or in a `ctxlint: index` section."""
    markdown = file.document.markdown
    pointers = dict(iter_heading_pointers(markdown)) if file.is_markdown else {}
    for section, _ in file.sections if "ctxlint" in markdown.text else []:
        if section.start == file.protection.index_line_index:
            blocks = markdown.get_blocks_between(section.body_start, section.intro_end)
            pointers |= {block.start: path for block in blocks if (path := match_pointer(block))}
    return pointers
