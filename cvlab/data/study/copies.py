"""Find rows that are the same case again: exact copies, and twins that differ only a little."""

import numpy as np

from ...core.checks.inputs import Array
from ...core.neighbours import squared_distances
from ...fast.search import QuickSearch
from ..reading.table import Table
from .features import MOST_LEVELS, cell_codes, is_identifier
from .likeness import as_codes, clearly_below, differences

MOST_TWINS = 50


def _row_codes(coded_columns: list[Array]) -> Array:
    """Equal rows get equal numbers."""
    codes = np.zeros(len(coded_columns[0]), dtype=np.int64)
    for column in coded_columns:
        codes = as_codes(codes * (column.max() + 2) + column + 1)
        if codes.max() == len(codes) - 1:
            break
    return codes


def _repeats(codes: Array) -> int:
    return len(codes) - (int(codes.max()) + 1)


def _describing_columns(table: Table) -> dict[int, Array]:
    """The columns that describe a case, as codes. A copy may have a name, a number or a date of its own."""
    coded = {}
    for j in range(len(table.names)):
        if j == table.target or is_identifier(table, j) or table.holds_dates(j):
            continue
        codes = cell_codes(table, j)
        has_fractions = table.is_numeric(j) and np.nansum(table.numbers(j, strict=False) % 1) > 0
        if has_fractions or len(np.unique(codes)) < 0.9 * len(codes):
            coded[j] = codes
    return coded


def _is_finely_measured(table: Table, j: int) -> bool:
    """Whether the column shows so many digits that two separate measurements would hardly ever agree."""
    if not table.is_numeric(j):
        return False
    values = table.numbers(j, strict=False)
    gaps = np.diff(np.unique(values[~np.isnan(values)]))
    return len(gaps) > MOST_LEVELS and np.median(gaps) > 10 * gaps.min()


def copies(table: Table, y: Array) -> Array | None:
    """Each row's number among the distinct rows, if more rows agree than would by chance."""
    coded = _describing_columns(table)
    if not coded:
        return None
    fine = [j for j in coded if _is_finely_measured(table, j)]
    if len(fine) >= 2:  # rows that agree on these are one case, whatever the other columns say
        codes = _row_codes([coded[j] for j in fine])
        return codes if _repeats(codes) else None

    codes = _row_codes(list(coded.values()))
    with_target = _row_codes([codes, as_codes(y)])
    counts = np.bincount(with_target)
    was_pasted_again = len(counts) >= 25 and np.gcd.reduce(counts) > 1
    # Shuffling each column by itself breaks up real copies, but leaves the agreements that coarse columns bring.
    rng = np.random.default_rng(0)
    by_chance = _repeats(_row_codes([rng.permutation(column) for column in coded.values()]))
    is_beyond_chance = bool(fine) or _repeats(codes) > 3 * by_chance
    share_their_target = _repeats(with_target) > 0.9 * _repeats(codes)
    return codes if was_pasted_again or (is_beyond_chance and share_their_target) else None


def twins(table: Table, y: Array) -> Array | None:
    """Pairs of rows that lie much closer together than to the rest, if most rows have such a twin.

    Going outwards from a row, the distances jump where its twins end. In an ordinary table they grow steadily.
    """
    coded = _describing_columns(table)
    measured = [j for j, codes in coded.items() if table.is_numeric(j) and codes.max() > MOST_LEVELS]
    if len(measured) < 3 or len(y) < 40:
        return None
    X = np.column_stack([table.numbers(j, strict=False) for j in measured[:200]])
    X = np.nan_to_num((X - np.nanmean(X, axis=0)) / np.nanstd(X, axis=0))
    search = QuickSearch(X, standardize=False)

    def nearest(rows: Array) -> tuple[Array, Array]:
        found = search.nearest(X[rows], min(MOST_TWINS, len(y) // 4) + 1)[:, 1:]  # the nearest of all is the row itself
        return found, np.sqrt([squared_distances(X[row], X[others]) for row, others in zip(rows, found)])

    sample = np.arange(0, len(y), 1 + len(y) // 500)
    found, distances = nearest(sample)
    jumps = distances[:, 1:] > 2 * distances[:, :-1]
    has_twin = jumps.any(axis=1)
    with_nearest = np.column_stack([sample, found[:, 0]])[has_twin]
    if has_twin.mean() < 0.5 or not clearly_below(differences(y, with_nearest.ravel())[::2], 1, by=0.25):
        return None

    # Twins are the rows that are no further apart than they usually are just before the jump.
    reach = np.quantile(np.where(jumps, distances[:, :-1], 0).max(axis=1)[has_twin], 0.9)
    found, distances = nearest(np.arange(len(y)))
    row, rank = np.nonzero(distances <= reach)
    return np.column_stack([row, found[row, rank]])
