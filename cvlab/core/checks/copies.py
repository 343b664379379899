"""Make unfitted copies of any model.

A plain copy of a fitted model carries what it has learnt. If its `fit` goes on from there, as gradient descent
may, then every fold starts out knowing the validation rows. So a copy has to forget them first.
"""

import copy
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from ..model import Model
from .inputs import Array
from .signatures import signature


def copier(model: Any, X: Any, y: Array) -> Callable[[], Any]:
    """A function that returns a new, unfitted copy of `model` each time. X and y are data that it can fit."""
    return _cloner(model) or partial(copy.deepcopy, _unfitted(model, X, y))


def _cloner(model: Any) -> Callable[[], Any] | None:
    """Our models and scikit-learn's copy themselves. A subclass of ours may keep state that they know nothing of."""
    if isinstance(model, Model) and not model.is_built_in():
        return None
    return getattr(model, "__sklearn_clone__", None)


def _unfitted(model: Any, X: Any, y: Array) -> Any:
    """The model as it was before any fit."""
    shared = _shared_state(model)
    if not shared and not _state(model):
        return model  # it holds nothing yet
    arguments = _arguments(model)
    new = _made_anew(model, arguments)
    if not shared and _is_as_new(model, new, arguments):
        return model

    # It has been fitted, or changed by hand. Only the attributes that fitting changes have to be put back.
    unfitted = _separate_copy(model)
    learnt = _changed_by_fit(model, X, y)
    if new is not None:
        learnt |= _changed_by_fit(new, X, y)  # a fit that has finished may change nothing the second time
    unknown = []
    for name in sorted(learnt & _state(unfitted).keys()):
        value = getattr(unfitted, name)
        if _is_blank(value):
            continue
        if hasattr(value, "fit"):
            setattr(unfitted, name, copier(value, X, y)())
        elif isinstance(value, list | tuple) and all(hasattr(inner, "fit") for inner in value):
            setattr(unfitted, name, type(value)(copier(inner, X, y)() for inner in value))
        elif name in _state(new) and name not in shared and name.lstrip("_") not in (arguments or {}):
            setattr(unfitted, name, getattr(new, name))
        else:
            unknown.append(name)

    fit_changes_nothing = new is None and not learnt
    if (unknown or fit_changes_nothing) and _knows_the_targets(unfitted, X, y):
        _forget_or_refuse(unfitted, unknown, X, y)
    return unfitted


def _is_as_new(model: Any, new: Any, arguments: dict[str, Any] | None) -> bool:
    return new is not None and all(map(_is_setting, (arguments or {}).values())) and _same(_state(model), _state(new))


def _separate_copy(model: Any) -> Any:
    duplicate = copy.deepcopy(model)
    for name, value in _shared_state(model).items():
        setattr(duplicate, name, value.copy())
    return duplicate


def _changed_by_fit(model: Any, X: Any, y: Array) -> set[str]:
    """The attributes that change when a copy is fitted to shuffled targets."""
    before = _state(model) | _shared_state(model)
    trial = _separate_copy(model)
    with suppress(AttributeError):  # a new model lacks what its owner has added by hand
        trial.fit(X, y[np.random.default_rng(0).permutation(len(y))])
    return {name for name, value in _state(trial).items() if name not in before or not _same(value, before[name])}


def _knows_the_targets(model: Any, X: Any, y: Array) -> bool:
    """Whether the model, as it stands, predicts y better than luck would."""
    try:
        predictions = np.ravel(model.predict(X))
    except AttributeError, TypeError, ValueError:  # it cannot predict yet
        return False
    if y.dtype.kind not in "biuf" or predictions.dtype.kind not in "biuf":
        predictions = predictions == y[0]
        y = y == y[0]
    if np.ptp(predictions * 1.0) == 0 or np.ptp(y * 1.0) == 0:
        return False
    return bool(np.corrcoef(predictions, y)[0, 1] > min(0.5, 2.5 / np.sqrt(len(y))))


def _forget_or_refuse(model: Any, names: list[str], X: Any, y: Array) -> None:
    """We do not know these attributes' first values. That does no harm if `fit` sets them without reading them."""
    culprit = f"self.{names[0]}" if names else "what it holds"
    if names and not any(hasattr(type(model), name) for name in names):
        for name in names:
            delattr(model, name)
        try:
            copy.deepcopy(model).fit(X, y)
            return
        except AttributeError as error:
            culprit = f"self.{error.name}"
    raise ValueError(
        f"{type(model).__name__}.fit carries on from {culprit}, which already predicts y and so may have been learnt "
        "from the validation rows. Pass a model that has not been fitted, or make fit start afresh each time."
    )


def _state(model: Any) -> dict[str, Any]:
    slots = [name for parent in type(model).__mro__ for name in getattr(parent, "__slots__", ())]
    return getattr(model, "__dict__", {}) | {name: getattr(model, name) for name in slots if hasattr(model, name)}


def _shared_state(model: Any) -> dict[str, Array]:
    """Arrays that belong to the class. A plain copy would share them with the original."""
    of_class = {name: value for parent in type(model).__mro__[::-1] for name, value in vars(parent).items()}
    own = _state(model)
    return {name: value for name, value in of_class.items() if isinstance(value, np.ndarray) and name not in own}


def _arguments(model: Any) -> dict[str, Any] | None:
    """What the model was made with, if it has kept every argument under its own name."""
    arguments = {}
    for name, parameter in signature(type(model)).parameters.items():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            return None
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


def _is_setting(argument: Any) -> bool:
    """Whether an argument is a plain value, or a model that says that it has not been fitted."""
    if isinstance(argument, Model) and argument.is_built_in():
        return not argument.__sklearn_is_fitted__()
    return argument is None or np.isscalar(argument)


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
