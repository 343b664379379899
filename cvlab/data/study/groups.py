"""Find the rows that belong together because they are of one subject.

These checks, and those for copies, look at every column of the file. So the split never depends on the features.
"""

import re

import numpy as np

from ...core.checks.inputs import Array
from ..reading import columns
from ..reading.numerals import are_amounts
from ..reading.sheets import key
from ..reading.table import Table
from .features import cell_codes
from .likeness import as_codes, clearly_below, differences, order_of
from .questions import Question
from .times import could_be_time

SUBJECT_NAMES = re.compile(
    r"(subj(ect)?|patient|participant|person|respondent|user|customer|student|animal|household|firm)(\W?(no|nr|number|code))?"
)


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
        if not is_numeric and are_amounts(list(set(map(str, table.sample(j)))), least=3):
            continue
        codes = cell_codes(table, j)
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


def ask_about_twins(table: Table, pairs: Array) -> None:
    """If some column tells which rows are twins, name it."""
    candidates = {}
    for j in range(len(table.names)):
        codes = cell_codes(table, j)
        if j != table.target and codes.min() >= 0 and np.mean(codes[pairs[:, 0]] == codes[pairs[:, 1]]) > 0.9:
            candidates[table.names[j]] = codes.max() + 1
    name = max(candidates, key=candidates.__getitem__, default=None)
    if name is not None and candidates[name] >= 4:
        raise Question(
            f"Rows with the same {name!r} are nearly identical. Do they belong together? If new cases will come from "
            f"other groups, set GROUP = {name!r}. If not, set GROUP = False."
        )
    first, second = sorted(table.rows[place] for place in pairs[0])
    raise Question(
        f"Most rows are nearly identical to another, as rows {first} and {second} are. Are they of one subject? If so, "
        "set GROUP to the column that names the subject, or GROUP = True to keep such rows together. "
        "If not, set GROUP = False."
    )


def as_pairs(codes: Array) -> Array:
    """Each row, paired with the first row of its group."""
    _, first_rows, group = np.unique(codes, return_index=True, return_inverse=True)
    return np.column_stack([np.arange(len(codes)), first_rows[group]])


def joined(pairs: Array, n: int) -> Array:
    """Each row's group, when the two rows of every pair must stay together."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    return connected_components(coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(n, n)), directed=False)[1]
