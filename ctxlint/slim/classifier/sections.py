"""Gives each section of a file a confidence, a kind of destination and a reason."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ctxlint.config.options import Config
from ctxlint.parsers.excerpts import CacheLookup
from ctxlint.slim.classifier.features import extract_features
from ctxlint.slim.classifier.model import compute_log_odds, load_model, to_probability
from ctxlint.slim.classifier.shape import Shape, ShapeAnalyzer, Trait
from ctxlint.slim.plan import DestinationKind
from ctxlint.slim.source_files import SectionNode, SourceFile
from ctxlint.slim.topics import PROCEDURES, Topic, find_topic

_CONFIGURED_LOG_ODDS = 5.0  # of a section whose heading has one of the user's own words
_MIN_SCOPE_LOG_ODDS = -1.0  # from here, a section becomes a rule if a scope is found for it
_PATH_IN_HEADING = r"[`(（][\w.-]+/|\*\.\w"  # `web/` or *.sql
_REASON_BY_TOPIC = {
    Topic.TROUBLESHOOTING: "troubleshooting is needed only when something fails",
    Topic.RELEASE: "releases and deployments are occasional tasks",
    Topic.MIGRATION: "migrations and upgrades are occasional tasks",
    Topic.EXTENDING: "a procedure for adding something is needed only when adding one",
    Topic.REVIEW: "a review procedure is needed only during a review",
    Topic.SETUP: "setup and configuration are looked up when needed",
}
_REASON_BY_TRAIT = {
    Trait.TREE: "a long directory tree goes stale, and the model can list the files",
    Trait.TABLE: "a table is looked up, not followed in every session",
    Trait.PATH_ENTRY: "an inventory of files is looked up, not followed in every session",
    Trait.CODE: "it is mostly code examples, which are needed only for its subject",
    Trait.SHELL: "its commands are needed only for its subject",
}


class _Scores(NamedTuple):
    """The log odds for the text between one heading and the next."""

    line_count: int
    situational: float
    procedure: float
    about_a_place: float


class SectionClassifier:
    def __init__(self, file: SourceFile, config: Config, get_or_compute: CacheLookup) -> None:
        self._file, self._config, self._get_or_compute = file, config, get_or_compute
        self._nodes = {node.section.start: node for node in file.sections}
        analyzer = ShapeAnalyzer(file.document.markdown)
        self._get_shape = cache(lambda start: analyzer.analyze(self._nodes[start].section))
        self._get_scores = cache(self._load_scores)

    def list_subtree(self, node: SectionNode) -> list[SectionNode]:
        return [self._nodes[section.start] for section in node.section.iter_sections()]

    def get_shape(self, node: SectionNode) -> Shape:
        """Return the shape of the text of `node` without its subsections."""
        return self._get_shape(node.section.start)

    def _load_scores(self, start: int) -> _Scores:
        """The scores depend only on the text and the headings above it, so they are cached between runs."""
        node, markdown = self._nodes[start], self._file.document.markdown

        def compute_scores(_: str) -> _Scores:
            shape, model = self.get_shape(node), load_model()
            features = extract_features(markdown, node, shape)
            weights = (model.situational, model.procedure, model.about_a_place)
            return _Scores(shape.line_count, *(compute_log_odds(each, features) for each in weights))

        key = repr([[parent.heading for parent in node.parents], markdown.lines[start : node.section.intro_end]])
        scores = _Scores(*self._get_or_compute("scores of a section", key, compute_scores))
        return scores._replace(situational=_CONFIGURED_LOG_ODDS) if self.find_configured_topic(node) else scores

    def _list_scores(self, node: SectionNode) -> list[_Scores]:
        return [self._get_scores(section.start) for section in node.section.iter_sections()]

    def _compute_mean(self, node: SectionNode, get_value: Callable[[_Scores], float]) -> float:
        """Return the mean of `get_value` over `node` and its subsections, weighted by line count."""
        all_scores = self._list_scores(node)
        line_count = sum(scores.line_count for scores in all_scores)
        return sum(get_value(scores) * scores.line_count for scores in all_scores) / max(line_count, 1)

    def get_confidence(self, node: SectionNode) -> float:
        """Return the probability that few sessions need `node`."""
        return to_probability(self._compute_mean(node, lambda scores: scores.situational))

    def get_share_below(self, node: SectionNode, confidence: float) -> float:
        """Return the share of the lines of `node` that are in subsections with less than `confidence`."""
        return self._compute_mean(node, lambda scores: to_probability(scores.situational) < confidence)

    def find_configured_topic(self, node: SectionNode) -> str | None:
        """Return the word list to which the configuration adds a word of this heading, or of one above it."""
        names = (name for name in (*Topic, "skill", "reference") if name in self._config.extra_words)
        titles = [section.title for section in (node.section, *node.parents)]
        return next(
            (name for name in names if any(map(self._config.get_extra_word_matcher(name).find_longest_term, titles))),
            None,
        )

    def get_destination_kind(self, node: SectionNode) -> DestinationKind:
        if topic := self.find_configured_topic(node):
            return "skill" if topic in (*PROCEDURES, Topic.SETUP, "skill") else "doc"
        if (
            self._compute_mean(node, lambda scores: scores.procedure) > 0
            or find_topic(node, self._config) in PROCEDURES
        ):
            return "skill"
        is_about_directory = self._compute_mean(node, lambda scores: scores.about_a_place) > _MIN_SCOPE_LOG_ODDS
        return "rule" if is_about_directory or re.search(_PATH_IN_HEADING, node.section.heading) else "doc"

    def get_reason(self, node: SectionNode) -> str:
        if (topic := find_topic(node, self._config)) in _REASON_BY_TOPIC:
            return _REASON_BY_TOPIC[topic]
        if self.get_destination_kind(node) == "skill":
            return "a procedure is needed only when it is carried out"
        shapes = [self.get_shape(each) for each in self.list_subtree(node)]
        line_count = sum(shape.line_count for shape in shapes)
        for trait, reason in _REASON_BY_TRAIT.items():
            if sum(shape.traits[trait] for shape in shapes) >= max(line_count / 2, 1):
                return reason
        return "it is background, which is needed only for its subject"
