import numpy as np

from ..core.checks.inputs import Array
from ..core.splits import holdout
from ..data import datasets
from . import Exercise, Poll
from .scoring import polynomial_mse

training_error = Poll(
    "We raise the degree from 1 to 10. What happens to the MSE on the cars that the curve was fitted to?",
    {
        "It falls, then rises": "That is the usual shape on new cars. On its own rows, the fit only gains freedom.",
        "It never rises": "A higher degree can copy a lower one, by setting the extra coefficient to zero. "
        "So its best fit is at least as close.",
        "It stays about the same": "The data bend, so a curve fits them clearly better than a straight line.",
    },
    answer="It never rises",
)

same_degree = Poll(
    "Each of 200 students splits the cars into random halves and picks the degree with the lowest "
    "validation MSE. How many pick the most popular degree?",
    {
        "Nearly all": "That would need one degree to win by more than the luck of a split. None does.",
        "About three quarters": "Fewer. The close contenders trade places from one split to the next.",
        "Fewer than half": "Many degrees are nearly tied, so the split decides. The picture below shows the votes.",
    },
    answer="Fewer than half",
)

zero_one_error = Exercise(
    cases=[(np.array([0, 5, 1, 1, 0]), np.array([0, 0, 1, 2, 0])), (np.array([3, 1, 1]), np.array([1, 1, 1]))],
    right=lambda y, guess: 1 - np.mean(y == guess),
    mistakes={
        "This looks like the accuracy, which is high when the error is low.": lambda y, g: np.mean(y == g),
        "This looks like a count of mistakes, where a fraction is wanted.": lambda y, g: np.sum(y != g),
        "This treats labels as amounts. Every wrong label costs the same.": lambda y, g: np.mean(abs(y - g)),
        "This looks like the squared error, which is for amounts.": lambda y, g: np.mean((y - g) ** 2),
    },
)


_cars = datasets.auto(["horsepower"])
holdout_mse = Exercise(
    cases=[(_cars.X[:n, 0], _cars.y[:n], *holdout(n, 0.3)[0], degree) for n, degree in [(50, 1), (200, 3)]],
    right=polynomial_mse,
    mistakes={
        "This looks like scoring on the training rows.": lambda x, y, t, v, d: polynomial_mse(x, y, t, t, d),
        "It looks as if the fit used every row, held-out ones too.": (
            lambda x, y, t, v, d: polynomial_mse(x, y, np.r_[t, v], v, d)
        ),
        "It looks as if the model was fitted to the validation rows.": lambda x, y, t, v, d: polynomial_mse(
            x, y, v, v, d
        ),
        "This looks like the root of the MSE.": lambda *case: polynomial_mse(*case) ** 0.5,
    },
)


def _summary(rows: Array, labels: Array, *_: object) -> float:
    """The fraction that was taken of every label, or a negative number that stands for one kind of fault."""
    repeated, not_random, uneven = -1, -2, -3
    if len(set(rows)) < len(rows):
        return repeated
    is_taken = np.zeros(len(labels), dtype=bool)
    is_taken[rows] = True
    by_label = [is_taken[labels == label] for label in np.unique(labels)]
    places = [np.flatnonzero(taken) for taken in by_label]
    if all(len(taken) and np.ptp(taken) < len(taken) for taken in places):  # one unbroken run of each label
        return not_random
    shares = [taken.mean() for taken in by_label]
    return uneven if np.ptp(shares) > 1e-9 else shares[0]


stratified_rows = Exercise(
    cases=[
        (np.repeat(np.arange(len(sizes)), sizes), alpha, np.random.default_rng(0))
        for sizes, alpha in [([400, 40, 120, 80], 0.25), ([300, 50, 200, 100, 20], 0.4)]
    ],
    summarise=_summary,
    right=lambda labels, alpha, rng: holdout(len(labels), alpha, stratify=labels)[0][1],
    mistakes={
        "Some rows appear twice. Is the draw made with replacement?": lambda *_: np.array([0, 0]),
        "These look like neighbouring rows of each class, not a random draw.": (
            lambda labels, *_: np.unique(labels, return_index=True)[1]
        ),
        "The classes do not keep their proportions, as in a plain random split.": lambda *_: np.array([0, 2]),
        "These look like the training rows. alpha is the fraction held out.": (
            lambda labels, alpha, rng: holdout(len(labels), alpha, stratify=labels)[0][0]
        ),
    },
)
