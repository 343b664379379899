from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..core.checks.inputs import Array
from . import Exercise, Poll

nobody_or_neighbour = Poll(
    "5% of patients are ill, and a blood marker tends to be higher in them. One classifier flags nobody as ill. "
    "Another, 1-NN, copies the label of the patient with the nearest marker. Which has the lower CV error under "
    "the 0-1 loss?",
    {
        "Flag nobody": "It is wrong only about the ill. 1-NN misses most of them too, and also flags healthy patients.",
        "1-NN": "It does find some of the ill. But for each one that it finds, it flags several healthy patients.",
        "They tie": "They would tie if 1-NN's flags were right as often as wrong. Most of them are wrong.",
    },
    answer="Flag nobody",
)

costly_miss = Poll(
    "Missing an ill patient costs 9 times as much as a false alarm. You know each patient's true probability of "
    "being ill. For the lowest cost on average, from what probability should you flag a patient?",
    {
        "From 0.01": "Of 100 such patients, 1 is ill. Flagging them all costs 99, and flagging none costs only 9.",
        "From 0.1": "Of 10 such patients, 1 is ill. Flagging them all costs 9, and so does flagging none.",
        "From 0.5": "That is best when the costs are equal. Here a smaller risk is already worth a false alarm.",
        "From 0.9": "That would be best if the false alarm were the costly mistake.",
    },
    answer="From 0.1",
)

two_losses = Poll(
    "5% of patients are ill. We choose k for a majority vote of k neighbours by cross-validation, first with the "
    "0-1 error and then with the balanced error. Compared with the first choice, which k does the balanced error "
    "choose?",
    {
        "The same k": "The predictions are the same, but a miss now counts for much more than a false alarm.",
        "A larger k": "Among many neighbours the ill are outvoted, so a larger k misses even more of them.",
        "A smaller k": "Among few neighbours the ill can win a vote. The extra hits outweigh the extra false alarms.",
    },
    answer="A smaller k",
)

divided_by_ten = Poll(
    "A model gives each patient a probability of being ill. Every one of these is divided by 10. What happens to "
    "the area under the ROC curve?",
    {
        "It is divided by 10": "The curve's axes are shares of patients. The probabilities are on neither axis.",
        "It falls, but by less": "The probabilities are worse. But divide a threshold too, and who is flagged?",
        "It stays the same": "Divide each threshold too, and it flags the same patients. So the curve is the same.",
        "It rises": "A given threshold raises no more false alarms than before, but the curve holds every threshold.",
    },
    answer="It stays the same",
)


def _shares_wrong(y: Array, predicted: Array) -> Array:
    """For each value of y, the share of its rows where the two arrays differ."""
    _, classes = np.unique(y, return_inverse=True)
    return np.bincount(classes, predicted != y) / np.bincount(classes)


def _classes_0_and_1_only(y: Array, predicted: Array) -> float:
    if not np.isin([0, 1], y).all():
        return np.nan  # the mean of no rows
    return float(np.mean([np.mean(predicted[y == label] != label) for label in (0, 1)]))


def _labels_case(seed: int, classes: list[int]) -> tuple[Array, Array]:
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(classes, 3 + 5 * np.arange(len(classes))))
    return y, np.where(rng.random(len(y)) < 0.5, y, rng.choice(classes, len(y)))


balanced_error = Exercise(
    cases=[
        (np.array([0, 0, 0, 0, 1, 1]), np.array([0, 0, 0, 1, 0, 1])),
        (np.array([0, 0, 0, 0, 0, 1]), np.array([0, 0, 0, 0, 1, 0])),
        (np.array([0, 0, 0, 0, 1, 1, 2]), np.array([0, 0, 0, 2, 1, 1, 0])),
        (np.array([1, 1, 1, 3, 3, 3, 3]), np.array([1, 1, 2, 3, 3, 3, 1])),  # 2 is predicted, but is no class
        _labels_case(0, [0, 1, 2, 3]),
        _labels_case(1, [7, -1, 4, 2, 9]),
    ],
    right=lambda y, predicted: _shares_wrong(y, predicted).mean(),
    mistakes={
        "This is the 0-1 error, in which a large class counts for more.": lambda y, p: np.mean(y != p),
        "This adds the classes' shares. Average them.": lambda y, p: _shares_wrong(y, p).sum(),
        "This is the balanced accuracy. Count the wrong predictions.": lambda y, p: 1 - _shares_wrong(y, p).mean(),
        "This scores only the first class. Is `return` inside the loop?": lambda y, p: _shares_wrong(y, p)[0],
        "This groups the rows by prediction. Group them by y.": lambda y, p: _shares_wrong(p, y).mean(),
        "This divides by 2, but there may be more classes.": lambda y, p: _shares_wrong(y, p).sum() / 2,
        "This scores only the classes 0 and 1. Find the classes with np.unique(y).": _classes_0_and_1_only,
    },
)

fraud_threshold = Exercise(
    right=0.2,
    mistakes={
        "The costs are the wrong way round. Blocking an honest payment is the false alarm.": 0.8,
        "This is the ratio of the costs. Set the two expected costs equal, and solve for q.": 0.25,
        "That is the threshold for equal costs.": 0.5,
        "Give a probability between 0 and 1, not a percentage.": 20,
    },
)


def _totals(
    y: Array, q: Array, thresholds: Array, miss_cost: float, flags: Callable[..., Any] = np.greater_equal
) -> Array:
    """The total cost of each threshold."""
    is_wrong = flags(q, thresholds[:, None]) != y
    return is_wrong @ np.where(y == 1, miss_cost, 1)


def _cheapest(y: Array, q: Array, thresholds: Array, miss_cost: float, **rule: Any) -> float:
    return thresholds[_totals(y, q, thresholds, miss_cost, **rule).argmin()]


def _costs_swapped(y: Array, q: Array, thresholds: Array, miss_cost: float) -> float:
    is_wrong = (q >= thresholds[:, None]) != y
    return thresholds[np.argmin(is_wrong @ np.where(y == 1, 1, miss_cost))]


def _scored_rows(seed: int) -> tuple[Array, Array]:
    """Labels and probabilities, in no order and with many ties."""
    rng = np.random.default_rng(seed)
    y = rng.permutation([1] * (10 + 4 * seed) + [0] * 33)
    return y, (rng.integers(0, 7, len(y)) + y * rng.integers(0, 5, len(y))) / 10


def _small_case(y: list[int], tenths: list[int], thresholds: list[int], miss_cost: int) -> tuple[Any, ...]:
    return np.array(y), np.array(tenths) / 10, np.array(thresholds) / 10, miss_cost


best_threshold = Exercise(
    cases=[
        _small_case([0, 1, 0, 0, 1], [1, 3, 4, 5, 8], [1, 3, 7], 3),
        _small_case([0, 1, 0, 0, 1], [1, 3, 4, 5, 8], [1, 3, 7], 1),
        _small_case([0, 1, 0, 0, 1], [1, 3, 4, 5, 8], [1, 3, 7], 2),  # a tie
        _small_case([1, 0, 0, 1], [2, 2, 5, 6], [2, 5, 6, 9], 4),
        _small_case([0, 0, 0, 1, 0], [2, 6, 6, 6, 7], [2, 6, 9], 2),
        _small_case([1, 1, 0, 0, 0, 1], [2, 3, 4, 4, 5, 9], [8, 5, 2], 2),
        _small_case([1, 1, 0, 1], [2, 3, 4, 8], [2, 5, 9], 1),
        _small_case([1, 1, 1, 0, 0, 0], [3, 3, 4, 1, 5, 6], [1, 3, 7], 3),
        _small_case([0, 1], [2, 8], [7, 4, 1], 5),  # of equals, the first is not the smallest
        *[(*_scored_rows(seed), np.arange(11) / 10, cost) for seed, cost in enumerate([1, 2, 3, 5, 9, 0.5, 2.5, 4])],
    ],
    right=_cheapest,
    mistakes={
        "This is the lowest cost. Return the threshold that gives it.": lambda *case: _totals(*case).min(),
        "This is a position in `thresholds`. Return the value there.": lambda *case: _totals(*case).argmin(),
        "This counts every mistake as 1. Use `miss_cost`.": lambda y, q, ts, cost: _cheapest(y, q, ts, 1),
        "This charges `miss_cost` for a false alarm, and 1 for a miss.": _costs_swapped,
        "A row whose q equals the threshold is flagged too.": partial(_cheapest, flags=np.greater),
        "This is the first threshold every time. Is `return` inside the loop?": lambda y, q, ts, cost: ts[0],
        "This is the formula, which ignores the data. Try each threshold.": lambda y, q, ts, cost: 1 / (1 + cost),
    },
)


def _pairs_won(y: Array, q: Array, tie: float = 0.5) -> Array:
    """For each ill row and each healthy row: 1 if the ill one has the higher q, and `tie` if they are equal."""
    return np.heaviside(np.subtract.outer(q[y == 1], q[y == 0]), tie)


auc = Exercise(
    cases=[
        (np.array([0, 1, 0, 1, 0]), np.array([0.1, 0.4, 0.6, 0.8, 0.2])),
        (np.array([1, 0, 0, 1, 0]), np.array([0.3, 0.3, 0.1, 0.9, 0.5])),
        (np.array([1, 0, 0, 1]), np.array([0.2, 0.2, 0.7, 0.4])),  # worse than guessing
        (np.array([0, 1, 1, 0, 1]), np.array([0.0, 1, 0, 1, 1])),
        _scored_rows(0),
        _scored_rows(1),
        (np.array([1, 0, 1, 0, 0, 0]), np.array([0.1236, 0.1235, 0.1234, 0.1233, 0.9, 0.01])),  # near ties are no ties
    ],
    right=lambda y, q: _pairs_won(y, q).mean(),
    mistakes={
        "This counts a tied pair as 0. Count it as half.": lambda y, q: _pairs_won(y, q, tie=0).mean(),
        "This counts a tied pair as 1. Count it as half.": lambda y, q: _pairs_won(y, q, tie=1).mean(),
        "This is the share of pairs in which the healthy row is higher.": lambda y, q: 1 - _pairs_won(y, q).mean(),
        "This is a count of pairs. Divide by the number of pairs.": lambda y, q: _pairs_won(y, q).sum(),
        "This divides by n². The number of pairs is the number of ill rows times the number of healthy rows.": (
            lambda y, q: _pairs_won(y, q).sum() / len(y) ** 2
        ),
    },
)
