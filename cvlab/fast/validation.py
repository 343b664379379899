"""The cross-validation functions that lessons call: the loop of `core/validation.py`, by the quickest route."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.checks import inputs
from ..core.checks.inputs import Array
from ..core.checks.task import Task
from ..core.linear import Ridge
from ..core.losses import Loss
from ..core.results import Curve, Validation
from ..core.splits import Pair
from ..core.validation import curve, validate
from .routes import Shortcuts, quickest, tuning_values


def cross_validate(
    model: Any, X: ArrayLike, y: ArrayLike, splits: Iterable[Pair], *, loss: Loss | None = None
) -> Validation:
    """Fit an unfitted copy of `model` to each split's training rows, and score it on the validation rows.

    `loss(y, predictions)` gives one loss per row. It defaults to squared error, or 0-1 for a classifier.
    """
    return validate(Task([model], X, y, splits, loss), quickest)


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
    listed = list(values) if isinstance(values, Iterable) else []
    if not listed:
        raise ValueError(f"values is {values!r:.40}. Pass a list of one or more values to try.")
    models = [make_model(value) for value in listed]
    task = Task(models, X, y, splits, loss)
    return curve(task, _as_array(listed), simpler or _which_are_simpler(listed, models), quickest)


def ridge_curve(
    X: ArrayLike, y: ArrayLike, lambdas: ArrayLike, splits: Iterable[Pair], *, standardize: bool = False
) -> Curve:
    """`tune(Ridge, lambdas, ...)`: one factorisation for each fold, or one in all for leave-one-out."""
    grid = inputs.numbers("lambdas", lambdas).copy()
    if grid.ndim != 1 or not grid.size:
        raise ValueError(f"lambdas has shape {grid.shape}. Pass a flat list of one or more penalties.")
    task = Task([Ridge(grid.min(), standardize=standardize)], X, y, splits)
    return curve(task, grid, "larger", lambda task: Shortcuts(task, grid).held_out())


def _as_array(values: list[Any]) -> Array:
    """The values, with each keeping its type: in a mix, a whole number must not turn into a float."""
    for kind in int | np.integer, float | np.floating:
        if all(isinstance(value, kind) for value in values):
            return np.array(values)
    return np.fromiter(values, dtype=object)


def _which_are_simpler(values: list[Any], models: Sequence[Any]) -> str | None:
    """Our own models know. The values may run the other way from their parameter, as C does in Ridge(1 / C)."""
    parameters = tuning_values(models)
    are_numbers = all(isinstance(value, int | float | np.number) for value in values)
    if parameters is None or not are_numbers or not models[0].tuning_parameter:
        return None
    changes = np.diff(parameters[np.argsort(values)])
    if (changes >= 0).all():
        return models[0].simpler
    if (changes <= 0).all():
        return "smaller" if models[0].simpler == "larger" else "larger"
    return None
