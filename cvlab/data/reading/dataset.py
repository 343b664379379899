"""Turn a table of your own into features and a target, saying aloud whatever is left out or recoded."""

import sys
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.progress import progress
from ..datasets import Dataset
from . import columns
from .sheets import listed
from .table import Table, as_names


def _usual_features(table: Table, taken: list[int]) -> list[int]:
    chosen = []
    for j, name in enumerate(table.names):
        if j in taken:
            continue
        reason = columns.why_no_feature(table, j)
        if reason is None:
            chosen.append(table.find(name))
            if len(table.rows) > 5 and (np.diff(table.numbers(j, strict=False)) == 1).all():
                table.notes.append(f"Kept {table.title(j)}, though it only counts rows. To drop it, list the features.")
        elif name or reason != "it is empty":
            table.notes.append(f"Left out {table.title(j)}: {reason}.")
    return chosen


def drop_gaps(table: Table, used: list[int], allowed: bool) -> None:
    """Leave out the rows that have a gap in any of these columns, or refuse to."""
    has_gap = np.zeros(len(table.rows), dtype=bool)
    causes = Counter[str]()
    for j in used:
        gaps = table.gaps(j)
        has_gap |= gaps
        for place in np.flatnonzero(gaps):
            cell = table.columns[j][place]
            causes[f"{repr(cell) if cell else 'blank'} in {table.names[j]!r}"] += 1
    if not has_gap.any():
        return
    counts = ", ".join(f"{count} × {cause}" for cause, count in causes.most_common(10))
    where = f"{listed([table.rows[place] for place in np.flatnonzero(has_gap)])} ({counts})"
    if not allowed or has_gap.all():
        advice = "leave those columns out" if allowed else 'pass missing="drop" to leave those rows out'
        raise ValueError(f"{table.file} has missing values: {where}. Fill them in, or {advice}.")
    table.notes.append(f"Left out {has_gap.sum()} of {len(has_gap)} rows for missing values: {where}.")
    table.keep(~has_gap)


def _print(note: str) -> None:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"  # a console may lack the file's letters
    print(note.encode(encoding, "backslashreplace").decode(encoding))


def read_table(
    path: Any,
    target: str,
    features: Sequence[str] | None = None,
    *,
    group: str | Sequence[str] | None = None,
    as_text: Sequence[str] = (),
    missing: str = "error",
    decimal: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Read a CSV, TSV or xlsx file, or a DataFrame, and print a line for each thing that was left out or recoded.

    The features are the numeric columns, unless you list them; a listed text column becomes 0/1 columns.
    `as_text` names columns whose numbers are only codes.
    `missing="drop"` leaves out rows with gaps. Messages number rows from 1, as the file does.
    """
    if missing not in ("error", "drop"):
        raise ValueError(f'missing = {missing!r}. Use "error" or "drop".')
    table = Table(path, target, as_text=as_text, decimal=decimal, sheet=sheet, encoding=encoding)
    grouping = [] if group is None else [table.find(name) for name in as_names(group)]
    if features is None:
        table.refuse_formulas(range(len(table.names)))
        chosen = _usual_features(table, [table.target, *grouping])
    else:
        chosen = columns.listed_features(table, as_names(features))
        table.refuse_formulas([*chosen, table.target, *grouping])
    if not chosen:
        raise ValueError(" ".join([f"{table.file} has no numeric feature.", *table.notes, "List the features to use."]))

    drop_gaps(table, [*chosen, table.target, *grouping], allowed=missing == "drop")
    table.settle_decimal_mark(filter(table.is_numeric, [*chosen, table.target]))
    named = [item for j in progress(chosen, "column") for item in columns.as_features(table, j).items()]
    dataset = Dataset(
        X=np.column_stack([values for _, values in named]),
        y=columns.target_values(table),
        feature_names=[name for name, _ in named],
        target_name=table.names[table.target],
        groups=columns.group_codes(table, grouping) if grouping else None,
        notes=tuple(table.notes),
    )
    for note in dataset.notes:
        _print(note)
    return dataset
