"""Ridge on many folds of a long table, without going through the training rows again for each.

The normal equations need only sums over the rows. So we add up all the rows once, and for each fold subtract
what its few validation rows contributed.
"""

import numpy as np

from ..core.checks.inputs import Array
from ..core.linear import Ridge
from ..core.rounding.centring import Centred
from ..core.rounding.equations import inverse_root
from .ridge import slopes_for_each


class Totals:
    """The sums over all the rows, for a model with an intercept. y is kept as the last column beside X."""

    def __init__(self, model: Ridge, X: Array, y: Array) -> None:
        self.standardize = model.standardize
        self.table = Centred(np.column_stack([X, y]))
        rows = self.table.values
        self.sums = np.ones(len(rows)) @ rows
        self.products = rows.T @ rows

    def predict_each(self, lambdas: Array, validation: Array) -> Array | None:
        """Fit to all the other rows with each λ, and predict these: row × λ. None if that would be inaccurate."""
        held_out = self.table.values.take(validation, axis=0)
        n = len(self.table.values) - len(held_out)
        means = (self.sums - held_out.sum(axis=0)) / n
        products = self.products - held_out.T @ held_out - n * np.outer(means, means)  # about the fold's own means
        if (products.diagonal() < 0.2 * self.products.diagonal()).any():  # a small difference of large sums
            return None

        scale = np.ones(len(products) - 1)
        if self.standardize:
            scale = np.sqrt(products.diagonal()[:-1] / n)
            scale[scale == 0] = 1
        XtX = products[:-1, :-1] / scale / scale[:, None]
        Xty = products[:-1, -1] / scale

        def factors(lam: float) -> tuple[Array, Array]:
            root = inverse_root(XtX + lam * np.eye(len(XtX)), self.table.values.size)
            return root, Xty @ root

        try:
            slopes = slopes_for_each(factors, lambdas, len(XtX))
        except np.linalg.LinAlgError:
            return None
        mean_y = self.table.mean[-1] + means[-1]
        return mean_y + ((held_out[:, :-1] - means[:-1]) / scale) @ slopes
