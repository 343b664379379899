import numpy as np
from pytest import approx
from sklearn.linear_model import LinearRegression, Ridge

from ..lessons.claims import says
from ..lessons.test_04 import exact_slopes, locked_error, mse

GIVEN = []


@says(
    "fitted to 15 cars",
    "| Penalty λ | 0 | 0.01 | 1 | 100 |",
    "| Training loss per car | 0.7 | 7.6 | 10.4 | 46.1 |",
)
def test_the_training_losses(deck):
    X, y = deck.lesson.X_few, deck.lesson.y_few
    errors = [mse(y, Ridge(lam, solver="svd").fit(X, y).predict(X)) for lam in (0, 0.01, 1, 100)]
    assert len(y) == 15 and errors == approx([0.7, 7.6, 10.4, 46.1], abs=0.05)


@says(
    "The curve is almost flat, and both errors are high: it underfits",
    "The curve follows the trend without swings, and the CV error is at its lowest",
)
def test_the_dial(deck):
    lesson = deck.lesson
    lambdas = [values["lam"] for values in deck.values("dial")]
    along = lesson.powers(lesson.x_grid)
    wild, flat, calm = (Ridge(lam).fit(lesson.X_few, lesson.y_few).predict(along) for lam in lambdas)
    _, huge, best = lambdas
    assert np.ptp(flat) < np.ptp(calm) / 20
    assert min(lesson.training_error(huge), lesson.cv_error(lesson.X_few, lesson.y_few, huge, lesson.folds)) > 50
    assert (np.diff(wild) > 0).any() and (np.diff(calm) < 0).all()
    assert best == lesson.curve.best


@says(
    "The estimates are closer together, but centred below the truth. The MSE falls",
    "The bias now costs more than the variance saved: ridge is worse than least squares",
    "With more noise, the best penalty moves up",
)
def test_the_trade_off(deck):
    def slopes(sigma, lam):
        return exact_slopes(deck.lesson.x_fixed, truth, sigma, lam)

    truth = deck.lesson.true_slope
    _, quiet, _, noisy = stops = deck.values("tradeoff")
    plain, best, heavy, _ = (slopes(**values) for values in stops)
    assert best.var() < plain.var() and best.mean() < truth and mse(truth, best) < mse(truth, plain)
    assert (heavy.mean() - truth) ** 2 > plain.var() - heavy.var() and mse(truth, heavy) > mse(truth, plain)
    assert noisy["sigma"] > quiet["sigma"] and noisy["lam"] > quiet["lam"]
    for values in quiet, noisy:
        assert values["lam"] == min(deck.lesson.penalties, key=lambda lam: mse(truth, slopes(values["sigma"], lam)))


@says(
    "Near the bottom, many λ do about as well",
    "the minimum moves only to",
    "The lowest error is higher, since each fit has fewer cars. The band is narrow",
)
def test_the_folds(deck):
    ten, five, two = (deck.lesson.curves[values["K"]] for values in deck.values("rules"))
    assert ten.one_se > 10 * ten.best
    assert 1 < five.best / ten.best < 2
    assert two.errors.min() > 1.3 * five.errors.min()
    narrow, wide = (curve.standard_errors[curve.errors.argmin()] for curve in (two, five))
    assert narrow < wide / 4


@says(
    "| Least squares, 83 features | 2,675 |",
    "| Least squares, six measurements | 13.1 |",
    "| Ridge, the same 83 features | **11.4** |",
)
def test_the_final_test(deck):
    lesson = deck.lesson
    assert (lesson.X.shape[1], lesson.measurements.shape[1]) == (83, 6)
    assert locked_error(lesson, LinearRegression(), lesson.X) == approx(2675, abs=0.5)
    assert locked_error(lesson, LinearRegression(), lesson.measurements) == approx(13.1, abs=0.05)
    assert locked_error(lesson, Ridge(lesson.ten_fold.best), lesson.X) == approx(11.4, abs=0.05)
