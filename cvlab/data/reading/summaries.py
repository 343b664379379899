"""Find rows that are no data, but the total, mean or spread of the other rows.

They give themselves away by their numbers, in any language. A real row may match by luck, so we also reckon how
likely the match was, from the digits that it shows.
"""

import warnings
from itertools import product

import numpy as np

from ...core.checks.inputs import Array

MOST_ON_TOP = 3
MOST_BELOW = 8
BEYOND_LUCK = 1e-5


def _last_places(row: Array) -> Array:
    """The size of each number's last digit: 0.01 for 2.35, and 1 for 200."""
    scaled = row * 10.0 ** np.arange(10)[:, None]
    is_whole = abs(scaled - scaled.round()) <= 1e-12 * abs(scaled)
    is_whole[-1] = True
    return 10.0 ** -is_whole.argmax(axis=0)


def _matches(row: Array, statistics: Array) -> Array:
    """Which of the statistics each number could be, once they are rounded as it is."""
    return abs(row - statistics) <= 0.51 * _last_places(row) + 1e-9 * abs(row)


class _Statistics:
    """What a summary of these rows could show, for each column."""

    def __init__(self, rows: Array) -> None:
        self.rows = rows
        is_gap = np.isnan(rows)
        self.count = len(rows) - is_gap.sum(axis=0)
        self.low = np.fmin.reduce(rows)
        self.high = np.fmax.reduce(rows)
        total = np.where(is_gap, 0, rows).sum(axis=0)
        mean = total / self.count
        squares = np.where(is_gap, 0, (rows - mean) ** 2).sum(axis=0)
        self.variances = np.array([squares / self.count, squares / (self.count - 1)])
        self.telling = np.array([total, mean, *np.sqrt(self.variances)])

    def describe(self, row: Array) -> bool:
        """Whether every number in the row is some statistic. Real rows often are, so this proves nothing alone."""
        median = np.nanmedian(self.rows, axis=0)
        _, mean, _, sd = self.telling
        spreads = [*self.variances, sd / np.sqrt(self.count), 100 * sd / mean, self.high - self.low]
        statistics = np.array([*self.telling, *spreads, self.low, self.high, median, self.count])
        return bool((_matches(row, statistics).any(axis=0) | np.isnan(row)).all())

    def chance(self, row: Array) -> float:
        """Roughly how likely a real row is to match a total, mean or sd as well as this one does."""
        is_total, is_mean, *is_sd = _matches(row, self.telling)
        # A row of totals may show the mean of a column that makes no sense to add up.
        matching = max(is_total | is_mean, is_sd[0] | is_sd[1], key=np.count_nonzero)
        # One cell in five may be something else, such as a count under a column of codes.
        if np.count_nonzero(matching) < 0.8 * np.count_nonzero(~np.isnan(row)):
            return 1
        chances = np.minimum(1, _last_places(row) / (self.high - self.low))
        is_beyond_the_data = abs(row) > 2 * np.maximum(abs(self.low), abs(self.high))
        chances[is_total & is_beyond_the_data] /= 100
        return float(np.prod(chances[matching]))


def _at_the_ends(values: Array, has_label: Array) -> list[int]:
    """Try each number of rows on top and below as the summaries, and keep the guess that explains most."""
    n = len(values)
    values = np.asfortranarray(values)  # sums down a column are then much quicker
    # With many varied columns, no real row is the largest, the smallest or the median in them all.
    is_varied = np.prod([min(1, 5 / len(np.unique(column))) for column in values[:2000].T]) < 10 * BEYOND_LUCK
    found: list[int] = []
    for on_top, below in product(range(MOST_ON_TOP + 1), range(MOST_BELOW + 1)):
        outside = [*range(on_top), *range(n - below, n)]
        if not 0 < len(outside) <= n - 3:
            continue
        statistics = _Statistics(values[on_top : n - below])
        certain = [i for i in outside if statistics.chance(values[i]) < BEYOND_LUCK]
        if certain or is_varied:
            summaries = [i for i in outside if i in certain or (has_label[i] and statistics.describe(values[i]))]
            found = max(found, summaries, key=len)
    return found


def _subtotals(values: Array) -> list[int]:
    """Rows that add up the run of rows above them."""
    filled = np.nan_to_num(values)
    above = np.cumsum(filled, axis=0) - filled
    fullest = np.sum(~np.isnan(values), axis=0).argmax()
    found: list[int] = []
    start = 0
    while start < len(values) - 2:
        sums = above[start + 2 :, fullest] - above[start, fullest]
        matching = start + 2 + np.flatnonzero(np.isclose(values[start + 2 :, fullest], sums, rtol=1e-6) & (sums != 0))
        for end in matching[:5].tolist():
            adds_up = np.isclose(values[end], above[end] - above[start], rtol=1e-6) | np.isnan(values[end])
            if adds_up.all() and (found or _Statistics(values[start:end]).chance(values[end]) < BEYOND_LUCK):
                found.append(end)
                start = end + 1
                break
        else:
            break
    return found if len(found) > 1 else []


def _grand_total(values: Array) -> list[int]:
    """A row, anywhere, that towers over the others and is their sum, give or take some rounding."""
    if len(values) < 8:
        return []
    filled = np.nan_to_num(values)
    for place in np.unique(abs(filled).argmax(axis=0)).tolist():
        row = filled[place]
        others = np.delete(filled, place, axis=0)
        towers = abs(row) > 3 * abs(others).max(axis=0)
        is_exact = towers & _matches(row, others.sum(axis=0))
        is_close = towers & np.isclose(row, others.sum(axis=0), rtol=0.005)
        shown = np.count_nonzero(~np.isnan(values[place]))
        if is_close.sum() >= max(2, shown / 2) or is_exact.sum() == shown == 1:
            return [place]
    return []


def summary_rows(values: Array, has_label: Array) -> list[int]:
    """The places of the summaries among these rows of numbers, in which NaN is a gap or text."""
    with warnings.catch_warnings(action="ignore"):  # about columns that are empty or constant
        rest = np.delete(np.arange(len(values)), _subtotals(values))
        rest = np.delete(rest, _at_the_ends(values[rest], has_label[rest]))
        rest = np.delete(rest, _grand_total(values[rest]))
    return np.setdiff1d(np.arange(len(values)), rest).tolist()
