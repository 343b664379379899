"""Gradient descent for least squares."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from .inputs import Array
from .progress import progress
from .svd import lengths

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

    It has converged when the gradient's norm is `tol` times its norm at β = 0. Each component is divided by
    its column's length first, so the rule depends on the units of neither y nor any feature.
    """
    A, y = inputs.matrix(A, name="A"), inputs.targets(y)
    inputs.same_length(A, y, "A")
    max_steps, tol = inputs.whole_number("max_steps", max_steps, 0), inputs.non_negative("tol", tol)
    if not 0 < step < np.inf:
        raise ValueError(f"step = {step}, but it must be a positive, finite number.")
    if inputs.non_negative("momentum", momentum) >= 1:
        raise ValueError(f"momentum = {momentum} would never settle. Use less than 1.")
    n, p = A.shape
    beta = np.zeros(p) if start is None else inputs.numbers("start", start)
    if beta.shape != (p,):
        raise ValueError(f"start has shape {beta.shape}, but A has {p} columns. Pass one number for each.")

    size, pull, residual = lengths(A), y @ A, A @ beta - y
    size[size == 0] = 1
    # No scaled component can exceed the residual's length, and a stable descent keeps that near its start.
    size *= np.abs(residual).max() or 1
    blown = 1e8 * n * p / (1 - momentum) ** 2
    goal = tol**2 * np.sum(((pull if pull.any() else residual @ A) / size) ** 2)

    path, move, gram = [beta], np.zeros(p), None
    with np.errstate(over="ignore", invalid="ignore"):
        for t in progress(range(max_steps + 1), "step"):
            if t == p // 8 and p <= n:  # by now AᵀA costs no more than the steps so far, and it cheapens the rest
                gram = A.T @ A
            gradient = (A @ beta - y) @ A if gram is None else gram @ beta - pull
            scaled = gradient / size
            slope = scaled @ scaled
            if slope <= goal:
                return Descent(np.array(path), "converged")
            if not slope < blown:
                return Descent(np.array(path if np.isfinite(beta).all() else path[:-1]), "diverged")
            if t < max_steps:
                move = momentum * move - step * gradient if momentum else -step * gradient
                beta = beta + move
                path.append(beta)
    # Too slow a divergence to have blown up yet still shows in the curvature along the last move.
    direction = move / (np.abs(move).max(initial=0) or 1)
    unstable = step * np.sum((A @ direction) ** 2) > 2 * (1 + momentum) * (1 + 1e-9) * (direction @ direction)
    return Descent(np.array(path), "diverged" if unstable else "max_steps")
