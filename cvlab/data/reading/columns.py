"""What a column is good for, and how it becomes a feature, a target or a grouping."""

import re

import numpy as np

from ...core.checks.inputs import Array
from .numerals import are_amounts, looks_numeric
from .sheets import Cell
from .table import Table

MOST_CATEGORIES = 50
INDEX_NAMES = re.compile(r"|unnamed: \d+|\.{3}\d+|level_0|index|#|no\.|nr\.?|row ?(names?|number)?", re.IGNORECASE)
ID_NAMES = re.compile(r"(?i:(.*[\W_])?id([\W_]*(number|num|no|nr|code)\.?)?|id[ _].*)|.*[a-z]I[Dd]")
TYPO = re.compile(r"[-\d.,]+\D?[\d.,]*|[OolI][\d.,]+")  # a number but for one character


def is_named_as_identifier(name: str) -> bool:
    return bool(INDEX_NAMES.fullmatch(name) or ID_NAMES.fullmatch(name))


def some_text(table: Table, j: int) -> Cell | None:
    """A cell that shows the column to be text, or None if it is numbers with at most a few typos."""
    sample = table.sample(j)
    words = [cell for cell in sample if not looks_numeric(cell)]
    real_words = [word for word in words if not TYPO.fullmatch(str(word))]
    is_mixed = len(set(real_words)) > 1 and len(words) > len(sample) / 10  # such as ticket numbers: 4410, QX 71
    if table.is_numeric(j) and not is_mixed:
        return None
    return [*words, *sample, ""][0]


def why_no_feature(table: Table, j: int) -> str | None:
    """Why a column is left out unless it is listed, if it is not plain numbers."""
    if not table.sample(j) and table.gaps(j).all():
        return "it is empty"
    if is_named_as_identifier(table.names[j]):
        return "it looks like a row index or an identifier"
    example = some_text(table, j)
    if example is None:
        return None
    return f"it holds {'dates' if table.holds_dates(j) else 'text'}, such as {example!r:.40}"


def target_values(table: Table) -> Array:
    """Floats, or labels as text."""
    j = table.target
    if table.is_numeric(j):
        return table.numbers(j)
    y = table.labels(j)
    distinct = np.unique(y).tolist()
    if j not in table.as_text and table.holds_dates(j):
        table.refuse(0, j, "is a date. Predict a number, such as days since a start, or for labels use as_text")
    have_units = j not in table.as_text and are_amounts(distinct, least=3)
    if have_units or len(distinct) > max(20, len(y) / 2):
        advice = " If they are labels after all, use as_text." if have_units else ""
        raise ValueError(
            f"The target {table.names[j]!r} holds {len(distinct)} different texts, such as {distinct[0]!r}, "
            f"which do not look like labels. If they are amounts, take off their units.{advice}"
        )
    return y


def indicators(table: Table, j: int, allow_units: bool) -> dict[str, Array]:
    """A text column as one column of 0 and 1 for each value. A gap is 0 in them all."""
    values = table.labels(j)
    name = table.names[j]
    levels = np.unique(values[values != ""]).tolist()
    first = int(np.argmax(values != ""))
    if not allow_units and j not in table.as_text and are_amounts(levels, least=1):
        table.refuse(first, j, "looks like an amount. Take the units off the column or, if it holds codes, use as_text")
    if len(levels) > MOST_CATEGORIES:
        kind = "dates" if table.holds_dates(j) else "texts"
        raise ValueError(f"Column {name!r} holds {len(levels)} different {kind}. The limit is {MOST_CATEGORIES}.")
    table.notes.append(f"Recoded text column {name!r} as {len(levels)} columns of 0 and 1.")
    return {f"{name} = {level}": (values == level).astype(float) for level in levels}


def as_features(table: Table, j: int, allow_units: bool = False) -> dict[str, Array]:
    return {table.names[j]: table.numbers(j)} if table.is_numeric(j) else indicators(table, j, allow_units)


def listed_features(table: Table, names: list[str]) -> list[int]:
    chosen = list(dict.fromkeys(map(table.find, names)))
    if table.target in chosen:
        raise ValueError(f"The target {table.names[table.target]!r} is also listed as a feature. Take it off the list.")
    return chosen


def group_codes(table: Table, columns: list[int]) -> Array:
    """Each row's group, as text. Several columns make one code together, such as a site and a subject."""
    for j in columns:
        stored = [cell for cell in table.columns[j] if not isinstance(cell, str)]
        long_codes = [cell for cell in stored if abs(cell) >= 1e15]
        # A spreadsheet keeps 15 digits of a number, and writes zeros in place of the rest.
        if long_codes and all(cell % 10 == 0 or (isinstance(cell, float) and cell > 2**53) for cell in long_codes):
            problem = "is too long to be stored as a number, so different codes may have merged. Store them as text"
            table.refuse(table.columns[j].index(long_codes[0]), j, problem)
    return np.array([" / ".join(parts) for parts in zip(*map(table.labels, columns))])
