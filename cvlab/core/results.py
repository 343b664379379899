"""What cross-validation returns."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from .checks.inputs import Array

BEYOND = {"smallest": "smaller", "largest": "larger"}


def _short(value: Any) -> str:
    return f"{value:.4g}" if isinstance(value, float | np.floating) else str(value)


def _training_error_notice(training_splits: int, splits: int) -> str:
    if training_splits == 0:
        return ""
    if training_splits == splits:
        return ". This is a training error: the rows that were scored are the rows that were fitted"
    return f". This is partly a training error: {training_splits} of the {splits} splits scored the rows they fitted"


@dataclass(frozen=True, repr=False, eq=False)
class Validation:
    """One model's errors. `rows` and `predictions` list every validation row, split after split."""

    error: float  # the mean loss over all of `rows`: pooled, not the mean of `fold_errors`
    fold_errors: Array
    fold_sizes: Array
    rows: Array
    predictions: Array
    measure: str  # "MSE", "error rate" or, for a loss of your own, "mean loss"
    training_splits: int = 0  # how many splits were scored on their own training rows

    def __repr__(self) -> str:
        count = len(self.fold_sizes)
        splits = "1 split" if count == 1 else f"{count} splits"
        text = f"{self.measure} {self.error:.4g}, from {len(self.rows)} predictions in {splits}"
        return text + _training_error_notice(self.training_splits, count)


@dataclass(frozen=True, repr=False, eq=False)
class Curve:
    """The pooled error for each value of a tuning parameter, all on the same splits."""

    values: Array
    errors: Array
    fold_errors: Array  # one row for each value, one column for each split
    fold_sizes: Array
    simpler: str | None  # "larger" or "smaller": which values give the simpler model
    training_splits: int = 0  # how many splits were scored on their own training rows
    repeat_correction: float = 0  # validation rows per training row, if some row was validated more than once

    @property
    def best(self) -> Any:
        """The value with the lowest error; of equals, the first."""
        return self.values.item(int(self.errors.argmin()))

    @property
    def edge(self) -> str | None:
        """If `best` is the "smallest" or the "largest" number that was tried, which of the two."""
        values = self.values.tolist()
        numbers = [value for value in values if isinstance(value, Real) and not isinstance(value, bool)]
        as_good = [value for value, error in zip(values, self.errors) if error == self.errors.min()]
        if len(set(numbers)) < 2 or len(as_good) == len(values):
            return None
        if self.best == min(numbers):
            return "smallest"
        if self.best == max(numbers):
            return "largest"
        return None

    @property
    def standard_errors(self) -> Array:
        """sd(fold errors) / √K. Folds share training rows, so this is a yardstick, not a confidence interval.

        Repeats bring no new data, so they must not drive it to zero. Where rows are validated more than once,
        1/K becomes 1/K + validation rows / training rows (Nadeau and Bengio, 2003).
        """
        K = len(self.fold_sizes)
        if K < 2:
            raise ValueError("A standard error needs 2 or more splits, but there is 1. Use kfold or subsample.")
        return self.fold_errors.std(axis=1, ddof=1) * np.sqrt(1 / K + self.repeat_correction)

    @property
    def one_se(self) -> Any:
        """The simplest value whose error is within one standard error of the lowest."""
        if self.simpler is None:
            raise ValueError('one_se must know which values are simpler. Pass simpler="larger" or "smaller" to tune.')
        lowest = self.errors.argmin()
        limit = self.errors[lowest] + self.standard_errors[lowest]
        close = self.values[self.errors <= limit].tolist()
        return max(close) if self.simpler == "larger" else min(close)

    def __repr__(self) -> str:
        text = f"best of {len(self.values)} values: {_short(self.best)}, with error {self.errors.min():.4g}"
        if self.simpler and len(self.fold_sizes) > 1:
            text += f"; simplest within one standard error: {_short(self.one_se)}"
        if self.edge:
            text += f". The best is at the edge of the grid: no {BEYOND[self.edge]} value was tried"
        return text + _training_error_notice(self.training_splits, len(self.fold_sizes))
