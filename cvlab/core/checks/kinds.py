"""Tell labels from amounts, and classifiers from regressors, so that each is scored by the right loss."""

from typing import Any

import numpy as np

from .inputs import Array

MOST_FRACTIONAL_LABELS = 10
MOST_WHOLE_LABELS = 20
MOST_NUMBERED_LABELS = 50


def says_classifier(model: Any) -> bool | None:
    """What a model says about itself, in our way or scikit-learn's. None if it does not say."""
    said = getattr(model, "is_classifier", None)
    if isinstance(said, bool | np.bool_):
        return bool(said)
    try:
        kind = model.__sklearn_tags__().estimator_type
    except AttributeError:  # the model has no tags, or has a mixin without the base class that they need
        kind = getattr(model, "_estimator_type", None)
    parents = [parent.__name__ for parent in type(model).__mro__]
    if kind == "classifier" or "ClassifierMixin" in parents:
        return True
    if kind == "regressor" or "RegressorMixin" in parents:
        return False
    return None


def _distinct_numbers(values: Array) -> Array | None:
    """The distinct values as floats, or None if they are not numbers."""
    if values.dtype == object:
        values = np.array(values.tolist())
    return np.unique(values).astype(float) if values.dtype.kind in "biuf" else None


def acts_like_classifier(y: Array, predictions: Array) -> bool:
    """The kind of a model that does not say, where y and its predictions leave no doubt."""
    values = _distinct_numbers(y)
    predicted = _distinct_numbers(predictions)
    if values is None or predicted is None:
        return True
    if not np.isin(predicted, values).all():
        # Two labels in another coding, such as −1 and 1 for 0 and 1, still come from a classifier.
        return len(values) == 2 and set(predicted) in ({0, 1}, {-1, 1}, {1, 2}, {-1, 0, 1})
    numbered_0_1_2 = values.tolist() == [0, 1, 2] and predictions.dtype.kind in "iu"
    if len(values) <= 2 or numbered_0_1_2:
        return True
    if (values % 1).any() or len(values) > max(3, len(y) / 2):
        return False
    raise ValueError(
        f"The model predicts y's own values, such as {predicted[0]:g}, which could be labels or amounts. "
        "Is it a classifier? Give it the attribute is_classifier = True or False, or pass loss=."
    )


def refuse_amounts(model: Any, y: Array, *, is_all_of_y: bool) -> None:
    """A classifier would take every distinct amount for a class of its own. One fold of y may lack some classes."""
    values = _distinct_numbers(y)
    if values is None or len(values) <= 2:
        return
    seldom_repeat = len(values) > len(y) / 2
    if (values % 1).any():
        are_amounts = len(values) > MOST_FRACTIONAL_LABELS or seldom_repeat
    elif not is_all_of_y:
        are_amounts = len(values) > MOST_WHOLE_LABELS and abs(values).max() > 2 * len(values)
    elif values[0] in (0, 1) and values[-1] <= len(values):  # numbered 0, 1, 2, ... or 1, 2, 3, ...
        are_amounts = len(values) > (MOST_WHOLE_LABELS if seldom_repeat else MOST_NUMBERED_LABELS)
    else:
        are_amounts = len(values) > (5 if seldom_repeat else MOST_WHOLE_LABELS)
    if are_amounts:
        raise ValueError(
            f"{model!r:.60} is a classifier, but y looks like an amount: it has {len(values)} different values, from "
            f"{values[0]:g} to {values[-1]:g}. Use a regressor such as Ridge or, if they are labels, y.astype(str)."
        )


def refuse_unknown_labels(y: Array, predictions: Array) -> None:
    """A probability, or a label in another coding, would count as a mistake however good it is."""
    known = set(y.tolist())
    unknown = set(predictions.ravel().tolist()) - known
    if unknown and len(known) > 1:
        raise ValueError(
            f"The classifier predicted {min(unknown, key=str)!r}, which is not one of y's labels, such as "
            f"{y.item(0)!r}. Make predict return labels or, to score probabilities, pass loss=."
        )
