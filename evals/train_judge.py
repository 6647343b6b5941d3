"""Trains the section classifier of `ctxlint slim`, and writes its weights to rules/judge.json.

    python evals/train_judge.py ../checkouts

It needs the `train` extra. The repositories in held_out.txt are never read.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from math import sqrt
from pathlib import Path
from typing import NamedTuple

from repositories import get_checkout_name, read_repository_names
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from ctxlint.agents import DEFAULT_AGENT
from ctxlint.model.document import Document
from ctxlint.parsers.outline import build_outline
from ctxlint.slim.classifier.features import Features, extract_features
from ctxlint.slim.classifier.model import BIAS, FILE_NAME, Model, compute_log_odds, serialize_model, to_probability
from ctxlint.slim.classifier.shape import ShapeAnalyzer
from ctxlint.slim.source_files import iter_section_nodes

EVALS_DIRECTORY = Path(__file__).parent
LABEL_FILES = ("sections.jsonl", "more_sections.jsonl")
MIN_REPOSITORY_COUNT = 3  # a feature in fewer repositories would overfit to their terminology
INVERSE_REGULARIZATION = 1.5
MIN_WEIGHTS = {"situational": 0.1, "procedure": 0.2, "about_a_place": 0.2}
FOLD_COUNT = 5


class TrainingExample(NamedTuple):
    repository: str
    features: Features
    label: str
    line_count: int


def iter_examples(checkout_directories: list[Path]) -> Iterator[TrainingExample]:
    held_out = set(read_repository_names(EVALS_DIRECTORY / "held_out.txt"))
    labels_by_file: dict[tuple[str, str], dict[int, str]] = {}
    for name in LABEL_FILES:
        for record in map(json.loads, (EVALS_DIRECTORY / "labels" / name).read_text().splitlines()):
            if record["repo"] not in held_out and record["label"] != "unsure":
                labels_by_file.setdefault((record["repo"], record["path"]), {})[record["start"]] = record["label"]
    for (repository, path), labels in labels_by_file.items():
        files = [
            file
            for directory in checkout_directories
            if (file := directory / get_checkout_name(repository) / path).is_file()
        ]
        if not files:
            raise SystemExit(f"{repository} has no checkout with {path}. Fetch both sets with evals/fetch.py")
        document = Document(DEFAULT_AGENT.get_dialect(), path, path, files[0].read_bytes())
        yield from _iter_document_examples(repository, document, labels)


def _iter_document_examples(repository: str, document: Document, labels: dict[int, str]) -> Iterator[TrainingExample]:
    markdown = document.markdown
    is_main = Path(document.path).name in ("CLAUDE.md", "AGENTS.md")
    for located_section in iter_section_nodes(build_outline(markdown), is_main):
        shape = ShapeAnalyzer(markdown).analyze(located_section.section)
        if shape.line_count and (label := labels.get(markdown.first_line_number + located_section.section.start)):
            yield TrainingExample(
                repository, extract_features(markdown, located_section, shape), label, shape.line_count
            )


def fit_weights(examples: list[TrainingExample], targets: list[bool], min_weight: float) -> Features:
    """Fit a logistic regression to `targets`, and return the weight of each feature.

    Each example is weighted by the square root of its line count. A feature named `KIND:NAME` is dropped if its
    absolute weight is below `min_weight`.
    """
    repository_counts = Counter(
        name for name, _ in {(name, example.repository) for example in examples for name in example.features}
    )
    feature_rows = [
        {name: value for name, value in example.features.items() if repository_counts[name] >= MIN_REPOSITORY_COUNT}
        for example in examples
    ]
    sample_weights = [sqrt(example.line_count) for example in examples]
    mean_weight = sum(sample_weights) / len(sample_weights)
    vectorizer = DictVectorizer()
    regression = LogisticRegression(C=INVERSE_REGULARIZATION, max_iter=2000, tol=1e-6)
    regression.fit(
        vectorizer.fit_transform(feature_rows),
        targets,
        sample_weight=[weight / mean_weight for weight in sample_weights],
    )
    coefficients = zip(vectorizer.feature_names_, regression.coef_[0], strict=True)
    retained_weights = {name: weight for name, weight in coefficients if abs(weight) >= min_weight or ":" not in name}
    return {
        name: round(float(weight), 2) for name, weight in {BIAS: regression.intercept_[0], **retained_weights}.items()
    }


def train_model(examples: list[TrainingExample]) -> Model:
    situational_examples = [example for example in examples if example.label != "always"]
    datasets = {
        "situational": (examples, [example.label != "always" for example in examples]),
        "procedure": (situational_examples, [example.label == "skill" for example in situational_examples]),
        "about_a_place": (situational_examples, [example.label == "scoped" for example in situational_examples]),
    }
    return Model(**{name: fit_weights(*dataset, MIN_WEIGHTS[name]) for name, dataset in datasets.items()})


def iter_folds(examples: list[TrainingExample]) -> Iterator[tuple[Model, list[TrainingExample]]]:
    """Yield the model of each cross-validation fold, with the examples of the repositories it was not trained on."""
    repositories = [example.repository for example in examples]
    for train_indices, test_indices in GroupKFold(FOLD_COUNT).split(examples, groups=repositories):
        yield train_model([examples[index] for index in train_indices]), [examples[index] for index in test_indices]


def print_threshold_metrics(examples: list[TrainingExample]) -> None:
    """Print the cross-validated precision and recall, by lines, at several confidence thresholds.

    They cover only the classifier. The planner's constraints then raise precision and lower recall.
    """
    predictions = [
        (to_probability(compute_log_odds(model.situational, example.features)), example)
        for model, test_examples in iter_folds(examples)
        for example in test_examples
    ]
    situational_line_count = sum(example.line_count for example in examples if example.label != "always")
    for threshold in (0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9):
        moved_examples = [example for confidence, example in predictions if confidence >= threshold]
        correct_line_count = sum(example.line_count for example in moved_examples if example.label != "always")
        precision = correct_line_count / sum(example.line_count for example in moved_examples)
        print(
            f"from {threshold:.2f}: precision {precision:.1%}, recall {correct_line_count / situational_line_count:.1%}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkouts", type=Path, nargs="+", help="the directories that evals/fetch.py wrote")
    examples = list(iter_examples(parser.parse_args().checkouts))
    print(f"{len(examples):,} sections of {len({example.repository for example in examples})} repositories")
    print_threshold_metrics(examples)
    text = json.dumps(serialize_model(train_model(examples)), ensure_ascii=False, indent=0, sort_keys=True)
    (EVALS_DIRECTORY.parent / "rules" / FILE_NAME).write_text(text + "\n", newline="\n")


if __name__ == "__main__":
    main()
