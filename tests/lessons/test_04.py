import numpy as np
from pytest import approx
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict

import cvlab

from .lesson import assert_quotes, assert_reads

MISTAKES = {
    "degrees_of_freedom": ["16 / 20 + 2 * 4 / 8", "1 + 4 / 8 + 2 * 2 / 6", "1 + 3"],
    "ridge_predict": [
        "lambda X, y, lam, new: np.c_[np.ones(4), new] @ np.linalg.solve((A := np.c_[y * 0 + 1, "
        "X]).T @ A + lam * np.eye(A.shape[1]), A.T @ y)",
        ("X.mean(axis=0)", "0", "y.mean()", "0"),
        ("(X_new - centre)", "X_new"),
        ("X_new - centre", "X_new - X_new.mean(axis=0)"),
    ],
    "one_se_lambda": [
        ("<= limit", "<= errors.min()"),
        ("].max()", "].min()"),
        (" / np.sqrt(len(at_best))", ""),
        ("ddof=1", ""),
    ],
}
OTHER_ANSWERS = {"ridge_predict": "lambda X, y, lam, new: RidgeCV([lam]).fit(X, y).predict(new).tolist()"}


def test_quotes(lesson):
    assert_quotes(
        lesson.prose(),
        f"{len(lesson.ours)} random cars and keep the other {len(lesson.locked)}",
        f"all {len(lesson.ours)} cars",
        f"makes {lesson.X.shape[1]} features",
        f"in {lesson.X.shape[1]} dimensions",
        f"slope {1000 / 0.45359237:,.0f} times",
        given="15 500",
    )


def test_dial_readout(lesson):
    X, y = lesson.X, lesson.y
    errors = [np.mean((cross_val_predict(Ridge(lam), X, y, cv=cvlab.kfold(120, 3)) - y) ** 2) for lam in lesson.lambdas]
    training = np.mean((Ridge(1).fit(X, y).predict(X) - y) ** 2)
    best = lesson.lambdas[np.argmin(errors)]
    assert_reads(lesson.dial.at(lam=1, K=3), 1, training, 3, errors[15], min(errors), best)


def errors_in_beta(X, beta, sigma, lambdas):
    """bias² and variance, along the eigenvectors."""
    d, V = np.linalg.eigh(X.T @ X)
    shrink = 1 / (d + lambdas[:, None]) ** 2
    return lambdas**2 * (shrink @ (beta @ V) ** 2), sigma**2 * (shrink @ d)


def test_shrinkage_readout(lesson):
    bias2, variance = errors_in_beta(lesson.twins, lesson.true_beta, 1.5, lesson.small_lambdas)
    mse = bias2 + variance
    wanted = 1, bias2[20], variance[20], mse[20], mse.min(), lesson.small_lambdas[mse.argmin()]
    assert_reads(lesson.shrinkage.at(i="1", sigma=1.5), *wanted)


def test_what_the_dial_promises(lesson):
    assert lesson.training.errors[1] < 2 and lesson.curves[10].errors[0] > 60 and abs(lesson.paths[0]).max() > 20
    wild, flat = (lesson.fits[i].predict(lesson.what_if_features).reshape(13, 15) for i in (0, -1))
    assert (np.diff(wild, axis=0) > 1).any() and np.median(abs(flat - lesson.y.mean())) < 1
    assert lesson.training.errors[-1] > 45 and lesson.curves[10].errors[-1] > 45
    assert all(1 <= curve.best <= 10 for curve in lesson.curves.values())
    lowest, left = np.array([[curve.errors.min(), curve.errors[5]] for curve in lesson.curves.values()]).T
    assert np.ptp(left) > 5 * np.ptp(lowest) and left[0] > left[-1]


def test_the_u_is_there_for_any_120_cars(lesson):
    for seed in range(20):
        ours, locked = np.split(np.random.default_rng(seed).permutation(392), [120])
        X, y = lesson.cubic(lesson.cars.X), lesson.cars.y
        curve = cvlab.ridge_curve(X[ours], y[ours], lesson.lambdas, cvlab.kfold(120))
        assert min(curve.errors[[0, -1]]) > 2 * curve.errors.min() and curve.one_se >= curve.best
        assert cvlab.ridge_curve(X, y, [*lesson.lambdas, 0], [(ours, ours)]).best == 0
        assert cvlab.ridge_curve(X, y, [0, curve.best], [(ours, locked)]).best == curve.best


def test_some_shrinkage_always_helps_and_more_noise_wants_more():
    lambdas = np.r_[0, np.logspace(-4, 4, 400)]
    for seed in range(100):
        rng = np.random.default_rng(seed)
        X, beta = rng.normal(size=(20, 1)) + 0.3 * rng.normal(size=(20, 2)), rng.normal(size=2)
        best = [sum(errors_in_beta(X, beta, sigma, lambdas)).argmin() for sigma in (0.5, 1, 2)]
        assert 0 < best[0] <= best[1] <= best[2]


def test_the_streak_and_the_leverages(lesson):
    estimates = lesson.Ms[0] @ lesson.noise
    assert (estimates[0] - estimates[1]).std() > 3 * estimates.sum(axis=0).std()
    assert lesson.h.sum() == approx(lesson.df[20]) and lesson.gcv != approx(lesson.loo, rel=0.1)
