"""The k-nearest-neighbour classifier."""

import numpy as np

from .checks.inputs import Array, whole_number
from .model import Model
from .rounding.centring import Centred, standard_deviations


def squared_distances(a: Array, b: Array, spread: Array | None = None) -> Array:
    """The squared distance from a to each row of b. Each feature is measured in units of its `spread`."""
    differences = a - b if spread is None else (a - b) / spread
    squares = np.square(differences, out=differences)
    return squares[..., 0] if squares.shape[-1] == 1 else squares.sum(axis=-1)


def nearest_first(distances: Array, tolerance: float = 0) -> Array:
    """The order of the distances along the last axis. Of two that agree to `tolerance`, the earlier comes first."""
    order = np.argsort(distances, axis=-1, kind="stable")
    if not tolerance:
        return order
    ascending = np.take_along_axis(distances, order, axis=-1)
    is_further = ascending[..., 1:] > ascending[..., :-1] * (1 + tolerance)
    # Number the distances from the nearest up, giving the same number to those that tie.
    rank = np.zeros_like(order)
    np.put_along_axis(rank, order[..., 1:], is_further.cumsum(axis=-1), axis=-1)
    return np.argsort(rank, axis=-1, kind="stable")


def commonest(labels: Array) -> Array:
    """The commonest label in each row; of equals, the lowest."""
    winners = np.zeros(len(labels), dtype=np.intp)
    most_votes = np.zeros(len(labels), dtype=np.intp)
    for label in np.flatnonzero(np.bincount(labels.ravel())):
        votes = (labels == label).sum(axis=1)
        winners[votes > most_votes] = label
        most_votes = np.maximum(most_votes, votes)
    return winners


def check_enough_rows(k: int, n: int) -> None:
    if k > n:
        raise ValueError(f"k = {k} neighbours need {k} training rows, but there are {n}. Use k ≤ {n}.")


class TrainingRows:
    """The rows among which neighbours are sought, and the way to measure distances to them."""

    def __init__(self, X: Array, standardize: bool) -> None:
        self.X = X
        self.spread = None
        self.tolerance = 0.0
        if standardize:
            self.spread = standard_deviations(Centred(X).values)
            self.spread[self.spread == 0] = np.inf  # a constant feature has no effect
            self.tolerance = 1e-12  # dividing by the spread rounds, and that must not break a tie

    def nearest(self, queries: Array, k: int) -> Array:
        """For each query, the numbers of the k nearest rows, nearest first."""
        found = np.empty((len(queries), k), dtype=np.intp)
        for i, query in enumerate(queries):
            distances = squared_distances(query, self.X, self.spread)
            found[i] = nearest_first(distances, self.tolerance)[:k]
        return found


class KNN(Model):
    """Predicts the commonest label of the k nearest training rows, by Euclidean distance.

    Of equally near rows, the earlier one counts. A tied vote goes to the label that sorts first.
    `standardize=True` first divides each feature by its standard deviation on the training rows.
    """

    is_classifier = True
    tuning_parameter = "k"
    simpler = "larger"
    _search = TrainingRows  # fast/neighbours.py puts a quicker search here

    def __init__(self, k: int, *, standardize: bool = False) -> None:
        self.k = whole_number("k", k, 1)
        self.standardize = bool(standardize)

    def _fit(self, X: Array, y: Array) -> None:
        check_enough_rows(self.k, len(y))
        self._rows = self._search(X.copy(), self.standardize)
        self._labels = y

    def _predict(self, X: Array) -> Array:
        neighbours = self._rows.nearest(X, self.k)
        return commonest(self._labels[neighbours])
