"""Read a CSV, TSV or xlsx file into numbered rows of cells, starting at its header."""

import csv
import io
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

from ..core.progress import progress

MOST_BYTES, MOST_UNPACKED, MOST_CELLS = 20_000_000, 40_000_000, 2_000_000
Cell = str | float  # a float is a number that a spreadsheet stored as one
Row = tuple[int, list[Cell]]  # numbered from 1, as an editor or a spreadsheet shows it


def key(name: Cell) -> str:
    """Names match whatever their case or spacing."""
    return " ".join(unicodedata.normalize("NFKC", text(name)).casefold().split())


def text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def _cell(value: Any) -> Cell:
    return float(value) if type(value) in (int, float) else "" if value is None else str(value).strip()


def _rows(path: Path, numbered: Iterable[tuple[int, Iterable[Any]]]) -> list[Row]:
    rows, count = [], 0
    for number, values in progress(numbered, "row"):
        cells = [_cell(value) for value in values]
        count += len(cells)
        if count > MOST_CELLS:
            raise ValueError(f"{path.name} has over {MOST_CELLS:,} cells, the limit. Save a sample of its rows.")
        if cells.count("") < len(cells):
            rows.append((number, cells))
    return rows


def _header(rows: list[Row], target: str) -> tuple[bool, int, int]:
    """Whether one of the first rows names the target; and the header's width and place, or a guess at them."""
    lines = [(cells, i) for i, (_, cells) in enumerate(rows[:50])]
    naming = [(cells, i) for cells, i in lines if len(cells) > 1 and key(target) in map(key, cells)]
    # A title is narrower than the header. A header may leave its first cell blank, over the row index.
    widths = [(len(cells) - cells[1:].count(""), i) for cells, i in naming or lines]
    widest = max(widths, default=(0, 0))[0]
    return bool(naming), *next((row for row in widths if row[0] >= max(2, widest - (not naming))), (0, 0))


def _delimited(path: Path, target: str) -> tuple[list[Row], str]:
    from bs4.dammit import UnicodeDammit

    content = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in content:
        raise ValueError(f"{path.name} is not a text file. Save it as CSV or xlsx.")

    def read(delimiter: str, limit: int | None = None) -> list[Row]:
        lines = io.StringIO(content, newline="")
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        numbered = ((reader.line_num, cells) for cells in islice(reader, limit))
        try:
            return _rows(path, numbered)
        except csv.Error as error:
            raise ValueError(f"{path.name}, near row {reader.line_num}: {error}. Look for an unclosed quote.") from None

    delimiter = max("\t;,|", key=lambda delimiter: _header(read(delimiter, 50), target)[:2])
    return read(delimiter), delimiter


def _workbook(path: Path, target: str, sheet: str | None) -> list[Row]:
    from openpyxl import load_workbook

    def read(page: Any, limit: int | None = None) -> list[Row]:
        page.reset_dimensions()  # some programs record a wrong size, which would hide rows
        return _rows(path, enumerate(islice(page.values, limit), 1))

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED:
                raise ValueError(f"{path.name} unpacks to over {MOST_UNPACKED // 10**6} MB, the limit. Save it as CSV.")
        with warnings.catch_warnings(action="ignore"):  # about styles that openpyxl does not keep
            pages = load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True).worksheets
            if sheet is None:
                chosen = [page for page in pages if _header(read(page, 50), target)[0]] or pages[:1]
            else:
                chosen = [page for page in pages if key(page.title) == key(sheet)]
            if len(chosen) == 1:
                return read(chosen[0])
    except (zipfile.BadZipFile, KeyError, SyntaxError):
        raise ValueError(f"{path.name} is not a readable xlsx workbook. Save it again, as xlsx or CSV.") from None
    problem = f"no sheet {sheet!r}" if sheet else f"{target!r} on several sheets"
    raise ValueError(f"{path.name} has {problem}. Pass sheet= one of {[page.title for page in chosen or pages]}.")


def read_rows(path: Path, target: str, sheet: str | None) -> tuple[list[Row], list[Row], str]:
    """The rows above the header, the rows from the header on, and the delimiter ("" for a workbook)."""
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no file {path.resolve()}. Put it beside the notebook, or give its full path."
        )
    if (size := path.stat().st_size) > MOST_BYTES:
        raise ValueError(
            f"{path.name} is {size / 1e6:.1f} MB, over the limit of {MOST_BYTES // 10**6} MB. Save a sample."
        )
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise ValueError(f"{path.name} is a {path.suffix} file. Save it as xlsx or CSV.")
    is_workbook = path.suffix.lower() in (".xlsx", ".xlsm")
    rows, delimiter = (_workbook(path, target, sheet), "") if is_workbook else _delimited(path, target)
    if len(rows) < 2:
        raise ValueError(f"{path.name} has no data. It needs a row of column names, and rows of values below it.")
    start = _header(rows, target)[2]
    return rows[:start], rows[start:], delimiter
