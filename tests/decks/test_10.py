import numpy as np

from ..lessons.claims import says

GIVEN = []


@says(
    "Among close candidates, the winner is partly luck",
    "The rows are the same, but with other folds the linear classifier wins",
    "The best two now tie, while the baseline and the stump stay far behind",
)
def test_the_contest(deck):
    lesson = deck.lesson
    Ks = [values["K"] for values in deck.values("contest")]
    opening, other, last = (lesson.comparisons[K] for K in Ks)
    assert Ks[0] == 5, "the notes count the mistakes at this K"
    for K in Ks:
        held_out = np.concatenate([rows for _, rows in lesson.study.folds(lesson.development, K)])
        assert sorted(held_out) == sorted(lesson.development)
    assert opening.best != other.best == "linear classifier"

    best, runner_up, third = np.sort(last.errors)[:3]
    errors = dict(zip(last.values, last.errors))
    assert best == runner_up < third
    assert min(errors["baseline"], errors["stump"]) > best + 0.2


@says("which is still far below the baseline's error")
def test_the_interval_and_the_baseline(deck):
    report = deck.lesson.report
    assert report.interval[1] < report.baseline / 5
