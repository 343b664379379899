"""A table's named columns, once its titles, totals and footnotes are set aside."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from ...core.checks.inputs import LARGEST, Array
from . import dates, numerals, sheets
from .delimited import read_delimited
from .numerals import looks_numeric, number
from .sheets import Cell, Formula, Sheet, key, listed, text
from .summaries import summary_rows
from .workbooks import read_workbook

SUMMARY_NAMES = {"total", "totals", "grand total", "sum", "average", "mean"}
LONGEST_LABEL = 200


def _read(source: Any, target: str, sheet: str | int | None, encoding: str | None) -> Sheet:
    if hasattr(source, "iloc") and hasattr(source, "columns"):
        return sheets.from_frame(source)
    path = Path(source).expanduser()
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no file {path.resolve()}. Put it beside the notebook, or give its full path."
        )
    if (size := path.stat().st_size) > sheets.MOST_BYTES:
        limit = sheets.MOST_BYTES // 10**6
        raise ValueError(f"{path.name} is {size / 1e6:.1f} MB, over the limit of {limit} MB. Save a sample.")
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise ValueError(f"{path.name} is a {path.suffix} file. Save it as xlsx or CSV, or pass it as a DataFrame.")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return read_workbook(path, target, sheet)
    return read_delimited(path, target, encoding)


def as_names(given: Any) -> list[str]:
    """One column's name or several, as a list."""
    return [str(name) for name in given] if isinstance(given, Iterable) and not isinstance(given, str) else [str(given)]


class Table:
    """Columns go by their number j. `rows` holds each row's number in the file, and `notes` what was left out."""

    def __init__(
        self,
        source: Any,
        target: str,
        *,
        as_text: Sequence[str] = (),
        decimal: str | None = None,
        sheet: str | int | None = None,
        encoding: str | None = None,
    ) -> None:
        if decimal not in (None, *numerals.MARKS):
            raise ValueError(f'decimal = {decimal!r}. Use "." or ",".')
        found = _read(source, str(target), sheet, encoding)
        if len(found.rows) < 2:
            raise ValueError(f"{found.name} has no data. It needs a row of column names, and rows of values below it.")
        self.file = found.name
        self.notes = found.notes
        self._delimiter = found.delimiter
        self._given_decimal = decimal
        self._parsed: dict[int, Array] = {}
        self._is_numeric = cache(self._is_mostly_numbers)
        (_, header), *body = found.rows
        self.names = [" ".join(text(cell).split()) for cell in header]
        self.rows = [row for row, _ in body]
        self.columns = [list(column) for column in zip(*(self._padded(*row) for row in body))]
        self._by_key = defaultdict(list)
        for j, name in enumerate(self.names):
            self._by_key[key(name)].append(j)

        numeric = [j for j in range(len(self.names)) if self._is_numeric(j)]
        self.decimal = decimal or numerals.decimal_mark((self.columns[j] for j in numeric), self._delimiter)[0]
        if not found.has_header:
            self._refuse_data_as_header(numeric)
        self.target = self.find(str(target))
        self.as_text = {self.find(name) for name in as_names(as_text)}
        if found.skipped:
            self.notes.append(f"Skipped {listed(found.skipped)}, above the header.")
        self._drop_footer()
        self._drop_summaries(numeric)

    def _padded(self, row: int, cells: list[Cell]) -> list[Cell]:
        width = len(self.names)
        if len(cells) > width and any(cell != "" for cell in cells[width:]):
            advice = (
                "put quotes around any value that holds the separator" if self._delimiter else "move other things away"
            )
            raise ValueError(
                f"{self.file}, row {row} has {len(cells)} cells, but the header has {width}. "
                f"Name every column, and {advice}."
            )
        return cells[:width] + [""] * (width - len(cells))

    def _refuse_data_as_header(self, numeric: list[int]) -> None:
        """A header may hold numbers too, such as years. But those go in even steps, or are unlike the data."""
        named = [j for j in numeric if not numerals.is_missing(self.names[j]) and np.isfinite(self._parse(j)).any()]
        if not named or not all(looks_numeric(self.names[j]) for j in named):
            return
        names = np.array([number(self.names[j], self.decimal) for j in named], dtype=float)
        steps = np.diff(names)
        in_even_steps = len(names) > 1 and steps[0] > 0 and np.allclose(steps, steps[0])
        are_numbered = in_even_steps and (names[0] == 0 or (names[0] >= 100 and len(names) > 2) or len(names) > 5)
        are_years = (steps > 0).all() and all(re.fullmatch(r"(19|20)\d\d", self.names[j]) for j in named)
        is_a_label = any(
            name in self.columns[j] for j, name in enumerate(self.names) if name and not self._is_numeric(j)
        )
        if (are_numbered or are_years) and not is_a_label:
            return
        like_data = [abs(name) <= 10 * np.nanmax(abs(self._parse(j))) for name, j in zip(names, named)]
        if is_a_label or np.mean(like_data) > 0.5:
            raise ValueError(
                f"{self.file} seems to have no header: {self.names[:10]} looks like a row of data. "
                "Add a first row that names the columns, in words."
            )

    def _filled(self, place: int) -> list[Cell]:
        return [column[place] for column in self.columns if column[place] != ""]

    def _drop_footer(self) -> None:
        """At the bottom: a lone remark such as "Source: ...", or a row that calls itself a total."""
        while len(self.rows) > 1:
            first, *others = self._filled(-1)
            label = text(first)
            is_remark = not others and not looks_numeric(label) and re.search(r"\w\W* |:", label)
            is_total = key(label).rstrip(":") in SUMMARY_NAMES
            if not (is_remark or is_total) or sum(column.count(first) for column in self.columns) > 1:
                return
            kind = "a summary" if is_total else "a footnote"
            self.notes.append(f"Left out row {self.rows[-1]}, {label!r:.60}: it looks like {kind}.")
            self.keep(np.arange(len(self.rows)) < len(self.rows) - 1)

    def _drop_summaries(self, numeric: list[int]) -> None:
        if not numeric:
            return
        values = np.column_stack([self._parse(j) for j in numeric[:30]])
        has_label = np.zeros(len(self.rows), dtype=bool)
        for j in [0, *np.setdiff1d(range(len(self.names)), numeric)[:2]]:
            has_label |= np.isnan(self._parse(j)) & np.array([cell != "" for cell in self.columns[j]])
        if places := summary_rows(values, has_label):
            rows = listed([self.rows[place] for place in places])
            self.notes.append(f"Left out {rows}: the numbers there are a total or another summary of the other rows.")
            self.keep(~np.isin(np.arange(len(self.rows)), places))

    def keep(self, wanted: Array) -> None:
        """Drop the rows where the mask is False."""
        mask = wanted.tolist()
        self.rows = list(compress(self.rows, mask))
        self.columns = [list(compress(column, mask)) for column in self.columns]
        self._parsed = {j: values[wanted] for j, values in self._parsed.items()}

    def find(self, name: str) -> int:
        alike = self._by_key.get(key(name), [])
        found = [j for j in alike if self.names[j] == name] or alike
        if len(found) > 1:
            raise ValueError(f"{self.file} has {len(found)} columns called {name!r}. Rename all but one.")
        if not found:
            problem = f"{self.file} has no column {name!r}. Its header seems to be {self.names[:40]}."
            raise ValueError(" ".join([problem, *self.notes]))
        return found[0]

    def title(self, j: int) -> str:
        return f"column {self.names[j]!r}" if self.names[j] else f"unnamed column {j + 1}"

    def refuse(self, place: int, j: int, problem: str) -> NoReturn:
        cell = self.columns[j][place]
        raise ValueError(f"{self.file}, row {self.rows[place]}, {self.title(j)}: {cell!r:.40} {problem}.")

    def refuse_formulas(self, columns: Iterable[int]) -> None:
        for j in columns:
            if Formula in (kinds := list(map(type, self.columns[j]))):
                advice = "Open the workbook in a spreadsheet program and save it"
                self.refuse(kinds.index(Formula), j, f"is a formula with no stored value. {advice}")

    def sample(self, j: int) -> list[Cell]:
        """Up to a few thousand of the column's cells that are not gaps."""
        return [cell for cell in self.columns[j][:: 1 + len(self.rows) // 2000] if not numerals.is_missing(cell)]

    def _is_mostly_numbers(self, j: int) -> bool:
        sample = self.sample(j)
        return 2 * sum(map(looks_numeric, sample)) >= len(sample)

    def is_numeric(self, j: int) -> bool:
        """Half numbers is enough. The rest are then typos, and do not turn the column into text."""
        return j not in self.as_text and self._is_numeric(j)

    def gaps(self, j: int) -> Array:
        """A mask of the missing values. Among words that were asked for as text, NA may be North America."""
        if j in self.as_text and not self._is_numeric(j):
            return np.array([cell == "" for cell in self.columns[j]])
        numeric = self.is_numeric(j)
        return np.array([numerals.is_missing(cell, numeric) for cell in self.columns[j]])

    def settle_decimal_mark(self, columns: Iterable[int]) -> None:
        """Ask, if the numbers in these columns can be read in two ways."""
        if self._given_decimal:
            return
        mark, doubtful = numerals.decimal_mark((self.columns[j] for j in columns), self._delimiter)
        if doubtful:
            j = next(j for j, column in enumerate(self.columns) if doubtful in column)
            readings = f"{number(doubtful, '.'):g} or {number(doubtful, ','):g}"
            raise ValueError(
                f"Row {self.rows[self.columns[j].index(doubtful)]} of {self.title(j)} has {doubtful!r}, which could be "
                f'{readings}. Say which mark is the decimal one: decimal="." or decimal=",".'
            )
        if mark != self.decimal:
            self.decimal = mark
            self._parsed.clear()

    def _parse(self, j: int) -> Array:
        if j not in self._parsed:
            self._parsed[j] = np.array([number(cell, self.decimal) for cell in self.columns[j]], dtype=float)
        return self._parsed[j]

    def numbers(self, j: int, *, strict: bool = True) -> Array:
        """The column as floats, with NaN for a gap. A cell that is neither is an error or, if not `strict`, NaN."""
        values = self._parse(j)
        if not strict:
            return values
        for place in np.flatnonzero(~(abs(values) < LARGEST)).tolist():
            if not numerals.is_missing(self.columns[j][place]):
                problem = f"is not a number with {self.decimal!r} as the decimal mark"
                self.refuse(place, j, f"{problem}. Correct it or, for a column of codes, use as_text")
        return values

    def texts(self, j: int) -> list[str]:
        """The column as typed, with "" for a gap."""
        return ["" if is_gap else text(cell) for cell, is_gap in zip(self.columns[j], self.gaps(j))]

    def labels(self, j: int) -> Array:
        """The same, checked. Two spellings of one label are a typo, unless the column was asked for as text."""
        values = self.texts(j)
        usual_spellings: dict[str, str] = {}
        for value, _ in Counter(values).most_common():
            usual = usual_spellings.setdefault(key(value), value)
            if len(value) > LONGEST_LABEL:
                self.refuse(values.index(value), j, f"is too long for a label. The limit is {LONGEST_LABEL} characters")
            if value != usual and j not in self.as_text:
                problem = f"is spelt {usual!r} elsewhere. Correct it or, if they differ, use as_text"
                self.refuse(values.index(value), j, problem)
        return np.array(values)

    def holds_dates(self, j: int) -> bool:
        return not self._is_numeric(j) and bool(dates.readings([text(cell) for cell in self.sample(j)[:50]]))
