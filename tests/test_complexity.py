"""Limits the cyclomatic complexity of the source."""

from radon.complexity import cc_visit
from support import ROOT


def test_no_function_exceeds_complexity_20_and_at_most_4_percent_exceed_10():
    scores = {
        f"{path.relative_to(ROOT)}:{block.name}": block.complexity
        for path in ROOT.glob("ctxlint/**/*.py")
        for block in cc_visit(path.read_text())
        if block.letter != "C"  # a class is scored by its methods
    }
    assert [name for name, score in scores.items() if score > 20] == []
    assert sum(score > 10 for score in scores.values()) <= 0.04 * len(scores)
