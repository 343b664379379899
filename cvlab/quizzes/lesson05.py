import numpy as np

from ..core.checks.inputs import Array
from . import Exercise, Poll

convexity = Poll(
    "Is J(β) = ½‖Aβ − y‖² convex? Choose the answer whose reason settles it.",
    {
        "Yes, because it is quadratic in β": (
            "J is convex, and it is quadratic, so both parts are true. "
            "But being quadratic is no reason: −β² is quadratic too, and is not convex."
        ),
        "No, because A may not be positive semidefinite": "The curvature comes from AᵀA. A need not even be square.",
        "It depends on how well conditioned A is": (
            "Conditioning has no bearing on convexity. "
            "It affects the speed of descent, rounding errors, and how far noise moves the coefficients."
        ),
        "Yes, because AᵀA is positive semidefinite": (
            "The curvature along a direction v of unit length is vᵀAᵀAv = ‖Av‖², which cannot be negative."
        ),
    },
    answer="Yes, because AᵀA is positive semidefinite",
)

bigger_steps = Poll(
    "Each step of gradient descent on J points downhill. What happens as we keep raising the step size η?",
    {
        "It converges in fewer and fewer steps": (
            "Only up to a point. A long step can cross the valley and land higher up the other side."
        ),
        "It gets faster, then slower, then diverges": (
            "Long steps overshoot. Past a sharp limit, each overshoot is larger than the last."
        ),
        "It gets stuck in a local minimum that is not the lowest": (
            "J is convex, so every local minimum is a lowest point. The danger is overshooting."
        ),
    },
    answer="It gets faster, then slower, then diverges",
)

new_rows = Poll(
    "With 80 noisy rows and 40 features, we descend from β = 0 in small steps. "
    "What does the error on new rows typically do?",
    {
        "It falls, then rises": "The early steps fit mostly signal, and the late steps fit mostly noise.",
        "It falls at every step": "The training error does. But the minimum of J fits the training rows' noise too.",
        "It rises, then falls": "The first steps help most, since they fit what the data show most clearly.",
    },
    answer="It falls, then rises",
)

step_limit = Exercise(
    right=2 / 9,
    tolerance=0.005,
    mistakes={
        "This looks like a lost factor of 2. That step is safe, but it is not the limit.": 1 / 9,
        "This uses an eigenvalue of A. The curvature comes from AᵀA.": 2 / 3,
        "This uses the flattest direction. Which direction diverges first as η grows?": 2,
        "That step converges fastest, but somewhat longer ones converge too.": 2 / 10,
    },
)


def _arrays(*values: object) -> tuple[Array, ...]:
    return tuple(np.array(value, dtype=float) for value in values)


def _random(*shapes: tuple[int, ...]) -> tuple[Array, ...]:
    rng = np.random.default_rng(shapes[0])
    return tuple(rng.normal(size=shape) for shape in shapes)


def _coefficients(A: Array, y: Array) -> Array:
    return np.linalg.lstsq(A, y, rcond=None)[0]


def _residuals(A: Array, y: Array) -> Array:
    return y - A @ _coefficients(A, y)


def _residuals_column_by_column(A: Array, y: Array) -> Array:
    return y - A @ (A.T @ y / np.sum(A**2, axis=0))


def _residuals_with_ones(A: Array, y: Array) -> Array:
    return _residuals(np.column_stack([np.ones(len(A)), A]), y)


residual_vector = Exercise(
    cases=[
        _arrays([[1], [2]], [3, 1]),
        _arrays([[1, 0], [1, 1], [1, 2]], [2, -5, 0]),
        _random((8, 3), (8,)),
        _random((30, 6), (30,)),
    ],
    right=_residuals,
    mistakes={
        "The sign is reversed. A residual is y minus the prediction.": lambda A, y: -_residuals(A, y),
        "These are the fitted values. Subtract them from y.": lambda A, y: y - _residuals(A, y),
        "These are the coefficients. Use them to predict, and subtract from y.": _coefficients,
        "This fits each column by itself. Solve the normal equations together.": _residuals_column_by_column,
        "This fits an intercept too. Use A as it is, with no added column of ones.": _residuals_with_ones,
    },
)


def _slope(A: Array, y: Array, beta: Array) -> Array:
    """The gradient of the mean squared error by central differences, which are exact for a quadratic."""
    nudges = np.eye(len(beta))
    ahead = np.mean(((beta + nudges) @ A.T - y) ** 2, axis=1)
    behind = np.mean(((beta - nudges) @ A.T - y) ** 2, axis=1)
    return (ahead - behind) / 2


def _slope_of_sum(A: Array, y: Array, beta: Array) -> Array:
    return len(y) * _slope(A, y, beta)


mse_gradient = Exercise(
    cases=[
        _arrays([[1], [2], [2]], [4, 1, 3], [1]),
        _arrays([[1, 0], [1, 1], [1, 2], [1, 3]], [5, 2, 1, 4], [-1, 2]),
        _random((7, 2), (7,), (2,)),
        _random((12, 4), (12,), (4,)),
        _random((3, 5), (3,), (5,)),
    ],
    right=_slope,
    mistakes={
        "This looks like a lost factor of 2. There is no ½ here to cancel it.": lambda *case: _slope(*case) / 2,
        "This is the gradient of the sum, not of the mean.": _slope_of_sum,
        "This is the gradient of our J, which has other constants.": lambda *case: _slope_of_sum(*case) / 2,
        "The sign is reversed. A gradient points uphill.": lambda *case: -_slope(*case),
        "This divides by the number of columns. The mean is over the rows.": (
            lambda A, y, beta: _slope_of_sum(A, y, beta) / len(beta)
        ),
    },
)


def _extremes(A: Array) -> Array:
    """L and μ."""
    return np.linalg.svd(A, compute_uv=False)[[0, -1]] ** 2


best_step = Exercise(
    cases=[
        _arrays([[2, 0], [0, 1]]),
        _arrays([[1, 0], [1, 1], [0, 1]]),
        _arrays([[2, 0, 0], [0, 3, 0], [0, 0, 1]]),
        _random((6, 2)),
        _random((20, 5)),
    ],
    tolerance=0.005,  # so that a fine search passes as well as the formula
    right=lambda A: 1 / _extremes(A).mean(),
    mistakes={
        "That is the edge of divergence, where the steepest direction stops shrinking.": lambda A: 2 / _extremes(A)[0],
        "That is best for the steepest direction alone. The flattest needs more.": lambda A: 1 / _extremes(A)[0],
        "This looks like a lost factor of 2.": lambda A: 1 / _extremes(A).sum(),
        "This uses the square roots of the eigenvalues of AᵀA.": lambda A: 1 / np.sqrt(_extremes(A)).mean(),
        "This adds up all the eigenvalues. Only the largest and the smallest matter.": lambda A: 2 / np.sum(A**2),
        "This averages all the eigenvalues. Only the largest and the smallest matter.": (
            lambda A: A.shape[1] / np.sum(A**2)
        ),
    },
)
