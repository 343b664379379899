"""Turn a student's own table into features and a target, saying aloud whatever is left out or recoded."""

import re
from collections import Counter
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from .datasets import Dataset
from .inputs import LARGEST, Array
from .numerals import MARKS, decimal_mark, is_missing, number
from .sheets import Row, key, read_rows, text

INDEX_NAMES = re.compile(
    r"|unnamed: \d+|\.\.\.\d+|level_0|index|id|.*[ _]id|#|n[or]\.?|row ?(names?|number)?"
)
SUMMARY_NAMES = {"total", "totals", "grand total", "sum", "average", "mean"}
MOST_CATEGORIES = 50


def _listed(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 10} more" if len(numbers) > 10 else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:10]))}{more}"


class _Table:
    def __init__(self, path: Path, target: str, sheet: str | None) -> None:
        above, ((_, header), *rows), self.delimiter = read_rows(path, target, sheet)
        self.file, self.names, self.decimal = (
            path.name,
            [" ".join(text(cell).split()) for cell in header],
            ".",
        )
        self.target = self.find(target)
        self.notes = [f"Skipped {_listed([row for row, _ in above])}, above the header."] if above else []
        if (
            rows
            and key(label := next(cell for cell in rows[-1][1] if cell != "")).rstrip(":") in SUMMARY_NAMES
        ):  # noqa: SIM102
            if not any(label in cells for _, cells in rows[:-1]):
                self.notes.append(f"Left out row {rows.pop()[0]}, {label!r}: it looks like a summary.")
        width, self.rows = len(header), list[Row]()
        for row, cells in rows:
            if any(cell != "" for cell in cells[width:]):
                raise ValueError(
                    f"{self.file}, row {row} has {len(cells)} cells, but the header has {width}. "
                    f"Name every column, and put quotes around any value that holds the separator."
                )
            if self.delimiter and any(
                "\n" in text(cell) and text(cell).count(self.delimiter) >= width - 1 for cell in cells
            ):
                raise ValueError(
                    f"{self.file}: a quote opened above row {row} runs over other rows. Close it."
                )
            self.rows.append((row, cells + [""] * (width - len(cells))))
        if not self.rows:
            raise ValueError(f"{self.file} has no rows below its header.")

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
        filled = [
            cells[j] for _, cells in self.rows[:: 1 + len(self.rows) // 2000] if not is_missing(cells[j])
        ]
        return 2 * sum(any(number(cell, mark) is not None for mark in MARKS) for cell in filled) >= len(
            filled
        )

    def usual_features(self, taken: set[int | None]) -> list[int]:
        chosen = []
        for j in (j for j in range(len(self.names)) if j not in taken):
            name = f"column {self.names[j]!r}" if self.names[j] else f"unnamed column {j + 1}"
            values = [cells[j] for _, cells in self.rows]
            if all(map(is_missing, values)):
                self.notes += [f"Left out {name}: it is empty."] * bool(self.names[j])
            elif INDEX_NAMES.fullmatch(key(self.names[j])):
                self.notes.append(f"Left out {name}: it looks like a row index or an identifier.")
            elif not self.is_numeric(j):
                example = next(value for value in values if not is_missing(value))
                self.notes.append(f"Left out {name}: it holds text, such as {example!r:.40}.")
            else:
                chosen.append(self.find(self.names[j]))
                if len(values) > 5 and list(map(text, values)) in (
                    [str(i + k) for i in range(len(values))] for k in (0, 1)
                ):
                    self.notes.append(
                        f"Kept {name}, though it only counts the rows. To leave it out, list the features."
                    )
        return chosen

    def drop_gaps(self, columns: list[int], allowed: bool) -> None:
        gaps = {
            row: found for row, cells in self.rows if (found := [j for j in columns if is_missing(cells[j])])
        }
        if not gaps:
            return
        where = f"{_listed(list(gaps))}, in " + ", ".join(
            map(repr, {self.names[j]: 0 for js in gaps.values() for j in js})
        )
        if not allowed or len(gaps) == len(self.rows):
            advice = "leave those columns out" if allowed else 'pass missing="drop" to leave those rows out'
            raise ValueError(f"{self.file} has missing values: {where}. Fill them in, or {advice}.")
        self.notes.append(f"Left out {len(gaps)} of {len(self.rows)} rows for missing values: {where}.")
        self.rows = [(row, cells) for row, cells in self.rows if row not in gaps]

    def numbers(self, j: int) -> Array:
        values = np.array([number(cells[j], self.decimal) for _, cells in self.rows], dtype=float)
        if (wrong := ~(np.abs(values) < LARGEST)).any():
            row, cells = self.rows[wrong.argmax()]
            raise ValueError(
                f"{self.file}, row {row}, column {self.names[j]!r}: {cells[j]!r:.40} is not a number with "
                f"{self.decimal!r} as the decimal mark. Correct it, or list the features without this column."
            )
        return values

    def labels(self, j: int) -> Array:
        values = [text(cells[j]) for _, cells in self.rows]
        usual = {key(value): value for value, _ in reversed(Counter(values).most_common())}
        for (row, _), value in zip(self.rows, values):
            if value != usual[key(value)] or len(value) > 200:
                problem = (
                    "is too long for a label"
                    if len(value) > 200
                    else f"is spelt {usual[key(value)]!r} elsewhere"
                )
                raise ValueError(
                    f"{self.file}, row {row}, column {self.names[j]!r}: {value!r:.40} {problem}. Correct it."
                )
        return np.array(values)

    def indicators(self, j: int) -> list[tuple[str, Array]]:
        values, name = self.labels(j), self.names[j]
        levels = np.unique(values)
        if len(levels) > MOST_CATEGORIES:
            raise ValueError(
                f"Column {name!r} holds {len(levels)} different texts. The limit is {MOST_CATEGORIES}."
            )
        self.notes.append(f"Recoded text column {name!r} as {len(levels)} columns of 0 and 1.")
        return [(f"{name} = {level}", values == level) for level in levels]


def read_table(
    path: str | PathLike[str],
    target: str,
    features: Sequence[str] | None = None,
    *,
    group: str | None = None,
    missing: str = "error",
    decimal: str | None = None,
    sheet: str | None = None,
) -> Dataset:
    """Read a CSV, TSV or xlsx file, and print a line for each thing that was left out or recoded.

    The features are the numeric columns, unless you list them; a listed text column becomes 0/1 columns.
    `missing="drop"` leaves out rows with gaps. Messages number rows from 1, as the file does.
    """
    if missing not in ("error", "drop"):
        raise ValueError(f'missing = {missing!r}. Use "error" or "drop".')
    if decimal not in (None, *MARKS):
        raise ValueError(f'decimal = {decimal!r}. Use "." or ",".')
    table = _Table(Path(path).expanduser(), str(target), sheet)
    grouping = None if group is None else table.find(group)
    if features is None:
        chosen = table.usual_features({table.target, grouping})
    else:
        chosen = list(dict.fromkeys(map(table.find, [features] if isinstance(features, str) else features)))
    if table.target in chosen:
        raise ValueError(f"The target {target!r} is also listed as a feature. Take it off the list.")
    if not chosen:
        raise ValueError(
            " ".join([f"{table.file} has no numeric feature.", *table.notes, "List the features to use."])
        )

    used = [*chosen, table.target]
    numeric = list(filter(table.is_numeric, used))
    table.drop_gaps(used if grouping is None else [*used, grouping], missing == "drop")
    table.decimal = decimal or decimal_mark(table.rows, numeric, table.delimiter)
    columns = [
        column
        for j in chosen
        for column in ([(table.names[j], table.numbers(j))] if j in numeric else table.indicators(j))
    ]
    y = table.numbers(table.target) if table.target in numeric else table.labels(table.target)
    if table.target not in numeric and len(set(y)) > max(20, len(y) / 2):
        raise ValueError(
            f"The target {target!r} holds {len(set(y))} different texts, such as {str(y[0])!r}: too many for labels. "
            "If they are numbers, take off their units."
        )
    groups = None if grouping is None else table.labels(grouping)
    for note in table.notes:
        print(note)
    X = np.column_stack([values for _, values in columns]).astype(float)
    return Dataset(X, y, [name for name, _ in columns], table.names[table.target], groups, tuple(table.notes))
