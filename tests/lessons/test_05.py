import re
from functools import cache
from pathlib import Path

import numpy as np
from pytest import approx

import cvlab
from cvlab.quizzes import lesson05

from .claims import assert_reads, says

MISTAKES = {
    "step_limit": ["1 / 9", "2 / 3", "2 / 1", "2 / (1 + 9)"],
    "residual_vector": [
        ("y - A @ beta", "A @ beta - y"),
        ("y - A @ beta", "A @ beta"),
        ("y - A @ beta", "beta"),
        ("np.linalg.solve(A.T @ A, A.T @ y)", "A.T @ y / np.diag(A.T @ A)"),
        "lambda A, y: y - (B := np.c_[np.ones(len(A)), A]) @ np.linalg.pinv(B) @ y",
    ],
    "mse_gradient": [
        ("2 /", "1 /"),
        (" / len(y)", ""),
        ("2 / len(y) * ", ""),
        ("A @ beta - y", "y - A @ beta"),
        ("len(y)", "len(beta)"),
    ],
    "best_step": [
        ("eigenvalues.min() + ", ""),
        ("eigenvalues.min()", "eigenvalues.max()"),
        ("2 /", "1 /"),
        ("(A.T @ A)", "(A.T @ A) ** 0.5"),
        ("(eigenvalues.min() + eigenvalues.max())", "eigenvalues.sum()"),
        ("2 / (eigenvalues.min() + eigenvalues.max())", "1 / eigenvalues.mean()"),
    ],
}
OTHER_ANSWERS = {
    "step_limit": ["0.222"],
    "residual_vector": ["lambda A, y: list((np.eye(len(y)) - A @ np.linalg.inv(A.T @ A) @ A.T) @ y)"],
    "mse_gradient": ["lambda A, y, b: np.mean([2 * (row @ b - value) * row for row, value in zip(A, y)], axis=0)"],
    "best_step": [
        "lambda A: min(np.geomspace(1e-2, 1, 2000), key=lambda e: abs(1 - e * np.linalg.eigvalsh(A.T @ A)).max())"
    ],
}


def problem(rng):
    """A random A, y and β."""
    columns = rng.integers(2, 6)
    rows = columns + rng.integers(3, 20)
    return rng.normal(size=(rows, columns)), rng.normal(size=rows), rng.normal(size=columns)


FRESH_CASES = {
    "residual_vector": lambda rng: problem(rng)[:2],
    "mse_gradient": problem,
    "best_step": lambda rng: problem(rng)[:1],
}
OTHER_DATA = [
    """
from sklearn.datasets import load_diabetes

table, target = load_diabetes(return_X_y=True, scaled=False)
X = table[:, [2, 3]]
feature_names = ["body mass index", "blood pressure"]
"""
]
GIVEN = [
    "# 05 · The normal",
    r"$v^\top Mv \ge 0$ for every vector",
    r"a vector $v$ with $\lVert v\rVert = 1$",
    "That leaves two coefficients",
    "with two rows and one column",
    "three rows and two columns",
    "whose last entries are zero",
    "Suppose that the gradient is zero",
    "Setting the gradient to zero",
    "We start from zero, and take 200 small steps",
    "as a multiple of $1/L$",
    "The picture shows 40 steps",
    "Compare η = 0.1/L, 1/L and 1.8/L",
    "We descend from zero with η = 1/L",
    "below a millionth of its first value",
    "Go from 10 to 100",
    "we divide $y$ by 1,000",
    "include weight twice",
    "The cost is given as $O(p^3)$",
    "has the rows (3, 0) and (0, 1)",
    "or three decimals",
    r"mean squared error $\frac1n",
    "with a condition number of 100 and η = 1/L",
    "a momentum of 0.8 save",
    "Try 0.95",
    "Some versions of the update also have a factor 2 or a $1/n$",
    "one slide gives half of that",
    "when most entries of $A$ are zero",
    "we descend from zero with η = 0.001",
    "by 5-fold cross-validation",
    "Move from 1 step to 500",
    "better than 500 steps do",
    "With 80 noisy rows and 40 features, we descend from β = 0",
    "Each problem has 1,000 rows. We keep the quickest of three runs",
]

PROBLEMS = [problem(np.random.default_rng(seed)) for seed in range(20)]
START = (-4, 2)  # where the descent opens


def half_rss(A, y, beta):
    return sum((row @ beta - value) ** 2 for row, value in zip(A, y)) / 2


def minimum(A, y):
    return np.linalg.lstsq(A, y, rcond=None)[0]


def unit(vector):
    return vector / np.linalg.norm(vector)


def slope(function, beta, v):
    """Central differences are exact for a quadratic."""
    return (function(beta + v) - function(beta - v)) / 2


def gradient(A, y, beta):
    return np.array([slope(lambda b: half_rss(A, y, b), beta, v) for v in np.eye(len(beta))])


def curvature(A, y, beta, v):
    return half_rss(A, y, beta + v) - 2 * half_rss(A, y, beta) + half_rss(A, y, beta - v)


def largest(A):
    return np.linalg.norm(A, 2) ** 2


def gaps(lesson, multiple, start=START, steps=40):
    """The flat and the steep part of the cars' gap. For two standardised features these are diagonals."""
    path = cvlab.gradient_descent(lesson.A, lesson.y, multiple / lesson.L, max_steps=steps, tol=0, start=start).path
    return ((path - minimum(lesson.A, lesson.y)) @ [[1, 1], [-1, 1]]).T / 2**0.5


def settling_step(condition, momentum=0):
    """By the scalar recurrence along each axis."""
    curvatures = np.array([1 / condition, 1])
    errors = [np.array([4.0, 2.0])] * 2
    for _ in range(1500):
        errors.append((1 - curvatures + momentum) * errors[-1] - momentum * errors[-2])
    losses = np.square(errors[1:]) @ curvatures
    return np.flatnonzero(losses > 1e-6 * losses[0])[-1] + 1


@cache
def measured_limit(lesson):
    """The multiple of 1/L at which descent stops converging, by bisection."""
    low = 0.5
    high = 8
    for _ in range(14):
        middle = (low + high) / 2
        steep = gaps(lesson, middle, steps=5)[1]
        low, high = (middle, high) if abs(steep[-1]) < abs(steep[0]) else (low, middle)
    return round(low, 2)


@cache
def many_data_sets(lesson):
    """For 100 seeds, the MSE on new rows of CV's choice, of least squares, and of the matching ridge."""
    table = []
    for seed in range(100):
        A, y, A_new, y_new = lesson.simulate(seed)
        errors = lesson.error_curves(seed)
        chosen = errors["validation"].argmin()
        models = [cvlab.Ridge(lam, intercept=False).fit(A, y) for lam in (0, 1 / (0.001 * lesson.counts[chosen]))]
        table.append([errors["test"][chosen], *(np.mean((model.predict(A_new) - y_new) ** 2) for model in models)])
    return np.transpose(table)


def results(lesson):
    limit = f"{measured_limit(lesson):g}"
    stopped, least_squares, ridge = many_data_sets(lesson)
    shown = [lesson.error_curves(seed) for seed in range(8)]
    wins = sum(errors["test"][errors["validation"].argmin()] < errors["test"][-1] for errors in shown)
    by_hand = np.linalg.eigvalsh(np.diag([3, 1]) ** 2)
    slower = {m: max(abs(part[1] / part[0]) for part in gaps(lesson, m, steps=1)) for m in np.arange(1, 45) / 20}
    return [
        f"At β = {minimum(lesson.a[:, None], lesson.y_line)[0]:g} it meets",
        "Only at β = ({:g}, {:g}) is it".format(*minimum(lesson.A_plane, lesson.y_plane)),
        f"What happens at {limit}/L",
        rf"$$0 < \eta < {limit}/L.$$",
        rf"Gradient descent converges from every start exactly when $0 < \eta < {limit}/L$.",
        f"are {by_hand[1]:g} and {by_hand[0]:g}, and the limit is {limit}/L",
        f"On this slider, {min(slower, key=slower.get):g}/L",
        f"It rises from {settling_step(10)} to {settling_step(100)}",
        f"It needs {settling_step(100, 0.8)} steps in place of {settling_step(100)}",
        f"keeps swinging, and it needs {settling_step(100, 0.95)} steps",
        rf"a momentum of 0.8 would build the move up to $1 + 0.8 + 0.8^2 + \dots = {sum(0.8 ** np.arange(200)):g}$",
        f"keeps about {-np.log10(np.finfo(float).eps):.0f} digits",
        f"In {wins} of these {len(shown)} data sets it does",
        f"Over {len(stopped)} simulated data sets",
        f"solution on new rows in {np.sum(stopped < least_squares)}.",
        f"was {stopped.mean():.2f}, against {least_squares.mean():.2f} for least squares and {ridge.mean():.2f} for",
    ]


def only(options):
    [option] = [option for option, is_true in options.items() if is_true]
    return option


def poll_answers(lesson):
    # Matrices that are not positive semidefinite, or are badly conditioned, get their chance to bend J down.
    rng = np.random.default_rng(0)
    matrices = [np.diag([1.0, -1]), np.diag([1, 1e-4]), *rng.normal(size=(10, 2, 2))]
    pairs = [(A, unit(v)) for A in matrices for v in rng.normal(size=(20, 2))]
    bends = np.array([curvature(A, np.ones(2), np.zeros(2), v) for A, v in pairs])
    is_convex = (bends >= 0).all()
    every_quadratic_is_convex = all(v @ M @ v >= 0 for M, v in pairs)
    convexity = {
        "Yes, because it is quadratic in β": is_convex and every_quadratic_is_convex,
        "No, because A may not be positive semidefinite": (bends[:20] < 0).any(),
        "It depends on how well conditioned A is": (bends[20:40] < 0).any(),
        "Yes, because AᵀA is positive semidefinite": is_convex and bends == approx([v @ A.T @ A @ v for A, v in pairs]),
    }

    runs = [cvlab.gradient_descent(lesson.A, lesson.y, m / lesson.L) for m in (0.3, 1, 1.8, 1.98, 2.5)]
    converged = [run for run in runs if run.status == "converged"]
    changes = np.sign(np.diff([run.steps for run in converged])).tolist()
    bigger_steps = {
        "It converges in fewer and fewer steps": len(converged) == len(runs) and max(changes) < 0,
        "It gets faster, then slower, then diverges": changes == [-1, -1, 1] and runs[-1].status == "diverged",
        "It gets stuck in a local minimum that is not the lowest": any(
            run.path[-1] != approx(lesson.best, abs=1e-3) for run in converged
        ),
    }

    curves = np.array([lesson.error_curves(seed)["test"] for seed in range(100)])
    ends = curves[:, [0, -1]]
    shapes = {
        "It falls, then rises": curves.min(axis=1) < ends.min(axis=1),
        "It falls at every step": (np.diff(curves) < 0).all(axis=1),
        "It rises, then falls": curves.max(axis=1) > ends.max(axis=1),
    }
    new_rows = {option: happens.mean() > 0.9 for option, happens in shapes.items()}
    return {"convexity": only(convexity), "bigger_steps": only(bigger_steps), "new_rows": only(new_rows)}


# J, its derivatives and its minimum


@says(
    r"J(\beta) = \tfrac12 \sum_{i=1}^n \big((A\beta)_i - y_i\big)^2 = \tfrac12\,\lVert A\beta - y\rVert^2",
    r"\lVert u + w\rVert^2 = \lVert u\rVert^2 + 2w^\top u + \lVert w\rVert^2",
    r"J(\beta + sv) = J(\beta) + s\,v^\top A^\top(A\beta - y) + \tfrac12 s^2\,\lVert Av\rVert^2",
    r"\nabla J(\beta) = A^\top(A\beta - y)",
    "It only cancels a 2 that appears when we differentiate",
    r"\text{curvature along } v = v^\top A^\top A\,v = \lVert Av\rVert^2 \ge 0",
    "A squared norm is never negative",
    r"$J$ is convex because $A^\top A$ is positive semidefinite.",
    r"The gradient of $\beta^\top M\beta$ is $(M + M^\top)\beta$",
    r"so $w^\top = s\,v^\top A^\top$",
    r"At $s = 0$, it is $v^\top A^\top(A\beta - y)$",
    "$J$ cannot bend down in any direction",
    "The mean squared error is $2/n$ times our $J$",
)
def test_j_along_a_line(lesson):
    for A, y, beta in PROBLEMS:
        v = unit(A[0])
        u = A @ beta - y
        w = 1.7 * A @ v
        assert lesson.J(A, y, beta) == approx(half_rss(A, y, beta)) == approx(u @ u / 2)
        assert (u + w) @ (u + w) == approx(u @ u + 2 * w @ u + w @ w)
        expanded = half_rss(A, y, beta) + 1.7 * v @ A.T @ u + 1.7**2 * np.sum((A @ v) ** 2) / 2
        assert half_rss(A, y, beta + 1.7 * v) == approx(expanded)
        assert w == approx(1.7 * v @ A.T)
        assert gradient(A, y, beta) == approx(A.T @ u)
        assert curvature(A, y, beta, v) == approx(v @ A.T @ A @ v) == approx(np.sum((A @ v) ** 2))
        assert np.linalg.eigvalsh(A.T @ A).min() >= 0
        assert np.mean(u**2) == approx(2 / len(y) * half_rss(A, y, beta))
        M = A[: len(beta)]
        assert slope(lambda b, M=M: b @ M @ b, beta, v) == approx(v @ (M + M.T) @ beta)


@says(
    r"A^\top A\,\hat\beta = A^\top y",
    r"A^\top(y - A\hat\beta) = 0",
    "A dot product of zero means a right angle",
    r"\hat y = Hy, \qquad H = A(A^\top A)^{-1}A^\top",
    r"\hat\beta = (A^\top A)^{-1}A^\top y",
    r"Its minima solve the normal equations $A^\top A\hat\beta = A^\top y$. "
    "There is just one when the columns of $A$ are independent.",
    "The fitted values are the projection of $y$: the residual vector is perpendicular to every column of $A$.",
    r"that is $\tfrac12\lVert A(\beta - \hat\beta)\rVert^2$",
    "since it is zero at the minimum",
    "Where the gradient is not zero, $J$ slopes down in some direction",
    r"most negative when $v$ points against the gradient",
)
def test_the_minimum(lesson):
    for A, y, beta in PROBLEMS:
        best = minimum(A, y)
        assert A.T @ A @ best == approx(A.T @ y)
        uphill = gradient(A, y, beta)
        assert half_rss(A, y, beta - 1e-3 * uphill) < half_rss(A, y, beta)
        assert all(unit(v) @ uphill > -unit(uphill) @ uphill for v in A)
        assert gradient(A, y, best) == approx(0, abs=1e-9)
        assert [lesson.degrees_between(column, y - A @ best) for column in A.T] == approx([90] * len(beta))
        assert np.linalg.inv(A.T @ A) @ A.T @ y == approx(best)
        assert A @ np.linalg.inv(A.T @ A) @ A.T @ y == approx(A @ best)
        assert half_rss(A, y, beta) - half_rss(A, y, best) == approx(np.sum((A @ (beta - best)) ** 2) / 2)


@says(
    "passes through the point of averages, which is now the origin. So the best intercept is zero",
    "gives the same coefficients",
    "ends at the same place",
    "It ends near the minimum",
)
def test_every_route_gives_the_cars_the_same_coefficients(lesson):
    assert cvlab.LeastSquares().fit(lesson.X, lesson.target).predict([lesson.X.mean(axis=0)]) == approx(
        [lesson.target.mean()]
    )
    assert minimum(np.c_[np.ones(392), lesson.A], lesson.y) == approx([0, *lesson.best], abs=1e-9)
    assert lesson.descend(lesson.A, lesson.y, lesson.small_step, 200, [0, 0])[-1] == approx(lesson.best, abs=1e-4)
    assert lesson.model.coef_ == approx(lesson.best, abs=0.05)


@says(
    "it meets the line at 90°",
    "from acute to obtuse",
    "$J$ is half its squared length",
    "The slope is minus the dot product",
)
def test_onto_a_line(lesson):
    assert_reads(lesson.onto_line.at(beta=0.5), 0.5, 5, 45)
    assert_reads(lesson.onto_line.at(beta=1.5), 1.5, 2.5, 90)
    assert_reads(lesson.onto_line.at(beta=2.5), 2.5, 5, 135)
    residual = lesson.y_line - 0.5 * lesson.a
    assert gradient(lesson.a[:, None], lesson.y_line, np.array([0.5])) == approx(-lesson.a @ residual)


@says("Go to β = (2.5, 0)", "meets $a_1$ at 90°, but $J$ is 10, and its minimum is 8")
def test_onto_a_plane(lesson):
    assert_reads(lesson.onto_plane.at(beta=(2, 1)), 8, 90, 90)
    assert_reads(lesson.onto_plane.at(beta=(2.5, 0)), 10, 90, np.degrees(np.arccos(4 / 10)))


# The step size


@says(
    r"\beta \leftarrow \beta - \eta\,A^\top(A\beta - y)",
    r"As $\lVert v\rVert = 1$, the curvature along $v$ is $v^\top A^\top Av = d$",
    r"\beta - \hat\beta \leftarrow (\beta - \hat\beta) - \eta\,A^\top A\,(\beta - \hat\beta)",
    r"\text{part of the gap} \leftarrow (1 - \eta d) \times \text{part of the gap}",
    "We write $L$ for the largest eigenvalue, and μ (mu) for the smallest. $J$ bends most along the eigenvector of $L$",
    r"At η = 1/L the flat factor is $1 - \mu/L$",
)
def test_one_step(lesson):
    for A, y, beta in PROBLEMS:
        d, directions = np.linalg.eigh(A.T @ A)
        eta = 1 / largest(A)
        path = lesson.descend(A, y, eta, 1, beta)
        before, after = path - minimum(A, y)
        assert path[1] == approx(beta - eta * gradient(A, y, beta))
        assert [curvature(A, y, beta, v) for v in directions.T] == approx(d)
        assert max(curvature(A, y, beta, unit(v)) for v in A) <= d[-1] == approx(largest(A))
        assert after == approx(before - eta * A.T @ A @ before)
        assert (after @ directions) / (before @ directions) == approx(1 - eta * d, abs=1e-9)
        assert lesson.factor(eta, d) == approx(1 - d / d[-1], abs=1e-9)


@says(
    "when its factor lies between −1 and 1",
    r"$1 - \eta d$ is below 1 for every positive η. It is above −1 when $\eta < 2/d$",
)
def test_the_limit_for_any_matrix_and_start(lesson):
    for A, y, start in PROBLEMS:
        limit = measured_limit(lesson) / largest(A)
        below, above = (cvlab.gradient_descent(A, y, share * limit, start=start) for share in (0.99, 1.01))
        assert (below.status, above.status) == ("converged", "diverged")
        assert 1 - limit * largest(A) == approx(-1)


def test_no_other_limit_is_written_or_drawn(lesson):
    """Code, labels and hints are not prose, so no quotation covers them."""
    limit = measured_limit(lesson)
    text = "\n".join([lesson.source("code"), lesson.source("markdown"), Path(lesson05.__file__).read_text("utf-8")])
    assert max(map(float, re.findall(r"(\d+(?:\.\d+)?) ?/ ?L\b", text))) <= limit + 0.1
    frames = lesson.factors.frames
    with frames.drawing(frames.start) as ([left, _], _):
        [mark] = [label for label in left.texts if "limit" in label.get_text()]
        assert mark.get_text().endswith(f"η = {limit:g}/L")
        assert mark.curve.get_xydata().tolist() == [[limit, -1]]
        assert [tick.get_text() for tick in left.get_xticklabels()[1:]] == [f"{x:g}/L" for x in left.get_xticks()[1:]]


@says(
    "At 0.1/L the path is smooth, but stops far short",
    "At 1/L it reaches the floor of the valley in one step",
    "At 1.8/L it zig-zags across the valley, and yet ends closest",
    "At 2/L the path jumps from side to side for ever",
    "At 2.1/L each jump is longer than the last",
    "Just above 1/L. There the steep factor turns negative",
)
def test_what_the_step_slider_promises(lesson):
    assert lesson.step_size.frames.start.values["start"] == START
    steep = {multiple: gaps(lesson, multiple)[1] for multiple in (0.1, 1, 1.05, 1.8, 2, 2.1)}
    distance = {multiple: np.linalg.norm(gaps(lesson, multiple)[:, -1]) for multiple in (0.1, 1, 1.8)}
    assert (steep[0.1] > 0).all() and distance[0.1] > 4
    assert steep[1][1:] == approx(0, abs=1e-9) and steep[1.05][1] < 0
    assert (steep[1.8][1:] * steep[1.8][:-1] < 0).all() and distance[1.8] < distance[1] < distance[0.1]
    assert steep[2][1:] == approx(-steep[2][:-1])
    assert (np.diff(abs(steep[2.1])) > 0).all()


@says("Stay at 2.1/L", "Not from any start here", "the excess falls at first, but the zig-zag grows all the same")
def test_no_start_saves_a_step_beyond_the_limit(lesson):
    falls_at_first = []
    for start in [(x, y) for x in lesson.across for y in lesson.up]:
        parts = gaps(lesson, 2.1, start)
        excess = [lesson.mu, lesson.L] @ parts**2
        assert excess[-1] > excess[0] and abs(parts[1, -1]) > 40 * abs(parts[1, 0])
        falls_at_first.append(excess[1] < excess[0])
    assert any(falls_at_first)


def test_step_readouts(lesson):
    r = np.corrcoef(lesson.X.T)[0, 1]
    assert [lesson.mu, lesson.L] == approx([392 * (1 - r), 392 * (1 + r)])
    for multiple, start in (0.6, (0, 0)), (2.1, START):
        excess = [1 - r, 1 + r] @ gaps(lesson, multiple, start) ** 2
        to_two_digits = float(f"{excess[-1] / excess[0]:.2g}")
        assert_reads(lesson.step_size.at(start=start, multiple=multiple), 40, to_two_digits)
    assert_reads(lesson.factors.at(multiple=1.5), -0.5, 1 - 1.5 * (1 - r) / (1 + r))


@says(
    r"$1 - \eta\mu = -(1 - \eta L)$. So $\eta = 2/(\mu + L)$",
    r"as slow as the larger of $|1 - \eta\mu|$ and $|1 - \eta L|$",
    "With a shorter step the flat part is slower, and with a longer step the steep part is",
)
def test_the_best_step():
    for A, _, _ in PROBLEMS:
        mu, *_, L = d = np.linalg.eigvalsh(A.T @ A)
        etas = np.linspace(0, 2 / L, 5000)
        sizes = abs(1 - np.outer(etas, d))
        assert sizes.max(axis=1) == approx(np.where(etas < 2 / (mu + L), sizes[:, 0], sizes[:, -1]))
        assert etas[abs(1 - np.outer(etas, d)).max(axis=1).argmin()] == approx(2 / (mu + L), rel=1e-3)


# Conditioning, stopping and dependent columns


@says(
    "in which $L = 1$",
    "when L/μ = 1",
    "one step is enough",
    r"The number of steps grows with the condition number $L/\mu$, which standardising the features often lowers.",
)
def test_steps_grow_with_the_condition_number(lesson):
    for condition in lesson.conditions:
        A, _ = lesson.made_up(condition)
        assert (largest(A), np.linalg.cond(A.T @ A)) == approx((1, condition))
        assert_reads(lesson.conditioning.at(condition=condition), condition, settling_step(condition))
        assert 4.9 <= settling_step(condition) / condition <= 6 or settling_step(condition) == condition == 1


@says("or with means far from zero, and standardising removes that one", "Correlated features are one cause")
def test_what_makes_a_valley_narrow():
    def condition(X):
        return np.linalg.cond(np.c_[np.ones(len(X)), X]) ** 2

    for seed in range(20):
        X = np.random.default_rng(seed).normal(size=(200, 2))
        for raw, is_cured in (X * [1, 100], True), (X + 100, True), (X @ [[1, 1], [0, 0.05]], False):
            assert condition(raw) > 500
            assert (condition((raw - raw.mean(axis=0)) / raw.std(axis=0)) < 2) == is_cured


@says("lose about one of them for each factor of 10", "Careful libraries lose fewer", "much further that way")
def test_conditioning_also_governs_rounding_and_noise():
    rng = np.random.default_rng(0)
    for power in 4, 8, 12:
        errors = []
        for _ in range(30):
            columns, turn = (np.linalg.qr(rng.normal(size=(rows, 2))).Q for rows in (30, 2))
            A = columns * [1, 10 ** (-power / 2)] @ turn
            y = A.sum(axis=1)
            errors.append([abs(beta - 1).max() for beta in (np.linalg.solve(A.T @ A, A.T @ y), minimum(A, y))])
        solving, careful = 16 + np.log10(np.median(errors, axis=0))
        assert solving == approx(power, abs=1) and careful < solving - 1
        steep, flat = np.var(turn @ minimum(A, rng.normal(size=(30, 2000))), axis=1)
        assert flat / steep == approx(10**power, rel=0.2)


@says(
    "the fixed rule now stops far sooner",
    "Stop when the gradient's norm is a small fraction of its first value, "
    "a rule that does not depend on the units of $y$.",
    "the gradient can be small while",
)
def test_stopping_rules(lesson):
    stops = []
    for y in lesson.y, lesson.y / 1000:
        path = cvlab.gradient_descent(lesson.A, y, 1 / lesson.L).path
        norms = np.linalg.norm([lesson.A.T @ (lesson.A @ beta - y) for beta in path], axis=1)
        stops.append((np.argmax(norms < 0.1), np.argmax(norms < 1e-4 * norms[0])))
    assert stops[1] == (lesson.fixed, lesson.relative)
    assert stops[0][0] > 10 * stops[1][0] and stops[0][1] == stops[1][1]

    A, y = lesson.made_up(1e6)
    start, after = lesson.descend(A, y, 1, 1, [0, 0])
    assert np.linalg.norm(gradient(A, y, after)) < 1e-4 * np.linalg.norm(gradient(A, y, start))
    assert np.linalg.norm(after - lesson.goal) > 3


@says(
    "some direction $v$ has $Av = 0$",
    "The curvature along $v$ is zero, so μ = 0",
    r"the factor is $1 - \eta \cdot 0 = 1$",
    "From zero, it therefore finds the shortest of all the solutions",
)
def test_dependent_columns(lesson):
    for seed in range(20):
        rng = np.random.default_rng(seed)
        A = rng.normal(size=(30, 3))[:, [0, 1, 2, 2]]
        y = rng.normal(size=30)
        v = unit(np.array([0, 0, 1, -1]))
        assert curvature(A, y, np.zeros(4), v) == approx(0, abs=1e-9) == np.linalg.eigvalsh(A.T @ A)[0]
        for s in 0, 5:
            assert lesson.descend(A, y, 1 / largest(A), 300, s * v)[-1] == approx(np.linalg.pinv(A) @ y + s * v)
    shortest = np.linalg.pinv(lesson.A_twice) @ lesson.y
    assert cvlab.LeastSquares().fit(lesson.A_twice, lesson.y).coef_ == approx(shortest)


@says("forming it takes about $np^2$. Solving the equations then takes about $p^3$", "which takes about $np$")
def test_counting_multiplications():
    def counts(n, p):
        A = np.ones((n, p))  # so that the sum of a product's entries counts its multiplications
        eliminating = sum(remaining**2 for remaining in range(p))
        return np.array([np.sum(A.T @ A), eliminating, A.sum() + A.T.sum()])

    assert np.log2(counts(400, 100) / counts(200, 100)) == approx([1, 0, 1])
    assert np.log2(counts(200, 200) / counts(200, 100)) == approx([2, 3, 1], abs=0.02)


# Going further


@says("The path runs past the minimum", "swings across the valley at first")
def test_momentum(lesson):
    A, y = lesson.made_up(100)
    for momentum in 0, 0.8, 0.95:
        path = lesson.descend_with_momentum(A, y, 1, 60, momentum)
        assert path == approx(cvlab.gradient_descent(A, y, 1, momentum=momentum, max_steps=60, tol=0).path)
        assert (path.max(axis=0) > lesson.goal + 0.1).tolist() == [momentum > 0.9, momentum > 0]
        assert_reads(lesson.with_momentum.at(momentum=momentum), settling_step(100, momentum), settling_step(100))


@says("is down to 0.001 of its first value", "the condition number is small")
def test_the_timed_methods_agree(lesson):
    A = lesson.A_random
    y = lesson.y_random
    beta = lesson.by_descent(A, y)
    assert 0.0005 < np.linalg.norm(A.T @ (A @ beta - y)) / np.linalg.norm(A.T @ y) <= 0.001
    assert beta == approx(lesson.by_solving(A, y), abs=0.02)
    assert np.linalg.cond(A) ** 2 < 15 and largest(A) == approx((1000**0.5 + 300**0.5) ** 2, rel=0.05)


@says(
    r"From zero, the gap starts as $-\hat\beta$, and $t$ steps multiply each part of it by $(1 - \eta d)^t$",
    r"\text{descent's share} = 1 - (1 - \eta d)^t",
    r"\text{ridge's share} = \frac{d}{d + \lambda}",
    r"They match if $\lambda = 1/(\eta t)$",
    r"keeps the flat parts of $\beta$ near zero, much as ridge does, and fewer steps act like a larger λ",
    "The steep ones, on the right",
)
def test_stopping_early_shrinks_much_as_ridge_does(lesson):
    for seed in range(20):
        A, y, _, _ = lesson.simulate(seed)
        d, directions = np.linalg.eigh(A.T @ A)
        assert lesson.eigenvalue_range[0] < d[0] and d[-1] < lesson.eigenvalue_range[-1]
        for t in 2, 20, 200:
            stopped = cvlab.gradient_descent(A, y, 0.001, max_steps=t, tol=0).path[-1]
            ridge = cvlab.Ridge(1 / (0.001 * t), intercept=False).fit(A, y).coef_
            shares = [stopped, ridge] @ directions / (minimum(A, y) @ directions)
            assert shares == approx(np.array([1 - (1 - 0.001 * d) ** t, d / (d + 1000 / t)]))
            assert shares == approx(np.array(lesson.shares(d, t)))
            assert (np.diff(shares) > -1e-9).all() and abs(shares[0] - shares[1]).max() < 0.25
    assert lesson.shares(0.01, 20) == approx([0.001 * 20 * 0.01] * 2, rel=1e-3)


class Stopped:
    is_classifier = False

    def __init__(self, steps):
        self.steps = steps

    def fit(self, A, y):
        self.beta = cvlab.gradient_descent(A, y, 0.001, max_steps=self.steps, tol=0).path[-1]
        return self

    def predict(self, A):
        return A @ self.beta


@says("80 training rows and 2,000 new rows, with 40 unrelated features", "The training error falls at every step")
def test_the_error_curves(lesson):
    A, y, A_new, y_new = lesson.simulate(3)
    assert (A.shape, A_new.shape) == ((80, 40), (2000, 40))
    curve = cvlab.tune(Stopped, lesson.counts, A, y, cvlab.kfold(80, 5))
    assert lesson.error_curves(3)["validation"] == approx(curve.errors)
    now, chosen = (np.mean((Stopped(t).fit(A, y).predict(A_new) - y_new) ** 2) for t in (200, curve.best))
    assert_reads(lesson.early_stopping.at(t=200, seed=3), 200, now, curve.best, chosen)
    assert all((np.diff(lesson.error_curves(seed)["training"]) < 0).all() for seed in range(100))


@says("With many more rows, least squares overfits little, and there is little to gain")
def test_plenty_of_rows_leave_little_to_gain(lesson):
    for seed in range(10):
        _, _, A, y = lesson.simulate(seed)
        path = lesson.descend(A[:1000], y[:1000], 1e-4, 150, np.zeros(40))
        errors = np.mean((path @ A[1000:].T - y[1000:]) ** 2, axis=1)
        assert path[-1] == approx(minimum(A[:1000], y[:1000]), abs=1e-3) and errors[-1] < errors.min() + 0.03
