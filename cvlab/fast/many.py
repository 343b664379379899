"""Cross-validate a thousand small simulated data sets at once, quickly enough for a slider.

On a small data set nearly all the time goes on calling numpy, and little on the arithmetic. So these functions
stack the data sets, and make each call once for them all. Each returns the fold errors (data set × split), with NaN
where the shortcut might be inaccurate. That data set is then cross-validated by itself.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.checks import inputs
from ..core.checks.inputs import Array
from ..core.checks.kinds import refuse_amounts
from ..core.checks.pairs import CheckedSplits
from ..core.linear import LeastSquares
from ..core.neighbours import squared_distances
from ..core.progress import blocks, progress
from ..core.splits import Pair, Splits
from ..core.stump import Stump, best_cuts, sort_features
from .neighbours import KNN
from .validation import cross_validate

MOST_ROWS = 200  # on larger data sets, stacking saves little


def cross_validate_many(model: Any, X: ArrayLike, y: ArrayLike, splits: Iterable[Pair]) -> Array:
    """`cross_validate(model, X[s], y[s], splits).fold_errors` for each data set s, as rows of one array.

    Any model works. On small data sets LeastSquares() and KNN(1) are quick, and so is Stump() on one feature.
    """
    X = inputs.numbers("X", X)
    y = np.asarray(y)
    if y.ndim != 2 or X.ndim != 3 or X.shape[:2] != y.shape or not y.size:
        raise ValueError(f"X has shape {X.shape} and y {y.shape}. Pass (sets, rows, features) and (sets, rows).")
    sets, n, p = X.shape
    stacked, stacked_y = _stacked_route(model, X, y)
    parts = []
    for some_splits in _in_portions(CheckedSplits(splits, n), whole=stacked is None):
        errors = np.full((sets, len(some_splits)), np.nan)
        if stacked:
            for block in blocks(sets, n * max(p, 1), cells=1 << 15):
                errors[block] = stacked(X[block], stacked_y[block], some_splits)
        for s in progress(np.flatnonzero(np.isnan(errors).any(axis=1)), "data set"):
            errors[s] = cross_validate(model, X[s], y[s], some_splits).fold_errors
        parts.append(errors)
    return np.hstack(parts)


def _in_portions(splits: CheckedSplits, whole: bool) -> Iterator[Sequence[Pair]]:
    """The splits, a few at a time: listing all those of leave-one-out would take n² numbers."""
    if whole and isinstance(splits.given, Splits):  # these can be read again and again without being listed
        yield splits.given
        return
    remaining = iter(splits)
    while portion := list(islice(remaining, 64)):
        yield portion


def _stacked_route(model: Any, X: Array, y: Array) -> tuple[Callable[..., Array] | None, Array]:
    """The function that takes this model on stacked data sets, if there is one, and y as that function needs it."""
    _, n, p = X.shape
    if n > MOST_ROWS:
        return None, y
    if type(model) is LeastSquares and model.intercept and p <= 10:
        return _least_squares, inputs.numbers("y", y)
    is_stump = type(model) is Stump and p == 1
    is_nearest_neighbour = type(model) is KNN and model.k == 1 and not model.standardize
    if not (is_stump or is_nearest_neighbour):
        return None, y
    if y.dtype == bool:
        numbered = y.view(np.uint8)
    else:
        numbered = inputs.encode(y.ravel())[1].reshape(y.shape)
        refuse_amounts(model, y.ravel(), is_all_of_y=True)
    return (_stump if is_stump else _nearest_neighbour), numbered


def _nearest_neighbour(X: Array, y: Array, splits: Sequence[Pair]) -> Array:
    errors = np.empty((len(y), len(splits)))
    for k, (train, validation) in enumerate(splits):
        known = X.take(train, axis=1)[:, None]
        queries = X.take(validation, axis=1)[:, :, None]
        nearest = np.empty((len(y), len(validation)), dtype=np.intp)
        for block in blocks(len(y), len(validation) * known[0].size):
            nearest[block] = squared_distances(queries[block], known[block]).argmin(axis=2)  # of equals, the first
        errors[:, k] = np.mean(np.take_along_axis(y, train[nearest], axis=1) != y[:, validation], axis=1)
    return errors


def _stump(X: Array, y: Array, splits: Sequence[Pair]) -> Array:
    """`best_cuts` works on many features at once. Here each "feature" is the one feature of another data set."""
    sets, n = y.shape
    order, sorted_x = sort_features(X[:, :, 0].T)
    sorted_y = np.take_along_axis(y, order, axis=1)
    errors = np.full((sets, len(splits)), np.nan)
    for k, (train, validation) in enumerate(splits):
        times_in_training = np.bincount(train, minlength=n)
        if len(train) < 2 or times_in_training.max() > 1:
            continue
        in_training = np.flatnonzero((times_in_training > 0).take(order)).reshape(sets, len(train))
        cuts = best_cuts(sorted_x.take(in_training), sorted_y.take(in_training))
        is_below = X[:, validation, 0] <= cuts.threshold[:, None]
        predictions = np.where(is_below, cuts.label_below[:, None], cuts.label_above[:, None])
        error_rates = np.mean(predictions != y[:, validation], axis=1)
        errors[:, k] = np.where(cuts.correct > 0, error_rates, np.nan)
    return errors


def _least_squares(X: Array, y: Array, splits: Sequence[Pair]) -> Array:
    """Solve the normal equations of every data set and split together."""
    n = y.shape[1]
    columns = np.array([np.ones(y.shape), *np.moveaxis(X, 2, 0), y])  # of A, and then y: column × data set × row
    columns[1:] -= columns[1:, :, :1].copy()  # measuring from the first row takes any large offset away
    times_in_training = np.transpose([np.bincount(train, minlength=n) for train, _ in splits]).astype(float)

    # Equation i is row i of [AᵀA | Aᵀy], from the diagonal on. By symmetry, the rest is not needed.
    equations = [(columns[i] * columns[i:]) @ times_in_training for i in range(len(columns) - 1)]
    beta = _eliminate(equations)

    sizes = np.array([len(validation) for _, validation in splits])
    rows = np.concatenate([validation for _, validation in splits])
    residuals = columns[-1].take(rows, axis=1)
    for column, slope in zip(columns, beta):
        residuals -= column.take(rows, axis=1) * slope.repeat(sizes, axis=1)
    return np.add.reduceat(np.square(residuals), np.cumsum(sizes) - sizes, axis=1) / sizes


def _eliminate(equations: list[Array]) -> Array:
    """Gaussian elimination, where every entry is an array of its own. NaN where the columns are nearly dependent."""
    smallest_pivots = [1e-5 * equation[0] for equation in equations]
    for i, equation in enumerate(equations):
        pivot = equation[0]
        pivot[pivot <= smallest_pivots[i]] = np.nan
        for j in range(1, len(equations) - i):
            equations[i + j] -= equation[j] / pivot * equation[j:]
    beta = np.empty((len(equations), *equations[0].shape[1:]))
    for i, equation in reversed(list(enumerate(equations))):
        known_terms = np.einsum("j...,j...->...", equation[1:-1], beta[i + 1 :])
        beta[i] = (equation[-1] - known_terms) / equation[0]
    return beta
