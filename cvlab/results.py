"""What cross-validation returns."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .inputs import Array


def _short(value: Any) -> str:
    return f"{value:.4g}" if isinstance(value, float | np.floating) else str(value)


@dataclass(frozen=True, repr=False, eq=False)
class Validation:
    """One model's errors. `rows` and `predictions` list every validation row, split after split."""

    error: float  # the mean loss over all of `rows`: pooled, not the mean of `fold_errors`
    fold_errors: Array
    fold_sizes: Array
    rows: Array
    predictions: Array
    measure: str  # "MSE", "error rate" or, for a loss of your own, "mean loss"

    def __repr__(self) -> str:
        splits = len(self.fold_sizes)
        return (
            f"{self.measure} {self.error:.4g}, from {len(self.rows)} predictions in {splits} split{'s' * (splits > 1)}"
        )


@dataclass(frozen=True, repr=False, eq=False)
class Curve:
    """The pooled error for each value of a tuning parameter, all on the same splits."""

    values: Array
    errors: Array
    fold_errors: Array  # one row for each value, one column for each split
    fold_sizes: Array
    simpler: str | None  # "larger" or "smaller": which values give the simpler model

    @property
    def best(self) -> Any:
        """The value with the lowest error; of equals, the first."""
        return self.values.item(int(self.errors.argmin()))

    @property
    def standard_errors(self) -> Array:
        """sd(fold errors) / √K. Folds share training rows, so this is a yardstick, not a confidence interval."""
        if len(self.fold_sizes) < 2:
            raise ValueError("A standard error needs 2 or more splits, but there is 1. Use kfold or subsample.")
        return self.fold_errors.std(axis=1, ddof=1) / len(self.fold_sizes) ** 0.5

    @property
    def one_se(self) -> Any:
        """The simplest value whose error is within one standard error of the lowest."""
        if self.simpler is None:
            raise ValueError('one_se must know which values are simpler. Pass simpler="larger" or "smaller" to tune.')
        lowest = self.errors.argmin()
        close = self.values[self.errors <= self.errors[lowest] + self.standard_errors[lowest]].tolist()
        return max(close) if self.simpler == "larger" else min(close)

    def __repr__(self) -> str:
        text = f"best of {len(self.values)} values: {_short(self.best)}, with error {self.errors.min():.4g}"
        if self.simpler and len(self.fold_sizes) > 1:
            text += f"; simplest within one standard error: {_short(self.one_se)}"
        return text
