"""Cross-validation. The plain loop, `_refit`, is the definition; `_shortcut` gives the same, sooner."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from .inputs import Array
from .linear import LeastSquares, Ridge
from .losses import Batch, Loss, look_like_labels, says_classifier, score
from .model import Model
from .neighbours import KNN
from .polynomial import Polynomial
from .progress import progress
from .results import Curve, Validation
from .splits import Pair, Splits, checked, leave_one_out
from .stump import Majority, Stump

OWN_MODELS = (LeastSquares, Ridge, Polynomial, Stump, KNN, Majority)


def cross_validate(
    model: Any, X: ArrayLike, y: ArrayLike, splits: Iterable[Pair], *, loss: Loss | None = None
) -> Validation:
    """Fit a copy of `model` to each split's training rows, and score it on the validation rows.

    `loss(y, predictions)` gives one loss per row. It defaults to squared error, or 0-1 for a classifier.
    """
    y, batches, classifies = _predictions([model], X, y, splits, loss)
    kept = list(batches)
    errors, fold_errors, sizes = score(y, kept, classifies, loss)
    rows, _, predictions = map(np.concatenate, zip(*kept))
    name = "mean loss" if loss else "error rate" if classifies else "MSE"
    return Validation(float(errors[0]), fold_errors[0], sizes, rows, predictions[:, 0], name)


def tune(
    make_model: Callable[[Any], Any],
    values: Iterable[Any],
    X: ArrayLike,
    y: ArrayLike,
    splits: Iterable[Pair],
    *,
    loss: Loss | None = None,
    simpler: str | None = None,
) -> Curve:
    """Cross-validate `make_model(value)` for each value, on the same splits.

    For `one_se` with models from elsewhere, say whether "larger" or "smaller" values are `simpler`.
    """
    if not callable(make_model):
        raise TypeError(f"make_model is {make_model!r:.60}. Pass a function from value to model, such as Ridge.")
    if simpler not in (None, "larger", "smaller"):
        raise ValueError(f'simpler = {simpler!r}. Use "larger" or "smaller".')
    if not isinstance(given := values, Iterable) or not (values := list(given)):
        raise ValueError(f"values is {given!r:.40}. Pass a list of one or more values to try.")
    models = [make_model(value) for value in values]
    numeric = all(isinstance(value, int | float | np.number) for value in values)
    grid = np.fromiter(values, dtype=object)
    if numeric and len({isinstance(value, int | np.integer) for value in values}) == 1:
        grid = np.array(values)
    if simpler is None and numeric and (knobs := _knobs(models)) is not None and models[0].knob:
        steps = np.diff(knobs[np.argsort(grid)])  # make_model may reverse the order, as Ridge(1 / C) does
        if (steps >= 0).all() or (steps <= 0).all():
            simpler = "larger" if (steps >= 0).all() == (models[0].simpler == "larger") else "smaller"
    return Curve(grid, *score(*_predictions(models, X, y, splits, loss), loss), simpler)


def ridge_curve(
    X: ArrayLike, y: ArrayLike, lambdas: ArrayLike, splits: Iterable[Pair], *, standardize: bool = False
) -> Curve:
    """`tune(Ridge, lambdas, ...)`: one factorisation for each fold, or one in all for leave-one-out."""
    grid = inputs.numbers("lambdas", lambdas).copy()
    if grid.ndim != 1 or not grid.size:
        raise ValueError(f"lambdas has shape {grid.shape}. Pass a flat list of one or more penalties.")
    y, model = inputs.targets(y), Ridge(grid.min(), standardize=standardize)
    return Curve(grid, *score(y, _shortcut(model, grid, X, y, splits), False, None), "larger")


def _knobs(models: Sequence[Any]) -> Array | None:
    """Each model's tuning parameter, if they are our own models and differ in nothing else."""
    first = models[0]
    if type(first) not in OWN_MODELS or any(type(model) is not type(first) for model in models):
        return None
    fixed = [(name, value) for name, value in first.settings().items() if name != first.knob]
    if any(getattr(model, name) != value for model in models for name, value in fixed):
        return None
    return np.array([getattr(model, first.knob) if first.knob else 0 for model in models])


def _predictions(
    models: Sequence[Any], X: Any, y: ArrayLike, splits: Iterable[Pair], loss: Loss | None
) -> tuple[Array, Iterable[Batch], bool]:
    """The clean y, the predictions, and whether those predictions are labels."""
    for model in models:
        if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
            raise TypeError(f"{model!r:.60} is not a model. Pass an object with fit and predict, such as KNN(3).")
    if (knobs := _knobs(models)) is not None:
        first = models[0]
        clean = inputs.labels(y) if first.is_classifier else inputs.targets(y)
        return clean, _shortcut(first, knobs, X, clean, splits), first.is_classifier
    clean, kinds = inputs.labels(y), {says_classifier(model) for model in models}
    if kinds >= {True, False}:
        raise ValueError("The models mix classifiers and regressors, whose errors differ in kind. Tune each apart.")
    batches = list(_refit(models, X, clean, splits))
    if kinds == {None} and loss is None and batches:
        kinds = {look_like_labels(clean, np.concatenate([predictions for *_, predictions in batches]))}
    return clean, batches, True in kinds


def _refit(models: Sequence[Any], X: Any, y: Array, splits: Iterable[Pair]) -> Iterator[Batch]:
    if not hasattr(X, "iloc"):  # a DataFrame keeps its column names, for a pipeline
        X = X.tocsr() if hasattr(X, "tocsr") else np.asarray(X)
    if X.ndim == 1 and X.dtype.kind in "biuf":
        X = np.asarray(X)[:, None]
    inputs.same_length(X, y)
    if isinstance(models[0], Model):
        inputs.matrix(X)  # so that an error counts rows in the whole table, not in a fold
    table = getattr(X, "iloc", X)
    for train, validation in checked(splits, len(y)):
        columns = []
        for model in progress(models, "model"):
            fresh = model.__sklearn_clone__() if hasattr(model, "__sklearn_clone__") else copy.deepcopy(model)
            try:
                fresh.fit(table[train], y[train])
                predictions = inputs.labels(fresh.predict(table[validation]), f"The prediction of {model!r:.60}")
            except ValueError:
                if np.asarray(X).dtype.kind == "f":
                    inputs.matrix(X)  # if a NaN is the cause, name its row
                raise
            inputs.same_length(predictions, validation, "predict(X)")
            columns.append(predictions)
        yield validation, [len(validation)], np.column_stack(columns)


def _shortcut(model: Model, knobs: Array, X: ArrayLike, y: Array, splits: Iterable[Pair]) -> Iterator[Batch]:
    table, n = inputs.matrix(X), len(y)
    inputs.same_length(table, y)
    classes, codes = inputs.encode(y) if model.is_classifier else (None, y)

    def decoded(predictions: Array) -> Array:
        return predictions if classes is None else classes[predictions]

    def predict(train: Array, validation: Array) -> Array:
        return model._predict_each(knobs, table.take(train, axis=0), codes[train], table[validation])

    @cache
    def left_out() -> tuple[Array, Array]:
        return model._leave_one_out(knobs, table, codes)

    pairs = checked(splits, n)
    if isinstance(splits, Splits) and splits.left_out is not None:
        predictions, refit = left_out()
        for row in progress(refit.nonzero()[0], "refit"):
            predictions[row] = predict(*leave_one_out(n)[row])[0]
        in_order = (np.diff(splits.left_out) > 0).all()
        yield (splits.left_out, np.ones(n, int), decoded(predictions if in_order else predictions[splits.left_out]))
        return
    for train, validation in pairs:
        if len(train) == n - 1 and _leaves_one_out(train, validation) and not left_out()[1][validation[0]]:
            yield validation, [1], decoded(left_out()[0][validation])
        else:
            yield validation, [len(validation)], decoded(predict(train, validation))


def _leaves_one_out(train: Array, validation: Array) -> bool:
    places = np.arange(len(train))
    return len(validation) == 1 and bool((train == places + (places >= validation[0])).all())
