"""Find features that give the target away: another name for it, or the parts that it was computed from."""

import numpy as np

from ...core.checks.inputs import Array
from ...core.linear import LeastSquares
from ...core.stump import Stump
from .likeness import differences, order_of

# The fraction of the target's variation that is left unexplained.
EXACT = 1e-4
SUSPICIOUS = 0.02
MOST_PARTS = 5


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
    if not X.size or len(y) < max(2 * X.shape[1] + 10, len(complete) / 2) or y.var() == 0:
        return 1, np.zeros(X.shape[1], dtype=bool)
    fit = LeastSquares().fit(X, y)
    contributions = abs(fit.coef_) * X.std(axis=0) / y.std()
    if y.dtype.kind == "f":
        left = float(np.mean((y - fit.predict(X)) ** 2) / y.var())
        takes_part = contributions > np.clip(3 * np.sqrt(left), 1e-3, 0.15)
    else:  # two labels: is one of them the rows whose sum is over some threshold? That is never proof of a formula
        takes_part = contributions > 0.25
        total = LeastSquares().fit(X[:, takes_part], y).predict(X[:, takes_part])
        mistakes = np.mean(Stump().fit(total, y).predict(total) != y)
        left = max(EXACT, float(mistakes / (6 * y.var())))
    # A good fit by many columns is no formula, unless it is exact.
    return (left if left < EXACT or takes_part.sum() <= MOST_PARTS else 1), takes_part


def unexplained(features: dict[int, Array], numeric: list[int], y: Array) -> dict[int, float]:
    """For each column, the least of the target that it leaves unexplained, alone or as part of a sum or a product."""
    found = {j: _unexplained_by_one(values, y) for j, values in features.items()}
    for j in numeric:
        is_gap = np.isnan(features[j])
        if is_gap.any():  # a value may be recorded for one label only
            found[j] = min(found[j], _unexplained_by_one(is_gap * 1.0, y))
    is_amount = y.dtype.kind == "f"
    if not numeric or not (is_amount or y.max() == 1):
        return found

    X = np.column_stack([features[j] for j in numeric])
    trials = [(X, y), (np.nan_to_num(X), y)]  # a blank may stand for 0
    if is_amount:  # logarithms turn a product into a sum
        with np.errstate(divide="ignore", invalid="ignore"):
            trials.append((np.log(X), np.log(y)))
    for terms, total in trials:
        usable = np.isfinite(terms).mean(axis=0) > 0.7
        left, takes_part = _formula(terms[:, usable], total)
        for j in np.array(numeric)[usable][takes_part].tolist():
            found[j] = min(found[j], left)
    return found
