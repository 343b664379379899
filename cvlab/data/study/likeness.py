"""How alike neighbouring rows are, once the rows are put in some order.

Every trap that we look for shows in this way: in order of subject, of date, or of a feature that gives the target
away, a row's target is much like the next one's.
"""

import numpy as np

from ...core.checks.inputs import Array


def as_codes(values: Array | list) -> Array:
    """Equal values get equal numbers, from 0 up."""
    return np.unique(values, return_inverse=True)[1]


def order_of(values: Array) -> Array:
    """Ascending order. Ties are shuffled, so that the order of the file has no say."""
    shuffled = np.random.default_rng(0).permutation(len(values))
    return shuffled[np.argsort(values[shuffled], kind="stable")]


def differences(y: Array, order: Array) -> Array:
    """How unlike each row's target is to the next row's. Between two random rows it averages 1."""
    if y.dtype.kind == "f":
        return np.diff(y[order]) ** 2 / (2 * y.var() or 1)
    shares = np.bincount(y) / len(y)
    return (np.diff(y[order]) != 0) / (1 - shares @ shares or 1)


def clearly_below(values: Array, usual: float, by: float) -> bool:
    """Whether the mean of these differences is under `usual` by this fraction, and by more than luck."""
    return len(values) >= 8 and values.mean() < usual * (1 - max(by, 3.5 / np.sqrt(len(values) + 10)))
