"""Lesson 01: hold-out."""

from typing import Any

import numpy as np

from ..core.checks.inputs import Array
from ..core.polynomial import Polynomial
from . import Exercise, Poll
from .scoring import as_rows, polynomial_mse

training_error = Poll(
    "We fit polynomials of degree 1 to 10 to the same cars, by least squares. "
    "As the degree goes up, what happens to the MSE on those cars?",
    {
        "It falls, then rises": "That is the usual shape on new cars. On the cars that it is fitted to, "
        "a higher degree can do all that a lower one can.",
        "It never rises": "A higher degree can copy a lower one, by setting the extra coefficient to zero. "
        "So its best fit is at least as close.",
        "It stays about the same": "The data bend, so a curve fits them clearly better than a straight line.",
    },
    answer="It never rises",
)

one_neighbour = Poll(
    "1-NN gives a tumour the label of the nearest training row. Benign and malignant tumours overlap, "
    "but no two have the same measurements. What is the training error of 1-NN?",
    {
        "0%": "The nearest training row to a training row is that row itself, so it gets its own label.",
        "About 30%": "That is close to its error on new tumours. But which training row is nearest to a training row?",
        "About 50%": "That is the error of tossing a coin. Which training row is nearest to a training row?",
    },
    answer="0%",
)

same_degree = Poll(
    "Each of 200 students splits the cars into random halves, and picks the degree from 1 to 10 with the lowest "
    "validation MSE. How many pick the most popular degree?",
    {
        "Nearly all": "That would need one degree to win by more than the luck of a split. None does.",
        "About three quarters": "Fewer. Several degrees are close, and their order changes from split to split.",
        "Fewer than half": "Many degrees are nearly tied, so the split decides.",
    },
    answer="Fewer than half",
)

_rng = np.random.default_rng(0)

zero_one_error = Exercise(
    cases=[
        (np.array([3, 1, 1]), np.array([1, 1, 1])),
        (np.array([0, 1, 1, 0]), np.array([1, 0, 1, 1])),
        (np.array([0, 5, 1, 1, 0]), np.array([0, 0, 1, 2, 0])),
        (np.array([2, 0, 2, 1, 1, 0]), np.array([2, 0, 2, 1, 1, 0])),
        (_rng.integers(4, size=37), _rng.integers(4, size=37)),
    ],
    right=lambda y, guess: np.mean(y != guess),
    mistakes={
        "This is the fraction of right labels. The error is the fraction of wrong ones.": lambda y, g: np.mean(y == g),
        "This is the number of mistakes. Divide it by the number of rows.": lambda y, g: np.sum(y != g),
        "This treats labels as amounts. Every wrong label costs the same.": lambda y, g: np.mean(abs(y - g)),
        "This is the squared error, which is for amounts.": lambda y, g: np.mean((y - g) ** 2),
        "This is a percentage. Return a fraction, from 0 to 1.": lambda y, g: 100 * np.mean(y != g),
        "These are the losses of the single rows. Return their average.": lambda y, g: y != g,
    },
)


def _misses(x: Array, y: Array, train: Array, validation: Array, degree: int) -> Array:
    return y[validation] - Polynomial(degree).fit(x[train], y[train]).predict(x[validation])


def _scored_on_training_rows(x: Array, y: Array, train: Array, validation: Array, degree: int) -> float:
    return polynomial_mse(x, y, train, train, degree)


def _fitted_to_every_row(x: Array, y: Array, train: Array, validation: Array, degree: int) -> float:
    return polynomial_mse(x, y, np.arange(len(y)), validation, degree)


def _fitted_to_validation_rows(x: Array, y: Array, train: Array, validation: Array, degree: int) -> float:
    return polynomial_mse(x, y, validation, validation, degree)


def _sides_swapped(x: Array, y: Array, train: Array, validation: Array, degree: int) -> float:
    return polynomial_mse(x, y, validation, train, degree)


def _scored_on_every_row(x: Array, y: Array, train: Array, validation: Array, degree: int) -> float:
    return polynomial_mse(x, y, train, np.arange(len(y)), degree)


def _noisy_wave(n: int, m: int, degree: int) -> tuple[Any, ...]:
    x = _rng.uniform(-3, 3, n)
    shuffled = _rng.permutation(n)
    return x, 4 * np.sin(x) + _rng.normal(size=n), shuffled[:m], shuffled[m:], degree


holdout_mse = Exercise(
    cases=[
        # The line through the training rows is y = 2x, and then y = x. The parabola is y = x².
        (np.arange(4.0), np.array([0.0, 2, 5, 4]), np.array([0, 1]), np.array([2, 3]), 1),
        (np.arange(5.0), np.array([3.0, 1, 1, 3, 6]), np.array([1, 3]), np.array([0, 2, 4]), 1),
        (np.arange(6.0), np.array([0.0, 1, 4, 8, 14, 25]), np.array([0, 1, 2]), np.array([3, 4, 5]), 2),
        _noisy_wave(50, 35, degree=1),
        _noisy_wave(61, 20, degree=3),
        _noisy_wave(90, 60, degree=5),
    ],
    right=polynomial_mse,
    mistakes={
        "This is the training error. Score on the validation rows.": _scored_on_training_rows,
        "The fit used every row, the held-out ones too. Fit to the training rows alone.": _fitted_to_every_row,
        "The model was fitted to the validation rows. Fit it to the training rows.": _fitted_to_validation_rows,
        "The sides are swapped. Fit to the training rows, and score the validation rows.": _sides_swapped,
        "This scores every row. Score the validation rows alone.": _scored_on_every_row,
        "This is the square root of the MSE.": lambda *case: polynomial_mse(*case) ** 0.5,
        "This is the sum of the squared errors. Take their mean.": lambda *case: np.sum(_misses(*case) ** 2),
        "This squares the mean. Square each error first, then average.": lambda *case: np.mean(_misses(*case)) ** 2,
        "This is the mean absolute error. Square the errors.": lambda *case: np.mean(abs(_misses(*case))),
    },
)


def _draws(labels: Array, alpha: float, rng: np.random.Generator) -> list[Array]:
    """For each class, a fraction alpha of its rows."""
    classes = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    return [rng.permutation(rows)[: round(alpha * len(rows))] for rows in classes]


def _stratified(labels: Array, alpha: float, rng: np.random.Generator) -> Array:
    return np.sort(np.concatenate(_draws(labels, alpha, rng)))


def _class_counts(rows: Any, labels: Array) -> Array:
    taken = labels[as_rows(rows, len(labels))]
    return np.array([np.sum(taken == label) for label in np.unique(labels)])


def _are_floats(rows: Any) -> bool:
    return any(isinstance(row, float) for row in rows)


def _surplus(rows: Any, labels: Array, alpha: float, rng: np.random.Generator) -> Array:
    """How many rows too many each class has, if the total is wrong.

    With the right total, one draw can look stratified by luck. So `_test_many_draws` judges the proportions.
    """
    if _are_floats(rows):
        rows = [int(row) for row in rows]  # `_test_many_draws` has a hint for these
    surplus = _class_counts(rows, labels) - alpha * np.unique(labels, return_counts=True)[1]
    return surplus if round(surplus.sum()) else np.zeros(len(surplus))


_FOUR_AND_TWO = np.array([0, 1, 0, 0, 1, 0])
_MANY_LABELS = _rng.permutation(np.repeat([1, 2, 5, 7, 8], [120, 8, 48, 80, 16]))


def _rows_given(answer: Any, labels: Array, alpha: float, seed: int) -> tuple[int, ...]:
    rows = answer(labels.copy(), alpha, np.random.default_rng(seed))
    return tuple(sorted(as_rows(rows, len(labels)).tolist()))


def _fault_in_one_draw(answer: Any, labels: Array, alpha: float, seed: int) -> str | None:
    rows = _rows_given(answer, labels, alpha, seed)
    counts = _class_counts(rows, labels).tolist()
    wanted = [round(alpha * size) for size in np.unique(labels, return_counts=True)[1]]
    example = f"\nFor labels = {labels.tolist()} and alpha = {alpha}, you gave rows {list(rows)}."
    if len(labels) > 10:
        example = ""
    if counts != wanted:
        return f"The classes do not keep their proportions. You took {counts} rows of them, not {wanted}.{example}"
    if len(set(rows)) < len(rows):
        return (
            "Some rows appear twice. Draw without replacement, and return row numbers of the whole table, "
            f"not positions within a class.{example}"
        )
    return None


def _test_many_draws(answer: Any) -> str | None:
    """Every draw must be stratified, `rng` alone must decide it, and any stratified set of rows must be possible."""
    if _are_floats(answer(_FOUR_AND_TWO.copy(), 0.5, np.random.default_rng(0))):
        return "Your row numbers are floats, which cannot index an array. Convert them with .astype(int)."

    for labels, alpha, draws in (_FOUR_AND_TWO, 0.5, 20), (_MANY_LABELS, 0.25, 3):
        for seed in range(draws):
            if fault := _fault_in_one_draw(answer, labels, alpha, seed):
                return fault

    first, again, other = (_rows_given(answer, _MANY_LABELS, 0.25, seed) for seed in (0, 0, 1))
    if first != again:
        return (
            "Two generators with the same seed gave different rows, so some randomness comes from outside rng. "
            "Draw with rng.choice or rng.permutation, not with np.random or a new generator."
        )
    if first == other:
        return (
            "Generators with different seeds gave the same rows, so rng does not decide the draw. "
            "Draw with rng.choice or rng.permutation, and set no seed of your own."
        )

    seen = set()
    for seed in range(400):  # a fair draw misses one of the 12 with a probability of 10⁻¹⁴
        seen.add(_rows_given(answer, _FOUR_AND_TWO, 0.5, seed))
        if len(seen) == 12:
            return None
    return (
        "Some choices of rows never come up. Within each class, every choice should be equally likely.\n"
        f"For labels = {_FOUR_AND_TWO.tolist()} and alpha = 0.5 there are 12, and 400 draws gave only {len(seen)}."
    )


stratified_rows = Exercise(
    cases=[
        (labels, alpha, np.random.default_rng(0))
        for labels, alpha in [
            (_FOUR_AND_TWO, 0.5),
            (np.array([0, 0, 0, 0, 1, 1, 1, 1]), 0.25),
            (np.array([2, 0, 2, 1, 2, 0, 1, 2]), 0.5),
            (_MANY_LABELS, 0.125),
            (np.repeat([3, 0, 1, 2], [400, 40, 120, 80]), 0.75),
        ]
    ],
    right=_stratified,
    summarise=_surplus,
    further_test=_test_many_draws,
    mistakes={
        "This takes 1 − alpha of each class, as the training rows do. alpha is the fraction held out.": (
            lambda labels, alpha, rng: _stratified(labels, 1 - alpha, rng)
        ),
        "Only the first class has any rows. Is the return inside the loop?": lambda *case: _draws(*case)[0],
        "Only the last class has any rows. Does each class replace the one before?": lambda *case: _draws(*case)[-1],
    },
)
