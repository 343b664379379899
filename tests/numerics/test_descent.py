import numpy as np
import pytest
from pytest import approx

from cvlab import gradient_descent

A, y = np.random.default_rng(0).normal(size=(30, 3)), np.random.default_rng(1).normal(size=30)
L = np.linalg.eigvalsh(A.T @ A)[-1]


@pytest.mark.parametrize("shape", [(30, 3), (60, 40), (5, 9)])
@pytest.mark.parametrize("momentum", [0, 0.5])
def test_path_is_the_update_rule(shape, momentum):
    rng = np.random.default_rng(0)
    A, y, path = rng.normal(size=shape), rng.normal(size=shape[0]), [np.ones(shape[1])] * 2
    for _ in range(10):
        path.append(path[-1] - 0.002 * A.T @ (A @ path[-1] - y) + momentum * (path[-1] - path[-2]))
    result = gradient_descent(A, y, 0.002, max_steps=10, momentum=momentum, start=path[0])
    assert result.path == approx(np.array(path[1:])) and result.status == "max_steps"


@pytest.mark.parametrize(
    ("ratio", "status"), [(1e-6, "max_steps"), (1.9, "converged"), (2.001, "diverged"), (3, "diverged")]
)
def test_status_and_steps_do_not_depend_on_units(ratio, status):
    plain = gradient_descent(A, y, ratio / L, max_steps=3000)
    assert plain.status == status
    for a, b in (2.0**-200, 2.0**100), (2.0**200, 1), (1, 2.0**-300):
        scaled = gradient_descent(A * a, y * b, ratio / L / a**2, max_steps=3000)
        assert (scaled.status, scaled.steps) == (status, plain.steps)


def test_converges_to_least_squares():
    assert gradient_descent(A, y, 1 / L).path[-1] == approx(np.linalg.lstsq(A, y)[0], rel=1e-6)


def test_a_feature_in_tiny_units_is_not_taken_for_converged():
    assert gradient_descent(np.diag([1, 1e-10]), [1, 1], 1, max_steps=50).status == "max_steps"


@pytest.mark.parametrize("step", [10, 1e200, 1.7e308])
def test_divergence_neither_warns_nor_overflows(step):
    result = gradient_descent(A, y, step)
    assert result.status == "diverged" and np.isfinite(result.path).all()


def test_nothing_to_do():
    assert gradient_descent(A, 0 * y, 1).steps == 0


def centred_pair():
    x = np.random.default_rng(0).normal(size=(200, 2))
    return (x - x.mean(axis=0)) / x.std(axis=0) * [1, 0.1]


@pytest.mark.parametrize("offset", [0, 1.7e9, 1.7e12])
def test_a_large_intercept_does_not_hide_the_slopes(offset):
    x = centred_pair()
    result = gradient_descent(np.c_[np.ones(200), x], offset + x @ [1, 5], 1 / 200)
    assert result.status == "converged" and result.path[-1, 1:] == approx([1, 5], rel=0.01)


@pytest.mark.parametrize("seconds_apart", [1, 60, 86_400])
def test_a_column_of_timestamps_is_not_taken_for_converged(seconds_apart):
    A = np.c_[np.ones(200), 1.7e9 + seconds_apart * np.arange(200)]
    assert gradient_descent(A, np.arange(200), 1 / np.linalg.norm(A, 2) ** 2, max_steps=500).status == "max_steps"


@pytest.mark.parametrize("seed", range(20))
def test_a_coefficient_of_zero_does_not_prevent_convergence(seed):
    A = np.random.default_rng(seed).normal(size=(50 + seed**3, 4)) + seed % 3
    result = gradient_descent(A, A @ [3, 0, -1, 0], 1 / np.linalg.norm(A, 2) ** 2)
    assert result.status == "converged" and result.steps < 40 * np.linalg.cond(A) ** 2


def test_a_slope_of_zero_is_reached_under_a_large_intercept():
    A = np.c_[np.ones(200), np.linspace(2, 4, 200)]
    result = gradient_descent(A, np.full(200, 1.7e9), 1 / np.linalg.norm(A, 2) ** 2)
    assert result.status == "converged" and abs(result.path[-1, 1]) < 0.01


def test_momentum_carries_on_through_the_minimum():
    result = gradient_descent(np.eye(2), [4, 2], 1, momentum=0.95)
    assert result.path[1] == approx([4, 2]) and result.path[2] == approx([7.8, 3.9])
    assert result.status == "converged" and result.steps > 500 and result.path[-1] == approx([4, 2])
