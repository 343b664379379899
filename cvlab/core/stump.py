"""Trees of depth 0 and 1: the majority vote and the decision stump.

For one feature, sort the rows by it. Cut number t then falls between the sorted rows t and t + 1:

    x      1.0   2.5   2.7   4.0
    y       0     0     1     0
    cut        0     1     2

The functions here do that for several features at once, so x and y have one such line for each feature.
"""

from typing import NamedTuple

import numpy as np

from .checks.inputs import Array
from .model import Model
from .progress import blocks


class Majority(Model):
    """Predicts the commonest training label. A tie goes to the label that sorts first."""

    is_classifier = True
    fits_closely = False

    def _fit(self, X: Array, y: Array) -> None:
        self._label = np.bincount(y).argmax()

    def _predict(self, X: Array) -> Array:
        return np.full(len(X), self._label)


def sort_features(X: Array) -> tuple[Array, Array]:
    """For each feature, the order of the rows and their sorted values."""
    features = np.ascontiguousarray(X.T)
    return features.argsort(axis=1), np.sort(features, axis=1)


def count_votes(y: Array) -> tuple[Array, Array]:
    """How many rows of each label lie below each cut, and how many above: label × feature × cut."""
    labels = np.arange(y.max() + 1, dtype=y.dtype)[:, None, None]
    so_far = np.cumsum(y == labels, axis=2, dtype=np.int32)
    below = so_far[:, :, :-1]
    above = so_far[:, :, -1:] - below
    return below, above


def count_correct(x: Array, below: Array, above: Array) -> Array:
    """How many rows each cut gets right when each side predicts its commonest label."""
    has_room = x[:, :-1] < x[:, 1:]  # there is no cut between two equal values, so that scores 0
    return (below.max(axis=0) + above.max(axis=0)) * has_room


def midway(low: Array, high: Array) -> Array:
    """The midpoint, unless rounding pushes it onto `high`."""
    middle = (low + high) / 2
    return np.where(middle < high, middle, low)


class Cuts(NamedTuple):
    """One cut for each feature. `correct` is 0 for a feature whose values are all equal."""

    correct: Array
    threshold: Array
    label_below: Array
    label_above: Array


def best_cuts(x: Array, y: Array) -> Cuts:
    """For each feature, the cut that gets the most rows right; of equals, the lowest."""
    below, above = count_votes(y)
    correct = count_correct(x, below, above)
    each = np.arange(len(x))
    best = correct.argmax(axis=1)
    return Cuts(
        correct=correct[each, best],
        threshold=midway(x[each, best], x[each, best + 1]),
        label_below=below[:, each, best].argmax(axis=0),
        label_above=above[:, each, best].argmax(axis=0),
    )


class Stump(Model):
    """One cut on one feature, with the fewest training mistakes, and the commonest label on each side.

    The cut lies midway between two neighbouring values, and a point on it counts as below. Ties go to the
    first feature, then the lowest cut, then the label that sorts first. With nothing to cut, `threshold_`
    is infinite and the stump is the majority vote.
    """

    is_classifier = True
    fits_closely = False

    def _fit(self, X: Array, y: Array) -> None:
        votes = np.bincount(y)
        self.feature_ = 0
        self.threshold_ = np.inf
        self._label_below = self._label_above = votes.argmax()
        if len(y) == 1:
            return
        most_correct = 0
        for features in blocks(X.shape[1], len(y) * len(votes)):  # a few at a time, to spare memory
            order, x = sort_features(X[:, features])
            cuts = best_cuts(x, y[order])
            best = int(cuts.correct.argmax())
            if cuts.correct[best] > most_correct:
                most_correct = cuts.correct[best]
                self.feature_ = features.start + best
                self.threshold_ = float(cuts.threshold[best])
                self._label_below = cuts.label_below[best]
                self._label_above = cuts.label_above[best]

    def _predict(self, X: Array) -> Array:
        return np.where(X[:, self.feature_] <= self.threshold_, self._label_below, self._label_above)
