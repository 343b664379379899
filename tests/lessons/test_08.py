import numpy as np
from numpy.polynomial import Polynomial as Plain
from pytest import approx
from scipy.stats import binom

import cvlab

from .lesson import assert_quotes, assert_reads

MISTAKES = {
    "nested_fits": ["5 * 4 * 10", "5 * 4 * 10 + 1", "5 * (4 + 1) * 10", "5 * 10"],
    "assess": [
        ("(both, test)", "(train, test)"),
        ("(train, validation)", "(train, test)"),
        (
            "cvlab.cross_validate(Polynomial(best), x, y, [(both, test)]).error",
            "np.mean((Polynomial(best).fit(x, y).predict(x[test]) - y[test]) ** 2)",
        ),
        ("(both, test)", "(train, validation)"),
    ],
    "nested_ridge": [
        ("curve(X[rest], y[rest]", "curve(X, y", "len(rest)", "len(y)"),
        ("extend(", "append(np.mean(", "** 2)", "** 2))"),
        "lambda *case: cvlab.ridge_curve(*case).errors.min()",
    ],
}
OTHER_ANSWERS = {
    "nested_ridge": (
        "lambda X, y, lambdas, outer: cvlab.cross_validate(__import__('sklearn').linear_model.RidgeCV(lambdas), "
        "X, y, outer).error"
    )
}


def expected_best(count, rows):
    return np.sum(binom.sf(range(rows), rows, 0.5) ** count) / rows


def test_quotes(lesson):
    assert lesson.quiz["best_of_many"].answer == f"About {expected_best(100, 50):.0%}"
    assert round(1 / binom.cdf(0.45 * 50, 50, 0.5)) == 4
    assert_quotes(
        lesson.prose(),
        f"About {expected_best(100, 50):.0%}",
        f"only {len(lesson.test)} cars",
        f"study {len(lesson.on_test[50])} times",
        f"{lesson.studies} studies there are {lesson.n} rows, coin-flip labels and {lesson.width} useless",
        given="100 500 50 50% 25% 45% 10%",
    )


def test_the_curse_matches_the_exact_value(lesson):
    for count, rows in (1, 50), (100, 50), (100, 500):
        winners, tested = lesson.best_so_far[rows][:, count - 1], lesson.on_test[rows].mean()
        assert_reads(lesson.curse.at(count=count, rows=rows), count, winners.mean(), tested)
        assert winners.mean() == approx(100 * expected_best(count, rows), abs=4 * winners.std() / 20)
        assert tested == approx(50, abs=1.2)
    assert expected_best(100, 50) < 0.4 < expected_best(100, 500) < 0.46


def test_readouts(lesson):
    def losses(train, scored, degree):
        return (lesson.y[scored] - Plain.fit(lesson.x[train], lesson.y[train], degree)(lesson.x[scored])) ** 2

    train, validation, test = cvlab.three_way(392)
    lowest, best = min((losses(train, validation, degree).mean(), degree) for degree in range(1, 11))
    tested = losses(np.r_[train, validation], test, best).mean()
    assert_reads(lesson.protocol.at(step=2), 98, best, lowest)
    assert_reads(lesson.protocol.at(step=4), 98, tested)
    assert tested < lowest < losses(train, train, best).mean()

    rest, held = cvlab.kfold(392, 5)[2]
    inner = [(rest[a], rest[b]) for a, b in cvlab.kfold(len(rest), 5)]
    best = min(range(1, 11), key=lambda degree: sum(losses(*split, degree).sum() for split in inner))
    assert_reads(lesson.nested.at(fold=3), len(rest), best, losses(rest, held, best).mean(), len(held))
    assert len(set(lesson.picks)) > 1 and lesson.losses.mean() == approx(lesson.lowest, rel=0.05)


def test_nested_cv_removes_the_optimism(lesson):
    """In the lesson's 200 studies, and in 150 more by the plain loop with another kind of candidate."""

    class Search:
        def fit(self, X, y):
            self.curve = cvlab.tune(cvlab.KNN, range(1, 20, 2), X, y, cvlab.kfold(len(y), 4))
            self.winner = cvlab.KNN(self.curve.best).fit(X, y)
            return self

        def predict(self, X):
            return self.winner.predict(X)

    rng, others = np.random.default_rng(1), []
    for X, y in zip(rng.normal(size=(150, 40, 3)), rng.integers(2, size=(150, 40))):
        others.append(
            [Search().fit(X, y).curve.errors.min(), cvlab.cross_validate(Search(), X, y, cvlab.kfold(40, 5)).error]
        )
    for plain, nested in (lesson.plain_estimates, lesson.nested_estimates), np.transpose(others):
        assert plain.mean() < 0.44 and nested.mean() == approx(0.5, abs=0.025)
