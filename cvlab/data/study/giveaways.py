"""Find features that give the target away: another name for it, or the parts that it was computed from."""

import numpy as np

from ...core.checks.inputs import Array
from ...core.linear import LeastSquares
from .likeness import differences, order_of

# The fraction of the target's variation that is left unexplained.
EXACT = 1e-4
SUSPICIOUS = 0.02


def _unexplained_by_one(values: Array, y: Array) -> float:
    """In the order of a feature that gives it away, the target hardly changes from row to row."""
    known = np.flatnonzero(~np.isnan(values))
    has_few_values = len(np.unique(values)) <= min(20, len(y) / 5)
    order = order_of(values) if has_few_values else known[order_of(values[known])]
    if len(order) < max(15, len(y) / 2) or np.ptp(y[order]) == 0:
        return 1
    steps = differences(y, order)
    if has_few_values:  # then any table from value to target will do, and a gap is one more value
        filled = np.nan_to_num(values[order], nan=np.inf)
        return float(steps[filled[1:] == filled[:-1]].mean())
    if y.dtype.kind != "f":  # the label has to change once between each label's range and the next
        return float(np.sort(steps)[: -y.max()].mean()) if y.max() < len(steps) / 4 else 1
    moves = np.diff(y[order])
    return 0 if (moves >= 0).all() or (moves <= 0).all() else float(steps.mean())


def _formula(X: Array, y: Array) -> tuple[float, Array]:
    """What a weighted sum of the columns leaves unexplained, and a mask of the columns that take part in it."""
    complete = np.isfinite(X).all(axis=1) & np.isfinite(y)
    X = X[complete]
    y = y[complete]
    if not X.size or len(y) < 2 * X.shape[1] + 10 or y.var() == 0:
        return 1, np.zeros(X.shape[1], dtype=bool)
    fit = LeastSquares().fit(X, y)
    unexplained = np.mean((y - fit.predict(X)) ** 2) / y.var()
    return float(unexplained), abs(fit.coef_) * X.std(axis=0) > max(1e-3, 3 * np.sqrt(unexplained)) * y.std()


def unexplained(features: dict[int, Array], numeric: list[int], y: Array) -> dict[int, float]:
    """For each column, the least of the target that it leaves unexplained, alone or as part of a sum or a product."""
    found = {j: _unexplained_by_one(values, y) for j, values in features.items()}
    usable = [j for j in numeric if np.isnan(features[j]).mean() < 0.2]
    if y.dtype.kind != "f":
        return found
    positive = [j for j in usable if np.nanmin(features[j]) > 0] if y.min() > 0 else []
    for chosen, transform in (usable, np.positive), (positive, np.log):  # logarithms turn a product into a sum
        if chosen:
            left, takes_part = _formula(transform(np.column_stack([features[j] for j in chosen])), transform(y))
            if left < 10 * EXACT:
                found |= {j: min(left, found[j]) for j in np.array(chosen)[takes_part].tolist()}
    return found
