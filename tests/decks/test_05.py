import numpy as np
from pytest import approx

from ..lessons.claims import says
from ..lessons.test_05 import (
    PROBLEMS,
    curvature,
    gaps,
    gradient,
    half_rss,
    largest,
    measured_limit,
    minimum,
    settling_step,
    unit,
)

GIVEN = []


@says("A zero gradient gives the normal equations", "It vanishes at a minimum", "every solution is a minimum")
def test_a_zero_gradient_is_a_minimum():
    for A, y, beta in PROBLEMS:
        solution = np.linalg.solve(A.T @ A, A.T @ y)
        assert gradient(A, y, solution) == approx(0, abs=1e-9)
        assert half_rss(A, y, solution) == approx(half_rss(A, y, minimum(A, y)))
        assert half_rss(A, y, solution) < half_rss(A, y, beta)


@says(
    "A right angle with a₁ alone is not enough",
    "The residual is perpendicular to both columns, and J is at its minimum",
)
def test_the_projection(deck):
    A, y = deck.lesson.A_plane, deck.lesson.y_plane
    betas = [np.array(values["beta"]) for values in deck.values("projection")]
    assert [np.isclose(A.T @ (y - A @ beta), 0).tolist() for beta in betas] == [
        [False, False],
        [True, False],
        [True, True],
    ]
    assert betas[2] == approx(minimum(A, y))
    assert half_rss(A, y, betas[1]) > half_rss(A, y, betas[2])


@says("AᵀA has an inverse if A's columns are independent", "$J$ has a whole line of minima")
def test_the_inverse():
    for A, y, _ in PROBLEMS:
        assert np.linalg.inv(A.T @ A) @ A.T @ A == approx(np.eye(A.shape[1]), abs=1e-9)
        for dependent, targets in (np.c_[A, A[:, 0]], y), (A[: A.shape[1] - 1], y[: A.shape[1] - 1]):
            assert np.linalg.matrix_rank(dependent.T @ dependent) < dependent.shape[1]
            best, v = minimum(dependent, targets), np.linalg.svd(dependent).Vh[-1]
            assert dependent @ (best + 5 * v) == approx(dependent @ best)


@says("| Form $A^\\top A$ | $np^2$ |", "| Solve the normal equations | $p^3$ |", "| Compute one gradient | $np$ |")
def test_the_costs():
    def counts(n, p):
        A = np.ones((n, p))  # so that the sum of a product's entries counts its multiplications
        eliminating = sum(remaining**2 for remaining in range(p))
        return np.array([np.sum(A.T @ A), eliminating, np.sum(A @ np.ones(p)) + np.sum(A.T @ np.ones(n))])

    assert np.log2(counts(400, 100) / counts(200, 100)) == approx([1, 0, 1])
    assert np.log2(counts(200, 200) / counts(200, 100)) == approx([2, 3, 1], abs=0.02)


@says(r"A factor 2 or $1/n$ in the update only rescales $\eta$")
def test_a_constant_rescales_the_step(deck):
    for A, y, beta in PROBLEMS:
        for constant in 2, 1 / len(y):
            scaled = gradient(A * constant**0.5, y * constant**0.5, beta)
            assert beta - 0.01 * scaled == approx(deck.lesson.descend(A, y, 0.01 * constant, 1, beta)[-1])


@says(
    "Descent converges when 0 < η < 2/L",
    "the curvature of $J$ in the steep direction",
    r"multiplies the steep part of the gap to the minimum by $1 - \eta L$",
    "It reaches the floor of the valley in one step, and then follows it",
    "It zig-zags across the valley, and yet ends closer",
    "Each jump across is longer than the last: the descent diverges",
)
def test_the_step_sizes(deck):
    lesson = deck.lesson
    assert measured_limit(lesson) == 2
    assert curvature(lesson.A, lesson.y, lesson.best, unit(np.ones(2))) == approx(largest(lesson.A))
    stops = deck.values("steps")
    assert stops[0]["multiple"] == 0.1
    runs = [gaps(lesson, stop["multiple"], stop["start"]) for stop in stops]
    for stop, (_, steep) in zip(stops, runs):
        assert steep[1:] == approx((1 - stop["multiple"]) * steep[:-1], abs=1e-9)
    _, direct, zigzag, diverging = runs
    assert direct[1, 1:] == approx(0, abs=1e-9) and (np.diff(abs(direct[0])) < 0).all()
    assert (zigzag[1, 1:] * zigzag[1, :-1] < 0).all()
    assert np.linalg.norm(zigzag[:, -1]) < np.linalg.norm(direct[:, -1])
    assert (np.diff(abs(np.diff(diverging[1]))) > 0).all()


@says("With round contours, one step is enough", "The contours stretch", "nearly in proportion to the condition number")
def test_the_valleys(deck):
    conditions = [values["condition"] for values in deck.values("conditioning")]
    stretches = [np.linalg.cond(deck.lesson.made_up(condition)[0]) for condition in conditions]
    steps = [settling_step(condition) for condition in conditions]
    assert 1 == stretches[0] < stretches[1] < stretches[2] and steps[0] == 1
    assert steps[2] / steps[1] == approx(conditions[2] / conditions[1], rel=0.15)


@says("dividing $y$ by 1,000 makes a fixed threshold stop at step 2 in place of step 94", "at step 78 both times")
def test_the_stopping_rules(deck):
    A, y = deck.lesson.A, deck.lesson.y
    stops = []
    for targets in y, y / 1000:
        path = deck.lesson.descend(A, targets, 1 / largest(A), 200, [0, 0])
        norms = np.linalg.norm((path @ A.T - targets) @ A, axis=1)
        stops.append((np.argmax(norms < 0.1), np.argmax(norms < 1e-4 * norms[0])))
    assert stops == [(94, 78), (2, 78)]
