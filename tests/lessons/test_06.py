import numpy as np
import pytest
from scipy.stats import binom

import cvlab

from ..numerics import oracles
from ..puzzle_oracle import verdicts
from .lesson import assert_quotes, assert_reads

MISTAKES = {
    "mistakes_on_a_line": ["0", "3 / 6", "2"],
    "neighbour_loo": [("np.inf", "0"), ("!=", "=="), ("np.mean", "np.sum")],
    "stump_mistakes": [
        ("in X.T", "in X.T[:1]"),
        ("minority(y[x <= cut]) + minority(y[x > cut])", "np.sum(y != (x > cut))"),
        ("for cut in x)", "for cut in x) / len(y)"),
    ],
}
OTHER_ANSWERS = {
    "mistakes_on_a_line": 'sum(leave_each_out(lambda: KNN(1), np.c_[[1, 2, 4, 7, 9, 14]], np.r_[list("aabbaa")])[1])',
    "stump_mistakes": "lambda X, y: min(sum(y != ((x > c) ^ f)) for x in X.T for c in x for f in (0, 1))",
}


def wrong(X, y):
    """The letters that the stump and 1-NN get wrong, under every possible tie rule."""
    by_model = verdicts(X, y)
    assert all(len(possible) == 1 for model in by_model for possible in model)
    return [
        "".join(c for c, possible, label in zip("ABCDEFGHIJ", model, y) if label not in possible) for model in by_model
    ]


def test_quotes(lesson):
    first, second, scores = wrong(*lesson.first), wrong(*lesson.second), lesson.scores
    assert (first, second) == (["H", "ABEFHIJ"], ["EFIJ", ""])
    answers = [
        lesson.quiz[f"{puzzle}_{name}"].answer for puzzle in ("first", "second") for name in ("stump", "neighbour")
    ]
    assert answers == [str(len(letters)) for letters in first + second]
    training = np.sum(cvlab.Stump().fit(*lesson.second).predict(lesson.second[0]) != lesson.second[1])
    assert_quotes(
        lesson.prose(),
        f"with {answers[0]} mistake against {answers[1]}",
        f"with {answers[3]} mistakes against {answers[2]}",
        f"you would have said {training}",
        f"{len(lesson.species)} penguins",
        f"from {scores['1-NN']:.1%} to {scores['1-NN, standardised']:.1%}",
        f"just {219 * (scores['stump'] - scores['1-NN, standardised']):.0f} birds",
        given="14 50 49 0% 50% 100%",
    )
    assert scores["stump"] < scores["1-NN"] and cvlab.Stump().fit(lesson.birds, lesson.species).feature_ == 0


def test_the_stump_changes_feature(lesson):
    assert [lesson.worked["second", "stump"][0][i].feature_ for i in (4, 5, 8, 9)] == [1, 1, 0, 0]
    assert {model.threshold_ for model in lesson.worked["first", "stump"][0]} == {3.5}


def test_the_stepper_starts_with_no_answer_and_keeps_the_tally(lesson):
    assert_reads(lesson.step_through.at())
    assert_reads(lesson.step_through.at(puzzle="first", i="F"), 0, 6, 1, 4, 6)
    assert "stump: wrong about E" in lesson.step_through.at(puzzle="second", i="E")


@pytest.mark.parametrize(("point", "across", "flip", "letters"), [(0, 0, 1, ["A", "AB"]), (3, 3, 0, ["D", "DFH"])])
def test_tampering(lesson, point, across, flip, letters):
    X, y = (part.copy() for part in lesson.third)
    X[point, 0], y[point] = X[point, 0] + across, y[point] ^ flip
    for oracle, wanted in zip([oracles.stump, lambda *data: oracles.knn(*data, 1)], letters):
        guesses = [oracle(X[rest], y[rest], X[held])[0] for rest, held in cvlab.leave_one_out(10)]
        assert "".join(np.array(list("ABCDEFGHIJ"))[guesses != y]) == wanted
    readout = lesson.tamper.at(i="ABCD"[point], across=across, flip=flip)
    assert_reads(readout, *X[point], len(letters[0]), 10, 1, len(letters[1]), 10)


def test_the_majority_vote_on_any_balanced_labels():
    for seed in range(20):
        y = np.random.default_rng(seed).permutation(100) % 2
        for splits, error in (cvlab.leave_one_out(100), 1), (cvlab.kfold(100, stratify=y, seed=seed), 0.5):
            assert cvlab.cross_validate(cvlab.Majority(), 0 * y, y, splits).error == error


def test_leave_one_out_is_right_on_average_over_random_labels():
    labels, splits = np.arange(100) < np.arange(101)[:, None], cvlab.leave_one_out(100)
    errors = [cvlab.cross_validate(cvlab.Majority(), 0 * y, y, splits).error for y in labels]
    assert binom.pmf(range(101), 100, 0.5) @ errors == pytest.approx(0.5)
