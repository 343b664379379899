"""Turn what callers pass into clean arrays and numbers, or say what is wrong with it."""

import math
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
LARGEST = 1e150  # beyond this, a sum of squares overflows


def _shown(value: Any) -> str:
    return str(value) if isinstance(value, Real) else f"{value!r:.40}"


def whole_number(name: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Real) or value % 1 or value < least:
        raise ValueError(f"{name} = {_shown(value)}, but it must be a whole number, {least} or more.")
    return int(math.floor(value))


def non_negative(name: str, value: Any) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise ValueError(f"{name} = {_shown(value)}, but it must be a finite number, 0 or more.")
    return float(value)


def _place(name: str, index: Any, given: Any) -> str:
    """Where a cell is. Rows and columns count from 0, as in numpy, and a DataFrame's columns go by name."""
    if len(index) == 1:
        return f"{name}, row {index[0]}"
    column = repr(list(given.columns)[index[1]]) if hasattr(given, "columns") else index[1]
    return f"{name}, row {index[0]}, column {column}"


def _refuse_first_non_number(name: str, given: Any) -> None:
    cells = np.atleast_1d(np.asarray(given, dtype=object))
    for index, cell in np.ndenumerate(cells):
        try:
            float(cell)
        except TypeError, ValueError:
            raise ValueError(
                f"{_place(name, index, given)} is {cell!r:.40}, not a number. "
                "Every row needs the same count of numbers, and nothing else."
            ) from None


def _refuse_nan_and_huge(name: str, values: Array, given: Any) -> None:
    if np.vdot(values, values) < LARGEST**2:  # one quick pass clears nearly every table
        return
    for index in np.argwhere(~(np.abs(values) < LARGEST)):
        cell = values[tuple(index)]
        advice = f"Rescale it to below {LARGEST:g}." if np.isfinite(cell) else "Drop that row or fill it in."
        raise ValueError(f"{_place(name, index, given)} is {'NaN' if np.isnan(cell) else cell}. {advice}")


def numbers(name: str, given: ArrayLike) -> Array:
    """An array of finite floats."""
    if np.ma.is_masked(given):
        given = np.ma.filled(np.ma.asarray(given, dtype=float), np.nan)
    if hasattr(given, "toarray"):  # a sparse matrix
        given = given.toarray()
    try:
        raw = np.asarray(given)
        values = np.asarray(raw.real if raw.dtype.kind == "c" else raw, dtype=float, order="C")
    except TypeError, ValueError:
        _refuse_first_non_number(name, given)
        raise
    if raw.dtype.kind in "cMm":  # complex numbers, dates and durations
        raise ValueError(f"{name} holds {raw.dtype} values. Convert them to real numbers, such as days since a start.")
    has_huge_integers = raw.dtype.kind in "iu" and abs(values).max(initial=0) >= 2**53
    if has_huge_integers and len(np.unique(raw)) > len(np.unique(values)):
        raise ValueError(
            f"{name} holds integers, up to {raw.max()}, that floats cannot tell apart. Subtract an offset."
        )
    if values.ndim == 0:
        raise ValueError(f"{name} is the single value {given}. Pass one entry per row, such as [{given}].")
    _refuse_nan_and_huge(name, values, given)
    return values


def matrix(X: ArrayLike, columns: int | None = None, name: str = "X") -> Array:
    """One row per observation. A flat array is one feature."""
    values = numbers(name, X)
    if values.ndim > 2:
        raise ValueError(f"{name} has shape {values.shape}. Pass a table: rows by features.")
    if values.ndim == 1:
        values = values[:, None]
    if columns is not None and values.shape[1] != columns:
        raise ValueError(
            f"{name} has {values.shape[1]} column(s), but the model was fitted on {columns}. "
            "Pass the same features; for a single row, write [row]."
        )
    return values


def _flat(name: str, values: Array) -> Array:
    if values.ndim == 2 and values.shape[1] == 1:
        return values[:, 0]
    if values.ndim != 1:
        raise ValueError(f"{name} has shape {values.shape}. Pass one value per row.")
    return values


def targets(y: ArrayLike) -> Array:
    """One finite number per row."""
    return _flat("y", numbers("y", y))


def _is_missing(label: Any) -> bool:
    return label is None or str(label) in ("<NA>", "NaT") or label != label


def labels(y: ArrayLike, name: str = "y") -> Array:
    """One label per row, of any one type, none missing."""
    values = _flat(name, np.asarray(y))
    # In a list that holds any text, numpy turns everything into text, so look at the cells as they were given.
    became_text = values.dtype.kind == "U" and not isinstance(y, np.ndarray)
    cells = np.asarray(y, dtype=object).ravel() if became_text else values
    if np.ma.is_masked(y):
        missing = np.ravel(np.ma.asarray(y).mask)
    elif cells.dtype == object:
        missing = np.array([_is_missing(cell) for cell in cells])
    else:
        missing = cells != cells  # only NaN differs from itself
    if missing.any():
        raise ValueError(f"{name}, row {missing.argmax()} is missing (NaN). Drop that row or fill it in.")
    if became_text and not all(isinstance(cell, str) for cell in cells):
        raise ValueError(f"{name} mixes text and numbers. Use one type of label.")
    return values


def encode(y: ArrayLike, name: str = "y") -> tuple[Array, Array]:
    """The distinct labels in sorted order, and each row's position among them."""
    values = labels(y, name)
    try:
        distinct = np.unique(values)
    except TypeError:
        kinds = " and ".join(sorted({type(label).__name__ for label in values}))
        raise ValueError(f"{name} mixes {kinds} labels. Use one type.") from None
    return distinct, np.searchsorted(distinct, values)


def same_length(X: Any, y: Array, name: str = "X") -> None:
    rows = X.shape[0] if hasattr(X, "shape") else len(X)
    if rows != len(y):
        raise ValueError(f"{name} has {rows} rows but y has {len(y)}. Pass one y for each row of {name}.")
    if rows == 0:
        raise ValueError(f"{name} and y have 0 rows. Pass at least one.")
