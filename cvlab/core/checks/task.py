"""Everything that cross-validation is given, checked once."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..model import Model
from . import inputs, kinds
from .copies import copier
from .inputs import Array
from .pairs import CheckedSplits


class Task:
    """The models to compare, with their data, splits and loss.

    `classifies` is None if the models do not say which kind they are. Their predictions then have to show it.
    """

    def __init__(self, models: Sequence[Any], X: Any, y: ArrayLike, splits: Any, loss: Any = None) -> None:
        for model in models:
            if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
                raise TypeError(f"{model!r:.60} is not a model. Pass an object with fit and predict, such as KNN(3).")
        if loss is not None and not callable(loss):
            raise TypeError(f"loss is {loss!r:.40}. Pass a function, such as lambda y, guess: abs(y - guess).")
        said = {kinds.says_classifier(model) for model in models} - {None}
        if len(said) > 1:
            raise ValueError("The models mix classifiers and regressors, whose errors differ in kind. Tune each apart.")

        self.models = models
        self.loss = loss
        self.classifies = said.pop() if said else None
        self.built_in = all(isinstance(model, Model) and model.is_built_in() for model in models)
        self.y = inputs.targets(y) if self.classifies is False else inputs.labels(y)
        self.X: Any = inputs.matrix(X) if self.built_in else _as_table(X)
        inputs.same_length(self.X, self.y)
        self.splits = CheckedSplits(splits, len(self.y))
        if self.classifies and loss is None:
            kinds.refuse_amounts(models[0], self.y, is_all_of_y=True)

    def rows_of_X(self, rows: Array) -> Any:
        return self.X[rows] if hasattr(self.X, "tocsr") else self.X.take(rows, axis=0)

    @cached_property
    def copiers(self) -> list[Callable[[], Any]]:
        """For each model, a function that makes an unfitted copy."""
        return [copier(model, self.X, self.y) for model in self.models]

    def checked(self, predictions: Any, rows: Array) -> Array:
        """A model's predictions for these rows, as a flat array."""
        predictions = inputs.labels(predictions, "The model's prediction")
        inputs.same_length(predictions, rows, "predict(X)")
        return predictions

    def name_any_nan(self) -> None:
        """After a model has failed: if a NaN is the cause, give its row in the whole table, not in a fold."""
        if np.asarray(self.X).dtype.kind == "f":
            inputs.matrix(self.X)


def _as_table(X: Any) -> Any:
    """A model from elsewhere may want column names, text or gaps, so X is changed as little as possible."""
    if hasattr(X, "tocsr"):
        return X.tocsr()
    if not hasattr(X, "iloc"):
        X = np.asarray(X)
    if X.ndim == 1 and X.dtype.kind in "biuf":
        return np.asarray(X)[:, None]
    return X
