"""Make unfitted copies of any model.

A plain copy of a fitted model carries what it has learnt. If its `fit` goes on from there, as gradient descent
may, then every fold starts out knowing the validation rows. So a copy has to forget them first.
"""

import copy
import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from ..model import Model
from .inputs import Array


def copier(model: Any, X: Any, y: Array) -> Callable[[], Any]:
    """A function that returns a new, unfitted copy of `model` each time. X and y are data that it can fit."""
    return _cloner(model) or partial(copy.deepcopy, _unfitted(model, X, y))


def _cloner(model: Any) -> Callable[[], Any] | None:
    """Our models and scikit-learn's copy themselves. A subclass of ours may keep state that they know nothing of."""
    if isinstance(model, Model) and not model.is_built_in():
        return None
    return getattr(model, "__sklearn_clone__", None)


def _unfitted(model: Any, X: Any, y: Array) -> Any:
    state = _state(model)
    arguments = _arguments(model)
    new = _made_anew(model, arguments)
    only_settings = all(np.isscalar(value) or value is None for value in (arguments or {}).values())
    if not state or (new is not None and only_settings and _same(state, _state(new))):
        return model

    # The model has been fitted, or changed by hand. To see which attributes are learnt, fit a copy to other targets.
    trial = copy.deepcopy(model)
    trial.fit(X, y[np.random.default_rng(0).permutation(len(y))])
    learnt = [name for name, value in state.items() if not _same(value, _state(trial).get(name))]

    unfitted = copy.deepcopy(model)
    removed = []
    for name in learnt:
        value = state[name]
        if _is_blank(value):
            continue
        if hasattr(value, "fit"):  # a model within the model
            vars(unfitted)[name] = copier(value, X, y)()
        elif new is not None and name in _state(new) and name.lstrip("_") not in (arguments or {}):
            vars(unfitted)[name] = _state(new)[name]
        else:
            del vars(unfitted)[name]
            removed.append(name)
    if removed:
        _check_fits_without(unfitted, removed, X, y)
    return unfitted


def _check_fits_without(model: Any, removed: list[str], X: Any, y: Array) -> None:
    try:
        copy.deepcopy(model).fit(X, y)
    except AttributeError as error:
        if error.name not in removed:
            raise
        raise ValueError(
            f"{type(model).__name__}.fit carries on from self.{error.name}, which an earlier fit may have learnt from "
            f"the validation rows. Set self.{error.name} at the start of fit, so that each fit starts afresh."
        ) from None


def _state(model: Any) -> dict[str, Any]:
    return getattr(model, "__dict__", {})


def _arguments(model: Any) -> dict[str, Any] | None:
    """What the model was made with, if it has kept every argument under its own name."""
    arguments = {}
    for name in inspect.signature(type(model)).parameters:
        kept = [value for key, value in _state(model).items() if key.lstrip("_") == name]
        if not kept:
            return None
        arguments[name] = kept[0]
    return arguments


def _made_anew(model: Any, arguments: dict[str, Any] | None) -> Any:
    if arguments is not None:
        with suppress(TypeError, ValueError):  # it kept something other than what it was given
            return type(model)(**copy.deepcopy(arguments))
    return None


def _is_blank(value: Any) -> bool:
    """Whether a value can hold nothing about the data: None, zeros, an empty list or a random generator."""
    if value is None or isinstance(value, np.random.Generator | np.random.RandomState):
        return True
    if isinstance(value, list | tuple):
        return all(map(_is_blank, value))
    if isinstance(value, dict):
        return not value
    return isinstance(value, int | float | np.number | np.ndarray) and not np.any(value)


def _same(a: Any, b: Any) -> bool:
    if a is b:
        return True
    if type(a) is not type(b):
        return False
    if isinstance(a, dict):
        return a.keys() == b.keys() and all(_same(a[key], b[key]) for key in a)
    if isinstance(a, list | tuple):
        return len(a) == len(b) and all(map(_same, a, b))
    if hasattr(a, "__array__") or np.isscalar(a) or isinstance(a, set):
        return np.array_equal(a, b)
    return _same(_state(a), _state(b))
