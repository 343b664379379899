"""The loss of each prediction, and its averages."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .checks.inputs import Array

Loss = Callable[[Array, Array], ArrayLike]


class HeldOut(NamedTuple):
    """Validation rows, with a column of predictions for each model."""

    rows: Array
    predictions: Array
    one_split_each: bool = False  # for leave-one-out: each row is a split, and these are all the splits


def row_losses(y: Array, predictions: Array, classifies: bool, loss: Loss | None) -> Array:
    """The loss of every prediction: your own, or 0-1 for a classifier, or the squared error."""
    if loss is not None:
        return np.column_stack([_own_loss(loss, y, column) for column in predictions.T])
    if classifies:
        return (predictions != y[:, None]).astype(float)
    misses = np.subtract(predictions, y[:, None], dtype=float, casting="unsafe")
    return np.square(misses, out=misses)


def _own_loss(loss: Loss, y: Array, predictions: Array) -> Array:
    losses = np.asarray(loss(y, predictions), dtype=float)
    if losses.shape != y.shape:
        raise ValueError(f"loss gave shape {losses.shape} for {len(y)} rows. Return one loss per row, not their mean.")
    if np.isnan(losses).any():
        raise ValueError(f"loss gave NaN where y is {y[np.isnan(losses)][0]}. Return a number for every row.")
    return losses


def errors_by_split(y: Array, held_out: Iterable[HeldOut], classifies: bool, loss: Loss | None) -> tuple[Array, Array]:
    """Each model's mean loss on each split (model × split), and the splits' sizes."""
    means = []
    sizes = []
    for rows, predictions, one_split_each in held_out:
        losses = row_losses(y[rows], predictions, classifies, loss)
        if one_split_each:
            return losses.T, np.ones(len(rows), dtype=int)
        means.append(losses.sum(axis=0) / len(rows))
        sizes.append(len(rows))
    return np.transpose(means), np.array(sizes)


def pooled(fold_errors: Array, fold_sizes: Array) -> Array:
    """Each model's mean loss over all the validation rows. A larger fold counts for more."""
    # This is fold_errors @ fold_sizes, added up in the same order for every model, so that equal models tie.
    totals = np.einsum("ij,j->i", fold_errors, fold_sizes.astype(float))
    return totals / fold_sizes.sum()
