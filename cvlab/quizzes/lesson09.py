import numpy as np

from ..core.checks.inputs import Array
from ..core.splits import holdout
from . import Exercise, Poll

chosen_first = Poll(
    "What CV error will the team see?",
    {
        "A few percent": "The features were chosen for matching all the labels, the held-out ones included.",
        "About 35%": "Lower still. With 5,000 features to choose from, there is a lot of luck to harvest.",
        "About 50%": "That is the truth. CV would find it, if the held-out labels had played no part in the model.",
    },
    answer="A few percent",
)

repeated_visits = Poll(
    "With 5 visits per person and rows dealt into folds at random, what CV error will 1-NN show?",
    {
        "Above 50%": "A held-out visit usually has the same person's other visits in training. Do they hurt or help?",
        "About 50%": "That is the error on a new person. But are the held-out rows from new people?",
        "Far below 50%": "A visit's nearest neighbour is usually the same person, who has the same label.",
    },
    answer="Far below 50%",
)

twin_in_training = Exercise(
    right=8 / 9,
    tolerance=0.005,
    mistakes={
        "Close, but the row itself already fills one place in its fold.": 0.8,
        "That is the chance that the twin is held out with it.": 1 / 9,
    },
)


def _scaled(rows: Array, by: Array) -> Array:
    return (rows - by.mean(axis=0)) / by.std(axis=0)


_rng = np.random.default_rng(0)
scaled_validation = Exercise(
    cases=[(_rng.normal(5, [1, 3, 9], (n, 3)), *holdout(n, 0.3)[0]) for n in (12, 30)],
    right=lambda X, train, validation: _scaled(X[validation], X[train]),
    mistakes={
        "It looks as if the scale is learnt from all the rows. That is the leak.": lambda X, t, v: _scaled(X[v], X),
        "It looks as if the validation rows set their own scale.": lambda X, t, v: _scaled(X[v], X[v]),
        "It looks as if all the columns share one scale.": lambda X, t, v: _scaled(X[v], X[t].ravel()),
    },
)


def _rows(person: Array, day: Array, people: Array, cutoff: float) -> set[int]:
    return {i for i in range(len(day)) if person[i] not in people and day[i] < cutoff}


safe_rows = Exercise(
    cases=[(*_rng.integers(6, size=(2, n)), np.array(people), 4) for n, people in [(40, [1]), (60, [0, 3])]],
    summarise=lambda rows, person, *_: np.isin(range(len(person)), np.arange(len(person))[np.ravel(list(rows))]),
    right=_rows,
    mistakes={
        "The people are kept apart, but some training rows come from the future.": (
            lambda person, day, people, cutoff: _rows(person, day, people, np.inf)
        ),
        "The days are in order, but the held-out people's earlier rows are in training.": (
            lambda person, day, people, cutoff: _rows(person, day, people[:0], cutoff)
        ),
        "This is every row that is not validated on, which leaves both leaks open.": (
            lambda p, day, people, cutoff: _rows(p, day, people, np.inf) | _rows(p, day, people[:0], cutoff)
        ),
        "The cutoff day itself belongs to the future.": lambda p, day, people, cutoff: _rows(
            p, day, people, cutoff + 1
        ),
    },
)
