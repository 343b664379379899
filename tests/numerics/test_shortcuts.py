"""Every shortcut equals the refit loop, and the loop equals exact arithmetic."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cvlab
from cvlab.core import neighbours

from . import oracles

LAMBDAS = [0, 1e-14, 1e-6, 1, 1e4, 1e12]


@st.composite
def tables(draw, most_columns=6, scales=(0, 0, 0, 7, -7, 27, -27)):
    """Small whole numbers (so: ties), with duplicates, collinear columns, offsets and mixed scales."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, p = draw(st.integers(3, 10)), draw(st.integers(1, most_columns))
    X = rng.integers(0, draw(st.sampled_from([2, 4, 50])), (n, p)).astype(float)
    if draw(st.booleans()):
        X[-1] = X[0]
    if p > 1 and draw(st.booleans()):
        X[:, -1] = 3 * X[:, 0] + draw(st.sampled_from([0, 1])) * X[:, -2]
    X += [draw(st.sampled_from([0, 0, 1e9])) for _ in range(p)]
    X *= [2.0 ** draw(st.sampled_from(scales)) for _ in range(p)]
    splits = draw(st.sampled_from([cvlab.leave_one_out(n), cvlab.kfold(n, n), cvlab.kfold(n, 3)]))
    return X, rng.integers(0, draw(st.integers(2, 4)), n), splits


def close(got, wanted):
    np.testing.assert_allclose(got, wanted, rtol=1e-6, atol=1e-6)


def by_oracle(oracle, X, y, splits):
    return np.concatenate([oracle(X[train], y[train], X[validation]) for train, validation in splits])


@given(tables(), st.sampled_from(LAMBDAS))
def test_ridge_is_exact(table, lam):
    X, y, splits = table
    wanted = by_oracle(lambda *data: oracles.ridge(*data, lam)[1], X, y, splits)
    result = cvlab.cross_validate(cvlab.Ridge(lam), X, y, splits)
    close(oracles.refit(cvlab.Ridge(lam), X, y, splits), wanted)
    close(result.predictions, wanted)
    for curve in cvlab.ridge_curve(X, y, LAMBDAS, splits), cvlab.tune(cvlab.Ridge, LAMBDAS, X, y, splits):
        close(curve.errors[LAMBDAS.index(lam)], np.mean((wanted - y[result.rows]) ** 2))


@given(tables(), st.sampled_from(LAMBDAS), st.booleans(), st.booleans())
def test_ridge_options_equal_the_loop(table, lam, intercept, standardize):
    X, y, splits = table
    X = X if intercept else X - X[0]
    model = cvlab.Ridge(lam, intercept=intercept, standardize=standardize)
    close(cvlab.cross_validate(model, X, y, splits).predictions, oracles.refit(model, X, y, splits))


@given(tables(most_columns=1), st.integers(0, 5))
def test_polynomial_is_exact(table, degree):
    X, y, splits = table
    wanted = by_oracle(lambda *data: oracles.polynomial(*data, degree), X[:, 0], y, splits)
    result = cvlab.cross_validate(cvlab.Polynomial(degree), X, y, splits)
    close(oracles.refit(cvlab.Polynomial(degree), X, y, splits), wanted)
    close(result.predictions, wanted)
    close(cvlab.tune(cvlab.Polynomial, range(6), X, y, splits).errors[degree], result.error)


@pytest.mark.parametrize("alpha", [0.1, 0.5, 0.8])
@pytest.mark.parametrize("kind", ["even", "skewed", "offset", "few values", "outlier in x", "outlier in y"])
def test_polynomials_on_many_splits_are_exact(kind, alpha):
    rng = np.random.default_rng(0)
    x = rng.uniform(size=30)
    y = np.sin(5 * x) + rng.normal(0, 0.1, 30)
    x = {"skewed": np.exp(6 * x), "offset": x + 1e9, "few values": np.round(4 * x)}.get(kind, x)
    x[0] += 1e4 * (kind == "outlier in x")
    y[0] += 1e13 * (kind == "outlier in y")
    splits = cvlab.subsample(30, alpha, repeats=8)
    curve = cvlab.tune(cvlab.Polynomial, range(6), x, y, splits)
    for degree in range(6):
        for error, (train, held) in zip(curve.fold_errors[degree], splits):
            predictions = oracles.polynomial(x[train], y[train], x[held], degree)
            close(error, np.mean((predictions - y[held]) ** 2))
        wanted = by_oracle(partial(oracles.polynomial, degree=degree), x, y, splits)
        close(cvlab.cross_validate(cvlab.Polynomial(degree), x, y, splits).predictions, wanted)


def test_degrees_that_the_data_cannot_tell_apart_tie():
    x = np.arange(60) % 3
    y = np.random.default_rng(0).normal(x**2)
    curve = cvlab.tune(cvlab.Polynomial, range(6), x, y, cvlab.kfold(60))
    assert len(set(curve.errors[2:])) == 1
    assert curve.best == 2


@given(tables())
def test_stump_and_majority_are_exact(table):
    X, y, splits = table
    y = np.array(["ant", "bee", "cat", "dog"])[y]
    for model, oracle in (
        (cvlab.Stump(), oracles.stump),
        (cvlab.Majority(), lambda X, y, q: [oracles.vote(y)] * len(q)),
    ):
        wanted = by_oracle(oracle, X, y, splits).tolist()
        assert cvlab.cross_validate(model, X, y, splits).predictions.tolist() == wanted
        assert oracles.refit(model, X, y, splits).tolist() == wanted


@given(tables(scales=(0, 0, 7, -7)), st.data())
def test_knn_is_exact(table, data):
    X, y, splits = table
    ks = range(1, 1 + min(len(train) for train, _ in splits))
    k = data.draw(st.sampled_from(ks))
    wanted = by_oracle(lambda *data: oracles.knn(*data, k), X, y, splits).tolist()
    result = cvlab.cross_validate(cvlab.KNN(k), X, y, splits)
    assert result.predictions.tolist() == oracles.refit(cvlab.KNN(k), X, y, splits).tolist() == wanted
    assert oracles.refit(neighbours.KNN(k), X, y, splits).tolist() == wanted
    assert cvlab.tune(cvlab.KNN, ks, X, y, splits).errors[k - 1] == pytest.approx(result.error)


@given(tables(), st.data())
def test_standardised_knn_is_exact(table, data):
    X, y, splits = table
    k = data.draw(st.integers(1, min(len(train) for train, _ in splits)))
    wanted = by_oracle(lambda *data: oracles.knn(*data, k, standardize=True), X, y, splits).tolist()
    assert cvlab.cross_validate(cvlab.KNN(k, standardize=True), X, y, splits).predictions.tolist() == wanted
    assert oracles.refit(neighbours.KNN(k, standardize=True), X, y, splits).tolist() == wanted


@pytest.mark.parametrize("shape", [(30, 12), (12, 11), (10, 30)])
@pytest.mark.parametrize("seed", range(3))
def test_ridge_on_many_scales_with_a_repeated_column(shape, seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(50, size=shape) * 2.0 ** rng.integers(-30, 30, shape[1])
    X[:, 0] = 3 * X[:, abs(X).sum(axis=0).argmax()]
    y = rng.normal(size=shape[0])
    splits = cvlab.leave_one_out(shape[0])
    curve = cvlab.ridge_curve(X, y, LAMBDAS, splits)
    for lam, errors in zip(LAMBDAS, curve.fold_errors):
        close(errors, (oracles.refit(cvlab.Ridge(lam), X, y, splits) - y) ** 2)
    close(cvlab.Ridge(1).fit(X[1:], y[1:]).predict(X[:1]), oracles.ridge(X[1:], y[1:], X[:1], 1)[1])


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("kind", ["plain", "offset", "outlier", "constant", "repeated", "rare"])
def test_ridge_on_tables_long_enough_to_subtract_each_fold_from_totals(kind, standardize):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1100, 4)) * [1, 1e-6, 1e6, 1]
    y = rng.normal(X[:, 0])
    lone = np.arange(1100) == 7
    X[:, 3] = {"offset": X[:, 3] + 1e9, "outlier": X[:, 3] + 1e6 * lone, "constant": 0.1, "repeated": 3 * X[:, 2],
               "rare": lone}.get(kind, X[:, 3])  # fmt: skip
    splits = [*cvlab.kfold(1100, 3), *cvlab.forward_chain(1100, 2), (np.r_[0, 0:999], np.r_[1000:1100])]
    for lambdas in LAMBDAS, LAMBDAS[3:], [1]:
        curve = cvlab.ridge_curve(X, y, lambdas, splits, standardize=standardize)
        for lam, error in zip(lambdas, curve.errors):
            predictions = oracles.refit(cvlab.Ridge(lam, standardize=standardize), X, y, splits)
            close(error, np.mean((predictions - np.concatenate([y[held] for _, held in splits])) ** 2))


@pytest.mark.parametrize("p", [2, 9])
@pytest.mark.parametrize("kind", ["smooth", "ties", "outlier"])
def test_knn_searches_agree_on_tables_large_enough_to_use_them(p, kind):
    rng = np.random.default_rng(p)
    X, y = rng.normal(size=(1300, p)), rng.integers(0, 3, 1300)
    X = np.round(X) + 1e9 if kind == "ties" else X
    X[5] += 1e12 * (kind == "outlier")
    distances = ((X[:, None] - X) ** 2).sum(axis=2) + np.diag(np.full(1300, np.inf))
    order = np.argsort(distances, axis=1, kind="stable")
    for k in 1, 6:
        wanted = [oracles.vote(y[row[:k]]) for row in order]
        assert cvlab.cross_validate(cvlab.KNN(k), X, y, cvlab.leave_one_out(1300)).predictions.tolist() == wanted


def test_stump_agrees_when_features_come_in_several_blocks():
    rng = np.random.default_rng(0)
    X, y, splits = rng.integers(0, 9, (60, 2500)), rng.integers(0, 2, 60), cvlab.leave_one_out(60)
    result = cvlab.cross_validate(cvlab.Stump(), X, y, splits)
    assert result.predictions.tolist() == oracles.refit(cvlab.Stump(), X, y, splits).tolist()


@pytest.mark.parametrize("dependent", [False, True])
def test_long_correlated_tables_keep_their_digits(dependent):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 1)) + 1e-4 * rng.normal(size=(3000, 20))
    if dependent:
        X[:, 1] = X[:, 0]
    y = X @ rng.normal(size=20) + 1e-4 * rng.normal(size=3000)
    wanted = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0]
    np.testing.assert_allclose(cvlab.LeastSquares().fit(X, y).coef_, wanted, atol=1e-8)


def test_a_subclass_is_refitted_rather_than_shortcut():
    class Shifted(cvlab.Ridge):
        def predict(self, X):
            return super().predict(X) + 100

    x = np.arange(6.0)
    assert cvlab.cross_validate(Shifted(0), x, x, cvlab.leave_one_out(6)).error == pytest.approx(100**2)
