"""The k-nearest-neighbour classifier.

A squared distance is the sum of squared differences, always added up the same way. The quick searches
only propose candidates, with room for their own rounding error, so they never decide a close call.
"""

import numpy as np

from .inputs import Array, whole_number
from .linear import Centre
from .model import Model
from .progress import blocks
from .svd import lengths


def nearest(X: Array, queries: Array, k: int) -> Array:
    """For each query, the k nearest rows of X, nearest first. Of equally near rows, the earlier one."""
    found, todo = np.empty((len(queries), k), dtype=np.intp), np.arange(len(queries))
    if 0 < X.shape[1] <= 6 and len(X) > max(1000, 8 * k) and len(queries) > 50:
        from scipy.spatial import KDTree

        tree, clear = KDTree(X, balanced_tree=False), np.empty(len(queries), dtype=bool)
        for rows in blocks(len(queries), k + 1):
            distances, indices = tree.query(queries[rows], k + 1)
            found[rows] = indices[:, :k]
            clear[rows] = (distances[:, :-1] < distances[:, 1:] * (1 - 1e-12)).all(axis=1)
        todo = todo[~clear]
    if len(todo):
        found[todo] = _by_dot_products(X, queries[todo], k)
    return found


def _by_dot_products(X: Array, queries: Array, k: int) -> Array:
    """Shortlist by ‖x‖² − 2q·x in single precision, then measure the shortlist properly."""
    n, p = X.shape
    sample = X[:: max(1, n // 32)]
    centre = np.sort(sample, axis=0)[len(sample) // 2]
    x, q = X - centre, queries - centre
    unit = max(x.max(initial=1e-300), -x.min(initial=0), np.abs(q).max(initial=0))
    x /= unit
    q /= unit
    bands = max(1, min(32, n // (8 * k)))
    table = np.zeros((p + 1, n + -n % bands), dtype=np.float32)
    table[:p, :n], table[p, :n], table[p, n:] = x.T, np.einsum("ij,ij->i", x, x), 1e30
    own, q = np.einsum("ij,ij->i", q, q), np.column_stack([-2 * q, np.ones(len(q))]).astype(np.float32)

    found = np.empty((len(q), k), dtype=np.intp)
    for rows in blocks(len(q), n, cells=1 << 19):
        rough = (q[rows] @ table).reshape(rows.stop - rows.start, bands, -1)
        least = rough.min(axis=1)  # of each bunch of rows; k bunches within a bound mean k rows within it
        bound = least.min(axis=1) if k == 1 else np.partition(least, k - 1, axis=1)[:, k - 1]
        bound = bound + 2e-6 * (p + 8) * (own[rows] + np.abs(own[rows] + bound)) + 1e-30
        query, bunch = np.divmod(np.flatnonzero(least <= bound[:, None]), least.shape[1])
        hit, band = (rough[query, :, bunch] <= bound[query, None]).nonzero()
        query, row = query[hit], band * least.shape[1] + bunch[hit]
        distance = np.empty(len(row))
        for part in blocks(len(row), p):
            distance[part] = np.square(queries[rows][query[part]] - X[row[part]]).sum(axis=1)
        found[rows] = _first(k, query, row, distance)
    return found


def _first(k: int, query: Array, row: Array, distance: Array) -> Array:
    """Each query's k best candidates, by distance and then by row. `query` is in ascending order."""
    counts = np.bincount(query)
    place = np.arange(len(query)) - (np.cumsum(counts) - counts)[query]
    pairs = np.full((len(counts), counts.max()), np.inf, dtype=complex)  # these sort by real part, then imaginary
    pairs[query, place] = distance + 1j * row
    if pairs.shape[1] > 4 * k:
        pairs = np.partition(pairs, k - 1, axis=1)[:, :k]
    return np.sort(pairs, axis=1)[:, :k].imag.astype(np.intp)


def _vote(labels: Array, ks: Array) -> Array:
    """The commonest of the first k labels in each row, for each k."""
    winners, most = np.zeros((2, len(labels), len(ks)), dtype=np.intp)
    for label in np.bincount(labels.ravel()).nonzero()[0]:
        votes = np.cumsum(labels == label, axis=1)[:, ks - 1]
        winners[votes > most] = label
        np.maximum(most, votes, out=most)
    return winners


def _enough_rows(k: int, n: int) -> int:
    if k > n:
        raise ValueError(f"k = {k} neighbours need {k} training rows, but there are {n}. Use k ≤ {n}.")
    return k


class KNN(Model):
    """Predicts the commonest label of the k nearest training rows, by Euclidean distance.

    Of equally near rows, the earlier one counts. A tied vote goes to the label that sorts first.
    `standardize=True` first divides each feature by its standard deviation on the training rows.
    """

    is_classifier = True
    knob = "k"
    simpler = "larger"

    def __init__(self, k: int, *, standardize: bool = False) -> None:
        self.k, self.standardize = whole_number("k", k, 1), bool(standardize)

    def _fit(self, X: Array, y: Array) -> None:
        _enough_rows(self.k, len(y))
        self._X, self._y = X.copy(), y

    def _predict(self, X: Array) -> Array:
        return self._predict_each(np.array([self.k]), self._X, self._y, X)[:, 0]

    def _predict_each(self, knobs: Array, X: Array, y: Array, X_new: Array) -> Array:
        if self.standardize:
            spread = lengths(Centre(X).centred)
            spread[spread == 0] = np.inf  # a constant feature has no effect
            X, X_new = (X - X[0]) / spread, (X_new - X[0]) / spread
        return _vote(y[nearest(X, X_new, _enough_rows(knobs.max(), len(y)))], knobs)

    def _leave_one_out(self, knobs: Array, X: Array, y: Array) -> tuple[Array, Array]:
        n, k = len(y), _enough_rows(knobs.max(), len(y) - 1)
        if self.standardize:  # each fold learns its own scale
            return np.empty((n, len(knobs)), dtype=np.intp), np.ones(n, dtype=bool)
        found = nearest(X, X, k + 1)
        others = found != np.arange(n)[:, None]
        others[others.all(axis=1), -1] = False  # earlier duplicates have crowded the row off its own list
        return _vote(y[found[others].reshape(n, k)], knobs), np.zeros(n, dtype=bool)
