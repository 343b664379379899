"""Cross-validate a thousand small simulated data sets at once, quickly enough for a slider.

Each fast path takes every data set and every split in the same array operations. It returns the summed
validation losses (set × split) and a mask of the data sets that it cannot vouch for, which get the plain loop.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from .inputs import Array
from .linear import LeastSquares
from .neighbours import KNN
from .progress import blocks, progress
from .splits import Pair, checked
from .stump import Stump, between
from .validation import cross_validate


def cross_validate_many(model: Any, X: ArrayLike, y: ArrayLike, splits: Iterable[Pair]) -> Array:
    """`cross_validate(model, X[s], y[s], splits).fold_errors` for each data set s, as rows of one array.

    Any model works. LeastSquares() is fast, and so are Stump() and KNN(1) on one feature with Boolean labels.
    """
    X, y = inputs.numbers("X", X), np.asarray(y)
    if y.ndim != 2 or X.ndim != 3 or X.shape[:2] != y.shape:
        raise ValueError(f"X has shape {X.shape} and y {y.shape}. Pass (sets, rows, features) and (sets, rows).")
    (sets, n, p), pairs = X.shape, list(checked(splits, X.shape[1]))
    train, validation = (np.array([np.bincount(pair[i], minlength=n) for pair in pairs]).T for i in (0, 1))
    fast = None
    if type(model) is LeastSquares and model.intercept and p <= 10:
        fast, y = _least_squares, inputs.numbers("y", y)
    elif p == 1 and y.dtype == bool and n <= 180:  # so that n² fits in 16 bits
        is_1nn = type(model) is KNN and model.k == 1 and not model.standardize
        fast = _stump if type(model) is Stump else _nearest if is_1nn else None
    errors, doubtful = np.empty((sets, len(pairs))), np.ones(sets, dtype=bool)
    if fast and pairs and (train + validation).max() == 1 and train.sum(axis=0).min() > 1:
        for some in blocks(sets, n * max(len(pairs), 16 * p), cells=1 << 19):
            losses, doubtful[some] = fast(X[some], y[some], train > 0, validation > 0)
            errors[some] = losses / validation.sum(axis=0)
    for s in progress(doubtful.nonzero()[0], "data set"):
        errors[s] = cross_validate(model, X[s], y[s], pairs).fold_errors
    return errors


def _least_squares(X: Array, y: Array, train: Array, validation: Array) -> tuple[Array, Array]:
    """Gaussian elimination on the normal equations."""
    Z = np.array([np.ones(y.shape), *np.moveaxis(X, 2, 0), y])  # column × set × row
    Z[1:] -= Z[1:, :, :1].copy()
    size, used = len(Z) - 1, train.any(axis=1)
    seen, weights = Z.compress(used, axis=2), train[used].astype(float)
    rows = [(seen[i] * seen[i:]) @ weights for i in range(size)]  # the upper triangle of [AᵀA | Aᵀy]
    floors, doubtful = [1e-5 * row[0] for row in rows], np.zeros(len(y), dtype=bool)
    for i, row in enumerate(rows):
        flat = row[0] <= floors[i]
        doubtful |= flat.any(axis=1)
        row[0][flat] = np.inf
        for j in range(1, size - i):
            rows[i + j] -= row[j] / row[0] * row[j:]
    beta = np.full((size + 1, *rows[0].shape[1:]), -1.0)
    for i in reversed(range(size)):
        beta[i] = -np.einsum("jsk,jsk->sk", rows[i][1:], beta[i + 1 :]) / rows[i][0]
    split, row = validation.T.nonzero()
    residuals = sum(column.take(row, axis=1) * slope.take(split, axis=1) for column, slope in zip(Z, beta))
    return _by_split(np.square(residuals), split), doubtful


def _by_split(losses: Array, split: Array) -> Array:
    return np.add.reduceat(losses, np.flatnonzero(np.diff(split, prepend=-1)), axis=1, dtype=float)


def _running(operation: np.ufunc, values: Array) -> Array:
    """`operation.accumulate` in place, which is many times quicker than numpy's along the first axis."""
    for before, after in zip(values, values[1:]):
        operation(before, after, out=after)
    return values


class _Sorted:
    """Each data set in order of its one feature. Arrays run place × set, or place × set × split."""

    def __init__(self, X: Array, y: Array, train: Array, validation: Array) -> None:
        self.sets = np.arange(len(y))
        order = X[..., 0].argsort(axis=1).T
        self.x, self.y, self.train = X[self.sets, order, 0], y[self.sets, order], train.take(order, axis=0)
        self.tied = (self.x[1:] == self.x[:-1]).any(axis=0)
        self.places = np.arange(len(order), dtype=np.uint8)[:, None, None]
        self.passed = _running(np.maximum, self.train * (self.places + 1))  # 1 + the last training place so far
        self.split, self.row = validation.T.nonzero()
        self.place = np.empty_like(order)
        self.place[order, self.sets] = self.places[:, 0]
        self.new_x, self.new_y = X[:, self.row, 0], y[:, self.row]

    def mistakes(self, predictions: Array) -> Array:
        return _by_split(predictions != self.new_y, self.split)


def _stump(X: Array, y: Array, train: Array, validation: Array) -> tuple[Array, Array]:
    data, n = _Sorted(X, y, train, validation), y.shape[1]
    lead = _running(np.add, data.train * (2 * data.y[..., None].astype(np.int16) - 1))  # True votes less False
    margin = np.abs(lead[:-1]) + np.abs(lead[-1] - lead[:-1])
    rank = (margin * (n - 1) + (n - data.places[1:].astype(np.int16))) * (data.train[1:] & (data.passed[:-1] > 0))
    high = n - 1 - (rank.max(axis=0) - 1) % (n - 1)  # the training place just above the best cut
    low, left = (np.take_along_axis(values, high[None] - 1, axis=0)[0] for values in (data.passed, lead))
    cut = between(data.x[low - 1, data.sets[:, None]], data.x[high, data.sets[:, None]])
    below, left, right = data.new_x <= cut[:, data.split], left > 0, lead[-1] > left
    return data.mistakes(below & left[:, data.split] | ~below & right[:, data.split]), data.tied


def _nearest(X: Array, y: Array, train: Array, validation: Array) -> tuple[Array, Array]:
    data, (sets, n) = _Sorted(X, y, train, validation), y.shape
    ahead = _running(np.maximum, data.train[::-1] * (data.places + 1))
    own, column = data.place[data.row].T, data.sets[:, None]
    cell, layer = column * train.shape[1] + data.split, sets * train.shape[1]
    # Places 0 and n + 1 stand for "no training row on this side".
    low = data.passed.take(own * layer + cell).astype(np.intp) * sets + column
    high = (n + 1 - ahead.take((n - 1 - own) * layer + cell).astype(np.intp)) * sets + column
    x = np.vstack([np.full(sets, -np.inf), data.x, np.full(sets, np.inf)])
    labels = np.pad(data.y, [(1, 1), (0, 0)])
    closer = (x.take(high) - data.new_x) - (data.new_x - x.take(low))
    return data.mistakes(labels.take(high - (closer > 0) * (high - low))), data.tied | (closer == 0).any(axis=1)
