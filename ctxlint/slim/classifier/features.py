"""Builds the feature vector of a section, for both training and scoring.

The features depend only on the section's own text and its parent headings. Moving one section therefore changes no
other section's score, and a second run moves nothing.
"""

from math import log1p, sqrt

from ctxlint.config.options import DEFAULT_CONFIG
from ctxlint.parsers.markdown import Markdown
from ctxlint.slim.classifier.shape import Shape, Trait
from ctxlint.slim.classifier.terms import extract_terms
from ctxlint.slim.source_files import SectionNode

type Features = dict[str, float]
# How far each group of features may pull. The values are those that did best in cross-validation.
_TERM_SCALES = {"heading": 1.0, "parents": 0.7, "prose": 1.5, "openings": 0.7, "code": 0.7}
_SHAPE_SCALE, _OCCASION_SCALE = 0.5, 2.0
_COLUMNS_PER_LINE = 100
_LONG_THRESHOLD = log1p(15)  # lines: a short tree is a map, and a long one an inventory
_HEADING_LISTS = (
    *("always", "commands", "rules", "stay", "structure", "testing", "design", "reference", "doc"),
    *("extending", "migration", "release", "review", "setup", "skill", "troubleshooting"),
)
_OCCASIONS = ("troubleshooting", "release", "migration", "extending", "doc")


def extract_features(markdown: Markdown, node: SectionNode, shape: Shape) -> Features:
    measures = _extract_shape_features(shape) | {"depth": len(node.parents) / 2}
    lists = _extract_heading_features(node)
    # Sample code under a heading about conventions shows the convention.
    if any(lists[f"{where} in {name}"] for where in ("heading", "parents") for name in ("always", "rules")):
        measures["samples of a convention"] = log1p(shape.traits[Trait.CODE])
    features = {name: value * _SHAPE_SCALE for name, value in measures.items() if value}
    features |= {name: value for name, value in lists.items() if value}
    if any(lists[f"heading in {name}"] for name in _OCCASIONS):
        features["heading names an occasion"] = _OCCASION_SCALE
    for group, stems in extract_terms(markdown, node.section, list(node.parents)).items():
        features |= {f"{group}:{stem}": _TERM_SCALES[group] / sqrt(len(stems)) for stem in stems}
    return features


def _extract_shape_features(shape: Shape) -> Features:
    """Counts are on a log scale."""
    measures = {"lines": log1p(shape.line_count), "columns": log1p(shape.column_count / _COLUMNS_PER_LINE)}
    for trait, count in shape.traits.items():
        measures[f"{trait} share"] = count / shape.line_count
        measures[f"{trait} count"] = log1p(count)
    for trait in (Trait.TREE, Trait.TABLE, Trait.CODE, Trait.PATH_ENTRY, Trait.NAME_ENTRY):
        measures[f"long {trait}"] = 2 * max(log1p(shape.traits[trait]) - _LONG_THRESHOLD, 0)
    return measures


def _extract_heading_features(node: SectionNode) -> Features:
    features = {}
    for name in _HEADING_LISTS:
        words = DEFAULT_CONFIG.get_word_matcher(name)
        features[f"heading in {name}"] = 1.0 if words.find_longest_term(node.section.title) else 0.0
        features[f"parents in {name}"] = (
            1.0 if any(words.find_longest_term(parent.title) for parent in node.parents) else 0.0
        )
    return features
