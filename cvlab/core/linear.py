"""Least squares and ridge regression."""

from contextlib import suppress
from typing import ClassVar

import numpy as np

from .checks.inputs import Array, non_negative
from .model import Model
from .rounding.centring import Centred, Features, measured_from
from .rounding.equations import factors, inverse_root


def ridge_slopes(features: Features, y: Array, lam: float) -> Array:
    """The β that solves the normal equations (XᵀX + λI)β = Xᵀy. Where λ = 0 leaves many solutions, the shortest.

    On easy data this is `np.linalg.solve(X.T @ X + lam * np.eye(p), X.T @ y)`. `factors` solves the same equations,
    but notices when that would lose digits. It returns a square root of the inverse, and z = rootᵀXᵀy.
    """
    if features.is_wide:
        with suppress(np.linalg.LinAlgError):  # if this way would be inaccurate, go on to the usual one
            return _slopes_of_wide_table(features, y, lam)
    root, z = factors(features, y, lam)
    return root @ z


def _slopes_of_wide_table(features: Features, y: Array, lam: float) -> Array:
    """The same β is Xᵀ(XXᵀ + λI)⁻¹y, which has one equation for each row in place of each feature."""
    X = features.values
    n = len(X)
    matrix = X @ X.T + lam * np.eye(n)
    if features.is_centred:
        # Centred columns add up to 0, so XXᵀ has no inverse. Adding a constant to every entry gives it one.
        # That affects only the direction (1, 1, ..., 1), which Xᵀ sends to 0, so β does not change.
        matrix += matrix.trace() / n**2
    root = inverse_root(matrix, X.size)
    return X.T @ (root @ (root.T @ y))


class Ridge(Model):
    """Minimises RSS + lam·‖β‖². The intercept is not penalised.

    `standardize=True` first divides each feature by its standard deviation on the training rows.
    `coef_` is in the features' own units either way.
    """

    tuning_parameter: ClassVar[str | None] = "lam"
    simpler = "larger"

    def __init__(self, lam: float, *, intercept: bool = True, standardize: bool = False) -> None:
        self.lam = non_negative("lam", lam)
        self.intercept = bool(intercept)
        self.standardize = bool(standardize)

    def _fit(self, X: Array, y: Array) -> None:
        # Centring takes the intercept out of the problem: the fit passes through the point of means.
        features = Features(X, centre=self.intercept, standardize=self.standardize)
        target = Centred(y, centre=self.intercept)
        self.coef_ = ridge_slopes(features, target.values, self.lam) / features.scale
        self.intercept_ = float(target.mean - features.mean @ self.coef_)
        self._reference = features.reference
        self._prediction_at_reference = target.mean - features.mean_from_reference @ self.coef_

    def _predict(self, X: Array) -> Array:
        # This is intercept_ + X @ coef_, in a form that keeps its digits when X is far from zero.
        return self._prediction_at_reference + measured_from(self._reference, X) @ self.coef_


class LeastSquares(Ridge):
    """Minimises RSS. Where many slopes do that, it gives the shortest, as ridge does when λ → 0."""

    tuning_parameter = None

    def __init__(self, *, intercept: bool = True) -> None:
        super().__init__(0, intercept=intercept)
