"""Polynomials of many degrees, at the price of the highest.

Make each column of the basis perpendicular to all those before it. Then adding a column changes none of the earlier
coefficients, so the fit of degree d is the sum of the first d + 1 terms of the highest fit.
Its leverages add up term by term in the same way.
"""

import numpy as np

from ..core.checks.inputs import Array
from ..core.polynomial import Basis, Polynomial
from ..core.rounding.centring import Centred, Features
from ..core.rounding.equations import factors
from .leverage import left_out_predictions


def terms(degrees: Array, X: Array, y: Array, X_new: Array) -> tuple[Array, Array, Array]:
    """The perpendicular columns at X_new, the fitted values there (row × degree), and the columns of each degree."""
    basis = Basis(X, degrees.max())
    target = Centred(y)
    root, z = factors(Features(basis.training_columns, centre=False), target.values, lam=0)
    perpendicular = basis.columns(X_new) @ root  # root is triangular, so no column mixes in a higher degree
    used = np.arange(len(z))[:, None] <= degrees
    return perpendicular, target.mean + perpendicular @ (z[:, None] * used), used


def predict_each(model: Polynomial, degrees: Array, X: Array, y: Array, X_new: Array) -> Array:
    """Fit each degree to X and y, and predict X_new: row × degree."""
    _, fitted, _ = terms(degrees, X, y, X_new)
    return fitted


def leave_one_out(model: Polynomial, degrees: Array, X: Array, y: Array) -> tuple[Array, Array]:
    """Each row's prediction from all the others (row × degree), and a mask of the rows that need a refit."""
    target = Centred(y).values
    perpendicular, fitted, used = terms(degrees, X, target, X)
    leverages = np.square(perpendicular) @ used
    return left_out_predictions(y, target[:, None] - fitted, 1 - leverages)
