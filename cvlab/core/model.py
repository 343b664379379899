"""What the course's models share: checking their input, and the methods that scikit-learn expects."""

import copy
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from .checks import inputs
from .checks.inputs import Array
from .checks.kinds import refuse_amounts
from .checks.signatures import signature


@cache
def _parameter_names(model_class: type) -> list[str]:
    return list(signature(model_class).parameters)


class Model:
    """`fit(X, y)` returns the model, and `predict(X)` gives one value per row.

    Each model writes `_fit` and `_predict`. There X is a clean table of floats, and a classifier's labels are
    numbered 0, 1, 2, ... in sorted order.
    """

    is_classifier: ClassVar[bool] = False
    tuning_parameter: ClassVar[str | None] = None
    simpler: ClassVar[str | None] = None  # "larger" or "smaller": which values of that parameter fit less closely
    fits_closely: ClassVar[bool] = True  # False for a model that is meant to be crude

    def _fit(self, X: Array, y: Array) -> None:
        raise NotImplementedError

    def _predict(self, X: Array) -> Array:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        table = inputs.matrix(X)
        y = inputs.labels(y) if self.is_classifier else inputs.targets(y)
        inputs.same_length(table, y)
        if self.is_classifier:
            refuse_amounts(self, y, is_all_of_y=False)
            classes, numbered = inputs.encode(y)
            self._fit(table, numbered)
            self.classes_ = classes
        else:
            self._fit(table, y)
        self.n_features_in_ = table.shape[1]
        self._column_names = list(X.columns) if hasattr(X, "columns") else None
        return self

    def predict(self, X: ArrayLike) -> Array:
        if not self.__sklearn_is_fitted__():
            raise ValueError(f"{self} is not fitted. Call fit(X, y) first.")
        names = self._column_names
        if names is not None and hasattr(X, "columns") and list(X.columns) != names:
            raise ValueError(f"X has the columns {list(X.columns)}. Pass {names}, as in fit and in that order.")
        predictions = self._predict(inputs.matrix(X, self.n_features_in_))
        return self.classes_[predictions] if self.is_classifier else predictions

    def is_built_in(self) -> bool:
        """False for a subclass of your own, whose methods may do anything."""
        return type(self).__module__.startswith("cvlab.")

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value}" for name, value in self.get_params().items())
        return f"{type(self).__name__}({arguments})"

    # The rest lets scikit-learn's pipelines, searches and cross_val_score use these models.

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The arguments that the model was made with."""
        model_class: type = type(self)
        return {name: getattr(self, name) for name in _parameter_names(model_class) if hasattr(self, name)}

    def set_params(self, **changes: Any) -> Self:
        """Change some of those arguments."""
        arguments = self.get_params()
        for name in changes.keys() - arguments.keys():
            raise ValueError(f"{self} has no parameter {name!r}. Choose from {list(arguments)}.")
        checked = type(self)(**arguments | changes)
        vars(self).update(checked.get_params())
        return self

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """A classifier's accuracy, or a regressor's R². Unlike an error, higher is better."""
        from sklearn.metrics import accuracy_score, r2_score

        measure = accuracy_score if self.is_classifier else r2_score
        return float(measure(np.asarray(y), self.predict(X), sample_weight=sample_weight))

    def __sklearn_clone__(self) -> Self:
        if self.is_built_in():
            return type(self)(**self.get_params())
        clone = copy.deepcopy(self)  # a subclass may not have kept its arguments
        for fitted in [name for name in vars(clone) if name.endswith("_")]:
            delattr(clone, fitted)
        return clone

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_features_in_")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, RegressorTags, Tags, TargetTags

        tags = Tags(estimator_type=None, target_tags=TargetTags(required=True), input_tags=InputTags(sparse=True))
        if self.is_classifier:
            tags.estimator_type = "classifier"
            tags.classifier_tags = ClassifierTags(poor_score=not self.fits_closely)
        else:
            tags.estimator_type = "regressor"
            tags.regressor_tags = RegressorTags(poor_score=not self.fits_closely)
        return tags
