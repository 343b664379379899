"""Whether the target is labels or an amount, and which loss suits it."""

import re

import numpy as np

from ...core.checks.inputs import Array
from ..reading.columns import target_values
from ..reading.sheets import listed, text
from ..reading.table import Table
from .questions import Question

CLASS_NAMES = re.compile(r"\b(class|label|type|category|species|digit|diagnosis|group)\b", re.IGNORECASE)
LIKE_AN_AMOUNT = re.compile(r"([A-Z]{3} |[A-Z]?\W{1,2})?\d.*")
RARE = 0.2  # if all the other labels together are rarer than this, the error rate would hide them


def read_target(table: Table, kind: str | None) -> Array:
    """Labels as text, or amounts as floats."""
    name = table.names[table.target]
    if kind not in (None, "labels", "amount"):
        raise Question(f'KIND = {kind!r}. Use None, "labels" or "amount".')
    y = target_values(table)
    values = np.unique(y)
    is_text = y.dtype.kind == "U"
    if len(values) < 2:
        raise Question(f"{name!r} is always {text(y.item(0))}, so there is nothing to predict. Is it the right TARGET?")
    if is_text and kind == "amount":
        raise Question(f"{name!r} holds text, such as {y.item(0)!r}, so it cannot be an amount. Set KIND = None.")
    if kind is None and table.target not in table.as_text:
        _ask_about_strays(table, y)
        if is_text and len(values) > 2 and all(map(LIKE_AN_AMOUNT.fullmatch, values)):
            raise Question(
                f"Are {values[0].item()!r}, {values[1].item()!r} and the rest of {name!r} amounts? "
                'If so, write them as plain numbers. If they are classes, set KIND = "labels".'
            )
        if not is_text and _could_be_classes(name, values):
            raise Question(
                f"Are the numbers {', '.join(map(text, values.tolist()))} in {name!r} the names of classes, "
                'or amounts? Set KIND = "labels" or KIND = "amount".'
            )
    if is_text or kind == "amount" or (kind is None and len(values) > 2):
        return y
    if len(values) > max(20, len(y) / 2):
        raise Question(f"{name!r} has {len(values)} different values, too many for labels. Set KIND = None.")
    return np.array([text(value) for value in y.tolist()])


def _could_be_classes(name: str, values: Array) -> bool:
    counts_up = values[0] in (0, 1) and (np.diff(values) == 1).all()
    return bool(
        counts_up and (len(values) in (3, 4) or (2 < len(values) <= 20 and CLASS_NAMES.search(name.replace("_", " "))))
    )


def _strays(y: Array) -> Array:
    """Values that look like slips, or like codes for a gap."""
    values, counts = np.unique(y, return_counts=True)
    commonest_first = np.argsort(-counts, kind="stable")
    others = commonest_first[2:]
    if 0 < len(others) <= 3 and counts[others].sum() <= max(1, 0.02 * len(y)):
        return values[others]
    if y.dtype.kind == "U":
        is_lone = counts == 1
        return values[is_lone] if is_lone.sum() <= 2 and counts[~is_lone].min(initial=len(y)) >= 10 else values[:0]
    for end, distance in _ends(values):
        is_rare = len(values) <= 12 and np.sum(y == end) <= max(1, 0.02 * len(y))
        if (_is_all_nines(end) and distance >= 0.75) or (is_rare and distance > 2):
            return np.array([end])
    return values[:0]


def _is_all_nines(value: float) -> bool:
    return bool(re.fullmatch(r"-?9+(\.9+)?", text(value)))


def _ends(values: Array) -> list[tuple[float, float]]:
    """The largest and the smallest of some sorted values, each with its distance from the rest, in their range."""
    if len(values) < 3:
        return []
    above = (values[-1] - values[-2]) / (values[-2] - values[0])
    below = (values[1] - values[0]) / (values[-1] - values[1])
    return [(float(values[-1]), above), (float(values[0]), below)]


def ask_about_gap_code(table: Table, j: int) -> None:
    """A feature that is −999 far away from its other values is hardly a measurement."""
    numbers = table.numbers(j)
    for end, distance in _ends(np.unique(numbers[~np.isnan(numbers)])):
        if abs(end) >= 99 and _is_all_nines(end) and distance > 3:
            rows = listed([table.rows[place] for place in np.flatnonzero(numbers == end)])
            raise Question(
                f"{table.names[j]!r} is {text(end)} in {rows}, far from its other values. Is that a code for a missing "
                "value? If so, empty those cells. If it is meant, list the columns to use in FEATURES."
            )


def keep_na_among_codes(table: Table) -> None:
    """Among labels such as EU and AS, NA is North America."""
    others = set(table.sample(table.target))
    if "NA" in table.columns[table.target] and all(re.fullmatch("[A-Z]{2}", str(label)) for label in others):
        table.as_text.add(table.target)


def _ask_about_strays(table: Table, y: Array) -> None:
    strays = _strays(y)
    if len(strays):
        rows = [table.rows[place] for place in np.flatnonzero(np.isin(y, strays))]
        kinds = '"labels"' if y.dtype.kind == "U" else '"amount" or "labels"'
        raise Question(
            f"{table.names[table.target]!r} is {' or '.join(map(text, strays.tolist()))} in {listed(rows)}, unlike in "
            f"the other rows. Is that a slip, or a code for a gap? Correct or empty it or, if it is meant, "
            f"set KIND = {kinds}."
        )


def loss_name(y: Array) -> str:
    if y.dtype.kind == "f":
        return "MSE"
    commonest_share = np.unique(y, return_counts=True)[1].max() / len(y)
    return "balanced error rate" if commonest_share > 1 - RARE else "error rate"


def balancing_weights(y: Array) -> Array:
    """Weights that average 1, and give every label the same total."""
    _, labels, counts = np.unique(y, return_inverse=True, return_counts=True)
    return len(y) / (len(counts) * counts[labels])
