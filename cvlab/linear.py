"""Least squares and ridge regression. One decomposition serves every λ."""

from functools import reduce
from typing import ClassVar

import numpy as np

from .inputs import Array, non_negative
from .model import Model
from .progress import blocks
from .svd import EPS, lengths, svd

SAFE_GAP = 1e-4  # dividing by a smaller 1 − leverage would cost too many digits


class Centre:
    """Subtracts the training mean. Far from zero it takes two steps, so that 1e9 + 1 and 1e9 + 2 stay 1 apart."""

    def __init__(self, training: Array, enabled: bool = True) -> None:
        weights = np.full(len(training), enabled / len(training))
        self.mean = self.shift = weights @ training
        self.origin = None
        if (abs(self.mean) > 100 * abs(training[0] - self.mean)).any():
            self.origin = training[0].copy()
            training = training - self.origin
            training *= np.ptp(training, axis=0) > 2 * EPS * abs(self.mean)  # 0.3 and 0.1 + 0.2 are one value
            self.shift = weights @ training
            self.mean = self.origin + self.shift
        self.centred = training - self.shift

    def __call__(self, values: Array) -> Array:
        return (values if self.origin is None else values - self.origin) - self.shift


class _Problem:
    """X and y, centred and decomposed."""

    def __init__(self, X: Array, y: Array, intercept: bool, standardize: bool) -> None:
        self.x, self.y = Centre(X, intercept), Centre(y, intercept)
        X, self.scale = self.x.centred, np.ones(X.shape[1])
        if standardize:
            self.scale = lengths(X if intercept else Centre(X).centred) / len(X) ** 0.5
            self.scale[self.scale == 0] = 1
            X /= self.scale
        self.U, self.s, self.Vt = svd(X, self.x.mean / self.scale, len(X) - intercept)
        self.z = reduce(np.matmul, self.U, self.y.centred)

    def coefficients(self, lambdas: Array) -> Array:
        """One column for each λ."""
        s = self.s
        with np.errstate(over="ignore"):
            return (reduce(np.matmul, self.Vt, self.z / (s + lambdas[:, None] / s)) / self.scale).T


class Ridge(Model):
    """Minimises RSS + lam·‖β‖². The intercept is not penalised.

    `standardize=True` first divides each feature by its standard deviation on the training rows.
    `coef_` is in the features' own units either way.
    """

    knob: ClassVar[str | None] = "lam"
    simpler = "larger"

    def __init__(self, lam: float, *, intercept: bool = True, standardize: bool = False) -> None:
        self.lam, self.intercept, self.standardize = (non_negative("lam", lam), bool(intercept), bool(standardize))

    def _fit(self, X: Array, y: Array) -> None:
        problem = _Problem(X, y, self.intercept, self.standardize)
        self.coef_ = problem.coefficients(np.array([self.lam]))[:, 0]
        self.intercept_ = float(problem.y.mean - problem.x.mean @ self.coef_)
        self._origin, self._height = problem.x.origin, problem.y.mean - problem.x.shift @ self.coef_

    def _predict(self, X: Array) -> Array:
        return (X if self._origin is None else X - self._origin) @ self.coef_ + self._height

    def _predict_each(self, knobs: Array, X: Array, y: Array, X_new: Array) -> Array:
        problem = _Problem(X, y, self.intercept, self.standardize)
        return problem.x(X_new) @ problem.coefficients(knobs) + problem.y.mean

    def _leave_one_out(self, knobs: Array, X: Array, y: Array) -> tuple[Array, Array]:
        """The left-out residual is the ordinary one divided by 1 − leverage."""
        n = len(y)
        predictions, refit = np.empty((n, len(knobs))), np.ones(n, dtype=bool)
        if self.standardize:  # each fold learns its own scale, so no one fit stands for them all
            return predictions, refit
        problem = _Problem(X, y, self.intercept, False)
        squares = problem.s[:, None] ** 2
        # With as many directions as rows, residual and gap both vanish as λ → 0: cancel their common factor.
        interpolates = len(squares) == n - self.intercept
        unfitted = (knobs + interpolates * squares.min(initial=np.inf if interpolates else 0)) / (squares + knobs)
        shrunk = unfitted * problem.z[:, None]
        for rows in blocks(n, len(knobs) + len(squares)):
            U = reduce(np.matmul, problem.U[1:], problem.U[0][rows])
            weights = U * U
            residuals, gaps = U @ shrunk, weights @ unfitted
            if not interpolates:
                residuals += (problem.y.centred[rows] - U @ problem.z)[:, None]
                gaps += (1 - self.intercept / n - weights.sum(axis=1))[:, None]
            refit[rows] = doubtful = gaps[:, knobs.argmin()] < SAFE_GAP
            gaps[doubtful] = 1
            np.subtract(y[rows, None], np.divide(residuals, gaps, out=gaps), out=predictions[rows])
        return predictions, refit


class LeastSquares(Ridge):
    """Minimises RSS. Where many slopes do that, it gives the shortest, as ridge does when λ → 0."""

    knob = None
    lam = 0.0
    standardize = False

    def __init__(self, *, intercept: bool = True) -> None:
        self.intercept = bool(intercept)
