"""Dates as people write them."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np

from ...core.checks.inputs import Array

# After every run of punctuation has become one space.
DAYS = ["%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%d %b %Y", "%d %B %Y", "%d %b %y", "%b %d %Y"]
DAYS += ["%B %d %Y", "%Y %m", "%m %Y", "%b %Y", "%B %Y", "%b %y", "%Y %b"]
TIMES = ["", " %H %M", " %H %M %S", " %I %M %p", " %I %M %S %p"]
# A weekday in front, a fraction of a second, or a time zone.
EXTRAS = re.compile(
    r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=:\d\d)\.\d+| (GMT|UTC|[A-Z]{1,2}[SDE]T)\S*$", re.IGNORECASE
)


def _seconds(moment: datetime) -> float:
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _standard(cell: str) -> float:
    """Such as 2027-01-04T09:30, or a numbered period such as 2027-Q1."""
    if period := re.fullmatch(r"(\d{4})[- ]?[QWM](\d\d?)", cell, re.IGNORECASE):
        return 100 * int(period[1]) + int(period[2])
    if "-" not in cell:
        raise ValueError("A plain number is not a date.")
    return _seconds(datetime.fromisoformat(cell))


def _by_format(form: str) -> Callable[[str], float]:
    def parse(cell: str) -> float:
        spaced = re.sub(r"[-/.,:\s年月日]+", " ", EXTRAS.sub("", cell))
        return _seconds(datetime.strptime(spaced.strip(), form))

    return parse


def readings(cells: Sequence[str]) -> list[Array]:
    """Numbers that rise with the dates, for each format that suits every cell. 01/02/2027 has two."""
    if not len(cells) or not re.search(r"\d.*\d", cells[0]):
        return []
    distinct = list(dict.fromkeys(cells))
    found = []
    forms = [day + time for day in DAYS for time in TIMES]
    if re.fullmatch(r"\d\d?:\d\d(:\d\d)?", cells[0]):  # a time of day alone
        forms = [time.strip() for time in TIMES]
    for parse in [_standard, *map(_by_format, forms)]:
        with suppress(ValueError):
            values = {cell: parse(cell) for cell in distinct}
            found.append(np.array([values[cell] for cell in cells]))
            if parse is _standard:
                break
    return found
