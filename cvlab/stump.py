"""Trees of depth 0 and 1: the majority vote and the decision stump."""

from collections.abc import Iterator

import numpy as np

from .inputs import Array
from .model import Model
from .progress import blocks


def _vote_without(counts: Array, y: Array) -> Array:
    """For each row, the label with most of `counts` once that row's own vote is taken away."""
    return (counts - (y[:, None] == np.arange(counts.shape[-1]))).argmax(axis=1)


class Majority(Model):
    """Predicts the commonest training label. A tie goes to the label that sorts first."""

    is_classifier = True

    def _fit(self, X: Array, y: Array) -> None:
        self._label = np.bincount(y).argmax()

    def _predict(self, X: Array) -> Array:
        return np.full(len(X), self._label)

    def _leave_one_out(self, knobs: Array, X: Array, y: Array) -> tuple[Array, Array]:
        counts = np.bincount(y)
        winners = _vote_without(counts, np.arange(len(counts)))[y]
        return np.repeat(winners[:, None], len(knobs), axis=1), np.zeros(len(y), dtype=bool)


def _cuts(X: Array, y: Array) -> Iterator[tuple[slice, Array, Array, Array, Array]]:
    """Sort a few features at a time. Cut t falls between the rows at sorted places t and t + 1.

    Yields the features, their order and sorted values (feature × place), and the count of each class on
    the left and on the right of each cut (class × feature × cut).
    """
    totals = np.bincount(y).astype(np.int32)[:, None, None]
    classes = np.arange(len(totals))[:, None, None]
    for features in blocks(X.shape[1], len(y) * len(totals)):
        columns = np.ascontiguousarray(X[:, features].T)
        order = columns.argsort(axis=1)
        left = np.cumsum(y[order[:, :-1]] == classes, axis=2, dtype=np.int32)
        yield features, order, np.sort(columns, axis=1), left, totals - left


def between(low: Array, high: Array) -> Array:
    """The midpoint, unless rounding pushes it onto `high`."""
    middle = (low + high) / 2
    return np.where(middle < high, middle, low)


class Stump(Model):
    """One cut on one feature, with the fewest training mistakes, and the commonest label on each side.

    The cut lies midway between two neighbouring values, and a point on it counts as below. Ties go to the
    first feature, then the lowest cut, then the label that sorts first. With nothing to cut, `threshold_`
    is infinite and the stump is the majority vote.
    """

    is_classifier = True

    def _fit(self, X: Array, y: Array) -> None:
        self.feature_, self.threshold_ = 0, np.inf
        self._sides, most = np.full(2, np.bincount(y).argmax()), 0
        for features, _, x, left, right in _cuts(X, y) if len(y) > 1 else ():
            correct = (left.max(axis=0) + right.max(axis=0)) * (x[:, :-1] < x[:, 1:])
            j, t = divmod(int(correct.argmax()), len(y) - 1)
            if correct[j, t] > most:
                most = correct[j, t]
                self.feature_, self.threshold_ = features.start + j, float(between(x[j, t], x[j, t + 1]))
                self._sides = np.array([left[:, j, t].argmax(), right[:, j, t].argmax()])

    def _predict(self, X: Array) -> Array:
        return np.where(X[:, self.feature_] <= self.threshold_, self._sides[0], self._sides[1])

    def _leave_one_out(self, knobs: Array, X: Array, y: Array) -> tuple[Array, Array]:
        """Leaving a row out costs a cut one correct row, or none. So one sort finds every fold's best cut."""
        n, everyone = len(y), np.arange(len(y))
        predictions, most = Majority()._leave_one_out(knobs[:1], X, y)[0][:, 0], np.zeros(n, dtype=int)
        for features, order, x, left, right in _cuts(X, y):
            place = np.empty_like(order)
            np.put_along_axis(place, order, everyone, axis=1)
            ranks = _best_cuts(x, left, right)[y, np.arange(features.stop - features.start)[:, None], place]
            j = (ranks // n).argmax(axis=0)
            correct, from_end = np.divmod(ranks[j, everyone], n)
            rows = (correct > most).nonzero()[0]
            most[rows], j, t = correct[rows], j[rows], n - 1 - from_end[rows]
            own = place[j, rows]
            below = x[j, own] <= between(x[j, t - (own == t)], x[j, t + 1 + (own == t + 1)])
            # The row votes on the side where it was counted, which need not be the side it now falls on.
            counts = np.where(below, left[:, j, t], right[:, j, t]).T
            predictions[rows] = _vote_without(counts, np.where(below == (own <= t), y[rows], -1))
        return np.repeat(predictions[:, None], len(knobs), axis=1), np.zeros(n, dtype=bool)


def _best_cuts(x: Array, left: Array, right: Array) -> Array:
    """The best cut when a row of a given class is left out of a given place (class × feature × place).

    A cut t is ranked as n·(correct rows) + (n − 1 − t), so that one maximum also breaks ties. 0 is no cut.
    """
    n = x.shape[1]
    tops = left.max(axis=0), right.max(axis=0)
    rank = (n * (tops[0] + tops[1]).astype(np.int64) + np.arange(n - 1, 0, -1)) * (x[:, :-1] < x[:, 1:])
    leads = left == tops[0], right == tops[1]
    from_left, from_right = (rank - n * (lead & (lead.sum(axis=0) == 1)) for lead in leads)
    from_left[..., 0] = from_right[..., -1] = 0  # that side would be empty
    best = np.zeros((len(left), len(x), n), dtype=np.int64)
    best[..., :-1] = np.maximum.accumulate(from_left[..., ::-1], axis=2)[..., ::-1]
    np.maximum(best[..., 1:], np.maximum.accumulate(from_right, axis=2), out=best[..., 1:])
    return best
