"""Polynomial regression on one feature, in a basis that stays accurate at any degree."""

from collections.abc import Callable

import numpy as np

from .inputs import Array, whole_number
from .linear import SAFE_GAP, Centre
from .model import Model
from .svd import EPS


class _Basis:
    """Polynomials of degree 0, 1, 2, ... that are orthonormal on the training x (Arnoldi's method).

    Raw powers are nearly collinear. Instead, each polynomial is x times the one before, less its
    projection on all before it. `Q[d]` holds the values of degree d on the training rows, then on `X_new`.
    """

    def __init__(self, X: Array, degree: int, X_new: Array | None = None) -> None:
        if X.shape[1] != 1:
            raise ValueError(f"Polynomial takes one feature, but X has {X.shape[1]} columns. Pass X[:, j].")
        n, self.centre = len(X), Centre(X[:, 0])
        ordered = np.sort(X[:, 0])
        gaps = int(np.count_nonzero(ordered[1:] - ordered[:-1] > EPS * abs(ordered[1:])))  # more than rounding
        self.degree = min(degree, gaps) if self.centre.centred.any() else 0
        x = self.centre.centred if X_new is None else np.append(self.centre.centred, self.centre(X_new))
        self.Q = Q = np.empty((self.degree + 1, len(x)))
        self.steps = np.zeros((self.degree + 1, self.degree + 1))
        Q[0] = self.constant = n**-0.5
        for d in range(1, self.degree + 1):
            q, before = x * Q[d - 1], Q[:d]
            for _ in range(2):  # the second pass removes what rounding left of the first
                overlap = before[:, :n] @ q[:n]
                q -= overlap @ before
                self.steps[d, :d] += overlap
            self.steps[d, d] = length = (q[:n] @ q[:n]) ** 0.5
            Q[d] = q / length
        if X_new is not None:
            self.pin(Q[:, n:], x[n:])

    def pin(self, Q: Array, x: Array) -> Array:
        """Where x is a training value, use the stored column: at an outlier the recurrence loses every digit."""
        known = self.centre.centred
        if np.prod(self.steps.diagonal()[1:] / abs(known).max()) < 1e-6:
            order = known.argsort()
            match = order[np.searchsorted(known, x, sorter=order).clip(max=len(known) - 1)]
            Q[:, known[match] == x] = self.Q[:, match[known[match] == x]]
        return Q

    def replay(self, first: Array, times_x: Callable[[Array], Array]) -> Array:
        """The same polynomials in another form: as values at new points, or as coefficients."""
        Q = np.empty((self.degree + 1, len(first)))
        Q[0] = self.constant * first
        for d in range(1, self.degree + 1):
            Q[d] = (times_x(Q[d - 1]) - self.steps[d, :d] @ Q[:d]) / self.steps[d, d]
        return Q

    def upto(self, degrees: Array) -> Array:
        """A 0/1 matrix whose columns add up the terms to each degree."""
        return np.arange(self.degree + 1)[:, None] <= degrees


class Polynomial(Model):
    """Least squares on 1, x, ..., x^degree. With too few distinct x, the lowest degree that fits as well.

    `coef_` holds the coefficients of x, x², ... for reading; `predict` does not go through them.
    """

    knob = "degree"
    simpler = "smaller"

    def __init__(self, degree: int) -> None:
        self.degree = whole_number("degree", degree, 0)

    def _fit(self, X: Array, y: Array) -> None:
        self._basis, centre = _Basis(X, self.degree), Centre(y)
        self._weights, self._mean = self._basis.Q @ centre.centred, centre.mean

    def _predict(self, X: Array) -> Array:
        x = self._basis.centre(X[:, 0])
        Q = self._basis.replay(np.ones(len(x)), lambda q: x * q)
        return self._weights @ self._basis.pin(Q, x) + self._mean

    def _powers(self) -> Array:
        one, mean = np.eye(1, self.degree + 1)[0], self._basis.centre.mean
        return self._weights @ self._basis.replay(one, lambda q: np.roll(q, 1) - mean * q) + self._mean * one

    @property
    def coef_(self) -> Array:
        return self._powers()[1:]

    @property
    def intercept_(self) -> float:
        return float(self._powers()[0])

    def _predict_each(self, knobs: Array, X: Array, y: Array, X_new: Array) -> Array:
        n, basis, centre = len(y), _Basis(X, knobs.max(), X_new), Centre(y)
        return (basis.Q[:, n:].T * (basis.Q[:, :n] @ centre.centred)) @ basis.upto(knobs) + centre.mean

    def _leave_one_out(self, knobs: Array, X: Array, y: Array) -> tuple[Array, Array]:
        basis, centred = _Basis(X, knobs.max()), Centre(y).centred
        terms = basis.upto(knobs)
        residuals = centred[:, None] - (basis.Q.T * (basis.Q @ centred)) @ terms
        gaps = 1 - basis.Q.T**2 @ terms
        return y[:, None] - residuals / np.maximum(gaps, SAFE_GAP), gaps[:, knobs.argmax()] < SAFE_GAP
