import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cvlab


@pytest.mark.parametrize("model", [cvlab.LeastSquares(), cvlab.Stump(), cvlab.KNN(1), cvlab.Majority()], ids=repr)
@given(st.integers(0, 999), st.sampled_from([4, 5, 9, 30, 180]), st.sampled_from([0, 1, 12]), st.sampled_from([0, 1e9]))
def test_equals_one_data_set_at_a_time(model, seed, n, digits, offset):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(6, n, 1 if model.is_classifier else 1 + seed % 4)).round(digits) + offset
    y = rng.normal(X[..., 0] - offset, seed % 3)
    y = y > seed % 5 - 2 if model.is_classifier else y
    y = np.array(["a", "b", "c"])[y + (X[..., 0] > offset) * 1] if model.is_classifier and seed % 2 else y
    splits = [*cvlab.kfold(n, 2 + seed % 3, seed=seed), cvlab.leave_one_out(n)[0], ([0, 1], [3])]
    wanted = [cvlab.cross_validate(model, *data, splits).fold_errors for data in zip(X, y)]
    np.testing.assert_allclose(cvlab.cross_validate_many(model, X, y, splits), wanted, rtol=1e-6, atol=1e-9)


def test_shapes_are_checked():
    with pytest.raises(ValueError, match=r"X has shape \(5, 2\)"):
        cvlab.cross_validate_many(cvlab.Stump(), np.ones((5, 2)), np.ones(5), cvlab.kfold(5, 2))


@pytest.mark.parametrize("given_as", [lambda splits: splits, iter])
@pytest.mark.parametrize("model", [cvlab.LeastSquares(), cvlab.Stump()], ids=repr)
def test_memory_keeps_in_step_with_the_data(model, given_as):
    X = np.random.default_rng(0).normal(size=(2, 3000, 1))
    y = X[..., 0] > np.linspace(-1, 1, 3000)
    tracemalloc.start()
    errors = cvlab.cross_validate_many(model, X, y, given_as(cvlab.leave_one_out(3000)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10e6
    assert errors[1] == pytest.approx(cvlab.cross_validate(model, X[1], y[1], cvlab.leave_one_out(3000)).fold_errors)
