"""Gradient descent for least squares."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .checks import inputs
from .checks.inputs import Array
from .progress import progress
from .stopping import StoppingRule

Status = Literal["converged", "diverged", "max_steps"]


@dataclass(frozen=True, repr=False, eq=False)
class Descent:
    """`path` has one row of coefficients for the start, and one after each step."""

    path: Array
    status: Status

    @property
    def steps(self) -> int:
        return len(self.path) - 1

    def __repr__(self) -> str:
        outcome = "still going" if self.status == "max_steps" else self.status
        return f"{outcome} after {self.steps} steps, at β = {np.array2string(self.path[-1], precision=4)}"


def gradient_descent(
    A: ArrayLike,
    y: ArrayLike,
    step: float,
    *,
    max_steps: int = 10_000,
    tol: float = 1e-8,
    momentum: float = 0,
    start: ArrayLike | None = None,
) -> Descent:
    """Repeat β ← β − step·Aᵀ(Aβ − y) + momentum·(the previous move), from `start` or from zero.

    It has converged when the gradient has shrunk by the factor `tol`, and β has come to rest at a minimum.
    """
    A = inputs.matrix(A, name="A")
    y = inputs.targets(y)
    inputs.same_length(A, y, "A")
    max_steps = inputs.whole_number("max_steps", max_steps, 0)
    tol = inputs.non_negative("tol", tol)
    if not 0 < step < np.inf:
        raise ValueError(f"step = {step}, but it must be a positive, finite number.")
    if inputs.non_negative("momentum", momentum) >= 1:
        raise ValueError(f"momentum = {momentum} would never settle. Use less than 1.")
    p = A.shape[1]
    beta = np.zeros(p) if start is None else inputs.numbers("start", start)
    if beta.shape != (p,):
        raise ValueError(f"start has shape {beta.shape}, but A has {p} columns. Pass one number for each.")

    gradient_at = _gradient(A, y, max_steps)
    rule = StoppingRule(A, y, beta, tol, momentum)
    path = [beta]
    move = np.zeros(p)
    with np.errstate(over="ignore", invalid="ignore"):  # a diverging descent may overflow before we stop it
        for steps_taken in progress(range(max_steps + 1), "step"):
            gradient = gradient_at(beta)
            verdict = rule.verdict(beta, gradient)
            if verdict or steps_taken == max_steps:
                break
            move = momentum * move - step * gradient
            beta = beta + move
            path.append(beta)
    if not np.isfinite(beta).all():
        path.pop()
    if verdict is None and rule.is_unstable(move, step):
        verdict = "diverged"
    return Descent(np.array(path), verdict or "max_steps")


def _gradient(A: Array, y: Array, max_steps: int) -> Callable[[Array], Array]:
    """The gradient Aᵀ(Aβ − y), as a function of β."""
    n, p = A.shape
    if p > min(n, max_steps):  # forming AᵀA costs about as much as p steps
        return lambda beta: A.T @ (A @ beta - y)
    # With few features it is quicker to multiply out the brackets, since AᵀA and Aᵀy never change.
    AtA = A.T @ A
    Aty = A.T @ y
    return lambda beta: AtA @ beta - Aty
