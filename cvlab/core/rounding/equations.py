"""Solve the normal equations, and notice when that would lose too many digits.

Both routes below give the slopes as `root @ z`, where `root @ root.T` is the inverse of XᵀX + λI.
"""

import numpy as np
from numpy.linalg import LinAlgError

from ..checks.inputs import Array
from .centring import Features
from .dependence import informative_directions


def inverse_root(matrix: Array, cells: int) -> Array:
    """A triangular matrix whose product with its own transpose is the inverse of `matrix` (Cholesky's method).

    Raises LinAlgError if some column is so nearly a combination of the others that the result would be inaccurate.
    `cells` is the size of the table that the matrix comes from.
    """
    root = np.linalg.inv(np.linalg.cholesky(matrix, upper=True))
    # This is 1 / (1 − R²) for each column regressed on the others. Every power of ten in it costs a digit.
    inflation = matrix.diagonal() * np.einsum("ij,ij->i", root, root)
    # On a small table the careful route takes no time, so we can be stricter.
    limit = 1e4 if cells < 5000 else 1e6
    if not inflation.max(initial=0) < limit:
        raise LinAlgError("The columns are nearly dependent.")
    return root


def factors(features: Features, y: Array, lam: float) -> tuple[Array, Array]:
    """`root` and `z`, from the normal equations if they are accurate, and otherwise by the careful route."""
    if features.is_wide:
        return careful_factors(features, y, lam)
    X = features.values
    try:
        root = inverse_root(X.T @ X + lam * np.eye(X.shape[1]), X.size)
    except LinAlgError:
        return careful_factors(features, y, lam)
    return root, (y @ X) @ root


def careful_factors(features: Features, y: Array, lam: float) -> tuple[Array, Array]:
    """`root` and `z` without forming XᵀX, which squares the rounding errors. Of many solutions, the shortest."""
    # Rotating all the columns together changes no length or angle. A QR factorisation leaves only p + 1 rows.
    rotated = np.asarray(np.linalg.qr(np.column_stack([features.values, y]), mode="r"))
    X = rotated[:, :-1]
    y = rotated[:, -1]

    # The shortest solution has no part along a direction that the data say nothing about.
    directions = informative_directions(X, features.rounding_errors(), features.highest_rank)

    # Ridge is least squares with one more row for each slope, which asks √λ times that slope to be 0.
    penalty_rows = np.sqrt(lam) * np.eye(directions.shape[1])
    Q, R = np.linalg.qr(np.vstack([X @ directions, penalty_rows]))
    return directions @ np.linalg.inv(R), y @ Q[: len(y)]
