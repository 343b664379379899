"""Numbers as people write them: 1,234.5 or 1.234,5."""

import re

from .sheets import Cell, Row

MISSING = {"", "na", "n/a", "nan", "null", "#n/a", "<na>", "?"}
DASHES = {"-", "–", "."}  # gaps among numbers, but labels among text
WITH_UNIT = re.compile(r"[-+]?[$€£¥]? ?[-+]?\d[\d.,]* ?(?:[%$€£¥]|[^\W\d]{1,4})?")
MARKS = {".": ",", ",": "."}  # each decimal mark, and the thousands mark that goes with it
PATTERNS = {
    decimal: re.compile(
        rf"[-+−]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{thousands}'’ \xa0\u202f]\d{{3}})+)(?:[{decimal}]\d*)?|[{decimal}]\d+)"
        r"(?:[eE][-+]?\d+)?"
    )
    for decimal, thousands in MARKS.items()
}
PLAIN = {
    decimal: str.maketrans({decimal: ".", "−": "-"} | dict.fromkeys(f"{thousands}'’ \xa0\u202f"))
    for decimal, thousands in MARKS.items()
}


def is_missing(cell: Cell, numeric: bool = True) -> bool:
    return isinstance(cell, str) and (cell.lower() in MISSING or (numeric and cell in DASHES))


def number(cell: Cell, decimal: str) -> float | None:
    if not isinstance(cell, str):
        return cell
    return float(cell.translate(PLAIN[decimal])) if PATTERNS[decimal].fullmatch(cell) else None


def looks_numeric(cell: Cell) -> bool:
    """With either mark. An accountant's (5) or 5- counts, so that it is queried and not taken for a label."""
    bare = cell.strip("()-") if isinstance(cell, str) else cell
    return any(number(bare, mark) is not None for mark in MARKS)


def decimal_mark(rows: list[Row], columns: list[int], delimiter: str) -> str:
    """The mark that most cells can only be read with. If no cell settles it and it matters, ask."""
    votes, unsettled = dict.fromkeys(MARKS, 0), []
    for row, cells in rows:
        for cell in (cells[j] for j in columns):
            if isinstance(cell, str) and ("," in cell or "." in cell):
                readable = [mark for mark in MARKS if PATTERNS[mark].fullmatch(cell)]
                if len(readable) == 1:
                    votes[readable[0]] += 1
                elif readable and ("," in cell or delimiter == ";"):
                    unsettled.append((row, cell))
                elif readable:
                    votes["."] += delimiter == ","
        if max(votes.values()) > 1000:
            break
    if unsettled and votes["."] == votes[","]:
        row, cell = unsettled[0]
        raise ValueError(
            f"Row {row} has {cell!r}, which could be {number(cell, '.'):g} or {number(cell, ','):g}. "
            'Say which mark is the decimal one: decimal="." or decimal=",".'
        )
    return max(votes, key=votes.__getitem__)
