"""Inputs on which other libraries have gone wrong, through every route that can take them."""

import numpy as np
import pytest
from pytest import approx

import cvlab

from . import oracles


def every_route(make, value, X, y, splits):
    X, y, model = np.array(X), np.array(y), make(value)
    rows, predictions = np.concatenate([v for _, v in splits]), oracles.refit(model, X, y, splits)
    errors = [np.mean(predictions != y[rows] if model.is_classifier else (predictions - y.ravel()[rows]) ** 2)]
    for pairs in splits, list(splits):
        errors += [cvlab.cross_validate(model, X, y, pairs).error, cvlab.tune(make, [value], X, y, pairs).errors[0]]
        if make is cvlab.Ridge:
            errors.append(cvlab.ridge_curve(X, y, [value], pairs).errors[0])
    return errors


WIDE = [[1, 0, 0, 2], [0, 1, 0, 1], [0, 0, 1, 0]]


@pytest.mark.parametrize(
    ("make", "value", "X", "y", "error"),
    [
        pytest.param(cvlab.Ridge, 1, WIDE, [1, 2, 4], 2.35, id="p > n"),
        pytest.param(cvlab.Ridge, 1e-14, WIDE, [1, 2, 4], 1.75, id="p > n, tiny λ"),
        pytest.param(cvlab.Ridge, 0, [0, 0, 0, 1], [1, 2, 3, 10], 17.125, id="leverage 1"),
        pytest.param(cvlab.Polynomial, 1, [0, 0, 0, 1], [1, 2, 3, 10], 17.125, id="leverage 1, polynomial"),
        pytest.param(cvlab.Ridge, 1, [0, 1, 2, 10], [0, 1, 3, 5], 8.458176, id="not GCV"),
        pytest.param(cvlab.Ridge, 1, [0, 1, 2, 10], [[0], [1], [3], [5]], 8.458176, id="y as a column"),
        pytest.param(cvlab.Ridge, 0, 1e9 + np.arange(4), [1, 3, 5, 7], 0, id="offset"),
        pytest.param(cvlab.KNN, 1, [0, 0, 5, 6], [0, 1, 1, 1], 0.5, id="duplicate"),
    ],
)
def test_leave_one_out(make, value, X, y, error):
    errors = every_route(make, value, X, y, cvlab.leave_one_out(len(y)))
    assert errors == approx([error] * len(errors), rel=1e-6)


def test_folds_are_pooled():
    assert set(every_route(cvlab.Ridge, 0, [1] * 5, [0, 0, 0, 0, 10], cvlab.kfold(5, 2, shuffle=False))) == {35}


@pytest.mark.parametrize(("labels", "sizes"), [(list("aaaabbbbcccc"), [4, 4, 4]), ([0, 0, 1, 1], [2, 1, 1])])
def test_stratified_fold_sizes(labels, sizes):
    assert [len(v) for _, v in cvlab.kfold(len(labels), 3, stratify=labels)] == sizes


@pytest.mark.parametrize(
    ("n", "alpha", "size"), [(100, 0.07, 7), (10, 1 - 0.7, 3), (10, np.float32(0.3), 3), (9, 0.5, 5)]
)
def test_split_size_rounding(n, alpha, size):
    assert len(cvlab.holdout(n, alpha)[0][1]) == size


def test_intercept_is_free():
    model = cvlab.Ridge(2).fit([-1, 0, 1], [99, 100, 101])
    assert (model.intercept_, *model.coef_) == approx((100, 0.5))


@pytest.mark.parametrize("offset", [1e9, 1e15])
def test_large_offset(offset):
    for model in cvlab.LeastSquares(), cvlab.Polynomial(1):
        assert model.fit(offset + np.arange(4), [1, 3, 5, 7]).coef_ == approx([2], rel=1e-12)


@pytest.mark.parametrize("scale", [1e8, 1e30, 1e-30])
def test_mixed_scales(scale):
    X = np.array([[scale, 0], [-scale, 0], [0, 1], [0, -1]])
    assert cvlab.LeastSquares().fit(X, X[:, 1]).coef_ * [scale, 1] == approx([0, 1], abs=1e-12)


def test_a_column_repeated_in_other_units_is_collinear_despite_rounding():
    celsius = np.random.default_rng(0).normal(20, 1, 30).round(1)
    y = np.random.default_rng(1).normal(celsius)
    slope = cvlab.LeastSquares().fit(celsius, y).coef_[0]
    assert cvlab.LeastSquares().fit(np.c_[celsius, celsius + 273.15], y).coef_ == approx([slope / 2] * 2)


def test_distances_at_a_large_offset():
    assert cvlab.KNN(1).fit([1e9, 1e9 + 3], [0, 1]).predict([1e9 + 2]) == [1]


def test_tie_rules():
    assert cvlab.KNN(1).fit([1, -1], ["b", "a"]).predict([0]) == ["b"]  # the earlier row
    assert cvlab.KNN(2).fit([1, -1], ["b", "a"]).predict([0]) == ["a"]  # the label that sorts first


@pytest.mark.parametrize("x", [[1700000000, 1700000001], [1 + 2**-52, 1 + 2**-51]])
def test_threshold_precision(x):
    assert cvlab.Stump().fit(x, [0, 1]).predict(x).tolist() == [0, 1]


def test_integer_powers_do_not_overflow():
    x, y = np.arange(215, 240), np.random.default_rng(0).normal(size=25)
    assert cvlab.Polynomial(9).fit(x, y).predict(x) == approx(oracles.polynomial(x, y, x, 9))


@pytest.mark.parametrize("value", [0.1, 1e9 + 0.1])
def test_a_constant_column_has_no_effect(value):
    x, y = [1, 2, 4], [3, 1, 2]
    with_it = cvlab.Ridge(1, standardize=True).fit(np.c_[x, [value] * 3], y)
    assert with_it.predict([[3, 99]]) == approx(cvlab.Ridge(1, standardize=True).fit(x, y).predict([3]))
    assert cvlab.KNN(1, standardize=True).fit(np.c_[x, [value] * 3], y).predict([[3.9, 99]]) == [2]


def test_values_that_differ_only_by_rounding_are_one_value():
    X, y = np.c_[[0.3, 0.1 + 0.2, 0.3, 0.3], [0, 1, 4, 5]], [0, 1, 4, 5]
    for model in cvlab.Ridge(1, standardize=True), cvlab.LeastSquares():
        assert model.fit(X, y).coef_[0] == 0
    assert cvlab.Polynomial(2).fit([0.3, 0.1 + 0.2, 1, 1], y).predict([0.65]) == approx([2.5])


@pytest.mark.parametrize(("outlier", "degree"), [(99_999, 6), (999, 8)])
def test_a_polynomial_through_an_outlier(outlier, degree):
    x, y, new = np.r_[0:10, outlier], np.r_[np.arange(10) % 3, 1], [outlier, 0, 4.5, outlier - 1]
    assert cvlab.Polynomial(degree).fit(x, y).predict(new) == approx(
        oracles.polynomial(x, y, new, degree), rel=1e-6, abs=1e-6
    )


@pytest.mark.parametrize(
    "store", [np.float32, lambda X: np.float32(X).tolist(), lambda X: np.c_[X[:, 0], np.float32(X[:, 1])]]
)
@pytest.mark.parametrize(("factor", "offset"), [(0.45359237, 0), (1 / 2205, 0), (0.01, 273.15)])
def test_float32_rounding_is_not_a_feature(store, factor, offset):
    cars = cvlab.datasets.auto(["weight"])
    X = np.c_[cars.X, cars.X * factor + offset]
    new = [[3000, 3000.5 * factor + offset]]
    assert cvlab.LeastSquares().fit(store(X), cars.y).predict(new) == approx([23.27], abs=0.01)
    errors = every_route(cvlab.Ridge, 0, store(X), cars.y, cvlab.leave_one_out(392))
    assert errors == approx([every_route(cvlab.Ridge, 0, cars.X, cars.y, cvlab.leave_one_out(392))[0]] * 7, rel=1e-5)


def test_standardising_keeps_the_tie_rule():
    assert cvlab.KNN(1, standardize=True).fit([0, 3, 5], list("zab")).predict([4]) == ["a"]
