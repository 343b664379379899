import json
from functools import cache
from math import comb

import numpy as np
import pytest
from numpy.polynomial import Polynomial as Plain
from pytest import approx
from scipy import ndimage
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import cvlab
from cvlab.publish import course

from .claims import assert_reads, says
from .lesson import Lesson
from .sweep import sweep
from .test_pictures import assert_opens_well

MISTAKES = {
    "zero_one_error": [
        ("!=", "=="),
        ("mean", "sum"),
        ("y != guess", "abs(y - guess)"),
        ("y != guess", "(y - guess) ** 2"),
        ("np.mean", "100 * np.mean"),
        ("np.mean", ""),
    ],
    "holdout_mse": [
        ("[validation]", "[train]"),
        ("[train]", ""),
        ("[train]", "[validation]"),
        (
            "x[train], y[train]",
            "x[validation], y[validation]",
            "y[validation] - model.predict(x[validation])",
            "y[train] - model.predict(x[train])",
        ),
        ("[validation]", ""),
        ("**2)", "**2) ** 0.5"),
        ("mean", "sum"),
        ("**2)", ") ** 2"),
        ("misses**2", "abs(misses)"),
    ],
    "stratified_rows": [
        ("alpha *", "(1 - alpha) *"),
        ("    return", "        return"),
        ("chosen.extend", "chosen = list"),
    ],
}
BY_CLASS = "[np.flatnonzero(labels == c) for c in set(labels)]"
SHUFFLED = f"[i for rows in {BY_CLASS} for i in rng.permutation(rows)[: int(alpha * len(rows))]]"
OTHER_ANSWERS = {
    "zero_one_error": ["lambda y, g: 1 - np.mean(y == g)", "lambda y, g: sum(a != b for a, b in zip(y, g)) / len(y)"],
    "holdout_mse": ["lambda x, y, t, v, d: np.mean((np.polyval(np.polyfit(x[t], y[t], d), x[v]) - y[v]) ** 2)"],
    "stratified_rows": [
        f"lambda labels, alpha, rng: {SHUFFLED}",
        f"lambda labels, alpha, rng: set({SHUFFLED})",
        f"lambda labels, alpha, rng: np.isin(np.arange(len(labels)), {SHUFFLED})",
        f"lambda labels, alpha, rng: np.isin(np.arange(len(labels)), {SHUFFLED}).tolist()",
        "lambda labels, a, rng: cvlab.holdout(len(labels), a, stratify=labels, seed=rng.integers(10**9))[0][1]",
        "lambda labels, a, rng: train_test_split(range(len(labels)), test_size=a, stratify=labels, "
        "random_state=rng.integers(10**9))[1]",
    ],
}


def fresh_split(rng):
    n = rng.integers(20, 60)
    train, validation = np.split(rng.permutation(n), [rng.integers(8, n - 6)])
    return rng.normal(size=n), rng.normal(size=n), train, validation, int(rng.integers(1, 5))


def fresh_classes(rng):
    classes = rng.permutation(9)[: rng.integers(2, 6)]
    labels = rng.permutation(np.repeat(classes, 8 * rng.integers(1, 7, len(classes))))
    return labels, rng.integers(1, 8) / 8, rng


FRESH_CASES = {
    "zero_one_error": lambda rng: tuple(rng.integers(rng.integers(2, 6), size=(2, rng.integers(2, 30)))),
    "holdout_mse": fresh_split,
    "stratified_rows": fresh_classes,
}
OTHER_DATA = [
    """
from sklearn.datasets import load_diabetes

patients = load_diabetes()
x = patients.data[:, 2]
y = patients.target
x_name = "body mass index"
y_name = "progress of the disease"
"""
]
OTHER_LABELLED_DATA = """
penguins = cvlab.datasets.penguins(["bill_depth_mm", "body_mass_g"])
X = penguins.X
labels = (penguins.y == "Chinstrap").astype(int)
feature_names = penguins.feature_names
class_names = ["other", "Chinstrap"]
"""
GIVEN = [
    # Wording, and definitions
    *["# 01 ·", "four ways", "four situations", "has two errors", "two features", "two sides"],
    *["Degree 1 is a straight line", "Degree 2 is a parabola", r"is halves, $\alpha = 0.5$", "With $k = 1$ the method"],
    *["holds the middle 90%", "the first 10 malignant", "We make 500 splits", "repeat the 200 splits"],
    # Settings
    *["only 20 training rows", "from 2 to 10", "Choose 40 training rows and degree 1", "Choose degree 10"],
    *["rows to 300", "for $k = 5$", "At $k = 1$, switch", "to 15, and then to 201", "estimate for degree 2"],
    *["from 0.5 to 0.05", r"Raise $\alpha$ to 0.9", r"order and $\alpha = 0.5$", r"splits at $\alpha = 0.2$"],
    # The polls' questions and options
    *["of degree 1 to 10", "\nIt never rises\n", "\n0%\nAbout 30%\nAbout 50%\n", "Each of 200 students"],
    *["random halves", "from 1 to 10", "About three quarters", "Fewer than half"],
]
DEGREES = range(1, 11)


def mse(lesson, train, scored, degree):
    fit = Plain.fit(lesson.x[train], lesson.y[train], degree)
    return np.mean((lesson.y[scored] - fit(lesson.x[scored])) ** 2)


def both_errors(lesson, m, degree):
    [(train, validation)] = cvlab.holdout(392, 1 - m / 392)
    assert len(train) == m
    return mse(lesson, train, train, degree), mse(lesson, train, validation, degree)


@cache
def many_splits(lesson, m):
    """Training and validation errors on 200 splits that the lesson does not use: each is split × degree."""
    splits = list(cvlab.subsample(392, 1 - m / 392, repeats=200, seed=1))
    on_themselves = [(train, train) for train, _ in splits]
    return [cvlab.tune(cvlab.Polynomial, DEGREES, lesson.x, lesson.y, s).fold_errors.T for s in (on_themselves, splits)]


@cache
def parabolas(lesson, alpha):
    return np.array([mse(lesson, *split, 2) for split in cvlab.subsample(392, alpha, repeats=200)])


def their_knn(lesson, k):
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(k))
    return model.fit(lesson.X[lesson.known], lesson.labels[lesson.known])


def knn_errors(lesson, k):
    model = their_knn(lesson, k)
    return [1 - model.score(lesson.X[rows], lesson.labels[rows]) for rows in (lesson.known, lesson.held_out)]


def rare_counts(lesson, alpha, stratified):
    labels = lesson.labels[lesson.kept]
    splits = cvlab.subsample(len(labels), alpha, repeats=500, stratify=labels if stratified else None)
    return np.array([labels[validation].sum() for _, validation in splits])


def misses_in_file_order(lesson):
    return lesson.y[196:] - Plain.fit(lesson.x[:196], lesson.y[:196], 2)(lesson.x[196:])


def results(lesson):
    years = lesson.cars.column("year")
    halves = parabolas(lesson, 0.5)
    wins = np.bincount(lesson.chosen_degrees(0.5))
    one_nn = knn_errors(lesson, 1)[1]
    misses = misses_in_file_order(lesson)
    [held_out] = set(rare_counts(lesson, 0.2, stratified=True))
    return [
        f"{lesson.n} cars, from the model years 19{years[0]:.0f} to 19{years[-1]:.0f}",
        f"falls from {both_errors(lesson, 20, 2)[0]:.1f} to {both_errors(lesson, 20, 10)[0]:.1f}",
        f"goes from {both_errors(lesson, 20, 2)[1]:.1f} to",
        "Its errors are {:.1f} and {:.1f}".format(*both_errors(lesson, 40, 1)),
        "line on 40 rows has errors of {:.1f} and {:.1f}".format(*both_errors(lesson, 40, 1)),
        "degree 2 lowers both, to {:.1f} and {:.1f}".format(*both_errors(lesson, 40, 2)),
        "the errors are {:.1f} and {:.1f}".format(*both_errors(lesson, 300, 10)),
        f"{len(lesson.labels)} breast tumours, of which {lesson.labels.mean():.0%} are malignant",
        f"and {one_nn * len(lesson.held_out):.0f} on the {len(lesson.held_out)} validation rows, which is {one_nn:.1%}",
        "risen to {:.1%}, but the validation error has fallen to {:.1%}".format(*knn_errors(lesson, 15)),
        f"It runs from {halves.min():.1f} to {halves.max():.1f}",
        f"for the parabola run from {halves.min():.1f} to {halves.max():.1f}",
        f"is degree {wins.argmax()}, with only {wins.max()} of the {wins.sum()} splits",
        f"only {len(cvlab.holdout(392, 0.05)[0][1])} losses",
        f"only {len(cvlab.holdout(392, 0.9)[0][0])} rows",
        f"It is {np.mean(misses**2):.1f}, and the highest of our {len(halves)} random splits was {halves.max():.1f}",
        f"lie {misses.mean():.1f} mpg above",
        f"falls to {mse(lesson, *np.split(lesson.shuffled, 2), 2):.1f}",
        f"Every split holds out {held_out} of the {len(lesson.rare)}",
        f"{held_out} malignant rows are still",
        f"in {np.mean(rare_counts(lesson, 0.2, stratified=False) == 0):.0%} of our 500 splits",
    ]


def poll_answers(lesson):
    errors = np.array([mse(lesson, lesson.train, lesson.train, degree) for degree in DEGREES])
    shapes = {
        "It falls, then rises": errors[-1] > errors.min(),
        "It never rises": (np.diff(errors) <= 0).all(),
        "It stays about the same": np.ptp(errors) < 0.1 * errors[0],
    }
    [shape] = [option for option, happens in shapes.items() if happens]
    rates = {"0%": 0, "About 30%": 0.3, "About 50%": 0.5}
    [rate] = [option for option, value in rates.items() if abs(knn_errors(lesson, 1)[0] - value) <= value / 5]
    share = np.bincount(lesson.chosen_degrees(0.5)).max() / 200
    shares = {"Nearly all": share > 0.9, "About three quarters": 0.6 < share < 0.9, "Fewer than half": share < 0.5}
    [popular] = [option for option, happens in shares.items() if happens]
    return {"training_error": shape, "one_neighbour": rate, "same_degree": popular}


def test_readouts(lesson):
    assert_reads(lesson.overfitting.at(degree=3, m=60), 3, 60, *both_errors(lesson, 60, 3))

    training, validation = knn_errors(lesson, 9)
    assert_reads(lesson.neighbours.at(k=9), 9, 100 * training, 100 * validation, 284, 284 * training)
    assert_reads(lesson.neighbours.move({"rows": 1}), 9, 100 * training, 100 * validation, 285, 285 * validation)

    halves = parabolas(lesson, 0.5)
    split = cvlab.subsample(392, 0.5, repeats=200)[7]
    best = min(DEGREES, key=lambda degree: mse(lesson, *split, degree))
    assert_reads(lesson.lottery.at(split=8), 8, best, 2, halves[7], halves.min(), halves.max())

    assert_reads(lesson.too_little_data.at(alpha=0.9), 39, 353, *np.percentile(parabolas(lesson, 0.9), [5, 95]), 2)

    misses = misses_in_file_order(lesson)
    assert_reads(lesson.sorted_rows.at(), np.mean(misses**2), misses.mean())
    assert "above" in lesson.sorted_rows.readout

    counts = rare_counts(lesson, 0.1, stratified=False)
    assert_reads(lesson.rare_class.at(alpha=0.1, split=5), 5, counts[4], 10, 100 * np.mean(counts == 0))


@says(r"\text{validation error} = \frac{1}{n - m} \sum_{i \text{ held out}} \ell\big(y_i, f(x_i)\big)")
def test_the_validation_error_by_formula_by_hand_and_by_cvlab(lesson):
    x, y, m = lesson.x, lesson.y, len(lesson.train)
    f = Plain.fit(x[lesson.train], y[lesson.train], 2)
    formula = sum((y[i] - f(x[i])) ** 2 for i in lesson.validation) / (lesson.n - m)
    ours = cvlab.cross_validate(cvlab.Polynomial(2), x, y, [(lesson.train, lesson.validation)]).error
    assert [lesson.by_hand, ours] == approx([formula, formula])


@says(
    "The test error is the average loss on new rows, and we cannot compute it. "
    "The training error tends to understate it, and more so for a flexible model.",
    "A hold-out estimates the test error from rows that the fit has not seen.",
    "So each term of the sum has that expected value, and so does their average.",
    "the estimate tends to be **pessimistic**: higher than the test error of your final model",
)
def test_the_errors_where_the_test_error_is_known():
    """With y = x + unit noise and x uniform, a fit's test error is 1 plus its mean squared distance from x."""
    rng = np.random.default_rng(0)
    grid = np.linspace(-1, 1, 401)

    def errors(degree):
        x = rng.uniform(-1, 1, 60)
        y = x + rng.normal(size=60)
        fits = [np.polyfit(x[:m], y[:m], degree) for m in (30, 60)]
        losses = (y - np.polyval(fits[0], x)) ** 2
        return losses[:30].mean(), losses[30:].mean(), *(1 + np.mean((np.polyval(f, grid) - grid) ** 2) for f in fits)

    means = np.mean([[errors(degree) for degree in (1, 3)] for _ in range(1500)], axis=0)
    training, validation, test, final = means.T
    assert validation == approx(test, abs=0.03)
    assert 0 < (test - training)[0] < (test - training)[1]
    assert (validation > final + 0.02).all()


@says(
    "The training error never rises with the degree.",
    "A polynomial of degree 3 can copy any parabola, by setting its coefficient of $x^3$ to zero.",
    "best polynomial of degree 3, which is therefore at least as close as the best parabola",
    "A higher degree can copy a lower one, by setting the extra coefficient to zero.",
)
def test_the_training_error_never_rises(lesson):
    assert np.polyval([0, *lesson.coefficients], lesson.x[lesson.validation]) == approx(lesson.predictions)
    for m in 20, 40, 300:
        assert (np.diff(many_splits(lesson, m)[0]) <= 1e-6).all()


@says(
    "to over a million",
    "The validation error falls, and then rises.",
    "A model that is too simple **underfits**, and one that is too flexible **overfits**.",
    "No, it is too simple.",
    "More flexibility lowers both errors.",
    "More flexibility lowers the training error, and raises the validation error.",
    "Degree 10 is useless with 20 training rows, and does little harm with 300.",
    "At the lower degrees the validation error is even below the training error",
    "The surer sign of overfitting is a validation error that rises with flexibility while the training error falls. "
    "A gap alone can also come from a model that underfits.",
)
def test_underfitting_and_overfitting_here_and_over_many_splits(lesson):
    assert both_errors(lesson, 20, 10)[1] > 1e6
    assert all(np.diff(both_errors(lesson, 300, degree)) < 0 for degree in range(1, 10))
    for m in 20, 40:
        training, validation = np.median(many_splits(lesson, m), axis=1)
        assert validation.argmin() == 1 and (np.diff(validation[1:]) > 0).all() and validation[-1] > 500
        assert validation[0] > training[0] + 1 and training[1] < training[0]  # the line has a gap, and underfits
    validation = np.median(many_splits(lesson, 300)[1], axis=0)
    assert validation[-1] < 1.1 * validation.min()


@says(
    r"\ell(y, \hat y) = \begin{cases} 0 & \text{if } \hat y = y \\ 1 & \text{if } \hat y \ne y \end{cases}",
    "`True` counts as 1 and `False` as 0",
    "only because scikit-learn's seed gives another split",
)
def test_knn_by_hand_by_cvlab_and_by_scikit_learn(lesson):
    actual = lesson.labels[lesson.held_out]
    losses = [0 if guess == label else 1 for guess, label in zip(lesson.guesses, actual)]
    ours = cvlab.cross_validate(lesson.knn(5), lesson.X, lesson.labels, [(lesson.known, lesson.held_out)]).error
    assert [np.mean(lesson.guesses != actual), ours, knn_errors(lesson, 5)[1]] == approx([np.mean(losses)] * 3)

    theirs = 1 - lesson.classifier.score(lesson.X_validation, lesson.labels_validation)
    split = train_test_split(np.arange(569), test_size=0.5, stratify=lesson.labels, random_state=0)
    assert theirs != approx(ours)
    assert theirs == approx(cvlab.cross_validate(lesson.knn(5), lesson.X, lesson.labels, [split]).error)


@says(
    "The training error of 1-NN is zero",
    "It would be zero whatever the labels were",
    "a **smaller** $k$ is **more** flexible",
    "no two have the same measurements",
    "That is close to its error on new tumours.",
    "Towards $k = 1$ the training error falls while the validation error rises",
    "that error need not fall at every step",
)
def test_knn_overfits_on_other_splits_too(lesson):
    assert len(np.unique(lesson.X, axis=0)) == len(lesson.X)
    assert (np.diff(lesson.knn_training) > 0).any()
    mixed_up = np.random.default_rng(0).permutation(lesson.labels)
    assert cvlab.cross_validate(lesson.knn(1), lesson.X, mixed_up, [(lesson.known, lesson.known)]).error == 0
    splits = list(cvlab.subsample(569, 0.5, repeats=20, stratify=lesson.labels, seed=1))
    training, validation = (
        cvlab.tune(lesson.knn, [201, 15, 1], lesson.X, lesson.labels, pairs).fold_errors
        for pairs in ([(train, train) for train, _ in splits], splits)
    )
    assert (np.diff(training, axis=0) < 0).all() and not training[-1].any()
    assert (validation.argmin(axis=0) == 1).all()
    assert validation[-1].mean() == approx(0.3, abs=0.03)


@says(
    "At $k = 15$ nearly all the patches are gone.",
    "At $k = 201$ most of the training rows take part in every vote, and the larger class wins too often. "
    "Both errors are over 30%.",
)
def test_decision_regions(lesson):
    def patches(k):
        _, regions, _ = lesson.regions_and_mistakes(k)
        return sum(ndimage.label(regions == side, np.ones((3, 3)))[1] for side in (0, 1)) - 2

    assert patches(15) <= patches(1) / 4
    assert len(lesson.known) < 2 * 201 and min(knn_errors(lesson, 201)) > 0.3
    assert their_knn(lesson, 201).predict(lesson.X).mean() < lesson.labels.mean() / 2


@says(
    "no split chooses degree 1",
    "the degrees from 2 up are nearly tied",
    "No degree wins even half of the splits.",
    "The whole curve moves with it",
    "One split can be unlucky, both in its estimate and in the model that it chooses.",
)
def test_the_luck_of_the_split_holds_for_other_seeds_too(lesson):
    for errors in lesson.errors_of_splits(0.5), many_splits(lesson, 196)[1]:
        wins = np.bincount(errors.argmin(axis=1))
        assert wins[0] == 0 and wins.max() < len(errors) / 2
        assert np.ptp(np.median(errors[:, 1:], axis=0)) < 2 and np.ptp(errors[:, 1]) > 8
        assert np.corrcoef(errors[:, :4].T).min() > 0.7


@says(
    "more than three times as wide",
    r"**A small $\alpha$** leaves few validation rows",
    r"**A large $\alpha$** leaves few training rows",
    "the hold-out also tends to choose too simple a model",
    "Every degree does worse",
    "the flexible ones do far worse. Degree 2 now wins most of the splits.",
    r"A small $\alpha$ makes the estimate noisy. A large $\alpha$ makes it pessimistic, and favours simple models.",
)
def test_too_little_data_holds_for_other_seeds_too(lesson):
    shown = [lesson.errors_of_splits(alpha) for alpha in (0.05, 0.5, 0.9)]
    for small, halves, large in shown, [many_splits(lesson, m)[1] for m in (372, 196, 39)]:
        widths = [np.ptp(np.percentile(errors[:, 1], [5, 95])) for errors in (small, halves)]
        assert widths[0] > 3 * widths[1]
        worse = np.median(large, axis=0) - np.median(halves, axis=0)
        assert (worse > 0).all() and worse[1] < worse[4] < worse[6] and worse[-1] > 100
        assert np.mean(large.argmin(axis=1) == 1) > 0.5
        assert large.argmin(axis=1).mean() < halves.argmin(axis=1).mean() - 1


@says(
    "ours is sorted by model year",
    "Later cars get more miles from the same power.",
    "the curve runs below most of the validation rows",
    "Shuffle the rows, unless you mean to predict later rows from earlier ones.",
)
def test_sorted_rows(lesson):
    assert (np.diff(lesson.cars.column("year")) >= 0).all()
    assert np.mean(misses_in_file_order(lesson) > 0) > 0.75
    usual = parabolas(lesson, 0.5)
    assert usual.min() < lesson.by_hand < usual.max() < np.mean(misses_in_file_order(lesson) ** 2)
    assert f"MSE is {lesson.by_hand:.1f}" in lesson.sorted_rows.move({"order": 1, "alpha": 4})


@says(
    r"In a plain split with $\alpha = 0.2$, each row stays in training with probability 0.8.",
    r"all 10 malignant rows stay there with a probability of about $0.8^{10} \approx 0.11$",
    "An error of 0%.",
    "Stratify when the target is a label.",
)
def test_rare_class(lesson):
    n = len(lesson.kept)
    splits = cvlab.subsample(n, 0.2, repeats=500)
    m = len(splits[0][0])
    assert m / n == approx(0.8, abs=0.005) and round(0.8**10, 2) == 0.11
    assert comb(m, 10) / comb(n, 10) == approx(0.8**10, abs=0.01)

    unlucky = int(np.flatnonzero(rare_counts(lesson, 0.2, stratified=False) == 0)[0])
    assert "holds out 0 of" in lesson.rare_class.at(split=unlucky + 1)
    X, labels = lesson.X[lesson.kept], lesson.labels[lesson.kept]
    assert cvlab.cross_validate(cvlab.Majority(), X, labels, [splits[unlucky]]).error == 0
    assert rare_counts(lesson, 0.1, stratified=True).min() == 1
    assert lesson.labels[lesson.known].mean() == approx(lesson.labels[lesson.held_out].mean(), abs=0.005)


DRAW = "rng.choice(rows, size, replace=False)"


@pytest.mark.parametrize(
    ("draw", "hint"),
    [
        ("rows[:size]", "different seeds gave the same rows"),
        ("rows[:: round(1 / alpha)] if alpha <= 0.5 else rows[:size]", "different seeds gave the same rows"),
        (DRAW.replace("rng", "np.random.default_rng(0)"), "different seeds gave the same rows"),
        (DRAW.replace("rng", "np.random.default_rng()"), "comes from outside rng"),
        (DRAW.replace("rng", "np.random"), "comes from outside rng"),
        (f"1.0 * {DRAW}", "are floats"),
        ("rng.choice(rows, size)", "appear twice"),
        ("np.roll(rows, rng.integers(len(rows)))[:size]", "never come up"),
        (f"{DRAW} if label == labels.min() else rows[:size]", "never come up"),
        ("rng.choice(len(labels), size, replace=False)", "do not keep their proportions"),
        ("rng.choice(len(rows), size, replace=False)", "do not keep their proportions"),
    ],
)
def test_a_draw_of_the_right_size_can_still_be_wrong(lesson, draw, hint):
    solution = lesson.solution("stratified_rows")
    assert DRAW in solution
    verdict = lesson.check("stratified_rows", solution.replace(DRAW, draw))
    assert verdict.right is False and hint in verdict.message


def test_the_labelled_table_takes_a_change_to_one_cell_too(lesson, tmp_path):
    notebook = course.read(lesson.path)
    [cell] = [cell for cell in notebook["cells"] if "datasets.breast_cancer" in cell["source"]]
    cell["source"] = OTHER_LABELLED_DATA
    (tmp_path / lesson.path.name).write_text(json.dumps(notebook), encoding="utf-8")
    edited = Lesson("01", tmp_path / lesson.path.name)
    assert "Chinstrap" in edited.rare_class.readout
    for explorer in edited.neighbours, edited.rare_class:
        assert_opens_well(explorer)
        sweep(explorer)
