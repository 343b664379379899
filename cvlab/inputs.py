"""Turn what callers pass into clean arrays and numbers, or say what is wrong with it."""

import math
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
LARGEST = 1e150  # beyond this, a sum of squares overflows


def whole_number(name: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Real) or value % 1 or value < least:
        shown = value if isinstance(value, Real) else f"{value!r:.40}"
        raise ValueError(f"{name} = {shown}, but it must be a whole number, {least} or more.")
    return int(math.floor(value))


def non_negative(name: str, value: Any) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        shown = value if isinstance(value, Real) else f"{value!r:.40}"
        raise ValueError(f"{name} = {shown}, but it must be a finite number, 0 or more.")
    return float(value)


def _place(name: str, index: Any, given: Any) -> str:
    place = f"{name}, row {index[0]}"
    if len(index) > 1:
        place += f", column {list(given.columns)[index[1]]!r}" if hasattr(given, "columns") else f", column {index[1]}"
    return place


def numbers(name: str, given: ArrayLike) -> Array:
    """Finite floats. Rows and columns in messages count from 0, as numpy does."""
    if np.ma.is_masked(given):
        given = np.ma.filled(np.ma.asarray(given, dtype=float), np.nan)
    if hasattr(given, "toarray"):  # a sparse matrix
        given = given.toarray()
    try:
        raw = np.asarray(given)
        values = np.asarray(raw.real if raw.dtype.kind == "c" else raw, dtype=float, order="C")
    except (TypeError, ValueError):
        for index, cell in np.ndenumerate(np.atleast_1d(np.asarray(given, dtype=object))):
            try:
                float(cell)
            except (TypeError, ValueError):
                raise ValueError(
                    f"{_place(name, index, given)} is {cell!r:.40}, not a number. "
                    "Every row needs the same count of numbers, and nothing else."
                ) from None
        raise
    if raw.dtype.kind in "cMm":
        raise ValueError(f"{name} holds {raw.dtype} values. Convert them to real numbers, such as days since a start.")
    if raw.dtype.kind in "iu" and abs(values).max(initial=0) >= 2**53 and len(np.unique(raw)) > len(np.unique(values)):
        raise ValueError(
            f"{name} holds integers, up to {raw.max()}, that floats cannot tell apart. Subtract an offset."
        )
    if values.ndim == 0:
        raise ValueError(f"{name} is the single value {given}. Pass one entry per row, such as [{given}].")
    if not np.vdot(values, values) < LARGEST**2 and not np.abs(values).max() < LARGEST:
        index = tuple(np.argwhere(~(np.abs(values) < LARGEST))[0])
        cell = values[index]
        advice = f"Rescale it to below {LARGEST:g}." if np.isfinite(cell) else "Drop that row or fill it in."
        raise ValueError(f"{_place(name, index, given)} is {'NaN' if np.isnan(cell) else cell}. {advice}")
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
    return _flat("y", numbers("y", y))


def _missing(label: Any) -> bool:
    return label is None or str(label) in ("<NA>", "NaT") or label != label


def labels(y: ArrayLike, name: str = "y") -> Array:
    """One label per row, of any type, none missing."""
    values = _flat(name, np.asarray(y))
    cells = values
    if values.dtype.kind == "U" and not isinstance(y, np.ndarray):  # numpy has turned any NaN into "nan"
        cells = np.asarray(y, dtype=object).ravel()
    if np.ma.is_masked(y):
        cells = np.where(np.ma.asarray(y).mask, np.nan, 0).ravel()
    missing = [_missing(cell) for cell in cells] if cells.dtype == object else cells != cells
    if np.any(missing):
        raise ValueError(f"{name}, row {np.argmax(missing)} is missing (NaN). Drop that row or fill it in.")
    if cells is not values and not all(isinstance(cell, str) for cell in cells):
        raise ValueError(f"{name} mixes text and numbers. Use one type of label.")
    return values


def encode(y: ArrayLike, name: str = "y") -> tuple[Array, Array]:
    """The distinct labels in sorted order, and each row's position among them."""
    values = labels(y, name)
    try:
        return np.unique(values, return_inverse=True)
    except TypeError:
        kinds = " and ".join(sorted({type(label).__name__ for label in values}))
        raise ValueError(f"{name} mixes {kinds} labels. Use one type.") from None


def same_length(X: Any, y: Array, name: str = "X") -> None:
    rows = X.shape[0] if hasattr(X, "shape") else len(X)
    if rows != len(y):
        raise ValueError(f"{name} has {rows} rows but y has {len(y)}. Pass one y for each row of {name}.")
    if rows == 0:
        raise ValueError(f"{name} and y have 0 rows. Pass at least one.")
