"""Which loss applies, and its averages over splits."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Array

Loss = Callable[[Array, Array], ArrayLike]
# Validation rows, the sizes of the splits that they make up, and a column of predictions for each model.
Batch = tuple[Array, ArrayLike, Array]


def says_classifier(model: Any) -> bool | None:
    """What a model says about itself, in our way or scikit-learn's."""
    if isinstance(said := getattr(model, "is_classifier", None), bool):
        return said
    tags = model.__sklearn_tags__() if hasattr(model, "__sklearn_tags__") else None
    kind = tags.estimator_type if tags else getattr(model, "_estimator_type", None)
    return {"classifier": True, "regressor": False}.get(str(kind))


def look_like_labels(y: Array, predictions: Array) -> bool:
    """For a model that does not say: it classifies if it picks among y's few whole-number values."""
    if predictions.dtype.kind not in "iuf" or y.dtype.kind not in "biuf":
        return True
    values = np.unique(y).astype(float)
    if len(values) > max(3, len(y) / 2) or (values % 1).any() or not np.isin(predictions, values).all():
        return False
    if predictions.dtype.kind == "f" and np.ptp(values) > 1:
        raise ValueError(
            f"The model predicts values such as {predictions.flat[0]}, which could be labels or amounts. "
            "Give it the attribute is_classifier = True or False, or pass loss=."
        )
    return True


def score(y: Array, batches: Iterable[Batch], classifies: bool, loss: Loss | None) -> tuple[Array, Array, Array]:
    """The pooled error of each model, its error on each split, and the splits' sizes."""
    if loss is not None and not callable(loss):
        raise TypeError(f"loss is {loss!r:.40}. Pass a function, such as lambda y, guess: abs(y - guess).")
    means, counts = [], []
    for rows, sizes, predictions in batches:
        if loss is not None:
            losses = np.column_stack([_own_loss(loss, y[rows], column) for column in predictions.T])
        elif classifies:
            losses = (predictions != y[rows, None]).astype(float)
        else:
            losses = np.subtract(predictions, y[rows, None].astype(float), dtype=float)
            losses *= losses
        means.append(losses if np.size(sizes) == len(rows) else losses.sum(axis=0, keepdims=True) / len(rows))
        counts.append(sizes)
    if not means:
        raise ValueError("splits is empty. A generator is used up after one pass: make it again, or keep a list.")
    fold_errors, sizes = means[0] if len(means) == 1 else np.concatenate(means), np.concatenate(counts)
    return np.einsum("i,ij->j", sizes.astype(float), fold_errors) / sizes.sum(), fold_errors.T, sizes


def _own_loss(loss: Loss, y: Array, predictions: Array) -> Array:
    losses = np.asarray(loss(y, predictions), dtype=float)
    if losses.shape != y.shape:
        raise ValueError(f"loss gave shape {losses.shape} for {len(y)} rows. Return one loss per row, not their mean.")
    if np.isnan(losses).any():
        raise ValueError(f"loss gave NaN where y is {y[np.isnan(losses)][0]}. Return a number for every row.")
    return losses
