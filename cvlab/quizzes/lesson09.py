from typing import Any

import numpy as np

from ..core.checks.inputs import Array
from . import Exercise, Poll
from .scoring import as_rows

chosen_first = Poll(
    "A team has 50 patients, half of them ill, and 5,000 features that are pure noise. It keeps the 100 features most "
    "correlated with the label, and then runs CV on a nearest-neighbour classifier. What CV error will it see?",
    {
        "A few percent": "The features were chosen for matching all the labels, the held-out ones included.",
        "About 35%": "Lower still. Among so many features, plenty match all the labels by chance.",
        "About 50%": "That is the true error. But the held-out labels helped to choose the features.",
    },
    answer="A few percent",
)

repeated_visits = Poll(
    "A coin toss decides whether each of 20 people is ill. Each is measured on 5 visits, with similar results each "
    "time. The rows, one for each visit, are dealt into folds at random. What CV error will a nearest-neighbour "
    "classifier show?",
    {
        "Above 50%": "A held-out visit usually has the same person's other visits in training. Do they hurt or help?",
        "About 50%": "That is the error on a new person. But are the held-out rows from new people?",
        "Far below 50%": "A visit's nearest neighbour is usually the same person, who has the same label.",
    },
    answer="Far below 50%",
)

shuffled_days = Poll(
    "A price follows a random walk. A model copies the price of the nearest training day. You estimate its MSE by "
    "shuffling 120 days into 5 folds. Compared with its MSE on the next 20 days, the estimate is, on average,",
    {
        "About twice as large": "Each fold has fewer training days, but look at where they lie.",
        "About the same": "That would need the held-out days to be as far from the training days as the future is.",
        "About a tenth as large": "A held-out day usually has a training day next to it. Most future days do not.",
        "About a hundredth as large": "Not so small. Even the next day differs by a whole step.",
    },
    answer="About a tenth as large",
)

which_split = Poll(
    "A hospital wants to predict infection as each patient arrives. Its table of past stays gives the temperature on "
    "arrival, and the doses of antibiotic during the stay. Which will estimate the model's true error well: folds by "
    "patient, or forward splits in time?",
    {
        "Both": "They agree with each other. But does an arriving patient's record look like a row of the table?",
        "Neither": "Every row of the table holds doses that were given after the diagnosis, however it is split.",
        "Only folds by patient": "They keep the patients apart, but each held-out row still holds its own doses.",
        "Only forward splits": "They put the stays in order, but each held-out stay comes with its finished record.",
    },
    answer="Neither",
)

twin_in_training = Exercise(
    right=8 / 9,
    tolerance=0.005,
    mistakes={
        "Close, but the row itself already fills one place in its fold.": 0.8,
        "Count the places that are left for the twin once the row has taken its own.": 0.9,
        "That is the chance that the twin is held out with it.": 1 / 9,
        "That is a percentage. Give a probability between 0 and 1.": 800 / 9,
    },
)


def _scaled(rows: Array, mean_of: Array, sd_of: Array) -> Array:
    return (rows - mean_of.mean(axis=0)) / sd_of.std(axis=0)


def _scaled_by_the_rest(X: Array, train: Array, validation: Array) -> Array:
    rest = np.delete(X, validation, axis=0)
    return _scaled(X[validation], rest, rest)


def _scaling_case(n: int, p: int) -> tuple[Array, Array, Array]:
    """Skewed columns on different scales, and a split in no order that leaves a row out."""
    rng = np.random.default_rng(n)
    X = (rng.normal(size=(n, p)) ** 2 - 1) * rng.uniform(0.1, 9, p)
    rows = rng.permutation(n)
    return X, rows[n // 3 + 1 :], rows[: n // 3]


scaled_validation = Exercise(
    cases=[
        (np.array([[1.0, 2], [5, 8], [9, 2]]), np.array([0, 1]), np.array([2])),
        (np.array([[0.0, 7], [2, 1], [8, 3], [6, 5]]), np.array([1, 3]), np.array([0, 2])),
        (np.array([[0.0], [0], [6], [8], [0], [0], [5]]), np.array([0, 1, 4, 5, 6]), np.array([2, 3])),
        _scaling_case(12, 3),
        _scaling_case(30, 5),
    ],
    right=lambda X, t, v: _scaled(X[v], X[t], X[t]),
    mistakes={
        "It looks as if the scale is learnt from all the rows. That is the leak.": lambda X, t, v: _scaled(X[v], X, X),
        "It looks as if the validation rows set their own scale.": lambda X, t, v: _scaled(X[v], X[v], X[v]),
        "The sds are right, but the means come from all the rows.": lambda X, t, v: _scaled(X[v], X, X[t]),
        "The means are right, but the sds come from all the rows.": lambda X, t, v: _scaled(X[v], X[t], X),
        "It looks as if all the columns share one scale. Use axis=0.": (
            lambda X, t, v: _scaled(X[v], X[t].ravel(), X[t].ravel())
        ),
        "All the columns share one mean. Use axis=0.": lambda X, t, v: _scaled(X[v], X[t].ravel(), X[t]),
        "All the columns share one sd. Use axis=0.": lambda X, t, v: _scaled(X[v], X[t], X[t].ravel()),
        "This divides by the variance, not by the sd.": lambda X, t, v: _scaled(X[v], X[t], X[t]) / X[t].std(axis=0),
        "This uses ddof=1. Keep numpy's default.": (
            lambda X, t, v: _scaled(X[v], X[t], X[t]) * np.sqrt(1 - 1 / len(t))
        ),
        "These are the training rows. Return the validation rows.": lambda X, t, v: _scaled(X[t], X[t], X[t]),
        "This learns from every row outside `validation`. Use only those in `train`.": _scaled_by_the_rest,
    },
)


def _is_safe(person: Array, day: Array, held_people: Array, cutoff: float) -> Array:
    return ~np.isin(person, held_people) & (day < cutoff)


def _times_chosen(answer: Any, person: Array, *_: Any) -> Array:
    """The same for a mask as for its row numbers, in any order."""
    return np.bincount(as_rows(answer, len(person)), minlength=len(person))


def _visits_case(n: int, held_people: list[int], cutoff: int) -> tuple[Array, Array, Array, int]:
    person, day = np.random.default_rng(n).integers(8, size=(2, n))
    return person, day, np.array(held_people), cutoff


safe_rows = Exercise(
    cases=[
        (np.array([1, 2, 1, 2, 1, 2]), np.array([3, 3, 4, 4, 5, 5]), np.array([2]), 4),
        (np.array([3, 1, 2, 2, 4, 1]), np.array([1, 2, 5, 0, 2, 3]), np.array([1, 3]), 3),
        _visits_case(40, [1], 4),
        _visits_case(60, [6, 0, 3], 6),
        _visits_case(25, [2, 5], 2),
        _visits_case(50, [7], 1),
    ],
    summarise=_times_chosen,
    right=lambda *case: np.flatnonzero(_is_safe(*case)),
    mistakes={
        "The people are kept apart, but some training rows come from the future.": (
            lambda person, day, held, cutoff: ~np.isin(person, held)
        ),
        "The days are in order, but the held-out people's earlier rows are in training.": (
            lambda person, day, held, cutoff: day < cutoff
        ),
        "This is every row that is not validated on, which leaves both leaks open.": (
            lambda person, day, held, cutoff: ~np.isin(person, held) | (day < cutoff)
        ),
        "The cutoff day itself belongs to the future.": (
            lambda person, day, held, cutoff: _is_safe(person, day, held, cutoff + 1)
        ),
        "This keeps the held-out people, and drops the others.": (
            lambda person, day, held, cutoff: np.isin(person, held) & (day < cutoff)
        ),
        "Only the first of the held-out people is kept out.": (
            lambda person, day, held, cutoff: _is_safe(person, day, held[:1], cutoff)
        ),
        "A mask holds True and False. numpy reads 1 and 0 as row numbers.": lambda *case: _is_safe(*case).astype(int),
    },
)


def _counts(who: Array, is_counted: Array, needed: Array) -> Array:
    return np.bincount(who[is_counted], minlength=len(needed))


def _doses(who: Array, when: Array, needed: Array) -> Array:
    return _counts(who, when < needed[who], needed)


def _log_case(doses: int, patients: int) -> tuple[Array, Array, Array]:
    """The last patient is not in the log."""
    rng = np.random.default_rng(doses)
    return rng.integers(patients - 1, size=doses), rng.integers(12, size=doses), rng.integers(12, size=patients)


doses_so_far = Exercise(
    cases=[
        (np.array([0, 1, 0, 1]), np.array([1, 2, 5, 3]), np.array([2, 4])),
        (np.array([2, 0, 2, 0, 2]), np.array([6, 3, 1, 2, 4]), np.array([3, 9, 5, 7])),
        _log_case(40, 6),
        _log_case(70, 11),
    ],
    right=_doses,
    mistakes={
        "This counts every dose, even those given later. That is the leak.": (
            lambda who, when, needed: np.bincount(who, minlength=len(needed))
        ),
        "A dose at the very hour of the prediction does not count.": (
            lambda who, when, needed: _doses(who, when, needed + 1)
        ),
        "This counts the doses that come after the prediction.": (
            lambda who, when, needed: _counts(who, when > needed[who], needed)
        ),
        "This counts other patients' doses too.": lambda who, when, needed: (when < needed[:, None]).sum(axis=1),
        "This says whether there was a dose. Count them.": lambda *case: _doses(*case) > 0,
        "This is only the first patient's count. Is the return inside the loop?": lambda *case: _doses(*case)[:1],
    },
)
