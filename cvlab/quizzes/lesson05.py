import numpy as np

from ..core.checks.inputs import Array
from . import Exercise, Poll

convexity = Poll(
    "Is J(β) convex, and why?",
    {
        "Yes, because it is quadratic": "It is quadratic, but so is −β². A quadratic need not be convex.",
        "No, because A may not be positive semidefinite": "The curvature comes from AᵀA. A need not even be square.",
        "It depends on how well conditioned A is": "Conditioning affects only how quickly descent gets there.",
        "Yes, because AᵀA is positive semidefinite": "For every v, vᵀAᵀAv = ‖Av‖², which cannot be negative.",
    },
    answer="Yes, because AᵀA is positive semidefinite",
)

bigger_steps = Poll(
    "J is convex, and every step points downhill. What happens as we keep raising η?",
    {
        "It converges ever faster": "Only up to a point. A long step can land higher up the opposite wall.",
        "It gets faster, then slower, then diverges": "Past a sharp threshold each overshoot is larger than the last.",
        "It gets stuck in a local minimum": (
            "Every local minimum of a convex function is a global one. The danger is overshooting."
        ),
    },
    answer="It gets faster, then slower, then diverges",
)

step_limit = Exercise(
    right=2 / 9,
    tolerance=0.005,
    mistakes={
        "This looks like a lost factor of 2. That step is safe, but it is not the limit.": 1 / 9,
        "This uses an eigenvalue of A. The curvature comes from AᵀA.": 2 / 3,
        "This uses the flattest direction. Which direction blows up first?": 2,
    },
)


def _slope(A: Array, y: Array, beta: Array) -> Array:
    """By central differences, which are exact for a quadratic."""
    nudges = np.eye(len(beta))
    return np.mean(((beta + nudges) @ A.T - y) ** 2 - ((beta - nudges) @ A.T - y) ** 2, axis=1) / 2


_rng = np.random.default_rng(0)
mse_gradient = Exercise(
    cases=[(_rng.normal(size=(n, p)), _rng.normal(size=n), _rng.normal(size=p)) for n, p in [(7, 2), (12, 4)]],
    right=_slope,
    mistakes={
        "This looks like a lost factor of 2. There is no ½ here to cancel it.": lambda *case: _slope(*case) / 2,
        "This is the gradient of the sum, not of the mean.": lambda A, y, beta: len(y) * _slope(A, y, beta),
        "This is the gradient of our J, which has other constants.": lambda A, y, b: len(y) * _slope(A, y, b) / 2,
        "The sign is reversed. A gradient points uphill.": lambda *case: -_slope(*case),
    },
)


def _ends(A: Array) -> Array:
    return np.linalg.svd(A, compute_uv=False)[[0, -1]]


best_step = Exercise(
    cases=[(_rng.normal(size=shape),) for shape in [(6, 2), (20, 5)]],
    tolerance=0.005,  # so that a fine search passes as well as the formula
    right=lambda A: 1 / np.mean(_ends(A) ** 2),
    mistakes={
        "That is the edge of divergence, where the steepest direction stops shrinking.": lambda A: 2 / _ends(A)[0] ** 2,
        "That is best for the steepest direction alone. The flattest wants more.": lambda A: 1 / _ends(A)[0] ** 2,
        "This looks like a lost factor of 2.": lambda A: 1 / np.sum(_ends(A) ** 2),
        "This uses the singular values of A, not the eigenvalues of AᵀA.": lambda A: 1 / np.mean(_ends(A)),
    },
)
