"""Check (train, validation) pairs that were made elsewhere, and keep count of how splits use the rows."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ..progress import progress
from ..splits import Pair, Splits
from .inputs import Array


class CheckedSplits:
    """Any splits, as pairs of row numbers that suit a table of n rows. The counts fill in as they are read."""

    def __init__(self, splits: Any, n: int) -> None:
        if isinstance(splits, Splits) and splits.n != n:
            raise ValueError(f"The splits were made for n = {splits.n}, but X has {n} rows. Make them with n = {n}.")
        if not isinstance(splits, Iterable) or isinstance(splits, str):
            example = "its .split(X, y)" if hasattr(splits, "get_n_splits") else f"kfold({n}, 5)"
            raise TypeError(f"splits is {splits!r:.60}. Pass (train, validation) index pairs, such as {example}.")
        self.given = splits
        self.n = n
        self.training_splits = 0  # those that validate on exactly their training rows
        self._training_rows = 0
        self._validation_rows = 0
        self._validated = np.zeros(n, dtype=bool)

    def __iter__(self) -> Iterator[Pair]:
        for number, pair in enumerate(progress(self.given, "split")):
            train, validation = pair if isinstance(self.given, Splits) else self._checked(pair, f"Split {number}")
            self._training_rows += len(train)
            self._validation_rows += len(validation)
            self._validated[validation] = True
            yield train, validation
        if not self._validation_rows:
            raise ValueError("splits is empty. A generator is used up after one pass: make it again, or keep a list.")

    @property
    def repeat_correction(self) -> float:
        """Validation rows per training row if some row was validated more than once, and otherwise 0."""
        if self._validation_rows == self._validated.sum():
            return 0.0
        return self._validation_rows / self._training_rows

    def _checked(self, pair: Any, name: str) -> Pair:
        parts = [np.asarray(part) for part in pair] if isinstance(pair, Iterable) else []
        if len(parts) == 2 and all(part.ndim == 2 and len(part) == 1 for part in parts):
            raise ValueError(f"{name} holds row numbers inside tuples. Use np.flatnonzero(mask), not np.where(mask).")
        if len(parts) != 2 or any(part.ndim != 1 for part in parts):
            raise ValueError(
                f"{name} is not a (train, validation) pair. For a single split, write [(train, validation)]."
            )
        train, validation = parts
        self._check_rows(train, name, "training")
        self._check_rows(validation, name, "validation")
        if _looks_like_mask(train, validation):
            raise ValueError(
                f"{name} holds a mask of 0s and 1s, not row numbers. Pass np.flatnonzero(mask) for each side."
            )
        trained_on = np.zeros(self.n, dtype=bool)
        trained_on[train] = True
        shared = validation[trained_on[validation]]
        if len(shared):
            if not np.array_equal(np.unique(train), np.unique(validation)):
                raise ValueError(
                    f"{name}'s training and validation rows overlap: {len(shared)} of them, such as row {shared[0]}, "
                    "are on both sides. Keep the two apart or, for the training error, make them the same rows."
                )
            self.training_splits += 1
        return train, validation

    def _check_rows(self, rows: Array, name: str, side: str) -> None:
        if not rows.size:
            raise ValueError(f"{name} has no {side} rows. Each side needs at least one.")
        if rows.dtype.kind not in "iu":
            raise ValueError(f"{name} holds {rows.dtype} values. Pass row numbers; for a mask, np.flatnonzero(mask).")
        for row in rows.min(), rows.max():
            if not 0 <= row < self.n:
                raise ValueError(
                    f"{name} uses row {row}, but X has rows 0 to {self.n - 1}. Make the splits with n = {self.n}."
                )


def _looks_like_mask(train: Array, validation: Array) -> bool:
    """Rows may repeat, as in a bootstrap sample, but only a tiny sample could hold nothing but rows 0 and 1."""
    lengths = [len(side) for side in (train, validation) if len(side) > 2 and side.max() <= 1]
    return len(lengths) == 2 or max(lengths, default=0) >= 8
