from collections.abc import Callable
from typing import Any

import numpy as np

from ..core.checks.inputs import Array
from . import Exercise, Poll

best_summary = Poll(
    "At a given x, the values of the target Y are lopsided. Which prediction has the lowest expected squared error?",
    {
        "The most likely value of Y": "That is close most often, but the rare large misses are squared.",
        "The mean of Y": "This holds however lopsided the values are.",
        "The median of Y": "That is best for absolute error. Squared error gives more weight to large misses.",
    },
    answer="The mean of Y",
)

fitted_risk = Poll(
    "A polynomial is fitted to n rows by minimising its empirical risk on them. On average, that empirical risk is",
    {
        "Below its real risk": "It was chosen for doing well on these very rows, noise included.",
        "Equal to its real risk": "That holds for a function fixed before the rows were drawn. This one was not.",
        "Above its real risk": "The fit adapts to these rows, so they are easier for it than new ones.",
    },
    answer="Below its real risk",
)

more_rows = Poll(
    "You fit a straight line to data that follow a wave. Then you refit it to far more rows. "
    "Which part of its expected squared error almost disappears?",
    {
        "The bias²": "A line cannot follow a wave, however many rows it sees.",
        "The noise": "More training rows do not change the noise in a new row.",
        "The variance": "The noise of many rows averages out, so different data sets give nearly the same line.",
        "Both the bias² and the variance": "The lines come to agree with one another, but they still miss the wave.",
    },
    answer="The variance",
)

lowest_risk = Exercise(
    right=21,
    mistakes={
        "That is the best prediction. What is its expected squared error?": 3,
        "That is the risk of predicting the most likely value. Another guess does better.": 30,
        "That is the risk of predicting the midpoint, which ignores the probabilities.": 25,
        "It looks as if the squared misses count equally. Weight each by its probability.": 29,
        "It looks as if the squared misses are added up. Weight each by its probability.": 58,
        "That is the expected absolute error of the mean. Square each miss.": 4.2,
        "That is the square root of the risk. A risk is an expected squared error.": 21**0.5,
    },
)


def _at_each_x(summary: Callable[[Array], Any], x: Array, y: Array) -> Array:
    return np.array([summary(y[x == value]) for value in np.unique(x)])


def _conditional_means(x: Array, y: Array) -> Array:
    group = np.unique(x, return_inverse=True)[1]
    return np.bincount(group, weights=y) / np.bincount(group)


def _in_order_of_appearance(x: Array, y: Array) -> Array:
    return np.array([y[x == value].mean() for value in dict.fromkeys(x)])


_rng = np.random.default_rng(0)
conditional_means = Exercise(
    cases=[
        (np.array([2, 1, 2, 2]), np.array([1, 5, 2, 9])),
        (np.array([3, 1, 3, 2, 1, 3]), np.array([0, -4, 1, 7, -1, 8])),
        (_rng.choice([8, 4, 6, 3, 5], 40), _rng.normal(size=40)),
        (_rng.choice([0.5, 0.75, -2.0, 0.0], 40), _rng.normal(size=40) ** 2),
    ],
    right=_conditional_means,
    mistakes={
        "These look like medians, which suit absolute error.": lambda x, y: _at_each_x(np.median, x, y),
        "These look like sums. Divide each by the number of rows with that x.": lambda x, y: _at_each_x(np.sum, x, y),
        "It looks as if each sum is divided by n, not by the rows with that x.": (
            lambda x, y: _at_each_x(np.sum, x, y) / len(y)
        ),
        "This is the overall mean, which ignores x.": lambda x, y: y.mean(),
        "This covers only the first value of x. Is `return` inside the loop?": lambda x, y: y[x == x.min()].mean(),
        "The means are right, but they should follow the order of np.unique(x).": _in_order_of_appearance,
        "This gives a mean for every row. Give one for each different x.": (
            lambda x, y: [y[x == value].mean() for value in x]
        ),
    },
)


def _fair_bias2(fits: Array, f_star: Array) -> float:
    """Two different fits' gaps are independent, so their mean product is bias² with no variance in it."""
    gaps = fits - f_star
    products = gaps @ gaps.T / len(f_star)
    return float(products[np.triu_indices(len(fits), 1)].mean())


def _less(excess: Any, fits: Array, f_star: Array) -> float:
    """The measured bias², less what a student takes to be the excess."""
    return float(np.mean((fits.mean(axis=0) - f_star) ** 2 - excess))


fair_bias2 = Exercise(
    cases=[
        (np.array([[1, 2], [5, 8]]), np.array([0, 1])),
        (np.array([[0, 1], [0, 4], [6, 4]]), np.array([2, 4])),  # the answer is negative
        (_rng.normal(size=(4, 7)), _rng.normal(size=7)),
        (_rng.normal(size=(12, 7)), _rng.normal(size=7)),
        (_rng.normal(size=(5, 5)), _rng.normal(size=5)),
    ],
    right=_fair_bias2,
    mistakes={
        "This is the plain estimate, with the excess still in it.": lambda fits, f: _less(0, fits, f),
        "This squares each fit's miss, which gives bias² plus variance.": lambda fits, f: np.mean((fits - f) ** 2),
        "It looks as if the whole variance is taken off, not the average's share.": (
            lambda fits, f: _less(fits.var(axis=0, ddof=1), fits, f)
        ),
        "It looks as if ddof=1 is missing.": lambda fits, f: _less(fits.var(axis=0) / len(fits), fits, f),
        "It looks as if the variance is taken over the whole array. Is axis=0 missing?": (
            lambda fits, f: _less(fits.var(ddof=1) / len(fits), fits, f)
        ),
        "It looks as if the variance is divided by the number of x, not of data sets.": (
            lambda fits, f: _less(fits.var(axis=0, ddof=1) / len(f), fits, f)
        ),
        "It looks as if the excess is added. Subtract it.": (
            lambda fits, f: _less(-fits.var(axis=0, ddof=1) / len(fits), fits, f)
        ),
        "This is the sum over x. The exercise asks for the average.": lambda fits, f: _fair_bias2(fits, f) * len(f),
        "It looks as if a negative result is replaced by 0. Return it as it is.": (
            lambda fits, f: max(0, _fair_bias2(fits, f))
        ),
    },
)
