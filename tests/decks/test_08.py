import numpy as np
from pytest import approx

import cvlab

from ..lessons.claims import says
from ..lessons.test_08 import band_widths, best_degree, expected_best, inner_splits, losses

GIVEN = ["in three, for three jobs"]


@says(
    "The winner's validation error is optimistic",
    "The **optimism** is how far the winner's average validation error lies below its test error",
    "there is no choice, and the histograms agree",
    "The winner's validation error falls",
    "on the test rows it is no better than before",
    "More candidates give more optimism",
    "More validation rows shrink the optimism, but do not remove it",
)
def test_the_curse(deck):
    optimisms = []
    for values in deck.values("curse"):
        best_so_far, on_test = deck.lesson.contests(values["rows"])
        average = best_so_far[:, values["count"] - 1].mean()
        assert average == approx(expected_best(**values), abs=0.7) and on_test.mean() == approx(50, abs=1)
        optimisms.append(50 - average)
    alone, many, more, with_more_rows = optimisms
    assert alone == approx(0, abs=0.7) and 5 < with_more_rows < many < more


@says(
    "**training rows** (50%)",
    "**validation rows** (25%)",
    "**test rows** (25%)",
    "leaves the test rows alone",
    "It is low because these test rows happen to be easy to predict",
)
def test_the_protocol(deck):
    lesson = deck.lesson
    assert [values["step"] for values in deck.values("protocol")] == [1, 2, 3, 4]
    assert [len(part) / lesson.n for part in (lesson.train, lesson.validation, lesson.test)] == [0.5, 0.25, 0.25]
    assert not set(lesson.development) & set(lesson.test)
    rows = np.arange(lesson.n)
    everywhere = losses(lesson.x, lesson.y, rows, rows, lesson.chosen)
    assert everywhere[lesson.test].mean() < 0.8 * everywhere.mean()


@says(
    "CV picks the same degree more often",
    "The bands are alike",
    "With fewer test rows, both bands widen",
    "With more test rows, both bands narrow, however the model was chosen",
)
def test_the_bands(deck):
    stops = [deck.lesson.many_splits(values["test_share"]) for values in deck.values("steadier")]
    by_validation, by_cv = (np.bincount(column).max() for column in stops[0][0].T)
    assert by_cv > 1.5 * by_validation
    usual, fewer, more = (band_widths(estimates) for _, estimates in stops)
    assert usual[0] == approx(usual[1], rel=0.05)
    assert (fewer > 1.2 * usual).all() and (more < usual / 1.2).all()


@says(
    "the inner CV never sees them",
    "Other rows are the test rows, and the inner CV starts afresh without them",
    "The outer folds do not all choose the same degree",
)
def test_the_outer_folds(deck):
    lesson = deck.lesson
    folds = [lesson.outer[values["fold"] - 1] for values in deck.values("nested")]
    tested = np.concatenate([held for _, held in folds])
    assert len(set(tested)) == len(tested)
    chosen = [best_degree(lesson.x, lesson.y, inner_splits(rest)) for rest, _ in folds]
    for (rest, held), degree, readout in zip(folds, chosen, deck.readouts("nested"), strict=True):
        assert not set(rest) & set(held) and f"chooses degree {degree}." in readout
    assert chosen[-1] != chosen[-2]


@says("the lowest CV error averages 32%")
def test_the_lowest_cv_error(deck):
    assert round(deck.lesson.stump_errors(cvlab.kfold(40, 5)).min(axis=1).mean()) == 32
