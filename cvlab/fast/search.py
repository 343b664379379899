"""Find the nearest rows without measuring the distance to every one.

A quick, rough search draws up a shortlist, with a margin for its own rounding error. The distances to the
shortlist are then measured and ordered exactly as in `core`, so the rough search never decides a close call.
"""

from collections.abc import Iterator
from importlib.util import find_spec

import numpy as np

from ..core.checks.inputs import Array
from ..core.neighbours import TrainingRows, nearest_first, squared_distances
from ..core.progress import blocks


class QuickSearch(TrainingRows):
    def nearest(self, queries: Array, k: int) -> Array:
        found = np.empty((len(queries), k), dtype=np.intp)
        unsettled = np.arange(len(queries))
        n, p = self.X.shape
        suits_a_tree = 0 < p <= 6 and n > max(1000, 8 * k) and len(queries) > 50
        if suits_a_tree and find_spec("scipy"):
            found, is_clear = self._by_tree(queries, k)
            unsettled = unsettled[~is_clear]
        if len(unsettled):
            rows, points = self._near_origin(queries[unsettled])
            for block, query, row in _shortlists(rows, points, k):
                found[unsettled[block]] = self._best_of(queries[unsettled[block]], query, row, k)
        return found

    def _near_origin(self, queries: Array) -> tuple[Array, Array]:
        """The rows and the queries in standardised units, measured from a typical row so that digits are not wasted."""
        sample = self.X[:: max(1, len(self.X) // 32)]
        middle = np.sort(sample, axis=0)[len(sample) // 2]
        if self.spread is None:
            return self.X - middle, queries - middle
        return (self.X - middle) / self.spread, (queries - middle) / self.spread

    def _by_tree(self, queries: Array, k: int) -> tuple[Array, Array]:
        """With few features, a k-d tree skips most of the rows. Its answer stands where no two distances are close."""
        from scipy.spatial import KDTree

        rows, points = self._near_origin(queries)
        tree = KDTree(rows, balanced_tree=False)
        found = np.empty((len(points), k), dtype=np.intp)
        is_clear = np.empty(len(points), dtype=bool)
        for block in blocks(len(points), k + 1):
            distances, neighbours = tree.query(points[block], k + 1)
            margin = 1e-11 * (distances[:, 1:] + abs(points[block]).max(axis=1, keepdims=True))
            found[block] = neighbours[:, :k]
            is_clear[block] = (np.diff(distances, axis=1) > margin).all(axis=1)
        return found, is_clear

    def _best_of(self, queries: Array, query: Array, row: Array, k: int) -> Array:
        """Each query's k nearest among the shortlisted (query, row) pairs, which come in ascending order."""
        distances = np.empty(len(row))
        for part in blocks(len(row), self.X.shape[1]):
            distances[part] = squared_distances(queries[query[part]], self.X[row[part]], self.spread)

        # Lay the pairs out with one line for each query, and pad the shorter lines with infinite distances.
        counts = np.bincount(query)
        starts = np.cumsum(counts) - counts
        table = np.full((len(counts), counts.max()), np.inf)
        table[query, np.arange(len(query)) - starts[query]] = distances
        return row[starts[:, None] + nearest_first(table, self.tolerance)[:, :k]]


def _shortlists(rows: Array, points: Array, k: int) -> Iterator[tuple[slice, Array, Array]]:
    """For one block of points at a time, (point, row) pairs that include each point's k nearest rows.

    ‖q − x‖² = ‖q‖² − 2q·x + ‖x‖². The first term is the same for every row x, and one matrix product in single
    precision gives the other two for all the pairs. We call that the rough distance.

    Finding each point's k-th smallest rough distance would take longer than the product did. An upper limit will
    do. So we deal the rows into groups, and take the smallest rough distance in each group. The k smallest of those
    belong to k different rows, so no row beyond the k-th of them can be among the k nearest.
    """
    n, p = rows.shape
    largest = max(rows.max(initial=1e-300), -rows.min(initial=0), abs(points).max(initial=0))
    rows /= largest  # single precision would overflow otherwise
    points /= largest

    group_size = max(1, min(32, n // (8 * k)))
    groups = -(-n // group_size)  # rounded up; row i is in group i % groups
    right = np.zeros((p + 1, group_size * groups), dtype=np.float32)
    right[:p, :n] = rows.T
    right[p, :n] = np.einsum("ij,ij->i", rows, rows)
    right[p, n:] = 1e30  # the spare places in the last groups are infinitely far away
    left = np.column_stack([-2 * points, np.ones(len(points))]).astype(np.float32)
    squared_lengths = np.einsum("ij,ij->i", points, points)

    for block in blocks(len(points), n, cells=1 << 19):
        rough = (left[block] @ right).reshape(-1, group_size, groups)
        smallest = rough.min(axis=1)  # point × group
        limit = smallest.min(axis=1) if k == 1 else np.partition(smallest, k - 1, axis=1)[:, k - 1]
        size_of_terms = squared_lengths[block] + abs(squared_lengths[block] + limit)
        limit = limit + 2e-6 * (p + 8) * size_of_terms + 1e-30  # the margin for rounding

        point, group = np.divmod(np.flatnonzero(smallest <= limit[:, None]), groups)
        pair, member = np.nonzero(rough[point, :, group] <= limit[point, None])
        point, row = np.divmod(np.sort(point[pair] * n + member * groups + group[pair]), n)
        yield block, point, row
