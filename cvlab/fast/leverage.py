"""Leave-one-out for a linear fit, from one fit to all the rows.

A row's leverage h = xᵀ(XᵀX + λI)⁻¹x says how strongly it pulls its own fitted value. If the row is left out, its
residual grows by exactly the factor 1 / (1 − h). Where h is nearly 1 that division would lose too many digits, so
the row is marked for a real refit.
"""

from typing import Any

import numpy as np

from ..core.checks.inputs import Array

SMALLEST_DIVISOR = 1e-4


def left_out_predictions(y: Array, residuals: Array, divisors: Array) -> tuple[Array, Array]:
    """Each row's prediction from the others (row × model), and a mask of the rows that need a refit.

    `divisors` holds 1 − h. To spare memory, `residuals` is overwritten.
    """
    needs_refit: Any = np.zeros(len(y), dtype=bool)
    if divisors.min() < SMALLEST_DIVISOR:
        needs_refit = (divisors < SMALLEST_DIVISOR).any(axis=1)
        divisors[needs_refit] = 1
    residuals /= divisors
    return np.subtract(y[:, None], residuals, out=residuals), needs_refit
