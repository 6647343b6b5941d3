"""Classifies a section's broad subject by the words of its heading."""

import re
from enum import StrEnum

from ctxlint.config.options import Config
from ctxlint.slim.source_files import SectionNode


class Topic(StrEnum):
    """Each value is the name of a list in rules/words/. The first that fits a heading wins."""

    TROUBLESHOOTING = "troubleshooting"
    EXTENDING = "extending"
    RELEASE = "release"
    MIGRATION = "migration"
    REVIEW = "review"
    TESTING = "testing"
    STRUCTURE = "structure"
    SETUP = "setup"
    HISTORY = "doc"
    DESIGN = "design"


PROCEDURES = (Topic.TROUBLESHOOTING, Topic.EXTENDING, Topic.RELEASE, Topic.MIGRATION, Topic.REVIEW)


def find_topic(node: SectionNode, config: Config) -> Topic | None:
    """A section with no topic of its own has that of the nearest heading above it."""
    for section in (node.section, *reversed(node.parents)):
        for topic in Topic:
            if config.get_word_matcher(topic).find_longest_term(section.title):
                return topic
    return None


def is_generic_title(title: str, config: Config) -> bool:
    """Whether a title such as "Advanced features" could stand over any text."""
    rest = " ".join(title.lower().replace("-", " ").split())
    while word := config.get_word_matcher("generic").find_longest_term(rest):
        shorter = re.sub(rf"(?<![a-z]){re.escape(word)}(?![a-z])", " ", rest)
        rest = shorter if shorter != rest else ""
    return not re.search(r"[^\W\d_]{2}", rest)
