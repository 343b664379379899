"""Read a text file whose cells are separated by commas, semicolons, tabs, bars or spaces."""

import csv
import io
from itertools import islice, takewhile
from pathlib import Path

from .numerals import is_missing, looks_numeric
from .sheets import HEADER_WITHIN, Row, Sheet, as_rows, find_header, from_header

DELIMITERS = "\t;,|"


def _decoded(path: Path, encoding: str | None) -> tuple[str, list[str]]:
    """The file's text, and a note if its encoding had to be guessed."""
    from bs4.dammit import UnicodeDammit

    if encoding is not None:
        try:
            return path.read_bytes().decode(encoding).removeprefix("\ufeff"), []
        except (LookupError, UnicodeError) as error:
            raise ValueError(f"{path.name} cannot be read with encoding={encoding!r}: {error}.") from None
    found = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"])
    content = found.unicode_markup or ""
    if found.original_encoding in ("utf-8", None):
        return content, []
    note = (
        f"The file is not UTF-8, so it was read as {found.original_encoding}. "
        'If its letters look wrong, name the right encoding, such as encoding="cp1251" or "utf-8".'
    )
    return content, [note]


def _split(name: str, lines: list[str], delimiter: str, limit: int | None = None) -> list[Row]:
    source = (line.rstrip() + "\n" for line in lines) if delimiter == " " else lines
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
    try:
        return as_rows(name, ((reader.line_num, cells) for cells in islice(reader, limit)))
    except csv.Error as error:
        raise ValueError(f"{name}, near row {reader.line_num}: {error}. Look for an unclosed quote.") from None


def _how_well(name: str, lines: list[str], delimiter: str, target: str) -> tuple[bool, bool, int]:
    """Whether the header names the target, whether a usual delimiter splits it, and into how many cells.

    Spaces are found in any text, so they count only if they split the next row in the same way.
    """
    try:
        rows = _split(name, lines, delimiter, len(_comments(lines)) + HEADER_WITHIN)
    except ValueError as error:
        if not isinstance(error.__context__, csv.Error):
            raise
        # With the wrong delimiter, a very wide row is one impossibly long cell.
        return False, False, 0
    header = find_header(rows, target)
    if delimiter != " ":
        return header.names_target, header.width > 1, header.width
    widths = [len(cells) for _, cells in rows[header.place :]]
    lines_up = len(widths) > 1 and widths[1] - widths[0] in (0, 1)
    if not lines_up or any(other in str(cell) for cell in rows[header.place][1] for other in DELIMITERS):
        return False, False, 0
    return header.names_target, False, header.width


def _comments(lines: list[str]) -> list[str]:
    """The lines at the top that are blank or start with #."""
    return list(takewhile(lambda line: line.startswith("#") or not line.strip(), lines))


def _readings(lines: list[str]) -> list[list[str]]:
    """The lines with the comments at the top made blank. The last comment may be the header, with or without its #."""
    count = len("".join(_comments(lines)).rstrip().splitlines())
    if count == 0:
        return [lines]
    blanks = ["\n"] * (count - 1)
    last, *rest = lines[count - 1 :]
    return [[*blanks, line, *rest] for line in ("\n", last, last.lstrip("# "))]


def _name_the_row_names(sheet: Sheet, lines: list[str]) -> None:
    """R writes a name at the start of every row, but no cell above it in the header."""
    (_, header), *body = sheet.rows
    is_one_longer = all(len(cells) == len(header) + 1 for _, cells in body) and any(cells[-1] for _, cells in body)
    if not is_one_longer or len({cells[0] for _, cells in body}) < len(body):
        return
    # With commas, the extra cell could be half of a number such as 2,5. R puts quotes around its row names.
    if sheet.delimiter != "," or lines[body[0][0] - 1].startswith('"'):
        header.insert(0, "")


def _refuse_runaway_quote(sheet: Sheet) -> None:
    """A stray quote swallows the rows below it. A real cell of several lines does not split up into rows."""
    width = len(sheet.rows[0][1])
    whole_rows = (cells for _, cells in sheet.rows[1:] if not any("\n" in str(cell) for cell in cells))
    is_numeric = [looks_numeric(cell) for cell in next(whole_rows, [])]
    for number, cells in sheet.rows:
        for j, cell in enumerate(cells):
            if not isinstance(cell, str) or "\n" not in cell or cell.count(sheet.delimiter) < width - 1:
                continue
            # What the row would have been without the quote.
            rest_of_row = [piece.strip() for piece in cell.splitlines()[0].split(sheet.delimiter)]
            numbers = [piece for piece, wanted in zip(rest_of_row, is_numeric[j:]) if wanted and not is_missing(piece)]
            if len(cells) < width or (j + len(rest_of_row) == width and all(map(looks_numeric, numbers))):
                raise ValueError(f"{sheet.name}: a quote opened above row {number} runs over other rows. Close it.")


def read_delimited(path: Path, target: str, encoding: str | None) -> Sheet:
    content, notes = _decoded(path, encoding)
    if "\0" in content:
        raise ValueError(f"{path.name} is not a text file. Save it as CSV or xlsx.")
    as_saved = io.StringIO(content, newline="").readlines()
    choices = [(lines, delimiter) for lines in _readings(as_saved) for delimiter in DELIMITERS + " "]

    def merit(choice: tuple[list[str], str]) -> tuple[bool, bool, bool, int]:
        names_target, is_usual, width = _how_well(path.name, *choice, target)
        skips_all_comments = choice[0] is choices[0][0]
        return names_target, is_usual, skips_all_comments, width

    lines, delimiter = max(choices, key=merit)
    sheet = from_header(path.name, _split(path.name, lines, delimiter), target)
    sheet.delimiter = delimiter
    sheet.notes = notes
    if len(sheet.rows) > 1:
        above = as_saved[: sheet.rows[0][0] - 1]
        comments = [number for number, line in enumerate(above, 1) if line.startswith("#")]
        sheet.skipped = sorted({*comments, *sheet.skipped})
        _name_the_row_names(sheet, lines)
        _refuse_runaway_quote(sheet)
    return sheet
