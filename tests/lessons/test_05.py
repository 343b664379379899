import numpy as np
from pytest import approx

import cvlab

from .lesson import assert_quotes, assert_reads

MISTAKES = {
    "step_limit": ["1 / 9", "2 / 3", "2 / 1"],
    "mse_gradient": [("2 /", "1 /"), (" / len(y)", ""), ("2 / len(y) * ", ""), ("A @ beta - y", "y - A @ beta")],
    "best_step": [
        ("eigenvalues.min() + ", ""),
        ("eigenvalues.min()", "eigenvalues.max()"),
        ("2 /", "1 /"),
        ("(A.T @ A)", "(A.T @ A) ** 0.5"),
    ],
}
OTHER_ANSWERS = {
    "step_limit": "0.222",
    "best_step": (
        "lambda A: (e := np.geomspace(1e-3, 1, 9000))[abs(1 - e[:, "
        "None] * np.linalg.eigvalsh(A.T @ A)).max(axis=1).argmin()]"
    ),
}


def settling_step(condition, momentum):
    """By the scalar recurrence along each axis. 201 stands for "not within 200 steps"."""
    curvatures = np.array([1 / condition, 1])
    errors = [np.array([4.0, 2.0])] * 2
    for _ in range(200):
        errors.append((1 - curvatures + momentum) * errors[-1] - momentum * errors[-2])
    losses = np.square(errors[1:]) @ curvatures
    return np.flatnonzero(losses > 1e-6 * losses[0])[-1] + 1


def test_quotes(lesson):
    assert_quotes(
        lesson.prose(),
        f"At β = {lesson.a @ lesson.target / (lesson.a @ lesson.a):g} it meets",
        f"At 10 it takes {settling_step(10, 0)} steps",
        f"but {settling_step(100, 0.8)} steps",
        f"with {len(lesson.table):,} rows",
        given="0.1 60 1.8 100 200 0.8 0.95",
    )
    assert settling_step(1, 0) == 1 and settling_step(100, 0) > 200
    assert settling_step(100, 0.95) > 2 * settling_step(100, 0.8)


def test_readouts(lesson):
    assert_reads(lesson.projection.at(beta=1.5), 1.5, 2.5, 90)
    assert_reads(lesson.projection.at(beta=2.5), 2.5, 5, 135)
    assert_reads(lesson.conditioning.at(condition=20, momentum=0.5), settling_step(20, 0.5))
    assert "not yet settled" in lesson.conditioning.at(condition=1, momentum=0.95)
    r = np.corrcoef(lesson.cars.X.T)[0, 1]
    curvatures = 392 * np.array([1 - r, 1 + r])
    factors, weights = (1 - 0.5 * curvatures / curvatures[1], curvatures * ([[1, -1], [1, 1]] @ lesson.best) ** 2)
    excess = weights @ factors**120 / weights.sum()
    assert_reads(lesson.step_size.at(multiple=0.5), 0.5, 0.5 / curvatures[1], factors[0], 60, excess)


def test_what_the_step_slider_promises(lesson):
    errors = {
        multiple: cvlab.gradient_descent(lesson.A, lesson.y, multiple / lesson.L, max_steps=60, tol=0).path
        - lesson.best
        for multiple in (0.1, 1, 1.8, 2, 2.05)
    }
    across, distance = ({m: f(e, axis=1) for m, e in errors.items()} for f in (np.sum, np.linalg.norm))
    assert distance[0.1][-1] > 1 and abs(across[0.1][-1]) < 0.05 and across[1][1] == approx(0, abs=1e-9)
    assert (across[1.8][1:] * across[1.8][:-1] < 0).all() and distance[1.8][-1] < distance[1][-1]
    assert abs(across[2]) == approx(abs(across[2][0])) and distance[2.05][-1] > 10 * distance[2.05][0]


def test_the_threshold_and_the_shortest_solution_for_any_matrix():
    for seed in range(30):
        rng = np.random.default_rng(seed)
        A, y = rng.normal(size=(30, 3))[:, [0, 1, 2, 2]], rng.normal(size=30)
        below, above = (cvlab.gradient_descent(A, y, step / np.linalg.norm(A, 2) ** 2) for step in (1.98, 2.02))
        assert (below.status, above.status) == ("converged", "diverged")
        assert below.path[-1] == approx(np.linalg.pinv(A) @ y, abs=1e-6)


def test_the_timed_methods_agree(lesson):
    for problem in lesson.problems:
        exact = lesson.solve(*problem)
        assert np.linalg.norm(lesson.descend(*problem) - exact) < 0.02 * np.linalg.norm(exact)
