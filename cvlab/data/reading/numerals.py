"""Numbers as people write them: 1,234.5 or 1.234,5, with gaps, and with units."""

import re
from collections.abc import Iterable, Sequence

from .sheets import Cell

MISSING = {"", "na", "n/a", "nan", "null", "#n/a", "<na>", "?"}
DASHES = {"-", "–", "."}  # gaps among numbers, but labels among text
WITH_UNIT = re.compile(r"[-+]?(?P<before>[$€£¥₹]?) ?[-+]?\d[\d.,]* ?(?P<after>(?:[%$€£¥₹°]|[^\W\d])\D{0,19})?")
MARKS = {".": ",", ",": "."}  # each decimal mark, and the thousands mark that goes with it
OTHER_THOUSANDS = "'’ \xa0\u202f"


def _pattern(decimal: str) -> re.Pattern[str]:
    in_thousands = rf"[1-9]\d{{0,2}}(?:[{MARKS[decimal]}{OTHER_THOUSANDS}]\d{{3}})+"
    digits = rf"(?:\d+|{in_thousands})(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"[-+−]?(?:{digits})(?:[eE][-+]?\d+)?")


PATTERNS = {decimal: _pattern(decimal) for decimal in MARKS}
TO_PLAIN = {
    decimal: str.maketrans({decimal: ".", "−": "-"} | dict.fromkeys(thousands + OTHER_THOUSANDS))
    for decimal, thousands in MARKS.items()
}


def is_missing(cell: Cell, numeric: bool = True) -> bool:
    return isinstance(cell, str) and (cell.lower() in MISSING or (numeric and cell in DASHES))


def number(cell: Cell, decimal: str) -> float | None:
    if not isinstance(cell, str):
        return cell
    return float(cell.translate(TO_PLAIN[decimal])) if PATTERNS[decimal].fullmatch(cell) else None


def looks_numeric(cell: Cell) -> bool:
    """With either mark. An accountant's (5) or 5- counts, so that it is queried and not taken for a label."""
    if not isinstance(cell, str):
        return True
    bare = cell.strip("()-")
    return bool(PATTERNS["."].fullmatch(bare) or PATTERNS[","].fullmatch(bare))


def are_amounts(distinct: Sequence[str], least: int) -> bool:
    """Whether these texts are numbers with units: at least `least` with one unit, or many with any."""
    matches = [match for match in map(WITH_UNIT.fullmatch, distinct) if match]
    if len(matches) < len(distinct):
        return False
    units = {(match["before"] + (match["after"] or "")).lower().removesuffix("s") for match in matches}
    return len(distinct) > 10 or (len(distinct) >= least and len(units - {""}) == 1)


def decimal_mark(columns: Iterable[Sequence[Cell]], delimiter: str) -> tuple[str, str | None]:
    """The mark that most cells can only be read with. If nothing settles it, also a cell that could be either."""
    votes = dict.fromkeys(MARKS, 0)
    doubtful = None
    for column in columns:
        either = []
        for cell in column:
            if isinstance(cell, str) and ("," in cell or "." in cell):
                readable = [mark for mark in MARKS if PATTERNS[mark].fullmatch(cell)]
                if len(readable) == 2:
                    either.append(cell)
                elif readable:
                    votes[readable[0]] += 1
                    if votes[readable[0]] > 1000:
                        return readable[0], None
        if either and not _are_plain_decimals(either, column, delimiter):
            doubtful = doubtful or either[0]
        elif either and delimiter == ",":
            votes["."] += len(either)
    return max(votes, key=votes.__getitem__), doubtful if votes["."] == votes[","] else None


def _are_plain_decimals(either: list[str], column: Sequence[Cell], delimiter: str) -> bool:
    """1.200 beside 3.456 has three decimals. Beside 950, or in a file of semicolons, it could be 1200."""
    if delimiter == ";" or any("," in cell for cell in either):
        return False
    if not any(re.fullmatch(r"-?[1-9]\d{0,2}", str(cell)) for cell in column):
        return True
    # A program that writes 950 for 950.000 would write 1.2 for 1.200.
    return delimiter == "," and not any(cell.endswith("0") for cell in either)
