"""Cross-validation. `refit` is the definition, and every shortcut must predict what it predicts.

A `Task` holds the models, X, y, the splits and the loss, after they have been checked.
"""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from .checks import kinds
from .checks.inputs import Array
from .checks.task import Task
from .losses import HeldOut, errors_by_split, pooled
from .progress import progress
from .results import Curve, Validation


def refit(task: Task) -> Iterator[HeldOut]:
    """For each split, fit every model afresh to the training rows, and predict the validation rows."""
    for train, validation in task.splits:
        yield HeldOut(validation, fit_and_predict(task, train, validation))


def fit_and_predict(task: Task, train: Array, validation: Array) -> Array:
    """A column of predictions for each model."""
    columns = []
    for make_copy in progress(task.copiers, "model"):
        model = make_copy()
        model.fit(task.rows_of_X(train), task.y[train])
        predictions = model.predict(task.rows_of_X(validation))
        columns.append(task.checked(predictions, validation))
    return np.column_stack(columns)


Route = Callable[[Task], Iterable[HeldOut]]  # `refit`, or a shortcut to the same predictions


def validate(task: Task, route: Route = refit) -> Validation:
    """The cross-validation error of one model."""
    held_out, classifies = _predictions(task, route)
    held_out = list(held_out)
    fold_errors, fold_sizes = errors_by_split(task.y, held_out, classifies, task.loss)
    usual_measure = "error rate" if classifies else "MSE"
    return Validation(
        error=float(pooled(fold_errors, fold_sizes)[0]),
        fold_errors=fold_errors[0],
        fold_sizes=fold_sizes,
        rows=np.concatenate([part.rows for part in held_out]),
        predictions=np.concatenate([part.predictions[:, 0] for part in held_out]),
        measure="mean loss" if task.loss else usual_measure,
        training_splits=task.splits.training_splits,
    )


def curve(task: Task, values: Array, simpler: str | None, route: Route = refit) -> Curve:
    """The cross-validation errors of several models, one for each of `values`."""
    held_out, classifies = _predictions(task, route)
    fold_errors, fold_sizes = errors_by_split(task.y, held_out, classifies, task.loss)
    errors = pooled(fold_errors, fold_sizes)
    return Curve(
        values, errors, fold_errors, fold_sizes, simpler, task.splits.training_splits, task.splits.repeat_correction
    )


def _predictions(task: Task, route: Route) -> tuple[Iterable[HeldOut], bool]:
    """The predictions, and whether they are labels. Those of a model from elsewhere are checked first."""
    if task.built_in:
        return route(task), bool(task.classifies)
    try:
        held_out = list(route(task))
    except ValueError:
        task.name_any_nan()
        raise
    if task.loss is not None:
        return held_out, False  # with a loss of your own, the kind does not matter
    predictions = np.concatenate([part.predictions for part in held_out])
    classifies = kinds.acts_like_classifier(task.y, predictions) if task.classifies is None else task.classifies
    if classifies:
        kinds.refuse_unknown_labels(task.y, predictions)
    return held_out, classifies
