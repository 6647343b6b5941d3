"""Loads and evaluates the classifier's three logistic regressions.

They predict whether a section is situational, whether it is a procedure, and whether it is about specific paths.
"""

import json
from functools import cache
from math import exp, fsum
from typing import NamedTuple

from ctxlint import rulebook
from ctxlint.slim.classifier.features import Features

FILE_NAME = "judge.json"
BIAS = "bias"


class Model(NamedTuple):
    """The weight of each feature in each question."""

    situational: Features
    procedure: Features
    about_a_place: Features


@cache
def load_model() -> Model:
    weights = json.loads(rulebook.read_rules_file(FILE_NAME))
    return Model(
        situational=weights["situational"], procedure=weights["procedure"], about_a_place=weights["about_a_place"]
    )


def serialize_model(model: Model) -> dict[str, Features]:
    """Return the JSON object that stores `model` in the file `FILE_NAME`."""
    return {"situational": model.situational, "procedure": model.procedure, "about_a_place": model.about_a_place}


def compute_log_odds(weights: Features, features: Features) -> float:
    # fsum gives the same sum in any order, and the order of a set differs from run to run.
    return weights[BIAS] + fsum([weights[name] * features[name] for name in features.keys() & weights.keys()])


def to_probability(odds: float) -> float:
    return 1 / (1 + exp(-max(min(odds, 30), -30)))
