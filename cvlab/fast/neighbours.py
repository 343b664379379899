"""k-NN for many values of k, and for leave-one-out, from one search.

A list of the nearest rows for the largest k begins with the list for every smaller k. And a row's neighbours
among the other rows are its neighbours among all the rows, once the row itself is struck off.
"""

import numpy as np

from ..core import neighbours
from ..core.checks.inputs import Array
from ..core.neighbours import check_enough_rows, commonest
from .search import QuickSearch


class KNN(neighbours.KNN):
    # The classifier of core/neighbours.py, which finds the same neighbours by a quicker search.
    __doc__ = neighbours.KNN.__doc__
    _search = QuickSearch


def _vote_for_each(ks: Array, labels: Array) -> Array:
    return np.column_stack([commonest(labels[:, :k]) for k in ks])


def predict_each(model: KNN, ks: Array, X: Array, y: Array, X_new: Array) -> Array:
    """Fit to X and y with each k, and predict X_new: row × k."""
    check_enough_rows(ks.max(), len(y))
    found = QuickSearch(X, model.standardize).nearest(X_new, ks.max())
    return _vote_for_each(ks, y[found])


def leave_one_out(model: KNN, ks: Array, X: Array, y: Array) -> tuple[Array, Array] | None:
    """Each row's prediction from all the others (row × k), and a mask of the rows that need a refit."""
    if model.standardize:  # each fold learns its own scale, so no one search stands for them all
        return None
    n = len(y)
    k = ks.max()
    check_enough_rows(k, n - 1)
    found = QuickSearch(X, standardize=False).nearest(X, k + 1)
    is_other = found != np.arange(n)[:, None]
    # Earlier copies of a row can crowd it off its own list. Then the last neighbour is the one too many.
    is_other[is_other.all(axis=1), -1] = False
    others = found[is_other].reshape(n, k)
    return _vote_for_each(ks, y[others]), np.zeros(n, dtype=bool)
