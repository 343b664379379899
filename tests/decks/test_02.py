import numpy as np
from pytest import approx

import cvlab

from ..lessons.claims import says
from ..lessons.test_02 import MPG, POWER, N, counts, kfold_runs, pooled, subsampling_sd

GIVEN = ["30 cars", "10-fold CV", "usual choice is $K = 5$ or $K = 10$", "usual choice is $\\alpha = 0.1$"]


@says("Most of the curve shifts only a little, but the fold error jumps")
def test_another_fold(deck):
    before, after = deck.values("folds")[:2]
    assert before["K"] == after["K"]
    _, models, _, result = deck.lesson.fold_fits(after["K"])
    i, j = before["fold"] - 1, after["fold"] - 1
    shift = models[j].predict(deck.lesson.x_few) - models[i].predict(deck.lesson.x_few)
    assert abs(shift).mean() < 0.25 * deck.lesson.y_few.std()
    assert result.fold_errors[j] > 3 * result.fold_errors[i]


@says("a hold-out in halves, done both ways round", "Each fold is now a single car", "This is leave-one-out")
def test_the_fewest_folds_and_the_most(deck):
    fewest, most = (deck.lesson.fold_fits(values["K"])[0] for values in deck.values("folds")[2:])
    first, second = fewest
    assert np.shape(first) == (2, 15) and np.array_equal(first, second[::-1])
    assert [list(held) for _, held in most] == [[row] for row in range(30)]


@says(
    "| Hold-out in halves | 1 | half | half |\n| 10-fold | 10 | 90% | all |\n| LOO | $n$ | $n - 1$ rows | all |",
    "the parabola's CV error is 19.15 by 10-fold CV, and 19.25 by LOO",
)
def test_the_table_of_methods():
    halves, ten, loo = cvlab.holdout(N, 0.5), cvlab.kfold(N, 10), cvlab.leave_one_out(N)
    for splits, fits, trained, scored in (halves, 1, N / 2, 0.5), (ten, 10, 0.9 * N, 1), (loo, N, N - 1, 1):
        assert len(splits) == fits and np.mean(counts(splits) > 0) == scored
        assert np.mean([len(train) for train, _ in splits]) == approx(trained)
    assert [pooled(POWER, MPG, splits) for splits in (ten, loo)] == approx([19.15, 19.25], abs=0.005)


@says("The K-fold dots spread out, but are still closer together than those of subsampling")
def test_fewer_folds(deck):
    _, before, after = deck.values("methods")
    assert 2 * kfold_runs(before["K"]).std() < kfold_runs(after["K"]).std()
    assert kfold_runs(after["K"]).std() < subsampling_sd(after["repeats"], after["alpha"])


@says("the standard deviation (sd) of its dots is 5.47", "some cars are still not scored")
def test_more_repeats(deck):
    first, _, last = deck.values("repeats")
    assert first["repeats"] == 1 and "5.47 for subsampling" in deck.readouts("repeats")[0]
    assert np.mean(counts(cvlab.subsample(N, last["alpha"], repeats=last["repeats"])) == 0) > 0.1


@says("count the fits for 6 degrees and 5 folds. It is 31, with the final fit")
def test_the_number_of_fits(deck):
    assert 6 * len(cvlab.kfold(N, 5)) + 1 == deck.lesson.quiz["number_of_fits"].right == 31
