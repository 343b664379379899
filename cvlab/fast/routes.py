"""Choose the quickest way to the predictions that `core.validation.refit` would make."""

from collections.abc import Callable, Iterator, Sequence, Sized
from functools import cached_property
from typing import Any

import numpy as np

from ..core.checks.inputs import Array, encode
from ..core.checks.task import Task
from ..core.linear import LeastSquares, Ridge
from ..core.losses import HeldOut
from ..core.polynomial import Polynomial
from ..core.progress import progress
from ..core.splits import Splits, leave_one_out
from ..core.stump import Majority, Stump
from ..core.validation import fit_and_predict, refit
from . import neighbours, polynomial, ridge, stump
from .shared_basis import SharedBasis
from .totals import Totals

# For each kind of model: how to fit many values of its tuning parameter together, and how to leave each row out.
PREDICT_EACH: dict[type, Callable[..., Array]] = {
    Ridge: ridge.predict_each,
    Polynomial: polynomial.predict_each,
    neighbours.KNN: neighbours.predict_each,
}
LEAVE_ONE_OUT: dict[type, Callable[..., tuple[Array, Array] | None]] = {
    Ridge: ridge.leave_one_out,
    LeastSquares: ridge.leave_one_out,
    Polynomial: polynomial.leave_one_out,
    neighbours.KNN: neighbours.leave_one_out,
    Stump: stump.leave_one_out,
    Majority: stump.majority_leave_one_out,
}


def tuning_values(models: Sequence[Any]) -> Array | None:
    """Each model's tuning parameter, or 0 if it has none. None unless they are ours and differ in nothing else."""
    first = models[0]
    if type(first) not in LEAVE_ONE_OUT or any(type(model) is not type(first) for model in models):
        return None
    name = first.tuning_parameter
    for other, value in first.get_params().items():
        if other != name and any(getattr(model, other) != value for model in models):
            return None
    return np.array([getattr(model, name) if name else 0 for model in models])


def quickest(task: Task) -> Iterator[HeldOut]:
    values = tuning_values(task.models)
    return refit(task) if values is None else Shortcuts(task, values).held_out()


class Shortcuts:
    """Predictions of the task's first model, with each of `values` for its tuning parameter."""

    def __init__(self, task: Task, values: Array) -> None:
        self.task = task
        self.values = values
        self.model = task.models[0]
        self.classes: Array | None = None
        self.y = task.y
        if task.classifies:
            self.classes, self.y = encode(task.y)

    def held_out(self) -> Iterator[HeldOut]:
        splits = self.task.splits
        if isinstance(splits.given, Splits) and splits.given.left_out is not None and self._left_out is not None:
            yield self._all_left_out(splits.given.left_out, *self._left_out)
            return
        for train, validation in splits:
            if _leaves_one_out(train, validation, splits.n) and self._left_out is not None:
                predictions, needs_refit = self._left_out
                if not needs_refit[validation[0]]:
                    yield HeldOut(validation, predictions[validation])
                    continue
            yield HeldOut(validation, self._predict(train, validation))

    def _as_labels(self, predictions: Array) -> Array:
        return predictions if self.classes is None else self.classes[predictions]

    def _predict(self, train: Array, validation: Array) -> Array:
        if self._totals is not None and _uses_each_row_once(train, validation, len(self.y)):
            predictions = self._totals.predict_each(self.values, validation)
            if predictions is not None:
                return predictions
        if self._shared_basis is not None:
            predictions = self._shared_basis.predict_each(train, validation)
            if predictions is not None:
                return predictions
        predict_each = PREDICT_EACH.get(type(self.model))
        is_one_ridge_fit = type(self.model) is Ridge and len(self.values) == 1
        if predict_each is None or is_one_ridge_fit:
            return fit_and_predict(self.task, train, validation)
        X_train = self.task.rows_of_X(train)
        X_validation = self.task.rows_of_X(validation)
        return self._as_labels(predict_each(self.model, self.values, X_train, self.y[train], X_validation))

    @cached_property
    def _totals(self) -> Totals | None:
        n, p = self.task.X.shape
        is_long = n > max(1000, 2 * p)
        if isinstance(self.model, Ridge) and self.model.intercept and is_long:
            return Totals(self.model, self.task.X, self.y)
        return None

    @cached_property
    def _shared_basis(self) -> SharedBasis | None:
        splits = self.task.splits.given
        if isinstance(self.model, Polynomial) and isinstance(splits, Sized) and len(splits) >= 4:
            return SharedBasis(self.values, self.task.X, self.y)
        return None

    @cached_property
    def _left_out(self) -> tuple[Array, Array] | None:
        """Each row's predictions from all the other rows, and a mask of the rows that still need a refit."""
        found = LEAVE_ONE_OUT[type(self.model)](self.model, self.values, self.task.X, self.y)
        if found is None:
            return None
        predictions, needs_refit = found
        return self._as_labels(predictions), needs_refit

    def _all_left_out(self, rows: Array, predictions: Array, needs_refit: Array) -> HeldOut:
        for row in progress(np.flatnonzero(needs_refit), "refit"):
            predictions[row] = self._predict(*leave_one_out(len(rows))[row])[0]
        in_order = (np.diff(rows) > 0).all()  # then there is no need to copy what may be a large array
        return HeldOut(rows, predictions if in_order else predictions[rows], one_split_each=True)


def _uses_each_row_once(train: Array, validation: Array, n: int) -> bool:
    used = np.zeros(n, dtype=bool)
    used[train] = True
    used[validation] = True
    return len(train) + len(validation) == n and bool(used.all())


def _leaves_one_out(train: Array, validation: Array, n: int) -> bool:
    """Whether the split trains on all the other rows, in their own order, on which ties depend."""
    if len(validation) != 1 or len(train) != n - 1:
        return False
    return np.array_equal(train, np.delete(np.arange(n), validation[0]))
