"""Find the rows that belong together: copies of one row, and rows of one subject.

These checks look at every column of the file, so the split never depends on which features were chosen.
"""

import re

import numpy as np

from ...core.checks.inputs import Array
from ..reading import columns
from ..reading.sheets import key
from ..reading.table import Table
from .features import MOST_LEVELS, is_identifier
from .likeness import as_codes, clearly_below, differences, order_of
from .questions import Question
from .times import could_be_time

SUBJECT_NAMES = re.compile(
    r"(subj(ect)?|patient|participant|person|respondent|user|customer|student|animal|household)(\W?(no|nr|number|code))?"
)


def _codes(table: Table, j: int) -> Array:
    """Equal cells get equal numbers, however they are typed. A gap is −1."""
    if table.is_numeric(j) and columns.some_text(table, j) is None:
        values = table.numbers(j, strict=False)
        if not np.nanmax(abs(values), initial=0) > 1e15:  # a longer code has more digits than a float
            return np.where(np.isnan(values), -1, as_codes(values))
    cells = table.texts(j)
    keys = {cell: key(cell) for cell in set(cells)}
    numbers = {name: number for number, name in enumerate(sorted(set(keys.values())))} | {"": -1}
    return np.array([numbers[keys[cell]] for cell in cells])


def _row_codes(coded_columns: list[Array]) -> Array:
    """Equal rows get equal numbers."""
    codes = np.zeros(len(coded_columns[0]), dtype=np.int64)
    for column in coded_columns:
        codes = as_codes(codes * (column.max() + 2) + column + 1)
        if codes.max() == len(codes) - 1:
            break
    return codes


def _is_finely_measured(table: Table, j: int) -> bool:
    """Whether the column shows so many digits that two separate measurements would hardly ever agree."""
    if not table.is_numeric(j):
        return False
    values = table.numbers(j, strict=False)
    gaps = np.diff(np.unique(values[~np.isnan(values)]))
    return len(gaps) > MOST_LEVELS and np.median(gaps) > 10 * gaps.min()


def copies(table: Table, y: Array) -> Array | None:
    """Each row's number among the distinct rows, if more rows agree than would by chance."""
    described = [j for j in range(len(table.names)) if j != table.target and not is_identifier(table, j)]
    # A copy may have been given a name or a date of its own.
    coded = {j: _codes(table, j) for j in described if not table.holds_dates(j)}
    coded = {j: codes for j, codes in coded.items() if table.is_numeric(j) or codes.max() < 0.9 * len(y)}
    if not coded:
        return None
    codes = _row_codes(list(coded.values()))
    repeated = len(y) - (codes.max() + 1)
    if repeated == 0:
        return None

    # Shuffling each column by itself breaks up real copies, but leaves the agreements that coarse columns bring.
    rng = np.random.default_rng(0)
    by_chance = len(y) - (_row_codes([rng.permutation(column) for column in coded.values()]).max() + 1)
    is_beyond_chance = repeated > 3 * by_chance or any(_is_finely_measured(table, j) for j in coded)
    counts = np.bincount(_row_codes([codes, as_codes(y)]))
    was_pasted_again = len(counts) >= 25 and np.gcd.reduce(counts) > 1
    return codes if is_beyond_chance or was_pasted_again else None


def given_groups(table: Table, grouping: list[int]) -> Array:
    codes = as_codes(columns.group_codes(table, grouping))
    if codes.max() == len(codes) - 1:
        raise Question(
            f"GROUP names {', '.join(repr(table.names[j]) for j in grouping)}, which is different on every row, so it "
            "groups nothing. Which column is shared by the rows that belong together? If none is, set GROUP = False."
        )
    return codes


def _share_a_target(codes: Array, y: Array, is_numeric: bool) -> bool:
    """Whether rows with the same value are alike. For a number, that must not be a smooth trend, as with age."""
    order = order_of(codes)
    order = order[codes[order] >= 0]
    steps = differences(y, order)
    same_value = np.diff(codes[order]) == 0
    if not is_numeric or len(steps) < 8:
        return clearly_below(steps[same_value], 1, by=0.25)
    # Pair each row with the one a typical group's length further on, which mostly has the next value.
    stride = max(1, round(len(order) / (codes.max() + 1)))
    next_value = np.concatenate([differences(y, order[start::stride]) for start in range(min(stride, 20))])
    return next_value.mean() > 0.5 and clearly_below(steps[same_value], min(1, next_value.mean()), by=0.4)


def unnamed_groups(table: Table, y: Array, listed: list[int], may_ask: bool) -> dict[int, Array]:
    """Columns in which a few rows share a value, as a family shares a ticket. If most rows do, ask."""
    found = {}
    for j, name in enumerate(table.names):
        is_numeric = table.is_numeric(j) and columns.some_text(table, j) is None
        if j == table.target or could_be_time(table, j):
            continue
        if is_numeric and np.nansum(table.numbers(j, strict=False) % 1):
            continue
        codes = _codes(table, j)
        sizes = np.bincount(codes[codes >= 0])
        sharing = sizes[sizes > 1].sum()
        is_named = bool(columns.ID_NAMES.fullmatch(name) or SUBJECT_NAMES.fullmatch(key(name).replace("_", " ")))
        if not sharing or np.count_nonzero(sizes) < (4 if is_named else 8):
            continue
        if not is_named and not _share_a_target(codes, y, is_numeric):
            continue
        if sharing > len(y) / 2:
            if may_ask and (is_named or j not in listed):
                raise Question(
                    f"Do rows with the same {name!r} belong together? There are {np.count_nonzero(sizes)} such groups "
                    f"in {len(y)} rows. If new cases will come from other groups, set GROUP = {name!r}. "
                    "If not, set GROUP = False."
                )
        elif (is_named or not is_numeric) and sizes.max() <= len(y) / 10:
            found[j] = np.where(codes >= 0, codes, codes.max() + 1 + np.arange(len(y)))  # a gap joins nothing
    return found


def joined(groupings: list[Array]) -> Array:
    """One grouping that keeps together whatever any of these keeps together."""
    first_row = np.arange(len(groupings[0]))  # of each row's group, as far as we know it
    while True:
        before = first_row
        for codes in groupings:
            lowest = np.full(codes.max() + 1, len(codes))
            np.minimum.at(lowest, codes, first_row)
            first_row = lowest[codes]
        first_row = first_row[first_row]
        if np.array_equal(before, first_row):
            return as_codes(first_row)
