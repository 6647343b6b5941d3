"""Estimates which sections few sessions need. evals/train_judge.py learns the weights.

`features.py` describes a section by its `terms.py` and its `shape.py`, `model.py` scores the features, and
`sections.py` combines the scores of a section and its subsections.
"""
