"""What the course's models have in common, and what they offer to cross-validation."""

import copy
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Array, encode, matrix, same_length, targets


class Model:
    """`fit(X, y)` returns the model, and `predict(X)` gives one value per row.

    A model has at most one tuning parameter, its `knob`. The two methods that cross-validation calls take
    many values of the knob at once and give one column of predictions for each. Below `fit` and `predict`,
    X is clean and a classifier's y holds each label's position in sorted order.
    """

    is_classifier: ClassVar[bool] = False
    knob: ClassVar[str | None] = None
    simpler: ClassVar[str | None] = None  # "larger" or "smaller": which values of the knob fit less closely

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        names, X = getattr(X, "columns", None), matrix(X)
        classes, y = encode(y) if self.is_classifier else (None, targets(y))
        same_length(X, y)
        self._fit(X, y)
        self._columns, self._names = X.shape[1], None if names is None else list(names)
        if classes is not None:
            self.classes_ = classes
        return self

    def predict(self, X: ArrayLike) -> Array:
        if not self.__sklearn_is_fitted__():
            raise ValueError(f"{self} is not fitted. Call fit(X, y) first.")
        if self._names is not None and hasattr(X, "columns") and list(X.columns) != self._names:
            raise ValueError(f"X has the columns {list(X.columns)}. Pass {self._names}, as in fit and in that order.")
        predictions = self._predict(matrix(X, self._columns))
        return self.classes_[predictions] if self.is_classifier else predictions

    def settings(self) -> dict[str, Any]:
        """The arguments that the model was made with."""
        return {name: value for name, value in vars(self).items() if "_" not in (name[0], name[-1])}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value}' for name, value in self.settings().items())})"

    # These let a model be the last step of a scikit-learn pipeline.
    def __sklearn_clone__(self) -> Self:
        return copy.deepcopy(self)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_columns")

    def __sklearn_tags__(self) -> Any:
        from sklearn.dummy import DummyClassifier, DummyRegressor

        return (DummyClassifier if self.is_classifier else DummyRegressor)().__sklearn_tags__()

    def _fit(self, X: Array, y: Array) -> None:
        raise NotImplementedError

    def _predict(self, X: Array) -> Array:
        raise NotImplementedError

    def _predict_each(self, knobs: Array, X: Array, y: Array, X_new: Array) -> Array:
        """Train on X and y and predict X_new. A model with a knob shares the work between its values."""
        fresh = type(self)(**self.settings())
        fresh._fit(X, y)
        return np.repeat(fresh._predict(X_new)[:, None], len(knobs), axis=1)

    def _leave_one_out(self, knobs: Array, X: Array, y: Array) -> tuple[Array, Array]:
        """Each row's prediction from all the other rows, and a mask of rows that need a real refit."""
        raise NotImplementedError
