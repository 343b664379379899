"""What every source of a table is turned into: numbered rows of cells, starting at the header."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, time
from numbers import Integral, Real
from typing import Any, NamedTuple

from ...core.progress import progress

MOST_BYTES = 20_000_000
MOST_UNPACKED = 40_000_000
MOST_CELLS = 2_000_000
HEADER_WITHIN = 50  # rows from the top

Cell = str | float  # text, or a number that was stored as one
Row = tuple[int, list[Cell]]  # numbered as an editor or a spreadsheet shows it


class Formula(str):
    """A workbook's formula whose value was never stored."""


@dataclass
class Sheet:
    name: str
    rows: list[Row]
    delimiter: str = ""  # only a text file has one
    skipped: list[int] = field(default_factory=list)  # the rows above the header
    notes: list[str] = field(default_factory=list)
    has_header: bool = False  # True if that is certain, as for a DataFrame


def key(name: Cell) -> str:
    """Names match whatever their case or spacing."""
    return " ".join(unicodedata.normalize("NFKC", text(name)).casefold().split())


def text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    is_whole = isinstance(cell, int) or (cell.is_integer() and abs(cell) < 1e20)
    return str(int(cell)) if is_whole else f"{cell:.15g}"


def listed(rows: list[int]) -> str:
    """Such as "row 3" or "rows 3, 8"."""
    more = f" and {len(rows) - 10} more" if len(rows) > 10 else ""
    return f"{'row' if len(rows) == 1 else 'rows'} {', '.join(map(str, rows[:10]))}{more}"


def _cell(value: Any) -> Cell:
    if isinstance(value, Formula):
        return value
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value.strip())  # an accent may be typed as a character of its own
    if value is None:
        return ""
    if isinstance(value, Real) and not isinstance(value, bool):
        return int(value) if isinstance(value, Integral) else float(value)  # a long code keeps its digits as an int
    if isinstance(value, datetime) and value.time() == time():
        return date.isoformat(value)
    return str(value)


def as_rows(name: str, numbered: Iterable[tuple[int, Iterable[Any]]]) -> list[Row]:
    """The rows that are not empty."""
    rows = []
    count = 0
    for number, values in progress(numbered, "row"):
        cells = [_cell(value) for value in values]
        count += len(cells)
        refuse_too_many(name, count)
        if cells.count("") < len(cells):
            rows.append((number, cells))
    return rows


def refuse_too_many(name: str, cells: int) -> None:
    if cells > MOST_CELLS:
        raise ValueError(f"{name} has over {MOST_CELLS:,} cells, the limit. Use a sample of its rows.")


class Header(NamedTuple):
    names_target: bool
    width: int
    place: int


def find_header(rows: list[Row], target: str) -> Header:
    """The first of the widest rows that name the target or, if none does, a guess."""
    top = [cells for _, cells in rows[:HEADER_WITHIN]]
    naming = [place for place, cells in enumerate(top) if len(cells) > 1 and key(target) in map(key, cells)]
    # A title is narrower than the header. A header may leave its first cell blank, over the row index.
    widths = {place: len(top[place]) - top[place][1:].count("") for place in naming or range(len(top))}
    widest = max(widths.values(), default=0)
    wide_enough = max(2, widest if naming else widest - 1)
    for place, width in widths.items():
        if width >= wide_enough:
            return Header(bool(naming), width, place)
    return Header(bool(naming), 0, 0)


def from_header(name: str, rows: list[Row], target: str) -> Sheet:
    place = find_header(rows, target).place
    return Sheet(name, rows[place:], skipped=[number for number, _ in rows[:place]])


def from_frame(frame: Any) -> Sheet:
    """A DataFrame, with its rows numbered by position. An index counts as a column if it has a name."""
    name = "The DataFrame"
    refuse_too_many(name, frame.size)
    if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
        frame = frame.reset_index()
    values = frame.astype(object).where(frame.notna(), None)
    header: Row = (-1, [_cell(column) for column in frame.columns])
    return Sheet(name, [header, *as_rows(name, enumerate(values.to_numpy().tolist()))], has_header=True)
