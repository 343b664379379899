"""Leave-one-out for the majority vote and the stump, without refitting.

Leaving a row out takes one vote from one side of each cut. That side then gets one row fewer right if the row's
label was strictly the commonest there, and otherwise just as many. So a cut's score depends only on the missing
row's label, and on which side of the cut it lies. One pass from each end, keeping the best cut so far, then finds
the best cut on either side of every row.
"""

import numpy as np

from ..core.checks.inputs import Array
from ..core.progress import blocks
from ..core.stump import Majority, Stump, count_correct, count_votes, midway, sort_features


def _winners_without(votes: Array, missing: Array) -> Array:
    """For each row, the label with the most `votes` once one vote for its `missing` label is taken away."""
    labels = np.arange(votes.shape[-1])
    return (votes - (missing[:, None] == labels)).argmax(axis=1)


def _majority_without_each(y: Array) -> Array:
    votes = np.bincount(y)
    return _winners_without(votes, np.arange(len(votes)))[y]


def _for_each_model(predictions: Array, count: int) -> tuple[Array, Array]:
    """These models have nothing to tune, so all the columns are alike. No row needs a refit."""
    return np.repeat(predictions[:, None], count, axis=1), np.zeros(len(predictions), dtype=bool)


def majority_leave_one_out(model: Majority, values: Array, X: Array, y: Array) -> tuple[Array, Array]:
    return _for_each_model(_majority_without_each(y), len(values))


def _is_strictly_commonest(votes: Array) -> Array:
    leads = votes == votes.max(axis=0)
    return leads & (leads.sum(axis=0) == 1)


def _best_scores(x: Array, below: Array, above: Array) -> Array:
    """The best cut's score when a row with a given label is left out of a given place: label × feature × place.

    Cut t scores n·(rows right) + (n − 1 − t), so that the highest score is also the lowest of the best cuts.
    """
    n = x.shape[1]
    correct = count_correct(x, below, above).astype(np.int64)
    scores = (n * correct + np.arange(n - 1, 0, -1)) * (correct > 0)
    if_row_is_below = scores - n * _is_strictly_commonest(below)
    if_row_is_above = scores - n * _is_strictly_commonest(above)
    # The first and the last cut have a single row on one side. Without that row they are no cuts.
    if_row_is_below[:, :, 0] = 0
    if_row_is_above[:, :, -1] = 0

    # The row at place i is below the cuts i, i + 1, ... and above the cuts 0, ..., i − 1.
    best = np.zeros((len(below), len(x), n), dtype=np.int64)
    best[:, :, :-1] = np.maximum.accumulate(if_row_is_below[:, :, ::-1], axis=2)[:, :, ::-1]
    best[:, :, 1:] = np.maximum(best[:, :, 1:], np.maximum.accumulate(if_row_is_above, axis=2))
    return best


def leave_one_out(model: Stump, values: Array, X: Array, y: Array) -> tuple[Array, Array]:
    """Each row's prediction from all the others, and a mask of the rows that need a refit."""
    n = len(y)
    every_row = np.arange(n)
    predictions = _majority_without_each(y)  # these stand where there is nothing to cut
    most_correct = np.zeros(n, dtype=int)
    for features in blocks(X.shape[1], n * (y.max() + 1)):
        order, x = sort_features(X[:, features])
        below, above = count_votes(y[order])
        places = np.empty_like(order)  # where each row stands in each feature's order
        np.put_along_axis(places, order, every_row, axis=1)
        scores = _best_scores(x, below, above)[y, np.arange(len(x))[:, None], places]  # feature × row
        best_feature = (scores // n).argmax(axis=0)
        correct, cuts_from_end = np.divmod(scores[best_feature, every_row], n)

        # Go on with the rows for which these features beat the earlier ones.
        rows = np.flatnonzero(correct > most_correct)
        most_correct[rows] = correct[rows]
        feature = best_feature[rows]
        cut = n - 1 - cuts_from_end[rows]
        place = places[feature, rows]

        # If the missing row stood next to the cut, the threshold moves to midway between the rows that remain.
        low = x[feature, cut - (place == cut)]
        high = x[feature, cut + 1 + (place == cut + 1)]
        falls_below = x[feature, place] <= midway(low, high)
        votes = np.where(falls_below, below[:, feature, cut], above[:, feature, cut]).T
        # So the row may fall on the other side from the one that counted its vote. Then there is none to take away.
        was_counted_here = falls_below == (place <= cut)
        predictions[rows] = _winners_without(votes, np.where(was_counted_here, y[rows], -1))
    return _for_each_model(predictions, len(values))
