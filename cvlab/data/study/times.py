"""Find out whether the rows are a series in time, and put them in order."""

import re

import numpy as np

from ...core.checks.inputs import Array
from ..reading import dates
from ..reading.table import Table
from .features import is_identifier
from .likeness import as_codes, clearly_below, differences, order_of
from .questions import Question

TIME_NAMES = re.compile(r"\b(t|date|time|timestamp|day|week|month|quarter|year|period)\b", re.IGNORECASE)


def _is_sorted(values: Array) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def could_be_time(table: Table, j: int) -> bool:
    """Dates, or a number with a name such as "day" that the file is sorted by."""
    if not table.is_numeric(j):
        return table.holds_dates(j)
    if not TIME_NAMES.search(table.names[j].replace("_", " ")):
        return False
    values = table.numbers(j, strict=False)
    are_timestamps = values.min() > 1e7  # such as 20270104, or seconds since 1970
    return len(np.unique(values)) >= min(20, len(values)) and (are_timestamps or _is_sorted(values))


def given_times(table: Table, j: int) -> Array:
    """Each row's place in time: 0 for the earliest. Rows at the same moment share a place."""
    if table.is_numeric(j):
        return as_codes(table.numbers(j))
    cells = table.texts(j)
    readings = [as_codes(values) for values in dates.readings(cells)]
    if not readings:
        odd = next((place for place, cell in enumerate(cells[:2000]) if not dates.readings([cells[0], cell])), 0)
        table.refuse(odd, j, "is not a date like the others. For TIME, write every date as 2027-01-31, or use numbers")
    in_file_order = [places for places in readings if _is_sorted(places)]
    first, *others = in_file_order or readings
    if any((places != first).any() for places in others):
        table.refuse(0, j, "could have the day or the month first. Write the dates as 2027-01-31")
    return first


def _wanders(values: Array, y: Array) -> bool:
    """Whether each row's value stays near the last, and not merely because the file is sorted by the target."""
    y = y[~np.isnan(values)]
    values = values[~np.isnan(values)]
    if _is_sorted(values) or len(np.unique(values)) < max(15, len(y) ** 0.5):
        return False
    if y.dtype.kind == "f":
        rest = values - np.polyval(np.polyfit(y - y.mean(), values, 1), y - y.mean())
    else:
        rest = values - (np.bincount(y, values) / np.bincount(y).clip(min=1))[y]
    return rest.var() > 1e-6 * values.var() and differences(rest, np.arange(len(y))).mean() < 0.15


def ask_about_time(table: Table, y: Array) -> None:
    """Rows that are near in time and alike must not be shuffled, unless the student says so."""
    others = [j for j in range(len(table.names)) if j != table.target]
    for j in (j for j in others if could_be_time(table, j)):
        known = np.flatnonzero(~table.gaps(j))
        if table.is_numeric(j):
            readings = [table.numbers(j, strict=False)[known]]
        else:  # if some date is mistyped, the order of the file is the best that we have
            readings = dates.readings([cell for cell in table.texts(j) if cell]) or [known]
        if any(clearly_below(differences(y, known[order_of(times)]), 1, by=0.1) for times in readings):
            raise Question(
                f"Rows that are close in {table.names[j]!r} have similar targets. Will you predict later rows from "
                f"earlier ones? If so, set TIME = {table.names[j]!r}. If the order does not matter, set TIME = False."
            )
    if not clearly_below(differences(y, np.arange(len(y))), 1, by=0.5):
        return
    for j in filter(table.is_numeric, others):
        if not is_identifier(table, j) and _wanders(table.numbers(j, strict=False), y):
            raise Question(
                f"{table.names[j]!r} and the target change only a little from row to row. Are the rows in time order? "
                "If so, set TIME to the column that holds the time, or TIME = True if the first row is the earliest. "
                "If not, set TIME = False."
            )
