"""Ridge regression for many values of λ, at the price of one.

Write β in terms of the eigenvectors of XᵀX. Raising the penalty from λ₀ to λ multiplies the part with eigenvalue d
by (d + λ₀) / (d + λ), and does nothing else. So we solve once, for the smallest λ. Every further λ then costs a few
products, and so do its leverages.

With more features than rows, the eigenvectors of the smaller matrix XXᵀ do the same job.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ..core.checks.inputs import Array
from ..core.linear import Ridge
from ..core.progress import blocks
from ..core.rounding.centring import Centred, Features
from ..core.rounding.equations import factors
from .leverage import left_out_predictions

# Eigenvalues are accurate only relative to the largest. We use them across no wider a ratio, which keeps 9 digits.
WIDEST_RATIO = 1e7
Factors = Callable[[float], tuple[Array, Array]]  # from one λ to its `root` and `z`, as in core/rounding/equations.py


class Solutions(NamedTuple):
    """The slopes for each λ in `columns` are `directions @ (z * shrinkage)`."""

    columns: Array  # positions in the list of λ
    solved_for: float  # the λ that the others were derived from
    directions: Array  # feature × direction
    z: Array  # direction × 1
    inverse_eigenvalues: Array  # direction × 1
    shrinkage: Array  # direction × λ


def _solutions(factors_for: Factors, lambdas: Array, lowest: float) -> Iterator[Solutions]:
    """Usually one set of solutions serves every λ. Very large values of λ get another."""
    remaining = np.arange(len(lambdas))
    while True:
        root, z = factors_for(lowest)
        inverse_eigenvalues, turn = np.linalg.eigh(root.T @ root)
        inverse_eigenvalues = inverse_eigenvalues.clip(min=0)[:, None]
        extra_penalties = lambdas[remaining] - lowest
        in_reach = extra_penalties <= WIDEST_RATIO / max(inverse_eigenvalues.max(initial=0), 1e-300)
        shrinkage = 1 / (1 + inverse_eigenvalues * extra_penalties[in_reach])
        if in_reach.any():
            yield Solutions(
                remaining[in_reach], lowest, root @ turn, (z @ turn)[:, None], inverse_eigenvalues, shrinkage
            )
        remaining = remaining[~in_reach]
        if not len(remaining):
            return
        lowest = lambdas[remaining].min()


def slopes_for_each(factors_for: Factors, lambdas: Array, p: int) -> Array:
    """The p slopes for each λ: feature × λ."""
    if len(lambdas) == 1:
        root, z = factors_for(lambdas[0])
        return root @ z[:, None]
    slopes = np.empty((p, len(lambdas)))
    for solutions in _solutions(factors_for, lambdas, lambdas.min()):
        slopes[:, solutions.columns] = solutions.directions @ (solutions.z * solutions.shrinkage)
    return slopes


def _eigen_of_wide_table(features: Features) -> tuple[Array, Array] | None:
    """The eigenvalues of XXᵀ, as a column, and its eigenvectors. None if X is not wide, or they are inaccurate."""
    if not features.is_wide or features.highest_rank == 0:
        return None
    X = features.values
    eigenvalues, vectors = np.linalg.eigh(X @ X.T)
    first = len(X) - features.highest_rank  # centring leaves one eigenvalue of zero, which plays no part
    if not eigenvalues[first] > eigenvalues[-1] / WIDEST_RATIO:
        return None
    return eigenvalues[first:, None], vectors[:, first:]


def predict_each(model: Ridge, lambdas: Array, X: Array, y: Array, X_new: Array) -> Array:
    """Fit to X and y with each λ, and predict X_new: row × λ."""
    features = Features(X, centre=model.intercept, standardize=model.standardize)
    target = Centred(y, centre=model.intercept)
    if wide := _eigen_of_wide_table(features):
        eigenvalues, vectors = wide
        z = (target.values @ vectors)[:, None]
        slopes = features.values.T @ (vectors @ (z / (eigenvalues + lambdas)))
    else:
        slopes = slopes_for_each(partial(factors, features, target.values), lambdas, X.shape[1])
    return target.mean + (features.centre(X_new) / features.scale) @ slopes


def leave_one_out(model: Ridge, lambdas: Array, X: Array, y: Array) -> tuple[Array, Array] | None:
    """Each row's prediction from all the others (row × λ), and a mask of the rows that need a refit."""
    if model.standardize:  # each fold learns its own scale, so no one fit stands for them all
        return None
    n = len(y)
    features = Features(X, centre=model.intercept)
    target = Centred(y, centre=model.intercept).values
    if wide := _eigen_of_wide_table(features):
        eigenvalues, vectors = wide
        return _through_every_row(y, target, vectors, 1 / (eigenvalues + lambdas))

    predictions = np.empty((n, len(lambdas)))
    needs_refit = np.zeros(n, dtype=bool)
    can_pass_through_every_row = X.shape[1] >= features.highest_rank
    lowest = 0 if can_pass_through_every_row else lambdas.min()
    for solutions in _solutions(partial(factors, features, target), lambdas, lowest):
        # A slice is much quicker to fill than a list of columns.
        columns = slice(None) if len(solutions.columns) == len(lambdas) else solutions.columns
        if solutions.solved_for == 0 and len(solutions.z) == features.highest_rank:
            vectors = features.values @ solutions.directions
            weights = solutions.inverse_eigenvalues * solutions.shrinkage
            predictions[:, columns], doubtful = _through_every_row(y, target, vectors, weights)
            needs_refit |= doubtful
            continue
        shrunk = solutions.z * solutions.shrinkage
        intercept_leverage = 1 / n if model.intercept else 0
        for rows in blocks(n, len(lambdas) + X.shape[1]):
            turned = features.values[rows] @ solutions.directions
            residuals = target[rows, None] - turned @ shrunk
            divisors = (1 - intercept_leverage) - np.square(turned) @ solutions.shrinkage
            predictions[rows, columns], doubtful = left_out_predictions(y[rows], residuals, divisors)
            needs_refit[rows] |= doubtful
    return predictions, needs_refit


def _through_every_row(y: Array, target: Array, vectors: Array, weights: Array) -> tuple[Array, Array]:
    """Leave-one-out where least squares would pass through every row. `weights` are 1 / (eigenvalue + λ).

    The residual and 1 − h are then both λ times a weighted sum, and both vanish as λ → 0. So we cancel that λ.
    """
    weights = weights / weights.max(axis=0)
    residuals = vectors @ ((target @ vectors)[:, None] * weights)
    return left_out_predictions(y, residuals, np.square(vectors) @ weights)
