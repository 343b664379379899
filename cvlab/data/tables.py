"""Turn a student's own table into features and a target, saying aloud whatever is left out or recoded."""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import NoReturn

import numpy as np

from ..core.checks.inputs import LARGEST, Array
from ..core.progress import progress
from .datasets import Dataset
from .numerals import MARKS, WITH_UNIT, decimal_mark, is_missing, looks_numeric, number
from .sheets import Cell, Row, key, read_rows, text

INDEX_NAMES = re.compile(
    r"(?i:|unnamed: \d+|\.{3}\d+|level_0|index|(.*[ _])?id|#|no\.|nr\.?|row ?(names?|number)?)|.*[a-z]I[Dd]"
)
SUMMARY_NAMES = {"total", "totals", "grand total", "sum", "average", "mean"}
MOST_CATEGORIES = 50


def _listed(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 10} more" if len(numbers) > 10 else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:10]))}{more}"


def _summary_label(rows: list[Row]) -> str | None:
    """The last row's first word, if that is "Total" or the like and no other row has it."""
    label = text(next(cell for cell in rows[-1][1] if cell != "")) if rows else ""
    is_summary = key(label).rstrip(":") in SUMMARY_NAMES and not any(label in cells for _, cells in rows[:-1])
    return label if is_summary else None


def _names(given: Sequence[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


class _Table:
    def __init__(self, path: Path, target: str, sheet: str | None, as_text: list[str]) -> None:
        above, ((_, header), *rows), self.delimiter = read_rows(path, target, sheet)
        self.file, self.decimal = path.name, "."
        self.names = [" ".join(text(cell).split()) for cell in header]
        self.target = self.find(target)
        self.as_text = set(map(self.find, as_text))
        self.notes = [f"Skipped {_listed([row for row, _ in above])}, above the header."] if above else []
        while label := _summary_label(rows):
            self.notes.append(f"Left out row {rows.pop()[0]}, {label!r}: it looks like a summary.")
        self.rows = [(row, self._padded(row, cells)) for row, cells in rows]
        if not self.rows:
            raise ValueError(f"{self.file} has no rows below its header.")

    def _padded(self, row: int, cells: list[Cell]) -> list[Cell]:
        width = len(self.names)
        if any(cell != "" for cell in cells[width:]):
            raise ValueError(
                f"{self.file}, row {row} has {len(cells)} cells, but the header has {width}. "
                "Name every column, and put quotes around any value that holds the separator."
            )
        for cell in cells if self.delimiter else ():
            if isinstance(cell, str) and "\n" in cell and cell.count(self.delimiter) >= width - 1:
                raise ValueError(f"{self.file}: a quote opened above row {row} runs over other rows. Close it.")
        return cells + [""] * (width - len(cells))

    def refuse(self, row: int, j: int, cell: Cell, problem: str) -> NoReturn:
        raise ValueError(f"{self.file}, row {row}, column {self.names[j]!r}: {cell!r:.40} {problem}.")

    def find(self, name: str) -> int:
        found = [j for j, own in enumerate(self.names) if own == name]
        found = found or [j for j, own in enumerate(self.names) if key(own) == key(name)]
        if len(found) > 1:
            raise ValueError(f"{self.file} has {len(found)} columns called {name!r}. Rename all but one.")
        if not found:
            raise ValueError(f"{self.file} has no column {name!r}. Its header seems to be {self.names[:40]}.")
        return found[0]

    def is_numeric(self, j: int) -> bool:
        """Half numbers is enough. The rest are then typos, and do not turn the column into text."""
        sample = [cells[j] for _, cells in self.rows[:: 1 + len(self.rows) // 2000]]
        parsed = [looks_numeric(cell) for cell in sample if not is_missing(cell)]
        return j not in self.as_text and 2 * sum(parsed) >= len(parsed)

    def usual_features(self, taken: set[int | None]) -> list[int]:
        chosen = []
        for j in (j for j in range(len(self.names)) if j not in taken):
            name = f"column {self.names[j]!r}" if self.names[j] else f"unnamed column {j + 1}"
            values = [cells[j] for _, cells in self.rows]
            if all(map(is_missing, values)):
                self.notes += [f"Left out {name}: it is empty."] * bool(self.names[j])
            elif INDEX_NAMES.fullmatch(self.names[j]):
                self.notes.append(f"Left out {name}: it looks like a row index or an identifier.")
            elif not self.is_numeric(j):
                example = next(value for value in values if not is_missing(value))
                self.notes.append(f"Left out {name}: it holds text, such as {example!r:.40}.")
            else:
                chosen.append(self.find(self.names[j]))
                counts = (number(value, ".") or 0 for value in values)
                if len(values) > 5 and all(after - before == 1 for before, after in pairwise(counts)):
                    self.notes.append(f"Kept {name}, though it only counts rows. To drop it, list the features.")
        return chosen

    def drop_gaps(self, columns: list[int], numeric: list[int], allowed: bool) -> None:
        gaps, counts, kinds = set(), Counter[str](), {j: j in numeric for j in columns}
        for row, cells in self.rows:
            for j in (j for j in columns if is_missing(cells[j], kinds[j])):
                gaps.add(row)
                counts[f"{repr(cells[j]) if cells[j] else 'blank'} in {self.names[j]!r}"] += 1
        if not gaps:
            return
        causes = ", ".join(f"{count} × {cause}" for cause, count in counts.most_common(10))
        where = f"{_listed(sorted(gaps))} ({causes})"
        if not allowed or len(gaps) == len(self.rows):
            advice = "leave those columns out" if allowed else 'pass missing="drop" to leave those rows out'
            raise ValueError(f"{self.file} has missing values: {where}. Fill them in, or {advice}.")
        self.notes.append(f"Left out {len(gaps)} of {len(self.rows)} rows for missing values: {where}.")
        self.rows = [(row, cells) for row, cells in self.rows if row not in gaps]

    def numbers(self, j: int) -> Array:
        values = np.array([number(cells[j], self.decimal) for _, cells in self.rows], dtype=float)
        if (wrong := ~(np.abs(values) < LARGEST)).any():
            row, cells = self.rows[wrong.argmax()]
            problem = f"is not a number with {self.decimal!r} as the decimal mark"
            self.refuse(row, j, cells[j], f"{problem}. Correct it or, for a column of codes, use as_text")
        return values

    def labels(self, j: int) -> Array:
        """Two spellings of one label are a typo, unless the column was asked for as text."""
        values = [text(cells[j]) for _, cells in self.rows]
        commonest = {key(value): value for value, _ in reversed(Counter(values).most_common())}
        for (row, _), value in zip(self.rows, values):
            if len(value) > 200:
                self.refuse(row, j, value, "is too long for a label. The limit is 200 characters")
            if j not in self.as_text and value != (usual := commonest[key(value)]):
                self.refuse(row, j, value, f"is spelt {usual!r} elsewhere. Correct it or, if they differ, use as_text")
        return np.array(values)

    def target_labels(self) -> Array:
        y = self.labels(self.target)
        distinct = np.unique(y).tolist()
        amounts = len(distinct) > 10 and all(map(WITH_UNIT.fullmatch, distinct)) and self.target not in self.as_text
        if amounts or len(distinct) > max(20, len(y) / 2):
            raise ValueError(
                f"The target {self.names[self.target]!r} holds {len(distinct)} different texts, such as "
                f"{distinct[0]!r}, which do not look like labels. If they are amounts, take off their units."
            )
        return y

    def indicators(self, j: int) -> list[tuple[str, Array]]:
        values, name = self.labels(j), self.names[j]
        levels = np.unique(values)
        if j not in self.as_text and all(map(WITH_UNIT.fullmatch, levels)):
            problem = "looks like an amount. Take the units off the column or, if it holds codes, use as_text"
            self.refuse(self.rows[0][0], j, str(values[0]), problem)
        if len(levels) > MOST_CATEGORIES:
            raise ValueError(f"Column {name!r} holds {len(levels)} different texts. The limit is {MOST_CATEGORIES}.")
        self.notes.append(f"Recoded text column {name!r} as {len(levels)} columns of 0 and 1.")
        return [(f"{name} = {level}", values == level) for level in levels]


def read_table(
    path: str | PathLike[str],
    target: str,
    features: Sequence[str] | None = None,
    *,
    group: str | None = None,
    as_text: Sequence[str] = (),
    missing: str = "error",
    decimal: str | None = None,
    sheet: str | None = None,
) -> Dataset:
    """Read a CSV, TSV or xlsx file, and print a line for each thing that was left out or recoded.

    The features are the numeric columns, unless you list them; a listed text column becomes 0/1 columns.
    `as_text` names columns whose numbers are only codes.
    `missing="drop"` leaves out rows with gaps. Messages number rows from 1, as the file does.
    """
    if missing not in ("error", "drop"):
        raise ValueError(f'missing = {missing!r}. Use "error" or "drop".')
    if decimal not in (None, *MARKS):
        raise ValueError(f'decimal = {decimal!r}. Use "." or ",".')
    table = _Table(Path(path).expanduser(), str(target), sheet, _names(as_text))
    grouping = None if group is None else table.find(group)
    if features is None:
        chosen = table.usual_features({table.target, grouping})
    else:
        chosen = list(dict.fromkeys(map(table.find, _names(features))))
    if table.target in chosen:
        raise ValueError(f"The target {target!r} is also listed as a feature. Take it off the list.")
    if not chosen:
        raise ValueError(" ".join([f"{table.file} has no numeric feature.", *table.notes, "List the features to use."]))

    used = [*chosen, table.target]
    numeric = list(filter(table.is_numeric, used))
    table.drop_gaps(used if grouping is None else [*used, grouping], numeric, missing == "drop")
    table.decimal = decimal or decimal_mark(table.rows, numeric, table.delimiter)
    columns = [
        column
        for j in progress(chosen, "column")
        for column in ([(table.names[j], table.numbers(j))] if j in numeric else table.indicators(j))
    ]
    y = table.numbers(table.target) if table.target in numeric else table.target_labels()
    groups = None if grouping is None else table.labels(grouping)
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    for note in table.notes:
        print(note.encode(encoding, "backslashreplace").decode(encoding))
    X = np.column_stack([values for _, values in columns]).astype(float)
    return Dataset(X, y, [name for name, _ in columns], table.names[table.target], groups, tuple(table.notes))
