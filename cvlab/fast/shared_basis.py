"""Polynomials on many splits of the same rows, from one basis.

Any basis gives the same polynomials. So we make one whose columns are perpendicular over all the rows, and each split
takes its own rows from that. Over most training sets the columns are still nearly perpendicular, and then the normal
equations are accurate.
"""

import numpy as np

from ..core.checks.inputs import Array
from ..core.rounding.centring import Centred
from .polynomial import terms

LARGEST_INVERSE = 1e5  # over all the rows, the trace of the inverse is the number of columns


class SharedBasis:
    def __init__(self, degrees: Array, X: Array, y: Array) -> None:
        self.y = y
        self.columns, _, self.used = terms(degrees, X, y, X)

    def predict_each(self, train: Array, validation: Array) -> Array | None:
        """Fit each degree to the training rows, and predict the others: row × degree. None if that is inaccurate."""
        A = self.columns.take(train, axis=0)
        try:
            root = np.linalg.inv(np.linalg.cholesky(A.T @ A, upper=True))
        except np.linalg.LinAlgError:
            return None
        if not np.vdot(root, root) < LARGEST_INVERSE:  # the training rows say too little about some polynomial
            return None
        target = Centred(self.y[train])
        z = (target.values @ A) @ root
        weights = root @ (z[:, None] * self.used)  # root is triangular, so no degree takes in a higher one
        return target.mean + self.columns.take(validation, axis=0) @ weights
