"""Choose the columns that a model may learn from."""

import re

import numpy as np

from ...core.checks.inputs import Array
from ..reading import columns
from ..reading.sheets import key
from ..reading.table import Table
from .likeness import as_codes

MOST_LEVELS = 20
NUMBERING_NAMES = re.compile(r"\b(number|num|no|nr|code|serial|key)\b(?! of)", re.IGNORECASE)


def cell_codes(table: Table, j: int) -> Array:
    """Equal cells get equal numbers, however they are typed. A gap is −1."""
    if table.is_numeric(j) and columns.some_text(table, j) is None:
        values = table.numbers(j, strict=False)
        if not np.nanmax(abs(values), initial=0) > 1e15:  # a longer code has more digits than a float
            return np.where(np.isnan(values), -1, as_codes(values))
    cells = table.texts(j)
    keys = {cell: key(cell) for cell in set(cells)}
    numbers = {name: number for number, name in enumerate(sorted(set(keys.values())))} | {"": -1}
    return np.array([numbers[keys[cell]] for cell in cells])


def is_identifier(table: Table, j: int) -> bool:
    """By its name, or because its whole numbers are all different and only count the rows."""
    if columns.is_named_as_identifier(table.names[j]):
        return True
    if not table.is_numeric(j):
        return False
    values = table.numbers(j, strict=False)
    if (values % 1 != 0).any():
        return False
    distinct = np.unique(values)
    if len(distinct) < 0.9 * len(values):
        return False
    counts_rows = np.ptp(distinct) < 1.25 * len(distinct)  # some rows may have been deleted
    return bool(counts_rows or NUMBERING_NAMES.search(table.names[j].replace("_", " ")))


def is_usable_text(table: Table, j: int) -> bool:
    """Text with a few values, each of which is seen several times."""
    if table.is_numeric(j) or table.holds_dates(j):
        return False
    levels = sorted(set(table.texts(j)) - {""})
    if j in table.as_text:
        return len(levels) <= columns.MOST_CATEGORIES
    most = MOST_LEVELS if len(table.rows) < 200 else columns.MOST_CATEGORIES
    return len(levels) <= min(most, len(table.rows) / 3) and max(map(len, levels), default=0) <= 200


def usual_features(table: Table, taken: list[int]) -> list[int]:
    """Numbers, and text with few values. Each column that is left out gets a note."""
    chosen = []
    for j, name in enumerate(table.names):
        if j in taken:
            continue
        reason = columns.why_no_feature(table, j)
        if reason == "it is empty":
            if not name:
                continue
        elif is_identifier(table, j):
            reason = "it looks like a row index or an identifier"
        elif len(set(table.columns[j])) == 1:
            reason = "it is the same in every row"
        elif reason and is_usable_text(table, j):
            reason = None
        if reason:
            table.notes.append(f"Left out {table.title(j)}: {reason}.")
        else:
            chosen.append(j)
    return chosen
