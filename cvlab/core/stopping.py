"""When a gradient descent has converged, and when it has diverged."""

from typing import Literal

import numpy as np

from .checks.inputs import Array
from .rounding.centring import EPS, Features, lengths
from .rounding.equations import factors


class StoppingRule:
    """A descent has converged when three things hold.

    1. The gradient's norm is at most `tol` times its norm at β = 0. Each component is first divided by its column's
       length, so the rule depends on the units of neither y nor any feature.
    2. Every coefficient is within √tol of where it will end, as a fraction of its size. A small gradient does
       not promise that: the floor of a narrow valley is nearly level a long way from its lowest point.
    3. With momentum, the same held one step earlier. Otherwise β is only passing through the minimum.
    """

    def __init__(self, A: Array, y: Array, start: Array, tol: float, momentum: float) -> None:
        self.A = A
        self.y = y
        self.tol = tol
        self.momentum = momentum
        self.was_at_minimum = True  # there is no move before the first step
        self.end: Array | None = None

        residuals = A @ start - y
        column_lengths = lengths(A)
        column_lengths[column_lengths == 0] = 1
        self.units = column_lengths * (abs(residuals).max() or 1)
        at_zero = y @ A
        self.converged_below = tol**2 * self._squared_norm(at_zero if at_zero.any() else residuals @ A)
        # In these units the squared norm starts below n·p, and a stable descent never takes it far beyond.
        self.diverged_above = 1e8 * A.size / (1 - momentum) ** 2

    def _squared_norm(self, gradient: Array) -> float:
        scaled = gradient / self.units
        return scaled.dot(scaled)

    def verdict(self, beta: Array, gradient: Array) -> Literal["converged", "diverged"] | None:
        """Call this at every step. None means carry on."""
        squared_norm = self._squared_norm(gradient)
        if not squared_norm < self.diverged_above:
            return "diverged"
        at_minimum = squared_norm <= self.converged_below and self._is_near_end(beta)
        at_rest = self.was_at_minimum or self.momentum == 0
        self.was_at_minimum = at_minimum
        return "converged" if at_minimum and at_rest else None

    def _is_near_end(self, beta: Array) -> bool:
        if self.end is None:
            # To judge the descent, we solve once for the exact answer. The steps never use it.
            root, z = factors(Features(self.A, centre=False), self.y - self.A @ beta, lam=0)
            self.end = beta + root @ z
            # How far rounding errors in the residuals could move each coefficient.
            size_of_terms = abs(self.A) @ abs(self.end) + abs(self.y)
            rounding = 4 * EPS * size_of_terms.mean() * lengths(root.T)
            self.allowance = np.sqrt(self.tol) * abs(self.end) + rounding
            # A coefficient that ends at zero has no size to compare with, and rounding stops it from getting there.
            ends_at_zero = abs(self.end) <= rounding
            self.allowance[ends_at_zero] = 1e4 * rounding[ends_at_zero]
        return bool((abs(beta - self.end) <= self.allowance).all())

    def is_unstable(self, last_move: Array, step: float) -> bool:
        """Descent diverges if step × curvature > 2(1 + momentum), even if β has not blown up yet."""
        if not last_move.any():
            return False
        direction = last_move / abs(last_move).max()
        curvature = np.sum((self.A @ direction) ** 2) / (direction @ direction)
        return bool(step * curvature > 2 * (1 + self.momentum) * (1 + 1e-9))
