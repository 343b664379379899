from functools import cache

import numpy as np
import pytest
from numpy.polynomial import Polynomial as Plain
from pytest import approx
from scipy.stats import binom
from sklearn.linear_model import Ridge

import cvlab

from .claims import assert_reads, says

MISTAKES = {
    "nested_fits": [
        "5 * 4 * 10",
        "5 * 4 * 10 + 1",
        "5 * (4 + 1) * 10",
        "5 * 10",
        "4 * 10 + 1",
        "6 * (4 * 10 + 1)",
        "5 * (4 * 10 + 1) + 1",
    ],
    "assess": [
        ("best, both, test", "best, train, test"),
        ("degree, train, validation)", "degree, train, test)"),
        ("[train, validation]", "[train, validation, test]"),
        ("best, both, test", "best, train, validation"),
        ("degree, train, validation)", "degree, train, train)"),
        ("argmin", "argmax"),
        ("degrees[np.argmin", "[np.argmin", "in degrees])]", "in degrees])][0]"),
        ("degrees[np.argmin", "1 + [np.argmin", "in degrees])]", "in degrees])][0]"),
        ("best, both, test", "best, both, validation"),
        ("np.mean", "np.sum"),
    ],
    "nested_ridge": [
        ("curve(X[rest], y[rest]", "curve(X, y", "len(rest)", "len(y)"),
        ("extend(", "append(np.mean(", "** 2)", "** 2))"),
        "lambda *case: cvlab.ridge_curve(*case).errors.min()",
        ("fit(X[rest], y[rest])", "fit(X, y)"),
        ("np.mean", "np.sum"),
        ("    return", "        return"),
        ("losses.extend", "losses = "),
    ],
}
OTHER_ANSWERS = {
    "nested_fits": ["200 + 5"],
    "assess": [
        "lambda x, y, degrees, a, b, c: cvlab.cross_validate("
        "Polynomial(cvlab.tune(Polynomial, degrees, x, y, [(a, b)]).best), x, y, [(np.r_[a, b], c)]).error",
        "lambda x, y, degrees, a, b, c: np.mean((y[c] - np.polyval(np.polyfit(x[np.r_[a, b]], y[np.r_[a, b]], "
        "min(degrees, key=lambda d: sum((y[b] - np.polyval(np.polyfit(x[a], y[a], d), x[b])) ** 2))), x[c])) ** 2)",
    ],
    "nested_ridge": [
        "lambda X, y, lambdas, outer: cvlab.cross_validate(__import__('sklearn').linear_model.RidgeCV(lambdas), "
        "X, y, outer).error"
    ],
}


def fresh_curve(rng):
    n = int(rng.integers(30, 60))
    x = rng.uniform(-1, 1, n)
    degrees = rng.permutation(7)[: rng.integers(2, 6)].tolist()
    return x, rng.normal(np.sin(3 * x), 0.6), degrees, *cvlab.three_way(n, seed=int(rng.integers(1000)))


def fresh_table(rng):
    X = rng.normal(size=(rng.integers(12, 30), rng.integers(1, 6)))
    return X, rng.normal(X[:, 0]), np.logspace(-1, 2, 7), cvlab.kfold(len(X), int(rng.integers(2, 6)))


FRESH_CASES = {"assess": fresh_curve, "nested_ridge": fresh_table}
OTHER_DATA = [
    """
from sklearn.datasets import load_diabetes

X, y = load_diabetes(return_X_y=True)
x = X[:, 2]
"""
]
GIVEN = [
    # Settings.
    *("label is 0 or 1", "100 candidates on 50 validation rows", "on 50 new rows", "hold 1,000 of them"),
    *("up to 500 candidates", "candidates to 1, and then raise them to 500", "100 candidates, and choose 500"),
    *("50% **training** rows, 25% **validation** rows and 25% **test** rows", "degree 1 to 10", "K = 5"),
    *("50 random splits", "our 50 splits", "a third of the other rows", "middle 90%", "With 25% test rows"),
    *("from 10% to 50%", "100 studies. Each has 40 rows, and 20 features", "5-fold CV", "study of 40 rows"),
    *("4 outer and 5 inner folds", "the cars 10 times", "5 outer folds, 4 inner folds and 10 candidates"),
    *("100 classifiers each guess at random on 50", "luckiest of the 100", "best of 100"),
    # Wording.
    *("two jobs", "Three parts for three jobs", "three parts", "the two effects", "two faults", "the four steps"),
    *("Step 1", "Step 2", "Step 3", "Step 4", "step 1 to step 4", "steps 1 to 3"),
    # The polls' options.
    *("About 50%", "About 45%", "About 10%", "It falls to about half"),
]
DEGREES = range(1, 11)


def expected_best(count, rows):
    """The exact average of the lowest of `count` guessers' errors, in percent."""
    return 100 * np.sum(binom.sf(range(rows), rows, 0.5) ** count) / rows


def losses(x, y, fitted, scored, degree):
    return (y[scored] - Plain.fit(x[fitted], y[fitted], degree)(x[scored])) ** 2


def best_degree(x, y, splits):
    return min(DEGREES, key=lambda degree: sum(losses(x, y, *split, degree).sum() for split in splits))


def inner_splits(rows):
    return [(rows[fit], rows[score]) for fit, score in cvlab.kfold(len(rows), 5)]


def band_widths(estimates):
    return np.ptp(np.percentile(estimates, [5, 95], axis=0), axis=0)


def agreement(choices):
    """The chance that two splits choose the same degree."""
    return np.sum((np.bincount(choices) / len(choices)) ** 2)


@cache
def new_data_sets():
    """Each way of choosing and assessing, on 300 independent data sets from a world whose test errors are known."""
    rng = np.random.default_rng(0)
    grid = np.linspace(-1, 1, 401)
    degrees = range(1, 6)
    train, validation, test = cvlab.three_way(120)
    both = np.r_[train, validation]

    def truth(model):
        return 1 + np.mean((model.predict(grid) - 2 * grid**2) ** 2)

    def search(x, y):
        return cvlab.Polynomial(cvlab.tune(cvlab.Polynomial, degrees, x, y, cvlab.kfold(len(y), 5)).best).fit(x, y)

    records = []
    for x in rng.uniform(-1, 1, (300, 120)):
        y = rng.normal(2 * x**2)
        curve = cvlab.tune(cvlab.Polynomial, degrees, x, y, [(train, validation)])
        finals = [cvlab.Polynomial(curve.best).fit(x[both], y[both]), search(x[both], y[both])]
        outer = [y[held] - search(x[rest], y[rest]).predict(x[held]) for rest, held in cvlab.kfold(120, 4)]
        record = {
            "degrees": [model.degree for model in finals],
            "estimates": [np.mean((y[test] - model.predict(x[test])) ** 2) for model in finals],
            "truths": [truth(model) for model in finals],
            "nested": np.mean(np.square(outer)),
            "truth on all rows": truth(search(x, y)),
            "truth on an outer split": truth(search(x[:90], y[:90])),
        }
        records.append(record)
    return {name: np.array([record[name] for record in records]) for name in records[0]}


@cache
def reshuffled(lesson):
    """The estimates from one test set and from nested CV, on 300 shuffles: too slow for the lesson itself."""
    estimates = []
    for seed in range(300):
        train, validation, test = cvlab.three_way(392, seed=seed)
        one_test_set = lesson.mse(lesson.select_and_refit(np.r_[train, validation]), test)
        estimates.append([one_test_set, lesson.nested_cv(cvlab.kfold(392, 4, seed=seed))])
    return np.transpose(estimates)


def results(lesson):
    one_test_set, nested = reshuffled(lesson)
    choices, _ = lesson.many_splits(0.25)
    by_validation, by_cv = (np.bincount(column) for column in choices.T)
    lucky = binom.cdf(17, 50, 0.5)
    assert lesson.chances(50) == approx(binom.pmf(range(51), 50, 0.5))
    return [
        f"About {expected_best(100, 50):.0f}%",
        f"With 500, the validation error averages {lesson.contests(50)[0][:, 499].mean():.0f}%",
        f"still too low: it averages {lesson.contests(500)[0][:, 99].mean():.0f}%",
        f"On 50 rows, one guesser has a chance of only {lucky:.3f} of scoring {17 / 50:.0%} or less",
        f"with probability {1 - lucky:.3f}. All 100 guessers fail with probability "
        f"${1 - lucky:.3f}^{{100}} \\approx {(1 - lucky) ** 100:.1f}$",
        f"in about {round(1 - (1 - lucky) ** 100, 1):.0%} of contests, somebody scores {17 / 50:.0%} or less",
        f"Here it is {lesson.test_estimate:.1f}, well below the winner's validation error of "
        f"{min(lesson.validation_errors):.1f}",
        f"only {len(lesson.test)} cars",
        f"commonest choice is degree {by_cv.argmax()}, in {by_cv.max()} of the splits",
        f"No degree wins more than {by_validation.max()} of them",
        f"all {len(lesson.development)} development rows, where the validation set has only {len(lesson.validation)}",
        f"both ways choose degree {lesson.chosen},",
        f"the same low estimate of {lesson.test_estimate:.1f}",
        f"{len(lesson.outer)} outer folds, so that each holds {len(lesson.outer[0][1]) / lesson.n:.0%}",
        f"Over {len(nested)} shuffles, the sd is {one_test_set.std():.1f} for one test set "
        f"and {nested.std():.1f} for nested CV",
    ]


def poll_answers(lesson):
    best = min([50, 45, 32, 10], key=lambda error: abs(error - expected_best(100, 50)))

    by_validation, by_cv = lesson.many_splits(0.25)[1].std(axis=0)
    ratios = {"It stays about the same": 1, "It falls to about half": 0.5, "It almost disappears": 0}
    variation = min(ratios, key=lambda option: abs(ratios[option] - by_cv / by_validation))

    is_pulled_down = lesson.lowest_errors.mean() < 50 - 4 * lesson.lowest_errors.std() / np.sqrt(lesson.studies)
    options = lesson.quiz["lowest_cv"].options
    [verdict] = [option for option in options if option.startswith("No" if is_pulled_down else "Yes")]
    return {"best_of_many": f"About {best}%", "steadier_estimate": variation, "lowest_cv": verdict}


@says(
    "wrong with probability one half, so every candidate's test error is exactly 50%",
    "For a candidate that we name beforehand, the luck averages to zero",
    "There are `2**rows` patterns of right and wrong, all equally likely",
    "Roughly one guesser in four does that well",
    "far more luck than 100 tries on 50 rows",
)
def test_guessers(lesson):
    assert lesson.chances(3) == approx(np.bincount([sum(pattern) for pattern in np.ndindex(2, 2, 2)]) / 2**3)
    rng = np.random.default_rng(1)
    scores = np.array([lesson.score_guessers(100, 50, rng) for _ in range(300)])
    assert scores.mean() == approx(50, abs=0.2) and scores[:, 0].mean() == approx(50, abs=1.2)
    assert scores.min(axis=1).mean() == approx(expected_best(100, 50), abs=0.6)
    assert round(1 / binom.cdf(0.45 * 50, 50, 0.5)) == 4 and 100 * binom.cdf(5, 50, 0.5) < 1e-6
    winner = lesson.first_scores.argmin()
    assert_reads(lesson.pictures[0].readout, lesson.first_scores.min(), lesson.second_scores[winner])
    assert lesson.first_scores.min() < 40 < lesson.second_scores[winner]


@says(
    "With 1 candidate there is no choice, and both are centred on 50%",
    "The test estimates stay centred on 50%",
    "Its distance below the test error is called the **optimism**",
    "The optimism tends to grow with more candidates, and with fewer rows.",
)
def test_the_curse_matches_the_exact_value(lesson):
    counts = [1, 2, 10, 100, 500]
    sizes = [20, 50, 200, 500]
    exact = np.array([[expected_best(count, rows) for count in counts] for rows in sizes])
    assert exact[:, 0] == approx(50) and (np.diff(exact) < 0).all() and (np.diff(exact[:, 1:], axis=0) > 0).all()
    for rows, averages in zip(sizes, exact):
        best_so_far, on_test = lesson.contests(rows)
        assert on_test.mean() == approx(50, abs=1)
        for count, average in zip(counts, averages):
            winners = best_so_far[:, count - 1]
            assert_reads(lesson.curse.at(count=count, rows=rows), count, winners.mean(), on_test.mean())
            assert winners.mean() == approx(average, abs=4 * winners.std() / np.sqrt(1000))
    lesson.curse.at()


def assert_bars_are_centred(patch, errors, rows):
    """Each bar stands on one value that an error can take, and is as high as that value is common."""
    corners = patch.get_path().vertices[1:-1]
    lefts, heights = corners[::2].T
    rights = corners[1::2, 0]
    mistakes = (lefts + rights) / 2 * rows / 100
    assert mistakes == approx(mistakes.round()) and rights - lefts == approx(100 / rows)
    assert heights == approx([100 * np.isclose(errors * rows / 100, count).mean() for count in mistakes])
    assert heights.sum() == approx(100) and heights.max() < patch.axes.get_ylim()[1]


@says("one bar for each value that an error can take")
def test_every_histogram_is_centred(lesson):
    frames = lesson.curse.frames
    for setting in frames.settings():
        rows = setting.values["rows"]
        best_so_far, on_test = lesson.contests(rows)
        with frames.drawing(setting) as ((left, _), _):
            for patch, errors in zip(left.patches, [best_so_far[:, setting.values["count"] - 1], on_test], strict=True):
                assert_bars_are_centred(patch, errors, rows)
    frames = lesson.pictures[-1].frames
    with frames.drawing(frames.start) as ((left, _), _):
        for patch, errors in zip(left.patches, [lesson.lowest_errors, lesson.nested_errors], strict=True):
            assert_bars_are_centred(patch, errors, 40)


@says(
    r"\text{average validation error of the winner} \le \text{lowest test error} \le "
    r"\text{average test error of the winner}",
    "the winner's validation error is **optimistic**",
    "If one candidate is far better than the rest, it wins whatever its luck, and the optimism is small",
    "a winner's score is optimistic",
    "we tend to take one whose luck was good",
    "is the winner's own CV score. It is optimistic",
    "The winner's validation error is at most that of the truly best candidate",
    "That test error is at most the winner's test error",
    "on average, it makes the winner look better than it is",
    "It is largest when many different candidates are about equally good, and the validation rows are few",
    "The winner is then hardly luckier than the rest",
)
def test_the_winner_is_optimistic_whatever_the_candidates():
    """Some of the luck is shared, since all candidates are scored on the same rows."""
    rng = np.random.default_rng(0)

    def averages(test_errors, shared):
        is_shared = rng.random((2000, 1, 50)) < shared
        draws = np.where(is_shared, rng.random((2000, 1, 50)), rng.random((2000, len(test_errors), 50)))
        scores = (draws < test_errors[:, None]).mean(axis=2)
        assert (scores.min(axis=1) <= scores[:, test_errors.argmin()]).all()
        return scores.min(axis=1).mean(), test_errors[scores.argmin(axis=1)].mean()

    for shared in 0, 0.5, 0.8:
        test_errors = rng.uniform(0.25, 0.35, 10)
        on_validation, on_test = averages(test_errors, shared)
        assert on_validation < test_errors.min() < on_test
    on_validation, on_test = averages(np.array([0.1, *[0.5] * 9]), 0)
    assert on_validation == approx(on_test, abs=0.003)
    tied = np.full(10, 0.3)
    assert averages(tied, 0)[0] < averages(tied, 0.8)[0] < 0.3


@says("even the training error is above both", "the luck of the split can be larger than the optimism")
def test_the_four_steps(lesson):
    x = lesson.x
    y = lesson.y
    train, validation, test = cvlab.three_way(392)
    best = best_degree(x, y, [(train, validation)])
    lowest = losses(x, y, train, validation, best).mean()
    tested = losses(x, y, np.r_[train, validation], test, best).mean()
    for step, numbers in {1: (10, 196), 2: (98, best, lowest), 3: (best, 294), 4: (98, tested)}.items():
        assert_reads(lesson.protocol.at(step=step), *numbers)
    assert tested < lowest < losses(x, y, train, train, best).mean()


def test_cv_by_hand(lesson):
    by_hand = [lesson.cv_error(degree, lesson.development) for degree in DEGREES]
    assert by_hand == approx(lesson.cv_curve(lesson.development).errors)


@says("split 1 is the one that we used above", "In split 1 both ways", "its test rows are easy to predict")
def test_both_ways_of_choosing(lesson):
    x = lesson.x
    y = lesson.y
    for split, share in (24, 0.5), (37, 0.1), (1, 0.25):
        train, validation, test = cvlab.three_way(392, [(1 - share) * 2 / 3, (1 - share) / 3, share], seed=split - 1)
        both = np.r_[train, validation]
        chosen = [best_degree(x, y, splits) for splits in ([(train, validation)], inner_splits(both))]
        estimates = [losses(x, y, both, test, degree).mean() for degree in chosen]
        bands = np.percentile(lesson.many_splits(share)[1], [5, 95], axis=0).T.ravel()
        assert_reads(lesson.two_ways.at(split=split, test_share=share), *chosen, *estimates, *bands)
    assert chosen == [lesson.chosen] * 2 and estimates == approx([lesson.test_estimate] * 2)
    for degree in range(2, 11):
        everywhere = losses(x, y, np.arange(392), np.arange(392), degree)
        assert everywhere[test].mean() < 0.8 * everywhere.mean()


@says(
    "CV in place of the validation set steadies the choice, not the test estimate. More test rows steady the estimate.",
    "They move together, even when the degrees differ",
    "So the choice depends less on luck",
    "Both become less than half as wide",
    "the degrees from 2 up predict almost equally well",
    "the steadier choice gives no better predictions here",
)
def test_cv_steadies_the_choice_and_not_the_estimate(lesson):
    """On splits of the cars, and on independent data sets, whose development rows do not overlap."""
    world = new_data_sets()
    for choices, estimates in [*map(lesson.many_splits, [0.1, 0.25, 0.5]), (world["degrees"], world["estimates"])]:
        assert agreement(choices[:, 1]) > 1.2 * agreement(choices[:, 0])
        by_validation, by_cv = band_widths(estimates)
        assert by_cv == approx(by_validation, rel=0.15)
    choices, estimates = lesson.many_splits(0.25)
    assert np.corrcoef(estimates[choices[:, 0] != choices[:, 1]].T)[0, 1] > 0.9
    assert estimates[:, 1].mean() == approx(estimates[:, 0].mean(), rel=0.01)
    assert (band_widths(lesson.many_splits(0.5)[1]) < band_widths(lesson.many_splits(0.1)[1]) / 2).all()
    errors = cvlab.tune(cvlab.Polynomial, DEGREES, lesson.x, lesson.y, cvlab.leave_one_out(392)).errors
    assert errors[1:].max() < 1.05 * errors.min() < errors[0]


@says(
    r"\text{sd of the test estimate} = \frac{\text{sd of one row's loss}}{\sqrt{\text{number of test rows}}}",
    "We have 98 of them. Independent variances add, so the sum of the losses has 98 times the variance of one loss",
    "Dividing the sum by 98 divides its variance by 98². That leaves one loss's variance divided by 98",
    "four times as many test rows to halve the sd",
)
def test_the_sd_of_a_test_estimate(lesson):
    population = (lesson.y - lesson.final_model.predict(lesson.x)) ** 2
    rng = np.random.default_rng(0)
    sds = {rows: rng.choice(population, (5000, rows)).mean(axis=1).std() for rows in (25, 100)}
    assert sds == approx({rows: population.std() / np.sqrt(rows) for rows in sds}, rel=0.04)
    sums = rng.choice(population, (5000, len(lesson.test))).sum(axis=1)
    assert [sums.var(), (sums / 98).var()] == approx([98 * population.var(), population.var() / 98], rel=0.08)
    assert sds[100] == approx(sds[25] / 2, rel=0.05)


@says(
    "Fit, choose, refit, and then assess once, on test rows that took no part. "
    "That estimate is unbiased, but a small test set makes it noisy."
)
def test_a_test_estimate_is_unbiased_and_noisy():
    world = new_data_sets()
    misses = world["estimates"] - world["truths"]
    assert (abs(misses.mean(axis=0)) < 3 * misses.std(axis=0) / np.sqrt(300)).all()
    assert (misses.std(axis=0) > 0.2 * world["truths"].mean()).all()


@says("On the cars, the lowest CV error is only a little below the nested one", "They do not, and you should use none")
def test_nested_cv_on_the_cars(lesson):
    x = lesson.x
    y = lesson.y
    chosen = []
    errors = []
    for fold, (rest, held) in enumerate(cvlab.kfold(392, 4), start=1):
        chosen.append(best_degree(x, y, inner_splits(rest)))
        errors.append(losses(x, y, rest, held, chosen[-1]).mean())
        assert_reads(lesson.nested.at(fold=fold), len(rest), chosen[-1], errors[-1], len(held))
    lesson.nested.at()
    assert len(set(chosen)) > 1 and lesson.nested_cv(lesson.outer) == approx(np.mean(errors))
    lowest = cvlab.tune(cvlab.Polynomial, DEGREES, x, y, lesson.outer).errors.min()
    assert 0.95 * np.mean(errors) < lowest < np.mean(errors)


class Search:
    """Chooses k for k-NN by CV, and refits."""

    def fit(self, X, y):
        self.curve = cvlab.tune(cvlab.KNN, [1, 3, 5, 9, 15, 19], X, y, cvlab.kfold(len(y), 4))
        self.winner = cvlab.KNN(self.curve.best).fit(X, y)
        return self

    def predict(self, X):
        return self.winner.predict(X)


@says(
    "any classifier has a test error of 50%",
    "The winner's validation error, or its CV error, is optimistic.",
    "Nested CV removes the optimism",
    "Nested CV assesses the whole procedure, with every row as a test row once. It removes the optimism and",
)
def test_nested_cv_removes_the_optimism(lesson):
    """In the lesson's studies, and in 150 more by the plain loop with another kind of candidate."""
    rng = np.random.default_rng(1)
    others = [
        [Search().fit(X, y).curve.errors.min(), cvlab.cross_validate(Search(), X, y, cvlab.kfold(40, 5)).error]
        for X, y in zip(rng.normal(size=(150, 40, 3)), rng.integers(2, size=(150, 40)))
    ]
    for lowest, nested in (lesson.lowest_errors, lesson.nested_errors), 100 * np.transpose(others):
        assert lowest.mean() < 44 and nested.mean() == approx(50, abs=2.5)
    assert lesson.study_cv_errors.mean() == approx(50, abs=1.5)
    assert sorted(np.concatenate([held for _, held in lesson.outer])) == list(range(392))


@says(
    "The picture makes this gain look larger than it is",
    "Ten shuffles are too few to measure a spread, and ours happen to lie unusually close together",
)
def test_ten_shuffles_cannot_measure_the_spread(lesson):
    one_test_set, nested = reshuffled(lesson)
    drawn = [lesson.many_splits(0.25)[1][:, 1], lesson.nested_estimates]
    assert drawn[0] == approx(one_test_set[:50]) and drawn[1] == approx(nested[:10])
    assert np.std(drawn[1]) / np.std(drawn[0]) < nested.std() / one_test_set.std() / 2
    sds = nested.reshape(-1, 10).std(axis=1)
    assert sds.max() > 3 * sds.min() and sds[0] < np.percentile(sds, 10)


@says(
    "Another 300 would give slightly different figures, "
    "but nested CV's sd would still be less than a quarter of one test set's",
    "most of the luck of the split, but not the luck of the data.",
    "can be far from the truth",
)
def test_nested_cv_is_steadier_than_one_test_set(lesson):
    assert_reads(lesson.pictures[-1].readout, lesson.lowest_errors.mean(), lesson.nested_errors.mean(), 50, 10)
    assert lesson.nested_errors.std() > 8

    # Resampling stands in for 1,000 other sets of 300 shuffles.
    rng = np.random.default_rng(0)
    one_test_set, nested = (rng.choice(estimates, (1000, 300)).std(axis=1) for estimates in reshuffled(lesson))
    assert (nested < one_test_set / 4).all()

    # With new data each time, four times the test rows give about half the sd, and no less.
    world = new_data_sets()
    assert world["nested"].std() == approx(world["estimates"][:, 1].std() / 2, rel=0.2)


@says(
    "fewer rows usually give a worse fit. That makes a CV error **pessimistic**, or higher than",
    "tends to be a little pessimistic",
)
def test_fewer_rows_give_a_worse_fit():
    """CV and nested CV are unbiased for the models that they score, which have fewer rows than the final one."""
    world = new_data_sets()
    assert 1 < world["truth on an outer split"].mean() / world["truth on all rows"].mean() < 1.05
    assert world["nested"].mean() == approx(world["truth on an outer split"].mean(), abs=0.025)


def test_the_cost(lesson):
    fits = []

    class Counted:
        def __init__(self, level):
            self.level = level

        def fit(self, X, y):
            fits.append(self.level)
            return self

        def predict(self, X):
            return np.full(len(X), self.level + 0.5)

    x = np.linspace(0, 1, 40)
    for rest, _ in cvlab.kfold(40, 5):
        best = cvlab.tune(Counted, range(10), x[rest], x[rest], cvlab.kfold(len(rest), 4)).best
        Counted(best).fit(x[rest], x[rest])
    assert len(fits) == lesson.quiz["nested_fits"].right


@says("degree 0 predicts the mean", "pulls the slopes towards zero")
def test_the_exercises_models(lesson):
    assert cvlab.Polynomial(0).fit(lesson.x, lesson.y).predict([1.0]) == approx(lesson.y.mean())
    slopes = [cvlab.Ridge(lam).fit(lesson.X, lesson.y).coef_ for lam in (1, 100, 10_000)]
    assert slopes[1] == approx(Ridge(alpha=100).fit(lesson.X, lesson.y).coef_)
    assert (np.diff(np.linalg.norm(slopes, axis=1)) < 0).all()


@pytest.mark.parametrize("key", ["assess", "nested_ridge"])
def test_no_case_of_an_exercise_turns_on_a_tie(lesson, key):
    for X, y, values, *rows in lesson.quiz[key].cases:
        if key == "assess":
            curves = [cvlab.tune(cvlab.Polynomial, values, X, y, [rows[:2]])]
        else:
            curves = [
                cvlab.ridge_curve(X[rest], y[rest], values, cvlab.leave_one_out(len(rest))) for rest, _ in rows[0]
            ]
        assert all(np.diff(np.sort(curve.errors))[0] > 1e-6 for curve in curves)


def test_scikit_learn_gives_the_same_nested_error(lesson):
    errors = []
    for rest, held in lesson.outer:
        inner = list(lesson.inner_folds.split(rest))
        curve = cvlab.ridge_curve(lesson.X[rest], lesson.y[rest], [1, 100, 10_000], inner)
        errors.append(cvlab.cross_validate(cvlab.Ridge(curve.best), lesson.X, lesson.y, [(rest, held)]).error)
    assert -lesson.outer_scores == approx(errors)
