import re
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, LeaveOneOut, ShuffleSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import cvlab

from .claims import assert_reads, says

RETURN_IN_LOOP = ("    return total", "        return total")
FOLD_MEANS = ("np.sum", "np.mean")
NO_DIVISION = (" / len(y)", "")
FILL_IN = (
    *("total = 0", "guesses = np.zeros(len(y))"),
    *("total += np.sum(misses**2)", "guesses[held_out] = model.predict(x[held_out])"),
    *("total / len(y)", "np.mean((y - guesses) ** 2)"),
)
APPEND = (
    *("total = 0", "guesses = []"),
    *("total += np.sum(misses**2)", "guesses.extend(model.predict(x[held_out]))"),
    *("total / len(y)", "np.mean((y - guesses) ** 2)"),
)
ON_TRAINING_ROWS = ("[held_out]", "[~held_out]")
MISTAKES = {
    "number_of_fits": ["6 * 5", "6 + 1", "6 * (5 + 1)", "6 * 5 + 5", "6 * 100 + 1", "6 * 100"],
    "pooled_error": [
        "lambda errors, sizes: np.mean(errors)",
        (" / np.sum(fold_sizes)", ""),
        ("np.sum(fold_sizes)", "len(fold_sizes)"),
        ("fold_sizes * ", ""),
        ("* fold_errors", "* fold_errors**2"),
        ("np.sum(fold_sizes * fold_errors)", "fold_sizes[0] * fold_errors[0]"),
    ],
    "cv_error": [
        (*FOLD_MEANS, "len(y)", "len(set(kappa))"),
        NO_DIVISION,
        ("len(y)", "len(set(kappa))"),
        (*FOLD_MEANS, *NO_DIVISION),
        FOLD_MEANS,
        RETURN_IN_LOOP,
        (*RETURN_IN_LOOP, *FOLD_MEANS, *NO_DIVISION),
        (*RETURN_IN_LOOP, *FILL_IN),
        ("+=", "="),
        ("+=", "=", *FOLD_MEANS, *NO_DIVISION),
        ("np.unique(kappa)", "range(1, kappa.max() + 1)"),
        ("np.unique(kappa)", "range(kappa.max())"),
        ("np.unique(kappa)", "np.unique(kappa)[:5]"),
        APPEND,
        (*ON_TRAINING_ROWS, "len(y)", "(len(y) * kappa.max())"),
        ON_TRAINING_ROWS,
        ("[~held_out]", ""),
        ("~held_out", "held_out"),
        ("Polynomial(1)", "Polynomial(2)"),
        ("misses**2", "misses"),
        ("misses**2", "abs(misses)"),
        ("(misses**2)", "(misses) ** 2"),
        ("total / len(y)", "np.sqrt(total / len(y))"),
    ],
    "loo_error": [
        ("(1 - h)", "1"),
        ("(1 - h)", "np.sqrt(1 - h)"),
        ("- h)", "- h.mean())"),
        (", axis=1", ""),
        ("np.sum", "np.mean"),
        ("1 - h", "1 + h"),
        ("/ (1 - h)", "* (1 - h)"),
        ("(1 - h)", "h"),
        ("np.mean", "np.sum"),
        ("misses**2", "misses"),
        ("(misses**2)", "(misses) ** 2"),
        ("misses**2", "abs(misses)"),
        ("np.mean(misses**2)", "np.sqrt(np.mean(misses**2))"),
        ("np.mean(misses**2)", "misses[0] ** 2"),
        ("np.mean(misses**2)", "misses[0] ** 2 / len(y)"),
        "lambda A, y: cvlab.cross_validate(cvlab.LeastSquares(), A, y, cvlab.leave_one_out(len(y))).error",
    ],
}
OTHER_ANSWERS = {
    "number_of_fits": ["31.0"],
    "pooled_error": ["lambda errors, sizes: np.average(errors, weights=sizes)"],
    "cv_error": [
        "lambda x, y, k: np.mean([(y[i] - np.polyval(np.polyfit(x[k != k[i]], y[k != k[i]], 1), x[i])) ** 2 "
        "for i in range(len(y))])",
        "lambda x, y, k: cvlab.cross_validate(Polynomial(1), x, y, "
        "[(np.flatnonzero(k != j), np.flatnonzero(k == j)) for j in set(k)]).error",
    ],
    "loo_error": [
        "lambda A, y: np.mean([(y[i] - A[i] @ np.linalg.lstsq(np.delete(A, i, 0), np.delete(y, i))[0]) ** 2 "
        "for i in range(len(y))])",
        "lambda A, y: np.mean(((y - (H := A @ np.linalg.inv(A.T @ A) @ A.T) @ y) / (1 - np.diag(H))) ** 2)",
    ],
}


def fresh_fold_errors(rng):
    K = rng.integers(2, 12)
    return rng.exponential(size=K), rng.integers(1, 30, size=K)


def fresh_folds(rng):
    sizes = rng.integers(3, 9, size=rng.integers(2, 8))
    kappa = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return *rng.normal(size=(2, len(kappa))), kappa


def fresh_matrix(rng):
    n = rng.integers(7, 14)
    return rng.normal(size=(n, rng.integers(2, 5))), rng.normal(size=n)


FRESH_CASES = {"pooled_error": fresh_fold_errors, "cv_error": fresh_folds, "loo_error": fresh_matrix}
OTHER_DATA = [
    """
from sklearn.datasets import load_diabetes

table, y = load_diabetes(return_X_y=True)
x = table[:, 2]
x_name = "body mass index"
y_name = "progress of the disease"
"""
]
GIVEN = [
    # Settings.
    *("`Polynomial(2)`", "`Polynomial(1)`", "30 cars", "keep the first 30", "fitting 30 times", "At $K = 5$"),
    *("Set $K = 2$", "Set $K = 30$", "10-fold CV", "5-fold CV", "usual choice is $K = 5$ or $K = 10$"),
    *("usual choice is $\\alpha = 0.1$", "α = 0.1 and 10 repeats", "Lower $K$ to 2, and then raise it to 20"),
    *("repeats to 1, which is a plain hold-out. Then try 4, and 16", "6 degrees", "on 100 rows", "numbered from 0"),
    *("five rows with the targets 0, 0, 0, 0 and 10. The first three make one fold, and the last two", "we add 1"),
    *("folds from 0, as Python does", "number them from 1", "the car with 90 hp", "numbers $1, x_i, x_i^2$"),
    # Wording.
    *("hold-out in halves", "two ways", "Three methods", "three methods", "four steps", "Step 1", "Step 2", "Step 3"),
    *("Step 4", "By step 2", "is never held out, held out once"),
    # The polls' options.
    "Once to train, four times to validate\nFour times to train, once to validate",
]
CARS = cvlab.datasets.auto()
POWER = CARS.column("horsepower")
MPG = CARS.y
N = len(MPG)
PUBLISHED = [24.23151, 19.24821, 19.33498, 19.42443, 19.03321, 18.97864, 18.83305, 18.96115, 19.06863, 19.49093]


def few_cars(seed):
    rows = np.random.default_rng(seed).permutation(N)[:30]
    return POWER[rows], MPG[rows]


def misses(x, y, train, held):
    """A parabola's misses, without cvlab."""
    return y[held] - np.polyval(np.polyfit(x[train], y[train], 2), x[held])


def fold_errors(x, y, splits):
    return np.array([np.mean(misses(x, y, *split) ** 2) for split in splits])


def pooled(x, y, splits):
    return np.mean(np.concatenate([misses(x, y, *split) for split in splits]) ** 2)


def residuals_and_loo_misses(x, y):
    rows = np.arange(len(y))
    return misses(x, y, rows, rows), np.array([misses(x, y, rows != i, i) for i in rows])


def counts(splits, side=1):
    """How often each row is on the training side (0) or the validation side (1)."""
    return np.bincount(np.concatenate([split[side] for split in splits]), minlength=splits.n)


@cache
def kfold_runs(K, first_seed=0):
    return np.array([pooled(POWER, MPG, cvlab.kfold(N, K, seed=first_seed + run)) for run in range(50)])


@cache
def subsampling_runs(alpha, first_seed=0):
    """Run × split."""
    runs = (cvlab.subsample(N, alpha, repeats=16, seed=first_seed + run) for run in range(50))
    return np.array([fold_errors(POWER, MPG, splits) for splits in runs])


def subsampling_sd(repeats, alpha=0.1, first_seed=0):
    return subsampling_runs(alpha, first_seed)[:, :repeats].mean(axis=1).std()


def results(lesson):
    x, y = few_cars(0)
    five = list(KFold(5).split(x))
    errors = fold_errors(x, y, five)
    [shared] = {len(np.intersect1d(a, b)) for (a, _), (b, _) in combinations(five, 2)}
    residuals, loo = residuals_and_loo_misses(x, y)
    h = 1 - residuals / loo
    top = x.argmax()
    [winner] = {np.argmin(curve) + 1 for curve in lesson.kfold_curves}
    lesson.three_methods.at()
    [fits] = {lesson.three_methods.values[control] for control in ("K", "repeats")}
    share = np.mean([len(train) for train, _ in cvlab.kfold(N, 10)]) / N
    return [
        f"the {N} cars",
        f"With $K = {len(five)}$, the first {np.sum(lesson.kappa == 0)} rows make one fold, the next "
        f"{np.sum(lesson.kappa == 1)} make another",
        f"The fold error, which runs from {errors.min():.1f} to {errors.max():.1f}",
        f"an average over just {len(five[0][1])} cars",
        f"any two training sets share {shared} of their {len(five[0][0])} cars",
        f"It trains on {len(cvlab.kfold(30, 30)[0][0])} cars",
        f"With $K = 10$, each model trains on {share:.0%} of the rows",
        f"This took {len(lesson.validation_errors)} fits, each on about {len(lesson.ten_splits[0][0]) / N:.0%}",
        f"each make {fits} fits",
        f"each method {len(lesson.seeds)} times",
        f"we make {lesson.split_errors(0.1).shape[1]} splits in each run",
        f"The sd is {kfold_runs(10).std():.2f} for K-fold and {subsampling_sd(10):.2f} for subsampling",
        f"The sd falls from {subsampling_sd(1):.2f} to {subsampling_sd(4):.2f}, and then to {subsampling_sd(16):.2f}",
        f"With $\\alpha = 0.1$ and 10 repeats, that is $0.9^{{10}} = {(1 - 0.1) ** 10:.2f}$",
        f"We try {len(lesson.holdout_curves)} shuffles",
        f"all {len(lesson.kfold_curves)} runs of CV choose degree {winner}",
        f"Its leverage is only about {h[x == 90].item():.2f}",
        f"{loo[top]:.1f} against {residuals[top]:.1f}. The leverage is about {h[top]:.2f}",
    ]


def poll_answers(lesson):
    runs = [cvlab.kfold(n, 5, seed=seed) for n in (23, 30) for seed in range(10)]
    uses = {pair for splits in runs for pair in zip(counts(splits, 0), counts(splits, 1))}
    fixed = {(1, 4): "Once to train, four times to validate", (4, 1): "Four times to train, once to validate"}
    ratio = subsampling_sd(10) / kfold_runs(10).std()
    return {
        "times_used": fixed[uses.pop()] if len(uses) == 1 else "It depends on the shuffle",
        "same_cost": "10-fold CV" if ratio > 1.5 else "Subsampling" if ratio < 1 / 1.5 else "Both the same",
    }


# K-fold


@says(
    r"\mathrm{CV} = \frac1n \sum_{i=1}^n \ell\big(y_i,\ \hat f^{-\kappa(i)}(x_i)\big)",
    "`cvlab` gives the same number",
)
def test_the_formula_the_loop_and_cvlab_agree(lesson):
    x, y = few_cars(0)
    kappa = lesson.kappa
    formula = sum(misses(x, y, kappa != kappa[i], i) ** 2 for i in range(30)) / 30
    by_cvlab = cvlab.cross_validate(cvlab.Polynomial(2), x, y, lesson.five_folds).error
    assert [lesson.losses.mean(), by_cvlab] == approx([formula] * 2)
    assert lesson.loo_estimate == approx(PUBLISHED[1])


@says(
    "K-fold CV predicts every row once, with a model that was not trained on it. It takes K fits, and K is usually "
    "5 or 10.",
    "it is held out once, and it helps to train the other $K - 1$ models",
    "Every row does both jobs, but never for the same model",
    "trains the other four fits",
    "it is always in exactly one",
    "some folds have one row more than others",
    "Each of its $n$ models trains on $n - 1$ rows",
)
@pytest.mark.parametrize("K", [2, 5, 10, 23])
def test_every_row_takes_a_turn(K):
    for seed in range(10):
        splits = cvlab.kfold(23, K, seed=seed)
        assert len(splits) == K and set(counts(splits)) == {1} and set(counts(splits, 0)) == {K - 1}
        assert not any(set(train) & set(held) for train, held in splits)
        assert {23 - len(train) for train, _ in splits} == {23 // K, -(-23 // K)}


@says("The second is the same, with the halves swapped", "trains on half the rows and scores the other half")
def test_two_folds_are_a_holdout_both_ways(lesson):
    first, second = lesson.fold_fits(2)[0]
    assert np.array_equal(first, second[::-1]) and np.shape(first) == np.shape(cvlab.holdout(30)[0]) == (2, 15)


@says("the CV error is the fraction of the rows that get the wrong label")
def test_a_classifier(lesson):
    x, y = few_cars(0)
    result = cvlab.cross_validate(cvlab.KNN(1), x, y > 24, lesson.five_folds)
    assert result.error == approx(np.sum(result.predictions != (y > 24)[result.rows]) / 30)


@pytest.mark.parametrize(("K", "fold"), [(5, 1), (5, 3), (2, 2), (7, 7), (30, 30)])
def test_the_folds_readout(lesson, K, fold):
    x, y = few_cars(0)
    splits = list(KFold(K).split(x))
    train, held = splits[fold - 1]
    error = fold_errors(x, y, splits)[fold - 1]
    assert_reads(lesson.folds.at(K=K, fold=fold), fold, K, len(train), len(held), error, K, pooled(x, y, splits))
    lesson.folds.at()


def test_the_controls_that_the_browser_tests_move(lesson):
    assert next(iter(lesson.explorers)) == "folds"
    lesson.folds.at()
    assert list(lesson.folds.values.items()) == [("K", 5), ("fold", 1)]
    assert [len(options) for options in lesson.folds.frames.start.options.values()] == [29, 5]


@says("Most of the curve shifts only a little")
def test_fits_differ_little_and_fold_errors_a_lot():
    for seed in range(30):
        x, y = few_cars(seed)
        splits = list(KFold(5).split(x))
        fits = np.array([np.polyval(np.polyfit(x[train], y[train], 2), x) for train, _ in splits])
        errors = fold_errors(x, y, splits)
        assert np.median(fits.std(axis=0)) < 1.5 and errors.max() > 1.5 * errors.min()


# Pooling


@says(
    "| 0, 0, 0 | 0, 10 | 5 | 25, 25, 25 | 25 |\n| 0, 10 | 0, 0, 0 | 0 | 0, 100 | 50 |",
    "Pooling gives 175 / 5 = 35. Averaging the fold errors gives (25 + 50) / 2 = 37.5",
    "predicts the mean of its training targets. That is a polynomial of degree 0",
)
def test_the_five_rows(lesson):
    losses = (np.array([0, 0, 0, 0, 10]) - lesson.tiny.predictions) ** 2
    assert lesson.tiny.predictions == approx([5, 5, 5, 0, 0]) and losses == approx([25, 25, 25, 0, 100])
    assert lesson.tiny.fold_errors == approx([25, 50])
    assert [losses.sum(), lesson.tiny.error, lesson.tiny.fold_errors.mean()] == approx([175, 35, 37.5])


@says(
    r"\mathrm{CV} = \sum_{j=1}^K \frac{n_j}{n}\, e_j",
    "Averaging gives every fold the weight $1/K$, so a row in a small fold counts for more than a row in a large one",
    "pooling weights each fold by its share of the rows, $n_j / n$",
    "When the folds are equal, $n_j / n = 1/K$, and the answers agree",
    "With hundreds of rows the difference is slight",
    "The CV error pools all n losses. Averaging the fold errors gives the same number when the folds are equal.",
)
@pytest.mark.parametrize("K", [5, 8, 10])
def test_pooling_weights_the_folds_by_size(K):
    for seed in range(10):
        splits = cvlab.kfold(N, K, seed=seed)
        errors = fold_errors(POWER, MPG, splits)
        error = cvlab.cross_validate(cvlab.Polynomial(2), POWER, MPG, splits).error
        assert error == approx(pooled(POWER, MPG, splits))
        assert error == approx(sum(len(held) / N * e for (_, held), e in zip(splits, errors)))
        by_row = np.concatenate([misses(POWER, MPG, *split) ** 2 / (K * len(split[1])) for split in splits])
        assert errors.mean() == approx(by_row.sum()) == approx(error, rel=0.01)
        assert (errors.mean() == approx(error, rel=1e-9)) == (N % K == 0)


# The three methods


@says("All the validation sets have the same size, so pooling gives the same number")
def test_subsampling_by_hand(lesson):
    assert len({len(held) for _, held in lesson.ten_splits}) == 1
    assert np.mean(lesson.validation_errors) == approx(pooled(POWER, MPG, lesson.ten_splits))


@pytest.mark.parametrize(("K", "alpha", "repeats"), [(2, 0.2, 2), (20, 0.1, 1), (10, 0.1, 16), (10, 0.1, 10)])
def test_the_three_methods_readout(lesson, K, alpha, repeats):
    skipped = 100 * np.mean(counts(cvlab.subsample(N, alpha, repeats=repeats)) == 0)
    readout = lesson.three_methods.at(K=K, alpha=alpha, repeats=repeats)
    assert_reads(readout, kfold_runs(K).std(), subsampling_sd(repeats, alpha), skipped, K, repeats, N)
    lesson.three_methods.at()


@says(
    "Four times the repeats gives about half the spread",
    "They close in on the leave-one-out value",
    "Random subsampling lets you set α and the number of fits separately. It scores the rows unevenly, so at the same "
    "cost it usually varies more with the shuffle than 10-fold CV does.",
)
@pytest.mark.parametrize("first_seed", [0, 50, 100])
def test_spreads_over_reshuffles(first_seed):
    sd = {repeats: subsampling_sd(repeats, 0.1, first_seed) for repeats in (1, 4, 10, 16)}
    assert sd[10] > 10 * kfold_runs(10, first_seed).std()
    assert [sd[4] / sd[1], sd[16] / sd[4]] == approx([0.5, 0.5], abs=0.13)
    distance = {K: np.mean(abs(kfold_runs(K, first_seed) - PUBLISHED[1])) for K in (2, 10, 20)}
    assert distance[2] > distance[10] > distance[20]


@says(
    r"P(\text{a car is never held out}) = (1 - \alpha)^{\text{repeats}}",
    r"keeps a given car for training with probability $1 - \alpha$",
    "Subsampling skips about a third of the cars, and scores others more than once",
    "skip some cars and count others twice",
)
def test_how_many_rows_subsampling_skips():
    for alpha, repeats in (0.1, 1), (0.2, 3), (0.5, 4), (0.1, 10):
        times = np.array([counts(cvlab.subsample(N, alpha, repeats=repeats, seed=seed)) for seed in range(30)])
        assert np.mean(times == 0) == approx((1 - alpha) ** repeats, abs=0.015)
    assert np.mean(times == 0) == approx(1 / 3, abs=0.02) and np.mean(times == 2) > 0.1


@says(
    "The hardest tenth of the cars account for about half of the total loss",
    "A run that happens to skip the hard cars tends to give a low estimate",
    "A run that scores them several times tends to give a high one",
)
def test_the_hard_cars_decide_a_subsampling_estimate():
    losses = residuals_and_loo_misses(POWER, MPG)[1] ** 2
    hardest = np.argsort(losses)[-N // 10 :]
    assert losses[hardest].sum() / losses.sum() == approx(0.5, abs=0.05)
    scored = [counts(cvlab.subsample(N, 0.1, repeats=10, seed=seed))[hardest].sum() for seed in range(50)]
    assert np.corrcoef(scored, subsampling_runs(0.1)[:, :10].mean(axis=1))[0, 1] > 0.6


@says("A new shuffle changes only the training sets, and so changes the predictions only a little")
def test_a_new_shuffle_hardly_moves_the_predictions():
    runs = [cvlab.cross_validate(cvlab.Polynomial(2), POWER, MPG, cvlab.kfold(N, 10, seed=seed)) for seed in range(10)]
    by_row = np.array([run.predictions[np.argsort(run.rows)] for run in runs])
    assert by_row.std(axis=0).mean() < 0.05 * np.std(MPG - by_row[0])


@says("Leave-one-out is K = n. It does not depend on the shuffle, but it still depends on the data.")
def test_leave_one_out_varies_only_with_the_data():
    x, y = few_cars(0)
    reshuffled = [pooled(x, y, cvlab.kfold(30, 30, seed=seed)) for seed in range(5)]
    assert reshuffled == approx([pooled(x, y, cvlab.leave_one_out(30))] * 5)
    assert np.std([pooled(*few_cars(seed), cvlab.leave_one_out(30)) for seed in range(10)]) > 3


# Choosing a model


@says(
    "The CV curves lie much closer together",
    "a parabola is far better than a straight line, and that higher degrees gain little",
    "The hold-outs disagree about the best degree",
    "The curve is nearly flat after degree 2",
)
@pytest.mark.parametrize("first_seed", [0, 10, 20])
def test_curves_over_the_degree(lesson, first_seed):
    seeds = range(first_seed, first_seed + 10)
    halves = np.array([lesson.errors_by_degree(cvlab.holdout(N, seed=seed)) for seed in seeds])
    tens = np.array([lesson.errors_by_degree(cvlab.kfold(N, 10, seed=seed)) for seed in seeds])
    assert np.ptp(halves[:, 1]) > 5 * np.ptp(tens[:, 1]) and len(set(halves.argmin(axis=1))) > 2
    assert (tens[:, 0] > tens[:, 1] + 4).all() and (tens.min(axis=1) > tens[:, 1] - 1).all()
    assert np.ptp(tens.mean(axis=0)[1:]) < 1.5


def test_the_description_of_the_curves(lesson):
    halves = [pooled(POWER, MPG, cvlab.holdout(N, seed=seed)) for seed in range(10)]
    tens = kfold_runs(10)[:10]
    assert_reads(lesson.pictures[2].readout, 2, min(halves), max(halves), 10, min(tens), max(tens))


@says("another sample could have another winner")
def test_the_winner_depends_on_the_cars():
    samples = [np.random.default_rng(seed).permutation(N)[:300] for seed in range(20)]
    curves = [cvlab.tune(cvlab.Polynomial, range(1, 11), POWER[i], MPG[i], cvlab.kfold(300, 10)) for i in samples]
    assert len({curve.best for curve in curves}) > 1


@says("CV scores a way of fitting, and not one fit. Once you have chosen, fit again to all the rows.")
def test_the_final_model_is_fitted_to_all_the_rows(lesson):
    to_all = np.polynomial.Polynomial.fit(POWER, MPG, lesson.best_degree)
    assert lesson.final_model.predict(POWER) == approx(to_all(POWER))


def test_the_number_of_fits(lesson):
    assert lesson.quiz["number_of_fits"].right == sum(len(cvlab.kfold(100, 5)) for _ in range(6)) + 1


# scikit-learn


@says('With `scoring="neg_mean_squared_error"`, each score is minus the fold error', "a higher score is better")
def test_negated_errors(lesson):
    assert -lesson.scores == approx(lesson.fold_fits(5)[3].fold_errors)
    for splitter in LeaveOneOut(), ShuffleSplit(3, random_state=0), cvlab.kfold(30, 4):
        splits = splitter.split(lesson.X_few) if hasattr(splitter, "split") else splitter
        scores = cross_val_score(
            LinearRegression(), lesson.X_few, lesson.y_few, cv=splitter, scoring="neg_mean_squared_error"
        )
        assert -scores == approx(fold_errors(*few_cars(0), splits))


@says(
    "If you leave out `scoring`, the scores are not errors",
    "For a classifier you get the fraction of labels that are right",
    r"\text{R}^2 = 1 - \frac{\text{fold error}}{\text{variance of the fold's targets}}",
    "that variance is zero and R² is not defined. scikit-learn gives a warning, and every score is NaN",
)
def test_the_default_score(lesson):
    x, y = few_cars(0)
    splits = list(KFold(5).split(x))
    assert lesson.five_fold_r2 == approx(1 - fold_errors(x, y, splits) / [y[held].var() for _, held in splits])
    with pytest.warns(UndefinedMetricWarning):
        scores = cross_val_score(LinearRegression(), lesson.X_few, y, cv=LeaveOneOut())
    assert np.isnan([scores, lesson.loo_r2]).all()

    wrong = cvlab.cross_validate(KNeighborsClassifier(3), x, y > 24, splits).fold_errors
    assert cross_val_score(KNeighborsClassifier(3), x[:, None], y > 24, cv=splits) == approx(1 - wrong)


@says(
    "`KFold` does not shuffle unless you ask**, and neither does `cv=10`",
    "That matters for the whole table, which is sorted by model year",
    "each fold holds cars from only a few years, unlike the table as a whole",
)
def test_scikit_learn_keeps_the_order_of_the_file(lesson):
    blocks = cvlab.kfold(N, 10, shuffle=False)
    for cv in 10, KFold(10):
        scores = cross_val_score(LinearRegression(), lesson.X, MPG, cv=cv, scoring="neg_mean_squared_error")
        assert -scores == approx(fold_errors(POWER, MPG, blocks))
    assert (np.diff(CARS.column("year")) >= 0).all()
    year = CARS.column("year")
    assert max(np.ptp(year[held]) for _, held in blocks) <= 2 < 10 < np.ptp(year)
    assert pooled(POWER, MPG, blocks) > kfold_runs(10).max() + 1


# Going further


@pytest.fixture(params=range(5))
def sample(request):
    """Thirty cars, their matrix A and their hat matrix."""
    x, y = few_cars(request.param)
    x = x / 100
    A = np.column_stack([np.ones(30), x, x**2])
    return x, y, A, A @ np.linalg.inv(A.T @ A) @ A.T


@says(
    r"J(\beta) = \sum_i \big(y_i - (A\beta)_i\big)^2",
    r"\frac{\partial J}{\partial \beta_j} = -2 \sum_i A_{ij} \big(y_i - (A\beta)_i\big) = 0",
    "At the minimum, the derivative with respect to each coefficient is zero",
    r"Every entry is zero, so $A^\top A \beta = A^\top y$",
    r"$\hat\beta = (A^\top A)^{-1} A^\top y$",
    r"\hat y = Hy, \qquad H = A (A^\top A)^{-1} A^\top",
)
def test_the_hat_matrix(sample):
    x, y, A, H = sample

    def J(beta):
        return np.sum((y - beta[0] - beta[1] * x - beta[2] * x**2) ** 2)

    best = np.polyfit(x, y, 2)[::-1]
    for beta in np.array([3.0, -1, 2]), best:
        slopes = [(J(beta + step) - J(beta - step)) / 2 for step in np.eye(3)]  # exact for a quadratic
        assert J(beta) == approx(np.sum((y - A @ beta) ** 2))
        assert slopes == approx([-2 * np.sum(A[:, j] * (y - A @ beta)) for j in range(3)], abs=1e-7)
    assert slopes == approx([0, 0, 0], abs=1e-7) and A.T @ A @ best == approx(A.T @ y)
    assert np.linalg.inv(A.T @ A) @ A.T @ y == approx(best) and H @ y == approx(A @ best)


@says(
    r"$\hat y_i = H_{i1} y_1 + \dots + H_{in} y_n$",
    r"if we change $y_i$ by some amount and fit again, $\hat y_i$ changes by $h_i$ times that amount",
    "It also passes exactly through the moved point, so its loss there is zero",
    r"the new fitted value is $\tilde y_i$",
    r"\tilde y_i = \hat y_i + h_i\,(\tilde y_i - y_i)",
    r"y_i - \tilde y_i = (y_i - \hat y_i) + h_i\,(y_i - \tilde y_i)",
    r"(1 - h_i)\,(y_i - \tilde y_i) = y_i - \hat y_i",
    r"y_i - \tilde y_i = \frac{y_i - \hat y_i}{1 - h_i}",
    "Finally, divide by $1 - h_i$",
    "Dividing by $1 - h_i$ undoes the pull exactly",
    "its residual understates how far the model would miss it",
    "The pull is strongest for a row whose feature is far from the others",
)
def test_each_step_of_the_shortcut(sample):
    x, y, _, H = sample
    h = np.diag(H)
    residuals, loo = residuals_and_loo_misses(x, y)
    hat = y - residuals
    tilde = y - loo
    assert hat == approx(np.sum(H * y, axis=1))
    for i, is_i in enumerate(np.eye(30, dtype=bool)):
        assert np.polyval(np.polyfit(x, y + 3 * is_i, 2), x[i]) == approx(hat[i] + 3 * h[i])
        assert np.polyval(np.polyfit(x, np.where(is_i, tilde, y), 2), x[i]) == approx(tilde[i])
    assert tilde == approx(hat + h * (tilde - y))
    assert y - tilde == approx((y - hat) + h * (y - tilde))
    assert (1 - h) * (y - tilde) == approx(y - hat)
    assert y - tilde == approx((y - hat) / (1 - h))
    assert (abs(residuals) < abs(loo)).all() and x[h.argmax()] in (x.min(), x.max())


def test_the_lessons_own_shortcut(lesson):
    _, loo = residuals_and_loo_misses(*few_cars(0))
    assert lesson.shortcut_misses == approx(loo) and lesson.refit_misses == approx(loo)
    assert lesson.refitted[0] - lesson.fitted[0] == approx(lesson.h[0])


@says("It is about twice as large", "the shortcut divides the residual by about a half", "They almost coincide")
def test_the_leave_one_readout(lesson):
    x, y = few_cars(0)
    residuals, loo = residuals_and_loo_misses(x, y)
    for value in x.min(), 90, x.max():
        [i] = np.flatnonzero(x == value)
        assert_reads(lesson.leave_one.at(value=value), 1, residuals[i], 1, 1 - residuals[i] / loo[i], loo[i], loo[i])
    lesson.leave_one.at()
    assert loo[i] / residuals[i] == approx(2, abs=0.05)
    assert misses(x, y, x != 90, range(30)) == approx(residuals, abs=0.1)


def test_the_shortcut_can_be_checked_from_the_digits_shown(lesson):
    for value in lesson.values:
        readout = lesson.leave_one.at(value=value).replace("−", "-")
        residual, h, by_shortcut, by_refitting = re.findall(r"-?\d+\.\d+", readout)
        assert f"{float(residual) / (1 - float(h)):.2f}" == by_shortcut == by_refitting
    lesson.leave_one.at()


@says("provided that $h_i < 1$. It does not hold for models in general")
def test_where_the_shortcut_fails():
    three_points = np.vander([0.0, 1, 2])
    assert np.diag(three_points @ np.linalg.pinv(three_points)) == approx(1)

    # The median has no residual on its own row, but misses that row when it is left out.
    y = np.array([0, 1, 5])
    assert y[1] - np.median(y) == 0 != y[1] - np.median(y[[0, 2]])


@says("These match the values that *An Introduction to Statistical Learning* publishes for the same cars")
def test_the_published_errors(lesson):
    assert lesson.errors_by_degree(cvlab.leave_one_out(N)) == approx(PUBLISHED, abs=1e-5)


@says(
    r"$Q^\top Q$ is the identity matrix, so $(Q^\top Q)^{-1}$ is the identity too",
    r"$H = QQ^\top$",
    r"$h_i = \sum_j Q_{ij}^2$",
)
def test_the_hat_matrix_from_q(sample):
    _, _, A, H = sample
    Q, _ = np.linalg.qr(A)
    assert Q.shape == A.shape and np.allclose(Q.T @ Q, np.eye(3)) and np.allclose(Q @ Q.T, H)
    assert np.sum(Q**2, axis=1) == approx(np.diag(H))
