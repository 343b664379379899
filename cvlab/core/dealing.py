"""Share rows out fairly, so that each part gets its share of every class and no group is divided.

Students' notebooks hold seeds. A change here must leave the random draws exactly as they are.
"""

import heapq

import numpy as np
from numpy.typing import ArrayLike

from .checks.inputs import Array, encode


def numbered(name: str, given: ArrayLike | None, n: int) -> Array:
    """Each row's class or group, as 0, 1, 2, ... If none are given, every row is in class 0."""
    if given is None:
        return np.zeros(n, dtype=np.uint8)
    distinct, numbers = encode(given, name)
    if len(numbers) != n:
        raise ValueError(f"{name} has {len(numbers)} entries but n = {n}. Pass one for each row.")
    return numbers.astype(np.min_scalar_type(len(distinct)))  # small integers sort much faster


def class_by_class(order: Array, classes: Array) -> Array:
    """The rows of class 0, then those of class 1, and so on. Within a class they keep their `order`."""
    return order[np.argsort(classes[order], kind="stable")]


def _whole_shares(total: int, weights: Array, rng: np.random.Generator) -> Array:
    """Whole shares of `total` in proportion to `weights`. Spare units go to the largest remainders, ties by lot."""
    shares, remainders = np.divmod(total * weights, weights.sum())
    lots = rng.random(len(weights))
    most_deserving = np.lexsort((lots, -remainders))
    shares[most_deserving[: total - shares.sum()]] += 1
    return shares


def draw(size: int, classes: Array, rng: np.random.Generator) -> Array:
    """A mask of `size` random rows, in which each class has its share."""
    n = len(classes)
    chosen = np.zeros(n, dtype=bool)
    if not np.count_nonzero(classes):
        chosen[rng.choice(n, size, replace=False, shuffle=False)] = True
        return chosen
    queue = class_by_class(rng.permutation(n), classes)
    counts = np.bincount(classes)
    starts = np.cumsum(counts) - counts
    for start, share in zip(starts.tolist(), _whole_shares(int(size), counts, rng).tolist()):
        chosen[queue[start : start + share]] = True
    return chosen


def deal_groups(groups: Array, classes: Array, K: int, order: Array) -> Array:
    """Each group's fold. In the given order, a group joins the fold with the fewest rows of its classes so far."""
    if not classes.any():
        return _deal_by_size(np.bincount(groups), K, order)
    # shares[g, c] is the fraction of class c that is in group g, and filled[k, c] the fraction in fold k so far.
    shares = np.zeros((len(order), int(classes.max()) + 1))
    np.add.at(shares, (groups, classes), 1 / np.bincount(classes)[classes])
    filled = np.zeros((K, shares.shape[1]))
    fold = np.empty(len(order), dtype=np.intp)
    for group in order:
        overlap = filled @ shares[group]
        fold[group] = np.lexsort((filled.sum(axis=1), overlap))[0]  # least overlap, and of equals the emptiest
        filled[fold[group]] += shares[group]
    return fold


def _deal_by_size(sizes: Array, K: int, order: Array) -> Array:
    fold = np.empty(len(sizes), dtype=np.intp)
    emptiest_first = [(0, k) for k in range(K)]  # each fold's rows so far, and its number
    for group, size in zip(order.tolist(), sizes[order].tolist()):
        rows, k = emptiest_first[0]
        fold[group] = k
        heapq.heapreplace(emptiest_first, (rows + size, k))
    return fold
